/* Saving, restoring and rolling back, case by case. */
#include "snapshot/format.h"
#include "support/saving.h"

#include <stdio.h>
#include <stdlib.h>

static const char ERRAND[] =
    "{keys:{foe:{type:'handle'}}} parallel(subtree{tree:'t'}{n:1} sequence(A "
    "wait_signal{signal:'s', "
    "into:'got'} B)); t = sequence(script{code:'n += 1; board.seen := n'} wait{seconds:3} "
    "copy{from:'n', to:'@n'} C)";

/* Leaves a forest in the middle of a subtree, with a ticket, a signal, shared keys and a handle. */
static bosk_board run_errand(void) {
    bosk_board board;
    script("A", "w");
    OK(try_load(ERRAND));
    OK(bosk_board_create(world.forest, &board));
    OK(bosk_spawn(world.forest, world.blueprint, &(bosk_tree_def){.name = "Ada", .board = board},
                  &world.tree));
    set_keys("{foe:7, loose:['x', 1.5]}");
    set_keys_on(BOSK_FOREST_BOARD, "{alarm:true}");
    send_signal(world.tree, "s", 5);
    EXPECT("A:w | -");
    return board;
}

static void finish_errand(bosk_snapshot *snapshot, uint32_t serial) {
    ck_assert(snapshot->is_forest && snapshot->tree_count == 1 && snapshot->handle_count == 1);
    ck_assert_str_eq(snapshot->trees->name, "Ada");
    ck_assert_uint_eq(snapshot->handles->saved, 7);
    snapshot->handles->restored = 70;
    snapshot->trees->user = &world;
    EXPECT_RESTORE(snapshot, "");
    ck_assert(world.tree == snapshot->trees->saved && tree_info().user == &world);
    OK(bosk_complete(world.forest, &(bosk_ticket){world.tree, world.ticket.node, serial},
                     BOSK_SUCCESS));
    EXPECT("B:s | C:s");
    EXPECT_KEYS("{'foe':{'handle':'0x46'},'n':2,'got':5,'loose':['x',1.5]}");
    ck_assert_str_eq(keys_on(tree_info().board), "{'seen':2}");
    ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{'alarm':true}");
}

WORLD_TEST(a_forest_goes_on_in_another_process) {
    run_errand();
    save(BOSK_ALL_TREES);
    finish_errand(start_anew(ERRAND), world.ticket.serial);
}

/* What run_errand() saved when the format was at version 1. It must never be changed. */
static const char VERSION_1[] =
#include "snapshot/version_1.inc"
    ;

WORLD_TEST(a_snapshot_of_version_1_is_still_restored) {
    take_saved(VERSION_1);
    finish_errand(start_anew(ERRAND), 1);
}

WORLD_TEST(one_tree_comes_back_as_a_new_one_or_in_place_of_another) {
    script("A", "r");
    grow("Alive(sequence(B A))");
    set_keys("{hp:3}");
    EXPECT("new:Alive B:s A:r");
    save(world.tree);
    bosk_snapshot *snapshot = start_anew("Alive(sequence(B A))");
    script("A", "r");
    const bosk_tree other = spawn();
    EXPECT_RESTORE(snapshot, "new:Alive new:Alive");
    ck_assert_uint_ne(world.tree, other);
    EXPECT("B:s A:r A:r");
    snapshot->trees->tree = other;
    EXPECT_RESTORE(snapshot, "!A/destroy !Alive/destroy del:Alive new:Alive");
    ck_assert_uint_eq(world.tree, other);
    EXPECT_KEYS("{'hp':3}");
}

WORLD_TEST(one_tree_needs_a_board_for_the_one_that_it_had) {
    run_errand();
    save(world.tree);
    bosk_snapshot *snapshot = start_anew(ERRAND);
    EXPECT_ERROR(bosk_restore(snapshot), BOSK_STALE, "no live board");
    ck_assert_uint_eq(bosk_next_tree(world.forest, 0), 0);
    OK(bosk_board_create(world.forest, &snapshot->trees->board));
    EXPECT_RESTORE(snapshot, "");
    ck_assert_uint_eq(tree_info().board, snapshot->trees->board);
    EXPECT("A:s B:s | C:s");
}

