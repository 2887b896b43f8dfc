using System;
using System.Collections.Generic;
using System.Globalization;
using System.Reflection;
using System.Runtime.CompilerServices;
using UnityEngine;

namespace Bosk {
    public enum UpdateMode {
        Update,
        FixedUpdate,
        /// <summary>You call <see cref="Forest.Update"/>.</summary>
        Manual,
    }

    /// <summary>
    /// A host has the player loop update its forest. It registers the project's node classes, logs to the console, and
    /// is disposed of when play ends or scripts reload.
    /// </summary>
    public sealed class ForestHost : IDisposable {
        static ForestHost defaultHost;

        internal readonly Dictionary<string, Blueprint> Blueprints = new Dictionary<string, Blueprint>();

        readonly Dictionary<string, string> contentIds = new Dictionary<string, string>();
        readonly ConditionalWeakTable<TextAsset, string> assetIds = new ConditionalWeakTable<TextAsset, string>();
        Action<Predicate<TextAsset>> reloads;

        public ForestHost(ForestOptions options = default) : this(options, host => { }) { }

        /// <summary>The callback stores the host before any listener runs, as a listener may ask for it.</summary>
        internal ForestHost(ForestOptions options, Action<ForestHost> keep) {
            ForestLoop.RefuseIfEnding();
            CodeIdentity.Build = Application.buildGUID;
            Forest = new Forest(options);
            Forest.Objects.Convert = EngineValues.Relative;
            Forest.Objects.IsGone = item => item is UnityEngine.Object && (UnityEngine.Object)item == null;
            Forest.Faulted += fault => Debug.LogException(fault, ContextOf(fault.Tree));
            Forest.Logged += (line, tree) => Debug.Log(line, ContextOf(tree));
            ForestLoop.Add(this);
            keep(this);
            foreach (Type type in NodeCatalog.Classes)
                Register(type);
            foreach (Type type in NodeCatalog.Agents)
                Attempt($"The properties of {type.FullName} cannot be used", () => Forest.RegisterProperties(type));
            foreach (MethodInfo setup in NodeCatalog.Setups)
                SetUp(setup);
            Created?.Invoke(Forest);
        }

        /// <summary>
        /// This event is raised for each new forest, before any tree is loaded. Listeners are dropped when play ends or
        /// scripts reload, so register lambdas in a <see cref="ForestSetupAttribute"/> method.
        /// </summary>
        public static event Action<Forest> Created;

        /// <summary>
        /// The default forest serves every <see cref="TreeRunner"/> that names no other, and outlives scenes.
        /// </summary>
        public static ForestHost Default =>
            defaultHost?.Forest.IsDisposed == false ? defaultHost
                : new ForestHost(new ForestOptions { Name = "Default" }, host => defaultHost = host);

        public Forest Forest { get; }
        public UpdateMode UpdateMode { get; set; }

        /// <summary>With unscaled time, the forest's clock ignores Time.timeScale.</summary>
        public bool UnscaledTime { get; set; }

        /// <summary>Limits each update that the player loop makes.</summary>
        public Budget Budget { get; set; }

        /// <summary>
        /// The host belongs to this component. With no owner it is a true null, not a destroyed object.
        /// </summary>
        internal ForestRunner Owner { get; set; }

        public void Dispose() => Forest.Dispose();

        internal static void ForgetListeners() => Created = null;

        /// <summary>Tells whether a file is one of the project's assets, in the editor.</summary>
        internal static bool IsEditable(TextAsset asset) =>
#if UNITY_EDITOR
            !string.IsNullOrEmpty(UnityEditor.AssetDatabase.GetAssetPath(asset));
#else
            false;
#endif

        /// <summary>
        /// Assets with equal content get one id, so that copies of a file share a blueprint. An asset that can be
        /// edited has its own id, so that a reload reaches only its trees.
        /// </summary>
        internal string IdOf(TextAsset asset) {
            if (assetIds.TryGetValue(asset, out string id))
                return id;
            string content = IsEditable(asset) ? "#" + contentIds.Count : Convert.ToBase64String(asset.bytes);
            if (!contentIds.TryGetValue(content, out id))
                contentIds.Add(content, id = contentIds.Count.ToString(CultureInfo.InvariantCulture));
            assetIds.Add(asset, id);
            return id;
        }

        /// <summary>Has a blueprint compiled again whenever one of these files changes.</summary>
        internal void Watch(TextAsset[] files, Action reload) => reloads += hasChanged => {
            TextAsset changed = Array.Find(files, file => file != null && hasChanged(file));
            if (changed != null && !Forest.IsDisposed)
                Attempt($"\"{changed.name}\" was not reloaded", reload, changed);
        };

        internal void Reload(Predicate<TextAsset> hasChanged) => reloads?.Invoke(hasChanged);

        internal void Step(UpdateMode phase) {
            if (!ReferenceEquals(Owner, null) && Owner == null)
                Dispose(); // An object that was never active gets no OnDestroy.
            if (Forest.IsDisposed || phase != UpdateMode || Owner?.isActiveAndEnabled == false)
                return;
            if (phase == UpdateMode.Update)
                Forest.Update(UnscaledTime ? Time.unscaledDeltaTime : Time.deltaTime, Budget);
            else
                Forest.Update(UnscaledTime ? Time.fixedUnscaledDeltaTime : Time.fixedDeltaTime, Budget);
        }

        static UnityEngine.Object ContextOf(BehaviorTree tree) => tree?.Agent as UnityEngine.Object;

        void Register(Type type) => Attempt($"The node class {type.FullName} cannot be used",
            () => Forest.Register(Accessors.FactoryOf(type)));

        void SetUp(MethodInfo method) => Attempt(
            $"The set-up method {method.DeclaringType.FullName}.{method.Name}, a static void (Forest), failed",
            () => method.Invoke(null, new object[] { Forest }));

        /// <summary>One bad class or file must not keep the others from working.</summary>
        static void Attempt(string problem, Action step, UnityEngine.Object context = null) {
            try {
                step();
            } catch (Exception cause) {
                Debug.LogException(
                    new InvalidOperationException($"{problem}: {cause.GetBaseException().Message}", cause), context);
            }
        }
    }
}
