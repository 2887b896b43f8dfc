using System;
using UnityEngine;

namespace Bosk {
    /// <summary>Holds a key and its value for the inspector. Only the field that the kind names counts.</summary>
    [Serializable]
    public sealed class BlackboardEntry {
        public enum Kind { Number, Integer, Boolean, Text, Vector, Reference }

        public string key = "";
        public Kind kind;
        public double number;
        public long integer;
        public bool boolean;
        public string text = "";
        public Vector3 vector;
        public UnityEngine.Object reference;

        internal bool HasKey => !string.IsNullOrEmpty(key);

        internal Value ValueIn(Forest forest) {
            switch (kind) {
                case Kind.Number: return number;
                case Kind.Integer: return integer;
                case Kind.Boolean: return boolean;
                case Kind.Text: return text;
                case Kind.Vector: return vector.ToValue();
                default: return forest.Objects.ValueOf(reference);
            }
        }
    }
}
