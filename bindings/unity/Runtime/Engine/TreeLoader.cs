using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine;

namespace Bosk {
    /// <summary>
    /// Compiles a runner's files, with its node components bound. Runners that are set up alike share a blueprint.
    /// </summary>
    sealed class TreeLoader {
        readonly ForestHost host;
        readonly TextAsset[] subtrees;
        readonly ComponentInfo[] components;
        readonly Dictionary<TextAsset, Blueprint> overrides = new Dictionary<TextAsset, Blueprint>();

        public TreeLoader(ForestHost host, TreeRunner runner) {
            this.host = host;
            subtrees = runner.subtrees.Where(asset => asset != null).Distinct().ToArray();
            components = runner.Agent.GetComponents<MonoBehaviorNodeBase>()
                .Where(component => component.Kind != NodeType.Forest).Select(component => new ComponentInfo(component))
                .ToArray();
        }

        Forest Forest => host.Forest;

        public Blueprint Load(TextAsset file, string treeName) {
            TextAsset[] files = subtrees.Prepend(file).ToArray();
            string key = string.Join("\n", files.Select(asset => host.IdOf(asset) + " " + asset.name)
                .Concat(components.Select(info => info.Model.GetType().FullName + " " + info.TypeName))
                .Append(treeName));
            if (host.Blueprints.TryGetValue(key, out Blueprint blueprint))
                return blueprint;
            foreach (ComponentInfo info in components)
                ComponentNode.Register(Forest, info.Model, info.TypeName);
            Compile(file, treeName, (draft, resolver) => blueprint = draft.Compile(treeName, resolver));
            if (files.Any(ForestHost.IsEditable))
                host.Watch(files, () =>
                    Compile(file, treeName, (draft, resolver) => blueprint.Reload(draft, treeName, resolver)));
            return host.Blueprints[key] = blueprint;
        }

        /// <summary>Loads a file's main tree for an override, without garbage after the first time.</summary>
        public Blueprint LoadOverride(TextAsset file) =>
            overrides.TryGetValue(file, out Blueprint known) ? known : overrides[file] = Load(file, null);

        void Compile(TextAsset file, string treeName, Action<Draft, SubtreeResolver> compile) {
            using (var draft = new Draft(Forest)) {
                var drafts = new List<Draft> { draft.Read(file.bytes, file.name) };
                SubtreeResolver resolver = (name, isFile, empty) => {
                    drafts.Add(empty);
                    return Resolve(name, isFile, empty);
                };
                if (components.Length > 0) {
                    // Writing the draft fetches its subtrees, and some formats have no nodes until then.
                    draft.Write(treeName, resolver);
                    drafts.ForEach(Bind);
                }
                try {
                    Explain(() => compile(draft, resolver));
                } finally {
                    Log(draft.ListFindings(), file);
                }
            }
        }

        /// <summary>The exception tells of one error, so errors are logged only if there are several.</summary>
        static void Log(IReadOnlyList<Finding> findings, TextAsset file) {
            if (findings.Count(finding => finding.Severity == Severity.Error) == 1)
                findings = findings.Where(finding => finding.Severity != Severity.Error).ToList();
            foreach (Finding finding in findings) {
                if (finding.Severity == Severity.Note)
                    Debug.Log(finding.Message, file);
                else
                    Debug.LogWarning(finding.Message, file);
            }
        }

        /// <summary>
        /// Rewords the error for a component that the agent lacks, which C knows only as an unknown type.
        /// </summary>
        static void Explain(Action compile) {
            try {
                compile();
            } catch (BoskException failure) {
                string missing = NodeCatalog.Components.Select(NodeClass.NameOf)
                    .FirstOrDefault(name => failure.Message.Contains($"unknown type \"{name}\""));
                if (missing == null)
                    throw;
                throw new BoskException(failure.Error,
                    $"The tree needs a {missing} component beside its agent: {failure.Message}", failure);
            }
        }

        bool Resolve(string name, bool isFile, Draft draft) {
            TextAsset[] found = subtrees.Where(asset => isFile ? asset.name == Path.GetFileNameWithoutExtension(name)
                : HasTree(asset, name)).ToArray();
            if (found.Length > 1)
                throw new InvalidOperationException($"Two of the subtree files could be \"{name}\".");
            if (found.Length == 0)
                return Forest.Resolver?.Invoke(name, isFile, draft) == true;
            draft.Read(found[0].bytes, isFile ? name : found[0].name);
            return true;
        }

        bool HasTree(TextAsset asset, string name) {
            using (var draft = new Draft(Forest))
                return asset.name == name || draft.Read(asset.bytes, asset.name).ListNodes()
                    .Any(node => node.Parent == null && (node.Name == name || node.Id == name));
        }

        /// <summary>
        /// Gives each node that a component claims the type of that component. A claim by name comes first.
        /// </summary>
        void Bind(Draft draft) {
            foreach (DraftNode node in draft.ListNodes()) {
                string name = node.Name, type = node.Type;
                bool isRoot = node.Parent == null;
                var suited = components.Where(info => info.Model.Kind == NodeType.Root == isRoot).ToArray();
                ComponentInfo chosen = suited.FirstOrDefault(info => name.Length > 0 && info.BindTo == name) ??
                    suited.FirstOrDefault(info => info.BindTo == type) ??
                    suited.FirstOrDefault(info => info.BindTo.Length == 0 &&
                        (type == info.TypeName || (isRoot && type == "root")));
                if (chosen != null)
                    node.SetType(chosen.TypeName);
            }
        }

        /// <summary>Records how a component was set up. By the time of a reload it may have changed, or gone.</summary>
        sealed class ComponentInfo {
            public readonly MonoBehaviorNodeBase Model;
            public readonly string BindTo, TypeName;

            public ComponentInfo(MonoBehaviorNodeBase model) {
                Model = model;
                BindTo = model.BindTo;
                TypeName = model.TypeName;
            }
        }
    }
}
