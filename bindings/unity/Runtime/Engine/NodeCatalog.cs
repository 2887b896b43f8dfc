using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Bosk {
    /// <summary>Finds the project's node classes, so that none needs registering.</summary>
    static class NodeCatalog {
        static Type[] classes;

        public static IEnumerable<Type> Classes => classes ?? (classes = Find());

        static Type[] Find() => AppDomain.CurrentDomain.GetAssemblies().Where(UsesBosk)
            .SelectMany(assembly => assembly.GetTypes()).Where(IsNodeClass)
            .OrderBy(type => type.FullName, StringComparer.Ordinal).ToArray();

        static bool IsNodeClass(Type type) =>
            type.IsSubclassOf(typeof(Node)) && !type.IsSubclassOf(typeof(ForestNode)) && type.IsVisible &&
            !type.IsAbstract && !type.ContainsGenericParameters && type.GetConstructor(Type.EmptyTypes) != null;

        static bool UsesBosk(Assembly assembly) =>
            !assembly.IsDynamic && assembly.GetReferencedAssemblies()
                .Any(name => name.Name == typeof(Node).Assembly.GetName().Name);
    }
}
