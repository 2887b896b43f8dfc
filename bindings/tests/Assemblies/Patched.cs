using System.Collections;
using Bosk;

// This file is compiled twice: as a game's release, and with PATCHED as its next version.
namespace Game {
    /// <summary>The patch adds members, which renumbers what the compiler generates, but leaves Run alone.</summary>
    public sealed class Kept : CoroutineActionNode {
#if PATCHED
        int added = 1;

        public System.Func<int> Added() => () => added++;

        public IEnumerator AddedRoutine() {
            yield return "added";
        }
#endif
        int polls;

        public override IEnumerator Run() {
            for (int lap = 0; lap < 3; lap++) {
                Context.Write("gold", Context.Read("gold").AsInt() - 10);
                yield return Wait.Until(() => ++polls % 2 == 0);
            }
        }
    }

    /// <summary>The patch puts another yield first, which gets the number that the saved one had.</summary>
    public sealed class Changed : CoroutineActionNode {
        public override IEnumerator Run() {
#if PATCHED
            yield return null;
#endif
            Context.Write("gold", Context.Read("gold").AsInt() - 10);
            yield return Wait.Seconds(1);
        }
    }
}
