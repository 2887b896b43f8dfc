using System;
using System.Linq;
using Bosk.Interop;

namespace Bosk {
    /// <summary>One node of a blueprint that a C# object plays, with what the file gives its fields.</summary>
    sealed unsafe class Part {
        public readonly NodeClass Class;
        public readonly int Index = -1;
        public readonly string Name, TypeName;
        public readonly bool IsBound;
        public readonly NodeStatus Policy;

        readonly Forest forest;
        readonly object[] constants;
        readonly Parameter[] bound;

        /// <summary>For what is in no tree: a forest's node, a source or a strategy.</summary>
        public Part(string typeName, string name) {
            TypeName = typeName;
            Name = name;
        }

        public Part(Forest forest, string treeName, NodeInfo node)
            : this(node.Type.Name, node.Name.Length > 0 ? node.Name : node.Type.Name) {
            this.forest = forest;
            Class = node.Type.Class;
            Index = node.Index;
            constants = new object[Class.Parameters.Length];
            for (int i = 0; i < constants.Length; i++) {
                try {
                    constants[i] = Class.Parameters[i].Constant(node.Parameters[i]);
                } catch (OverflowException) {
                    throw new BoskException(BoskError.BadFile,
                        $"tree \"{treeName}\", node {Index} \"{Name}\": parameter \"{Class.Parameters[i].Name}\": " +
                        $"{node.Parameters[i]} does not fit an int");
                }
            }
            bound = Class.Parameters.Where((parameter, i) => parameter.IsBound(node.Parameters[i])).ToArray();
            IsBound = bound.Length > 0;
            Policy = Class.NodeType == NodeType.Action && node.Parameters[constants.Length] == 0 ? NodeStatus.Failure
                : NodeStatus.Success;
        }

        public Node Create(BehaviorTree tree) {
            Node node = Class.Create(tree);
            node.Join(forest, this, tree);
            node.TakeConstants();
            return node;
        }

        /// <summary>Whether the file has anything for this parameter's field.</summary>
        public bool Fills(int parameter) =>
            constants[parameter] != null || Array.IndexOf(bound, Class.Parameters[parameter]) >= 0;

        public void Fill(object owner) {
            for (int i = 0; i < constants.Length; i++)
                if (constants[i] != null)
                    Class.Parameters[i].Field.SetValue(owner, constants[i]);
        }

        public void Refill(Node node, bosk_call* call) {
            object owner = node.FieldOwner;
            foreach (Parameter parameter in bound)
                parameter.Refill(owner, call);
        }
    }
}
