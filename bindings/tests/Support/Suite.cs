using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Bosk.Tests {
    /// <summary>Each public method of each subclass is a test, and gets an object of its own.</summary>
    public abstract class Suite {
        /// <summary>Nodes record here what they have done since the last <see cref="ExpectTrace"/>.</summary>
        public static readonly List<string> Trace = new List<string>();

        /// <summary>Runs the tests whose full name holds the first argument, if there is one.</summary>
        static void Main(string[] args) {
            int passed = 0, failed = 0;
            foreach (Type suite in typeof(Suite).Assembly.GetTypes()
                .Where(type => type.IsSubclassOf(typeof(Suite)) && !type.IsAbstract)) {
                foreach (MethodInfo test in suite.GetMethods(BindingFlags.Public | BindingFlags.Instance |
                    BindingFlags.DeclaredOnly)) {
                    string name = suite.Name + "." + test.Name;
                    if (args.Length > 0 && !name.Contains(args[0]))
                        continue;
                    try {
                        Trace.Clear();
                        using (var instance = (IDisposable)Activator.CreateInstance(suite))
                            test.Invoke(instance, null);
                        passed++;
                    } catch (Exception failure) {
                        Console.WriteLine(
                            $"{name} failed: " +
                            $"{(failure is TargetInvocationException ? failure.InnerException : failure)}\n");
                        failed++;
                    }
                }
            }
            Console.WriteLine($"{typeof(Suite).Assembly.GetName().Name}: {passed} passed, {failed} failed");
            Console.Out.Flush();
            ExitAtOnce(failed == 0 && passed > 0 ? 0 : 1);
        }

        /// <summary>Mono's own shutdown can wait a minute for an idle thread of its thread pool.</summary>
        [DllImport("libc", EntryPoint = "_exit")]
        static extern void ExitAtOnce(int status);

        /// <summary>Returns a Bosk file with one tree. Single quotes stand for double ones.</summary>
        protected static string Document(string root, string more = "") =>
            ("{'bosk': 1, 'trees': {'main': {" + more + "'root': " + root + "}}}").Replace('\'', '"');

        protected static void Expect(bool holds) => Expect(true, holds);

        protected static void Expect<T>(T wanted, T got) {
            if (!Equals(wanted, got))
                throw new InvalidOperationException($"wanted [{wanted}], got [{got}]");
        }

        protected static void ExpectIn(string text, params string[] parts) {
            foreach (string part in parts)
                if (!text.Contains(part))
                    throw new InvalidOperationException($"[{part}] is not in [{text}]");
        }

        protected static void ExpectTrace(string wanted) {
            string got = string.Join(" ", Trace);
            Trace.Clear();
            Expect(wanted, got);
        }

        protected static T Throws<T>(Action action, params string[] words) where T : Exception {
            try {
                action();
            } catch (T thrown) {
                ExpectIn(thrown.Message, words);
                return thrown;
            }
            throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
        }

        protected static void ExpectNoGarbage(Action frame) {
            for (int i = 0; i < 20; i++)
                frame();
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < 2000; i++)
                frame();
            Expect(0, GC.GetAllocatedBytesForCurrentThread() - before);
        }
    }
}
