using System;
using System.Collections;
using System.Threading;
using System.Threading.Tasks;

namespace Bosk.Tests {
    public sealed class RoutineTests : ForestSuite {
        public sealed class Co : CoroutineActionNode {
            [Param(Signal = true)] public BoardKey cue = "go";
            [Param(Signal = true, Queued = true)] public BoardKey mail = "mail";

            public override IEnumerator Run() => ((Func<Co, IEnumerator>)Agent)(this);
        }

        public sealed class Async : AsyncActionNode {
            [Param(Signal = true)] public BoardKey cue = "go";

            public override Task<NodeStatus> RunAsync(CancellationToken cancellation) =>
                ((Func<Async, CancellationToken, Task<NodeStatus>>)Agent)(this, cancellation);
        }

        public RoutineTests() {
            Forest.Register<Co>();
            Forest.Register<Async>();
        }

        BehaviorTree Start(Func<Co, IEnumerator> body) => Spawn("{'type': 'Co'}", "'loops': 1,", body);
        BehaviorTree Start(Func<Async, CancellationToken, Task<NodeStatus>> body) =>
            Spawn("{'type': 'Async'}", "'loops': 1,", body);

        static IEnumerator Yielding(params object[] items) {
            try {
                foreach (object item in items) {
                    yield return item;
                    Said("woke");
                }
            } finally {
                Said("closed");
            }
        }

        static async Task<NodeStatus> Awaiting(Func<Task> work) {
            try {
                await work();
                Said("woke");
                return NodeStatus.Success;
            } finally {
                Said("closed");
            }
        }

        BehaviorTree[] StartBoth(Func<BoardKey, Wait> wait) => new[] {
            Start(node => Yielding(wait(node.cue))),
            Start((node, cancellation) => Awaiting(async () => await wait(node.cue))),
        };

        public void TheTreeSleepsAndAPauseFreezesTheWait() {
            BehaviorTree[] trees = StartBoth(cue => Wait.Seconds(1));
            Run(2);
            Expect(0, Forest.AwakeCount);
            Forest.PauseAll();
            Run(20);
            Forest.PlayAll();
            Run(2);
            ExpectTrace("");
            Run();
            ExpectTrace("woke closed woke closed");
            Expect(trees[0].Result == NodeStatus.Success && trees[1].Result == NodeStatus.Success);
        }

        public void AnInterruptCancelsAndTheNextRunStartsAfresh() {
            StartBoth(cue => Wait.Seconds(1));
            Run();
            Forest.StopAll();
            ExpectTrace("closed closed");
            Run(9);
            Forest.PlayAll();
            Run(4);
            ExpectTrace("");
            Forest.Dispose();
            ExpectTrace("closed closed");
        }

        public void ASignalOrAConditionEndsAWait() {
            bool isReady = false;
            StartBoth(Wait.Signal);
            StartBoth(cue => Wait.Until(() => isReady));
            Run(3);
            Expect(2, Forest.AwakeCount);
            Forest.Blackboard.Send("go");
            Run();
            ExpectTrace("woke closed woke closed");
            isReady = true;
            Run();
            ExpectTrace("woke closed woke closed");
        }

        public void OnlyAQueuedSignalCountsIfItCameEarly() {
            Start(node => Yielding(Wait.Signal(node.mail), Wait.Signal(node.cue)));
            Forest.Blackboard.Send("mail");
            Forest.Blackboard.Send("go");
            Run(3);
            ExpectTrace("woke");
            Throws<ArgumentException>(() => Wait.Signal("go"), "Signal = true");
        }

        public void ATaskThatEndsOnAnotherThreadResumesInTheTreesTurn() {
            var reply = new TaskCompletionSource<int>();
            int thread = Environment.CurrentManagedThreadId;
            Start(node => Yielding(reply.Task));
            Start(async (node, cancellation) => {
                Said($"{await reply.Task}:{Environment.CurrentManagedThreadId == thread}:{node.Context.NodeIndex}");
                return NodeStatus.Failure;
            });
            Run(2);
            Expect(0, Forest.AwakeCount);
            Forest.PauseAll();
            var worker = new Thread(() => reply.SetResult(4));
            worker.Start();
            worker.Join();
            Run(2);
            ExpectTrace("");
            Forest.PlayAll();
            Run();
            ExpectTrace("woke closed 4:True:1");
        }

        public void AnInterruptCancelsTheTokenAndALateReplyUnwindsTheMethod() {
            var reply = new TaskCompletionSource<int>();
            Start((node, cancellation) => Awaiting(() => Task.Delay(Timeout.Infinite, cancellation)));
            Start((node, cancellation) => Awaiting(async () => {
                await reply.Task;
                node.Context.Write("late", true);
            }));
            Run();
            Forest.ResetAll();
            ExpectTrace("closed");
            Forest.StopAll();
            reply.SetResult(1);
            Run(2);
            ExpectTrace("closed");
            Expect(!Forest.ListTrees()[1].Blackboard.Has("late"));
        }

