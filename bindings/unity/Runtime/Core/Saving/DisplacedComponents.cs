using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Bosk {
    /// <summary>
    /// Lists the components that overrides have taken out of one tree. Unlike a node, a component is the game's and
    /// cannot be made anew, so a snapshot is right only if its fields are as they were before it first ran.
    /// </summary>
    sealed class DisplacedComponents {
        static readonly ConditionalWeakTable<object, object> FirstHashes = new ConditionalWeakTable<object, object>();

        public readonly List<Node> Nodes = new List<Node>();

        // Each component that an override has brought in is here, with the action that gives it its fields of before.
        readonly Dictionary<object, Action> undoers = new Dictionary<object, Action>(IdentityComparer.Instance);

        /// <summary>Notes the fields of a component that is joining its first tree.</summary>
        public static void NoteFirstFields(Node node) {
            if (!node.Binding.Class.Fields.IsEmpty)
                FirstHashes.Add(node.FieldOwner, node.Forest.Saver.HashComponent(node));
        }

        /// <summary>Returns the hash of a component's fields, or 0 if they are as they were at first.</summary>
        public static ulong HashOfChanges(Node node) {
            ulong hash = node.Forest.Saver.HashComponent(node);
            return FirstHashes.TryGetValue(node.FieldOwner, out object first) && (ulong)first == hash ? 0 : hash;
        }

        /// <summary>
        /// Follows a tree's move from some node objects to others. The list is null until it is needed.
        /// </summary>
        /// <param name="isOverride">If false, the move is an edit's, and nothing brings back what it removes.</param>
        public static void Follow(ref DisplacedComponents list, Node[] before, Node[] after, bool isOverride) {
            for (int i = 0; isOverride && i < before.Length; i++) {
                Node node = ComponentOf(before[i]);
                if (node == null)
                    continue;
                list = list ?? new DisplacedComponents();
                list.Remove(node);
                list.Nodes.Add(node);
            }
            foreach (Node each in after) {
                Node node = ComponentOf(each);
                if (node == null || list?.Remove(node) == true || !isOverride)
                    continue;
                list = list ?? new DisplacedComponents();
                if (!list.undoers.ContainsKey(node.FieldOwner))
                    list.undoers[node.FieldOwner] = CopyOf(node);
            }
        }

        /// <summary>After a rollback, undoes the life of each component that joined after the checkpoint.</summary>
        public void UndoAllBut(HashSet<object> copied) {
            for (int i = Nodes.Count - 1; i >= 0; i--) {
                object component = Nodes[i].FieldOwner;
                if (copied.Contains(component) || !undoers.TryGetValue(component, out Action undo))
                    continue;
                undo();
                undoers.Remove(component);
                Nodes.RemoveAt(i);
            }
        }

        static Node ComponentOf(Node instance) {
            NodeClass type = instance?.Binding.Class;
            return type != null && type.IsComponent && type.HasRecord ? ProxyNode.OriginalOf(instance) : null;
        }

        /// <summary>Copies a component's fields, and returns the action that puts them back.</summary>
        static unsafe Action CopyOf(Node node) {
            var graph = new ObjectGraph(node.Forest);
            graph.Begin(node.FieldOwner, node.Tree);
            var copier = new FieldCopier(graph);
            var bytes = new ByteBuffer();
            CopyPlan plan = node.Binding.Class.Fields.Plan;
            copier.Take(plan, null, bytes);
            return () => {
                var reader = new ByteReader();
                fixed (byte* start = bytes.Bytes) {
                    reader.Begin(start, (uint)bytes.Count);
                    if (bytes.Count > 0) // Nothing is copied of a component that has a pointer.
                        copier.PutBack(node.FieldOwner, plan, reader);
                }
            };
        }

        bool Remove(Node node) {
            for (int i = 0; i < Nodes.Count; i++) {
                if (Nodes[i].FieldOwner != node.FieldOwner)
                    continue;
                Nodes.RemoveAt(i);
                return true;
            }
            return false;
        }
    }
}
