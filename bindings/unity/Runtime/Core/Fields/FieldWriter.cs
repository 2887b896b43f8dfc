using System;
using System.Collections.Generic;
using Bosk.Interop;

namespace Bosk {
    /// <summary>
    /// Writes a node's fields and a coroutine's locals for a snapshot or a hash, in the same way on every runtime. A
    /// hash needs no names, and makes no garbage.
    /// </summary>
    sealed unsafe class FieldWriter {
        /// <summary>Deeper data is refused, as writing and loading it would overflow the stack.</summary>
        public const int MostDepth = 200;

        /// <summary>The bytes refer to these handles, in order.</summary>
        public readonly List<ulong> Handles = new List<ulong>();
        public bool IsHash;

        readonly ObjectGraph graph;
        readonly ByteBuffer bytes;
        readonly Dictionary<TypeLayout, Stack<Array>> spareColumns = new Dictionary<TypeLayout, Stack<Array>>();
        Type refused; // This is the type of the first value that could not be written.
        int depth;
        // Inside an object that a load must make anew, no field has a present value to keep or to take a comparer from.
        bool isInNewObject;
        bool allowsDelegates;

        public FieldWriter(ObjectGraph graph, ByteBuffer bytes) {
            this.graph = graph;
            this.bytes = bytes;
        }

        public static string Refusal(Member field, Type type) => type == typeof(TooDeep)
            ? $"the field {field} cannot be saved, as its objects are nested more than {MostDepth} deep"
            : $"the field {field} cannot be saved, as it holds {Describe(type)}. Mark the field [NonSerialized], " +
                "save it in OnSave, or mark a class that is plain data [Serializable]";

        /// <summary>Writes the fields of the graph's owner. Returns what failed, or null.</summary>
        /// <param name="changed">The node has changed these parameters, so they are written too.</param>
        /// <param name="unchanged">Only the names of these parameters are written.</param>
        public string WriteFields(Member[] members, List<Member> changed = null, List<Member> unchanged = null) {
            Begin(false);
            int count = members.Length + (changed?.Count ?? 0);
            if (!IsHash)
                bytes.AddNumber(count + (unchanged?.Count ?? 0));
            fixed (byte* start = &FieldMemory.BytesOf(graph.Owner).First) {
                for (int i = 0; i < count; i++) {
                    Member member = i < members.Length ? members[i] : changed[i - members.Length];
                    if (IsHash && i >= members.Length)
                        bytes.AddText(member.Name);
                    Write(member, graph.Owner, start, 0);
                    if (refused != null)
                        return Refusal(member, refused);
                }
            }
            for (int i = 0; i < unchanged?.Count; i++) {
                bytes.AddText(unchanged[i].Name);
                Add(Tag.Left);
            }
            return null;
        }

        /// <summary>
        /// Writes a coroutine's place and locals. Returns the type of one that cannot be saved, or null.
        /// </summary>
        public Type WriteLocals(CoroutineRun run) {
            Begin(true);
            WriteReference(run, TypeLayout.Of(typeof(CoroutineRun)));
            return refused;
        }

        public static string Describe(Type type) => type == typeof(TooDeep) ? "objects that are nested too deep"
            : "a value of type " + type.Name.Split('`')[0];

        void Begin(bool isLocal) {
            refused = null;
            depth = 0;
            isInNewObject = allowsDelegates = isLocal;
        }

        void Add(Tag tag) => bytes.Add((byte)tag);

        void Add(Tag tag, ulong number) {
            bytes.Add((byte)tag);
            bytes.AddNumber(number);
        }

        void Refuse(Type type) {
            refused = refused ?? type;
            Add(Tag.Left);
        }

        void Write(Member member, object owner, byte* start, int offset) {
            if (!IsHash)
                bytes.AddText(member.Name);
            if (member.IsOnlyCopied)
                Add(Tag.Left);
            else
                Write(member.Layout, owner, start, offset + member.Offset);
        }

