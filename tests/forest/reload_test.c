/* Replacing a blueprint under its live trees. */
#include "support/notation.h"
#include "support/world.h"

#include <stdlib.h>

static bosk_status reload(const char *notation) {
    return try_reload(world.blueprint, notation);
}

#define EXPECT_RELOAD(notation, expected) \
    do { \
        ck_assert_str_eq(settle(reload(notation)), expected); \
        OK(world.status); \
    } while (0)

WORLD_TEST(a_running_node_keeps_its_place_timer_and_ticket_when_siblings_come_and_go) {
    script("A", "w");
    grow("parallel(sequence(B wait{seconds:3} C) sequence(A D))");
    EXPECT("B:s A:w | -");
    EXPECT_RELOAD("parallel(sequence(E wait{seconds:9}) sequence(X A E) "
                  "sequence(wait{seconds:1} B wait{seconds:3} C))",
                  "");
    OK(bosk_complete(world.forest, &world.ticket, BOSK_SUCCESS));
    EXPECT("E:s E:s | C:s");
}

WORLD_TEST(a_removed_node_is_interrupted_and_its_nearest_surviving_ancestor_starts_again) {
    script("B", "r");
    grow("G(sequence(X sequence#inner(A Alive#one(B))))");
    EXPECT("new:one G:s X:s A:s B:r");
    EXPECT_RELOAD("G(sequence(X sequence#inner(A Alive#other(C))))", "!B !one del:one new:other");
    EXPECT("A:s C:s G=s");
}

WORLD_TEST(a_decorator_keeps_its_run_when_its_child_is_replaced) {
    script("A", "sr");
    grow("sequence(repeat{times:3, pace:'same_frame'}(A) C)");
    EXPECT("A:s A:r");
    EXPECT_RELOAD("sequence(repeat{times:3, pace:'same_frame'}(B) C)", "!A");
    EXPECT("B:s B:s C:s");
}

WORLD_TEST(a_node_with_an_id_goes_on_under_another_parent) {
    script("A", "rs");
    grow("selector(G(sequence(A#a B)) C)");
    EXPECT("G:s a:r");
    EXPECT_RELOAD("sequence(X inverter(selector(inverter(A#a) D)) E)", "!G");
    EXPECT("a:s D:s");
}

WORLD_TEST(it_starts_again_under_a_parent_whose_own_run_must_start_first) {
    script("A", "r");
    grow("sequence(B A#a)");
    EXPECT("B:s a:r");
    EXPECT_RELOAD("sequence(B G(A#a))", "!a");
    EXPECT("G:s a:r");
}

WORLD_TEST(a_parallel_keeps_each_childs_result_through_an_edit) {
    script("B", "r");
    script("C", "r");
    static const char *const types[][2] = {{"parallel(A B C)", "parallel(C D A)"},
                                           {"quorum(A B C)", "quorum(C D A)"}};
    for (int i = 0; i < 2; i++) {
        script("C", "rrs");
        grow(types[i][0]);
        EXPECT("A:s B:r C:r");
        EXPECT_RELOAD(types[i][1], "!B");
        EXPECT("C:r D:s | C:s");
        ck_assert_uint_eq(tree_info().result, BOSK_SUCCESS);
        EXPECT_COMMAND(bosk_destroy, "");
    }
}

WORLD_TEST(a_parallel_whose_last_running_child_is_removed_decides) {
    script("B", "z");
    grow("sequence(parallel(A B) C)");
    EXPECT("A:s B:z | -");
    EXPECT_RELOAD("sequence(parallel(A) C)", "!B");
    EXPECT("C:s");
}

WORLD_TEST(a_memory_sequence_follows_its_place) {
    script("B", "f");
    grow("memory_sequence(A B C)");
    EXPECT("A:s B:f");
    EXPECT_RELOAD("memory_sequence(D A B C)", "");
    EXPECT("B:f");
    EXPECT_RELOAD("memory_sequence(D A E C)", "");
    EXPECT("E:s C:s | D:s A:s E:s C:s");
}

WORLD_TEST(a_ranked_selector_does_not_try_a_child_twice) {
    script("A", "f");
    script("B", "rf");
    grow("utility_selector{scores:[3,2,1]}(A B C)");
    EXPECT("A:f B:r");
    EXPECT_RELOAD("utility_selector{scores:[9,1,9,2,3]}(D C E B A)", "");
    EXPECT("B:f C:s | D:s");
}

