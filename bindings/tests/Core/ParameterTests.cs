using System;
using System.Linq;

namespace Bosk.Tests {
    public sealed class ParameterTests : ForestSuite {
        public enum Gait { Walk = 3, RunFast = 9 }

        public struct Place {
            public float X, Y, Z;
        }

        public sealed class Move : ActionNode {
            public float Speed = 2;
            public int laps;
            public long id;
            public double reach;
            public bool quiet;
            public string word = "go";
            public Gait gait = Gait.RunFast;
            public Place to;
            public Value extra;
            public Value[] stops;
            [Param] public Version friend;
            [NonSerialized] public int notOne;
            [Param("secret", AtStart = true)] int hidden = 1;

            public int Hidden { get => hidden; set => hidden = value; }

            public override bool OnStep() => false;
        }

        public sealed class Copy : ActionNode {
            public BoardKey from = "source";
            [Param(Output = true)] public BoardKey into;
            [Param(Watched = true)] public NodeExpression when = "true";

            public override bool OnStep() {
                if (!Forest.IsTrue(Context.Evaluate(when)))
                    return Answer(NodeStatus.Sleeping);
                Context.Write(into, Context.Read(from));
                return true;
            }
        }

        public sealed class Odd : ActionNode {
            [Param] public DateTime day;

            public override bool OnStep() => true;
        }

        const string AllBound =
            "{'type': 'Move', 'params': {'speed': {'expr': 'n / 2'}, 'laps': {'key': 'n'}, 'id': {'key': 'n'}, " +
            "'reach': {'key': 'n'}," +
            "'quiet': {'expr': 'n > 3'}, 'word': {'key': 'word'}, 'gait': {'key': 'word'}, 'to': {'key': 'to'}, " +
            "'friend': {'key': 'friend'}, 'secret': {'key': 'n'}}}";

        public ParameterTests() {
            Forest.Register<Move>();
            Forest.Register<Copy>();
        }

        public void FieldsAreFilledFromTheFile() {
            var move = (Move)Spawn(
                "{'type': 'Move', 'params': {'speed': 1.5, 'laps': -3, 'id': '9007199254740993', 'reach': 4, " +
                "'quiet': true, 'word': 'é世'," +
                "'gait': 'walk', 'to': {'vector': [1, -2, 3]}, 'extra': 'any', 'stops': [1, 'b'], 'secret': 8}}")
                    .GetNode(1);
            Expect(move.Speed == 1.5f && move.laps == -3 && move.id == 9007199254740993 && move.reach == 4 &&
                move.quiet && move.word == "é世");
            Expect(move.gait == Gait.Walk && move.to.X == 1 && move.to.Y == -2 && move.to.Z == 3 &&
                move.extra == "any" && move.stops[1] == "b" && move.Hidden == 8);
        }

        public void InitializersAreTheDefaults() {
            var move = (Move)Spawn("{'type': 'Move'}").GetNode(1);
            Expect(move.Speed == 2 && move.word == "go" && move.gait == Gait.RunFast && move.extra.IsNull &&
                move.stops == null);
            NodeTypeInfo type = Forest.FindType("Move");
            Expect("speed laps id reach quiet word gait to extra stops friend secret policy",
                string.Join(" ", type.Parameters.Select(parameter => parameter.Name)));
            Expect(type.Parameters[0].Default == 2.0 && type.Parameters[0].TypeName == "number" &&
                type.Parameters[6].Choices == "walk|runFast");
        }

        public void BoundFieldsFollowTheirKeysWithoutGarbage() {
            BehaviorTree tree = Spawn(AllBound);
            var move = (Move)tree.GetNode(1);
            var friend = new Version(1, 2);
            int n = 0;
            ExpectNoGarbage(() => {
                tree.Blackboard["n"] = ++n;
                tree.Blackboard["word"] = n % 2 == 0 ? "walk" : "runFast";
                tree.Blackboard["to"] = Value.Vector(1, 2, n);
                tree.Blackboard["friend"] = Forest.Objects.ValueOf(friend);
                Run();
            });
            Expect(move.Speed == n / 2f && move.laps == n && move.id == n && move.reach == n && move.quiet &&
                move.word == "walk");
            Expect(move.gait == Gait.Walk && move.to.Z == n && ReferenceEquals(friend, move.friend) &&
                move.Hidden == 1);
        }

        public void KeysAreSeenThroughASubtreesMappings() {
            BehaviorTree tree = Forest.Load(("{'bosk': 1, 'main': 'a', 'trees': {" +
                "'a': {'keys': {'x': {}, 'y': {}}, 'root': {'type': 'subtree', 'params': {'tree': 'b'}, " +
                "'keys': {'source': {'key': 'x'}, 'out': {'key': 'y'}}}}," +
                "'b': {'root': {'type': 'Copy', 'params': {'into': {'key': 'out'}, 'when': 'source > 1'}}}}}")
                    .Replace('\'', '"')).Spawn();
            tree.Blackboard["x"] = 1;
            Run(2);
            Expect(tree.IsAsleep);
            tree.Blackboard["x"] = 5;
            Run();
            Expect(5, tree.Blackboard.GetInt("y"));
        }

        public void WhatDoesNotFitIsRefusedByName() {
            Throws<BoskException>(() => Spawn("{'type': 'Move', 'params': {'sped': 1}}"), "sped", "speed");
            Throws<BoskException>(() => Spawn("{'type': 'Move', 'params': {'laps': 3000000000}}"), "node 1 \"Move\"",
                "laps", "Int32");
            Throws<ArgumentException>(() => Forest.Register<Odd>(), "Odd.day", "DateTime");
            BehaviorTree tree = Spawn("{'type': 'Move', 'params': {'friend': {'key': 'friend'}}}");
            tree.Blackboard["friend"] = Forest.Objects.ValueOf("text");
            Throws<NodeException>(() => Run(), "friend", "Version", "String");
        }

        public sealed class Count : ActionNode {
            public uint count = 1;
            public byte level;

            public override bool OnStep() => Said($"{count}/{level}");
        }

        public void IntegersOfEverySizeAreParameters() {
            Forest.Register<Count>();
            Spawn("{'type': 'Count', 'params': {'count': 4000000000, 'level': {'expr': '200'}}}");
            Run();
            ExpectTrace("4000000000/200");
            Throws<BoskException>(() => Spawn("{'type': 'Count', 'params': {'count': -1}}"), "count", "UInt32");
        }

        public void ASharedClassCannotKeepAParameterForItsRun() =>
            Throws<ArgumentException>(() => Forest.RegisterShared<Move>("Crowd"), "hidden", "AtStart");
    }
}
