/* Checks the members of parsed JSON, and reads its scalars. */
#include "formats/json.h"

#include "base/names.h"
#include "base/number.h"
#include "base/values.h"

#include <math.h>

const char *bosk_json_kind(const cJSON *json) {
    if (cJSON_IsObject(json))
        return "an object";
    if (cJSON_IsArray(json))
        return "a list";
    if (cJSON_IsString(json))
        return "a string";
    if (cJSON_IsNumber(json))
        return "a number";
    return cJSON_IsBool(json) ? "a boolean" : "null";
}

bool bosk_json_expect(const cJSON *member, int kind, struct text *problem) {
    if (!member || (member->type & 0xFF) == kind)
        return true;
    bosk_append(problem, "%s must be %s, not %s", QUOTE(member->string),
                bosk_json_kind(&(cJSON){.type = kind}), bosk_json_kind(member));
    return false;
}

static void refuse_key(const char *key, const char *const *keys, struct text *problem) {
    struct suggestion suggestion = {.wanted = key};
    bosk_consider_words(&suggestion, keys);
    bosk_append(problem, "unknown key %s%s", QUOTE(key), suggestion.phrase);
    for (size_t i = 0; keys[i] && !suggestion.phrase[0]; i++)
        bosk_append(problem, "%s%s", i == 0 ? "; the keys here are " : ", ", keys[i]);
}

bool bosk_json_sort_member(const cJSON *member, const char *const *keys, const cJSON **members,
                           struct text *problem) {
    size_t i = 0;
    while (keys[i] && (*keys[i] != *member->string || strcmp(keys[i], member->string) != 0))
        i++;
    if (!keys[i]) {
        refuse_key(member->string, keys, problem);
        return false;
    }
    if (members[i]) {
        bosk_append(problem, "the key %s is given twice", QUOTE(keys[i]));
        return false;
    }
    members[i] = member;
    return true;
}

bool bosk_json_members(const cJSON *object, const char *const *keys, const cJSON **members,
                       struct text *problem) {
    for (size_t i = 0; keys[i]; i++)
        members[i] = NULL;
    bool is_sound = cJSON_IsObject(object);
    if (!is_sound)
        bosk_append(problem, "an object belongs here, not %s", bosk_json_kind(object));
    for (const cJSON *member = is_sound ? object->child : NULL; member && is_sound;
         member = member->next)
        is_sound = bosk_json_sort_member(member, keys, members, problem);
    for (size_t i = 0; keys[i]; i++)
        members[i] = unless_null(members[i]);
    return is_sound;
}

enum {
    FEW_MEMBERS = 12 /* So many members are compared faster than a table of them is made. */
};

static bool may_repeat_a_key(const cJSON *object) {
    uint32_t count = 0;
    for (const cJSON *member = object->child; member; member = member->next) {
        if (++count > FEW_MEMBERS)
            return true;
        for (const cJSON *earlier = object->child; earlier != member; earlier = earlier->next)
            if (*earlier->string == *member->string && strcmp(earlier->string, member->string) == 0)
                return true;
    }
    return false;
}

static bool drop_earlier_members(struct environment *environment, cJSON *object) {
    struct names later = {0};
    bool has_memory = true;
    /* In cJSON, the first member's `prev` is the last member. */
    for (cJSON *member = object->child->prev; member && has_memory;) {
        cJSON *earlier = member == object->child ? NULL : member->prev;
        if (bosk_names_find(&later, member->string) == BOSK_NONE)
            has_memory = bosk_names_put(environment, &later, member->string, 0);
        else
            cJSON_Delete(cJSON_DetachItemViaPointer(object, member));
        member = earlier;
    }
    bosk_names_free(environment, &later);
    return has_memory;
}

bool bosk_json_keep_last_members(struct environment *environment, cJSON *json) {
    const bool is_table_of_nodes = json->string && strcmp(json->string, "nodes") == 0;
    if (cJSON_IsObject(json) && !is_table_of_nodes && may_repeat_a_key(json) &&
        !drop_earlier_members(environment, json))
        return false;
    for (cJSON *child = json->child; child; child = child->next)
        if (child->child && !bosk_json_keep_last_members(environment, child))
            return false;
    return true;
}

void bosk_put_parsed_json(struct buffer *buffer, const cJSON *json) {
    if (cJSON_IsNumber(json) || !json->child) {
        const bosk_value value = bosk_json_scalar(json);
        if (cJSON_IsNumber(json))
            bosk_put(buffer, isfinite(json->valuedouble) ? bosk_describe(&value).bytes : "null");
        else
            bosk_put_json(buffer, cJSON_Duplicate(json, false), false);
        return;
    }
    for (const cJSON *child = json->child; child; child = child->next) {
        bosk_put(buffer, child != json->child ? "," : child->string ? "{" : "[");
        if (child->string) {
            bosk_put_json(buffer, cJSON_CreateStringReference(child->string), false);
            bosk_put(buffer, ":");
        }
        bosk_put_parsed_json(buffer, child);
    }
    bosk_put(buffer, cJSON_IsObject(json) ? "}" : "]");
}

bosk_value bosk_json_scalar(const cJSON *json) {
    if (cJSON_IsString(json))
        return bosk_string(json->valuestring);
    if (cJSON_IsBool(json))
        return bosk_boolean(cJSON_IsTrue(json));
    if (!cJSON_IsNumber(json))
        return bosk_null();
    bosk_value exact;
    if (json->valuestring &&
        bosk_parse_number(json->valuestring, strlen(json->valuestring), &exact))
        return exact;
    double number = json->valuedouble;
    return is_exact_integer(number) ? bosk_integer((int64_t)number) : bosk_number(number);
}

bool bosk_json_integer(const cJSON *json, int64_t least, int64_t most, int64_t *integer) {
    bosk_value value = bosk_json_scalar(json);
    bool fits =
        bosk_convert(&value, BOSK_INTEGER) && value.integer >= least && value.integer <= most;
    if (fits)
        *integer = value.integer;
    return fits;
}

bool bosk_json_number(const cJSON *json, double least, double most, double *number) {
    bosk_value value = bosk_json_scalar(json);
    bool fits = bosk_convert(&value, BOSK_NUMBER) && value.number >= least && value.number <= most;
    if (fits)
        *number = value.number;
    return fits;
}
