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
        readonly MonoBehaviorNodeBase[] components;
        readonly Dictionary<TextAsset, Blueprint> overrides = new Dictionary<TextAsset, Blueprint>();

        public TreeLoader(ForestHost host, TreeRunner runner) {
            this.host = host;
            subtrees = runner.subtrees.Where(asset => asset != null).Distinct().ToArray();
            components = runner.Agent.GetComponents<MonoBehaviorNodeBase>()
                .Where(component => component.Kind != NodeType.Forest).ToArray();
        }

        Forest Forest => host.Forest;

        public Blueprint Load(TextAsset file, string treeName) {
            var files = subtrees.Prepend(file).Select(asset => host.IdOf(asset) + " " + asset.name);
            var players = components.Select(component => component.GetType().FullName + " " + component.TypeName);
            string key = string.Join("\n", files.Concat(players).Append(treeName));
            return host.Blueprints.TryGetValue(key, out Blueprint blueprint) ? blueprint
                : host.Blueprints[key] = Compile(file, treeName);
        }

        /// <summary>The same for a file's main tree, without garbage after the first time.</summary>
        public Blueprint LoadOverride(TextAsset file) =>
            overrides.TryGetValue(file, out Blueprint known) ? known : overrides[file] = Load(file, null);

        Blueprint Compile(TextAsset file, string treeName) {
            foreach (MonoBehaviorNodeBase component in components)
                ComponentNode.Register(Forest, component);
            using (var draft = new Draft(Forest)) {
                var drafts = new List<Draft> { draft.Read(file.bytes, file.name) };
                SubtreeResolver resolver = (name, isFile, empty) => {
                    drafts.Add(empty);
                    return Resolve(name, isFile, empty);
                };
                if (components.Length > 0) {
                    // Only to fetch the subtrees: some formats have no nodes until then.
                    draft.Write(treeName, resolver);
                    drafts.ForEach(Bind);
                }
                Blueprint blueprint = Compile(draft, treeName, resolver);
                foreach (string remark in draft.ListRemarks())
                    Debug.Log(remark, file);
                return blueprint;
            }
        }

        /// <summary>To C, a component that the agent lacks is only an unknown type.</summary>
        static Blueprint Compile(Draft draft, string treeName, SubtreeResolver resolver) {
            try {
                return draft.Compile(treeName, resolver);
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
                var suited = components.Where(component => component.Kind == NodeType.Root == isRoot).ToArray();
                MonoBehaviorNodeBase player =
                    suited.FirstOrDefault(component => name.Length > 0 && component.BindTo == name) ??
                    suited.FirstOrDefault(component => component.BindTo == type) ??
                    suited.FirstOrDefault(component => component.BindTo.Length == 0 &&
                        (type == component.TypeName || (isRoot && type == "root")));
                if (!ReferenceEquals(player, null))
                    node.SetType(player.TypeName);
            }
        }
    }
}
