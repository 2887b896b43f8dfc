namespace Bosk {
    /// <summary>
    /// Each value in a node's record starts with a tag. Snapshots hold the numbers, so add only at the end.
    /// </summary>
    enum Tag : byte {
        Null,
        False,
        True,
        /// <summary>A number that is not negative follows.</summary>
        Natural,
        /// <summary>The complement of a negative number follows.</summary>
        Negative,
        Single,
        Double,
        Text,
        /// <summary>The name of an enum's member follows, so that the members can be reordered.</summary>
        Choice,
        Bytes,
        Vector,
        /// <summary>A <see cref="Value"/>'s content follows.</summary>
        Value,
        /// <summary>A count follows, and that many contents of values.</summary>
        List,
        /// <summary>The handle is the next value of the record, where a restore can remap it.</summary>
        Handle,
        /// <summary>This is the object of the next handle.</summary>
        HandledObject,
        Key,
        Ticket,
        /// <summary>A count follows, and that many names and values.</summary>
        Struct,
        /// <summary>Fields follow as for a struct. This tag and the next two give an object its number.</summary>
        Object,
        /// <summary>Whether it has a comparer of its own follows, its rank, its lengths, and its items.</summary>
        Items,
        /// <summary>An array of integers: their type code, their count, and their bytes.</summary>
        Packed,
        /// <summary>The number of an object that came earlier follows.</summary>
        Earlier,
        /// <summary>A number for <see cref="ObjectGraph.Surrounding"/> follows.</summary>
        Surrounding,
        /// <summary>A type that is not the declared one follows, and then the value.</summary>
        Typed,
        /// <summary>A delegate's method follows, and then its target.</summary>
        Method,
        /// <summary>The field held an engine object, or a parameter that the node had not changed.</summary>
        Left,
    }
}
