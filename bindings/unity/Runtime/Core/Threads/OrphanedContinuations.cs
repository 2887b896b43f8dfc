using System;
using System.Collections.Concurrent;
using System.Threading;
using System.Threading.Tasks;

namespace Bosk {
    /// <summary>
    /// Holds continuations that outlive their async action and have no synchronization context to go to. They run after
    /// the forest's next update, or on the thread pool once the forest is disposed of.
    /// </summary>
    sealed class OrphanedContinuations {
        readonly ConcurrentQueue<Action> waiting = new ConcurrentQueue<Action>();
        volatile bool isClosed;

        public int Count => waiting.Count;

        public void Post(SendOrPostCallback callback, object state) {
            waiting.Enqueue(() => callback(state));
            if (isClosed)
                Close();
        }

        public bool TryTake(out Action continuation) => waiting.TryDequeue(out continuation);

        public void Close() {
            isClosed = true;
            while (TryTake(out Action continuation))
                Task.Run(continuation); // An exception in a task goes unobserved, and does not end the process.
        }
    }
}
