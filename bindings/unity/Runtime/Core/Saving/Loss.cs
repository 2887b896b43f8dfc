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

        internal Loss(LossKind kind, Place place, string outcome) {
            Kind = kind;
            Name = place.Name;
            Message = $"{place}: {outcome}";
            Owner = place.Owner;
            NodeIndex = place.Index;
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

        /// <summary>The node had this index. For a key, or a node that is in no tree, it is -1.</summary>
        public int NodeIndex { get; }

        public override string ToString() => Message;

        internal static Loss OfField(Place place, string field) => new Loss(LossKind.StateDropped, place,
            $"the saved value of {field} is dropped, because its field is gone or has changed");

        internal static Loss OfRun(Place place, LossKind kind, string cause) =>
            new Loss(kind, place, $"its run {(kind == LossKind.RunEnds ? "ends" : "starts again")}, because {cause}");

        /// <summary>Names a node in a loss or in an error.</summary>
        internal readonly struct Place {
            public readonly ulong Owner;
            public readonly int Index;
            public readonly string Name;

            readonly string treeName; // It is null for a node that is in no tree.

            public Place(ulong owner, string treeName, int index, string name) {
                Owner = owner;
                this.treeName = treeName;
                Index = index;
                Name = name;
            }

            public Place(Node node, BehaviorTree tree) : this(tree?.Handle ?? BOSK_FOREST_BOARD, tree?.Name,
                node.NodeIndex, tree == null ? ForestRecord.NameOf(node) : node.NodeName) { }

            public override string ToString() =>
                treeName == null ? $"\"{Name}\"" : $"tree {(uint)Owner} \"{treeName}\", node {Index} \"{Name}\"";
        }
    }
}
