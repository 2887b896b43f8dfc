/* Writes a draft in Bosk's own format, laid out as a person would: a node a line. */
#include "base/map.h"
#include "base/number.h"
#include "base/values.h"
#include "bosk/import.h"
#include "bosk/tree.h"
#include "formats/buffer.h"
#include "formats/importer.h"
#include "formats/native.h"

enum {
    MOST_INDENT = 48, /* Beyond this many levels a deep tree would be mostly spaces. */
    /* Choosing the trees may visit this many nodes. A subtree that only broken trees use is visited
     * again for each. */
    MOST_VISITS = 50000000
};

struct writer {
    bosk_draft *top;
    struct environment *environment;
    struct arena arena;
    ARRAY(struct draft_tree) trees; /* The trees that go into the file. */
    struct map by_root; /* Maps the address of each tree's root to its name in the file. */
    struct names names;
    uint64_t visits;
    struct buffer out;
};

/* Choosing the trees */

static const char *own_name(struct draft_tree tree) {
    return draft_node(tree.draft, tree.root)->labels[BOSK_LABEL_NAME];
}

static const char *name_in_file(const struct writer *writer, struct draft_tree tree) {
    return bosk_map_find(&writer->by_root, node_address(tree.draft, tree.root));
}

/* Sets a tree's name in the file. With NULL, the tree is not in the file. */
static bool set_name(struct writer *writer, struct draft_tree tree, const char *name) {
    return bosk_map_put(writer->environment, &writer->by_root, node_address(tree.draft, tree.root),
                        (void *)name);
}

static bosk_status add_tree(struct writer *writer, struct draft_tree tree) {
    if (name_in_file(writer, tree))
        return BOSK_OK;
    if (draft_node(tree.draft, tree.root)->tree_error)
        return bosk_draft_tree_status(tree.draft, tree.root);
    if (!RESERVE(writer->environment, writer->trees, writer->trees.count + 1) ||
        !set_name(writer, tree, own_name(tree)))
        return BOSK_OUT_OF_MEMORY;
    writer->trees.items[writer->trees.count++] = tree;
    return BOSK_OK;
}

static bosk_status add_callees(struct writer *writer, const bosk_draft *draft,
                               bosk_draft_node node) {
    struct draft_tree callee;
    writer->visits++;
    bosk_status status = bosk_draft_find_callee(writer->top, draft, node, &callee);
    if (status == BOSK_OK && callee.draft)
        status = add_tree(writer, callee);
    for (bosk_draft_node child = draft_node(draft, node)->first_child; child && status == BOSK_OK;
         child = draft_node(draft, child)->next_sibling)
        status = add_callees(writer, draft, child);
    return status;
}

/* Adds a tree and all that it uses, or else none of them. */
static bosk_status add_with_subtrees(struct writer *writer, bosk_draft_node root) {
    uint32_t before = writer->trees.count;
    bosk_status status = add_tree(writer, (struct draft_tree){writer->top, root});
    for (uint32_t i = before; i < writer->trees.count && status == BOSK_OK; i++)
        status = add_callees(writer, writer->trees.items[i].draft, writer->trees.items[i].root);
    while (status != BOSK_OK && writer->trees.count > before)
        if (!set_name(writer, writer->trees.items[--writer->trees.count], NULL))
            return BOSK_OUT_OF_MEMORY;
    return status;
}

static void leave_out(struct writer *writer, bosk_draft_node root) {
    struct draft_node *node = draft_node(writer->top, root);
    if (!node->was_left_out) /* The caller usually asks twice, the first time for the length. */
        bosk_remark(writer->top, 0, "the tree %s is left out: %s",
                    QUOTE(node->labels[BOSK_LABEL_NAME]), writer->environment->error.bytes);
    node->was_left_out = true;
}

static bosk_status choose_trees(struct writer *writer, const char *name, bool *has_main) {
    bosk_draft *top = writer->top;
    bosk_draft_node root = 0;
    *has_main = name || top->main || top->trees.count <= 1;
    bosk_status status = *has_main ? bosk_draft_find_tree(top, name, &root) : BOSK_OK;
    if (status == BOSK_OK && *has_main)
        status = add_with_subtrees(writer, root);
    for (root = 1; !name && root <= top->nodes.count && status == BOSK_OK; root++) {
        bosk_status added =
            draft_node(top, root)->parent ? BOSK_OK : add_with_subtrees(writer, root);
        if (added == BOSK_OUT_OF_MEMORY)
            return added;
        if (added != BOSK_OK && writer->visits > MOST_VISITS)
            return bosk_draft_blame(top, 0, BOSK_OVER_LIMIT, "too many of its trees are broken");
        if (added != BOSK_OK)
            leave_out(writer, root);
        status = bosk_draft_status(top);
    }
    return status == BOSK_OK && writer->trees.count == 0 ? BOSK_BAD_FILE : status;
}

