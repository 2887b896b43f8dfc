using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Bosk {
    /// <summary>
    /// The built-in scheduler has a thread for each worker but the first. Between updates the threads sleep, and hold
    /// nothing that would keep a forest from its finalizer.
    /// </summary>
    sealed class Pool {
        readonly object gate = new object();
        volatile Action<int> job;
        long round;
        bool isClosed;

        public Pool(int count) {
#if !UNITY_WEBGL || UNITY_EDITOR // A Web player has no managed threads.
            for (int number = 1; number < count; number++)
                new Thread(RunThread) { Name = "Bosk worker", IsBackground = true }.Start(number);
#endif
        }

        public void Start(int count, Action<int> work) {
            lock (gate) {
                job = work;
                round++;
                Monitor.PulseAll(gate);
            }
        }

        public void ClearJob() => job = null;

        public void Close() {
            lock (gate) {
                isClosed = true;
                Monitor.PulseAll(gate);
            }
        }

        void RunThread(object number) {
            for (long seen = 0; ; Work((int)number)) {
                lock (gate) {
                    while (round == seen && !isClosed)
                        Monitor.Wait(gate);
                    if (isClosed)
                        return;
                    seen = round;
                }
            }
        }

        // Inlining would leave the job on the stack, and keep its forest alive.
        [MethodImpl(MethodImplOptions.NoInlining)]
        void Work(int number) => job?.Invoke(number);
    }
}