static void use_state(bosk_context *context) {
    const bosk_value foe = bosk_handle(7);
    bosk_value value;
    const void *bytes;
    uint32_t size;
    if (context->call->hook == BOSK_ON_SAVE) {
        OK(bosk_save_value(context, &foe));
        OK(bosk_save_bytes(context, "a\0b", 3));
        return;
    }
    ck_assert_int_eq(bosk_load_bytes(context, &bytes, &size), BOSK_WRONG_TYPE);
    OK(bosk_load_value(context, &value));
    OK(bosk_load_bytes(context, &bytes, &size));
    ck_assert(value.handle == 70 && size == 3 && memcmp(bytes, "a\0b", 3) == 0);
    ck_assert_int_eq(bosk_load_value(context, &value), BOSK_NOT_SET);
}

WORLD_TEST(a_node_saves_and_loads_its_own_state_even_across_an_edit) {
    grow("sequence(S#a S#b)");
    react("save:", use_state);
    ck_assert_str_eq(save(BOSK_ALL_TREES), "save:a save:b");
    bosk_snapshot *snapshot = start_anew("sequence(A S#b S#a)");
    snapshot->handles->restored = 70;
    react("load:", use_state);
    EXPECT_RESTORE(snapshot, "load:b load:a");
}

static void start_again(bosk_context *context) {
    OK(bosk_start_again(context));
}

static void expect_start(bosk_context *context) {
    ck_assert(context->call->starting);
}

WORLD_TEST(a_node_can_ask_to_start_again) {
    script("S", "z");
    grow("G(parallel(sequence(A S) S#idle))");
    EXPECT("G:s A:s S:z idle:z");
    save(BOSK_ALL_TREES);
    react("load:S", start_again);
    EXPECT_RESTORE(open_saved(), "!S/destroy !idle/destroy !G/destroy load:S load:idle");
    react("S:", expect_start);
    EXPECT("S:z | -");
}

static void object(bosk_context *context) {
    bosk_fault(context, "its socket cannot be saved");
}

static bosk_answer succeed(bosk_context *context) {
    (void)context;
    return BOSK_SUCCESS;
}

WORLD_TEST(state_that_cannot_be_saved_is_an_error) {
    grow("S");
    save(BOSK_ALL_TREES);
    react("save:", object);
    for (int round = 0; round < 2; round++) {
        settle(bosk_save(world.forest, BOSK_ALL_TREES));
        EXPECT_ERROR(world.status, BOSK_UNSAVABLE, "node 1 \"S\": its socket cannot be saved");
        ck_assert_ptr_null(bosk_saved_bytes(world.forest, &saved_size));
    }
    OK(bosk_register(world.forest,
                     &(bosk_type_def){"Path", .run_state_size = 8, .on_step = succeed}));
    grow("Path#walk");
    uint64_t hash;
    EXPECT_ERROR(bosk_save(world.forest, world.tree), BOSK_UNSAVABLE,
                 "node 1 \"walk\": its run state cannot be saved; give the type \"Path\"");
    EXPECT_ERROR(bosk_hash(world.forest, BOSK_ALL_TREES, &hash), BOSK_UNSAVABLE, "\"walk\"");
}

static void try_to_save(bosk_context *context) {
    EXPECT_ERROR(bosk_save(context->forest, BOSK_ALL_TREES), BOSK_BUSY, "inside a hook");
    EXPECT_ERROR(bosk_save_bytes(context, "", 0), BOSK_BAD_ARGUMENT, "only on_save");
}

static void meddle(bosk_context *context) {
    EXPECT_ERROR(bosk_spawn(context->forest, world.blueprint, NULL, NULL), BOSK_BUSY,
                 "while trees are being saved or restored");
    OK(bosk_destroy(context->forest, bosk_self(context)));
    OK(bosk_set_integer(context->forest, BOSK_FOREST_BOARD, key("n"), 2));
}

