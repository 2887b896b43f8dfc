using System;
using System.Collections.Concurrent;
using System.Linq;
using System.Reflection;

namespace Bosk {
    /// <summary>
    /// Tells whether an iterator or a lambda has the code that it had when it was saved. A fingerprint covers the IL,
    /// with names in place of its tokens, so that an edit elsewhere in the assembly leaves it as it was.
    /// </summary>
    static class CodeIdentity {
        const BindingFlags Declared = Member.Declared | BindingFlags.Static;

        static readonly ConcurrentDictionary<MemberInfo, ulong> Known = new ConcurrentDictionary<MemberInfo, ulong>();

        /// <summary>IL2CPP keeps no IL, so there the code is known to be the same only in a build of this id.</summary>
        public static string Build { get; set; }

        /// <summary>Only a compiler can give a name that starts with '&lt;'.</summary>
        public static bool IsGenerated(MemberInfo member) => member.Name[0] == '<';

        /// <summary>Returns the class in whose source an iterator or a closure was written.</summary>
        public static Type HomeOf(Type type) {
            while (TypeLayout.Of(type).Form == Form.Generated)
                type = type.DeclaringType;
            return type;
        }

        /// <summary>
        /// A compiler numbers what it generates, and any new member of the class changes those numbers.
        /// </summary>
        public static string StableName(MemberInfo member) =>
            IsGenerated(member) ? member.Name.TrimEnd("0123456789ABCDEF_".ToCharArray()) : member.Name;

        public static MethodInfo[] MethodsOf(Type type) => type.GetMethods(Declared);

        public static ulong HashOfName(Type type) => Hash(0, NameOf(type));

        /// <summary>Returns the fingerprint of a generated type or method, or 0 if its code cannot be known.</summary>
        public static ulong Fingerprint(MemberInfo code) => Known.GetOrAdd(code, key => {
            try {
                return (key is Type type ? Hash(type) : Hash((MethodInfo)key)) | 1;
            } catch (SystemException) { // Runtimes without IL refuse with different exceptions.
                Guid module = key.Module.ModuleVersionId;
                return string.IsNullOrEmpty(Build) && module == Guid.Empty ? 0
                    : Hash(0, $"{Build} {module} {key.DeclaringType.Name} {key.Name}") | 1;
            }
        });

        /// <summary>Names a type alike on all runtimes, which keep their own types in different assemblies.</summary>
        static string NameOf(Type type) {
            if (type.IsGenericParameter)
                return type.Name;
            if (type.HasElementType)
                return NameOf(type.GetElementType()) + (type.IsArray ? type.GetArrayRank() : 0);
            return (type.IsNested ? NameOf(type.DeclaringType) : type.Namespace) + "." + StableName(type) +
                string.Concat(type.GenericTypeArguments.Select(argument => $"<{NameOf(argument)}>"));
        }

        static string NameOf(MemberInfo member) => member is Type type ? NameOf(type)
            : NameOf(member.DeclaringType) + ":" + (member is FieldInfo field && !field.IsStatic ? field.Name
                : StableName(member)) + (member is MethodBase method ? SignatureOf(method) : "");

        static string SignatureOf(MethodBase method) => string.Join(",", method.GetParameters()
            .Select(parameter => parameter.ParameterType)
            .Concat(method.IsGenericMethod ? method.GetGenericArguments() : Type.EmptyTypes).Select(NameOf));

        public static ulong Hash(ulong hash, string text) {
            foreach (char unit in text)
                hash = ByteBuffer.Mix(hash, unit);
            return hash;
        }

        /// <summary>Adds the hashes of the members up, as reflection lists them in no fixed order.</summary>
        static ulong Hash(Type type) => type.GetFields(Member.Declared)
            .Select(field => Hash(0, field.Name + NameOf(field.FieldType))).Concat(MethodsOf(type).Select(Hash))
            .Aggregate(0UL, (sum, each) => sum + each);

        static ulong Hash(MethodInfo method) {
            byte[] code = method.GetMethodBody()?.GetILAsByteArray();
            // An AOT build may strip each method down to a lone return, which no method with a result can be.
            if (code == null || (code.Length <= 1 && method.ReturnType != typeof(void)))
                throw new NotSupportedException();
            Type[] context = method.DeclaringType.GetGenericArguments();
            ulong hash = Hash(0, StableName(method));
            for (int at = 0; at < code.Length;) {
                int operation = code[at] == 0xFE ? 0xFE00 | code[++at] : code[at];
                at++;
                hash = ByteBuffer.Mix(hash, (ulong)operation);
                if (HasToken(operation)) {
                    int token = BitConverter.ToInt32(code, at);
                    hash = Hash(hash, operation == 0x72 ? method.Module.ResolveString(token)
                        : NameOf(method.Module.ResolveMember(token, context, method.GetGenericArguments())));
                    at += 4;
                    continue;
                }
                int size = operation == 0x45 ? 4 + 4 * BitConverter.ToInt32(code, at) : OperandSize(operation);
                while (size-- > 0)
                    hash = ByteBuffer.Mix(hash, code[at++]);
            }
            return hash;
        }

        // The operations are numbered as in ECMA-335, partition III. 0x72 is ldstr, and 0x45 is switch.

        static bool HasToken(int operation) => IsIn(operation, 0x27, 0x28, 0x6F, 0x75, 0x79, 0x79, 0x7B, 0x81, 0x8C,
            0x8D, 0x8F, 0x8F, 0xA3, 0xA5, 0xC2, 0xC2, 0xC6, 0xC6, 0xD0, 0xD0, 0xFE06, 0xFE07, 0xFE15, 0xFE16, 0xFE1C,
            0xFE1C);

        static int OperandSize(int operation) =>
            IsIn(operation, 0x0E, 0x13, 0x1F, 0x1F, 0x2B, 0x37, 0xDE, 0xDE, 0xFE12, 0xFE12, 0xFE19, 0xFE19) ? 1
            : IsIn(operation, 0xFE09, 0xFE0E) ? 2
            : IsIn(operation, 0x20, 0x20, 0x22, 0x22, 0x29, 0x29, 0x38, 0x44, 0xDD, 0xDD) ? 4
            : IsIn(operation, 0x21, 0x21, 0x23, 0x23) ? 8 : 0;

        /// <summary>Each pair of bounds is the first and the last operation of a range.</summary>
        static bool IsIn(int operation, params int[] bounds) {
            for (int i = 0; i < bounds.Length; i += 2)
                if (operation >= bounds[i] && operation <= bounds[i + 1])
                    return true;
            return false;
        }
    }
}
