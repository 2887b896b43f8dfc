using System;
using System.Collections.Generic;
using System.Linq;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    public sealed unsafe partial class Forest {
        // Locked, as a worker may be the first to meet one.
        readonly Dictionary<ulong, Edition> editions = new Dictionary<ulong, Edition>();

        /// <summary>Finds the subtrees that a draft lacks, and that are not in the folder of its file.</summary>
        public SubtreeResolver Resolver { get; set; }

        /// <summary>
        /// Gives a name a value in the files that are read from now on: a #define of /tg/station, or a scripting enum
        /// of BehaviorTree.CPP.
        /// </summary>
        public void Define(string name, Value value) {
            Courier sender = Courier;
            Check(bosk_define(Pointer, sender.Send(name ?? throw new ArgumentNullException(nameof(name))),
                sender.Send(value)));
        }

        /// <summary>Reads a document in any format, and compiles the named tree or the main one.</summary>
        public Blueprint Load(string text, string treeName = null) {
            using (var draft = new Draft(this))
                return draft.Read(text).Compile(treeName);
        }

        public Blueprint LoadFile(string path, string treeName = null) {
            using (var draft = new Draft(this))
                return draft.ReadFile(path).Compile(treeName);
        }

        internal Edition EditionOf(ulong handle, bool isCertain = true) {
            lock (editions)
                return editions.TryGetValue(handle, out Edition edition) ? edition
                    : editions[handle] = new Edition(this, handle, isCertain);
        }

        /// <summary>C remembers a blueprint that a tree has left only until it is destroyed or reloaded.</summary>
        internal void CatchUpTrees() {
            foreach (BehaviorTree tree in ListTrees())
                tree.CatchUp();
        }

        /// <summary>Lets go of those that have been destroyed or replaced.</summary>
        internal void RetireEditions() {
            bosk_blueprint_info info;
            foreach (Edition edition in editions.Values.ToList()) {
                if (bosk_inspect_blueprint(Pointer, edition.Handle, &info) == BOSK_OK && info.latest == edition.Handle)
                    continue;
                edition.IsRetired = true;
                editions.Remove(edition.Handle);
            }
        }

        // A handle means something else in another forest, and C could not tell.

        internal ulong HandleOf(BehaviorTree tree) => tree == null ? 0 : Own(tree.Forest, tree.Handle);
        internal ulong HandleOf(Blueprint blueprint) => blueprint == null ? 0 : Own(blueprint.Forest, blueprint.Handle);
        internal ulong HandleOf(SharedBlackboard board) => board == null ? 0 : Own(board.Forest, board.Handle);

        ulong Own(Forest owner, ulong handle) =>
            owner == this ? handle : throw new ArgumentException("It belongs to another forest.");
    }
}
