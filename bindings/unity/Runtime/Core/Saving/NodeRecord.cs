using System.Collections.Generic;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>Holds what a snapshot has for one node's fields and coroutine, once its bytes have been read.</summary>
    sealed class NodeRecord {
        /// <summary>A record's bytes start with this number.</summary>
        public const byte Format = 1;

        public readonly SavedValue Fields;
        /// <summary>The locals are null unless a coroutine's run was saved.</summary>
        public readonly SavedValue Locals;
        public readonly bool AwaitsReply;

        /// <summary>The arguments are as for a <see cref="FieldReader"/>.</summary>
        public NodeRecord(ByteReader bytes, ObjectGraph graph, NodeContext context, Queue<Value> handles = null) {
            var reader = new FieldReader(bytes, graph, context, handles);
            Fields = bytes.TakeByte() == Format ? reader.ReadFields() : throw ByteReader.Damaged();
            if (bytes.Left == 0)
                return;
            AwaitsReply = bytes.TakeByte() != 0;
            Locals = reader.Read();
        }

        /// <summary>Lists what a restore would lose of a node's fields and routine, and changes no node.</summary>
        public static unsafe void Foresee(Forest forest, bosk_saved_node* node, SavedTree tree, List<Loss> losses) {
            NodeClass type = forest.TypeOf(bosk_get_type(forest.Pointer, node->type)).Class;
            if (type == null)
                return;
            var loader = new FieldLoader { TrialOwner = type.Model };
            NodeRecord record = null;
            if (node->size > 0) {
                var bytes = new ByteReader();
                bytes.Begin((byte*)node->bytes, node->size);
                var graph = new ObjectGraph(forest) { Owner = type.Model };
                record = new NodeRecord(bytes, graph, null);
                loader.LoadFields(type.Model, type.Fields.Loaded, record.Fields);
            }
            var place = new Loss.Place(tree.Handle, tree.Name, (int)node->node, Text(node->name));
            if (node->is_suspended != 0 && type.Model is RoutineNode &&
                !(record?.Locals != null && type.Model is CoroutineActionNode && loader.LoadRun(record.Locals) != null))
                losses.Add(Loss.OfRun(place, type.LossOfRun, record?.Locals == null
                    ? "the snapshot does not hold its place" : "its coroutine's code or locals have changed"));
            foreach (string field in loader.Dropped)
                losses.Add(Loss.OfField(place, field));
        }
    }
}
