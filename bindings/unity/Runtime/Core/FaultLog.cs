using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>Keeps faults and log lines until no hook is running, when listeners may do as they like.</summary>
    sealed unsafe class FaultLog {
        readonly Forest forest;
        readonly List<NodeException> faults = new List<NodeException>();
        readonly Queue<KeyValuePair<string, BehaviorTree>> lines = new Queue<KeyValuePair<string, BehaviorTree>>();
        readonly ConcurrentDictionary<ulong, Exception> causes = new ConcurrentDictionary<ulong, Exception>();
        bool hasCauses;

        public FaultLog(Forest forest) => this.forest = forest;

        public static string Describe(Exception cause) => $"{cause.GetType().Name}: {cause.Message}";

        /// <summary>Records an exception that belongs to no node.</summary>
        public void Add(Exception cause) =>
            faults.Add(new NodeException($"forest \"{forest.Name}\": {Describe(cause)}", null, -1, cause));

        /// <summary>Remembers the exception behind a fault that C may log later. A worker may call this.</summary>
        public void Expect(BehaviorTree tree, uint node, Exception cause) {
            causes.TryAdd(PlaceOf(tree.Handle, node), cause);
            hasCauses = true;
        }

        /// <summary>
        /// Empties the native log. What workers write reaches that log only when they have all finished.
        /// </summary>
        public void Collect() {
            if (forest.IsOnWorkers)
                return;
            bosk_message message;
            while (forest.Dispatcher.Batch->has_messages != 0 && bosk_next_message(forest.Pointer, &message) != 0) {
                BehaviorTree tree = forest.TreeTable.Find(message.tree);
                if (message.is_fault == 0) {
                    lines.Enqueue(new KeyValuePair<string, BehaviorTree>(Text(message.text), tree));
                    continue;
                }
                causes.TryRemove(PlaceOf(message.tree, message.node), out Exception cause);
                faults.Add(new NodeException(Text(message.text), tree, (int)message.node, cause));
            }
            if (hasCauses)
                causes.Clear();
            hasCauses = false;
        }

        public void Deliver(Action<NodeException> faulted, Action<string, BehaviorTree> logged) {
            if (lines.Count > 0 || faults.Count > 0)
                DeliverAll(faulted, logged);
        }

        void DeliverAll(Action<NodeException> faulted, Action<string, BehaviorTree> logged) {
            while (lines.Count > 0) {
                var line = lines.Dequeue();
                logged?.Invoke(line.Key, line.Value);
            }
            if (faults.Count == 0)
                return;
            NodeException[] pending = faults.ToArray();
            faults.Clear();
            if (faulted == null)
                throw pending.Length == 1 ? (Exception)pending[0] : new AggregateException(pending.Cast<Exception>());
            foreach (NodeException fault in pending)
                faulted(fault);
        }

        static ulong PlaceOf(ulong tree, uint node) => tree << 32 | node;
    }
}