        /// <summary>
        /// Writes what is at an offset in an object, which is pinned and has its first field at start.
        /// </summary>
        void Write(TypeLayout layout, object owner, byte* start, int offset) {
            switch (layout.Form) {
                case Form.Primitive:
                    WritePrimitive(layout, start + offset);
                    break;
                case Form.Bytes:
                    Add(Tag.Bytes, (ulong)layout.Size);
                    bytes.Add(start + offset, layout.Size);
                    break;
                case Form.Pointer:
                    Refuse(layout.Type);
                    break;
                case Form.Value:
                    Add(Tag.Value);
                    Write(new Value(*(long*)(start + offset + Places.Tag), *(long*)(start + offset + Places.Bits),
                        FieldMemory.ReferenceAt(owner, offset + Places.Reference)), 0);
                    break;
                case Form.Key:
                    WriteKey((string)FieldMemory.ReferenceAt(owner, offset + Places.KeyName),
                        (ParamAttribute)FieldMemory.ReferenceAt(owner, offset + Places.KeySettings));
                    break;
                case Form.Ticket:
                    WriteTicket((bosk_ticket*)(start + offset + Places.Ticket));
                    break;
                case Form.Nullable: // Its members are hasValue and value, in that order.
                    if (start[offset + layout.Members[0].Offset] == 0)
                        Add(Tag.Null);
                    else
                        Write(layout.Item, owner, start, offset + layout.Members[1].Offset);
                    break;
                case Form.Struct:
                    if (layout.IsPlaceInCollection)
                        Refuse(layout.Type);
                    else
                        WriteMembers(Tag.Struct, layout, owner, start, offset);
                    break;
                default:
                    WriteReference(FieldMemory.ReferenceAt(owner, offset), layout);
                    break;
            }
        }

        void WritePrimitive(TypeLayout layout, byte* content) {
            long number;
            switch (layout.Code) {
                case TypeCode.Boolean: Add(*content != 0 ? Tag.True : Tag.False); return;
                case TypeCode.Single: Add(Tag.Single); Add(*(float*)content); return;
                case TypeCode.Double: Write(*(double*)content); return;
                case TypeCode.SByte: number = *(sbyte*)content; break;
                case TypeCode.Byte: number = *content; break;
                case TypeCode.Int16: number = *(short*)content; break;
                case TypeCode.Char:
                case TypeCode.UInt16: number = *(ushort*)content; break;
                case TypeCode.Int32: number = *(int*)content; break;
                case TypeCode.UInt32: number = *(uint*)content; break;
                default: number = *(long*)content; break;
            }
            if (layout.IsEnum && !IsHash) {
                Add(Tag.Choice);
                bytes.AddText(Enum.ToObject(layout.Type, number).ToString());
            } else if (layout.Code == TypeCode.UInt64) {
                Add(Tag.Natural, (ulong)number);
            } else {
                Write(number);
            }
        }

        void Write(long number) => Add(number < 0 ? Tag.Negative : Tag.Natural, (ulong)(number < 0 ? ~number : number));

        // Processors make different NaNs, so all are written as one.

        void Add(float number) {
            int bits = float.IsNaN(number) ? 0x7FC00000 : *(int*)&number;
            bytes.Add(&bits, sizeof(int));
        }

        void Write(double number) {
            long bits = double.IsNaN(number) ? 0x7FF8000000000000 : *(long*)&number;
            Add(Tag.Double);
            bytes.Add(&bits, sizeof(long));
        }

        void Write(string text) {
            Add(text == null ? Tag.Null : Tag.Text);
            if (text != null)
                bytes.AddText(text);
        }

        void Write(Value value, int level) {
            if (level > Native.BOSK_MAX_VALUE_DEPTH) {
                Refuse(typeof(Value));
                return;
            }
            switch (value.Kind) {
                case ValueKind.Null: Add(Tag.Null); break;
                case ValueKind.Boolean: Add(value.AsBool() ? Tag.True : Tag.False); break;
                case ValueKind.Integer: Write(value.Bits); break;
                case ValueKind.Number: Write(value.AsDouble()); break;
                case ValueKind.String: Write(value.AsString()); break;
                case ValueKind.Handle: WriteHandle(Tag.Handle, value.AsHandle()); break;
                case ValueKind.Vector:
                    var axes = value.AsVector();
                    Add(Tag.Vector);
                    Add(axes.x);
                    Add(axes.y);
                    Add(axes.z);
                    break;
                case ValueKind.List:
                    var items = (Value[])value.Reference;
                    Add(Tag.List, (ulong)items.Length);
                    for (int i = 0; i < items.Length && refused == null; i++)
                        Write(items[i], level + 1);
                    break;
                default: Refuse(typeof(Value)); break;
            }
        }

