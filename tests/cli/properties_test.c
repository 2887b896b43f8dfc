/* What the tool knows of properties. */
#include "bosk/bosk.h"
#include "support/notation.h"
#include "support/shell.h"
#include "support/suite.h"

#include <stdlib.h>

static void write_expanded(const char *name, char *text) {
    write_scratch(name, text);
    free(text);
}

static void export_types(void) {
    bosk_forest *forest = bosk_forest_create(NULL);
    char text[1024];
    uint32_t length;
    bosk_register_property(forest, &(bosk_property_def){"hunger", BOSK_AS_FLOAT, 0, "To 100."});
    bosk_register_property(forest, &(bosk_property_def){"job", BOSK_AS_INT8, .choices = "a|b"});
    ck_assert_int_eq(bosk_export_types(forest, BOSK_EXPORT_TYPES, text, sizeof text, &length), 0);
    write_scratch("types.json", text);
    bosk_forest_destroy(forest);
}

#define TYPES " --types $T/types.json"

START_TEST(the_worker_recipe_passes) {
    EXPECT_RUN("bosk test samples/recipes/worker.test.json", 0, "1 passed");
    EXPECT_RUN("bosk check samples/recipes/worker.json", 0, "worker.json");
    EXPECT_RUN("bosk run samples/recipes/worker.json --json --scenario "
               "samples/recipes/worker.test.json",
               0, "\"key\":\"hunger\",\"property\":true,\"value\":75");
}

START_TEST(exported_properties_are_checked_against) {
    export_types();
    EXPECT_RUN("bosk check samples/recipes/worker.json" TYPES, 1,
               "key \"energy\": the game has registered no property of this name");
    write_expanded("tree.json", expand_notation("set{key:'hunger', value:1}"));
    EXPECT_RUN("bosk check $T/tree.json" TYPES, 1, "only the game can change");
    EXPECT_RUN("bosk schema" TYPES, 0, "A property of the agent (number). To 100.");
}

START_TEST(converting_declares_the_properties_that_a_tree_reads) {
    export_types();
    write_expanded("tree.json", expand_notation("condition{if:'hunger > 1'}"));
    EXPECT_RUN("bosk convert $T/tree.json" TYPES, 0, "\"scope\": \"agent\"");
    EXPECT_RUN("bosk convert samples/recipes/worker.json", 0, "\"scope\": \"agent\"");
}

START_TEST(a_scenario_sets_properties_within_their_types) {
    export_types();
    write_expanded("tree.json", expand_notation("condition{if:'hunger > 1 && job == `b`'}"));
    write_expanded("a.json",
                   expand_json("{file:'tree.json', blackboard:{hunger:2}, "
                               "events:[{frame:2, set:{job:'b'}}], expect:["
                               "{frame:1, result:'failure'}, {frame:2, result:'success'}]}"));
    EXPECT_RUN("bosk test $T/a.json" TYPES, 0, "1 passed");
    EXPECT_RUN("sed -i 's/\"b\"/\"c\"/' $T/a.json; bosk test $T/a.json" TYPES, 1,
               "events[0]: property \"job\":");
}

REPEATED_SUITE(cli_properties, 1, open_scratch, close_scratch, the_worker_recipe_passes,
               exported_properties_are_checked_against,
               converting_declares_the_properties_that_a_tree_reads,
               a_scenario_sets_properties_within_their_types)
