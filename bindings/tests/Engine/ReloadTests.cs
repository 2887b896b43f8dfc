using Bosk.Editor;
using StandIns;
using UnityEngine;

namespace Bosk.Tests {
    public sealed class ReloadTests : SceneSuite {
        public sealed class Shout : ActionComponent {
            public string word = "own";

            public override bool OnStep() {
                Trace.Add(word + (Context.IsStarting ? "!" : ""));
                return false;
            }
        }

        public sealed class Count : ActionComponent {
            [Param(AtStart = true)] public int step = 0;
            int total;

            public override bool OnStep() {
                Context.Write("step", 100);
                Trace.Add($"{total += step}");
                return false;
            }

            public override void OnSave(StateWriter state) => state.Write(total);
            public override void OnLoad(StateReader state) => total = state.Read().AsInt();
        }

        static TextAsset Save(string path, string root, TextAsset asset = null) =>
            Engine.Import<TreeReloader>(asset ?? new TextAsset(""), path, Document(root));

        static string Shouting(string word) => $"{{'type': 'Cry', 'id': 'cry', 'params': {{'word': '{word}'}}}}";

        static TreeRunner PlaceShouter(TextAsset file) {
            TreeRunner runner = Place(file);
            runner.gameObject.AddComponent<Shout>().BindTo = "Cry";
            return runner;
        }

        public void SavingAFileReloadsItsTreesAndNotThoseOfACopy() {
            TextAsset file = Save("Assets/orc.json", Shouting("a"));
            TreeRunner first = PlaceShouter(file), second = PlaceShouter(file);
            PlaceShouter(Save("Assets/Old/orc.json", Shouting("a")));
            Engine.Run();
            first.GetComponent<Shout>().BindTo = "Other";
            Object.Destroy(first.gameObject);
            Engine.Run();
            Trace.Clear();
            Save("Assets/orc.json", Shouting("b"), file);
            TreeRunner late = PlaceShouter(file);
            Engine.Run();
            ExpectTrace("b! b a");
            Save("Assets/orc.json", "{'type': 'Cry', 'id': 'cry'}", file);
            Engine.Run();
            ExpectTrace("own own a");
            Expect(late.Tree.Blueprint, second.Tree.Blueprint);
        }

        public void AFileThatDoesNotCompileIsLoggedAndChangesNothing() {
            TextAsset file = Save("Assets/orc.json", "{'type': 'Busy'}");
            Place(file);
            Engine.Run();
            Save("Assets/orc.json", "{'type': 'Bussy'}", file);
            ExpectIn(TakeConsole(), "\"orc\" was not reloaded", "Bussy", "@orc");
            Place(file);
            Engine.Run();
            ExpectTrace("start step start");
            Save("Assets/orc.json", "{'type': 'succeed'}", file);
            ExpectTrace("Abort destruct Abort destruct");
        }

        public void ARunnersTreeIsRestoredOnAnotherObject() {
            var runners = new TreeRunner[2];
            for (int i = 0; i < 2; i++) {
                runners[i] = Place("{'type': 'Count', 'params': {'step': {'key': 'step'}}}");
                runners[i].gameObject.AddComponent<Count>();
                runners[i].Blackboard["step"] = 3 + i;
            }
            Engine.Run();
            runners[1].Tree.Restore(runners[0].Tree.Save());
            Engine.Run();
            ExpectTrace("3 4 6 6");
            Expect(0, runners[1].GetComponent<Count>().step);
        }

        sealed class Stalk : ActionComponent {
            readonly Transform[] posts = new Transform[1];
            GameObject marker;
            Vector3 place = new Vector3(0, 1, 2);

            public GameObject Marker => marker;

            public override void OnConstruct() {
                marker = new GameObject("marker");
                posts[0] = marker.transform;
            }

            public override bool OnStep() {
                Trace.Add($"{marker.name}{++place.x}");
                return posts[0] != marker.transform;
            }
        }

        public void AComponentsFieldsAreSavedButNotItsEngineObjects() {
            TreeRunner runner = Place("{'type': 'Stalk'}");
            Stalk stalk = runner.gameObject.AddComponent<Stalk>();
            Engine.Run();
            byte[] bytes = runner.Tree.Save();
            GameObject first = stalk.Marker;
            var checkpoint = new Checkpoint(runner.Tree.Forest);
            checkpoint.Save();
            Engine.Run();
            checkpoint.RollBack();
            Engine.Run();
            runner.Tree.Restore(bytes);
            Engine.Run();
            ExpectTrace("marker1 marker2 marker2 marker2");
            Expect(stalk.Marker != first && runner.Tree.Result == null);
        }

        sealed class Delve : ActionComponent {
            public int depth, pace = 1, laps;

            public override bool OnStep() {
                Trace.Add($"{depth += pace}/{++laps}");
                return false;
            }
        }

        public void AParameterThatAComponentChangesIsSavedAndTheOthersFollowTheInspector() {
            var runners = new TreeRunner[2];
            for (int i = 0; i < 2; i++) {
                runners[i] = Place("{'type': 'Delve', 'params': {'depth': 10}}");
                runners[i].gameObject.AddComponent<Delve>().pace = 1 + 4 * i;
            }
            Engine.Run();
            byte[] bytes = runners[0].Tree.Save();
            var checkpoint = new Checkpoint(runners[0].Tree.Forest);
            checkpoint.Save();
            Engine.Run();
            checkpoint.RollBack();
            Engine.Run();
            runners[1].Tree.Restore(bytes);
            Engine.Run();
            ExpectTrace("11/1 15/1 12/2 20/2 12/2 20/2 13/3 16/2");
        }

        public void ADisplacedComponentIsRolledBackAndFailsASaveUnlessItIsAsItWas() {
            TreeRunner runner = Place("{'type': 'subtree', 'params': {'override': 'job'}}");
            Delve delve = runner.gameObject.AddComponent<Delve>();
            var job = new TextAsset(Document("{'type': 'Delve'}"));
            Forest forest = runner.Tree.Forest;
            Checkpoint before = new Checkpoint(forest), checkpoint = new Checkpoint(forest);
            before.Save();
            ulong first = forest.Hash();
            runner.Override("job", job);
            Engine.Run();
            runner.Tree.Override("job", null);
            checkpoint.Save();
            ulong hash = forest.Hash();
            Throws<BoskException>(() => forest.Save(), "displaced", "Delve", "OnDestruct");
            delve.depth = delve.laps = 0;
            Expect(forest.Save().Length > 0 && forest.Hash() != hash);
            runner.Override("job", job);
            Engine.Run(2);
            checkpoint.RollBack();
            Expect(delve.depth == 1 && forest.Hash() == hash);
            before.RollBack();
            Expect(delve.depth == 0 && forest.Hash() == first);
        }

        public void SubtreeFilesAndOverridesAreReloadedToo() {
            TextAsset inner = Save("Assets/inner.json", Shouting("a")), job = Save("Assets/job.json", Shouting("c"));
            TreeRunner runner = PlaceShouter(
                Save("Assets/orc.json", "{'type': 'subtree', 'params': {'file': 'inner.json', 'override': 'job'}}"));
            runner.subtrees = new[] { inner };
            Engine.Run();
            Save("Assets/inner.json", Shouting("b"), inner);
            Engine.Run();
            runner.Override("job", job);
            Engine.Run();
            Save("Assets/job.json", Shouting("d"), job);
            Engine.Run();
            ExpectTrace("a! b c! d");
        }
    }
}
