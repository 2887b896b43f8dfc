using System.Collections.Generic;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>Describes a node of a blueprint. Missing relatives are -1, and missing labels are empty.</summary>
    public sealed unsafe class NodeInfo {
        internal NodeInfo(Forest forest, int index, bosk_node_info* info) {
            Index = index;
            Type = forest.TypeOf(info->type);
            Name = Text(info->name);
            Id = Text(info->id);
            Note = Text(info->note);
            Parent = (int)info->parent;
            FirstChild = (int)info->first_child;
            NextSibling = (int)info->next_sibling;
            ChildCount = (int)info->child_count;
            Depth = (int)info->depth;
            var values = new Value[Type.Parameters.Count];
            for (int i = 0; i < values.Length; i++)
                values[i] = forest.Receive(info->@params + i);
            Parameters = values;
        }

        public int Index { get; }
        public NodeTypeInfo Type { get; }
        public string Name { get; }
        public string Id { get; }
        public string Note { get; }
        public int Parent { get; }
        public int FirstChild { get; }
        public int NextSibling { get; }
        public int ChildCount { get; }
        public int Depth { get; }

        /// <summary>The node has one value for each parameter of its type.</summary>
        public IReadOnlyList<Value> Parameters { get; }
    }

    /// <summary>Describes a type that a forest knows, built in or registered.</summary>
    public sealed unsafe class NodeTypeInfo {
        internal NodeTypeInfo(Forest forest, bosk_type_def* def) {
            Name = Text(def->name);
            Description = Text(def->description);
            NodeType = (NodeType)def->kind;
            var parameters = new NodeParameterInfo[def->param_count];
            for (int i = 0; i < parameters.Length; i++)
                parameters[i] = new NodeParameterInfo(forest, def->@params + i);
            Parameters = parameters;
        }

        public string Name { get; }
        public string Description { get; }
        public NodeType NodeType { get; }
        public IReadOnlyList<NodeParameterInfo> Parameters { get; }

        internal NodeClass Class { get; set; }
    }

    public sealed unsafe class NodeParameterInfo {
        internal NodeParameterInfo(Forest forest, bosk_param_def* def) {
            Name = Text(def->name);
            Description = Text(def->description);
            TypeName = Text(bosk_param_type_name(def->type));
            Choices = Text(def->choices);
            IsRequired = (def->flags & BOSK_REQUIRED) != 0;
            Default = forest.Receive(&def->default_value);
        }

        public string Name { get; }
        public string Description { get; }

        /// <summary>The type is spelt as in files and messages, such as "number" or "key".</summary>
        public string TypeName { get; }

        /// <summary>A choice lists its words here, separated by '|'.</summary>
        public string Choices { get; }

        public bool IsRequired { get; }
        public Value Default { get; }
    }
}
