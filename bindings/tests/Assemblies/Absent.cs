namespace Bosk.Tests {
    /// <summary>Its assembly is moved away before the tests run.</summary>
    public class Absent { }
}
