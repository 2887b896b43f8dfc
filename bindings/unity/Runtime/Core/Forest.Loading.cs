using System;
using System.Collections.Generic;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    public sealed unsafe partial class Forest {
        internal readonly Dictionary<ulong, Blueprint> Blueprints = new Dictionary<ulong, Blueprint>();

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

        internal Blueprint BlueprintOf(ulong handle, bool isVariant = false) =>
            Blueprints.TryGetValue(handle, out Blueprint blueprint) ? blueprint
                : Blueprints[handle] = new Blueprint(this, handle, isVariant);

        // A handle means something else in another forest, and C could not tell.

        internal ulong HandleOf(Blueprint blueprint) => blueprint == null ? 0 : Own(blueprint.Forest, blueprint.Handle);
        internal ulong HandleOf(SharedBlackboard board) => board == null ? 0 : Own(board.Forest, board.Handle);

        ulong Own(Forest owner, ulong handle) =>
            owner == this ? handle : throw new ArgumentException("It belongs to another forest.");
    }
}
