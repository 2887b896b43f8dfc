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
        public readonly ObjectGraph Graph;
        public readonly FieldSweep Sweep;
        /// <summary>Lists what C's account lacks: dropped fields, and the runs that a rollback gives up.</summary>
        public readonly List<Loss> Losses = new List<Loss>();
        /// <summary>Lists the forest's node, its sources and its strategies, if they have fields to save.</summary>
        public readonly List<Node> TreelessNodes = new List<Node>();

        readonly ByteBuffer bytes = new ByteBuffer();
        readonly ByteReader record = new ByteReader();
        readonly FieldWriter writer;
        readonly List<Member> changed = new List<Member>(), unchanged = new List<Member>();
        Checkpoint checkpoint;
        ForestRecord forestRecord;
        ulong subject;
        bool hasUnhookedToLoad;
        long call = 1; // This numbers the calls, so that a shared node is saved only once in each.

        public NodeSaver(Forest forest) {
            Graph = new ObjectGraph(forest);
            Sweep = new FieldSweep(forest, this);
            writer = new FieldWriter(Graph, bytes);
        }

        public bool IsRollingBack { get; private set; }

        public bool IsRestoring => forestRecord != null;

        /// <summary>The sweep gave this part of the last hash.</summary>
        public ulong SweptHash { get; private set; }

        public bool IsHashing => writer.IsHash;

        /// <summary>Names the first field that the present call could not save, or is null.</summary>
        public string Problem { get; private set; }

        /// <summary>Readies the saver for the hooks of a call that C has accepted.</summary>
        /// <param name="copy">The call saves this checkpoint, or rolls back to it. Otherwise it is null.</param>
        public void Begin(Checkpoint copy, ulong subject = BOSK_ALL_TREES, bool isHash = false) {
            checkpoint = copy;
            this.subject = subject;
            writer.IsHash = isHash;
            Problem = null;
        }

        /// <summary>
        /// Readies the saver for a rollback to a checkpoint, or else for a snapshot with this record.
        /// </summary>
        public void BeginLoading(Checkpoint copy, ForestRecord saved) {
            Begin(copy);
            forestRecord = saved;
            IsRollingBack = copy != null;
            hasUnhookedToLoad = true;
        }

        /// <summary>Deals with the nodes that have had no hook in a checkpoint, a hash or a save.</summary>
        public void SweepForSave() {
            if (checkpoint != null)
                Sweep.CopyTo(checkpoint);
            else if (IsHashing)
                SweptHash = Sweep.Hash(subject);
            else
                Sweep.CheckDisplaced(subject);
        }

        /// <summary>Loads the nodes that have no hook for it, after every OnConstruct and before any OnLoad.</summary>
        public void LoadUnhooked() {
            if (!hasUnhookedToLoad)
                return;
            hasUnhookedToLoad = false;
            forestRecord?.Load(Losses, false);
            if (!IsRollingBack)
                return;
            Graph.Forest.TreeTable.SyncMoved();
            Sweep.PutBack(checkpoint);
        }

        public void End() {
            checkpoint = null;
            forestRecord = null;
            IsRollingBack = false;
            Graph.Begin(null, null);
            call++;
        }

        /// <summary>
        /// Passes on what a restore has just loaded into a shared node, when a patch moves its tree to another version.
        /// </summary>
        public void PassOn(Node shared, Node successor) {
            if (shared.Binding.LastCall != call || shared.GetType() != successor?.GetType())
                return;
            foreach (Member member in shared.Binding.Fields.Saved)
                member.Field.SetValue(successor, member.Field.GetValue(shared));
            SortParameters(shared);
            foreach (Member member in changed)
                member.Field.SetValue(successor, member.Field.GetValue(shared));
        }

        /// <summary>
        /// Tells whether the rollback in progress goes back to a time when this run or iterator was live.
        /// </summary>
        public bool Holds(object work) => checkpoint.Held.Contains(work);

        public void Save(Node node) {
            NodeClass type = node.Binding.Class;
            NodeContext context = node.Context;
            if (type.HasRecord && Problem == null) {
                bytes.Count = 0;
                writer.Handles.Clear();
                // A shared node's fields are the forest's, so they go with the first tree, and never with one alone.
                if (!type.IsShared || (subject == BOSK_ALL_TREES && node.Binding.LastCall != call))
                    Write(node, context.Tree);
                node.Binding.LastCall = call;
                if (bytes.Count > 0 || checkpoint != null) {
                    fixed (byte* start = bytes.Bytes)
                        context.Forest.Check(bosk_save_bytes(context.Pointer, start, (uint)bytes.Count));
                }
                for (int i = 0; i < writer.Handles.Count; i++)
                    new StateWriter(context).Write(Value.Handle(writer.Handles[i]));
            }
            if (!type.SavesByHand)
                return;
            new StateWriter(context).Write(node.Binding.SaveKept(node.FieldOwner));
            node.OnSave(new StateWriter(context));
        }

        /// <summary>Copies a node's fields and its run, which may be null, for the checkpoint in progress.</summary>
        public void CopyFields(Node node, BehaviorTree tree, CopyPlan plan, IRoutineRun run, ByteBuffer to) {
            BeginGraph(node, tree);
            Note(checkpoint.Copier.Take(plan, run, to), node, tree);
        }

        /// <summary>Returns 0 for a node that has nothing to save.</summary>
        public ulong HashFields(Node node, BehaviorTree tree) {
            bytes.Count = 0;
            WriteFields(node, tree);
            return bytes.TakeHash(0);
        }

        /// <summary>Hashes all the fields of a component, outside its hooks and whatever call is in progress.</summary>
        public ulong HashComponent(Node node) {
            bool wasHashing = IsHashing;
            writer.IsHash = true;
            bytes.Count = 0;
            BeginGraph(node, node.Tree);
            writer.WriteFields(node.Binding.Class.Fields.Loaded);
            Graph.Begin(null, null);
            writer.IsHash = wasHashing;
            return bytes.TakeHash(0);
        }

        /// <summary>Makes the call in progress fail, if there is a problem and it is the first.</summary>
        public void Note(string problem, Node node, BehaviorTree tree) {
            if (problem != null && Problem == null)
                Problem = $"{new Loss.Place(node, tree)}: {problem}";
        }

        public void Load(Node node) {
            LoadUnhooked();
            NodeClass type = node.Binding.Class;
            bool hasBytes = (checkpoint == null || type.HasRecord) && TakeBytes(node.Context);
            if (checkpoint == null) {
                Restore(node, type, hasBytes);
                return;
            }
            if (hasBytes) {
                object run = checkpoint.Copier.PutBack(node.FieldOwner, node.Binding.Fields.Plan, record);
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

        static Loss.Place PlaceOf(Node node) => new Loss.Place(node, node.Context.Tree);

        static bool IsRunning(Node node) => node.Context.Tree.ActivityOf(node.NodeIndex) != NodeActivity.Idle;

        void BeginGraph(Node node, BehaviorTree tree) =>
            Graph.Begin(node.FieldOwner, node.Binding.Class?.IsShared == true ? null : tree);

        void Write(Node node, BehaviorTree tree) {
            var routine = node as RoutineNode;
            if (checkpoint != null) {
                CopyFields(node, tree, node.Binding.Fields.Plan, routine?.Current, bytes);
                if (routine?.Current != null)
                    Keep(routine.Current);
            } else {
                WriteFields(node, tree);
                if (routine != null)
                    WriteRun(routine);
            }
        }

        /// <summary>
        /// Lists the parameters that a node has changed, and those that a load may have to change back.
        /// </summary>
        void SortParameters(Node node) {
            changed.Clear();
            unchanged.Clear();
            foreach (ParameterField parameter in node.Binding.Fields.Parameters) {
                if (parameter.IsChangedIn(node))
                    changed.Add(parameter.Member);
                else if (!IsHashing && node.Binding.Class.MayChangeBeforeLoad)
                    unchanged.Add(parameter.Member);
            }
        }

        void WriteFields(Node node, BehaviorTree tree) {
            Member[] saved = node.Binding.Fields.Saved;
            SortParameters(node);
            if (saved.Length + changed.Count + unchanged.Count == 0 && !(node is RoutineNode))
                return;
            BeginGraph(node, tree);
            bytes.Add(NodeRecord.Format);
            Note(writer.WriteFields(saved, changed, unchanged), node, tree);
        }

        void Keep(IRoutineRun run) {
            run.AddTo(checkpoint.Held);
            bytes.Add(run.Ticket.AwaitsReply ? (byte)1 : (byte)0);
            bytes.AddNumber(run.Ticket.Changes);
            bytes.AddNumber(run.Ticket.Steps);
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
            // Unless the coroutine has run since, whatever has changed an object in its locals was the game.
            Type spoilt = record.TakeNumber() != run.Ticket.Steps ? checkpoint.Copier.Changed : null;
            run.Ticket.AwaitsReply = awaitedReply;
            if (hasChanged && run is AsyncRun)
                Lose(node, "its async method has moved on since the checkpoint");
            else if (hasChanged && awaitedReply && !node.Binding.Class.ReplaysRequests)
                Lose(node, "the reply that its coroutine waits for would not come again");
            else if (spoilt != null)
                Lose(node, $"its coroutine holds {FieldWriter.Describe(spoilt)}, which cannot be put back. " +
                    "Mark its class [Serializable] if the coroutine owns it, or give it a handle if the game does");
        }

        void Restore(Node node, NodeClass type, bool hasBytes) {
            var loader = new FieldLoader();
            NodeRecord saved = null;
            try {
                if (hasBytes) {
                    BeginGraph(node, node.Context.Tree);
                    saved = new NodeRecord(record, Graph, node.Context);
                    node.Binding.LastCall = call;
                    foreach (ParameterField parameter in node.Binding.Fields.Parameters)
                        if (Array.IndexOf(saved.Fields.Names, parameter.Member.Name) >= 0)
                            parameter.Reset(node);
                    loader.LoadFields(node.FieldOwner, type.Fields.Loaded, saved.Fields, type.OverridesOnSave);
                }
                LoadByHand(node);
                loader.LoadPostponed();
                if (saved?.Locals != null && node is CoroutineActionNode coroutine) {
                    coroutine.GoBackTo(loader.LoadRun(saved.Locals));
                    if (coroutine.Current != null)
                        coroutine.Current.Ticket.AwaitsReply = saved.AwaitsReply;
                }
            } finally {
                if (node is RoutineNode routine && routine.Current == null)
                    routine.GiveUp();
            }
            foreach (string name in loader.Dropped)
                Losses.Add(Loss.OfField(PlaceOf(node), name));
        }

        /// <summary>Gives up a run in a rollback, of which C makes no account.</summary>
        void Lose(RoutineNode node, string cause) {
            if (IsRunning(node))
                Losses.Add(Loss.OfRun(PlaceOf(node), node.Binding.Class.LossOfRun, cause));
            node.GiveUp();
        }
    }
}
