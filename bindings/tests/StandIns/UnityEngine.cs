// These types stand in for the parts of the engine that the package uses, with Unity 2022.3's signatures.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using StandIns;

namespace UnityEngine {
    public class Object {
        internal bool IsDestroyed;

        public virtual string name { get; set; } = "";

        public static bool operator ==(Object x, Object y) =>
            ReferenceEquals(x?.IsDestroyed == true ? null : x, y?.IsDestroyed == true ? null : y);
        public static bool operator !=(Object x, Object y) => !(x == y);
        public static implicit operator bool(Object exists) => exists != null;
        public static void Destroy(Object obj) => Engine.Doomed.Add((GameObject)obj);
        public static T Instantiate<T>(T original, Transform parent) where T : Object =>
            Engine.Clone((original as Component).gameObject).GetComponent<T>();

        public override bool Equals(object obj) => ReferenceEquals(this, obj);
        public override int GetHashCode() => base.GetHashCode();
        public override string ToString() => $"{name} ({GetType()})";
    }

    public sealed class GameObject : Object {
        internal readonly List<Component> Components = new List<Component>();

        public GameObject(string name) {
            this.name = name;
            transform = AddComponent<Transform>();
            Engine.Scene.Add(this);
        }

        public Transform transform { get; }
        public bool activeSelf { get; private set; } = true;
        public bool activeInHierarchy => activeSelf;

        public void SetActive(bool value) {
            activeSelf = value;
            foreach (Component component in Components.ToList())
                Engine.Settle(component);
        }

        public T AddComponent<T>() where T : Component => (T)Engine.Attach(this, typeof(T));
        public T GetComponent<T>() => Components.OfType<T>().FirstOrDefault();

        public bool TryGetComponent<T>(out T component) {
            component = GetComponent<T>();
            return component != null;
        }

        public bool TryGetComponent(Type type, out Component component) {
            component = null;
            for (int i = 0; i < Components.Count && component == null; i++)
                component = type.IsInstanceOfType(Components[i]) ? Components[i] : null;
            return component != null;
        }
    }

    public class Component : Object {
        internal bool IsAwake, IsLive, HasStarted;

        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public override string name => gameObject.name;

        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public T[] GetComponents<T>() => gameObject.Components.OfType<T>().ToArray();
        public bool TryGetComponent<T>(out T component) => gameObject.TryGetComponent(out component);
    }

    public class Behaviour : Component {
        bool isEnabled = true;

        public bool isActiveAndEnabled => IsLive;

        public bool enabled {
            get => isEnabled;
            set {
                isEnabled = value;
                Engine.Settle(this);
            }
        }
    }

    public class MonoBehaviour : Behaviour { }

    public class Transform : Component {
        public Vector3 position { get; set; }
    }

    public class Animator : Behaviour {
        public void SetTrigger(string name) => Engine.Console.Add("trigger " + name);
    }

    public class TextAsset : Object {
        public TextAsset(string text) => bytes = Encoding.UTF8.GetBytes(text);

        public byte[] bytes { get; internal set; }

        internal string Path { get; set; } = "";
    }

    public struct Vector2 { }

    public struct Vector3 {
        public float x, y, z;

        public Vector3(float x, float y, float z) {
            this.x = x;
            this.y = y;
            this.z = z;
        }

        public static Vector3 MoveTowards(Vector3 current, Vector3 target, float maxDistanceDelta) {
            float share = Math.Min(1, maxDistanceDelta / Distance(current, target));
            return new Vector3(current.x + (target.x - current.x) * share, current.y + (target.y - current.y) * share,
                current.z + (target.z - current.z) * share);
        }

        public static float Distance(Vector3 a, Vector3 b) =>
            (float)Math.Sqrt(Math.Pow(a.x - b.x, 2) + Math.Pow(a.y - b.y, 2) + Math.Pow(a.z - b.z, 2));
    }

    public static class Time {
        public static float timeScale { get; set; } = 1;
        public static float unscaledDeltaTime => 0.25f;
        public static float deltaTime => unscaledDeltaTime * timeScale;
        public static float fixedDeltaTime => 0.125f;
        public static float fixedUnscaledDeltaTime => fixedDeltaTime / timeScale;
    }

    public static class Debug {
        public static void Log(object message, Object context) => Engine.Console.Add($"{message} @{context?.name}");
        public static void LogWarning(object message, Object context) => Log(message, context);
        public static void LogException(Exception exception, Object context) => Log(exception, context);
    }

    public static class Application {
        public static event Action quitting;

        public static string buildGUID => "00000000000000000000000000000000";

        internal static void Quit() => quitting?.Invoke();
    }

    public enum RuntimeInitializeLoadType { SubsystemRegistration, BeforeSceneLoad }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class RuntimeInitializeOnLoadMethodAttribute : Attribute {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType) { }
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class SerializeField : Attribute { }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class TooltipAttribute : Attribute {
        public TooltipAttribute(string tooltip) { }
    }

    [AttributeUsage(AttributeTargets.Field)]
    public class HeaderAttribute : Attribute {
        public HeaderAttribute(string header) { }
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class MinAttribute : Attribute {
        public MinAttribute(float min) { }
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class RangeAttribute : Attribute {
        public RangeAttribute(float min, float max) { }
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class AddComponentMenu : Attribute {
        public AddComponentMenu(string menuName) { }
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class DisallowMultipleComponent : Attribute { }

    public struct Rect {
        public Rect(float x, float y, float width, float height) {
            this.x = x;
            this.y = y;
            this.width = width;
            this.height = height;
        }

        public float x { get; }
        public float y { get; }
        public float width { get; }
        public float height { get; }
    }

    public class GUIContent {
        public static GUIContent none = new GUIContent();
    }

    public sealed class GUIStyle { }

    public sealed class GUILayoutOption { }
}

namespace UnityEngine.AI {
    /// <summary>The stand-in agent reaches its destination in one frame.</summary>
    public sealed class NavMeshAgent : Behaviour {
        Vector3? destination;

        public bool isOnNavMesh => isActiveAndEnabled;

        public bool SetDestination(Vector3 target) => (destination = target) != null;
        public void ResetPath() => destination = isOnNavMesh ? (Vector3?)null
            : throw new InvalidOperationException("The agent is on no NavMesh.");

        void Update() => transform.position = destination ?? transform.position;
    }
}

namespace UnityEngine.LowLevel {
    public struct PlayerLoopSystem {
        public delegate void UpdateFunction();

        public Type type;
        public PlayerLoopSystem[] subSystemList;
        public UpdateFunction updateDelegate;
    }

    public static class PlayerLoop {
        public static PlayerLoopSystem GetCurrentPlayerLoop() =>
            new PlayerLoopSystem { subSystemList = Engine.Phases.ToArray() };
        public static void SetPlayerLoop(PlayerLoopSystem loop) => Engine.Phases = loop.subSystemList.ToArray();
    }
}

namespace UnityEngine.PlayerLoop {
    public struct FixedUpdate { }

    public struct Update { }
}
