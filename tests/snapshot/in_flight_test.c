/* What a restore or a rollback does with tickets, claims and the host's own state, and what it
 * costs to have a long history. */
#include "support/saving.h"

#include <stdio.h>
#include <stdlib.h>

static bosk_checkpoint *checkpoint_now(void) {
    bosk_checkpoint *checkpoint;
    OK(bosk_checkpoint_create(world.forest, &checkpoint));
    settle(bosk_checkpoint_save(checkpoint));
    OK(world.status);
    return checkpoint;
}

static void roll_back(bosk_checkpoint *checkpoint) {
    settle(bosk_roll_back(checkpoint));
    OK(world.status);
}

static bosk_status complete(bosk_ticket ticket) {
    return bosk_complete(world.forest, &ticket, BOSK_SUCCESS);
}

WORLD_TEST(a_ticket_from_an_abandoned_timeline_is_stale) {
    script("A", "w");
    grow("sequence(A B)");
    bosk_checkpoint *checkpoint = checkpoint_now();
    save(BOSK_ALL_TREES);
    EXPECT("A:w");
    const uint64_t hash = hash_of(BOSK_ALL_TREES);
    for (int restores = 0; restores < 2; restores++) {
        const bosk_ticket abandoned = world.ticket;
        if (restores)
            settle(bosk_restore(open_saved()));
        else
            roll_back(checkpoint);
        EXPECT("A:w");
        ck_assert_int_eq(complete(abandoned), BOSK_STALE);
        ck_assert_uint_eq(hash_of(BOSK_ALL_TREES), hash);
    }
    OK(complete(world.ticket));
    EXPECT("B:s");
}

WORLD_TEST(a_ticket_of_the_game_before_does_not_complete_a_run_of_the_loaded_one) {
    script("A", "w");
    grow("sequence(A B)");
    EXPECT("A:w");
    save(BOSK_ALL_TREES);
    bosk_snapshot *snapshot = start_anew("sequence(A B)");
    script("A", "w");
    spawn();
    EXPECT("A:w");
    EXPECT_RESTORE(snapshot, "!A/destroy");
    ck_assert_int_eq(complete(world.ticket), BOSK_STALE);
    EXPECT("A:w | -");
    OK(complete(world.ticket));
}

WORLD_TEST(a_ticket_completes_only_its_own_node) {
    script("B", "w");
    grow("sequence(A B)");
    EXPECT("A:s B:w");
    ck_assert_int_eq(complete((bosk_ticket){world.tree, 2, world.ticket.serial}), BOSK_STALE);
    OK(complete(world.ticket));
}

static int requests;

static bosk_answer ask(bosk_context *context) {
    requests += context->call->starting || bosk_must_ask_again(context);
    return bosk_await(context, &world.ticket);
}

static void grow_asking(uint32_t flags, const char *notation) {
    requests = 0;
    OK(bosk_register(world.forest, &(bosk_type_def){"Ask", .flags = flags, .on_step = ask}));
    grow(notation);
}

WORLD_TEST(a_run_whose_reply_may_be_gone_asks_again) {
    grow_asking(0, "sequence(parallel(Ask wait{seconds:1}) B)");
    frames(3);
    const bosk_ticket first = world.ticket;
    bosk_checkpoint *checkpoint = checkpoint_now();
    OK(bosk_post_completion(world.forest, &first, BOSK_SUCCESS));
    roll_back(checkpoint);
    EXPECT("- | -");
    ck_assert_int_eq(requests, 2);
    OK(bosk_complete(world.forest, &first, BOSK_REPEAT));
    EXPECT("-");
    ck_assert_int_eq(requests, 2);
    /* A request that outlasts the time between rollbacks must still be able to end. */
    OK(complete(first));
    EXPECT("B:s");
}

WORLD_TEST(a_type_whose_requests_are_replayed_gets_the_same_tickets_and_no_extra_call) {
    grow_asking(BOSK_REPLAYS_REQUESTS, "if_else{if:'shop'}(Ask Ask)");
    bosk_checkpoint *start = checkpoint_now();
    frames(1);
    const bosk_ticket first = world.ticket;
    roll_back(start);
    frames(1);
    ck_assert_mem_eq(&first, &world.ticket, sizeof first);
    save(BOSK_ALL_TREES);
    settle(bosk_restore(open_saved()));
    frames(2);
    ck_assert_int_eq(requests, 2);
    OK(complete(first));
    roll_back(start);
    set_keys("{shop:true}");
    frames(1);
    ck_assert_int_eq(complete(first), BOSK_STALE);
}

