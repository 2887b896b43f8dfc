using System;
using System.Collections.Generic;
using System.Linq;

namespace Bosk.Tests {
    public sealed class SnapshotTests : ForestSuite {
        const string Life =
            "{'type': 'parallel', 'children': [{'type': 'sequence', 'children': [{'type': 'Pace'}, {'type': 'wait', " +
            "'params': {'seconds': 0.5}}, {'type': 'Hunt', 'params': {'lead': {'expr': 'n'}, 'prey': " +
            "{'key': 'foe'}}}]}, {'type': 'subtree', 'params': {'override': 'job'}}]}";

        public SnapshotTests() => Teach(Forest);

        sealed class Beast {
            public string Name;

            public override string ToString() => Name;
        }

        struct Steps {
            public int Count;
        }

        [Node(Shared = true, RunState = typeof(Steps), LastingState = typeof(Steps))]
        sealed class Pace : ActionNode {
            public override bool OnStep() {
                Context.Write("@n", (int)(Context.Random() * 5));
                Said($"{Agent}:{Context.LastingState<Steps>().Count++}:{Context.DeltaTime}");
                return ++Context.RunState<Steps>().Count == 3;
            }
        }

        sealed class Hunt : ActionNode {
            [Param(AtStart = true)] public int lead = 0;
            [Param(AtStart = true)] public Beast prey = null;
            readonly byte[] tally = new byte[1];
            Beast last;
            int steps;

            public override bool OnStep() {
                Said($"{Agent}:{lead}:{prey}:{last}:{tally[0]++}");
                last = prey;
                Context.Write("n", 99);
                steps = Context.IsStarting ? 0 : steps + 1;
                return steps > lead;
            }

            public override void OnSave(StateWriter state) {
                state.Write(steps);
                state.WriteBytes(tally);
                state.WriteObject(last);
            }

            public override void OnLoad(StateReader state) {
                steps = state.Read().AsInt();
                state.ReadBytes().CopyTo(tally);
                last = state.ReadObject<Beast>();
                Expect(!state.TryRead(out Value _));
            }
        }

        sealed class Ask : ActionNode {
            public Ticket Ticket { get; private set; }
            public Action Saving { get; set; }

            public override bool OnStep() {
                NodeStatus status = Context.Await(out Ticket taken);
                Ticket = taken;
                return Answer(status);
            }

            public override void OnSave(StateWriter state) {
                Saving?.Invoke();
                state.WriteTicket(Ticket);
            }

            public override void OnLoad(StateReader state) => Ticket = state.ReadTicket();
        }

        static Forest Teach(Forest forest) {
            forest.Register<Pace>();
            forest.Register<Hunt>();
            forest.Register<Ask>();
            return forest;
        }

        static Blueprint[] LoadLife(Forest forest) => new[] {
            forest.Load(Document(Life)), forest.Load(Document("{'type': 'Pace'}").Replace("main", "job"))
        };

        static Beast[] Herd() => Enumerable.Range(0, 6).Select(i => new Beast { Name = "beast" + i }).ToArray();

        /// <summary>Does the host's work for one frame, which depends on nothing but the forest.</summary>
        static string Play(Forest forest, Blueprint[] life, Beast[] herd, int frames) {
            Trace.Clear();
            for (int i = 0; i < frames; i++) {
                long frame = forest.Frame;
                if (frame % 3 == 0)
                    life[0].Spawn(herd[frame % 5], new SpawnOptions { Name = herd[frame % 5].Name });
                IReadOnlyList<BehaviorTree> trees = forest.ListTrees();
                BehaviorTree chosen = trees[(int)frame * 7 % trees.Count];
                chosen.Blackboard["foe"] = forest.Objects.ValueOf(herd[frame / 8 % 6]);
                chosen.Override("job", frame % 4 < 2 ? life[1] : null);
                chosen.RunEvery(1 + (int)frame % 2);
                if (frame % 7 == 6)
                    chosen.Dispose();
                forest.Update(0.25);
            }
            return string.Join(" ", Trace);
        }

