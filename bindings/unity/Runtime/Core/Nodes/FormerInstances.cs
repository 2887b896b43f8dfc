using System.Collections.Generic;
using System.Linq;

namespace Bosk {
    /// <summary>
    /// Keeps the node objects of the variants that overrides have taken one tree through, so that going back to a
    /// variant allocates nothing.
    /// </summary>
    sealed class FormerInstances {
        readonly Dictionary<BlueprintVersion, Node[]> byVersion = new Dictionary<BlueprintVersion, Node[]>();
        // The proxies are made in advance, so that a respawn need not allocate.
        readonly Dictionary<object, PendingResetNode> resetProxies =
            new Dictionary<object, PendingResetNode>(IdentityComparer.Instance);

        /// <summary>Returns the objects that the tree last had in a version, or null.</summary>
        public Node[] Find(BlueprintVersion version) => byVersion.TryGetValue(version, out Node[] found) ? found : null;

        public void Remember(BlueprintVersion version, Node[] instances) {
            byVersion[version] = instances;
            foreach (Node node in instances)
                if (node?.Binding.Class.ResetsWhenDisplaced == true && !(node is ProxyNode) &&
                    !resetProxies.ContainsKey(node))
                    resetProxies[node] = new PendingResetNode(node);
        }

        /// <summary>Makes a coming reset also reach the components that overrides have displaced.</summary>
        public void ExpectReset() {
            foreach (Node[] instances in byVersion.Values)
                for (int i = 0; i < instances.Length; i++)
                    if (instances[i] != null && !(instances[i] is BrokenNode) &&
                        resetProxies.TryGetValue(ProxyNode.OriginalOf(instances[i]), out PendingResetNode proxy))
                        instances[i] = proxy.MarkPending(instances[i].Binding);
        }

        /// <summary>Drops the objects of retired versions, and the proxies of nodes that only they had.</summary>
        public void ForgetRetired() {
            List<BlueprintVersion> retired = byVersion.Keys.Where(version => version.IsRetired).ToList();
            if (retired.Count == 0)
                return;
            foreach (BlueprintVersion version in retired)
                byVersion.Remove(version);
            var kept = new HashSet<object>(byVersion.Values.SelectMany(nodes => nodes), IdentityComparer.Instance);
            foreach (var entry in resetProxies.ToList())
                if (!kept.Contains(entry.Key) && !kept.Contains(entry.Value))
                    resetProxies.Remove(entry.Key);
        }
    }
}
