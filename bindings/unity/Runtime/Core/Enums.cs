using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>A status is what a node answers, reports or is notified of.</summary>
    public enum NodeStatus {
        Failure = BOSK_FAILURE,
        Success = BOSK_SUCCESS,
        /// <summary>An error climbs to the root.</summary>
        Error = BOSK_ERROR,
        /// <summary>The parent steps over this node.</summary>
        Skipped = BOSK_SKIPPED,
        /// <summary>The node suspends silently until the next frame.</summary>
        Running = BOSK_REPEAT,
        /// <summary>The node suspends until the next frame, and notifies parallels and the root.</summary>
        Executing = BOSK_EXECUTING,
        /// <summary>The node suspends until it is woken: see <see cref="NodeContext.SleepFor"/>.</summary>
        Sleeping = BOSK_SLEEP,
        /// <summary>Only <see cref="Node.OnNotify"/> gets this status, and no hook may answer it.</summary>
        Interrupt = BOSK_ANSWER_COUNT,
    }

    public enum NodeType {
        Forest = -1,
        Action = BOSK_ACTION,
        Condition = BOSK_CONDITION,
        Decorator = BOSK_DECORATOR,
        Composite = BOSK_COMPOSITE,
        Root = BOSK_ROOT,
        Source = BOSK_SOURCE,
        Strategy = BOSK_STRATEGY,
        Scorer = BOSK_SCORER,
    }

    /// <summary>Every reason but a pause ends the node's run.</summary>
    public enum InterruptReason {
        Abort = BOSK_REASON_ABORT,
        Pause = BOSK_REASON_PAUSE,
        Stop = BOSK_REASON_STOP,
        Reset = BOSK_REASON_RESET,
        Destroy = BOSK_REASON_DESTROY,
        /// <summary>A rollback is about to call the node's OnLoad, or to drop a run of its routine.</summary>
        Rollback = BOSK_REASON_ROLLBACK,
    }

    public enum TreeState {
        Stopped = BOSK_STOPPED,
        Playing = BOSK_PLAYING,
        Paused = BOSK_PAUSED,
        Finished = BOSK_FINISHED,
    }

    public enum NodeActivity {
        Idle = BOSK_IDLE,
        /// <summary>The node is in a run, and the traversal is at or below it.</summary>
        Open = BOSK_OPEN,
        Suspended = BOSK_SUSPENDED,
        Asleep = BOSK_ASLEEP,
    }

    public enum ValueKind {
        Null = BOSK_NULL,
        Boolean = BOSK_BOOLEAN,
        Integer = BOSK_INTEGER,
        Number = BOSK_NUMBER,
        String = BOSK_STRING,
        Vector = BOSK_VECTOR,
        Handle = BOSK_HANDLE,
        List = BOSK_LIST,
        /// <summary>Only a parameter can be of the kinds FromKey and FromExpression.</summary>
        FromKey = BOSK_FROM_KEY,
        FromExpression = BOSK_FROM_EXPRESSION,
    }

    public enum KeyScope {
        /// <summary>The key is the tree's. In a subtree it is private, unless it is mapped or shared.</summary>
        Usual = BOSK_SCOPE_USUAL,
        Private = BOSK_SCOPE_PRIVATE,
        Tree = BOSK_SCOPE_TREE,
        Board = BOSK_SCOPE_BOARD,
        Forest = BOSK_SCOPE_FOREST,
        /// <summary>The name is a property of the agent: see <see cref="AgentPropertyAttribute"/>.</summary>
        Agent = BOSK_SCOPE_AGENT,
    }

    public enum ExportForm {
        /// <summary>Exports your own types as JSON, for <c>bosk check --types</c>.</summary>
        Types = BOSK_EXPORT_TYPES,
        /// <summary>Exports a palette for Groot2.</summary>
        Groot = BOSK_EXPORT_GROOT,
        /// <summary>Exports a palette for the Behavior3 editor.</summary>
        Behavior3 = BOSK_EXPORT_BEHAVIOR3,
    }

    public enum BoskError {
        OutOfMemory = BOSK_OUT_OF_MEMORY,
        BadArgument = BOSK_BAD_ARGUMENT,
        /// <summary>The tree, blueprint or board has been destroyed.</summary>
        Stale = BOSK_STALE,
        BadFile = BOSK_BAD_FILE,
        Unreadable = BOSK_UNREADABLE,
        OverLimit = BOSK_OVER_LIMIT,
        Busy = BOSK_BUSY,
        Fault = BOSK_FAULT,
        Missing = BOSK_MISSING,
        NotSet = BOSK_NOT_SET,
        WrongType = BOSK_WRONG_TYPE,
        BadSnapshot = BOSK_BAD_SNAPSHOT,
        Unsavable = BOSK_UNSAVABLE,
        WrongLibrary = -100,
    }

    /// <summary>Names two play modes. Any other number of loops is a play mode too.</summary>
    public static class Loops {
        public const uint Once = BOSK_ONCE;
        public const uint Forever = BOSK_FOREVER;
    }
}
