using System;
using System.Linq;
using static Bosk.Bench.Bench;

namespace Bosk.Bench {
    /// <summary>Times workers, budgets, saving and tracing.</summary>
    static class Shipping {
        public static bool Workers() {
            const int Agents = 100000, Frames = 10;
            Console.WriteLine($"\nC# workers: nanoseconds an agent a frame, with {Agents} agents.\n");
            Console.WriteLine("workload      none       one       two  two over one  garbage");
            bool sound = true;
            foreach (string workload in new[] { "decide", "act" }) {
                Game[] games = Enumerable.Range(0, 3).Select(i => new Game(workload, Agents).Populate()).ToArray();
                for (int count = 0; count < games.Length; count++)
                    games[count].Forest.SetWorkers(count);
                Action[] runs = Array.ConvertAll(games, game => Repeat(Frames, () => game.Run()));
                double[] times = Array.ConvertAll(Time(runs), time => time / Agents / Frames);
                long garbage = runs.Sum(Garbage);
                Console.WriteLine($"{workload,-8} {times[0],9:F1} {times[1],9:F1} {times[2],9:F1} " +
                    $"{times[1] / times[2],13:F2} {garbage,8}");
                sound &= garbage == 0 && games.All(game => game.Checksum == games[0].Checksum);
                Array.ForEach(games, game => game.Dispose());
            }
            return sound;
        }

        public static bool Budget() {
            const int Agents = 1000000, Frames = 2000;
            Console.WriteLine($"\nC# frames under a budget of 1 ms: {Frames} of decide, with {Agents} agents.\n");
            Console.WriteLine("clock    median ms    99% ms  turns a frame");
            using (Game game = new Game("decide", Agents).Populate()) {
                GC.Collect();
                var watch = System.Diagnostics.Stopwatch.StartNew();
                foreach (Func<double> clock in new Func<double>[] { null, () => watch.Elapsed.TotalSeconds }) {
                    var budget = new Budget { Seconds = 0.001, Clock = clock };
                    var times = new double[Frames];
                    long turns = 0;
                    Action run = () => game.Run(1, budget);
                    for (int frame = 0; frame < Frames; frame++, turns += game.Forest.TurnCount)
                        times[frame] = Once(run) / 1e6;
                    Array.Sort(times);
                    Console.WriteLine($"{(clock == null ? "system" : "managed"),-8} {times[Frames / 2],9:F3} " +
                        $"{times[Frames * 99 / 100],9:F3} {turns / Frames,14}");
                }
                return game.Forest.TurnCount + game.Forest.Backlog == Agents;
            }
        }

        public static bool Saving() {
            const int Agents = 10000, Times = 5;
            Console.WriteLine($"\nC# saving: nanoseconds a tree, with {Agents} agents on act.\n");
            Console.WriteLine("nodes         copy  checkpoint  roll back      hash      save   restore   bytes");
            bool sound = true;
            foreach (string form in new[] { "shared", "per-tree" }) {
                using (Game game = new Game("act", Agents, form).Populate()) {
                    game.Run(20);
                    Forest forest = game.Forest;
                    ulong hash = forest.Hash();
                    byte[] state = new byte[Agents * game.Enemy.TreeSize], copy = state.ToArray(), bytes = null;
                    var checkpoint = new Checkpoint(forest);
                    Action[] quick = { () => Buffer.BlockCopy(state, 0, copy, 0, state.Length), checkpoint.Save,
                        checkpoint.RollBack };
                    double[] times = Time(Array.ConvertAll(quick, work => Repeat(Times, work)))
                        .Select(time => time / Times).Concat(Time(() => forest.Hash(), () => bytes = forest.Save(),
                            () => Restore(game, bytes))).Select(time => time / Agents).ToArray();
                    Console.WriteLine($"{form,-8} {times[0],9:F1} {times[1],11:F1} {times[2],10:F1} {times[3],9:F0} " +
                        $"{times[4],9:F0} {times[5],9:F0} {bytes.Length / Agents,7}");
                    sound &= forest.Hash() == hash;
                }
            }
            return sound;
        }

        public static bool Tracing() {
            const int Agents = 1000, Frames = 10;
            Console.WriteLine($"\nC# tracing: nanoseconds an agent a frame, with {Agents} agents on decide.\n");
            string[] names = { "off", "no tree", "1% in a ring", "all, counted", "all, timed", "all, in a ring",
                "all, to a callback" };
            Game[] games = Array.ConvertAll(names, name => new Game("decide", Agents).Populate());
            games[1].Forest.StartTracing(new TraceOptions { RingFrames = 2 });
            Tracer few = games[2].Forest.StartTracing(new TraceOptions { RingFrames = 2 });
            foreach (BehaviorTree tree in games[2].Forest.ListTrees().Where(tree => tree.Index % 100 == 0))
                few.Add(tree);
            games[3].Forest.StartTracing().AddAll();
            games[4].Forest.StartTracing(new TraceOptions { Timed = true }).AddAll();
            games[5].Forest.StartTracing(new TraceOptions { RingFrames = 2 }).AddAll();
            games[6].Forest.StartTracing(new TraceOptions { Write = line => { } }).AddAll();
            double[] times = Time(Array.ConvertAll(games, game => Repeat(Frames, () => game.Run())));
            for (int i = 0; i < names.Length; i++)
                Console.WriteLine($"{names[i],-20} {times[i] / Agents / Frames,9:F0} {times[i] / times[0],8:F2} times");
            bool sound = games.All(game => game.Checksum == games[0].Checksum);
            Array.ForEach(games, game => game.Dispose());
            return sound;
        }

        static void Restore(Game game, byte[] bytes) {
            using (var snapshot = new Snapshot(game.Forest, bytes)) {
                foreach (SavedTree tree in snapshot.Trees)
                    tree.Agent = game.Npcs[tree.Index];
                snapshot.Restore();
            }
        }
    }
}
