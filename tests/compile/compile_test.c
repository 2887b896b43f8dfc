/* What the compiler accepts, and what it says of what it refuses. */
#include "support/world.h"

WORLD_TEST(errors_name_the_place_the_tree_the_node_and_the_cause) {
    ck_assert_int_eq(try_load("sequence(A selecter#choice(B))"), BOSK_BAD_FILE);
    ck_assert_str_eq(bosk_last_error(world.forest),
                     "trees.main.root.children[1]: tree \"main\", node \"choice\": unknown type "
                     "\"selecter\"; did you mean \"selector\"?");
    ck_assert_uint_eq(world.blueprint, 0);
    EXPECT_REFUSAL("Sequence(A)", "did you mean \"sequence\"?");
    EXPECT_REFUSAL("inverter(A B)", "the decorator \"inverter\" takes 1 child, but has 2");
    EXPECT_REFUSAL("A(B)", "the action \"A\" takes 0 children, but has 1");
    EXPECT_REFUSAL("sequence()", "takes at least 1 child, but has 0");
    EXPECT_REFUSAL("sequence(A#a B#a)", "an earlier node has the id \"a\" too");
    EXPECT_REFUSAL("loud(A)", "is a root type");
    EXPECT_REFUSAL("{type:'G'} A", "must be a root type");
    grow("A; broken = nothing");
    EXPECT("A:s");
}

WORLD_TEST(a_blueprint_keeps_every_node) {
    OK(try_load("{loops:4} selector(inverter#not(A) succeed)"));
    bosk_blueprint_info info;
    OK(bosk_inspect_blueprint(world.forest, world.blueprint, &info));
    ck_assert_str_eq(info.name, "main");
    ck_assert_uint_eq(info.node_count, 5);
    ck_assert_uint_eq(info.loops, 4);
    bosk_node_info node;
    OK(bosk_get_node(world.forest, world.blueprint, 2, &node));
    ck_assert_str_eq(node.type->name, "inverter");
    ck_assert_str_eq(node.id, "not");
    ck_assert(node.parent == 1 && node.first_child == 3 && node.next_sibling == 4);
    ck_assert(node.child_count == 1 && node.depth == 2);
    OK(bosk_get_node(world.forest, world.blueprint, 4, &node));
    ck_assert(node.first_child == BOSK_NONE && node.next_sibling == BOSK_NONE);
    ck_assert_uint_eq(bosk_find_node(world.forest, world.blueprint, "not"), 2);
    ck_assert_uint_eq(bosk_find_node(world.forest, world.blueprint, "main"), 0);
    ck_assert_uint_eq(bosk_find_node(world.forest, world.blueprint, "nott"), BOSK_NONE);
    ASSERT_CONTAINS(bosk_last_error(world.forest), "did you mean \"not\"");
}

static uint32_t tree_size(const char *notation) {
    bosk_blueprint_info info;
    OK(try_load(notation));
    OK(bosk_inspect_blueprint(world.forest, world.blueprint, &info));
    return info.tree_size;
}

WORLD_TEST(nodes_that_are_never_open_together_share_their_state) {
    ck_assert_uint_eq(tree_size("sequence(parallel(A B) parallel(A B) parallel(A B))"),
                      tree_size("sequence(parallel(A B) A)"));
}

WORLD_TEST(a_blueprint_can_be_destroyed_once_it_has_no_trees) {
    grow("A");
    bosk_blueprint old = world.blueprint;
    EXPECT_ERROR(bosk_blueprint_destroy(world.forest, old), BOSK_BUSY, "still has 1 live tree");
    EXPECT_COMMAND(bosk_destroy, "");
    OK(bosk_blueprint_destroy(world.forest, old));
    grow("B");
    EXPECT_ERROR(bosk_spawn(world.forest, old, NULL, NULL), BOSK_STALE, "not a live blueprint");
    EXPECT("B:s");
}

static bosk_status build(const char *parent, uint32_t depth, uint32_t groups, uint32_t leaves) {
    bosk_draft *draft = bosk_draft_create(world.forest);
    bosk_draft_node node = bosk_draft_add_tree(draft, "big");
    for (uint32_t i = 0; i < depth; i++)
        node = bosk_draft_add(draft, node, parent);
    for (uint32_t group = 0; group < groups; group++) {
        bosk_draft_node branch = bosk_draft_add(draft, node, parent);
        for (uint32_t leaf = 0; leaf < leaves; leaf++)
            bosk_draft_set_number(draft, bosk_draft_add(draft, branch, "wait"), "seconds", 1);
    }
    bosk_status status = bosk_compile(draft, NULL, &world.blueprint);
    bosk_draft_destroy(draft);
    return status;
}

static void expect_one_pass_in_two_frames(void) {
    world.tree = spawn();
    frames(1);
    EXPECT_COMMAND(bosk_pause, "");
    EXPECT_COMMAND(bosk_play, "");
    frames(1);
    OK(world.status);
    ck_assert_uint_eq(tree_info().passes, 1);
}

WORLD_TEST(trees_run_at_each_limit_and_are_refused_past_it) {
    OK(build("parallel", BOSK_MAX_DEPTH - 2, 1, 1));
    expect_one_pass_in_two_frames();
    EXPECT_ERROR(build("parallel", BOSK_MAX_DEPTH - 1, 1, 1), BOSK_OVER_LIMIT,
                 "more than 400 deep");
    OK(build("parallel", 0, 1, BOSK_MAX_CHILDREN));
    expect_one_pass_in_two_frames();
    EXPECT_ERROR(build("parallel", 0, 1, BOSK_MAX_CHILDREN + 1), BOSK_OVER_LIMIT, "at most 65535");
    OK(build("parallel", 8, 7, 35712)); /* With the root, that is exactly BOSK_MAX_NODES. */
    expect_one_pass_in_two_frames();
    EXPECT_ERROR(build("sequence", 9, 7, 35712), BOSK_OVER_LIMIT, "more than 250000 nodes");
}

WORLD_TEST(too_much_state_is_refused) {
    OK(bosk_register(world.forest, &(bosk_type_def){"Hoard", .kind = BOSK_DECORATOR,
                                                    .lasting_state_size = BOSK_MAX_TREE_SIZE / 2}));
    OK(try_load("Hoard(A)"));
    EXPECT_ERROR(try_load("Hoard(Hoard(A))"), BOSK_OVER_LIMIT, "bytes of state");
}

WORLD_SUITE(compile_compile, errors_name_the_place_the_tree_the_node_and_the_cause,
            a_blueprint_keeps_every_node, nodes_that_are_never_open_together_share_their_state,
            a_blueprint_can_be_destroyed_once_it_has_no_trees,
            trees_run_at_each_limit_and_are_refused_past_it, too_much_state_is_refused)
