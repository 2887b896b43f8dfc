using System.Text.RegularExpressions;

namespace Bosk.Bench {
    /// <summary>Compiles another game's file, with stand-ins for the types that only that game has.</summary>
    static class StandIns {
        const int MostAttempts = 20;

        /// <summary>Returns the file's main tree, or else its first; or null if that does not compile.</summary>
        public static Blueprint Compile(Forest forest, string path) {
            forest.Register<Leaf>();
            forest.Register<Wrapper>();
            forest.Register<Steps>();
            forest.Register<Test>();
            bool takesFirst = false;
            for (int attempt = 0; attempt < MostAttempts; attempt++) {
                try {
                    return Attempt(forest, path, takesFirst);
                } catch (BoskException failure) {
                    if (!takesFirst && failure.Message.Contains("none is the main one"))
                        takesFirst = true;
                    else if (!SupplyWhatIsMissing(forest, failure.Message))
                        break;
                }
            }
            return null;
        }

        static Blueprint Attempt(Forest forest, string path, bool takesFirst) {
            using (Draft file = new Draft(forest), whole = new Draft(forest)) {
                file.ReadFile(path);
                // Writing the file brings its subtrees into one draft, where their types can be replaced too.
                whole.Read(file.Write(takesFirst ? file.ListNodes()[0].Name : null));
                foreach (DraftNode node in whole.ListNodes())
                    if (node.Parent != null && forest.FindType(node.Type) == null)
                        node.SetType(StandInFor(node));
                return whole.Compile();
            }
        }

        static string StandInFor(DraftNode node) =>
            node.Parent.Value.Type == "guard" && node.NextSibling != null ? nameof(Test)
            : node.ChildCount == 0 ? nameof(Leaf) : node.ChildCount == 1 ? nameof(Wrapper) : nameof(Steps);

        /// <summary>Gives the forest the source, strategy or constant that an error asks for, if any.</summary>
        static bool SupplyWhatIsMissing(Forest forest, string error) {
            Match type = Regex.Match(error, "there is no (source|strategy) \"([^\"]+)");
            Match constant = Regex.Match(error, "not the string \"([A-Z_]+)");
            if (type.Success && forest.FindType(type.Groups[2].Value) != null)
                return false; // The error cut a long name short, so registering it did not help.
            if (type.Groups[1].Value == "source")
                forest.Register<Source>(type.Groups[2].Value);
            else if (type.Success)
                forest.Register<Strategy>(type.Groups[2].Value);
            else if (constant.Success)
                forest.Define(constant.Groups[1].Value, 1);
            return type.Success || constant.Success;
        }

        [Node(AnyParams = true)]
        sealed class Leaf : ActionNode {
            public override bool OnStep() {
                double chance = Context.Random();
                return chance < 0.75 && Answer(chance < 0.5 ? NodeStatus.Success : NodeStatus.Failure);
            }
        }

        [Node(AnyParams = true)]
        sealed class Wrapper : DecoratorNode { }

        [Node(AnyParams = true)]
        sealed class Steps : CompositeNode {
            public override Decision OnExecute() => Decision.RunChild(0);

            public override Decision OnReport(int child, NodeStatus status) =>
                status == NodeStatus.Success && child + 1 < ChildCount ? Decision.RunChild(child + 1) : status;
        }

        [Node(AnyParams = true)]
        sealed class Test : PredicateNode {
            public override bool OnTest() => Context.Random() < 0.75;
        }

        sealed class Source : TargetSource {
            public override void OnList(double range) => Offer(Value.Handle(1), 1);
        }

        sealed class Strategy : TargetStrategy {
            public override bool Accepts(Value candidate, double distance) => Context.Random() < 0.75;
        }
    }
}
