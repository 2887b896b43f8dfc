/* Fails each allocation in turn, the forest's and cJSON's alike, while files are read and written.
 */
#include "support/heap.h"
#include "support/seed_host.h"
#include "support/suite.h"

#include <cJSON.h>
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

static struct heap heap;
static char text[1 << 17];

static void *allocate_for_cjson(size_t size) {
    void *block = allocator_of(&heap).reallocate(&heap, NULL, size);
    errno = block ? errno : ENOMEM;
    return block;
}

static void free_for_cjson(void *block) {
    if (block)
        allocator_of(&heap).reallocate(&heap, block, 0);
}

/* A job leaves its result in `text`. */
typedef bosk_status job(bosk_forest *forest, const char *argument);

static bosk_forest *open_forest(void) {
    heap = (struct heap){0};
    bosk_forest *forest = bosk_forest_create(&(bosk_forest_def){.allocator = allocator_of(&heap)});
    split_arenas(forest);
    ck_assert(host_seeds(forest));
    return forest;
}

/* Returns whether the job made that many allocations. */
static bool survives(job *run, const char *argument, long failing, const char *expected) {
    bosk_forest *forest = open_forest();
    heap.fails_at = heap.allocations + failing;
    bosk_status status = run(forest, argument);
    bool has_failed = heap.allocations >= heap.fails_at;
    const char *error = bosk_last_error(forest);
    if (has_failed && (status != BOSK_OUT_OF_MEMORY || !strstr(error, "out of memory")))
        ck_abort_msg("%s, allocation %ld: status %d, <%s>", argument, failing, status, error);
    heap.fails_at = 0;
    if (run(forest, argument) != BOSK_OK || strcmp(text, expected) != 0)
        ck_abort_msg("%s, after allocation %ld: <%s>", argument, failing, bosk_last_error(forest));
    bosk_forest_destroy(forest);
    ck_assert_msg(heap.live_blocks == 0, "%s, allocation %ld: a leak", argument, failing);
    return has_failed;
}

static void fail_in_turn(job *run, const char *argument) {
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_cjson, free_for_cjson});
    bosk_forest *forest = open_forest();
    ck_assert_msg(run(forest, argument) == BOSK_OK, "%s", bosk_last_error(forest));
    bosk_forest_destroy(forest);
    char *expected = strdup(text);
    long failing = 1;
    while (survives(run, argument, failing, expected))
        failing++;
    ck_assert_int_gt(failing, 1);
    free(expected);
}

static bosk_status load_and_convert(bosk_forest *forest, const char *path) {
    bosk_draft *draft = bosk_draft_create(forest);
    bosk_blueprint blueprint;
    uint32_t length;
    bosk_draft_read_file(draft, path);
    bosk_status status = bosk_compile(draft, NULL, &blueprint);
    if (status == BOSK_OK)
        status = bosk_draft_write(draft, NULL, text, sizeof text, &length);
    bosk_draft_destroy(draft);
    return status;
}

static void fail_in_files(const char *pattern) {
    glob_t files;
    ck_assert_int_eq(glob(pattern, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        fail_in_turn(load_and_convert, files.gl_pathv[i]);
    globfree(&files);
}

START_TEST(native_files) {
    fail_in_files("tests/fuzz/seeds/native/*");
}

START_TEST(behavior3_files) {
    fail_in_files("tests/fuzz/seeds/behavior3/*");
}

START_TEST(btcpp_files) {
    fail_in_files("tests/fuzz/seeds/btcpp/*");
}

START_TEST(tgstation_files) {
    fail_in_files("tests/fuzz/seeds/tgstation/*");
}

/* Leaves the number of findings as its result. */
static bosk_status check_slips(bosk_forest *forest, const char *path) {
    bosk_draft *draft = bosk_draft_create(forest);
    bosk_draft_read_file(draft, path);
    bosk_status status = bosk_draft_check(draft);
    uint32_t count = 0;
    while (bosk_draft_finding(draft, count))
        count++;
    snprintf(text, sizeof text, "%u", count);
    bosk_draft_destroy(draft);
    return status == BOSK_OUT_OF_MEMORY ? status : BOSK_OK;
}

START_TEST(files_with_findings) {
    fail_in_turn(check_slips, "tests/check/slips.json");
    fail_in_turn(check_slips, "tests/check/slips_version_1.json");
    fail_in_turn(load_and_convert, "tests/check/slips_version_1.json");
}

/* This supplies missing subtrees as a pull host does. */
static bosk_status load_by_supplying(bosk_forest *forest, const char *top) {
    static const char part[] = "<root><BehaviorTree ID='Part'><Act/></BehaviorTree></root>";
    bosk_draft *draft = bosk_draft_create(forest);
    bosk_blueprint blueprint;
    bosk_wanted wanted;
    bosk_draft_read(draft, top, (uint32_t)strlen(top), "top");
    bosk_status status;
    while ((status = bosk_compile(draft, NULL, &blueprint)) == BOSK_MISSING)
        if ((status = bosk_draft_read(bosk_draft_supply(draft, &wanted), part, sizeof part, NULL)))
            break;
    bosk_draft_destroy(draft);
    return status;
}

START_TEST(supplied_files) {
    fail_in_turn(load_by_supplying,
                 "<root><include path='a'/><BehaviorTree ID='Top'><Sequence><SubTree ID='Part'/>"
                 "<SubTree ID='Other'/></Sequence></BehaviorTree></root>");
}

static bosk_status export_types(bosk_forest *forest, const char *form) {
    uint32_t length;
    return bosk_export_types(forest, (uint32_t)(*form - '0'), text, sizeof text, &length);
}

START_TEST(types_and_palettes) {
    fail_in_turn(export_types, "0");
    fail_in_turn(export_types, "1");
    fail_in_turn(export_types, "2");
}

static bosk_status copy_board(bosk_forest *forest, const char *json) {
    uint32_t length;
    bosk_status status =
        bosk_board_from_json(forest, BOSK_FOREST_BOARD, json, (uint32_t)strlen(json));
    return status == BOSK_OK
               ? bosk_board_to_json(forest, BOSK_FOREST_BOARD, text, sizeof text, &length)
               : status;
}

START_TEST(boards) {
    fail_in_turn(copy_board,
                 "{\"a\": \"text\", \"b\": [1, [\"two\"], {\"vector\": [1, 2, \"inf\"]}], "
                 "\"c\": {\"handle\": 1}, \"d\": {\"integer\": \"9007199254740993\"}}");
}

static bosk_status define(bosk_forest *forest, const char *name) {
    const bosk_value value = bosk_string("text");
    return bosk_define(forest, name, &value);
}

START_TEST(constants) {
    fail_in_turn(define, "NAME");
}

SUITE(formats_memory, native_files, behavior3_files, btcpp_files, tgstation_files,
      files_with_findings, supplied_files, types_and_palettes, boards, constants)
