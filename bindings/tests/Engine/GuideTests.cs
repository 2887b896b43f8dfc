using System;
using System.IO;

namespace Bosk.Tests {
    /// <summary>Runs the programs in docs/csharp*.md.</summary>
    public sealed class GuideTests : SceneSuite {
        static string OutputOf(Action program) {
            TextWriter console = Console.Out, errors = Console.Error;
            var output = new StringWriter { NewLine = "|" };
            Console.SetOut(output);
            Console.SetError(output);
            try {
                program();
            } finally {
                Console.SetOut(console);
                Console.SetError(errors);
            }
            return output.ToString();
        }

        public void TheFirstProgram() => Expect("Success after 1 s|", OutputOf(Kettle.Boil));
        public void Pacing() => Expect("6 and 6, with 0 waiting|", OutputOf(Flock.Fly));
        public void Workers() => Expect("1000 ants foraged on workers|", OutputOf(Colony.Work));
        public void Posting() => Expect("Success|", OutputOf(Pathfinder.Ask));
        public void Snapshots() => Expect("Ada is at depth 1|Ada is at depth 2|", OutputOf(Mine.SaveAndLoad));
        public void TheAccount() => Expect("rank 3|", OutputOf(Patcher.LoadOldSave));
        public void Rollback() => Expect("in step|", OutputOf(Netcode.Predict));
        public void Reloading() => Expect("walked 2|walked 7|", OutputOf(Designer.Edit));

        public void Tracing() =>
            ExpectIn(OutputOf(Detective.Watch), "Paused in the alley|1 call|{\"event\":\"trace\"", "\"break\"");
    }
}
