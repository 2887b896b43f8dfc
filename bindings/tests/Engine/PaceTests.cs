using StandIns;
using UnityEngine;

namespace Bosk.Tests {
    public sealed class PaceTests : SceneSuite {
        const string Quick = "{'type': 'succeed'}";

        public void ARunnersPaceReachesEachOfItsTrees() {
            TreeRunner runner = Place(Quick);
            runner.RunEvery = 4;
            Engine.Inspect(runner, "timeScale", 2f);
            Engine.Run(8);
            Expect(runner.Tree.Passes == 2 && runner.Tree.Time == 4);
            runner.Interval = 0.5f;
            Engine.Inspect(runner, "alwaysRunning", true);
            runner.file = new TextAsset(Document("{'type': 'fail'}"));
            runner.Respawn();
            Expect(runner.Tree.Interval == 0.5 && runner.Tree.AlwaysRunning && runner.Tree.TimeScale == 2);
            runner.Interval = runner.TimeScale = runner.RunEvery = -1;
            Expect(runner.Tree.Interval == 0 && runner.Tree.Every == 1 && runner.Tree.TimeScale == 0);
            runner.Tree.TimeScale = 3;
            runner.RunEvery = 2;
            Expect(3, runner.Tree.TimeScale);
        }

        public void AForestKeepsToItsBudgetAndHiresItsWorkers() {
            ForestRunner forest = new GameObject("wood").AddComponent<ForestRunner>();
            Engine.Inspect(forest, "budgetTrees", 2);
            Engine.Inspect(forest, "workers", 2);
            for (int i = 0; i < 5; i++)
                Place(Quick).forest = forest;
            Engine.Run();
            Expect(forest.Forest.Backlog == 3 && forest.Forest.WorkerCount == 2);
            Engine.Inspect(forest, "budgetMilliseconds", 2f);
            Engine.Inspect(forest, "workers", 0);
            Expect(forest.Host.Budget.Seconds == 0.002 && forest.Forest.WorkerCount == 0);
        }
    }
}
