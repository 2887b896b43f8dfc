/* Finding targets with sources and strategies. */
#include "support/pull_host.h"
#include "support/world.h"

#include <stdio.h>

/* Candidate n is at distances[n], and is gone if that is negative. */
static double distances[4];
static uint64_t hidden;
static char asked[64];

static bosk_answer serve_search(bosk_context *context) {
    const bosk_query *query = bosk_get_query(context);
    if (context->call->hook == BOSK_ON_TEST) {
        snprintf(asked + strlen(asked), 4, " %d", (int)query->candidate.handle);
        ck_assert_double_eq(query->distance, distances[query->candidate.handle]);
        return hidden == 9 ? BOSK_REPEAT : query->candidate.handle != hidden;
    }
    snprintf(asked, sizeof asked, "within %g:", query->range);
    for (uint64_t i = 1; i < 4; i++) {
        bosk_value candidate = bosk_handle(i);
        if (distances[i] >= 0)
            OK(bosk_offer(context, &candidate, distances[i]));
    }
    return BOSK_DONE;
}

static bosk_answer serve_pulled(bosk_forest *forest, const bosk_request *request) {
    (void)request;
    return serve_search(bosk_request_context(forest));
}

static void hunt(const char *notation) {
    bosk_type_def source = {"enemies", .kind = BOSK_SOURCE, .pulled = ON(STEP)};
    bosk_type_def strategy = {"visible", .kind = BOSK_STRATEGY, .pulled = ON(TEST)};
    OK(world.pulled ? bosk_register(world.forest, &source)
                    : bosk_register_source(world.forest, "enemies", serve_search));
    OK(world.pulled ? bosk_register(world.forest, &strategy)
                    : bosk_register_strategy(world.forest, "visible", serve_search));
    distances[1] = 8;
    distances[2] = 3;
    distances[3] = 1;
    hidden = 0;
    grow(notation);
}

/* Runs a frame, and returns the target, or 0. */
static uint64_t search(void) {
    uint64_t target;
    world.status =
        serve(world.forest, bosk_update(world.forest, 1), serve_pulled, &world.crossings);
    bosk_get_handle(world.forest, world.tree, key("foe"), &target);
    return target;
}

WORLD_TEST(it_stores_the_first_accepted_candidate_in_range_or_fails) {
    hunt("find_target{key:'foe', source:'enemies', strategy:'visible', range:5}");
    hidden = 2;
    ck_assert_uint_eq(search(), 3);
    ck_assert_str_eq(asked, "within 5: 2 3");
    ck_assert_uint_eq(tree_info().result, BOSK_SUCCESS);
    distances[3] = 6;
    ck_assert_uint_eq(search(), 0);
    ck_assert_uint_eq(tree_info().result, BOSK_FAILURE);
}

WORLD_TEST(it_keeps_a_target_while_that_is_listed_accepted_and_near_enough) {
    hunt("find_target{key:'foe', source:'enemies', strategy:'visible', range:2, keep:true, "
         "keep_range:4}");
    ck_assert_uint_eq(search(), 3);
    distances[1] = 1;
    distances[3] = 4;
    ck_assert_uint_eq(search(), 3);
    ck_assert_str_eq(asked, "within 4: 3");
    hidden = 3;
    ck_assert_uint_eq(search(), 1);
    ck_assert_str_eq(asked, "within 4: 3 1");
    distances[1] = -1;
    distances[2] = 2;
    ck_assert_uint_eq(search(), 2);
    distances[2] = 5;
    ck_assert_uint_eq(search(), 0);
}

WORLD_TEST(a_target_out_of_range_stands_in_only_if_there_is_no_other) {
    hunt("find_target{key:'foe', source:'enemies', range:2, fallback_range:9}");
    distances[1] = distances[2] = -1;
    distances[3] = 1;
    ck_assert_uint_eq(search(), 3);
    distances[3] = 9;
    ck_assert_uint_eq(search(), 3);
    distances[1] = 2;
    ck_assert_uint_eq(search(), 1);
    distances[1] = 10;
    ck_assert_uint_eq(search(), 0);
}

WORLD_TEST(it_can_pick_at_random_ignore_some_and_leave_the_key) {
    hunt("find_target{key:'foe', source:'enemies', pick:'random', ignore:'friends', clear:false}");
    set_keys("{friends:[{handle:2}]}");
    int picks[4] = {0};
    for (int i = 0; i < 100; i++)
        picks[search()]++;
    ck_assert_int_eq(picks[1] + picks[3], 100);
    ck_assert(picks[1] > 25 && picks[3] > 25);
    distances[1] = distances[3] = -1;
    ck_assert_uint_ne(search(), 0);
    ck_assert_uint_eq(tree_info().result, BOSK_FAILURE);
}

WORLD_TEST(anything_is_built_in_and_a_strategy_can_come_from_a_key) {
    hunt("find_target{key:'foe', source:'enemies', strategy:{key:'how'}}");
    hidden = 1;
    ck_assert_uint_eq(search(), 1);
    set_keys("{how:'visible'}");
    ck_assert_uint_eq(search(), 2);
    hidden = 9;
    search();
    EXPECT_ERROR(world.status, BOSK_FAULT, "\"visible\" may not answer repeat");
    EXPECT_REFUSAL("find_target{key:'k', source:'foes'}",
                   "there is no source \"foes\"; the forest has enemies");
    EXPECT_REFUSAL("find_target{key:'k', source:'enemies', strategy:'A'}",
                   "the forest has anything, visible");
    EXPECT_REFUSAL("enemies", "is a source type");
}

WORLD_TEST(a_search_can_be_a_guards_test) {
    hunt("selector(guard{abort:'both', poll:0}(find_target{key:'foe', source:'enemies', range:0.5} "
         "sequence(set{key:'mode', value:'fight'} run_forever)) sequence(set{key:'mode', "
         "value:'idle'} run_forever))");
    ck_assert_uint_eq(search(), 0);
    distances[2] = 0;
    ck_assert_uint_eq(search(), 2);
    ASSERT_CONTAINS(keys_on(world.tree), "fight");
    distances[2] = 1;
    ck_assert_uint_eq(search(), 0);
    EXPECT_KEYS("{'mode':'idle'}");
}

WORLD_SUITE(nodes_target, a_target_out_of_range_stands_in_only_if_there_is_no_other,
            it_can_pick_at_random_ignore_some_and_leave_the_key,
            it_stores_the_first_accepted_candidate_in_range_or_fails,
            it_keeps_a_target_while_that_is_listed_accepted_and_near_enough,
            anything_is_built_in_and_a_strategy_can_come_from_a_key, a_search_can_be_a_guards_test)
