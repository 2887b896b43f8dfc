using System;
using System.Linq;
using static Bosk.Interop.Native;

namespace Bosk.Tests {
    public sealed class NodeTests : ForestSuite {
        public sealed class Root : TreeRootNode {
            public override void OnExecute(int loopCount) => Said(">" + loopCount);
            public override void OnReport(NodeStatus status) => Said("=" + status);
            public override void OnNotify(NodeStatus status, int nodeIndex, int loopCount) =>
                Said($"{status}@{nodeIndex}/{loopCount}");
            public override void OnPause() => Said("paused");
            public override void OnStop() => Said("stopped");
        }

        public sealed class Warden : ForestNode {
            public override void OnConstruct() => Said($"{NodeType}:{ForestName}:{TreeIndex}:{NodeIndex}");
            public override void OnReset() => Said("reset");
            public override void OnDestruct() => Said("end:" + Forest.TreeCount);
        }

        public sealed class Who : ConditionNode {
            public override (bool done, NodeStatus status) OnTest() =>
                Verdict(Said(
                    $"{NodeType}/{TypeName}/{ForestIndex}{ForestName}/{TreeIndex}{TreeName}/{NodeIndex}{NodeName}/" +
                    $"{Agent}"));
        }

        public sealed class Twice : DecoratorNode {
            int calls, runs;

            public override (bool done, NodeStatus status) OnExecute() => (++calls > 1, NodeStatus.Success);
            public override NodeStatus OnReport(NodeStatus status) =>
                ++runs < 2 ? NodeStatus.Executing : NodeStatus.Failure;
        }

        public sealed class Backwards : CompositeNode {
            public override Decision OnExecute() => Decision.RunChild(ChildCount - 1);
            public override Decision OnReport(int child, NodeStatus status) =>
                child > 0 ? Decision.RunChild(child - 1) : status;
        }

        /// <summary>Runs two children side by side until one finishes.</summary>
        [Node("Race", Parallel = true, MinChildren = 2, MaxChildren = 2)]
        public sealed class Race : CompositeNode {
            public override Decision OnExecute() => Decision.RunChild(0);
            public override Decision OnReport(int child, NodeStatus status) => status;
            public override void OnNotify(NodeStatus status, int nodeIndex, int loopCount) =>
                Said($"race:{status}@{nodeIndex}");

            public override Decision OnSuspend(int child) {
                if (child == 0)
                    return Decision.RunChild(1);
                Said($"live:{Context.LiveChildCount}:{Context.IsChildLive(0)}:{Context.NextAwakeChild(0)}");
                Context.InterruptChild(0);
                return NodeStatus.Running;
            }
        }

        public sealed class Ends : ActionNode {
            public bool fails;

            public override bool OnStep() => Said(Policy) && (!fails || Fail());
        }

        [Node(Shared = true, RunState = typeof(int), LastingState = typeof(double))]
        public sealed class Counts : ActionNode {
            public override bool OnStep() {
                ref int steps = ref Context.RunState<int>();
                ref double total = ref Context.LastingState<double>();
                steps++;
                total++;
                return Said($"{TreeIndex}:{steps}:{total}") && steps == 2;
            }
        }

        public void HooksComeInTheOrderOfATreesLife() {
            Forest.Register<Root>("root");
            BehaviorTree tree = Spawn(
                "{'type': 'parallel', 'children': [{'type': 'Busy', 'name': 'a'}, {'type': 'Busy', 'name': 'b'}]}");
            ExpectTrace("+a +b");
            Run();
            tree.Pause();
            ExpectTrace(">1 a1 b1 a:Pause b:Pause Interrupt@2/1 Interrupt@3/1 paused");
            tree.Play();
            tree.Stop();
            ExpectTrace("a:resume b:resume a:Stop b:Stop Interrupt@2/1 Interrupt@3/1 stopped");
            tree.Reset();
            tree.Dispose();
            ExpectTrace("0a 0b -b -a");
        }

