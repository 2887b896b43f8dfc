/* bosk check --against, as a studio would run it before a patch. */
#include "support/checking.h"
#include "support/notation.h"
#include "support/shell.h"
#include "support/suite.h"

#include <stdlib.h>

#define CHECK "bosk check $T/new.json --against $T/old.json"

static void write_versions(const char *old, const char *fresh) {
    char *texts[] = {expand_notation(old), expand_notation(fresh)};
    write_scratch("old.json", texts[0]);
    write_scratch("new.json", texts[1]);
    free(texts[0]);
    free(texts[1]);
}

START_TEST(harmless_edits_lose_nothing) {
    write_versions(
        "sequence(once(Pay{gold:1}) Walk{to:'a'} Walk{to:'b'})",
        "sequence(force_success(once#reward(Pay{gold:2})) Walk{to:'a'} Rest Walk{to:'b'})");
    EXPECT_RUN(CHECK, 0, "lose nothing.");
}

START_TEST(a_run_that_starts_again_is_listed_but_is_no_failure) {
    write_versions("sequence(Walk Rest)", "sequence(timeout{seconds:1}(Walk) Rest)");
    EXPECT_RUN(CHECK, 0, "node 2 \"Walk\": it starts again");
    EXPECT_RUN(CHECK " | grep -c 'node.*Rest'", 1, "0\n");
}

START_TEST(so_are_the_parents_that_end_or_repeat_steps_and_a_slot_that_is_gone) {
    write_versions("sequence(Pay claim{key:'forest.n'}(Walk) Rest)", "sequence(Pay Walk)");
    EXPECT_RUN(CHECK, 0, "node 1 \"sequence\": it starts again");
    EXPECT_RUN(CHECK, 0, "node 3 \"claim\": its run ends");
    write_versions("subtree{override:'order'}", "subtree{override:'command'}");
    EXPECT_RUN(CHECK, 1, "no slot is left");
}

START_TEST(lost_state_keys_and_trees_are_failures) {
    write_versions("{keys:{hp:{}, ammo:{}}} sequence(once#gift(Pay) subtree{tree:'quest'}); "
                   "quest = script{code:'kills := 1'}; boss = subtree{override:'phase'}",
                   "{keys:{hp:{type:'integer'}, ammo:{scope:'forest'}}} sequence(Pay)");
    EXPECT_RUN(CHECK, 1, "node 2 \"gift\" of type \"once\": its state is dropped");
    EXPECT_RUN(CHECK, 1, "subtree \"quest\": key \"kills\" is dropped");
    EXPECT_RUN(CHECK, 1, "key \"hp\" is to be an integer");
    EXPECT_RUN(CHECK, 1, "key \"ammo\" is to have a wider scope");
    EXPECT_RUN(CHECK, 1, "tree \"boss\" is gone");
    EXPECT_RUN(CHECK " | grep -c 'gone, so'", 0, "1\n");
    EXPECT_RUN(CHECK " --json", 1,
               "{\"kind\":\"state_dropped\",\"tree\":\"main\",\"node\":2,\"name\":\"gift\"");
}

START_TEST(an_enum_may_gain_members_but_not_lose_them) {
    static const char READ[] = "condition{if:'order != null'}";
    write_scratch("old.json", version_2("keys:{order:{type:['hold', 'advance']}}", READ));
    write_scratch("new.json", version_2("keys:{order:{type:['advance', 'flee', 'hold']}}", READ));
    EXPECT_RUN(CHECK, 0, "lose nothing.");
    write_scratch("new.json", version_2("keys:{order:{type:['hold', 'attack']}}", READ));
    EXPECT_RUN(CHECK, 1, "key \"order\" is to be one of \"hold|attack\"");
}

START_TEST(an_old_file_that_cannot_be_read_is_named) {
    write_versions("wait", "Rest");
    EXPECT_RUN(CHECK, 1, "old.json");
    EXPECT_RUN("bosk check $T/new.json --against $T/none.json", 1, "none.json");
}

REPEATED_SUITE(cli_against, 1, open_scratch, close_scratch, harmless_edits_lose_nothing,
               an_enum_may_gain_members_but_not_lose_them,
               a_run_that_starts_again_is_listed_but_is_no_failure,
               so_are_the_parents_that_end_or_repeat_steps_and_a_slot_that_is_gone,
               lost_state_keys_and_trees_are_failures, an_old_file_that_cannot_be_read_is_named)
