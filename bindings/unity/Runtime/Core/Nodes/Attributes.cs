using System;

namespace Bosk {
    /// <summary>Optional settings of a node class.</summary>
    [AttributeUsage(AttributeTargets.Class, Inherited = false)]
    public sealed class NodeAttribute : Attribute {
        public NodeAttribute(string name = null) => Name = name;

        /// <summary>What files call the type. By default it is the name of the class.</summary>
        public string Name { get; }

        public string Description { get; set; }

        /// <summary>For crowds: all the trees of a blueprint share one object for each node of this type.</summary>
        public bool Shared { get; set; }

        /// <summary>Its hooks can run for different trees at once: see <see cref="Forest.SetWorkers"/>.</summary>
        public bool ThreadSafe { get; set; }

        /// <summary>Parameters that the class has no field for are ignored, not refused.</summary>
        public bool AnyParams { get; set; }

        /// <summary>An action that steers nothing, so that starting it displaces no other branch.</summary>
        public bool Instant { get; set; }

        /// <summary>A decorator whose OnReport also gets Error and Skipped.</summary>
        public bool ReportsAll { get; set; }

        /// <summary>A supervisor whose OnNotify hears when a descendant answers Executing.</summary>
        public bool Parallel { get; set; }

        /// <summary>A supervisor that may answer <see cref="Decision.TryChild"/>.</summary>
        public bool Reactive { get; set; }

        /// <summary>
        /// A composite whose run can go on when a reload changes its children. If no live one is left, OnExecute is
        /// called next.
        /// </summary>
        public bool Editable { get; set; }

        public int MinChildren { get; set; }
        public int MaxChildren { get; set; }

        /// <summary>The struct that <see cref="NodeContext.RunState"/> gives. It may hold no references.</summary>
        public Type RunState { get; set; }

        /// <summary>The same for <see cref="NodeContext.LastingState"/>.</summary>
        public Type LastingState { get; set; }
    }

    /// <summary>
    /// Makes a field a parameter. A public field of a plain type is one already, unless it is NonSerialized.
    /// </summary>
    [AttributeUsage(AttributeTargets.Field)]
    public sealed class ParamAttribute : Attribute {
        public ParamAttribute(string name = null) => Name = name;

        /// <summary>By default it is the field's name, with a small first letter.</summary>
        public string Name { get; }

        public string Description { get; set; }
        public bool Required { get; set; }
        public bool NotNegative { get; set; }

        /// <summary>A key that the node writes, or an expression that may assign.</summary>
        public bool Output { get; set; }

        /// <summary>The node wakes when a key that this names or reads changes.</summary>
        public bool Watched { get; set; }

        /// <summary>The <see cref="BoardKey"/> names a signal, which wakes the node.</summary>
        public bool Signal { get; set; }

        /// <summary>The tree keeps that signal until it is taken, even if it comes before the node waits.</summary>
        public bool Queued { get; set; }

        /// <summary>It cannot come from a key or an expression.</summary>
        public bool Fixed { get; set; }

        /// <summary>If it comes from a key or an expression, it is filled only when a run starts.</summary>
        /// <remarks>A shared class cannot have one, as the field holds it for the run.</remarks>
        public bool AtStart { get; set; }
    }
}
