using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Bosk.Tests {
    public sealed class FaultTests : ForestSuite {
        const string DoThenSay =
            "{'type': 'sequence', 'children': [{'type': 'Do', 'name': 'deed'}, {'type': 'Say', " +
            "'params': {'what': 'on'}}]}";

        readonly List<NodeException> faults = new List<NodeException>();

        public sealed class BadStart : ConditionNode {
            public override void OnConstruct() => Explode();
            public override (bool done, NodeStatus status) OnTest() => Verdict(true);
        }

        public FaultTests() => Forest.RegisterAction("Do", context => {
            (context.Agent as Action<NodeContext>)?.Invoke(context);
            return true;
        });

        [MethodImpl(MethodImplOptions.NoInlining)]
        static void Explode() => throw new FormatException("boom");

        BehaviorTree Doing(Action<NodeContext> deed) => Spawn(DoThenSay, "", deed);

        public void AnExceptionIsReportedOnceAndOtherTreesGoOn() {
            Forest.Faulted += faults.Add;
            BehaviorTree before = Doing(null), bad = Doing(context => Explode()), after = Doing(null);
            Run(3);
            Expect(1, faults.Count);
            ExpectIn(faults[0].ToString(), "tree 1 \"main\"", "node 2 \"deed\"", "FormatException: boom",
                nameof(Explode));
            Expect(faults[0].Tree == bad && faults[0].NodeIndex == 2 && faults[0].InnerException is FormatException);
            Expect(bad.Result == NodeStatus.Error && before.Passes == 3 && after.Passes == 3);
            ExpectTrace("on on on on on on");
        }

        public void WithNoListenerTheCallThrowsOnceItsWorkIsDone() {
            Doing(context => Explode());
            Doing(null);
            Throws<NodeException>(() => Run(), "boom");
            ExpectTrace("on");
            Doing(context => Explode());
            Doing(context => context.Answer(context.Fault("no path")));
            Expect(2, Throws<AggregateException>(() => Run()).InnerExceptions.Count);
        }

        public void ASpawnThatThrowsLeavesNoTree() {
            Forest.Register<BadStart>();
            Throws<NodeException>(() => Spawn("{'type': 'BadStart'}"), "boom");
            Expect(0, Forest.TreeCount);
        }

        public void NativeFaultsAndLogLinesArrive() {
            Forest.Faulted += faults.Add;
            Forest.Logged += (line, tree) => Said(line + tree.Index);
            Spawn("{'type': 'Say', 'params': {'what': {'expr': 'unset * 2'}}}");
            Doing(context => context.Log("hello"));
            Run();
            ExpectIn(faults[0].Message, "what");
            Expect(faults[0].InnerException == null);
            ExpectTrace("on hello1");
        }

        public void AHookMayStopOrDestroyAnyTree() {
            BehaviorTree stopped = null, destroyed = null;
            BehaviorTree self = Doing(context => {
                stopped.Stop();
                destroyed.Dispose();
                context.Tree.Dispose();
                context.Tree.Dispose();
            });
            stopped = Doing(null);
            destroyed = Spawn("{'type': 'Busy'}");
            Doing(null);
            Run();
            ExpectTrace("+Busy -Busy on");
            Expect(!self.IsAlive && stopped.State == TreeState.Stopped && Forest.TreeCount == 2);
            Expect(BoskError.Stale, Throws<BoskException>(self.Play).Error);
        }

        public void AHookMaySpawnIntoTheSeatOfATreeThatItDestroyed() {
            Blueprint busy = Forest.Load(Document("{'type': 'Busy'}"));
            Doing(context => context.Tree.Dispose());
            Doing(context => busy.Spawn()).Loops = Loops.Once;
            Run(2);
            ExpectTrace("on +Busy Busy1");
            Expect(busy, Forest.ListTrees()[0].Blueprint);
        }

        public void AHookMayDisposeOfTheForest() {
            BehaviorTree busy = Spawn("{'type': 'Busy'}");
            Doing(context => {
                Forest.Dispose();
                Said(Forest.IsDisposed);
                Throws<ObjectDisposedException>(() => busy.Blueprint.Spawn());
            });
            Doing(null);
            Run();
            ExpectTrace("+Busy Busy1 False Busy:Destroy -Busy");
            Expect(Forest.IsDisposed);
        }

        public void AnUpdateCannotNest() {
            Doing(context => Run());
            Expect(BoskError.Busy, ((BoskException)Throws<NodeException>(() => Run()).InnerException).Error);
        }

        public void NothingIsUsableAfterItsForestButAllCanBeDisposedOf() {
            BehaviorTree tree = Doing(null);
            Blueprint blueprint = tree.Blueprint;
            SharedBlackboard board = Forest.CreateBlackboard();
            var draft = new Draft(Forest);
            DraftNode root = draft.AddTree("t");
            Forest.Dispose();
            foreach (Action use in new Action[] { () => Run(), tree.Play, () => board["a"] = 1, () => blueprint.Spawn(),
                () => root.Add("wait"), () => draft.Compile() })
                Throws<ObjectDisposedException>(use);
            foreach (IDisposable owned in new IDisposable[] { tree, blueprint, board, draft, Forest })
                owned.Dispose();
        }

        public sealed class Fussy : ActionNode {
            public override void OnConstruct() => (Agent as Action)?.Invoke();
            public override bool OnStep() => Said("step" + TreeIndex);
        }

        public void ANodeWhoseOnConstructThrewGivesErrorInThatTreeAlone() {
            Forest.Faulted += faults.Add;
            Forest.RegisterShared<Fussy>();
            Blueprint blueprint = Forest.Load(Document("{'type': 'Fussy'}"));
            BehaviorTree bad = blueprint.Spawn((Action)Explode);
            blueprint.Spawn();
            Run(2);
            ExpectTrace("step1 step1");
            Expect(bad.Result == NodeStatus.Error && faults.Count == 1 && bad.GetNode(1) is Fussy);
        }

        public void AFactoryThatThrowsInAnOverrideIsBlamedOnItsOwnNode() {
            Action make = null;
            Forest.Faulted += faults.Add;
            Forest.Register(() => {
                make?.Invoke();
                return new Fussy();
            });
            BehaviorTree tree = Spawn(
                "{'type': 'sequence', 'children': [{'type': 'Do'}, {'type': 'subtree', 'params': {'override': 'a'}}]}");
            Blueprint job = Forest.Load(Document("{'type': 'Fussy'}"));
            make = Explode;
            Throws<NodeException>(() => tree.Override("a", job), "Fussy", "boom");
            Run();
            Expect(tree.Result == NodeStatus.Error && faults.TrueForAll(fault => fault.Message.Contains("Fussy")));
            make = null;
            tree.Override("a", null);
            tree.Override("a", job);
            Run();
            ExpectTrace("step0");
        }

        public void NoLineIsLostWhenThousandsOfHooksLog() {
            int lines = 0;
            Forest.Logged += (line, tree) => lines++;
            Blueprint talker = Forest.Load(Document(
                "{'type': 'sequence', 'children': [{'type': 'Do'}, {'type': 'log', 'params': {'message': 'b'}}]}"));
            for (int i = 0; i < 3000; i++)
                talker.Spawn(i < 1500 ? (Action<NodeContext>)(context => context.Log("a")) : null);
            Run();
            Expect(4500, lines);
        }
    }
}
