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
            ["saving"] = () => Shipping.Saving() & SavedFields.Run(),
            ["tracing"] = Shipping.Tracing,
            ["breadth"] = Breadth.Run,
            ["skirmish"] = Skirmish.Run,
            ["features"] = Features.Run,
            ["shapes"] = Shapes.Run,
            ["corpus"] = () => Corpus.Run(listsFiles),
        };

        static bool listsFiles;

        /// <summary>
        /// Returns the median nanoseconds of each piece of work. The pieces take turns, so noise hits all alike.
        /// </summary>
        public static double[] Time(params Action[] works) {
            var times = Array.ConvertAll(works, work => new double[Rounds + 1]);
            for (int round = 0; round <= Rounds; round++)
                for (int i = 0; i < works.Length; i++)
                    times[i][round] = Once(works[i]);
            return Array.ConvertAll(times, own => Median(own.Skip(1)));
        }

        public static double Median(IEnumerable<double> samples) {
            double[] sorted = samples.OrderBy(sample => sample).ToArray();
            return sorted[sorted.Length / 2];
        }

        /// <summary>Prints a name and its nanoseconds on one line, and returns the nanoseconds.</summary>
        public static double PrintRow(string name, double time) {
            Console.WriteLine($"{name,-44} {time,10:F1}");
            return time;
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
            listsFiles = args.Contains("--files");
            args = args.Where(word => word != "--files").ToArray();
            if (args.All(Parts.ContainsKey))
                return (args.Length > 0 ? args : Parts.Keys.ToArray()).Count(part => !Parts[part]());
            if (Crowds.RunOne(args))
                return 0;
            Console.Error.WriteLine($"Usage: Bench.exe [{string.Join("|", Parts.Keys)}]... [--files]\n" +
                "       Bench.exe decide|act|idle AGENTS FRAMES shared|per-tree");
            return 2;
        }
    }
}
