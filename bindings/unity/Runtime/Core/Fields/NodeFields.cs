using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Bosk {
    /// <summary>Chooses the fields of a node class that are saved, rolled back and hashed.</summary>
    sealed class NodeFields {
        /// <summary>A snapshot and a hash hold these fields.</summary>
        public readonly Member[] Saved;

        readonly Member[] copied; // A checkpoint also holds the references to engine objects.
        CopyPlan plan;

        /// <param name="savesByHand">This is the last class in the hierarchy to override OnSave, or null.</param>
        public NodeFields(Type type, Parameter[] parameters, Type savesByHand) {
            copied = Member.ListOf(Member.FieldsOf(type).Where(field => IsGamesOwn(field.DeclaringType) &&
                Member.IsState(field) && Array.TrueForAll(parameters, parameter => parameter.Field != field) &&
                IsSaved(field, savesByHand != null && field.DeclaringType.IsAssignableFrom(savesByHand))));
            Saved = Array.FindAll(copied, member => !member.Layout.IsEngine);
        }

        public bool IsEmpty => copied.Length == 0;
        public CopyPlan Plan => plan ?? (plan = new CopyPlan(copied, true));

        static bool IsGamesOwn(Type ancestor) =>
            !(ancestor.IsAbstract && ancestor.Namespace == nameof(Bosk)) && !TypeLayout.IsOfEngine(ancestor);

        /// <summary>
        /// A constructor makes a readonly value again. A class with OnSave answers for what is not plainly data.
        /// </summary>
        static bool IsSaved(FieldInfo field, bool hasOnSave) {
            TypeLayout layout = TypeLayout.Of(field.FieldType);
            return !(field.IsInitOnly && layout.IsImmutable) && (!hasOnSave || layout.IsAlwaysPlain(new List<Type>()));
        }
    }
}
