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

        static TextAsset Save(string path, string root, TextAsset asset = null) =>
            Engine.Import<TreeReloader>(asset ?? new TextAsset(""), path, Document(root));

        static string Shouting(string word) => $"{{'type': 'Cry', 'params': {{'word': '{word}'}}}}";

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
            Save("Assets/orc.json", "{'type': 'Cry'}", file);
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
