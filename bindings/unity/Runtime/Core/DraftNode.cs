using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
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
        public bool IsDisabled => Inspect().disabled != 0;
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

        public DraftNode SetWeight(Value weight) => SetChildValue("weight", weight);
        public DraftNode SetScore(Value score) => SetChildValue("score", score);
        public DraftNode SetCase(Value value) => SetChildValue("case", value);

        /// <summary>A disabled node keeps its place and is skipped. Nothing in it or below it is compiled.</summary>
        public DraftNode SetDisabled(bool isDisabled = true) {
            bosk_draft_set_disabled(draft.Pointer, index, isDisabled ? 1u : 0);
            return this;
        }

        /// <summary>Sets the play mode of the tree whose root this is.</summary>
        public DraftNode SetLoops(uint loops) {
            bosk_draft_set_loops(draft.Pointer, index, loops);
            return this;
        }

        /// <summary>
        /// Declares a key of the tree whose root this is. A key of the kind Null can hold any value, and one with
        /// members is an enum. An output is written for the game or another tree to read.
        /// </summary>
        public DraftNode Declare(string key, Value first = default, ValueKind kind = ValueKind.Null,
            KeyScope scope = KeyScope.Usual, bool required = false, string note = null,
            string[] members = null, bool output = false) {
            Marshaller marshaller = Marshaller;
            var def = new bosk_key_def {
                name = marshaller.Send(key),
                note = marshaller.Send(note),
                default_value = *marshaller.Send(first),
                type = (uint)kind,
                scope = (uint)scope,
                required = required ? 1u : 0,
                choices = marshaller.Send(members == null ? null : string.Join("|", members)),
                output = output ? 1u : 0,
            };
            bosk_draft_declare(draft.Pointer, index, &def);
            return this;
        }

        /// <summary>
        /// Declares a signal of the tree whose root this is. It waits for so many seconds, or with 0 until it is taken.
        /// </summary>
        public DraftNode DeclareSignal(string signal, ValueKind kind = ValueKind.Null, double expires = 0,
            bool keepsLatest = false, string note = null, string[] members = null) {
            Marshaller marshaller = Marshaller;
            var def = new bosk_signal_def {
                name = marshaller.Send(signal),
                note = marshaller.Send(note),
                choices = marshaller.Send(members == null ? null : string.Join("|", members)),
                expires = expires,
                type = (uint)kind,
                keeps_latest = keepsLatest ? 1u : 0,
            };
            bosk_draft_declare_signal(draft.Pointer, index, &def);
            return this;
        }

        /// <summary>Holds the tree whose root this is to the rules of a version 2 file.</summary>
        public DraftNode RequireDeclarations() {
            bosk_draft_require_declarations(draft.Pointer, index);
            return this;
        }

        DraftNode SetChildValue(string name, Value value) {
            Marshaller marshaller = Marshaller;
            bosk_draft_set_child_value(draft.Pointer, index, marshaller.Send(name), marshaller.Send(value));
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
