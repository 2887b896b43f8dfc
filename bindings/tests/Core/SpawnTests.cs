using System;
using System.Collections.Generic;

namespace Bosk.Tests {
    /// <summary>Tests how the node objects of a new tree are made and filled.</summary>
    public sealed class SpawnTests : ForestSuite {
        public void EachObjectRunsItsOwnConstructor() {
            Forest.Register<Collector>();
            Blueprint blueprint = Forest.Load(Document("{'type': 'Collector'}"));
            Trace.Clear();
            var first = (Collector)blueprint.Spawn().GetNode(1);
            var second = (Collector)blueprint.Spawn().GetNode(1);
            ExpectTrace("made made");
            Expect(first.Items != second.Items);
        }

        public void AConstructorsExceptionIsNotWrapped() {
            Forest.Register<Fragile>();
            Blueprint blueprint = Forest.Load(Document("{'type': 'Fragile'}"));
            Trace.Add("break");
            Throws<FormatException>(() => blueprint.Spawn(), "broken");
            Expect(0, Forest.TreeCount);
        }

        public void ConstantsFillTheirOwnFieldsAndNoOthers() {
            Forest.Register<Packed>();
            var node = (Packed)Spawn("{'type': 'Packed', 'params': {'flag': true, 'small': -2, 'medium': -300, " +
                "'ratio': 1.5, 'large': -5000000000, 'place': [1, 2, 3], 'key': 'foe', 'hidden': 'seen'}}").GetNode(1);
            Expect("True 7 -2 9 -300 11 1.5 -5000000000 1 2 3 13 foe seen", node.ToString());
        }

        public void ANodeObjectAddsOnlyTwoReferences() {
            Expect(SizeOf(() => new TwoReferences()), SizeOf(() => new Empty()));
        }

        static long SizeOf(Func<object> create) {
            create();
            long before = GC.GetAllocatedBytesForCurrentThread();
            GC.KeepAlive(create());
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        public sealed class TwoReferences {
            public object First, Second;
        }

        public class Empty : ActionNode {
            public override bool OnStep() => true;
        }

        public sealed class Collector : Empty {
            public readonly List<int> Items = new List<int>();

            public Collector() => Said(Context == null ? "made" : "attached");
        }

        public sealed class Fragile : Empty {
            public Fragile() {
                if (Trace.Contains("break"))
                    throw new FormatException("broken");
            }
        }

        public struct Point {
            public float X, Y, Z;
        }

        public abstract class Hiding : Empty {
            [Param] readonly string hidden = "unseen";

            public override string ToString() => hidden;
        }

        public sealed class Packed : Hiding {
            public bool flag;
            public byte afterFlag = 7;
            public sbyte small;
            public byte afterSmall = 9;
            public short medium, afterMedium = 11;
            public float ratio;
            public long large;
            public Point place;
            public int afterPlace = 13;
            public BoardKey key = "target";

            public override string ToString() => FormattableString.Invariant(
                $"{flag} {afterFlag} {small} {afterSmall} {medium} {afterMedium} {ratio} {large} ") +
                $"{place.X} {place.Y} {place.Z} {afterPlace} {key} {base.ToString()}";
        }
    }
}
