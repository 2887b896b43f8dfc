using System.Linq;

namespace Bosk.Tests {
    public sealed class CheckerTests : ForestSuite {
        const string Slips = "{'bosk': 2, 'uses': ['common.json'], 'trees': {'t': {'root':\n" +
            "{'type': 'sequence', 'children': [{'type': 'condition', 'id': 'a', 'params': {'if': 'hungr > 1'}},\n" +
            "{'type': 'Look', 'params': {'seen': 'hunger'}}, {'type': 'subtree', 'params': {'file': 'gone.json'}}]}}}}";

        public sealed class Look : ActionNode {
            [Param(Output = true, Holds = ValueKind.Vector)] public BoardKey seen;

            public override bool OnStep() => true;
        }

        public CheckerTests() {
            Forest.Register<Look>();
            Forest.Resolver = (name, isFile, draft) => name == "common.json" &&
                draft.Read(Json("{'bosk': 2, 'keys': {'hunger': {'type': 'number', 'default': 3}}}")) != null;
        }

        static string Json(string text) => text.Replace('\'', '"');

        public void OneCheckGivesEveryFindingAsData() {
            var findings = new Draft(Forest).Check(Json(Slips), "t.json");
            Expect("2:86 3:37 3:88", string.Join(" ", findings.Select(each => $"{each.Line}:{each.Column}")));
            Finding first = findings[0];
            Expect("Error t.json t condition a trees.t.root.children[0] 5",
                $"{first.Severity} {first.File} {first.Tree} {first.Node} {first.NodeId} {first.Path} {first.Length}");
            ExpectIn(first.Cause, "did you mean \"hunger\"?");
            ExpectIn(findings[1].Cause, "\"hunger\" must be a number, not a vector");
            ExpectIn(findings[2].Message, "t.json: line 3", "\"gone.json\" was not found");
        }

        public void MalformedTextIsAFindingToo() {
            Finding only = new Draft(Forest).Check("{\n  oops").Single();
            Expect("2:3", $"{only.Line}:{only.Column}");
        }

        public void AFailedLoadCarriesItsFindings() {
            int count = 0;
            try {
                Forest.Load(Json(Slips));
            } catch (BoskException failure) {
                count = failure.Findings.Count;
            }
            Expect(3, count);
        }

        public void ABlueprintHasItsFilesAndWarnings() {
            Blueprint blueprint = new Draft(Forest).Read(Json("{'bosk': 2, 'uses': ['common.json'], 'trees': {'t': " +
                "{'root': {'type': 'set', 'params': {'key': 'hunger', 'value': 1}}}}}"), "t.json").Compile();
            Expect("t.json common.json", string.Join(" ", blueprint.Files));
            ExpectIn(blueprint.Warnings.Single().Cause, "written but never read");
        }

        public void TheBuilderMakesAllOfVersion2() {
            string[] orders = { "hold", "flee" };
            var draft = new Draft(Forest);
            DraftNode root = draft.AddTree("t").RequireDeclarations()
                .Declare("order", "hold", members: orders, output: true)
                .DeclareSignal("command", members: orders, expires: 2, keepsLatest: true);
            DraftNode choice = root.Add("switch").Set("value", Value.FromKey("order"));
            Expect(true, choice.Add("Unwritten").SetCase("flee").SetDisabled().IsDisabled);
            DraftNode hold = choice.Add("set").SetCase("hld").Set("key", "order").Set("value", "flee");
            ExpectIn(draft.Check().Single().Cause, "did you mean \"hold\"?");
            hold.SetCase("hold");
            BehaviorTree tree = draft.Compile().Spawn();
            tree.Tick();
            ExpectIn(tree.Blackboard.Get("order").ToString(), "flee");
            ExpectIn(draft.Write(), "\"keep\": \"latest\", \"expires\": 2", "\"disabled\": true, \"case\": \"flee\"");
        }
    }
}
