/* JSON that a board refuses changes nothing, and what it takes is written and read back whole. */
#include "fuzz/harness.h"

#include <stdlib.h>

static const char TREE[] =
    "{\"bosk\": 1, \"trees\": {\"main\": {\"root\": {\"type\": \"succeed\"}, \"keys\": {"
    "\"hp\": {\"type\": \"integer\"}, \"home\": {\"type\": \"vector\"},"
    "\"foe\": {\"type\": \"handle\"}, \"name\": {\"type\": \"string\"}}}}}";

/* Returns a board as JSON, for the caller to free. */
static char *write_board(bosk_forest *forest, bosk_board board) {
    uint32_t length;
    REQUIRE(forest, bosk_board_to_json(forest, board, NULL, 0, &length) == BOSK_OK);
    char *text = malloc(length + (size_t)1);
    REQUIRE(forest, bosk_board_to_json(forest, board, text, length + 1, &length) == BOSK_OK);
    return text;
}

static void fuzz_board(bosk_forest *forest, bosk_board board, const char *text, uint32_t length) {
    bool was_taken = worked(forest, bosk_board_from_json(forest, board, text, length));
    char *first = write_board(forest, board);
    REQUIRE(forest, was_taken || strcmp(first, "{}") == 0);
    bosk_clear(forest, board);
    REQUIRE(forest, bosk_board_from_json(forest, board, first, (uint32_t)strlen(first)) == BOSK_OK);
    char *second = write_board(forest, board);
    REQUIRE(forest, strcmp(first, second) == 0);
    free(first);
    free(second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bosk_forest *forest = open_forest();
    bosk_blueprint blueprint;
    bosk_tree tree;
    bosk_board board;
    REQUIRE(forest, bosk_load(forest, TREE, sizeof TREE, NULL, &blueprint) == BOSK_OK);
    REQUIRE(forest, bosk_spawn(forest, blueprint, NULL, &tree) == BOSK_OK);
    REQUIRE(forest, bosk_board_create(forest, &board) == BOSK_OK);
    fuzz_board(forest, tree, (const char *)data, (uint32_t)size);
    fuzz_board(forest, board, (const char *)data, (uint32_t)size);
    bosk_forest_destroy(forest);
    return 0;
}
