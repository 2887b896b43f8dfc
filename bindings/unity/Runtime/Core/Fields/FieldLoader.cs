using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Runtime.Serialization;

namespace Bosk {
    /// <summary>
    /// Fits saved values to the fields that a class has now, by name. A field that the snapshot lacks keeps what it
    /// has, and a value that has no field or no longer suits it is dropped.
    /// </summary>
    sealed class FieldLoader {
        /// <summary>Lists the names of the values that were dropped.</summary>
        public readonly List<string> Dropped = new List<string>();
        /// <summary>
        /// If this is set, the load is a trial that only finds what would be dropped. It changes neither this object
        /// nor any that the object has.
        /// </summary>
        public object TrialOwner;

        readonly List<Action> postponed = new List<Action>();
        int depth;

        /// <param name="postpones">
        /// If true, collections wait for <see cref="LoadPostponed"/>, as an OnLoad may expect to find them empty.
        /// </param>
        public void LoadFields(object owner, Member[] members, SavedValue saved, bool postpones = false) {
            for (int i = 0; i < saved.Names.Length; i++) {
                string name = saved.Names[i];
                Member member = Array.Find(members, each => each.Name == name);
                if (saved.Parts[i].Tag == Tag.Left)
                    continue;
                if (member == null)
                    Dropped.Add(name);
                else if (postpones && member.Layout.Form == Form.Collection)
                    Postpone(owner, member, saved.Parts[i]);
                else
                    Load(owner, member, saved.Parts[i]);
            }
        }

        /// <summary>Loads the collections that OnLoad has neither replaced nor filled.</summary>
        public void LoadPostponed() => postponed.ForEach(load => load());

        /// <summary>Returns null if any of a run's code has changed, or any of its locals is dropped.</summary>
        public CoroutineRun LoadRun(SavedValue saved) {
            int before = Dropped.Count;
            var run = new CoroutineRun();
            if (saved.Tag != Tag.Object)
                throw ByteReader.Damaged();
            LoadFields(run, TypeLayout.Of(typeof(CoroutineRun)).Members, saved);
            bool isWhole = Dropped.Count == before;
            Dropped.RemoveRange(before, Dropped.Count - before);
            return isWhole ? run : null;
        }

        static InvalidCastException Misfit() => new InvalidCastException();

        static int CountOf(Member member, object collection) =>
            collection?.GetType() == member.Layout.Type ? member.Layout.Collection.CountOf(collection) : 0;

        void Postpone(object owner, Member member, SavedValue saved) {
            object before = member.Field.GetValue(owner);
            int count = CountOf(member, before);
            postponed.Add(() => {
                object after = member.Field.GetValue(owner);
                if (after == before && CountOf(member, after) == count)
                    Load(owner, member, saved);
                else
                    saved.Made = saved.Made ?? after;
            });
        }

        void Load(object owner, Member member, SavedValue saved) {
            int outer = depth;
            try {
                object present = member.Field.GetValue(owner);
                object made = Make(saved, member.Layout, present, member.Field.IsInitOnly && TrialOwner == null);
                if (owner != TrialOwner)
                    member.Field.SetValue(owner, made);
            } catch (Exception cause) when (cause is InvalidCastException || cause is OverflowException ||
                cause is ArgumentException || cause is TargetInvocationException) {
                depth = outer;
                saved.Made = null;
                Dropped.Add(member.ToString());
            }
        }

        /// <param name="isInPlace">
        /// If true, the present object is filled. That is safe only for a readonly field: any other may have held a
        /// different object, and now refer to a table that the game shares.
        /// </param>
        object Make(SavedValue saved, TypeLayout declared, object present = null, bool isInPlace = false) {
            if (declared.Form == Form.Nullable)
                return saved.Tag == Tag.Null ? null : Make(saved, declared.Item, present);
            if (++depth > 4 * FieldWriter.MostDepth) // Back references can chain more deeply than the bytes nest.
                throw Misfit();
            TypeLayout layout = !saved.IsTyped ? declared : TypeLayout.Of(saved.Type ?? throw Misfit());
            if (!declared.Type.IsAssignableFrom(layout.Type) || layout.Type.ContainsGenericParameters)
                throw Misfit();
            object made = saved.Made ?? Convert(saved, layout, present?.GetType() == layout.Type ? present : null,
                isInPlace);
            depth--;
            return (made == null ? declared.IsReference : declared.Type.IsInstanceOfType(made)) ? made : throw Misfit();
        }

        object Convert(SavedValue saved, TypeLayout layout, object present, bool isInPlace) {
            switch (saved.Tag) {
                case Tag.Natural:
                case Tag.Negative:
                case Tag.Single:
                case Tag.Double:
                    return MakeNumber(saved.Content, layout);
                case Tag.Choice:
                    return layout.IsEnum ? Enum.Parse(layout.Type, (string)saved.Content) : throw Misfit();
                case Tag.Bytes:
                    return MakeFromBytes((byte[])saved.Content, layout);
                case Tag.Key:
                    bool isSame = present is BoardKey key && key.Name == ((BoardKey)saved.Content).Name;
                    return isSame ? present : saved.Content;
                case Tag.Struct:
                    return MakeStruct(saved, layout, present);
                case Tag.Object:
                    return MakeObject(saved, layout, isInPlace ? present : null);
                case Tag.Packed:
                case Tag.Items:
                    return layout.Form == Form.Array ? MakeArray(saved, layout, isInPlace ? (Array)present : null)
                        : MakeCollection(saved, layout.Collection ?? throw Misfit(), present, isInPlace);
                case Tag.Method:
                    return MakeDelegate(saved, layout);
                default:
                    return saved.Content;
            }
        }

