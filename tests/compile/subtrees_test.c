/* Finding subtrees, and passing keys to them. */
#include "support/notation.h"
#include "support/shell.h"
#include "support/world.h"

#include <stdio.h>
#include <stdlib.h>

WORLD_TEST(each_use_has_its_own_progress_and_keys) {
    script("A", "rs");
    grow("parallel(subtree{tree:'count'}{step:1, total:{key:'x'}} "
         "subtree{tree:'count'}{total:{key:'y'}} condition{if:'1 || x || y'}); "
         "count = {keys:{step:{default:10}, n:{default:0}}} sequence(once(A) script{code:'n += "
         "step; total := n'})");
    EXPECT("A:r A:s | A:r | A:s | -");
    EXPECT_KEYS("{'x':2,'y':20}");
}

WORLD_TEST(a_key_passes_through_levels_that_never_use_it) {
    grow("{keys:{enemy:{default:'Bo'}}} subtree{tree:'a'}{foe:{key:'enemy'}}; a = "
         "subtree{tree:'b', share:true}; "
         "b = subtree{tree:'c'}{target:{key:'foe'}}; c = script{code:'target += `!`; @seen := "
         "target; _own := 1'}");
    frames(1);
    EXPECT_KEYS("{'enemy':'Bo!','seen':'Bo!'}");
}

WORLD_TEST(sharing_leaves_private_keys_private) {
    grow("subtree{tree:'a', share:true}{given:1}; "
         "a = {keys:{mine:{scope:'private'}, speed:{default:3}}} script{code:'mine := _also := "
         "given := open := 2'}");
    frames(1);
    EXPECT_KEYS("{'speed':3,'open':2}");
}

WORLD_TEST(an_expression_is_passed_on_each_entry) {
    grow("{type:'loud'} subtree{tree:'a'}{n:{expr:'base * 2'}}; a = {keys:{n:{type:'integer'}}} "
         "set{key:'@got', value:{key:'n'}}");
    set_keys("{base:2}");
    EXPECT(">1 =s/1");
    EXPECT_KEYS("{'base':2,'got':4}");
    set_keys("{base:0.25}");
    EXPECT(">2 =e/2");
    EXPECT_MESSAGE("key \"n\" holds an integer, and cannot take 0.5");
}

WORLD_TEST(a_guard_in_a_subtree_watches_the_mapped_key) {
    script("B", "z");
    grow("{keys:{alarm:{scope:'forest'}}} selector(subtree{tree:'react'}{cue:{key:'alarm'}} B); "
         "react = guard{if:'cue', abort:'lower'}(A)");
    EXPECT("B:z");
    set_keys_on(BOSK_FOREST_BOARD, "{alarm:1}");
    EXPECT("!B A:s");
}

WORLD_TEST(bad_mappings_are_refused_by_name) {
    EXPECT_REFUSAL("subtree{tree:'a'}{trget:1}; a = condition{if:'target'}",
                   "neither declares nor uses a key \"trget\"; did you mean \"target\"?");
    EXPECT_REFUSAL(
        "{keys:{enemy:{}}} subtree{tree:'a'}{target:{key:'enmy'}}; a = condition{if:'target'}",
        "is mapped to \"enmy\", which this tree neither declares nor uses elsewhere; did you mean "
        "\"enemy\"?");
    EXPECT_REFUSAL("subtree{tree:'a'}; a = {keys:{target:{required:true}}} A",
                   "key \"target\": the subtree requires it");
    EXPECT_REFUSAL("subtree{tree:'a'}{n:'many'}; a = {keys:{n:{type:'integer'}}} A",
                   "it must be an integer");
    EXPECT_REFUSAL("{keys:{s:{type:'string'}}} subtree{tree:'a'}{n:{key:'s'}}; a = "
                   "{keys:{n:{type:'integer'}}} A",
                   "is declared as an integer, but stands for \"s\", which is a string");
    EXPECT_REFUSAL("subtree{tree:'a', speed:2}; a = A", "goes in \"keys\"");
    EXPECT_REFUSAL("A{}{n:1}", "only a subtree can be passed");
    EXPECT_REFUSAL("subtree", "needs a \"tree\" or a \"file\"");
    EXPECT_REFUSAL("subtree{tree:'a'}; a = inverter", "trees.a.root: tree \"a\"");
    EXPECT_ERROR(try_load("subtree{tree:'patorl'}; patrol = A"), BOSK_MISSING,
                 "did you mean \"patrol\"?");
}

static bosk_status load_chain(int length, const char *link) {
    char *notation = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&notation, &size);
    fputs("subtree{tree:'t0'}", out);
    for (int i = 0; i < length; i++) {
        fprintf(out, "; t%d = ", i);
        for (const char *at = link; *at; at++)
            fprintf(out, *at == '*' ? "subtree{tree:'t%d'}" : "%c", *at == '*' ? i + 1 : *at);
    }
    fprintf(out, "; t%d = A", length);
    fclose(out);
    bosk_status status = try_load(notation);
    free(notation);
    return status;
}

WORLD_TEST(cycles_long_chains_and_explosions_are_refused) {
    EXPECT_REFUSAL("subtree{tree:'a'}; a = subtree{tree:'b'}; b = G(subtree{tree:'a'})",
                   "the subtrees form a cycle: \"a\" uses \"b\" uses \"a\"");
    EXPECT_REFUSAL("subtree{tree:'main'}", "cycle: \"main\" uses \"main\"");
    OK(load_chain(BOSK_MAX_DEPTH - 2, "*"));
    spawn();
    EXPECT("A:s");
    EXPECT_ERROR(load_chain(20000, "*"), BOSK_OVER_LIMIT, "more than 400 deep");
    EXPECT_ERROR(load_chain(60, "sequence(* *)"), BOSK_OVER_LIMIT, "more than 250000 nodes");
}

