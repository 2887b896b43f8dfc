using System;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Bosk {
    /// <summary>
    /// Writes a field that holds a bool, a number or a vector. In a node it writes in place, which on Mono is many
    /// times as quick as reflection.
    /// </summary>
    sealed unsafe class PlainField {
        static readonly object True = true, False = false;

        readonly FieldInfo field;
        readonly TypeCode code;
        readonly int offset; // The field is this many bytes after Node.Anchor.

        public PlainField(FieldInfo field, object model) {
            this.field = field;
            code = Type.GetTypeCode(field.FieldType);
            if (model is Node node)
                offset = Find(node);
        }

        public void Set(Node node, Value value) {
            fixed (byte* anchor = &node.Anchor)
                Store(value, anchor + offset);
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
        /// changes. A class's own fields follow those of Node, so the search stays inside the object.
        /// </summary>
        int Find(Node model) {
            Value least = code == TypeCode.Single ? (Value)float.Epsilon : code == TypeCode.Boolean ? true : (Value)1;
            object content = field.GetValue(model), zero = Activator.CreateInstance(field.FieldType);
            object marked = Box(least, null);
            fixed (byte* anchor = &model.Anchor) {
                for (int place = 1; ; place++) {
                    field.SetValue(model, zero);
                    byte before = anchor[place];
                    field.SetValue(model, marked);
                    if (anchor[place] == before)
                        continue;
                    field.SetValue(model, content);
                    return place;
                }
            }
        }
    }
}