        void WriteHandle(Tag tag, ulong handle) {
            Add(tag);
            if (IsHash)
                bytes.AddNumber(handle);
            else
                Handles.Add(handle);
        }

        /// <summary>A wait for a signal needs two of its parameter's settings.</summary>
        void WriteKey(string name, ParamAttribute settings) {
            Add(Tag.Key, settings?.Signal != true ? 0UL : settings.Queued ? 2UL : 1UL);
            Write(name);
        }

        /// <summary>
        /// Peers that have rolled back at different times hold different tickets, so a hash skips them.
        /// </summary>
        void WriteTicket(bosk_ticket* ticket) {
            // Only its serial is saved, so a node that is in no tree could not say whose a ticket is.
            if (!IsHash && ticket->serial != 0 && (graph.Owner as Node)?.NodeIndex < 0)
                Refuse(typeof(Ticket));
            Add(Tag.Ticket);
            if (!IsHash)
                bytes.AddNumber((ulong)ticket->serial);
        }

        void WriteMembers(Tag tag, TypeLayout layout, object owner, byte* start, int offset) {
            Member[] members = layout.Members;
            Add(tag, (ulong)members.Length);
            foreach (Member member in members)
                Write(member, owner, start, offset);
        }

        void WriteReference(object item, TypeLayout declared) {
            if (item == null || item is string) {
                Write((string)item);
                return;
            }
            Type type = item.GetType();
            TypeLayout layout = ReferenceEquals(declared.Type, type) ? declared : TypeLayout.Of(type);
            int number;
            ulong handle;
            if (layout.IsEngine && !isInNewObject)
                Add(Tag.Left);
            else if (layout.IsReference && (number = graph.FindSurrounding(item, layout)) >= 0)
                Add(Tag.Surrounding, (ulong)number);
            else if ((number = graph.Find(item)) >= 0)
                Add(Tag.Earlier, (ulong)number);
            else if ((handle = graph.HandleOf(item, layout)) != 0)
                WriteHandle(Tag.HandledObject, handle);
            else if (!CanWrite(item, layout))
                Refuse(layout.Type);
            else if (depth == MostDepth)
                Refuse(typeof(TooDeep));
            else
                WriteObject(item, layout, layout != declared);
        }

        /// <summary>The checks that only a load needs would make garbage, so a hash skips them.</summary>
        bool CanWrite(object item, TypeLayout layout) {
            switch (layout.Form) {
                case Form.Collection:
                    return IsHash || !isInNewObject || !layout.Collection.HasOwnComparer(item);
                case Form.Generated:
                    return (item is System.Collections.IEnumerator || graph.IsOwnClosure(layout.Type)) &&
                        (IsHash || TypeNames.MayName(layout.Type, graph.Owner));
                case Form.Delegate:
                    var call = (Delegate)item;
                    return allowsDelegates && (IsHash || (call.GetInvocationList().Length == 1 &&
                        !call.Method.IsGenericMethod && TypeNames.MayName(call.Method, graph.Owner)));
                default:
                    return layout.Form < Form.Engine;
            }
        }

        void WriteObject(object item, TypeLayout layout, bool needsType) {
            if (needsType && IsHash) {
                Add(Tag.Typed, layout.NameHash);
            } else if (needsType) {
                Add(Tag.Typed);
                TypeNames.Write(bytes, layout.Type);
            }
            bool wasInNewObject = isInNewObject, allowedDelegates = allowsDelegates;
            isInNewObject = true;
            allowsDelegates |= layout.Form == Form.Generated || item is Wait;
            depth++;
            if (layout.IsReference && layout.Form != Form.Delegate)
                graph.Add(item, layout, null);
            fixed (byte* start = &FieldMemory.BytesOf(item).First) {
                if (!layout.IsReference)
                    Write(layout, item, start, 0);
                else if (layout.Form == Form.Array)
                    WriteArray((Array)item, layout, start);
                else if (layout.Form == Form.Collection)
                    WriteCollection(item, layout.Collection);
                else if (layout.Form == Form.Delegate)
                    WriteDelegate((Delegate)item);
                else
                    WriteMembers(Tag.Object, layout, item, start, 0);
            }
            depth--;
            isInNewObject = wasInNewObject;
            allowsDelegates = allowedDelegates;
        }

