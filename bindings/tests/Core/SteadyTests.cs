using System;
using System.Collections.Generic;
using System.Linq;

namespace Bosk.Tests {
    /// <summary>Tests the turns that C# takes by links and spans, without crossing to C.</summary>
    public sealed class SteadyTests : ForestSuite {
        const int Crowd = 200;
        const string Keys = "'keys': {'range': {'type': 'number', 'default': 9}, 'speed': {'default': 1.5}}, ";
        const string Enemy = @"{'type': 'parallel', 'params': {'primary': true}, 'children': [
            {'type': 'selector', 'children': [
                {'type': 'guard', 'params': {'if': 'range < 3', 'abort': 'both'}, 'child':
                    {'type': 'sequence', 'children': [
                        {'type': 'Walk', 'params': {'steps': 2}}, {'type': 'Walk', 'params': {'steps': 3}}]}},
                {'type': 'reactive_selector', 'children': [
                    {'type': 'reactive_sequence', 'children': [{'type': 'IsHurt'}, {'type': 'Walk'}]},
                    {'type': 'timeout', 'params': {'seconds': 1e4}, 'child':
                        {'type': 'Walk', 'params': {'speed': {'expr': 'speed * 2'}}}}]}]},
            {'type': 'Walk', 'params': {'speed': {'key': 'range'}}}]}";

        public SteadyTests() {
            Forest.Register<IsHurt>();
            Forest.Register<Walk>();
        }

        public void ASteadyCrowdCrossesAFewTimesAFrame() {
            Action frame = SteadyFrame();
            for (int i = 0; i < 10; i++)
                frame();
            long before = Forest.Dispatcher.BatchCount;
            frame();
            Expect(Forest.Dispatcher.BatchCount - before <= Crowd / 10);
        }

        public void ASteadyCrowdMakesNoGarbage() => ExpectNoGarbage(SteadyFrame());

        /// <summary>A traced tree takes no shortcut, so it shows what the others should do.</summary>
        public void ShortcutsChangeNothing() => Expect(Play(() => { }), Play(() => Forest.StartTracing().AddAll()));

        public void WorkersChangeNothing() => Expect(Play(() => { }), Play(() => Forest.SetWorkers(3)));

        public void EachTreeHasItsOwnBoundValues() {
            BehaviorTree[] trees = SpawnCrowd();
            Run(3);
            for (int i = 0; i < Crowd; i++)
                trees[i].Blackboard.Set("speed", (double)i);
            double[] before = Array.ConvertAll(trees, tree => ((Body)tree.Agent).Distance);
            Run();
            for (int i = 0; i < Crowd; i++)
                Expect(2.0 * i + 9, ((Body)trees[i].Agent).Distance - before[i]);
        }

        public void AnExceptionInALaterSpanIsItsOwnNodes() {
            Forest.RegisterAction("Trip", context => context.Agent != null && context.Time > 0.6
                ? throw new InvalidOperationException("tripped") : false);
            Blueprint blueprint = Forest.Load(Document(
                "{'type': 'parallel', 'children': [{'type': 'Trip'}, {'type': 'Trip'}]}"));
            blueprint.Spawn();
            BehaviorTree clumsy = blueprint.Spawn("clumsy");
            var faults = new List<NodeException>();
            Forest.Faulted += faults.Add;
            Run(3);
            Expect(faults.Count > 0 && faults.All(fault => fault.Tree == clumsy));
        }

        public void EachTreeHasItsOwnClock() {
            Forest.RegisterAction("Tell", context => !Said((int)(context.Time * 100)));
            Blueprint blueprint = Forest.Load(Document("{'type': 'Tell'}"));
            blueprint.Spawn();
            Run();
            blueprint.Spawn().TimeScale = 2;
            Run(2);
            ExpectTrace("25 50 50 75 100");
        }

        BehaviorTree[] SpawnCrowd() {
            Blueprint blueprint = Forest.Load(Document(Enemy, Keys));
            return Enumerable.Range(0, Crowd).Select(i => blueprint.Spawn(new Body())).ToArray();
        }

        Action SteadyFrame() {
            BehaviorTree[] trees = SpawnCrowd();
            int frames = 0;
            return () => {
                frames++;
                foreach (BehaviorTree tree in trees)
                    tree.Blackboard.Set("range", 5.0 + frames % 4);
                Run();
            };
        }

        /// <summary>Runs a crowd whose senses change at random, and lists what each agent did.</summary>
        string Play(Action prepare) {
            BehaviorTree[] trees = SpawnCrowd();
            prepare();
            var random = new Random(1);
            for (int frame = 0; frame < 60; frame++) {
                foreach (BehaviorTree tree in trees.Where(tree => random.Next(8) == 0)) {
                    ((Body)tree.Agent).IsHurt = random.Next(4) == 0;
                    tree.Blackboard.Set("range", (double)random.Next(6));
                }
                Run();
            }
            Forest.DestroyAll();
            return string.Join(" ", trees.Select(tree => ((Body)tree.Agent).History));
        }

        sealed class Body {
            public bool IsHurt;
            public double Distance;
            public long History;
        }

        [Node(ThreadSafe = true)]
        sealed class IsHurt : PredicateNode {
            public override bool OnTest() => ((Body)Agent).IsHurt;
        }

        /// <summary>Uses all that a hook can have without crossing, and mixes it into the agent's history.</summary>
        [Node(Shared = true, ThreadSafe = true, RunState = typeof(int), LastingState = typeof(int))]
        sealed class Walk : ActionNode {
            public int steps = int.MaxValue;
            public double speed = 1;
            public BoardKey range = "range";

            public override bool OnStep() {
                var body = (Body)Agent;
                Context.RunState<int>() += 1;
                Context.LastingState<int>() += 1;
                int taken = Context.RunState<int>(), total = Context.LastingState<int>();
                if (Context.IsStarting != (taken == 1))
                    throw new InvalidOperationException("A run must start with zeroes.");
                body.Distance += speed;
                body.History = unchecked(body.History * 31 + NodeIndex + taken + total +
                    (long)(4 * (speed + Context.Time + Context.DeltaTime + Context.Read(range).AsDouble())));
                return taken >= steps;
            }
        }
    }
}
