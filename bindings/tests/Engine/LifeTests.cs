using System;
using StandIns;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Bosk.Tests {
    /// <summary>Tests a runner among other components, from its first spawn to the end of play.</summary>
    public sealed class LifeTests : SceneSuite {
        const string Waiting = "{'type': 'wait', 'params': {'seconds': 99}}";

        public sealed class Sibling : MonoBehaviour {
            public Action Enabled, Disabled;

            void OnEnable() => Enabled?.Invoke();
            void OnDisable() => Disabled?.Invoke();
        }

        public sealed class Medic : ActionNode {
            public override bool OnStep() => false;
            public override void OnReset() => Trace.Add("hp=" + Tree.Blackboard["hp"]);
        }

        static TreeRunner PlaceHealthy(string root) {
            TreeRunner runner = Place(root);
            runner.whenDisabled = DisableMode.Respawn;
            runner.values.Add(new BlackboardEntry { key = "hp", kind = BlackboardEntry.Kind.Integer, integer = 10 });
            return runner;
        }

        public void ASiblingCanSaveKeysAsPlayEndsButNothingIsSpawned() {
            TreeRunner runner = PlaceHealthy(Waiting);
            runner.gameObject.AddComponent<Sibling>().Disabled = () => {
                Trace.Add("hp=" + runner.Blackboard["hp"]);
                Throws<InvalidOperationException>(() => Place(Waiting).Tree.Play(), "play is ending");
            };
            runner.Blackboard["hp"] = 3;
            Engine.ExitPlay();
            ExpectTrace("hp=3");
        }

        public void KeysSetInASiblingsOnEnableBelongToTheNewLife() {
            Sibling sibling = new GameObject("orc").AddComponent<Sibling>();
            TreeRunner runner = sibling.gameObject.AddComponent<TreeRunner>();
            runner.file = new TextAsset(Document(Waiting));
            runner.whenDisabled = DisableMode.Respawn;
            sibling.Enabled = () => runner.Blackboard["target"] = 1;
            runner.Blackboard["wound"] = true;
            runner.gameObject.SetActive(false);
            runner.gameObject.SetActive(true);
            Expect(runner.Blackboard.Has("target") && !runner.Blackboard.Has("wound"));
            Expect(TreeState.Playing, runner.Tree.State);
        }

        public void OnResetSeesTheInspectorsValues() {
            TreeRunner runner = PlaceHealthy("{'type': 'Medic'}");
            Engine.Run();
            runner.Respawn();
            ExpectTrace("hp=10");
        }

        public void EnablingResumesOnlyWhatDisablingHeld() {
            TreeRunner finished = Place("{'type': 'succeed'}", "'loops': 1,"), stopped = Place(Waiting),
                paused = Place(Waiting), late = Place(Waiting);
            TreeRunner[] runners = { finished, stopped, paused, late };
            Array.ForEach(runners, runner => runner.whenDisabled = DisableMode.Pause);
            late.enabled = false;
            late.Blackboard["hp"] = 1;
            Engine.Run();
            stopped.Tree.Stop();
            paused.Tree.Pause();
            foreach (TreeRunner runner in runners) {
                runner.enabled = false;
                runner.enabled = true;
                Trace.Add(runner.Tree.State.ToString());
            }
            ExpectTrace("Finished Stopped Paused Playing");
        }

        public void APoolCanSetKeysOnAnObjectThatItPutAwayAtOnce() {
            TreeRunner runner = Place(Waiting);
            runner.gameObject.SetActive(false);
            runner.Blackboard["hp"] = 1;
            runner.gameObject.SetActive(true);
            Expect(runner.Tree.State == TreeState.Playing && runner.Blackboard.Has("hp"));
        }

        public void ASignalBeforeStartArrives() {
            TreeRunner runner = Place("{'type': 'wait_signal', 'params': {'signal': 'go'}}");
            runner.Signal("go");
            Engine.Run();
            Expect(NodeStatus.Success, runner.Tree.Result);
        }

        public void RespawningTakesUpAnotherFile() {
            TreeRunner runner = Place("{'type': 'Busy'}");
            Engine.Run();
            runner.file = new TextAsset(Document("{'type': 'succeed'}"));
            runner.Respawn();
            Engine.Run();
            ExpectTrace("start Destroy destruct");
            Expect(NodeStatus.Success, runner.Tree.Result);
        }

        public void ATreeDoesNotMoveToTheDefaultForestWhenItsOwnIsDestroyed() {
            TreeRunner runner = Place(Waiting);
            runner.forest = new GameObject("wood").AddComponent<ForestRunner>();
            Engine.Run();
            Object.Destroy(runner.forest.gameObject);
            Engine.Run();
            Throws<InvalidOperationException>(() => runner.Tree.Play(), "Forest Runner", "destroyed");
        }
    }
}
