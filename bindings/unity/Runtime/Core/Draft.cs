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
                Forest.Check(bosk_draft_read(Pointer, text != null ? text : &nothing, (uint)document.Length,
                    Forest.Marshaller.Send(fileName)));
            return this;
        }

        /// <summary>Adds the trees of a file, whose subtrees are looked for in and below its folder.</summary>
        public Draft ReadFile(string path) {
            Forest.Check(bosk_draft_read_file(Pointer,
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
            BoskException failure = Forest.Failure(status);
            resolver = resolver ?? Forest.Resolver;
            var wanted = new bosk_wanted();
            bosk_draft* empty = status == BOSK_MISSING && resolver != null ? bosk_draft_supply(Pointer, &wanted) : null;
            if (empty == null || !resolver(Text(wanted.name), wanted.is_file != 0, new Draft(Forest, this, empty)))
                throw failure;
            return true;
        }
    }

    /// <summary>Refers to one node of a draft. Each edit returns the node, so that edits can be chained.</summary>
    public readonly unsafe struct DraftNode {
        readonly Draft draft;
        readonly uint index;

        internal DraftNode(Draft draft, uint index) {
            this.draft = draft;
            this.index = index;
        }

        public string Type => Label(BOSK_LABEL_TYPE);
        public string Name => Label(BOSK_LABEL_NAME);
        public string Id => Label(BOSK_LABEL_ID);
        public string Note => Label(BOSK_LABEL_NOTE);
        public int ChildCount => (int)Inspect().child_count;
        public DraftNode? Parent => Relative(Inspect().parent);
        public DraftNode? FirstChild => Relative(Inspect().first_child);
        public DraftNode? NextSibling => Relative(Inspect().next_sibling);

        Marshaller Marshaller => draft.Forest.Marshaller;

        /// <summary>Adds a last child, and returns the child.</summary>
        public DraftNode Add(string type) =>
            new DraftNode(draft, bosk_draft_add(draft.Pointer, index, Marshaller.Send(type)));

        public DraftNode SetType(string type) => SetLabel(BOSK_LABEL_TYPE, type);
        public DraftNode SetName(string name) => SetLabel(BOSK_LABEL_NAME, name);
        public DraftNode SetId(string id) => SetLabel(BOSK_LABEL_ID, id);
        public DraftNode SetNote(string note) => SetLabel(BOSK_LABEL_NOTE, note);

        public DraftNode Set(string parameter, Value value) {
            Marshaller marshaller = Marshaller;
            bosk_draft_set(draft.Pointer, index, marshaller.Send(parameter), marshaller.Send(value));
            return this;
        }

        /// <summary>
        /// Gives a key of a subtree node's tree a first value, or maps it with <see cref="Value.FromKey"/>.
        /// </summary>
        public DraftNode Pass(string key, Value value) {
            Marshaller marshaller = Marshaller;
            bosk_draft_pass(draft.Pointer, index, marshaller.Send(key), marshaller.Send(value));
            return this;
        }

        /// <summary>Sets the play mode of the tree whose root this is.</summary>
        public DraftNode SetLoops(uint loops) {
            bosk_draft_set_loops(draft.Pointer, index, loops);
            return this;
        }

        /// <summary>Declares a key of the tree whose root this is. A key of the kind Null can hold any value.</summary>
        public DraftNode Declare(string key, Value first = default, ValueKind kind = ValueKind.Null,
            KeyScope scope = KeyScope.Usual, bool required = false, string note = null) {
            Marshaller marshaller = Marshaller;
            var def = new bosk_key_def {
                name = marshaller.Send(key),
                note = marshaller.Send(note),
                default_value = *marshaller.Send(first),
                type = (uint)kind,
                scope = (uint)scope,
                required = required ? 1u : 0,
            };
            bosk_draft_declare(draft.Pointer, index, &def);
            return this;
        }

        DraftNode SetLabel(uint label, string text) {
            bosk_draft_set_label(draft.Pointer, index, label, Marshaller.Send(text));
            return this;
        }

        string Label(int label) {
            bosk_draft_node_info info = Inspect();
            return Text((&info.labels0)[label]);
        }

        DraftNode? Relative(uint relative) => relative == 0 ? (DraftNode?)null : new DraftNode(draft, relative);

        bosk_draft_node_info Inspect() {
            var info = new bosk_draft_node_info();
            if (bosk_draft_inspect(draft.Pointer, index, &info) == 0)
                draft.Forest.Check(bosk_draft_status(draft.Pointer));
            return info;
        }
    }
}
