using System.IO;
using System.Linq;

namespace Bosk.Tests {
    public sealed class TreeTests : ForestSuite {
        const string Slotted =
            "{'type': 'parallel', 'children': [{'type': 'subtree', 'params': {'override': 'job'}}, {'type': 'Busy', " +
            "'name': 'own'}], 'params': {'success': 1}}";

        public void TheBuilderMakesWhatInspectionShows() {
            Blueprint blueprint;
            using (var draft = new Draft(Forest)) {
                DraftNode steps = draft.AddTree("guard").SetLoops(2).Declare("hp", 3, ValueKind.Integer).Add("sequence")
                    .SetName("rounds").SetNote("why");
                steps.Add("subtree").Set("tree", "talk").Pass("word", Value.FromExpression("hp + 1")).SetId("id");
                draft.AddTree("talk").Add("Say").Set("what", Value.FromKey("word"));
                draft.SetMain("guard");
                Expect(steps.FirstChild.Value.Id == "id" && steps.Parent.Value.Name == "guard" &&
                    steps.NextSibling == null && draft.ListNodes().Count == 5);
                blueprint = draft.Compile();
            }
            Expect("root sequence subtree Say", string.Join(" ", blueprint.Nodes.Select(node => node.Type.Name)));
            Expect(blueprint.Nodes[1].Note == "why" && blueprint.Nodes[3].Depth == 3 &&
                blueprint.Nodes[3].Parameters[0] == Value.FromKey("word") && blueprint.Loops == 2);
            BehaviorTree tree = blueprint.Spawn();
            Expect(2, blueprint.FindNode("id").Index);
            Throws<BoskException>(() => blueprint.FindNode("round"), "round");
            Run(3);
            ExpectTrace("4 4");
            Expect(tree.State == TreeState.Finished && tree.Passes == 2 && tree.Time == 0.75 && Forest.Frame == 3 &&
                Forest.Time == 0.75 && blueprint.TreeCount == 1);
            Expect(Forest.ListTypes().Any(type => type.Name == "wait") && Forest.FindType("nothing") == null);
        }

        public void BadDocumentsThrowWithTheirPlace() {
            Expect(BoskError.BadFile, Throws<BoskException>(() => Spawn("{'type': 'Bussy'}"), "Bussy", "Busy").Error);
            Throws<BoskException>(() => new Draft(Forest).Read("{\n\n  oops", "enemy.json"), "enemy.json", "3");
            Throws<BoskException>(() => Forest.Load(""));
            Expect(BoskError.Unreadable,
                Throws<BoskException>(() => Forest.LoadFile("no/such.json"), "such.json").Error);
        }

