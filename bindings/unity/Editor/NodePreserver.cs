using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Xml.Linq;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEditor.UnityLinker;

namespace Bosk.Editor {
    /// <summary>
    /// Only tree files name node classes, so a build would strip them. Unity reads no link.xml in a package, but asks
    /// this class for one.
    /// </summary>
    public sealed class NodePreserver : IUnityLinkerProcessor {
        public int callbackOrder => 0;

        public string GenerateAdditionalLinkXmlFile(BuildReport report, UnityLinkerBuildPipelineData data) {
            var nodes = TypeCache.GetTypesDerivedFrom<Node>()
                .Concat(TypeCache.GetTypesDerivedFrom<MonoBehaviorNodeBase>())
                .Concat(NodeCatalog.Agents)
                .Concat(TypeCache.GetMethodsWithAttribute<ForestSetupAttribute>().Select(setup => setup.DeclaringType));
            var assemblies = nodes.SelectMany(WithItsSettings).Distinct().GroupBy(type => type.Assembly)
                .Select(types => Preserve(types.Key, types));
            string path = Path.GetFullPath(FileUtil.GetUniqueTempPathInProject() + ".xml");
            new XElement("linker", assemblies, FieldOffsets()).Save(path);
            return path;
        }

        /// <summary>Saving asks the runtime where each field is, through a method that is not public.</summary>
        static XElement FieldOffsets() => new XElement("assembly", new XAttribute("fullname", "mscorlib"),
            FieldOffsetIn("System.Reflection.FieldInfo"), FieldOffsetIn("System.Reflection.RuntimeFieldInfo"));

        static XElement FieldOffsetIn(string type) => new XElement("type", new XAttribute("fullname", type),
            new XAttribute("preserve", "nothing"), new XElement("method", new XAttribute("name", "GetFieldOffset")));

        static XElement Preserve(Assembly assembly, IEnumerable<Type> types) => new XElement("assembly",
            new XAttribute("fullname", assembly.GetName().Name), new XAttribute("ignoreIfMissing", "1"),
            types.Select(Preserve));

        static XElement Preserve(Type type) => new XElement("type",
            new XAttribute("fullname", type.FullName.Replace('+', '/')), new XAttribute("preserve", "all"));

        /// <summary>
        /// A node's attributes and the members of its enums are read only by reflection, so they are kept too.
        /// </summary>
        static IEnumerable<Type> WithItsSettings(Type node) =>
            node.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
                .Select(field => field.FieldType).Concat(node.GetProperties().Select(getter => getter.PropertyType))
                .Where(type => type.IsEnum && type.FullName != null)
                .Concat(new[] { node, typeof(NodeAttribute), typeof(ParamAttribute), typeof(ForestSetupAttribute) })
                .Concat(new[] { typeof(AgentPropertyAttribute) });
    }
}