        /// <summary>A number goes to any numeric type that holds it, though a float may round it.</summary>
        static object MakeNumber(object number, TypeLayout layout) {
            bool isWhole = !(number is float || number is double) ||
                System.Convert.ToDouble(number, CultureInfo.InvariantCulture) % 1 == 0;
            if (layout.IsEnum || layout.Code < TypeCode.Char || layout.Code > TypeCode.Decimal ||
                (!isWhole && layout.Code <= TypeCode.UInt64))
                throw Misfit();
            return System.Convert.ChangeType(number, layout.Type, CultureInfo.InvariantCulture);
        }

        static unsafe object MakeFromBytes(byte[] bytes, TypeLayout layout) {
            if (layout.Form != Form.Bytes || layout.Size != bytes.Length)
                throw Misfit();
            object box = FormatterServices.GetUninitializedObject(layout.Type);
            fixed (byte* from = bytes, to = &FieldMemory.BytesOf(box).First)
                FieldMemory.Copy(from, to, bytes.Length);
            return box;
        }

        object MakeStruct(SavedValue saved, TypeLayout layout, object present) {
            if (layout.Form != Form.Struct || layout.IsPlaceInCollection)
                throw Misfit();
            object box = present ?? FormatterServices.GetUninitializedObject(layout.Type);
            LoadFields(box, layout.Members, saved);
            if (CollectionType.IsListEnumerator(layout.Type))
                RenewVersion(box, layout);
            return box;
        }

        /// <summary>A list's enumerator throws unless it has the list's own count of changes.</summary>
        static void RenewVersion(object enumerator, TypeLayout layout) {
            FieldInfo version = layout.Members.Single(member => member.IsOnlyCopied).Field;
            var list = (IEnumerable)layout.Members.Single(member => member.Name == "list").Field.GetValue(enumerator);
            IEnumerator fresh = list?.GetEnumerator();
            if (fresh?.GetType() == layout.Type)
                version.SetValue(enumerator, version.GetValue(fresh));
        }

        /// <summary>A constructor gives a field that a patch has added its initial value.</summary>
        object MakeObject(SavedValue saved, TypeLayout layout, object present) {
            if ((layout.Form != Form.Data && layout.Form != Form.Generated) || layout.Type.IsAbstract)
                throw Misfit();
            saved.Made = present ?? layout.Type.GetConstructor(Member.Declared, null, Type.EmptyTypes, null)
                ?.Invoke(null) ?? FormatterServices.GetUninitializedObject(layout.Type);
            LoadFields(saved.Made, layout.Members, saved);
            return saved.Made;
        }

        object MakeDelegate(SavedValue saved, TypeLayout layout) {
            if (layout.Form != Form.Delegate)
                throw Misfit();
            object target = Make(saved.Parts[0], TypeLayout.Of(typeof(object)));
            return ((MethodInfo[])saved.Content).Where(method => method.IsStatic == (target == null))
                .Select(method => Delegate.CreateDelegate(layout.Type, target, method, false))
                .FirstOrDefault(call => call != null) ?? throw Misfit();
        }

        static int[] LengthsOf(SavedValue saved) => saved.Lengths ?? new[] { ((Array)saved.Content).Length };

        object MakeItem(SavedValue saved, int index, TypeLayout layout) => saved.Parts != null
            ? Make(saved.Parts[index], layout) : MakeNumber(((Array)saved.Content).GetValue(index), layout);

        Array MakeArray(SavedValue saved, TypeLayout layout, Array present) {
            int[] lengths = LengthsOf(saved), indices = new int[lengths.Length];
            if (lengths.Length != layout.Type.GetArrayRank())
                throw Misfit();
            bool fits = present != null && lengths.SequenceEqual(indices.Select((_, axis) => present.GetLength(axis)));
            Array array = fits ? present : Array.CreateInstance(layout.Item.Type, lengths);
            saved.Made = array;
            if (saved.Content?.GetType() == layout.Type) {
                Array.Copy((Array)saved.Content, array, array.Length);
                return array;
            }
            // The items are all made first, so that a misfit leaves a present array as it was.
            foreach (object item in Enumerable.Range(0, array.Length).Select(i => MakeItem(saved, i, layout.Item))
                .ToArray()) {
                array.SetValue(item, indices);
                for (int axis = indices.Length - 1; axis >= 0 && ++indices[axis] == lengths[axis]; axis--)
                    indices[axis] = 0;
            }
            return array;
        }

        object MakeCollection(SavedValue saved, CollectionType type, object present, bool isInPlace) {
            int[] lengths = LengthsOf(saved);
            int width = type.Columns.Length;
            if (lengths.Length != width || (width == 2 && lengths[1] != 2) || (saved.HasOwnComparer && present == null))
                throw Misfit();
            object collection = saved.Made = isInPlace && present != null ? present : type.Create(present);
            TypeLayout[] columns = Array.ConvertAll(type.Columns, TypeLayout.Of);
            var rows = new object[lengths[0]][];
            for (int row = 0; row < rows.Length; row++) {
                rows[row] = new object[width];
                for (int column = 0; column < width; column++)
                    rows[row][column] = MakeItem(saved, row * width + column, columns[column]);
            }
            if (TrialOwner == null) // A trial has null for the game's objects, which no dictionary takes as keys.
                type.Fill(collection, rows);
            return collection;
        }
    }
}
