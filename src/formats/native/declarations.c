/* Reads the declarations of keys, signals and enums. */
#include "formats/native/reader.h"
#include "keys/names.h"

#include <stdio.h>

const char *const bosk_key_type_words[] = {"any",    "boolean", "integer", "number", "string",
                                           "vector", "handle",  "list",    NULL};
const char *const bosk_key_scope_words[] = {"usual",  "private", "tree", "board",
                                            "forest", "agent",   NULL};
const char *const bosk_signal_keep_words[] = {"all", "latest", NULL};

static uint32_t find_word(const cJSON *json, const char *const *words) {
    for (uint32_t i = 0; words[i] && cJSON_IsString(json); i++)
        if (strcmp(json->valuestring, words[i]) == 0)
            return i;
    return BOSK_NONE;
}

/* Returns the position of a word among the NULL-ended choices, or else `usual`. */
static uint8_t read_word(struct reader *reader, const char *subject, const cJSON *member,
                         const char *const *words, uint8_t usual) {
    const uint32_t position = unless_null(member) ? find_word(member, words) : usual;
    if (position != BOSK_NONE)
        return (uint8_t)position;
    struct text choices = {0};
    for (uint32_t i = 0; words[i]; i++)
        bosk_append(&choices, "%s%s", i ? ", " : "", words[i]);
    bosk_refuse_json(reader, json_spot(member), "%s%s must be one of %s", subject,
                     QUOTE(member->string), choices.bytes);
    return usual;
}

/* Returns the words of a list with '|' between them, in the draft's arena; or NULL. */
static const char *read_choices(struct reader *reader, const char *subject, const cJSON *list) {
    struct environment *environment = reader->draft->arena.environment;
    struct buffer joined = {environment};
    struct names seen = {0};
    if (!cJSON_IsArray(list) || !list->child)
        bosk_refuse_json(reader, json_spot(list), "%san enum is a list of one or more strings",
                         subject);
    for (const cJSON *word = cJSON_IsArray(list) ? list->child : NULL; word && can_go_on(reader);
         word = word->next) {
        if (!cJSON_IsString(word) || !*word->valuestring || strchr(word->valuestring, '|')) {
            bosk_refuse_json(reader, json_spot(word),
                             "%sa member is a string that is not empty and has no \"|\"", subject);
        } else if (bosk_names_find(&seen, word->valuestring) != BOSK_NONE) {
            bosk_refuse_json(reader, json_spot(word), "%sthe member %s is given twice", subject,
                             QUOTE(word->valuestring));
        } else {
            bosk_put(&joined, seen.count > 0 ? "|" : "");
            bosk_put(&joined, word->valuestring);
            joined.failed |= !bosk_names_put(environment, &seen, word->valuestring, 0);
        }
    }
    const char *choices =
        joined.failed ? NULL : bosk_arena_string(&reader->draft->arena, joined.text.items);
    if (!choices)
        bosk_draft_spoil(reader->draft, BOSK_OUT_OF_MEMORY);
    bosk_names_free(environment, &seen);
    bosk_release(environment, joined.text.items);
    return choices;
}

/* Any other word than a value's type names an enum, which may be in a file that is yet to come. */
static void read_type(struct reader *reader, const char *subject, const cJSON *json,
                      struct declaration *declaration) {
    declaration->type_spot = json_spot(json);
    if (reader->version >= 2 && cJSON_IsArray(json))
        declaration->choices = read_choices(reader, subject, json);
    else if (reader->version >= 2 && cJSON_IsString(json) &&
             find_word(json, bosk_key_type_words) == BOSK_NONE)
        declaration->enum_name = json->valuestring;
    else
        declaration->type = read_word(reader, subject, json, bosk_key_type_words, BOSK_NULL);
}

static const char *read_note(struct reader *reader, const cJSON *member) {
    return bosk_expect_member(reader, member, cJSON_String) ? member->valuestring : NULL;
}

