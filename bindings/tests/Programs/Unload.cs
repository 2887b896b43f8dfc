using System;
using System.Collections;
using System.Runtime.InteropServices;

namespace Bosk.Tests {
    /// <summary>Unloads domains that are full of live trees, as the Unity editor does. It runs only on Mono.</summary>
    static class Unload {
        static Forest abandoned;

        [DllImport("bosk")]
        static extern uint bosk_abi_version();

        [DllImport("libc")]
        static extern HeapInfo mallinfo2();

        static long NativeBytes() {
            HeapInfo heap = mallinfo2();
            return heap.Mapped + heap.InUse;
        }

        static int Main(string[] args) {
            if (args.Length > 0)
                return Play();
            // This call keeps the library loaded, as the editor does.
            Console.Write($"Unload, with ABI {bosk_abi_version()}: ");
            string[] arguments = { "play" };
            for (int round = 0; round < 5; round++) {
                AppDomain domain = AppDomain.CreateDomain("game");
                long before = NativeBytes();
                int started = domain.ExecuteAssembly(typeof(Unload).Assembly.Location, arguments);
                long taken = NativeBytes() - before;
                AppDomain.Unload(domain);
                long left = NativeBytes() - before;
                if (started != 1000 || taken < 50 << 20 || left > 10 << 20) {
                    Console.WriteLine($"{started} trees started and took {taken} bytes, of which {left} were left");
                    return 1;
                }
            }
            Console.WriteLine("5 domains gave their memory back");
            return 0;
        }

        static int Play() {
            abandoned = new Forest();
            abandoned.Register<Sleeper>();
            abandoned.SetWorkers(3);
            Blueprint blueprint = abandoned.Load(
                "{\"bosk\": 1, \"trees\": {\"main\": {\"root\": {\"type\": \"Sleeper\"}}}}");
            for (int i = 0; i < 1000; i++)
                blueprint.Spawn().Blackboard["load"] = new string('x', 64 << 10);
            abandoned.Update(0.1);
            return Sleeper.Started;
        }

        sealed class Sleeper : CoroutineActionNode {
            public static int Started;

            public override IEnumerator Run() {
                Started++;
                yield return Wait.Seconds(100);
            }

            public override void OnDestruct() => Environment.FailFast("A hook ran while its domain was unloading.");
        }

        [StructLayout(LayoutKind.Sequential)]
        struct HeapInfo {
            public long Arena, FreeChunks, FastChunks, MappedRegions, Mapped, Unused, FastBytes, InUse, Free,
                Releasable;
        }
    }
}
