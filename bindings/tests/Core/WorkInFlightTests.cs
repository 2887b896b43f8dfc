using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using System.Threading.Tasks;

namespace Bosk.Tests {
    /// <summary>Checks what becomes of coroutines, async methods and tickets in a restore or a rollback.</summary>
    public sealed class WorkInFlightTests : SavingSuite {
        static readonly List<Ticket> Requests = new List<Ticket>();
        static TaskCompletionSource<int> delivery;

        public WorkInFlightTests() {
            Requests.Clear();
            delivery = new TaskCompletionSource<int>();
        }

        static void Pay(NodeContext context, int price = 10) =>
            context.Write("gold", context.Read("gold").AsInt() - price);

        static string Outcome(BehaviorTree tree) => $"{tree.Result} {tree.Blackboard["gold"]}";

        sealed class Tour : CoroutineActionNode {
            [Param(Signal = true, Queued = true)] public BoardKey bell = "bell";
            readonly List<string> stops = new List<string> { "inn", "well", "mill" };
            int ticks;

            public override IEnumerator Run() {
                var visited = new List<string>();
                object agent = Agent;
                try {
                    foreach (string stop in stops) {
                        visited.Add(stop);
                        Said(string.Join("+", visited) + ":" + (agent == Agent));
                        yield return Linger(visited.Count);
                    }
                    int polls = 0;
                    yield return Wait.Until(() => Said("poll" + ++polls) && polls == 2);
                    yield return Wait.Until(() => Said("tick" + ++ticks) && ticks == 2);
                    yield return Wait.Until(IsReady);
                    Tree.Send(bell);
                    yield return Wait.Signal(bell);
                    foreach (int number in Squares(3))
                        yield return Said(number) ? Wait.NextFrame : null;
                    yield return SleepFor(0.5);
                } finally {
                    Said("home");
                }
            }

            static IEnumerable<int> Squares(int count) {
                for (int i = 1; i <= count; i++)
                    yield return i * i;
            }

            bool IsReady() => ++ticks > 3;

            IEnumerator Linger(int frames) {
                yield return Wait.Seconds(0.25 * frames);
                Said("left" + frames);
            }
        }

        public void ACoroutineCarriesOnFromEachOfItsYields() {
            object agent = new object();
            BehaviorTree tree = SpawnOne<Tour>(agent);
            for (; tree.State == TreeState.Playing; Run())
                ExpectExactReplay(30, agent);
            Expect(Forest.Frame > 15 && tree.Result == NodeStatus.Success);
        }

        public void ACoroutineCarriesOnInATreeThatARollbackBringsBack() {
            BehaviorTree tree = SpawnOne<Tour>();
            for (; tree.State == TreeState.Playing; Run()) {
                using (Checkpoint checkpoint = TakeCheckpoint()) {
                    string original = TraceOf(() => Run(30));
                    checkpoint.RollBack();
                    tree.Dispose();
                    checkpoint.RollBack();
                    Expect(original, TraceOf(() => Run(30)));
                    checkpoint.RollBack();
                }
            }
        }

        public void ARollbackDisposesOnlyOfACoroutineThatBeganSince() {
            SpawnOne<Tour>();
            Checkpoint before = TakeCheckpoint();
            Run();
            Checkpoint during = TakeCheckpoint();
            Run(2);
            Expect("", TraceOf(during.RollBack));
            Expect("home", TraceOf(before.RollBack));
        }

        class Download : CoroutineActionNode {
            public override IEnumerator Run() {
                Pay(Context);
                var stream = new MemoryStream();
                var chance = new Random(1);
                foreach (int number in Enumerable.Range(0, 4).Select(i => i + chance.Next(100)))
                    yield return Said(number + stream.Length) ? null : Wait.NextFrame;
            }

            public override void OnInterrupt(InterruptReason reason) => Said(reason);
        }

        [Node(Restartable = true)]
        sealed class SafeDownload : Download { }

