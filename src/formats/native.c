/* Reads Bosk's own JSON format into a draft. */
#include "formats/native.h"

#include "base/values.h"
#include "bosk/tree.h"

enum {
    FORMAT_VERSION = 1
};

const char *const bosk_key_type_words[] = {"any",    "boolean", "integer", "number", "string",
                                           "vector", "handle",  "list",    NULL};
const char *const bosk_key_scope_words[] = {"usual", "private", "tree", "board", "forest", NULL};

struct reader {
    bosk_draft *draft;
    const char *file;
    struct text problem; /* The problem is empty until the read is over. */
};

static bool is_sound(const struct reader *reader) {
    return reader->draft->status == BOSK_OK;
}

/* Spoils the draft with a problem at a node, or with 0 in the file as a whole. */
#define REFUSE(reader, node, ...) \
    bosk_draft_spoil((reader)->draft, \
                     bosk_draft_blame((reader)->draft, (node), BOSK_BAD_FILE, __VA_ARGS__))

static bool read_members(struct reader *reader, bosk_draft_node node, const cJSON *object,
                         const char *const *keys, const cJSON **members) {
    if (is_sound(reader) && !bosk_json_members(object, keys, members, &reader->problem))
        REFUSE(reader, node, "%s", reader->problem.bytes);
    return is_sound(reader);
}

/* Returns whether an optional member is there, and of the kind that it should be. */
static bool expect(struct reader *reader, bosk_draft_node node, const cJSON *member, int kind) {
    if (is_sound(reader) && !bosk_json_expect(member, kind, &reader->problem))
        REFUSE(reader, node, "%s", reader->problem.bytes);
    return member && is_sound(reader);
}

static void read_label(struct reader *reader, bosk_draft_node node, uint32_t label,
                       const cJSON *member) {
    if (expect(reader, node, member, cJSON_String))
        bosk_draft_set_label(reader->draft, node, label, member->valuestring);
}

static bool read_value(struct reader *reader, bosk_draft_node node, const char *what,
                       const char *name, const cJSON *json, bool may_bind, bosk_value *value) {
    if (bosk_json_value(&reader->draft->arena, json, may_bind, value, &reader->problem))
        return true;
    if (reader->problem.length > 0)
        REFUSE(reader, node, "%s %s: %s", what, QUOTE(name), reader->problem.bytes);
    else
        bosk_draft_spoil(reader->draft, BOSK_OUT_OF_MEMORY);
    return false;
}

/* Reads a node's "params", or the "keys" that it passes to a subtree. */
static void read_params(struct reader *reader, bosk_draft_node node, const cJSON *params,
                        bool are_keys) {
    const char *what = are_keys ? "key" : "parameter";
    if (!expect(reader, node, params, cJSON_Object))
        return;
    for (const cJSON *param = params->child; param && is_sound(reader); param = param->next) {
        bosk_value value;
        if (cJSON_GetObjectItemCaseSensitive(params, param->string) != param)
            REFUSE(reader, node, "%s %s is given twice", what, QUOTE(param->string));
        else if (read_value(reader, node, what, param->string, param, true, &value))
            (are_keys ? bosk_draft_pass : bosk_draft_set)(reader->draft, node, param->string,
                                                          &value);
    }
}

/* Returns the position of a word among the NULL-ended choices. An absent member is the first. */
static uint32_t read_word(struct reader *reader, bosk_draft_node root, const char *key,
                          const cJSON *member, const char *const *words) {
    struct text choices = {0};
    for (uint32_t i = 0; member && words[i]; i++) {
        if (cJSON_IsString(member) && strcmp(member->valuestring, words[i]) == 0)
            return i;
        bosk_append(&choices, "%s%s", i ? ", " : "", words[i]);
    }
    if (member && is_sound(reader))
        REFUSE(reader, root, "key %s: %s must be one of %s", QUOTE(key), QUOTE(member->string),
               choices.bytes);
    return 0;
}

static void read_declaration(struct reader *reader, bosk_draft_node root, const cJSON *json) {
    enum {
        TYPE,
        DEFAULT,
        SCOPE,
        REQUIRED,
        NOTE,
        KEY_COUNT
    };
    static const char *const keys[] = {"type", "default", "scope", "required", "note", NULL};
    const cJSON *members[KEY_COUNT];
    if (!bosk_json_members(json, keys, members, &reader->problem)) {
        REFUSE(reader, root, "key %s: %s%s", QUOTE(json->string), reader->problem.bytes,
               cJSON_IsObject(json) ? "" : "; a first value is written as {\"default\": ...}");
        return;
    }
    bosk_key_def def = {.name = json->string};
    def.type = read_word(reader, root, def.name, members[TYPE], bosk_key_type_words);
    def.scope = read_word(reader, root, def.name, members[SCOPE], bosk_key_scope_words);
    def.note =
        expect(reader, root, members[NOTE], cJSON_String) ? members[NOTE]->valuestring : NULL;
    bosk_value required = members[REQUIRED] ? bosk_json_scalar(members[REQUIRED]) : bosk_boolean(0);
    if (is_sound(reader) && !bosk_convert(&required, BOSK_BOOLEAN))
        REFUSE(reader, root, "key %s: \"required\" must be true or false", QUOTE(def.name));
    def.required = required.boolean != 0;
    if (is_sound(reader) &&
        (!members[DEFAULT] ||
         read_value(reader, root, "key", def.name, members[DEFAULT], false, &def.default_value)))
        bosk_draft_declare(reader->draft, root, &def);
}

