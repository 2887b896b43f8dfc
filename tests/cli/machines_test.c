/* State machines in the `bosk` command. */
#include "support/shell.h"
#include "support/suite.h"

#define BOSS "samples/recipes/boss.json --scenario samples/recipes/boss.test.json"

START_TEST(the_recipe_passes) {
    EXPECT_RUN("bosk test samples/recipes/boss.test.json", 0, "1 passed");
}

START_TEST(a_trace_and_the_page_tell_which_transition_was_taken) {
    EXPECT_RUN("bosk run --json " BOSS " | grep '\"interrupt\".*Stagger' | tail -n 1", 0,
               "\"cause\":\"transition\",\"by\":13");
    EXPECT_RUN("bosk view " BOSS " -o $T/page.html && grep -o 'fight → stunned' $T/page.html", 0,
               "fight → stunned");
}

START_TEST(converting_keeps_the_list_of_transitions) {
    EXPECT_RUN("bosk convert samples/recipes/boss.json", 0,
               "], \"transitions\": [\n        { \"to\": \"dead\", \"when\": \"health <= 0\" },\n");
    EXPECT_RUN(
        "bosk convert tests/bench/trees/machine.json > $T/a.json && bosk show $T/a.json > $T/a &&"
        "bosk show tests/bench/trees/machine.json | cmp - $T/a && echo same",
        0, "same");
}

REPEATED_SUITE(cli_machines, 1, open_scratch, close_scratch, the_recipe_passes,
               a_trace_and_the_page_tell_which_transition_was_taken,
               converting_keeps_the_list_of_transitions)
