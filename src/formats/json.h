/* Reading JSON into cJSON's values, with errors that people can act on. */
#ifndef BOSK_JSON_H
#define BOSK_JSON_H

#include "draft/spot.h"
#include "formats/buffer.h"

/* Parses a whole document, for the caller to cJSON_Delete(). Errors give the line and column. */
bosk_status bosk_json_parse(struct environment *environment, const char *text, size_t length,
                            const char *file, cJSON **document);

/* A value that bosk_json_parse() made. */
struct parsed_json {
    cJSON json;
    struct spot spot;      /* The value's spot. That of a list or an object is its first bracket. */
    struct spot name_spot; /* The spot of the member's name, or of the value if it has no name. */
};

static inline struct spot json_spot(const cJSON *parsed) {
    return parsed ? ((const struct parsed_json *)parsed)->spot : (struct spot){0};
}

static inline struct spot json_name_spot(const cJSON *parsed) {
    return ((const struct parsed_json *)parsed)->name_spot;
}

/* Drops each member that a later one of the same name replaces, as JavaScript and Python do.
 * A table of "nodes" keeps both, for its importer to refuse. Returns false without memory. */
bool bosk_json_keep_last_members(struct environment *environment, cJSON *json);

/* Prints parsed JSON without spaces, and unlike cJSON with every digit of its numbers. */
void bosk_put_parsed_json(struct buffer *buffer, const cJSON *json);

static inline const cJSON *unless_null(const cJSON *json) {
    return json && (json->type & 0xFF) != cJSON_NULL ? json : NULL;
}

/* Stores a member at its key's position among the NULL-ended `keys`. Returns false, with the
 * problem, for any other key or one that is stored already. */
bool bosk_json_sort_member(const cJSON *member, const char *const *keys, const cJSON **members,
                           struct text *problem);

/* Sorts an object's members into `members`, one for each of the NULL-ended `keys`. A member that is
 * null or absent is NULL. Returns false, with the problem, for any other key or a repeated one. */
bool bosk_json_members(const cJSON *object, const char *const *keys, const cJSON **members,
                       struct text *problem);

/* Returns false, with the problem, if a member is there and not of this kind, such as cJSON_Array.
 */
bool bosk_json_expect(const cJSON *member, int kind, struct text *problem);

/* Returns a string, a number or a boolean as a value. Anything else is null. */
bosk_value bosk_json_scalar(const cJSON *json);

/* Reads the value that a piece of JSON spells, which in a draft may be a key or an expression. Its
 * strings point into the JSON, and its lists into the arena. Returns false with the problem, or
 * with none if memory ran out. */
bool bosk_json_value(struct arena *arena, const cJSON *json, bool in_draft, bosk_value *value,
                     struct text *problem);

/* Returns a value as JSON, for the caller to cJSON_Delete(), or NULL without memory. */
cJSON *bosk_value_to_json(const bosk_value *value);

/* Gives the keys of bosk_list_keys() as an object, for the caller to cJSON_Delete(). */
bosk_status bosk_keys_to_json(bosk_forest *forest, uint64_t board, cJSON **object);
/* Sets a key for each member of an object, or none if any is refused. */
bosk_status bosk_keys_from_json(bosk_forest *forest, uint64_t board, const cJSON *object);

/* Reads a number, quoted or not, that lies in a range. */
bool bosk_json_integer(const cJSON *json, int64_t least, int64_t most, int64_t *integer);
bool bosk_json_number(const cJSON *json, double least, double most, double *number);

/* Returns an object's member, or NULL if that is absent or null, or this is no object. */
static inline const cJSON *json_member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? unless_null(cJSON_GetObjectItemCaseSensitive(object, key))
                                  : NULL;
}

/* Returns the text of an object's member, or "" if that is not a string. */
static inline const char *json_text(const cJSON *object, const char *key) {
    const cJSON *member = json_member(object, key);
    return member && cJSON_IsString(member) ? member->valuestring : "";
}

/* Returns the kind of a piece of JSON for a message, such as "an object". */
const char *bosk_json_kind(const cJSON *json);

#endif