static void read_node(struct reader *reader, bosk_draft_node parent, const cJSON *json,
                      const char *field, uint32_t position) {
    enum {
        CHILD = BOSK_LABEL_COUNT,
        CHILDREN,
        PARAMS,
        KEYS,
        KEY_COUNT
    };
    static const char *const keys[] = {"type",     "name",   "id",   "note", "child",
                                       "children", "params", "keys", NULL};
    bosk_draft_node node = bosk_draft_add(reader->draft, parent, "");
    if (!node)
        return;
    draft_node(reader->draft, node)->location = (struct location){reader->file, field, position};
    const cJSON *members[KEY_COUNT];
    if (!read_members(reader, node, json, keys, members))
        return;
    for (uint32_t label = 0; label < BOSK_LABEL_COUNT; label++)
        read_label(reader, node, label, members[label]);
    read_params(reader, node, members[PARAMS], false);
    read_params(reader, node, members[KEYS], true);
    if (is_sound(reader) && !members[BOSK_LABEL_TYPE])
        REFUSE(reader, node, "the node has no \"type\"");
    if (is_sound(reader) && members[CHILD] && members[CHILDREN])
        REFUSE(reader, node, "the node has both \"child\" and \"children\"");

    if (expect(reader, node, members[CHILD], cJSON_Object))
        read_node(reader, node, members[CHILD], "child", BOSK_NONE);
    if (!expect(reader, node, members[CHILDREN], cJSON_Array))
        return;
    position = 0;
    for (const cJSON *child = members[CHILDREN]->child; child && is_sound(reader);
         child = child->next)
        read_node(reader, node, child, "children", position++);
}

static void locate_root(struct reader *reader, bosk_draft_node root, const char *name) {
    struct text path = {0};
    bool plain = strlen(name) < 64 && strcspn(name, " .[]\"\n\r\t\x1b") == strlen(name) && *name;
    bosk_append(&path, plain ? "trees.%s" : "trees[%s]", plain ? name : QUOTE(name));
    const char *field = bosk_arena_string(&reader->draft->arena, path.bytes);
    if (!field)
        bosk_draft_spoil(reader->draft, BOSK_OUT_OF_MEMORY);
    draft_node(reader->draft, root)->location = (struct location){reader->file, field, BOSK_NONE};
}

static void read_tree(struct reader *reader, const cJSON *json) {
    enum {
        ROOT,
        LOOPS,
        TYPE,
        PARAMS,
        KEYS,
        NOTE,
        KEY_COUNT
    };
    static const char *const keys[] = {"root", "loops", "type", "params", "keys", "note", NULL};
    bosk_draft_node root = bosk_draft_add_tree(reader->draft, json->string);
    if (!root)
        return;
    locate_root(reader, root, json->string);
    const cJSON *members[KEY_COUNT];
    if (!read_members(reader, root, json, keys, members))
        return;
    int64_t loops = BOSK_FOREVER;
    if (members[LOOPS] && !bosk_json_integer(members[LOOPS], 1, BOSK_FOREVER - 1, &loops))
        REFUSE(reader, root,
               "\"loops\" must be a whole number from 1; leave it out to loop for ever");
    bosk_draft_set_loops(reader->draft, root, (uint32_t)loops);
    read_label(reader, root, BOSK_LABEL_TYPE, members[TYPE]);
    read_label(reader, root, BOSK_LABEL_NOTE, members[NOTE]);
    read_params(reader, root, members[PARAMS], false);
    const cJSON *key =
        expect(reader, root, members[KEYS], cJSON_Object) ? members[KEYS]->child : NULL;
    for (; key && is_sound(reader); key = key->next)
        read_declaration(reader, root, key);
    if (is_sound(reader) && !members[ROOT])
        REFUSE(reader, root, "the tree has no \"root\"");
    if (expect(reader, root, members[ROOT], cJSON_Object))
        read_node(reader, root, members[ROOT], "root", BOSK_NONE);
}

void bosk_read_native(bosk_draft *draft, const cJSON *document, const char *file) {
    enum {
        VERSION,
        MAIN,
        TREES,
        NOTE,
        SCHEMA,
        KEY_COUNT
    };
    static const char *const keys[] = {"bosk", "main", "trees", "note", "$schema", NULL};
    struct reader reader = {.draft = draft, .file = file};
    const cJSON *marker = cJSON_GetObjectItemCaseSensitive(document, keys[VERSION]);
    int64_t version = 0;
    if (!marker)
        REFUSE(&reader, 0,
               "this is not a tree file, which is an object with \"bosk\": 1, "
               "or a file of Behavior3, BehaviorTree.CPP or /tg/station");
    else if (!bosk_json_integer(marker, FORMAT_VERSION, FORMAT_VERSION, &version))
        REFUSE(&reader, 0, "\"bosk\" must be %d, the only format version that Bosk %s reads",
               FORMAT_VERSION, BOSK_VERSION);
    const cJSON *members[KEY_COUNT];
    if (!read_members(&reader, 0, document, keys, members))
        return;
    if (cJSON_IsString(members[NOTE]) &&
        !(draft->note = bosk_arena_string(&draft->arena, members[NOTE]->valuestring)))
        bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
    if (expect(&reader, 0, members[MAIN], cJSON_String))
        bosk_draft_set_main(draft, members[MAIN]->valuestring);
    if (!expect(&reader, 0, members[TREES], cJSON_Object))
        return;
    for (const cJSON *tree = members[TREES]->child; tree && is_sound(&reader); tree = tree->next)
        read_tree(&reader, tree);
}
