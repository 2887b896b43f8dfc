using System.Collections.Generic;
using System.Linq;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// Saves the fields of the nodes that are in no tree, as the host's record in a snapshot of a forest. For each node
    /// the bytes have its name, its handles, and the size and the bytes of its <see cref="NodeRecord"/>.
    /// </summary>
    sealed unsafe class ForestRecord {
        readonly List<Part> parts = new List<Part>();

        /// <summary>Reads a snapshot's record, and throws if it is damaged.</summary>
        public ForestRecord(Forest forest, bosk_snapshot* snapshot) {
            ByteReader bytes = new ByteReader(), part = new ByteReader();
            var restored = new Dictionary<ulong, ulong>();
            for (int i = 0; snapshot->host_size > 0 && i < snapshot->handle_count; i++)
                restored[snapshot->handles[i].saved] = snapshot->handles[i].restored;
            for (bytes.Begin((byte*)snapshot->host_bytes, snapshot->host_size); bytes.Left > 0;) {
                string name = bytes.TakeText();
                var handles = new Queue<Value>();
                for (int left = bytes.TakeCount(); left > 0; left--)
                    handles.Enqueue(Value.Handle(restored.TryGetValue(bytes.TakeNumber(), out ulong now) ? now : 0));
                int size = bytes.TakeCount();
                part.Begin(bytes.Take(size), (uint)size);
                Node node = forest.Saver.TreelessNodes.Find(each => NameOf(each) == name);
                NodeRecord record = node == null ? null
                    : new NodeRecord(part, new ObjectGraph(forest) { Owner = node.FieldOwner }, null, handles);
                parts.Add(new Part { Name = name, Node = node, Record = record });
            }
        }

        /// <summary>Starts a save of a forest, with its record. Returns the status that C gives.</summary>
        public static int Save(Forest forest) {
            ByteBuffer whole = new ByteBuffer(), part = new ByteBuffer();
            var graph = new ObjectGraph(forest);
            var writer = new FieldWriter(graph, part);
            foreach (Node node in forest.Saver.TreelessNodes.Where(node => node.Binding.Fields.Saved.Length > 0)) {
                int first = writer.Handles.Count;
                part.Count = 0;
                part.Add(NodeRecord.Format);
                graph.Begin(node.FieldOwner, null);
                string problem = writer.WriteFields(node.Binding.Fields.Saved);
                if (problem != null)
                    throw new BoskException(BoskError.Unsavable, $"{new Loss.Place(node, null)}: {problem}");
                whole.AddText(NameOf(node));
                whole.AddNumber(writer.Handles.Count - first);
                foreach (ulong handle in writer.Handles.Skip(first))
                    whole.AddNumber(handle);
                whole.AddNumber(part.Count);
                fixed (byte* start = part.Bytes)
                    whole.Add(start, part.Count);
            }
            fixed (byte* start = whole.Bytes)
            fixed (ulong* handles = writer.Handles.ToArray()) {
                var record = new bosk_host_record {
                    bytes = start,
                    size = (uint)whole.Count,
                    handles = handles,
                    handle_count = (uint)writer.Handles.Count
                };
                return bosk_save_with(forest.Pointer, BOSK_ALL_TREES, &record);
            }
        }

        /// <summary>Loads the nodes' fields, and lists the values that are dropped.</summary>
        /// <param name="isTrial">If true, the nodes are left as they are.</param>
        public void Load(List<Loss> losses, bool isTrial) {
            foreach (Part part in parts) {
                Node node = part.Node;
                var place = new Loss.Place(BOSK_FOREST_BOARD, null, -1, part.Name);
                if (node == null) {
                    losses.Add(new Loss(LossKind.StateDropped, place, "its fields are dropped, as it is gone"));
                    continue;
                }
                var loader = new FieldLoader { TrialOwner = isTrial ? node.FieldOwner : null };
                loader.LoadFields(node.FieldOwner, node.Binding.Fields.Loaded, part.Record.Fields);
                losses.AddRange(loader.Dropped.Select(field => Loss.OfField(place, field)));
            }
        }

        public static string NameOf(Node node) => node is ForestNode ? "forest node" : node.TypeName;

        struct Part {
            public string Name;
            public Node Node; // The node is null if the forest has none of that name.
            public NodeRecord Record;
        }
    }
}
