using System;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Unity.Collections.LowLevel.Unsafe {
    /// <summary>
    /// Unity asks its runtime for sizes and offsets. This stand-in assumes the layouts of 64-bit Mono and .NET.
    /// </summary>
    public static unsafe class UnsafeUtility {
        static readonly bool IsMono = Type.GetType("Mono.Runtime") != null;
        static readonly int Header = IsMono ? 16 : 8;

        /// <summary>Returns a field's offset from the start of its object, header included.</summary>
        public static int GetFieldOffset(FieldInfo field) => IsMono ? Marshal.ReadInt32(field.FieldHandle.Value, 24)
            : Header + (Marshal.ReadInt32(field.FieldHandle.Value, 12) & 0x7FFFFFF);

        public static int SizeOf(Type type) {
            var pair = Array.CreateInstance(type, 2);
            return (int)(Marshal.UnsafeAddrOfPinnedArrayElement(pair, 1).ToInt64() -
                Marshal.UnsafeAddrOfPinnedArrayElement(pair, 0).ToInt64());
        }

        /// <summary>
        /// This stand-in does not pin: the tests have one thread, which allocates nothing while it has the address.
        /// </summary>
        public static void* PinGCObjectAndGetAddress(object target, out ulong gcHandle) {
            gcHandle = 0;
            fixed (byte* first = &new Alias { Target = target }.Content.First)
                return first - Header;
        }

        public static void ReleaseGCObject(ulong gcHandle) { }

        sealed class Content {
            public byte First;
        }

        [StructLayout(LayoutKind.Explicit)]
        struct Alias {
            [FieldOffset(0)] public object Target;
            [FieldOffset(0)] public Content Content;
        }
    }
}