WORLD_TEST(one_tree_takes_its_claim_again_or_waits_for_it) {
    script("A", "r");
    grow("claim{key:'forest.door', wait:true}(sequence(B A))");
    EXPECT("B:s A:r");
    save(world.tree);
    EXPECT_COMMAND(bosk_destroy, "!A/destroy");
    EXPECT_RESTORE(open_saved(), "");
    ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{'door':1}");
    EXPECT("A:r");

    const bosk_tree holder = world.tree;
    EXPECT_RESTORE(open_saved(), "!A");
    ck_assert_str_eq(account(), "restarts:claim");
    EXPECT("A:r | A:r");
    save(world.tree);
    EXPECT_COMMAND(bosk_destroy, "");
    EXPECT_RESTORE(open_saved(), "");
    settle(bosk_destroy(world.forest, holder));
    EXPECT("B:s A:r");
    ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{'door':1}");
}

struct half {
    int32_t count;
    char *buffer;
};

static char buffers[8];
static int buffers_made;
static struct half seen[2];

static void describe_half(bosk_state *state) {
    bosk_field(state, BOSK_FIELD_32, &((struct half *)state->data)->count);
}

static void make_buffer(bosk_context *context) {
    ((struct half *)bosk_lasting_state(context))->buffer = &buffers[buffers_made++];
}

static bosk_answer count_halves(bosk_context *context) {
    struct half *halves[] = {bosk_run_state(context), bosk_lasting_state(context)};
    for (int i = 0; i < 2; i++) {
        halves[i]->count++;
        seen[i] = *halves[i];
    }
    halves[0]->buffer = buffers;
    halves[1]->buffer += halves[1]->count == 2 ? 4 : 0; /* The buffer has grown, and moved. */
    return BOSK_REPEAT;
}

WORLD_TEST(what_a_type_does_not_describe_never_comes_from_the_past) {
    buffers_made = 0;
    OK(bosk_register(world.forest,
                     &(bosk_type_def){"Half", .run_state_size = sizeof(struct half),
                                      .lasting_state_size = sizeof(struct half),
                                      .describe_run = describe_half,
                                      .describe_lasting = describe_half, .on_step = count_halves,
                                      .on_construct = make_buffer}));
    grow("Half");
    frames(1);
    bosk_checkpoint *checkpoint = checkpoint_now();
    save(BOSK_ALL_TREES);
    frames(2);
    char *const expected[] = {&buffers[4], &buffers[1], &buffers[2]};
    for (int way = 0; way < 3; way++) {
        if (way > 0)
            settle(bosk_destroy(world.forest, world.tree));
        settle(way < 2 ? bosk_roll_back(checkpoint) : bosk_restore(open_saved()));
        frames(1);
        ck_assert(seen[0].count == 2 && seen[1].count == 2);
        ck_assert_ptr_null(seen[0].buffer);
        ck_assert_ptr_eq(seen[1].buffer, expected[way]);
    }
}

static int64_t depth;

static void save_depth(bosk_context *context) {
    OK(bosk_save_bytes(context, &depth, sizeof depth));
}

WORLD_TEST(the_hash_covers_what_on_save_gives_and_the_use_of_workers) {
    grow("S");
    react("save:", save_depth);
    save(BOSK_ALL_TREES);
    const uint64_t hash = hash_of(BOSK_ALL_TREES);
    ck_assert_uint_eq(hash_of(BOSK_ALL_TREES), hash);
    depth++;
    ck_assert_uint_ne(hash_of(BOSK_ALL_TREES), hash);
    depth--;
    OK(bosk_set_workers(world.forest, &(bosk_workers_def){.count = 1}));
    ck_assert_uint_ne(hash_of(BOSK_ALL_TREES), hash);
    uint32_t size;
    ck_assert_mem_eq(bosk_saved_bytes(world.forest, &size), saved, saved_size);
}

