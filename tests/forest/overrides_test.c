/* Swapping the subtree in a slot of a live tree. */
#include "support/world.h"

static bosk_blueprint compile(const char *notation) {
    OK(try_load(notation));
    return world.blueprint;
}

#define EXPECT_OVERRIDE(slot, blueprint, expected) \
    do { \
        ck_assert_str_eq(settle(bosk_override(world.forest, world.tree, slot, blueprint)), \
                         expected); \
        OK(world.status); \
    } while (0)

WORLD_TEST(a_running_slot_is_swapped_and_restored_in_one_tree_alone) {
    script("B", "r");
    script("C", "r");
    bosk_blueprint orders = compile("Alive#new(sequence(D C))");
    grow("G(sequence(A subtree{tree:'idle', override:'job'})); idle = Alive#old(B)");
    spawn();
    frames(1);
    EXPECT_OVERRIDE("job", orders, "!B !old del:old new:new");
    EXPECT("D:s C:r B:r");
    EXPECT_OVERRIDE("job", orders, "");
    EXPECT("C:r B:r");
    EXPECT_OVERRIDE("job", 0, "!C !new del:new new:old");
    ck_assert_uint_eq(tree_info().blueprint, world.blueprint);
    script("B", "s");
    EXPECT("B:s G=s B:s G=s");
}

WORLD_TEST(the_rest_of_the_tree_keeps_its_place_timers_tickets_state_and_keys) {
    script("A", "w");
    script("C", "r");
    bosk_blueprint orders =
        compile("{keys:{extra:{default:'e'}}} parallel(sequence(script{code:'hp += 1'} B) C C)");
    grow("{keys:{hp:{default:1}}} parallel(subtree{override:'job', share:true, tree:'idle'} "
         "sequence(script{code:'node.n := name := `Ada`'} timeout{seconds:3}(run_forever)) "
         "sequence(A D) "
         "selector(guard{if:'alarm', abort:'lower'}(E) run_forever)); idle = run_forever");
    set_keys("{loose:[1]}");
    EXPECT("A:w");
    EXPECT_OVERRIDE("job", orders, "");
    OK(bosk_complete(world.forest, &world.ticket, BOSK_SUCCESS));
    set_keys("{alarm:true}");
    EXPECT("B:s C:r C:r D:s E:s | C:r C:r | C:r C:r !C !C");
    EXPECT_OVERRIDE("job", 0, "");
    EXPECT_KEYS("{'hp':2,'name':'Ada','alarm':true,'extra':'e','loose':[1]}");
}

WORLD_TEST(an_empty_slot_fails_and_an_idle_one_changes_quietly) {
    script("B", "rs");
    bosk_blueprint orders = compile("A");
    grow("selector(subtree{override:'job'} B)");
    EXPECT("B:r");
    EXPECT_OVERRIDE("job", orders, "");
    EXPECT("B:s | A:s");
    EXPECT_OVERRIDE("job", 0, "");
    EXPECT("B:r");
}

static bosk_blueprint outer, inner;

static void override_twice(bosk_context *context) {
    OK(bosk_override(context->forest, bosk_self(context), "job", outer));
    OK(bosk_override(context->forest, bosk_self(context), "detail", inner));
    world.trigger = NULL;
}

WORLD_TEST(overrides_nest_and_can_be_given_from_a_hook) {
    outer = compile("sequence(C subtree{override:'detail'} subtree{override:'job'})");
    inner = compile("D");
    grow("sequence(A subtree{override:'job', tree:'idle'}); idle = B");
    react("A:s", override_twice);
    EXPECT("A:s | C:s D:s | A:s C:s D:s");
}

WORLD_TEST(a_paused_tree_stays_paused) {
    script("B", "r");
    bosk_blueprint orders = compile("A");
    grow("subtree{override:'job', tree:'idle'}; idle = B");
    EXPECT("B:r");
    EXPECT_COMMAND(bosk_pause, "!B/pause");
    EXPECT_OVERRIDE("job", orders, "!B");
    EXPECT("-");
    EXPECT_COMMAND(bosk_play, "");
    EXPECT("A:s");
}

WORLD_TEST(swapping_again_compiles_and_allocates_nothing) {
    bosk_blueprint orders = compile("A");
    grow("{keys:{name:{default:'Ada'}}} subtree{override:'job'}");
    long before = 0;
    for (int round = 0; round < 3; round++) {
        before = world.heap.allocations;
        EXPECT_OVERRIDE("job", orders, "");
        EXPECT_OVERRIDE("job", 0, "");
    }
    ck_assert_int_eq(world.heap.allocations, before);
}

WORLD_TEST(nodes_can_be_matched_across_variants) {
    bosk_blueprint orders = compile("G(A)");
    grow("sequence(subtree{override:'job'} B)");
    EXPECT_OVERRIDE("job", orders, "");
    uint32_t indices[5];
    OK(bosk_match_nodes(world.forest, world.blueprint, tree_info().blueprint, indices));
    ck_assert(indices[2] == 2 && indices[3] == BOSK_NONE && indices[4] == 5);
}

