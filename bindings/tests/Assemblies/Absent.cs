namespace Bosk.Tests {
    /// <summary>This class's assembly is moved away before the tests run, so that loading it fails.</summary>
    public class Absent { }
}
