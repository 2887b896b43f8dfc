using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Bosk {
    /// <summary>Reads and fills a common collection through its public members, which all runtimes have.</summary>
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

        /// <summary>A dictionary has two columns, its keys and its values. Any other collection has one.</summary>
        public readonly Type[] Columns;
        /// <summary>The order of such a collection depends on its history, so a hash ignores it.</summary>
        public readonly bool IsUnordered;

        readonly Type type, definition;
        SetReader setReader;
        Type defaultComparer;

        CollectionType(Type type) {
            this.type = type;
            definition = type.GetGenericTypeDefinition();
            Columns = type.GetGenericArguments();
            IsUnordered = definition == typeof(HashSet<>) || definition == typeof(Dictionary<,>);
        }

        SetReader Sets => setReader ?? (setReader = SetReader.For(type));

        /// <summary>Returns null for any other type.</summary>
        public static CollectionType Of(Type type) =>
            type.IsGenericType && Adders.ContainsKey(type.GetGenericTypeDefinition()) ? new CollectionType(type) : null;

        public static bool IsListEnumerator(Type type) =>
            type.IsGenericType && type.GetGenericTypeDefinition() == typeof(List<>.Enumerator);

        public int CountOf(object collection) => (collection as ICollection)?.Count ?? Sets.CountOf(collection);

        public void CopyColumn(object collection, int column, Array to) {
            if (Columns.Length == 2)
                collection = column == 0 ? ((IDictionary)collection).Keys : ((IDictionary)collection).Values;
            if (collection is ICollection items)
                items.CopyTo(to, 0);
            else
                Sets.CopyTo(collection, to);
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

        /// <summary>Reads a HashSet, which alone is no ICollection. This base works anywhere, but makes garbage.</summary>
        class SetReader {
            /// <summary>An AOT player may lack the code of the typed reader, and shows that only when it is run.</summary>
            public static SetReader For(Type set) {
                try {
                    var typed = (SetReader)Activator.CreateInstance(
                        typeof(SetReader<>).MakeGenericType(set.GenericTypeArguments));
                    object empty = Activator.CreateInstance(set);
                    typed.CopyTo(empty, Array.CreateInstance(set.GenericTypeArguments[0], typed.CountOf(empty)));
                    return typed;
                } catch (Exception cause) when (cause is SystemException || cause is TargetInvocationException) {
                    return new SetReader();
                }
            }

            public virtual int CountOf(object set) => ((IEnumerable)set).Cast<object>().Count();

            public virtual void CopyTo(object set, Array to) {
                int index = 0;
                foreach (object item in (IEnumerable)set)
                    to.SetValue(item, index++);
            }
        }

        sealed class SetReader<T> : SetReader {
            public override int CountOf(object set) => ((HashSet<T>)set).Count;
            public override void CopyTo(object set, Array to) => ((HashSet<T>)set).CopyTo((T[])to);
        }
    }
}
