using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using static Bosk.Bench.Bench;

namespace Bosk.Bench {
    /// <summary>Times real games' trees as tests/bench/parts/corpus.c does, with stand-ins in C#.</summary>
    static class Corpus {
        const string Folder = "../shared/corpus/";
        const int Turns = 100000;

        static readonly string[] Formats = { "behavior3", "btcpp", "tgstation" };

        public static bool Run(bool listsFiles) {
            Console.WriteLine("\nC# corpus: nanoseconds an agent a frame, by the number of agents.\n");
            if (!Directory.Exists(Folder)) {
                Console.WriteLine($"not timed: there is nothing in {Folder}");
                return true;
            }
            return TimeFormats(1, listsFiles) & TimeFormats(1000, listsFiles);
        }

        /// <summary>Returns false if a format has no file that compiles.</summary>
        static bool TimeFormats(int agents, bool listsFiles) {
            var all = new List<double>();
            foreach (string format in Formats) {
                string[] paths = Directory.GetFiles(Folder + format)
                    .Where(path => Regex.IsMatch(path, @"\.(json|xml|b3)$"))
                    .OrderBy(path => path, StringComparer.Ordinal).ToArray();
                var times = new List<double>();
                foreach (string path in paths) {
                    if (!TryTime(path, agents, out double time))
                        continue;
                    times.Add(time);
                    if (listsFiles)
                        PrintRow($"{format}/{Path.GetFileName(path)}, {agents}", time);
                }
                if (times.Count == 0)
                    return false;
                PrintRow($"{format}, median of {times.Count} files, {agents}", Median(times));
                PrintRow($"{format}, slowest, {agents}", times.Max());
                all.AddRange(times);
            }
            PrintRow($"median file, {agents}", Median(all));
            return true;
        }

        static bool TryTime(string path, int agents, out double time) {
            time = 0;
            using (var forest = new Forest()) {
                forest.Faulted += fault => { }; // The lack of a key that the game would set is a fault.
                Blueprint blueprint = StandIns.Compile(forest, path);
                if (blueprint == null)
                    return false;
                for (int i = 0; i < agents; i++)
                    blueprint.Spawn(null, new SpawnOptions { Loops = Loops.Forever });
                Action frame = () => forest.Update(1.0 / 16);
                Repeat(10, frame)(); // The first frames pay for the JIT compiler and for most first faults.
                GC.Collect();
                time = Once(Repeat(Turns / agents, frame)) / Turns;
                return true;
            }
        }
    }
}
