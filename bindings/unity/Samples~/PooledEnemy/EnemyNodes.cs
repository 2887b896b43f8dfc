using System.Collections;
using UnityEngine;
using UnityEngine.AI;

namespace Bosk.Samples {
    /// <summary>Walks to the target, looking where it is a few times a second. In between, the tree sleeps.</summary>
    public sealed class Approach : ActionNode {
        public BoardKey target = "target";
        public float reach = 1;

        NavMeshAgent legs;

        public override void OnConstruct() => legs = Tree.GetComponent<NavMeshAgent>();

        public override bool OnStep() {
            Transform goal = Context.ReadObject<Transform>(target);
            bool hasArrived = goal != null && Vector3.Distance(legs.transform.position, goal.position) <= reach;
            if (goal != null && !hasArrived && legs.SetDestination(goal.position))
                return SleepFor(0.2);
            Halt();
            return hasArrived || Fail();
        }

        public override void OnInterrupt(InterruptReason reason) => Halt();

        void Halt() {
            if (legs != null && legs.isOnNavMesh) // A disabled agent has left its mesh.
                legs.ResetPath();
        }
    }

    /// <summary>Plays the attack, and sleeps until the clip's event says that it is over.</summary>
    public sealed class Strike : CoroutineActionNode {
        public string trigger = "Attack";
        [Param(Signal = true)] public BoardKey ended = "attack_ended";

        public override IEnumerator Run() {
            Tree.GetComponent<Animator>().SetTrigger(trigger);
            yield return Wait.Signal(ended);
        }
    }

    /// <summary>Goes back to the pool, which takes any enemy that is not active.</summary>
    public sealed class Vanish : ActionNode {
        public override bool OnStep() {
            Tree.GetComponent<Transform>().gameObject.SetActive(false);
            return true;
        }
    }
}
