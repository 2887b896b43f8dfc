using System;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using Bosk.Interop;
using static Bosk.Interop.Native;
using static Bosk.NodeClass;

namespace Bosk {
    /// <summary>Describes one parameter of a node type, and fills its field.</summary>
    sealed unsafe class Parameter {
        const uint Unsupported = BOSK_NONE;

        readonly Forest forest;
        readonly int index;
        readonly uint type, flags;
        readonly ParamAttribute settings;
        readonly Value defaultValue;
        readonly object[] choices;
        readonly bool isComponent;
        readonly PlainField plain;
        // Each dispatcher reuses the box of its last bound value, as boxing afresh would make garbage in every frame.
        readonly object[] boxes = new object[BOSK_MAX_WORKERS + 1];
        Action<object, object> setter;

        /// <summary>Describes a lambda's parameter, which has no field.</summary>
        public Parameter(string name, Value defaultValue) {
            Name = name;
            type = (uint)defaultValue.Kind;
            this.defaultValue = defaultValue;
        }

        /// <summary>
        /// The model gives the default, but a component keeps the values of its inspector.
        /// </summary>
        public Parameter(Forest forest, FieldInfo field, int index, object model, bool isComponent) {
            this.forest = forest;
            this.index = index;
            this.isComponent = isComponent;
            Field = field;
            settings = field.GetCustomAttribute<ParamAttribute>() ?? new ParamAttribute();
            Name = settings.Name ?? LowerFirst(field.Name);
            type = TypeOf(field.FieldType);
            if (type == Unsupported || (settings.Signal && type != BOSK_KEY))
                throw new ArgumentException(
                    $"{field.DeclaringType.Name}.{field.Name} cannot be such a parameter, " +
                    $"as it is a {field.FieldType.Name}.");
            if (settings.Signal)
                type = BOSK_SIGNAL;
            if (type == BOSK_CHOICE)
                choices = Enum.GetValues(field.FieldType).Cast<object>().Distinct().ToArray();
            if (type == BOSK_BOOLEAN || type == BOSK_INTEGER || type == BOSK_NUMBER || type == BOSK_VECTOR)
                plain = new PlainField(field, model);
            Initial = isComponent ? null : field.GetValue(model);
            bool hasDefault = !settings.Required && (!isComponent || type >= BOSK_KEY);
            defaultValue = hasDefault ? Unbox(field.GetValue(model)) : Value.Null;
            flags = Flag(settings.Required, BOSK_REQUIRED) |
                Flag(!settings.Required && defaultValue.IsNull, BOSK_OPTIONAL) |
                Flag(settings.NotNegative, BOSK_NOT_NEGATIVE) | Flag(settings.Output, BOSK_OUTPUT) |
                Flag(settings.Watched || settings.Signal, BOSK_WATCHED) | Flag(settings.Queued, BOSK_QUEUED) |
                Flag(settings.Fixed, BOSK_FIXED) | Flag(settings.AtStart, BOSK_AT_START);
            IsKeptForRun = settings.AtStart && !settings.Fixed;
        }

        public string Name { get; }
        public FieldInfo Field { get; }
        public bool IsKeptForRun { get; }
        /// <summary>The field's initializer gives this value. For a component it is null.</summary>
        public object Initial { get; }

        /// <summary>Each node gets its own copy of a list, as it may change the items.</summary>
        public static object CopyOf(object given) => (given as Value[])?.Clone() ?? given;

        public static bool IsParameter(FieldInfo field) =>
            field.IsDefined(typeof(ParamAttribute)) || (field.IsPublic && !field.IsInitOnly &&
            !field.IsNotSerialized && TypeOf(field.FieldType) != Unsupported && TypeOf(field.FieldType) != BOSK_HANDLE);

        public bosk_param_def Describe(Marshaller marshaller) => new bosk_param_def {
            name = marshaller.Send(Name),
            description = marshaller.Send(settings?.Description),
            choices = choices == null ? null
                : marshaller.Send(string.Join("|", choices.Select(choice => LowerFirst(choice.ToString())))),
            type = type,
            holds = (uint)(settings?.Holds ?? ValueKind.Null),
            flags = flags,
            default_value = *marshaller.Send(defaultValue),
        };

        /// <summary>
        /// Tells whether a file's value comes from a key or an expression, and so must be taken from each call.
        /// </summary>
        public bool IsBound(Value written) => Field != null && type != BOSK_EXPRESSION &&
            (written.Kind == ValueKind.FromExpression || (written.Kind == ValueKind.FromKey && type != BOSK_KEY));

        /// <summary>Returns what to store in the field for a file's value, or null to leave the field alone.</summary>
        public object Constant(Value written) {
            if (type == BOSK_EXPRESSION)
                return written.IsNull ? null
                    : (object)new NodeExpression(written.Reference as string ?? written.ToString(), index);
            if (Field == null || written.IsNull || IsBound(written))
                return null;
            if (type != BOSK_KEY && type != BOSK_SIGNAL)
                return Box(written, null);
            return new BoardKey(written.AsString(), forest, forest.HandleOf(written.AsString()), settings);
        }

