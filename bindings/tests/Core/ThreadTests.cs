using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Bosk.Tests {
    public sealed class ThreadTests : ForestSuite {
        const string Village =
            "{'type': 'parallel', 'children': [{'type': 'Stir', 'params': {'amount': {'expr': 'n * 3'}, " +
            "'word': {'expr': 'word'}}}, {'type': 'sequence', 'children': [{'type': 'Nap'}, {'type': 'Fetch'}, " +
            "{'type': 'find_target', 'params': {'key': 'prey', 'source': 'Herd'}}, {'type': 'Meddle'}, " +
            "{'type': 'subtree', 'params': {'override': 'job'}}]}], 'params': {'success': 2}}";

        sealed class Villager {
            public BehaviorTree Neighbour;
            public Blueprint Job;
            public long Sum;

            public bool Note(long number) => (Sum = Sum * 31 + number) != 0;
        }

        [Node(Shared = true, ThreadSafe = true)]
        sealed class Stir : ActionNode {
            public int amount = 1;
            public string word = "";

            public override bool OnStep() {
                Thread.SpinWait(20);
                ((Villager)Agent).Note(amount + word.Length + (long)(Context.DeltaTime * 8) + (long)Policy);
                Tree.Blackboard["n"] = (int)(Context.Random() * 1000);
                Context.Write("word", new string('x', amount % 9));
                return amount % 2 == 0 || Answer(NodeStatus.Executing);
            }
        }

        [Node(ThreadSafe = true)]
        sealed class Nap : CoroutineActionNode {
            public override IEnumerator Run() {
                NodeContext kept = Context; // The next turn may be on another worker.
                yield return Wait.Seconds(kept.Random());
                ((Villager)kept.Agent).Note(kept.Read("@n").AsInt());
            }

            public override void OnInterrupt(InterruptReason reason) => ((Villager)Agent).Note((long)reason);
            public override void OnReset() => ((Villager)Agent).Note(77);
        }

        [Node(ThreadSafe = true)]
        sealed class Fetch : AsyncActionNode {
            public override async Task<NodeStatus> RunAsync(CancellationToken cancellation) {
                await Wait.NextFrame;
                await Task.Yield();
                ((Villager)Agent).Note(Context.LoopCount);
                return NodeStatus.Success;
            }
        }

        [Node(ThreadSafe = true)]
        sealed class Herd : TargetSource {
            public override void OnList(double range) => Offer(Tree.Index, 1);
        }

        [Node(ThreadSafe = true)]
        sealed class Meddle : ActionNode {
            public override bool OnStep() {
                var self = (Villager)Agent;
                self.Note(Context.Read("prey").AsInt());
                Context.Log(self.Sum);
                double chance = Context.Random();
                if (!self.Neighbour.IsAlive)
                    return true;
                if (chance < 0.2)
                    self.Neighbour.Reset();
                else if (chance < 0.5)
                    self.Neighbour.Override("job", chance < 0.4 ? self.Job : null);
                else if (chance < 0.6)
                    self.Neighbour.RunEvery(2);
                else if (chance < 0.63)
                    self.Neighbour.Dispose();
                return chance < 0.95 ? true : throw new TimeoutException($"in {Tree.Index}");
            }
        }

        static string Simulate(int workers, WorkScheduler scheduler = null) {
            var told = new List<string>();
            var villagers = Enumerable.Range(0, 300).Select(i => new Villager()).ToArray();
            using (var forest = new Forest(new ForestOptions { Seed = 5 })) {
                forest.Logged += (line, tree) => told.Add(line);
                forest.Faulted += fault => told.Add(fault.InnerException.Message == $"in {fault.Tree.Index}"
                    ? fault.Message : throw fault);
                forest.Register<Stir>();
                forest.Register<Nap>();
                forest.Register<Fetch>();
                forest.Register<Herd>();
                forest.Register<Meddle>();
                forest.Key("@n");
                forest.SetWorkers(workers, scheduler);
                Blueprint village = forest.Load(Document(Village, "'keys': {'n': {'default': 1}},"));
                Blueprint job = forest.Load(Document("{'type': 'Nap'}"));
                Expect(null, village.WhyNotThreaded);
                BehaviorTree[] trees = Array.ConvertAll(villagers, villager => village.Spawn(villager));
                for (int i = 0; i < trees.Length; i++) {
                    villagers[i].Neighbour = trees[(i * 7 + 3) % 200];
                    villagers[i].Job = job;
                }
                for (int frame = 0; frame < 60; frame++)
                    forest.Update(0.25, new Budget { Trees = frame % 3 * 100 });
                Expect(forest.TreeCount < 300 && told.Any(line => line.Contains("TimeoutException")));
            }
            return string.Join(" ", told.Concat(villagers.Select(villager => $"{villager.Sum}")));
        }

        public void TheResultIsTheSameForAnyWorkers() {
            string alone = Simulate(1);
            Expect(alone == Simulate(2) && alone == Simulate(8));
            Expect(alone == Simulate(3, (count, work) => Parallel.For(0, count, work)));
            Expect(alone == Simulate(4, (count, work) => Task.Run(() => Parallel.For(0, count, work))));
            Expect(alone == Simulate(4, (count, work) => work(count - 1)));
        }

        /// <summary>Makes two hooks wait for each other, which succeeds only if they run on two threads.</summary>
        public void WorkersRunAtOnce() {
            using (var barrier = new Barrier(2)) {
                int met = 0;
                Forest.RegisterAction("Meet", context =>
                    barrier.SignalAndWait(20000) && Interlocked.Increment(ref met) > 0, threadSafe: true);
                Forest.SetWorkers(2);
                Crowd("Meet", 2);
                Run(3);
                Expect(met == 6 && Forest.WorkerCount == 2);
            }
        }

        public void OtherTreesStayOnTheCallingThreadAndGoLast() {
            int caller = Environment.CurrentManagedThreadId, safeTurns = 0;
            Forest.RegisterAction("Safe", context => Interlocked.Increment(ref safeTurns) > 0, threadSafe: true);
            Forest.RegisterAction("Tied",
                context => Said(safeTurns == 50 && Environment.CurrentManagedThreadId == caller));
            Forest.SetWorkers(4);
            ExpectIn(Spawn("{'type': 'Tied'}").Blueprint.WhyNotThreaded, "Tied", "thread-safe");
            Crowd("Safe", 50);
            Run();
            ExpectTrace("True");
        }

        public void WhatAWorkerCannotDoIsRefused() {
            BehaviorTree other = Spawn("{'type': 'succeed'}");
            Blueprint blueprint = other.Blueprint;
            SharedBlackboard board = Forest.CreateBlackboard();
            object known = new object();
            Value handle = Forest.Objects.ValueOf(known);
            Forest.Key("hp");
            Forest.RegisterAction("Try", context => {
                Expect(Forest.Objects.ValueOf(known) == handle && Forest.Objects.Find(handle) == known);
                Throws<BoskException>(() => Forest.Objects.ValueOf(new object()), "worker", "first handle");
                Throws<BoskException>(() => Forest.Objects.Release(known), "worker");
                Throws<BoskException>(() => other.Blackboard.Get("hp"), "another tree");
                Throws<BoskException>(() => Forest.Blackboard["hp"] = 1, "shared key");
                Throws<BoskException>(() => Forest.Key("new"), "first time");
                Action[] deeds = { () => blueprint.Spawn(), blueprint.Dispose, board.Dispose, () => Forest.ListTrees(),
                    () => Forest.CreateBlackboard(), () => Forest.Load(Document("{'type': 'succeed'}")),
                    () => Forest.Update(1), () => Forest.SetWorkers(0), () => Forest.StartTracing(),
                    () => Forest.Register<Nap>() };
                foreach (Action deed in deeds)
                    Expect(BoskError.Busy, Throws<BoskException>(deed).Error);
                var stranger = new Thread(() => Throws<InvalidOperationException>(other.Stop, "only post"));
                stranger.Start();
                stranger.Join();
                return Said("tried");
            }, threadSafe: true);
            Forest.SetWorkers(2);
            Crowd("Try", 1);
            Run();
            ExpectTrace("tried");
            board["hp"] = 1;
        }

        public void ASchedulerThatThrowsLosesNoTurn() {
            int turns = 0;
            Forest.RegisterAction("Count", context => Interlocked.Increment(ref turns) > 0, threadSafe: true);
            Forest.SetWorkers(2, (count, work) => throw new TimeoutException());
            Crowd("Count", 10);
            Throws<NodeException>(() => Run(), "TimeoutException");
            Forest.SetWorkers(0);
            Run();
            Expect(20, turns);
        }

        public void AWorkerCanDisposeOfItsForest() {
            Forest.RegisterAction("End", context => {
                Forest.Dispose();
                return true;
            }, threadSafe: true);
            Forest.SetWorkers(3);
            Spawn("{'type': 'Busy'}");
            Crowd("End", 100);
            Run();
            ExpectTrace("+Busy -Busy");
            Expect(Forest.IsDisposed);
        }

        [Node(Shared = true, ThreadSafe = true)]
        sealed class Weigh : ActionNode {
            [ThreadStatic] static long before;
            public static long Garbage;
            public float load = 1;

            public override bool OnStep() {
                long now = GC.GetAllocatedBytesForCurrentThread();
                if (before != 0 && Forest.Frame > 200)
                    Interlocked.Add(ref Garbage, now - before);
                before = Forest.Frame > 200 ? now : 0;
                Context.Write("word", "same");
                Tree.RunEvery(1);
                return load > 0;
            }
        }

        public void ASteadyFrameMakesNoGarbageOnAnyThread() {
            Forest.Register<Weigh>();
            Forest.SetWorkers(2);
            Blueprint blueprint = Forest.Load(Document("{'type': 'Weigh', 'params': {'load': {'expr': 'n + 1'}}}",
                "'keys': {'word': {}, 'n': {'default': 1}},"));
            for (int i = 0; i < 200; i++)
                blueprint.Spawn();
            Run(200);
            ExpectNoGarbage(() => Run());
            // A thread's first turn, which may come late, makes its copy of the node and learns the key.
            Expect(Weigh.Garbage < 2000);
        }

        public void APostIsDoneAsTheNextUpdateBegins() {
            Ticket ticket = default;
            Forest.RegisterAction("Ask", context => context.Answer(context.Await(out ticket)));
            BehaviorTree tree = Spawn("{'type': 'sequence', 'children': [{'type': 'Ask'}, {'type': 'wait_signal', " +
                "'params': {'signal': 'path', 'into': 'way'}}, {'type': 'Say', 'params': {'what': {'key': 'way'}}}]}");
            Run();
            Task.Run(() => {
                Value[] way = { 1, 2 };
                ticket.Post(NodeStatus.Success);
                ticket.Post(NodeStatus.Failure);
                tree.Post("path", Value.List(way));
                way[0] = 9;
                Forest.Blackboard.Post("never named");
            }).Wait();
            Expect(tree.IsAsleep);
            Run();
            ExpectTrace("[1, 2]");
            Throws<ArgumentOutOfRangeException>(() => ticket.Post(NodeStatus.Sleeping));
            tree.Post("board.");
            Throws<NodeException>(() => Run(), "not a name");
            BehaviorTree other = tree.Blueprint.Spawn();
            other.Post("path");
            other.Dispose();
            other.Post("path");
            Run();
        }

        public void PostingIsSafeWhileTheForestIsDisposedOf() {
            for (int round = 0; round < 10; round++) {
                var forest = new Forest();
                BehaviorTree tree = forest.Load(Document("{'type': 'wait_signal', 'params': {'signal': 'hit'}}"))
                    .Spawn();
                forest.Faulted += fault => ExpectIn(fault.Message, "signal");
                Task poster = Task.Run(() => {
                    for (int late = 0; late < 100; late += forest.IsDisposed ? 1 : 0) {
                        tree.Post("hit", "text");
                        Thread.Yield();
                    }
                });
                while (tree.Passes < 3)
                    forest.Update(0.25);
                forest.Dispose();
                poster.Wait();
            }
        }

        void Crowd(string type, int count) {
            Blueprint blueprint = Forest.Load(Document($"{{'type': '{type}'}}"));
            for (int i = 0; i < count; i++)
                blueprint.Spawn();
        }
    }
}
