using System;
using StandIns;
using UnityEngine;

namespace Bosk.Tests {
    /// <summary>
    /// Gives each test a session of play, which must leave nothing unread in the console or behind in the player loop.
    /// </summary>
    public abstract class SceneSuite : Suite, IDisposable {
        protected SceneSuite() => Engine.EnterPlay(typeof(TreeRunner).Assembly);

        public void Dispose() {
            Engine.ExitPlay();
            GC.SuppressFinalize(this);
            Expect("", TakeConsole());
            Expect(0, Engine.AddedSystems);
        }

        protected static string TakeConsole() {
            string lines = string.Join("\n", Engine.Console);
            Engine.Console.Clear();
            return lines;
        }

        protected static TreeRunner Place(string root, string more = "") =>
            Place(new TextAsset(Document(root, more)) { name = "brain" });

        protected static TreeRunner Place(TextAsset file) {
            TreeRunner runner = new GameObject("orc").AddComponent<TreeRunner>();
            runner.file = file;
            return runner;
        }
    }

    /// <summary>Never finishes, and traces what it hears.</summary>
    public sealed class Busy : ActionNode {
        public override bool OnStep() {
            Suite.Trace.Add(Context.IsStarting ? "start" : "step");
            return false;
        }

        public override void OnInterrupt(InterruptReason reason) => Suite.Trace.Add(reason.ToString());
        public override void OnDestruct() => Suite.Trace.Add("destruct");
    }
}