WORLD_TEST(hooks_cannot_spoil_a_save_or_a_restore) {
    grow("Alive(A)");
    react("A:", try_to_save);
    EXPECT("new:Alive A:s");
    save(BOSK_ALL_TREES);
    const uint64_t hash = hash_of(BOSK_ALL_TREES);
    react("", meddle);
    EXPECT_RESTORE(open_saved(), "del:Alive new:Alive");
    ck_assert_uint_eq(hash_of(BOSK_ALL_TREES), hash);
}

static void end_it_all(bosk_context *context) {
    OK(bosk_forest_destroy(context->forest));
}

WORLD_TEST(the_forest_can_be_destroyed_during_a_restore) {
    grow("Alive(A)");
    save(BOSK_ALL_TREES);
    react("del:", end_it_all);
    ck_assert_str_eq(settle(bosk_restore(open_saved())), "del:Alive new:Alive del:Alive");
    ck_assert_int_eq(world.status, BOSK_FOREST_GONE);
}

WORLD_TEST(after_an_edit_a_run_that_is_gone_gives_back_its_token) {
    script("A", "r");
    grow("parallel(claim{key:'forest.n', tokens:2}(A) claim#kept{key:'forest.n', tokens:2}(A))");
    EXPECT("A:r A:r");
    save(BOSK_ALL_TREES);
    EXPECT_RESTORE(start_anew("parallel(B claim#kept{key:'forest.n', tokens:2}(A))"), "!A");
    ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{'n':1}");
    EXPECT("B:s A:s");
    ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{'n':0}");
}

WORLD_TEST(a_snapshot_that_does_not_suit_the_forest_is_refused) {
    grow("A");
    set_keys("{hp:'full'}");
    save(BOSK_ALL_TREES);
    bosk_snapshot *snapshot = start_anew("{keys:{hp:{type:'integer'}}} B");
    const uint64_t hash = hash_of(BOSK_ALL_TREES);
    EXPECT_ERROR(bosk_restore(snapshot), BOSK_WRONG_TYPE,
                 "tree 0 \"main\" cannot be restored: key \"hp\" holds the string");
    OK(try_load("C"));
    snapshot = open_saved();
    EXPECT_ERROR(bosk_restore(snapshot), BOSK_MISSING, "needs the blueprint \"main\"");
    ck_assert_uint_eq(hash_of(BOSK_ALL_TREES), hash);
    snapshot->blueprints->blueprint = world.blueprint;
    EXPECT_RESTORE(snapshot, "");
    EXPECT("C:s");
}

static bosk_status try_restore(uint32_t size) {
    bosk_snapshot *snapshot;
    bosk_status status = bosk_snapshot_open(world.forest, saved, size, &snapshot);
    if (status == BOSK_OK)
        settle(bosk_restore(snapshot));
    bosk_snapshot_close(snapshot);
    return status == BOSK_OK ? world.status : status;
}

WORLD_TEST(a_truncated_corrupt_or_foreign_snapshot_is_refused) {
    run_errand();
    save(BOSK_ALL_TREES);
    frames(1);
    const uint64_t hash = hash_of(BOSK_ALL_TREES);
    for (uint32_t size = 1; size < saved_size; size++)
        EXPECT_ERROR(try_restore(size), BOSK_BAD_SNAPSHOT, "cut short");
    EXPECT_ERROR(try_restore(saved_size + 1), BOSK_BAD_SNAPSHOT, "something after it");
    for (uint32_t at = 0; at < saved_size; at++) {
        saved[at] ^= 0x10;
        EXPECT_ERROR(try_restore(saved_size), BOSK_BAD_SNAPSHOT,
                     at < MAGIC_SIZE       ? "not a Bosk snapshot"
                     : at < MAGIC_SIZE + 4 ? "reads only up to 2"
                     : at < HEADER_SIZE    ? "was saved with"
                                           : "checksum");
        saved[at] ^= 0x10;
    }
    EXPECT_ERROR(try_restore(0), BOSK_BAD_SNAPSHOT, "not a Bosk snapshot");
    ck_assert_uint_eq(hash_of(BOSK_ALL_TREES), hash);
}

