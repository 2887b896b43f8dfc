using System.Collections.Generic;

namespace Bosk.Bench {
    /// <summary>Runs the skirmish from a tree file, with node objects for each tree as in the Unity guide.</summary>
    sealed class OnBosk : IController {
        readonly Forest forest = new Forest();
        readonly List<(Enemy enemy, Blackboard board)> keyed = new List<(Enemy, Blackboard)>();
        readonly Blueprint blueprint;
        readonly bool writesKeys;
        readonly BoardKey health, range;

        public OnBosk(string form) {
            forest.Register<IsHurt>();
            forest.Register<IsNear>();
            forest.Register<Act>();
            forest.Register<Look>();
            if (form == "properties" || form == "states")
                forest.RegisterProperties<Enemy>();
            blueprint = forest.LoadFile($"tests/bench/trees/{form}.json");
            writesKeys = form == "keyed";
            health = forest.Key("health");
            range = forest.Key("range");
        }

        public void Add(Enemy enemy) {
            BehaviorTree tree = blueprint.Spawn(enemy);
            if (writesKeys)
                keyed.Add((enemy, tree.Blackboard));
        }

        public void Update(uint frame) {
            for (int i = 0; i < keyed.Count; i++) {
                var agent = keyed[i];
                agent.board.Set(health, agent.enemy.Health);
                agent.board.Set(range, agent.enemy.Range);
            }
            forest.Update(Game.Delta);
        }

        public void Dispose() => forest.Dispose();

        sealed class IsHurt : PredicateNode {
            public override bool OnTest() => ((Enemy)Agent).IsHurt();
        }

        sealed class IsNear : PredicateNode {
            public double range = 1;

            public override bool OnTest() => ((Enemy)Agent).IsNear(range);
        }

        sealed class Act : ActionNode {
            public int frames = 1;
            public double power = 1;

            int steps;

            public override bool OnStep() {
                if (Context.IsStarting)
                    steps = 0;
                return ((Enemy)Agent).Act(ref steps, frames, power);
            }
        }

        sealed class Look : ActionNode {
            public override bool OnStep() {
                ((Enemy)Agent).Look();
                return false;
            }
        }
    }
}