        public void CoroutinesNestAndEndWithAStatus() {
            BehaviorTree tree = Start(node =>
                Yielding(Yielding(null, Wait.NextFrame), Yielding(NodeStatus.Failure), null));
            Run(2);
            ExpectTrace("woke");
            Run();
            ExpectTrace("woke closed woke closed closed");
            Expect(NodeStatus.Failure, tree.Result);
        }

        public void ALoopOfEmptyWaitsGoesRoundOnceAFrame() {
            Start(async (node, cancellation) => {
                while (Said("lap")) {
                    await Wait.Seconds(0);
                    await Task.Yield();
                }
                return NodeStatus.Success;
            });
            Run(4);
            Expect(Trace.Count >= 2 && Trace.Count <= 4);
        }

        public void ExceptionsAreFaults() {
            Forest.Faulted += fault => Said(fault.InnerException.GetType().Name);
            Start(node => Yielding(new Version()));
            Start(node => Yielding(Task.FromException(new FormatException())));
            BehaviorTree tree = Start(async (node, cancellation) => {
                await Wait.NextFrame;
                throw new TimeoutException();
            });
            Run(2);
            ExpectTrace("closed NotSupportedException closed FormatException TimeoutException");
            Expect(NodeStatus.Error, tree.Result);
            Throws<ArgumentException>(() => Forest.RegisterShared<Co>("Crowd"), "cannot be shared");
        }

        static async Task Relay(Task source, string word) {
            await source;
            await Task.Yield();
            Said(word);
        }

        public void WorkThatAnActionStartedOutlivesItsRun() {
            var reply = new TaskCompletionSource<int>();
            Task cache = null;
            Func<Async, CancellationToken, Task<NodeStatus>> load = (node, cancellation) =>
                Awaiting(() => cache = cache ?? Relay(reply.Task, "loaded"));
            BehaviorTree first = Start(load), second = Start(load);
            Start((node, cancellation) => {
                Relay(Task.CompletedTask, "saved").GetAwaiter();
                return Task.FromResult(NodeStatus.Success);
            });
            Run();
            ExpectTrace("saved");
            first.Dispose();
            reply.SetResult(1);
            Run(5);
            Expect(NodeStatus.Success, second.Result);
        }

        public void AMethodThatIsCancelledOnAnotherThreadUnwinds() {
            Start((node, cancellation) => Awaiting(() => Task.Run(() => {
                cancellation.WaitHandle.WaitOne();
                Thread.Sleep(20);
                cancellation.ThrowIfCancellationRequested();
            }, CancellationToken.None)));
            Run();
            Forest.StopAll();
            for (int i = 0; i < 5000 && Trace.Count == 0; i++) {
                Thread.Sleep(1);
                Run();
            }
            ExpectTrace("closed");
        }

        sealed class Outer : SynchronizationContext {
            public Action Posted;

            public override void Post(SendOrPostCallback d, object state) => Posted += () => d(state);
        }

        public void TheOuterContextGetsWhatComesAfterTheForest() {
            var reply = new TaskCompletionSource<int>();
            var outer = new Outer();
            Start((node, cancellation) => Awaiting(() => reply.Task));
            SynchronizationContext.SetSynchronizationContext(outer);
            Run();
            SynchronizationContext.SetSynchronizationContext(null);
            Forest.Dispose();
            reply.SetResult(1);
            outer.Posted();
            ExpectTrace("woke closed");
        }

        public void AnExceptionInLateUnwindingIsAFault() {
            var reply = new TaskCompletionSource<int>();
            Start((node, cancellation) => Awaiting(() => reply.Task));
            Run();
            Forest.StopAll();
            reply.SetException(new FormatException("late"));
            Throws<NodeException>(() => Run(), "late");
        }

        public void WhatThrowsAfterTheForestDoesNotEndTheProcess() {
            SynchronizationContext captured = null;
            Start((node, cancellation) => {
                captured = SynchronizationContext.Current;
                return Task.FromResult(NodeStatus.Success);
            });
            Run();
            Forest.Dispose();
            var ranInTask = new TaskCompletionSource<bool>();
            captured.Post(state => {
                ranInTask.SetResult(Task.CurrentId != null);
                throw new FormatException();
            }, null);
            Expect(ranInTask.Task.Wait(5000) && ranInTask.Task.Result);
        }

        public void APostMakesNoGarbage() {
            SendOrPostCallback lap = null;
            lap = state => SynchronizationContext.Current.Post(lap, null);
            Start((node, cancellation) => {
                lap(null);
                return new TaskCompletionSource<NodeStatus>().Task;
            });
            ExpectNoGarbage(() => Run());
        }

        public void ALoopOnYieldMakesNoGarbage() {
            Start(async (node, cancellation) => {
                while (!cancellation.IsCancellationRequested)
                    await Task.Yield();
                return NodeStatus.Success;
            });
            ExpectNoGarbage(() => Run());
        }
    }
}