/* The draft's own trees keep their names. Those from other files give way. */
static bool name_trees(struct writer *writer) {
    for (uint32_t i = 0; i < writer->trees.count; i++) {
        const struct draft_tree tree = writer->trees.items[i];
        const char *name = own_name(tree);
        if (tree.draft == writer->top)
            continue;
        for (uint32_t number = i + 1;
             name && (bosk_names_find(&writer->names, name) != BOSK_NONE ||
                      bosk_names_find(&writer->top->trees, name) != BOSK_NONE);
             number++) {
            struct text numbered = {0};
            bosk_append(&numbered, "%s (%u)", own_name(tree), number);
            name = bosk_arena_string(&writer->arena, numbered.length + 8 < sizeof numbered.bytes
                                                         ? numbered.bytes
                                                         : bosk_print_number(number).bytes);
        }
        if (!name || !bosk_names_put(writer->environment, &writer->names, name, i) ||
            !set_name(writer, tree, name))
            return false;
    }
    return true;
}

/* Writing */

static void put(struct writer *writer, const char *text) {
    bosk_put(&writer->out, text);
}

static void put_string(struct writer *writer, const char *text) {
    bosk_put_json(&writer->out, cJSON_CreateStringReference(text), false);
}

static void new_line(struct writer *writer, uint32_t depth) {
    put(writer, "\n");
    for (uint32_t i = 0; i < depth && i < MOST_INDENT; i++)
        put(writer, "  ");
}

/* Begins a member of an object that is written on one line. */
static void put_key(struct writer *writer, const char *key) {
    const struct buffer *out = &writer->out;
    char last = out->failed ? ' ' : out->text.items[out->text.count - 1];
    put(writer, last == '{' ? " " : last == ' ' ? "" : ", ");
    put_string(writer, key);
    put(writer, ": ");
}

static void put_text_member(struct writer *writer, const char *key, const char *text) {
    if (!text || !*text)
        return;
    put_key(writer, key);
    put_string(writer, text);
}

static void put_value_member(struct writer *writer, const char *key, const bosk_value *value) {
    put_key(writer, key);
    if (!is_bound(value)) {
        bosk_put_json(&writer->out, bosk_value_to_json(value), false);
        return;
    }
    put(writer, value->type == BOSK_FROM_KEY ? "{ \"key\": " : "{ \"expr\": ");
    put_string(writer, value->string);
    put(writer, " }");
}

/* `callee` takes the place of the node's "tree" and "file", if it is given. */
static void put_params(struct writer *writer, const struct draft_node *node, bool are_keys,
                       const char *callee) {
    bool is_open = false;
    for (const struct draft_param *param = node->params; param; param = param->next) {
        if (param->is_key != are_keys)
            continue;
        if (!is_open) {
            put_key(writer, are_keys ? "keys" : "params");
            put(writer, "{");
            if (callee)
                put_value_member(writer, "tree", (const bosk_value[]){bosk_string(callee)});
        }
        is_open = true;
        if (!callee || (strcmp(param->name, "tree") != 0 && strcmp(param->name, "file") != 0))
            put_value_member(writer, param->name, &param->value);
    }
    put(writer, is_open ? " }" : "");
}

static void put_node(struct writer *writer, const bosk_draft *draft, bosk_draft_node index,
                     uint32_t depth) {
    const struct draft_node *node = draft_node(draft, index);
    struct draft_tree callee;
    writer->out.failed |= bosk_draft_find_callee(writer->top, draft, index, &callee) != BOSK_OK;
    const char *used = callee.draft && !writer->out.failed ? name_in_file(writer, callee) : NULL;
    new_line(writer, depth);
    put(writer, "{");
    put_text_member(writer, "type", node->labels[BOSK_LABEL_TYPE]);
    put_text_member(writer, "name", node->labels[BOSK_LABEL_NAME]);
    /* An editor's random keys would only be in a person's way. */
    put_text_member(writer, "id", node->location.key ? NULL : node->labels[BOSK_LABEL_ID]);
    put_text_member(writer, "note", node->labels[BOSK_LABEL_NOTE]);
    put_params(writer, node, false, used);
    put_params(writer, node, true, NULL);

    const bosk_type_def *def =
        bosk_get_type(draft->forest, bosk_find_type(draft->forest, node->labels[BOSK_LABEL_TYPE]));
    bool is_list =
        node->child_count > 1 || (node->child_count == 1 && def && def->max_children > 2);
    if (node->child_count > 0)
        put(writer, is_list ? ", \"children\": [" : ", \"child\":");
    for (bosk_draft_node child = node->first_child;
         child && writer->out.text.count <= BOSK_MAX_FILE_SIZE;
         child = draft_node(draft, child)->next_sibling) {
        put_node(writer, draft, child, depth + 1);
        put(writer, draft_node(draft, child)->next_sibling ? "," : "");
    }
    if (is_list)
        new_line(writer, depth);
    put(writer, is_list ? "] }" : " }");
}

