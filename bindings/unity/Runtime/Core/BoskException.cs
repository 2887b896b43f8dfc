using System;
using System.Collections.Generic;

namespace Bosk {
    /// <summary>A call failed and changed nothing. The message names the place and the cause.</summary>
    public class BoskException : Exception {
        internal BoskException(BoskError error, string message, Exception cause = null) : base(message, cause) {
            Error = error;
            Findings = (cause as BoskException)?.Findings ?? Array.Empty<Finding>();
        }

        public BoskError Error { get; }

        /// <summary>If a tree could not be read or compiled, this lists all that was found in it.</summary>
        public IReadOnlyList<Finding> Findings { get; internal set; }
    }

    /// <summary>A node went wrong and gave error. If a hook threw, that is the inner exception.</summary>
    public sealed class NodeException : BoskException {
        internal NodeException(string message, BehaviorTree tree, int nodeIndex, Exception cause)
            : base(BoskError.Fault, message, cause) {
            Tree = tree;
            NodeIndex = nodeIndex;
        }

        /// <summary>The tree is null if the fault concerns no single tree.</summary>
        public BehaviorTree Tree { get; }

        /// <summary>The index is -1 if the fault concerns no single node.</summary>
        public int NodeIndex { get; }
    }
}
