using UnityEditor;
using UnityEngine;

namespace Bosk.Editor {
    /// <summary>Draws an entry on one line: its key, its kind, and the one field that is of that kind.</summary>
    [CustomPropertyDrawer(typeof(BlackboardEntry))]
    public sealed class BlackboardEntryDrawer : PropertyDrawer {
        const float Gap = 4;

        public override void OnGUI(Rect position, SerializedProperty property, GUIContent label) {
            SerializedProperty kind = property.FindPropertyRelative(nameof(BlackboardEntry.kind));
            string field = ((BlackboardEntry.Kind)kind.enumValueIndex).ToString().ToLowerInvariant();
            SerializedProperty content = property.FindPropertyRelative(field);
            float quarter = position.width / 4;
            EditorGUI.PropertyField(Column(position, 0, quarter - Gap),
                property.FindPropertyRelative(nameof(BlackboardEntry.key)), GUIContent.none);
            EditorGUI.PropertyField(Column(position, quarter, quarter - Gap), kind, GUIContent.none);
            EditorGUI.PropertyField(Column(position, 2 * quarter, 2 * quarter), content, GUIContent.none);
        }

        static Rect Column(Rect line, float offset, float width) =>
            new Rect(line.x + offset, line.y, width, line.height);
    }
}
