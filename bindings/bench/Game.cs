using System;
using System.Linq;

namespace Bosk.Bench {
    /// <summary>A game runs the tree and a workload of bosk-bench, with node classes in C#.</summary>
    sealed class Game : IDisposable {
        public const double Delta = 1.0 / 64;

        readonly bool lasts;

        public Game(string workload, int count, string form = "shared") {
            lasts = Npc.Lasting = workload == "act";
            Npcs = Enumerable.Range(1, count).Select(number => new Npc { Mood = (uint)number * 2654435761u }).ToArray();
            if (form == "shared") {
                Forest.RegisterShared<Test>();
                Forest.RegisterShared<Act>();
            } else if (form == "factory") {
                Forest.Register(() => new Test());
                Forest.Register(() => new Act());
            } else {
                Forest.Register<Test>();
                Forest.Register<Act>();
            }
            Enemy = Build(Forest, workload == "idle");
        }

        public Forest Forest { get; } = new Forest();
        public Blueprint Enemy { get; }
        public Npc[] Npcs { get; }
        public uint Checksum => Npcs.Aggregate(0u, (sum, npc) => sum + npc.Sum);

        public Game Populate() {
            foreach (Npc npc in Npcs)
                Enemy.Spawn(npc);
            return this;
        }

        public void Run(int frames = 1, Budget budget = default) {
            Npc.Lasting = lasts;
            for (int frame = 0; frame < frames; frame++)
                Forest.Update(Delta, budget);
        }

        public void Dispose() => Forest.Dispose();

        public static Blueprint Build(Forest forest, bool waits) {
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

    [Node(ThreadSafe = true)]
    public sealed class Test : PredicateNode {
        public int bit;

        public override bool OnTest() => ((Npc)Agent).Test(bit);
    }

    [Node(ThreadSafe = true)]
    public sealed class Act : ActionNode {
        public int id;

        public override bool OnStep() => ((Npc)Agent).Act(id);
    }
}
