using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;

namespace Bosk.Tests {
    public sealed class TraceTests : ForestSuite {
        const string Talk = "{'type': 'sequence', 'children': [{'type': 'Say', 'params': {'what': 'a'}}, " +
            "{'type': 'Say', 'name': 'é', 'params': {'what': 'b'}}]}";

        /// <summary>Disposes of its forest, which ends the trace.</summary>
        static void Record(TraceOptions options, Action<Tracer> afterFrames = null) {
            using (var forest = new Forest()) {
                forest.RegisterAction("Say", context => true, ("what", Value.Null));
                Blueprint blueprint = forest.Load(Document(Talk));
                blueprint.Spawn(null, new SpawnOptions { Name = "unseen" });
                Tracer tracer = forest.StartTracing(options);
                tracer.Add(blueprint.Spawn());
                for (int frame = 0; frame < 10; frame++)
                    forest.Update(0.25);
                afterFrames?.Invoke(tracer);
            }
        }

        public void ACallbackGetsTheLinesOfAFile() {
            var lines = new List<string>();
            string path = Path.GetTempFileName();
            Record(new TraceOptions { Write = lines.Add });
            Record(new TraceOptions { Path = path });
            string file = File.ReadAllText(path);
            File.Delete(path);
            Expect(file, string.Join("\n", lines) + "\n");
            ExpectIn(file, "\"name\":\"é\"", "\"event\":\"destroy\"", "\"event\":\"end\"");
            Expect(!file.Contains("unseen"));
        }

        public void ABufferIsEmptiedByReadingAndARingIsNot() {
            Record(new TraceOptions { Buffered = true }, tracer => {
                ExpectIn(tracer.Read(), "{\"frame\":1,", "{\"frame\":10,");
                Expect("", tracer.Read());
            });
            Record(new TraceOptions { RingFrames = 2 }, tracer => {
                tracer.Dispose();
                string ring = tracer.Read();
                Expect(ring == tracer.Read() && ring.Contains("{\"frame\":9,") && !ring.Contains("{\"frame\":5,"));
            });
        }

        public void ABreakpointPausesItsTreeAndPlayCarriesOn() {
            BehaviorTree tree = Spawn(Talk);
            Tracer tracer = Forest.StartTracing();
            tracer.Hit += (paused, node, moment) => Said($"{paused.State}:{node.Name}:{moment}");
            tracer.AddAll();
            tracer.SetBreakpoint(tree.Blueprint, 3, BreakOn.Start);
            Run(2);
            ExpectTrace("a Paused:é:Start");
            tracer.SetBreakpoint(tree.Blueprint, 3, BreakOn.Never);
            tracer.SetBreakpoint(tree, 2, BreakOn.End);
            tracer.Hit += (paused, node, moment) => paused.Play();
            tree.Play();
            Run(2);
            ExpectTrace("b a Paused::End");
            tracer.Remove(tree);
            Run(2);
            ExpectTrace("b a b");
        }

        public void TheProfilerTimesHooksEvenOnWorkers() {
            Forest.RegisterAction("Toil", context => {
                for (var clock = Stopwatch.StartNew(); clock.ElapsedMilliseconds < 2;) { }
                return true;
            }, threadSafe: true);
            Forest.SetWorkers(2);
            Blueprint blueprint = Spawn("{'type': 'Toil'}").Blueprint;
            blueprint.Spawn();
            Tracer tracer = Forest.StartTracing(new TraceOptions { Timed = true });
            tracer.AddAll();
            Run(3);
            tracer.RemoveAll();
            Run();
            NodeProfile profile = tracer.ProfileOf(blueprint, 1);
            Expect(profile.Runs == 6 && profile.Calls == 6 && profile.Seconds > 0.011);
            Expect(0, tracer.ProfileOf(blueprint, 0).Seconds);
        }

        public void MisuseIsRefused() {
            Throws<BoskException>(() => Forest.StartTracing(new TraceOptions { Path = "no/such/x" }), "no/such/x");
            Throws<BoskException>(() => Forest.StartTracing(new TraceOptions { Write = Trace.Add, RingFrames = 1 }));
            Tracer first = Forest.StartTracing();
            Throws<BoskException>(() => Forest.StartTracing(), "already");
            first.Dispose();
            Tracer second = Forest.StartTracing();
            Throws<ObjectDisposedException>(first.AddAll);
            first.Dispose();
            second.AddAll();
            Forest.Dispose();
            second.Dispose();
        }

        public void ARingMakesNoGarbage() {
            Spawn("{'type': 'succeed'}");
            Forest.StartTracing(new TraceOptions { RingFrames = 4, Timed = true }).AddAll();
            ExpectNoGarbage(() => Run());
        }
    }
}
