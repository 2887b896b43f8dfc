using System;

namespace Bosk {
    /// <summary>Holds the optional settings of a node class, or of a lambda that is registered with them.</summary>
    [AttributeUsage(AttributeTargets.Class, Inherited = false)]
    public sealed class NodeAttribute : Attribute {
        public NodeAttribute(string name = null) => Name = name;

        /// <summary>Files call the type by this name, which by default is the name of the class.</summary>
        public string Name { get; }

        public string Description { get; set; }

        /// <summary>
        /// All the trees of a blueprint share one object for each node of a shared type, which suits crowds.
        /// </summary>
        public bool Shared { get; set; }

        /// <summary>
        /// The class's hooks can run for different trees at once: see <see cref="Forest.SetWorkers"/>.
        /// </summary>
        public bool ThreadSafe { get; set; }

        /// <summary>Parameters that the class has no field for are ignored, not refused.</summary>
        public bool AnyParams { get; set; }

        /// <summary>An instant action steers nothing, so starting it displaces no other branch.</summary>
        public bool Instant { get; set; }

        /// <summary>The action's OnAbort is cut off after this many seconds, with a fault.</summary>
        public double AbortTimeout { get; set; } = Interop.Native.BOSK_CLEAN_UP_SECONDS;

        /// <summary>The decorator's OnReport also gets Error and Skipped.</summary>
        public bool ReportsAll { get; set; }

        /// <summary>The supervisor's OnNotify is called when a descendant answers Executing.</summary>
        public bool Parallel { get; set; }

        /// <summary>The supervisor may answer <see cref="Decision.TryChild"/>.</summary>
        public bool Reactive { get; set; }

        /// <summary>
        /// The composite's run can go on when a reload changes its children. If no live child is left, OnExecute is
        /// called next.
        /// </summary>
        public bool Editable { get; set; }

        /// <summary>
        /// It is safe to start the coroutine or the async method again when its run cannot carry on after a restore or
        /// a rollback. Otherwise such a run ends as interrupted, and the node fails.
        /// </summary>
        public bool Restartable { get; set; }

        /// <summary>
        /// The game saves or replays the requests that the node waits on. Its tickets are then the same in every
        /// replay, and a restore or a rollback does not call its hook again.
        /// </summary>
        public bool ReplaysRequests { get; set; }

        public int MinChildren { get; set; }
        public int MaxChildren { get; set; }

        /// <summary>
        /// Declares the struct that <see cref="NodeContext.RunState"/> gives. It may hold no references.
        /// </summary>
        public Type RunState { get; set; }

        /// <summary>
        /// Declares the struct that <see cref="NodeContext.LastingState"/> gives. It may hold no references.
        /// </summary>
        public Type LastingState { get; set; }
    }

    /// <summary>
    /// Makes a field a parameter. A public field of a plain type is one already, unless it is NonSerialized.
    /// </summary>
    [AttributeUsage(AttributeTargets.Field)]
    public sealed class ParamAttribute : Attribute {
        public ParamAttribute(string name = null) => Name = name;

        /// <summary>By default a parameter has its field's name, with a small first letter.</summary>
        public string Name { get; }

        public string Description { get; set; }
        public bool Required { get; set; }
        public bool NotNegative { get; set; }

        /// <summary>The parameter is a key that the node writes, or an expression that may assign.</summary>
        public bool Output { get; set; }

        /// <summary>
        /// The kind of value that the node writes or expects in the key or signal, which the checker holds against its
        /// declaration. Null leaves that open.
        /// </summary>
        public ValueKind Holds { get; set; }

        /// <summary>The node wakes when a key that the parameter names or reads changes.</summary>
        public bool Watched { get; set; }

        /// <summary>The <see cref="BoardKey"/> names a signal, which wakes the node.</summary>
        public bool Signal { get; set; }

        /// <summary>
        /// The tree keeps the parameter's signal until it is taken, even if it comes before the node waits.
        /// </summary>
        public bool Queued { get; set; }

        /// <summary>A fixed parameter cannot come from a key or an expression.</summary>
        public bool Fixed { get; set; }

        /// <summary>If the parameter comes from a key or an expression, it is filled only when a run starts.</summary>
        /// <remarks>A shared class cannot have such a parameter, as the field holds the value for the run.</remarks>
        public bool AtStart { get; set; }
    }
}
