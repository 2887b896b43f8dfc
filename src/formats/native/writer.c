/* Writes a draft in Bosk's own format, laid out as a person would: a node a line. */
#include "base/map.h"
#include "base/number.h"
#include "base/values.h"
#include "bosk/import.h"
#include "bosk/tree.h"
#include "draft/child_values.h"
#include "formats/buffer.h"
#include "formats/importer.h"
#include "formats/native/native.h"
#include "formats/native/needs.h"
#include "keys/enums.h"
#include "types/registry.h"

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
    struct needs needs;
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

/* What a disabled branch uses may be missing or broken. Its calls are then written as they are. */
static bosk_status add_callees_of_disabled(struct writer *writer, const bosk_draft *draft,
                                           bosk_draft_node node) {
    struct draft_tree callee;
    bosk_status status = bosk_draft_find_callee(writer->top, draft, node, &callee);
    if (status == BOSK_OK && callee.draft)
        status = add_tree(writer, callee);
    for (bosk_draft_node child = draft_node(draft, node)->first_child;
         child && status != BOSK_OUT_OF_MEMORY; child = draft_node(draft, child)->next_sibling)
        status = add_callees_of_disabled(writer, draft, child);
    return status == BOSK_OUT_OF_MEMORY ? status : BOSK_OK;
}

