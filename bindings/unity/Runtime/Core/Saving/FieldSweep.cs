using System.Runtime.CompilerServices;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// Copies, puts back and hashes the nodes that have only fields to save, and those that are in no tree. A hook for
    /// each would cost a crossing to C, which is many times the work itself.
    /// </summary>
    sealed unsafe class FieldSweep {
        const int NoTree = -1;

        readonly Forest forest;
        readonly NodeSaver saver;
        readonly ByteReader reader = new ByteReader();
        Checkpoint checkpoint;
        long number; // Counts the sweeps.
        ulong hash;
        bool hasSweptClass, hasComponents; // Without either, the sweep need not look at the trees.

        public FieldSweep(Forest forest, NodeSaver saver) {
            this.forest = forest;
            this.saver = saver;
        }

        enum Task {
            Copy,
            Hash,
            /// <summary>Before a rollback, undoes what a checkpoint has no entry for.</summary>
            Reset,
        }

        public void NoteClass(NodeClass type) {
            hasSweptClass |= type.IsSwept;
            hasComponents |= type.IsComponent && type.HasRecord;
        }

        public void CopyTo(Checkpoint copy) => VisitFor(copy, Task.Copy);

        public ulong Hash(ulong subject) {
            hash = 0;
            Visit(subject, Task.Hash);
            return hash;
        }

        /// <summary>Fails a save that would lose the fields of a displaced component.</summary>
        public void CheckDisplaced(ulong subject) {
            if (subject != BOSK_ALL_TREES)
                CheckDisplaced(forest.TreeTable.Find(subject));
            else if (hasComponents)
                forest.TreeTable.ForEach(CheckDisplaced);
        }

        public void PutBack(Checkpoint copy) {
            VisitFor(copy, Task.Reset);
            BehaviorTree[] trees = forest.TreeTable.Trees;
            fixed (byte* start = copy.Swept.Bytes) {
                for (byte* at = start, end = start + copy.Swept.Count; at < end;) {
                    var heading = (Heading*)at;
                    byte* content = at + sizeof(Heading);
                    at = content + heading->Size;
                    Node node = heading->Tree == NoTree ? copy.Treeless[heading->Node]
                        : trees[heading->Tree].FindNode(heading->Node, heading->Blueprint);
                    if (node == null)
                        continue;
                    CopyPlan plan = PlanOf(node);
                    if (plan.IsFlat) {
                        FieldCopier.CopyBytes(node.FieldOwner, plan, content, false);
                    } else {
                        reader.Begin(content, (uint)heading->Size);
                        copy.Copier.PutBack(node.FieldOwner, plan, reader);
                    }
                }
            }
        }

        /// <summary>
        /// A displaced component may have come back with other parameters bound by the next rollback.
        /// </summary>
        static CopyPlan PlanOf(Node node) {
            NodeBinding binding = node.Binding;
            return (binding.IsBound && binding.Class.IsComponent ? binding.Class.Fields : binding.Fields).Plan;
        }

        void CheckDisplaced(BehaviorTree tree) {
            Node changed = tree.Displaced?.Nodes.Find(node => DisplacedComponents.HashOfChanges(node) != 0);
            if (changed != null)
                saver.Note($"an override has displaced the component {changed.FieldOwner.GetType().Name}, so its " +
                    "fields cannot be saved. Set them back in OnDestruct, or mark them [NonSerialized]", changed, tree);
        }

        void VisitFor(Checkpoint copy, Task task) {
            checkpoint = copy;
            Visit(BOSK_ALL_TREES, task);
            checkpoint = null;
        }

        void Visit(ulong subject, Task task) {
            number++;
            if (subject != BOSK_ALL_TREES) {
                Visit(forest.TreeTable.Find(subject), task);
                return;
            }
            foreach (Node node in saver.TreelessNodes) {
                if (task == Task.Copy)
                    Copy(node, null, NoTree);
                else if (task == Task.Hash)
                    Add(saver.HashFields(node, null), CodeIdentity.Hash(0, ForestRecord.NameOf(node)));
            }
            if (!hasSweptClass && !hasComponents)
                return;
            foreach (BehaviorTree tree in forest.TreeTable.Trees) {
                if (tree == null)
                    continue;
                // A shared node's fields are the forest's, so they go with the first tree that has the node.
                if (tree.Version.LastSweep != number)
                    Visit(tree, tree.Version.SweptShared, task);
                tree.Version.LastSweep = number;
                Visit(tree, task);
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        void Visit(BehaviorTree tree, Task task) {
            if (tree.Version.SweptPerTree.Length > 0)
                Visit(tree, tree.Version.SweptPerTree, task);
            if (tree.Displaced != null)
                VisitDisplaced(tree, task);
        }

        /// <summary>Most nodes have only parameters and change none, so a comparison is all that they cost.</summary>
        void Visit(BehaviorTree tree, NodeBinding[] bindings, Task task) {
            Node[] nodes = tree.NodeInstances;
            foreach (NodeBinding binding in bindings) {
                Pristine given = binding.Given;
                if (given == null && task == Task.Reset)
                    continue;
                Node node = ProxyNode.OriginalOf(nodes[binding.Index]);
                if (node == null || (given != null && given.Matches(node)))
                    continue;
                if (task == Task.Copy)
                    Copy(node, tree, binding.Index);
                else if (task == Task.Hash)
                    Add(saver.HashFields(node, tree), (ulong)tree.Index << 32 | (uint)binding.Index);
                else
                    given.CopyTo(node);
            }
        }

        void VisitDisplaced(BehaviorTree tree, Task task) {
            if (task == Task.Reset)
                tree.Displaced.UndoAllBut(checkpoint.Held);
            foreach (Node node in tree.Displaced.Nodes) {
                if (task == Task.Copy)
                    Copy(node, tree, NoTree);
                else if (task == Task.Hash)
                    Add(DisplacedComponents.HashOfChanges(node), CodeIdentity.Hash((ulong)tree.Index, node.TypeName));
            }
        }

        /// <summary>The hashes are summed, as sources may be registered in any order.</summary>
        void Add(ulong fields, ulong place) => hash += fields == 0 ? 0 : ByteBuffer.Mix(fields, place);

        /// <param name="index">It is the node's index in the tree, or NoTree.</param>
        void Copy(Node node, BehaviorTree tree, int index) {
            ByteBuffer bytes = checkpoint.Swept;
            CopyPlan plan = PlanOf(node);
            int place = bytes.Extend(sizeof(Heading) + (plan.IsFlat ? (plan.ByteCount + 7) & ~7 : 0));
            if (!plan.IsFlat) {
                saver.CopyFields(node, tree, plan, null, bytes);
                bytes.Extend(-bytes.Count & 7); // Each heading is aligned.
            }
            fixed (byte* start = &bytes.Bytes[place]) {
                var heading = (Heading*)start;
                heading->Size = bytes.Count - place - sizeof(Heading);
                if (index == NoTree) {
                    heading->Tree = NoTree;
                    heading->Node = checkpoint.Treeless.Count;
                    checkpoint.Treeless.Add(node);
                    checkpoint.Held.Add(node.FieldOwner);
                } else {
                    heading->Blueprint = tree.VersionHandle;
                    heading->Tree = tree.Index;
                    heading->Node = index;
                }
                if (plan.IsFlat)
                    FieldCopier.CopyBytes(node.FieldOwner, plan, start + sizeof(Heading), true);
            }
        }

        /// <summary>A heading comes before the bytes of each node in a checkpoint.</summary>
        struct Heading {
            public ulong Blueprint;
            public int Tree, Node;
            public long Size;
        }
    }
}
