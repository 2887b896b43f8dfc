using System;
using System.Collections.Generic;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// Serves the hooks that save and load a node. A node's record starts with bytes for its fields and its routine, if
    /// its class has either, and the handles in those. Then, if the class saves by hand, come a value for its AtStart
    /// parameters and what OnSave wrote. Version 1 had only that second part, so its records start with a value.
    /// </summary>
    sealed unsafe class NodeSaver {
        const byte Format = 1;

        public readonly ObjectGraph Graph;
        /// <summary>Lists what C's account lacks: dropped fields, and the runs that a rollback gives up.</summary>
        public readonly List<Loss> Losses = new List<Loss>();

        readonly ByteBuffer bytes = new ByteBuffer();
        readonly ByteReader record = new ByteReader();
        readonly FieldWriter writer;
        Checkpoint checkpoint;
        bool isOneTree;
        long call = 1; // This numbers the calls, so that a shared node is saved only once in each.

        public NodeSaver(Forest forest) {
            Graph = new ObjectGraph(forest);
            writer = new FieldWriter(Graph, bytes);
        }

        public bool IsHashing => writer.IsHash;

        /// <summary>Names the first field that the present call could not save, or is null.</summary>
        public string Problem { get; private set; }

        /// <summary>Readies the saver for the hooks of a call that C has accepted.</summary>
        /// <param name="copy">The call saves this checkpoint, or rolls back to it. Otherwise it is null.</param>
        public void Begin(Checkpoint copy, ulong subject = BOSK_ALL_TREES, bool isHash = false) {
            checkpoint = copy;
            isOneTree = subject != BOSK_ALL_TREES;
            writer.IsHash = isHash;
            Problem = null;
        }

        public void End() {
            checkpoint = null;
            Graph.Begin(null, null);
            call++;
        }

        /// <summary>
        /// Passes on what a restore has just loaded into a shared node, when a patch moves its tree to another version.
        /// </summary>
        public void PassOn(Node shared, Node successor) {
            if (shared.Binding.LastCall != call || shared.GetType() != successor?.GetType())
                return;
            foreach (Member member in shared.Binding.Class.Fields.Saved)
                member.Field.SetValue(successor, member.Field.GetValue(shared));
        }

        /// <summary>
        /// Tells whether the rollback in progress goes back to a time when this run or iterator was live.
        /// </summary>
        public bool Holds(object work) => checkpoint.Routines.Contains(work);

        public void Save(Node node) {
            NodeClass type = node.Binding.Class;
            NodeContext context = node.Context;
            if (type.HasRecord && Problem == null) {
                bytes.Count = 0;
                writer.Handles.Clear();
                // A shared node's fields are the forest's, so they go with the first tree, and never with one alone.
                if (!type.IsShared || (!isOneTree && node.Binding.LastCall != call))
                    Write(node, type);
                fixed (byte* start = bytes.Bytes)
                    context.Forest.Check(bosk_save_bytes(context.Pointer, start, (uint)bytes.Count));
                for (int i = 0; i < writer.Handles.Count; i++)
                    new StateWriter(context).Write(Value.Handle(writer.Handles[i]));
            }
            if (!type.SavesByHand)
                return;
            new StateWriter(context).Write(node.Binding.SaveKept(node.FieldOwner));
            node.OnSave(new StateWriter(context));
        }

        public void Load(Node node) {
            NodeClass type = node.Binding.Class;
            bool hasBytes = (checkpoint == null || type.HasRecord) && TakeBytes(node.Context);
            if (checkpoint == null) {
                Restore(node, type, hasBytes);
                return;
            }
            if (hasBytes) {
                object run = checkpoint.Copier.PutBack(node.FieldOwner, type.Fields.Plan, record);
                if (node is RoutineNode routine)
                    RollBack(routine, (IRoutineRun)run);
            }
            LoadByHand(node);
        }

        static void LoadByHand(Node node) {
            if (!node.Binding.Class.SavesByHand || !new StateReader(node.Context).TryRead(out Value kept))
                return;
            node.Binding.LoadKept(node.FieldOwner, kept);
            node.OnLoad(new StateReader(node.Context));
        }

        static string PlaceOf(Node node) => $"{node.Context.Tree}, node {node.NodeIndex} \"{node.NodeName}\"";

        static bool IsRunning(Node node) => node.Context.Tree.ActivityOf(node.NodeIndex) != NodeActivity.Idle;

        void Write(Node node, NodeClass type) {
            if (type.IsShared)
                node.Binding.LastCall = call;
            Graph.Begin(node.FieldOwner, type.IsShared ? null : node.Tree);
            var routine = node as RoutineNode;
            string problem;
            if (checkpoint != null) {
                problem = checkpoint.Copier.Take(type.Fields.Plan, routine?.Current, bytes);
                if (routine?.Current != null)
                    Keep(routine.Current);
            } else {
                bytes.Add(Format);
                problem = writer.WriteFields(type.Fields.Saved);
                if (routine != null)
                    WriteRun(routine);
            }
            if (problem != null)
                Problem = $"{PlaceOf(node)}: {problem}";
        }

        void Keep(IRoutineRun run) {
            run.AddTo(checkpoint.Routines);
            bytes.Add(run.Ticket.AwaitsReply ? (byte)1 : (byte)0);
            bytes.AddNumber(run.Ticket.Changes);
        }

        void WriteRun(RoutineNode node) {
            int start = bytes.Count, handles = writer.Handles.Count;
            IRoutineRun run = node.Current;
            // A ticket can end a run without a call of its node, which then still has the run's object.
            if (run == null || (run.Ticket.IsAnswered && !IsRunning(node)))
                return;
            bytes.Add(run.Ticket.AwaitsReply ? (byte)1 : (byte)0);
            Type refused = run is CoroutineRun coroutine ? writer.WriteLocals(coroutine) : null;
            if (IsHashing)
                return;
            string cause = run is AsyncRun ? "an async method's place cannot be saved"
                : refused != null ? $"its coroutine holds {FieldWriter.Describe(refused)}, which cannot be saved"
                : run.Ticket.AwaitsReply && !node.Binding.Class.ReplaysRequests
                    ? "its coroutine waits for a reply that would not come" : null;
            if (cause == null)
                return;
            bytes.Count = start;
            writer.Handles.RemoveRange(handles, writer.Handles.Count - handles);
            node.Forest.Check(bosk_save_loss(node.Context.Pointer, (uint)node.Binding.Class.LossOfRun,
                node.Forest.Marshaller.Send(cause)));
        }

        bool TakeBytes(NodeContext context) {
            void* start;
            uint size;
            if (bosk_load_bytes(context.Pointer, &start, &size) != BOSK_OK)
                return false;
            record.Begin((byte*)start, size);
            return size > 0;
        }

        void RollBack(RoutineNode node, IRoutineRun run) {
            node.GoBackTo(run);
            if (run == null)
                return;
            bool awaitedReply = record.TakeByte() != 0, hasChanged = record.TakeNumber() != run.Ticket.Changes;
            run.Ticket.AwaitsReply = awaitedReply;
            if (hasChanged && run is AsyncRun)
                Lose(node, "its async method has moved on since the checkpoint");
            else if (hasChanged && awaitedReply && !node.Binding.Class.ReplaysRequests)
                Lose(node, "the reply that its coroutine waits for would not come again");
        }

        void Restore(Node node, NodeClass type, bool hasBytes) {
            var loader = new FieldLoader();
            SavedValue locals = null;
            bool awaitsReply = false;
            try {
                if (hasBytes) {
                    Graph.Begin(node.FieldOwner, type.IsShared ? null : node.Tree);
                    var reader = new FieldReader(record, Graph, node.Context);
                    SavedValue fields = record.TakeByte() == Format ? reader.ReadFields() : throw ByteReader.Damaged();
                    if (record.Left > 0) {
                        awaitsReply = record.TakeByte() != 0;
                        locals = reader.Read();
                    }
                    node.Binding.LastCall = call;
                    loader.LoadFields(node.FieldOwner, type.Fields.Saved, fields, type.OverridesOnSave);
                }
                LoadByHand(node);
                loader.LoadPostponed();
                if (locals != null && node is CoroutineActionNode coroutine) {
                    coroutine.GoBackTo(loader.LoadRun(locals));
                    if (coroutine.Current != null)
                        coroutine.Current.Ticket.AwaitsReply = awaitsReply;
                }
            } finally {
                if (node is RoutineNode routine && routine.Current == null)
                    routine.GiveUp();
            }
            foreach (string name in loader.Dropped)
                Losses.Add(new Loss(LossKind.StateDropped, node,
                    $"{PlaceOf(node)}: the saved value of {name} is dropped, as its field is gone or has changed"));
        }

        /// <summary>Gives up a run in a rollback, of which C makes no account.</summary>
        void Lose(RoutineNode node, string cause) {
            LossKind kind = node.Binding.Class.LossOfRun;
            if (IsRunning(node))
                Losses.Add(new Loss(kind, node,
                    $"{PlaceOf(node)}: its run {(kind == LossKind.RunEnds ? "ends" : "starts again")}, as {cause}"));
            node.GiveUp();
        }
    }
}
