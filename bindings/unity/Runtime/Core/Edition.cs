using System.Collections.Generic;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// One compiled form of a blueprint, and the objects that play its nodes. Each reload makes another, and so does
    /// each set of overrides.
    /// </summary>
    sealed unsafe class Edition {
        public readonly ulong Handle;
        public readonly string Name;
        public readonly NodeInfo[] Nodes;
        public Blueprint Blueprint;
        /// <summary>No tree will move to it any more.</summary>
        public bool IsRetired;

        readonly Part[] ownParts; // Those that have an object in each tree.
        readonly Node[] sharedNodes;

        /// <param name="isCertain">Whether C moves trees to it whatever a factory does.</param>
        public Edition(Forest forest, ulong handle, bool isCertain) {
            bosk_blueprint_info blueprint = Blueprint.Inspect(forest, handle);
            Handle = handle;
            Name = Text(blueprint.name);
            Nodes = new NodeInfo[blueprint.node_count];
            sharedNodes = new Node[Nodes.Length];
            var parts = new List<Part>();
            for (int i = 0; i < Nodes.Length; i++) {
                bosk_node_info info;
                forest.Check(bosk_get_node(forest.Pointer, handle, (uint)i, &info));
                Nodes[i] = new NodeInfo(forest, i, &info);
                if (Nodes[i].Type.Class == null)
                    continue;
                var part = new Part(forest, Name, Nodes[i]);
                if (part.Class.IsShared)
                    sharedNodes[i] = isCertain ? part.CreateOrBreak(null) : part.Create(null);
                else
                    parts.Add(part);
            }
            ownParts = parts.ToArray();
            Blueprint = new Blueprint(forest, this) { IsCompiled = !isCertain };
        }

        /// <summary>The objects that serve a tree's nodes. Those that are given are kept.</summary>
        public Node[] Cast(BehaviorTree tree, Node[] given, bool isCertain) {
            if (ownParts.Length == 0 && given == null)
                return sharedNodes;
            Node[] cast = given ?? new Node[sharedNodes.Length];
            for (int i = 0; i < cast.Length; i++)
                if (sharedNodes[i] != null && cast[i] == null)
                    cast[i] = sharedNodes[i];
            foreach (Part part in ownParts) {
                if (cast[part.Index] == null)
                    cast[part.Index] = isCertain ? part.CreateOrBreak(tree) : part.Create(tree);
                else
                    cast[part.Index].MoveTo(part);
            }
            return cast;
        }
    }
}
