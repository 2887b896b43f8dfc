using System.Linq;

namespace Bosk {
    /// <summary>
    /// Makes a node that an override brings back as a new one is. No snapshot holds a displaced node, so what it kept
    /// would differ between a game and its restored copy.
    /// </summary>
    sealed class Renewal {
        readonly object model;
        readonly CopyPlan plan; // It is null if the model has objects of its own, which only its factory can make.

        public Renewal(object model) {
            this.model = model;
            var all = new CopyPlan(Member.ListOf(NodeFields.ChangeableFieldsOf(model.GetType())));
            bool ownsNothing = all.Slots.Select(slot => FieldMemory.ReferenceAt(model, slot.Offset))
                .All(item => item == null || item is string);
            plan = ownsNothing ? all : null;
        }

        /// <summary>Gives a node the fields of the model, which makes no garbage. Returns false if it cannot.</summary>
        public unsafe bool TryApply(Node node) {
            if (plan == null)
                return false;
            fixed (byte* from = &FieldMemory.BytesOf(model).First, to = &FieldMemory.BytesOf(node).First)
                foreach (CopyPlan.Stretch stretch in plan.Stretches)
                    FieldMemory.Copy(from + stretch.Offset, to + stretch.Offset, stretch.Size);
            foreach (CopyPlan.Slot slot in plan.Slots)
                FieldMemory.ReferenceAt(node, slot.Offset) = FieldMemory.ReferenceAt(model, slot.Offset);
            node.TakeConstants(null);
            return true;
        }
    }
}
