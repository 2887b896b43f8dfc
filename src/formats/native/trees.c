/* Reads a file of Bosk's own format, with its trees and nodes, into a draft. */
#include "base/values.h"
#include "bosk/tree.h"
#include "formats/native/reader.h"

static const char TRANSITIONS[] = "transitions";

void bosk_refuse_json(struct reader *reader, struct spot spot, const char *format, ...) {
    struct text cause = {0};
    va_list values;
    va_start(values, format);
    bosk_append_values(&cause, format, values);
    va_end(values);
    bosk_draft_flaw(reader->draft, (struct site){reader->draft, reader->node, spot}, "%s",
                    cause.bytes);
    if (reader->node)
        draft_node(reader->draft, reader->node)->is_flawed = true;
    reader->problem.length = 0;
}

bool bosk_read_members(struct reader *reader, const char *subject, const cJSON *object,
                       const char *const *keys, size_t first_new, const cJSON **members) {
    if (!cJSON_IsObject(object)) {
        bosk_refuse_json(reader, json_spot(object), "%san object belongs here, not %s", subject,
                         bosk_json_kind(object));
        return false;
    }
    for (const cJSON *member = object->child; member && can_go_on(reader); member = member->next)
        if (!bosk_json_sort_member(member, keys, members, &reader->problem))
            bosk_refuse_json(reader, json_name_spot(member), "%s%s", subject,
                             reader->problem.bytes);
    for (size_t i = first_new; reader->version < 2 && keys[i]; i++) {
        if (members[i])
            bosk_refuse_json(reader, json_name_spot(members[i]),
                             "%s%s needs \"bosk\": 2, which `bosk convert` upgrades a file to",
                             subject, QUOTE(keys[i]));
        members[i] = NULL;
    }
    return can_go_on(reader);
}

const cJSON *bosk_expect_member(struct reader *reader, const cJSON *member, int kind) {
    member = unless_null(member);
    if (!member || bosk_json_expect(member, kind, &reader->problem))
        return member;
    bosk_refuse_json(reader, json_spot(member), "%s", reader->problem.bytes);
    return NULL;
}

bool bosk_read_flag(struct reader *reader, const char *subject, const cJSON *member) {
    if (!unless_null(member))
        return false;
    bosk_value flag = bosk_json_scalar(member);
    if (bosk_convert(&flag, BOSK_BOOLEAN))
        return flag.boolean != 0;
    bosk_refuse_json(reader, json_spot(member), "%s%s must be true or false", subject,
                     QUOTE(member->string));
    return false;
}

bool bosk_read_value(struct reader *reader, const char *what, const char *name, const cJSON *json,
                     bool may_bind, bosk_value *value) {
    if (bosk_json_value(&reader->draft->arena, json, may_bind, value, &reader->problem))
        return true;
    if (reader->problem.length > 0)
        bosk_refuse_json(reader, json_spot(json), "%s %s: %s", what, QUOTE(name),
                         reader->problem.bytes);
    else
        bosk_draft_spoil(reader->draft, BOSK_OUT_OF_MEMORY);
    return false;
}

static void read_label(struct reader *reader, uint32_t label, const cJSON *member) {
    member = bosk_expect_member(reader, member, cJSON_String);
    if (member)
        bosk_draft_set_label(reader->draft, reader->node, label, member->valuestring);
}

/* A key or an expression is marked by its text, and not by the braces around that. */
static void locate_param(struct draft_param *param, const cJSON *json) {
    if (!param)
        return;
    param->spot = json_spot(is_bound(&param->value) ? json->child : json);
    param->name_spot = json_name_spot(json);
}

static void read_param(struct reader *reader, const cJSON *params, const cJSON *param,
                       bool is_key) {
    const char *what = is_key ? "key" : "parameter";
    bosk_value value;
    if (cJSON_GetObjectItemCaseSensitive(params, param->string) != param)
        bosk_refuse_json(reader, json_name_spot(param), "%s %s is given twice", what,
                         QUOTE(param->string));
    else if (bosk_read_value(reader, what, param->string, param, true, &value))
        locate_param(bosk_draft_give(reader->draft, reader->node, param->string, &value, is_key),
                     param);
}

