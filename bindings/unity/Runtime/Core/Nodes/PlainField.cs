using System;
using System.Reflection;
using System.Runtime.InteropServices;
using Bosk.Interop;
using static Bosk.FieldMemory;

namespace Bosk {
    /// <summary>
    /// Writes a field that holds a bool, a number or a vector. In a node it writes in place, which on Mono is many
    /// times as quick as reflection.
    /// </summary>
    sealed unsafe class PlainField {
        static readonly object True = true, False = false;

        readonly FieldInfo field;
        readonly TypeCode code;
        readonly int offset; // The offset counts from the first field of the node.
        readonly int size;

        public PlainField(FieldInfo field, object model) {
            this.field = field;
            code = Type.GetTypeCode(field.FieldType);
            size = code == TypeCode.Boolean ? 1 : Marshal.SizeOf(field.FieldType);
            if (model is Node node)
                offset = Find(node);
        }

        /// <summary>Stores a bound value in a node. C has converted the value to the parameter's type.</summary>
        public void Set(object node, bosk_value* value) {
            fixed (byte* start = &BytesOf(node).First) {
                byte* content = start + offset;
                if (code == TypeCode.Double)
                    *(double*)content = value->@as.number;
                else if (code == TypeCode.Single)
                    *(float*)content = (float)value->@as.number;
                else
                    Store(value, content);
            }
        }

        /// <summary>Converts a constant once, so that filling each new node with it is only a copy.</summary>
        public Patch Encode(Value value) {
            var patch = new Patch { Offset = offset, Size = size };
            Store(value, &patch.Head);
            return patch;
        }

        /// <summary>Boxing afresh would make garbage, so this writes over the spare box if there is one.</summary>
        public object Box(Value value, object spare) {
            if (code == TypeCode.Boolean)
                return value.AsBool() ? True : False;
            spare = spare ?? Activator.CreateInstance(field.FieldType);
            GCHandle pin = GCHandle.Alloc(spare, GCHandleType.Pinned);
            try {
                Store(value, (void*)pin.AddrOfPinnedObject());
            } finally {
                pin.Free();
            }
            return spare;
        }

        void Store(bosk_value* value, void* content) => Store(code == TypeCode.Object
            ? Value.Vector(value->@as.vector[0], value->@as.vector[1], value->@as.vector[2])
            : new Value(value->type, value->@as.integer), content);

        void Store(Value value, void* content) {
            switch (code) {
                case TypeCode.Boolean: *(bool*)content = value.AsBool(); break;
                case TypeCode.SByte: *(sbyte*)content = checked((sbyte)value.AsLong()); break;
                case TypeCode.Byte: *(byte*)content = checked((byte)value.AsLong()); break;
                case TypeCode.Int16: *(short*)content = checked((short)value.AsLong()); break;
                case TypeCode.UInt16: *(ushort*)content = checked((ushort)value.AsLong()); break;
                case TypeCode.Int32: *(int*)content = value.AsInt(); break;
                case TypeCode.UInt32: *(uint*)content = checked((uint)value.AsLong()); break;
                case TypeCode.UInt64: *(ulong*)content = checked((ulong)value.AsLong()); break;
                case TypeCode.Single: *(float*)content = value.AsFloat(); break;
                case TypeCode.Object:
                    *(int*)content = (int)value.Bits;
                    ((int*)content)[1] = (int)(value.Bits >> 32);
                    ((float*)content)[2] = value.Z;
                    break;
                default: *(long*)content = value.Bits; break;
            }
        }

        /// <summary>
        /// No call that all runtimes have gives a field's offset, so this changes the field and looks for the byte that
        /// changes. The search ends at the field, and so stays inside the object.
        /// </summary>
        int Find(Node model) {
            Value least = code == TypeCode.Single ? (Value)float.Epsilon : code == TypeCode.Boolean ? true : (Value)1;
            object content = field.GetValue(model), zero = Activator.CreateInstance(field.FieldType);
            object marked = Box(least, null);
            fixed (byte* start = &BytesOf(model).First) {
                for (int place = 0; ; place++) {
                    field.SetValue(model, zero);
                    byte before = start[place];
                    field.SetValue(model, marked);
                    if (start[place] == before)
                        continue;
                    field.SetValue(model, content);
                    return place;
                }
            }
        }

        /// <summary>A patch is the bytes of one constant, and their place in a node.</summary>
        [StructLayout(LayoutKind.Sequential)]
        public struct Patch {
            public long Head;
            public int Tail; // Only a vector is long enough to need the tail.
            public int Offset, Size;

            public void Apply(Node node) {
                fixed (byte* start = &BytesOf(node).First) {
                    byte* content = start + Offset;
                    if (Size == 4) {
                        *(int*)content = (int)Head;
                    } else if (Size == 8) {
                        *(long*)content = Head;
                    } else {
                        fixed (long* head = &Head)
                            Buffer.MemoryCopy(head, content, Size, Size);
                    }
                }
            }
        }
    }
}
