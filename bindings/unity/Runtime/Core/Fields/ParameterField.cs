namespace Bosk {
    /// <summary>Tells whether a node has changed the field of a parameter, without boxing the field.</summary>
    sealed unsafe class ParameterField {
        public readonly Member Member;
        /// <summary>The parameter has this index in its class.</summary>
        public readonly int Index;

        CopyPlan plan;

        public ParameterField(Member member, int index) {
            Member = member;
            Index = index;
        }

        public bool IsChangedIn(Node node) {
            object owner = node.FieldOwner, given = node.GivenValueOf(Index);
            int offset = Member.Offset;
            if (Member.Layout.IsReference)
                return !AreSame(FieldMemory.ReferenceAt(owner, offset), given);
            plan = plan ?? new CopyPlan(Member.Layout);
            bool isKey = Member.Layout.Form == Form.Key; // A key is known by its name alone.
            foreach (CopyPlan.Slot slot in plan.Slots)
                if ((!isKey || slot.Layout.Form == Form.Text) && !AreSame(
                    FieldMemory.ReferenceAt(owner, offset + slot.Offset), FieldMemory.ReferenceAt(given, slot.Offset)))
                    return true;
            if (isKey)
                return false;
            fixed (byte* field = &FieldMemory.BytesOf(owner).First, box = &FieldMemory.BytesOf(given).First)
                foreach (CopyPlan.Stretch stretch in plan.Stretches)
                    if (!FieldMemory.AreEqual(field + offset + stretch.Offset, box + stretch.Offset, stretch.Size))
                        return true;
            return false;
        }

        /// <summary>Undoes any change that the node has made.</summary>
        public void Reset(Node node) {
            if (IsChangedIn(node))
                Member.Field.SetValue(node.FieldOwner, Parameter.CopyOf(node.GivenValueOf(Index)));
        }

        static bool AreSame(object held, object given) => held == given ||
            (held is string text ? text == given as string
                : held is Value[] items && given is Value[] others && Value.AreEqual(items, others));
    }
}
