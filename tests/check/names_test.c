/* Declarations in version 2: in a tree, in its file, and in files that many share. */
#include "support/checking.h"

WORLD_TEST(an_unknown_name_is_refused_with_a_near_one) {
    const char *shared = "keys:{hunger:{}, alarm:{scope:'board'}}, signals:{stun:{}}";
    EXPECT_FINDINGS(version_2(shared, "condition{if:'1 < hungr'}"),
                    "E <hungr> parameter 'if': unknown key 'hungr'; did you mean 'hunger'?\n");
    EXPECT_FINDING(version_2(shared, "wait{seconds:{key:'rest'}}"),
                   "E <rest> parameter 'seconds': unknown key 'rest'; declare it in 'keys'");
    EXPECT_FINDING(version_2(shared, "clear{key:'Hunger'}"), "E <Hunger> parameter 'key': unknown");
    EXPECT_FINDING(version_2(shared, "wait_signal{signal:'stunn'}"),
                   "E <stunn> parameter 'signal': unknown signal 'stunn'; did you mean 'stun'?");
    EXPECT_FINDING(version_2(shared, "condition{if:'signalled(`hunger`)'}"),
                   "E <'hunger'> parameter 'if': unknown signal 'hunger'");
    EXPECT_FINDING(version_2(shared, "condition{if:'board.alarn'}"),
                   "E <board.alarn> parameter 'if': unknown key 'board.alarn'; did you mean "
                   "'board.alarm'?");
    EXPECT_FINDING(version_2(shared, "condition{if:'forest.alarm'}"),
                   "E <forest.alarm> parameter 'if': unknown key 'forest.alarm'; 'alarm' is "
                   "declared, but in another scope");
    EXPECT_FINDINGS(version_2(shared, "condition{if:'alarm || board.alarm || max(@hunger, 1)'}"),
                    "");
    EXPECT_ERROR(
        load_text(version_2(shared, "clear{key:'hungr'}")), BOSK_BAD_FILE,
        "line 1, column 152: tree \"main\", node \"clear\": parameter \"key\": unknown key");
}

WORLD_TEST(each_tree_declares_its_own_names) {
    EXPECT_FINDING(
        version_2("", "{keys:{hp:{}}} subtree{tree:'s', share:true}; s = condition{if:'hp'}"),
        "E <hp> parameter 'if': unknown key 'hp'");
    EXPECT_FINDING(version_2("", "{keys:{hp:{}}} subtree{tree:'s'}{foe:{key:'hp'}};"
                                 "s = {keys:{fo:{default:1}}} condition{if:'fo'}"),
                   "E <foe> the subtree neither declares nor uses a key 'foe'; did you mean 'fo'?");
    EXPECT_FINDING(version_2("", "subtree{tree:'s'}{foe:{key:'hp'}}; s = {keys:{foe:{}}} A"),
                   "E <hp> key 'foe': unknown key 'hp'");
    EXPECT_FINDING(version_2("", "{keys:{a:{}, a:{}}} A"), "E <a> key 'a': it is declared twice");
    EXPECT_FINDING(version_2("signals:{a:{}, a:{}}", "A"),
                   "E <a> signal 'a': it is declared twice");
}

WORLD_TEST(a_shared_key_is_the_agents_from_any_depth) {
    OK(load_text(
        version_2("keys:{hp:{type:'integer', default:3}, unused:{default:1}}",
                  "sequence(subtree{tree:'s'} subtree{tree:'s'}); s = script{code:'hp += 1'}")));
    world.tree = spawn();
    frames(1);
    EXPECT_KEYS("{'hp':5}");
}

WORLD_TEST(a_trees_own_declaration_hides_a_shared_one) {
    OK(load_text(version_2("keys:{hp:{default:3}}",
                           "sequence(subtree{tree:'s'} script{code:'hp += 1'});"
                           "s = {keys:{hp:{default:10}}} script{code:'hp += 5'}")));
    world.tree = spawn();
    frames(1);
    EXPECT_KEYS("{'hp':4}");
}

WORLD_TEST(a_prefix_declares_just_that_key) {
    OK(load_text(version_2("", "{keys:{n:{default:1}, 'forest.n':{type:'integer', default:5},"
                               "'node.n':{default:20}}}"
                               "script{code:'node.n += 1; n += forest.n + node.n'}")));
    world.tree = spawn();
    frames(2);
    EXPECT_KEYS("{'n':54}");
    EXPECT_FINDING(version_2("keys:{'board.n':{scope:'forest'}}", "A"),
                   "E <scope> key 'board.n': its prefix gives its scope already");
}

WORLD_TEST(an_override_keeps_its_shared_declarations) {
    OK(load_text(version_2("keys:{hp:{type:'integer', default:3}}", "script{code:'hp += 1'}")));
    const bosk_blueprint healer = world.blueprint;
    grow("subtree{override:'job'}");
    settle(bosk_override(world.forest, world.tree, "job", healer));
    frames(1);
    EXPECT_KEYS("{'hp':4}");
}

