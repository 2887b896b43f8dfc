/* Making drafts from code. */
#include "draft/draft_data.h"
#include "support/world.h"

WORLD_TEST(a_draft_can_be_edited_and_compiled_again) {
    bosk_draft *draft = bosk_draft_create(world.forest);
    bosk_draft_node root = bosk_draft_add_tree(draft, "guard");
    bosk_draft_node top = bosk_draft_add(draft, root, "selector");
    bosk_draft_node first = bosk_draft_add(draft, top, "A");
    bosk_draft_add(draft, top, "B");
    bosk_draft_set_loops(draft, root, 1);
    bosk_draft_set_string(draft, first, "policy", "success");
    script("A", "d");
    OK(bosk_compile(draft, NULL, &world.blueprint));
    spawn();
    EXPECT("A:d | -");
    bosk_draft_set_string(draft, first, "policy", "failure");
    bosk_draft_set_label(draft, first, BOSK_LABEL_NAME, "again");
    OK(bosk_compile(draft, "guard", &world.blueprint));
    spawn();
    EXPECT("again:d B:s"); /* The forest frees the draft. */
}

WORLD_TEST(several_trees_need_a_main_one) {
    bosk_draft *draft = bosk_draft_create(world.forest);
    EXPECT_ERROR(bosk_compile(draft, NULL, &world.blueprint), BOSK_BAD_FILE, "there is no tree");
    bosk_draft_add(draft, bosk_draft_add_tree(draft, "guard"), "A");
    bosk_draft_add(draft, bosk_draft_add_tree(draft, "thief"), "B");
    EXPECT_ERROR(bosk_compile(draft, NULL, &world.blueprint), BOSK_BAD_FILE, "none is the main");
    EXPECT_ERROR(bosk_compile(draft, "theif", &world.blueprint), BOSK_BAD_FILE,
                 "no tree called \"theif\"; did you mean \"thief\"?");
    bosk_draft_set_main(draft, "thief");
    OK(bosk_compile(draft, NULL, &world.blueprint));
    spawn();
    EXPECT("B:s");
}

static bosk_draft *draft_with_root(void) {
    bosk_draft *draft = bosk_draft_create(world.forest);
    ck_assert_uint_eq(bosk_draft_add_tree(draft, "t"), 1);
    return draft;
}

WORLD_TEST(the_first_bad_edit_spoils_the_draft) {
    bosk_draft *draft = draft_with_root();
    ck_assert_uint_eq(bosk_draft_add(draft, 7, "A"), 0);
    ck_assert_uint_eq(bosk_draft_add(draft, 1, "A"), 0);
    bosk_draft_set_loops(draft, 1, 0);
    bosk_update(world.forest, -1);
    EXPECT_ERROR(bosk_compile(draft, NULL, &world.blueprint), BOSK_BAD_ARGUMENT,
                 "not in this draft");

    draft = draft_with_root();
    bosk_draft_add(draft, 1, "\xFF");
    EXPECT_ERROR(bosk_draft_status(draft), BOSK_BAD_ARGUMENT, "not UTF-8");
    draft = draft_with_root();
    bosk_draft_set_string(draft, bosk_draft_add(draft, 1, "A"), "policy", "\xC0\x80");
    EXPECT_ERROR(
        bosk_draft_status(draft), BOSK_BAD_ARGUMENT,
        "root.children[0]: tree \"t\", node \"A\": the value of \"policy\": a string is not");
    draft = draft_with_root();
    bosk_draft_add_tree(draft, "t");
    EXPECT_ERROR(bosk_draft_status(draft), BOSK_BAD_FILE, "two trees are called \"t\"");
    draft = draft_with_root();
    bosk_draft_set_label(draft, 1, BOSK_LABEL_NAME, "other");
    EXPECT_ERROR(bosk_draft_status(draft), BOSK_BAD_ARGUMENT, "a new name for a root");
    ck_assert_int_eq(bosk_compile(NULL, NULL, &world.blueprint), BOSK_OUT_OF_MEMORY);
}

