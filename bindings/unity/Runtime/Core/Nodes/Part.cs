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
                        $"{node.Parameters[i]} does not fit its {Class.Parameters[i].Field.FieldType.Name} field");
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

        /// <summary>For a variant, which C moves the tree to whatever a factory does.</summary>
        public Node CreateOrBreak(BehaviorTree tree) {
            try {
                return Create(tree);
            } catch (Exception cause) {
                return new BrokenNode(null, forest, this, cause);
            }
        }

        public object Constant(int parameter) => constants[parameter];

        /// <summary>Whether the file has anything for this parameter's field.</summary>
        public bool Fills(int parameter) =>
            constants[parameter] != null || Array.IndexOf(bound, Class.Parameters[parameter]) >= 0;

        public void Fill(object owner) {
            for (int i = 0; i < constants.Length; i++)
                if (constants[i] != null)
                    Class.Parameters[i].Field.SetValue(owner, constants[i]);
        }

        public void Refill(object owner, bosk_call* call) {
            foreach (Parameter parameter in bound)
                parameter.Refill(owner, call);
        }
    }
}