        public void SubtreesComeFromTheFolderOrTheResolver() {
            string outer = Document("{'type': 'subtree', 'params': {'file': 'inner.json'}}"),
                inner = Document("{'type': 'Say', 'params': {'what': 'inner'}}");
            string folder = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), Path.GetRandomFileName() + "é"))
                .FullName;
            File.WriteAllText(Path.Combine(folder, "outer.json"), outer);
            File.WriteAllText(Path.Combine(folder, "inner.json"), inner);
            Forest.LoadFile(Path.Combine(folder, "outer.json")).Spawn().Tick();
            Directory.Delete(folder, true);
            Forest.Resolver = (name, isFile, draft) => false;
            Expect(BoskError.Missing, Throws<BoskException>(() => Forest.Load(outer), "inner.json").Error);
            Forest.Resolver = (name, isFile, draft) => Said(name + isFile) && draft.Read(inner) != null;
            Forest.Load(outer).Spawn().Tick();
            ExpectTrace("inner inner.jsonTrue inner");
        }

        public void NodesKeepTheirObjectsAcrossOverrides() {
            BehaviorTree tree = Spawn(Slotted);
            Blueprint job = Forest.Load(
                Document("{'type': 'sequence', 'children': [{'type': 'succeed'}, {'type': 'Busy', 'name': 'job'}]}"));
            Node own = tree.GetNode(tree.Blueprint.Nodes.Count - 1);
            Run();
            tree.Override("job", job);
            Run();
            Expect(own == tree.GetNode(own.NodeIndex) && own.NodeIndex == tree.Blueprint.Nodes.Count - 1);
            Throws<BoskException>(job.Dispose);
            tree.Override("job", null);
            job.Dispose();
            Run();
            ExpectIn(string.Join(" ", Trace), "+own own1 +job", "own2", "-job own3");
            Throws<BoskException>(() => tree.Override("jab", null), "jab", "job");
        }

        public void RespawningLeavesNothingOver() {
            BehaviorTree tree = Spawn(
                "{'type': 'sequence', 'children': [{'type': 'subtree', 'params': {'override': 'job'}}, " +
                "{'type': 'wait_signal', 'params': {'signal': 'hit'}}]}", "'keys': {'hp': {'default': 10}},");
            Blueprint plain = tree.Blueprint, job = Forest.Load(Document("{'type': 'Busy'}"));
            tree.Override("job", job);
            tree.Blackboard["hp"] = 0;
            tree.Send("hit");
            Run();
            tree.Respawn();
            ExpectTrace("+Busy Busy1 Busy:Reset -Busy");
            Expect(tree.Blackboard.GetInt("hp") == 10 && tree.Blueprint == plain && tree.Time == 0 &&
                tree.State == TreeState.Playing);
            tree.Override("job", Forest.Load(Document("{'type': 'succeed'}")));
            Expect(NodeStatus.Running, tree.Tick());
        }

        public sealed class Quiet : ActionNode {
            public override bool OnStep() => SleepFor(5);
            public override void OnConstruct() { }
            public override void OnReset() { }
            public override void OnInterrupt(InterruptReason reason) { }
        }

        public void RespawningMakesNoGarbage() {
            Forest.Register<Quiet>();
            BehaviorTree tree = Spawn(Slotted.Replace("Busy", "Quiet"));
            Blueprint job = Forest.Load(Document("{'type': 'Quiet'}"));
            ExpectNoGarbage(() => {
                tree.Override("job", job);
                Run();
                tree.Respawn();
                Run();
            });
        }

        public void APredicateThatChoosesOrCommandsLeavesTheShortcut() {
            Forest.RegisterCondition("Veto", context => context.Answer(NodeStatus.Failure));
            Forest.RegisterCondition("Halt", context => {
                context.Tree.Pause();
                return true;
            });
            foreach (string test in new[] { "Veto", "Halt" })
                Spawn($"{{'type': 'sequence', 'children': [{{'type': '{test}'}}, {{'type': 'Say'}}]}}");
            Run();
            ExpectTrace("");
        }

        public void ATickCanBorrowABoardsKeys() {
            SharedBlackboard keys = Forest.CreateBlackboard();
            keys["n"] = 1;
            Spawn("{'type': 'set', 'params': {'key': 'n', 'value': {'expr': 'n + 1'}}}").Tick(0, keys);
            Expect(2, keys.GetInt("n"));
        }

        public sealed class Tally : ActionNode {
            public int Hits { get; private set; }

            public override bool OnStep() => ++Hits < 0;
            public override void OnReset() => Hits = 0;
        }

        public void ADisplacedNodeComesBackAsNewAfterAReload() {
            const string Slot = "{'type': 'subtree', 'params': {'override': 'job'}}";
            Forest.Register<Tally>();
            Blueprint outer = Forest.Load(Document(Slot)), job = Forest.Load(Document("{'type': 'Tally'}"));
            BehaviorTree tree = outer.Spawn();
            tree.Override("job", job);
            Run(3);
            outer.Reload(Document(Slot, "'keys': {'hp': {'default': 1}},"));
            var tally = (Tally)tree.GetNode(tree.Blueprint.Nodes.Count - 1);
            Expect(3, tally.Hits);
            tree.Override("job", null);
            tree.Respawn();
            tree.Override("job", job);
            Run();
            Expect(1, tally.Hits);
        }

        public void ANodeThatAnOverrideBringsBackIsAsNewAndMakesNoGarbage() {
            Forest.Register<Tally>();
            BehaviorTree tree = Spawn("{'type': 'subtree', 'params': {'override': 'job'}}");
            Blueprint job = Forest.Load(Document("{'type': 'Tally'}"));
            ExpectNoGarbage(() => {
                tree.Respawn();
                tree.Override("job", job);
                Run(2);
            });
            Expect(2, ((Tally)tree.GetNode(2)).Hits);
            tree.Override("job", null);
            tree.Override("job", job);
            Run();
            Expect(1, ((Tally)tree.GetNode(2)).Hits);
        }
    }
}
