using UnityEngine;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// Owns a separate forest for the trees that name it. The forest stands still while this component is disabled, and
    /// is destroyed with its object.
    /// </summary>
    [AddComponentMenu("Bosk/Forest Runner")]
    [DisallowMultipleComponent]
    public sealed class ForestRunner : MonoBehaviour {
        [SerializeField] UpdateMode updateMode = UpdateMode.Update;
        [Tooltip("Ignores Time.timeScale.")]
        [SerializeField] bool unscaledTime = false;
        [Tooltip("The same seed and inputs give the same run.")]
        [SerializeField] int seed = 0;
        [Tooltip("Your own number for this forest, which its nodes can read.")]
        [SerializeField] int index = 0;

        [Header("Crowds")]
        [Tooltip("An update stops after this long, and the trees that are left go first in the next. 0 is no limit.")]
        [SerializeField, Min(0)] float budgetMilliseconds = 0;
        [Tooltip("The same in turns, which keeps the run deterministic.")]
        [SerializeField, Min(0)] int budgetTrees = 0;
        [Tooltip("Threads for the trees whose nodes are all thread-safe, the main thread included. 0 is none.")]
        [SerializeField, Range(0, BOSK_MAX_WORKERS)] int workers = 0;

        ForestHost host;

        /// <summary>The host is made on first use, and again after scripts reload.</summary>
        public ForestHost Host => host?.Forest.IsDisposed == false ? host : CreateHost();

        public Forest Forest => Host.Forest;

        void Start() => host = Host;

        void OnValidate() {
            if (host?.Forest.IsDisposed != false)
                return;
            host.UpdateMode = updateMode;
            host.UnscaledTime = unscaledTime;
            host.Budget = new Budget { Seconds = budgetMilliseconds / 1000.0, Trees = budgetTrees };
            if (host.Forest.WorkerCount != workers)
                host.Forest.SetWorkers(workers);
        }

        void OnDestroy() => host?.Dispose();

        ForestHost CreateHost() {
            var options = new ForestOptions { Name = name, Index = index, Seed = (uint)seed };
            if (TryGetComponent(out ForestComponent component))
                options.Node = new ForestComponent.Adapter(component);
            var made = new ForestHost(options, early => host = early) { Owner = this };
            OnValidate();
            if (component != null)
                component.OnConstruct(); // This hook comes last, so that it finds a forest that is ready for trees.
            return made;
        }
    }
}
