using System;
using System.Linq;

namespace Bosk.Bench {
    /// <summary>Times the three workloads, with shared nodes and with node objects for each tree.</summary>
    static class Crowds {
        const string Row = "{0,-8} {1,9}  {2,-8} {3,9:F2} {4,9:F0} {5,7} {6,8}  {7:x8}";
        static readonly string[] Workloads = { "decide", "act", "idle" };
        static readonly string[] Forms = { "shared", "per-tree" };

        /// <summary>Times the one workload that the arguments name, or returns false if they name none.</summary>
        public static bool RunOne(string[] args) {
            if (args.Length != 4 || !Workloads.Contains(args[0]) || !int.TryParse(args[1], out int agents) ||
                !int.TryParse(args[2], out int frames) || !Forms.Contains(args[3]))
                return false;
            Figures figures = Run(args[0], agents, frames, args[3]);
            Console.Write($"ns_per_agent_frame={figures.Time:F2} spawn_ns={figures.SpawnTime:F0} ");
            Console.WriteLine($"bytes_per_agent={figures.Bytes} checksum={figures.Checksum:x8}");
            return true;
        }

        public static bool CompareAll() {
            Console.WriteLine($"\nC# crowds: nanoseconds an agent a frame, the median of {Bench.Rounds} rounds.\n");
            Console.WriteLine("workload    agents  nodes         time  spawn ns   bytes  garbage  checksum");
            bool sound = true;
            foreach (int agents in new[] { 100, 10000 }) {
                foreach (string workload in Workloads) {
                    uint? checksum = null;
                    foreach (string form in Forms) {
                        Figures median = Enumerable.Range(0, Bench.Rounds)
                            .Select(round => Run(workload, agents, agents == 100 ? 20000 : 400, form))
                            .OrderBy(figures => figures.Time).ElementAt(Bench.Rounds / 2);
                        checksum = checksum ?? median.Checksum;
                        sound &= median.Garbage == 0 && median.Checksum == checksum;
                        Console.WriteLine(Row, workload, agents, form, median.Time, median.SpawnTime, median.Bytes,
                            median.Garbage, median.Checksum);
                    }
                }
            }
            return sound;
        }

        static Figures Run(string workload, int count, int frames, string form) {
            var figures = new Figures();
            using (var game = new Game(workload, count, form)) {
                Action spawn = () => game.Populate(), run = () => game.Run(frames);
                GC.Collect();
                figures.Bytes = Bench.Garbage(() => figures.SpawnTime = Bench.Once(spawn) / count) / count +
                    game.Enemy.TreeSize;
                GC.Collect();
                figures.Garbage = Bench.Garbage(() => figures.Time = Bench.Once(run) / count / frames);
                figures.Checksum = game.Checksum;
            }
            return figures;
        }
    }
}
