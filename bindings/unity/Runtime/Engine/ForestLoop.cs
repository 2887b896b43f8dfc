using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using UnityEngine;
using UnityEngine.LowLevel;
using Phases = UnityEngine.PlayerLoop;
#if UNITY_EDITOR
using UnityEditor;
#endif

[assembly: InternalsVisibleTo("Bosk.Editor")]

namespace Bosk {
    /// <summary>
    /// Updates the forests from the player loop, and frees them before their code or their objects go away.
    /// </summary>
    static class ForestLoop {
        static readonly List<ForestHost> Hosts = new List<ForestHost>();
        static readonly Predicate<ForestHost> IsDisposed = host => host.Forest.IsDisposed;
        static bool isInstalled, isEnding;

        public static void RefuseIfEnding() {
            if (isEnding)
                throw new InvalidOperationException(
                    "No forest or tree can be made now, as play is ending or scripts are about to reload.");
        }

        public static void Add(ForestHost host) {
            Hosts.Add(host);
            Rewire(true); // The loop is checked each time, as other packages have been known to reset it.
            if (isInstalled)
                return;
            isInstalled = true;
            // The forests stay, as OnDisable and OnDestroy are to come and may read keys.
            Application.quitting += () => isEnding = true;
#if UNITY_EDITOR
            AssemblyReloadEvents.beforeAssemblyReload += TearDown;
            EditorApplication.playModeStateChanged += change => {
                if (change == PlayModeStateChange.EnteredEditMode)
                    StartAfresh();
            };
#endif
        }

        public static void Reload(Predicate<TextAsset> hasChanged) {
            foreach (ForestHost host in Hosts.ToArray())
                host.Reload(hasChanged);
        }

        /// <summary>The teardown also runs as play begins, since statics live on where domain reload is off.</summary>
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        static void StartAfresh() {
            TearDown();
            isEnding = false;
        }

        static void TearDown() {
            isEnding = true;
            for (int i = 0; i < Hosts.Count; i++)
                Hosts[i].Dispose();
            Hosts.Clear();
            ForestHost.ForgetListeners();
            Rewire(false);
        }

        static void Step(UpdateMode phase) {
            for (int i = 0, count = Hosts.Count; i < count && i < Hosts.Count; i++)
                Hosts[i].Step(phase);
            Hosts.RemoveAll(IsDisposed);
        }

        /// <summary>Forests come last in their phase, after every script's own update.</summary>
        static void Rewire(bool runs) {
            PlayerLoopSystem loop = PlayerLoop.GetCurrentPlayerLoop();
            bool hasChanged = false;
            for (int i = 0; i < loop.subSystemList.Length; i++) {
                Type type = loop.subSystemList[i].type;
                PlayerLoopSystem[] systems = loop.subSystemList[i].subSystemList ?? Array.Empty<PlayerLoopSystem>();
                if (type != typeof(Phases.Update) && type != typeof(Phases.FixedUpdate))
                    continue;
                if (runs == systems.Any(system => system.type == typeof(ForestLoop)))
                    continue;
                UpdateMode phase = type == typeof(Phases.Update) ? UpdateMode.Update : UpdateMode.FixedUpdate;
                loop.subSystemList[i].subSystemList = runs
                    ? systems.Append(new PlayerLoopSystem {
                        type = typeof(ForestLoop),
                        updateDelegate = () => Step(phase)
                    }).ToArray()
                    : systems.Where(system => system.type != typeof(ForestLoop)).ToArray();
                hasChanged = true;
            }
            if (hasChanged)
                PlayerLoop.SetPlayerLoop(loop);
        }
    }
}
