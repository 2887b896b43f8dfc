using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using static System.FormattableString;

namespace Bosk {
    /// <summary>A value is what a key, a parameter or a signal holds.</summary>
    public readonly struct Value : IEquatable<Value> {
        internal readonly object Reference;
        internal readonly long Bits; // A vector has its x and y in these bits, as it has in C.
        // The kind is the tag's low half, and a vector's z its high half. With two fields, Mono would stall whenever
        // it copied a value that it had only just made.
        internal readonly long Tag;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal Value(long tag, long bits, object reference) {
            Tag = tag;
            Bits = bits;
            Reference = reference;
        }

        /// <summary>Leaves the reference alone, as Mono has a write barrier even for storing null.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal Value(long tag, long bits) : this() {
            Tag = tag;
            Bits = bits;
        }

        public ValueKind Kind => (ValueKind)(int)Tag;
        public bool IsNull => Kind == ValueKind.Null;

        public static Value Null => default;
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static implicit operator Value(bool truth) => new Value((long)ValueKind.Boolean, truth ? 1 : 0);
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static implicit operator Value(long integer) => new Value((long)ValueKind.Integer, integer);
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static implicit operator Value(double number) =>
            new Value((long)ValueKind.Number, BitConverter.DoubleToInt64Bits(number));
        public static implicit operator Value(string text) => Of(ValueKind.String, text);

        public static Value Vector(float x, float y, float z) => new Value(
            (long)BitConverter.SingleToInt32Bits(z) << 32 | (long)ValueKind.Vector,
            (long)BitConverter.SingleToInt32Bits(y) << 32 | (uint)BitConverter.SingleToInt32Bits(x));

        /// <summary>
        /// Makes a handle, a number that means what you want. <see cref="ObjectTable"/> makes them for objects.
        /// </summary>
        public static Value Handle(ulong handle) => new Value((long)ValueKind.Handle, (long)handle);

        public static Value List(params Value[] items) => Of(ValueKind.List, items);

        /// <summary>Makes a draft's parameter come from a key.</summary>
        public static Value FromKey(string name) => Of(ValueKind.FromKey, name);

        /// <summary>Makes a draft's parameter come from an expression.</summary>
        public static Value FromExpression(string text) => Of(ValueKind.FromExpression, text);

        internal float Z => BitConverter.Int32BitsToSingle((int)(Tag >> 32));

        static Value Of(ValueKind kind, object reference) =>
            reference == null ? Null : new Value((long)kind, 0, reference);

        // The As methods throw for a value of another kind, but integers and whole numbers stand in for each other.

        public bool AsBool() => BitsOf(ValueKind.Boolean) != 0;
        public int AsInt() => checked((int)AsLong());
        public long AsLong() => Kind == ValueKind.Number && AsDouble() % 1 == 0 ? checked((long)AsDouble())
            : BitsOf(ValueKind.Integer);
        public float AsFloat() => (float)AsDouble();
        public double AsDouble() =>
            Kind == ValueKind.Integer ? Bits : BitConverter.Int64BitsToDouble(BitsOf(ValueKind.Number));
        public string AsString() => Reference as string ?? throw WrongKind(ValueKind.String);
        public ulong AsHandle() => (ulong)BitsOf(ValueKind.Handle);
        public IReadOnlyList<Value> AsList() => Reference as Value[] ?? throw WrongKind(ValueKind.List);

        public (float x, float y, float z) AsVector() =>
            (BitConverter.Int32BitsToSingle((int)BitsOf(ValueKind.Vector)),
                BitConverter.Int32BitsToSingle((int)(Bits >> 32)), Z);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        long BitsOf(ValueKind kind) => Kind == kind ? Bits : throw WrongKind(kind);

        BoskException WrongKind(ValueKind wanted) =>
            new BoskException(IsNull ? BoskError.NotSet : BoskError.WrongType,
                $"Expected a value of kind {wanted}, but it is {this}.");

        /// <summary>
        /// Compares kind and content exactly. <see cref="Forest.AreEqual"/> compares as expressions do.
        /// </summary>
        public bool Equals(Value other) => Kind == other.Kind && Bits == other.Bits && Z.Equals(other.Z) &&
            (Kind == ValueKind.List ? AreEqual((Value[])Reference, (Value[])other.Reference)
                : Equals(Reference, other.Reference));

        internal static bool AreEqual(Value[] left, Value[] right) {
            int same = 0;
            while (same < left.Length && same < right.Length && left[same] == right[same])
                same++;
            return same == left.Length && same == right.Length;
        }

        public override bool Equals(object obj) => obj is Value other && Equals(other);
        public override int GetHashCode() =>
            Bits.GetHashCode() ^ (Reference is string ? Reference.GetHashCode() : (int)Kind);
        public static bool operator ==(Value left, Value right) => left.Equals(right);
        public static bool operator !=(Value left, Value right) => !left.Equals(right);

        public override string ToString() {
            switch (Kind) {
                case ValueKind.Null: return "null";
                case ValueKind.Boolean: return AsBool() ? "true" : "false";
                case ValueKind.Integer: return Invariant($"{Bits}");
                case ValueKind.Number: return Invariant($"{AsDouble()}");
                case ValueKind.String: return $"\"{Reference}\"";
                case ValueKind.Vector: return Invariant($"({AsVector().x}, {AsVector().y}, {Z})");
                case ValueKind.Handle: return Invariant($"handle {AsHandle()}");
                case ValueKind.List: return $"[{string.Join(", ", AsList())}]";
                default: return $"{{{Reference}}}";
            }
        }
    }
}
