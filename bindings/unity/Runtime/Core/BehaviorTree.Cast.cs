using System;
using System.Collections.Generic;
using System.Linq;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    // The objects that play a tree's nodes, and how they follow it through overrides and reloads.
    public sealed unsafe partial class BehaviorTree {
        internal Node[] Nodes; // By index in the edition. Null where a node is not written in C#.
        internal ulong CastFor; // The edition's handle.

        Edition edition;
        Blueprint origin; // The last that it ran without overrides.
        Dictionary<Edition, Node[]> formerCasts; // So that going back to a variant allocates nothing.

        internal void TakeCast(Edition source, Node[] cast) {
            edition = source;
            origin = source.Blueprint.IsCompiled ? source.Blueprint : origin;
            CastFor = source.Handle;
            Nodes = cast;
        }

        /// <summary>For a tree that has been restored, which C has whatever a factory does.</summary>
        internal void CastAfresh() {
            bosk_tree_info info = Inspect();
            Edition source = Forest.EditionOf(info.blueprint);
            Name = Text(info.name);
            formerCasts = null;
            TakeCast(source, source.Cast(this, null, true));
        }

        /// <summary>Sees to it that a coming reset also reaches the nodes that overrides keep out.</summary>
        internal void ExpectReset() {
            if (formerCasts == null)
                return;
            foreach (Node[] cast in formerCasts.Values)
                for (int i = 0; i < cast.Length; i++)
                    if (!(cast[i] is BrokenNode))
                        cast[i] = OriginalOf(cast[i])?.Unreset?.Owe(cast[i].Part) ?? cast[i];
        }

        /// <summary>Has a node give error from now on.</summary>
        internal void Break(int nodeIndex, Exception cause) {
            Node node = Nodes[nodeIndex];
            Nodes = (Node[])Nodes.Clone(); // It may be the edition's own.
            Nodes[nodeIndex] = new BrokenNode(OriginalOf(node), Forest, node.Part, cause);
            if (formerCasts != null)
                Remember();
        }

        internal void CatchUp() {
            ulong blueprint = Inspect().blueprint;
            if (blueprint != CastFor)
                Recast(blueprint);
        }

        /// <summary>Follows the tree to another edition. A node that is in both keeps its object.</summary>
        internal void Recast(ulong handle) {
            Edition destination = Forest.EditionOf(handle);
            if (!edition.IsRetired) {
                formerCasts = formerCasts ?? new Dictionary<Edition, Node[]>();
                Remember();
            }
            Node[] cast = null;
            if (formerCasts?.TryGetValue(destination, out cast) != true || HasBroken(cast) || HasBroken(Nodes)) {
                cast = new Node[destination.Nodes.Length];
                ForgetRetired();
            }
            var counterparts = (uint*)Forest.Courier.Take(Nodes.Length * sizeof(uint));
            Forest.Check(bosk_match_reloaded(Forest.Pointer, CastFor, handle, counterparts, (uint)Nodes.Length));
            for (int i = 0; i < Nodes.Length; i++)
                if (counterparts[i] != BOSK_NONE && (Nodes[i]?.Part.Class.IsShared == false || Nodes[i] is BrokenNode))
                    cast[counterparts[i]] = Nodes[i];
            TakeCast(destination, destination.Cast(this, cast, true));
            if (formerCasts != null)
                Remember();
        }

        static Node OriginalOf(Node node) => node is Understudy understudy ? understudy.Original : node;

        /// <summary>Such a cast is not used again: its nodes get another try, and an edition's stays whole.</summary>
        static bool HasBroken(Node[] cast) => Array.Exists(cast, node => node is BrokenNode);

        void Remember() {
            formerCasts[edition] = Nodes;
            foreach (Node node in Nodes)
                if (node != null && !(node is Understudy) && node.Part.Class.ResetsInEachTree)
                    node.Unreset = node.Unreset ?? new UnresetNode(node);
        }

        void ForgetRetired() => formerCasts?.Keys.Where(former => former.IsRetired).ToList()
            .ForEach(former => formerCasts.Remove(former));
    }
}
