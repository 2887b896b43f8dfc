/* The expression language: its values, operators, functions and errors. */
#include "base/portable.h"
#include "support/world.h"

#include <stdio.h>
#include <stdlib.h>

static bosk_status load_script(const char *code) {
    bosk_draft *draft = bosk_draft_create(world.forest);
    bosk_draft_node node = bosk_draft_add(draft, bosk_draft_add_tree(draft, "t"), "script");
    bosk_draft_set_string(draft, node, "code", code);
    bosk_status status = bosk_compile(draft, NULL, &world.blueprint);
    bosk_draft_destroy(draft);
    return status;
}

/* Runs a script in a new tree, and returns the keys that it leaves. */
static const char *run(const char *code, const char *keys) {
    OK(load_script(code));
    if (world.tree)
        OK(bosk_destroy(world.forest, world.tree));
    world.tree = spawn();
    set_keys(keys);
    frames(1);
    return keys_on(world.tree);
}

static void expect_values(const char *const (*cases)[2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        char code[200];
        char expected[200];
        snprintf(code, sizeof code, "r := [%s]", cases[i][0]);
        snprintf(expected, sizeof expected, "{'r':[%s]}", cases[i][1]);
        const char *keys = run(code, "{}");
        ck_assert_msg(strcmp(keys, expected) == 0, "%s gave %s %s", cases[i][0], keys,
                      next_message());
    }
}

WORLD_TEST(operators_have_their_precedence_and_types) {
    static const char *const cases[][2] = {
        {"1 + 2 * 3, (1 + 2) * 3, 7 / 2, 2 - 3 - 4, -2 * -3", "7,9,3.5,-5,6"},
        {"0x1F, 2e3, 1.5, true + true, 1 / 0", "31,2000,1.5,2,{'number':'inf'}"},
        {"7 % 3, -1 % 4, 5.5 % 2, 1 % -4", "1,3,1.5,-3"},
        {"-1e-200 % 3e-200 > 0", "true"},
        {"6 & 3, 6 | 3, 6 ^ 3, ~5, 1 | 2 & 4, 4.0 & 6, ~1.9", "2,7,5,-6,1,4,-2"},
        {"9007199254740992 + 1", "{'integer':'9007199254740993'}"},
        {"9223372036854775807 + 1", "9.2233720368547758e+18"},
        {"1 < 2 < 3, 1 < 3 < 2, 3 < 1 < 2, 1 == 1 != 2 >= 2", "true,false,false,true"},
        {"0.1 + 0.2 == 0.3, 1 == 1.001, true == 1, '2' == 2, 'a' == 2",
         "true,false,true,true,false"},
        {"'ab' < 'b', 'a' < 'ab', '10' > 9, [1, 'a'] == [1.0, 'a'], [1] == []",
         "true,true,true,true,false"},
        {"0 || 'x', 2 && '', !0, !!3, 0 && 1 / 'x', 1 || 1 / 'x'",
         "true,false,true,true,false,true"},
        {"1 ? 'a' : 'b', 0 ? 1 : 0 ? 2 : 3", "'a',3"},
        {"'a' + 'b', 'n' .. 3, 1 .. 2, 'v' .. 0.25, 'v' .. text(0.25)",
         "'ab','n3','12','v0.250000','v0.25'"},
        {"unset, !unset, unset == null, unset == 0, unset < 1, unset >= 1",
         "null,true,true,false,false,false"},
        {"vector(1, 2, 3) * 2 - vector(1, 1, 1), -vector(0, 1, 2).z", "{'vector':[1,3,5]},-2"},
        {"vector(1, 2, 3).x, vector(1, 2, 3).y, !vector(0, 0, 0), floor(2)", "1,2,false,2"},
        {"vector(0, 1, 0) == [0, 1, 0], [1] == vector(1, 0, 0)", "true,false"},
        {"[4, 5][1], [4][7], [[1, 2]][0][1]", "5,null,2"},
    };
    expect_values(cases, COUNT_OF(cases));
}

WORLD_TEST(functions) {
    static const char *const cases[][2] = {
        {"distance(vector(1, 1, 1), [4, 5, 1]), distance(2, -3)", "5,5"},
        {"length(vector(0, 3, 4)), length('守卫x'), length([1, 2])", "5,3,2"},
        {"min(3, 1.5, 2), max(3, 7), abs(-2), abs(-2.5), floor(-1.5), sqrt(9)", "1.5,7,2,2.5,-2,3"},
        {"clamp(5, 0, 3), clamp(-1, 0, 3), clamp(2, 0, 3)", "3,0,2"},
        {"contains([1, 'a'], 'a'), contains([], 1), text([1, vector(1, 2, 0.1)])",
         "true,false,'[1, (1, 2, 0.1)]'"},
        {"count([1, 2]), count('ab'), length('it''s'), length('''')", "2,0,4,1"},
        {"integer('-2.9'), integer(true), integer('x', 7), number('1.5', 7), number(unset, null)",
         "-2,1,7,1.5,null"},
        {"truth('False'), truth('0.0'), truth('2'), truth('x'), truth(unset)",
         "false,false,true,true,false"},
        {"time()", "1"},
        {"0 <= random() < 1, 5 <= random(5, 6) < 6, random(9) != random(9)", "true,true,true"},
    };
    expect_values(cases, COUNT_OF(cases));
}

