using System;
using System.Collections;
using System.Linq;
using static Bosk.Bench.Bench;

namespace Bosk.Bench {
    /// <summary>Times the uses of the API that the three workloads leave out.</summary>
    static class Breadth {
        const int Agents = 1000;
        static readonly string[] Words = { "patrolling the north wall", "chasing", "searching the cellar" };

        public static bool Run() {
            Console.WriteLine("\nC# in breadth: nanoseconds and bytes of garbage, for one agent or one call.\n");
            bool sound = true;
            foreach (string form in new[] { "shared", "per-tree", "factory" }) {
                using (var game = new Game("decide", 1, form)) {
                    Row($"spawn and destroy, {form} nodes", 1, () => game.Enemy.Spawn(game.Npcs[0]).Dispose());
                    BehaviorTree pooled = game.Enemy.Spawn(game.Npcs[0]);
                    sound &= Row($"respawn, {form} nodes", 1, () => pooled.Respawn());
                }
            }
            foreach (string workload in new[] { "decide", "act", "idle" })
                using (Game game = new Game(workload, 1).Populate())
                    sound &= Row($"one tree alone, {workload}", 1, () => game.Forest.Update(Game.Delta));
            foreach (int count in new[] { 1, 500 }) {
                using (var game = new Game("decide", 10 * Agents)) {
                    var kinds = Enumerable.Range(0, count).Select(i => Game.Build(game.Forest, false)).ToArray();
                    for (int i = 0; i < game.Npcs.Length; i++)
                        kinds[i % count].Spawn(game.Npcs[i]);
                    sound &= Row($"decide, {count} blueprints", game.Npcs.Length, () => game.Run());
                }
            }
            using (var game = new Game("decide", 1))
                Row("build and dispose of a blueprint", 1, () => Game.Build(game.Forest, false).Dispose());
            return sound & Keys() & Hooks();
        }

        static bool Keys() {
            using (var forest = new Forest()) {
                Blackboard board = forest.Load(File("{'type': 'succeed'}")).Spawn().Blackboard;
                BoardKey n = forest.Key("n"), word = forest.Key("word");
                int turn = 0;
                return Row("set a number", 1, () => board.Set(n, ++turn)) &
                    Row("get a number", 1, () => board.GetInt(n)) &
                    Row("get a number by name", 1, () => board.GetInt("n")) &
                    Row("set a string", 1, () => board.Set(word, Words[++turn % 3])) &
                    Row("get a string", 1, () => board.GetString(word));
            }
        }

        static bool Hooks() =>
            Leaf("a leaf that reads its delta", "{'type': 'Move'}") &
            Leaf("the same, with a time scale", "{'type': 'Move'}", tree => tree.TimeScale = 2) &
            Leaf("a bound parameter", "{'type': 'Move', 'params': {'speed': {'key': 'n'}}}") &
            Leaf("reading and writing a number", "{'type': 'Count'}") &
            Leaf("reading and writing a string", "{'type': 'Talk'}") &
            Leaf("run state", "{'type': 'Tally'}") &
            Leaf("a coroutine", "{'type': 'Loop'}");

        static bool Leaf(string name, string root, Action<BehaviorTree> prepare = null) {
            using (var forest = new Forest()) {
                forest.Register<Move>();
                forest.Register<Count>();
                forest.Register<Talk>();
                forest.Register<Tally>();
                forest.Register<Loop>();
                Blueprint blueprint = forest.Load(File(root));
                for (int i = 0; i < Agents; i++) {
                    BehaviorTree tree = blueprint.Spawn();
                    prepare?.Invoke(tree);
                }
                return Row(name, Agents, () => forest.Update(Game.Delta));
            }
        }

        static string File(string root) => ("{'bosk': 1, 'trees': {'main': {'keys': {'n': {'default': 1}, " +
            "'word': {'default': 'none'}}, 'root': " + root + "}}}").Replace('\'', '"');

        /// <summary>
        /// Prints the cost of each of the things that the work does, and returns whether it made no garbage.
        /// </summary>
        static bool Row(string name, int things, Action work) {
            work();
            int times = (int)(2e7 / Once(Repeat(20, work)) * 20) + 1;
            Action batch = Repeat(times, work);
            double time = Time(batch)[0] / times / things;
            long garbage = Garbage(batch);
            Console.WriteLine($"{name,-36} {time,10:F1} {garbage / times / things,8}");
            return garbage == 0;
        }

        sealed class Move : ActionNode {
            public float speed = 1;

            public override bool OnStep() => speed * Context.DeltaTime < 0;
        }

        sealed class Count : ActionNode {
            public BoardKey key = "n";

            public override bool OnStep() {
                Context.Write(key, Context.Read(key).AsInt() + 1);
                return false;
            }
        }

        sealed class Talk : ActionNode {
            public BoardKey key = "word";

            public override bool OnStep() {
                Context.Write(key, Context.Read(key).AsString() == Words[0] ? Words[2] : Words[0]);
                return false;
            }
        }

        [Node(Shared = true, RunState = typeof(int))]
        sealed class Tally : ActionNode {
            public override bool OnStep() {
                Context.RunState<int>() += 1;
                return false;
            }
        }

        sealed class Loop : CoroutineActionNode {
            public override IEnumerator Run() {
                for (; ; )
                    yield return null;
            }
        }
    }
}