/* Reads a node's "params", or the "keys" that it passes to a subtree. */
static void read_params(struct reader *reader, const cJSON *params, bool are_keys) {
    if (!bosk_expect_member(reader, params, cJSON_Object))
        return;
    for (const cJSON *param = params->child; param && can_go_on(reader); param = param->next)
        read_param(reader, params, param, are_keys);
}

static void read_child_value(struct reader *reader, const cJSON *json) {
    const struct draft_node *node = draft_node(reader->draft, reader->node);
    bosk_value value;
    if (node->child_value) {
        bosk_refuse_json(reader, json_name_spot(json), "the node has both %s and %s",
                         QUOTE(node->child_value->name), QUOTE(json->string));
    } else if (bosk_read_value(reader, "its", json->string, json, true, &value)) {
        bosk_draft_set_child_value(reader->draft, reader->node, json->string, &value);
        locate_param(node->child_value, json);
    }
}

/* Reads all of a node but its children, and returns its "child" or its "children", or NULL.
 * `transitions` gets its "transitions", which are further children. */
static NOINLINE const cJSON *read_own_members(struct reader *reader, const cJSON *json,
                                              const cJSON **transitions) {
    enum {
        CHILD = BOSK_LABEL_COUNT,
        CHILDREN,
        MORE_CHILDREN,
        PARAMS,
        KEYS,
        DISABLED,
        WEIGHT,
        KEY_COUNT = WEIGHT + 3
    };
    static const char *const keys[] = {"type",     "name",      "id",     "note", "child",
                                       "children", TRANSITIONS, "params", "keys", "disabled",
                                       "weight",   "score",     "case",   NULL};
    const cJSON *members[KEY_COUNT] = {0};
    if (!bosk_read_members(reader, "", json, keys, DISABLED, members))
        return NULL;
    struct draft_node *node = draft_node(reader->draft, reader->node);
    for (uint32_t label = 0; label < BOSK_LABEL_COUNT; label++)
        read_label(reader, label, members[label]);
    read_params(reader, members[PARAMS], false);
    read_params(reader, members[KEYS], true);
    node->is_disabled = bosk_read_flag(reader, "", members[DISABLED]);
    for (int i = WEIGHT; i < KEY_COUNT; i++)
        if (members[i])
            read_child_value(reader, members[i]);
    if (unless_null(members[BOSK_LABEL_TYPE]))
        node->location.spot = json_spot(members[BOSK_LABEL_TYPE]);
    else if (!node->is_flawed)
        bosk_refuse_json(reader, json_spot(json), "the node has no \"type\"");
    if (unless_null(members[CHILD]) && unless_null(members[CHILDREN]))
        bosk_refuse_json(reader, json_name_spot(members[CHILDREN]),
                         "the node has both \"child\" and \"children\"");
    *transitions = bosk_expect_member(reader, members[MORE_CHILDREN], cJSON_Array);
    const cJSON *child = bosk_expect_member(reader, members[CHILD], cJSON_Object);
    return child ? child : bosk_expect_member(reader, members[CHILDREN], cJSON_Array);
}

/* Reads all of an item of "transitions" but its "child", and returns that, or NULL. The item is a
 * node of the type `transition`, whose parameters stand beside its labels. */
