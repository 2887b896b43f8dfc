using System;
using StandIns;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Bosk.Tests {
    public sealed class RunnerTests : SceneSuite {
        const string Working = "{'type': 'Busy'}";

        static ForestRunner PlaceForest() => new GameObject("wood").AddComponent<ForestRunner>();

        public void ATreeRunsFromItsFirstFrameAndGoesWithItsObject() {
            TreeRunner runner = Place(Working);
            Engine.Run(2);
            Object.Destroy(runner.gameObject);
            Engine.Run(2);
            ExpectTrace("start step step Stop destruct");
            Expect(0, ForestHost.Default.Forest.TreeCount);
            Throws<InvalidOperationException>(() => runner.Tree.Play(), "destroyed");
        }

        public void DisablingStopsOrPauses() {
            TreeRunner stops = Place(Working), pauses = Place(Working);
            pauses.whenDisabled = DisableMode.Pause;
            Engine.Run();
            stops.enabled = pauses.enabled = false;
            Engine.Run();
            stops.enabled = pauses.enabled = true;
            Engine.Run();
            ExpectTrace("start start Pause Stop start step");
        }

        public void InspectorValuesComeBackWithEachLifeAndNoGarbage() {
            TreeRunner runner = Place("{'type': 'wait', 'params': {'seconds': 9}}");
            var home = new GameObject("home");
            runner.whenDisabled = DisableMode.Respawn;
            runner.values.Add(new BlackboardEntry { key = "hp", kind = BlackboardEntry.Kind.Integer, integer = 5 });
            runner.values.Add(new BlackboardEntry { key = "cry", kind = BlackboardEntry.Kind.Text, text = "grr" });
            runner.values.Add(new BlackboardEntry {
                key = "post",
                kind = BlackboardEntry.Kind.Vector,
                vector = new Vector3(1, 2, 3)
            });
            runner.values.Add(new BlackboardEntry {
                key = "home",
                kind = BlackboardEntry.Kind.Reference,
                reference = home
            });
            runner.values.Add(new BlackboardEntry());
            Engine.Run();
            Blackboard keys = runner.Blackboard;
            Expect(5, keys.GetInt("hp"));
            keys["hp"] = 0;
            keys["wound"] = true;
            runner.gameObject.SetActive(false);
            runner.gameObject.SetActive(true);
            Expect(keys.GetInt("hp") == 5 && keys.GetString("cry") == "grr" && keys.GetVector3("post").z == 3 &&
                !keys.Has("wound"));
            Expect(home, keys.GetObject<GameObject>("home"));
            ExpectNoGarbage(() => {
                runner.Respawn();
                Engine.RunPlayerLoop();
            });
        }

        public void EngineObjectsAreValuesUntilTheyAreDestroyed() {
            Blackboard keys = ForestHost.Default.Forest.Blackboard;
            var foe = new GameObject("foe");
            keys.Set("foe", foe);
            keys.Set("at", new Vector3(4, 5, 6));
            Expect(keys.GetObject<Transform>("foe") == foe.transform && keys["at"] == Value.Vector(4, 5, 6));
            Throws<InvalidCastException>(() => keys.GetObject<Animator>("foe"), "foe", "Animator");
            Object.Destroy(foe);
            Engine.Run();
            Expect(ReferenceEquals(null, keys.GetObject<GameObject>("foe")));
        }

        public void AForestFollowsItsChosenClock() {
            ForestRunner scaled = PlaceForest(), unscaled = PlaceForest(), physical = PlaceForest(),
                manual = PlaceForest(), disabled = PlaceForest();
            Engine.Inspect(unscaled, "unscaledTime", true);
            Engine.Inspect(physical, "updateMode", UpdateMode.FixedUpdate);
            Engine.Inspect(manual, "updateMode", UpdateMode.Manual);
            Time.timeScale = 2;
            Engine.Run();
            disabled.enabled = false;
            Engine.Run();
            Expect(scaled.Forest.Time == 1 && unscaled.Forest.Time == 0.5 && physical.Forest.Frame == 4 &&
                physical.Forest.Time == 0.5);
            Expect(manual.Forest.Frame == 0 && disabled.Forest.Frame == 1 && Engine.AddedSystems == 2);
        }

        public void AForestTakesItsTreesWithItEvenIfItWasNeverActive() {
            var holder = new GameObject("hidden");
            holder.SetActive(false);
            TreeRunner first = Place(Working), second = Place(Working);
            first.forest = PlaceForest();
            second.forest = holder.AddComponent<ForestRunner>();
            Engine.Run();
            Object.Destroy(first.forest.gameObject);
            Object.Destroy(holder);
            Engine.Run(2);
            ExpectTrace("start step Destroy destruct destruct");
            Expect(!first.HasTree && !second.HasTree);
        }

        public void AScriptReloadFreesEverythingAndTreesStartAgain() {
            TreeRunner runner = Place(Working);
            runner.forest = PlaceForest();
            Engine.Run();
            Forest old = runner.Tree.Forest;
            Engine.ReloadScripts();
            Engine.Run();
            ExpectTrace("start Destroy destruct start");
            Expect(old.IsDisposed && runner.Tree.Forest == runner.forest.Forest && Engine.AddedSystems == 2);
        }

        public void NothingOfOneSessionReachesTheNextWithDomainReloadOff() {
            ForestHost.Created += forest => ForestHost.Default.Forest.RegisterCondition("Old", context => true);
            Place(Working);
            Engine.Run();
            Forest old = ForestHost.Default.Forest;
            Expect(old.FindType("Old") != null);
            Engine.ExitPlay();
            ExpectTrace("start Stop destruct");
            Expect(old.IsDisposed);
            Forest madeInEditMode = ForestHost.Default.Forest;
            Engine.EnterPlay(typeof(TreeRunner).Assembly);
            Expect(madeInEditMode.IsDisposed && ForestHost.Default.Forest.FindType("Old") == null);
        }

        public void FaultsGoToTheConsoleOnceWithTheirObject() {
            ForestHost.Created += forest =>
                forest.RegisterAction("Trip", context => { throw new FormatException("ouch"); });
            Place("{'type': 'Trip'}");
            Engine.Run(3);
            Expect(1, Engine.Console.Count);
            ExpectIn(TakeConsole(), "tree 0 \"orc\"", "Trip", "ouch", "@orc");
            Throws<BoskException>(() => Place("{'type': 'Nope'}").Tree.Play(), "brain", "Nope");
            Throws<InvalidOperationException>(() => Place((TextAsset)null).Tree.Play(), "orc", "no tree file");
        }

        public void RunnersShareABlueprintAndFindTheirSubtrees() {
            var outer = new TextAsset(
                Document("{'type': 'subtree', 'params': {'file': 'jobs/work.json', 'override': 'job'}}"));
            TreeRunner first = Place(outer), second = Place(outer);
            first.subtrees = second.subtrees = new[] { new TextAsset(Document(Working)) { name = "work" } };
            Engine.Run();
            Expect(first.Tree.Blueprint, second.Tree.Blueprint);
            first.Override("job", new TextAsset(Document("{'type': 'succeed'}")));
            Engine.Run();
            ExpectTrace("start start Abort destruct step");
        }

        public sealed class Aim : ActionNode {
            [Param] public Transform target;

            public override bool OnStep() => false;
        }

        public void AParameterFindsItsComponentOnTheObjectInAKey() {
            TreeRunner runner = Place("{'type': 'Aim', 'params': {'target': {'key': 'foe'}}}");
            var foe = new GameObject("foe");
            runner.Blackboard.Set("foe", foe);
            ExpectNoGarbage(Engine.RunPlayerLoop);
            Expect(foe.transform, ((Aim)runner.Tree.GetNode(1)).target);
        }

        public void CopiesOfAFileShareABlueprint() =>
            Expect(Place(Working).Tree.Blueprint, Place(Working).Tree.Blueprint);

        public void AClassIsFoundThroughItsBaseAndBesideOneThatCannotLoad() {
            Expect("Waltz", typeof(Waltz).Name);
            Engine.ReloadScripts();
            Expect(ForestHost.Default.Forest.FindType("Waltz") != null);
        }
    }
}
