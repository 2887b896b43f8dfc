using System;
using System.Collections.Generic;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// Holds a forest's properties. C never sees an agent, since the garbage collector may move it. So a steady turn
    /// tests its guards here, and C is given the present values before it takes any part of a turn.
    /// </summary>
    sealed unsafe class AgentProperties {
        readonly Forest forest;
        // Each property has a reader for each class that offers it. The list is in the order of C's indices.
        readonly List<List<PropertyReader>> offers = new List<List<PropertyReader>>();
        readonly Dictionary<string, List<PropertyReader>> byName = new Dictionary<string, List<PropertyReader>>();
        readonly Dictionary<Type, PropertyReader[]> byClass = new Dictionary<Type, PropertyReader[]>();

        public AgentProperties(Forest forest) => this.forest = forest;

        public void Add(PropertyReader reader) {
            forest.RefuseOnWorkers("register a property");
            if (!byName.TryGetValue(reader.Name, out List<PropertyReader> readers)) {
                Register(reader);
                offers.Add(readers = byName[reader.Name] = new List<PropertyReader>());
            } else if (reader.Member != null && readers.Exists(other => other.Member == reader.Member)) {
                return; // Two classes that are registered may have the same base class.
            } else if (ClashOf(readers, reader) is string clash) {
                throw new ArgumentException(
                    $"{reader.Owner.Name} cannot offer the property \"{reader.Name}\": {clash}.");
            }
            readers.Add(reader);
            byClass.Clear();
            forest.TreeTable.ForEach(tree => tree.Readers = null);
        }

        /// <summary>Tests a request's polls, and returns whether it has some and no verdict has changed.</summary>
        public static bool KeepsVerdicts(BehaviorTree tree, bosk_request* request) {
            PropertyReader[] readers = tree.Readers;
            bosk_span* poll = request->polls;
            if (readers == null || poll == request->polls_end)
                return false;
            // The agent stays where it is for as long as its fields are being read.
            fixed (byte* fields = &FieldMemory.BytesOf(tree.HeldAgent).First) {
                bosk_comparison* at = Links.Of(poll->first)->comparisons;
                for (; ; ) {
                    PropertyReader reader = readers[at->property];
                    double number = reader.Code == TypeCode.Double || reader.Code == TypeCode.Single
                        ? reader.NumberIn(fields) : reader.Compared(tree.HeldAgent);
                    int next;
                    if (number > at->high || number < at->low)
                        next = at->next[0];
                    else if (number >= at->low)
                        next = at->next[1];
                    else
                        return false; // It is NaN.
                    if (next > BOSK_SUCCESS) {
                        at += next - 1;
                        continue;
                    }
                    if (next != poll->route)
                        return false;
                    if (++poll == request->polls_end)
                        return true;
                    at = Links.Of(poll->first)->comparisons;
                }
            }
        }

        /// <summary>Gives C the properties of the tree that a dispatcher is serving.</summary>
        public void Give(Dispatcher dispatcher) {
            uint* wanted;
            int count = (int)bosk_wanted_properties(dispatcher.Pointer, &wanted);
            if (count == 0)
                return;
            BehaviorTree tree = dispatcher.Tree;
            object agent = tree?.HeldAgent;
            PropertyReader[] readers = agent == null ? null
                : tree.Readers ?? (tree.Readers = ReadersOf(agent.GetType()));
            Marshaller marshaller = dispatcher.PropertyMarshaller.Restart();
            var readings = (bosk_reading*)marshaller.Allocate(count * sizeof(bosk_reading));
            for (int i = 0; i < count; i++) {
                bosk_reading* reading = readings + i;
                PropertyReader reader = readers?[wanted[i]];
                reading->problem = null;
                if (reader == null) {
                    reading->problem = marshaller.Send("the tree has no agent");
                } else if (reader.Code == TypeCode.Double || reader.Code == TypeCode.Single) {
                    reading->value.type = BOSK_NUMBER;
                    fixed (byte* fields = &FieldMemory.BytesOf(agent).First)
                        reading->value.@as.number = reader.NumberIn(fields);
                } else {
                    Read(reader, agent, marshaller, reading);
                }
            }
            _ = bosk_give_properties(dispatcher.Pointer, readings); // Without memory, C reports each read as a fault.
        }

        static void Read(PropertyReader reader, object agent, Marshaller marshaller, bosk_reading* reading) {
            try {
                Value value = reader.Read(agent);
                if (value.Reference == null)
                    Marshaller.PackHead(value.Bits, value.Tag, &reading->value);
                else
                    reading->value = *marshaller.Send(value);
            } catch (Exception cause) {
                reading->problem = marshaller.Send(FaultLog.Describe(cause), out uint _);
            }
        }

        static string ClashOf(List<PropertyReader> readers, PropertyReader reader) {
            PropertyReader first = readers[0];
            if (readers.Exists(other => other.Owner == reader.Owner))
                return "it has one of that name already";
            if (first.Kind != reader.Kind || first.Choices != reader.Choices)
                return $"that of {first.Owner.Name} has another type";
            return first.Settings.ThreadSafe == reader.Settings.ThreadSafe ? null
                : $"it and that of {first.Owner.Name} must both be ThreadSafe, or neither";
        }

        void Register(PropertyReader reader) {
            Marshaller marshaller = forest.Marshaller;
            var def = new bosk_property_def {
                name = marshaller.Send(reader.Name),
                description = marshaller.Send(reader.Settings.Description),
                choices = marshaller.Send(reader.Choices),
                type = (uint)reader.Kind,
                thread_safe = reader.Settings.ThreadSafe ? 1u : 0,
                pulled = 1
            };
            forest.Check(bosk_register_property(forest.Pointer, &def));
        }

        PropertyReader[] ReadersOf(Type agent) {
            lock (byClass) // A worker may be the first to meet a class.
                return byClass.TryGetValue(agent, out PropertyReader[] known) ? known
                    : byClass[agent] = Choose(agent);
        }

        PropertyReader[] Choose(Type agent) => offers.ConvertAll(readers => Choose(readers, agent)).ToArray();

        /// <summary>The nearest base class wins. Without one, a relative such as a component may do.</summary>
        PropertyReader Choose(List<PropertyReader> readers, Type agent) {
            PropertyReader nearest = null;
            foreach (PropertyReader reader in readers)
                if (reader.Owner.IsAssignableFrom(agent) && nearest?.Owner.IsAssignableFrom(reader.Owner) != false)
                    nearest = reader;
            return nearest ?? new PropertyReader(agent, readers[0].Settings, readers[0].Kind,
                owner => ReadFromRelative(readers, owner));
        }

        Value ReadFromRelative(List<PropertyReader> readers, object agent) {
            for (int i = 0; i < readers.Count && !forest.IsOnWorkers; i++) {
                object relative = forest.Objects.Convert?.Invoke(agent, readers[i].Owner);
                if (readers[i].Owner.IsInstanceOfType(relative))
                    return readers[i].Read(relative);
            }
            throw new InvalidCastException($"The agent is a {agent.GetType().Name}, not a {readers[0].Owner.Name}.");
        }
    }
}
