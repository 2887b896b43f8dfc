/* Checks one line of a trace, as far as the page relies on it, and keeps it. */
#include "cli/caption.h"
#include "cli/view/recording.h"

#include <stdlib.h>

#define LARGEST_NUMBER (INT64_C(1) << 53) /* JavaScript holds integers exactly up to this. */

enum {
    PAGE_READS_VERSION = 1
};

#define PUSH(recording, array, item) \
    do { \
        need(RESERVE((recording)->arena.environment, array, (array).count + 1) ? (array).items \
                                                                               : NULL); \
        (array).items[(array).count++] = (item); \
    } while (0)

PRINTF(2, 3) static bool refuse(struct recording *recording, const char *format, ...) {
    struct text cause = {0};
    va_list values;
    va_start(values, format);
    bosk_append_values(&cause, format, values);
    va_end(values);
    recording->status =
        bosk_fail(recording->arena.environment, BOSK_BAD_FILE, "%s: line %llu: %s", recording->file,
                  (unsigned long long)recording->line_number, cause.bytes);
    return false;
}

static bool read_whole(const cJSON *json, int64_t least, int64_t most, int64_t *number) {
    return cJSON_IsNumber(json) && bosk_json_integer(json, least, most, number);
}

static bool read_number(struct recording *recording, const cJSON *json, const char *member,
                        int64_t *number) {
    *number = 0;
    return read_whole(json_member(json, member), 1, LARGEST_NUMBER, number) ||
           refuse(recording, "\"%s\" must be a whole number of 1 or more", member);
}

static void *take_entry(struct recording *recording, struct map *map, int64_t number, size_t size) {
    void *entry = need(bosk_arena_take(&recording->arena, size));
    return need(bosk_map_put(recording->arena.environment, map, (uint64_t)number, entry) ? entry
                                                                                         : NULL);
}

static bool check_header(struct recording *recording, const cJSON *json) {
    int64_t version;
    if (!is_event(json, "trace"))
        return refuse(recording, "this is not a trace, which starts with {\"event\":\"trace\"");
    return read_number(recording, json, "version", &version) &&
           (version == PAGE_READS_VERSION ||
            refuse(recording, "the trace has version %lld, and this tool reads version %d",
                   (long long)version, PAGE_READS_VERSION));
}

/* Returns whether the nodes are listed depth first, each with its type. */
static bool is_tree(const cJSON *nodes, uint32_t *count) {
    int64_t path[BOSK_MAX_DEPTH + 1]; /* The path leads from the root to the last node. */
    size_t depth = 0;
    *count = 0;
    for (const cJSON *node = cJSON_IsArray(nodes) ? nodes->child : NULL; node; node = node->next) {
        const cJSON *name = json_member(node, "name");
        int64_t parent = -1;
        read_whole(json_member(node, "parent"), 0, BOSK_MAX_NODES, &parent);
        while (depth > 0 && path[depth - 1] != parent)
            depth--;
        if ((depth == 0 && *count > 0) || depth == COUNT_OF(path) || *count == BOSK_MAX_NODES + 1 ||
            !*json_text(node, "type") || (name && !cJSON_IsString(name)))
            return false;
        path[depth++] = (*count)++;
    }
    return *count > 1;
}

static void append_node(struct text *text, const char *type, const char *name) {
    bosk_append(text, "%s", QUOTE(type));
    if (*name)
        bosk_append(text, " called %s", QUOTE(name));
}

/* Says how a trace's nodes differ from the file's, if they do. */
static void compare_nodes(const struct run *run, const cJSON *nodes, struct text *difference) {
    const cJSON *node = nodes->child;
    for (uint32_t i = 0; difference->length == 0; i++, node = node->next) {
        struct caption caption;
        bool is_in_file = read_caption(run, i, &caption);
        if (!node || !is_in_file) {
            if (node || is_in_file)
                bosk_append(difference, "it has %s nodes in the trace", node ? "more" : "fewer");
            return;
        }
        int64_t parent = BOSK_NONE;
        read_whole(json_member(node, "parent"), 0, BOSK_MAX_NODES, &parent);
        if (strcmp(json_text(node, "type"), caption.type) != 0 ||
            strcmp(json_text(node, "name"), caption.node.name) != 0) {
            bosk_append(difference, "node %u is ", i);
            append_node(difference, json_text(node, "type"), json_text(node, "name"));
            bosk_append(difference, " in the trace, but ");
            append_node(difference, caption.type, caption.node.name);
            bosk_append(difference, " in the file");
        } else if (parent != caption.node.parent) {
            bosk_append(difference, "node %u, %s, has another parent", i, QUOTE(caption.type));
        }
    }
}

