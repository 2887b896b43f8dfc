using System;
using System.Collections.Generic;
using static Bosk.Bench.Bench;

namespace Bosk.Bench {
    /// <summary>Times the rows of tests/bench/parts/features.c with C# leaves, alone and in a crowd.</summary>
    static class Features {
        const int Crowd = 10000;

        static readonly (string name, string tree)[] Rows = {
            ("plain leaf", "Work"),
            ("parallel of 4", "parallel(Work Work Work Work)"),
            ("timeout", "timeout{seconds:1e6}(Work)"),
            ("reactive, 4 tests", "reactive_selector(No No No No Work)"),
            ("guard, watching", "guard{if:'!alarm', abort:'self'}(Work)"),
            ("guard, polling", "guard{abort:'self', invert:true}(No Work)"),
            ("condition", "{keys:{hp:{default:9}}} condition{if:'hp > 3 && hp < 20'}"),
            ("script", "{keys:{n:{default:0}}} script{code:'n += 1'}"),
            ("script with text", "{keys:{n:{default:0}}} script{code:'n += 1; s := `guard ` .. n'}"),
            ("bound parameter", "{keys:{n:{default:1}}} set{key:'m', value:{key:'n'}}"),
            ("utility of 4",
                "{keys:{n:{default:1}}} utility_selector{scores:{expr:'[n, 2, n * 3, 0]'}}(No No succeed No)"),
            ("cooldown", "cooldown{seconds:0}(No)"),
            ("signal to self", "sequence(send_signal{signal:'s', value:1} wait_signal{signal:'s', into:'v'})"),
            ("shared key, watched", "{keys:{n:{scope:'forest', default:0}}} " +
                "guard{if:'n >= 0', abort:'self'}(subplan(script{code:'n += 1'}))"),
            ("target among 8", "find_target{key:'foe', source:'eight', range:4}"),
        };

        public static bool Run() {
            Console.WriteLine("\nC# features: nanoseconds an agent a frame, by the number of agents.\n");
            return TimeRows(1, 50000) & TimeRows(Crowd, 10);
        }

        /// <summary>Returns false if a steady frame makes garbage.</summary>
        static bool TimeRows(int agents, int frames) {
            bool sound = true;
            var times = new List<double>();
            foreach (var row in Rows) {
                using (var test = new TestForest()) {
                    test.Spawn(agents, row.tree);
                    GC.Collect();
                    Action run = Repeat(frames, test.Update);
                    times.Add(PrintRow($"{row.name}, {agents}", Time(run)[0] / frames / agents));
                    sound &= Garbage(run) == 0;
                }
            }
            PrintRow($"median row, {agents}", Median(times));
            return sound;
        }
    }
}
