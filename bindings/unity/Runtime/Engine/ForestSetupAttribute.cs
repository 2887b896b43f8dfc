using System;

namespace Bosk {
    /// <summary>
    /// Marks a <c>static void (Forest)</c> method that is called for each new forest, before any tree is loaded. This
    /// is where to register lambdas.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class ForestSetupAttribute : Attribute { }
}