static void foretell_or_end(bosk_context *context) {
    if (context->call->hook == BOSK_ON_SAVE) {
        OK(bosk_save_loss(context, BOSK_RUN_ENDS, "it waits for a thread"));
        save_depth(context);
        EXPECT_ERROR(bosk_save_loss(context, BOSK_RUN_ENDS, ""), BOSK_BAD_ARGUMENT,
                     "before all else");
    } else {
        OK(bosk_end_run(context));
    }
}

WORLD_TEST(a_run_that_cannot_be_carried_on_ends_as_interrupted_and_is_in_the_account) {
    for (int foretells = 0; foretells < 2; foretells++) {
        script("S", "r");
        grow("selector(S B)");
        EXPECT("S:r");
        react(foretells ? "save:" : "load:", foretell_or_end);
        save(BOSK_ALL_TREES);
        bosk_snapshot *snapshot = start_anew("selector(S B)");
        OK(bosk_account_for_restore(snapshot));
        ck_assert_str_eq(account(), foretells ? "ends:S" : "");
        react("load:", foretell_or_end);
        EXPECT_RESTORE(snapshot, "load:S !S");
        ck_assert_str_eq(account(), "ends:S");
        EXPECT("B:s");
        reopen_world();
    }
}

WORLD_TEST(a_host_sees_what_its_nodes_saved_before_it_restores) {
    script("S", "r");
    grow("sequence(S A)");
    EXPECT("S:r");
    depth = 42;
    react("save:", save_depth);
    save(BOSK_ALL_TREES);
    bosk_snapshot *snapshot = start_anew("force_success(sequence(S A))");
    OK(bosk_account_for_restore(snapshot));
    uint32_t count;
    const bosk_saved_node *node = bosk_get_saved_nodes(world.forest, &count);
    ck_assert_uint_eq(count, 1);
    ck_assert_str_eq(node->name, "S");
    ck_assert(node->tree == 0 && node->node == 2 && node->is_suspended);
    ck_assert_uint_eq(node->type, bosk_find_type(world.forest, "S"));
    ck_assert_uint_eq(node->size, sizeof depth);
    ck_assert_mem_eq(node->bytes, &depth, sizeof depth);
    EXPECT_RESTORE(snapshot, "load:S");
    bosk_get_saved_nodes(world.forest, &count);
    ck_assert_uint_eq(count, 0);
}

static bosk_snapshot *open_last_save(void) {
    const void *bytes = bosk_saved_bytes(world.forest, &saved_size);
    memcpy(saved, bytes, saved_size);
    return open_saved();
}

WORLD_TEST(a_host_saves_a_record_of_its_own) {
    grow("S");
    const uint64_t handles[] = {0, 77, 77};
    settle(bosk_save_with(world.forest, BOSK_ALL_TREES, &(bosk_host_record){"own", handles, 3, 3}));
    OK(world.status);
    bosk_snapshot *snapshot = open_last_save();
    ck_assert_uint_eq(snapshot->host_size, 3);
    ck_assert_mem_eq(snapshot->host_bytes, "own", 3);
    ck_assert(snapshot->handle_count == 1 && snapshot->handles->saved == 77);
    EXPECT_RESTORE(snapshot, "load:S");
    save(BOSK_ALL_TREES);
    ck_assert_uint_eq(open_saved()->host_size, 0);
    EXPECT_ERROR(bosk_save_with(world.forest, world.tree, &(bosk_host_record){.size = 1}),
                 BOSK_BAD_ARGUMENT, "NULL");
}

static int record_hooks;

static void count_record_hook(bosk_context *context) {
    (void)context;
    record_hooks++;
}

WORLD_TEST(a_type_that_its_host_copies_has_hooks_only_in_snapshots) {
    OK(bosk_register(world.forest,
                     &(bosk_type_def){"Own", .flags = BOSK_HOST_COPIES, .on_step = ask,
                                      .on_save = count_record_hook, .on_load = count_record_hook}));
    record_hooks = 0;
    grow("sequence(Own S)");
    bosk_checkpoint *checkpoint = checkpoint_now();
    hash_of(BOSK_ALL_TREES);
    ck_assert_str_eq(settle(bosk_roll_back(checkpoint)), "load:S");
    ck_assert_int_eq(record_hooks, 0);
    save(BOSK_ALL_TREES);
    hash_of(BOSK_ALL_TREES);
    EXPECT_RESTORE(open_saved(), "load:S");
    ck_assert_int_eq(record_hooks, 2);
}

