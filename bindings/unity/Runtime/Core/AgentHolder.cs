namespace Bosk {
    /// <summary>Where a node finds its agent in one step: in its own tree, or if it is shared in the forest.</summary>
    public abstract class AgentHolder {
        internal object HeldAgent;

        internal AgentHolder() { }
    }
}
