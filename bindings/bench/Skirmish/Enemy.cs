using System;

namespace Bosk.Bench {
    /// <summary>An enemy is the agent of the skirmish. Its checksum records every action and every look.</summary>
    sealed class Enemy {
        readonly uint phase;
        uint actions, looks;

        public Enemy(int index) => phase = (uint)(index + 1) * 2654435761u >> 22;

        [AgentProperty] public double Health { get; private set; }
        [AgentProperty] public double Range { get; private set; }
        public uint Checksum => actions + looks;

        public void Sense(uint frame) {
            Range = Math.Abs((int)((frame + phase) & 511) - 256) / 16.0;
            Health = ((frame + 7 * phase) & 1023) < 96 ? 10 : 100;
        }

        public bool IsHurt() => Health < 20;
        public bool IsNear(double range) => Range < range;
        public void Look() => looks++;

        /// <summary>Does one step of an action, and returns whether that has lasted its frames.</summary>
        public bool Act(ref int steps, int frames, double power) {
            actions = actions * 31 + (uint)power;
            return ++steps >= frames;
        }
    }

    /// <summary>A controller decides what a crowd of enemies does in each frame.</summary>
    interface IController : IDisposable {
        void Add(Enemy enemy);
        void Update(uint frame);
    }
}
