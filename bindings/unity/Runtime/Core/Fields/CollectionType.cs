using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Bosk {
    /// <summary>
    /// Reads and fills one of the common collections through its public members, which all runtimes have alike. An AOT
    /// player cannot make a generic helper for a new type of item, so none is used.
    /// </summary>
    sealed class CollectionType {
        static readonly Dictionary<Type, string> Adders = new Dictionary<Type, string> {
            [typeof(List<>)] = "Add",
            [typeof(Queue<>)] = "Enqueue",
            [typeof(Stack<>)] = "Push",
            [typeof(LinkedList<>)] = "AddLast",
            [typeof(HashSet<>)] = "Add",
            [typeof(SortedSet<>)] = "Add",
            [typeof(Dictionary<,>)] = "Add",
            [typeof(SortedDictionary<,>)] = "Add",
            [typeof(SortedList<,>)] = "Add",
        };
        static readonly object Zero = 0;

        /// <summary>A dictionary has two columns, its keys and its values. Any other collection has one.</summary>
        public readonly Type[] Columns;
        /// <summary>The order of such a collection depends on its history, so a hash ignores it.</summary>
        public readonly bool IsUnordered;

        readonly Type type, definition;
        // Reading a HashSet's count by reflection would box it, so each set keeps a delegate.
        readonly ConditionalWeakTable<object, Func<int>> counters = new ConditionalWeakTable<object, Func<int>>();
        MethodInfo copyTo;
        Type defaultComparer;

        CollectionType(Type type) {
            this.type = type;
            definition = type.GetGenericTypeDefinition();
            Columns = type.GetGenericArguments();
            IsUnordered = definition == typeof(HashSet<>) || definition == typeof(Dictionary<,>);
        }

        /// <summary>Returns null for any other type.</summary>
        public static CollectionType Of(Type type) =>
            type.IsGenericType && Adders.ContainsKey(type.GetGenericTypeDefinition()) ? new CollectionType(type) : null;

        public static bool IsListEnumerator(Type type) =>
            type.IsGenericType && type.GetGenericTypeDefinition() == typeof(List<>.Enumerator);

        public int CountOf(object collection) {
            if (collection is ICollection counted)
                return counted.Count;
            if (!counters.TryGetValue(collection, out Func<int> count))
                count = counters.GetValue(collection, set => (Func<int>)Delegate.CreateDelegate(typeof(Func<int>), set,
                    set.GetType().GetMethod("get_Count")));
            return count();
        }

        /// <param name="arguments">The caller lends this array of two, so that the call makes no garbage.</param>
        public void CopyColumn(object collection, int column, Array to, object[] arguments) {
            if (Columns.Length == 2)
                collection = column == 0 ? ((IDictionary)collection).Keys : ((IDictionary)collection).Values;
            if (collection is ICollection items) {
                items.CopyTo(to, 0);
                return;
            }
            arguments[0] = to;
            arguments[1] = Zero;
            (copyTo ?? (copyTo = type.GetMethod("CopyTo", new[] { to.GetType(), typeof(int) })))
                .Invoke(collection, arguments);
        }

        public bool HasOwnComparer(object collection) {
            Type comparer = ComparerOf(collection)?.GetType();
            return comparer != null &&
                comparer != (defaultComparer ?? (defaultComparer = ComparerOf(Create(null)).GetType()));
        }

        /// <summary>Makes an empty collection that compares as a model does, if one is given.</summary>
        public object Create(object model) => model == null || !HasOwnComparer(model) ? Activator.CreateInstance(type)
            : type.GetConstructor(new[] { type.GetProperty("Comparer").PropertyType })
                .Invoke(new[] { ComparerOf(model) });

        /// <summary>Replaces a collection's content with rows that are in the order in which it lists them.</summary>
        public void Fill(object collection, object[][] rows) {
            type.GetMethod("Clear").Invoke(collection, null);
            MethodInfo add = type.GetMethod(Adders[definition], Columns);
            foreach (object[] row in definition == typeof(Stack<>) ? rows.Reverse() : rows)
                add.Invoke(collection, row);
        }

        object ComparerOf(object collection) => type.GetProperty("Comparer")?.GetValue(collection);
    }
}
