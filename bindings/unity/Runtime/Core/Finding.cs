using System;
using System.Collections.Generic;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    public enum Severity {
        /// <summary>The tree does not load.</summary>
        Error = BOSK_SEVERITY_ERROR,
        /// <summary>The tree loads, but probably does not do what was meant.</summary>
        Warning = BOSK_SEVERITY_WARNING,
        /// <summary>An importer left something out.</summary>
        Note = BOSK_SEVERITY_NOTE,
    }

    /// <summary>
    /// Something that is wrong or doubtful in a tree. Text that is not known is empty, and such a number is 0.
    /// </summary>
    public sealed unsafe class Finding {
        Finding(bosk_finding* finding) {
            Severity = (Severity)finding->severity;
            Message = Text(finding->message);
            Cause = Text(finding->cause);
            File = Text(finding->file);
            Tree = Text(finding->tree);
            Node = Text(finding->node);
            NodeId = Text(finding->id);
            Path = Text(finding->path);
            Line = (int)finding->line;
            Column = (int)finding->column;
            Length = (int)finding->length;
        }

        public Severity Severity { get; }

        /// <summary>The message has the place and the cause in one line.</summary>
        public string Message { get; }

        public string Cause { get; }
        public string File { get; }
        public string Tree { get; }

        /// <summary>The node is known by its name, or else by its type as the file spells it.</summary>
        public string Node { get; }

        public string NodeId { get; }

        /// <summary>The path leads to the node in JSON, as in trees.guard.root.children[1].</summary>
        public string Path { get; }

        /// <summary>Lines count from 1.</summary>
        public int Line { get; }

        /// <summary>Columns count Unicode characters from 1.</summary>
        public int Column { get; }

        /// <summary>The finding is about this many characters from its column on.</summary>
        public int Length { get; }

        public override string ToString() => Message;

        /// <summary>Copies the findings that a native call gives for each index, until it gives null.</summary>
        internal static IReadOnlyList<Finding> ListAll(Func<uint, IntPtr> findingAt) {
            var findings = new List<Finding>();
            for (IntPtr next; (next = findingAt((uint)findings.Count)) != IntPtr.Zero;)
                findings.Add(new Finding((bosk_finding*)next));
            return findings;
        }
    }
}