static NOINLINE const cJSON *read_transition(struct reader *reader, const cJSON *json) {
    const cJSON *child = NULL;
    bosk_draft_set_label(reader->draft, reader->node, BOSK_LABEL_TYPE, "transition");
    if (!cJSON_IsObject(json)) {
        bosk_refuse_json(reader, json_spot(json), "an object belongs here, not %s",
                         bosk_json_kind(json));
        return NULL;
    }
    for (const cJSON *member = json->child; member && can_go_on(reader); member = member->next) {
        const uint32_t own = find_own_member_of_transition(member->string);
        if (own == BOSK_NONE || cJSON_GetObjectItemCaseSensitive(json, member->string) != member)
            read_param(reader, json, member, false);
        else if (own < BOSK_LABEL_COUNT)
            read_label(reader, own, member);
        else if (own == TRANSITIONS_CHILD)
            child = bosk_expect_member(reader, member, cJSON_Object);
        else
            draft_node(reader->draft, reader->node)->is_disabled =
                bosk_read_flag(reader, "", member);
    }
    return child;
}

static void read_node(struct reader *reader, bosk_draft_node parent, const cJSON *json,
                      const char *field, uint32_t position);

static void read_nodes(struct reader *reader, bosk_draft_node parent, const cJSON *json) {
    if (cJSON_IsObject(json)) {
        read_node(reader, parent, json, "child", BOSK_NONE);
        return;
    }
    const char *field = json && strcmp(json->string, "children") == 0 ? "children" : TRANSITIONS;
    uint32_t position = 0;
    for (const cJSON *child = json ? json->child : NULL; child && can_go_on(reader);
         child = child->next)
        read_node(reader, parent, child, field, position++);
}

static void read_node(struct reader *reader, bosk_draft_node parent, const cJSON *json,
                      const char *field, uint32_t position) {
    const bosk_draft_node node = reader->node = bosk_draft_add(reader->draft, parent, "");
    if (!node)
        return;
    draft_node(reader->draft, node)->location =
        (struct location){reader->file, field, position, .spot = json_spot(json)};
    const cJSON *transitions = NULL;
    read_nodes(reader, node,
               field == TRANSITIONS ? read_transition(reader, json)
                                    : read_own_members(reader, json, &transitions));
    read_nodes(reader, node, transitions);
}

static bosk_draft_node add_root(struct reader *reader, const cJSON *json) {
    const char *name = json->string;
    reader->node = 0;
    if (bosk_names_find(&reader->draft->trees, name) != BOSK_NONE) {
        bosk_refuse_json(reader, json_name_spot(json), "two trees are called %s", QUOTE(name));
        return 0;
    }
    const bosk_draft_node root = reader->node = bosk_draft_add_tree(reader->draft, name);
    if (!root)
        return 0;
    struct text path = {0};
    bool plain = strlen(name) < 64 && strcspn(name, " .[]\"\n\r\t\x1b") == strlen(name) && *name;
    bosk_append(&path, plain ? "trees.%s" : "trees[%s]", plain ? name : QUOTE(name));
    const char *field = bosk_arena_string(&reader->draft->arena, path.bytes);
    if (!field)
        bosk_draft_spoil(reader->draft, BOSK_OUT_OF_MEMORY);
    struct draft_node *node = draft_node(reader->draft, root);
    node->location =
        (struct location){reader->file, field, BOSK_NONE, .spot = json_name_spot(json)};
    node->is_strict = reader->version >= 2;
    node->shared = reader->shared;
    return root;
}

static void read_tree(struct reader *reader, const cJSON *json) {
    enum {
        ROOT,
        LOOPS,
        TYPE,
        PARAMS,
        KEYS,
        NOTE,
        SIGNALS,
        KEY_COUNT
    };
    static const char *const keys[] = {"root", "loops", "type",    "params",
                                       "keys", "note",  "signals", NULL};
    const cJSON *members[KEY_COUNT] = {0};
    const bosk_draft_node root = add_root(reader, json);
    if (!root || !bosk_read_members(reader, "", json, keys, SIGNALS, members))
        return;
    struct draft_node *node = draft_node(reader->draft, root);
    int64_t loops = BOSK_FOREVER;
    if (unless_null(members[LOOPS]) &&
        !bosk_json_integer(members[LOOPS], 1, BOSK_FOREVER - 1, &loops))
        bosk_refuse_json(reader, json_spot(members[LOOPS]),
                         "\"loops\" must be a whole number from 1; leave it out to loop for ever");
    bosk_draft_set_loops(reader->draft, root, (uint32_t)loops);
    read_label(reader, BOSK_LABEL_TYPE, members[TYPE]);
    read_label(reader, BOSK_LABEL_NOTE, members[NOTE]);
    read_params(reader, members[PARAMS], false);
    bosk_read_declarations(reader, members[KEYS], DECLARES_KEY, &node->declared);
    bosk_read_declarations(reader, members[SIGNALS], DECLARES_SIGNAL, &node->declared);
    if (!unless_null(members[ROOT]))
        bosk_refuse_json(reader, json_name_spot(json), "the tree has no \"root\"");
    if (bosk_expect_member(reader, members[ROOT], cJSON_Object))
        read_node(reader, root, members[ROOT], "root", BOSK_NONE);
}

