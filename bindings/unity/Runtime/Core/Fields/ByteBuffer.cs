using System;
using System.Runtime.CompilerServices;

namespace Bosk {
    /// <summary>
    /// Collects the bytes of one node's record. Numbers are unsigned LEB128, as in the rest of a snapshot.
    /// </summary>
    sealed unsafe class ByteBuffer {
        public byte[] Bytes = new byte[256];
        public int Count;

        /// <summary>Makes room for some bytes at the end, and returns their place.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public int Extend(int size) {
            int place = Count;
            if (size >= Bytes.Length - place)
                Array.Resize(ref Bytes, checked(2 * (place + size)));
            Count = place + size;
            return place;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Add(byte value) {
            int place = Extend(1);
            Bytes[place] = value;
        }

        public void Add(void* bytes, int size) {
            int place = Extend(size);
            fixed (byte* start = &Bytes[place])
                FieldMemory.Copy((byte*)bytes, start, size);
        }

        public void AddNumber(ulong number) {
            int place = Extend(10);
            byte[] bytes = Bytes;
            for (; number >= 0x80; number >>= 7)
                bytes[place++] = (byte)(number | 0x80);
            bytes[place] = (byte)number;
            Count = place + 1;
        }

        public void AddNumber(int number) => AddNumber((ulong)(uint)number);

        /// <summary>Each UTF-16 unit is a number, as UTF-8 would spoil a lone surrogate.</summary>
        public void AddText(string text) {
            AddNumber(text.Length);
            foreach (char unit in text) {
                if (unit < 0x80)
                    Add((byte)unit);
                else
                    AddNumber((ulong)unit);
            }
        }

        /// <summary>Takes back the bytes from a place on, and returns their hash.</summary>
        public ulong TakeHash(int from) {
            ulong hash = 0;
            for (int i = from; i < Count; i++)
                hash = Mix(hash, Bytes[i]);
            Count = from;
            return hash;
        }

        public static ulong Mix(ulong hash, ulong number) {
            hash = (hash + number + 1) * 0x9E3779B97F4A7C15;
            return hash ^ hash >> 29;
        }
    }

    /// <summary>Reads what a <see cref="ByteBuffer"/> collected. Bytes that end too soon throw.</summary>
    sealed unsafe class ByteReader {
        byte* at, end;

        public long Left => end - at;

        public static BoskException Damaged() =>
            new BoskException(BoskError.BadSnapshot, "The node's saved fields are damaged, or of a later version.");

        public void Begin(byte* bytes, uint size) {
            at = bytes;
            end = bytes + size;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public byte* Take(long size) {
            if (size > end - at)
                throw Damaged();
            at += size;
            return at - size;
        }

        public byte TakeByte() => *Take(1);

        public ulong TakeNumber() {
            ulong number = 0;
            for (int shift = 0; ; shift += 7) {
                byte next = TakeByte();
                number |= (ulong)(next & 0x7F) << shift;
                if (next < 0x80)
                    return number;
            }
        }

        /// <summary>Reads a count of things that take at least a byte each.</summary>
        public int TakeCount() {
            ulong count = TakeNumber();
            return count <= (ulong)Left ? (int)count : throw Damaged();
        }

        public string TakeText() {
            var units = new char[TakeCount()];
            for (int i = 0; i < units.Length; i++)
                units[i] = (char)TakeNumber();
            return new string(units);
        }
    }
}