WORLD_TEST(a_hosts_composite_starts_again_if_its_children_change) {
    script("A", "r");
    grow("P(A B)");
    EXPECT("A:r B:s");
    EXPECT_RELOAD("sequence(X P#p(A B))", "");
    EXPECT("A:r");
    EXPECT_RELOAD("sequence(Y P#p(A B))", "");
    EXPECT("A:r");
    EXPECT_RELOAD("sequence(Y P#p(C A B))", "!A !p");
    EXPECT("C:s A:r B:s");
}

WORLD_TEST(new_and_edited_tests_are_heeded_at_once) {
    grow("{keys:{hp:{default:3}}} parallel(selector(run_forever) sequence(wait_until{if:'x'} B))");
    set_keys("{alarm:true, y:true}");
    EXPECT("- | -");
    EXPECT_RELOAD("parallel(selector(guard{if:'alarm', abort:'lower'}(A) run_forever) "
                  "sequence(wait_until{if:'y'} B))",
                  "");
    EXPECT("A:s B:s");
}

WORLD_TEST(written_keys_stay_and_the_others_follow_their_defaults) {
    grow("{keys:{hp:{default:3}, name:{default:'Ada'}, gone:{default:'x'}}} "
         "subtree{tree:'t'}{speed:1}; t = sequence(copy{from:'speed', to:'@seen'} A)");
    set_keys("{hp:5, loose:[1]}");
    EXPECT("A:s");
    EXPECT_RELOAD("{keys:{name:{default:'Bo'}, hp:{type:'number'}, age:{default:7}, loose:{}}} "
                  "subtree{tree:'t'}{speed:2}; t = sequence(copy{from:'speed', to:'@seen'} A)",
                  "");
    EXPECT("A:s");
    EXPECT_KEYS("{'name':'Bo','hp':5,'age':7,'loose':[1],'seen':2,'gone':'x'}");
}

WORLD_TEST(paused_and_stopped_trees_stay_so) {
    script("A", "r");
    grow("sequence(A B)");
    bosk_tree stopped = spawn();
    EXPECT("A:r A:r");
    settle(bosk_stop(world.forest, stopped));
    EXPECT_COMMAND(bosk_pause, "!A/pause");
    EXPECT_RELOAD("sequence(C A B)", "");
    EXPECT("-");
    ck_assert_str_eq(settle(bosk_play(world.forest, BOSK_ALL_TREES)), "+A");
    EXPECT("A:r C:s A:r");
}

WORLD_TEST(variants_follow_both_their_base_and_their_overrides) {
    script("B", "rrs");
    OK(try_load("sequence(A B)"));
    const bosk_blueprint orders = world.blueprint;
    grow("sequence(subtree{override:'job'} C)");
    settle(bosk_override(world.forest, world.tree, "job", orders));
    EXPECT("A:s B:r");
    EXPECT_RELOAD("sequence(X subtree{override:'job'} D)", "");
    EXPECT("B:r");
    ck_assert_str_eq(settle(try_reload(orders, "sequence(B E)")), "");
    EXPECT("B:s E:s D:s");
    settle(bosk_override(world.forest, spawn(), "job", orders));
    EXPECT_ERROR(bosk_blueprint_destroy(world.forest, orders), BOSK_BUSY, "2 live trees");
    EXPECT("X:s B:r X:s B:r");
}

static void reload_twice(bosk_context *context) {
    world.trigger = NULL;
    OK(reload("sequence(A#a C)"));
    OK(bosk_spawn(context->forest, world.blueprint, NULL, NULL));
    OK(reload("sequence(D A#a E)"));
}

WORLD_TEST(a_reload_from_a_hook_is_queued) {
    script("A", "rsss");
    grow("sequence(A#a B)");
    spawn();
    react("a:r", reload_twice);
    EXPECT("a:r D:s a:s E:s | a:s E:s D:s a:s E:s D:s a:r");
}