static void write_tree(const char *name, const char *notation) {
    char *json = expand_notation(notation);
    write_scratch(name, json);
    free(json);
}

static bosk_status load_scratch(const char *name) {
    return bosk_load_file(world.forest, scratch_path(name), NULL, &world.blueprint);
}

WORLD_TEST(subtrees_come_from_files_inside_the_root_folder) {
    open_scratch();
    ck_assert_int_eq(
        shell("mkdir -p $T/game/parts && ln -s $T/secret.json $T/game/link.json")->code, 0);
    write_tree("secret.json", "C");
    write_tree("game/main.json", "sequence(subtree{file:'parts\\\\walk.json'} "
                                 "subtree{file:'./parts/walk.json', tree:'other'})");
    write_tree("game/parts/walk.json", "subtree{file:'../leaf.json'}; other = B");
    write_tree("game/leaf.json", "A");
    OK(load_scratch("game/main.json"));
    spawn();
    EXPECT("A:s B:s");

    write_tree("game/leaf.json", "subtree{file:'parts/walk.json'}");
    EXPECT_ERROR(load_scratch("game/main.json"), BOSK_BAD_FILE, "form a cycle");
    write_tree("game/leaf.json", "wait");
    EXPECT_ERROR(load_scratch("game/main.json"), BOSK_BAD_FILE, "game/leaf.json: trees.main.root");
    write_tree("game/main.json", "subtree{file:'nothing.json'}");
    EXPECT_ERROR(load_scratch("game/main.json"), BOSK_MISSING, "nothing.json\" was not found");
    write_tree("game/main.json", "subtree{file:'link.json'}");
    EXPECT_ERROR(load_scratch("game/main.json"), BOSK_UNREADABLE, "outside the root folder");
    write_tree("game/main.json", "subtree{file:'../secret.json'}");
    EXPECT_ERROR(load_scratch("game/main.json"), BOSK_UNREADABLE, "outside the root folder");
    EXPECT_ERROR(try_load("subtree{file:'secret.json'}"), BOSK_MISSING, "needs a resolver");
    bosk_set_resolver(world.forest, bosk_resolve_in_folder, getenv("T"));
    OK(load_scratch("game/main.json"));
    OK(try_load("subtree{file:'secret.json'}"));
    close_scratch();
}

static bosk_status build_on_demand(void *asked, const bosk_wanted *wanted, bosk_draft *draft) {
    ++*(int *)asked;
    if (strlen(wanted->name) != 1)
        return BOSK_MISSING;
    bosk_draft_add(draft, bosk_draft_add_tree(draft, "built"), wanted->name);
    return BOSK_OK;
}

WORLD_TEST(the_host_can_resolve_trees_by_name) {
    int asked = 0;
    bosk_set_resolver(world.forest, build_on_demand, &asked);
    grow("sequence(subtree{tree:'A'} subtree{tree:'B'} subtree{tree:'A'})");
    ck_assert_int_eq(asked, 2);
    EXPECT("A:s B:s A:s");
    EXPECT_ERROR(try_load("subtree{tree:'other'}"), BOSK_MISSING, "no tree called \"other\"");
}

WORLD_TEST(a_pull_host_supplies_what_is_missing_and_tries_again) {
    char *files[] = {expand_notation("subtree{file:'parts/a.json'}"),
                     expand_notation("subtree{file:'b.json'}"), expand_notation("A")};
    const char *const names[] = {"parts/a.json", "parts/b.json"};
    bosk_draft *draft = bosk_draft_create(world.forest);
    bosk_wanted wanted;
    OK(bosk_draft_read(draft, files[0], (uint32_t)strlen(files[0]), NULL));
    for (size_t i = 0; i < 2; i++) {
        ck_assert_int_eq(bosk_compile(draft, NULL, &world.blueprint), BOSK_MISSING);
        bosk_draft *supplied = bosk_draft_supply(draft, &wanted);
        ck_assert_str_eq(wanted.name, names[i]);
        OK(bosk_draft_read(supplied, files[i + 1], (uint32_t)strlen(files[i + 1]), NULL));
    }
    OK(bosk_compile(draft, NULL, &world.blueprint));
    ck_assert_ptr_null(bosk_draft_supply(draft, &wanted));
    for (size_t i = 0; i < 3; i++)
        free(files[i]);
}

WORLD_TEST(a_subtree_imposes_no_default_or_type_on_a_mapped_key) {
    grow("sequence(condition{if:'!foe'} script{code:'foe := 1.5'} subtree{tree:'a'}{t:{key:'foe'}, "
         "n:{expr:'unset'}}); "
         "a = {keys:{t:{type:'integer', default:5}, n:{default:3}}} set{key:'@got', "
         "value:{key:'n'}}");
    frames(1);
    EXPECT_KEYS("{'foe':1.5,'got':3}");
}

WORLD_SUITE(compile_subtrees, each_use_has_its_own_progress_and_keys,
            a_key_passes_through_levels_that_never_use_it, sharing_leaves_private_keys_private,
            an_expression_is_passed_on_each_entry, a_guard_in_a_subtree_watches_the_mapped_key,
            bad_mappings_are_refused_by_name, cycles_long_chains_and_explosions_are_refused,
            subtrees_come_from_files_inside_the_root_folder, the_host_can_resolve_trees_by_name,
            a_pull_host_supplies_what_is_missing_and_tries_again,
            a_subtree_imposes_no_default_or_type_on_a_mapped_key)
