using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Bosk {
    /// <summary>Finds the project's node classes and set-up methods, so that none needs registering.</summary>
    static class NodeCatalog {
        const BindingFlags Statics = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

        static Type[] types, classes, agents;
        static MethodInfo[] setups;

        public static IEnumerable<Type> Classes => classes ?? (classes = Types.Where(IsNodeClass).ToArray());

        public static IEnumerable<Type> Components =>
            Types.Where(type => type.IsSubclassOf(typeof(MonoBehaviorNodeBase)) && !type.IsAbstract);

        public static IEnumerable<Type> Agents =>
            agents ?? (agents = Types.Where(PropertyReader.DeclaresAny).ToArray());

        public static IEnumerable<MethodInfo> Setups => setups ?? (setups = Types
            .SelectMany(type => type.GetMethods(Statics))
            .Where(method => method.IsDefined(typeof(ForestSetupAttribute), false)).ToArray());

        static Type[] Types => types ?? (types = FindUsers().SelectMany(LoadableTypes)
            .OrderBy(type => type.FullName, StringComparer.Ordinal).ToArray());

        static bool IsNodeClass(Type type) =>
            type.IsSubclassOf(typeof(Node)) && !type.IsSubclassOf(typeof(ForestNode)) && type.IsVisible &&
            !type.IsAbstract && !type.ContainsGenericParameters && type.GetConstructor(Type.EmptyTypes) != null;

        /// <summary>Finds the assemblies that refer to Bosk, if only through another that holds a base class.</summary>
        static IEnumerable<Assembly> FindUsers() {
            var usersOf = AppDomain.CurrentDomain.GetAssemblies().Where(assembly => !assembly.IsDynamic)
                .SelectMany(user => user.GetReferencedAssemblies(), (user, used) => new { user, used.Name })
                .ToLookup(reference => reference.Name, reference => reference.user);
            var found = new List<Assembly> { typeof(Node).Assembly };
            for (int i = 0; i < found.Count; i++)
                found.AddRange(usersOf[found[i].GetName().Name].Except(found).ToList());
            return found.Skip(1);
        }

        static IEnumerable<Type> LoadableTypes(Assembly assembly) {
            try {
                return assembly.GetTypes();
            } catch (ReflectionTypeLoadException partial) {
                return partial.Types.Where(type => type != null);
            }
        }
    }
}
