using System;
using System.Collections.Generic;
using System.Linq;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>Describes a tree in a snapshot. Set its properties before you restore the snapshot.</summary>
    public sealed class SavedTree {
        internal SavedTree() { }

        public string Name { get; internal set; }

        /// <summary>The tree had this index, and has it again in a restored forest.</summary>
        public int Index { get; internal set; }

        /// <summary>The tree had this handle, which is the <see cref="Loss.Owner"/> of what it loses.</summary>
        public ulong Handle { get; internal set; }

        public SavedBlueprint Blueprint { get; internal set; }

        /// <summary>By default the agent is that of the tree that is replaced, or null.</summary>
        public object Agent { get; set; }

        /// <summary>This live tree, if set, becomes the saved one, so that references to it stay good.</summary>
        public BehaviorTree Replaces { get; set; }

        /// <summary>The tree was attached to this board. In a snapshot of one tree you can choose another.</summary>
        public SharedBlackboard Board { get; set; }
    }

    public sealed class SavedBlueprint {
        internal SavedBlueprint() { }

        public string Name { get; internal set; }

        /// <summary>
        /// The restored trees run this blueprint. By default it is the forest's blueprint of that name; of several, one
        /// that has not been edited.
        /// </summary>
        public Blueprint Restored { get; set; }
    }

    /// <summary>Describes a handle that is in a key, a signal or a node's saved state.</summary>
    public sealed class SavedHandle {
        internal SavedHandle() { }

        public ulong Saved { get; internal set; }

        /// <summary>The saved handle becomes this one, which by default is the same.</summary>
        public ulong Restored { get; set; }
    }

    /// <summary>Opens a saved tree or forest, so that its parts can be matched with the game's.</summary>
    public sealed unsafe class Snapshot : IDisposable {
        readonly Forest forest;
        bosk_snapshot* pointer;

        /// <summary>Throws for bytes that are cut short, damaged or not a snapshot.</summary>
        public Snapshot(Forest forest, byte[] bytes) {
            bosk_snapshot* opened;
            fixed (byte* start = bytes ?? throw new ArgumentNullException(nameof(bytes)))
                forest.Check(bosk_snapshot_open(forest.Pointer, start, (uint)bytes.Length, &opened));
            this.forest = forest;
            pointer = opened;
            IsForest = pointer->is_forest != 0;
            Blueprints = List(pointer->blueprint_count, ReadBlueprint);
            Trees = List(pointer->tree_count, ReadTree);
            Handles = List(pointer->handle_count, ReadHandle);
        }

        /// <summary>A snapshot is of a whole forest, or else of one tree.</summary>
        public bool IsForest { get; }

        public IReadOnlyList<SavedTree> Trees { get; }
        public IReadOnlyList<SavedBlueprint> Blueprints { get; }
        public IReadOnlyList<SavedHandle> Handles { get; }

        /// <summary>
        /// Restores a tree; or a forest, in place of all its trees and boards. Returns a tree for each of
        /// <see cref="Trees"/>. If it is refused, the forest is as it was.
        /// </summary>
        /// <param name="objectOf">
        /// Gives the object that a saved handle of <see cref="Forest.Objects"/> stood for, or null. It is needed if the
        /// snapshot has any that you have not mapped. In the forest that saved it, pass its Objects.Find.
        /// </param>
        public IReadOnlyList<BehaviorTree> Restore(Func<Value, object> objectOf = null) {
            forest.RefuseInHook("restore a snapshot");
            ulong[] handles = MapHandles(objectOf);
            Prepare();
            for (int i = 0; i < handles.Length; i++)
                pointer->handles[i].restored = handles[i];
            var record = new ForestRecord(forest, pointer);
            forest.BeginAccount();
            int status = forest.Check(bosk_restore(pointer));
            var entries = new List<TreeTable.Entry>(List(pointer->tree_count, EntryOf));
            object[] agents = List(pointer->tree_count, i => Trees[i].Agent ?? entries[i].Tree.Agent);
            forest.FinishRestoring(status, () => {
                if (IsForest)
                    forest.TreeTable.RemoveAllBut(entries);
                for (int i = 0; i < agents.Length; i++)
                    entries[i].Tree.Agent = agents[i];
                forest.TreeTable.Fill(entries);
            }, null, record);
            return entries.ConvertAll(entry => entry.Tree);
        }

        /// <summary>Lists what <see cref="Restore"/> would start again, drop or refuse, and changes nothing.</summary>
        public IReadOnlyList<Loss> ListLosses() {
            Prepare();
            forest.Check(bosk_account_for_restore(pointer));
            forest.BeginAccount();
            new ForestRecord(forest, pointer).Load(forest.Saver.Losses, true);
            uint count;
            bosk_saved_node* nodes = bosk_get_saved_nodes(forest.Pointer, &count);
            for (uint i = 0; i < count; i++)
                NodeRecord.Foresee(forest, nodes + i, Trees[(int)nodes[i].tree], forest.Saver.Losses);
            return forest.ListLosses();
        }

        /// <summary>Gives a saved key another value, as for one that a restore refuses.</summary>
        /// <param name="owner">It is a <see cref="Loss.Owner"/>, or 0 for every tree and board.</param>
        public void ReplaceKey(string name, Value value, ulong owner = 0) {
            Marshaller marshaller = forest.Marshaller;
            forest.Check(bosk_replace_saved_key(Pointer, owner, marshaller.Send(name ?? ""), marshaller.Send(value)));
        }

        /// <summary>Drops a saved key's value, so that the key gets its default.</summary>
        /// <param name="owner">It is as for <see cref="ReplaceKey"/>.</param>
        public void DropKey(string name, ulong owner = 0) =>
            forest.Check(bosk_replace_saved_key(Pointer, owner, forest.Marshaller.Send(name ?? ""), null));

        public void Dispose() {
            if (!forest.IsDisposed)
                bosk_snapshot_close(pointer);
            pointer = null;
        }

        bosk_snapshot* Pointer => pointer != null && !forest.IsDisposed ? pointer
            : throw new ObjectDisposedException(nameof(Snapshot));

        /// <summary>Tells C what the game has chosen.</summary>
        void Prepare() {
            forest.RefuseIfClosing();
            bosk_snapshot* opened = Pointer;
            for (int i = 0; i < Blueprints.Count; i++)
                opened->blueprints[i].blueprint = forest.HandleOf(Blueprints[i].Restored);
            ChooseTrees();
            forest.Writes.Flush();
        }

        static T[] List<T>(uint count, Func<int, T> item) => Enumerable.Range(0, (int)count).Select(item).ToArray();

        SavedBlueprint ReadBlueprint(int index) {
            bosk_saved_blueprint saved = pointer->blueprints[index];
            return new SavedBlueprint {
                Name = Text(saved.name),
                Restored = saved.blueprint == 0 ? null
                    : forest.VersionOf(Blueprint.Inspect(forest, saved.blueprint).latest).Blueprint
            };
        }

        SavedTree ReadTree(int index) {
            bosk_saved_tree saved = pointer->trees[index];
            return new SavedTree {
                Name = Text(saved.name),
                Index = (int)saved.saved,
                Handle = saved.saved,
                Blueprint = Blueprints[(int)saved.blueprint],
                Board = forest.BlackboardOf(saved.board)
            };
        }

        SavedHandle ReadHandle(int index) =>
            new SavedHandle { Saved = pointer->handles[index].saved, Restored = pointer->handles[index].saved };

        /// <summary>Maps the lowest handles first, so that in a new forest each object can keep its number.</summary>
        ulong[] MapHandles(Func<Value, object> objectOf) {
            ulong[] restored = Handles.Select(handle => handle.Restored).ToArray();
            foreach (int i in Enumerable.Range(0, restored.Length).OrderBy(i => restored[i]).ToArray()) {
                if (restored[i] != Handles[i].Saved || !ObjectTable.CouldGive(restored[i]))
                    continue;
                if (objectOf == null)
                    throw new ArgumentException("The snapshot holds objects, so say which they are. In the forest " +
                        "that saved it, pass its Objects.Find.", nameof(objectOf));
                restored[i] = forest.Objects.RestoreHandle(restored[i], objectOf(Value.Handle(restored[i])));
            }
            return restored;
        }

        void ChooseTrees() {
            var replaced = new HashSet<BehaviorTree>();
            for (int i = 0; i < Trees.Count; i++) {
                BehaviorTree old = Trees[i].Replaces;
                ulong handle = forest.HandleOf(old), board = forest.HandleOf(Trees[i].Board);
                if (old != null && (!old.IsAlive || !replaced.Add(old)))
                    throw new ArgumentException($"The {old} is to be replaced twice, or has been destroyed.");
                pointer->trees[i].user = (void*)forest.TreeTable.NextSerial();
                if (IsForest)
                    continue;
                pointer->trees[i].tree = handle;
                pointer->trees[i].board = board;
            }
        }

        TreeTable.Entry EntryOf(int index) => new TreeTable.Entry {
            Tree = Trees[index].Replaces ?? new BehaviorTree(forest),
            Handle = pointer->trees[index].tree,
            Serial = (uint)pointer->trees[index].user
        };
    }
}
