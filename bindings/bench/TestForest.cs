using System;

namespace Bosk.Bench {
    /// <summary>Holds a forest with the leaves of tests/bench/stage.c, each with an object in every tree.</summary>
    sealed class TestForest : IDisposable {
        /// <summary>Every leaf counts its calls here.</summary>
        public static long Calls;

        public TestForest() {
            Forest.Register<Work>();
            Forest.Register<Nap>();
            Forest.Register<No>();
            Forest.Register<Coin>();
            Forest.Register<Eight>("eight");
        }

        public Forest Forest { get; } = new Forest();

        public Blueprint Load(string pattern, int times = 1) => Forest.Load(Notation.Expand(pattern, times));

        public void Spawn(int agents, string pattern, int times = 1) {
            Blueprint blueprint = Load(pattern, times);
            for (int i = 0; i < agents; i++)
                blueprint.Spawn();
        }

        public void Update() => Forest.Update(Game.Delta);
        public void Dispose() => Forest.Dispose();

        sealed class Work : ActionNode {
            public override bool OnStep() {
                Calls++;
                return false;
            }
        }

        sealed class Nap : ActionNode {
            public override bool OnStep() {
                Calls++;
                return Answer(NodeStatus.Sleeping);
            }
        }

        sealed class No : PredicateNode {
            public override bool OnTest() {
                Calls++;
                return false;
            }
        }

        sealed class Coin : PredicateNode {
            public override bool OnTest() {
                Calls++;
                return Context.Random() < 0.5;
            }
        }

        sealed class Eight : TargetSource {
            public override void OnList(double range) {
                for (ulong i = 8; i > 0; i--)
                    Offer(Value.Handle(i), i);
            }
        }
    }
}
