using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using static Bosk.Interop.Native;

namespace Bosk.Interop {
    /// <summary>Carries text and values to and from C without making garbage.</summary>
    sealed unsafe class Marshaller {
        const int LongestCached = 128, RecentCount = 512;

        readonly List<IntPtr> blocks = new List<IntPtr>();
        readonly string[] recentStrings = new string[RecentCount];
        readonly char[] letters = new char[LongestCached];
        int capacity, used;

        /// <summary>Takes back the memory of the last call. Only the largest block is kept.</summary>
        public Marshaller Restart() {
            FreeAllBut(1);
            used = 0;
            return this;
        }

        public void FreeAllBut(int count) {
            while (blocks.Count > count) {
                Marshal.FreeHGlobal(blocks[0]);
                blocks.RemoveAt(0);
            }
        }

        public void* Allocate(int size) {
            size = checked(size + 8) & ~7;
            if (size > capacity - used) {
                int larger = checked(capacity + Math.Max(capacity, size));
                blocks.Add(Marshal.AllocHGlobal(larger));
                capacity = larger;
                used = 0;
            }
            used += size;
            return (byte*)blocks[blocks.Count - 1] + used - size;
        }

        /// <summary>Sends a name or a path, which C reads up to its first NUL.</summary>
        public byte* Send(string name) {
            if (name != null && name.Contains('\0'))
                throw new ArgumentException("A name cannot hold a NUL character.");
            return name == null ? null : Send(name, out uint _);
        }

        public byte* Send(string text, out uint length) {
            var bytes = (byte*)Allocate(text.Length + 1);
            int count = 0;
            fixed (char* source = text) {
                // On Mono, Encoding's calls cost more than this loop does for a short text.
                for (int end = text.Length; count < end && source[count] < 0x80; count++)
                    bytes[count] = (byte)source[count];
                if (count < text.Length) {
                    count = Encoding.UTF8.GetByteCount(text);
                    bytes = (byte*)Allocate(count + 1);
                    Encoding.UTF8.GetBytes(source, text.Length, bytes, count);
                }
            }
            bytes[count] = 0;
            length = (uint)count;
            return bytes;
        }

        public bosk_value* Send(Value value) {
            var sent = (bosk_value*)Allocate(sizeof(bosk_value));
            Pack(value, sent, 0);
            return sent;
        }

        public static void CheckDepth(int depth) {
            if (depth == BOSK_MAX_VALUE_DEPTH)
                throw new BoskException(BoskError.OverLimit, $"Lists are nested more than {depth} deep.");
        }

        /// <summary>Packs all of a value but the content of a string or a list.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static bosk_value* PackHead(long bits, long tag, bosk_value* packed) {
            packed->type = (uint)tag;
            packed->length = 0;
            packed->@as.integer = bits;
            ((int*)&packed->@as)[2] = (int)(tag >> 32);
            return packed;
        }

        void Pack(Value value, bosk_value* packed, int depth) {
            PackHead(value.Bits, value.Tag, packed);
            if (value.Reference is string text)
                packed->@as.@string = Send(text, out packed->length);
            if (!(value.Reference is Value[] items))
                return;
            CheckDepth(depth);
            packed->length = (uint)items.Length;
            packed->@as.items = (bosk_value*)Allocate(checked(items.Length * sizeof(bosk_value)));
            for (int i = 0; i < items.Length; i++)
                Pack(items[i], packed->@as.items + i, depth + 1);
        }

        public Value Receive(bosk_value* value) {
            var kind = (ValueKind)value->type;
            if (kind == ValueKind.String || kind >= ValueKind.FromKey)
                return new Value((long)kind, 0, Receive(value->@as.@string, (int)value->length));
            if (kind == ValueKind.Vector)
                return Value.Vector(value->@as.vector[0], value->@as.vector[1], value->@as.vector[2]);
            if (kind != ValueKind.List)
                return kind == ValueKind.Null ? Value.Null : new Value((long)kind, value->@as.integer);
            var items = new Value[value->length];
            for (int i = 0; i < items.Length; i++)
                items[i] = Receive(value->@as.items + i);
            return Value.List(items);
        }

        /// <summary>A short string that was seen lately is given again, so polling one makes no garbage.</summary>
        string Receive(byte* bytes, int length) {
            if (length == 0 || length > LongestCached)
                return length == 0 ? "" : Encoding.UTF8.GetString(bytes, length);
            uint hash = 0;
            for (int i = 0; i < length; i++)
                hash = hash * 31 + bytes[i];
            uint slot = hash % RecentCount;
            string recent = recentStrings[slot] ?? "";
            if (EqualsAscii(recent, bytes, length))
                return recent;
            int count;
            fixed (char* decoded = letters)
                count = Encoding.UTF8.GetChars(bytes, length, decoded, LongestCached);
            return recent.AsSpan().SequenceEqual(new ReadOnlySpan<char>(letters, 0, count)) ? recent
                : recentStrings[slot] = new string(letters, 0, count);
        }

        static bool EqualsAscii(string text, byte* bytes, int length) {
            if (text.Length != length)
                return false;
            int difference = 0;
            fixed (char* own = text)
                for (int i = 0; i < length; i++)
                    difference |= (own[i] ^ bytes[i]) | (bytes[i] & 0x80);
            return difference == 0;
        }
    }
}
