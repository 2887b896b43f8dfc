using System;
using System.Collections.Concurrent;
using System.Threading;
using System.Threading.Tasks;

namespace Bosk {
    /// <summary>
    /// Continuations that outlive their async action, on a thread with no synchronization context to take them. They
    /// run after the forest's next update, or on the thread pool once there will be none.
    /// </summary>
    sealed class Strays {
        readonly ConcurrentQueue<Action> waiting = new ConcurrentQueue<Action>();
        volatile bool isClosed;

        public int Count => waiting.Count;

        public void Post(SendOrPostCallback callback, object state) {
            waiting.Enqueue(() => callback(state));
            if (isClosed)
                Close();
        }

        public bool TryTake(out Action stray) => waiting.TryDequeue(out stray);

        public void Close() {
            isClosed = true;
            while (TryTake(out Action stray))
                Task.Run(stray); // So that an exception is an unobserved task's, and does not end the process.
        }
    }
}