        public void ARunRestoredInAnotherForestGoesOnAsTheOriginalDoes() {
            for (int saved = 1; saved < 30; saved++) {
                using (Forest first = Teach(new Forest()), second = Teach(new Forest())) {
                    Blueprint[] life = LoadLife(first), twin = LoadLife(second);
                    Beast[] herd = Herd(), others = Herd();
                    Play(first, life, herd, saved);
                    twin[0].Spawn("in the way");
                    using (var snapshot = new Snapshot(second, first.Save())) {
                        foreach (SavedTree tree in snapshot.Trees)
                            tree.Agent = others.Single(beast => beast.Name == tree.Name);
                        snapshot.Restore(handle => others[Array.IndexOf(herd, first.Objects.Find(handle))]);
                    }
                    Expect(first.Hash(), second.Hash());
                    Expect(Play(first, life, herd, 25), Play(second, twin, others, 25));
                }
            }
        }

        public void ARollbackGoesOnAsTheOriginalDoes() {
            Blueprint[] life = LoadLife(Forest);
            Beast[] herd = Herd();
            using (var checkpoint = new Checkpoint(Forest)) {
                for (int round = 0; round < 30; round++) {
                    Play(Forest, life, herd, 1);
                    checkpoint.Save();
                    IReadOnlyList<BehaviorTree> trees = Forest.ListTrees();
                    string original = Play(Forest, life, herd, 12);
                    ulong hash = Forest.Hash();
                    checkpoint.RollBack();
                    Play(Forest, life, Herd(), 5); // This mispredicted run uses other objects.
                    checkpoint.RollBack();
                    Expect(original, Play(Forest, life, herd, 12));
                    Expect(hash, Forest.Hash());
                    checkpoint.RollBack();
                    Expect(trees.SequenceEqual(Forest.ListTrees()) && trees.All(tree => tree.IsAlive));
                }
            }
        }

        public void ARollbackRevivesTreesAndNoDeadOneReachesAnother() {
            BehaviorTree old = Spawn("{'type': 'Busy', 'name': 'old'}");
            Blackboard keys = old.Blackboard;
            keys["hp"] = 3;
            var checkpoint = new Checkpoint(Forest);
            Throws<BoskException>(checkpoint.RollBack, "empty");
            Run();
            checkpoint.Save();
            old.Dispose();
            BehaviorTree young = Spawn("{'type': 'Busy', 'name': 'young'}");
            Value handle = young.AsValue();
            checkpoint.RollBack();
            Run();
            ExpectTrace("+old old1 old:Destroy -old +young -young +old old2");
            Expect(old.IsAlive && keys.GetInt("hp") == 3 && !young.IsAlive);
            old.Dispose();
            Expect(handle, Spawn("{'type': 'succeed'}").AsValue());
            Expect(BoskError.Stale, Throws<BoskException>(young.Stop).Error);
            checkpoint.Dispose();
            Throws<ObjectDisposedException>(checkpoint.Save);
        }

        public void OneTreeIsRestoredInPlaceOrAsANewOneEvenAfterAnEdit() {
            BehaviorTree tree = Spawn("{'type': 'sequence', 'children': [{'type': 'Ask'}, {'type': 'Pace'}]}", "", "a");
            tree.Board = Forest.CreateBlackboard();
            tree.Blackboard["door"] = Value.Handle(5);
            Run();
            byte[] bytes = tree.Save();
            ulong hash = tree.Hash();
            tree.Reset();
            tree.Restore(bytes);
            tree.Tick(); // The node asks again, and goes back to sleep.
            Expect(hash, tree.Hash());
            Expect(tree.Agent.Equals("a") && tree.Board != null);
            using (Forest other = Teach(new Forest())) {
                other.Load(Document("{'type': 'sequence', 'children': [{'type': 'Hunt'}, {'type': 'Ask'}]}")).Spawn();
                BehaviorTree copy;
                using (var snapshot = new Snapshot(other, bytes)) {
                    snapshot.Trees[0].Board = null;
                    snapshot.Handles.Single(handle => handle.Saved == 5).Restored = 6;
                    copy = snapshot.Restore().Single();
                }
                Expect(copy.Index == 1 && copy.Blackboard["door"] == Value.Handle(6) && !copy.IsAsleep);
                Expect(((Ask)copy.GetNode(3)).Ticket.Complete(NodeStatus.Failure));
                Expect(NodeStatus.Failure, copy.Tick());
            }
        }

