using System;
using System.Collections.Generic;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>Serves one of C's workers, on whichever thread it is run.</summary>
    sealed unsafe class Worker {
        /// <summary>The one that this thread is running, of any forest.</summary>
        [ThreadStatic] public static Worker Running;

        public readonly Dispatcher Dispatcher, Home;
        public bool IsDue;

        readonly List<KeyValuePair<Action<BehaviorTree>, BehaviorTree>> chores =
            new List<KeyValuePair<Action<BehaviorTree>, BehaviorTree>>();

        public Worker(Forest forest, int number) {
            Home = forest.Dispatcher;
            Dispatcher = new Dispatcher(forest, bosk_worker_view(forest.Pointer, (uint)number), new Courier(),
                number + 1);
        }

        /// <summary>The forest's worker that this thread is running, or null.</summary>
        public static Worker Of(Forest forest) {
            Worker worker = Running;
            return worker?.Home == forest.Dispatcher ? worker : null;
        }

        public void Run() {
            Worker outer = Running; // A hook may update a forest of its own.
            Running = this;
            try {
                Dispatcher.Serve(bosk_run_worker(Home.Pointer, (uint)Dispatcher.Number - 1));
            } finally {
                Running = outer;
            }
        }

        public void PutOff(Action<BehaviorTree> chore, BehaviorTree tree) =>
            chores.Add(new KeyValuePair<Action<BehaviorTree>, BehaviorTree>(chore, tree));

        public void DoChores() {
            foreach (var chore in chores)
                chore.Key(chore.Value);
            chores.Clear();
        }
    }
}
