using System.Collections;

namespace Bosk.Tests {
    /// <summary>
    /// Checks that a parameter is state once its node has changed it, and follows the file until then.
    /// </summary>
    public sealed class ChangedParameterTests : SavingSuite {
        enum Gait { Walk, Run }

        class Dig : ActionNode {
            public int depth, pace = 1;
            public string word = "a";
            public Gait gait = Gait.Walk;
            public Value[] finds = { 0 };
            public Value last = Value.Null;
            public BoardKey key = "gold";

            public override bool OnStep() {
                Said($"{depth}/{word}/{gait}/{finds[0]}/{last}/{key}");
                depth += pace;
                word = depth % 2 == 0 ? "A".ToLowerInvariant() : "b";
                gait = (Gait)(depth % 2);
                finds[0] = depth % 3;
                last = depth % 4 == 0 ? Value.Null : word;
                key = depth % 2 == 0 ? "gold" : "silver";
                return false;
            }
        }

        [Node(Shared = true)]
        sealed class SharedDig : Dig { }

        sealed class HookedDig : Dig {
            public override void OnLoad(StateReader state) { }
        }

        void ExpectEachFrameToReplay<T>() where T : Node, new() {
            SpawnOne<T>().Blueprint.Spawn();
            for (int round = 0; round < 6; round++, Run())
                ExpectExactReplay(5);
        }

        public void EachKindOfParameterGoesOnAsTheOriginalDoes() => ExpectEachFrameToReplay<Dig>();
        public void SoDoesASharedNodes() => ExpectEachFrameToReplay<SharedDig>();
        public void SoDoesThatOfAClassThatSavesByHand() => ExpectEachFrameToReplay<HookedDig>();

        sealed class Count : ActionNode {
            public int depth, pace = 1;

            public override bool OnStep() => !Said(depth += pace);
        }

        static string Counting(string parameters) => Document("{'type': 'Count', 'params': {" + parameters + "}}");

        public void OnlyAChangedParameterIsHashedAndOutlastsAPatch() {
            Forest.Register<Count>();
            Later.Register<Count>();
            var count = (Count)Forest.Load(Counting("'depth': 10, 'pace': 2")).Spawn().GetNode(1);
            ulong hash = Forest.Hash(), own = count.Tree.Hash();
            count.depth++;
            Expect(hash != Forest.Hash() && own != count.Tree.Hash());
            count.depth--;
            Expect(hash, Forest.Hash());
            Checkpoint unchanged = TakeCheckpoint();
            Run(3);
            unchanged.RollBack();
            Run();
            Later.Load(Counting("'depth': 50, 'pace': 5"));
            Load();
            Expect("17", TraceOf(() => RunLater()));
        }

        public void AParameterThatComesFromAKeyIsNoState() {
            Forest.Register<Count>();
            Later.Register<Count>();
            Later.Load(Counting("'depth': {'key': 'start'}"));
            BehaviorTree tree = Forest.Load(Counting("'depth': {'key': 'start'}")).Spawn();
            tree.Blackboard["start"] = 4;
            Run();
            tree.Blackboard.Remove("start");
            ExpectExactReplay(2);
        }

        sealed class Gun : CoroutineActionNode {
            public int shots;

            public override void OnConstruct() => shots = 2;

            public override IEnumerator Run() {
                for (; ; shots--)
                    yield return Said(shots);
            }
        }

        public void AParameterThatIsBackAtTheFilesValueOutlastsOnConstruct() {
            BehaviorTree tree = SpawnOne<Gun>();
            Run(3);
            Expect(0, ((Gun)tree.GetNode(1)).shots);
            ExpectExactReplay(2);
        }

        sealed class Still : ActionNode {
            public int pace = 1;
            public string word = "a";

            public override bool OnStep() => pace > word.Length;
        }

        public void ParametersAloneCostACheckpointNoHookAndASnapshotNoByte() {
            SpawnOne<Still>();
            Checkpoint checkpoint = TakeCheckpoint();
            long batches = Forest.Dispatcher.BatchCount;
            ExpectNoGarbage(() => {
                checkpoint.Save();
                Forest.Hash();
                checkpoint.RollBack();
            });
            Expect(batches, Forest.Dispatcher.BatchCount);
            int size = Forest.Save().Length;
            ((Still)Forest.ListTrees()[0].GetNode(1)).pace++;
            Expect(Forest.Save().Length > size + "pace".Length);
        }
    }
}
