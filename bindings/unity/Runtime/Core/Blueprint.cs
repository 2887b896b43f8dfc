using System;
using System.Collections.Generic;
using System.Linq;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>A blueprint is a compiled tree, which any number of trees share. Only a reload changes it.</summary>
    public sealed unsafe class Blueprint : IDisposable {
        BlueprintVersion version;

        internal Blueprint(Forest forest, BlueprintVersion version) {
            Forest = forest;
            this.version = version;
        }

        public Forest Forest { get; }
        public string Name => version.Name;

        /// <summary>The nodes are listed depth first, from the root.</summary>
        public IReadOnlyList<NodeInfo> Nodes => version.Nodes;

        /// <summary>The blueprint's trees start with this play mode.</summary>
        public uint Loops => Inspect().loops;

        public int TreeCount => (int)Inspect().tree_count;

        /// <summary>Each tree has this many bytes of native state.</summary>
        public int TreeSize => (int)Inspect().tree_size;

        /// <summary>
        /// Says what keeps the blueprint's trees on the calling thread, or is null if workers can run them.
        /// </summary>
        public string WhyNotThreaded {
            get {
                string cause = Text(bosk_why_not_threaded(Forest.Pointer, Handle));
                return cause == null ? throw Forest.Failure(BOSK_STALE) : cause.Length > 0 ? cause : null;
            }
        }

        /// <summary>The files that the blueprint was made from start with the one that was loaded.</summary>
        public IReadOnlyList<string> Files {
            get {
                var files = new List<string>();
                for (uint i = 0; bosk_blueprint_file(Forest.Pointer, Handle, i) != null; i++)
                    files.Add(Text(bosk_blueprint_file(Forest.Pointer, Handle, i)));
                return files;
            }
        }

        /// <summary>The warnings are those that the blueprint was last compiled with.</summary>
        public IReadOnlyList<Finding> Warnings =>
            Finding.ListAll(index => (IntPtr)bosk_blueprint_warning(Forest.Pointer, Handle, index));

        internal ulong Handle => version.Handle;

        /// <summary>A blueprint that overrides made does not count as compiled.</summary>
        internal bool IsCompiled { get; set; }

        /// <summary>Returns the first node with this id, or else with this name. Throws if there is none.</summary>
        public NodeInfo FindNode(string name) {
            uint index = bosk_find_node(Forest.Pointer, Handle, Forest.Marshaller.Send(name ?? ""));
            return index != BOSK_NONE ? version.Nodes[index] : throw Forest.Failure(BOSK_BAD_ARGUMENT);
        }

        /// <summary>Makes a tree, which first runs in the next frame.</summary>
        public BehaviorTree Spawn(object agent = null, SpawnOptions options = default) {
            Forest.RefuseIfClosing();
            var tree = new BehaviorTree(Forest) { HeldAgent = agent, Name = options.Name ?? Name };
            tree.SetInstances(version, version.FillInstances(tree, null, false));
            uint serial = Forest.TreeTable.NextSerial();
            var keys = options.Keys?.ToArray();
            var def = new bosk_tree_def {
                user = (void*)serial,
                name = Forest.Marshaller.Send(options.Name),
                board = Forest.HandleOf(options.Board),
                seed = options.Seed,
                loops = options.Loops,
                stopped = options.Stopped ? 1u : 0,
            };
            ulong spawned;
            int status = Forest.Check(bosk_spawn(Forest.Pointer, Handle, &def, &spawned));
            Forest.TreeTable.Add(tree, spawned, serial);
            options.Spawned?.Invoke(tree);
            try {
                try {
                    for (int i = 0; i < keys?.Length; i++)
                        tree.Blackboard.Set(keys[i].Key, keys[i].Value);
                } finally {
                    Forest.Finish(status);
                }
            } catch {
                tree.Dispose(); // The caller never gets the tree, and so could not dispose of it.
                throw;
            }
            return tree;
        }

        /// <summary>
        /// Compiles a document in place of this blueprint, and moves every tree that runs it to the new one. If it does
        /// not compile, this throws and nothing changes.
        /// </summary>
        public void Reload(string text, string treeName = null) {
            using (var draft = new Draft(Forest))
                Reload(draft.Read(text), treeName);
        }

        public void ReloadFile(string path, string treeName = null) {
            using (var draft = new Draft(Forest))
                Reload(draft.ReadFile(path), treeName);
        }

        public void Reload(Draft draft, string treeName = null, SubtreeResolver resolver = null) {
            CheckReload(draft, treeName, resolver);
            Forest.BeginAccount();
            int status = Forest.Check(bosk_reload(draft.Pointer, Forest.Marshaller.Send(treeName), Handle));
            Forest.TreeTable.ForEach(Forest.TreeTable.ExpectMove);
            Forest.RetireVersions();
            version = Forest.VersionOf(Inspect().latest);
            version.Blueprint = this;
            Forest.Finish(status);
        }

        /// <summary>Lists what a reload would start again, drop or refuse, without making it.</summary>
        public IReadOnlyList<Loss> ListLossesOfReload(string text, string treeName = null) {
            using (var draft = new Draft(Forest))
                return ListLossesOfReload(draft.Read(text), treeName);
        }

        public IReadOnlyList<Loss> ListLossesOfReload(Draft draft, string treeName = null,
            SubtreeResolver resolver = null) {
            CheckReload(draft, treeName, resolver);
            return Forest.TakeAccount(bosk_account_for_reload(draft.Pointer, Forest.Marshaller.Send(treeName), Handle));
        }

        /// <summary>
        /// Lists all that any tree of this blueprint could lose on becoming a tree of an edited one, which may be of
        /// another forest.
        /// </summary>
        public IReadOnlyList<Loss> ListLossesOfEdit(Blueprint edited) =>
            (edited ?? throw new ArgumentNullException(nameof(edited))).Forest.TakeAccount(
                bosk_account_for_edit(Forest.Pointer, Handle, edited.Forest.Pointer, edited.Handle));

        /// <summary>Frees the blueprint before its forest would. Throws while live trees run it.</summary>
        public void Dispose() {
            if (Forest.IsDisposed || version.IsRetired)
                return;
            Forest.SyncTreeVersions();
            Forest.Check(bosk_blueprint_destroy(Forest.Pointer, Handle));
            Forest.RetireVersions();
        }

        internal static bosk_blueprint_info Inspect(Forest forest, ulong handle) {
            bosk_blueprint_info info;
            forest.Check(bosk_inspect_blueprint(forest.Pointer, handle, &info));
            return info;
        }

        bosk_blueprint_info Inspect() => Inspect(Forest, Handle);

        void CheckReload(Draft draft, string treeName, SubtreeResolver resolver) {
            if (draft.Forest != Forest)
                throw new ArgumentException("It belongs to another forest.", nameof(draft));
            draft.CheckReload(Handle, treeName, resolver);
        }
    }
}
