/* The JSON parser: what it keeps of a file, and what it refuses. */
#include "formats/json.h"
#include "support/world.h"

#include <locale.h>
#include <pthread.h>

static cJSON *parse(const char *text) {
    cJSON *json;
    OK(bosk_json_parse(environment_of(world.forest), text, strlen(text), "", &json));
    return json;
}

static void expect_printed(const char *text, const char *expected) {
    cJSON *json = parse(text);
    struct buffer printed = {environment_of(world.forest)};
    ck_assert(bosk_json_keep_last_members(printed.environment, json));
    bosk_put_parsed_json(&printed, json);
    ck_assert_str_eq(printed.text.items, expected);
    bosk_release(printed.environment, printed.text.items);
    cJSON_Delete(json);
}

static bosk_status load(const char *text) {
    return bosk_load(world.forest, text, (uint32_t)strlen(text), NULL, &world.blueprint);
}

#define EXPECT_BAD_FILE(text, part) EXPECT_ERROR(load(text), BOSK_BAD_FILE, part)

WORLD_TEST(escapes_are_read_and_bad_ones_refused) {
    expect_printed("[\"\\u00e9\\u5b88\\ud83d\\ude00\\/\\\\\\\"\\t\\u0041\"]",
                   "[\"é守😀/\\\\\\\"\\tA\"]");
    EXPECT_BAD_FILE("{\"a\": \"C:\\users\"}", "column 10: a backslash must be written as \\\\");
    EXPECT_BAD_FILE("{\"\\u12\": 1}", "column 3: a backslash");
    EXPECT_BAD_FILE("[\"\\ud83d!\"]", "half of a character");
    EXPECT_BAD_FILE("[\"\\ude00\"]", "half of a character");
    EXPECT_BAD_FILE("[\"a\\", "ends before it is complete");
}

WORLD_TEST(every_digit_is_kept_or_the_file_is_refused) {
    expect_printed("[76561198000000001, -9223372036854775808, 0.30000000000000004, 1e20]",
                   "[76561198000000001,-9223372036854775808,0.30000000000000004,1e+20]");
    expect_printed("[01, 1., -.5, 2.e1, 1.0, 1E+2, 18446744073709551616, {}, [], true, null]",
                   "[1,1,-0.5,20,1,100,1.8446744073709552e+19,{},[],true,null]");
    EXPECT_BAD_FILE("[18446744073709551615]", "column 2: this whole number is too long");
    EXPECT_BAD_FILE("[-]", "column 2: malformed JSON");
    EXPECT_BAD_FILE("[1e]", "column 3: malformed JSON");
    grow("set{key:'id', value:76561198000000001}");
    frames(1);
    EXPECT_KEYS("{'id':{'integer':'76561198000000001'}}");
    set_keys("{id:92233720368565536.001}");
    EXPECT_KEYS("{'id':92233720368565536.0}");
}

WORLD_TEST(in_other_tools_files_the_last_of_two_equal_keys_counts) {
    expect_printed("{\"a\":1,\"b\":[{\"c\":1,\"c\":2}],\"a\":3,\"a\":4}",
                   "{\"b\":[{\"c\":2}],\"a\":4}");
    OK(load("{\"root\":\"a\",\"nodes\":{\"a\":{\"name\":\"A\",\"name\":\"B\"}}}"));
    spawn();
    EXPECT("B:s");
}

WORLD_TEST(a_comment_with_an_angle_is_not_xml) {
    EXPECT_BAD_FILE("// flee when hp < 5\n{\"bosk\":1}", "line 1, column 1: JSON has no comments");
    OK(load("# by hand\n<root><BehaviorTree ID='t'><AlwaysSuccess/></BehaviorTree></root>"));
}

WORLD_TEST(values_know_their_line_and_column_in_characters) {
    cJSON *json = parse("\xEF\xBB\xBF{\"é\": \"守卫\", \"n\":\r\n\t-1.5,\r\"t\": true}");
    const struct spot spots[] = {json_name_spot(json->child), json_spot(json->child),
                                 json_name_spot(json->child->next), json_spot(json->child->next),
                                 json_spot(json->child->next->next)};
    const struct spot expected[] = {{1, 2, 3}, {1, 7, 4}, {1, 13, 3}, {2, 2, 4}, {3, 6, 4}};
    ck_assert(memcmp(spots, expected, sizeof spots) == 0);
    cJSON_Delete(json);
}

/* Returns NULL if every load of a valid file worked, and every load of a broken one failed. */
static void *load_many(void *locale_name) {
    static const char text[] = "{\"bosk\":1,\"trees\":{\"t\":{\"root\":{\"type\":\"wait\","
                               "\"params\":{\"seconds\":1.5}}}}}";
    const locale_t locale = newlocale(LC_ALL_MASK, locale_name, (locale_t)0);
    if (locale)
        uselocale(locale);
    bosk_forest *forest = bosk_forest_create(NULL);
    bosk_blueprint blueprint;
    bosk_node_info node;
    bool is_right = true;
    for (int i = 0; i < 300 && is_right; i++)
        is_right = bosk_load(forest, text, sizeof text - 9, NULL, &blueprint) == BOSK_BAD_FILE &&
                   bosk_load(forest, text, sizeof text, NULL, &blueprint) == BOSK_OK &&
                   bosk_get_node(forest, blueprint, 1, &node) == BOSK_OK &&
                   node.params[0].number == 1.5;
    bosk_forest_destroy(forest);
    uselocale(LC_GLOBAL_LOCALE);
    if (locale)
        freelocale(locale);
    return is_right ? NULL : locale_name;
}

WORLD_TEST(forests_load_on_two_threads_at_once) {
    pthread_t thread;
    void *failed;
    ck_assert_int_eq(pthread_create(&thread, NULL, load_many, "de_DE.UTF-8"), 0);
    ck_assert_ptr_null(load_many("C"));
    pthread_join(thread, &failed);
    ck_assert_ptr_null(failed);
}

WORLD_SUITE(formats_json, escapes_are_read_and_bad_ones_refused,
            every_digit_is_kept_or_the_file_is_refused,
            in_other_tools_files_the_last_of_two_equal_keys_counts,
            a_comment_with_an_angle_is_not_xml, values_know_their_line_and_column_in_characters,
            forests_load_on_two_threads_at_once)
