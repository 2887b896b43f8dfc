using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Bosk.Tests {
    /// <summary>Checks that a node's plain fields are saved, rolled back and hashed with no code.</summary>
    public sealed class FieldTests : SavingSuite {
        enum Mood { Calm, Wary, Angry }

        struct Spot {
            public float X;
            public bool IsSeen;
            public string Name;
            public Mood? Mood;

            public override string ToString() => $"({X},{IsSeen},{Name},{Mood})";
        }

        unsafe struct Buffer {
            public fixed short Items[5];
        }

        [Serializable]
        sealed class Link {
            public int Number;
            public Link Next;
        }

        abstract class Counter : ActionNode {
            int count;

            protected int Next() => ++count;
        }

        /// <summary>Has a field of each kind, and changes them all in each step without making garbage.</summary>
        sealed class Hoard : Counter {
            static readonly string[] Words = { "oak", "", null, "\ud800é" };

            readonly int[] tally = new int[3];
            readonly List<Spot> spots = new List<Spot>();
            readonly Dictionary<string, long> scores = new Dictionary<string, long>(StringComparer.OrdinalIgnoreCase);
            readonly HashSet<int> seen = new HashSet<int>();
            readonly Queue<float> queue = new Queue<float>();
            readonly Stack<Mood> stack = new Stack<Mood>();
            readonly Link link = new Link();
            double[,] grid = new double[2, 3];
            int count; // The base class has a field of this name too.
            sbyte small;
            ulong large = ulong.MaxValue;
            char letter = 'a';
            decimal price;
            DateTime date = new DateTime(2000, 1, 1);
            string word;
            Spot spot;
            Buffer buffer;
            Value value;
            BoardKey key;
            int? maybe;
            (int, string) pair;

            public bool IsQuiet { get; set; }
            public Mood Mood { get; private set; }

            public override unsafe bool OnStep() {
                int n = Next();
                count -= 2;
                small--;
                large--;
                letter++;
                price += 0.1m;
                date = date.AddDays(n);
                Mood = (Mood)(n % 3);
                spot = new Spot { X = spot.X + 0.5f, IsSeen = !spot.IsSeen, Name = word, Mood = Mood };
                Buffer changed = buffer;
                changed.Items[4] += (short)n;
                buffer = changed;
                maybe = maybe == null ? n : (int?)null;
                pair = (pair.Item1 + n, word);
                tally[n % 3] += n;
                grid[n % 2, n % 3] += n / 4.0;
                link.Next = link;
                link.Number += n;
                Collect(n);
                if (!IsQuiet)
                    Say();
                word = Words[n % 4];
                value = n % 3 == 0 ? Value.Vector(n, 1, 2) : n % 3 == 1 ? Value.Handle((ulong)n) : (Value)word;
                key = Words[n % 2];
                return false;
            }

            void Collect(int n) {
                if (spots.Count == 3)
                    spots.RemoveAt(0);
                spots.Add(spot);
                string name = n % 2 == 0 ? "ADA" : "ada";
                scores[name] = scores.TryGetValue(name, out long score) ? score + n : 1;
                seen.Add(n % 7);
                seen.Remove((n + 4) % 7);
                queue.Enqueue(n);
                stack.Push(Mood);
                if (queue.Count > 3)
                    queue.Dequeue();
                if (n % 4 == 0)
                    stack.Clear();
            }

            unsafe void Say() {
                Buffer copy = buffer;
                Said(string.Join(";", count, small, large, letter, price, date.Ticks, word, spot, copy.Items[4], value,
                    key, maybe, pair, List(tally), List(grid.Cast<double>()), link.Next.Next.Number, List(spots),
                    List(scores), List(seen.OrderBy(each => each)), List(queue), List(stack)));
            }
        }

        static string List<T>(IEnumerable<T> items) => string.Join(",", items);

        public void EachKindOfFieldGoesOnAsTheOriginalDoes() {
            SpawnOne<Hoard>();
            for (int round = 0; round < 8; round++) {
                ExpectExactReplay(9);
                Run();
            }
        }

        public void TheBytesAndTheHashOfFieldsAreTheSameOnEveryRuntime() {
            var hoard = (Hoard)SpawnOne<Hoard>().GetNode(1);
            Run(6);
            var bytes = new ByteBuffer();
            var graph = new ObjectGraph(Forest);
            var hashes = new List<string>();
            foreach (bool isHash in new[] { false, true }) {
                graph.Begin(hoard, null);
                new FieldWriter(graph, bytes) { IsHash = isHash }.WriteFields(hoard.Binding.Class.Fields.Saved);
                hashes.Add($"{bytes.Count}:{bytes.TakeHash(0):x}");
            }
            Expect("583:acc7d3e624195e41,290:13c73206ea5f5de8", List(hashes));
        }

        public void ACheckpointARollbackAndAHashMakeNoGarbage() {
            ((Hoard)SpawnOne<Hoard>().GetNode(1)).IsQuiet = true;
            var checkpoint = new Checkpoint(Forest);
            ExpectNoGarbage(() => {
                checkpoint.Save();
                Run(2);
                Forest.Hash();
                checkpoint.RollBack();
                Run();
            });
        }

        sealed class Holder : ActionNode {
            public object Held { get; set; }

            public override bool OnStep() => false;
        }

        public void TheHashTellsEachValueFromTheOthers() {
            var holder = (Holder)SpawnOne<Holder>().GetNode(1);
            object[] values = { null, 1, 2, 1L, -1, 1f, true, "1", "2", Mood.Wary, new[] { 1 }, new[] { 1, 0 },
                new List<int> { 1 }, new List<int> { 2 }, new HashSet<int> { 1 }, new HashSet<int> { 2 },
                new Dictionary<int, int> { [1] = 2 }, new Dictionary<int, int> { [2] = 1 }, new Link(),
                new Link { Number = 1 }, Value.Handle(1), Value.Handle(2), Value.List(1, "a"), TimeSpan.FromDays(1),
                new SortedDictionary<int, string> { [2] = "b", [1] = "a" }, new SortedSet<int> { 3, 1 },
                new SortedList<int, int> { [1] = 1 }, new LinkedList<int>(Enumerable.Range(1, 2)),
                new[] { new[] { 1f } } };
            var hashes = new HashSet<ulong>();
            foreach (object value in values) {
                holder.Held = value;
                Expect(hashes.Add(Forest.Hash()));
                TakeCheckpoint().Dispose();
                Expect(value?.GetType(), ((Holder)Load().GetNode(1)).Held?.GetType());
                Expect(Forest.Hash(), Later.Hash());
            }
        }

        public void TheHashIgnoresTheOrderOfADictionaryAndTheKindOfNaN() {
            var holder = (Holder)SpawnOne<Holder>().GetNode(1);
            holder.Held = new Dictionary<string, float> { ["a"] = 1, ["b"] = float.NaN };
            ulong hash = Forest.Hash();
            float other = BitConverter.Int32BitsToSingle(0x7FC00001);
            holder.Held = new Dictionary<string, float> { ["b"] = other, ["a"] = 1 };
            Expect(hash, Forest.Hash());
        }

        public void AFieldThatCannotBeSavedFailsEachCallByName() {
            var holder = (Holder)SpawnOne<Holder>().GetNode(1);
            Checkpoint checkpoint = TakeCheckpoint();
            var refusals = new Dictionary<string, object> {
                ["MemoryStream"] = new MemoryStream(),
                ["Action"] = (Action)(() => { }),
                ["IntPtr"] = new[] { IntPtr.Zero },
                ["Object"] = new Dictionary<int, object> { [1] = new object() },
                ["Stranger"] = new List<(int, Stranger)> { (1, new Stranger()) },
            };
            foreach (var refusal in refusals) {
                holder.Held = refusal.Value;
                foreach (Action call in new Action[] { () => Forest.Save(), () => Forest.Hash(), checkpoint.Save })
                    Expect(BoskError.Unsavable,
                        Throws<BoskException>(call, "node 1", "Holder.Held", refusal.Key, "[NonSerialized]").Error);
                Throws<BoskException>(checkpoint.RollBack, "empty");
            }
            holder.Held = Enumerable.Range(0, 100000).Aggregate((Link)null, (next, _) => new Link { Next = next });
            Throws<BoskException>(() => Forest.Save(), "Holder.Held", "nested");
            checkpoint.Save();
        }

        sealed class Stranger { }

        sealed class Neighbourly : ActionNode {
            [NonSerialized] public Stream Scratch = new MemoryStream();
            readonly Func<int> source = () => 1;
            Wait wait;

            public event Action Stepped;

            public object Self { get; private set; }
            public object[] Around { get; private set; }
            public Stranger Foe { get; set; }
            public Value Door { get; set; }

            public override void OnConstruct() => wait = Wait.Until(() => Foe != null);

            public override bool OnStep() {
                Stepped?.Invoke();
                Self = Agent;
                Around = new object[] { this, Tree, Tree.Blackboard, Forest, wait };
                return source() == 0;
            }
        }

        public void TheAgentAndObjectsWithHandlesBecomeThoseOfTheNewGame() {
            Stranger agent = new Stranger(), foe = new Stranger();
            var old = (Neighbourly)SpawnOne<Neighbourly>(new Stranger()).GetNode(1);
            old.Stepped += () => { };
            old.Door = Value.Handle(5);
            Forest.Objects.ValueOf(old.Foe = new Stranger());
            Run();
            using (var snapshot = new Snapshot(Later, Forest.Save())) {
                snapshot.Trees[0].Agent = agent;
                snapshot.Handles.Single(handle => handle.Saved == 5).Restored = 6;
                BehaviorTree tree = snapshot.Restore(handle => foe)[0];
                var node = (Neighbourly)tree.GetNode(1);
                Expect(node.Self == agent && node.Foe == foe && node.Door == Value.Handle(6) && node.Scratch != null);
                Expect(node.Around.Take(4).SequenceEqual(new object[] { node, tree, tree.Blackboard, Later }));
                Expect("", Summary(Later.ListLosses()));
            }
        }

        sealed class Walker : ActionNode {
            static readonly int[] North = { 1, 2 }, South = { 3, 4 };

            readonly List<int> left = new List<int>(), right = new List<int>();
            List<int> side;
            int[] route = North;

            public override bool OnStep() {
                Said($"{route[0]}/{North[0]}/{South[0]}/{left.Count}/{right.Count}");
                route = route[0] == 1 ? South : North;
                side?.Add(1);
                side = side == left ? right : left;
                return false;
            }
        }

        public void TwoFieldsStillShareAnObjectAndNoSharedTableIsOverwritten() {
            SpawnOne<Walker>();
            Run();
            ExpectExactReplay(3);
            Expect("3/1/3/0/0 1/1/3/1/0", TraceOf(() => Run(2)));
        }

        sealed class Before : ActionNode {
            enum Gait { Walk, Run }

            public int pace = 1;
            int steps, gone;
            float retyped;
            Gait gait;
            List<int> trail;

            public override bool OnStep() {
                steps += pace;
                trail = new List<int> { steps, gone++ };
                retyped += 0.5f;
                gait = trail.Count > 0 ? Gait.Run : gait;
                return false;
            }
        }

        sealed class After : ActionNode {
            enum Gait { Crawl, Walk, Run }

            public int pace = 9;
            double[] trail = Array.Empty<double>();
            Gait gait = Gait.Crawl;
            int retyped = 7, added = 8;
            long steps = -1;

            public override bool OnStep() => !Said($"{pace} {steps} {gait} {List(trail)} {retyped} {added}");
        }

        public void APatchedClassTakesWhatSuitsItAndTheAccountHasTheRest() {
            SpawnPatched(() => new Before(), () => new After());
            Run(3);
            Expect("StateDropped It, StateDropped It", Summary(Foresee()));
            Load();
            Expect("9 3 Run 3,2 7 8", TraceOf(() => RunLater()));
            Expect("StateDropped It, StateDropped It", Summary(Later.ListLosses()));
            ExpectIn(List(Later.ListLosses()), "gone", "After.retyped");
        }

        /// <summary>Saves some fields by hand, and counts on finding its list empty in a new node.</summary>
        sealed class Scribe : ActionNode {
            readonly List<int> written = new List<int>(), forgotten = new List<int>();
            Stream stream = new MemoryStream();
            int count;

            public override bool OnStep() {
                written.Add(++count);
                forgotten.Add(count);
                return !Said($"{List(written)}/{List(forgotten)}/{stream.Length}");
            }

            public override void OnSave(StateWriter state) => written.ForEach(number => state.Write(number));

            public override void OnLoad(StateReader state) {
                while (state.TryRead(out Value number))
                    written.Add(number.AsInt());
                stream = new MemoryStream(new byte[count]);
            }
        }

        public void AClassWithOnSaveKeepsWhatItLoadsAndLosesNoOtherField() {
            SpawnOne<Scribe>();
            Run(2);
            Load();
            Expect("1,2,3/1,2,3/2", TraceOf(() => RunLater()));
        }

        [Node(Shared = true)]
        sealed class Turnstile : ActionNode {
            int passed;

            public override bool OnStep() => !Said(++passed);
        }

        public void ASharedNodesFieldsGoWithTheForestAndNotWithOneTree() {
            BehaviorTree tree = SpawnOne<Turnstile>();
            tree.Blueprint.Spawn();
            Run();
            ExpectExactReplay(2);
            byte[] bytes = tree.Save();
            Run();
            tree.Restore(bytes);
            Expect("5 6", TraceOf(() => Run()));
        }

        sealed class Bare : ActionNode {
            [Param] public readonly int pace = 1;
            [Param] public readonly string word = "a";
            readonly int constant = 2;

            public override bool OnStep() => !Said(word + pace * constant);
        }

        public void AClassWithoutStateHasNoHookForItAndNoneHearsOfARollbackUnasked() {
            Forest.Register<Bare>();
            Expect(1u << Interop.Native.BOSK_ON_STEP, Forest.FindType("Bare").Class.Hooks);
            using (BehaviorTree bare = Spawn("{'type': 'Bare', 'params': {'pace': 4, 'word': 'b'}}"))
                Expect("b8", TraceOf(() => bare.Tick()));
            Spawn("{'type': 'Busy'}");
            Run();
            Checkpoint checkpoint = TakeCheckpoint();
            Run();
            checkpoint.RollBack();
            Run();
            ExpectTrace("+Busy Busy1 Busy2 Busy2");
        }

        public void AnyBytesInARecordAreSafeToLoad() {
            var hoard = (Hoard)SpawnOne<Hoard>().GetNode(1);
            Run(6);
            var written = new ByteBuffer();
            var graph = new ObjectGraph(Forest);
            graph.Begin(hoard, null);
            new FieldWriter(graph, written).WriteFields(hoard.Binding.Class.Fields.Saved);
            var chance = new Random(1);
            int refused = 0;
            Forest.RegisterAction("Forge", context => {
                byte[] bytes = written.Bytes.Take(written.Count).ToArray();
                bytes[chance.Next(bytes.Length)] = (byte)chance.Next(chance.Next(2) == 0 ? 28 : 256);
                refused += Loads(bytes, hoard.Binding.Class.Fields.Saved, graph, context) ? 0 : 1;
                return false;
            });
            hoard.Tree.Dispose();
            Spawn("{'type': 'Forge'}");
            Run(1500);
            Expect(refused > 100 && refused < 1400);
        }

        static unsafe bool Loads(byte[] bytes, Member[] members, ObjectGraph graph, NodeContext context) {
            var reader = new ByteReader();
            fixed (byte* start = bytes) {
                reader.Begin(start, (uint)bytes.Length);
                try {
                    new FieldLoader().LoadFields(new Hoard(), members,
                        new FieldReader(reader, graph, context).ReadFields());
                    return true;
                } catch (BoskException) {
                    return false;
                }
            }
        }
    }
}
