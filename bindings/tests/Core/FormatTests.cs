using System.Linq;

namespace Bosk.Tests {
    public sealed class FormatTests : ForestSuite {
        static readonly string[] Documents = new[] {
            "{'bosk': 1, 'trees': {'t': {'root': {'type': 'sequence', 'children': [{'type': 'Walk', " +
            "'params': {'speed': 2}}]}}}}",
            "<root BTCPP_format='4'><BehaviorTree ID='t'><Sequence><Walk speed='2'/></Sequence></BehaviorTree></root>",
            "{'id': 't', 'title': 't', 'root': 'a', 'nodes': {'a': {'id': 'a', 'name': 'MemSequence', " +
            "'children': ['b']}, " +
                "'b': {'id': 'b', 'name': 'Walk', 'properties': {'speed': 2}}, 'c': {'id': 'c', 'name': 'Walk', " +
                "'title': 'stray'}}}",
            "{'dm_type': '/t', 'type': 'sequence', 'children': [{'type': 'leaf', " +
            "'behavior': '/datum/bt_node/ai_behavior/walk', 'vars': {'speed': 'BRISK'}}]}",
        }.Select(text => text.Replace('\'', '"')).ToArray();

        [Node(Description = "Goes on foot.")]
        public sealed class Walk : ActionNode {
            public int speed;

            public override bool OnStep() => Said(speed);
        }

        public FormatTests() {
            Forest.Register<Walk>();
            Forest.Register<Walk>("/datum/bt_node/ai_behavior/walk");
            Forest.Define("BRISK", 2);
        }

        public void EachFormatLoadsAndRuns() {
            foreach (string document in Documents)
                Forest.Load("\uFEFF" + document).Spawn().Tick();
            ExpectTrace("2 2 2 2");
        }

        public void EachFormatIsWrittenAsABoskFile() {
            foreach (string document in Documents) {
                string converted = new Draft(Forest).Read(document).Write();
                ExpectIn(converted, "\"bosk\"");
                Forest.Load(converted).Spawn().Tick();
            }
            ExpectTrace("2 2 2 2");
        }

        public void WhatIsLeftOutIsRemarkedOn() => Expect(1, new Draft(Forest).Read(Documents[2]).ListRemarks().Count);

        public void TypesAreExportedForEditors() {
            ExpectIn(Forest.ExportTypes(ExportForm.Types), "\"Walk\"", "\"speed\"", "Goes on foot.");
            ExpectIn(Forest.ExportTypes(ExportForm.Groot), "<TreeNodesModel", "ID=\"Walk\"");
            ExpectIn(Forest.ExportTypes(ExportForm.Behavior3), "\"Walk\"", "\"category\"");
        }
    }
}
