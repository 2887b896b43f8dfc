using System;
using System.Threading;

namespace Bosk {
    /// <summary>
    /// Has a task system call <paramref name="work"/> with each number below the count, on any threads. It need not
    /// wait: the calling thread then takes what is left, and a call that comes late does no harm.
    /// </summary>
    public delegate void WorkScheduler(int count, Action<int> work);

    /// <summary>Runs a forest's workers for an update, on the host's scheduler or the built-in pool.</summary>
    sealed class Workers {
        readonly Worker[] workers;
        readonly WorkScheduler scheduler;
        readonly Pool pool;
        readonly Action<int> work;
        readonly object gate = new object();
        int working;

        public Workers(Forest forest, int count, WorkScheduler scheduler) {
            workers = new Worker[count];
            for (int i = 0; i < count; i++)
                workers[i] = new Worker(forest, i);
            work = Work;
            if (scheduler == null)
                pool = new Pool(count);
            this.scheduler = scheduler ?? pool.Start;
        }

        public int Count => workers.Length;

        /// <summary>Returns when no turn is left, even if the scheduler throws.</summary>
        public void Run() {
            lock (gate)
                foreach (Worker worker in workers)
                    worker.IsDue = true;
            try {
                if (Count > 1)
                    scheduler(Count, work);
            } finally {
                for (int i = 0; i < Count; i++)
                    Work(i);
                pool?.ClearJob();
                lock (gate)
                    while (working > 0)
                        Monitor.Wait(gate);
            }
        }

        public void RunDeferredCalls() {
            foreach (Worker worker in workers)
                worker.RunDeferredCalls();
        }

        public void Close() {
            pool?.Close();
            foreach (Worker worker in workers)
                worker.Dispatcher.FreeBuffers();
        }

        void Work(int number) {
            Worker worker = workers[number];
            lock (gate) {
                if (!worker.IsDue)
                    return;
                worker.IsDue = false;
                working++;
            }
            try {
                worker.Run();
            } finally {
                lock (gate)
                    if (--working == 0)
                        Monitor.Pulse(gate);
            }
        }
    }
}