WORLD_TEST(mistakes_are_refused_and_blueprints_in_use_are_kept) {
    bosk_blueprint typed = compile("{keys:{hp:{type:'string'}}} A");
    bosk_blueprint orders = compile("A");
    grow("{keys:{hp:{type:'number'}}} subtree{override:'job', share:true}");
    EXPECT_ERROR(bosk_override(world.forest, world.tree, "jbo", orders), BOSK_BAD_ARGUMENT,
                 "did you mean \"job\"?");
    EXPECT_ERROR(bosk_override(world.forest, world.tree, "job", typed), BOSK_BAD_FILE,
                 "with its overrides");
    EXPECT_OVERRIDE("job", orders, "");
    EXPECT_ERROR(bosk_override(world.forest, world.tree, "job", tree_info().blueprint),
                 BOSK_BAD_ARGUMENT, "as it was compiled");
    EXPECT_ERROR(bosk_blueprint_destroy(world.forest, orders), BOSK_BUSY, "1 live tree");
    EXPECT_ERROR(bosk_blueprint_destroy(world.forest, world.blueprint), BOSK_BUSY, "1 live tree");
    EXPECT_OVERRIDE("job", 0, "");
    OK(bosk_blueprint_destroy(world.forest, orders));
    ck_assert_int_eq(bosk_override(world.forest, world.tree, "job", orders), BOSK_STALE);
    EXPECT("-");
}

WORLD_TEST(a_respawn_leaves_nothing_over) {
    script("B", "r");
    bosk_blueprint orders = compile("{keys:{extra:{default:1}}} B");
    grow("{keys:{hp:{default:9}}} selector(subtree{override:'job', share:true} "
         "sequence(once(A) script{code:'age := time()'} wait_signal{signal:'hit'} C))");
    EXPECT("A:s");
    EXPECT_OVERRIDE("job", orders, "");
    send_signal(world.tree, "hit", 1);
    send_signal(world.tree, "hit", 2);
    set_keys("{hp:1, loose:'x'}");
    EXPECT("C:s | B:r");
    ck_assert_str_eq(settle(bosk_respawn(world.forest, world.tree, 0)), "!B/reset");
    EXPECT_KEYS("{'hp':9}");
    EXPECT("A:s | -");
    EXPECT_KEYS("{'hp':9,'age':1}");
}

static void respawn_and_place(bosk_context *context) {
    OK(bosk_respawn(context->forest, world.tree, 0));
    set_keys("{post:4}");
    world.trigger = NULL;
}

WORLD_TEST(keys_set_just_after_a_respawn_in_a_hook_are_kept) {
    grow("A");
    grow("{keys:{hp:{default:9}}} B");
    set_keys("{hp:0}");
    EXPECT_COMMAND(bosk_stop, "");
    react("A:s", respawn_and_place);
    EXPECT("A:s | A:s B:s");
    EXPECT_KEYS("{'hp':9,'post':4}");
}

WORLD_TEST(an_override_whose_keys_cannot_hold_the_trees_values_is_refused) {
    bosk_blueprint orders = compile("{keys:{speed:{type:'integer', default:2}}} A");
    grow("subtree{override:'job', share:true}");
    set_keys("{speed:1.5}");
    EXPECT_ERROR(bosk_override(world.forest, world.tree, "job", orders), BOSK_WRONG_TYPE,
                 "key \"speed\" holds 1.5, but is to be an integer");
    EXPECT_KEYS("{'speed':1.5}");
}

static bosk_answer linger(bosk_context *context) {
    (void)context;
    return BOSK_REPEAT;
}

static void leave_a_trace(bosk_context *context) {
    OK(bosk_set_boolean(context->forest, bosk_self(context), key("old"), 1));
}

WORLD_TEST(what_the_old_life_writes_as_it_ends_does_not_reach_the_new_one) {
    OK(bosk_register(world.forest,
                     &(bosk_type_def){"Linger", .on_step = linger, .on_notify = leave_a_trace}));
    grow("A");
    grow("Linger");
    frames(1);
    react("A:s", respawn_and_place);
    frames(1);
    EXPECT_KEYS("{'post':4}");
}

WORLD_TEST(a_cycle_of_override_and_respawn_allocates_nothing) {
    bosk_blueprint orders = compile("set{key:'name', value:'Ada'}");
    grow("subtree{override:'job', share:true}");
    long before = 0;
    for (int round = 0; round < 3; round++) {
        before = world.heap.allocations;
        EXPECT_OVERRIDE("job", orders, "");
        frames(1);
        OK(bosk_respawn(world.forest, world.tree, 0));
    }
    ck_assert_int_eq(world.heap.allocations, before);
}

WORLD_SUITE(forest_overrides, a_running_slot_is_swapped_and_restored_in_one_tree_alone,
            the_rest_of_the_tree_keeps_its_place_timers_tickets_state_and_keys,
            an_empty_slot_fails_and_an_idle_one_changes_quietly,
            overrides_nest_and_can_be_given_from_a_hook, a_paused_tree_stays_paused,
            swapping_again_compiles_and_allocates_nothing, nodes_can_be_matched_across_variants,
            mistakes_are_refused_and_blueprints_in_use_are_kept, a_respawn_leaves_nothing_over,
            keys_set_just_after_a_respawn_in_a_hook_are_kept,
            an_override_whose_keys_cannot_hold_the_trees_values_is_refused,
            what_the_old_life_writes_as_it_ends_does_not_reach_the_new_one,
            a_cycle_of_override_and_respawn_allocates_nothing)