WORLD_TEST(the_handle_goes_on_working_and_old_versions_are_freed) {
    grow("A");
    long blocks = 0;
    for (int round = 0; round < 9; round++) {
        EXPECT_RELOAD(round % 2 ? "B" : "sequence(C)", "");
        blocks = round == 4 ? world.heap.live_blocks : blocks;
    }
    ck_assert_int_eq(world.heap.live_blocks, blocks);
    bosk_tree second = spawn();
    EXPECT("C:s C:s");
    bosk_blueprint_info info;
    OK(bosk_inspect_blueprint(world.forest, world.blueprint, &info));
    ck_assert(info.node_count == 3 && info.tree_count == 2);
    settle(bosk_destroy(world.forest, second));
    EXPECT_COMMAND(bosk_destroy, "");
    OK(bosk_blueprint_destroy(world.forest, world.blueprint));
    ck_assert_int_eq(bosk_spawn(world.forest, world.blueprint, NULL, NULL), BOSK_STALE);
}

WORLD_TEST(a_host_can_follow_the_nodes) {
    grow("sequence(A B)");
    EXPECT_RELOAD("sequence(C D B)", "");
    uint32_t indices[4];
    ck_assert_uint_ne(tree_info().blueprint, world.blueprint);
    OK(bosk_match_reloaded(world.forest, world.blueprint, tree_info().blueprint, indices, 4));
    ck_assert(indices[1] == 1 && indices[2] == BOSK_NONE && indices[3] == 4);
    EXPECT_ERROR(bosk_match_reloaded(world.forest, world.blueprint, world.blueprint, indices, 3),
                 BOSK_BAD_ARGUMENT, "had 4 nodes");
}

WORLD_TEST(a_reload_that_cannot_be_done_changes_nothing) {
    script("A", "r");
    grow("sequence(B A)");
    set_keys("{hp:'full'}");
    EXPECT("B:s A:r");
    EXPECT_ERROR(reload("sequence(B Aa)"), BOSK_BAD_FILE, "unknown type \"Aa\"");
    EXPECT_ERROR(reload("{keys:{alarm:{scope:'forest', default:1}, hp:{type:'number'}}} C"),
                 BOSK_WRONG_TYPE, "tree 0 \"main\" cannot be reloaded: key \"hp\" holds");
    ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{}");
    ck_assert_uint_eq(tree_info().blueprint, world.blueprint);
    spawn();
    EXPECT("A:r B:s A:r");
}

WORLD_TEST(without_memory_a_reload_changes_nothing) {
    script("A", "r");
    OK(try_load("A"));
    const bosk_blueprint orders = world.blueprint;
    bosk_board board;
    OK(bosk_board_create(world.forest, &board));
    grow("{keys:{name:{default:'Ada'}}} parallel(subtree{override:'job'} run_forever)");
    OK(bosk_attach(world.forest, world.tree, board));
    settle(bosk_override(world.forest, world.tree, "job", orders));
    const bosk_tree plain = spawn();
    EXPECT("A:r");
    bosk_status status = BOSK_OUT_OF_MEMORY;
    for (long nth = 1; status == BOSK_OUT_OF_MEMORY; nth++) {
        EXPECT("A:r");
        ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{}");
        ck_assert_str_eq(keys_on(board), "{}");
        world.heap.fails_at = world.heap.allocations + nth;
        status = reload("{keys:{f:{scope:'forest', default:'f'}, b:{scope:'board', default:'b'}}} "
                        "parallel(B run_forever subtree{override:'job'})");
        ck_assert_int_eq(status == BOSK_OUT_OF_MEMORY,
                         world.heap.allocations >= world.heap.fails_at);
        world.heap.fails_at = 0;
    }
    OK(status);
    ck_assert_str_eq(keys_on(plain), "{'b':'b','name':'Ada'}");
    ck_assert_str_eq(keys_on(board), "{'b':'b'}");
    EXPECT("B:s A:r B:s");
}

WORLD_TEST(a_claim_whose_key_is_renamed_leaves_nothing_behind) {
    grow("parallel(claim{key:'forest.a', wait:true}(wait{seconds:2}) "
         "claim{key:'own'}(run_forever))");
    spawn();
    spawn();
    frames(1);
    OK(reload("parallel(claim{key:'forest.b', wait:true}(wait{seconds:2}) "
              "claim{key:'new'}(run_forever))"));
    frames(3);
    settle(bosk_stop(world.forest, BOSK_ALL_TREES));
    ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{'a':0,'b':0}");
    EXPECT_KEYS("{'new':0,'own':0}");
}

WORLD_TEST(a_watcher_looks_again_when_its_name_comes_to_mean_another_key) {
    grow("{keys:{a:{}, b:{default:1}}} subtree{tree:'u'}{go:{key:'a'}}; u = "
         "sequence(wait_until{if:'go'} A)");
    EXPECT("- | -");
    OK(reload("{keys:{a:{}, b:{default:1}}} subtree{tree:'u'}{go:{key:'b'}}; u = "
              "sequence(wait_until{if:'go'} A)"));
    EXPECT("A:s");
}

