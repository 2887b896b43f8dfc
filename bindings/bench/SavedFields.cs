using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using static Bosk.Bench.Bench;

namespace Bosk.Bench {
    /// <summary>Times the saving of nodes' fields, with one node of a class in each tree.</summary>
    static class SavedFields {
        const int Agents = 10000, Times = 5;

        public static bool Run() {
            Console.WriteLine($"\nC# saving of fields: nanoseconds a tree, with {Agents} trees of one node.\n");
            Console.WriteLine("fields      checkpoint  roll back      hash      save   restore   bytes  garbage");
            return Measure<NoFields>("none") & Measure<Tuned>("2 params") & Measure<Numbers>("4 numbers") &
                Measure<ByHand>("by OnSave") & Measure<Memory>("collections") & Measure<Patrol>("coroutine");
        }

        static bool Measure<T>(string name) where T : Node, new() {
            using (var forest = new Forest()) {
                forest.Register<T>("It");
                Blueprint blueprint = forest.Load("{\"bosk\": 1, \"trees\": {\"it\": {\"root\": {\"type\": \"It\"}}}}");
                for (int i = 0; i < Agents; i++)
                    blueprint.Spawn();
                for (int i = 0; i < 20; i++)
                    forest.Update(Game.Delta);
                ulong hash = forest.Hash();
                byte[] bytes = null;
                var checkpoint = new Checkpoint(forest);
                Action[] quick = { checkpoint.Save, checkpoint.RollBack, () => forest.Hash() };
                double[] times = Time(Array.ConvertAll(quick, work => Repeat(Times, work))).Select(time => time / Times)
                    .ToArray();
                long garbage = quick.Sum(Garbage);
                times = times.Concat(Time(() => bytes = forest.Save(), () => Restore(forest, bytes)))
                    .Select(time => time / Agents).ToArray();
                Console.WriteLine($"{name,-11} {times[0],10:F0} {times[1],10:F0} {times[2],9:F0} {times[3],9:F0} " +
                    $"{times[4],9:F0} {bytes.Length / Agents,7} {garbage,8}");
                return garbage == 0 && forest.Hash() == hash;
            }
        }

        static void Restore(Forest forest, byte[] bytes) {
            using (var snapshot = new Snapshot(forest, bytes))
                snapshot.Restore();
        }

        sealed class NoFields : ActionNode {
            public override bool OnStep() => false;
        }

        sealed class Tuned : ActionNode {
            public float speed = 2;
            public int laps = 3;

            public override bool OnStep() => speed > laps;
        }

        sealed class Numbers : ActionNode {
            int steps, turns;
            float x, y;

            public override bool OnStep() {
                turns += ++steps % 2;
                y += x += 0.5f;
                return false;
            }
        }

        sealed class ByHand : ActionNode {
            [NonSerialized] int steps, turns;
            [NonSerialized] float x, y;

            public override bool OnStep() {
                turns += ++steps % 2;
                y += x += 0.5f;
                return false;
            }

            public override void OnSave(StateWriter state) {
                state.Write(steps);
                state.Write(turns);
                state.Write(x);
                state.Write(y);
            }

            public override void OnLoad(StateReader state) {
                steps = state.Read().AsInt();
                turns = state.Read().AsInt();
                x = state.Read().AsFloat();
                y = state.Read().AsFloat();
            }
        }

        /// <summary>Holds a list of 8 numbers, a dictionary of 2 entries and a string.</summary>
        sealed class Memory : ActionNode {
            readonly List<int> trail = new List<int>();
            readonly Dictionary<string, float> threats = new Dictionary<string, float>();
            string last;

            public override bool OnStep() {
                if (trail.Count < 8)
                    trail.Add(trail.Count);
                last = last == "orc" ? "elf" : "orc";
                threats[last] = trail.Count;
                return false;
            }
        }

        sealed class Patrol : CoroutineActionNode {
            public override IEnumerator Run() {
                for (int lap = 0; lap < 100; lap++)
                    yield return Wait.Seconds(0.1);
            }
        }
    }
}
