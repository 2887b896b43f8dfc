using System;
using System.Collections.Generic;
using System.IO;

namespace Bosk.Tests {
    /// <summary>Checks the saving of forest nodes, sources, strategies, and nodes that an override displaces.</summary>
    public sealed class TreelessNodeTests : SavingSuite {
        const string Search =
            "{'type': 'find_target', 'params': {'key': 'foe', 'source': 'Rota', 'strategy': 'Picky'}}";

        sealed class Rota : TargetSource {
            public int turn;

            public override void OnList(double range) => Offer(++turn, 1);
        }

        sealed class Picky : TargetStrategy {
            readonly List<Value> seen = new List<Value>();

            public override bool Accepts(Value candidate, double distance) {
                seen.Add(candidate);
                return Said(string.Join("+", seen));
            }
        }

        public void SourcesAndStrategiesGoOnAsTheOriginalsDo() {
            Forest.Register<Rota>();
            Forest.Register<Picky>();
            Later.Register<Picky>();
            Later.Register<Rota>();
            Later.Load(Document(Search));
            Spawn(Search);
            Run(2);
            ExpectExactReplay(3);
        }

        sealed class Director : ForestNode {
            public int Waves;
            public object Held;
        }

        sealed class Stranger { }

        public void AForestNodeIsSavedRolledBackAndHashed() {
            Director first = new Director(), second = new Director();
            using (Forest old = new Forest(new ForestOptions { Node = first }),
                later = new Forest(new ForestOptions { Node = second })) {
                ulong hash = old.Hash();
                var checkpoint = new Checkpoint(old);
                checkpoint.Save();
                first.Waves = 3;
                Expect(hash != old.Hash());
                old.Objects.ValueOf(first.Held = new Stranger());
                byte[] bytes = old.Save();
                checkpoint.RollBack();
                Expect(first.Waves == 0 && first.Held == null && hash == old.Hash());

                var snapshot = new Snapshot(later, bytes);
                Expect(snapshot.ListLosses().Count == 0 && second.Waves == 0);
                var boss = new Stranger();
                later.Objects.ValueOf(new Stranger());
                snapshot.Restore(handle => boss);
                Expect(second.Waves == 3 && second.Held == boss);
                Expect("StateDropped forest node", Summary(new Snapshot(Later, bytes).ListLosses()));

                first.Held = new MemoryStream();
                foreach (Action call in new Action[] { () => old.Save(), () => old.Hash(), checkpoint.Save })
                    Throws<BoskException>(call, "forest node", "Director.Held", "MemoryStream");
            }
        }

        sealed class Tally : ActionNode {
            public int depth;
            int count = 5;

            public override bool OnStep() => !Said($"{++count}/{++depth}");
        }

        sealed class Diary : ActionNode {
            readonly List<int> days = new List<int>();

            public override bool OnStep() {
                days.Add(1);
                return !Said(days.Count);
            }
        }

        public void ADisplacedNodeComesBackTheSameInEachTimeline() {
            const string Job = "{'type': 'parallel', 'children': [{'type': 'Tally', 'params': {'depth': 2}}, " +
                "{'type': 'Diary'}]}";
            var jobs = new Dictionary<Forest, Blueprint>();
            foreach (Forest forest in new[] { Forest, Later }) {
                forest.Register<Tally>();
                forest.Register<Diary>();
                jobs[forest] = forest.Load(Document(Job).Replace("main", "job"));
            }
            string slot = Document("{'type': 'subtree', 'params': {'override': 'job'}}");
            Later.Load(slot);
            BehaviorTree tree = Forest.Load(slot).Spawn();
            Func<BehaviorTree, string> bringBack = each => TraceOf(() => {
                each.Override("job", jobs[each.Forest]);
                each.Forest.Update(0.25);
            });
            bringBack(tree);
            Checkpoint working = TakeCheckpoint();
            tree.Override("job", null);
            Checkpoint displaced = TakeCheckpoint();
            Expect("6/3 1", bringBack(Load()));
            Expect("6/3 1", bringBack(tree));
            Expect(Forest.Hash(), Later.Hash());
            displaced.RollBack();
            Expect("6/3 1", bringBack(tree));
            Run(3);
            tree.Override("job", null);
            working.RollBack();
            Expect("7/4 2", TraceOf(() => Run()));
        }
    }
}
