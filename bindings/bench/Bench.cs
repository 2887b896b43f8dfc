using System;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using static System.FormattableString;

namespace Bosk.Bench {
    /// <summary>The workloads of bosk-bench, with node classes in C#.</summary>
    static class Bench {
        const int Rounds = 5;
        const string Row = "{0,-8} {1,9}  {2,-8} {3,9:F2} {4,9:F0} {5,7} {6,8}  {7:x8}";
        const double Delta = 1.0 / 64;
        static readonly string[] Workloads = { "decide", "act", "idle" };
        static readonly string[] Forms = { "shared", "per-tree" };

        static int Main(string[] args) {
            if (args.Length == 0)
                return CompareAll() ? 0 : 1;
            if (args.Length != 4 || !Workloads.Contains(args[0]) || !Forms.Contains(args[3])) {
                Console.Error.WriteLine("Usage: Bench.exe [decide|act|idle AGENTS FRAMES shared|per-tree]");
                return 2;
            }
            Figures figures = Run(args[0], int.Parse(args[1], CultureInfo.InvariantCulture),
                int.Parse(args[2], CultureInfo.InvariantCulture), args[3]);
            Console.Write(Invariant($"ns_per_agent_frame={figures.Time:F2} spawn_ns={figures.SpawnTime:F0} "));
            Console.WriteLine(Invariant($"bytes_per_agent={figures.Bytes} checksum={figures.Checksum:x8}"));
            return 0;
        }

        static bool CompareAll() {
            Console.WriteLine($"\nC# node classes: nanoseconds an agent a frame, the median of {Rounds} rounds.\n");
            Console.WriteLine("workload    agents  nodes         time  spawn ns   bytes  garbage  checksum");
            bool sound = true;
            foreach (int agents in new[] { 100, 10000 }) {
                foreach (string workload in Workloads) {
                    uint? checksum = null;
                    foreach (string form in Forms) {
                        Figures median = Enumerable.Range(0, Rounds)
                            .Select(round => Run(workload, agents, agents == 100 ? 20000 : 400, form))
                            .OrderBy(figures => figures.Time).ElementAt(Rounds / 2);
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
            Npc.Lasting = workload == "act";
            Npc[] npcs = Enumerable.Range(1, count).Select(number => new Npc { Mood = (uint)number * 2654435761u })
                .ToArray();
            var figures = new Figures();
            using (var forest = new Forest()) {
                if (form == "shared") {
                    forest.RegisterShared<Test>();
                    forest.RegisterShared<Act>();
                } else {
                    forest.Register<Test>();
                    forest.Register<Act>();
                }
                Blueprint enemy = Build(forest, workload == "idle");
                GC.Collect();
                var clock = Stopwatch.StartNew();
                long empty = GC.GetAllocatedBytesForCurrentThread();
                foreach (Npc npc in npcs)
                    enemy.Spawn(npc);
                figures.SpawnTime = clock.Elapsed.TotalSeconds * 1e9 / count;
                figures.Bytes = (GC.GetAllocatedBytesForCurrentThread() - empty) / count + enemy.TreeSize;
                GC.Collect();
                clock.Restart();
                long allocated = GC.GetAllocatedBytesForCurrentThread();
                for (int frame = 0; frame < frames; frame++)
                    forest.Update(Delta);
                figures.Garbage = GC.GetAllocatedBytesForCurrentThread() - allocated;
                figures.Time = clock.Elapsed.TotalSeconds * 1e9 / count / frames;
            }
            figures.Checksum = npcs.Aggregate(0u, (sum, npc) => sum + npc.Sum);
            return figures;
        }

        static Blueprint Build(Forest forest, bool waits) {
            using (var draft = new Draft(forest)) {
                DraftNode top = draft.AddTree("enemy").Add("selector");
                for (int group = 0; group < 4; group++) {
                    DraftNode gated = top.Add("sequence");
                    gated.Add("Test").Set("bit", group);
                    DraftNode options = gated.Add("selector");
                    for (int option = 0; option < 4; option++) {
                        DraftNode branch = options.Add("sequence");
                        branch.Add("Test").Set("bit", 4 + option);
                        branch.Add("Test").Set("bit", 8 + option);
                        AddWork(branch, 4 * group + option, waits);
                    }
                }
                AddWork(top.Add("sequence"), 16, waits);
                return draft.Compile();
            }
        }

        static void AddWork(DraftNode parent, int branch, bool waits) {
            parent.Add("Act").Set("id", branch);
            if (waits)
                parent.Add("wait").Set("seconds", (64 + 16 * branch) * Delta);
            else
                parent.Add("Act").Set("id", 17);
        }

        sealed class Figures {
            public double Time, SpawnTime; // In nanoseconds.
            public long Bytes, Garbage;
            public uint Checksum;
        }
    }

    sealed class Npc {
        public static bool Lasting;
        public uint Mood, Left, Sum;

        public bool Test(int bit) => (Mood >> bit & 1) != 0;

        public bool Act(int id) {
            if (Lasting) {
                if (Left == 0)
                    Left = 10 + (Mood >> 27);
                if (--Left != 0)
                    return false;
            }
            Sum = Sum * 31 + (uint)id;
            Mood ^= Mood << 13;
            Mood ^= Mood >> 17;
            Mood ^= Mood << 5;
            return true;
        }
    }

    public sealed class Test : PredicateNode {
        public int bit;

        public override bool OnTest() => ((Npc)Agent).Test(bit);
    }

    public sealed class Act : ActionNode {
        public int id;

        public override bool OnStep() => ((Npc)Agent).Act(id);
    }
}
