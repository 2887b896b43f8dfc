/* A frame budget: a boss and 1,000 minions, with room for 300 minions in a frame. */
#include <bosk/bosk.h>

#include <stdio.h>

static bosk_answer think(bosk_context *context) {
    ++*(int *)context->user;
    return BOSK_REPEAT;
}

int main(void) {
    static const char file[] =
        "{\"bosk\": 1, \"trees\": {\"t\": {\"root\": {\"type\": \"Think\"}}}}";
    static int boss_turns;
    static int minion_turns[1000];
    bosk_forest *forest = bosk_forest_create(NULL);
    bosk_blueprint blueprint;
    bosk_tree boss;
    bosk_register_action(forest, "Think", think);
    bosk_load(forest, file, sizeof file - 1, NULL, &blueprint);
    for (int i = 0; i < 1000; i++)
        bosk_spawn(forest, blueprint, &(bosk_tree_def){.user = &minion_turns[i]}, NULL);
    bosk_spawn(forest, blueprint, &(bosk_tree_def){.user = &boss_turns}, &boss);
    bosk_set_always_running(forest, boss, 1);

    const bosk_budget budget = {.trees = 300}; /* Or {.seconds = 0.001}, or both. */
    for (int frame = 0; frame < 10; frame++)
        bosk_update_within(forest, 1.0 / 60, &budget);

    bosk_forest_info info;
    bosk_inspect_forest(forest, &info);
    printf("The boss had %d turns, the first minion %d and the last %d. %u are waiting.\n",
           boss_turns, minion_turns[0], minion_turns[999], info.backlog);
    bosk_forest_destroy(forest);
    return 0;
}
