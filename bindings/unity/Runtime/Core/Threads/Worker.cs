using System;
using System.Collections.Generic;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>Serves one of C's workers, on whichever thread it is run.</summary>
    sealed unsafe class Worker {
        /// <summary>Each thread notes here which worker it is running, of whichever forest.</summary>
        [ThreadStatic] public static Worker Running;

        public readonly Dispatcher Dispatcher, MainDispatcher;
        public bool IsDue;

        readonly List<KeyValuePair<Action<BehaviorTree>, BehaviorTree>> deferredCalls =
            new List<KeyValuePair<Action<BehaviorTree>, BehaviorTree>>();

        public Worker(Forest forest, int number) {
            MainDispatcher = forest.Dispatcher;
            Dispatcher = new Dispatcher(forest, bosk_worker_view(forest.Pointer, (uint)number), new Marshaller(),
                number + 1);
        }

        /// <summary>Returns the forest's worker that this thread is running, or null.</summary>
        public static Worker Of(Forest forest) {
            Worker worker = Running;
            return worker?.MainDispatcher == forest.Dispatcher ? worker : null;
        }

        public void Run() {
            Worker outer = Running; // A hook may update a forest of its own.
            Running = this;
            try {
                Dispatcher.Serve(bosk_run_worker(MainDispatcher.Pointer, (uint)Dispatcher.Number - 1));
            } finally {
                Running = outer;
            }
        }

        public void Defer(Action<BehaviorTree> call, BehaviorTree tree) =>
            deferredCalls.Add(new KeyValuePair<Action<BehaviorTree>, BehaviorTree>(call, tree));

        public void RunDeferredCalls() {
            foreach (var call in deferredCalls)
                call.Key(call.Value);
            deferredCalls.Clear();
        }
    }
}
