using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Bosk {
    /// <summary>Compares by reference, as the host's classes may override Equals.</summary>
    sealed class IdentityComparer : IEqualityComparer<object> {
        public static readonly IdentityComparer Instance = new IdentityComparer();

        bool IEqualityComparer<object>.Equals(object x, object y) => ReferenceEquals(x, y);
        public int GetHashCode(object obj) => RuntimeHelpers.GetHashCode(obj);
    }
}
