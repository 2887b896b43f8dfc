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
        readonly bool isStack;
        ItemReader reader;
        TypeLayout[] arrays;
        Type defaultComparer;

        CollectionType(Type type) {
            this.type = type;
            definition = type.GetGenericTypeDefinition();
            Columns = type.GetGenericArguments();
            isStack = definition == typeof(Stack<>);
            IsUnordered = definition == typeof(HashSet<>) || definition == typeof(Dictionary<,>);
        }

        /// <summary>Gives the layout of an array of each column's items.</summary>
        public TypeLayout[] Arrays =>
            arrays ?? (arrays = Array.ConvertAll(Columns, column => TypeLayout.Of(column.MakeArrayType())));

        ItemReader Reader => reader ?? (reader = ItemReader.For(type));

        /// <summary>Returns null for any other type.</summary>
        public static CollectionType Of(Type type) =>
            type.IsGenericType && Adders.ContainsKey(type.GetGenericTypeDefinition()) ? new CollectionType(type) : null;

        public static bool IsListEnumerator(Type type) =>
            type.IsGenericType && type.GetGenericTypeDefinition() == typeof(List<>.Enumerator);

        public int CountOf(object collection) => (collection as ICollection)?.Count ?? Reader.CountOf(collection);

        public void CopyColumn(object collection, int column, Array to) {
            if (Columns.Length == 2)
                collection = column == 0 ? ((IDictionary)collection).Keys : ((IDictionary)collection).Values;
            if (collection is ICollection items && !isStack)
                items.CopyTo(to, 0);
            else
                Reader.CopyTo(collection, to);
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
            foreach (object[] row in isStack ? rows.Reverse() : rows)
                add.Invoke(collection, row);
        }

        object ComparerOf(object collection) => type.GetProperty("Comparer")?.GetValue(collection);

        /// <summary>
        /// Reads a HashSet, which is no ICollection, or a Stack, which as one boxes its items. This base class works
        /// on any runtime, but makes garbage.
        /// </summary>
        class ItemReader {
            /// <summary>
            /// An AOT player may lack the code of the typed reader, and shows that only when it is run.
            /// </summary>
            public static ItemReader For(Type type) {
                try {
                    var typed = (ItemReader)Activator.CreateInstance(
                        typeof(ItemReader<>).MakeGenericType(type.GenericTypeArguments));
                    object empty = Activator.CreateInstance(type);
                    typed.CopyTo(empty, Array.CreateInstance(type.GenericTypeArguments[0], typed.CountOf(empty)));
                    return typed;
                } catch (Exception cause) when (cause is SystemException || cause is TargetInvocationException) {
                    return new ItemReader();
                }
            }

            public virtual int CountOf(object items) => ((IEnumerable)items).Cast<object>().Count();

            public virtual void CopyTo(object items, Array to) {
                int index = 0;
                foreach (object item in (IEnumerable)items)
                    to.SetValue(item, index++);
            }
        }

        sealed class ItemReader<T> : ItemReader {
            public override int CountOf(object items) => (items as Stack<T>)?.Count ?? ((HashSet<T>)items).Count;

            public override void CopyTo(object items, Array to) {
                (items as Stack<T>)?.CopyTo((T[])to, 0);
                (items as HashSet<T>)?.CopyTo((T[])to);
            }
        }
    }
}
