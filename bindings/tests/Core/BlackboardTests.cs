using System;
using System.Collections.Generic;
using System.Linq;

namespace Bosk.Tests {
    public sealed class BlackboardTests : ForestSuite {
        public sealed class Foes : TargetSource {
            public override void OnList(double range) {
                Said(range);
                Offer("imp", 2);
                Offer("ogre", 4);
                Offer("dragon", 40);
            }
        }

        public sealed class Wordy : TargetScorer {
            public override void OnMeasure(Candidates candidates) {
                for (int i = 0; i < candidates.Count; i++)
                    candidates.SetInput(i, candidates[i].AsString() == "ogre" ? 10 - candidates.DistanceOf(i) / 99 : 1);
            }
        }

        public sealed class Posts : TargetSource {
            public override void OnList(double range) {
                ulong[] handles = { 7, 8, 9 };
                double[] distances = { 0.2, 0.4, 0.6 };
                OfferHandles(handles, distances, 2);
            }
        }

        public sealed class Large : TargetStrategy {
            public override bool Accepts(Value candidate, double distance) => Said(candidate) && distance > 3;
        }

        public void EveryKindOfValueComesBackAsItWent() {
            Value[] values = { true, long.MinValue, -0.5, "", "né世", new string('x', 5000), Value.Vector(-1, 2, 3),
                Value.Handle(ulong.MaxValue),
                Value.List(1, Value.List("a", Value.Null), Value.List()), Value.Null };
            foreach (Value value in values) {
                Forest.Blackboard["key"] = value;
                Expect(value, Forest.Blackboard["key"]);
            }
            Expect(!Forest.Blackboard.Has("key") && Forest.AreEqual(1, 1.0) && !Forest.AreEqual("a", "b"));
            Expect(Forest.TryConvert("2", ValueKind.Integer, out Value two) && two == 2 &&
                !Forest.TryConvert("x", ValueKind.Integer, out two));
            var loop = new Value[1];
            loop[0] = Value.List(loop);
            Throws<BoskException>(() => Forest.Blackboard["key"] = loop[0], "nested");
        }

        public void WrongTypesAndUnsetKeysThrowByName() {
            Blackboard board = Spawn("{'type': 'succeed'}", "'keys': {'hp': {'type': 'integer', 'default': 10}},")
                .Blackboard;
            Expect(10f, board.GetFloat("hp"));
            Expect(!board.CanSet("hp", "full"));
            Expect(BoskError.WrongType, Throws<BoskException>(() => board["hp"] = "full", "hp").Error);
            Expect(BoskError.NotSet, Throws<BoskException>(() => board.GetBool("angry"), "angry").Error);
            Throws<BoskException>(() => board["hp"].AsString(), "String", "10");
        }

        public void KeysAreListedRemovedAndWrittenAsJson() {
            Blackboard board = Forest.Blackboard;
            board.FromJson("{\"a\": 1, \"b\": \"two\", \"c\": true}");
            board.Remove("c");
            Expect("a b", string.Join(" ", board.ListKeys().Select(key => key.Name).OrderBy(name => name)));
            ExpectIn(board.ToJson(), "\"b\"", "\"two\"");
            board.Clear();
            Expect(0, board.ListKeys().Count);
        }

        public void ASharedBoardWakesItsTrees() {
            SharedBlackboard squad = Forest.CreateBlackboard();
            Forest.RegisterAction("Find", context => Said(context.Locate("board.alarm").board == squad));
            BehaviorTree tree = Spawn(
                "{'type': 'sequence', 'children': [{'type': 'wait_until', 'params': {'if': 'board.alarm'}}, " +
                "{'type': 'Find'}]}");
            tree.Board = squad;
            Run(2);
            squad["alarm"] = true;
            Run();
            ExpectTrace("True");
            squad.Dispose();
            Expect(tree.Board == null);
            using (var other = new Forest())
                Throws<ArgumentException>(() => tree.Board = other.CreateBlackboard(), "another forest");
        }

        public void KeysCanBeSetAtSpawn() {
            Blueprint blueprint = Forest.Load(Document("{'type': 'Busy'}", "'keys': {'hp': {'type': 'integer'}},"));
            Expect(3, blueprint.Spawn(null, new SpawnOptions { Keys = new Dictionary<string, Value> { ["hp"] = 3 } })
                .Blackboard.GetInt("hp"));
            Throws<BoskException>(() => blueprint.Spawn(null,
                new SpawnOptions { Keys = new Dictionary<string, Value> { ["hp"] = "x" } }), "hp");
            Expect(1, Forest.TreeCount);
        }

        public void SignalsCarryValuesWithoutGarbage() {
            BehaviorTree tree = Spawn("{'type': 'wait_signal', 'params': {'signal': 'hit', 'into': 'by'}}");
            string by = null;
            ExpectNoGarbage(() => {
                tree.Send("hit", "ogre");
                Run();
                by = tree.Blackboard.GetString("by");
            });
            Expect("ogre", by);
        }

        public void ObjectsThatAreGoneReadAsNullAndAreLetGo() {
            ObjectTable objects = Forest.Objects;
            objects.IsGone = item => ((bool[])item)[0];
            var kept = new bool[1];
            Value handle = objects.ValueOf(kept);
            for (int i = 0; i < 1000; i++) {
                var item = new bool[1];
                Value value = objects.ValueOf(item);
                item[0] = true;
                Expect(objects.Find(value) == null);
            }
            Expect(objects.Count < 100 && objects.ValueOf(kept) == handle && objects.Find(handle) == kept);
            objects.Release(kept);
            Expect(objects.Find(handle) == null);
        }

        public void AScorerMeasuresAllCandidatesInOneCall() {
            Forest.Register<Foes>();
            Forest.Register<Wordy>();
            BehaviorTree tree = Spawn(
                "{'type': 'find_best', 'params': {'key': 'foe', 'source': 'Foes'}, 'children': [" +
                "{'type': 'score_by', 'params': {'scorer': 'Wordy', 'to': 10}}]}");
            Run();
            Expect("ogre", tree.Blackboard.GetString("foe"));
        }

        public void ASourceOffersManyHandlesAtOnce() {
            Forest.Register<Posts>();
            BehaviorTree tree = Spawn(
                "{'type': 'find_best', 'params': {'key': 'post', 'source': 'Posts'}, 'children': [" +
                "{'type': 'score_by', 'params': {'value': 'candidate_distance()'}}]}");
            Run();
            Expect(tree.Blackboard.Get("post") == Value.Handle(8));
        }

        public void AHostResetsOneNode() {
            BehaviorTree tree = Spawn(
                "{'type': 'once', 'name': 'first', 'child': {'type': 'script', 'params': {'code': 'n += 1'}}}");
            tree.Blackboard.Set("n", 0);
            Run();
            Run();
            tree.ResetNode("first");
            Run();
            Run();
            Expect(tree.Blackboard.GetInt("n") == 2);
        }

        public void SourcesAndStrategiesFindATarget() {
            Forest.Register<Foes>();
            Forest.Register<Large>();
            Forest.RegisterCondition("Look",
                context => context.Answer(context.Search("foe", "Foes", new SearchOptions { Range = 3 })));
            BehaviorTree tree = Spawn(
                "{'type': 'find_target', 'params': {'key': 'foe', 'source': 'Foes', 'strategy': 'Large', " +
                "'range': 10}}");
            BehaviorTree own = Spawn("{'type': 'Look'}");
            Run();
            ExpectTrace("10 imp ogre 3");
            Expect("ogre imp", tree.Blackboard.GetString("foe") + " " + own.Blackboard.GetString("foe"));
        }
    }
}