static bool read_blueprint(struct recording *recording, const cJSON *json) {
    const cJSON *nodes = json_member(json, "nodes");
    int64_t number;
    uint32_t count;
    if (!read_number(recording, json, "blueprint", &number))
        return false;
    if (!is_tree(nodes, &count))
        return refuse(recording, "\"nodes\" must list a tree, depth first");
    struct recorded_blueprint *blueprint = bosk_map_find(&recording->blueprints, (uint64_t)number);
    if (blueprint)
        return blueprint->node_count == count ||
               refuse(recording, "blueprint %lld was another before", (long long)number);

    bosk_blueprint_info own;
    bosk_inspect_blueprint(recording->run->forest, recording->run->blueprint, &own);
    bool is_namesake = strcmp(json_text(json, "name"), own.name) == 0;
    struct text difference = {0};
    compare_nodes(recording->run, nodes, &difference);
    blueprint = take_entry(recording, &recording->blueprints, number, sizeof *blueprint);
    blueprint->node_count = count;
    blueprint->is_shown = is_namesake && (difference.length == 0 || json_member(json, "overrides"));
    if (difference.length == 0)
        PUSH(recording, recording->alike, number);
    if (blueprint->is_shown || recording->has_namesake)
        return true;
    struct text *mismatch = &recording->mismatch;
    recording->has_namesake = is_namesake;
    if (is_namesake)
        *mismatch = difference;
    else if (mismatch->length < sizeof mismatch->bytes / 4)
        bosk_append(mismatch, "%s%s", mismatch->length ? " and " : "",
                    QUOTE(json_text(json, "name")));
    return true;
}

static bool read_tree(struct recording *recording, const cJSON *json) {
    int64_t number;
    int64_t blueprint_number;
    if (!read_number(recording, json, "tree", &number) ||
        !read_number(recording, json, "blueprint", &blueprint_number))
        return false;
    const struct recorded_blueprint *blueprint =
        bosk_map_find(&recording->blueprints, (uint64_t)blueprint_number);
    if (!blueprint)
        return refuse(recording, "no earlier line gives blueprint %lld",
                      (long long)blueprint_number);
    struct recorded_tree *tree = bosk_map_find(&recording->trees, (uint64_t)number);
    if (!tree)
        tree = take_entry(recording, &recording->trees, number, sizeof *tree);
    if (blueprint->is_shown && !tree->is_shown)
        PUSH(recording, recording->agents, number);
    tree->is_shown |= blueprint->is_shown;
    tree->node_count = blueprint->node_count;
    return true;
}

static bool note_index(const cJSON *json, struct recorded_line *line) {
    int64_t index;
    if (!read_whole(json, 0, BOSK_MAX_NODES, &index))
        return false;
    if (index >= line->nodes_needed)
        line->nodes_needed = (uint32_t)index + 1;
    return true;
}

/* Finds the tree that a line is about, and the nodes of it that the line names. */
static bool find_subjects(struct recording *recording, const cJSON *json,
                          struct recorded_line *line) {
    static const char *const indices[] = {"node", "origin", "child", "scope", NULL};
    static const char *const lists[] = {"to", "open", "suspended", "asleep", NULL};
    int64_t number;
    if (!cJSON_GetObjectItemCaseSensitive(json, "tree"))
        return true;
    if (!read_number(recording, json, "tree", &number))
        return false;
    line->tree = bosk_map_find(&recording->trees, (uint64_t)number);
    if (!line->tree)
        return refuse(recording, "no earlier line gives tree %lld", (long long)number);
    for (const cJSON *member = json->child; member; member = member->next) {
        /* Whatever wrote a key may be in another tree. */
        bool is_cause = strcmp(member->string, "by") == 0 && is_event(json, "interrupt");
        if ((is_cause || is_among(member->string, indices)) && !note_index(member, line))
            return refuse(recording, "\"%s\" must be a node's index", member->string);
        if (!is_among(member->string, lists))
            continue;
        const cJSON *item = member->child;
        while (item && note_index(item, line))
            item = item->next;
        if (item || !cJSON_IsArray(member))
            return refuse(recording, "\"%s\" must list nodes' indices", member->string);
    }
    return true;
}

