using System;
using System.Runtime.CompilerServices;
using System.Threading;
using static Bosk.Interop.Native;

namespace Bosk.Interop {
    /// <summary>Says where a key's value is, as one node sees it, in every tree of one blueprint version.</summary>
    sealed unsafe class KeyAddress {
        const uint SmallKinds =
            1 << BOSK_BOOLEAN | 1 << BOSK_INTEGER | 1 << BOSK_NUMBER | 1 << BOSK_VECTOR | 1 << BOSK_HANDLE;

        public readonly ulong Key;
        public readonly uint Node;
        /// <summary>Has a bit for each kind of value that the key takes without fail.</summary>
        public readonly uint SureKinds;

        readonly bosk_value* shared;
        readonly uint offset, link;

        /// <param name="address">It is all zeroes if the blueprint does not name the key.</param>
        public KeyAddress(ulong key, uint node, bosk_key_address address) {
            Key = key;
            Node = node;
            shared = address.shared;
            offset = address.offset;
            link = address.link;
            if (offset != 0 && link == 0)
                SureKinds = address.type == BOSK_NULL ? SmallKinds : SmallKinds & 1u << (int)address.type;
        }

        /// <summary>Returns the key's value for a tree, or null if only C can find it.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bosk_value* ValueIn(byte* block) {
            if (link != 0 && *(bosk_value**)(block + link) != null)
                return *(bosk_value**)(block + link);
            return offset != 0 ? (bosk_value*)(block + offset) : shared;
        }
    }

    /// <summary>Joins a <see cref="BoardKey"/>, as the host last gave it, to all that a queued write needs.</summary>
    sealed class WrittenKey {
        public string Name;
        public ulong Given; // This is the BoardKey's own Handle, which may be only a hash.
        public ulong Key;
        public uint SureKinds;
    }

    /// <summary>
    /// Caches the addresses of one blueprint version's keys. Workers share it, so adding takes a lock, and what has
    /// been added never changes.
    /// </summary>
    sealed unsafe class KeyAddresses {
        public const int WrittenCount = 32;
        // Keys that are made up at run time must not fill the memory. Those beyond this many are left to C.
        const int MostAddresses = 1 << 14;

        static readonly KeyAddress Unknown = new KeyAddress(0, 0, default(bosk_key_address));
        static readonly WrittenKey Unwritten = new WrittenKey();

        /// <summary>Holds keys by the low bits of their Given. Only the forest's own thread uses it.</summary>
        public readonly WrittenKey[] Written = new WrittenKey[WrittenCount];

        readonly Forest forest;
        readonly ulong blueprint;
        readonly object gate = new object();
        KeyAddress[] table = new KeyAddress[8]; // The table is probed linearly, and is at most half full.
        int count;

        public KeyAddresses(Forest forest, ulong blueprint) {
            this.forest = forest;
            this.blueprint = blueprint;
            Array.Fill(Written, Unwritten);
        }

        /// <summary>Finds a key as a node sees it, or with node 0 as the host does.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public KeyAddress Find(ulong key, uint node) {
            KeyAddress[] known = table;
            KeyAddress first = known[Hash(key, node) & (known.Length - 1)];
            return first != null && first.Key == key && first.Node == node ? first : Search(key, node);
        }

        /// <summary>Puts a key among the written ones, and returns the kinds that it takes without fail.</summary>
        public uint NoteWrite(BoardKey given, ulong key) {
            uint sureKinds = Find(key, 0).SureKinds;
            if (sureKinds == 0)
                return 0;
            int place = (int)given.Handle & (WrittenCount - 1);
            WrittenKey written = Written[place] != Unwritten ? Written[place] : Written[place] = new WrittenKey();
            written.Name = given.Name;
            written.Given = given.Handle;
            written.Key = key;
            return written.SureKinds = sureKinds;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        static int Hash(ulong key, uint node) => (int)key + 37 * (int)node;

        /// <summary>Returns the place that has this key's address, or else the empty place where it belongs.</summary>
        static int PlaceOf(KeyAddress[] known, ulong key, uint node) {
            for (int place = Hash(key, node); ; place++) {
                KeyAddress address = known[place &= known.Length - 1];
                if (address == null || (address.Key == key && address.Node == node))
                    return place;
            }
        }

        KeyAddress Search(ulong key, uint node) {
            KeyAddress[] known = table;
            KeyAddress address = known[PlaceOf(known, key, node)];
            // Another worker may just have filled the empty place with another key.
            if (address != null && address.Key == key && address.Node == node)
                return address;
            return count < MostAddresses ? Add(key, node) : Unknown;
        }

        KeyAddress Add(ulong key, uint node) {
            bosk_key_address found;
            bool isNamed = bosk_address_key(forest.Pointer, blueprint, node, key, &found) != 0;
            var address = new KeyAddress(key, node, isNamed ? found : default(bosk_key_address));
            lock (gate) {
                if (2 * ++count > table.Length)
                    Grow();
                Volatile.Write(ref table[PlaceOf(table, key, node)], address);
            }
            return address;
        }

        void Grow() {
            var larger = new KeyAddress[2 * table.Length];
            foreach (KeyAddress address in table)
                if (address != null)
                    larger[PlaceOf(larger, address.Key, address.Node)] = address;
            Volatile.Write(ref table, larger);
        }
    }
}
