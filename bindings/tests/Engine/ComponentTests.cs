using StandIns;
using UnityEngine;

namespace Bosk.Tests {
    public sealed class ComponentTests : SceneSuite {
        public sealed class Walk : ActionComponent {
            public float speed = 1;
            public Vector3 to;

            public override bool OnStep() {
                Trace.Add($"{nodeName}#{nodeIndex}:{speed}:{to.x}");
                return speed < 9 || Fail();
            }
        }

        public sealed class Sees : ConditionComponent {
            public override (bool done, NodeStatus status) OnTest() => (false, NodeStatus.Failure);
            public override void OnConstruct() =>
                Trace.Add(
                $"{nodeType}/{forestIndex}{forestName}/{treeIndex}{treeName}/{nodeIndex}{nodeName}/" +
                $"{GetComponent<TreeRunner>().Tree == Tree}");
            public override void OnInterrupt(InterruptReason reason) => Trace.Add(reason.ToString());
        }

        public sealed class Shut : DecoratorComponent {
            public override (bool done, NodeStatus status) OnExecute() => (true, NodeStatus.Failure);
            public override NodeStatus OnReport(NodeStatus status) =>
                status == NodeStatus.Failure ? NodeStatus.Success : NodeStatus.Error;
        }

        public sealed class Brain : TreeRootComponent {
            public override void OnExecute(int loopCount) => Trace.Add(">" + loopCount);
            public override void OnPause() => Trace.Add("paused");
            public override void OnStop() => Trace.Add("stopped");

            public override NodeStatus OnReport(NodeStatus status) {
                Trace.Add("=" + status);
                return status;
            }
        }

        public sealed class Warden : ForestComponent {
            public override void OnConstruct() =>
                Trace.Add($"{nodeType}/{forestName}/{GetComponent<ForestRunner>().Forest.FindType("Busy").Name}");
            public override void OnDestruct() => Trace.Add("felled");
        }

        public void AComponentBindsByTypeAndKnowsItsPlace() {
            TreeRunner runner = Place("{'type': 'inverter', 'child': {'type': 'Sees', 'name': 'eyes'}}");
            runner.gameObject.AddComponent<Sees>();
            runner.forest = new GameObject("wood").AddComponent<ForestRunner>();
            runner.forest.gameObject.AddComponent<Warden>();
            Engine.Inspect(runner.forest, "index", 3);
            Engine.Run();
            Engine.ExitPlay();
            ExpectTrace("Forest/wood/Busy Condition/3wood/0orc/2eyes/True Stop felled");
        }

        public void TheFileWinsOverTheInspectorNodeByNode() {
            TreeRunner runner = Place(
                "{'type': 'sequence', 'children': [{'type': 'Walk', 'params': {'speed': 5, 'to': {'key': 'goal'}}}, " +
                "{'type': 'Walk'}]}");
            Walk walk = runner.gameObject.AddComponent<Walk>();
            walk.speed = 2;
            runner.Blackboard.Set("goal", new Vector3(7, 0, 0));
            Expect(2, walk.nodeIndex);
            Engine.Run(2);
            ExpectTrace("Walk#2:5:7 Walk#3:2:0 Walk#2:5:7 Walk#3:2:0");
        }

        public void ComponentsBindByNameOrByAnotherType() {
            var file = new TextAsset(
                Document("{'type': 'sequence', 'children': [{'type': 'Move', 'name': 'north'}, {'type': 'Move'}]}"));
            TreeRunner first = Place(file), second = Place(file);
            first.gameObject.AddComponent<Walk>().BindTo = "Move";
            Walk north = first.gameObject.AddComponent<Walk>();
            north.BindTo = "north";
            north.speed = 4;
            second.gameObject.AddComponent<Walk>().BindTo = "Move";
            second.GetComponent<Walk>().speed = 9;
            Engine.Run();
            ExpectTrace("north#2:4:0 Walk (Move)#3:1:0 north#2:9:0");
            Expect(NodeStatus.Failure, second.Tree.Result);
        }