        /// <summary>Returns the patch that writes a constant, or an empty one if the field is not plain.</summary>
        public PlainField.Patch Encode(Value written) => plain?.Encode(written) ?? default(PlainField.Patch);

        /// <summary>Gives a node's field a file's value, which <see cref="Constant"/> has boxed.</summary>
        public void Fill(Node node, object constant) =>
            (setter ?? (setter = Accessors.SetterOf(Field)))(node, CopyOf(constant));

        /// <summary>Sets a node's field back to the value of its initializer.</summary>
        public void Restore(Node node) => Field?.SetValue(node, CopyOf(Initial));

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Refill(object owner, bosk_call* call) {
            if (IsKeptForRun && (call->starting == 0 || call->hook == BOSK_ON_ABORT))
                return;
            bosk_value* bound = call->@params + index;
            if (plain == null || isComponent)
                RefillByReflection(owner, bound);
            else if (bound->type != BOSK_NULL)
                plain.Set(owner, bound);
        }

        void RefillByReflection(object owner, bosk_value* bound) {
            int dispatcher = forest.CurrentDispatcher.Number;
            object box = boxes[dispatcher];
            if (type == BOSK_KEY || type == BOSK_SIGNAL) {
                ulong handle = bound->type == BOSK_NULL ? 0 : bound->@as.key;
                if (box == null || ((BoardKey)box).Handle != handle)
                    box = handle == 0 ? default(BoardKey) : forest.KeyOf(handle);
            } else {
                Value value = forest.Receive(bound);
                if (value.IsNull && (isComponent || (type != BOSK_ANY && Field.FieldType.IsValueType)))
                    return;
                box = Box(value, box);
            }
            Field.SetValue(owner, boxes[dispatcher] = box);
        }

        public Value Save(object owner) =>
            type == BOSK_HANDLE ? forest.Objects.ValueOf(Field.GetValue(owner)) : Unbox(Field.GetValue(owner));

        public void Load(object owner, Value saved) {
            if (type == BOSK_KEY || type == BOSK_SIGNAL)
                Field.SetValue(owner, saved.IsNull ? default : forest.Key(saved.AsString()));
            else if (!saved.IsNull || type != BOSK_CHOICE)
                Field.SetValue(owner, Box(saved, null));
        }

        object Box(Value value, object spare) {
            switch (type) {
                case BOSK_ANY: return spare != null && (Value)spare == value ? spare : value;
                case BOSK_CHOICE: return choices[value.AsInt()];
                case BOSK_HANDLE: return Fit(forest.Objects.Find(value));
                default: return plain != null ? plain.Box(value, spare) : value.Reference;
            }
        }

        object Fit(object item) => item == null || Field.FieldType.IsInstanceOfType(item) ? item
            : forest.Objects.Convert?.Invoke(item, Field.FieldType) ?? throw new InvalidCastException(
                $"parameter \"{Name}\" must be a {Field.FieldType.Name}, not a {item.GetType().Name}");

        Value Unbox(object content) {
            switch (type) {
                case BOSK_ANY: return (Value)content;
                case BOSK_BOOLEAN: return (bool)content;
                case BOSK_INTEGER: return Convert.ToInt64(content, CultureInfo.InvariantCulture);
                case BOSK_NUMBER: return content is float ? (float)content : (double)content;
                case BOSK_STRING: return (string)content;
                case BOSK_LIST: return Value.List((Value[])content);
                case BOSK_CHOICE: return choices.Contains(content) ? Array.IndexOf(choices, content) : Value.Null;
                case BOSK_KEY:
                case BOSK_SIGNAL: return ((BoardKey)content).Name;
                case BOSK_EXPRESSION: return ((NodeExpression)content).Text;
                case BOSK_VECTOR:
                    float[] axes = Array.ConvertAll(FieldsOf(Field.FieldType), axis => (float)axis.GetValue(content));
                    return Value.Vector(axes[0], axes[1], axes[2]);
                default: return Value.Null;
            }
        }

        /// <summary>Any struct of three floats is a vector, so that this assembly need not know the engine's.</summary>
        public static uint TypeOf(Type type) {
            if (type == typeof(bool)) return BOSK_BOOLEAN;
            if (type == typeof(float) || type == typeof(double)) return BOSK_NUMBER;
            if (type == typeof(string)) return BOSK_STRING;
            if (type == typeof(Value)) return BOSK_ANY;
            if (type == typeof(Value[])) return BOSK_LIST;
            if (type == typeof(BoardKey)) return BOSK_KEY;
            if (type == typeof(NodeExpression)) return BOSK_EXPRESSION;
            if (type.IsEnum) return BOSK_CHOICE;
            if (Type.GetTypeCode(type) >= TypeCode.SByte && Type.GetTypeCode(type) <= TypeCode.UInt64)
                return BOSK_INTEGER;
            if (!type.IsValueType) return BOSK_HANDLE;
            FieldInfo[] fields = FieldsOf(type);
            return fields.Length == 3 && fields.All(field => field.FieldType == typeof(float)) ? BOSK_VECTOR
                : Unsupported;
        }

        public static FieldInfo[] FieldsOf(Type type) =>
            type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);

        public static string LowerFirst(string name) => char.ToLowerInvariant(name[0]) + name.Substring(1);
    }
}