static void put_declaration(struct writer *writer, const bosk_key_def *def) {
    put_string(writer, def->name);
    put(writer, ": {");
    uint32_t start = writer->out.text.count;
    put_text_member(writer, "type", def->type ? bosk_key_type_words[def->type] : NULL);
    if (def->default_value.type != BOSK_NULL)
        put_value_member(writer, "default", &def->default_value);
    put_text_member(writer, "scope", def->scope ? bosk_key_scope_words[def->scope] : NULL);
    if (def->required)
        put_value_member(writer, "required", (const bosk_value[]){bosk_boolean(1)});
    put_text_member(writer, "note", def->note);
    put(writer, writer->out.text.count == start ? "}" : " }");
}

static void put_tree(struct writer *writer, struct draft_tree tree) {
    const struct draft_node *root = draft_node(tree.draft, tree.root);
    const char *type = root->labels[BOSK_LABEL_TYPE];
    new_line(writer, 2);
    put_string(writer, name_in_file(writer, tree));
    put(writer, ": {");
    put_text_member(writer, "note", root->labels[BOSK_LABEL_NOTE]);
    put_text_member(writer, "type", strcmp(type, "root") == 0 ? NULL : type);
    if (root->loops != BOSK_FOREVER)
        put_value_member(writer, "loops", (const bosk_value[]){bosk_integer(root->loops)});
    put_params(writer, root, false, NULL);
    if (root->keys) {
        put_key(writer, "keys");
        put(writer, "{");
    }
    for (const struct draft_key *key = root->keys; key; key = key->next) {
        new_line(writer, 3);
        put_declaration(writer, &key->def);
        put(writer, key->next ? "," : " }");
    }
    if (root->first_child) {
        put_key(writer, "root");
        writer->out.text.count -= !writer->out.failed; /* No space ends a line. */
        put_node(writer, tree.draft, root->first_child, 3);
    }
    new_line(writer, 2);
    put(writer, "}");
}

static void put_file(struct writer *writer, bool has_main) {
    put(writer, "{\n  \"bosk\": 1,\n");
    const char *const members[][2] = {
        {"  \"note\": ", writer->top->note},
        {"  \"main\": ", has_main ? own_name(writer->trees.items[0]) : NULL}};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        if (!members[i][1])
            continue;
        put(writer, members[i][0]);
        put_string(writer, members[i][1]);
        put(writer, ",\n");
    }
    put(writer, "  \"trees\": {");
    for (uint32_t i = 0; i < writer->trees.count; i++) {
        put(writer, i > 0 ? "," : "");
        put_tree(writer, writer->trees.items[i]);
    }
    put(writer, "\n  }\n}\n");
}

bosk_status bosk_draft_write(bosk_draft *draft, const char *name, char *buffer, uint32_t capacity,
                             uint32_t *length) {
    *length = 0;
    bosk_status status = bosk_draft_complete(draft);
    if (status != BOSK_OK)
        return status;
    struct environment *environment = draft->arena.environment;
    struct writer writer = {draft, environment, {environment}, .out = {environment}};
    bool has_main = false;
    status = choose_trees(&writer, name, &has_main);
    if (status == BOSK_OK && !name_trees(&writer))
        status = BOSK_OUT_OF_MEMORY;
    if (status == BOSK_OK)
        put_file(&writer, has_main);
    if (writer.out.text.count > BOSK_MAX_FILE_SIZE)
        status = bosk_draft_blame(draft, 0, BOSK_OVER_LIMIT,
                                  "as a Bosk file it would be larger than %d MiB",
                                  BOSK_MAX_FILE_SIZE >> 20);
    if (status == BOSK_OK)
        status = bosk_hand_over(&writer.out, buffer, capacity, length);
    else
        bosk_release(environment, writer.out.text.items);
    bosk_release(environment, writer.trees.items);
    bosk_map_free(environment, &writer.by_root);
    bosk_names_free(environment, &writer.names);
    bosk_arena_free(&writer.arena);
    return status;
}
