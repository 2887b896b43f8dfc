using System;
using System.Collections.Generic;
using UnityEngine;

namespace Bosk {
    public enum UpdateMode {
        Update,
        FixedUpdate,
        /// <summary>You call <see cref="Forest.Update"/>.</summary>
        Manual,
    }

    /// <summary>
    /// A forest that the player loop updates. It knows the project's node classes, logs to the console, and is disposed
    /// of when play ends or scripts reload.
    /// </summary>
    public sealed class ForestHost : IDisposable {
        static ForestHost defaultHost;

        internal readonly Dictionary<string, Blueprint> Blueprints = new Dictionary<string, Blueprint>();

        public ForestHost(ForestOptions options = default) : this(options, host => { }) { }

        /// <summary>Its keeper gets it before any listener runs, as a listener may well ask for it.</summary>
        internal ForestHost(ForestOptions options, Action<ForestHost> keep) {
            Forest = new Forest(options);
            Forest.Objects.IsGone = item => item is UnityEngine.Object && (UnityEngine.Object)item == null;
            Forest.Faulted += fault => Debug.LogException(fault, ContextOf(fault.Tree));
            Forest.Logged += (line, tree) => Debug.Log(line, ContextOf(tree));
            ForestLoop.Add(this);
            keep(this);
            foreach (Type type in NodeCatalog.Classes)
                Register(type);
            Created?.Invoke(Forest);
        }

        /// <summary>
        /// Raised for each new forest, before any tree is loaded. This is where to register lambdas. Listeners are
        /// dropped when play ends.
        /// </summary>
        public static event Action<Forest> Created;

        /// <summary>The forest of every <see cref="TreeRunner"/> that names no other. It outlives scenes.</summary>
        public static ForestHost Default =>
            defaultHost?.Forest.IsDisposed == false ? defaultHost
                : new ForestHost(new ForestOptions { Name = "Default" }, host => defaultHost = host);

        public Forest Forest { get; }
        public UpdateMode UpdateMode { get; set; }

        /// <summary>Whether its clock ignores Time.timeScale.</summary>
        public bool UnscaledTime { get; set; }

        /// <summary>The component that it belongs to, or a true null.</summary>
        internal ForestRunner Owner { get; set; }

        public void Dispose() => Forest.Dispose();

        internal static void ForgetListeners() => Created = null;

        internal void Step(UpdateMode phase) {
            if (!ReferenceEquals(Owner, null) && Owner == null)
                Dispose(); // An object that was never active gets no OnDestroy.
            if (Forest.IsDisposed || phase != UpdateMode || Owner?.isActiveAndEnabled == false)
                return;
            if (phase == UpdateMode.Update)
                Forest.Update(UnscaledTime ? Time.unscaledDeltaTime : Time.deltaTime);
            else
                Forest.Update(UnscaledTime ? Time.fixedUnscaledDeltaTime : Time.fixedDeltaTime);
        }

        static UnityEngine.Object ContextOf(BehaviorTree tree) => tree?.Agent as UnityEngine.Object;

        /// <summary>One bad class must not keep the others from working.</summary>
        void Register(Type type) {
            try {
                Forest.Register(() => (Node)Activator.CreateInstance(type));
            } catch (Exception cause) {
                Debug.LogException(new InvalidOperationException(
                    $"The node class {type.FullName} cannot be used: {cause.GetBaseException().Message}", cause), null);
            }
        }
    }
}
