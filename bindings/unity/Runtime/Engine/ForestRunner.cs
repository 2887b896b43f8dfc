using UnityEngine;

namespace Bosk {
    /// <summary>
    /// A forest of its own for the trees that name it. It stands still while disabled, and is destroyed with its
    /// object.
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

        ForestHost host;

        /// <summary>Made on first use, and again after scripts reload.</summary>
        public ForestHost Host => host?.Forest.IsDisposed == false ? host : CreateHost();

        public Forest Forest => Host.Forest;

        void Start() => host = Host;

        void OnValidate() {
            if (host == null)
                return;
            host.UpdateMode = updateMode;
            host.UnscaledTime = unscaledTime;
        }

        void OnDestroy() => host?.Dispose();

        ForestHost CreateHost() {
            var options = new ForestOptions { Name = name, Index = index, Seed = (uint)seed };
            if (TryGetComponent(out ForestComponent component))
                options.Node = new ForestComponent.Adapter(component);
            var made = new ForestHost(options, early => host = early) { Owner = this };
            OnValidate();
            if (component != null)
                component.OnConstruct(); // Only now, so that it finds a forest that is ready for trees.
            return made;
        }
    }
}
