/* Heavy spawning and destroying, in a population of a steady size. */
#include "bench.h"

#include <stdlib.h>

enum {
    CHANGES = 100000
};

#define PLAIN "selector(No Work)"
#define WITH_KEYS "{keys:{~k$:{default:'text'}, ~ hp:{default:9}}} selector(No Work)"

static uint32_t victim(uint32_t change, uint32_t population) {
    return (uint32_t)((uint64_t)(change * 2654435761U) * population >> 32);
}

static double time_allocator(uint32_t population, size_t bytes) {
    void **blocks = zeroed(population, sizeof *blocks);
    for (uint32_t i = 0; i < population; i++)
        blocks[i] = zeroed(1, bytes);
    double start = seconds_now();
    for (uint32_t change = 0; change < CHANGES; change++) {
        free(blocks[victim(change, population)]);
        blocks[victim(change, population)] = zeroed(1, bytes);
    }
    double time = nanoseconds_since(start) / CHANGES;
    for (uint32_t i = 0; i < population; i++)
        free(blocks[i]);
    free(blocks);
    return time;
}

static double time_changes(const char *pattern, uint32_t population, bool is_baseline,
                           bool is_known, bool is_pooled) {
    bosk_forest *forest = open_stage(NULL);
    const bosk_blueprint blueprint = load_pattern(forest, pattern, 15);
    bosk_tree_def def = {.name = is_known ? "a name" : NULL};
    if (is_known)
        require(forest, bosk_board_create(forest, &def.board));
    bosk_tree *trees = zeroed(population, sizeof *trees);
    for (uint32_t i = 0; i < population && !is_baseline; i++)
        require(forest, bosk_spawn(forest, blueprint, &def, &trees[i]));
    time_frames(forest, 1);
    double start = seconds_now();
    for (uint32_t change = 0; change < CHANGES && !is_baseline; change++) {
        bosk_tree *tree = &trees[victim(change, population)];
        require(forest, is_pooled ? bosk_respawn(forest, *tree, 0) : bosk_destroy(forest, *tree));
        if (!is_pooled)
            require(forest, bosk_spawn(forest, blueprint, &def, tree));
    }
    double time = nanoseconds_since(start) / CHANGES;
    bosk_blueprint_info info;
    require(forest, bosk_inspect_blueprint(forest, blueprint, &info));
    bosk_forest_destroy(forest);
    free(trees);
    return is_baseline ? time_allocator(population, info.tree_size) : time;
}

static double time_churn(const struct trial *trial, uint32_t size, bool is_baseline) {
    return time_changes(trial->detail, size, is_baseline, false, false);
}

static double time_known(const struct trial *trial, uint32_t size, bool is_baseline) {
    return time_changes(trial->detail, size, is_baseline, true, false);
}

static double time_pool(const struct trial *trial, uint32_t size, bool is_baseline) {
    return time_changes(trial->detail, size, is_baseline, false, true);
}

bool bench_churn(void) {
    static const char baseline[] = "free and calloc";
    static const struct trial trials[] = {
        {"destroy and spawn", "tree", {100, 100000}, time_churn, PLAIN, baseline},
        {"with 16 keys", "tree", {100, 100000}, time_churn, WITH_KEYS, baseline},
        {"with a name and a board", "tree", {100, 100000}, time_known, PLAIN, baseline},
        {"respawn", "tree", {100, 100000}, time_pool, PLAIN, baseline},
        {"respawn, with 16 keys", "tree", {100, 100000}, time_pool, WITH_KEYS, baseline},
        {"respawn, with 100 nodes",
         "tree",
         {100, 100000},
         time_pool,
         "selector(~sequence(No No No No No No) ~ Work)",
         baseline},
    };
    return PRINT_TRIALS("churn, by population", trials);
}
