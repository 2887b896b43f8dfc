/* Random trees of every type, with C hooks and then with pulled ones. */
#include "base/hash.h"
#include "support/random_tree.h"
#include "support/suite.h"
#include "support/village.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SEEDS = 40,
    FRAMES = 24,
    VILLAGERS = 24
};

/* ck_assert() writes to a pipe each time, which is too slow for these loops. */
#define REQUIRE(village, condition) \
    do { \
        if (!(condition)) \
            ck_abort_msg("seed %llu: %s; the last error is: %s", \
                         (unsigned long long)(village)->def.seed, #condition, \
                         bosk_last_error((village)->forest)); \
    } while (0)

#define DO(village, call) REQUIRE(village, settle_village(village, call) == BOSK_OK)

static uint64_t hash_of(struct village *village) {
    uint64_t hash;
    DO(village, bosk_hash(village->forest, BOSK_ALL_TREES, &hash));
    return hash;
}

static bosk_status copy_by_snapshot(struct village *to, struct village *from) {
    uint32_t size;
    DO(from, bosk_save(from->forest, BOSK_ALL_TREES));
    const void *bytes = bosk_saved_bytes(from->forest, &size);
    return restore_village(to, bytes, size);
}

/* What an undisturbed village does in each frame, and its hash before that. */
struct history {
    uint64_t digests[FRAMES], hashes[FRAMES];
};

static struct history record(struct village_def def) {
    struct history history;
    struct village *village = open_village(def);
    for (int frame = 0; frame < FRAMES; frame++) {
        history.hashes[frame] = hash_of(village);
        history.digests[frame] = play_village(village);
    }
    ck_assert(close_village(village));
    return history;
}

static void replay(struct village *village, const struct history *history, int frame) {
    REQUIRE(village, hash_of(village) == history->hashes[frame]);
    REQUIRE(village, play_village(village) == history->digests[frame]);
}

START_TEST(the_random_trees_have_every_built_in_type) {
    bosk_forest *forest = bosk_forest_create(NULL);
    const bosk_type_def *def;
    for (uint32_t type = 0; (def = bosk_get_type(forest, type)); type++) {
        bool is_found = def->kind >= BOSK_ROOT;
        for (uint64_t tree = 0; tree < SEEDS * VILLAGE_BLUEPRINTS && !is_found; tree++) {
            char *text = random_full_tree(mix(tree % SEEDS + 1, tree / SEEDS), " ", 0);
            for (const char *at = text; !is_found && (at = strstr(at + 1, def->name));)
                is_found = strchr(" (", at[-1]) && strchr(" ({#", at[strlen(def->name)]);
            free(text);
        }
        ck_assert_msg(is_found, "no tree has a node of type %s", def->name);
    }
    bosk_forest_destroy(forest);
}

START_TEST(a_forest_that_is_restored_elsewhere_before_every_frame_goes_on_the_same) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        const struct village_def def = {seed, .villagers = VILLAGERS, .pulled = _i};
        const struct history history = record(def);
        struct village *villages[] = {open_village(def),
                                      open_village((struct village_def){seed, .pulled = !_i})};
        bosk_key_named(villages[1]->forest, "so that keys have other numbers");
        for (int frame = 0; frame < FRAMES; frame++) {
            struct village *to = villages[!(frame % 2)];
            DO(to, copy_by_snapshot(to, villages[frame % 2]));
            replay(to, &history, frame);
        }
        ck_assert(close_village(villages[0]) && close_village(villages[1]));
    }
}

START_TEST(a_forest_that_is_rolled_back_from_another_future_goes_on_the_same) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        const struct village_def def = {seed, .villagers = VILLAGERS, .pulled = _i};
        const struct history history = record(def);
        struct village *village = open_village(def);
        bosk_checkpoint *checkpoint;
        DO(village, bosk_checkpoint_create(village->forest, &checkpoint));
        for (int frame = 0; frame < FRAMES; frame++) {
            DO(village, bosk_checkpoint_save(checkpoint));
            for (int guess = 0; guess < 2; guess++) {
                village->def.seed = mix(seed, (uint64_t)guess);
                for (int ahead = 0; ahead < frame % 5; ahead++)
                    play_village(village);
                village->def.seed = seed;
                DO(village, bosk_roll_back(checkpoint));
            }
            replay(village, &history, frame);
        }
        ck_assert(close_village(village));
    }
}

