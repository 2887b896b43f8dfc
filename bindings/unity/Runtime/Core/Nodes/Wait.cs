using System;
using System.Runtime.CompilerServices;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// A coroutine action yields a Wait, and an async action awaits one. It holds no state, so it can be kept and
    /// shared.
    /// </summary>
    [Serializable]
    public sealed class Wait {
        // Snapshots hold the names of these fields. With no duration, signal or condition, the wait is for a frame.
        readonly long duration = -1;
        readonly BoardKey signal;
        readonly Func<bool> condition;

        Wait(long duration) => this.duration = duration;
        Wait(BoardKey signal) => this.signal = signal;
        Wait(Func<bool> condition) => this.condition = condition;

        public static Wait NextFrame { get; } = new Wait(-1);

        /// <summary>Sleeps by the tree's clock.</summary>
        public static Wait Seconds(double seconds) => new Wait(bosk_duration(seconds));

        /// <summary>
        /// Sleeps until a signal comes, or takes one that is queued. The signal must be a parameter of the node.
        /// </summary>
        public static Wait Signal(BoardKey signal) => signal.Settings?.Signal == true ? new Wait(signal)
            : throw new ArgumentException($"\"{signal}\" is not a field marked [Param(Signal = true)].");

        /// <summary>Tests a condition in each later frame. The tree stays awake for that.</summary>
        public static Wait Until(Func<bool> condition) =>
            new Wait(condition ?? throw new ArgumentNullException(nameof(condition)));

        internal bool HasCondition => condition != null;
        bool IsForSignal => signal.Settings != null;

        public Awaiter GetAwaiter() => new Awaiter(this, AsyncRun.Running);

        /// <summary>
        /// Returns what the waiter must remember: when its time is up, or how many signals came before it.
        /// </summary>
        internal long Begin(NodeContext context) =>
            duration >= 0 ? context.Now + duration : IsForSignal ? context.LatestSignal(signal, out Value _) : 0;

        /// <summary>
        /// A queued signal may be there already. Other waits take a frame at least, so a loop of them cannot hang.
        /// </summary>
        internal bool IsOverAtOnce(NodeContext context) =>
            signal.Settings?.Queued == true && context.TakeSignal(signal, out Value _);

        internal bool IsOver(NodeContext context, long mark) {
            if (condition != null)
                return condition();
            if (duration >= 0)
                return context.Now >= mark;
            return !IsForSignal || (signal.Settings.Queued ? IsOverAtOnce(context) : Begin(context) != mark);
        }

        internal NodeStatus Suspend(NodeContext context, long mark) =>
            duration >= 0 ? context.SleepUntilMoment(mark) : IsForSignal ? NodeStatus.Sleeping : NodeStatus.Running;

        public readonly struct Awaiter : INotifyCompletion {
            readonly Wait wait;
            readonly AsyncRun run;

            internal Awaiter(Wait wait, AsyncRun run) {
                this.wait = wait;
                this.run = run;
            }

            public bool IsCompleted => run.Token.IsCancellationRequested || wait.IsOverAtOnce(run.Context);

            public void OnCompleted(Action continuation) => run.Add(wait, continuation);
            public void GetResult() => run.Token.ThrowIfCancellationRequested();
        }
    }
}