        public void ACoroutineWithUnsavableLocalsSurvivesARollbackAndEndsInALoad() {
            SpawnOne<Download>();
            Run(2);
            using (var snapshot = new Snapshot(Later, Forest.Save())) {
                Expect("RunEnds It", Summary(snapshot.ListLosses()));
                ExpectIn(snapshot.ListLosses()[0].Message, "cannot be saved");
            }
            BehaviorTree loaded = null;
            Expect("Abort", TraceOf(() => {
                loaded = Load();
                RunLater(9);
            }));
            Expect("Failure 90", Outcome(loaded));
            Expect("RunEnds It", Summary(Later.ListLosses()));
            Checkpoint checkpoint = TakeCheckpoint();
            string original = TraceOf(() => Run(5));
            checkpoint.RollBack();
            Expect(original, TraceOf(() => Run(5)));
        }

        public void ARestartableCoroutineStartsAgain() {
            SpawnOne<SafeDownload>();
            Run(2);
            BehaviorTree loaded = Load();
            RunLater(9);
            Expect("Success 80", Outcome(loaded));
            Expect("RunRestarts It", Summary(Later.ListLosses()));
        }

        sealed class Route {
            public readonly List<int> Stops = new List<int>();
        }

        sealed class Roam : CoroutineActionNode {
            public override IEnumerator Run() {
                var route = new Route();
                (Agent as List<Route>)?.Add(route);
                yield return null;
                yield return Wait.Seconds(1);
                for (int i = 0; i < 9; i++) {
                    route.Stops.Add(i);
                    yield return Said(route.Stops.Count);
                }
            }
        }

        public void ACoroutineThatHasChangedAnObjectOfAnOrdinaryClassNeverCarriesOnWithIt() {
            BehaviorTree tree = SpawnOne<Roam>();
            Run();
            Checkpoint checkpoint = TakeCheckpoint();
            Run(2);
            checkpoint.RollBack();
            Expect("", Summary(Forest.ListLosses()));
            Expect("1 2", TraceOf(() => Run(6)));
            checkpoint.RollBack();
            Expect("RunEnds It", Summary(Forest.ListLosses()));
            ExpectIn(Forest.ListLosses()[0].Message, "[Serializable]", "Route");
            Expect("", TraceOf(() => Run(9)));
            Expect(NodeStatus.Failure, tree.Result);
        }

        public void ACoroutineCarriesOnWithAnObjectThatIsTheGames() {
            var routes = new List<Route>();
            SpawnOne<Roam>(routes);
            Run(2);
            Checkpoint asleep = TakeCheckpoint();
            routes[0].Stops.Add(7);
            asleep.RollBack();
            Forest.Objects.ValueOf(routes[0]);
            Checkpoint handled = TakeCheckpoint();
            Expect("2 3", TraceOf(() => Run(5)));
            handled.RollBack();
            Expect("4 5", TraceOf(() => Run(5)));
        }

        sealed class Buy : CoroutineActionNode {
            public override IEnumerator Run() {
                Pay(Context);
                yield return Wait.Seconds(1);
            }
        }

        public void ACoroutinePaysOnceHoweverOftenItIsRolledBack() {
            BehaviorTree tree = SpawnOne<Buy>();
            for (int i = 0; i < 9; i++) {
                Run();
                using (Checkpoint checkpoint = TakeCheckpoint()) {
                    Run(2);
                    checkpoint.RollBack();
                }
            }
            Expect("Success 90", Outcome(tree));
        }

        static Func<Node> ClassOf(string assembly, string name) =>
            () => (Node)Activator.CreateInstance(Assembly.Load(assembly).GetType(name));

        public void ACoroutineCarriesOnAfterAPatchElsewhereInItsClass() {
            SpawnPatched(ClassOf("Released", "Game.Kept"), ClassOf("Patched", "Game.Kept"));
            Run(4);
            Expect("", Summary(Foresee()));
            BehaviorTree loaded = Load();
            RunLater(3);
            Expect("Success 70", Outcome(loaded));
        }

        public void ACoroutineWhoseCodeHasChangedNeverResumes() {
            SpawnPatched(ClassOf("Released", "Game.Changed"), ClassOf("Patched", "Game.Changed"));
            Run();
            Expect("RunEnds It", Summary(Foresee()));
            ExpectIn(Foresee()[0].Message, "node 1", "changed");
            BehaviorTree loaded = Load();
            RunLater(9);
            Expect("Failure 90", Outcome(loaded));
            Expect("RunEnds It", Summary(Later.ListLosses()));
        }

