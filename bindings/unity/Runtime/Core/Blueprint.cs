using System;
using System.Collections.Generic;
using System.Linq;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>A compiled tree, which any number of trees share. Only a reload changes it.</summary>
    public sealed unsafe class Blueprint : IDisposable {
        Edition edition;

        internal Blueprint(Forest forest, Edition edition) {
            Forest = forest;
            this.edition = edition;
        }

        public Forest Forest { get; }
        public string Name => edition.Name;

        /// <summary>Depth first, from the root.</summary>
        public IReadOnlyList<NodeInfo> Nodes => edition.Nodes;

        /// <summary>The play mode that its trees start with.</summary>
        public uint Loops => Inspect().loops;

        public int TreeCount => (int)Inspect().tree_count;

        /// <summary>Bytes of native state in each tree.</summary>
        public int TreeSize => (int)Inspect().tree_size;

        /// <summary>What keeps its trees on the calling thread, or null if workers can run them.</summary>
        public string WhyNotThreaded {
            get {
                string cause = Text(bosk_why_not_threaded(Forest.Pointer, Handle));
                return cause == null ? throw Forest.Failure(BOSK_STALE) : cause.Length > 0 ? cause : null;
            }
        }

        internal ulong Handle => edition.Handle;

        /// <summary>False for one that only overrides have made.</summary>
        internal bool IsCompiled { get; set; }

        /// <summary>The first node with this id, or else with this name. It throws if there is none.</summary>
        public NodeInfo FindNode(string name) {
            uint index = bosk_find_node(Forest.Pointer, Handle, Forest.Courier.Send(name ?? ""));
            return index != BOSK_NONE ? edition.Nodes[index] : throw Forest.Failure(BOSK_BAD_ARGUMENT);
        }

        /// <summary>Makes a tree, which first runs in the next frame.</summary>
        public BehaviorTree Spawn(object agent = null, SpawnOptions options = default) {
            Forest.RefuseIfClosing();
            var tree = new BehaviorTree(Forest) { HeldAgent = agent, Name = options.Name ?? Name };
            tree.TakeCast(edition, edition.Cast(tree, null, false));
            uint serial = Forest.Roster.NextSerial();
            var keys = options.Keys?.ToArray();
            var def = new bosk_tree_def {
                user = (void*)serial,
                name = Forest.Courier.Send(options.Name),
                board = Forest.HandleOf(options.Board),
                seed = options.Seed,
                loops = options.Loops,
                stopped = options.Stopped ? 1u : 0,
            };
            ulong spawned;
            int status = Forest.Check(bosk_spawn(Forest.Pointer, Handle, &def, &spawned));
            Forest.Roster.Adopt(tree, spawned, serial);
            options.Spawned?.Invoke(tree);
            try {
                try {
                    for (int i = 0; i < keys?.Length; i++)
                        tree.Blackboard.Set(keys[i].Key, keys[i].Value);
                } finally {
                    Forest.Finish(status);
                }
            } catch {
                tree.Dispose(); // The caller never gets it.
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
            if (draft.Forest != Forest)
                throw new ArgumentException("It belongs to another forest.", nameof(draft));
            draft.VetReload(Handle, treeName, resolver);
            Forest.CatchUpTrees();
            int status = Forest.Check(bosk_reload(draft.Pointer, Forest.Courier.Send(treeName), Handle));
            Forest.RetireEditions();
            edition = Forest.EditionOf(Inspect().latest);
            edition.Blueprint = this;
            Forest.Finish(status);
        }

        /// <summary>Frees the blueprint before its forest would. Throws while live trees run it.</summary>
        public void Dispose() {
            if (Forest.IsDisposed || edition.IsRetired)
                return;
            Forest.CatchUpTrees();
            Forest.Check(bosk_blueprint_destroy(Forest.Pointer, Handle));
            Forest.RetireEditions();
        }

        internal static bosk_blueprint_info Inspect(Forest forest, ulong handle) {
            bosk_blueprint_info info;
            forest.Check(bosk_inspect_blueprint(forest.Pointer, handle, &info));
            return info;
        }

        bosk_blueprint_info Inspect() => Inspect(Forest, Handle);
    }
}
