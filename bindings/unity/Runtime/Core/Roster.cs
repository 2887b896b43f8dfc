using System;
using System.Collections.Generic;

namespace Bosk {
    /// <summary>A forest's trees, by index. While workers run, they only read it.</summary>
    sealed class Roster {
        public BehaviorTree[] Trees = new BehaviorTree[16];
        /// <summary>The same only when the trees are, so that a checkpoint need not copy them again.</summary>
        public long Stamp;

        readonly List<BehaviorTree> doomed = new List<BehaviorTree>();
        long lastStamp;
        uint lastSerial;

        /// <summary>C keeps this as the user pointer. Unlike a handle, it is not used again after a restore.</summary>
        public uint NextSerial() => ++lastSerial;

        public BehaviorTree Find(ulong handle) {
            BehaviorTree tree = (uint)handle < Trees.Length ? Trees[(uint)handle] : null;
            return tree?.Handle == handle ? tree : null;
        }

        public void Adopt(BehaviorTree tree, ulong handle, uint serial) {
            int index = (int)handle;
            if (index >= Trees.Length)
                Array.Resize(ref Trees, 2 * index);
            Evict(index);
            Trees[index] = tree;
            tree.Begin(handle, serial);
            Stamp = ++lastStamp;
        }

        /// <summary>Notes that a tree is being destroyed. It is let go once its last hooks have run.</summary>
        public void Doom(BehaviorTree tree) {
            tree.IsDoomed = true;
            doomed.Add(tree);
        }

        /// <summary>A restore drops the commands that its first hooks give.</summary>
        public void SpareSurvivors() {
            foreach (BehaviorTree tree in doomed)
                tree.IsDoomed = !tree.Exists;
        }

        public void ReleaseDoomed() {
            for (int i = 0; i < doomed.Count; i++)
                if (doomed[i].IsDoomed && Trees[doomed[i].Index] == doomed[i])
                    Evict(doomed[i].Index);
            doomed.Clear();
        }

        public void ForEach(Action<BehaviorTree> action) {
            for (int i = 0; i < Trees.Length; i++)
                if (Trees[i] != null)
                    action(Trees[i]);
        }

        public void CopyTo(List<Seat> seats) {
            seats.Clear();
            foreach (BehaviorTree tree in Trees)
                if (tree != null)
                    seats.Add(new Seat { Tree = tree, Handle = tree.Handle, Serial = tree.Serial });
        }

        /// <summary>Lets go of every tree but those that these seats, which are in order, leave as they are.</summary>
        public void EvictAllBut(List<Seat> seats) {
            for (int index = 0, next = 0; index < Trees.Length; index++) {
                bool isListed = next < seats.Count && (int)seats[next].Handle == index;
                if (!isListed || !Holds(seats[next++]))
                    Evict(index);
            }
        }

        /// <summary>Catches up with the trees that C has restored. Those that come get new node objects.</summary>
        public void Fill(List<Seat> seats) {
            foreach (Seat seat in seats) {
                if (Holds(seat))
                    continue;
                Adopt(seat.Tree, seat.Handle, seat.Serial);
                seat.Tree.CastAfresh();
            }
        }

        bool Holds(Seat seat) => Find(seat.Handle)?.Serial == seat.Serial;

        void Evict(int index) {
            if (Trees[index] == null)
                return;
            Trees[index].End();
            Trees[index] = null;
            Stamp = ++lastStamp;
        }

        public struct Seat {
            public BehaviorTree Tree;
            public ulong Handle;
            public uint Serial;
        }
    }
}
