using System;
using System.Linq;

namespace Bosk.Tests {
    public sealed class PacingTests : ForestSuite {
        public PacingTests() {
            Forest.RegisterAction("Delta", context => !Said((int)(context.DeltaTime * 100)));
            Forest.RegisterAction("Name", context => !Said(context.Tree.Index));
            Forest.RegisterAction("Move", context => context.DeltaTime < 0);
        }

        public void AHookGetsTheTimeSinceItsTreeLastRan() {
            BehaviorTree tree = Spawn("{'type': 'Delta'}");
            Run();
            tree.RunEvery(4);
            Run(4);
            Trace.Clear();
            Run(8);
            ExpectTrace("100 100");
            tree.RunAtInterval(0.5);
            Expect(tree.Every == 1 && tree.Interval == 0.5);
            Run(4);
            Trace.Clear();
            Run(4);
            ExpectTrace("50 50");
        }

        public void ATimeScaleStretchesDeltasAndWaits() {
            BehaviorTree tree = Spawn(
                "{'type': 'sequence', 'children': [{'type': 'wait', 'params': {'seconds': 1}}, {'type': 'Delta'}]}");
            tree.TimeScale = 2;
            Run(4);
            ExpectTrace("50 50");
            Expect(tree.TimeScale == 2 && tree.Time == 2);
        }

        public void AScaleThatAHookSetsReachesTheTreesAfterIt() {
            BehaviorTree[] later = null;
            Forest.RegisterAction("Slow", context => (later[2].TimeScale = Forest.Frame < 5 ? 1 : 2) < 0);
            Spawn("{'type': 'Slow'}");
            later = Crowd("Delta", 3);
            Run(4);
            Trace.Clear();
            Run();
            ExpectTrace("25 25 50");
        }

        public void ABudgetOfTreesGoesRoundAndSparesThoseThatAlwaysRun() {
            BehaviorTree[] trees = Crowd("Name", 5);
            trees[4].AlwaysRunning = true;
            for (int frame = 0; frame < 2; frame++)
                Forest.Update(0.25, new Budget { Trees = 2 });
            ExpectTrace("4 0 1 4 2 3");
            Expect(Forest.TurnCount == 3 && Forest.Backlog == 2 && trees[4].AlwaysRunning);
        }

        public void ATreeThatABudgetHeldBackKeepsItsDelta() {
            Crowd("Delta", 2);
            for (int frame = 0; frame < 3; frame++)
                Forest.Update(0.25, new Budget { Trees = 1 });
            ExpectTrace("25 50 50");
        }

        public void ABudgetOfTimeFollowsTheHostsClock() {
            Crowd("Name", 100);
            Forest.Update(0.25, new Budget { Seconds = 10, Clock = () => 500 + Trace.Count });
            Expect(Trace.Count == 10 && Forest.Backlog == 90);
            Forest.Update(0.25, new Budget { Seconds = 1000 });
            Expect(Trace.Count == 110 && Forest.Backlog == 0);
        }

        public void AClockThatThrowsEndsTheFrameAndLeavesTheForestUsable() {
            Crowd("Name", 100);
            var budget = new Budget { Seconds = 10, Clock = () => Trace.Count < 3 ? 0 : throw new TimeoutException() };
            Throws<NodeException>(() => Forest.Update(0.25, budget), "TimeoutException");
            Expect(97, Forest.Backlog);
            Throws<TimeoutException>(() => Forest.Update(0.25, budget));
            Run();
            Expect(Forest.Frame == 2 && Trace.Count == 103);
        }

        public void BadNumbersAreRefused() {
            BehaviorTree tree = Spawn("{'type': 'Name'}");
            Throws<BoskException>(() => tree.RunEvery(0), "every 0");
            Throws<ArgumentOutOfRangeException>(() => tree.RunEvery(-1));
            Throws<BoskException>(() => tree.TimeScale = -1, "time scale");
            Throws<BoskException>(() => Forest.Update(0.25, new Budget { Seconds = double.NaN }), "budget");
            Throws<ArgumentOutOfRangeException>(() => Forest.Update(0.25, new Budget { Trees = -1 }));
        }

        public void PacingAndBudgetsMakeNoGarbage() {
            BehaviorTree[] trees = Crowd("Move", 20);
            int now = 0;
            var budget = new Budget { Seconds = 3, Clock = () => now++ };
            ExpectNoGarbage(() => {
                trees[now % 20].RunEvery(1 + now % 3);
                Forest.Update(0.25, budget);
            });
        }

        BehaviorTree[] Crowd(string type, int count) {
            Blueprint blueprint = Forest.Load(Document($"{{'type': '{type}'}}"));
            return Enumerable.Range(0, count).Select(i => blueprint.Spawn()).ToArray();
        }
    }
}
