using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Threading;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>Holds what reflection finds in a node class: its hooks, its parameters and its settings.</summary>
    sealed unsafe class NodeClass {
        static readonly Dictionary<string, int> HookOfMethod = new Dictionary<string, int> {
            [nameof(ActionNode.OnStep)] = BOSK_ON_STEP,
            [nameof(ConditionNode.OnTest)] = BOSK_ON_TEST,
            [nameof(DecoratorNode.OnExecute)] = BOSK_ON_EXECUTE,
            [nameof(DecoratorNode.OnReport)] = BOSK_ON_REPORT,
            [nameof(ParentNode.OnVisit)] = BOSK_ON_VISIT,
            [nameof(ParentNode.OnSuspend)] = BOSK_ON_SUSPEND,
            [nameof(Node.OnNotify)] = BOSK_ON_NOTIFY,
            [nameof(Node.OnInterrupt)] = BOSK_ON_NOTIFY,
            [nameof(Node.OnExit)] = BOSK_ON_EXIT,
            [nameof(ActionNode.OnAbort)] = BOSK_ON_ABORT,
            [nameof(Node.OnResume)] = BOSK_ON_RESUME,
            [nameof(Node.OnConstruct)] = BOSK_ON_CONSTRUCT,
            [nameof(Node.OnDestruct)] = BOSK_ON_DESTRUCT,
            [nameof(Node.OnReset)] = BOSK_ON_RESET,
            [nameof(TreeRootNode.OnPause)] = BOSK_ON_PAUSE,
            [nameof(TreeRootNode.OnStop)] = BOSK_ON_STOP,
            [nameof(Node.OnSave)] = BOSK_ON_SAVE,
            [nameof(Node.OnLoad)] = BOSK_ON_SAVE,
        };

        readonly NodeAttribute settings;
        Pristine whole; // It has every field of the model that can change, saved or not.
        bool canRenew;

        /// <summary>
        /// The hooks and fields are those of the field owner, which is the model itself or its component.
        /// </summary>
        public NodeClass(Forest forest, Node model, object fieldOwner, string name, bool isShared,
            Func<BehaviorTree, Node> create, NodeAttribute given = null) {
            Type type = fieldOwner.GetType();
            settings = given ?? type.GetCustomAttribute<NodeAttribute>() ?? new NodeAttribute();
            Name = name ?? NameOf(type);
            Type = type;
            Model = fieldOwner;
            IsComponent = fieldOwner != model;
            NodeType = model.NodeType;
            IsShared = isShared || settings.Shared;
            IsThreadSafe = settings.ThreadSafe;
            ReplaysRequests = settings.ReplaysRequests;
            LossOfRun = settings.Restartable ? LossKind.RunRestarts : LossKind.RunEnds;
            Create = create;
            RunState = settings.RunState;
            LastingState = settings.LastingState;
            RunStateSize = SizeOf(RunState);
            LastingStateSize = SizeOf(LastingState);
            if (model is ForestNode)
                throw new ArgumentException($"{type.Name} is a ForestNode, which is given to a forest in its options.");
            if (IsShared && (model is RoutineNode || IsComponent))
                throw new ArgumentException($"{type.Name} has state of its own in each tree, so it cannot be shared.");
            if (IsThreadSafe && IsComponent)
                throw new ArgumentException($"{type.Name} is a component, so it cannot be thread-safe.");

            MethodInfo[] overrides = Member.HierarchyOf(type)
                .SelectMany(ancestor => ancestor.GetMethods(Member.Declared)).Where(IsOverride).ToArray();
            Hooks = model.NeededHooks;
            foreach (MethodInfo method in overrides)
                if (HookOfMethod.TryGetValue(method.Name, out int hook))
                    Hooks |= 1u << hook;
            Parameters = Member.FieldsOf(type)
                .Where(field => NodeType <= NodeType.Root && Parameter.IsParameter(field))
                .Select((field, index) => new Parameter(forest, field, index, fieldOwner, IsComponent))
                .ToArray();
            Parameter kept = Array.Find(Parameters, parameter => parameter.IsKeptForRun);
            KeepsParameters = kept != null;
            SavesByHand = KeepsParameters || (Hooks & 1u << BOSK_ON_SAVE) != 0;
            Type saver = NodeType > NodeType.Root ? null
                : overrides.LastOrDefault(method => method.Name == nameof(Node.OnSave))?.DeclaringType;
            OverridesOnSave = saver != null;
            Fields = new NodeFields(type, Parameters, saver);
            HasRecord = NodeType <= NodeType.Root && (!Fields.IsEmpty || model is RoutineNode);
            IsSwept = HasRecord && !SavesByHand && !IsComponent && !(model is RoutineNode);
            if (SavesByHand || HasRecord)
                Hooks |= 1u << BOSK_ON_SAVE | 1u << BOSK_ON_LOAD;
            if (KeepsParameters && IsShared)
                throw new ArgumentException($"{type.Name} cannot be shared, as each tree needs its own " +
                    $"{kept.Field.Name}, which is marked AtStart. Copy it to the RunState when a run starts instead.");
        }

        public string Name { get; }
        public Type Type { get; }
        /// <summary>
        /// The class was registered with this object, which is a node that never runs, or a component.
        /// </summary>
        public object Model { get; }
        public NodeType NodeType { get; }
        public bool IsComponent { get; }
        public bool IsShared { get; }
        public bool IsThreadSafe { get; }
        public bool ReplaysRequests { get; }
        public uint Hooks { get; }
        public bool KeepsParameters { get; }
        public bool OverridesOnSave { get; }
        public NodeFields Fields { get; }
        /// <summary>The class has OnSave, OnLoad or a parameter that is marked AtStart.</summary>
        public bool SavesByHand { get; }
        /// <summary>The class has fields or a routine, which are saved with no code.</summary>
        public bool HasRecord { get; }
        /// <summary>The <see cref="FieldSweep"/> copies and hashes the class's nodes, without a hook.</summary>
        public bool IsSwept { get; }
        /// <summary>A node's parameters may have been changed already by the time that it is loaded.</summary>
        public bool MayChangeBeforeLoad => IsShared || IsComponent || (Hooks & 1u << BOSK_ON_CONSTRUCT) != 0;
        /// <summary>This becomes of a routine's run that cannot carry on.</summary>
        public LossKind LossOfRun { get; }
        public bool ResetsWhenDisplaced => IsComponent && (Hooks & 1u << BOSK_ON_RESET) != 0;
        public Func<BehaviorTree, Node> Create { get; }
        public Parameter[] Parameters { get; set; }
        public uint Index { get; set; }
        public Type RunState { get; }
        public Type LastingState { get; }
        public int RunStateSize { get; }
        public int LastingStateSize { get; }

        public static string NameOf(Type type) => type.GetCustomAttribute<NodeAttribute>()?.Name ?? type.Name;

        public static NodeClass Of(Forest forest, Func<Node> create, string name, bool isShared,
            NodeAttribute settings = null) {
            Node model = create() ?? throw new ArgumentException("The factory made no node.", nameof(create));
            Type type = model.GetType();
            return new NodeClass(forest, model, model, name, isShared, tree => {
                Node node = create();
                return node?.GetType() == type && node.Binding == null ? node
                    : throw new InvalidOperationException($"The factory must make a new {type.Name} each time.");
            }, settings);
        }

        /// <summary>
        /// Makes a node as a new one is, with no garbage. Returns false if only its factory can do that.
        /// </summary>
        public bool TryRenew(Node node) {
            if (whole == null) {
                var made = new Pristine(Model, new CopyPlan(Member.ListOf(NodeFields.ChangeableFieldsOf(Type))));
                canRenew = made.OwnsNothing;
                Volatile.Write(ref whole, made); // Workers may move trees at the same time.
            }
            if (!canRenew)
                return false;
            whole.CopyTo(node);
            node.TakeConstants(null);
            return true;
        }

        public bosk_type_def Describe(Marshaller marshaller) {
            var parameters = (bosk_param_def*)marshaller.Allocate(Parameters.Length * sizeof(bosk_param_def));
            for (int i = 0; i < Parameters.Length; i++)
                parameters[i] = Parameters[i].Describe(marshaller);
            return new bosk_type_def {
                name = marshaller.Send(Name),
                description = marshaller.Send(settings.Description),
                @params = Parameters.Length > 0 ? parameters : null,
                param_count = (uint)Parameters.Length,
                kind = (uint)NodeType,
                flags = Flag(settings.Parallel, BOSK_PARALLEL) | Flag(settings.Reactive, BOSK_REACTIVE) |
                    Flag(settings.Instant, BOSK_INSTANT) | Flag(settings.ReportsAll, BOSK_REPORTS_ALL) |
                    Flag(settings.AnyParams, BOSK_ANY_PARAMS) | Flag(IsThreadSafe, BOSK_THREAD_SAFE) |
                    Flag(settings.Editable, BOSK_EDITABLE) | Flag(ReplaysRequests, BOSK_REPLAYS_REQUESTS) |
                    Flag(IsSwept, BOSK_HOST_COPIES) | BOSK_PLAIN_STATE,
                pulled = Hooks,
                min_children = (uint)settings.MinChildren,
                max_children = (uint)settings.MaxChildren,
                run_state_size = (uint)RunStateSize,
                lasting_state_size = (uint)LastingStateSize,
                abort_timeout = settings.AbortTimeout,
            };
        }

        static bool IsOverride(MethodInfo method) =>
            method.IsVirtual && (method.Attributes & MethodAttributes.NewSlot) == 0;

        public static uint Flag(bool isSet, uint flag) => isSet ? flag : 0;

        /// <summary>Returns at least a struct's managed size: only a char marshals smaller, and that by half.</summary>
        static int SizeOf(Type state) => state == null ? 0 : 2 * Marshal.SizeOf(state);
    }
}
