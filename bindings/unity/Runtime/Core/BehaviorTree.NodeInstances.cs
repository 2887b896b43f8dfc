using System;
using System.Threading;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    // This file keeps the objects that serve a tree's nodes, and carries them through overrides and reloads.
    public sealed unsafe partial class BehaviorTree {
        // The objects are in the order of node indices, with null for a node that is not written in C#.
        internal Node[] NodeInstances;
        internal ulong VersionHandle; // The instances belong to the blueprint version with this handle.
        internal DisplacedComponents Displaced; // It is null until an override moves a tree that has components.

        BlueprintVersion version;
        Blueprint origin; // The origin is the last blueprint that the tree ran without overrides.
        FormerInstances formerInstances; // A tree has none until its first override.

        internal KeyAddresses KeyAddresses => version.Keys;
        internal bool HasMoved => formerInstances != null;
        internal BlueprintVersion Version => version;

        /// <summary>Returns a node's own object, or null if it has none or the tree is on another version.</summary>
        internal Node FindNode(int index, ulong versionHandle) =>
            versionHandle == VersionHandle ? ProxyNode.OriginalOf(NodeInstances[index]) : null;

        internal void SetInstances(BlueprintVersion source, Node[] instances) {
            version = source;
            origin = source.Blueprint.IsCompiled ? source.Blueprint : origin;
            VersionHandle = source.Handle;
            NodeInstances = instances;
            blackboard?.ForgetBlock();
        }

        /// <summary>
        /// Gives a restored tree new node objects. C has the tree already, so a factory that throws only breaks its
        /// node.
        /// </summary>
        internal void RecreateInstances() {
            bosk_tree_info info = Inspect();
            BlueprintVersion source = Forest.VersionOf(info.blueprint);
            Name = Text(info.name);
            formerInstances = null;
            Node[] instances = source.FillInstances(this, null, true);
            if (Forest.Saver.IsRollingBack)
                DisplacedComponents.Follow(ref Displaced, NodeInstances ?? Array.Empty<Node>(), instances, true);
            else
                Displaced = null;
            SetInstances(source, instances);
        }

        internal void ExpectReset() => formerInstances?.ExpectReset();

        /// <summary>A respawn takes the tree's overrides away.</summary>
        void ExpectRespawn() {
            ExpectReset();
            if (HasMoved || !version.Blueprint.IsCompiled)
                Forest.TreeTable.ExpectMove(this);
        }

        /// <summary>Makes a node give error from now on.</summary>
        internal void Break(int nodeIndex, Exception cause) {
            Node node = NodeInstances[nodeIndex];
            // The array may be the one that the version shares among its trees.
            NodeInstances = (Node[])NodeInstances.Clone();
            NodeInstances[nodeIndex] = new BrokenNode(ProxyNode.OriginalOf(node), node.Binding, cause);
            formerInstances?.Remember(version, NodeInstances);
        }

        internal void SyncVersion() {
            ulong blueprint = Inspect().blueprint;
            if (blueprint != VersionHandle)
                MoveToVersion(blueprint);
        }

        /// <summary>
        /// Follows the tree to another blueprint version. A node that is in both versions keeps its object.
        /// </summary>
        internal void MoveToVersion(ulong handle) {
            BlueprintVersion destination = Forest.VersionOf(handle);
            Interlocked.Increment(ref Forest.TreeTable.MoveCount); // A worker may be the first to meet a move.
            if (!version.IsRetired) {
                formerInstances = formerInstances ?? new FormerInstances();
                formerInstances.Remember(version, NodeInstances);
            }
            Node[] instances = formerInstances?.Find(destination);
            if (instances == null || HasBroken(instances) || HasBroken(NodeInstances)) {
                instances = new Node[destination.Nodes.Length];
                formerInstances?.ForgetRetired();
            }
            var counterparts = (uint*)Forest.Marshaller.Allocate(NodeInstances.Length * sizeof(uint));
            Forest.Check(bosk_match_reloaded(Forest.Pointer, VersionHandle, handle, counterparts,
                (uint)NodeInstances.Length));
            if (!Forest.Saver.IsRollingBack) // A rollback puts back the fields of the nodes that it brings back.
                RenewReturning(instances);
            for (int i = 0; i < NodeInstances.Length; i++) {
                Node node = counterparts[i] != BOSK_NONE ? NodeInstances[i] : null;
                if (node?.Binding.Class.IsShared == false || node is BrokenNode)
                    instances[counterparts[i]] = node;
                else if (node != null)
                    Forest.Saver.PassOn(node, destination.SharedNodeAt((int)counterparts[i]));
            }
            instances = destination.FillInstances(this, instances, true);
            bool isOverride = !version.IsRetired && !Forest.Saver.IsRestoring &&
                !(version.Blueprint.IsCompiled && destination.Blueprint.IsCompiled);
            DisplacedComponents.Follow(ref Displaced, NodeInstances, instances, isOverride);
            SetInstances(destination, instances);
            formerInstances?.Remember(version, NodeInstances);
        }

        /// <summary>
        /// Renews the objects that the tree had in a version, or drops them so that new ones are made. No snapshot
        /// holds a displaced node, so whatever it kept would differ between a game and its restored copy.
        /// </summary>
        void RenewReturning(Node[] former) {
            for (int i = 0; i < former.Length; i++) {
                NodeBinding binding = former[i]?.Binding;
                if (binding == null || binding.Class.IsShared || binding.Class.IsComponent)
                    continue;
                bool isInUse = binding.Index < NodeInstances.Length && NodeInstances[binding.Index] == former[i];
                if (isInUse || !binding.Class.TryRenew(former[i]))
                    former[i] = null;
            }
        }

        /// <summary>
        /// An array with a broken node is not reused, so that the node gets another try and no shared array changes.
        /// </summary>
        static bool HasBroken(Node[] instances) => Array.Exists(instances, node => node is BrokenNode);
    }
}
