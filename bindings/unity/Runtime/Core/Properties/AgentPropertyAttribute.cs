using System;

namespace Bosk {
    /// <summary>
    /// Lets trees read a field or a property of their agent like a key. It may be a bool, a number, an enum, a string,
    /// a struct of three floats, or a <see cref="Value"/>. A getter must change nothing, and must not call the forest.
    /// </summary>
    [AttributeUsage(AttributeTargets.Field | AttributeTargets.Property)]
    public sealed class AgentPropertyAttribute : Attribute {
        public AgentPropertyAttribute(string name = null) => Name = name;

        /// <summary>By default a property has its member's name, with a small first letter.</summary>
        public string Name { get; }

        public string Description { get; set; }

        /// <summary>Workers may read it for different trees at once: see <see cref="Forest.SetWorkers"/>.</summary>
        public bool ThreadSafe { get; set; }
    }
}