        public void ComponentsBindInIncludedFilesOfAnyFormat() {
            TreeRunner xml =
                Place(new TextAsset("<root BTCPP_format='4' main_tree_to_execute='a'><include path='parts/legs.xml'/>" +
                "<BehaviorTree ID='a'><SubTree ID='b'/></BehaviorTree></root>"));
            const string legs = "<root BTCPP_format='4'><BehaviorTree ID='b'><Move name='go' speed='3'/>" +
                "</BehaviorTree></root>";
            xml.subtrees = new[] { new TextAsset(legs) { name = "legs" } };
            xml.gameObject.AddComponent<Walk>().BindTo = "Move";
            TreeRunner station = Place(
                new TextAsset("{'type': 'subtree', 'subtype': '/datum/bt_node/subtree/legs'}".Replace('\'', '"')));
            const string leaf = "{'dm_type': '/datum/bt_node/subtree/legs', 'type': 'leaf', " +
                "'behavior': '/datum/bt_node/ai_behavior/move'}";
            station.subtrees = new[] { new TextAsset(leaf.Replace('\'', '"')) };
            station.gameObject.AddComponent<Walk>().BindTo = "/datum/bt_node/ai_behavior/move";
            Engine.Run();
            ExpectTrace("go#2:3:0 Walk (/datum/bt_node/ai_behavior/move)#2:1:0");
        }

        public void RootAndDecoratorComponentsPlayTheirParts() {
            TreeRunner runner = Place("{'type': 'Shut', 'child': {'type': 'Busy'}}");
            runner.gameObject.AddComponent<Shut>();
            runner.gameObject.AddComponent<Brain>();
            Engine.Run(2);
            runner.Tree.Pause();
            runner.enabled = false;
            ExpectTrace(">1 =Success >2 =Success paused stopped");
            Throws<System.InvalidOperationException>(() => Place(runner.file).Tree.Play(), "orc",
                "needs a Shut component");
        }

        public sealed class Idle : ActionComponent {
            public float speed = 1;
            public string word = "own";
            public BoardKey key;
            [Param(AtStart = true)] public int laps;

            public int Sum { get; private set; }

            public override bool OnStep() {
                Sum += laps;
                return laps == 0;
            }
        }

        public void AKeyThatIsUnsetGivesWayToTheInspector() {
            TreeRunner runner = Place("{'type': 'Walk', 'params': {'speed': {'key': 'pace'}}}");
            runner.gameObject.AddComponent<Walk>().speed = 2;
            runner.Blackboard["pace"] = 5;
            Engine.Run();
            runner.Respawn();
            Engine.Run();
            ExpectTrace("Walk#1:5:0 Walk#1:2:0");
        }

        public void TheComponentKeepsItsOwnValuesAndTheirChanges() {
            TreeRunner runner = Place(
                "{'type': 'sequence', 'children': [{'type': 'Walk'}, {'type': 'Walk', 'params': {'speed': 5}}]}");
            Walk walk = runner.gameObject.AddComponent<Walk>();
            Engine.Run();
            Expect(1, walk.speed);
            walk.speed = 3;
            Engine.Run();
            ExpectTrace("Walk#2:1:0 Walk#3:5:0 Walk#2:3:0 Walk#3:5:0");
        }

        public void LendingFieldsMakesNoGarbageAndKeepsWhatARunStartedWith() {
            TreeRunner runner = Place("{'type': 'sequence', 'children': [{'type': 'Idle'}, {'type': 'Idle', " +
                "'params': {'speed': 5, 'word': 'w', 'key': {'key': 'k'}, 'laps': {'key': 'n'}}}]}");
            Idle idle = runner.gameObject.AddComponent<Idle>();
            runner.Blackboard["n"] = 2;
            Engine.Run();
            runner.Blackboard["n"] = 7;
            Engine.Run();
            Expect(idle.Sum == 4 && idle.laps == 0 && idle.word == "own");
            ExpectNoGarbage(Engine.RunPlayerLoop);
        }

        public void AMissingComponentIsNamed() =>
            Throws<BoskException>(() => Place("{'type': 'Walk'}").Tree.Play(), "needs a Walk component", "brain");
    }
}
