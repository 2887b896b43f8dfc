using StandIns;
using UnityEngine;

namespace Bosk.Tests {
    public sealed class PropertyTests : SceneSuite {
        public sealed class Lantern : MonoBehaviour {
            [AgentProperty] public int Oil { get; set; } = 3;
        }

        public void ATreeReadsAComponentThatNobodyRegistered() {
            TreeRunner runner =
                Place("{'type': 'guard', 'params': {'if': 'oil > 0', 'abort': 'self'}, 'child': {'type': 'Busy'}}");
            Lantern lantern = runner.gameObject.AddComponent<Lantern>();
            Engine.Run(3);
            lantern.Oil = 0;
            Engine.Run(2);
            ExpectTrace("start step step Abort");
        }
    }
}
