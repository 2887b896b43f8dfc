using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace Bosk.Tests {
    /// <summary>Opens a snapshot of version 1, which the bindings of commit cd39604 wrote.</summary>
    public sealed class OldSnapshotTests : SavingSuite {
        // A tree of this root was spawned with gold 100, load 5 and the object "orc" in foe, and saved after 2 frames.
        const string Root = "{'type': 'parallel', 'children': [{'type': 'Porter', 'params': {'load': " +
            "{'key': 'load'}}}, {'type': 'Idler'}, {'type': 'force_success', 'child': {'type': 'Buy'}}]}";
        const string Bytes =
            "Qk9TS1NOQVABAAAAUgEAAAEDBGxvYWQEZ29sZANmb2UBgYCAgICAgICAAQEAAP////8PBm83TnAeukh0AAAAAAAAAAABAFymfODj" +
            "zVtV2Dhtt2KUo9oDAMmy3lo0ObHShil/xzuL06wAALdQy/+JzoCuhdKLMkPQbeAAADrSVckc1gxSAAAAAAAAAAABAL+cMcFK8dYC" +
            "hdKLMkPQbeAAAAEEbWFpbhNkk0diVM86AQABAAAAgJqdqAEAAAAAAADQPwIVfEp/uXk3ngAAAAABAAAAAK/NHXs5qCDiAYCanagB" +
            "BAEEAAAAAAIDAAAAAAMDAAAAAAUDAIDV1vgaAABAAQQAABEAEQARAAACAAMCxgECAQICtAECAgEGgYCAgICAgICAAQAAAAMgAAcC" +
            "BARsb2FkAgoBAQIABoGAgICAgICAgAEAAgIAAgQAfdfxxawsi+c=";

        sealed class Porter : ActionNode {
            [Param(AtStart = true)] public int load = 0;
            readonly List<int> trail = new List<int>();
            byte[] tally = new byte[1];
            object foe;

            public override bool OnStep() {
                foe = foe ?? Forest.Objects.Find(Context.Read("foe"));
                Context.Write("load", 99);
                trail.Add(++tally[0]);
                return !Said($"{load}/{foe}/{string.Join(",", trail)}");
            }

            public override void OnSave(StateWriter state) {
                state.WriteBytes(tally);
                state.WriteObject(foe);
                trail.ForEach(step => state.Write(step));
            }

            public override void OnLoad(StateReader state) {
                tally = state.ReadBytes().ToArray();
                foe = state.ReadObject<object>();
                while (state.TryRead(out Value step))
                    trail.Add(step.AsInt());
            }
        }

        sealed class Idler : ActionNode {
            int steps;

            public override bool OnStep() => !Said("idle" + ++steps);
        }

        sealed class Buy : CoroutineActionNode {
            public override IEnumerator Run() {
                Context.Write("gold", Context.Read("gold").AsInt() - 10);
                yield return Wait.Seconds(10);
            }
        }

        public void WhatWasSavedByHandIsLoadedAndACoroutineDoesNotPayAgain() {
            Forest.Register<Porter>();
            Forest.Register<Idler>();
            Forest.Register<Buy>();
            Forest.Load(Document(Root));
            byte[] bytes = Convert.FromBase64String(Bytes);
            Expect(1, (int)bytes[8]);
            Expect("RunEnds Buy", Summary(new Snapshot(Forest, bytes).ListLosses()));
            BehaviorTree tree = new Snapshot(Forest, bytes).Restore(handle => "troll").Single();
            Run(2);
            ExpectTrace("5/troll/1,2,3 idle1 5/troll/1,2,3,4 idle2");
            Expect(90, tree.Blackboard.GetInt("gold"));
            Expect("RunEnds Buy", Summary(Forest.ListLosses()));
        }
    }
}
