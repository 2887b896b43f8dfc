using System;
using System.Collections.Concurrent;
using System.Reflection;
using System.Runtime.ExceptionServices;
#if !ENABLE_IL2CPP
using System.Reflection.Emit;
#endif

namespace Bosk {
    /// <summary>
    /// Makes the delegates that construct a node and set its fields. On Mono even <c>new T()</c> goes through
    /// reflection, which would be most of a spawn, so they are compiled wherever the runtime can do that.
    /// </summary>
    static class Accessors {
        // Compiling is slow, so all forests share the delegates.
        static readonly ConcurrentDictionary<MemberInfo, Delegate> Known =
            new ConcurrentDictionary<MemberInfo, Delegate>();

        /// <summary>Returns a factory that calls a node class's public constructor without parameters.</summary>
        public static Func<Node> FactoryOf(Type type) => (Func<Node>)Known.GetOrAdd(type,
            key => Compile(type.GetConstructor(Type.EmptyTypes)) ?? (() => Activate(type)));

        /// <summary>Returns a delegate that stores its second argument in this field of its first.</summary>
        public static Action<object, object> SetterOf(FieldInfo field) =>
            (Action<object, object>)Known.GetOrAdd(field, key => Compile(field) ?? field.SetValue);

        /// <summary>
        /// Returns a field's offset as <see cref="FieldMemory"/> counts it, or null without a compiler.
        /// </summary>
        public static unsafe int? OffsetOf(FieldInfo field) {
            // The method only takes addresses, so any object or memory that is large enough can stand for the owner.
            var owner = new byte[1 << 16];
            fixed (byte* start = owner)
                return CompileOffset(field)?.Invoke(owner, (IntPtr)start);
        }

        /// <summary>Unwraps a constructor's exception, so that the caller sees the same one on every runtime.</summary>
        static Node Activate(Type type) {
            try {
                return (Node)Activator.CreateInstance(type);
            } catch (TargetInvocationException wrapper) {
                ExceptionDispatchInfo.Capture(wrapper.InnerException).Throw();
                throw;
            }
        }

#if ENABLE_IL2CPP
        static Func<Node> Compile(ConstructorInfo constructor) => null;
        static Action<object, object> Compile(FieldInfo field) => null;
        static Func<object, IntPtr, int> CompileOffset(FieldInfo field) => null;
#else
        static Func<Node> Compile(ConstructorInfo constructor) =>
            Compile<Func<Node>>(typeof(Node), Type.EmptyTypes, code => code.Emit(OpCodes.Newobj, constructor));

        static Action<object, object> Compile(FieldInfo field) =>
            Compile<Action<object, object>>(typeof(void), new[] { typeof(object), typeof(object) }, code => {
                code.Emit(OpCodes.Ldarg_0);
                code.Emit(OpCodes.Castclass, field.DeclaringType);
                code.Emit(OpCodes.Ldarg_1);
                code.Emit(OpCodes.Unbox_Any, field.FieldType);
                code.Emit(OpCodes.Stfld, field);
            });

        static Func<object, IntPtr, int> CompileOffset(FieldInfo field) =>
            Compile<Func<object, IntPtr, int>>(typeof(int), new[] { typeof(object), typeof(IntPtr) }, code => {
                OpCode loadOwner = field.DeclaringType.IsValueType ? OpCodes.Ldarg_1 : OpCodes.Ldarg_0;
                code.Emit(loadOwner);
                code.Emit(OpCodes.Ldflda, field);
                code.Emit(loadOwner);
                if (!field.DeclaringType.IsValueType)
                    code.Emit(OpCodes.Ldflda, typeof(FieldMemory.Bytes).GetField(nameof(FieldMemory.Bytes.First)));
                code.Emit(OpCodes.Sub);
                code.Emit(OpCodes.Conv_I4);
            });

        /// <summary>Returns null on a runtime that runs only code that was compiled ahead of time.</summary>
        static T Compile<T>(Type result, Type[] parameters, Action<ILGenerator> write) where T : class {
            try {
                var method = new DynamicMethod(nameof(Accessors), result, parameters, typeof(Accessors).Module, true);
                ILGenerator code = method.GetILGenerator();
                write(code);
                code.Emit(OpCodes.Ret);
                return method.CreateDelegate(typeof(T)) as T;
            } catch (SystemException) { // Runtimes refuse with different exceptions.
                return null;
            }
        }
#endif
    }
}
