using System;
using System.Collections.Generic;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// A blackboard holds the keys of a forest, a tree or a group of trees. An unset key is null, and setting null
    /// removes one.
    /// </summary>
    public unsafe class Blackboard {
        internal ulong Handle;

        internal Blackboard(Forest forest, ulong handle) {
            Forest = forest;
            Handle = handle;
        }

        public Forest Forest { get; }

        public Value this[BoardKey key] {
            get => Get(key);
            set => Set(key, value);
        }

        public Value Get(BoardKey key) {
            bosk_value value;
            Forest.Check(bosk_get(Forest.Pointer, Handle, Forest.HandleOf(key), &value));
            return Forest.Receive(&value);
        }

        /// <summary>Returns a key's value, or throws with the key's name if the value is not of this kind.</summary>
        public Value Get(BoardKey key, ValueKind kind) {
            bosk_value value;
            Forest.Check(bosk_get_as(Forest.Pointer, Handle, Forest.HandleOf(key), (uint)kind, &value));
            return Forest.Receive(&value);
        }

        public bool GetBool(BoardKey key) => Get(key, ValueKind.Boolean).AsBool();
        public int GetInt(BoardKey key) => Get(key, ValueKind.Integer).AsInt();
        public float GetFloat(BoardKey key) => Get(key, ValueKind.Number).AsFloat();
        public string GetString(BoardKey key) => Get(key, ValueKind.String).AsString();

        public void Set(BoardKey key, Value value) {
            bosk_value room;
            Forest.Check(bosk_set(Forest.Pointer, Handle, Forest.HandleOf(key), Forest.Send(value, &room)));
        }

        /// <summary>Returns false if the key was declared with a type that the value cannot be converted to.</summary>
        public bool CanSet(BoardKey key, Value value) =>
            bosk_can_set(Forest.Pointer, Handle, Forest.HandleOf(key), Forest.Marshaller.Send(value)) == BOSK_OK;

        public bool Has(BoardKey key) => bosk_has(Forest.Pointer, Handle, Forest.HandleOf(key)) != 0;
        public void Remove(BoardKey key) => Forest.Check(bosk_remove(Forest.Pointer, Handle, Forest.HandleOf(key)));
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