WORLD_TEST(files_share_declarations_through_uses) {
    offer_json("ai/keys.json",
               "{bosk:2, uses:['enums.json'], keys:{order:{type:'Order', default:'hold'}}}");
    offer_json("ai/enums.json", "{bosk:2, uses:['keys.json'], enums:{Order:['hold', 'flee']}}");
    const char *uses = "uses:['ai/keys.json', './ai/enums.json']";
    EXPECT_FINDING(version_2(uses, "condition{if:'order == `fle`'}"), "E <'fle'>");
    OK(load_text(version_2(uses, "condition{if:'order == `hold`'}")));
    ck_assert_str_eq(bosk_blueprint_file(world.forest, world.blueprint, 0), "ai/keys.json");
    ck_assert_str_eq(bosk_blueprint_file(world.forest, world.blueprint, 1), "ai/enums.json");
    ck_assert_ptr_null(bosk_blueprint_file(world.forest, world.blueprint, 2));
    EXPECT_FINDING(
        version_2("uses:['ai/keys.json'], keys:{order:{}}", "clear{key:'order'}"),
        "E <order> parameter 'key': the key 'order' is declared both in this file and in "
        "'ai/keys.json'");
    EXPECT_FINDING(version_2("uses:['gone.json']", "A"),
                   "E <> uses: the file 'gone.json' was not found");
    offer_json("old.json", "{bosk:1, trees:{t:{root:{type:'A'}}}}");
    EXPECT_FINDING(version_2("uses:['old.json']", "A"), "E <> uses: only a file with 'bosk': 2");
    offer_json("bad.json", "{bosk:2, keys:{hp:{type:'number', default:'full'}}}");
    EXPECT_FINDING(version_2("uses:['bad.json']", "A"),
                   "E <full> key 'hp': it must be a number, not the string 'full'");
    EXPECT_FINDINGS(json_of("{bosk:2, keys:{hp:{}}}"), "");
}

WORLD_TEST(a_pull_host_supplies_declarations) {
    const char *text = version_2("uses:['k.json']", "clear{key:'hp'}");
    bosk_draft *draft = bosk_draft_create(world.forest);
    bosk_wanted wanted;
    OK(bosk_draft_read(draft, text, (uint32_t)strlen(text), "ai/t.json"));
    ck_assert_int_eq(bosk_compile(draft, NULL, &world.blueprint), BOSK_MISSING);
    text = json_of("{bosk:2, keys:{hp:{}}}");
    OK(bosk_draft_read(bosk_draft_supply(draft, &wanted), text, (uint32_t)strlen(text), NULL));
    ck_assert_str_eq(wanted.name, "ai/k.json");
    OK(bosk_compile(draft, NULL, &world.blueprint));
    ck_assert_ptr_null(bosk_draft_finding(draft, 0));
}

WORLD_TEST(an_enum_takes_only_its_members) {
    const char *shared =
        "enums:{Order:['hold', 'regroup']}, keys:{order:{type:'Order', output:true}}";
    EXPECT_FINDINGS(
        version_2(shared, "set{key:'order', value:'regrup'}"),
        "E <regrup> parameter 'value': the key 'order' must be one of hold, regroup, not "
        "the string 'regrup'; did you mean 'regroup'?\n");
    EXPECT_FINDING(
        version_2(shared, "condition{if:'order != regroup'}"),
        "E <regroup> parameter 'if': unknown key 'regroup'; a member of an enum is text");
    EXPECT_FINDING(version_2(shared, "script{code:'order := order ? `hold` : `run`'}"),
                   "E <'run'>");
    EXPECT_FINDING(version_2(shared, "condition{if:'order == 1'}"), "E <1>");
    EXPECT_FINDING(version_2(shared, "{keys:{o:{type:'Ordr'}}} A"),
                   "E <Ordr> key 'o': there is no type or enum 'Ordr'; did you mean 'Order'?");
    EXPECT_FINDING(version_2(shared, "{keys:{o:{type:'Order', default:'held'}}} A"), "E <held>");
    EXPECT_FINDING(
        version_2(shared, "subtree{tree:'s'}{o:{key:'order'}}; s = {keys:{o:{type:['a']}}} A"),
        "E <order> key 'o': it is declared as an enum of 'a', but stands for 'order'");
    EXPECT_FINDING(version_2("enums:{E:['a', 'a']}", "A"),
                   "E <a> enum 'E': the member 'a' is given");
    EXPECT_FINDING(version_2("enums:{E:[]}", "A"), "E <[> enum 'E': an enum is a list");

    OK(load_text(version_2(shared, "key_condition{key:'order'}")));
    world.tree = spawn();
    OK(bosk_set_string(world.forest, world.tree, key("order"), "hold"));
    EXPECT_ERROR(bosk_set_string(world.forest, world.tree, key("order"), "holdd"), BOSK_WRONG_TYPE,
                 "key \"order\" must be one of hold, regroup");
    EXPECT_KEYS("{'order':'hold'}");
}

WORLD_TEST(a_built_tree_is_strict_only_if_it_asks) {
    bosk_draft *draft = bosk_draft_create(world.forest);
    const bosk_draft_node root = bosk_draft_add_tree(draft, "t");
    bosk_draft_declare(draft, root, &(bosk_key_def){"hunger"});
    bosk_draft_set_string(draft, bosk_draft_add(draft, root, "condition"), "if", "hungr");
    OK(bosk_compile(draft, NULL, &world.blueprint));
    ASSERT_CONTAINS(bosk_blueprint_warning(world.forest, world.blueprint, 0)->message,
                    "root.children[0]: tree \"t\", node \"condition\": unknown key \"hungr\"");
    bosk_draft_require_declarations(draft, root);
    EXPECT_ERROR(bosk_compile(draft, NULL, &world.blueprint), BOSK_BAD_FILE, "did you mean");
    bosk_draft_skip_checks(draft);
    OK(bosk_compile(draft, NULL, &world.blueprint));
    ck_assert_ptr_null(bosk_blueprint_warning(world.forest, world.blueprint, 0));
}

WORLD_SUITE(check_names, an_unknown_name_is_refused_with_a_near_one,
            each_tree_declares_its_own_names, a_shared_key_is_the_agents_from_any_depth,
            a_trees_own_declaration_hides_a_shared_one, a_prefix_declares_just_that_key,
            an_override_keeps_its_shared_declarations, files_share_declarations_through_uses,
            a_pull_host_supplies_declarations, an_enum_takes_only_its_members,
            a_built_tree_is_strict_only_if_it_asks)
