using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

[assembly: InternalsVisibleTo("Bosk.Unity")]
[assembly: InternalsVisibleTo("Bosk.Tests")]

namespace Bosk.Interop {
    static unsafe partial class Native {
#if (UNITY_IOS || UNITY_WEBGL || UNITY_ANDROID) && !UNITY_EDITOR
        const string Library = "__Internal"; // These players compile the C source in.
#else
        const string Library = "bosk";
#endif

        static volatile bool isChecked;

        public static string Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        public static void CheckAbi() {
            if (!isChecked)
                CheckAbi(BOSK_ABI_VERSION, StructSizes());
            isChecked = true;
        }

        public static void CheckAbi(uint version, Dictionary<string, int> structs) {
            if (bosk_abi_version() != version)
                throw Mismatch("the ABI version", bosk_abi_version(), version);
            foreach (var entry in structs)
                fixed (byte* name = Encoding.UTF8.GetBytes(entry.Key + "\0"))
                    if (bosk_abi_size(name) != entry.Value)
                        throw Mismatch("the size of " + entry.Key, bosk_abi_size(name), entry.Value);
        }

        static BoskException Mismatch(string what, uint native, long managed) =>
            new BoskException(BoskError.WrongLibrary,
            $"The native Bosk library does not match these bindings: {what} is {native} there and {managed} here. " +
            "After an upgrade, restart the editor, which never unloads a native library.");
    }
}
