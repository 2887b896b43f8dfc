/* Reading JSON through cJSON, with errors that people can act on. */
#ifndef BOSK_JSON_H
#define BOSK_JSON_H

#include "base/memory.h"

#include <cJSON.h>

/* Parses a whole document, for the caller to cJSON_Delete(). Errors give the line and column. */
bosk_status bosk_json_parse(struct environment *environment, const char *text, size_t length,
                            const char *file, cJSON **document);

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
    const cJSON *member =
        cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
    return cJSON_IsNull(member) ? NULL : member;
}

/* Returns the text of an object's member, or "" if that is not a string. */
static inline const char *json_text(const cJSON *object, const char *key) {
    const cJSON *member = json_member(object, key);
    return member && cJSON_IsString(member) ? member->valuestring : "";
}

/* Returns the kind of a piece of JSON for a message, such as "an object". */
const char *bosk_json_kind(const cJSON *json);

#endif
