using System;
using System.Collections.Generic;
using System.Text;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// Give at most one of Write, Path, RingFrames and Buffered. With none, no lines are written, which is enough for
    /// breakpoints and the profiler.
    /// </summary>
    public struct TraceOptions {
        /// <summary>Gets each line, without its newline, after the call in which it was written.</summary>
        public Action<string> Write { get; set; }
        /// <summary>The trace replaces this file, and flushes it after each frame.</summary>
        public string Path { get; set; }
        /// <summary>Keeps from this many to twice as many frames, for <see cref="Tracer.Read"/>.</summary>
        public int RingFrames { get; set; }
        /// <summary>Keeps lines until they are read.</summary>
        public bool Buffered { get; set; }
        /// <summary>Past this size a buffer loses lines, and a ring keeps fewer frames. 0 means 64 MiB.</summary>
        public int MostBytes { get; set; }
        /// <summary>Times hooks and frames, for the profiler.</summary>
        public bool Timed { get; set; }
    }

    [Flags]
    public enum BreakOn {
        Never = 0,
        /// <summary>The tree pauses before the node's first hook.</summary>
        Start = BOSK_BREAK_START,
        /// <summary>The tree pauses after the node's result, or its abort.</summary>
        End = BOSK_BREAK_END,
    }

    /// <summary>A profile holds one node's sums over the traced trees of a blueprint, since tracing began.</summary>
    public readonly struct NodeProfile {
        readonly bosk_node_profile sums;

        internal NodeProfile(bosk_node_profile sums) => this.sums = sums;

        /// <summary>Counts how often the node was entered.</summary>
        public long Runs => (long)sums.runs;

        /// <summary>Counts the calls of the node's deciding hooks.</summary>
        public long Calls => (long)sums.calls;

        /// <summary>The node's deciding hooks took this long, not counting its children.</summary>
        public double Seconds => (double)sums.time / BOSK_SECOND;
    }

    /// <summary>A tracer records the trees that are added to it, and has breakpoints and a profiler.</summary>
    public sealed unsafe class Tracer : IDisposable {
        readonly Forest forest;
        readonly Action<string> write;
        readonly Queue<string> lines = new Queue<string>();
        readonly Queue<Action> hits = new Queue<Action>();
        bool hasStopped;

        internal Tracer(Forest forest, TraceOptions options) {
            if (options.Write != null && options.Buffered)
                throw new ArgumentException("A trace takes only one of Write and Buffered.", nameof(options));
            this.forest = forest;
            write = options.Write;
            var def = new bosk_trace_def {
                path = forest.Marshaller.Send(options.Path),
                ring_frames = Forest.Unsigned(options.RingFrames, nameof(options)),
                buffered = options.Buffered || write != null ? 1u : 0,
                most_bytes = Forest.Unsigned(options.MostBytes, nameof(options)),
                timed = options.Timed ? 1u : 0,
            };
            forest.Check(bosk_start_tracing(forest.Pointer, &def));
        }

        /// <summary>
        /// A breakpoint has paused a tree, and <see cref="BehaviorTree.Play"/> carries on from there. The event is
        /// raised after the call in which the tree paused.
        /// </summary>
        public event Action<BehaviorTree, NodeInfo, BreakOn> Hit;

        bosk_forest* Pointer => forest.Tracer == this ? forest.Pointer
            : throw new ObjectDisposedException(nameof(Tracer), "Another trace has taken its place.");

        public void Add(BehaviorTree tree) => forest.Finish(bosk_trace(Pointer, forest.HandleOf(tree)));
        public void Remove(BehaviorTree tree) => forest.Finish(bosk_untrace(Pointer, forest.HandleOf(tree)));

        /// <summary>Traces every tree, including those that are spawned later.</summary>
        public void AddAll() => forest.Finish(bosk_trace(Pointer, BOSK_ALL_TREES));

        public void RemoveAll() => forest.Finish(bosk_untrace(Pointer, BOSK_ALL_TREES));

        /// <summary>
        /// From a buffer, takes the lines written since the last read. From a ring, copies a whole trace of the last
        /// frames.
        /// </summary>
        public string Read() {
            byte* text;
            uint length;
            forest.Check(bosk_read_trace(Pointer, &text, &length));
            string copy = length == 0 ? "" : Encoding.UTF8.GetString(text, (int)length);
            GC.KeepAlive(forest);
            return copy;
        }

        /// <summary>A breakpoint stays with its node through overrides and reloads.</summary>
        public void SetBreakpoint(BehaviorTree tree, int nodeIndex, BreakOn moments) =>
            forest.Check(bosk_set_breakpoint(Pointer, forest.HandleOf(tree), (uint)nodeIndex, (uint)moments));

        /// <summary>Sets a breakpoint in each traced tree of a blueprint, now and later.</summary>
        public void SetBreakpoint(Blueprint blueprint, int nodeIndex, BreakOn moments) =>
            forest.Check(bosk_set_breakpoint(Pointer, forest.HandleOf(blueprint), (uint)nodeIndex, (uint)moments));

        public NodeProfile ProfileOf(Blueprint blueprint, int nodeIndex) {
            bosk_node_profile sums;
            forest.Check(bosk_get_profile(Pointer, forest.HandleOf(blueprint), (uint)nodeIndex, &sums));
            return new NodeProfile(sums);
        }

        /// <summary>
        /// Ends the trace, as disposing of the forest does, and drops the breakpoints. The buffer, the ring and the
        /// profile can be read until the forest starts another.
        /// </summary>
        public void Dispose() {
            Stop();
            Deliver();
        }

        internal void Stop() {
            if (hasStopped || forest.IsDisposed)
                return;
            int status = bosk_stop_tracing(Pointer);
            if (status == BOSK_BUSY)
                throw forest.Failure(status);
            BoskException failure = status < 0 ? forest.Failure(status) : null;
            Collect();
            hasStopped = true;
            if (failure != null)
                throw failure;
        }

        /// <summary>Copies lines and hits out of C before delivery, as listeners may then change the forest.</summary>
        internal void Collect() {
            if (hasStopped)
                return;
            bosk_hit hit;
            while (bosk_next_hit(Pointer, &hit) != 0)
                Keep(forest.TreeTable.Find(hit.tree), hit);
            string text = write != null ? Read() : "";
            for (int start = 0, end; (end = text.IndexOf('\n', start)) >= 0; start = end + 1)
                lines.Enqueue(text.Substring(start, end - start));
        }

        internal void Deliver() {
            while (lines.Count > 0)
                write(lines.Dequeue());
            while (hits.Count > 0)
                hits.Dequeue()();
        }

        void Keep(BehaviorTree tree, bosk_hit hit) {
            if (tree?.IsAlive != true)
                return;
            NodeInfo node = forest.VersionOf(hit.blueprint).Nodes[hit.node];
            hits.Enqueue(() => Hit?.Invoke(tree, node, (BreakOn)hit.moment));
        }
    }
}
