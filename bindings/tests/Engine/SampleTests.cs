using System.IO;
using System.Text.RegularExpressions;
using Bosk.Samples;
using StandIns;
using UnityEngine;
using UnityEngine.AI;

namespace Bosk.Tests {
    public sealed class SampleTests : SceneSuite {
        public void ThePooledEnemyChasesStrikesAndComesBack() {
            EnemyPool pool = new GameObject("pool").AddComponent<EnemyPool>();
            pool.prefab = Place(new TextAsset(File.ReadAllText("bindings/unity/Samples~/PooledEnemy/enemy.json")));
            pool.prefab.gameObject.SetActive(false);
            pool.prefab.gameObject.AddComponent<NavMeshAgent>();
            pool.prefab.gameObject.AddComponent<Animator>();
            pool.target = new GameObject("hero").transform;
            pool.target.position = new Vector3(10, 0, 0);
            pool.most = 1;
            Engine.Run(6);
            TreeRunner enemy = pool.Enemies[0];
            Expect("trigger Attack", TakeConsole());
            Expect(enemy.transform.position.x == 10 && enemy.Tree.IsAsleep);

            Engine.Send(enemy, "Signal", "attack_ended");
            Engine.Run(4);
            Expect("trigger Attack", TakeConsole());

            BehaviorTree tree = enemy.Tree;
            EnemyPool.Hurt(enemy, 3);
            Engine.Run();
            Expect(!enemy.gameObject.activeSelf);
            Engine.Run(8);
            Expect(pool.Enemies.Count == 1 && enemy.Tree == tree && tree.Blackboard.GetInt("health") == 3);
            Expect("trigger Attack", TakeConsole());
        }

        public void TheGuidesFirstEnemyChasesItsTarget() {
            TreeRunner runner = Place(
                new TextAsset(Regex.Match(File.ReadAllText("docs/unity.md"), "```json([^`]*)").Groups[1].Value));
            Transform player = new GameObject("player").transform;
            player.position = new Vector3(20, 0, 0);
            runner.values.Add(new BlackboardEntry {
                key = "target",
                kind = BlackboardEntry.Kind.Reference,
                reference = player
            });
            Engine.Run(4);
            Expect(0, runner.transform.position.x);
            player.position = new Vector3(5, 0, 0);
            Engine.Run(12);
            Expect(runner.transform.position.x >= 4);
            ExpectIn(TakeConsole(), "Got you");
        }

        public void TheGuidesLambdaSurvivesAScriptReload() {
            TreeRunner runner = Place("{'type': 'IsHungry'}");
            Sheep sheep = runner.gameObject.AddComponent<Sheep>();
            sheep.hunger = 2;
            runner.agent = sheep;
            Engine.Run();
            Engine.ReloadScripts();
            Engine.Run();
            Expect(NodeStatus.Success, runner.Tree.Result);
        }
    }
}
