using System;
using System.Collections.Generic;

namespace Bosk {
    /// <summary>A forest's trees, by index. While workers run, they only read it.</summary>
    sealed class Roster {
        public BehaviorTree[] Trees = new BehaviorTree[16];

        readonly List<BehaviorTree> doomed = new List<BehaviorTree>();

        public BehaviorTree Find(ulong handle) {
            BehaviorTree tree = (uint)handle < Trees.Length ? Trees[(uint)handle] : null;
            return tree?.Handle == handle ? tree : null;
        }

        public void Adopt(BehaviorTree tree) {
            if (tree.Index >= Trees.Length)
                Array.Resize(ref Trees, 2 * tree.Index);
            Trees[tree.Index] = tree;
        }

        /// <summary>Notes that a tree is being destroyed. It is let go once its last hooks have run.</summary>
        public void Doom(BehaviorTree tree) {
            tree.IsDoomed = true;
            doomed.Add(tree);
        }

        public void ReleaseDoomed() {
            for (int i = 0; i < doomed.Count; i++)
                if (Trees[doomed[i].Index] == doomed[i])
                    Trees[doomed[i].Index] = null;
            doomed.Clear();
        }

        public void ForEach(Action<BehaviorTree> action) {
            for (int i = 0; i < Trees.Length; i++)
                if (Trees[i] != null)
                    action(Trees[i]);
        }
    }
}