        public void AForestsTreesAndBoardsCanKeepTheirObjects() {
            Blueprint blueprint = Forest.Load(Document("{'type': 'Busy'}"));
            BehaviorTree first = blueprint.Spawn("first"), second = blueprint.Spawn("second");
            SharedBlackboard squad = Forest.CreateBlackboard();
            squad["alarm"] = 1;
            first.Blackboard["hp"] = 1;
            byte[] bytes = Forest.Save();
            squad.Dispose();
            using (var snapshot = new Snapshot(Forest, bytes)) {
                snapshot.Trees[0].Replaces = snapshot.Trees[1].Replaces = second;
                Throws<ArgumentException>(() => snapshot.Restore(), "twice");
                snapshot.Trees[1].Replaces = null;
                Expect(second, snapshot.Restore()[0]);
            }
            ExpectTrace("+Busy +Busy -Busy -Busy +Busy +Busy");
            Expect(!first.IsAlive && second.Index == 0 && second.Blackboard.Has("hp") && second.Agent.Equals("second"));
            Expect(squad.GetInt("alarm") == 1 && Forest.BlackboardOf(squad.Id).Has("alarm"));
        }

        public void AnObjectIsNeverMistakenForAnother() {
            BehaviorTree tree = Spawn("{'type': 'succeed'}");
            tree.Blackboard["foe"] = Forest.Objects.ValueOf("orc");
            byte[] bytes = tree.Save();
            Throws<ArgumentException>(() => tree.Restore(bytes), "objects");
            tree.Restore(bytes, Forest.Objects.Find);
            Expect("orc", Forest.Objects.Find(tree.Blackboard["foe"]));
            tree.Restore(bytes, handle => null);
            Forest.Objects.ValueOf("elf");
            Expect(null, Forest.Objects.Find(tree.Blackboard["foe"]));
        }

        public void BadBytesAreRefusedAndChangeNothing() {
            BehaviorTree tree = Spawn("{'type': 'Busy'}");
            byte[] bytes = tree.Save(), damaged = bytes.ToArray();
            damaged[20] ^= 1;
            Expect(BoskError.BadSnapshot, Throws<BoskException>(() => tree.Restore(damaged), "damaged").Error);
            Throws<BoskException>(() => tree.Restore(bytes.Take(30).ToArray()), "cut short");
            Throws<BoskException>(() => tree.Restore(Array.Empty<byte>()), "not a Bosk snapshot");
            Throws<ArgumentException>(() => tree.Restore(Forest.Save()), "of a forest");
            using (var other = new Forest())
                Throws<BoskException>(() => new Snapshot(other, bytes).Restore(), "main");
            Run();
            ExpectTrace("+Busy Busy1");
        }

        public void AHookThatThrowsFailsEachSaveAndNoHookCanSave() {
            var ask = (Ask)Spawn("{'type': 'Ask'}").GetNode(1);
            var checkpoint = new Checkpoint(Forest);
            checkpoint.Save();
            Forest.Faulted += fault => Said(fault.InnerException.GetType().Name);
            ask.Saving = () => throw new TimeoutException();
            Expect(BoskError.Unsavable, Throws<BoskException>(() => Forest.Save(), "TimeoutException").Error);
            Throws<BoskException>(checkpoint.Save, "TimeoutException");
            ExpectTrace("TimeoutException TimeoutException");
            ask.Saving = () => {
                foreach (Action deed in new Action[] { () => Forest.Save(), checkpoint.Save, checkpoint.RollBack })
                    Expect(BoskError.Busy, Throws<BoskException>(deed).Error);
            };
            Forest.Save();
            ExpectTrace("");
        }

        sealed class Wreck : ActionNode {
            public override bool OnStep() => true;
            public override void OnConstruct() => (Agent as Action<BehaviorTree>)?.Invoke(Tree);
        }

        public void AHookMayDisposeOfThingsDuringARestore() {
            Forest.Register<Wreck>();
            BehaviorTree tree = Spawn("{'type': 'Wreck'}");
            foreach (Action<BehaviorTree> deed in new Action<BehaviorTree>[] { own => own.Dispose(),
                own => own.Forest.Dispose() }) {
                using (var snapshot = new Snapshot(Forest, Forest.Save())) {
                    snapshot.Trees[0].Agent = deed;
                    tree = snapshot.Restore()[0];
                }
                if (!Forest.IsDisposed)
                    Expect(NodeStatus.Success, tree.Tick());
            }
            Expect(Forest.IsDisposed && !tree.IsAlive);
        }

        public void RollingBackMakesNoGarbage() {
            Forest.Blackboard["foe"] = Forest.Objects.ValueOf("orc");
            Spawn("{'type': 'Ask'}");
            var checkpoint = new Checkpoint(Forest);
            ExpectNoGarbage(() => {
                checkpoint.Save();
                Run();
                checkpoint.RollBack();
            });
        }
    }
}
