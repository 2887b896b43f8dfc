using System;
using System.Collections.Generic;
using System.Linq;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>Keeps faults and log lines until no hook is running, when listeners may do as they like.</summary>
    sealed unsafe class Journal {
        readonly Forest forest;
        readonly List<NodeException> faults = new List<NodeException>();
        readonly Queue<KeyValuePair<string, BehaviorTree>> lines = new Queue<KeyValuePair<string, BehaviorTree>>();

        public Journal(Forest forest) => this.forest = forest;

        public static string Describe(Exception cause) => $"{cause.GetType().Name}: {cause.Message}";

        public void Add(NodeException fault) => faults.Add(fault);

        /// <summary>Empties the native log. A fault that is found there is put down to the given cause.</summary>
        public void Collect(Exception cause = null) {
            bosk_message message;
            while (bosk_next_message(forest.Pointer, &message) != 0) {
                BehaviorTree tree = forest.Dispatcher.Find(message.tree);
                if (message.is_fault != 0)
                    faults.Add(new NodeException(Text(message.text), tree, (int)message.node, cause));
                else
                    lines.Enqueue(new KeyValuePair<string, BehaviorTree>(Text(message.text), tree));
            }
        }

        public void Deliver(Action<NodeException> faulted, Action<string, BehaviorTree> logged) {
            while (lines.Count > 0) {
                var line = lines.Dequeue();
                logged?.Invoke(line.Key, line.Value);
            }
            if (faults.Count == 0)
                return;
            NodeException[] news = faults.ToArray();
            faults.Clear();
            if (faulted == null)
                throw news.Length == 1 ? (Exception)news[0] : new AggregateException(news.Cast<Exception>());
            foreach (NodeException fault in news)
                faulted(fault);
        }
    }
}
