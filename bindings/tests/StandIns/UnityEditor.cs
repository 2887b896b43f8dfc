// These types stand in for the parts of the editor that the package uses. They draw to the console.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using StandIns;
using UnityEngine;

namespace UnityEditor {
    public static class AssemblyReloadEvents {
        public delegate void AssemblyReloadCallback();

        public static event AssemblyReloadCallback beforeAssemblyReload;

        internal static void Announce() => beforeAssemblyReload?.Invoke();
    }

    public enum PlayModeStateChange { EnteredEditMode }

    public static class EditorApplication {
        public static event Action<PlayModeStateChange> playModeStateChanged;

        internal static void Announce(PlayModeStateChange change) => playModeStateChanged?.Invoke(change);
    }

    public class AssetPostprocessor { }

    public static class AssetDatabase {
        public static string GetAssetPath(UnityEngine.Object assetObject) => (assetObject as TextAsset)?.Path;
    }

    public class EditorWindow : UnityEngine.Object {
        public static T GetWindow<T>(string title) where T : EditorWindow => Activator.CreateInstance<T>();
        public void Repaint() => Engine.Send(this, "OnGUI");
    }

    public static class Selection {
        public static GameObject activeGameObject { get; set; }
    }

    public enum MessageType { Info }

    public static class EditorStyles {
        public static GUIStyle boldLabel { get; } = new GUIStyle();
    }

    public static class EditorGUI {
        public static int indentLevel { get; set; }

        public static bool PropertyField(Rect position, SerializedProperty property, GUIContent label) {
            Engine.Console.Add(property.name);
            return false;
        }
    }

    public static class EditorGUILayout {
        public static void LabelField(string label, params GUILayoutOption[] options) =>
            Engine.Console.Add(new string(' ', EditorGUI.indentLevel) + label);
        public static void LabelField(string label, GUIStyle style, params GUILayoutOption[] options) =>
            LabelField($"*{label}*");
        public static void LabelField(string label, string label2, params GUILayoutOption[] options) =>
            LabelField($"{label} = {label2}");
        public static void HelpBox(string message, MessageType type) => LabelField(message);
        public static Vector2 BeginScrollView(Vector2 scrollPosition, params GUILayoutOption[] options) =>
            scrollPosition;
        public static void EndScrollView() { }
        public static void Space() { }
    }

    public class SerializedProperty {
        internal object Content;

        public string name { get; private set; }
        public int enumValueIndex => (int)Content;

        public SerializedProperty FindPropertyRelative(string relativePropertyPath) =>
            new SerializedProperty {
                name = relativePropertyPath,
                Content = Content.GetType().GetField(relativePropertyPath).GetValue(Content)
            };
    }

    public abstract class PropertyDrawer {
        public virtual void OnGUI(Rect position, SerializedProperty property, GUIContent label) { }
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class CustomPropertyDrawer : Attribute {
        public CustomPropertyDrawer(Type type) { }
    }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class MenuItem : Attribute {
        public MenuItem(string itemName) { }
    }

    public static class TypeCache {
        // Unity returns a TypeCollection, which is an IList<Type>.
        public static IList<Type> GetTypesDerivedFrom<T>() =>
            Assembly.GetEntryAssembly().GetTypes().Where(type => type.IsSubclassOf(typeof(T)))
                .ToList();

        // Unity returns a MethodCollection, which is an IList<MethodInfo>.
        public static IList<MethodInfo> GetMethodsWithAttribute<T>() where T : Attribute =>
            Assembly.GetEntryAssembly().GetTypes()
                .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic))
                .Where(method => method.IsDefined(typeof(T))).ToList();
    }

    public static class FileUtil {
        public static string GetUniqueTempPathInProject() =>
            System.IO.Path.Combine(System.IO.Path.GetTempPath(), System.IO.Path.GetRandomFileName());
    }
}

namespace UnityEditor.Build {
    public interface IOrderedCallback {
        int callbackOrder { get; }
    }

    public interface IUnityLinkerProcessor : IOrderedCallback {
        string GenerateAdditionalLinkXmlFile(Reporting.BuildReport report,
            UnityLinker.UnityLinkerBuildPipelineData data);
    }
}

namespace UnityEditor.Build.Reporting {
    public sealed class BuildReport { }
}

namespace UnityEditor.UnityLinker {
    public sealed class UnityLinkerBuildPipelineData { }
}
