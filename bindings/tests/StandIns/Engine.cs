using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEngine;
using UnityEngine.LowLevel;

namespace StandIns {
    /// <summary>Drives the stand-ins, sending messages in the order that Unity's manual gives.</summary>
    public static class Engine {
        const BindingFlags Members = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        public static readonly List<string> Console = new List<string>();

        internal static readonly List<GameObject> Scene = new List<GameObject>(), Doomed = new List<GameObject>();
        internal static PlayerLoopSystem[] Phases = {
            new PlayerLoopSystem { type = typeof(UnityEngine.PlayerLoop.FixedUpdate) },
            new PlayerLoopSystem { type = typeof(UnityEngine.PlayerLoop.Update),
                subSystemList = new[] { new PlayerLoopSystem { type = typeof(Engine) } } },
        };

        static Assembly scripts;

        /// <summary>Counts the systems that the player loop has beside the engine's own.</summary>
        public static int AddedSystems => Phases.Sum(phase => phase.subSystemList?.Length ?? 0) - 1;

        static List<Component> Components => Scene.SelectMany(item => item.Components).ToList();

        /// <summary>Enters play with domain reload off, so statics keep their values from the last play.</summary>
        public static void EnterPlay(Assembly package) {
            scripts = package;
            Time.timeScale = 1;
            Console.Clear();
            foreach (MethodInfo method in package.GetTypes()
                .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.NonPublic)))
                if (method.IsDefined(typeof(RuntimeInitializeOnLoadMethodAttribute)))
                    method.Invoke(null, null);
        }

        public static void ExitPlay() {
            Application.Quit();
            Doomed.AddRange(Scene);
            DestroyTheDoomed();
            EditorApplication.Announce(PlayModeStateChange.EnteredEditMode);
        }

        /// <summary>Scripts are recompiled during play. Only what Unity can serialize survives that.</summary>
        public static void ReloadScripts() {
            AssemblyReloadEvents.Announce();
            List<Component> live = Components.FindAll(component => component.IsLive);
            live.ForEach(component => Send(component, "OnDisable"));
            foreach (Component component in Components)
                foreach (FieldInfo field in component.GetType().GetFields(Members)
                    .Where(field => field.FieldType.Namespace == "Bosk"))
                    if (field.FieldType.IsClass && !field.FieldType.IsSubclassOf(typeof(UnityEngine.Object)))
                        field.SetValue(component, null);
            foreach (FieldInfo field in scripts.GetTypes().Where(type => !type.ContainsGenericParameters)
                .Concat(new[] { typeof(Application), typeof(AssemblyReloadEvents), typeof(EditorApplication) })
                .SelectMany(type => type.GetFields(BindingFlags.Static | BindingFlags.NonPublic)))
                if (!field.IsInitOnly && !field.IsLiteral)
                    field.SetValue(null,
                        field.FieldType.IsValueType ? Activator.CreateInstance(field.FieldType) : null);
            live.ForEach(component => Send(component, "OnEnable"));
        }

        /// <summary>Each frame is a quarter of a second, with two fixed updates.</summary>
        public static void Run(int frames = 1) {
            for (int i = 0; i < frames; i++) {
                foreach (Component component in Components.Where(component => component.IsLive &&
                    !component.HasStarted)) {
                    component.HasStarted = true;
                    Send(component, "Start");
                }
                Components.FindAll(component => component.IsLive).ForEach(component => Send(component, "Update"));
                RunPlayerLoop();
                DestroyTheDoomed();
            }
        }

        public static void RunPlayerLoop() {
            for (int step = 0; step < 3; step++)
                foreach (PlayerLoopSystem system in Phases[step / 2].subSystemList ?? Array.Empty<PlayerLoopSystem>())
                    system.updateDelegate?.Invoke();
        }

        public static void Send(object target, string message, params object[] arguments) =>
            target.GetType().GetMethod(message, Members)?.Invoke(target, arguments);

        /// <summary>Sets a field as the inspector does.</summary>
        public static void Inspect(Component component, string field, object value) {
            component.GetType().GetField(field, Members).SetValue(component, value);
            Send(component, "OnValidate");
        }

        /// <summary>Saves a file of the project, and tells one of the editor's postprocessors.</summary>
        public static TextAsset Import<T>(TextAsset asset, string path, string text) where T : AssetPostprocessor {
            asset.name = System.IO.Path.GetFileNameWithoutExtension(asset.Path = path);
            asset.bytes = new TextAsset(text).bytes;
            string[] imported = { path }, none = Array.Empty<string>();
            typeof(T).GetMethod("OnPostprocessAllAssets", BindingFlags.Static | BindingFlags.NonPublic)
                .Invoke(null, new object[] { imported, none, none, none });
            return asset;
        }

        public static SerializedProperty Serialize(object content) => new SerializedProperty { Content = content };

        internal static Component Attach(GameObject holder, Type type) {
            var component = (Component)Activator.CreateInstance(type);
            component.gameObject = holder;
            holder.Components.Add(component);
            Settle(component);
            return component;
        }

        internal static GameObject Clone(GameObject original) {
            var copy = new GameObject(original.name + "(Clone)");
            copy.SetActive(false);
            foreach (Component source in original.Components.Skip(1)) {
                Component component = Attach(copy, source.GetType());
                foreach (FieldInfo field in source.GetType().GetFields())
                    field.SetValue(component, field.GetValue(source));
            }
            copy.SetActive(original.activeSelf);
            return copy;
        }

        /// <summary>Sends what follows from a change to whether a component is active or enabled.</summary>
        internal static void Settle(Component component) {
            if (component.gameObject.activeSelf && !component.IsAwake) {
                component.IsAwake = true;
                Send(component, "Awake");
            }
            bool isLive = component.gameObject.activeSelf && (component as Behaviour)?.enabled != false;
            if (isLive == component.IsLive)
                return;
            component.IsLive = isLive;
            Send(component, isLive ? "OnEnable" : "OnDisable");
        }

        static void DestroyTheDoomed() {
            foreach (GameObject item in Doomed.Where(Scene.Remove).ToList()) {
                item.SetActive(false);
                foreach (Component component in item.Components) {
                    if (component.IsAwake)
                        Send(component, "OnDestroy");
                    component.IsDestroyed = true;
                }
                item.IsDestroyed = true;
            }
            Doomed.Clear();
        }
    }
}
