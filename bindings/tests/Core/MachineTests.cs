namespace Bosk.Tests {
    public sealed class MachineTests : ForestSuite {
        static bool sees;

        public MachineTests() {
            sees = false;
            Forest.Register<Sees>();
        }

        public sealed class Sees : PredicateNode {
            public override bool OnTest() => sees;
        }

        public void TransitionsFollowConditionsAndKeys() {
            BehaviorTree tree = Forest.Load(Document("{'type': 'state_machine', 'children': [" +
                "{'type': 'Busy', 'name': 'a'}, {'type': 'Busy', 'name': 'b'}], 'transitions': [" +
                "{'from': 'a', 'to': 'b', 'child': {'type': 'Sees'}, 'code': 'count := 1'}," +
                "{'from': 'b', 'to': 'a', 'when': 'calm'}]}")).Spawn();
            Run();
            Run();
            ExpectTrace("+a +b a1 a2");
            sees = true;
            Run();
            ExpectTrace("a:Abort b1");
            Expect(tree.Blackboard.GetInt("count") == 1);
            sees = false;
            tree.Blackboard["calm"] = true;
            Run();
            ExpectTrace("b:Abort a3");
        }
    }
}
