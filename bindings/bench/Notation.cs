using System.Globalization;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

namespace Bosk.Bench {
    /// <summary>
    /// Expands the short form of a tree that the C benchmarks use (tests/support/notation.h), so that both sides can
    /// write a row alike.
    /// </summary>
    sealed class Notation {
        readonly StringBuilder json = new StringBuilder();
        readonly string text;
        int at;

        Notation(string text) => this.text = text;

        /// <summary>Returns a tree file. Each ~part~ is written this many times, with its number for any $.</summary>
        public static string Expand(string pattern, int times) =>
            new Notation(Regex.Replace(pattern, "~(.*?)~", part => string.Concat(Enumerable.Range(0, times)
                .Select(i => part.Groups[1].Value.Replace("$", i.ToString(CultureInfo.InvariantCulture)))))).ReadFile();

        string ReadFile() {
            json.Append("{'bosk':1,'trees':{'main':{");
            if (text[0] == '{')
                json.Append(ReadMembers()).Append(',');
            json.Append("'root':");
            ReadNode();
            return json.Append("}}}").Replace('\'', '"').Replace('`', '\'').ToString();
        }

        void ReadNode() {
            while (Take(' ')) { }
            json.Append("{'type':'");
            while (at < text.Length && (char.IsLetter(text[at]) || text[at] == '_'))
                json.Append(text[at++]);
            json.Append('\'');
            if (at < text.Length && text[at] == '{')
                json.Append(",'params':{").Append(ReadMembers()).Append('}');
            if (Take('(')) {
                for (string separator = ",'children':["; !Take(')'); separator = ",") {
                    json.Append(separator);
                    ReadNode();
                }
                json.Append(']');
            }
            json.Append('}');
            while (Take(' ')) { }
        }

        /// <summary>Returns what lies between a brace and its partner, with its bare keys quoted.</summary>
        string ReadMembers() {
            int start = ++at;
            for (int depth = 1; depth > 0; at++)
                depth += text[at] == '{' ? 1 : text[at] == '}' ? -1 : 0;
            return Regex.Replace(text.Substring(start, at - start - 1), @"'[^']*'|(\w+):",
                match => match.Groups[1].Success ? $"'{match.Groups[1].Value}':" : match.Value);
        }

        bool Take(char wanted) {
            bool isNext = at < text.Length && text[at] == wanted;
            at += isNext ? 1 : 0;
            return isNext;
        }
    }
}
