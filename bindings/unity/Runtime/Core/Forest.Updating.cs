using System;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>An update stops at the first limit that it reaches. 0 is no limit.</summary>
    public struct Budget {
        /// <summary>Turns, besides those of trees that are always running. The run is still deterministic.</summary>
        public int Trees { get; set; }
        public double Seconds { get; set; }
        /// <summary>Tells the time in seconds. By default it is the system's monotonic clock.</summary>
        public Func<double> Clock { get; set; }
    }

    public sealed unsafe partial class Forest {
        Crew crew;
        Func<double> clock; // Of the update in progress.

        /// <summary>The seconds that the latest update was given.</summary>
        public double DeltaTime { get; internal set; }

        /// <summary>How many trees the latest update gave a turn.</summary>
        public int TurnCount => (int)Inspect().turn_count;

        /// <summary>How many trees its budget had no room for. They go first in the next frame.</summary>
        public int Backlog => (int)Inspect().backlog;

        public int WorkerCount => crew?.Count ?? 0;

        /// <summary>Runs one frame: advances the clock, then gives each playing tree that is awake one turn.</summary>
        public void Update(double deltaTime) {
            Inbox.Open();
            FinishFrame(bosk_update(Pointer, deltaTime), deltaTime);
        }

        /// <summary>The same, but trees that the budget has no room for wait. At least one of them runs.</summary>
        public void Update(double deltaTime, Budget budget) {
            var limits = new bosk_budget {
                trees = Unsigned(budget.Trees, nameof(budget)),
                seconds = budget.Seconds,
                pulled = budget.Clock != null ? 1u : 0
            };
            Inbox.Open();
            if (budget.Clock != null && !Dispatcher.IsServing) {
                long now = Read(clock = budget.Clock);
                Here.Batch->now = now;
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
            crew?.Dismiss();
            crew = count > 0 ? new Crew(this, count, scheduler) : null;
        }

        internal static uint Unsigned(int count, string name) =>
            count >= 0 ? (uint)count : throw new ArgumentOutOfRangeException(name, count, "It cannot be negative.");

        internal void FinishFrame(int status, double deltaTime) {
            Check(status);
            DeltaTime = deltaTime;
            Finish(status);
            // Only those that were waiting, so a loop on Task.Yield() goes round once a frame.
            for (int left = Strays.Count; left > 0 && Strays.TryTake(out Action stray); left--) {
                Tell(stray);
                Journal.Deliver(Faulted, Logged);
            }
        }

        /// <summary>Does what an update needs besides hooks. An exception does not keep it from its end.</summary>
        internal void Supply(uint need) {
            try {
                if (need == BOSK_NEEDS_TIME)
                    TellTime();
                else
                    RunWorkers();
            } catch (Exception cause) {
                Journal.Add(cause);
            }
        }

        /// <summary>Does it now; or on a worker, where other trees may be running, once all have finished.</summary>
        internal void WhenAlone(Action<BehaviorTree> chore, BehaviorTree tree) {
            if (IsOnWorkers)
                Worker.Of(this).PutOff(chore, tree);
            else
                chore(tree);
        }

        internal void RefuseOnWorkers(string deed) {
            if (IsOnWorkers)
                throw new BoskException(BoskError.Busy, $"A hook on a worker cannot {deed}.");
        }

        internal void RefuseInHook(string deed) {
            if (Dispatcher.IsServing)
                throw new BoskException(BoskError.Busy, $"A hook cannot {deed}.");
        }

        static long Read(Func<double> clock) => (long)(clock() * BOSK_SECOND);

        void TellTime() {
            Dispatcher.Batch->now += BOSK_NEVER / 4; // A clock that throws has spent the budget.
            Dispatcher.Batch->now = Read(clock);
        }

        void RunWorkers() {
            pointer = null;
            try {
                crew.Run();
            } finally {
                pointer = Dispatcher.Pointer;
                crew.DoChores();
            }
        }
    }
}
