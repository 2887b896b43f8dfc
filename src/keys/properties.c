/* Reads a property from a field, from a getter, or from what a pull host has given. */
#include "keys/properties.h"

#include "base/values.h"

/* A field of a packed struct may be out of alignment, so each one is copied. */
#define RETURN_FIELD(c_type, make) \
    do { \
        c_type content; \
        memcpy((void *)&content, at, sizeof content); \
        return make(content); \
    } while (0)

static bosk_value string_or_null(const char *text) {
    return text ? bosk_string(text) : bosk_null();
}

static bosk_value read_field(const char *at, uint32_t field) {
    bosk_value vector = bosk_vector(0, 0, 0);
    switch (field) {
    case BOSK_AS_BOOL:
        return bosk_boolean(*at);
    case BOSK_AS_INT8:
        RETURN_FIELD(int8_t, bosk_integer);
    case BOSK_AS_UINT8:
        RETURN_FIELD(uint8_t, bosk_integer);
    case BOSK_AS_INT16:
        RETURN_FIELD(int16_t, bosk_integer);
    case BOSK_AS_UINT16:
        RETURN_FIELD(uint16_t, bosk_integer);
    case BOSK_AS_INT32:
        RETURN_FIELD(int32_t, bosk_integer);
    case BOSK_AS_UINT32:
        RETURN_FIELD(uint32_t, bosk_integer);
    case BOSK_AS_INT64:
        RETURN_FIELD(int64_t, bosk_integer);
    case BOSK_AS_FLOAT:
        RETURN_FIELD(float, bosk_number);
    case BOSK_AS_DOUBLE:
        RETURN_FIELD(double, bosk_number);
    case BOSK_AS_STRING:
        RETURN_FIELD(const char *, string_or_null);
    case BOSK_AS_HANDLE:
        RETURN_FIELD(uint64_t, bosk_handle);
    default:
        memcpy(vector.vector, at, sizeof vector.vector);
        return vector;
    }
}

static NOINLINE bool refuse(const struct property *property, const char *cause,
                            struct text *problem) {
    if (problem)
        bosk_append(problem, "property %s cannot be read: %s", QUOTE(property->def.name), cause);
    return false;
}

static NOINLINE bool refuse_type(const struct property *property, const bosk_value *value,
                                 struct text *problem) {
    struct text cause = {0};
    bosk_append(&cause, "the game gave %s, which is not %s", bosk_describe(value).bytes,
                property->members ? "a member of its enum" : bosk_a_value_type(property->def.type));
    return refuse(property, cause.bytes, problem);
}

uint32_t bosk_position_of_member(const struct property *property, const bosk_value *value) {
    for (uint32_t i = 0; i < property->member_count; i++)
        if (bosk_identical(&property->members[i], value))
            return i;
    return BOSK_NONE;
}

static bool fits(const struct property *property, bosk_value *value) {
    if (property->members && value->type == BOSK_STRING)
        return bosk_position_of_member(property, value) != BOSK_NONE;
    const bosk_value_type type = property->members ? BOSK_INTEGER : property->def.type;
    return value->type == type || !type || !value->type || bosk_convert(value, type);
}

bool bosk_read_raw_property(const struct agent_view *view, const struct property *property,
                            bosk_value *value, struct text *problem) {
    const bosk_property_def *def = &property->def;
    if (def->pulled) {
        if (view->given_to != view->tree || property->index >= view->given.count)
            return refuse(property, "the host has not given its value", problem);
        const struct given_value *given = &view->given.items[property->index];
        *value = given->cell.value;
        if (given->is_problem)
            return refuse(property, value->string, problem);
    } else if (!view->agent) {
        return refuse(property, "the tree has no agent, as its user pointer is NULL", problem);
    } else {
        *value = def->get ? def->get(view->agent, def->data)
                          : read_field((const char *)view->agent + def->offset, def->field);
        const char *cause = def->get || has_payload(value) ? bosk_value_problem(value) : NULL;
        if (cause)
            return refuse(property, cause, problem);
    }
    return fits(property, value) || refuse_type(property, value, problem);
}

bool bosk_read_property(const struct agent_view *view, const struct property *property,
                        bosk_value *value, struct text *problem) {
    if (!bosk_read_raw_property(view, property, value, problem)) {
        *value = bosk_null();
        return false;
    }
    if (property->members && value->type == BOSK_INTEGER)
        *value = (uint64_t)value->integer < property->member_count
                     ? property->members[value->integer]
                     : bosk_null();
    return true;
}
