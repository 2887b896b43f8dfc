using System;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>An update stops at the first limit that it reaches. 0 is no limit.</summary>
    public struct Budget {
        /// <summary>
        /// Limits the turns, besides those of trees that are always running. The run is still deterministic.
        /// </summary>
        public int Trees { get; set; }
        public double Seconds { get; set; }
        /// <summary>Tells the time in seconds. By default it is the system's monotonic clock.</summary>
        public Func<double> Clock { get; set; }
    }

    public sealed unsafe partial class Forest {
        Workers workers;
        Func<double> clock; // The update in progress measures its budget by this clock.

        /// <summary>The latest update was given this many seconds.</summary>
        public double DeltaTime { get; internal set; }

        /// <summary>Counts the trees that had a turn in the latest update.</summary>
        public int TurnCount => (int)Inspect().turn_count;

        /// <summary>Counts the trees that the latest budget had no room for. They go first in the next frame.</summary>
        public int Backlog => (int)Inspect().backlog;

        public int WorkerCount => workers?.Count ?? 0;

        /// <summary>Runs one frame: advances the clock, then gives each playing tree that is awake one turn.</summary>
        public void Update(double deltaTime) {
            Inbox.DeliverAll();
            FinishFrame(bosk_update(Pointer, deltaTime), deltaTime);
        }

        /// <summary>
        /// Runs one frame, in which trees that the budget has no room for wait. At least one of them runs.
        /// </summary>
        public void Update(double deltaTime, Budget budget) {
            var limits = new bosk_budget {
                trees = Unsigned(budget.Trees, nameof(budget)),
                seconds = budget.Seconds,
                pulled = budget.Clock != null ? 1u : 0
            };
            Inbox.DeliverAll();
            if (budget.Clock != null && !Dispatcher.IsServing) {
                long now = Read(clock = budget.Clock);
                CurrentDispatcher.Batch->now = now;
            }
            FinishFrame(bosk_update_within(Pointer, deltaTime, &limits), deltaTime);
        }

        /// <summary>
        /// From now on, updates give thread-safe trees to this many workers, of which the calling thread is one. The
        /// result does not depend on their number. With 0, all trees take turns again.
        /// </summary>
        /// <param name="scheduler">Runs the workers. Without one, the forest starts threads of its own.</param>
        public void SetWorkers(int count, WorkScheduler scheduler = null) {
            var def = new bosk_workers_def { count = Unsigned(count, nameof(count)), pulled = 1 };
            Check(bosk_set_workers(Pointer, &def));
            workers?.Close();
            workers = count > 0 ? new Workers(this, count, scheduler) : null;
        }

        internal static uint Unsigned(int count, string name) =>
            count >= 0 ? (uint)count : throw new ArgumentOutOfRangeException(name, count, "It cannot be negative.");

        internal void FinishFrame(int status, double deltaTime) {
            Check(status);
            DeltaTime = deltaTime;
            Finish(status);
            // Only continuations that were already waiting run, so a loop on Task.Yield() goes round once a frame.
            int left = OrphanedContinuations.Count;
            while (left-- > 0 && OrphanedContinuations.TryTake(out Action continuation)) {
                RunCatching(continuation);
                FaultLog.Deliver(Faulted, Logged);
            }
        }

        /// <summary>
        /// Reads the clock or runs the workers, as C asks. An exception is logged, so that the update still ends.
        /// </summary>
        internal void Supply(uint need) {
            try {
                if (need == BOSK_NEEDS_TIME)
                    ReadClock();
                else
                    RunWorkers();
            } catch (Exception cause) {
                FaultLog.Add(cause);
            }
        }

        /// <summary>
        /// Makes a call now; or on a worker, where other trees may be running, once all workers have finished.
        /// </summary>
        internal void RunOrDefer(Action<BehaviorTree> call, BehaviorTree tree) {
            if (IsOnWorkers)
                Worker.Of(this).Defer(call, tree);
            else
                call(tree);
        }

        internal void RefuseOnWorkers(string operation) {
            if (IsOnWorkers)
                throw new BoskException(BoskError.Busy, $"A hook on a worker cannot {operation}.");
        }

        internal void RefuseInHook(string operation) {
            if (Dispatcher.IsServing)
                throw new BoskException(BoskError.Busy, $"A hook cannot {operation}.");
        }

        static long Read(Func<double> clock) => (long)(clock() * BOSK_SECOND);

        void ReadClock() {
            Dispatcher.Batch->now += BOSK_NEVER / 4; // A clock that throws has spent the budget.
            Dispatcher.Batch->now = Read(clock);
        }

        void RunWorkers() {
            pointer = null;
            try {
                workers.Run();
            } finally {
                pointer = Dispatcher.Pointer;
                workers.RunDeferredCalls();
            }
        }
    }
}
