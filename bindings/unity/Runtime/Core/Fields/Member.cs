using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Bosk {
    /// <summary>A member is a field that is saved.</summary>
    sealed class Member {
        public const BindingFlags Declared = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic |
            BindingFlags.DeclaredOnly;

        public readonly FieldInfo Field;
        /// <summary>A snapshot knows the field by this name.</summary>
        public readonly string Name;
        public readonly TypeLayout Layout;
        /// <summary>
        /// This field holds a thread's id, or the count of changes to a list. Neither is the same after a load.
        /// </summary>
        public readonly bool IsOnlyCopied;

        int offset = -1;

        Member(FieldInfo field, string name) {
            Field = field;
            Name = name;
            Layout = TypeLayout.Of(field.FieldType);
            IsOnlyCopied = name == "<>l__initialThreadId" ||
                (name == "version" && CollectionType.IsListEnumerator(field.DeclaringType));
        }

        public int Offset => offset >= 0 ? offset : offset = FieldMemory.OffsetOf(Field);

        /// <summary>Lists a class and its bases, from the first base down.</summary>
        public static List<Type> HierarchyOf(Type type) {
            var hierarchy = new List<Type>();
            for (; type != null; type = type.BaseType)
                hierarchy.Insert(0, type);
            return hierarchy;
        }

        public static IEnumerable<FieldInfo> FieldsOf(Type type) =>
            HierarchyOf(type).SelectMany(ancestor => ancestor.GetFields(Declared));

        /// <summary>
        /// An event's listeners are no state. The class library marks fields NonSerialized that a copy does need.
        /// </summary>
        public static bool IsState(FieldInfo field) => TypeLayout.IsOfLibrary(field.DeclaringType) ||
            (!field.IsNotSerialized && field.DeclaringType.GetEvent(field.Name, Declared) == null);

        /// <summary>
        /// Sorts fields by name, so that their order in the source does not change a hash. Readonly ones come first, as
        /// they are loaded in place and another field may refer to the same object.
        /// </summary>
        public static Member[] ListOf(IEnumerable<FieldInfo> fields) => fields.GroupBy(NameOf)
            .SelectMany(namesakes => namesakes.Select(field => new Member(field,
                namesakes.Count() == 1 ? namesakes.Key : field.DeclaringType.Name + "." + namesakes.Key)))
            .OrderBy(member => !member.Field.IsInitOnly).ThenBy(member => member.Name, StringComparer.Ordinal)
            .ToArray();

        public override string ToString() => Field.DeclaringType.Name + "." + NameOf(Field);

        /// <summary>
        /// A property's field has the property's name. Runtimes spell their own fields in several ways.
        /// </summary>
        static string NameOf(FieldInfo field) {
            string name = field.Name;
            if (name.EndsWith(">k__BackingField", StringComparison.Ordinal))
                return name.Substring(1, name.LastIndexOf('>') - 1);
            return !TypeLayout.IsOfLibrary(field.DeclaringType) ? name
                : name.Substring(name.StartsWith("m_", StringComparison.Ordinal) ? 2 : 0).Replace("_", "")
                    .ToLowerInvariant();
        }
    }
}
