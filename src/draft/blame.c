/* Words errors and findings so that they say where in a draft they arose. */
#include "draft/draft_data.h"

#include <stdlib.h>

/* Deep paths keep their last parts, so that there is room for the cause. */
enum {
    MOST_PATH_PARTS = 16
};

static bosk_draft_node root_above(const bosk_draft *draft, bosk_draft_node node) {
    while (draft_node(draft, node)->parent)
        node = draft_node(draft, node)->parent;
    return node;
}

static uint32_t position_in_parent(const bosk_draft *draft, bosk_draft_node node) {
    uint32_t position = 0;
    bosk_draft_node sibling = draft_node(draft, draft_node(draft, node)->parent)->first_child;
    for (; sibling != node; position++)
        sibling = draft_node(draft, sibling)->next_sibling;
    return position;
}

static void append_path(const bosk_draft *draft, bosk_draft_node index, uint32_t parts_left,
                        struct text *text) {
    const struct draft_node *node = draft_node(draft, index);
    const struct location *location = &node->location;
    if (location->key) {
        bosk_append(text, "nodes[%s]", QUOTE(location->key));
        return;
    }
    if (!node->parent) {
        bosk_append(text, "%s", location->field ? location->field : "root");
        return;
    }
    if (location->field && !*location->field) {
        append_path(draft, node->parent, parts_left, text);
        return;
    }
    if (parts_left > 1)
        append_path(draft, node->parent, parts_left - 1, text);
    else
        bosk_append(text, "..");

    if (!location->field)
        bosk_append(text, ".children[%u]", position_in_parent(draft, index));
    else if (location->position == BOSK_NONE)
        bosk_append(text, ".%s", location->field);
    else
        bosk_append(text, ".%s[%u]", location->field, location->position);
}

/* Appends "tree "guard", node "wait": " to the message, and gives the finding those names. */
static void name_node(struct worded_finding *worded, const bosk_draft *draft,
                      bosk_draft_node index) {
    const struct draft_node *node = draft_node(draft, index);
    const struct draft_node *root = draft_node(draft, root_above(draft, index));
    const char *type = node->known_as ? node->known_as : node->labels[BOSK_LABEL_TYPE];
    const char *name = node->labels[BOSK_LABEL_NAME];
    bosk_finding *finding = &worded->finding;
    finding->tree = root->labels[BOSK_LABEL_NAME];
    finding->node = node == root ? "" : *name ? name : type;
    finding->id = node->labels[BOSK_LABEL_ID];
    bosk_append(&worded->message, "tree %s", QUOTE(finding->tree));
    if (*finding->node)
        bosk_append(&worded->message, ", node %s", QUOTE(finding->node));
    bosk_append(&worded->message, ": ");
}

void bosk_word_finding(struct worded_finding *worded, struct site site, uint32_t severity,
                       const char *cause) {
    const struct draft_node *node = site.node ? draft_node(site.draft, site.node) : NULL;
    const char *file = site.file ? site.file : node ? node->location.file : site.draft->file;
    struct spot spot = site.spot.line || !node ? site.spot : node->location.spot;
    spot.line = spot.line || !node ? spot.line : node->location.line;
    struct text *message = &worded->message;
    *message = worded->path = (struct text){0};
    worded->finding =
        (bosk_finding){message->bytes,     cause,    file ? file : "", "",          "",         "",
                       worded->path.bytes, severity, spot.line,        spot.column, spot.length};
    if (file && *file)
        bosk_append(message, "%s: ", file);
    if (node && !node->location.line)
        append_path(site.draft, site.node, MOST_PATH_PARTS, &worded->path);
    if (spot.column &&
        (!node || draft_node(site.draft, root_above(site.draft, site.node))->is_strict))
        bosk_append(message, "line %u, column %u: ", spot.line, spot.column);
    else if (worded->path.length > 0)
        bosk_append(message, "%s: ", worded->path.bytes);
    else if (spot.line)
        bosk_append(message, "line %u: ", spot.line);
    if (node)
        name_node(worded, site.draft, site.node);
    bosk_append(message, "%s", cause);
}

/* Moves past a prefix and the number after it, and returns that number, or 0. */
static uint32_t take_number(const char **at, const char *prefix) {
    char *end;
    if (strncmp(*at, prefix, strlen(prefix)) != 0)
        return 0;
    uint32_t number = (uint32_t)strtoul(*at + strlen(prefix), &end, 10);
    *at = number ? end : *at;
    return number;
}

void bosk_word_last_error(struct worded_finding *worded, struct site site) {
    const struct text *error = &site.draft->arena.environment->error;
    bosk_finding *finding = &worded->finding;
    bosk_word_finding(worded, (struct site){site.draft, site.node}, BOSK_SEVERITY_ERROR, "");
    const bool is_at_site = strncmp(error->bytes, finding->message, worded->message.length) == 0;
    const size_t cause_start = is_at_site ? worded->message.length : 0;
    if (site.node) {
        bosk_word_finding(worded, site, BOSK_SEVERITY_ERROR, error->bytes + cause_start);
        return;
    }
    worded->message = *error;
    const char *at = finding->cause = worded->message.bytes + cause_start;
    /* The parsers know no draft, so they give their place in the message. */
    const uint32_t line = is_at_site ? take_number(&at, "line ") : 0;
    const uint32_t column = line ? take_number(&at, ", column ") : 0;
    if (!line || strncmp(at, ": ", 2) != 0)
        return;
    finding->cause = at + 2;
    finding->line = line;
    finding->column = column;
    finding->length = column > 0;
}

bosk_status bosk_draft_tree_status(const bosk_draft *draft, bosk_draft_node root) {
    const struct draft_node *node = draft_node(draft, root);
    return node->tree_error ? bosk_fail(draft->arena.environment, node->tree_status, "%s",
                                        node->tree_error->message)
                            : BOSK_OK;
}

bosk_status bosk_draft_blame(const bosk_draft *draft, bosk_draft_node node, bosk_status status,
                             const char *format, ...) {
    struct worded_finding worded;
    bosk_word_finding(&worded, (struct site){draft, node}, BOSK_SEVERITY_ERROR, "");
    va_list values;
    va_start(values, format);
    bosk_append_values(&worded.message, format, values);
    va_end(values);
    return bosk_fail(draft->arena.environment, status, "%s", worded.message.bytes);
}
