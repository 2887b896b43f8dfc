using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Linq;

namespace Bosk.Bench {
    /// <summary>
    /// Runs the benchmark's parts. A part returns false if its results are wrong, or a steady frame made garbage.
    /// </summary>
    static class Bench {
        public const int Rounds = 5;

        static readonly Dictionary<string, Func<bool>> Parts = new Dictionary<string, Func<bool>> {
            ["crowds"] = Crowds.CompareAll,
            ["workers"] = Shipping.Workers,
            ["budget"] = Shipping.Budget,
            ["saving"] = Shipping.Saving,
            ["tracing"] = Shipping.Tracing,
            ["breadth"] = Breadth.Run,
        };

        /// <summary>
        /// Returns the median nanoseconds of each piece of work. The pieces take turns, so noise hits all alike.
        /// </summary>
        public static double[] Time(params Action[] works) {
            var times = Array.ConvertAll(works, work => new double[Rounds + 1]);
            for (int round = 0; round <= Rounds; round++)
                for (int i = 0; i < works.Length; i++)
                    times[i][round] = Once(works[i]);
            return Array.ConvertAll(times, own => own.Skip(1).OrderBy(time => time).ElementAt(Rounds / 2));
        }

        public static double Once(Action work) {
            long start = Stopwatch.GetTimestamp();
            work();
            return (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency;
        }

        /// <summary>Returns the bytes that the work allocates on this thread.</summary>
        public static long Garbage(Action work) {
            long before = GC.GetAllocatedBytesForCurrentThread();
            work();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        public static Action Repeat(int times, Action work) => () => {
            for (int i = 0; i < times; i++)
                work();
        };

        static int Main(string[] args) {
            CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
            if (args.All(Parts.ContainsKey))
                return (args.Length > 0 ? args : Parts.Keys.ToArray()).Count(part => !Parts[part]());
            if (Crowds.RunOne(args))
                return 0;
            Console.Error.WriteLine($"Usage: Bench.exe [{string.Join("|", Parts.Keys)}]...\n" +
                "       Bench.exe decide|act|idle AGENTS FRAMES shared|per-tree");
            return 2;
        }
    }
}