/* Puts a kept line next in order. A frame of 0 is the same as the last. */
static bool append(struct recording *recording, int64_t frame, uint32_t index) {
    const struct recorded_line *line = &recording->lines.items[index];
    numbers *frames = &recording->frames;
    int64_t last = frames->count > 0 ? frames->items[frames->count - 1] : 0;
    if (line->tree && line->nodes_needed > line->tree->node_count)
        return refuse(recording, "the tree has no node %u", line->nodes_needed - 1);
    if (frame > 0 && frame < last)
        return refuse(recording, "frame %lld comes after frame %lld", (long long)frame,
                      (long long)last);
    if (frame > last) {
        PUSH(recording, recording->starts, frames->count > 0 ? recording->length : 0);
        PUSH(recording, *frames, frame);
    }
    numbers *order = &recording->order;
    if (order->count == 0 || index != recording->last + 1)
        PUSH(recording, *order, index);
    else if (order->items[order->count - 1] >= 0)
        PUSH(recording, *order, -1);
    else
        order->items[order->count - 1]--;
    recording->last = index;
    recording->length++;
    return true;
}

/* Keeps a line and returns its index, which is a new one unless it `may_repeat` and has been
 * seen. */
static uint32_t keep(struct recording *recording, const cJSON *json, struct recorded_line line,
                     bool may_repeat) {
    char *printed = need(cJSON_PrintUnformatted(json));
    uint32_t index = bosk_names_find(&recording->by_members, printed + 1);
    if (index == BOSK_NONE) {
        index = recording->lines.count;
        line.members = need((void *)bosk_arena_string(&recording->arena, printed + 1));
        PUSH(recording, recording->lines, line);
        if (may_repeat && !bosk_names_put(recording->arena.environment, &recording->by_members,
                                          line.members, index))
            need(NULL);
    }
    cJSON_free(printed);
    return index;
}

static bool read_parsed(struct recording *recording, cJSON *json) {
    static const char *const statements[] = {"trace", "blueprint", "tree", "end", NULL};
    const char *event = json_text(json, "event");
    struct recorded_line line = {0};
    int64_t frame = 0;
    if (recording->length == 0 && !check_header(recording, json))
        return false;
    if (!*event)
        return refuse(recording, "a line of a trace is an object with an \"event\"");
    if (recording->length > 0 && is_event(json, "trace"))
        return refuse(recording, "another trace starts here; give each its own file");
    if ((json_member(json, "frame") || json_member(json, "tree")) &&
        !read_number(recording, json, "frame", &frame))
        return false;
    if ((is_event(json, "blueprint") && !read_blueprint(recording, json)) ||
        (is_event(json, "tree") && !read_tree(recording, json)) ||
        !find_subjects(recording, json, &line))
        return false;
    recording->has_ended = is_event(json, "end");
    cJSON_DeleteItemFromObjectCaseSensitive(json, "frame");
    return append(recording, frame, keep(recording, json, line, !is_among(event, statements)));
}

/* Returns the index of a line that is spelt just as Bosk does and has been seen, or BOSK_NONE. */
static uint32_t recognise(const struct recording *recording, const char *line, size_t length,
                          int64_t *frame) {
    static const char opening[] = "{\"frame\":";
    if (!starts_with(line, line + length, opening) || strlen(line) != length)
        return BOSK_NONE;
    char *end;
    *frame = strtoll(line + strlen(opening), &end, 10);
    return *end == ',' && *frame > 0 && *frame <= LARGEST_NUMBER
               ? bosk_names_find(&recording->by_members, end + 1)
               : BOSK_NONE;
}

bool record_line(struct recording *recording, const char *line, size_t length) {
    struct environment *environment = recording->arena.environment;
    if (recording->has_ended) {
        refuse(recording, "more follows the end of the trace; give each trace its own file");
        return true;
    }
    int64_t frame;
    uint32_t index = recognise(recording, line, length, &frame);
    if (index != BOSK_NONE) {
        append(recording, frame, index);
        return true;
    }
    cJSON *json;
    if (bosk_json_parse(environment, line, length, "", &json) != BOSK_OK) {
        /* The parser counts from this line, so only its column is of use. */
        const char *column = strstr(environment->error.bytes, "column");
        return refuse(recording, "%s", column ? column : environment->error.bytes);
    }
    read_parsed(recording, json);
    cJSON_Delete(json);
    return true;
}
