/* Reads and checks a trace, and compares what it tells with the forest. */
#include "support/trace_reader.h"

#include "base/text.h"
#include "formats/json.h"

#include <check.h>
#include <stdlib.h>

/* ck_assert() writes to a pipe each time, which is too slow for every line. */
#define REQUIRE(condition) \
    do { \
        if (!(condition)) \
            ck_abort_msg("%s, in %.600s", #condition, cJSON_PrintUnformatted(line)); \
    } while (0)

static int number(const cJSON *line, const char *name) {
    const cJSON *member = json_member(line, name);
    REQUIRE(cJSON_IsNumber(member) && member->valueint >= 0);
    return member->valueint;
}

static int serial(const cJSON *line, const char *name) {
    REQUIRE(number(line, name) < MOST_NUMBERS);
    return number(line, name);
}

static bool says(const cJSON *line, const char *name, const char *word) {
    return strcmp(json_text(line, name), word) == 0;
}

struct trace_reader *open_reader(void) {
    struct trace_reader *reader = calloc(1, sizeof *reader);
    reader->is_whole = true;
    return reader;
}

static void forget_tree(struct read_tree *tree) {
    free(tree->open);
    cJSON_Delete(tree->keys);
    *tree = (struct read_tree){0};
}

void close_reader(struct trace_reader *reader) {
    for (int i = 0; i < MOST_NUMBERS; i++) {
        forget_tree(&reader->trees[i]);
        free(reader->blueprints[i].parents);
        free(reader->blueprints[i].runs);
        cJSON_Delete(reader->boards[i]);
    }
    free(reader);
}

static void read_blueprint(struct read_blueprint *blueprint, const cJSON *line) {
    const cJSON *nodes = json_member(line, "nodes");
    REQUIRE(!blueprint->parents || blueprint->node_count == cJSON_GetArraySize(nodes));
    if (blueprint->parents)
        return;
    blueprint->parents = calloc((size_t)cJSON_GetArraySize(nodes), sizeof(int));
    blueprint->runs = calloc((size_t)cJSON_GetArraySize(nodes), sizeof(int));
    for (const cJSON *node = nodes->child; node; node = node->next, blueprint->node_count++)
        blueprint->parents[blueprint->node_count] =
            node == nodes->child ? -1 : number(node, "parent");
}

static void read_tree(struct trace_reader *reader, struct read_tree *tree, const cJSON *line) {
    struct read_tree stated = {&reader->blueprints[serial(line, "blueprint")]};
    REQUIRE(stated.blueprint->parents);
    const size_t count = (size_t)stated.blueprint->node_count;
    stated.open = calloc(count, sizeof(bool));
    stated.keys = cJSON_CreateObject();
    stated.index = number(line, "index");
    stated.board = json_member(line, "board") ? serial(line, "board") : 0;
    REQUIRE(reader->boards[stated.board]);
    for (const cJSON *node = json_member(line, "open")->child; node; node = node->next) {
        REQUIRE(node->valueint == 0 || stated.open[stated.blueprint->parents[node->valueint]]);
        stated.open[node->valueint] = true;
    }
    if (says(line, "why", "repeat")) {
        REQUIRE(!tree->open || memcmp(tree->open, stated.open, count) == 0);
        reader->is_whole = false;
    }
    forget_tree(tree);
    *tree = stated;
}

static void read_key(cJSON *keys, const cJSON *line) {
    REQUIRE(keys);
    struct text name = {0};
    bosk_append(&name, "%s", json_text(line, "key"));
    if (json_member(line, "scope"))
        bosk_append(&name, "@%d", number(line, "scope"));
    const cJSON *value = json_member(line, "value");
    REQUIRE(value ? !cJSON_Compare(value, json_member(keys, name.bytes), true)
                  : json_member(keys, name.bytes) != NULL);
    cJSON_DeleteItemFromObjectCaseSensitive(keys, name.bytes);
    if (value)
        cJSON_AddItemToObject(keys, name.bytes, cJSON_Duplicate(value, true));
}

static void read_node_event(struct read_tree *tree, const cJSON *line) {
    static const char *const while_open[] = {"suspend",   "complete", "notify", "exit",
                                             "interrupt", "closing",  "closed", NULL};
    const int node = number(line, "node");
    const int *parents = tree->blueprint->parents;
    REQUIRE(node < tree->blueprint->node_count && *json_text(line, "type"));
    REQUIRE(!says(line, "event", "interrupt") || *json_text(line, "cause"));
    /* The root hears of an interrupt after the node has. */
    if (is_among(json_text(line, "event"), while_open) && !says(line, "status", "interrupt"))
        REQUIRE(tree->open[node]);
    if (says(line, "event", "enter")) {
        REQUIRE(!tree->open[node] && (node == 0 || tree->open[parents[node]]));
        tree->open[node] = true;
        tree->blueprint->runs[node]++;
    } else if (says(line, "event", "exit") ||
               (says(line, "event", "interrupt") && !says(line, "reason", "pause"))) {
        /* A reload can take a running node out of a parent that it ends. */
        for (int child = node + 1; child < tree->blueprint->node_count && parents[child] >= node;
             child++)
            REQUIRE(!tree->open[child] || says(line, "cause", "reload"));
        tree->open[node] = false;
    }
}

static void read_tree_event(struct trace_reader *reader, const cJSON *line) {
    static const char *const at_rest[] = {"report", "finish", "stop", "reset", "destroy", NULL};
    struct read_tree *tree = &reader->trees[serial(line, "tree")];
    if (says(line, "event", "tree"))
        read_tree(reader, tree, line);
    REQUIRE(tree->open);
    REQUIRE(!is_among(json_text(line, "event"), at_rest) || !tree->open[0]);
    if (json_member(line, "node"))
        read_node_event(tree, line);
    else if (says(line, "event", "key"))
        read_key(tree->keys, line);
    else if (says(line, "event", "attach"))
        tree->board = json_member(line, "board") ? serial(line, "board") : 0;
    else if (says(line, "event", "untrace") || says(line, "event", "destroy"))
        forget_tree(tree);
}

static void read_profile(const struct trace_reader *reader, const cJSON *line) {
    const struct read_blueprint *blueprint = &reader->blueprints[serial(line, "blueprint")];
    REQUIRE(blueprint->parents);
    REQUIRE(cJSON_GetArraySize(json_member(line, "runs")) == blueprint->node_count);
    const int *entered = blueprint->runs;
    for (const cJSON *runs = json_member(line, "runs")->child; runs; runs = runs->next, entered++)
        REQUIRE(reader->is_whole ? runs->valueint == *entered : runs->valueint >= *entered);
}

static void read_line(struct trace_reader *reader, const cJSON *line) {
    REQUIRE(!reader->has_ended && says(line, "event", "trace") == (reader->lines++ == 0));
    if (json_member(line, "frame")) {
        REQUIRE(number(line, "frame") >= reader->frame);
        reader->frame = number(line, "frame");
        reader->first_frame = reader->first_frame ? reader->first_frame : reader->frame;
    }
    reader->has_ended = says(line, "event", "end");
    reader->frames += says(line, "event", "frame");
    if (json_member(line, "tree")) {
        read_tree_event(reader, line);
    } else if (says(line, "event", "blueprint")) {
        read_blueprint(&reader->blueprints[serial(line, "blueprint")], line);
    } else if (says(line, "event", "board")) {
        cJSON_Delete(reader->boards[serial(line, "board")]);
        reader->boards[serial(line, "board")] = cJSON_CreateObject();
    } else if (says(line, "event", "key")) {
        read_key(reader->boards[serial(line, "board")], line);
    } else if (says(line, "event", "profile")) {
        read_profile(reader, line);
    } else if (says(line, "event", "gap")) {
        reader->gaps++;
        reader->is_whole = false;
        for (int i = 0; i < MOST_NUMBERS; i++)
            forget_tree(&reader->trees[i]);
    }
}

void read_trace(void *reader, const char *text, uint32_t length) {
    for (const char *end = text + length; text < end; text++) {
        const char *start = text;
        cJSON *line = cJSON_ParseWithLengthOpts(start, (size_t)(end - start), &text, false);
        if (!line || *text != '\n' || memchr(start, '\n', (size_t)(text - start)))
            ck_abort_msg("this is not one object on one line: %.600s", start);
        read_line(reader, line);
        cJSON_Delete(line);
    }
}

/* A tree's listing leaves out its private keys, so only those that are listed are counted. */
static void compare_keys(const cJSON *line, const char *prefix, bosk_forest *forest,
                         bosk_board board) {
    static char text[1 << 16];
    uint32_t length;
    if (bosk_board_to_json(forest, board, text, sizeof text, &length) != BOSK_OK)
        return;
    cJSON *keys = cJSON_Parse(text);
    int listed = 0;
    for (const cJSON *key = line->child; key; key = key->next) {
        if (strchr(key->string, '@'))
            continue;
        listed++;
        REQUIRE(strncmp(key->string, prefix, strlen(prefix)) == 0);
        REQUIRE(cJSON_Compare(key, json_member(keys, key->string + strlen(prefix)), true));
    }
    REQUIRE(listed == cJSON_GetArraySize(keys));
    cJSON_Delete(keys);
}

static void compare_tree(const struct trace_reader *reader, const struct read_tree *tree,
                         bosk_forest *forest, bosk_tree handle) {
    bosk_tree_info info;
    bosk_inspect_tree(forest, handle, &info);
    compare_keys(tree->keys, "", forest, handle);
    if (!info.board != !tree->board)
        ck_abort_msg("tree %d is on another board", tree->index);
    if (info.board)
        compare_keys(reader->boards[tree->board], "board.", forest, info.board);
    bosk_node_state root;
    bosk_inspect_node(forest, handle, 0, &root);
    /* A tree that was sent back to its first step is in a pass, but cannot tell. */
    for (int node = 0; node < tree->blueprint->node_count && root.activity != BOSK_IDLE; node++) {
        bosk_node_state state;
        bosk_inspect_node(forest, handle, (uint32_t)node, &state);
        if (tree->open[node] != (state.activity != BOSK_IDLE))
            ck_abort_msg("frame %ld: tree %d, node %d is not as the trace says", reader->frame,
                         tree->index, node);
    }
}

int compare_with_forest(const struct trace_reader *reader, bosk_forest *forest) {
    int count = 0;
    compare_keys(reader->boards[0], "forest.", forest, BOSK_FOREST_BOARD);
    for (const struct read_tree *tree = reader->trees; tree < reader->trees + MOST_NUMBERS;
         tree++) {
        if (!tree->open)
            continue;
        bosk_tree handle = bosk_next_tree(forest, 0);
        while (handle && (int)(uint32_t)handle != tree->index)
            handle = bosk_next_tree(forest, handle);
        if (!handle)
            ck_abort_msg("tree %d is gone", tree->index);
        compare_tree(reader, tree, forest, handle);
        count++;
    }
    return count;
}