WORLD_TEST(a_node_takes_only_so_many_parameters) {
    bosk_draft *draft = draft_with_root();
    for (int i = 0; i <= BOSK_MAX_PARAMS; i++) {
        OK(bosk_draft_status(draft));
        const char name[] = {(char)('a' + i / 26), (char)('a' + i % 26), 0};
        bosk_draft_set_number(draft, 1, name, i);
    }
    EXPECT_ERROR(bosk_draft_status(draft), BOSK_OVER_LIMIT, "more than 256 parameters");
}

static void add_user(bosk_draft *draft, const char *name, const char *first, const char *second) {
    bosk_draft_node both = bosk_draft_add(draft, bosk_draft_add_tree(draft, name), "sequence");
    bosk_draft_set_string(draft, bosk_draft_add(draft, both, "subtree"), "tree", first);
    bosk_draft_set_string(draft, bosk_draft_add(draft, both, "subtree"), "tree", second);
}

WORLD_TEST(nodes_are_counted_as_if_subtrees_were_written_out) {
    bosk_draft *draft = bosk_draft_create(world.forest);
    add_user(draft, "a", "b", "b");
    add_user(draft, "b", "b", "gone");
    ck_assert_uint_eq(bosk_draft_count_written_out(draft), 4 + 2 * 4 + 4);
}

static bosk_status read_rubbish(void *reads, const bosk_wanted *wanted, bosk_draft *draft) {
    ++*(int *)reads;
    return bosk_draft_read(draft, "{", 1, wanted->name);
}

WORLD_TEST(a_broken_file_is_read_once_however_many_trees_use_it) {
    int reads = 0;
    bosk_set_resolver(world.forest, read_rubbish, &reads);
    bosk_draft *draft = bosk_draft_create(world.forest);
    add_user(draft, "a", "bad", "bad");
    add_user(draft, "b", "bad", "bad");
    EXPECT_ERROR(bosk_compile(draft, "a", &world.blueprint), BOSK_BAD_FILE, "bad: line 1");
    EXPECT_ERROR(bosk_compile(draft, "b", &world.blueprint), BOSK_BAD_FILE, "bad: line 1");
    ck_assert_int_eq(reads, 1);
}

WORLD_TEST(values_that_a_host_made_badly_are_refused) {
    static const struct {
        bosk_value value;
        const char *cause;
    } cases[] = {{{.type = 9}, "not a value type"},
                 {{BOSK_BOOLEAN, .boolean = 2}, "must be 0 or 1"},
                 {{BOSK_LIST, 1}, "a length but no contents"},
                 {{BOSK_STRING, 3, .string = "a\0b"}, "may not hold a NUL"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bosk_draft *draft = draft_with_root();
        bosk_draft_set(draft, 1, "x", &cases[i].value);
        EXPECT_ERROR(bosk_draft_status(draft), BOSK_BAD_ARGUMENT, cases[i].cause);
    }
}

WORLD_TEST(loops_and_keys_belong_on_roots) {
    bosk_draft *draft = draft_with_root();
    bosk_draft_set_loops(draft, bosk_draft_add(draft, 1, "A"), 2);
    EXPECT_ERROR(bosk_draft_status(draft), BOSK_BAD_ARGUMENT, "loops belongs on a root");
    draft = draft_with_root();
    bosk_draft_declare(draft, bosk_draft_add(draft, 1, "A"), &(bosk_key_def){"k"});
    EXPECT_ERROR(bosk_draft_status(draft), BOSK_BAD_ARGUMENT, "declared on a root");
}

WORLD_SUITE(draft_builder, nodes_are_counted_as_if_subtrees_were_written_out,
            a_broken_file_is_read_once_however_many_trees_use_it,
            a_draft_can_be_edited_and_compiled_again, several_trees_need_a_main_one,
            the_first_bad_edit_spoils_the_draft, a_node_takes_only_so_many_parameters,
            values_that_a_host_made_badly_are_refused, loops_and_keys_belong_on_roots)
