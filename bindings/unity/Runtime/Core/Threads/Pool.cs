using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Bosk {
    /// <summary>
    /// The built-in scheduler: a thread for each worker but the first. Between updates they sleep, and hold nothing
    /// that would keep a forest from its finalizer.
    /// </summary>
    sealed class Pool {
        readonly object gate = new object();
        volatile Action<int> job;
        long round;
        bool isClosed;

        public Pool(int count) {
#if !UNITY_WEBGL || UNITY_EDITOR // A Web player has no managed threads.
            for (int number = 1; number < count; number++)
                new Thread(Live) { Name = "Bosk worker", IsBackground = true }.Start(number);
#endif
        }

        public void Start(int count, Action<int> work) {
            lock (gate) {
                job = work;
                round++;
                Monitor.PulseAll(gate);
            }
        }

        public void Rest() => job = null;

        public void Close() {
            lock (gate) {
                isClosed = true;
                Monitor.PulseAll(gate);
            }
        }

        void Live(object number) {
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

        [MethodImpl(MethodImplOptions.NoInlining)] // So that the job does not linger on the stack.
        void Work(int number) => job?.Invoke(number);
    }
}
