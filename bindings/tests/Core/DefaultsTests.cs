using System.Collections.Generic;

namespace Bosk.Tests {
    /// <summary>Gates, services, cleared keys and the log, as C# meets them.</summary>
    public sealed class DefaultsTests : ForestSuite {
        public DefaultsTests() {
            Forest.RegisterAction("Delta", context => Said((int)(context.DeltaTime * 100)));
            Forest.RegisterAction("Move", context => !Said("m" + (int)(context.DeltaTime * 100)));
        }

        public void WorkUnderAServiceGetsTheTimeSinceItLastRan() {
            const string service = "{'type': 'service', 'params': {'interval': 0.5}, 'children': [" +
                "{'type': 'sequence', 'children': [{'type': 'Delta'}, {'type': 'Delta'}]}, {'type': 'Move'}]}";
            Spawn(service);
            Spawn(service);
            Run(3);
            ExpectTrace("25 25 m25 25 25 m25 m25 m25 50 50 m25 50 50 m25");
        }

        public void ACooldownThatEndsAbortsWhileItsGuardIsOpen() {
            bool seesFoe = false;
            Forest.RegisterCondition("SeesFoe", context => seesFoe);
            Spawn("{'type': 'selector', 'children': [{'type': 'cooldown', 'params': {'seconds': 0.75}, 'child': " +
                "{'type': 'guard', 'params': {'abort': 'lower'}, 'children': [{'type': 'SeesFoe'}, " +
                "{'type': 'Say', 'params': {'what': 'hit'}}]}}, {'type': 'Move'}]}");
            Run();
            seesFoe = true;
            Run(5);
            ExpectTrace("m25 hit m25 m25 hit m25");
        }

        public void ClearingBringsBackTheDefaults() {
            BehaviorTree tree = Spawn("{'type': 'Say', 'params': {'what': {'key': 'ammo'}}}",
                "'keys': {'ammo': {'default': 3}},");
            tree.Blackboard["ammo"] = 1;
            Run();
            tree.Blackboard["ammo"] = 2;
            tree.Blackboard.Clear();
            Run();
            ExpectTrace("1 3");
        }

        public void AFaultArrivesThoughLinesHaveFilledTheLog() {
            var faults = new List<string>();
            Forest.Faulted += fault => faults.Add(fault.Message);
            Blueprint chat = Forest.Load(Document("{'type': 'repeat', 'params': {'times': 4500, 'pace': " +
                "'same_frame'}, 'child': {'type': 'log', 'params': {'message': 'chat'}}}", ""));
            for (int i = 0; i < 16; i++)
                chat.Spawn();
            Spawn("{'type': 'error', 'params': {'message': 'boom'}}");
            Run();
            ExpectIn(string.Join(" ", faults), "boom", "the log was full");
        }
    }
}
