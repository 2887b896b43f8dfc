using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Bosk.Editor {
    /// <summary>Shows the live state of the selected object's tree.</summary>
    public sealed class TreeWindow : EditorWindow {
        Vector2 scroll;

        [MenuItem("Window/AI/Bosk Tree")]
        static void Open() => GetWindow<TreeWindow>("Bosk Tree");

        void OnInspectorUpdate() => Repaint();

        void OnGUI() {
            GameObject selected = Selection.activeGameObject;
            TreeRunner runner = null;
            if (selected == null || !selected.TryGetComponent(out runner) || !runner.HasTree) {
                EditorGUILayout.HelpBox("Select an object that has a Tree Runner, while the game is playing.",
                    MessageType.Info);
                return;
            }
            BehaviorTree tree = runner.Tree;
            string state = tree.State + (tree.IsAsleep ? ", asleep" : ""), result = tree.Result?.ToString() ?? "none";
            EditorGUILayout.LabelField(tree.Name, $"{state}; passes: {tree.Passes}; last result: {result}");
            scroll = EditorGUILayout.BeginScrollView(scroll);
            foreach (NodeInfo node in tree.Blueprint.Nodes)
                Draw(node, tree.ActivityOf(node.Index));
            EditorGUILayout.Space();
            foreach (BoardKey key in tree.Blackboard.ListKeys().OrderBy(key => key.Name))
                EditorGUILayout.LabelField(key.Name, Spell(tree.Forest, tree.Blackboard[key]));
            EditorGUILayout.EndScrollView();
        }

        static void Draw(NodeInfo node, NodeActivity activity) {
            string label = node.Name.Length > 0 ? $"{node.Name} ({node.Type.Name})" : node.Type.Name;
            EditorGUI.indentLevel += node.Depth;
            if (activity == NodeActivity.Idle)
                EditorGUILayout.LabelField(label);
            else
                EditorGUILayout.LabelField($"{label}: {activity}", EditorStyles.boldLabel);
            EditorGUI.indentLevel -= node.Depth;
        }

        static string Spell(Forest forest, Value value) =>
            ((value.Kind == ValueKind.Handle ? forest.Objects.Find(value) : null) ?? value).ToString();
    }
}
