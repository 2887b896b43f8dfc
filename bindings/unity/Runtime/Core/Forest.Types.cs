using System;
using System.Collections.Generic;
using System.Linq;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    // Types must be registered before the trees that use them are loaded.
    public sealed unsafe partial class Forest {
        /// <summary>Holds the one object of each target source and strategy, by the index of its type.</summary>
        internal readonly Dictionary<uint, Node> SearchNodes = new Dictionary<uint, Node>();

        /// <summary>The properties are null until the first is registered.</summary>
        internal AgentProperties Properties;

        readonly Dictionary<IntPtr, NodeTypeInfo> types = new Dictionary<IntPtr, NodeTypeInfo>();

        /// <summary>
        /// Registers a node class, by default under its own name. Each tree gets an object for each node of that type.
        /// </summary>
        public void Register<T>(string name = null) where T : Node, new() =>
            Register(Accessors.FactoryOf(typeof(T)), name);

        /// <summary>
        /// Registers a node class whose objects a factory makes. The factory is called once now, to learn the defaults
        /// of parameters.
        /// </summary>
        public void Register(Func<Node> create, string name = null) =>
            Register(NodeClass.Of(this, create, name, false));

        /// <summary>
        /// Registers a class for crowds: all the trees of a blueprint share one object for each of its nodes.
        /// </summary>
        public void RegisterShared<T>(string name = null) where T : Node, new() =>
            RegisterShared(Accessors.FactoryOf(typeof(T)), name);

        public void RegisterShared(Func<Node> create, string name = null) =>
            Register(NodeClass.Of(this, create, name, true));

        /// <summary>
        /// Registers a function that returns true when it is done. Each parameter is a name and its default.
        /// </summary>
        public void RegisterAction(string name, Func<NodeContext, bool> step, params (string, Value)[] parameters) =>
            RegisterAction(name, step, false, parameters);

        public void RegisterCondition(string name, Func<NodeContext, bool> test, params (string, Value)[] parameters) =>
            RegisterCondition(name, test, false, parameters);

        /// <summary>Registers an action's function, which may be <see cref="NodeAttribute.ThreadSafe"/>.</summary>
        public void RegisterAction(string name, Func<NodeContext, bool> step, bool threadSafe,
            params (string, Value)[] parameters) =>
            RegisterAction(name, step, new NodeAttribute { ThreadSafe = threadSafe }, parameters);

        public void RegisterCondition(string name, Func<NodeContext, bool> test, bool threadSafe,
            params (string, Value)[] parameters) =>
            RegisterCondition(name, test, new NodeAttribute { ThreadSafe = threadSafe }, parameters);

        /// <summary>
        /// Registers an action's function, with the settings that a class would have as its attribute.
        /// </summary>
        public void RegisterAction(string name, Func<NodeContext, bool> step, NodeAttribute settings,
            params (string, Value)[] parameters) =>
            RegisterLambda(name, () => new LambdaAction(step), settings, parameters);

        public void RegisterCondition(string name, Func<NodeContext, bool> test, NodeAttribute settings,
            params (string, Value)[] parameters) =>
            RegisterLambda(name, () => new LambdaCondition(test), settings, parameters);

        public void RegisterAction<TAgent>(string name, Func<TAgent, bool> step, bool threadSafe = false)
            where TAgent : class => RegisterAction(name, context => step((TAgent)context.Agent), threadSafe);

        public void RegisterCondition<TAgent>(string name, Func<TAgent, bool> test, bool threadSafe = false)
            where TAgent : class => RegisterCondition(name, context => test((TAgent)context.Agent), threadSafe);

        /// <summary>Offers trees the members of a class that have an <see cref="AgentPropertyAttribute"/>.</summary>
        public void RegisterProperties<TAgent>() where TAgent : class => RegisterProperties(typeof(TAgent));

        public void RegisterProperties(Type agent) {
            foreach (PropertyReader reader in PropertyReader.AllOf(agent))
                Register(reader);
        }

        /// <summary>
        /// Offers trees a property that a function works out. It must change nothing, and must not call the forest.
        /// </summary>
        /// <param name="kind">The kind of the values, where Null allows any.</param>
        public void RegisterProperty<TAgent>(string name, ValueKind kind, Func<TAgent, Value> read,
            bool threadSafe = false) where TAgent : class {
            if (read == null)
                throw new ArgumentNullException(nameof(read));
            Register(new PropertyReader(typeof(TAgent), new AgentPropertyAttribute(name) { ThreadSafe = threadSafe },
                kind, agent => read((TAgent)agent)));
        }

        /// <summary>Returns the type of this name, or null if there is none.</summary>
        public NodeTypeInfo FindType(string name) => TypeOf(bosk_get_type(Pointer, IndexOfType(name)));

        /// <summary>Lists all types, in order of registration.</summary>
        public IReadOnlyList<NodeTypeInfo> ListTypes() {
            var all = new List<NodeTypeInfo>();
            for (uint i = 0; bosk_get_type(Pointer, i) != null; i++)
                all.Add(TypeOf(bosk_get_type(Pointer, i)));
            return all;
        }

        /// <summary>Describes the registered types, for an editor or for checking files.</summary>
        public string ExportTypes(ExportForm form) =>
            ReceiveDocument((buffer, capacity, length) =>
                bosk_export_types(Pointer, (uint)form, buffer, capacity, length));

        internal uint IndexOfType(string name) => bosk_find_type(Pointer, Marshaller.Send(name ?? ""));

        internal NodeTypeInfo TypeOf(bosk_type_def* def) {
            lock (types) // A worker may be the first to ask for a type.
                return def == null ? null : types.TryGetValue((IntPtr)def, out NodeTypeInfo type) ? type
                    : types[(IntPtr)def] = new NodeTypeInfo(this, def);
        }

        internal void Register(NodeClass type) {
            Node searchNode = type.NodeType > NodeType.Root ? type.Create(null) : null;
            bosk_type_def def = type.Describe(Marshaller);
            Check(bosk_register(Pointer, &def));
            type.Index = IndexOfType(type.Name);
            FindType(type.Name).Class = type;
            Saver.Sweep.NoteClass(type);
            if (searchNode == null)
                return;
            AttachTreeless(searchNode, type.Name, type.Name, type.Fields);
            SearchNodes[type.Index] = searchNode;
        }

        void AttachTreeless(Node treeless, string typeName, string name, NodeFields fields) {
            treeless.Attach(new NodeBinding(this, typeName, name, fields), null);
            if (!fields.IsEmpty)
                Saver.TreelessNodes.Add(treeless);
        }

        void Register(PropertyReader reader) => (Properties ?? (Properties = new AgentProperties(this))).Add(reader);

        void RegisterLambda(string name, Func<Node> create, NodeAttribute settings, (string, Value)[] parameters) {
            NodeClass type = NodeClass.Of(this, create, name ?? "", true, settings);
            type.Parameters = parameters.Select(parameter => new Parameter(parameter.Item1, parameter.Item2)).ToArray();
            Register(type);
        }

        sealed class LambdaAction : ActionNode {
            readonly Func<NodeContext, bool> step;

            public LambdaAction(Func<NodeContext, bool> step) =>
                this.step = step ?? throw new ArgumentNullException(nameof(step));
            public override bool OnStep() => step(Context);
        }

        sealed class LambdaCondition : PredicateNode {
            readonly Func<NodeContext, bool> test;

            public LambdaCondition(Func<NodeContext, bool> test) =>
                this.test = test ?? throw new ArgumentNullException(nameof(test));
            public override bool OnTest() => test(Context);
        }
    }
}
