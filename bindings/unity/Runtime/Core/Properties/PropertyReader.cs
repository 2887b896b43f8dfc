using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using static Bosk.FieldMemory;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>Reads one property from the objects of one class, without making garbage.</summary>
    sealed unsafe class PropertyReader {
        const BindingFlags Declared = BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public |
            BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        public readonly Type Owner;
        public readonly AgentPropertyAttribute Settings;
        public readonly string Name;
        public readonly ValueKind Kind;
        /// <summary>The members of an enum, separated by '|', or null.</summary>
        public readonly string Choices;
        /// <summary>The marked member is null if the property is a function.</summary>
        public readonly MemberInfo Member;
        /// <summary>The type of the field at <see cref="Offset"/>. It is Empty if there is no field.</summary>
        public readonly TypeCode Code;
        public readonly int Offset;

        readonly Func<object, Value> getter;
        readonly long[] members; // The values of an enum, in the order of its choices.

        public PropertyReader(Type owner, AgentPropertyAttribute settings, ValueKind kind, Func<object, Value> getter) {
            Owner = owner;
            Settings = settings;
            Name = settings.Name ?? "";
            Kind = kind;
            this.getter = getter;
        }

        PropertyReader(MemberInfo member) {
            Member = member;
            Owner = member.DeclaringType;
            Settings = member.GetCustomAttribute<AgentPropertyAttribute>(false);
            Name = Settings.Name ?? Parameter.LowerFirst(member.Name);
            var property = member as PropertyInfo;
            FieldInfo field = member as FieldInfo ?? BackingFieldOf(property);
            if (Owner.IsValueType || Owner.ContainsGenericParameters || (field?.IsStatic ??
                (property.GetMethod?.IsStatic != false || property.GetIndexParameters().Length > 0)))
                throw Refusal("it is not a field or a getter of each object of a class");
            Type type = field?.FieldType ?? property.PropertyType;
            if (type.IsEnum && !type.IsDefined(typeof(FlagsAttribute), false)) {
                object[] values = Enum.GetValues(type).Cast<object>().Distinct().ToArray();
                Choices = string.Join("|", values.Select(value => Parameter.LowerFirst(value.ToString())));
                members = Array.ConvertAll(values, BitsOf);
            }
            Type plain = type.IsEnum ? Enum.GetUnderlyingType(type) : type;
            uint kind = members != null ? BOSK_STRING : Parameter.TypeOf(plain);
            if (kind >= BOSK_HANDLE)
                throw Refusal($"it is a {type.Name}");
            Kind = (ValueKind)kind;
            if (field == null) {
                getter = Getters.Of(property.GetMethod, plain);
                return;
            }
            Code = Type.GetTypeCode(plain);
            Offset = OffsetOf(field);
        }

        /// <summary>A class whose members need a missing assembly can be no agent.</summary>
        public static bool DeclaresAny(Type type) {
            try {
                return MarkedIn(type).Any();
            } catch (Exception cause) when (cause is TypeLoadException || cause is IOException) {
                return false;
            }
        }

        /// <summary>Makes a reader for each marked member of a class and of its base classes.</summary>
        public static List<PropertyReader> AllOf(Type type) {
            var readers = new List<PropertyReader>();
            for (Type each = type ?? throw new ArgumentNullException(nameof(type)); each != null; each = each.BaseType)
                readers.AddRange(MarkedIn(each).Select(member => new PropertyReader(member)));
            return readers.Count > 0 ? readers
                : throw new ArgumentException($"{type.Name} has no member that is marked [AgentProperty].");
        }

        /// <summary>Gives the value as C takes it, so the member of an enum is its position, or -1.</summary>
        public Value Read(object owner) {
            Value value = getter != null ? getter(owner) : ReadField(owner);
            if (members == null)
                return value;
            int position = members.Length - 1;
            while (position >= 0 && members[position] != value.Bits)
                position--;
            return position;
        }

        /// <summary>Reads a float or a double from the fields of an object that is pinned.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public double NumberIn(byte* fields) =>
            Code == TypeCode.Double ? *(double*)(fields + Offset) : *(float*)(fields + Offset);

        /// <summary>Gives the number that comparisons use, or NaN if C is to find out what is wrong.</summary>
        public double Compared(object owner) {
            try {
                Value value = Read(owner);
                bool isWhole = value.Kind == ValueKind.Integer && Kind != ValueKind.Boolean;
                return isWhole || (value.Kind == Kind && Kind == ValueKind.Boolean) ? value.Bits
                    : value.Kind == Kind && Kind == ValueKind.Number ? value.AsDouble() : double.NaN;
            } catch (Exception) { // The getter throws again when its value is given, and that is reported.
                return double.NaN;
            }
        }

        Value ReadField(object owner) {
            if (Code == TypeCode.String)
                return (string)ReferenceAt(owner, Offset);
            fixed (byte* start = &BytesOf(owner).First) {
                void* at = start + Offset;
                switch (Code) {
                    case TypeCode.Boolean: return *(bool*)at;
                    case TypeCode.SByte: return *(sbyte*)at;
                    case TypeCode.Byte: return *(byte*)at;
                    case TypeCode.Int16: return *(short*)at;
                    case TypeCode.UInt16: return *(ushort*)at;
                    case TypeCode.Int32: return *(int*)at;
                    case TypeCode.UInt32: return *(uint*)at;
                    case TypeCode.Int64: case TypeCode.UInt64: return *(long*)at;
                    case TypeCode.Single: return *(float*)at;
                    case TypeCode.Double: return *(double*)at;
                }
                if (Kind == ValueKind.Vector)
                    return Value.Vector(((float*)at)[0], ((float*)at)[1], ((float*)at)[2]);
                return new Value(*(long*)((byte*)at + ValueLayout.Tag), *(long*)((byte*)at + ValueLayout.Bits),
                    ReferenceAt(owner, Offset + ValueLayout.Reference));
            }
        }

        static IEnumerable<MemberInfo> MarkedIn(Type type) =>
            type.GetFields(Declared).Concat<MemberInfo>(type.GetProperties(Declared))
                .Where(member => member.IsDefined(typeof(AgentPropertyAttribute), false))
                .OrderBy(member => member.Name, StringComparer.Ordinal);

        /// <summary>An automatic property that nothing can override is as good as its field.</summary>
        static FieldInfo BackingFieldOf(PropertyInfo property) {
            MethodInfo method = property.GetMethod;
            return method != null && (!method.IsVirtual || method.IsFinal) &&
                method.IsDefined(typeof(CompilerGeneratedAttribute), false)
                ? property.DeclaringType.GetField($"<{property.Name}>k__BackingField", Declared) : null;
        }

        static long BitsOf(object member) => Type.GetTypeCode(member.GetType()) == TypeCode.UInt64
            ? (long)Convert.ToUInt64(member, null) : Convert.ToInt64(member, null);

        ArgumentException Refusal(string cause) =>
            new ArgumentException($"{Owner.Name}.{Member.Name} cannot be a property, as {cause}.");

        static class ValueLayout {
            public static readonly int Reference = Of(nameof(Value.Reference)), Bits = Of(nameof(Value.Bits)),
                Tag = Of(nameof(Value.Tag));

            static int Of(string field) => OffsetOf(typeof(Value).GetField(field, Declared));
        }
    }
}
