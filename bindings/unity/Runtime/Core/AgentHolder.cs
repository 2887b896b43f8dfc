namespace Bosk {
    /// <summary>
    /// A node reads its agent from a holder in one step: its own tree, or the dispatcher if the node is shared.
    /// </summary>
    public abstract class AgentHolder {
        internal object HeldAgent;

        internal AgentHolder() { }
    }
}
