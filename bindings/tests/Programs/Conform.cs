using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.Serialization.Json;
using System.Text;
using System.Xml;
using System.Xml.Linq;

namespace Bosk.Tests {
    /// <summary>
    /// Runs a file of recorded lifecycle cases, one JSON object a line, with node classes in place of the tool's
    /// stand-ins.
    /// </summary>
    static class Conform {
        static readonly List<string> Tokens = new List<string>();

        static int Main(string[] args) {
            string[] cases = File.ReadAllLines(args[0]);
            int failed = cases.Count(line =>
                !Passes(XElement.Load(JsonReaderWriterFactory.CreateJsonReader(Encoding.UTF8.GetBytes(line),
                XmlDictionaryReaderQuotas.Max))));
            Console.WriteLine(
                $"{Path.GetFileName(args[0])} with C# node classes: {cases.Length - failed} passed, {failed} failed");
            return failed == 0 && cases.Length > 0 ? 0 : 1;
        }

        static bool Passes(XElement recorded) {
            XElement scenario = recorded.Element("scenario");
            using (var forest = new Forest()) {
                forest.Register<Root>("root");
                foreach (XElement leaf in scenario.Elements("leaves").Elements()) {
                    var script = new Script(leaf);
                    forest.Register(() => new Leaf { Step = script }, leaf.Name.LocalName);
                }
                foreach (XElement gate in scenario.Elements("decorators").Elements()) {
                    Script execute = new Script(gate.Element("execute")), report = new Script(gate.Element("report"));
                    forest.Register(() => new Gate { Execute = execute, Report = report }, gate.Name.LocalName);
                }
                BehaviorTree tree = forest.Load(recorded.Element("tree").Value).Spawn();
                var commands = new Dictionary<string, Action> {
                    ["play"] = tree.Play,
                    ["pause"] = tree.Pause,
                    ["stop"] = tree.Stop,
                    ["reset"] = tree.Reset
                };
                int frame = 0;
                foreach (XElement wanted in recorded.Element("expect").Elements()) {
                    Tokens.Clear();
                    frame++;
                    foreach (XElement happening in scenario.Elements("events").Elements()
                        .Where(happening => (int)happening.Element("frame") == frame))
                        commands[happening.Element("do").Value]();
                    forest.Update(double.Parse(scenario.Element("dt").Value, CultureInfo.InvariantCulture));
                    if (Comparable(Tokens) != Comparable(wanted.Value.Split(' '))) {
                        Console.WriteLine(
                            $"{recorded.Element("name").Value}: frame {frame}: wanted [{wanted.Value}], " +
                            $"got [{string.Join(" ", Tokens)}]");
                        return false;
                    }
                }
            }
            return true;
        }

        /// <summary>Interrupts are compared as a set, and all other events in order.</summary>
        static string Comparable(IEnumerable<string> tokens) =>
            string.Join(" ", tokens.Where(token => token.Length > 0)
                .OrderBy(token => token[0] == '!' || token[0] == '~' ? token : "", StringComparer.Ordinal));

        static string Spell(NodeStatus status) => status.ToString().ToLowerInvariant();
        static void Hear(Node node, InterruptReason reason) =>
            Tokens.Add((reason == InterruptReason.Pause ? "~" : "!") + node.TypeName);

        sealed class Script {
            readonly string[] answers;
            int position;

            public Script(XElement list) => answers = list?.Elements().Select(answer => answer.Value).ToArray();

            public NodeStatus Next(string hook, NodeStatus unscripted) {
                NodeStatus answer = answers == null ? unscripted
                    : (NodeStatus)Enum.Parse(typeof(NodeStatus), answers[position++ % answers.Length], true);
                Tokens.Add(hook + ":" + Spell(answer));
                return answer;
            }
        }

        sealed class Root : TreeRootNode {
            public override void OnExecute(int loopCount) => Tokens.Add(">" + loopCount);
            public override void OnReport(NodeStatus status) => Tokens.Add("=" + Spell(status));
            public override void OnNotify(NodeStatus status, int nodeIndex, int loopCount) =>
                Tokens.Add($"^{Spell(status)}@{Tree.Blueprint.Nodes[nodeIndex].Type.Name}/{loopCount}");
            public override void OnPause() => Tokens.Add("#pause");
            public override void OnStop() => Tokens.Add("#stop");
            public override void OnReset() => Tokens.Add("#reset");
        }

        sealed class Leaf : ActionNode {
            public Script Step;

            public override void OnInterrupt(InterruptReason reason) => Hear(this, reason);

            public override bool OnStep() {
                NodeStatus answer = Step.Next(TypeName, NodeStatus.Success);
                return answer == NodeStatus.Success || (answer != NodeStatus.Running && Answer(answer));
            }
        }

        sealed class Gate : DecoratorNode {
            public Script Execute, Report;

            public override void OnInterrupt(InterruptReason reason) => Hear(this, reason);
            public override NodeStatus OnReport(NodeStatus status) => Report.Next(TypeName + ".report", status);

            public override (bool done, NodeStatus status) OnExecute() {
                NodeStatus answer = Execute.Next(TypeName + ".execute", NodeStatus.Success);
                return answer == NodeStatus.Running ? (false, NodeStatus.Failure) : (true, answer);
            }
        }
    }
}
