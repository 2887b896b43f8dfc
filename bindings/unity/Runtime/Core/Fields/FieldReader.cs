using System;
using System.Collections.Generic;
using System.Reflection;

namespace Bosk {
    /// <summary>Holds a value that has been read, but not yet fitted to the type that its field has now.</summary>
    sealed class SavedValue {
        public Tag Tag;
        /// <summary>
        /// This is the value itself if it has no parts, the array of a packed one, or a delegate's methods.
        /// </summary>
        public object Content;
        /// <summary>The value was of this type, and not of the declared one. It is null if the type is gone.</summary>
        public Type Type;
        public bool IsTyped, HasOwnComparer;
        public string[] Names;
        public int[] Lengths;
        public SavedValue[] Parts;
        /// <summary>The object that has been made from this value also serves every other reference to it.</summary>
        public object Made;
    }

    /// <summary>
    /// Reads what a <see cref="FieldWriter"/> wrote, without knowing the node's class. Any bytes are safe.
    /// </summary>
    sealed unsafe class FieldReader {
        const int MostRank = 32;

        readonly ByteReader bytes;
        readonly ObjectGraph graph;
        readonly NodeContext context;
        readonly Queue<Value> handles;
        readonly List<SavedValue> objects = new List<SavedValue>();
        int depth;

        /// <param name="context">In on_load it gives the handles and the tickets. Elsewhere it is null.</param>
        /// <param name="handles">Without a context these are the handles. Without either, each handle is null.</param>
        public FieldReader(ByteReader bytes, ObjectGraph graph, NodeContext context, Queue<Value> handles = null) {
            this.handles = handles;
            this.bytes = bytes;
            this.graph = graph;
            this.context = context;
        }

        public SavedValue ReadFields() => ReadMembers(new SavedValue { Tag = Tag.Object });

        public SavedValue Read() {
            // Each object that the writer counts may hold a few structs, one inside another.
            if (++depth > 4 * FieldWriter.MostDepth)
                throw ByteReader.Damaged();
            var value = new SavedValue { Tag = (Tag)bytes.TakeByte() };
            if (value.Tag == Tag.Typed) {
                value.IsTyped = true;
                value.Type = TypeNames.Read(bytes, graph.Owner);
                value.Tag = (Tag)bytes.TakeByte();
            }
            if (value.Tag >= Tag.Object && value.Tag <= Tag.Packed)
                objects.Add(value);
            value = ReadRest(value);
            depth--;
            return value;
        }

        SavedValue ReadRest(SavedValue value) {
            switch (value.Tag) {
                case Tag.Struct:
                case Tag.Object:
                    return ReadMembers(value);
                case Tag.Items:
                    return ReadItems(value);
                case Tag.Earlier:
                    ulong number = bytes.TakeNumber();
                    return number < (ulong)objects.Count ? objects[(int)number] : throw ByteReader.Damaged();
                case Tag.Method:
                    MethodInfo[] methods = TypeNames.ReadMethods(bytes, graph.Owner);
                    value.Content = methods;
                    value.Parts = new[] { Read() };
                    return value;
                default:
                    value.Content = ReadContent(value.Tag);
                    return value;
            }
        }

        object ReadContent(Tag tag) {
            switch (tag) {
                case Tag.Null:
                case Tag.Left: return null;
                case Tag.False: return false;
                case Tag.True: return true;
                case Tag.Natural: return bytes.TakeNumber();
                case Tag.Negative: return ~(long)bytes.TakeNumber();
                case Tag.Single: return ReadSingle();
                case Tag.Double: return BitConverter.ToDouble(new ReadOnlySpan<byte>(bytes.Take(8), 8));
                case Tag.Text:
                case Tag.Choice: return bytes.TakeText();
                case Tag.Bytes: return ReadPacked(typeof(byte));
                case Tag.Packed: return ReadPacked(IntegerOf((TypeCode)bytes.TakeNumber()));
                case Tag.Value: return ReadValue(0);
                case Tag.HandledObject: return graph.Forest.Objects.Find(NextHandle());
                case Tag.Surrounding: return graph.Surrounding((int)bytes.TakeNumber());
                case Tag.Key: return ReadKey();
                case Tag.Ticket: return ReadTicket();
                default: throw ByteReader.Damaged();
            }
        }

        Value NextHandle() =>
            context != null ? new StateReader(context).Read() : handles?.Count > 0 ? handles.Dequeue() : Value.Null;

        Ticket ReadTicket() {
            var serial = (uint)bytes.TakeNumber();
            return context?.TicketOf(serial) ?? default(Ticket);
        }

        float ReadSingle() => BitConverter.ToSingle(new ReadOnlySpan<byte>(bytes.Take(4), 4));

        Value ReadValue(int level) {
            Tag tag = level <= Interop.Native.BOSK_MAX_VALUE_DEPTH ? (Tag)bytes.TakeByte() : throw ByteReader.Damaged();
            switch (tag) {
                case Tag.Null: return Value.Null;
                case Tag.False:
                case Tag.True: return tag == Tag.True;
                case Tag.Natural: return (long)bytes.TakeNumber();
                case Tag.Negative: return (long)ReadContent(tag);
                case Tag.Double: return (double)ReadContent(tag);
                case Tag.Text: return bytes.TakeText();
                case Tag.Vector: return Value.Vector(ReadSingle(), ReadSingle(), ReadSingle());
                case Tag.Handle: return NextHandle();
                case Tag.List:
                    var items = new Value[bytes.TakeCount()];
                    for (int i = 0; i < items.Length; i++)
                        items[i] = ReadValue(level + 1);
                    return Value.List(items);
                default: throw ByteReader.Damaged();
            }
        }

        BoardKey ReadKey() {
            ulong signal = bytes.TakeNumber();
            string name = (Tag)bytes.TakeByte() == Tag.Text ? bytes.TakeText() : null;
            return signal == 0 || name == null ? name : new BoardKey(name, graph.Forest,
                graph.Forest.HandleOf(name), new ParamAttribute { Signal = true, Queued = signal == 2 });
        }

        Array ReadPacked(Type item) {
            var array = Array.CreateInstance(item, bytes.TakeCount());
            int size = Buffer.ByteLength(array);
            fixed (byte* start = &FieldMemory.BytesOf(array).First)
                FieldMemory.Copy(bytes.Take(size), start + TypeLayout.Of(array.GetType()).FirstItem, size);
            return array;
        }

        static Type IntegerOf(TypeCode code) => code >= TypeCode.Char && code <= TypeCode.UInt64
            ? Type.GetType("System." + code) : throw ByteReader.Damaged();

        SavedValue ReadMembers(SavedValue value) {
            value.Names = new string[bytes.TakeCount()];
            value.Parts = new SavedValue[value.Names.Length];
            for (int i = 0; i < value.Names.Length; i++) {
                value.Names[i] = bytes.TakeText();
                value.Parts[i] = Read();
            }
            return value;
        }

        SavedValue ReadItems(SavedValue value) {
            value.HasOwnComparer = bytes.TakeNumber() != 0;
            ulong rank = bytes.TakeNumber();
            value.Lengths = new int[rank - 1 < MostRank ? rank : throw ByteReader.Damaged()];
            double count = 1;
            for (int i = 0; i < value.Lengths.Length; i++)
                count *= value.Lengths[i] = (int)Math.Min(bytes.TakeNumber(), int.MaxValue);
            value.Parts = new SavedValue[count <= bytes.Left ? (int)count : throw ByteReader.Damaged()];
            for (int i = 0; i < value.Parts.Length; i++)
                value.Parts[i] = Read();
            return value;
        }
    }
}
