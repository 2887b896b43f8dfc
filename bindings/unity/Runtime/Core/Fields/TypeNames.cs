using System;
using System.Collections.Concurrent;
using System.IO;
using System.Linq;
using System.Reflection;

namespace Bosk {
    /// <summary>Writes the types and methods that a snapshot names, and finds them again in a later program.</summary>
    static class TypeNames {
        const int MostDepth = 32, MostRank = 32;

        static readonly ConcurrentDictionary<string, Type> Found = new ConcurrentDictionary<string, Type>();

        enum Shape : byte { Named, Generated, Generic, Array }

        /// <summary>
        /// Tells whether a node's record may name this code. Only the node's own assemblies count, so that forged bytes
        /// cannot run that of a library.
        /// </summary>
        public static bool MayName(MemberInfo code, object owner) =>
            !TypeLayout.IsOfLibrary(code.DeclaringType) &&
            (CodeIdentity.IsGenerated(code) ? CodeIdentity.Fingerprint(code) != 0 && Member.HierarchyOf(owner.GetType())
                .Exists(type => type.Assembly == code.Module.Assembly) : code.DeclaringType.IsInstanceOfType(owner));

        public static void Write(ByteBuffer bytes, Type type) {
            if (type.IsArray) {
                bytes.Add((byte)Shape.Array);
                bytes.AddNumber(type.GetArrayRank());
                Write(bytes, type.GetElementType());
            } else if (type.IsConstructedGenericType) {
                bytes.Add((byte)Shape.Generic);
                Write(bytes, type.GetGenericTypeDefinition());
                bytes.AddNumber(type.GenericTypeArguments.Length);
                foreach (Type argument in type.GenericTypeArguments)
                    Write(bytes, argument);
            } else if (type.IsNested && CodeIdentity.IsGenerated(type)) {
                bytes.Add((byte)Shape.Generated);
                WriteMember(bytes, type);
            } else {
                bytes.Add((byte)Shape.Named);
                bytes.AddText(type.FullName);
            }
        }

        public static void WriteMember(ByteBuffer bytes, MemberInfo member) {
            Write(bytes, member.DeclaringType);
            bytes.AddText(member.Name);
            bytes.AddNumber(FingerprintOf(member));
        }

        /// <summary>Returns null if the type is gone, or is generated and its code has changed.</summary>
        public static Type Read(ByteReader bytes, object owner, int depth = 0) {
            switch (depth < MostDepth ? (Shape)bytes.TakeByte() : throw ByteReader.Damaged()) {
                case Shape.Named:
                    return Find(bytes.TakeText(), owner);
                case Shape.Generated:
                    Type home = Read(bytes, owner, depth + 1);
                    return ReadMembers(bytes, owner, home?.GetNestedTypes(Member.Declared)).FirstOrDefault();
                case Shape.Array:
                    ulong rank = bytes.TakeNumber();
                    Type item = rank - 1 < MostRank ? Read(bytes, owner, depth + 1) : throw ByteReader.Damaged();
                    return Attempt(() => rank == 1 ? item?.MakeArrayType() : item?.MakeArrayType((int)rank));
                case Shape.Generic:
                    Type definition = Read(bytes, owner, depth + 1);
                    var arguments = new Type[bytes.TakeCount()];
                    for (int i = 0; i < arguments.Length; i++)
                        arguments[i] = Read(bytes, owner, depth + 1);
                    return Attempt(() => definition?.MakeGenericType(arguments));
                default:
                    throw ByteReader.Damaged();
            }
        }

        /// <summary>Returns the methods that the saved one may be, as a name can be overloaded.</summary>
        public static MethodInfo[] ReadMethods(ByteReader bytes, object owner) {
            Type home = Read(bytes, owner);
            return ReadMembers(bytes, owner, home == null ? null : CodeIdentity.MethodsOf(home));
        }

        static ulong FingerprintOf(MemberInfo member) =>
            CodeIdentity.IsGenerated(member) ? CodeIdentity.Fingerprint(member) : 0;

        /// <summary>Members that have been renumbered come after one that has the very name.</summary>
        static T[] ReadMembers<T>(ByteReader bytes, object owner, T[] candidates) where T : MemberInfo {
            string name = bytes.TakeText();
            ulong fingerprint = bytes.TakeNumber();
            return (candidates ?? Array.Empty<T>()).Where(each => (fingerprint != 0 || each.Name == name) &&
                FingerprintOf(each) == fingerprint && MayName(each, owner))
                .OrderBy(each => each.Name != name).ToArray();
        }

        static Type Find(string name, object owner) {
            Type type = Attempt(() => owner.GetType().Assembly.GetType(name));
            if (type != null || Found.TryGetValue(name, out type))
                return type;
            type = AppDomain.CurrentDomain.GetAssemblies().Select(assembly => Attempt(() => assembly.GetType(name)))
                .FirstOrDefault(each => each != null);
            return type == null ? null : Found.GetOrAdd(name, type);
        }

        static Type Attempt(Func<Type> find) {
            try {
                return find();
            } catch (Exception cause) when (cause is ArgumentException || cause is InvalidOperationException ||
                cause is TypeLoadException || cause is IOException) {
                return null;
            }
        }
    }
}
