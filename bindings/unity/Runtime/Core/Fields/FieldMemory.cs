using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Bosk {
    /// <summary>
    /// Reaches fields in place, as reflection boxes each value that it reads and an AOT player can compile no accessor.
    /// An offset counts from an object's first field, or from the start of a struct.
    /// </summary>
    static unsafe class FieldMemory {
        // Mono and IL2CPP have this method. .NET lacks it, but can compile one.
        static readonly MethodInfo GetFieldOffset =
            typeof(FieldInfo).GetMethod(nameof(GetFieldOffset), BindingFlags.Instance | BindingFlags.NonPublic);

        public static int OffsetOf(FieldInfo field) => (int?)GetFieldOffset?.Invoke(field, null) ??
            Accessors.OffsetOf(field) ?? throw new PlatformNotSupportedException(
                $"This runtime does not say where {field.DeclaringType.Name}.{field.Name} is, so it cannot be saved.");

        /// <summary>Returns the bytes that a field or an array's item of this type takes.</summary>
        public static int SizeOf(Type type) {
            if (!type.IsValueType)
                return IntPtr.Size;
            Array pair = Array.CreateInstance(type, 2);
            return OffsetOf(pair, 1) - OffsetOf(pair, 0);
        }

        public static int OffsetOf(Array array, int index) {
            fixed (byte* start = &BytesOf(array).First)
                return (int)((byte*)Marshal.UnsafeAddrOfPinnedArrayElement(array, index) - start);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static Bytes BytesOf(object owner) => new View { Owner = owner }.Bytes;

        /// <summary>Gives a field that holds a reference. The garbage collector sees what is stored in it.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static ref object ReferenceAt(object owner, int offset) =>
            ref MemoryMarshal.CreateSpan(ref new View { Owner = owner }.References.First, int.MaxValue)[
                (int)((uint)offset / (uint)sizeof(void*))];

        /// <summary>Most fields are a few words, for which a loop is quicker than a call.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static void Copy(byte* from, byte* to, int size) {
            if (size > 64) {
                Buffer.MemoryCopy(from, to, size, size);
                return;
            }
            for (; size >= 4; size -= 4, from += 4, to += 4)
                *(int*)to = *(int*)from;
            while (size-- > 0)
                *to++ = *from++;
        }

        public static bool AreEqual(byte* left, byte* right, int size) {
            for (; size >= 4 && *(int*)left == *(int*)right; left += 4, right += 4)
                size -= 4;
            while (size > 0 && *left++ == *right++)
                size--;
            return size == 0;
        }

        /// <summary>
        /// Views an object as another class, as Unsafe.As would if .NET Standard 2.1 had it. Taking the address of a
        /// field of Node would need one that is no reference, which would add 8 bytes to every node.
        /// </summary>
        [StructLayout(LayoutKind.Explicit)]
        struct View {
            [FieldOffset(0)] public object Owner;
            [FieldOffset(0)] public Bytes Bytes;
            [FieldOffset(0)] public References References;
        }

        public abstract class Bytes {
            public byte First;
        }

        abstract class References {
            public object First;
        }
    }
}
