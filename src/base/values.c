/* Checks, copies, converts and describes values. */
#include "base/values.h"

#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

const char *bosk_a_value_type(bosk_value_type type) {
    static const char *const phrases[] = {"null",     "a boolean", "an integer", "a number",
                                          "a string", "a vector",  "a handle",   "a list"};
    return type < COUNT_OF(phrases) ? phrases[type] : "an unknown";
}

const char *bosk_value_type_name(bosk_value_type type) {
    const char *phrase = bosk_a_value_type(type);
    const char *space = strchr(phrase, ' ');
    return space ? space + 1 : phrase;
}

/* `*room` counts down, so that a list which holds one large list many times is refused quickly. */
static const char *problem_at(const bosk_value *value, uint32_t depth, int64_t *room) {
    if (value->type > BOSK_LIST)
        return "its type is not a value type";
    if (value->type == BOSK_BOOLEAN && (uint64_t)value->boolean > 1)
        return "a boolean must be 0 or 1";
    if (value->type != BOSK_STRING && value->type != BOSK_LIST)
        return NULL;
    if (value->length > 0 && !value->string)
        return "it has a length but no contents";
    *room -= (int64_t)value->length * (value->type == BOSK_LIST ? (int64_t)sizeof *value : 1);
    if (*room < 0)
        return "it is larger than 16 MiB";
    if (value->type == BOSK_STRING) {
        bool valid = bosk_valid_utf8(value->string, value->length) == value->length;
        if (valid && value->length > 0 && memchr(value->string, '\0', value->length))
            return "a string may not hold a NUL";
        return valid ? NULL : "a string is not valid UTF-8";
    }
    if (depth == BOSK_MAX_VALUE_DEPTH)
        return "lists are nested more than 16 deep";
    const char *problem = NULL;
    for (uint32_t i = 0; i < value->length && !problem; i++)
        problem = problem_at(&value->items[i], depth + 1, room);
    return problem;
}

const char *bosk_value_problem(const bosk_value *value) {
    int64_t room = BOSK_MAX_VALUE_SIZE;
    return value ? problem_at(value, 0, &room) : "it is NULL";
}

size_t bosk_payload_size(const bosk_value *value) {
    if (value->type == BOSK_STRING)
        return align_up((size_t)value->length + 1, _Alignof(bosk_value));
    size_t size = 0;
    for (uint32_t i = 0; value->type == BOSK_LIST && i < value->length; i++)
        size += sizeof *value + bosk_payload_size(&value->items[i]);
    return size;
}

static bosk_value copy_to(const bosk_value *value, char **next) {
    if (value->type == BOSK_STRING) {
        char *bytes = *next;
        if (value->length > 0)
            memcpy(bytes, value->string, value->length);
        bytes[value->length] = '\0';
        *next += bosk_payload_size(value);
        return (bosk_value){BOSK_STRING, value->length, .string = bytes};
    }
    bosk_value copy = *value;
    if (value->type == BOSK_LIST && value->length > 0) {
        bosk_value *items = (bosk_value *)(void *)*next;
        *next += value->length * sizeof *items;
        for (uint32_t i = 0; i < value->length; i++)
            items[i] = copy_to(&value->items[i], next);
        copy.items = items;
    }
    return copy;
}

bosk_value bosk_copy_value(const bosk_value *value, void *payload) {
    char *next = payload;
    return copy_to(value, &next);
}

bool bosk_keep_value(struct arena *arena, bosk_value *value) {
    if (is_bound(value)) {
        value->string = bosk_arena_bytes(arena, value->string, value->length);
        return value->string != NULL;
    }
    size_t size = bosk_payload_size(value);
    if (size == 0)
        return true;
    void *payload = bosk_arena_take(arena, size);
    if (payload)
        *value = bosk_copy_value(value, payload);
    return payload != NULL;
}

static bool is_word(const bosk_value *value, const char *lower_case) {
    if (value->type != BOSK_STRING || value->length != strlen(lower_case))
        return false;
    for (uint32_t i = 0; i < value->length; i++)
        if ((value->string[i] | 0x20) != lower_case[i])
            return false;
    return true;
}

static bool list_to_vector(bosk_value *value) {
    if (value->type != BOSK_LIST || value->length != 3)
        return false;
    bosk_value vector = bosk_vector(0, 0, 0);
    for (uint32_t axis = 0; axis < 3; axis++) {
        bosk_value item = value->items[axis];
        if (!bosk_convert(&item, BOSK_NUMBER) || fabs(item.number) > FLT_MAX)
            return false;
        vector.vector[axis] = (float)item.number;
    }
    *value = vector;
    return true;
}

uint32_t bosk_convert(bosk_value *value, bosk_value_type type) {
    if (value->type == type)
        return true;
    if (type == BOSK_VECTOR)
        return list_to_vector(value);

    bosk_value from = *value;
    if (is_word(value, "true") || is_word(value, "false"))
        from = bosk_boolean(is_word(value, "true"));
    else if (from.type == BOSK_STRING && !bosk_parse_number(value->string, value->length, &from))
        return false;
    if (from.type == BOSK_NUMBER && type != BOSK_NUMBER && is_exact_integer(from.number))
        from = bosk_integer((int64_t)from.number);

    if (from.type == BOSK_INTEGER && type == BOSK_NUMBER)
        from = bosk_number((double)from.integer);
    else if (from.type == BOSK_INTEGER && type == BOSK_BOOLEAN && (uint64_t)from.integer <= 1)
        from.type = BOSK_BOOLEAN;
    else if (from.type == BOSK_INTEGER && type == BOSK_HANDLE && from.integer >= 0)
        from.type = BOSK_HANDLE;
    if (from.type == type)
        *value = from;
    return from.type == type;
}

void bosk_spell(struct text *text, const bosk_value *value) {
    if (value->type == BOSK_STRING) {
        bosk_append(text, "%.*s", (int)value->length, value->length ? value->string : "");
    } else if (value->type == BOSK_HANDLE) {
        bosk_append(text, "#%llu", (unsigned long long)value->handle);
    } else if (value->type == BOSK_VECTOR) {
        for (int axis = 0; axis < 3; axis++)
            bosk_append(text, "%s%s", axis ? ", " : "(",
                        bosk_print_float(value->vector[axis]).bytes);
        bosk_append(text, ")");
    } else if (value->type == BOSK_LIST) {
        bosk_append(text, "[");
        for (uint32_t i = 0; i < value->length && text->length + 4 < sizeof text->bytes; i++) {
            bosk_append(text, "%s", i ? ", " : "");
            bosk_spell(text, &value->items[i]);
        }
        bosk_append(text, "]");
    } else {
        bosk_append(text, "%s", bosk_describe(value).bytes);
    }
}

struct description bosk_describe(const bosk_value *value) {
    struct description description;
    char *bytes = description.bytes;
    const size_t size = sizeof description.bytes;
    if (value->type == BOSK_BOOLEAN)
        snprintf(bytes, size, "%s", value->boolean ? "true" : "false");
    else if (value->type == BOSK_INTEGER)
        snprintf(bytes, size, "%lld", (long long)value->integer);
    else if (value->type == BOSK_NUMBER)
        snprintf(bytes, size, "%s", bosk_print_number(value->number).bytes);
    else if (value->type == BOSK_STRING)
        snprintf(bytes, size, "the string %s",
                 bosk_quote_bytes(value->string, value->length).bytes);
    else
        snprintf(bytes, size, "%s", bosk_a_value_type(value->type));
    return description;
}
