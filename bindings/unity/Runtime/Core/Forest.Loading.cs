using System;
using System.Collections.Generic;
using System.Linq;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    public sealed unsafe partial class Forest {
        const int FirstSweep = 64;

        // The versions are locked, as a worker may be the first to meet one.
        readonly Dictionary<ulong, BlueprintVersion> versions = new Dictionary<ulong, BlueprintVersion>();
        int versionsAtNextSweep = FirstSweep;

        /// <summary>Finds the subtrees that a draft lacks, and that are not in the folder of its file.</summary>
        public SubtreeResolver Resolver { get; set; }

        /// <summary>
        /// Gives a name a value in the files that are read from now on: a #define of /tg/station, or a scripting enum
        /// of BehaviorTree.CPP.
        /// </summary>
        public void Define(string name, Value value) {
            Marshaller marshaller = Marshaller;
            Check(bosk_define(Pointer, marshaller.Send(name ?? throw new ArgumentNullException(nameof(name))),
                marshaller.Send(value)));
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

        internal BlueprintVersion VersionOf(ulong handle, bool defersErrors = true) {
            lock (versions)
                return versions.TryGetValue(handle, out BlueprintVersion version) ? version
                    : versions[handle] = new BlueprintVersion(this, handle, defersErrors);
        }

        /// <summary>Returns null for a version that C# has not met, as making it would run nodes' factories.</summary>
        internal KeyAddresses KeyAddressesOf(ulong handle) {
            lock (versions)
                return versions.TryGetValue(handle, out BlueprintVersion version) ? version.Keys : null;
        }

        /// <summary>C remembers a blueprint that a tree has left only until it is destroyed or reloaded.</summary>
        internal void SyncTreeVersions() {
            foreach (BehaviorTree tree in ListTrees())
                tree.SyncVersion();
        }

        /// <summary>
        /// C frees the variants that no tree uses, without telling, so the versions are swept as they grow.
        /// </summary>
        void FollowMoves() {
            TreeTable.SyncMoved();
            if (versions.Count >= versionsAtNextSweep)
                RetireVersions();
        }

        /// <summary>Retires the versions that have been destroyed, replaced or freed.</summary>
        internal void RetireVersions() {
            bosk_blueprint_info info;
            foreach (BlueprintVersion version in versions.Values.ToList()) {
                if (bosk_inspect_blueprint(Pointer, version.Handle, &info) == BOSK_OK && info.latest == version.Handle)
                    continue;
                version.IsRetired = true;
                versions.Remove(version.Handle);
            }
            versionsAtNextSweep = Math.Max(FirstSweep, 2 * versions.Count);
        }

        // A handle means something else in another forest and C could not tell, so these calls check its owner.

        internal ulong HandleOf(BehaviorTree tree) => tree == null ? 0 : CheckOwner(tree.Forest, tree.Handle);
        internal ulong HandleOf(Blueprint blueprint) =>
            blueprint == null ? 0 : CheckOwner(blueprint.Forest, blueprint.Handle);
        internal ulong HandleOf(SharedBlackboard board) => board == null ? 0 : CheckOwner(board.Forest, board.Handle);

        ulong CheckOwner(Forest owner, ulong handle) =>
            owner == this ? handle : throw new ArgumentException("It belongs to another forest.");
    }
}
