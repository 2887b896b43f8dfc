using System;
using System.Collections.Generic;
using System.Linq;
using static Bosk.Bench.Bench;

namespace Bosk.Bench {
    /// <summary>Times the rows of tests/bench/parts/shapes.c with C# leaves: wide, deep and varied trees.</summary>
    static class Shapes {
        const int Nodes = 16384; // A crowd has this many nodes, whatever the size of its trees.
        const int Frames = 8;

        /// <summary>Fills a forest with trees of a size, and returns what to do in each frame.</summary>
        delegate Action SetUp(TestForest test, int size);

        static readonly (string name, int small, int large, SetUp setUp)[] Rows = {
            ("wide parallel", 4, 4096, Crowd("parallel(~Work ~)")),
            ("wide parallel, one awake", 4, 4096, Crowd("parallel(~Nap ~ Work)")),
            ("wide parallel, restarting", 4, 4096, Crowd("parallel{success:1}(~Work ~ succeed)")),
            ("nested parallels", 4, 256, Crowd("~parallel(Work ~ Work~)~")),
            ("wide reactive selector", 4, 4096, Crowd("reactive_selector(~No ~ Work)")),
            ("deep reactive selectors", 4, 256, Crowd("~reactive_selector(No ~ Work~)~")),
            ("deep decorators", 4, 256, Crowd("~repeat(~ Work~)~")),
            ("one guard of many changes", 4, 1024, new SetUp(Guards)),
            ("blueprints, 10,000 trees", 5, 500, new SetUp(Blueprints)),
        };

        public static bool Run() {
            Console.WriteLine("\nC# shapes: nanoseconds for each call of a leaf, by the size of the shape.\n");
            var times = new List<double>();
            foreach (var row in Rows)
                foreach (int size in new[] { row.small, row.large })
                    times.Add(PrintRow($"{row.name}, {size}", TimeLeaves(row.setUp, size)));
            PrintRow("median row", Median(times));
            return !times.Any(double.IsInfinity);
        }

        /// <summary>The time is infinite if no leaf was called.</summary>
        static double TimeLeaves(SetUp setUp, int size) {
            using (var test = new TestForest()) {
                Action run = Repeat(Frames, setUp(test, size));
                GC.Collect();
                run();
                return Median(Enumerable.Range(0, Rounds).Select(round => {
                    TestForest.Calls = 0;
                    return Once(run) / TestForest.Calls;
                }));
            }
        }

        static SetUp Crowd(string pattern) => (test, size) => {
            test.Spawn(Nodes / size, pattern, size);
            return test.Update;
        };

        /// <summary>The last guard opens and shuts in turn, in every tree.</summary>
        static Action Guards(TestForest test, int size) {
            test.Spawn(Nodes / size,
                "selector(~guard{if:'k$', abort:'both'}(Nap) ~ guard{if:'forest.alarm', abort:'both'}(Nap) Nap)", size);
            BoardKey alarm = test.Forest.Key("alarm");
            bool isOpen = false;
            return () => {
                test.Forest.Blackboard.Set(alarm, isOpen = !isOpen);
                test.Update();
            };
        }

        /// <summary>Neighbours have different blueprints, which is the worst order.</summary>
        static Action Blueprints(TestForest test, int size) {
            Blueprint[] blueprints = Enumerable.Range(0, size)
                .Select(i => test.Load("selector(~sequence(Coin Coin Coin Coin) ~)", 20)).ToArray();
            for (int i = 0; i < 10000; i++)
                blueprints[i % size].Spawn();
            return test.Update;
        }
    }
}
