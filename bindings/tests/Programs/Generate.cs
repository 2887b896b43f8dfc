using System.IO;

namespace Bosk.Tests {
    static class Generate {
        static void Main() => File.WriteAllText(Headers.Output, Headers.Translate(Headers.Read()));
    }
}