        public void TheRootHearsOfExecutingAndOfResults() {
            Forest.Register<Root>();
            Forest.RegisterAction("Work", context => !context.IsStarting || context.Answer(NodeStatus.Executing));
            Spawn("{'type': 'Work'}", "'type': 'Root',");
            Run(3);
            ExpectTrace(">1 Executing@1/1 >1 =Success >2 Executing@1/2");
        }

        public void AForestsNodeHearsFirstAndLast() {
            using (var other = new Forest(new ForestOptions { Name = "glade", Node = new Warden() })) {
                other.Register<Busy>();
                other.Load(Document("{'type': 'Busy'}")).Spawn();
                other.ResetAll();
            }
            ExpectTrace("Forest:glade:-1:-1 +Busy reset 0Busy -Busy end:0");
        }

        public void NodesKnowWhoTheyAreWhetherSharedOrNot() {
            Forest.Register<Who>();
            Forest.RegisterShared<Who>("Crowd");
            Blueprint blueprint = Forest.Load(
                Document("{'type': 'sequence', 'children': [{'type': 'Who', 'name': 'me'}, {'type': 'Crowd'}]}"));
            BehaviorTree first = blueprint.Spawn("x"), second = blueprint.Spawn("y", new SpawnOptions { Name = "two" });
            Run();
            ExpectTrace(
                "Condition/Who/7wood/0main/2me/x Condition/Crowd/7wood/0main/3Crowd/x Condition/Who/7wood/1two/2me/" +
                "y Condition/Crowd/7wood/1two/3Crowd/y");
            Expect(first.GetNode(2) != second.GetNode(2) && first.GetNode(3) == second.GetNode(3) &&
                first.GetNode(1) == null);
        }

        public void ALambdaIsACondition() {
            Forest.RegisterCondition<string>("IsOrc", agent => agent == "orc");
            Expect(NodeStatus.Success, Spawn("{'type': 'IsOrc'}", "", "orc").Tick());
            Expect(NodeStatus.Failure, Spawn("{'type': 'IsOrc'}", "", "elf").Tick());
        }

        public void ADecoratorCanWaitAndGoAgain() {
            Forest.Register<Twice>();
            BehaviorTree tree = Spawn("{'type': 'Twice', 'child': {'type': 'Say', 'params': {'what': 'hi'}}}");
            Expect(NodeStatus.Running, tree.Tick());
            Expect(NodeStatus.Failure, tree.Tick());
            ExpectTrace("hi hi");
        }

        public void ACompositeChoosesItsChildren() {
            Forest.Register<Backwards>();
            Spawn("{'type': 'Backwards', 'children': [{'type': 'Say', 'params': {'what': 1}}, {'type': 'Say', " +
                "'params': {'what': 2}}]}").Tick();
            ExpectTrace("2 1");
        }

        public void ASupervisorHasSeveralLiveChildren() {
            Forest.Register<Race>();
            Forest.RegisterAction("Work", context => !context.IsStarting || context.Answer(NodeStatus.Executing));
            BehaviorTree tree = Spawn("{'type': 'Race', 'children': [{'type': 'Busy'}, {'type': 'Work'}]}");
            tree.Tick();
            ExpectTrace("+Busy Busy1 race:Executing@3 live:2:True:0 Busy:Abort");
            Expect(NodeStatus.Success, tree.Tick());
            Throws<BoskException>(() => Spawn("{'type': 'Race', 'children': [{'type': 'Busy'}]}"), "Race");
        }

        public void AnActionGivesItsPolicyOrFails() {
            Forest.Register<Ends>();
            Expect(NodeStatus.Success, Spawn("{'type': 'Ends'}").Tick());
            Expect(NodeStatus.Failure, Spawn("{'type': 'Ends', 'params': {'policy': 'failure'}}").Tick());
            Expect(NodeStatus.Failure, Spawn("{'type': 'Ends', 'params': {'fails': true}}").Tick());
            ExpectTrace("Success Failure Success");
        }

