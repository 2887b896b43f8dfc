using System;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Bosk {
    /// <summary>Holds a node that never runs, so that others can be compared with it, or given its fields.</summary>
    sealed unsafe class Pristine {
        readonly object model;
        readonly CopyPlan plan;
        readonly Word[] words;
        readonly int[] references;

        /// <param name="plan">Only the fields of this plan count.</param>
        public Pristine(object model, CopyPlan plan) {
            this.model = model;
            this.plan = plan;
            references = Array.ConvertAll(plan.Slots, slot => slot.Offset);
            words = plan.Stretches.SelectMany(stretch => Enumerable.Range(stretch.Offset, stretch.Size))
                .GroupBy(place => place & ~3).Select(places => WordOf(places.Key, places.ToArray())).ToArray();
        }

        /// <summary>
        /// The model has no object of its own, so a copy of its fields shares nothing that can change.
        /// </summary>
        public bool OwnsNothing => references.Select(offset => FieldMemory.ReferenceAt(model, offset))
            .All(item => item == null || item is string);

        /// <summary>Tells whether a node has the very bytes and references of the model.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool Matches(object node) {
            Word[] all = words;
            fixed (byte* start = &FieldMemory.BytesOf(node).First)
                for (int i = 0; i < all.Length; i++)
                    if ((*(int*)(start + all[i].Offset) & all[i].Mask) != all[i].Bits)
                        return false;
            return references.Length == 0 || HasSameReferences(node);
        }

        public void CopyTo(object node) {
            fixed (byte* from = &FieldMemory.BytesOf(model).First, to = &FieldMemory.BytesOf(node).First)
                foreach (CopyPlan.Stretch stretch in plan.Stretches)
                    FieldMemory.Copy(from + stretch.Offset, to + stretch.Offset, stretch.Size);
            foreach (int offset in references)
                FieldMemory.ReferenceAt(node, offset) = FieldMemory.ReferenceAt(model, offset);
        }

        bool HasSameReferences(object node) {
            foreach (int offset in references)
                if (FieldMemory.ReferenceAt(node, offset) != FieldMemory.ReferenceAt(model, offset))
                    return false;
            return true;
        }

        Word WordOf(int offset, int[] places) {
            int mask = 0;
            foreach (int place in places)
                ((byte*)&mask)[place - offset] = 0xFF;
            fixed (byte* start = &FieldMemory.BytesOf(model).First)
                return new Word { Offset = offset, Mask = mask, Bits = *(int*)(start + offset) & mask };
        }

        /// <summary>A word is four bytes of the model, with a mask for those that belong to the plan.</summary>
        struct Word {
            public int Offset, Mask, Bits;
        }
    }
}
