namespace Bosk {
    /// <summary>
    /// A BoardKey names a key or a signal. A string converts to one, and <see cref="Forest.Key"/> saves the look-up.
    /// </summary>
    public readonly struct BoardKey {
        internal readonly Forest Forest;
        internal readonly ulong Handle; // A key of no forest has a quick hash of its name here instead.
        internal readonly ParamAttribute Settings; // A key that came from a parameter has that parameter's settings.

        internal BoardKey(string name, Forest forest, ulong handle, ParamAttribute settings = null) {
            Name = name;
            Forest = forest;
            Handle = handle;
            Settings = settings;
        }

        /// <summary>The name is null for a parameter that names no key.</summary>
        public string Name { get; }

        public static implicit operator BoardKey(string name) => new BoardKey(name, null, QuickHash(name));
        public override string ToString() => Name ?? "";

        static uint QuickHash(string name) => (object)name == null || name.Length == 0 ? 0
            : (uint)(name.Length + 5 * name[0] + 11 * name[name.Length >> 1] + 29 * name[name.Length - 1]);
    }

    /// <summary>
    /// A parameter of this type holds an expression, for <see cref="NodeContext.Evaluate"/>. A string sets its default.
    /// </summary>
    public readonly struct NodeExpression {
        internal readonly int Parameter;

        internal NodeExpression(string text, int parameter) {
            Text = text;
            Parameter = parameter;
        }

        public string Text { get; }

        public static implicit operator NodeExpression(string text) => new NodeExpression(text, -1);
    }
}
