using System;
using System.Linq;
using static Bosk.Bench.Bench;

namespace Bosk.Bench {
    /// <summary>Times an ordinary enemy's tree in each of its forms, against hand-written C#.</summary>
    static class Skirmish {
        const int SkirmishRounds = 3;
        const string Row = "{0,-10} {1,7} {2,9:F1} {3,7:F2} {4,9:F0} {5,8}  {6:x8}";

        static readonly string[] Forms = { "by hand", "polled", "keyed", "properties", "machine", "states" };

        public static bool Run() {
            Console.WriteLine($"\nC# skirmish: nanoseconds an agent a frame, the median of {SkirmishRounds} rounds.\n");
            Console.WriteLine("form        agents      time   ratio  spawn ns  garbage  checksum");
            return Compare(100, 20000, 0x9265a675) & Compare(10000, 400, 0x4f999a05);
        }

        /// <summary>The forms take turns, so noise hits all alike.</summary>
        static bool Compare(int agents, int frames, uint checksum) {
            Figures[][] rounds = Enumerable.Range(0, SkirmishRounds)
                .Select(round => Array.ConvertAll(Forms, form => Measure(form, agents, frames))).ToArray();
            for (int i = 0; i < Forms.Length; i++)
                Console.WriteLine(Row, Forms[i], agents, Median(rounds.Select(round => round[i].Time)),
                    Median(rounds.Select(round => round[i].Time / round[0].Time)),
                    Median(rounds.Select(round => round[i].SpawnTime)), rounds.Last()[i].Garbage,
                    rounds.Last()[i].Checksum);
            return rounds.Last().All(figures => figures.Garbage == 0) &&
                rounds.SelectMany(round => round).All(figures => figures.Checksum == checksum);
        }

        static Figures Measure(string form, int agents, int frames) {
            Enemy[] enemies = Enumerable.Range(0, agents).Select(index => new Enemy(index)).ToArray();
            var figures = new Figures();
            using (IController controller = form == Forms[0] ? (IController)new ByHand() : new OnBosk(form)) {
                uint frame = 0;
                Action step = () => {
                    uint now = ++frame;
                    foreach (Enemy enemy in enemies)
                        enemy.Sense(now);
                    controller.Update(now);
                };
                GC.Collect();
                figures.SpawnTime = Once(() => Array.ForEach(enemies, controller.Add)) / agents;
                GC.Collect();
                figures.Time = Once(Repeat(frames, step)) / agents / frames;
                figures.Checksum = enemies.Aggregate(0u, (sum, enemy) => sum + enemy.Checksum);
                figures.Garbage = Garbage(Repeat(frames / 40, step));
            }
            return figures;
        }
    }
}