WORLD_TEST(damage_under_a_correct_checksum_is_refused_or_harmless) {
    run_errand();
    save(BOSK_ALL_TREES);
    const uint32_t end = saved_size - CHECKSUM_SIZE;
    int refusals = 0;
    for (uint32_t bit = 8 * HEADER_SIZE; bit < 8 * end; bit += 3) {
        const uint64_t hash = hash_of(BOSK_ALL_TREES);
        saved[bit / 8] ^= (uint8_t)(1 << bit % 8);
        for (uint32_t i = 0; i < CHECKSUM_SIZE; i++)
            saved[end + i] = (uint8_t)(checksum_of(saved, end) >> 8 * i);
        if (try_restore(saved_size) != BOSK_OK) {
            ck_assert_uint_eq(hash_of(BOSK_ALL_TREES), hash);
            refusals++;
        }
        frames(2);
        saved[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    ck_assert_int_gt(refusals, 100);
}

WORLD_TEST(a_signal_that_another_thread_has_posted_is_saved) {
    grow("sequence(wait_signal{signal:'s'} A)");
    EXPECT("-");
    OK(bosk_post_signal(world.forest, world.tree, key("s"), NULL));
    save(BOSK_ALL_TREES);
    EXPECT_RESTORE(start_anew("sequence(wait_signal{signal:'s'} A)"), "");
    EXPECT("A:s");
}

WORLD_TEST(the_hash_shows_any_difference_and_only_that) {
    grow("sequence(limit{times:2}(A) wait{seconds:2, spread:1})");
    const bosk_tree twin = spawn();
    const uint64_t first = hash_of(BOSK_ALL_TREES);
    const uint64_t twins = hash_of(twin);
    key("a name that nothing has");
    OK(try_load("B"));
    ck_assert_uint_eq(hash_of(BOSK_ALL_TREES), first);
    set_keys("{hp:1}");
    ck_assert_uint_ne(hash_of(BOSK_ALL_TREES), first);
    ck_assert_uint_eq(hash_of(twin), twins);
    frames(1);
    ck_assert_uint_ne(hash_of(twin), twins);
}

static bosk_checkpoint *checkpoint(void) {
    bosk_checkpoint *made;
    OK(bosk_checkpoint_create(world.forest, &made));
    settle(bosk_checkpoint_save(made));
    OK(world.status);
    return made;
}

WORLD_TEST(a_rollback_calls_only_the_hooks_that_it_must) {
    script("A", "r");
    script("S", "r");
    grow("Alive#old(A)");
    const bosk_tree doomed = world.tree;
    grow("Alive#stays(parallel(A S))");
    frames(1);
    bosk_checkpoint *then = checkpoint();
    grow("Alive#young(A)");
    settle(bosk_destroy(world.forest, doomed));
    frames(1);
    ck_assert_str_eq(settle(bosk_roll_back(then)),
                     "!S/rollback !A/destroy !young/destroy del:young new:old load:S");
    ck_assert_int_eq(bosk_play(world.forest, world.tree), BOSK_STALE);
    ck_assert_uint_eq(bosk_next_tree(world.forest, 0), doomed);
    ck_assert_uint_eq(spawn(), world.tree);
}

WORLD_TEST(a_warm_rollback_allocates_nothing) {
    const bosk_board board = run_errand();
    bosk_checkpoint *then = checkpoint();
    long allocations = 0;
    for (int round = 0; round < 3; round++) {
        allocations = world.heap.allocations;
        settle(bosk_checkpoint_save(then));
        OK(bosk_set_string(world.forest, board, key("news"), "a string"));
        OK(bosk_set_string(world.forest, world.tree, key("loose"), "and another, which is longer"));
        send_signal(world.tree, "s", round);
        spawn();
        frames(3);
        settle(bosk_roll_back(then));
        OK(world.status);
    }
    ck_assert_int_eq(world.heap.allocations, allocations);
    ck_assert_str_eq(keys_on(board), "{'seen':2}");
}

WORLD_TEST(a_checkpoint_outlives_new_blueprints_but_not_a_reload) {
    bosk_checkpoint *then;
    OK(bosk_checkpoint_create(world.forest, &then));
    EXPECT_ERROR(bosk_roll_back(then), BOSK_BAD_ARGUMENT, "empty");
    grow("A");
    const bosk_blueprint first = world.blueprint;
    OK(bosk_checkpoint_save(then));
    grow("{keys:{n:{scope:'forest', default:1}}} script{code:'n += 1'}");
    frames(1);
    settle(bosk_roll_back(then));
    ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{'n':1}");
    settle(try_reload(first, "B"));
    EXPECT_ERROR(bosk_roll_back(then), BOSK_STALE, "reloaded or destroyed");
    OK(bosk_checkpoint_destroy(then));
}

WORLD_TEST(a_traced_tree_is_stated_again) {
    script("A", "r");
    grow("sequence(B A)");
    OK(bosk_start_tracing(world.forest, &(bosk_trace_def){.buffered = 1}));
    OK(bosk_trace(world.forest, world.tree));
    bosk_checkpoint *then = checkpoint();
    frames(1);
    settle(bosk_roll_back(then));
    EXPECT("B:s A:r");
    uint32_t size;
    const char *text;
    OK(bosk_read_trace(world.forest, &text, &size));
    ASSERT_CONTAINS(text, "\"why\":\"restore\"");
    OK(bosk_stop_tracing(world.forest));
    settle(bosk_roll_back(then));
    EXPECT("B:s A:r");
}

WORLD_TEST(going_back_drops_what_was_posted_since) {
    grow("sequence(wait_signal{signal:'hit'} A)");
    bosk_checkpoint *before = checkpoint();
    OK(bosk_post_signal(world.forest, world.tree, key("hit"), NULL));
    settle(bosk_roll_back(before));
    EXPECT("-");
}

WORLD_TEST(a_blueprint_without_trees_is_no_desync) {
    const char *const counter = "script{code:'forest.n := number(forest.n, 0) + 1'}";
    OK(try_load("wait_until{if:'forest.n < 0'}"));
    grow(counter);
    save(BOSK_ALL_TREES);
    frames(1);
    const uint64_t hash = hash_of(BOSK_ALL_TREES);
    settle(bosk_restore(start_anew(counter)));
    frames(1);
    ck_assert_uint_eq(hash_of(BOSK_ALL_TREES), hash);
}

WORLD_SUITE(snapshot_snapshot, a_forest_goes_on_in_another_process,
            a_snapshot_of_version_1_is_still_restored,
            one_tree_comes_back_as_a_new_one_or_in_place_of_another,
            one_tree_needs_a_board_for_the_one_that_it_had,
            a_node_saves_and_loads_its_own_state_even_across_an_edit, a_node_can_ask_to_start_again,
            state_that_cannot_be_saved_is_an_error, hooks_cannot_spoil_a_save_or_a_restore,
            the_forest_can_be_destroyed_during_a_restore,
            after_an_edit_a_run_that_is_gone_gives_back_its_token,
            a_snapshot_that_does_not_suit_the_forest_is_refused,
            a_truncated_corrupt_or_foreign_snapshot_is_refused,
            damage_under_a_correct_checksum_is_refused_or_harmless,
            a_signal_that_another_thread_has_posted_is_saved,
            the_hash_shows_any_difference_and_only_that,
            a_rollback_calls_only_the_hooks_that_it_must, a_warm_rollback_allocates_nothing,
            a_checkpoint_outlives_new_blueprints_but_not_a_reload, a_traced_tree_is_stated_again,
            going_back_drops_what_was_posted_since, a_blueprint_without_trees_is_no_desync)
