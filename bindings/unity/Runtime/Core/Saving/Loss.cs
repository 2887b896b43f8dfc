using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    public enum LossKind {
        /// <summary>A node's run cannot go on, and starts again.</summary>
        RunRestarts = BOSK_RUN_RESTARTS,
        /// <summary>A node's run cannot go on, and ends as interrupted.</summary>
        RunEnds = BOSK_RUN_ENDS,
        /// <summary>A node's lasting state has no node to go to, or a saved value has no field.</summary>
        StateDropped = BOSK_STATE_DROPPED,
        /// <summary>A key's value has no key to go to.</summary>
        KeyDropped = BOSK_KEY_DROPPED,
        /// <summary>A key's value does not suit the key's new type or scope, so the whole is refused.</summary>
        KeyRefused = BOSK_KEY_REFUSED,
    }

    /// <summary>
    /// A loss is one line in the account of what a restore or a reload starts again, drops or refuses.
    /// </summary>
    public sealed unsafe class Loss {
        internal Loss(Forest forest, bosk_loss* loss) {
            Kind = (LossKind)loss->kind;
            Name = Text(loss->name);
            Message = Text(loss->message);
            Value = forest.Receive(&loss->value);
            Owner = loss->owner;
            NodeIndex = (int)loss->node;
        }

        internal Loss(LossKind kind, Node node, string message) {
            Kind = kind;
            Name = node.NodeName;
            Message = message;
            Owner = node.Context.Tree.Handle;
            NodeIndex = node.NodeIndex;
        }

        public LossKind Kind { get; }

        /// <summary>Gives the name of the key, or the id or the name of the node.</summary>
        public string Name { get; }

        /// <summary>The message names the place and the cause.</summary>
        public string Message { get; }

        /// <summary>A key held this value. For a node it is null.</summary>
        public Value Value { get; }

        /// <summary>
        /// The tree or the board that bears the loss had this handle: see <see cref="SavedTree.Handle"/>. It is 0 in
        /// the account of an edit.
        /// </summary>
        public ulong Owner { get; }

        /// <summary>The node had this index. For a key it is -1.</summary>
        public int NodeIndex { get; }

        public override string ToString() => Message;
    }
}
