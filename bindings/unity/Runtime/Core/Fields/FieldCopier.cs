using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Bosk {
    /// <summary>
    /// Copies nodes' fields for one checkpoint, with the content of the objects that they own. A rollback writes all of
    /// it back into the same objects, so a collection keeps its order and an iterator its place. Any other
    /// object in a coroutine's local may be the game's, so its copy serves only to tell whether it has changed.
    /// </summary>
    sealed unsafe class FieldCopier {
        const int MostWatched = 256;

        readonly ObjectGraph graph;
        readonly List<object> strangers = new List<object>(); // The locals hold these objects, which are watched.
        readonly ByteBuffer present = new ByteBuffer();
        int watchedEnd; // While it is not 0, the graph takes objects to watch until it has this many.
        // Bytes go in the node's record, and references here. Storing in an array of structs needs no check of type.
        Held[] held = new Held[16];
        int count, next;
        ByteBuffer bytes;
        string problem;
        object formerOwner, owner; // These differ while a rollback fills the new node of a tree that was destroyed.

        public FieldCopier(ObjectGraph graph) => this.graph = graph;

        /// <summary>
        /// The last node that was put back has a local that leads to a watched object of this type, which has changed
        /// or is too large to tell. Otherwise it is null.
        /// </summary>
        public Type Changed { get; private set; }

        /// <summary>Copies the bytes of an object whose plan is flat, to a copy or back from it.</summary>
        public static void CopyBytes(object item, CopyPlan plan, byte* copy, bool takes) {
            fixed (byte* start = &FieldMemory.BytesOf(item).First)
                CopyStretches(start, plan.Stretches, copy, takes);
        }

        public void Clear() {
            Array.Clear(held, 0, count);
            count = 0;
        }

        /// <summary>
        /// Copies the fields of the graph's owner, and a routine's run. Returns what failed, or null.
        /// </summary>
        public string Take(CopyPlan plan, object run, ByteBuffer record) {
            bytes = record;
            problem = null;
            if (plan.Pointer != null)
                return FieldWriter.Refusal(plan.Pointer.Origin, plan.Pointer.Layout.Type);
            bool holdsAny = plan.Slots.Length > 0 || run != null;
            record.AddNumber(holdsAny ? count + 1 : 0);
            if (holdsAny) {
                Hold(graph.Owner);
                Hold(run);
            }
            Take(graph.Owner, plan, 0, 1, 0, null);
            if (!holdsAny)
                return null;
            int done = TakeObjects(0);
            if (run is CoroutineRun)
                graph.Add(run, TypeLayout.Of(typeof(CoroutineRun)), null);
            done = TakeObjects(done);
            Hold(null);
            if (run != null)
                TakeStrangers(done);
            return problem;
        }

        /// <summary>
        /// Puts back what <see cref="Take(CopyPlan, object, ByteBuffer)"/> took, and returns the run.
        /// </summary>
        public object PutBack(object target, CopyPlan plan, ByteReader record) {
            Changed = null;
            next = (int)record.TakeNumber() - 1;
            if (next < 0) {
                PutBack(target, plan, 0, 1, 0, record);
                return null;
            }
            owner = target;
            formerOwner = held[next++].Item;
            object run = held[next++].Item;
            PutBack(target, plan, 0, 1, 0, record);
            for (TypeLayout layout; (layout = (TypeLayout)held[next++].Item) != null;) {
                object item = held[next++].Item;
                if (layout.Form == Form.Array)
                    PutBack(item, layout.Plan, layout.FirstItem, ((Array)item).Length, layout.Item.Size, record);
                else
                    PutBack(item, layout.Plan, 0, 1, 0, record);
            }
            if (run != null)
                CompareStrangers(record);
            return run;
        }

        void TakeStrangers(int first) {
            watchedEnd = first + MostWatched;
            foreach (object item in strangers)
                Watch(item, TypeLayout.Of(item.GetType()));
            TakeObjects(first);
            Hold(null);
            Hold(graph.Count == watchedEnd ? strangers[0].GetType() : null);
            strangers.Clear();
            watchedEnd = 0;
        }

        void Watch(object item, TypeLayout layout) {
            if ((layout.IsCopied || layout.IsWatched) && graph.Count < watchedEnd && graph.Find(item) < 0)
                graph.Add(item, layout, null);
        }

        void CompareStrangers(ByteReader record) {
            Type first = (held[next].Item as TypeLayout)?.Type; // It stands for the collections inside the strangers.
            for (TypeLayout layout; (layout = (TypeLayout)held[next++].Item) != null;) {
                object item = held[next++].Item;
                if (!(layout.Form == Form.Array
                    ? IsAsTaken(item, layout.Plan, layout.FirstItem, ((Array)item).Length, layout.Item.Size, record)
                    : IsAsTaken(item, layout.Plan, 0, 1, 0, record)))
                    Changed = Changed ?? (layout.IsWatched ? layout.Type : first);
            }
            Changed = Changed ?? (Type)held[next].Item;
        }

        bool IsAsTaken(object item, CopyPlan plan, int first, int length, int stride, ByteReader record) {
            int size = length * plan.ByteCount;
            bool isSame;
            present.Count = 0;
            present.Extend(size);
            fixed (byte* copy = present.Bytes) {
                CopyBytes(item, plan, first, length, stride, copy, true);
                isSame = FieldMemory.AreEqual(copy, record.Take(size), size);
            }
            for (int offset = first; plan.Slots.Length > 0 && length-- > 0; offset += stride)
                foreach (CopyPlan.Slot slot in plan.Slots)
                    isSame &= FieldMemory.ReferenceAt(item, offset + slot.Offset) == held[next++].Item;
            return isSame;
        }

        /// <summary>Takes the graph's objects from this number on, to which each may add more.</summary>
        int TakeObjects(int number) {
            for (; number < graph.Count; number++) {
                ObjectGraph.Entry entry = graph.Entries[number];
                TypeLayout layout = entry.Layout;
                if (layout.Plan.Pointer != null && entry.Origin != null)
                    problem = problem ?? FieldWriter.Refusal(entry.Origin, layout.Plan.Pointer.Layout.Type);
                Hold(layout);
                Hold(entry.Item);
                if (layout.Form == Form.Array)
                    Take(entry.Item, layout.Plan, layout.FirstItem, ((Array)entry.Item).Length, layout.Item.Size,
                        entry.Origin);
                else
                    Take(entry.Item, layout.Plan, 0, 1, 0, entry.Origin);
            }
            return number;
        }

        void Take(object item, CopyPlan plan, int first, int length, int stride, Member origin) {
            int size = checked(length * plan.ByteCount), place = bytes.Extend(size);
            fixed (byte* to = &bytes.Bytes[place])
                CopyBytes(item, plan, first, length, stride, to, true);
            CopyPlan.Slot[] slots = plan.Slots;
            for (int offset = first; slots.Length > 0 && length-- > 0; offset += stride) {
                foreach (CopyPlan.Slot slot in slots) {
                    object content = FieldMemory.ReferenceAt(item, offset + slot.Offset);
                    Hold(content);
                    if (content != null && slot.IsFollowed)
                        Follow(content, slot, slot.Origin ?? origin);
                }
            }
        }

        void PutBack(object item, CopyPlan plan, int first, int length, int stride, ByteReader record) {
            CopyBytes(item, plan, first, length, stride, record.Take(length * plan.ByteCount), false);
            CopyPlan.Slot[] slots = plan.Slots;
            for (int offset = first; slots.Length > 0 && length-- > 0; offset += stride) {
                foreach (CopyPlan.Slot slot in slots) {
                    object content = held[next++].Item;
                    // A new node keeps the engine objects that OnConstruct gave it, as the old ones may be gone.
                    if (owner == formerOwner)
                        FieldMemory.ReferenceAt(item, offset + slot.Offset) = content;
                    else if (!slot.IsEngine)
                        FieldMemory.ReferenceAt(item, offset + slot.Offset) = Redirect(content);
                }
            }
        }

        static void CopyBytes(object item, CopyPlan plan, int first, int length, int stride, byte* copy, bool takes) {
            fixed (byte* start = &FieldMemory.BytesOf(item).First) {
                byte* each = start + first;
                if (plan.ByteCount == stride) // The items have no gaps, so they are copied as one.
                    FieldMemory.Copy(takes ? each : copy, takes ? copy : each, length * stride);
                else
                    for (; length-- > 0; each += stride, copy += plan.ByteCount)
                        CopyStretches(each, plan.Stretches, copy, takes);
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        static void CopyStretches(byte* item, CopyPlan.Stretch[] stretches, byte* copy, bool takes) {
            for (int i = 0; i < stretches.Length; i++) {
                byte* field = item + stretches[i].Offset;
                int size = stretches[i].Size;
                FieldMemory.Copy(takes ? field : copy, takes ? copy : field, size);
                copy += size;
            }
        }

        /// <summary>Adds an object to the graph if the node owns it, or notes one that is to be watched.</summary>
        void Follow(object item, CopyPlan.Slot slot, Member origin) {
            if (item is Wait wait && !wait.HasCondition) // Nothing in it can change.
                return;
            TypeLayout layout = slot.Layout;
            if (!ReferenceEquals(layout.Type, item.GetType()))
                layout = slot.Layout = TypeLayout.Of(item.GetType());
            if (graph.FindSurrounding(item, layout) >= 0 || graph.HandleOf(item, layout) != 0)
                return;
            if (watchedEnd > 0) {
                Watch(item, layout);
            } else if (layout.IsWatched && origin == null) {
                strangers.Add(item);
            } else if (layout.IsCopied) {
                if (graph.Find(item) < 0)
                    graph.Add(item, layout, origin);
            } else if (origin != null && slot.IsChecked && layout.Form >= Form.Delegate && !layout.IsEngine) {
                problem = problem ?? FieldWriter.Refusal(origin, layout.Type);
            } else if (layout.Form == Form.Delegate) {
                object target = ((Delegate)item).Target;
                TypeLayout closure = target == null ? null : TypeLayout.Of(target.GetType());
                if (closure?.Form == Form.Generated && graph.Find(target) < 0 && graph.IsOwnClosure(closure.Type))
                    graph.Add(target, closure, origin);
            }
        }

        /// <summary>Makes what referred to the node of a destroyed tree refer to its new one.</summary>
        object Redirect(object item) => item == formerOwner ? owner
            : item is Delegate call && call.Target == formerOwner
                ? Delegate.CreateDelegate(call.GetType(), owner, call.Method) : item;

        void Hold(object item) {
            if (count == held.Length)
                Array.Resize(ref held, 2 * count);
            held[count++].Item = item;
        }

        struct Held {
            public object Item;
        }
    }
}
