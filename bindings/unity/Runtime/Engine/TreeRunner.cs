using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Bosk {
    /// <summary>Says what a tree does while its runner is disabled.</summary>
    public enum DisableMode {
        /// <summary>The tree stops, and starts from the top when enabled. Its keys are kept.</summary>
        Stop,
        /// <summary>The tree keeps its place and its timers.</summary>
        Pause,
        /// <summary>The tree stops, and is respawned when enabled, which suits pools.</summary>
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

        [Header("Pace")]
        [Tooltip("The tree gets a turn in every Nth frame.")]
        [SerializeField, Min(1)] int runEvery = 1;
        [Tooltip("Unless this is 0, it gets a turn at this interval in seconds instead.")]
        [SerializeField, Min(0)] float interval = 0;
        [Tooltip("How many times as fast as the forest's its clock goes.")]
        [SerializeField, Min(0)] float timeScale = 1;
        [Tooltip("No budget makes this tree wait.")]
        [SerializeField] bool alwaysRunning = false;

        BehaviorTree tree;
        TreeLoader loader;
        Action setValues;
        // These fields say what the tree was spawned from. They are not serialized, as a script reload loses the tree.
        [NonSerialized] TextAsset spawnedFile;
        [NonSerialized] string spawnedName;
        [NonSerialized] ForestRunner spawnedForest;
        bool isAwake, hasStarted, isDestroyed;
        DisabledState disabledState;
        long playedIn = -1;

        /// <summary>Records what disabling did to the tree, for enabling to undo.</summary>
        enum DisabledState { None, Paused, Stopped, AwaitingRespawn }

        /// <summary>
        /// The tree is spawned in Start, when other components are awake, or at its first use if that is sooner.
        /// </summary>
        public BehaviorTree Tree {
            get {
                if (!HasTree)
                    Spawn();
                else if (disabledState == DisabledState.AwaitingRespawn && IsActive)
                    Respawn(); // Another component's OnEnable has come before this one's.
                return tree;
            }
        }

        public bool HasTree => tree != null && tree.IsAlive;
        public Blackboard Blackboard => Tree.Blackboard;

        // These properties pace this tree and any that takes its place. A number that is out of range is clamped.

        public int RunEvery {
            get => runEvery;
            set {
                runEvery = value;
                SetTurnRate();
            }
        }

        public float Interval {
            get => interval;
            set {
                interval = value;
                SetTurnRate();
            }
        }

        public float TimeScale {
            get => timeScale;
            set {
                timeScale = value;
                SetScale();
            }
        }

        public bool AlwaysRunning {
            get => alwaysRunning;
            set {
                alwaysRunning = value;
                SetAlways();
            }
        }

        internal Component Agent => agent != null ? agent : this;

        bool IsActive => enabled && gameObject.activeInHierarchy;
        bool IsInPlay => tree.State == TreeState.Playing || tree.State == TreeState.Paused;

        /// <summary>Sends the tree a signal. An animation event or a UnityEvent can call this.</summary>
        public void Signal(string signal) {
            if (HasTree || (!hasStarted && IsActive))
                Tree.Send(signal);
        }

        /// <summary>
        /// Gives the tree a new life, with the inspector's values, and allocates nothing. If the file or the tree's
        /// name has changed, a new tree takes its place.
        /// </summary>
        public void Respawn() {
            if (!HasTree || !ReferenceEquals(file, spawnedFile) || treeName != spawnedName) {
                Spawn();
                return;
            }
            disabledState = DisabledState.None;
            tree.Respawn(0, setValues);
            if (!HasTree || IsActive)
                return;
            disabledState = DisabledState.Stopped;
            tree.Stop();
        }

        /// <summary>Runs another file's main tree in a slot; or with null, the slot's own again.</summary>
        public void Override(string slot, TextAsset replacement) =>
            Tree.Override(slot, replacement == null ? null : loader.LoadOverride(replacement));

        void Awake() => isAwake = true;

        void OnValidate() => SetPace();

        void Start() {
            hasStarted = true;
            tree = Tree;
        }

        // A script reload disables, then enables, and between the two the forest is disposed of.
        void OnEnable() {
            if (!HasTree) {
                if (hasStarted)
                    Spawn();
            } else if (disabledState == DisabledState.AwaitingRespawn) {
                Respawn();
            } else {
                bool plays = disabledState == DisabledState.Stopped ||
                    (disabledState == DisabledState.Paused && IsInPlay);
                disabledState = DisabledState.None;
                if (!plays)
                    return;
                playedIn = tree.Forest.Frame;
                tree.Play();
            }
        }

        void OnDisable() {
            if (!HasTree)
                return;
            if (whenDisabled != DisableMode.Pause) {
                // A runner that is still active is being destroyed, and other components may yet read its keys.
                disabledState = whenDisabled == DisableMode.Respawn && !IsActive
                    ? DisabledState.AwaitingRespawn : DisabledState.Stopped;
                tree.Stop();
                return;
            }
            // Inside a hook, the state does not yet show a command that OnEnable has just given.
            bool mayPlay = tree.State == TreeState.Playing ||
                (tree.Forest.Dispatcher.IsServing && playedIn == tree.Forest.Frame);
            disabledState = mayPlay ? DisabledState.Paused : DisabledState.None;
            tree.Pause();
        }

        void OnDestroy() {
            isDestroyed = true;
            tree?.Dispose();
        }

        void SetPace() {
            SetTurnRate();
            SetScale();
            SetAlways();
        }

        void SetTurnRate() {
            if (HasTree && interval > 0)
                tree.RunAtInterval(interval);
            else if (HasTree)
                tree.RunEvery(Math.Max(runEvery, 1));
        }

        void SetScale() {
            if (HasTree)
                tree.TimeScale = timeScale > 0 ? Math.Min(timeScale, Interop.Native.BOSK_MAX_SCALE) : 0;
        }

        void SetAlways() {
            if (HasTree)
                tree.AlwaysRunning = alwaysRunning;
        }

        void SetValues() {
            for (int i = 0; i < values.Count; i++)
                if (values[i].HasKey)
                    tree.Blackboard.Set(values[i].key, values[i].ValueIn(tree.Forest));
        }

        void Spawn() {
            if (isDestroyed || this == null)
                throw new InvalidOperationException("A TreeRunner has no tree after it is destroyed.");
            if (!isAwake && !gameObject.activeInHierarchy) // An object that was never active may never get OnDestroy.
                throw new InvalidOperationException(
                    $"The TreeRunner of \"{name}\" has no tree before its GameObject is first active.");
            ForestLoop.RefuseIfEnding();
            if (forest == null && !ReferenceEquals(forest, null) && ReferenceEquals(forest, spawnedForest))
                throw new InvalidOperationException($"The Forest Runner of \"{name}\" has been destroyed.");
            if (file == null)
                throw new InvalidOperationException($"The TreeRunner of \"{name}\" has no tree file.");
            ForestHost host = forest != null ? forest.Host : ForestHost.Default;
            var fresh = new TreeLoader(host, this);
            Blueprint blueprint = fresh.Load(file, string.IsNullOrEmpty(treeName) ? null : treeName);
            tree?.Dispose();
            loader = fresh;
            setValues = SetValues;
            spawnedFile = file;
            spawnedName = treeName;
            spawnedForest = forest != null ? forest : null;
            disabledState = IsActive ? DisabledState.None : DisabledState.Stopped;
            blueprint.Spawn(Agent, new SpawnOptions {
                Name = name,
                Stopped = !IsActive,
                Keys = values.Where(entry => entry.HasKey)
                    .Select(entry => new KeyValuePair<string, Value>(entry.key, entry.ValueIn(host.Forest))),
                Spawned = spawned => {
                    tree = spawned;
                    SetPace();
                },
            });
            if (HasTree)
                foreach (ComponentNode node in tree.NodeInstances.OfType<ComponentNode>().ToList())
                    node.InitComponent();
        }
    }
}
