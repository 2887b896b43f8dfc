/* Turns the terms of a test on properties into ranges of numbers. */
#include "expr/comparisons.h"

/* Finds the one number that a term holds for, or fails for. Returns false if there is none. */
static bool find_point(const struct term *term, const struct property *property, double *point) {
    const bosk_value *constant = term->right.constant;
    const bosk_value_type type = property->def.type;
    const bool is_number = type == BOSK_INTEGER || type == BOSK_NUMBER;
    *point = 0;
    if (!term->comparison)
        return is_number || type == BOSK_BOOLEAN;
    if (term->comparison < COMPARE_EQUAL || !constant)
        return false;
    if (property->members) {
        const uint32_t position = bosk_position_of_member(property, constant);
        *point = position;
        /* Of two members that are spelled alike, or are both numerals, either may be equal. */
        for (uint32_t i = 0; i < property->member_count; i++)
            if (bosk_equal(&property->members[i], constant) != (i == position))
                return false;
        return position != BOSK_NONE;
    }
    if (constant->type == BOSK_BOOLEAN ? type != BOSK_BOOLEAN : !is_number || !is_numeric(constant))
        return false;
    *point = as_double(constant);
    return fabs(*point) < 0x1p53;
}

static bool make_comparison(const struct term *terms, uint32_t index, uint32_t count,
                            bosk_comparison *made) {
    const struct term *term = &terms[index];
    const struct property *property = term->left->property;
    if (!property)
        return false;
    struct range range = term->ranges[true];
    const bosk_value_type type = property->def.type;
    const bool is_order = term->comparison && term->range_types >> type & 1;
    if (!is_order && !find_point(term, property, &range.low))
        return false;
    const bool holds_inside = is_order || term->comparison == COMPARE_EQUAL;
    *made = (bosk_comparison){range.low,
                              is_order ? range.high : range.low,
                              property->index,
                              .field = (uint8_t)property->def.field,
                              .offset = property->def.offset,
                              .source = property};
    for (int is_inside = 0; is_inside <= 1; is_inside++) {
        const uint32_t next = term->next[is_inside == holds_inside];
        made->next[is_inside] =
            (uint8_t)(next >= count ? next - count : next - index + BOSK_SUCCESS);
    }
    return true;
}

bool bosk_find_comparisons(struct arena *arena, struct bosk_expression *expression,
                           const struct term *terms, uint32_t count) {
    bosk_comparison made[MOST_TERMS];
    for (uint32_t i = 0; i < count; i++)
        if (!make_comparison(terms, i, count, &made[i]))
            return true;
    void *kept = bosk_arena_take(arena, count * sizeof *made);
    expression->comparisons = kept ? memcpy(kept, made, count * sizeof *made) : NULL;
    return kept != NULL;
}

double bosk_compared_number(struct agent_view *view, const void *tree, void *agent,
                            const struct property *property) {
    bosk_value value;
    view->tree = tree;
    view->agent = agent;
    if (!bosk_read_raw_property(view, property, &value, NULL) || value.type == BOSK_NULL)
        return NAN;
    return value.type == BOSK_STRING ? bosk_position_of_member(property, &value)
                                     : as_double(&value);
}
