using System;
using System.Collections.Generic;
using System.Linq;

namespace Bosk.Tests {
    /// <summary>Gives each test a second forest, which stands for the game after it has been started again.</summary>
    public abstract class SavingSuite : ForestSuite {
        protected Forest Later { get; } = new Forest(new ForestOptions { Name = "wood", Index = 7 });

        /// <summary>
        /// Spawns a tree of one pass whose only node is of this class, and teaches Later the same tree.
        /// </summary>
        protected BehaviorTree SpawnOne<T>(object agent = null) where T : Node, new() =>
            SpawnPatched(() => new T(), () => new T(), agent);

        /// <summary>Later has the second class in place of the first.</summary>
        protected BehaviorTree SpawnPatched(Func<Node> old, Func<Node> patched, object agent = null) {
            string document = Document("{'type': 'It'}", "'loops': 1, 'keys': {'gold': {'default': 100}}, ");
            Forest.Register(old, "It");
            Later.Register(patched, "It");
            Later.Load(document);
            return Forest.Load(document).Spawn(agent);
        }

        /// <summary>Restores the first forest in Later, and returns its first tree.</summary>
        protected BehaviorTree Load(object agent = null, Func<Value, object> objectOf = null) {
            using (var snapshot = new Snapshot(Later, Forest.Save())) {
                snapshot.Trees[0].Agent = agent;
                return snapshot.Restore(objectOf)[0];
            }
        }

        /// <summary>Lists what <see cref="Load"/> would lose.</summary>
        protected IReadOnlyList<Loss> Foresee() {
            using (var snapshot = new Snapshot(Later, Forest.Save()))
                return snapshot.ListLosses();
        }

        protected void RunLater(int frames = 1) {
            for (int i = 0; i < frames; i++)
                Later.Update(0.25);
        }

        protected Checkpoint TakeCheckpoint() {
            var checkpoint = new Checkpoint(Forest);
            checkpoint.Save();
            return checkpoint;
        }

        /// <summary>Returns what nodes say while the work is done.</summary>
        protected static string TraceOf(Action work) {
            Trace.Clear();
            work();
            string said = string.Join(" ", Trace);
            Trace.Clear();
            return said;
        }

        protected static string Summary(IEnumerable<Loss> losses) =>
            string.Join(", ", losses.Select(loss => $"{loss.Kind} {loss.Name}"));

        /// <summary>Checks that a rollback and a load each go on as the original does, frame for frame.</summary>
        protected void ExpectExactReplay(int frames, object agent = null) {
            using (Checkpoint checkpoint = TakeCheckpoint()) {
                Expect("", Summary(Foresee()));
                Load(agent);
                Expect("", Summary(Later.ListLosses()));
                Expect(Forest.Hash(), Later.Hash());
                string original = TraceOf(() => Run(frames));
                ulong hash = Forest.Hash();
                Expect(original.Length > 0);
                Expect(original, TraceOf(() => RunLater(frames)));
                Expect(hash, Later.Hash());
                checkpoint.RollBack();
                Expect(original, TraceOf(() => Run(frames)));
                Expect(hash, Forest.Hash());
                checkpoint.RollBack();
                Trace.Clear();
            }
        }

        protected override void DisposeOthers() => Later.Dispose();
    }
}
