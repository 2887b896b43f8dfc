using System.Collections.Generic;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// A version is one compiled form of a blueprint, with the bindings of its C# nodes. Each reload makes another, and
    /// so does each set of overrides.
    /// </summary>
    sealed unsafe class BlueprintVersion {
        public readonly ulong Handle;
        public readonly string Name;
        public readonly NodeInfo[] Nodes;
        public readonly KeyAddresses Keys;
        /// <summary>These are the bindings of the nodes that the <see cref="FieldSweep"/> must visit.</summary>
        public readonly NodeBinding[] SweptPerTree, SweptShared;
        /// <summary>The shared nodes were last visited in the sweep of this number.</summary>
        public long LastSweep;
        public Blueprint Blueprint;
        /// <summary>No tree will move to a retired version.</summary>
        public bool IsRetired;

        readonly NodeBinding[] perTreeBindings; // These bindings make an object for each tree.
        readonly Node[] sharedNodes;

        /// <param name="isCertain">
        /// If true, a factory that throws only breaks its node, as C moves trees to this version regardless.
        /// </param>
        public BlueprintVersion(Forest forest, ulong handle, bool defersErrors) {
            bosk_blueprint_info blueprint = Blueprint.Inspect(forest, handle);
            Handle = handle;
            Keys = new KeyAddresses(forest, handle);
            Name = Text(blueprint.name);
            Nodes = new NodeInfo[blueprint.node_count];
            sharedNodes = new Node[Nodes.Length];
            var bindings = new List<NodeBinding>();
            var swept = new List<NodeBinding>();
            for (int i = 0; i < Nodes.Length; i++) {
                bosk_node_info info;
                forest.Check(bosk_get_node(forest.Pointer, handle, (uint)i, &info));
                Nodes[i] = new NodeInfo(forest, i, &info);
                if (Nodes[i].Type.Class == null)
                    continue;
                var binding = new NodeBinding(forest, Name, Nodes[i]);
                if (binding.Class.IsSwept && !binding.Fields.IsEmpty)
                    swept.Add(binding);
                if (binding.Class.IsShared)
                    sharedNodes[i] = defersErrors ? binding.CreateOrBreak(null) : binding.Create(null);
                else
                    bindings.Add(binding);
            }
            perTreeBindings = bindings.ToArray();
            SweptPerTree = swept.FindAll(binding => !binding.Class.IsShared).ToArray();
            SweptShared = swept.FindAll(binding => binding.Class.IsShared).ToArray();
            Blueprint = new Blueprint(forest, this) { IsCompiled = !defersErrors };
        }

        public Node SharedNodeAt(int index) => sharedNodes[index];

        /// <summary>
        /// Returns the objects that serve a tree's nodes. Objects that are given are kept, and the rest are made.
        /// </summary>
        public Node[] FillInstances(BehaviorTree tree, Node[] given, bool defersErrors) {
            if (perTreeBindings.Length == 0 && given == null)
                return sharedNodes;
            Node[] instances = given ?? new Node[sharedNodes.Length];
            for (int i = 0; i < instances.Length; i++)
                if (sharedNodes[i] != null && instances[i] == null)
                    instances[i] = sharedNodes[i];
            foreach (NodeBinding binding in perTreeBindings) {
                if (instances[binding.Index] == null)
                    instances[binding.Index] = defersErrors ? binding.CreateOrBreak(tree) : binding.Create(tree);
                else
                    instances[binding.Index].MoveTo(binding);
            }
            return instances;
        }
    }
}