        void WriteDelegate(Delegate call) {
            Add(Tag.Method);
            if (!IsHash)
                TypeNames.WriteMember(bytes, call.Method);
            WriteReference(call.Target, TypeLayout.Of(typeof(object)));
        }

        void WriteArray(Array array, TypeLayout layout, byte* start) {
            TypeLayout item = layout.Item;
            if (array.Rank == 1 && !item.IsEnum && item.Code >= TypeCode.Char && item.Code <= TypeCode.UInt64) {
                Add(Tag.Packed, (ulong)item.Code);
                bytes.AddNumber(array.Length);
                bytes.Add(start + layout.FirstItem, checked(array.Length * item.Size));
                return;
            }
            Add(Tag.Items, 0);
            bytes.AddNumber(array.Rank);
            for (int i = 0; i < array.Rank; i++)
                bytes.AddNumber(array.GetLength(i));
            for (int i = 0, count = array.Length; i < count; i++)
                Write(item, array, start, layout.FirstItem + i * item.Size);
        }

        /// <summary>A dictionary is written as an array of two columns.</summary>
        void WriteCollection(object collection, CollectionType type) {
            int count = type.CountOf(collection);
            bool hasValues = type.Columns.Length == 2, isSummed = IsHash && type.IsUnordered;
            Add(Tag.Items, !IsHash && type.HasOwnComparer(collection) ? 1UL : 0);
            bytes.AddNumber(type.Columns.Length);
            bytes.AddNumber(count);
            if (hasValues)
                bytes.AddNumber(2);
            if (count == 0)
                return;
            TypeLayout left = type.Arrays[0], right = type.Arrays[hasValues ? 1 : 0];
            Stack<Array> spareKeys = SparesOf(left), spareValues = hasValues ? SparesOf(right) : null;
            Array keys = TakeColumn(collection, type, 0, count, spareKeys);
            Array values = hasValues ? TakeColumn(collection, type, 1, count, spareValues) : keys;
            ulong sum = 0;
            fixed (byte* keysStart = &FieldMemory.BytesOf(keys).First,
                valuesStart = &FieldMemory.BytesOf(values).First) {
                for (int i = 0, row = bytes.Count; i < count; i++) {
                    Write(left.Item, keys, keysStart, left.FirstItem + i * left.Item.Size);
                    if (hasValues)
                        Write(right.Item, values, valuesStart, right.FirstItem + i * right.Item.Size);
                    if (isSummed)
                        sum += bytes.TakeHash(row);
                }
            }
            if (isSummed)
                bytes.AddNumber(sum);
            ReturnColumn(keys, count, spareKeys);
            if (hasValues)
                ReturnColumn(values, count, spareValues);
        }

        /// <summary>A collection may hold another of the same items, so one spare array is not enough.</summary>
        Stack<Array> SparesOf(TypeLayout array) => spareColumns.TryGetValue(array, out Stack<Array> spares) ? spares
            : spareColumns[array] = new Stack<Array>();

        static Array TakeColumn(object collection, CollectionType type, int column, int count, Stack<Array> spares) {
            Array items = spares.Count > 0 ? spares.Pop() : null;
            if (items == null || items.Length < count)
                items = Array.CreateInstance(type.Columns[column], count + count / 2);
            type.CopyColumn(collection, column, items);
            return items;
        }

        static void ReturnColumn(Array items, int count, Stack<Array> spares) {
            Array.Clear(items, 0, count);
            spares.Push(items);
        }

        /// <summary>Stands for the type of data that is refused only for its depth.</summary>
        static class TooDeep { }

        /// <summary>Holds the offsets within Bosk's own structs.</summary>
        static class Places {
            public static readonly int Tag = In<Value>(nameof(Value.Tag)), Bits = In<Value>(nameof(Value.Bits)),
                Reference = In<Value>(nameof(Value.Reference)), KeyName = In<BoardKey>(nameof(BoardKey.Name)),
                KeySettings = In<BoardKey>(nameof(BoardKey.Settings)), Ticket = In<Ticket>(nameof(Bosk.Ticket.Native));

            static int In<T>(string member) => TypeLayout.Of(typeof(T)).OffsetOf(member);
        }
    }
}
