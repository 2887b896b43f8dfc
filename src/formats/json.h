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

/* The value that a piece of JSON spells. Its strings point into the JSON, its lists into the arena.
 * Returns false with the problem, or with none if memory ran out. */
bool bosk_json_value(struct arena *arena, const cJSON *json, bosk_value *value,
                     struct text *problem);

/* Reads a number, quoted or not, that lies in a range. */
bool bosk_json_integer(const cJSON *json, int64_t least, int64_t most, int64_t *integer);
bool bosk_json_number(const cJSON *json, double least, double most, double *number);

/* "an object", "a string" and so on. */
const char *bosk_json_kind(const cJSON *json);

#endif
