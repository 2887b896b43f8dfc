using System;
using System.Collections.Generic;
using System.Linq;

namespace Bosk.Tests {
    public sealed class PropertyTests : ForestSuite {
        const string Needs = "{'type': 'selector', 'children': [{'type': 'guard', " +
            "'params': {'if': 'hunger > 5', 'abort': 'both'}, 'child': {'type': 'Busy', 'name': 'eat'}}, " +
            "{'type': 'Busy', 'name': 'work'}]}";

        enum Mood { Calm = 4, Angry = -2 }

#pragma warning disable CS0414, CS0649, CA1822 // Only trees read these members.
        struct Point {
            public float X, Y, Z;
        }

        class Animal {
            [AgentProperty(ThreadSafe = true)] public float Hunger;
        }

        sealed class Wolf : Animal {
            [AgentProperty] public Point Den = new Point { X = 1, Y = 2, Z = 3 };
            [AgentProperty] public Mood Mood = Mood.Calm;
            [AgentProperty] public Value Any = "thing";
            [AgentProperty("called")] readonly string name = "Grey";

            [AgentProperty] public short Age { get; set; } = -3;
            [AgentProperty] public bool IsHungry => Hunger > 5;
            [AgentProperty] public Mood Shown => Mood;
            [AgentProperty] public double Half => Hunger < 0 ? throw new InvalidOperationException("full") : Hunger / 2;
        }

        sealed class Robot {
            public double Charge = 10;

            [AgentProperty(ThreadSafe = true)] double Hunger => 10 - Charge;
        }

        sealed class Rock {
            [AgentProperty] public string Hunger;
        }

        sealed class Ghost {
            [AgentProperty] public object Haunts;
        }
#pragma warning restore CS0414, CS0649, CA1822

        public sealed class Feed : ActionNode {
            public float amount;
            public NodeExpression then;
            public BoardKey from;

            public override bool OnStep() {
                ((Animal)Agent).Hunger -= 4;
                return !Said($"{amount}/{Context.Evaluate(then)}/{Context.Read(from)}");
            }

            public override void OnInterrupt(InterruptReason reason) => Said("left" + amount);
        }

        public PropertyTests() => Forest.RegisterProperties<Wolf>();

        public void GuardsFollowAnAgentThatTheCollectorMoves() {
            var wolf = new Wolf();
            Spawn(Needs, agent: wolf);
            Run(3);
            GC.Collect();
            wolf.Hunger = 6;
            Run(3);
            GC.Collect();
            wolf.Hunger = 5;
            Run();
            ExpectTrace("+eat +work work1 work2 work3 work:Abort eat1 eat2 eat3 eat:Abort work4");
        }

        public void EveryKindOfMemberIsRead() {
            Forest.RegisterProperty<Wolf>("pack", ValueKind.List, each => Value.List(each.Age));
            BehaviorTree tree = Spawn("{'type': 'set', 'params': {'key': 'all', 'value': {'expr': " +
                "'[hunger, den, mood, any, called, age, isHungry, shown, half, pack]'}}}",
                agent: new Wolf { Hunger = 7, Mood = Mood.Angry });
            tree.Tick();
            Expect(Value.List(7.0, Value.Vector(1, 2, 3), "angry", "thing", "Grey", -3, true, "angry", 3.5,
                Value.List(-3)), tree.Blackboard["all"]);
            ExpectIn(Forest.ExportTypes(ExportForm.Types), "isHungry", "angry");
        }

        public void HooksAndParametersSeeThePresentValue() {
            Forest.Register<Feed>();
            var wolf = new Wolf { Hunger = 9 };
            BehaviorTree tree = Spawn("{'type': 'Feed', 'params': {'amount': {'key': 'hunger'}, " +
                "'then': 'hunger * 2', 'from': 'hunger'}}", agent: wolf);
            Run(2);
            wolf.Hunger = 42;
            tree.Stop();
            ExpectTrace("9/10/5 5/2/1 left42");
        }

        public void ClassesMayShareANameAndATreeMayChangeItsAgent() {
            Forest.RegisterProperties<Robot>();
            Forest.RegisterProperties<Animal>();
            BehaviorTree tree = Spawn(Needs, agent: new Wolf());
            Run(3);
            tree.Agent = new Robot { Charge = 1 };
            Run(3);
            ExpectTrace("+eat +work work1 work2 work3 work:Abort eat1 eat2 eat3");
            Throws<ArgumentException>(Forest.RegisterProperties<Rock>, "hunger", "another type");
            Throws<ArgumentException>(Forest.RegisterProperties<Ghost>, "Ghost.Haunts");
            Throws<ArgumentException>(Forest.RegisterProperties<string>, "no member");
        }

        public void WhatCannotBeReadIsAFault() {
            var faults = new List<string>();
            Forest.Faulted += fault => faults.Add(fault.Message);
            BehaviorTree tree = Spawn(Needs, agent: new Wolf());
            Run(3);
            tree.Agent = null;
            Spawn(Needs, agent: "text");
            Spawn("{'type': 'condition', 'params': {'if': 'half > 1'}}", agent: new Wolf { Hunger = -1 });
            Spawn("{'type': 'condition', 'params': {'if': 'hunger < 0 || half > 1'}}", agent: new Wolf { Hunger = -1 });
            Run();
            Expect(3, faults.Count);
            ExpectIn(faults[0], "hunger", "the tree has no agent");
            ExpectIn(faults[1], "The agent is a String, not a Animal");
            ExpectIn(faults[2], "half", "full");
            Throws<BoskException>(() => tree.Blackboard["hunger"] = 1, "only the game can change");
        }

        public void SteadyTurnsShareACrossingAndMakeNoGarbage() {
            Forest.RegisterAction("Idle", context => false);
            Blueprint blueprint = Forest.Load(Document("{'type': 'guard', 'params': {'abort': 'self', 'if': " +
                "'hunger < 9 && !isHungry && shown != \\u0027angry\\u0027'}, 'child': {'type': 'Idle'}}"));
            Wolf[] wolves = Enumerable.Range(0, 50).Select(index => new Wolf()).ToArray();
            foreach (Wolf wolf in wolves)
                blueprint.Spawn(wolf);
            Run(10);
            long batches = Forest.Dispatcher.BatchCount;
            wolves[7].Hunger = 3;
            Run();
            Expect(1, Forest.Dispatcher.BatchCount - batches);
            ExpectNoGarbage(() => {
                wolves[7].Hunger = 9 - wolves[7].Hunger;
                Run();
            });
        }

        public void WorkersReadThreadSafeProperties() {
            Forest.SetWorkers(3);
            Blueprint blueprint = Forest.Load(Document("{'type': 'selector', 'children': [{'type': 'guard', " +
                "'params': {'if': 'hunger > 5', 'abort': 'lower'}, 'child': {'type': 'set', 'params': " +
                "{'key': 'ate', 'value': {'key': 'hunger'}}}}, {'type': 'wait', 'params': {'seconds': 99}}]}"));
            BehaviorTree[] trees = Enumerable.Range(0, 500).Select(index => blueprint.Spawn(new Wolf())).ToArray();
            Run(3);
            for (int i = 0; i < trees.Length; i++)
                ((Wolf)trees[i].Agent).Hunger = i % 10;
            Run();
            for (int i = 0; i < trees.Length; i++)
                Expect(i % 10 > 5 ? (Value)(double)(i % 10) : Value.Null, trees[i].Blackboard["ate"]);
        }
    }
}
