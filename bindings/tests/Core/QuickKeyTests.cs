namespace Bosk.Tests {
    /// <summary>Tests that keys behave the same once a board reads them in place and queues its writes.</summary>
    public sealed class QuickKeyTests : ForestSuite {
        const string Keys = "'keys': {'n': {'type': 'integer', 'default': 0}, 'any': {}, " +
            "'squad': {'scope': 'board', 'default': 1}, 'world': {'scope': 'forest', 'default': 2}}, ";
        const string Idle = "{'type': 'wait', 'params': {'seconds': 99}}";

        public void AWriteIsSeenAtOnce() {
            Blackboard board = Warm(Spawn(Idle, Keys));
            for (int i = 0; i < 1000; i++)
                board.Set("n", i);
            Expect(999, board.GetInt("n"));
            foreach (Value value in new[] { true, 2, 2.5, Value.Vector(1, -2, -3), Value.Handle(7), "a", Value.Null }) {
                board.Set("any", value);
                Expect(!value.IsNull, board.Has("any"));
                Expect(value, board.Get("any"));
            }
        }

        public void WritesKeepTheirOrder() {
            Blackboard board = Warm(Spawn(Idle, Keys));
            board.Set("any", 1);
            board.Set("any", "last");
            Expect("last", board.GetString("any"));
        }

        public void AWrongWriteOrReadStillThrows() {
            Blackboard board = Warm(Spawn(Idle, Keys));
            Throws<BoskException>(() => board.Set("n", 0.5), "cannot take");
            Throws<BoskException>(() => board.GetInt("any"), "any");
            Throws<System.ArgumentException>(() => board.Set(default(BoardKey), 1), "no name");
            board.Set("n", 2.0);
            Expect(2f, board.GetFloat("n"));
        }

        public void AWriteWakesItsTreeAtOnce() {
            BehaviorTree tree = Spawn("{'type': 'guard', 'params': {'if': 'n == 0', 'abort': 'self'}, 'child': " +
                Idle + "}", Keys);
            Run();
            Warm(tree);
            Expect(tree.IsAsleep);
            tree.Blackboard.Set("n", 1);
            Expect(!tree.IsAsleep);
        }

        public void SharedKeysFollowTheirBoards() {
            BehaviorTree tree = Spawn(Idle, Keys);
            Blackboard board = Warm(tree);
            Expect(1, board.GetInt("squad"));
            tree.Board = Forest.CreateBlackboard();
            tree.Board.Set("squad", 5);
            Forest.Blackboard.Set("world", 6);
            Expect((5, 6), (board.GetInt("squad"), board.GetInt("world")));
            board.Set("world", 7);
            Expect(7, Forest.Blackboard.GetInt("world"));
        }

        public void CheckpointsAndSnapshotsComeAfterEarlierWrites() {
            BehaviorTree tree = Spawn(Idle, Keys);
            using (var checkpoint = new Checkpoint(Forest)) {
                Warm(tree).Set("n", 1);
                checkpoint.Save();
                tree.Blackboard.Set("n", 2);
                checkpoint.RollBack();
            }
            Expect(1, tree.Blackboard.GetInt("n"));
            using (var snapshot = new Snapshot(Forest, tree.Save())) {
                snapshot.Trees[0].Replaces = tree;
                Warm(tree).Set("n", 3);
                snapshot.Restore();
            }
            Expect(1, tree.Blackboard.GetInt("n"));
        }

        public void AReloadMayMoveAKeyAndChangeItsType() {
            BehaviorTree tree = Spawn(Idle, Keys);
            Warm(tree).Set("n", 4);
            tree.Blueprint.Reload(Document(Idle,
                "'keys': {'first': {'default': 8}, 'any': {'type': 'string'}, 'n': {'type': 'integer'}}, "));
            Throws<BoskException>(() => tree.Blackboard.Set("any", Value.Handle(1)), "cannot take");
            Expect(4, Warm(tree).GetInt("n"));
            Throws<BoskException>(() => tree.Blackboard.Set("any", Value.Handle(1)), "cannot take");
        }

        public void ADestroyedTreeHasNoKeysEvenInTheSameFrame() {
            BehaviorTree victim = Spawn(Idle, Keys);
            Blackboard board = Warm(victim);
            Forest.RegisterAction("Kill", context => {
                victim.Dispose();
                return true;
            });
            Forest.RegisterAction("Rob", context => Said(Throws<BoskException>(() => board.Get("n")).Error));
            Spawn("{'type': 'Kill'}");
            Spawn("{'type': 'Rob'}");
            Run();
            ExpectTrace("Stale");
            Throws<BoskException>(() => board.Set("n", 1));
        }

        public void ADisposedForestHasNoKeys() {
            Blackboard board = Warm(Spawn(Idle, Keys));
            board.Set("n", 1);
            Forest.Dispose();
            Throws<System.ObjectDisposedException>(() => board.Set("n", 2));
            Throws<System.ObjectDisposedException>(() => board.Get("n"));
        }

        public void AHookSeesEachWriteAndItsCount() {
            Forest.RegisterAction("Tell", context => {
                Said(context.Read("n") + ":" + context.WriteCount("n"));
                context.Tree.Blackboard.Set("n", 9);
                return !Said(context.Read("n"));
            });
            Blackboard board = Warm(Spawn("{'type': 'Tell'}", Keys));
            board.Set("n", 3);
            board.Set("n", 3);
            Run();
            ExpectTrace("3:2 9");
        }

        public void NamesThatLookAlikeStayApart() {
            Blackboard board = Warm(Spawn(Idle, "'keys': {'n': {}, 'a1_1z': {}, 'a2_2z': {}}, "));
            board.Set("a1_1z", 1);
            board.Set("a2_2z", 2);
            Expect((1, 2), (board.GetInt("a1_1z"), board.GetInt("a2_2z")));
        }

        /// <summary>Uses a tree's board until it has found the tree's block.</summary>
        static Blackboard Warm(BehaviorTree tree) {
            for (int i = 0; i < 10; i++)
                tree.Blackboard.Get("n");
            return tree.Blackboard;
        }
    }
}
