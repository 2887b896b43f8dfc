using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Bosk.Interop;

namespace Bosk.Tests {
    public sealed class AbiTests : ForestSuite {
        static readonly string[] NotNeeded = {
            // These calls take C function pointers, and C# pulls its hooks instead.
            "bosk_register_action", "bosk_register_condition", "bosk_register_source", "bosk_register_strategy",
            "bosk_register_scorer",
            "bosk_register_predicate", "bosk_register_with_predicate", "bosk_set_resolver",
            "bosk_resolve_in_folder", "bosk_type_data", "bosk_field", "bosk_child_fields",
            "bosk_describe_bytes",
            // C# answers these calls itself, without crossing to C.
            "bosk_answer_name", "bosk_kind_name", "bosk_value_type_name", "bosk_delta", "bosk_frame", "bosk_identify",
            "bosk_self", "bosk_severity_name", "bosk_system_clock", "bosk_post_signal", "bosk_post_completion",
            "bosk_post_completion_with", "bosk_now", "bosk_run_state", "bosk_lasting_state",
            // These calls are shorthands, and the bindings use their longer forms.
            "bosk_get_property",
            "bosk_get_named", "bosk_set_named", "bosk_load", "bosk_load_file", "bosk_reload_text", "bosk_reload_file",
            "bosk_match_nodes", "bosk_complete",
        };

        public void TheDeclarationsMatchTheHeaders() {
            if (Headers.Translate(Headers.Read()) != File.ReadAllText(Headers.Output))
                throw new InvalidDataException(
                    "The C headers have changed. Run bindings/scripts/csharp generate to bring Native.g.cs up to " +
                    "date.");
        }

        public void AnyChangeToTheHeadersWouldShow() {
            string headers = Headers.Read();
            string[] edits = { "double delta);|float delta);", "uint32_t is_fault;|uint8_t is_fault;",
                "BOSK_PLAYING,|BOSK_PLAYING = 9,", "ABI_VERSION |ABI_VERSION 9" };
            foreach (string[] edit in edits.Select(edit => edit.Split('|')))
                Expect(Headers.Translate(headers) != Headers.Translate(headers.Replace(edit[0], edit[1])));
        }

        public void EveryFunctionIsUsedOrKnownToBeNeedless() {
            string code = string.Concat(
                Directory.GetFiles("bindings/unity/Runtime/Core", "*.cs", SearchOption.AllDirectories)
                .Where(path => Path.GetFileName(path) != "Native.g.cs").Select(File.ReadAllText));
            var declared = Regex.Matches(File.ReadAllText(Headers.Output), @"extern \S+ (\w+)").Cast<Match>()
                .Select(match => match.Groups[1].Value);
            Expect(string.Join(" ", NotNeeded.OrderBy(name => name)),
                string.Join(" ", declared.Where(name => !code.Contains(name + "(")).OrderBy(name => name)));
        }

        public void TheLibraryHasEveryFunction() => Marshal.PrelinkAll(typeof(Native));

        public void AnotherLibraryIsRefused() {
            Throws<BoskException>(() => Native.CheckAbi(Native.BOSK_ABI_VERSION + 1, Native.StructSizes()),
                "ABI version", "restart the editor");
            Throws<BoskException>(() => Native.CheckAbi(Native.BOSK_ABI_VERSION, new Dictionary<string,
                int> { ["bosk_value"] = 8 }), "bosk_value is 24");
        }
    }
}
