using System;
using System.Collections.Generic;
using System.Linq;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>A compiled tree. It never changes, and any number of trees share it.</summary>
    public sealed unsafe class Blueprint : IDisposable {
        internal readonly ulong Handle;

        readonly Part[] ownParts; // Those that have an object in each tree.
        readonly Node[] sharedNodes;

        internal Blueprint(Forest forest, ulong handle, bool isVariant) {
            Forest = forest;
            Handle = handle;
            Name = Text(Inspect().name);
            var nodes = new NodeInfo[Inspect().node_count];
            var parts = new List<Part>();
            sharedNodes = new Node[nodes.Length];
            for (int i = 0; i < nodes.Length; i++) {
                bosk_node_info info;
                forest.Check(bosk_get_node(forest.Pointer, handle, (uint)i, &info));
                nodes[i] = new NodeInfo(forest, i, &info);
                if (nodes[i].Type.Class == null)
                    continue;
                var part = new Part(forest, Name, nodes[i]);
                if (part.Class.IsShared)
                    sharedNodes[i] = isVariant ? part.CreateOrBreak(null) : part.Create(null);
                else
                    parts.Add(part);
            }
            Nodes = nodes;
            ownParts = parts.ToArray();
        }

        public Forest Forest { get; }
        public string Name { get; }

        /// <summary>Depth first, from the root.</summary>
        public IReadOnlyList<NodeInfo> Nodes { get; }

        /// <summary>The play mode that its trees start with.</summary>
        public uint Loops => Inspect().loops;

        public int TreeCount => (int)Inspect().tree_count;

        /// <summary>Bytes of native state in each tree.</summary>
        public int TreeSize => (int)Inspect().tree_size;

        /// <summary>Makes a tree, which first runs in the next frame.</summary>
        public BehaviorTree Spawn(object agent = null, SpawnOptions options = default) {
            Forest.RefuseIfClosing();
            var tree = new BehaviorTree(this, agent, options.Name);
            var keys = options.Keys?.ToArray();
            var def = new bosk_tree_def {
                name = Forest.Courier.Send(options.Name),
                board = Forest.HandleOf(options.Board),
                seed = options.Seed,
                loops = options.Loops,
                stopped = options.Stopped ? 1u : 0,
            };
            ulong handle;
            int status = Forest.Check(bosk_spawn(Forest.Pointer, Handle, &def, &handle));
            tree.Handle = handle;
            Forest.Dispatcher.Adopt(tree);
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

        /// <summary>Frees the blueprint before its forest would. Throws while live trees run it.</summary>
        public void Dispose() {
            if (Forest.IsDisposed || !Forest.Blueprints.ContainsKey(Handle))
                return;
            foreach (BehaviorTree tree in Forest.ListTrees())
                tree.CatchUp(); // One may have left a variant that goes with this blueprint.
            Forest.Check(bosk_blueprint_destroy(Forest.Pointer, Handle));
            bosk_blueprint_info info;
            foreach (ulong known in Forest.Blueprints.Keys.ToList())
                if (bosk_inspect_blueprint(Forest.Pointer, known, &info) != BOSK_OK)
                    Forest.Blueprints.Remove(known);
        }

        /// <summary>The objects that serve a tree's nodes. Those that are given are kept.</summary>
        internal Node[] Cast(BehaviorTree tree, Node[] given) {
            if (ownParts.Length == 0 && given == null)
                return sharedNodes;
            Node[] cast = given ?? new Node[sharedNodes.Length];
            for (int i = 0; i < cast.Length; i++)
                cast[i] = cast[i] ?? sharedNodes[i];
            foreach (Part part in ownParts) {
                if (cast[part.Index] == null)
                    cast[part.Index] = given == null ? part.Create(tree) : part.CreateOrBreak(tree);
                cast[part.Index].Part = part;
            }
            return cast;
        }

        bosk_blueprint_info Inspect() {
            bosk_blueprint_info info;
            Forest.Check(bosk_inspect_blueprint(Forest.Pointer, Handle, &info));
            return info;
        }
    }
}
