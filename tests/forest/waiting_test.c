/* Overrides that wait for the clean-ups of the branches that they displace. */
#include "support/saving.h"

#define SLOT "subtree{tree:'idle', override:'job'}"
#define IDLE "; idle = H(finally(A sequence(B C)))"
#define HAULER "G(" SLOT ")" IDLE

static bosk_blueprint order;

/* A and E run for ever, and B takes two frames. The order is E. */
static void load_order(void) {
    script("A", "r");
    script("B", "rs");
    script("E", "r");
    OK(try_load("E"));
    order = world.blueprint;
}

static void begin(const char *notation, const char *first_frame) {
    load_order();
    grow(notation);
    EXPECT(first_frame);
}

#define EXPECT_OVERRIDE(blueprint, expected) \
    do { \
        ck_assert_str_eq(settle(bosk_override(world.forest, world.tree, "job", blueprint)), \
                         expected); \
        OK(world.status); \
    } while (0)

static void give_order(void) {
    begin(HAULER, "G:s H:s A:r");
    EXPECT_OVERRIDE(order, "!A");
    EXPECT("B:r");
}

WORLD_TEST(a_displaced_branch_closes_first_with_its_ancestors_open) {
    give_order();
    EXPECT_OVERRIDE(order, "");
    EXPECT("B:s C:s !H | E:r | E:r");
    EXPECT_OVERRIDE(0, "!E");
    ck_assert_uint_eq(tree_info().blueprint, world.blueprint);
}

WORLD_TEST(an_action_that_is_not_ready_delays_the_removal_of_its_override) {
    script("L", "r");
    script("L~", "rs");
    begin("subtree{tree:'idle', override:'job'}; idle = A", "A:r");
    OK(try_load("L"));
    EXPECT_OVERRIDE(world.blueprint, "!A");
    EXPECT("L:r");
    EXPECT_OVERRIDE(0, "");
    EXPECT("L~r | L~s !L L. | A:r");
}

WORLD_TEST(the_last_override_counts_and_one_that_is_taken_back_restarts_the_slot) {
    give_order();
    EXPECT_OVERRIDE(0, "");
    EXPECT("B:s C:s !H H:s A:r");
    EXPECT_OVERRIDE(order, "!A");
    OK(try_load("D"));
    script("D", "r");
    EXPECT_OVERRIDE(world.blueprint, "");
    EXPECT("B:r | B:s C:s !H | D:r");
}

WORLD_TEST(slots_close_side_by_side_and_once_while_the_rest_runs_on) {
    script("D", "r");
    script("L", "r");
    script("L~", "s");
    begin(
        "parallel(subtree{tree:'quick', override:'job'} subtree{tree:'brief', override:'job'} " SLOT
        " D); quick = finally(A C); brief = L" IDLE,
        "A:r L:r H:s A:r D:r");
    EXPECT_OVERRIDE(order, "!A !A");
    EXPECT("C:s L~s B:r D:r");
    const uint64_t hash = hash_of(world.tree);
    save(world.tree);
    bosk_snapshot *snapshot = open_saved();
    snapshot->trees->tree = world.tree;
    settle(bosk_restore(snapshot));
    OK(world.status);
    ck_assert(hash_of(world.tree) == hash);
    EXPECT("B:s C:s D:r !L L. !H | E:r E:r E:r D:r");
}

WORLD_TEST(a_slot_with_restart_closes_the_whole_tree) {
    begin("G(selector(subtree{override:'job', restart:true} finally(A B)))", "G:s A:r");
    EXPECT_OVERRIDE(order, "!A");
    EXPECT("B:r | B:s !G | G:s E:r");
}

WORLD_TEST(an_abort_from_above_does_not_enter_the_old_tree_again) {
    begin("selector(guard{if:'alarm', abort:'lower'}(X) " SLOT ")" IDLE, "H:s A:r");
    script("X", "f");
    EXPECT_OVERRIDE(order, "!A");
    set_keys("{alarm:true}");
    EXPECT("B:r | B:s C:s !H | X:f E:r");
}

WORLD_TEST(an_override_waits_for_a_clean_up_that_has_begun_until_its_timeout) {
    script("D", "z");
    begin(SLOT "; idle = finally{timeout:2}(C D)", "C:s D:z");
    EXPECT_OVERRIDE(order, "");
    EXPECT("- | !D | E:r");
    EXPECT_MESSAGE("its clean-up did not end in time");
}

static void order_self(bosk_context *context) {
    OK(bosk_override(context->forest, bosk_self(context), "job", order));
}

WORLD_TEST(a_body_can_override_its_own_slot) {
    begin(HAULER, "G:s H:s A:r");
    react("A:r", order_self);
    EXPECT("A:r !A | B:r | B:s C:s !H | E:r");
}

