using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Bosk {
    /// <summary>
    /// Lists where an object, or an item of an array, has bytes and references for a checkpoint to copy.
    /// </summary>
    sealed class CopyPlan {
        public readonly Stretch[] Stretches;
        public readonly Slot[] Slots;
        public readonly int ByteCount;
        /// <summary>The bytes are all that there is to copy.</summary>
        public readonly bool IsFlat;

        readonly List<Stretch> stretches = new List<Stretch>();
        readonly List<Slot> slots = new List<Slot>();

        /// <param name="isNode">If true, the members are a node's own fields, by which a failure is named.</param>
        public CopyPlan(Member[] members, bool isNode = false) : this(members, isNode, null) { }

        public CopyPlan(TypeLayout item) : this(null, false, item) { }

        CopyPlan(Member[] members, bool isNode, TypeLayout item) {
            if (item != null)
                Add(item, 0, true, null, true);
            else
                foreach (Member member in members.Where(member => !IsView(member.Field)))
                    Add(member.Layout, member.Offset, HoldsGamesData(member.Field), isNode ? member : null,
                        member.Name != "comparer" || !TypeLayout.IsOfLibrary(member.Field.DeclaringType));
            var joined = new List<Stretch>();
            foreach (Stretch next in stretches.OrderBy(stretch => stretch.Offset)) {
                Stretch last = joined.LastOrDefault();
                if (joined.Count > 0 && last.Offset + last.Size == next.Offset)
                    joined[joined.Count - 1] = new Stretch { Offset = last.Offset, Size = last.Size + next.Size };
                else
                    joined.Add(next);
            }
            Stretches = joined.ToArray();
            Slots = slots.ToArray();
            ByteCount = joined.Sum(stretch => stretch.Size);
            IsFlat = Slots.Length == 0 && Pointer == null;
        }

        /// <summary>This is the first pointer among the game's data, or null.</summary>
        public Slot Pointer { get; private set; }

        /// <summary>
        /// A dictionary makes its Keys and Values once, and would again after each rollback to before then.
        /// </summary>
        static bool IsView(FieldInfo field) => CollectionType.Of(field.DeclaringType) != null &&
            field.FieldType.IsNested && typeof(ICollection).IsAssignableFrom(field.FieldType);

        /// <summary>
        /// The other fields are a coroutine's locals, a wait's condition, or the inner parts of the library's types.
        /// </summary>
        static bool HoldsGamesData(FieldInfo field) {
            Type owner = field.DeclaringType;
            if (!TypeLayout.IsOfLibrary(owner))
                return owner != typeof(Wait) && !CodeIdentity.IsGenerated(owner);
            return owner.IsGenericType &&
                owner.GetGenericTypeDefinition().GetField(field.Name, Member.Declared).FieldType.IsGenericParameter;
        }

        void Add(TypeLayout layout, int offset, bool isChecked, Member origin, bool isFollowed) {
            var slot = new Slot {
                Offset = offset,
                Layout = layout,
                Origin = origin,
                IsChecked = isChecked,
                IsFollowed = isFollowed && layout.Form != Form.Text && layout.Form != Form.Engine,
                IsEngine = origin != null && layout.IsEngine,
            };
            if (layout.IsReference) {
                slots.Add(slot);
            } else if (layout.Form <= Form.Pointer) {
                stretches.Add(new Stretch { Offset = offset, Size = layout.Size });
                if (layout.Form == Form.Pointer && isChecked)
                    Pointer = Pointer ?? slot;
            } else {
                foreach (Member member in layout.Members)
                    Add(member.Layout, offset + member.Offset,
                        isChecked && (member.Layout.Form == Form.Pointer || HoldsGamesData(member.Field)), origin,
                        isFollowed && layout.Form >= Form.Nullable);
            }
        }

        /// <summary>A stretch is some bytes that hold no reference.</summary>
        public struct Stretch {
            public int Offset, Size;
        }

        /// <summary>A slot is a place that holds a reference.</summary>
        public sealed class Slot {
            public int Offset;
            /// <summary>This is the layout of what the slot last held, which saves most look-ups.</summary>
            public TypeLayout Layout;
            /// <summary>The slot is in this field of a node. In any other object it is null.</summary>
            public Member Origin;
            /// <summary>An object that cannot be copied fails the checkpoint, if a node's field leads to it.</summary>
            public bool IsChecked;
            /// <summary>What the slot refers to may have content that changes.</summary>
            public bool IsFollowed;
            public bool IsEngine;
        }
    }
}
