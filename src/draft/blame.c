/* Errors that say where in a draft they arose. */
#include "draft/draft_data.h"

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
    if (location->line) {
        bosk_append(text, "line %u", location->line);
        return;
    }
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

static void append_node(const bosk_draft *draft, bosk_draft_node index, struct text *text) {
    const struct draft_node *node = draft_node(draft, index);
    const struct draft_node *root = draft_node(draft, root_above(draft, index));
    const char *type = node->known_as ? node->known_as : node->labels[BOSK_LABEL_TYPE];
    const char *name = node->labels[BOSK_LABEL_NAME];
    append_path(draft, index, MOST_PATH_PARTS, text);
    bosk_append(text, ": tree %s", QUOTE(root->labels[BOSK_LABEL_NAME]));
    if (node != root && (*name || *type))
        bosk_append(text, ", node %s", QUOTE(*name ? name : type));
    bosk_append(text, ": ");
}

void bosk_draft_locate(const bosk_draft *draft, bosk_draft_node node, struct text *text) {
    const char *file = node ? draft_node(draft, node)->location.file : draft->file;
    if (file && *file)
        bosk_append(text, "%s: ", file);
    if (node)
        append_node(draft, node, text);
}

bosk_status bosk_draft_tree_status(const bosk_draft *draft, bosk_draft_node root) {
    const struct draft_node *node = draft_node(draft, root);
    return node->tree_error
               ? bosk_fail(draft->arena.environment, node->tree_status, "%s", node->tree_error)
               : BOSK_OK;
}

bosk_status bosk_draft_blame(const bosk_draft *draft, bosk_draft_node node, bosk_status status,
                             const char *format, ...) {
    struct text text = {0};
    bosk_draft_locate(draft, node, &text);
    va_list values;
    va_start(values, format);
    bosk_append_values(&text, format, values);
    va_end(values);
    return bosk_fail(draft->arena.environment, status, "%s", text.bytes);
}