WORLD_TEST(assignments) {
    ck_assert_str_eq(run("a := 1; b = a + 1;; a += 4 b *= 3; a /= 2; b -= 1;", "{}"),
                     "{'a':2.5,'b':5}");
    ck_assert_str_eq(run("a := b := 2; s += 'x'; gone := null", "{s:'w', gone:1}"),
                     "{'a':2,'b':2,'s':'wx'}");
    ck_assert_str_eq(run("t := s .. (s := 'new text')", "{s:'old text'}"),
                     "{'t':'old textnew text','s':'new text'}");
    ck_assert_str_eq(run("0 && (a := 1); 1 || (b := 2)", "{}"), "{'a':1,'b':2}");
    ck_assert_str_eq(run("r := [1 && (a := 0), 0 || (a := 2)]", "{}"), "{'r':[false,true],'a':2}");
    ck_assert_str_eq(run("血量 := `odd name`; forest.n := 2; @x := forest.n", "{'odd name':7}"),
                     "{'血量':7,'odd name':7,'x':2}");
}

WORLD_TEST(load_errors_give_the_column) {
    static const char *const cases[][2] = {
        {"", "column 1 of \"\": expected a value, but the expression ends"},
        {"é + * 2", "column 5 of \"é + * 2\": expected a value, not \"*\""},
        {"(1 + 2", "column 7 of \"(1 + 2\": expected \")\""},
        {"a and b", "column 3 of \"a and b\": expected an operator, not \"and\""},
        {"a ? b", "expected \":\""},
        {"5. + .5", "column 1 of \"5. + .5\": this number is malformed"},
        {"'open", "never closed"},
        {"a == \"b\"", "text goes in plain 'single quotes'"},
        {"a == ‘b’", "column 6"},
        {"a $ b", "no meaning here"},
        {"distnce(a, b)", "did you mean \"distance\"?"},
        {"clamp(1, 2)", "clamp takes 3 arguments, not 2"},
        {"random(1, 2, 3)", "random takes at most 2 arguments, not 3"},
        {"a.b", "a dot is only for"},
        {"signalled(a)", "a signal's name in single quotes"},
        {"`` + 1", "not a name for a key"},
        {"1 := 2", "expected an operator"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_ERROR(load_script(cases[i][0]), BOSK_BAD_FILE, cases[i][1]);
    EXPECT_REFUSAL("condition{if:'hp = 3'}",
                   "parameter \"if\": column 4 of \"hp = 3\": this expression may not assign");
}

WORLD_TEST(a_fault_is_an_error_result_told_once) {
    static const char *const cases[][2] = {
        {"r := 1 + hp", "column 8 of \"r := 1 + hp\": key \"hp\" is not set"},
        {"count += 1", "key \"count\" is not set"},
        {"r := 'a' * 2", "\"*\" cannot take the string \"a\" and 2"},
        {"r := 'a' < 2", "a comparison cannot take"},
        {"r := 0 / 0", "not a number"},
        {"r := 1.5 & 1", "cannot take 1.5 and 1"},
        {"r := vector(1, 1, 1) / 0", "not a finite vector"},
        {"r := 'a' % 2", "\"%\" cannot take"},
        {"r := 1[0]", "cannot take 1 and 0"},
        {"r := 'a' .. gone", "key \"gone\" is not set"},
        {"r := vector(1, 'a', 2)", "\"vector\" cannot take"},
        {"r := random([])", "\"random\" cannot take a list"},
        {"r := clamp(1, 3, 2)", "low end is above"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_str_eq(run(cases[i][0], "{}"), "{}");
        ck_assert_uint_eq(tree_info().result, BOSK_ERROR);
        frames(2);
        EXPECT_MESSAGE(cases[i][1]);
        ck_assert_str_eq(next_message(), "");
    }
}

static bosk_status load_repeated(const char *before, size_t count, const char *middle,
                                 const char *after) {
    char *code = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&code, &size);
    for (size_t i = 0; i < 2 * count + 1; i++)
        fputs(i < count ? before : i == count ? middle : after, out);
    fclose(out);
    bosk_status status = load_script(code);
    free(code);
    return status;
}

WORLD_TEST(limits) {
    OK(load_repeated("(", BOSK_MAX_NESTING - 1, "1", ")"));
    EXPECT_ERROR(load_repeated("(", BOSK_MAX_NESTING, "1", ")"), BOSK_BAD_FILE,
                 "nested more than 64");
    EXPECT_ERROR(load_repeated("!", 5000, "1", ""), BOSK_BAD_FILE, "nested more than 64");
    EXPECT_ERROR(load_repeated("1+2*(", 40, "1", ")"), BOSK_BAD_FILE, "values are in play");
    OK(load_repeated("1+", BOSK_MAX_EXPRESSION / 2 - 1, "11", ""));
    EXPECT_ERROR(load_repeated("1+", BOSK_MAX_EXPRESSION / 2, "1", ""), BOSK_BAD_FILE,
                 "longer than");

    grow("sequence(set{key:'s', value:'x'} repeat{pace:'same_frame'}(script{code:'s += s'}))");
    frames(1);
    EXPECT_MESSAGE("larger than 16 MiB");
    grow("sequence(set{key:'l', value:[]} repeat{pace:'same_frame'}(script{code:'l := [l, l]'}))");
    frames(1);
    EXPECT_MESSAGE("nested more than 16");
}

WORLD_SUITE(expr_expression, operators_have_their_precedence_and_types, functions, assignments,
            load_errors_give_the_column, a_fault_is_an_error_result_told_once, limits)
