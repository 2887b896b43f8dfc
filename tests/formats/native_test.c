/* Reading Bosk's own format, and the errors for files that are wrong. */
#include "support/world.h"

#include <stdlib.h>

static bosk_status load(const char *text) {
    return bosk_load(world.forest, text, (uint32_t)strlen(text), NULL, &world.blueprint);
}

#define EXPECT_BAD_FILE(text, part) EXPECT_ERROR(load(text), BOSK_BAD_FILE, part)
#define TREE(members) "{\"bosk\":1,\"trees\":{\"t\":{" members "}}}"
#define NODE(members) TREE("\"root\":{" members "}")

WORLD_TEST(malformed_json_gives_the_line_the_column_and_a_cause) {
    EXPECT_BAD_FILE(" \n", "line 1, column 1: the file is empty");
    EXPECT_BAD_FILE("{\r\n  \"é\": [1,]\r\n}", "line 2, column 10: JSON allows no comma after");
    EXPECT_BAD_FILE("{\n// hello\n}", "line 2, column 1: JSON has no comments");
    EXPECT_BAD_FILE("{'bosk': 1}", "double quotes");
    EXPECT_BAD_FILE("{\"bosk\": NaN}", "column 10: JSON has no bare words");
    EXPECT_BAD_FILE("{“bosk”: 1}", "curly quote");
    EXPECT_BAD_FILE("{\"a\": \"C:\\dir\"}", "column 10: a backslash");
    EXPECT_BAD_FILE("{\"a\": \"b,\n\"c\": 1}", "line 1, column 10: a string is not closed");
    EXPECT_BAD_FILE("{\"bosk\": 1, \"trees\": {", "ends before it is complete");
    EXPECT_BAD_FILE("{\"bosk\": 1 \"trees\": {}}", "column 12: malformed JSON");
    EXPECT_BAD_FILE("{} {}", "column 4: more text follows");
    EXPECT_BAD_FILE("{\"a\": \"caf\xE9\"}", "column 11: this is not UTF-8");
    EXPECT_BAD_FILE("{\"a\": \"\\u0000\"}", "may not hold");
    EXPECT_ERROR(bosk_load(world.forest, "\xFF\xFE{\0}\0", 6, NULL, &world.blueprint),
                 BOSK_BAD_FILE, "save the file as UTF-8");
}

WORLD_TEST(a_wrong_shape_gives_the_path) {
    EXPECT_BAD_FILE("[1]", "this is not a tree file");
    EXPECT_BAD_FILE("{\"bosk\":3}", "\"bosk\" must be 1 or 2");
    EXPECT_BAD_FILE("{\"bosk\":1}", "there is no tree");
    EXPECT_BAD_FILE("{\"bosk\":1,\"tree\":{}}", "unknown key \"tree\"; did you mean \"trees\"?");
    EXPECT_BAD_FILE("{\"bosk\":1,\"trees\":[]}", "\"trees\" must be an object, not a list");
    EXPECT_BAD_FILE(TREE(""), "trees.t: tree \"t\": the tree has no \"root\"");
    EXPECT_BAD_FILE(TREE("\"loops\":0"), "\"loops\" must be a whole number from 1");
    EXPECT_BAD_FILE(NODE(""), "trees.t.root: tree \"t\": the node has no \"type\"");
    EXPECT_BAD_FILE(NODE("\"type\":3"), "\"type\" must be a string, not a number");
    EXPECT_BAD_FILE(NODE("\"type\":\"A\",\"type\":\"B\""), "the key \"type\" is given twice");
    EXPECT_BAD_FILE(NODE("\"type\":\"G\",\"child\":{},\"children\":[]"), "both");
    EXPECT_BAD_FILE(NODE("\"type\":\"G\",\"child\":{\"type\":\"G\",\"children\":[4]}"),
                    "root.child.children[0]: tree \"t\": an object belongs here, not a number");
    EXPECT_BAD_FILE(NODE("\"type\":\"wait\",\"seconds\":1"), "the keys here are type, name");
    EXPECT_REFUSAL("wait{seconds:1, seconds:2}", "parameter \"seconds\" is given twice");
    EXPECT_REFUSAL("wait{seconds:1e999}", "too large");
    EXPECT_REFUSAL("parallel{success:1e17}(A)", "in quotes");
    EXPECT_REFUSAL("A{policy:[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]}", "nested more than 16");
}

WORLD_TEST(a_file_as_people_save_it_reads_the_same) {
    OK(load(
        "\xEF\xBB\xBF{\r\n\t\"trees\": {\"守卫\": {\"loops\": \"2\", \"root\": {\"name\": \"é\","
        "\"note\": null, \"type\": \"A\", \"children\": []}}},\r\n\t\"bosk\": 1.0}\r\n\r\n"));
    spawn();
    EXPECT("é:s | é:s | -");
}

WORLD_TEST(huge_and_deep_files_are_refused) {
    char *text = malloc(BOSK_MAX_FILE_SIZE + 1);
    memset(text, '[', BOSK_MAX_FILE_SIZE + 1);
    EXPECT_ERROR(bosk_load(world.forest, text, BOSK_MAX_FILE_SIZE + 1, NULL, &world.blueprint),
                 BOSK_OVER_LIMIT, "larger than 32 MiB");
    EXPECT_ERROR(bosk_load(world.forest, text, 5000, NULL, &world.blueprint), BOSK_OVER_LIMIT,
                 "nested too deep");
    free(text);
    EXPECT_ERROR(bosk_load_file(world.forest, "/dev/zero", NULL, &world.blueprint), BOSK_OVER_LIMIT,
                 "/dev/zero: the file is larger");
}

WORLD_TEST(errors_name_the_file) {
    EXPECT_ERROR(bosk_load_file(world.forest, "no/such.json", NULL, &world.blueprint),
                 BOSK_UNREADABLE, "no/such.json: cannot be read: No such file");
    EXPECT_ERROR(bosk_load_file(world.forest, "samples", NULL, &world.blueprint), BOSK_UNREADABLE,
                 "directory");
    EXPECT_ERROR(bosk_load_file(world.forest, "samples/hello.json", NULL, &world.blueprint),
                 BOSK_BAD_FILE, "samples/hello.json: line 3, column 15: ");
}

WORLD_TEST(slips_in_keys_and_pasted_text_are_named) {
    EXPECT_BAD_FILE("```json\n{}", "line 1, column 1: a Markdown fence");
    EXPECT_BAD_FILE("{\"a\\\"\": 1,}", "no comma after the last item");
    EXPECT_BAD_FILE(TREE("\"keys\":{\"k\":{\"required\":\"yes\"}}"), "must be true or false");
    EXPECT_BAD_FILE(NODE("\"type\":\"A\",\"params\":{\"x\":{\"key\":1}}"), "must be a string");
    EXPECT_BAD_FILE(NODE("\"type\":\"A\",\"params\":{\"x\":{\"vector\":[1,2,\"z\"]}}"),
                    "is not a vector");
}

WORLD_SUITE(formats_native, malformed_json_gives_the_line_the_column_and_a_cause,
            a_wrong_shape_gives_the_path, a_file_as_people_save_it_reads_the_same,
            huge_and_deep_files_are_refused, errors_name_the_file,
            slips_in_keys_and_pasted_text_are_named)
