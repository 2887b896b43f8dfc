// This assembly refers to Bosk only through another, and one of its types cannot be loaded.
namespace Bosk.Tests {
    public sealed class Waltz : Dance { }

    public sealed class Orphan : Absent { }
}
