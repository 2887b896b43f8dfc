using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Bosk {
    /// <summary>What a tree does while its runner is disabled.</summary>
    public enum DisableMode {
        /// <summary>It stops, and starts from the top when enabled. Its keys are kept.</summary>
        Stop,
        /// <summary>It keeps its place and its timers.</summary>
        Pause,
        /// <summary>For pools: it stops, and gets a new life when enabled.</summary>
        Respawn,
    }

    /// <summary>Runs a tree for its GameObject.</summary>
    [AddComponentMenu("Bosk/Tree Runner")]
    [DisallowMultipleComponent]
    public sealed class TreeRunner : MonoBehaviour {
        [Tooltip("A tree file, in any format that Bosk reads.")]
        public TextAsset file;
        [Tooltip("Which of the file's trees to run. Empty means its main one.")]
        public string treeName = "";
        [Tooltip("The files that its subtrees are in.")]
        public TextAsset[] subtrees = Array.Empty<TextAsset>();
        [Tooltip("Empty means the default forest, which updates in Update.")]
        public ForestRunner forest;
        [Tooltip("What nodes get as their Agent. Empty means this component.")]
        public Component agent;
        public DisableMode whenDisabled;
        [Tooltip("Keys that are set whenever the tree gets a new life.")]
        public List<BlackboardEntry> values = new List<BlackboardEntry>();

        BehaviorTree tree;
        TreeLoader loader;
        bool hasStarted, wasDisabled;

        /// <summary>Spawned in Start, when other components are awake, or at its first use if that is sooner.</summary>
        public BehaviorTree Tree => HasTree ? tree : Spawn();

        public bool HasTree => tree != null && tree.IsAlive;
        public Blackboard Blackboard => Tree.Blackboard;

        internal Component Agent => agent != null ? agent : this;

        bool IsActive => enabled && gameObject.activeInHierarchy;

        /// <summary>Sends the tree a signal. An animation event or a UnityEvent can call this.</summary>
        public void Signal(string signal) {
            if (HasTree)
                tree.Send(signal);
        }

        /// <summary>Gives the tree a new life, with the inspector's values, and allocates nothing.</summary>
        public void Respawn() {
            Tree.Respawn();
            for (int i = 0; i < values.Count && HasTree; i++)
                if (values[i].HasKey)
                    tree.Blackboard.Set(values[i].key, values[i].ValueIn(tree.Forest));
            if (!IsActive)
                OnDisable();
        }

        /// <summary>Runs another file's main tree in a slot; or with null, the slot's own again.</summary>
        public void Override(string slot, TextAsset replacement) =>
            Tree.Override(slot, replacement == null ? null : loader.LoadOverride(replacement));

        void Start() {
            hasStarted = true;
            tree = Tree;
        }

        // A script reload disables, then enables, and between the two the forest is disposed of.
        void OnEnable() {
            if (HasTree && whenDisabled == DisableMode.Respawn && wasDisabled)
                Respawn();
            else if (HasTree || hasStarted)
                Tree.Play();
        }

        void OnDisable() {
            wasDisabled = true;
            if (HasTree && whenDisabled == DisableMode.Pause)
                tree.Pause();
            else if (HasTree)
                tree.Stop();
        }

        void OnDestroy() => tree?.Dispose();

        BehaviorTree Spawn() {
            // Such an object may never get OnDestroy.
            if (this == null || !(hasStarted || gameObject.activeInHierarchy))
                throw new InvalidOperationException(
                    "A TreeRunner has no tree before its GameObject is first active, or after it is destroyed.");
            if (file == null)
                throw new InvalidOperationException($"The TreeRunner of \"{name}\" has no tree file.");
            ForestHost host = forest != null ? forest.Host : ForestHost.Default;
            loader = new TreeLoader(host, this);
            Blueprint blueprint = loader.Load(file, string.IsNullOrEmpty(treeName) ? null : treeName);
            blueprint.Spawn(Agent, new SpawnOptions {
                Name = name,
                Stopped = !IsActive,
                Keys = values.Where(entry => entry.HasKey)
                    .Select(entry => new KeyValuePair<string, Value>(entry.key, entry.ValueIn(host.Forest))),
                Spawned = spawned => tree = spawned,
            });
            if (HasTree)
                foreach (ComponentNode node in tree.Nodes.OfType<ComponentNode>().ToList())
                    node.Introduce();
            return tree;
        }
    }
}
