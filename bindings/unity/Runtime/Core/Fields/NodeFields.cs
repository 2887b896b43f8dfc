using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Bosk {
    /// <summary>Chooses the fields of a node class that are saved, rolled back and hashed.</summary>
    sealed class NodeFields {
        /// <summary>A snapshot and a hash always hold these fields.</summary>
        public readonly Member[] Saved;
        /// <summary>A snapshot and a hash hold each of these only while the node has changed it.</summary>
        public readonly ParameterField[] Parameters;
        /// <summary>A saved value can go to any of these fields.</summary>
        public readonly Member[] Loaded;

        readonly Member[] copied; // A checkpoint also holds the references to engine objects.
        CopyPlan plan;

        /// <param name="savesByHand">This is the last class in the hierarchy to override OnSave, or null.</param>
        public NodeFields(Type type, Parameter[] parameters, Type savesByHand) {
            copied = Member.ListOf(ChangeableFieldsOf(type).Where(field => Member.IsState(field) &&
                !IsSavedByHand(field, savesByHand)));
            Loaded = Array.FindAll(copied, member => !member.Layout.IsEngine);
            Parameters = Loaded.Select(member =>
                new ParameterField(member, Array.FindIndex(parameters, each => each.Field == member.Field)))
                .Where(parameter => parameter.Index >= 0).ToArray();
            Saved = Loaded.Except(Parameters.Select(parameter => parameter.Member)).ToArray();
        }

        /// <summary>Leaves out the parameters that come from keys, as they are filled before each hook.</summary>
        public NodeFields(NodeFields all, Parameter[] bound) {
            copied = Array.FindAll(all.copied, member => !Array.Exists(bound, each => each.Field == member.Field));
            Loaded = all.Loaded;
            Parameters = Array.FindAll(all.Parameters, parameter => copied.Contains(parameter.Member));
            Saved = all.Saved;
        }

        public bool IsEmpty => copied.Length == 0;
        public bool AreAllParameters => copied.Length == Parameters.Length;
        public CopyPlan Plan => plan ?? (plan = new CopyPlan(copied, true));

        /// <summary>Lists the game's own fields, less the readonly values that a constructor makes again.</summary>
        public static IEnumerable<FieldInfo> ChangeableFieldsOf(Type type) => Member.FieldsOf(type).Where(field =>
            IsGamesOwn(field.DeclaringType) && !(field.IsInitOnly && TypeLayout.Of(field.FieldType).IsImmutable));

        static bool IsGamesOwn(Type ancestor) =>
            !(ancestor.IsAbstract && ancestor.Namespace == nameof(Bosk)) && !TypeLayout.IsOfEngine(ancestor);

        /// <summary>A class with OnSave answers for those of its fields that are not plainly data.</summary>
        static bool IsSavedByHand(FieldInfo field, Type saver) =>
            saver != null && field.DeclaringType.IsAssignableFrom(saver) &&
            !TypeLayout.Of(field.FieldType).IsAlwaysPlain(new List<Type>());
    }
}
