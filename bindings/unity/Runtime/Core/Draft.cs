using System;
using System.Collections.Generic;
using System.Text;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// Fills an empty draft with what a subtree node refers to and returns true, or returns false if there is no such
    /// thing. The name is that of a file, joined to the folder of the file that refers to it, or else that of a tree.
    /// </summary>
    public delegate bool SubtreeResolver(string name, bool isFile, Draft draft);

    /// <summary>
    /// A draft holds trees in editable form. The first edit that fails spoils it, and <see cref="Compile"/> then
    /// throws.
    /// </summary>
    public sealed unsafe class Draft : IDisposable {
        readonly Draft owner; // A draft that a resolver fills belongs to the draft that needed it.
        bosk_draft* pointer;

        public Draft(Forest forest) : this(forest, null, bosk_draft_create(forest.Pointer)) { }

        Draft(Forest forest, Draft owner, bosk_draft* pointer) {
            Forest = forest;
            this.owner = owner;
            this.pointer = pointer != null ? pointer
                : throw forest.Failure(forest.IsOnWorkers ? BOSK_BUSY : BOSK_OUT_OF_MEMORY);
        }

        public Forest Forest { get; }

        internal bosk_draft* Pointer => IsAlive ? pointer : throw new ObjectDisposedException(nameof(Draft));

        bool IsAlive => pointer != null && !Forest.IsDisposed && (owner == null || owner.IsAlive);

        /// <summary>Adds a tree and returns its root, which takes one child.</summary>
        public DraftNode AddTree(string name) =>
            new DraftNode(this, bosk_draft_add_tree(Pointer, Forest.Marshaller.Send(name)));

        /// <summary>Names the tree that is compiled when none is asked for.</summary>
        public void SetMain(string name) => bosk_draft_set_main(Pointer, Forest.Marshaller.Send(name));

        /// <summary>Adds the trees of a document in any format. Errors call it by the file name.</summary>
        public Draft Read(string text, string fileName = null) => Read(Encoding.UTF8.GetBytes(text), fileName);

        public Draft Read(byte[] document, string fileName = null) {
            byte nothing = 0;
            fixed (byte* text = document)
                Require(bosk_draft_read(Pointer, text != null ? text : &nothing, (uint)document.Length,
                    Forest.Marshaller.Send(fileName)));
            return this;
        }

        /// <summary>Adds the trees of a file, whose subtrees are looked for in and below its folder.</summary>
        public Draft ReadFile(string path) {
            Require(bosk_draft_read_file(Pointer,
                Forest.Marshaller.Send(path ?? throw new ArgumentNullException(nameof(path)))));
            return this;
        }

        /// <summary>Lists every node, in the order they were added.</summary>
        public IReadOnlyList<DraftNode> ListNodes() {
            Forest.Check(bosk_draft_status(Pointer));
            var nodes = new List<DraftNode>();
            bosk_draft_node_info info;
            for (uint node = 1; bosk_draft_inspect(Pointer, node, &info) != 0; node++)
                nodes.Add(new DraftNode(this, node));
            return nodes;
        }

        /// <summary>Compiles the named tree, or the main one. The resolver is the forest's by default.</summary>
        public Blueprint Compile(string treeName = null, SubtreeResolver resolver = null) {
            ulong handle;
            while (Supply(bosk_compile(Pointer, Forest.Marshaller.Send(treeName), &handle), resolver)) { }
            try {
                return Forest.VersionOf(handle, false).Blueprint;
            } catch {
                Forest.Check(bosk_blueprint_destroy(Forest.Pointer, handle));
                throw;
            }
        }

        /// <summary>
        /// Checks every tree as <see cref="Compile"/> would, and returns all the findings in place of throwing. The
        /// resolver is the forest's by default.
        /// </summary>
        public IReadOnlyList<Finding> Check(SubtreeResolver resolver = null) {
            resolver = resolver ?? Forest.Resolver;
            while (true) {
                int status = bosk_draft_check(Pointer);
                if (status == BOSK_OUT_OF_MEMORY)
                    throw Forest.Failure(status);
                if (status != BOSK_MISSING || Ask(resolver) == null)
                    return ListFindings();
            }
        }

        /// <summary>Reads a document as <see cref="Read(string, string)"/> does, and checks it. It does not throw
        /// for a mistake in the document.</summary>
        public IReadOnlyList<Finding> Check(string text, string fileName = null, SubtreeResolver resolver = null) {
            try {
                Read(text, fileName);
            } catch (BoskException failure) when (failure.Findings.Count > 0) { }
            return Check(resolver);
        }

        /// <summary>Lists the findings of reading the draft's files, and of its last compile or check.</summary>
        public IReadOnlyList<Finding> ListFindings() =>
            Finding.ListAll(index => (IntPtr)bosk_draft_finding(Pointer, index));

        /// <summary>Has the draft compiled without the checks of names and types, and without warnings.</summary>
        public Draft SkipChecks() {
            bosk_draft_skip_checks(Pointer);
            return this;
        }

        /// <summary>Throws if a value would not fit its field, which C cannot tell.</summary>
        internal void CheckReload(ulong blueprint, string treeName, SubtreeResolver resolver) {
            ulong preview;
            while (Supply(bosk_preview_reload(Pointer, Forest.Marshaller.Send(treeName), blueprint, &preview),
                resolver)) { }
            try {
                _ = new BlueprintVersion(Forest, preview, false);
            } finally {
                Forest.Check(bosk_blueprint_destroy(Forest.Pointer, preview));
            }
        }

        /// <summary>Writes the named tree, or every tree, as one Bosk file that also holds their subtrees.</summary>
        public string Write(string treeName = null, SubtreeResolver resolver = null) =>
            Forest.ReceiveDocument((buffer, capacity, length) => {
                while (Supply(bosk_draft_write(Pointer, Forest.Marshaller.Send(treeName), buffer, capacity, length),
                    resolver)) { }
                return BOSK_OK;
            });

        /// <summary>
        /// Lists what was left out of the draft's files, such as a node that is connected to nothing.
        /// </summary>
        public IReadOnlyList<string> ListRemarks() {
            var remarks = new List<string>();
            for (uint i = 0; bosk_draft_remark(Pointer, i) != null; i++)
                remarks.Add(Text(bosk_draft_remark(Pointer, i)));
            return remarks;
        }

        public void Dispose() {
            if (IsAlive && owner == null)
                bosk_draft_destroy(pointer);
            pointer = null;
        }

        /// <summary>
        /// Resolves the subtree that a call lacked, and returns true to have it retried. Returns false if the call
        /// worked, and throws for any other failure.
        /// </summary>
        bool Supply(int status, SubtreeResolver resolver) {
            if (status == BOSK_OK)
                return false;
            BoskException failure = Failure(status);
            if (Ask(resolver ?? Forest.Resolver) != true)
                throw failure;
            return true;
        }

        /// <summary>Returns whether the resolver had what the draft lacks, or null if nothing was asked.</summary>
        bool? Ask(SubtreeResolver resolver) {
            var wanted = new bosk_wanted();
            bosk_draft* empty = resolver != null ? bosk_draft_supply(Pointer, &wanted) : null;
            if (empty == null)
                return null;
            return resolver(Text(wanted.name), wanted.is_file != 0, new Draft(Forest, this, empty));
        }

        void Require(int status) {
            if (status != BOSK_OK)
                throw Failure(status);
            GC.KeepAlive(Forest);
        }

        BoskException Failure(int status) {
            BoskException failure = Forest.Failure(status);
            failure.Findings = (owner ?? this).ListFindings();
            return failure;
        }
    }
}