static bool read_version(struct reader *reader, const cJSON *document) {
    const cJSON *marker = cJSON_GetObjectItemCaseSensitive(document, "bosk");
    if (!marker)
        bosk_refuse_json(reader, (struct spot){0},
                         "this is not a tree file, which is an object with \"bosk\": %d, "
                         "or a file of Behavior3, BehaviorTree.CPP or /tg/station",
                         FORMAT_VERSION);
    else if (!bosk_json_integer(marker, 1, FORMAT_VERSION, &reader->version))
        bosk_refuse_json(reader, json_spot(marker),
                         "\"bosk\" must be 1 or %d, the format versions that Bosk %s reads",
                         FORMAT_VERSION, BOSK_VERSION);
    if (reader->version < 2)
        return reader->version > 0;
    reader->shared = bosk_make_declaration_table(reader->draft);
    if (reader->shared)
        reader->shared->file = reader->file;
    else
        bosk_draft_spoil(reader->draft, BOSK_OUT_OF_MEMORY);
    return reader->shared != NULL;
}

static void read_main(struct reader *reader, const cJSON *json) {
    bosk_draft *draft = reader->draft;
    struct text location = {0};
    bosk_draft_set_main(draft, json->valuestring);
    bosk_append(&location, "line %u, column %u: main: ", json_spot(json).line,
                json_spot(json).column);
    draft->main_location = bosk_arena_string(&draft->arena, location.bytes);
    if (!draft->main_location)
        bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
}

void bosk_read_native(bosk_draft *draft, const cJSON *document, const char *file) {
    enum {
        VERSION,
        MAIN,
        TREES,
        NOTE,
        SCHEMA,
        USES,
        KEYS,
        SIGNALS,
        ENUMS,
        KEY_COUNT
    };
    static const char *const keys[] = {"bosk", "main", "trees",   "note",  "$schema",
                                       "uses", "keys", "signals", "enums", NULL};
    const cJSON *members[KEY_COUNT] = {0};
    const bosk_draft_node first_node = draft->nodes.count + 1;
    struct reader reader = {.draft = draft, .file = file};
    if (!read_version(&reader, document) ||
        !bosk_read_members(&reader, "", document, keys, USES, members))
        return;
    if (cJSON_IsString(members[NOTE]) &&
        !(draft->note = bosk_arena_string(&draft->arena, members[NOTE]->valuestring)))
        bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
    if (bosk_expect_member(&reader, members[MAIN], cJSON_String))
        read_main(&reader, members[MAIN]);
    bosk_read_declarations(&reader, members[ENUMS], DECLARES_ENUM, &reader.shared);
    bosk_read_declarations(&reader, members[KEYS], DECLARES_KEY, &reader.shared);
    bosk_read_declarations(&reader, members[SIGNALS], DECLARES_SIGNAL, &reader.shared);
    const cJSON *trees = bosk_expect_member(&reader, members[TREES], cJSON_Object);
    for (const cJSON *tree = trees ? trees->child : NULL; tree && can_go_on(&reader);
         tree = tree->next)
        read_tree(&reader, tree);
    reader.node = 0;
    if (reader.shared)
        bosk_read_uses(&reader, members[USES], first_node);
}