        public void ACoroutineOfAnotherClassNeverResumes() {
            SpawnPatched(() => new Buy(), () => new Courier());
            Run();
            BehaviorTree loaded = Load();
            RunLater(9);
            Expect("Failure 90", Outcome(loaded));
        }

        sealed class Courier : CoroutineActionNode {
            public override IEnumerator Run() {
                Pay(Context);
                yield return delivery.Task;
                Said("came");
                yield return SleepFor(1);
                Said("slept");
            }
        }

        public void ACoroutineThatAwaitsATaskCarriesOnAfterARollback() {
            BehaviorTree tree = SpawnOne<Courier>();
            Run();
            Checkpoint waiting = TakeCheckpoint();
            Run();
            waiting.RollBack();
            Expect("", TraceOf(() => Run(3)));
            delivery.SetResult(1);
            Expect("came", TraceOf(() => Run(2)));
            waiting.RollBack();
            Expect("came", TraceOf(() => Run()));
            TakeCheckpoint().RollBack();
            Expect("", TraceOf(() => Run(3)));
            Expect("slept", TraceOf(() => Run()));
            Expect("Success 90", Outcome(tree));
        }

        class Order : CoroutineActionNode {
            public override IEnumerator Run() {
                Pay(Context);
                NodeStatus asleep = Context.Await(out Ticket ticket);
                Requests.Add(ticket);
                yield return asleep;
                Said("served");
            }
        }

        [Node(ReplaysRequests = true)]
        sealed class ReplayedOrder : Order { }

        public void ACoroutineWaitsOnItsOwnTicketOnlyWhileTheReplyCanStillCome() {
            BehaviorTree tree = SpawnOne<Order>();
            Run();
            BehaviorTree loaded = Load();
            RunLater(2);
            Expect("Failure 90", Outcome(loaded));
            Checkpoint checkpoint = TakeCheckpoint();
            Run();
            checkpoint.RollBack();
            Expect("", TraceOf(() => Run(3)));
            Expect(Requests.Single().Complete(NodeStatus.Running));
            Expect("served", TraceOf(() => Run()));
            checkpoint.RollBack();
            Expect("RunEnds It", Summary(Forest.ListLosses()));
            Run(2);
            Expect("Failure 90", Outcome(tree));
        }

        public void ACoroutineWhoseRequestsAreReplayedWaitsOn() {
            BehaviorTree tree = SpawnOne<ReplayedOrder>();
            Run();
            Checkpoint checkpoint = TakeCheckpoint();
            for (int i = 0; i < 2; i++) {
                Expect("", TraceOf(() => Run(3)));
                Expect(Requests.Single().Complete(NodeStatus.Running));
                Expect("served", TraceOf(() => Run()));
                Expect("Success 90", Outcome(tree));
                checkpoint.RollBack();
            }
        }

        class Rent : AsyncActionNode {
            public override async Task<NodeStatus> RunAsync(CancellationToken cancellation) {
                Pay(Context);
                try {
                    await Wait.Seconds(1);
                    await delivery.Task;
                    await Wait.Seconds(1);
                } catch (OperationCanceledException) {
                    Pay(Context, -3);
                    throw;
                }
                return NodeStatus.Success;
            }
        }

        [Node(Restartable = true)]
        sealed class SafeRent : Rent { }

        public void AnAsyncMethodSurvivesARollbackUnlessItHasMovedOn() {
            BehaviorTree tree = SpawnOne<Rent>();
            Run(5);
            Checkpoint checkpoint = TakeCheckpoint();
            Run(2);
            checkpoint.RollBack();
            Run();
            Expect(Forest.ListLosses().Count == 0 && tree.Result == null);
            delivery.SetResult(1);
            Run();
            checkpoint.RollBack();
            Expect("RunEnds It", Summary(Forest.ListLosses()));
            Run(2);
            Expect("Failure 93", Outcome(tree));
            checkpoint.RollBack();
            Run(2);
            Expect("Failure 90", Outcome(tree));
        }

