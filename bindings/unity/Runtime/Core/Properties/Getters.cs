using System;
using System.Reflection;

namespace Bosk {
    /// <summary>
    /// Calls the getter of a C# property through a delegate of its own type, which boxes nothing and needs no compiler
    /// at run time.
    /// </summary>
    abstract class Getters {
        /// <param name="type">The type that the getter returns, or for an enum its underlying type.</param>
        public static Func<object, Value> Of(MethodInfo getter, Type type) =>
            ((Getters)Activator.CreateInstance(typeof(OfClass<>).MakeGenericType(getter.DeclaringType)))
                .Wrap(getter, type);

        protected abstract Func<object, Value> Wrap(MethodInfo getter, Type type);

        /// <summary>
        /// An enum is returned just as its underlying type is. Where a runtime refuses to bind the one to the other, a
        /// delegate of the getter's own type is viewed as the wanted one.
        /// </summary>
        static TDelegate Bind<TDelegate>(MethodInfo getter) where TDelegate : class {
            var bound = new Holder<TDelegate>();
            FieldMemory.ReferenceAt(bound, 0) = Delegate.CreateDelegate(typeof(TDelegate), getter, false) ??
                getter.CreateDelegate(typeof(Func<,>).MakeGenericType(getter.DeclaringType, getter.ReturnType));
            return bound.Item;
        }

        sealed class Holder<TItem> where TItem : class {
#pragma warning disable CS0649 // It is written in place.
            public TItem Item;
#pragma warning restore CS0649
        }

        /// <summary>An AOT compiler makes one copy of this class, which all reference types share.</summary>
        internal sealed class OfClass<T> : Getters where T : class {
            protected override Func<object, Value> Wrap(MethodInfo getter, Type type) {
                switch (Type.GetTypeCode(type)) {
                    case TypeCode.Boolean: return With(Bind<Func<T, bool>>(getter));
                    case TypeCode.SByte: return With(Bind<Func<T, sbyte>>(getter));
                    case TypeCode.Byte: return With(Bind<Func<T, byte>>(getter));
                    case TypeCode.Int16: return With(Bind<Func<T, short>>(getter));
                    case TypeCode.UInt16: return With(Bind<Func<T, ushort>>(getter));
                    case TypeCode.Int32: return With(Bind<Func<T, int>>(getter));
                    case TypeCode.UInt32: return With(Bind<Func<T, uint>>(getter));
                    case TypeCode.Int64: return With(Bind<Func<T, long>>(getter));
                    case TypeCode.UInt64: return With(Bind<Func<T, ulong>>(getter));
                    case TypeCode.Single: return With(Bind<Func<T, float>>(getter));
                    case TypeCode.Double: return With(Bind<Func<T, double>>(getter));
                    case TypeCode.String: return With(Bind<Func<T, string>>(getter));
                }
                return type == typeof(Value) ? With(Bind<Func<T, Value>>(getter))
                    : throw new ArgumentException(
                        $"{typeof(T).Name}.{getter.Name} returns a {type.Name}, which could only be read by making " +
                        "garbage. Mark a field, or return a Value.");
            }

            static Func<object, Value> With(Func<T, bool> get) => owner => get((T)owner);
            static Func<object, Value> With(Func<T, sbyte> get) => owner => get((T)owner);
            static Func<object, Value> With(Func<T, byte> get) => owner => get((T)owner);
            static Func<object, Value> With(Func<T, short> get) => owner => get((T)owner);
            static Func<object, Value> With(Func<T, ushort> get) => owner => get((T)owner);
            static Func<object, Value> With(Func<T, int> get) => owner => get((T)owner);
            static Func<object, Value> With(Func<T, uint> get) => owner => get((T)owner);
            static Func<object, Value> With(Func<T, long> get) => owner => get((T)owner);
            static Func<object, Value> With(Func<T, ulong> get) => owner => (long)get((T)owner);
            static Func<object, Value> With(Func<T, float> get) => owner => get((T)owner);
            static Func<object, Value> With(Func<T, double> get) => owner => get((T)owner);
            static Func<object, Value> With(Func<T, string> get) => owner => get((T)owner);
            static Func<object, Value> With(Func<T, Value> get) => owner => get((T)owner);
        }
    }
}