WORLD_TEST(pause_prolongs_the_wait_and_stop_ends_it) {
    begin(HAULER, "G:s H:s A:r");
    settle(bosk_pause(world.forest, world.tree));
    EXPECT_OVERRIDE(order, "!A");
    EXPECT("- | -");
    settle(bosk_play(world.forest, world.tree));
    EXPECT("B:r");
    EXPECT_COMMAND(bosk_stop, "!B/stop !H/stop !G/stop");
    EXPECT_COMMAND(bosk_play, "");
    EXPECT("G:s E:r");
}

WORLD_TEST(a_waiting_override_is_rolled_back_and_hashed) {
    bosk_checkpoint *checkpoint;
    give_order();
    const uint64_t hash = hash_of(world.tree);
    OK(bosk_checkpoint_create(world.forest, &checkpoint));
    settle(bosk_checkpoint_save(checkpoint));
    OK(try_load("D"));
    EXPECT_OVERRIDE(world.blueprint, "");
    ck_assert(hash_of(world.tree) != hash);
    EXPECT("B:s C:s !H");
    settle(bosk_roll_back(checkpoint));
    ck_assert(hash_of(world.tree) == hash);
    script("B", "s");
    EXPECT("B:s C:s !H | E:r");
}

static void restore_anew(const char *notation) {
    save(world.tree);
    reopen_world();
    load_order();
    OK(try_load(notation));
    bosk_snapshot *snapshot = open_saved();
    snapshot->blueprints[snapshot->trees->blueprint].blueprint = world.blueprint;
    settle(bosk_restore(snapshot));
    OK(world.status);
    world.tree = snapshot->trees->tree;
}

WORLD_TEST(a_waiting_override_is_saved) {
    give_order();
    const uint64_t hash = hash_of(world.tree);
    restore_anew(HAULER);
    ck_assert(hash_of(world.tree) == hash);
    EXPECT("B:r | B:s C:s !H | E:r");
}

WORLD_TEST(a_patch_that_removes_the_clean_up_ends_the_wait) {
    begin(SLOT "; idle = finally(A B)", "A:r");
    EXPECT_OVERRIDE(order, "!A");
    restore_anew(SLOT "; idle = A");
    EXPECT("E:r");
}

WORLD_TEST(a_reload_keeps_the_wait_unless_it_removes_the_clean_up) {
    give_order();
    settle(try_reload(world.blueprint, "G(sequence(" SLOT " D))" IDLE));
    EXPECT("B:s C:s !H | E:r");
    EXPECT_OVERRIDE(0, "!E");
    EXPECT("H:s A:r");
    EXPECT_OVERRIDE(order, "!A");
    settle(try_reload(world.blueprint, "G(sequence(" SLOT " D)); idle = A"));
    EXPECT("E:r");
}

WORLD_TEST(a_reload_without_an_edit_does_not_wake_a_closing_branch) {
    script("D", "z");
    begin(SLOT "; idle = finally(A D)", "A:r");
    EXPECT_OVERRIDE(order, "!A");
    EXPECT("D:z");
    const uint64_t hash = hash_of(world.tree);
    settle(try_reload(world.blueprint, SLOT "; idle = finally(A D)"));
    ck_assert(hash_of(world.tree) == hash);
}

WORLD_TEST(a_branch_closes_for_an_override_on_a_worker) {
    load_order();
    OK(bosk_set_workers(world.forest, &(bosk_workers_def){.count = 1}));
    OK(try_load("wait{seconds:99}"));
    order = world.blueprint;
    grow("subtree{tree:'idle', override:'job', share:true}; "
         "idle = finally(run_forever sequence(wait{seconds:1} script{code:'put := true'}))");
    frames(1);
    EXPECT_OVERRIDE(order, "");
    const bosk_blueprint waiting = tree_info().blueprint;
    frames(2);
    EXPECT_KEYS("{'put':true}");
    ck_assert_uint_ne(tree_info().blueprint, waiting);
}

WORLD_SUITE(forest_waiting, a_displaced_branch_closes_first_with_its_ancestors_open,
            an_action_that_is_not_ready_delays_the_removal_of_its_override,
            the_last_override_counts_and_one_that_is_taken_back_restarts_the_slot,
            slots_close_side_by_side_and_once_while_the_rest_runs_on,
            a_slot_with_restart_closes_the_whole_tree,
            an_abort_from_above_does_not_enter_the_old_tree_again,
            an_override_waits_for_a_clean_up_that_has_begun_until_its_timeout,
            a_body_can_override_its_own_slot, pause_prolongs_the_wait_and_stop_ends_it,
            a_waiting_override_is_rolled_back_and_hashed, a_waiting_override_is_saved,
            a_patch_that_removes_the_clean_up_ends_the_wait,
            a_reload_keeps_the_wait_unless_it_removes_the_clean_up,
            a_reload_without_an_edit_does_not_wake_a_closing_branch,
            a_branch_closes_for_an_override_on_a_worker)
