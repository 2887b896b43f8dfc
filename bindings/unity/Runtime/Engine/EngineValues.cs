using System;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Bosk {
    /// <summary>Converts vectors and engine objects to and from values. A destroyed object reads as null.</summary>
    public static class EngineValues {
        public static Value ToValue(this Vector3 vector) => Value.Vector(vector.x, vector.y, vector.z);

        public static Vector3 AsVector3(this Value value) {
            var axes = value.AsVector();
            return new Vector3(axes.x, axes.y, axes.z);
        }

        /// <summary>
        /// Where the value is a GameObject or another of its components, this finds the component that is asked for.
        /// </summary>
        public static T AsObject<T>(this Value value, Forest forest) where T : Object {
            object item = forest.Objects.Find(value);
            return item == null ? null : Convert<T>(item);
        }

        public static void Set(this Blackboard board, BoardKey key, Vector3 vector) => board.Set(key, vector.ToValue());
        public static void Set(this Blackboard board, BoardKey key, Object item) =>
            board.Set(key, board.Forest.Objects.ValueOf(item));
        public static Vector3 GetVector3(this Blackboard board, BoardKey key) =>
            board.Get(key, ValueKind.Vector).AsVector3();
        public static T GetObject<T>(this Blackboard board, BoardKey key) where T : Object =>
            board.Get(key).AsObject<T>(board.Forest);

        public static void Write(this NodeContext context, BoardKey key, Vector3 vector) =>
            context.Write(key, vector.ToValue());
        public static void Write(this NodeContext context, BoardKey key, Object item) =>
            context.Write(key, context.Forest.Objects.ValueOf(item));
        public static T ReadObject<T>(this NodeContext context, BoardKey key) where T : Object =>
            context.Read(key).AsObject<T>(context.Forest);

        /// <summary>Returns a component of the object that the tree acts for, or throws if there is none.</summary>
        public static T GetComponent<T>(this BehaviorTree tree) where T : Component => Convert<T>(tree.Agent);

        /// <summary>
        /// Returns whichever is of the type: the item, its GameObject or a component of that. Otherwise it gives null.
        /// </summary>
        internal static object Relative(object item, Type type) {
            if (type.IsInstanceOfType(item))
                return item;
            GameObject holder = item as GameObject ?? (item as Component)?.gameObject;
            if (type == typeof(GameObject))
                return holder;
            bool isComponent = type.IsInterface || typeof(Component).IsAssignableFrom(type);
            return holder != null && isComponent && holder.TryGetComponent(type, out Component found) ? found : null;
        }

        static T Convert<T>(object item) where T : Object =>
            (T)(Relative(item, typeof(T)) ??
                throw new InvalidCastException($"{item} is no {typeof(T).Name}, and has none."));
    }
}