static bosk_status add_callees(struct writer *writer, const bosk_draft *draft,
                               bosk_draft_node node) {
    struct draft_tree callee;
    writer->visits++;
    if (draft_node(draft, node)->is_disabled)
        return add_callees_of_disabled(writer, draft, node);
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

static void put_flag_member(struct writer *writer, const char *key, bool is_set) {
    if (is_set)
        put_value_member(writer, key, (const bosk_value[]){bosk_boolean(1)});
}

/* `callee` takes the place of the node's "tree" and "file", if it is given. The parameter
 * `left_out` may be NULL. */
static void put_params(struct writer *writer, const struct draft_node *node, bool are_keys,
                       const char *callee, const struct draft_param *left_out) {
    bool is_open = false;
    for (const struct draft_param *param = node->params; param; param = param->next) {
        if (param->is_key != are_keys || param == left_out)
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

/* A list parameter of a built-in type, whose items are written on the children. */
struct spread_list {
    const struct draft_param *param; /* The parameter is NULL if the node has no such list. */
    const char *item_name;
    bosk_value items;
};

static struct spread_list find_spread_list(struct writer *writer, const struct draft_node *node) {
    const bosk_forest *forest = writer->top->forest;
    const uint32_t type = bosk_find_type(forest, node->labels[BOSK_LABEL_TYPE]);
    const struct child_value_kind *kind =
        type == BOSK_NONE || bosk_is_host_type(forest, type)
            ? NULL
            : bosk_child_value_kind_of(bosk_get_type(forest, type));
    struct spread_list list = {kind ? param_named(node->params, kind->list) : NULL};
    if (!list.param)
        return list;
    list.item_name = kind->name;
    writer->out.failed |= !bosk_split_child_values(&writer->arena, &list.param->value, &list.items);
    const uint32_t spare = node->child_count - list.items.length;
    if (list.items.type != BOSK_LIST || spare > (kind->lack == LACK_MEANS_DEFAULT))
        list = (struct spread_list){0};
    return list;
}

static void put_labels(struct writer *writer, const struct draft_node *node) {
    put_text_member(writer, "name", node->labels[BOSK_LABEL_NAME]);
    /* An editor's random keys would only be in a person's way. */
    put_text_member(writer, "id", node->location.key ? NULL : node->labels[BOSK_LABEL_ID]);
    put_text_member(writer, "note", node->labels[BOSK_LABEL_NOTE]);
    put_flag_member(writer, "disabled", node->is_disabled);
}

static bool fits_in_transitions(const struct draft_node *node) {
    for (const struct draft_param *param = node->params; param; param = param->next)
        if (param->is_key || find_own_member_of_transition(param->name) != BOSK_NONE)
            return false;
    return strcmp(node->labels[BOSK_LABEL_TYPE], "transition") == 0 && node->child_count <= 1 &&
           !node->child_value;
}

/* Returns the child from which on a state machine's children go in "transitions", or 0. */
static bosk_draft_node find_transitions(const bosk_draft *draft, const struct draft_node *node) {
    bosk_draft_node first = 0;
    if (strcmp(node->labels[BOSK_LABEL_TYPE], "state_machine") != 0)
        return 0;
    for (bosk_draft_node child = node->first_child; child;
         child = draft_node(draft, child)->next_sibling)
        first = !fits_in_transitions(draft_node(draft, child)) ? 0 : first ? first : child;
    return first;
}

static void put_node(struct writer *writer, const bosk_draft *draft, bosk_draft_node index,
                     const struct draft_param *own, uint32_t depth);

static void put_transitions(struct writer *writer, const bosk_draft *draft, bosk_draft_node index,
                            uint32_t depth) {
    put(writer, "], \"transitions\": [");
    while (index && writer->out.text.count <= BOSK_MAX_FILE_SIZE) {
        const struct draft_node *node = draft_node(draft, index);
        new_line(writer, depth + 1);
        put(writer, "{");
        put_labels(writer, node);
        for (const struct draft_param *param = node->params; param; param = param->next)
            put_value_member(writer, param->name, &param->value);
        if (node->first_child) {
            put_key(writer, "child");
            writer->out.text.count -= !writer->out.failed; /* No space ends the line. */
            put_node(writer, draft, node->first_child,
                     draft_node(draft, node->first_child)->child_value, depth + 2);
        }
        index = node->next_sibling;
        put(writer, index ? " }," : " }");
    }
    new_line(writer, depth);
}

/* `own` is the node's weight, score or case, or NULL. */
static void put_node(struct writer *writer, const bosk_draft *draft, bosk_draft_node index,
                     const struct draft_param *own, uint32_t depth) {
    const struct draft_node *node = draft_node(draft, index);
    struct draft_tree callee;
    const bosk_status status = bosk_draft_find_callee(writer->top, draft, index, &callee);
    const char *used = status == BOSK_OK && callee.draft ? name_in_file(writer, callee) : NULL;
    const struct spread_list list = find_spread_list(writer, node);
    writer->out.failed |= status == BOSK_OUT_OF_MEMORY;
    new_line(writer, depth);
    put(writer, "{");
    put_text_member(writer, "type", node->labels[BOSK_LABEL_TYPE]);
    put_labels(writer, node);
    if (own)
        put_value_member(writer, own->name, &own->value);
    put_params(writer, node, false, used, list.param);
    put_params(writer, node, true, NULL, NULL);

    const bosk_type_def *def =
        bosk_get_type(draft->forest, bosk_find_type(draft->forest, node->labels[BOSK_LABEL_TYPE]));
    const bosk_draft_node transitions = find_transitions(draft, node);
    bool is_list = transitions || node->child_count > 1 ||
                   (node->child_count == 1 && def && def->max_children > 2);
    if (node->child_count > 0)
        put(writer, is_list ? ", \"children\": [" : ", \"child\":");
    uint32_t position = 0;
    for (bosk_draft_node child = node->first_child;
         child != transitions && writer->out.text.count <= BOSK_MAX_FILE_SIZE;
         child = draft_node(draft, child)->next_sibling) {
        struct draft_param item = {.name = list.item_name};
        own = draft_node(draft, child)->child_value;
        if (position < list.items.length) {
            item.value = list.items.items[position++];
            own = &item;
        }
        put_node(writer, draft, child, own, depth + 1);
        put(writer, draft_node(draft, child)->next_sibling != transitions ? "," : "");
    }
    if (is_list)
        new_line(writer, depth);
    if (transitions)
        put_transitions(writer, draft, transitions, depth);
    put(writer, is_list ? "] }" : " }");
}

static void put_choices(struct writer *writer, const char *choices) {
    put_key(writer, "type");
    put(writer, "[");
    for (bosk_value member; next_member(&choices, &member);) {
        const char *word = bosk_arena_bytes(&writer->arena, member.string, member.length);
        writer->out.failed |= !word;
        put_string(writer, word ? word : "");
        put(writer, choices ? ", " : "]");
    }
}

static void put_declaration(struct writer *writer, const struct declaration *declared) {
    put_string(writer, declared->name);
    put(writer, ": {");
    uint32_t start = writer->out.text.count;
    if (declared->choices)
        put_choices(writer, declared->choices);
    else if (declared->type)
        put_text_member(writer, "type", bosk_key_type_words[declared->type]);
    if (declared->default_value.type != BOSK_NULL)
        put_value_member(writer, "default", &declared->default_value);
    put_text_member(writer, "scope",
                    declared->scope ? bosk_key_scope_words[declared->scope] : NULL);
    put_flag_member(writer, "required", declared->is_required);
    put_flag_member(writer, "output", declared->is_output);
    put_text_member(writer, "keep", declared->keeps_latest ? bosk_signal_keep_words[1] : NULL);
    if (declared->expires > 0)
        put_value_member(writer, "expires", (const bosk_value[]){bosk_number(declared->expires)});
    put_text_member(writer, "note", declared->note);
    put(writer, writer->out.text.count == start ? "}" : " }");
}

/* Writes the declarations of one kind from a tree's own table, and then from what it needs. */
static void put_declarations(struct writer *writer, enum declared_kind kind,
                             const struct declaration_table *const tables[2]) {
    bool is_open = false;
    for (int i = 0; i < 2; i++) {
        for (const struct declaration *each = tables[i] ? tables[i]->first : NULL;
             each && writer->out.text.count <= BOSK_MAX_FILE_SIZE; each = each->next) {
            if (each->kind != kind)
                continue;
            if (!is_open)
                put_key(writer, kind == DECLARES_KEY ? "keys" : "signals");
            put(writer, is_open ? "," : "{");
            is_open = true;
            new_line(writer, 3);
            put_declaration(writer, each);
        }
    }
    put(writer, is_open ? " }" : "");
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
    put_params(writer, root, false, NULL, NULL);
    struct declaration_table needed = {0};
    const struct declaration_table *const tables[] = {root->declared, &needed};
    writer->out.failed |= !bosk_find_needs(&writer->needs, tree, &needed);
    put_declarations(writer, DECLARES_KEY, tables);
    put_declarations(writer, DECLARES_SIGNAL, tables);
    bosk_free_declaration_table(writer->environment, &needed);
    if (root->first_child) {
        put_key(writer, "root");
        writer->out.text.count -= !writer->out.failed; /* No space ends a line. */
        put_node(writer, tree.draft, root->first_child, NULL, 3);
    }
    new_line(writer, 2);
    put(writer, "}");
}

static void put_file(struct writer *writer, bool has_main) {
    put(writer, "{\n  \"bosk\": 2,\n");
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
    struct writer writer = {
        draft, environment, {environment}, .needs = {{environment}}, .out = {environment}};
    bool has_main = false;
    status = choose_trees(&writer, name, &has_main);
    if (status == BOSK_OK && !name_trees(&writer))
        status = BOSK_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < writer.trees.count && status == BOSK_OK; i++)
        if (!bosk_survey_names(&writer.needs, draft, writer.trees.items[i]))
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
    bosk_free_needs(&writer.needs);
    bosk_arena_free(&writer.arena);
    return status;
}