        public void AnAsyncMethodWhoseTaskEndsAfterARollbackIsWoken() {
            BehaviorTree tree = SpawnOne<Rent>();
            Run(5);
            TakeCheckpoint().RollBack();
            Run(2);
            delivery.SetResult(1);
            Run(6);
            Expect("Success 90", Outcome(tree));
        }

        public void AnAsyncMethodEndsInALoad() {
            SpawnOne<Rent>();
            Run();
            BehaviorTree loaded = Load();
            RunLater(2);
            Expect("Failure 90", Outcome(loaded));
            Expect("RunEnds It", Summary(Later.ListLosses()));
        }

        public void ARestartableAsyncMethodStartsAgain() {
            SpawnOne<SafeRent>();
            Run();
            BehaviorTree loaded = Load();
            delivery.SetResult(1);
            RunLater(12);
            Expect("Success 80", Outcome(loaded));
        }

        static bool Ask(NodeContext context) {
            Said(context.IsStarting ? "start" : context.MustAskAgain ? "again" : "step");
            NodeStatus asleep = context.Await(out Ticket ticket);
            Requests.Add(ticket);
            return context.Answer(asleep);
        }

        BehaviorTree SpawnAsker(NodeAttribute settings) {
            foreach (Forest forest in new[] { Forest, Later })
                forest.RegisterAction("Ask", Ask, settings);
            Later.Load(Document("{'type': 'Ask'}", "'loops': 1, "));
            return Spawn("{'type': 'Ask'}", "'loops': 1, ");
        }

        public void ANodeWhoseReplyIsLostAsksAgain() {
            BehaviorTree tree = SpawnAsker(new NodeAttribute());
            Run();
            Checkpoint checkpoint = TakeCheckpoint();
            BehaviorTree loaded = Load();
            Requests[0].Complete(NodeStatus.Success);
            Run();
            checkpoint.RollBack();
            Run(3);
            RunLater(3);
            ExpectTrace("start again again");
            Expect(Requests[1].Complete(NodeStatus.Failure) && Requests[2].Complete(NodeStatus.Success));
            Expect(tree.Tick() == NodeStatus.Failure && loaded.Tick() == NodeStatus.Success);
        }

        public void ATicketFromAnAbandonedTimelineIsStale() {
            SpawnAsker(new NodeAttribute());
            Checkpoint checkpoint = TakeCheckpoint();
            byte[] bytes = Forest.Save();
            Run();
            ulong hash = Forest.Hash();
            checkpoint.RollBack();
            Run();
            Expect(!Requests[0].Complete(NodeStatus.Success) && Forest.Hash() == hash);
            new Snapshot(Forest, bytes).Restore();
            Run();
            Expect(!Requests[1].Complete(NodeStatus.Success) && Requests[2].Complete(NodeStatus.Success));
        }

        public void ALambdaWhoseRequestsAreReplayedIsNotAskedAgain() {
            SpawnAsker(new NodeAttribute { ReplaysRequests = true });
            Checkpoint before = TakeCheckpoint();
            Run();
            TakeCheckpoint().RollBack();
            Run(3);
            before.RollBack();
            Run();
            ExpectTrace("start start");
            Expect(Requests[0].Complete(NodeStatus.Success));
        }

        sealed class Keeper : ActionNode {
            public Ticket Ticket { get; private set; }

            public override bool OnStep() {
                NodeStatus asleep = Context.Await(out Ticket taken);
                Ticket = taken;
                return Answer(asleep);
            }
        }

        public void ATicketInAFieldIsSavedButNotHashed() {
            SpawnOne<Keeper>();
            Checkpoint checkpoint = TakeCheckpoint();
            Run();
            ulong hash = Forest.Hash();
            checkpoint.RollBack();
            Run();
            Expect(hash, Forest.Hash());
            BehaviorTree loaded = Load();
            Expect(((Keeper)loaded.GetNode(1)).Ticket.Complete(NodeStatus.Failure));
            Expect(NodeStatus.Failure, loaded.Tick());
        }
    }
}
