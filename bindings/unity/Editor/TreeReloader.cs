using System.Collections.Generic;
using UnityEditor;

namespace Bosk.Editor {
    /// <summary>Reloads a tree file that is saved during play, under the trees that run it.</summary>
    public sealed class TreeReloader : AssetPostprocessor {
        static void OnPostprocessAllAssets(string[] importedAssets, string[] deletedAssets, string[] movedAssets,
            string[] movedFromAssetPaths) {
            var paths = new HashSet<string>(importedAssets);
            ForestLoop.Reload(asset => paths.Contains(AssetDatabase.GetAssetPath(asset)));
        }
    }
}
