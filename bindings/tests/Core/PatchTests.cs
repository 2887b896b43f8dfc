using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace Bosk.Tests {
    /// <summary>
    /// Checks that a saved game is right after its trees are patched, and that saves follow what is live.
    /// </summary>
    public sealed class PatchTests : SavingSuite {
        const string Reward = "{'type': 'once', 'child': {'type': 'script', 'params': {'code': '@gold += 100'}}}";

        public PatchTests() {
            Later.Register<Busy>();
            foreach (Forest forest in new[] { Forest, Later }) {
                forest.Register<Haul>();
                forest.Register<Carry>();
                forest.Register<Torch>();
            }
        }

        sealed class Haul : CoroutineActionNode {
            public override IEnumerator Run() {
                Context.Write("busy", 1);
                try {
                    yield return Wait.Seconds(100);
                } finally {
                    Context.Write("busy", 0);
                }
            }
        }

        sealed class Carry : ActionNode {
            public int pace = 1;
            [Param(AtStart = true)] public int load = 0;
            int walked;

            public override bool OnStep() => !Said($"{load}:{walked += pace}");
        }

        sealed class Torch : ActionNode {
            [NonSerialized] public bool[] IsLit;
            int burnt;

            public override void OnConstruct() => IsLit = new[] { true };
            public override void OnDestruct() => IsLit[0] = false;
            public override bool OnStep() => !Said($"{IsLit[0]}{++burnt}");
        }

        static string Wrap(string child) => "{'type': 'force_success', 'child': " + child + "}";
        static string Use(string tree) => "{'type': 'subtree', 'params': {'tree': '" + tree + "'}}";

        static string Keys(string key, string settings) => "'keys': {'" + key + "': {" + settings + "}}, ";

        BehaviorTree Patch(string root, string more = "") {
            Later.Load(Document(root, more));
            return Load();
        }

        public void AHarmlessEditPaysNoRewardTwice() {
            Spawn(Reward).Blackboard["gold"] = 0;
            Run(2);
            BehaviorTree loaded = Patch(Wrap(Reward.Replace("'once',", "'once', 'id': 'reward',")));
            RunLater(3);
            Expect(100, loaded.Blackboard.GetInt("gold"));
        }

        public void FieldsNeverLandInAnotherTree() {
            string document = ("{'bosk': 1, 'main': 'main', 'trees': {'main': {'root': " + Use("wolves") + "}, " +
                "'wolves': {'root': {'type': 'Carry'}}, 'dragon': {'root': {'type': 'Carry'}}}}").Replace('\'', '"');
            Forest.Load(document).Spawn();
            Run(3);
            Later.Load(document.Replace("\"tree\": \"wolves\"", "\"tree\": \"dragon\""));
            Load();
            Expect("0:1", TraceOf(() => RunLater()));
            Expect(Later.ListLosses().Count > 0);
        }

        public void AKeyThatNothingWroteFollowsItsNewDefault() {
            BehaviorTree tree = Spawn("{'type': 'run_forever'}", Keys("speed", "'default': 3"));
            Expect(30, Patch("{'type': 'run_forever'}", Keys("speed", "'default': 30")).Blackboard.GetInt("speed"));
            tree.Blueprint.Reload(Document("{'type': 'run_forever'}", Keys("speed", "'default': 30")));
            Expect(30, tree.Blackboard.GetInt("speed"));
        }

        public void ARunThatAPatchEndsIsCleanedUpAndTheOthersGoOn() {
            const string Both = "{'type': 'parallel', 'children': [{'type': 'Haul'}, {'type': 'Busy'}, " +
                "{'type': 'Carry', 'params': {'pace': 2, 'load': {'key': 'weight'}}}]}";
            BehaviorTree tree = Spawn(Both);
            tree.Blackboard["weight"] = 5;
            Run(2);
            tree.Blackboard["weight"] = 6;
            string patched = Both.Replace("{'type': 'Haul'}, {'type': 'Busy'}, ", "").Replace("2", "10");
            BehaviorTree loaded = null;
            Expect("+Busy Busy:Abort -Busy", TraceOf(() => loaded = Patch(patched)));
            Expect(0, loaded.Blackboard.GetInt("busy"));
            Expect("5:14", TraceOf(() => RunLater()));
            Expect(loaded.GetNode(2) is Carry && loaded.Blueprint.Nodes.Count == 3);
        }

        [Node(Shared = true)]
        sealed class Gate : ActionNode {
            int passed;

            public override bool OnStep() => !Said(++passed);
        }

        public void ASharedNodeKeepsItsFieldsThoughAPatchEndsAnotherRun() {
            Forest.Register<Gate>();
            Later.Register<Gate>();
            Spawn("{'type': 'parallel', 'children': [{'type': 'Gate'}, {'type': 'Haul'}]}");
            Run(2);
            Patch("{'type': 'parallel', 'children': [{'type': 'Gate'}]}");
            Expect("3", TraceOf(() => RunLater()));
        }

        public void TheAccountIsKnownBeforeAndAfterARestoreOrAReload() {
            BehaviorTree tree = Spawn("{'type': 'Busy', 'id': 'old'}");
            Run();
            Trace.Clear();
            string patched = Document("{'type': 'Carry'}");
            Expect(tree.Blueprint.ListLossesOfEdit(Later.Load(patched)).Any(loss => loss.Name == "old"));
            using (var snapshot = new Snapshot(Later, Forest.Save())) {
                IReadOnlyList<Loss> foreseen = snapshot.ListLosses();
                Loss run = foreseen.First(loss => loss.Name == "old");
                Expect(run.NodeIndex == 1 && run.Owner == snapshot.Trees[0].Handle && Later.TreeCount == 0);
                ExpectTrace("");
                snapshot.Restore();
                Expect(Summary(foreseen), Summary(Later.ListLosses()));
            }
            string expected = Summary(tree.Blueprint.ListLossesOfReload(patched));
            Expect(expected.Contains("old") && tree.GetNode(1) is Busy);
            tree.Blueprint.Reload(patched);
            Expect(expected, Summary(Forest.ListLosses()));
        }

        public void ARefusedKeyCanBeReplacedOrDropped() {
            for (int i = 0; i < 2; i++)
                (i == 0 ? Spawn("{'type': 'run_forever'}", Keys("rank", "'type': 'string'"))
                    : Forest.ListTrees()[0].Blueprint.Spawn()).Blackboard["rank"] = "captain";
            Later.Load(Document("{'type': 'run_forever'}", Keys("rank", "'type': 'integer', 'default': 1")));
            using (var snapshot = new Snapshot(Later, Forest.Save())) {
                Throws<BoskException>(() => snapshot.Restore(), "rank");
                IReadOnlyList<Loss> losses = snapshot.ListLosses();
                Expect("KeyRefused rank, KeyRefused rank", Summary(losses));
                Expect((Value)"captain", losses[0].Value);
                snapshot.ReplaceKey("rank", 5, losses[0].Owner);
                snapshot.DropKey("rank", losses[1].Owner);
                Expect("5 1", string.Join(" ", snapshot.Restore().Select(tree => tree.Blackboard["rank"])));
            }
        }

        public void ATreeThatIsStreamedBackInWaitsForItsClaim() {
            BehaviorTree first = Spawn("{'type': 'claim', 'params': {'key': 'forest.door', 'tokens': 1, " +
                "'wait': true}, 'child': {'type': 'Carry'}}");
            first.Blueprint.Spawn();
            Run(3);
            byte[] bytes = first.Save();
            first.Dispose();
            Run(3);
            new Snapshot(Forest, bytes).Restore();
            Run(3);
            Expect(1, TraceOf(() => Run()).Count(letter => letter == ':'));
            Expect(1, Forest.Blackboard.GetInt("door"));
        }

        public void WhatIsNotSavedIsLeftAsOnConstructMadeIt() {
            BehaviorTree tree = Spawn("{'type': 'Torch'}");
            Run();
            Checkpoint checkpoint = TakeCheckpoint();
            tree.Dispose();
            checkpoint.RollBack();
            Run();
            tree.Restore(tree.Save());
            Run();
            ExpectTrace("True1 True2 True3");
        }

        sealed class Tally : ActionNode {
            [NonSerialized] public int Count;

            public override bool OnStep() => false;
            public override void OnSave(StateWriter state) => state.Write(Count);
        }

        public void TheHashCoversOnSaveAndTheUseOfWorkers() {
            var tally = (Tally)SpawnOne<Tally>().GetNode(1);
            var hashes = new HashSet<ulong> { Forest.Hash() };
            tally.Count++;
            hashes.Add(Forest.Hash());
            Forest.SetWorkers(1);
            hashes.Add(Forest.Hash());
            Expect(3, hashes.Count);
        }

        public void ASaveOfAClockThatHasRunFarCanBeRestored() {
            BehaviorTree tree = Spawn("{'type': 'wait', 'params': {'seconds': 1}}");
            tree.TimeScale = 1000000;
            for (int i = 0; i < 36; i++)
                Forest.Update(100);
            tree.TimeScale = 1;
            Run(4);
            Expect(tree.Time, Patch("{'type': 'wait', 'params': {'seconds': 1}}").Time);
        }

        public void RemovedKeysAreNotSaved() {
            BehaviorTree tree = Spawn("{'type': 'run_forever'}");
            foreach (Blackboard board in new[] { Forest.Blackboard, tree.Blackboard }) {
                for (int i = 0; i < 2000; i++) {
                    board["reserved" + i] = 1;
                    board.Remove("reserved" + i);
                }
            }
            Expect(Forest.Save().Length < 1024);
        }

        public void UnusedVariantsAreForgottenAndNodesKeepTheirFields() {
            string slots = string.Concat(
                "abc".Select(slot => $", {{'type': 'subtree', 'params': {{'override': '{slot}'}}}}"));
            Blueprint[] orders =
                Enumerable.Range(0, 30).Select(i => Forest.Load(Document("{'type': 'Torch'}"))).ToArray();
            BehaviorTree pet = Spawn("{'type': 'parallel', 'children': [{'type': 'Carry'}" + slots + "]}");
            // This tree has no hook after its override, so only the end of that call can match its nodes.
            BehaviorTree sleeper = pet.Blueprint.Spawn(null, new SpawnOptions { Stopped = true });
            Blueprint empty = Forest.Load(Document("{'type': 'succeed'}"));
            sleeper.Override("a", empty);
            Node kept = sleeper.GetNode(2);
            Forest.RegisterAction("Order", context => {
                sleeper.Override("b", empty);
                return true;
            });
            Spawn("{'type': 'Order'}", "'loops': 1, ");
            var chance = new Random(1);
            var variants = new List<WeakReference>();
            for (int i = 0; i < 3000; i++) {
                pet.Override("abc".Substring(chance.Next(3), 1), orders[chance.Next(orders.Length)]);
                variants.Add(new WeakReference(pet.Blueprint));
                Run();
            }
            GC.Collect();
            Expect(variants.Count(variant => variant.IsAlive) < 1500);
            Expect(kept, sleeper.GetNode(2));
            ExpectIn(TraceOf(() => Run()), "0:3001");
        }
    }
}
