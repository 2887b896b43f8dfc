using System.Collections.Generic;
using UnityEngine;

namespace Bosk.Samples {
    /// <summary>Sends an enemy after the target every few seconds, reusing those that have vanished.</summary>
    public sealed class EnemyPool : MonoBehaviour {
        public TreeRunner prefab;
        public Transform target;
        public float interval = 2;
        public int most = 10;

        readonly List<TreeRunner> enemies = new List<TreeRunner>();
        float untilNext;

        public IReadOnlyList<TreeRunner> Enemies => enemies;

        public static void Hurt(TreeRunner enemy, int damage) =>
            enemy.Blackboard["health"] = enemy.Blackboard.GetInt("health") - damage;

        void Update() {
            untilNext -= Time.deltaTime;
            if (untilNext > 0)
                return;
            untilNext = interval;
            TreeRunner enemy = enemies.Find(pooled => !pooled.gameObject.activeSelf);
            if (enemy == null && enemies.Count == most)
                return;
            if (enemy == null) {
                enemies.Add(enemy = Instantiate(prefab, transform));
                enemy.whenDisabled = DisableMode.Respawn;
            }
            enemy.transform.position = transform.position;
            enemy.gameObject.SetActive(true); // This respawns its tree, with full health and nothing left over.
            enemy.Blackboard.Set("target", target);
        }
    }
}