static void read_key(struct reader *reader, const char *subject, const cJSON *json,
                     struct declaration *key) {
    enum {
        TYPE,
        DEFAULT,
        SCOPE,
        REQUIRED,
        NOTE,
        OUTPUT,
        KEY_COUNT
    };
    static const char *const keys[] = {"type", "default", "scope", "required",
                                       "note", "output",  NULL};
    const cJSON *members[KEY_COUNT] = {0};
    const bool is_shared = !reader->node;
    key->scope = is_shared ? BOSK_SCOPE_TREE : BOSK_SCOPE_USUAL;
    if (!cJSON_IsObject(json)) {
        bosk_refuse_json(reader, json_spot(json),
                         "%san object belongs here, not %s; a first value is written as "
                         "{\"default\": ...}",
                         subject, bosk_json_kind(json));
        return;
    }
    bosk_read_members(reader, subject, json, keys, OUTPUT, members);
    read_type(reader, subject, members[TYPE], key);
    key->scope = read_word(reader, subject, members[SCOPE], bosk_key_scope_words, key->scope);
    key->note = read_note(reader, members[NOTE]);
    key->is_required = bosk_read_flag(reader, subject, members[REQUIRED]);
    key->is_output = bosk_read_flag(reader, subject, members[OUTPUT]);
    key->default_spot = json_spot(members[DEFAULT]);
    if (members[DEFAULT] &&
        !bosk_read_value(reader, "key", key->name, members[DEFAULT], false, &key->default_value))
        key->default_value = bosk_null();
    if (key->is_required && is_shared)
        bosk_refuse_json(reader, json_name_spot(members[REQUIRED]),
                         "%sonly a tree's own key can be required", subject);
    if (reader->version >= 2 && unless_null(members[SCOPE]) && bosk_prefix_length(key->name) > 0)
        bosk_refuse_json(reader, json_name_spot(members[SCOPE]),
                         "%sits prefix gives its scope already", subject);
}

static void read_signal(struct reader *reader, const char *subject, const cJSON *json,
                        struct declaration *signal) {
    enum {
        TYPE,
        KEEP,
        EXPIRES,
        NOTE,
        KEY_COUNT
    };
    static const char *const keys[] = {"type", "keep", "expires", "note", NULL};
    const cJSON *members[KEY_COUNT] = {0};
    bosk_read_members(reader, subject, json, keys, KEY_COUNT, members);
    read_type(reader, subject, members[TYPE], signal);
    signal->note = read_note(reader, members[NOTE]);
    signal->keeps_latest = read_word(reader, subject, members[KEEP], bosk_signal_keep_words, 0);
    if (unless_null(members[EXPIRES]) &&
        !bosk_json_number(members[EXPIRES], 1e-6, 1e9, &signal->expires))
        bosk_refuse_json(reader, json_spot(members[EXPIRES]),
                         "%s\"expires\" must be a number of seconds above 0", subject);
}

static void read_declaration(struct reader *reader, const cJSON *json, enum declared_kind kind,
                             struct declaration_table **table) {
    struct declaration declaration = {kind, json->string, .spot = json_name_spot(json)};
    char subject[sizeof(struct quoted) + sizeof "signal : "];
    snprintf(subject, sizeof subject, "%s %s: ", bosk_declared_kind_name(kind),
             QUOTE(json->string));
    if (kind == DECLARES_KEY)
        read_key(reader, subject, json, &declaration);
    else if (kind == DECLARES_SIGNAL)
        read_signal(reader, subject, json, &declaration);
    else
        declaration.choices = read_choices(reader, subject, json);
    if (kind == DECLARES_ENUM && is_among(json->string, bosk_key_type_words))
        bosk_refuse_json(reader, declaration.spot, "%sa type has that name already", subject);
    const struct declaration *kept =
        can_go_on(reader)
            ? bosk_draft_add_declaration(reader->draft, reader->node, table, &declaration)
            : NULL;
    /* The compiler says so of a tree's own declarations, which the builder can repeat too. */
    if (kept && kept->is_repeated && !reader->node)
        bosk_refuse_json(reader, declaration.spot, "%sit is declared twice", subject);
}

void bosk_read_declarations(struct reader *reader, const cJSON *json, enum declared_kind kind,
                            struct declaration_table **table) {
    json = bosk_expect_member(reader, json, cJSON_Object);
    for (const cJSON *item = json ? json->child : NULL; item && can_go_on(reader);
         item = item->next)
        read_declaration(reader, item, kind, table);
}
