/* Level of detail and a time scale: of three walkers, one thinks less often and one is slowed. */
#include <bosk/bosk.h>

#include <stdio.h>

struct walker {
    const char *name;
    double metres;
    int turns;
    bosk_tree tree;
};

static bosk_answer walk(bosk_context *context) {
    struct walker *walker = context->user;
    walker->metres += 2 * bosk_delta(context); /* It covers the frames that the tree sat out. */
    walker->turns++;
    return BOSK_REPEAT;
}

int main(void) {
    static const char file[] =
        "{\"bosk\": 1, \"trees\": {\"t\": {\"root\": {\"type\": \"Walk\"}}}}";
    struct walker walkers[] = {{"far"}, {"near"}, {"slowed"}};
    bosk_forest *forest = bosk_forest_create(NULL);
    bosk_blueprint blueprint;
    bosk_register_action(forest, "Walk", walk);
    bosk_load(forest, file, sizeof file - 1, NULL, &blueprint);
    for (int i = 0; i < 3; i++)
        bosk_spawn(forest, blueprint, &(bosk_tree_def){.user = &walkers[i]}, &walkers[i].tree);

    bosk_run_every(forest, walkers[0].tree, 10);
    bosk_set_time_scale(forest, walkers[2].tree, 0.5);
    for (int frame = 0; frame < 60; frame++)
        bosk_update(forest, 1.0 / 60);

    for (int i = 0; i < 3; i++)
        printf("%s: %.1f m in %d turns\n", walkers[i].name, walkers[i].metres, walkers[i].turns);
    bosk_forest_destroy(forest);
    return 0;
}