WORLD_TEST(a_clock_that_is_scaled_past_its_limit_goes_on_and_can_be_restored) {
    grow("sequence(wait{seconds:1} A)");
    OK(bosk_set_time_scale(world.forest, world.tree, BOSK_MAX_SCALE));
    settle(bosk_update(world.forest, 3600));
    EXPECT("A:s | - | A:s");
    OK(bosk_set_time_scale(world.forest, world.tree, 1));
    EXPECT("-");
    save(BOSK_ALL_TREES);
    EXPECT_RESTORE(start_anew("sequence(wait{seconds:1} A)"), "");
    EXPECT("A:s | - | A:s");
}

WORLD_TEST(removed_keys_leave_nothing_in_memory_or_in_a_save) {
    grow("A");
    bosk_key keys[2000];
    for (int i = 0; i < 2000; i++) {
        char name[16];
        snprintf(name, sizeof name, "key %d", i);
        keys[i] = key(name);
    }
    const bosk_board boards[] = {world.tree, BOSK_FOREST_BOARD};
    save(BOSK_ALL_TREES);
    const uint32_t size = saved_size;
    const long blocks = (long)world.heap.live_blocks;
    for (int i = 0; i < 4000; i++)
        bosk_set_integer(world.forest, boards[i % 2], keys[i / 2], 1);
    ck_assert_int_gt(world.heap.live_blocks, blocks + 4000);
    OK(bosk_clear(world.forest, boards[0]));
    OK(bosk_clear(world.forest, boards[1]));
    ck_assert_int_lt(world.heap.live_blocks, blocks + 200);
    save(BOSK_ALL_TREES);
    ck_assert_uint_eq(saved_size, size);
}

WORLD_TEST(variants_that_nothing_uses_are_freed_but_a_checkpoint_keeps_its_own) {
    bosk_blueprint orders[12];
    for (int i = 0; i < 12; i++) {
        OK(try_load(i == 0 ? "A" : "B"));
        orders[i] = world.blueprint;
    }
    grow("sequence(subtree{override:'a'} subtree{override:'b'} subtree{override:'c'})");
    settle(bosk_override(world.forest, world.tree, "a", orders[0]));
    bosk_checkpoint *checkpoint = checkpoint_now();
    long most_early = 0;
    for (int i = 0; i < 11 * 11 * 11; i++) {
        settle(bosk_override(world.forest, world.tree, "a", orders[1 + i % 11]));
        settle(bosk_override(world.forest, world.tree, "b", orders[1 + i / 11 % 11]));
        settle(bosk_override(world.forest, world.tree, "c", orders[1 + i / 121]));
        if (i < 300 && (long)world.heap.live_blocks > most_early)
            most_early = (long)world.heap.live_blocks;
    }
    ck_assert_int_lt(world.heap.live_blocks, most_early * 5 / 4);
    roll_back(checkpoint);
    EXPECT("A:s");
}

WORLD_SUITE(snapshot_in_flight, a_ticket_from_an_abandoned_timeline_is_stale,
            a_ticket_of_the_game_before_does_not_complete_a_run_of_the_loaded_one,
            a_ticket_completes_only_its_own_node, a_run_whose_reply_may_be_gone_asks_again,
            a_type_whose_requests_are_replayed_gets_the_same_tickets_and_no_extra_call,
            one_tree_takes_its_claim_again_or_waits_for_it,
            what_a_type_does_not_describe_never_comes_from_the_past,
            the_hash_covers_what_on_save_gives_and_the_use_of_workers,
            a_run_that_cannot_be_carried_on_ends_as_interrupted_and_is_in_the_account,
            a_host_sees_what_its_nodes_saved_before_it_restores, a_host_saves_a_record_of_its_own,
            a_type_that_its_host_copies_has_hooks_only_in_snapshots,
            a_clock_that_is_scaled_past_its_limit_goes_on_and_can_be_restored,
            removed_keys_leave_nothing_in_memory_or_in_a_save,
            variants_that_nothing_uses_are_freed_but_a_checkpoint_keeps_its_own)
