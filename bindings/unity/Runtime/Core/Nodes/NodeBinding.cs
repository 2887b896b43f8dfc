using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Bosk.Interop;

namespace Bosk {
    /// <summary>
    /// A binding joins one node of a blueprint to its C# class, and holds what the file gives its fields.
    /// </summary>
    sealed unsafe class NodeBinding {
        public readonly NodeContext Context;
        public readonly NodeClass Class;
        public readonly NodeFields Fields;
        public readonly int Index = -1;
        public readonly string Name, TypeName;
        public readonly bool IsBound;
        public readonly NodeStatus Policy;
        /// <summary>A shared node's fields were last saved or loaded in this call of the forest's saver.</summary>
        public long LastCall;

        readonly Value[] written;
        readonly object[] constants;
        readonly PlainField.Patch[] patches; // A constant of a plain field also has a patch, which is quicker.
        readonly Parameter[] bound;
        Pristine given;
        readonly Node[] copies; // Each worker's copy of a shared node is at the number of its dispatcher.

        /// <summary>Binds a node that is in no tree: a forest's node, a source or a strategy.</summary>
        public NodeBinding(Forest forest, string typeName, string name, NodeFields fields) {
            Fields = fields;
            Context = forest.Dispatcher.Context;
            TypeName = typeName;
            Name = name;
        }

        public NodeBinding(Forest forest, string treeName, NodeInfo node)
            : this(forest, node.Type.Name, node.Name.Length > 0 ? node.Name : node.Type.Name, null) {
            Class = node.Type.Class;
            Index = node.Index;
            written = node.Parameters.ToArray();
            constants = new object[Class.Parameters.Length];
            patches = new PlainField.Patch[constants.Length];
            for (int i = 0; i < constants.Length; i++) {
                try {
                    constants[i] = Class.Parameters[i].Constant(node.Parameters[i]);
                    if (constants[i] != null)
                        patches[i] = Class.Parameters[i].Encode(node.Parameters[i]);
                } catch (OverflowException) {
                    throw new BoskException(BoskError.BadFile,
                        $"tree \"{treeName}\", node {Index} \"{Name}\": parameter \"{Class.Parameters[i].Name}\": " +
                        $"{node.Parameters[i]} does not fit its {Class.Parameters[i].Field.FieldType.Name} field");
                }
            }
            bound = Class.Parameters.Where((parameter, i) => parameter.IsBound(node.Parameters[i])).ToArray();
            IsBound = bound.Length > 0;
            Fields = IsBound ? new NodeFields(Class.Fields, bound) : Class.Fields;
            if (IsBound && Class.IsShared && Class.IsThreadSafe)
                copies = new Node[Native.BOSK_MAX_WORKERS + 1];
            Policy = Class.NodeType == NodeType.Action && node.Parameters[constants.Length] == 0 ? NodeStatus.Failure
                : NodeStatus.Success;
        }

        /// <summary>Gives the fields that the file gives a node, if it has only parameters; or else null.</summary>
        public Pristine Given {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => given ?? MakeGiven();
        }

        IEnumerable<Parameter> Kept => bound.Where(parameter => parameter.IsKeptForRun);

        public Node Create(BehaviorTree tree) {
            Node node = Class.Create(tree);
            node.Attach(this, tree);
            node.TakeConstants(null);
            return node;
        }

        /// <summary>
        /// Makes the node's object, or a broken node if that throws, for a move that C makes regardless.
        /// </summary>
        public Node CreateOrBreak(BehaviorTree tree) {
            try {
                return Create(tree);
            } catch (Exception cause) {
                return new BrokenNode(null, this, cause);
            }
        }

        public object Constant(int parameter) => constants[parameter];

        /// <summary>Tells whether the file has anything for this parameter's field.</summary>
        public bool Fills(int parameter) =>
            constants[parameter] != null || Array.IndexOf(bound, Class.Parameters[parameter]) >= 0;

        public bool IsSameAs(NodeBinding former, int parameter) => written[parameter] == former.written[parameter];

        public bool IsSameAs(NodeBinding former) {
            for (int i = 0; i < constants.Length; i++)
                if (!IsSameAs(former, i))
                    return false;
            return true;
        }

        /// <summary>Sets the fields that the file gives values for; after a reload, those that changed.</summary>
        public void Fill(Node node, NodeBinding former) {
            for (int i = 0; i < constants.Length; i++) {
                if (former != null && IsSameAs(former, i))
                    continue;
                if (patches[i].Size != 0)
                    patches[i].Apply(node);
                else if (constants[i] != null)
                    Class.Parameters[i].Fill(node, constants[i]);
                else if (former != null)
                    Class.Parameters[i].Restore(node);
            }
        }

        /// <summary>
        /// Returns a worker's own copy of a shared node, which it needs because bound values are put in fields.
        /// </summary>
        public Node CopyFor(int dispatcher, Node node) =>
            dispatcher == 0 || copies == null || node is ProxyNode ? node
                : copies[dispatcher] ?? (copies[dispatcher] = node.Copy());

        /// <summary>
        /// Lists the names and values of the AtStart parameters, which a restored run could not bind again.
        /// </summary>
        public Value SaveKept(object owner) {
            if (!Class.KeepsParameters)
                return Value.Null;
            var items = new List<Value>();
            foreach (Parameter parameter in Kept)
                items.AddRange(new[] { parameter.Name, parameter.Save(owner) });
            return Value.List(items.ToArray());
        }

        public void LoadKept(object owner, Value saved) {
            if (saved.IsNull)
                return;
            var items = saved.AsList();
            for (int i = 0; i < items.Count; i += 2)
                foreach (Parameter parameter in Kept)
                    if (items[i] == parameter.Name)
                        parameter.Load(owner, items[i + 1]);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Refill(object owner, bosk_call* call) {
            for (int i = 0; i < bound.Length; i++)
                bound[i].Refill(owner, call);
        }

        Pristine MakeGiven() {
            if (!Fields.AreAllParameters)
                return null;
            Node model = ((Node)Class.Model).Copy();
            Fill(model, null);
            return given = new Pristine(model, Fields.Plan);
        }
    }
}
