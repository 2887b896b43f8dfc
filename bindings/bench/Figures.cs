namespace Bosk.Bench {
    /// <summary>Holds what one run of a crowd measured.</summary>
    sealed class Figures {
        public double Time, SpawnTime; // Both times are in nanoseconds.
        public long Bytes, Garbage;
        public uint Checksum;
    }
}