START_TEST(one_tree_that_is_restored_in_place_saves_as_it_did) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct village *village =
            open_village((struct village_def){seed, .villagers = VILLAGERS, .pulled = _i});
        bosk_forest *forest = village->forest;
        for (bosk_tree tree = 0; (tree = bosk_next_tree(forest, tree));) {
            play_village(village);
            uint64_t hashes[2];
            uint32_t size;
            bosk_snapshot *snapshot;
            /* A node that watches shared keys would look at them again. */
            bool is_exact = bosk_attach(forest, tree, 0) == BOSK_OK;
            if (!is_exact || settle_village(village, bosk_save(forest, tree)) != BOSK_OK)
                continue;
            const void *bytes = bosk_saved_bytes(forest, &size);
            DO(village, bosk_snapshot_open(forest, bytes, size, &snapshot));
            snapshot->trees->tree = tree;
            for (int round = 0; round < 2; round++) {
                REQUIRE(village, settle_village(village, bosk_restore(snapshot)) >= BOSK_OK);
                DO(village, bosk_hash(forest, tree, &hashes[round]));
                DO(village, bosk_stop(forest, round ? BOSK_ALL_TREES : tree));
            }
            DO(village, bosk_play(forest, BOSK_ALL_TREES));
            REQUIRE(village, hashes[0] == hashes[1]);
        }
        ck_assert(close_village(village));
    }
}

START_TEST(through_random_edits_every_run_ends_exactly_once) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct village *village =
            open_village((struct village_def){seed, .villagers = VILLAGERS, .pulled = _i,
                                              .counts_runs = true, .hooks_edit = seed % 2});
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            play_village(village);
            bosk_status status = edit_village(village, frame % VILLAGE_BLUEPRINTS, frame % 5);
            REQUIRE(village, status == BOSK_OK || status == BOSK_FAULT);
        }
        ck_assert_msg(close_village(village), "seed %llu", (unsigned long long)seed);
    }
}

START_TEST(a_reload_without_an_edit_leaves_every_tree_where_it_is) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        const struct village_def def = {seed, .villagers = VILLAGERS, .pulled = _i};
        const struct history history = record(def);
        struct village *village = open_village(def);
        for (int frame = 0; frame < FRAMES; frame++) {
            DO(village, edit_village(village, (uint32_t)frame % VILLAGE_BLUEPRINTS, 0));
            REQUIRE(village, play_village(village) == history.digests[frame]);
        }
        ck_assert(close_village(village));
    }
}

/* Returns the state of each tree's host nodes, which says which of their runs are open. */
static uint64_t digest_runs(struct village *village) {
    uint64_t digest = 0;
    for (bosk_tree tree = 0; (tree = bosk_next_tree(village->forest, tree));) {
        bosk_node_state state;
        for (uint32_t i = 0; bosk_inspect_node(village->forest, tree, i, &state) == BOSK_OK; i++)
            digest = mix(digest, state.activity != BOSK_IDLE);
    }
    return digest;
}

START_TEST(a_save_from_before_an_edit_leaves_trees_where_a_reload_does) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct village *old =
            open_village((struct village_def){seed, .villagers = VILLAGERS, .pulled = _i});
        struct village *patched = open_village((struct village_def){seed, 7, .pulled = _i});
        for (int frame = 0; frame < 6; frame++)
            play_village(old);
        DO(patched, copy_by_snapshot(patched, old));
        for (uint32_t i = 0; i < VILLAGE_BLUEPRINTS; i++)
            DO(old, edit_village(old, i, 7));
        REQUIRE(old, digest_runs(old) == digest_runs(patched));
        for (int frame = 0; frame < 6; frame++)
            play_village(patched);
        ck_assert(close_village(old) && close_village(patched));
    }
}

