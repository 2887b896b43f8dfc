using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// A blackboard holds the keys of a forest, a tree or a group of trees. An unset key is null, and setting null
    /// removes one.
    /// </summary>
    public unsafe class Blackboard {
        // Finding a tree's block takes two calls, which do not pay if some tree moves before the board is next used.
        const int CallsBeforeFinding = 4;

        internal ulong Handle;

        // A tree's board reads keys in place, in the block that holds the tree's state.
        readonly BehaviorTree tree;
        KeyAddresses addresses; // These are null while the block is not known.
        byte* block;
        uint moves; // The block, and the count of calls, hold while the batch has this count of moves.
        int calls;

        internal Blackboard(Forest forest, ulong handle, BehaviorTree tree = null) {
            Forest = forest;
            Handle = handle;
            this.tree = tree;
        }

        public Forest Forest { get; }

        public Value this[BoardKey key] {
            get => Get(key);
            set => Set(key, value);
        }

        public Value Get(BoardKey key) {
            bosk_value room;
            Value value = Forest.Receive(Read(Forest.HandleOf(key), &room));
            GC.KeepAlive(this); // The finalizer must not free the forest while its memory is being read.
            return value;
        }

        /// <summary>Returns a key's value, or throws with the key's name if the value is not of this kind.</summary>
        public Value Get(BoardKey key, ValueKind kind) {
            bosk_value room;
            Value value = Forest.Receive(Read(Forest.HandleOf(key), kind, &room));
            GC.KeepAlive(this);
            return value;
        }

        public bool GetBool(BoardKey key) => ReadBits(Forest.HandleOf(key), ValueKind.Boolean) != 0;
        public int GetInt(BoardKey key) => checked((int)ReadBits(Forest.HandleOf(key), ValueKind.Integer));
        public float GetFloat(BoardKey key) =>
            (float)BitConverter.Int64BitsToDouble(ReadBits(Forest.HandleOf(key), ValueKind.Number));
        public string GetString(BoardKey key) => Get(key, ValueKind.String).AsString();

        public void Set(BoardKey key, Value value) {
            // Outside hooks, a write that cannot fail is only queued.
            WriteQueue writes = Forest.Writes;
            if (moves == writes.Moves && addresses != null) {
                WrittenKey written = addresses.Written[(int)key.Handle & (KeyAddresses.WrittenCount - 1)];
                if ((object)written.Name == (object)key.Name && written.Given == key.Handle &&
                    (written.SureKinds >> (int)value.Tag & 1) != 0) {
                    writes.Add(Handle, written.Key, value.Bits, value.Tag);
                    return;
                }
            }
            WriteSlowly(ref key, ref value);
        }

        /// <summary>Returns false if the key was declared with a type that the value cannot be converted to.</summary>
        public bool CanSet(BoardKey key, Value value) =>
            bosk_can_set(Forest.Pointer, Handle, Forest.HandleOf(key), Forest.Marshaller.Send(value)) == BOSK_OK;

        public bool Has(BoardKey key) => bosk_has(Forest.Pointer, Handle, Forest.HandleOf(key)) != 0;
        public void Remove(BoardKey key) => Forest.Check(bosk_remove(Forest.Pointer, Handle, Forest.HandleOf(key)));

        /// <summary>Removes every key. A tree's own board gets back the defaults and constants of its file.</summary>
        public void Clear() => Forest.Check(bosk_clear(Forest.Pointer, Handle));

        /// <summary>
        /// Lists the keys that are set. A tree's board lists those that it holds itself and that are not private.
        /// </summary>
        public IReadOnlyList<BoardKey> ListKeys() {
            uint count;
            Forest.Check(bosk_list_keys(Forest.Pointer, Handle, null, 0, &count));
            var handles = new ulong[count];
            fixed (ulong* first = handles)
                Forest.Check(bosk_list_keys(Forest.Pointer, Handle, first, count, &count));
            return Array.ConvertAll(handles, Forest.KeyOf);
        }

        /// <summary>Sends a signal to the tree, or all the trees, that this board belongs to.</summary>
        public void Send(BoardKey signal, Value value = default) =>
            Forest.Finish(bosk_signal(Forest.Pointer, Handle, Forest.HandleOf(signal), Forest.Marshaller.Send(value)));

        /// <summary>
        /// Sends a signal from any thread. It arrives when the next update begins, unless the board has gone by then.
        /// </summary>
        public void Post(BoardKey signal, Value value = default) => Forest.Inbox.Post(Handle, signal, value);

        /// <summary>Sets a key for each member of a JSON object. If any is refused, no key changes.</summary>
        public void FromJson(string json) {
            byte* text = Forest.Marshaller.Send(json, out uint length);
            Forest.Check(bosk_board_from_json(Forest.Pointer, Handle, text, length));
        }

        public string ToJson() => Forest.ReceiveDocument((buffer, capacity, length) =>
            bosk_board_to_json(Forest.Pointer, Handle, buffer, capacity, length));

        internal void ForgetBlock() {
            addresses = null;
            calls = 0;
        }

        /// <summary>Notes a use of the board that had to cross to C, and finds the block after a few.</summary>
        void CountCall() {
            if (tree == null || !Forest.IsOnOneThread)
                return;
            if (moves != Forest.Dispatcher.Batch->moves) {
                moves = Forest.Dispatcher.Batch->moves;
                ForgetBlock();
            }
            if (calls == CallsBeforeFinding || ++calls < CallsBeforeFinding || tree.IsDestroyed)
                return;
            bosk_tree_info info;
            Forest.Check(bosk_inspect_tree(Forest.Pointer, Handle, &info));
            block = bosk_tree_block(Forest.Pointer, Handle);
            addresses = Forest.KeyAddressesOf(info.blueprint);
        }

        /// <summary>Returns a key's value where it lies, or null if C must be asked, as it is on workers.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        bosk_value* InPlace(ulong key) {
            if (addresses == null || !Forest.IsOnOneThread || moves != Forest.Dispatcher.Batch->moves)
                return null;
            Forest.Writes.Flush();
            return addresses.Find(key, 0).ValueIn(block);
        }

        bosk_value* Read(ulong key, bosk_value* room) {
            bosk_value* value = InPlace(key);
            if (value != null)
                return value;
            Forest.Check(bosk_get(Forest.Pointer, Handle, key, room));
            CountCall();
            return room;
        }

        bosk_value* Read(ulong key, ValueKind kind, bosk_value* room) {
            bosk_value* value = InPlace(key);
            if (value != null && value->type == (uint)kind && kind != ValueKind.Null)
                return value;
            Forest.Check(bosk_get_as(Forest.Pointer, Handle, key, (uint)kind, room));
            CountCall();
            return room;
        }

        long ReadBits(ulong key, ValueKind kind) {
            bosk_value room;
            long bits = Read(key, kind, &room)->@as.integer;
            GC.KeepAlive(this);
            return bits;
        }

        void WriteSlowly(ref BoardKey key, ref Value value) {
            ulong handle = Forest.HandleOf(key);
            if (moves == Forest.Writes.Moves && addresses != null &&
                (addresses.NoteWrite(key, handle) >> (int)value.Tag & 1) != 0) {
                Forest.Writes.Add(Handle, handle, value.Bits, value.Tag);
                return;
            }
            bosk_value room;
            Forest.Check(bosk_set(Forest.Pointer, Handle, handle, Forest.Send(value, &room)));
            CountCall();
        }
    }

    /// <summary>A shared board serves a group of trees, such as a squad. Disposing of it detaches them.</summary>
    public sealed unsafe class SharedBlackboard : Blackboard, IDisposable {
        internal SharedBlackboard(Forest forest, ulong handle) : base(forest, handle) { }

        /// <summary>
        /// A board keeps its id in a restored forest, where <see cref="Forest.BlackboardOf"/> finds it.
        /// </summary>
        public ulong Id => Handle;

        public void Dispose() {
            if (Forest.IsDisposed)
                return;
            int status = bosk_board_destroy(Forest.Pointer, Handle);
            if (status != BOSK_STALE)
                Forest.Check(status);
            Forest.Boards.Remove(Handle);
        }
    }
}
