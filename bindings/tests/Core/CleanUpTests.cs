using System.Threading.Tasks;

namespace Bosk.Tests {
    /// <summary>Checks aborts that take time, OnExit, and values that come with a ticket.</summary>
    public sealed class CleanUpTests : ForestSuite {
        static Ticket request;

        [Node(AbortTimeout = 1)]
        sealed class Carry : ActionNode {
            public double lowering = 0.5;

            public override bool OnStep() => false;

            public override bool OnAbort() => !Context.IsStarting || (Said("lower") && SleepFor(lowering));

            public override void OnExit(RunEnd ending) => Said($"carry:{ending.Status}:{ending.Reason}");
        }

        sealed class Hold : DecoratorNode {
            public override void OnExit(RunEnd ending) => Said($"hold:{ending.Status}:{ending.Reason}");
        }

        sealed class Next : CompositeNode {
            public override Decision OnExecute() => Decision.RunChild(Context.IsStarting ? 0 : 1);
            public override Decision OnVisit() => Context.CloseChild(0);
            public override Decision OnReport(int child, NodeStatus status) => status;
        }

        sealed class FindPath : ActionNode {
            [Param(Output = true)] public BoardKey into = "path";

            public override bool OnStep() => Answer(Context.Await(out request));
        }

        public CleanUpTests() {
            Forest.Register<Carry>();
            Forest.Register<Hold>();
            Forest.Register<Next>();
            Forest.Register<FindPath>();
        }

        public void AnAbortWaitsForOnAbortAndThenForTheCleanUp() {
            Spawn("{'type': 'Next', 'children': [{'type': 'Hold', 'child': {'type': 'finally', 'children': [" +
                "{'type': 'Carry'}, {'type': 'Say', 'params': {'what': 'tidy'}}]}}, " +
                "{'type': 'Say', 'params': {'what': 'flee'}}]}");
            Run(3);
            ExpectTrace("lower");
            Run();
            ExpectTrace("carry:Interrupt:Abort tidy hold:Interrupt:Abort flee");
        }

        public void OnExitHearsOfAResultAndOfAStop() {
            Spawn("{'type': 'Hold', 'child': {'type': 'fail'}}", "'loops': 1, ");
            BehaviorTree carrier = Spawn("{'type': 'Carry'}");
            Run();
            carrier.Stop();
            ExpectTrace("hold:Failure: carry:Interrupt:Stop");
        }

        public void ATicketCarriesAValueFromAnyThread() {
            BehaviorTree tree = Spawn("{'type': 'FindPath'}");
            Run();
            Ticket first = request;
            Expect(first.Complete(NodeStatus.Success, "north"));
            Run(2);
            Expect(!first.Complete(NodeStatus.Success, "south"));
            Expect("north", tree.Blackboard.GetString("path"));
            Task.Run(() => request.Post(NodeStatus.Success, Value.List(1, 2))).Wait();
            Run();
            Expect(Value.List(1, 2), tree.Blackboard["path"]);
        }
    }
}
