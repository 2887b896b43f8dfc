namespace Bosk.Tests {
    public abstract class Dance : ActionNode {
        public override bool OnStep() => true;
    }
}
