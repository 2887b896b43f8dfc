using System;

namespace Bosk.Tests {
    /// <summary>Gives each test a forest that knows a few types.</summary>
    public abstract class ForestSuite : Suite, IDisposable {
        protected ForestSuite() {
            Forest.Register<Busy>();
            Forest.RegisterAction("Say", context => Said(context.Parameter(0)), ("what", Value.Null));
        }

        protected Forest Forest { get; } = new Forest(new ForestOptions { Name = "wood", Index = 7 });

        public void Dispose() {
            Forest.Dispose();
            DisposeOthers();
            GC.SuppressFinalize(this);
        }

        protected virtual void DisposeOthers() { }

        protected static bool Said(object word) {
            Trace.Add(word.ToString().Trim('"'));
            return true;
        }

        protected BehaviorTree Spawn(string root, string more = "", object agent = null) =>
            Forest.Load(Document(root, more)).Spawn(agent);

        protected void Run(int frames = 1) {
            for (int i = 0; i < frames; i++)
                Forest.Update(0.25);
        }

        /// <summary>Never finishes, and traces all that it hears.</summary>
        public sealed class Busy : ActionNode {
            int steps;

            public override bool OnStep() => !Said(NodeName + ++steps);
            public override void OnConstruct() => Said("+" + NodeName);
            public override void OnDestruct() => Said("-" + NodeName);
            public override void OnReset() => Said("0" + NodeName);
            public override void OnResume() => Said(NodeName + ":resume");
            public override void OnInterrupt(InterruptReason reason) => Said(NodeName + ":" + reason);
        }
    }
}
