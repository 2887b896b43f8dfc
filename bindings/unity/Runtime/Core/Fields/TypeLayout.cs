using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Bosk {
    /// <summary>A form is the way in which the values of a type are saved.</summary>
    enum Form {
        /// <summary>A bool, a character, a number or an enum.</summary>
        Primitive,
        /// <summary>A decimal or a fixed buffer, whose bytes are saved as they are.</summary>
        Bytes,
        Pointer,
        Value,
        Key,
        Ticket,
        Nullable,
        Struct,
        Text,
        Array,
        Collection,
        /// <summary>A class whose objects belong to the node that holds them, and are saved by their fields.</summary>
        Data,
        /// <summary>
        /// An iterator or a closure, whose fields mean something only to the code that it was made for.
        /// </summary>
        Generated,
        Delegate,
        /// <summary>A class of the engine's, or a blueprint. The game loads these itself.</summary>
        Engine,
        Other,
    }

    /// <summary>Holds what saving needs to know of a type. All forests and threads share it.</summary>
    sealed class TypeLayout {
        static readonly ConcurrentDictionary<Type, TypeLayout> Known = new ConcurrentDictionary<Type, TypeLayout>();

        public readonly Type Type;
        public readonly Form Form;
        public readonly TypeCode Code;
        public readonly bool IsReference, IsEnum;
        public readonly CollectionType Collection;
        /// <summary>
        /// A checkpoint copies the fields of such an object. That includes some that a snapshot cannot hold, as their
        /// fields differ from one runtime to the next.
        /// </summary>
        public readonly bool IsCopied;
        /// <summary>
        /// A checkpoint cannot tell who owns such an object in a coroutine's local, so it only watches for changes.
        /// </summary>
        public readonly bool IsWatched;
        /// <summary>Only a list's enumerator keeps its place in a collection that has been filled anew.</summary>
        public readonly bool IsPlaceInCollection;
        /// <summary>The type is an engine's class, or a collection of nothing else.</summary>
        public readonly bool IsEngine;

        // These are worked out at their first use, as a type may contain itself. A race only does the work twice.
        Member[] members;
        TypeLayout item;
        CopyPlan plan;
        int size, firstItem;
        uint nameHash;

        TypeLayout(Type type) {
            Type = type;
            Code = Type.GetTypeCode(type);
            IsReference = !type.IsValueType && !type.IsPointer;
            IsEnum = type.IsEnum;
            Collection = CollectionType.Of(type);
            Form = Collection != null ? Form.Collection : IsReference ? FormOfClass(type) : FormOfStruct(type);
            IsCopied = Form == Form.Other ? IsStateOfLibrary(type) || typeof(IEnumerator).IsAssignableFrom(type)
                : Form == Form.Struct || (Form >= Form.Array && Form <= Form.Generated);
            IsWatched = Form == Form.Other && !IsCopied && !Member.HierarchyOf(type).Exists(ancestor =>
                ancestor.Assembly == typeof(Node).Assembly || IsIn(ancestor, "System.Threading") ||
                IsIn(ancestor, "System.Reflection"));
            IsPlaceInCollection = IsStateOfLibrary(type) && typeof(IEnumerator).IsAssignableFrom(type) &&
                !CollectionType.IsListEnumerator(type);
            IsEngine = Form == Form.Engine || (Form == Form.Array && Item.IsEngine) ||
                (Form == Form.Collection && Collection.Columns.All(column => Of(column).IsEngine));
        }

        /// <summary>Lists the fields that are saved.</summary>
        public Member[] Members => members ?? (members = Member.ListOf(Member.FieldsOf(Type).Where(Member.IsState)));

        /// <summary>Gives the layout of an array's items, or of what a nullable holds.</summary>
        public TypeLayout Item => item ?? (item = Of(Nullable.GetUnderlyingType(Type) ?? Type.GetElementType()));

        /// <summary>Says how to copy an object or a box of this type, or each item of an array.</summary>
        public CopyPlan Plan => plan ?? (plan = Form == Form.Array ? new CopyPlan(Item) : new CopyPlan(Members));

        public int Size => size != 0 ? size : size = FieldMemory.SizeOf(Type);

        /// <summary>Gives the offset of an array's first item.</summary>
        public int FirstItem => firstItem != 0 ? firstItem : firstItem = FieldMemory.OffsetOf(
            Array.CreateInstance(Item.Type, Enumerable.Repeat(1, Type.GetArrayRank()).ToArray()), 0);

        public uint NameHash => nameHash != 0 ? nameHash : nameHash = (uint)CodeIdentity.HashOfName(Type);

        /// <summary>Nothing in such a value can change once a readonly field holds it.</summary>
        public bool IsImmutable => Form == Form.Struct ? Members.All(member => member.Layout.IsImmutable)
            : Form == Form.Nullable ? Item.IsImmutable
            : (Form <= Form.Text && Form != Form.Pointer) || Form == Form.Delegate || Form == Form.Engine ||
                Type == typeof(Wait);

        public static TypeLayout Of(Type type) =>
            Known.TryGetValue(type, out TypeLayout layout) ? layout : Known.GetOrAdd(type, new TypeLayout(type));

        public static bool IsOfLibrary(Type type) => IsIn(type, "System") || IsIn(type, "Microsoft");

        /// <summary>The engine's types are known by name, so that this assembly need not refer to them.</summary>
        public static bool IsOfEngine(Type type) => IsIn(type, "UnityEngine");

        public int OffsetOf(string member) => Array.Find(Members, each => each.Name == member).Offset;

        /// <summary>Tells whether the type alone shows that each of its values can be saved.</summary>
        public bool IsAlwaysPlain(List<Type> met) {
            if (met.Contains(Type))
                return true;
            met.Add(Type);
            switch (Form) {
                case Form.Struct:
                    return !IsPlaceInCollection && Members.All(member => member.Layout.IsAlwaysPlain(met));
                case Form.Nullable:
                case Form.Array: return Item.IsAlwaysPlain(met);
                case Form.Collection: return Collection.Columns.All(each => Of(each).IsAlwaysPlain(met));
                default: return Form <= Form.Text && Form != Form.Pointer;
            }
        }

        static bool IsIn(Type type, string space) =>
            (type.Namespace + ".").StartsWith(space + ".", StringComparison.Ordinal);

        static Form FormOfStruct(Type type) {
            if (type.IsPointer || type == typeof(IntPtr) || type == typeof(UIntPtr)) return Form.Pointer;
            if (type.IsPrimitive || type.IsEnum) return Form.Primitive;
            if (type == typeof(decimal) || type.IsDefined(typeof(UnsafeValueTypeAttribute), false)) return Form.Bytes;
            if (type == typeof(Value)) return Form.Value;
            if (type == typeof(BoardKey)) return Form.Key;
            if (type == typeof(Ticket)) return Form.Ticket;
            return Nullable.GetUnderlyingType(type) != null ? Form.Nullable : Form.Struct;
        }

        static Form FormOfClass(Type type) {
            if (type == typeof(string)) return Form.Text;
            if (type.IsArray) return Form.Array;
            if (typeof(Delegate).IsAssignableFrom(type)) return Form.Delegate;
            Type[] ancestors = Member.HierarchyOf(type).Where(ancestor => ancestor != typeof(object)).ToArray();
            if (type == typeof(Blueprint) || ancestors.Any(IsOfEngine)) return Form.Engine;
            if (ancestors.Any(IsOfLibrary) || ancestors.Length == 0 || ancestors[0] == typeof(Node)) return Form.Other;
            if (CodeIdentity.IsGenerated(type) && type.IsNested) return Form.Generated;
            return type.IsSerializable || typeof(Node).IsAssignableFrom(type.DeclaringType) ? Form.Data : Form.Other;
        }

        /// <summary>
        /// Finds the inner parts of collections, and the random generator that coroutines often keep.
        /// </summary>
        static bool IsStateOfLibrary(Type type) => type.Namespace == typeof(List<>).Namespace ||
            type == typeof(Random) || type.DeclaringType == typeof(Random);
    }
}
