/* The leaves that test and change keys. */
#include "support/world.h"

WORLD_TEST(keys_can_be_set_copied_and_cleared) {
    grow("sequence(set{key:'a', value:['x']} copy{from:'a', to:'b'} set{key:'c', "
         "value:{expr:'length(b)'}} "
         "clear{key:'a'} copy{from:'a', to:'d'} A)");
    set_keys("{d:1}");
    EXPECT("A:s");
    EXPECT_KEYS("{'b':['x'],'c':1}");
}

WORLD_TEST(a_write_that_a_key_refuses_is_an_error) {
    grow("{type:'loud', keys:{hp:{type:'number'}}} sequence(set{key:'hp', value:'lots'} A)");
    EXPECT(">1 =e/1");
    EXPECT_MESSAGE("node 2 \"set\": key \"hp\" holds a number");
}

WORLD_TEST(conditions_and_scripts_go_by_truth) {
    grow("sequence(script{code:'0'} key_condition{key:'k'} A condition{if:'k > 1'} B "
         "script{code:'k -= 2', test:true} C)");
    EXPECT("-");
    set_keys("{k:1}");
    EXPECT("A:s");
    set_keys("{k:4}");
    EXPECT("A:s B:s C:s | A:s B:s");
}

WORLD_TEST(instant_leaves_displace_no_branch) {
    script("A", "r");
    grow("reactive_sequence(set{key:'a', value:1} script{code:'b := 2'} log{message:1} A)");
    EXPECT("A:r | A:r");
}

WORLD_TEST(a_key_can_drive_an_action) {
    grow("{type:'loud'} key_action{key:'k'}");
    EXPECT(">1 | -");
    const char *const cases[][2] = {{"{k:'running'}", "-"},       {"{k:true}", "=s/1"},
                                    {"{k:false}", ">2 =f/2"},     {"{k:'success'}", ">3 =s/3"},
                                    {"{k:'failure'}", ">4 =f/4"}, {"{k:7}", ">5 =e/5"}};
    for (size_t i = 0; i < 6; i++) {
        ck_assert_int_eq(tree_info().asleep, i < 2);
        set_keys(cases[i][0]);
        EXPECT(cases[i][1]);
    }
    EXPECT_MESSAGE("key \"k\" must be a boolean");
}

WORLD_TEST(wait_until_sleeps_on_its_keys_and_polls_on_time) {
    grow("sequence(wait_until{if:'n > 1'} A wait_until{if:'time() >= 5'} B run_forever)");
    EXPECT("-");
    set_keys("{n:1}");
    EXPECT("-");
    ck_assert(tree_info().asleep);
    set_keys("{n:2}");
    EXPECT("A:s | - | B:s | -");
    ck_assert(tree_info().asleep);
}

WORLD_TEST(log_and_error_tell_the_host) {
    grow("{type:'loud'} sequence(log{message:{expr:'[hp, `%s`]'}} R(error) error{message:'no "
         "way'})");
    script("R=", "s");
    set_keys("{hp:2.5}");
    EXPECT(">1 R:s R=s =e/1");
    bosk_message message;
    ck_assert(bosk_next_message(world.forest, &message));
    ck_assert_str_eq(message.text, "[2.5, %s]");
    ck_assert(message.tree == world.tree && message.node == 2 && !message.is_fault);
    EXPECT_MESSAGE("no way");
}

WORLD_SUITE(nodes_key, keys_can_be_set_copied_and_cleared, a_write_that_a_key_refuses_is_an_error,
            conditions_and_scripts_go_by_truth, instant_leaves_displace_no_branch,
            a_key_can_drive_an_action, wait_until_sleeps_on_its_keys_and_polls_on_time,
            log_and_error_tell_the_host)
