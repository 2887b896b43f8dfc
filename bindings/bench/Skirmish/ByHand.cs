using System.Collections.Generic;

namespace Bosk.Bench {
    /// <summary>Runs the skirmish as a hand-written state machine, which is the limit for C#.</summary>
    sealed class ByHand : IController {
        readonly List<Machine> machines = new List<Machine>();

        enum Plan { None, Flee, Strike, Chase, Patrol }

        public void Add(Enemy enemy) => machines.Add(new Machine(enemy));

        public void Update(uint frame) {
            for (int i = 0; i < machines.Count; i++)
                machines[i].Step(frame);
        }

        public void Dispose() { }

        sealed class Machine {
            readonly Enemy enemy;
            Plan plan;
            int steps;
            uint deadline; // The chase or the rest ends in this frame, unless it is 0.

            public Machine(Enemy enemy) => this.enemy = enemy;

            public void Step(uint frame) {
                Plan wanted = enemy.IsHurt() ? Plan.Flee
                    : enemy.IsNear(3) ? Plan.Strike : enemy.IsNear(9) ? Plan.Chase : Plan.Patrol;
                if (wanted != plan) {
                    plan = wanted;
                    steps = 0;
                    deadline = plan == Plan.Chase ? frame + 64 : 0;
                }
                if (Advance(frame))
                    plan = Plan.None;
                else
                    enemy.Look();
            }

            /// <summary>Returns whether the plan is done.</summary>
            bool Advance(uint frame) {
                switch (plan) {
                    case Plan.Flee: return enemy.Act(ref steps, 40, 8);
                    case Plan.Strike: return ActThenRest(frame, 8, 1, 16);
                    case Plan.Chase: return frame >= deadline || enemy.Act(ref steps, 100, 6);
                    default: return ActThenRest(frame, 60, 4, 32);
                }
            }

            bool ActThenRest(uint frame, int frames, double power, uint rest) {
                if (deadline == 0 && enemy.Act(ref steps, frames, power))
                    deadline = frame + rest;
                return deadline != 0 && frame >= deadline;
            }
        }
    }
}
