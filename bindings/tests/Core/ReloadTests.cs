using System.Collections;

namespace Bosk.Tests {
    public sealed class ReloadTests : ForestSuite {
        public ReloadTests() => Forest.Register<Walk>();

        public sealed class Walk : CoroutineActionNode {
            public byte speed = 1;
            public int steps;
            public string place;

            public override IEnumerator Run() {
                while (Said($"{NodeIndex}/{speed}/{steps++}/{place}"))
                    yield return null;
            }
        }

        static string Steps(params string[] children) =>
            Document("{'type': 'sequence', 'children': [" + string.Join(", ", children) + "]}");

        static string Named(string name) => $"{{'type': 'Busy', 'name': '{name}'}}";

        public void ARunningNodeKeepsItsObjectAndGetsTheValuesThatChanged() {
            Blueprint blueprint = Forest.Load(Steps("{'type': 'Walk', 'params': {'steps': 5, 'place': 'inn'}}"));
            BehaviorTree tree = blueprint.Spawn();
            tree.Blackboard["hp"] = 3;
            Run();
            blueprint.Reload(Steps(Named("new"), "{'type': 'Walk', 'params': {'speed': 2, 'steps': 5}}"));
            Run();
            ExpectTrace("2/1/5/inn +new 3/2/6/");
            Expect(tree.Blueprint == blueprint && blueprint.Nodes.Count == 4 && tree.Blackboard.GetInt("hp") == 3);
            blueprint.Spawn().Tick();
            ExpectTrace("+new new1");
        }

        public void ARemovedNodeIsInterruptedAndItsTreeCarriesOn() {
            Blueprint blueprint = Forest.Load(Steps(Named("a"), Named("b")));
            blueprint.Spawn();
            Run();
            blueprint.Reload(Steps(Named("b")));
            Run();
            ExpectTrace("+a +b a1 a:Abort -a b1");
        }

        public void AReloadThatFailsChangesNothing() {
            Blueprint blueprint = Forest.Load(Steps("{'type': 'Walk'}"));
            blueprint.Spawn();
            Throws<BoskException>(() => blueprint.Reload(Steps("{'type': 'Wakl'}")), "Wakl");
            Throws<BoskException>(() => blueprint.Reload(Steps("{'type': 'Walk', 'params': {'speed': 300}}")), "300");
            Throws<BoskException>(() => blueprint.ReloadFile("no/such.json"), "such.json");
            string withKey = Steps("{'type': 'Walk', 'params': {'speed': 300}}")
                .Replace("\"root\"", "\"keys\": {\"alarm\": {\"scope\": \"forest\", \"default\": 1}}, \"root\"");
            Throws<BoskException>(() => blueprint.Reload(withKey), "300");
            Expect(withKey.Contains("alarm") && !Forest.Blackboard.Has("alarm"));
            Run();
            ExpectTrace("2/1/0/");
        }

        public void ASleepingTreeFollowsManyReloads() {
            Blueprint blueprint = Forest.Load(Steps("{'type': 'Walk'}"));
            BehaviorTree tree = blueprint.Spawn();
            Run();
            tree.Pause();
            for (int speed = 2; speed < 9; speed++)
                blueprint.Reload(Steps($"{{'type': 'Walk', 'params': {{'speed': {speed}}}}}"));
            tree.Play();
            Run();
            ExpectTrace("2/1/0/ 2/8/1/");
            tree.Dispose();
            blueprint.Dispose();
            Throws<BoskException>(() => blueprint.Spawn());
        }

        public void OverridesFollowAReloadOfEitherSide() {
            const string Slot = "{'type': 'subtree', 'params': {'override': 'job'}}";
            Blueprint outer = Forest.Load(Steps(Slot)), job = Forest.Load(Steps("{'type': 'Walk'}"));
            BehaviorTree tree = outer.Spawn();
            tree.Override("job", job);
            Run();
            job.Reload(Steps("{'type': 'Walk', 'params': {'speed': 2}}"));
            Run();
            outer.Reload(Steps("{'type': 'succeed'}", Slot));
            Run();
            ExpectTrace("4/1/0/ 4/2/1/ 5/2/2/");
            tree.Override("job", null);
            Expect(outer, tree.Blueprint);
            tree.Override("job", job);
            Run();
            ExpectTrace("5/2/0/");
        }

        public void AHookCanReloadItsOwnTreeTwice() {
            Blueprint blueprint = null;
            Forest.RegisterAction("Edit", context => {
                blueprint.Reload(Steps("{'type': 'Edit'}", Named("first"), Named("kept")));
                blueprint.Reload(Steps(Named("kept")));
                blueprint.Spawn();
                return false;
            });
            blueprint = Forest.Load(Steps("{'type': 'Edit'}", Named("kept")));
            Node kept = blueprint.Spawn().GetNode(3);
            Run(2);
            ExpectTrace("+kept +kept kept1 kept1");
            Expect(kept, Forest.ListTrees()[0].GetNode(2));
        }

        public void ABreakpointAndTheProfileFollowAReload() {
            Blueprint blueprint = Forest.Load(Steps("{'type': 'Walk'}"));
            blueprint.Spawn();
            Tracer tracer = Forest.StartTracing();
            tracer.Hit += (tree, node, moment) => Said(node.Type.Name + node.Index);
            tracer.AddAll();
            tracer.SetBreakpoint(blueprint, 2, BreakOn.Start);
            blueprint.Reload(Steps("{'type': 'succeed'}", "{'type': 'Walk'}"));
            Run();
            ExpectTrace("Walk3");
            Expect(1, tracer.ProfileOf(blueprint, 2).Runs);
        }
    }
}
