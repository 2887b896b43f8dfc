using System;
using System.Reflection;
using Unity.Collections.LowLevel.Unsafe;

namespace Bosk {
    /// <summary>
    /// Keeps a copy of one field of an object. Reflection boxes each value that it reads, so the field is read again
    /// only if its bytes have changed.
    /// </summary>
    sealed unsafe class FieldCopy {
        readonly object owner;
        readonly FieldInfo field;
        readonly int offset;
        readonly byte[] bytes;
        object value;

        public FieldCopy(object owner, FieldInfo field) {
            this.owner = owner;
            this.field = field;
            if (!field.FieldType.IsValueType)
                return;
            offset = UnsafeUtility.GetFieldOffset(field);
            bytes = new byte[UnsafeUtility.SizeOf(field.FieldType)];
        }

        public void Take() {
            if (bytes == null || TakeBytes() || value == null)
                value = field.GetValue(owner);
        }

        public void PutBack() => field.SetValue(owner, value);

        /// <summary>Copies the field's bytes, and returns whether they had changed.</summary>
        bool TakeBytes() {
            var start = (byte*)UnsafeUtility.PinGCObjectAndGetAddress(owner, out ulong pin);
            var present = new ReadOnlySpan<byte>(start + offset, bytes.Length);
            bool hasChanged = !present.SequenceEqual(new ReadOnlySpan<byte>(bytes));
            present.CopyTo(bytes);
            UnsafeUtility.ReleaseGCObject(pin);
            return hasChanged;
        }
    }
}
