/* Values as JSON. What JSON has no form for is an object with one member that names its type. */
#include "base/number.h"
#include "base/values.h"
#include "formats/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct value_reader {
    struct arena *arena;
    struct text *problem;
};

static bool read_value(const struct value_reader *reader, const cJSON *json, uint32_t depth,
                       bosk_value *value);

static bool read_list(const struct value_reader *reader, const cJSON *json, uint32_t depth,
                      bosk_value *value) {
    if (depth == BOSK_MAX_VALUE_DEPTH) {
        bosk_append(reader->problem, "lists are nested more than %u deep", depth);
        return false;
    }
    uint32_t count = (uint32_t)cJSON_GetArraySize(json);
    bosk_value *items = bosk_arena_take(reader->arena, count * sizeof *items);
    *value = bosk_list(items, count);
    for (const cJSON *item = json->child; item && items; item = item->next)
        if (!read_value(reader, item, depth + 1, items++))
            return false;
    return items != NULL;
}

/* Converts as bosk_convert() does, and also the forms that only a file spells. */
static bool convert_spelled(bosk_value *value, bosk_value_type type) {
    const char *text = value->type == BOSK_STRING ? value->string : "";
    if (type == BOSK_NUMBER &&
        (strcmp(text, "inf") == 0 || strcmp(text, "-inf") == 0 || strcmp(text, "nan") == 0)) {
        *value = bosk_number(*text == 'n' ? NAN : *text == '-' ? -INFINITY : INFINITY);
        return true;
    }
    if (type == BOSK_HANDLE && strncmp(text, "0x", 2) == 0 && bosk_convert(value, BOSK_INTEGER)) {
        value->type = BOSK_HANDLE;
        return true;
    }
    if (type != BOSK_VECTOR || value->type != BOSK_LIST || value->length != 3)
        return bosk_convert(value, type);
    bosk_value axes[3] = {value->items[0], value->items[1], value->items[2]};
    for (int axis = 0; axis < 3; axis++)
        if (!convert_spelled(&axes[axis], BOSK_NUMBER) ||
            (isfinite(axes[axis].number) && fabs(axes[axis].number) > 3.4028235e38))
            return false;
    *value = bosk_vector((float)axes[0].number, (float)axes[1].number, (float)axes[2].number);
    return true;
}

static bool read_tagged(const struct value_reader *reader, const cJSON *json, bosk_value *value) {
    static const bosk_value_type types[] = {BOSK_VECTOR, BOSK_HANDLE, BOSK_INTEGER, BOSK_NUMBER};
    const cJSON *member = json->child && !json->child->next ? json->child : NULL;
    for (size_t i = 0; member && i < COUNT_OF(types); i++) {
        if (strcmp(member->string, bosk_value_type_name(types[i])) != 0)
            continue;
        if (!cJSON_IsObject(member) && !read_value(reader, member, BOSK_MAX_VALUE_DEPTH - 1, value))
            return false;
        if (convert_spelled(value, types[i]))
            return true;
        bosk_append(reader->problem, "%s is not %s", bosk_describe(value).bytes,
                    bosk_a_value_type(types[i]));
        return false;
    }
    bosk_append(reader->problem, "an object must have one member: vector, handle, integer or "
                                 "number; or, for a whole parameter, key or expr");
    return false;
}

static bool read_value(const struct value_reader *reader, const cJSON *json, uint32_t depth,
                       bosk_value *value) {
    *value = bosk_json_scalar(json);
    if (cJSON_IsObject(json))
        return read_tagged(reader, json, value);
    if (cJSON_IsArray(json))
        return read_list(reader, json, depth, value);
    if (value->type != BOSK_NUMBER || isfinite(value->number))
        return true;
    bosk_append(reader->problem, "a number is too large");
    return false;
}

bool bosk_json_value(struct arena *arena, const cJSON *json, bool in_draft, bosk_value *value,
                     struct text *problem) {
    const cJSON *only =
        in_draft && cJSON_IsObject(json) && json->child && !json->child->next ? json->child : NULL;
    bool is_key = only && strcmp(only->string, "key") == 0;
    if (!is_key && !(only && strcmp(only->string, "expr") == 0))
        return read_value(&(struct value_reader){arena, problem}, json, 0, value);
    if (!bosk_json_expect(only, cJSON_String, problem))
        return false;
    *value = is_key ? bosk_from_key(only->valuestring) : bosk_from_expression(only->valuestring);
    return true;
}

/* Wraps JSON in an object with one member. It takes over `content`, which may be NULL. */
static cJSON *tagged(const char *tag, cJSON *content) {
    cJSON *object = content ? cJSON_CreateObject() : NULL;
    if (object)
        cJSON_AddItemToObjectCS(object, tag, content);
    else
        cJSON_Delete(content);
    return object;
}

/* Bosk prints the number itself, because cJSON would drop the last digits of some numbers. */
static cJSON *number_to_json(double number, struct numeral numeral) {
    /* Without a point, a large number's rounded digits would be read as an exact integer. */
    if (isfinite(number) && !is_exact_integer(number) && !strpbrk(numeral.bytes, ".e"))
        memcpy(numeral.bytes + strlen(numeral.bytes), ".0", sizeof ".0");
    if (isfinite(number))
        return cJSON_CreateRaw(numeral.bytes);
    return cJSON_CreateString(isnan(number) ? "nan" : number < 0 ? "-inf" : "inf");
}

static cJSON *items_to_json(const bosk_value *value) {
    cJSON *list = cJSON_CreateArray();
    bool is_vector = value->type == BOSK_VECTOR;
    for (uint32_t i = 0; list && i < (is_vector ? 3 : value->length); i++) {
        cJSON *item = is_vector
                          ? number_to_json(value->vector[i], bosk_print_float(value->vector[i]))
                          : bosk_value_to_json(&value->items[i]);
        if (!cJSON_AddItemToArray(list, item)) {
            cJSON_Delete(list);
            return NULL;
        }
    }
    return list;
}

cJSON *bosk_value_to_json(const bosk_value *value) {
    char digits[32];
    switch (value->type) {
    case BOSK_BOOLEAN:
        return cJSON_CreateBool(value->boolean != 0);
    case BOSK_INTEGER:
        snprintf(digits, sizeof digits, "%lld", (long long)value->integer);
        return is_exact_integer((double)value->integer)
                   ? cJSON_CreateRaw(digits)
                   : tagged("integer", cJSON_CreateString(digits));
    case BOSK_NUMBER: {
        cJSON *number = number_to_json(value->number, bosk_print_number(value->number));
        return isfinite(value->number) ? number : tagged("number", number);
    }
    case BOSK_STRING:
        return cJSON_CreateString(value->string);
    case BOSK_VECTOR:
        return tagged("vector", items_to_json(value));
    case BOSK_HANDLE:
        snprintf(digits, sizeof digits, "0x%llx", (unsigned long long)value->handle);
        return tagged("handle", cJSON_CreateString(digits));
    case BOSK_LIST:
        return items_to_json(value);
    default:
        return cJSON_CreateNull();
    }
}
