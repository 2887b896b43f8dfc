/* bosk check --against, as a studio would run it before a patch. */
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
    write_versions("sequence(once(Pay{gold:1}) Walk{to:'a'} Walk{to:'b'})",
                   "sequence(force_success(once#reward(Pay{gold:2})) Walk{to:'b'} Walk{to:'a'})");
    EXPECT_RUN(CHECK, 0, "lose nothing.");
}

START_TEST(a_run_that_starts_again_is_listed_but_is_no_failure) {
    write_versions("sequence(Walk Rest)", "sequence(timeout{seconds:1}(Walk) Rest)");
    EXPECT_RUN(CHECK, 0, "node 2 \"Walk\": its run starts again");
    EXPECT_RUN(CHECK " | grep -c 'node.*Rest'", 1, "0\n");
}

START_TEST(lost_state_keys_and_trees_are_failures) {
    write_versions("{keys:{hp:{}, ammo:{}}} sequence(once#gift(Pay) subtree{tree:'quest'}); "
                   "quest = script{code:'kills := 1'}",
                   "{keys:{hp:{type:'integer'}, ammo:{scope:'forest'}}} sequence(Pay)");
    EXPECT_RUN(CHECK, 1, "node 2 \"gift\" of type \"once\": its state is dropped");
    EXPECT_RUN(CHECK, 1, "key \"kills\" is dropped");
    EXPECT_RUN(CHECK, 1, "key \"hp\" is to be an integer");
    EXPECT_RUN(CHECK, 1, "key \"ammo\" is to have a wider scope");
    EXPECT_RUN(CHECK, 1, "tree \"quest\" is gone");
    EXPECT_RUN(CHECK " --json", 1,
               "{\"kind\":\"state_dropped\",\"tree\":\"main\",\"node\":2,\"name\":\"gift\"");
}

START_TEST(an_old_file_that_cannot_be_read_is_named) {
    write_versions("wait", "Rest");
    EXPECT_RUN(CHECK, 1, "old.json");
    EXPECT_RUN("bosk check $T/new.json --against $T/none.json", 1, "none.json");
}

REPEATED_SUITE(cli_against, 1, open_scratch, close_scratch, harmless_edits_lose_nothing,
               a_run_that_starts_again_is_listed_but_is_no_failure,
               lost_state_keys_and_trees_are_failures, an_old_file_that_cannot_be_read_is_named)