WORLD_TEST(a_wait_for_another_signal_hears_none_that_was_not_sent) {
    grow("sequence(wait_fresh_signal{signal:'a'} A)");
    EXPECT("-");
    send_signal(world.tree, "a", 1);
    EXPECT("A:s | -");
    OK(reload("sequence(wait_fresh_signal{signal:'b'} A)"));
    EXPECT("- | -");
    send_signal(world.tree, "b", 1);
    EXPECT("A:s");
}

WORLD_TEST(an_edited_node_is_known_by_its_neighbours) {
    grow("sequence(wait{seconds:1} A wait{seconds:2} B)");
    EXPECT("- | A:s");
    OK(reload("sequence(wait{seconds:5} C wait{seconds:1} A wait{seconds:3} B)"));
    EXPECT("- | B:s");
}

WORLD_TEST(a_parallel_decides_by_its_new_threshold) {
    grow("sequence(parallel{success:2}(A run_forever) B)");
    EXPECT("A:s | -");
    OK(reload("sequence(parallel{success:1}(A run_forever) B)"));
    EXPECT("B:s");
}

WORLD_TEST(a_blueprint_stays_the_tree_of_its_name) {
    char *file = expand_notation("A; other = B");
    const uint32_t length = (uint32_t)strlen(file);
    OK(bosk_load(world.forest, file, length, "other", &world.blueprint));
    spawn();
    settle(bosk_reload_text(world.forest, file, length, NULL, world.blueprint));
    free(file);
    EXPECT("B:s");
}

WORLD_TEST(a_preview_can_be_looked_at_and_changes_nothing) {
    grow("A");
    bosk_draft *draft = bosk_draft_create(world.forest);
    bosk_draft_node root = bosk_draft_add_tree(draft, "main");
    bosk_draft_add(draft, root, "B");
    bosk_draft_declare(
        draft, root,
        &(bosk_key_def){"alarm", .default_value = bosk_integer(1), .scope = BOSK_SCOPE_FOREST});
    bosk_blueprint preview;
    bosk_node_info node;
    OK(bosk_preview_reload(draft, NULL, world.blueprint, &preview));
    OK(bosk_get_node(world.forest, preview, 1, &node));
    ck_assert_str_eq(node.type->name, "B");
    ck_assert_int_eq(bosk_spawn(world.forest, preview, NULL, NULL), BOSK_STALE);
    ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{}");
    OK(bosk_blueprint_destroy(world.forest, preview));
    EXPECT("A:s");
}

WORLD_SUITE(forest_reload,
            a_running_node_keeps_its_place_timer_and_ticket_when_siblings_come_and_go,
            a_removed_node_is_interrupted_and_its_nearest_surviving_ancestor_starts_again,
            a_decorator_keeps_its_run_when_its_child_is_replaced,
            a_node_with_an_id_goes_on_under_another_parent,
            it_starts_again_under_a_parent_whose_own_run_must_start_first,
            a_parallel_keeps_each_childs_result_through_an_edit,
            a_parallel_whose_last_running_child_is_removed_decides,
            a_memory_sequence_follows_its_place, a_ranked_selector_does_not_try_a_child_twice,
            a_hosts_composite_starts_again_if_its_children_change,
            new_and_edited_tests_are_heeded_at_once,
            written_keys_stay_and_the_others_follow_their_defaults,
            paused_and_stopped_trees_stay_so, variants_follow_both_their_base_and_their_overrides,
            a_reload_from_a_hook_is_queued, the_handle_goes_on_working_and_old_versions_are_freed,
            a_host_can_follow_the_nodes, a_reload_that_cannot_be_done_changes_nothing,
            without_memory_a_reload_changes_nothing,
            a_claim_whose_key_is_renamed_leaves_nothing_behind,
            a_watcher_looks_again_when_its_name_comes_to_mean_another_key,
            a_wait_for_another_signal_hears_none_that_was_not_sent,
            an_edited_node_is_known_by_its_neighbours, a_parallel_decides_by_its_new_threshold,
            a_blueprint_stays_the_tree_of_its_name, a_preview_can_be_looked_at_and_changes_nothing)
