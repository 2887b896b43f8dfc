using System;
using System.IO;
using Bosk.Editor;
using StandIns;
using UnityEditor;
using UnityEngine;

namespace Bosk.Tests {
    public sealed class EditorTests : SceneSuite {
        public void TheWindowShowsTheSelectedTreeLive() {
            var window = new TreeWindow();
            TreeRunner runner = Place(
                "{'type': 'sequence', 'children': [{'type': 'succeed'}, {'type': 'wait', 'name': 'nap', " +
                "'params': {'seconds': 9}}]}");
            Selection.activeGameObject = runner.gameObject;
            Engine.Send(window, "OnInspectorUpdate");
            ExpectIn(TakeConsole(), "Select an object");
            runner.Blackboard["hp"] = 3;
            runner.Blackboard.Set("foe", new GameObject("elf"));
            Engine.Run();
            Engine.Send(window, "OnInspectorUpdate");
            ExpectIn(TakeConsole(), "orc = Playing, asleep", "\n *sequence: Open*\n  succeed\n  *nap (wait): Asleep*\n",
                "foe = elf", "hp = 3");
        }

        public void TheInspectorShowsTheFieldOfEachKind() {
            foreach (BlackboardEntry.Kind kind in Enum.GetValues(typeof(BlackboardEntry.Kind)))
                new BlackboardEntryDrawer()
                    .OnGUI(new Rect(), Engine.Serialize(new BlackboardEntry { kind = kind }), null);
            Expect("number integer boolean text vector reference",
                TakeConsole().Replace("key\nkind\n", "").Replace('\n', ' '));
        }

        public void NodeClassesAreKeptFromStripping() {
            string path = new NodePreserver().GenerateAdditionalLinkXmlFile(null, null), xml = File.ReadAllText(path);
            File.Delete(path);
            ExpectIn(xml, "<assembly fullname=\"Bosk.Unity.Tests\"", "\"Bosk.Tests.Busy\" preserve=\"all\"",
                "\"Bosk.Tests.ComponentTests/Walk\"", "Bosk.ParamAttribute", "\"Sheep\"", "Bosk.ForestSetupAttribute",
                "<method name=\"GetFieldOffset\"");
        }
    }
}