        public void ASharedNodeKeepsItsStateInEachTree() {
            Forest.Register<Counts>();
            Spawn("{'type': 'Counts'}").Blueprint.Spawn();
            Run(3);
            ExpectTrace("0:1:1 1:1:1 0:2:2 1:2:2 0:1:3 1:1:3");
        }

        public void OnlyOverriddenHooksAreRequested() {
            Forest.Register<Who>();
            Forest.Register<Root>();
            Expect(1u << BOSK_ON_TEST, Forest.FindType("Who").Class.Hooks);
            Expect(1u << BOSK_ON_EXECUTE | 1 << BOSK_ON_REPORT | 1 << BOSK_ON_NOTIFY | 1 << BOSK_ON_PAUSE |
                1 << BOSK_ON_STOP, Forest.FindType("Root").Class.Hooks);
        }

        public void ANodeSleepsUntilItsTimeOrItsTicket() {
            var ticket = new Ticket();
            Forest.RegisterAction("Nap", context => context.IsStarting
                ? context.Answer(context.SleepUntil(context.Time + 1)) : Said(context.Time));
            Forest.RegisterAction("Ask", context => context.Answer(context.Await(out ticket)));
            BehaviorTree tree = Spawn("{'type': 'sequence', 'children': [{'type': 'Nap'}, {'type': 'Ask'}]}");
            Run(9);
            ExpectTrace(1.25.ToString(System.Globalization.CultureInfo.CurrentCulture));
            Expect(tree.IsAsleep && tree.ActivityOf(3) == NodeActivity.Asleep && ticket.Complete(NodeStatus.Failure));
            Run();
            Expect(NodeStatus.Failure, tree.Result);
            Expect(!ticket.Complete(NodeStatus.Success));
        }

        public void TheSameSeedGivesTheSameNumbers() {
            Forest.RegisterAction("Roll", context => Said(context.Random()));
            Blueprint blueprint = Forest.Load(Document("{'type': 'Roll'}"));
            foreach (ulong seed in new ulong[] { 5, 5, 6 })
                blueprint.Spawn(null, new SpawnOptions { Seed = seed }).Tick();
            Expect(Trace[0] == Trace[1] && Trace[1] != Trace[2]);
        }

        public void EveryTreeOfACrowdGetsItsTurnsInOrder() {
            var turns = new System.Collections.Generic.List<int>();
            Forest.RegisterAction<int[]>("Note", agent => {
                turns.Add(agent[0]);
                return agent[0] % 3 == 0;
            });
            Blueprint blueprint = Forest.Load(Document("{'type': 'Note'}"));
            for (int i = 0; i < 1500; i++)
                blueprint.Spawn(new[] { i }, new SpawnOptions { Stopped = i % 7 == 0 });
            Run(3);
            Expect(turns.SequenceEqual(Enumerable.Range(0, 4500).Select(i => i % 1500).Where(i => i % 7 != 0)));
        }

        public void ALeafCanCountWritesAndGiveUpThePass() {
            Forest.RegisterAction("Quit", context => {
                uint writes = context.WriteCount("note");
                context.Write("note", 1);
                Said($"{context.WriteCount("note") != writes}:{context.IsOverridden("job")}");
                return context.Answer(context.GiveUp());
            });
            Expect(NodeStatus.Failure,
                Spawn("{'type': 'parallel', 'params': {'success': 1}, 'children': [{'type': 'Busy'}, " +
                    "{'type': 'Quit'}]}", "'keys': {'note': {}},").Tick());
            ExpectTrace("+Busy Busy1 True:False Busy:Abort");
        }

        public void MisuseIsExplained() {
            Throws<BoskException>(() => Forest.Register<Busy>(), "already registered");
            Throws<ArgumentException>(() => Forest.Register<Warden>(), "ForestNode");
            var only = new Who();
            Forest.Register(() => only);
            BehaviorTree tree = Spawn("{'type': 'Who'}");
            Throws<InvalidOperationException>(() => tree.Blueprint.Spawn(), "new Who each time");
            Throws<InvalidOperationException>(() => only.Context.Random(), "inside a hook");
        }
    }
}