enum deed {
    SAVE,
    RESTORE,
    RESTORE_ONE,
    RESTORE_PATCHED,
    CHECKPOINT,
    ROLL_BACK,
    RELOAD,
    DEED_COUNT
};

/* Does something with its nth allocation failing. Returns false if it made fewer than that. */
static bool do_short_of_memory(struct village_def def, enum deed deed, long nth) {
    struct village *village = open_village(def);
    bosk_forest *forest = village->forest;
    bosk_checkpoint *checkpoint;
    uint32_t size;
    play_village(village);
    DO(village, bosk_checkpoint_create(forest, &checkpoint));
    if (deed >= RESTORE && deed <= RESTORE_PATCHED)
        DO(village,
           bosk_save(forest, deed != RESTORE_ONE ? BOSK_ALL_TREES : bosk_next_tree(forest, 0)));
    if (deed == ROLL_BACK)
        DO(village, bosk_checkpoint_save(checkpoint));
    for (int frame = 0; frame < 3; frame++)
        play_village(village);
    for (uint32_t i = 0; deed == RESTORE_PATCHED && i < VILLAGE_BLUEPRINTS; i++)
        DO(village, edit_village(village, i, 7));
    const void *bytes = bosk_saved_bytes(forest, &size);
    if (deed == ROLL_BACK)
        DO(village, bosk_destroy(forest, BOSK_ALL_TREES));
    const uint64_t before = hash_of(village);

    village->heap.fails_at = village->heap.allocations + nth;
    bosk_status status =
        settle_village(village, deed == SAVE         ? bosk_save(forest, BOSK_ALL_TREES)
                                : deed == CHECKPOINT ? bosk_checkpoint_save(checkpoint)
                                : deed == ROLL_BACK  ? bosk_roll_back(checkpoint)
                                : deed == RELOAD     ? edit_village(village, 2, 3)
                                                     : restore_village(village, bytes, size));
    const bool has_failed = village->heap.allocations >= village->heap.fails_at;
    village->heap.fails_at = 0;
    /* A hook that runs out of memory does not fail the call that it is in. */
    REQUIRE(village, status == BOSK_OK || (has_failed && status == BOSK_OUT_OF_MEMORY));
    REQUIRE(village, status == BOSK_OK || hash_of(village) == before);
    play_village(village);
    ck_assert_msg(close_village(village), "deed %d, allocation %ld", deed, nth);
    return has_failed;
}

START_TEST(any_allocation_can_fail_and_leave_the_forest_as_it_was) {
    const struct village_def def = {3 + (uint64_t)_i, .villagers = 10, .pulled = _i};
    for (enum deed deed = SAVE; deed < DEED_COUNT; deed++) {
        long nth = 1;
        while (do_short_of_memory(def, deed, nth))
            nth++;
        ck_assert_int_gt(nth, 2);
    }
}

START_TEST(the_number_of_workers_changes_no_hash) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        struct village_def def = {seed + 3 * (uint64_t)_i, .villagers = 150, .workers = 1};
        const struct history alone = record(def);
        def.workers = 8;
        const struct history together = record(def);
        ck_assert_mem_eq(&alone, &together, sizeof alone);
    }
}

REPEATED_SUITE(snapshot_property, 2, NULL, NULL, the_random_trees_have_every_built_in_type,
               a_forest_that_is_restored_elsewhere_before_every_frame_goes_on_the_same,
               a_forest_that_is_rolled_back_from_another_future_goes_on_the_same,
               one_tree_that_is_restored_in_place_saves_as_it_did,
               through_random_edits_every_run_ends_exactly_once,
               a_reload_without_an_edit_leaves_every_tree_where_it_is,
               a_save_from_before_an_edit_leaves_trees_where_a_reload_does,
               any_allocation_can_fail_and_leave_the_forest_as_it_was,
               the_number_of_workers_changes_no_hash)
