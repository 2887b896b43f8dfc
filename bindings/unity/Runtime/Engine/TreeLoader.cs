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
        readonly Player[] players;
        readonly Dictionary<TextAsset, Blueprint> overrides = new Dictionary<TextAsset, Blueprint>();

        public TreeLoader(ForestHost host, TreeRunner runner) {
            this.host = host;
            subtrees = runner.subtrees.Where(asset => asset != null).Distinct().ToArray();
            players = runner.Agent.GetComponents<MonoBehaviorNodeBase>()
                .Where(component => component.Kind != NodeType.Forest).Select(component => new Player(component))
                .ToArray();
        }

        Forest Forest => host.Forest;

        public Blueprint Load(TextAsset file, string treeName) {
            TextAsset[] files = subtrees.Prepend(file).ToArray();
            string key = string.Join("\n", files.Select(asset => host.IdOf(asset) + " " + asset.name)
                .Concat(players.Select(player => player.Model.GetType().FullName + " " + player.TypeName))
                .Append(treeName));
            if (host.Blueprints.TryGetValue(key, out Blueprint blueprint))
                return blueprint;
            foreach (Player player in players)
                ComponentNode.Register(Forest, player.Model, player.TypeName);
            Compile(file, treeName, (draft, resolver) => blueprint = draft.Compile(treeName, resolver));
            if (files.Any(ForestHost.IsEditable))
                host.Watch(files, () =>
                    Compile(file, treeName, (draft, resolver) => blueprint.Reload(draft, treeName, resolver)));
            return host.Blueprints[key] = blueprint;
        }

        /// <summary>The same for a file's main tree, without garbage after the first time.</summary>
        public Blueprint LoadOverride(TextAsset file) =>
            overrides.TryGetValue(file, out Blueprint known) ? known : overrides[file] = Load(file, null);

        void Compile(TextAsset file, string treeName, Action<Draft, SubtreeResolver> compile) {
            using (var draft = new Draft(Forest)) {
                var drafts = new List<Draft> { draft.Read(file.bytes, file.name) };
                SubtreeResolver resolver = (name, isFile, empty) => {
                    drafts.Add(empty);
                    return Resolve(name, isFile, empty);
                };
                if (players.Length > 0) {
                    // Only to fetch the subtrees: some formats have no nodes until then.
                    draft.Write(treeName, resolver);
                    drafts.ForEach(Bind);
                }
                Explain(() => compile(draft, resolver));
                foreach (string remark in draft.ListRemarks())
                    Debug.Log(remark, file);
            }
        }

        /// <summary>To C, a component that the agent lacks is only an unknown type.</summary>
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
                var suited = players.Where(player => player.Model.Kind == NodeType.Root == isRoot).ToArray();
                Player chosen = suited.FirstOrDefault(player => name.Length > 0 && player.BindTo == name) ??
                    suited.FirstOrDefault(player => player.BindTo == type) ??
                    suited.FirstOrDefault(player => player.BindTo.Length == 0 &&
                        (type == player.TypeName || (isRoot && type == "root")));
                if (chosen != null)
                    node.SetType(chosen.TypeName);
            }
        }

        /// <summary>A component as it was set up. By the time of a reload it may have changed, or gone.</summary>
        sealed class Player {
            public readonly MonoBehaviorNodeBase Model;
            public readonly string BindTo, TypeName;

            public Player(MonoBehaviorNodeBase model) {
                Model = model;
                BindTo = model.BindTo;
                TypeName = model.TypeName;
            }
        }
    }
}
