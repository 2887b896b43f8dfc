/* Tells whether values fit and can be compared. It asks the runtime's own conversions and
 * comparisons about an example of each type, so that the rules are written only there. */
#include "compile/check/checker.h"

#include "expr/scalars.h"
#include "keys/enums.h"

#include <stdio.h>

/* Each example is as near to 1 as its type allows, so it converts to all that any value of the type
 * can. */
static const bosk_value ONES[] = {
    {BOSK_INTEGER, .integer = 1}, {BOSK_INTEGER, .integer = 1}, {BOSK_INTEGER, .integer = 1}};
static const bosk_value EXAMPLES[] = {
    [BOSK_BOOLEAN] = {BOSK_BOOLEAN, .boolean = 1},
    [BOSK_INTEGER] = {BOSK_INTEGER, .integer = 1},
    [BOSK_NUMBER] = {BOSK_NUMBER, .number = 1},
    [BOSK_STRING] = {BOSK_STRING, 1, .string = "1"},
    [BOSK_VECTOR] = {BOSK_VECTOR, .vector = {1, 1, 1}},
    [BOSK_HANDLE] = {BOSK_HANDLE, .handle = 1},
    [BOSK_LIST] = {BOSK_LIST, COUNT_OF(ONES), .items = ONES},
};

struct known bosk_of_type(bosk_value_type type) {
    return (struct known){EXAMPLES[type], .position = BOSK_NONE};
}

struct known bosk_held_by(const struct slot *slot) {
    return (struct known){EXAMPLES[slot->type], .slot = slot, .position = BOSK_NONE};
}

static const char *choices_of(const struct known *known) {
    return known->slot ? known->slot->choices : NULL;
}

struct description bosk_describe_known(const struct known *known) {
    struct description description = bosk_describe(&known->value);
    const char *type = choices_of(known) ? "enum" : bosk_value_type_name(known->value.type);
    if (is_unknown(known))
        snprintf(description.bytes, sizeof description.bytes, "any value");
    else if (known->slot)
        snprintf(description.bytes, sizeof description.bytes, "the %s %s%s", type,
                 scope_of(known->slot->key) == SCOPE_SIGNAL ? "of the signal " : "in ",
                 QUOTE(known->slot->name));
    else if (!known->is_constant)
        snprintf(description.bytes, sizeof description.bytes, "%s",
                 bosk_a_value_type(known->value.type));
    return description;
}

bool bosk_known_item(const struct known *list, uint32_t index, struct known *item) {
    if (list->value.type != BOSK_LIST || list->is_either)
        return false;
    if (list->is_constant && index < list->value.length)
        *item = constant_of(&list->value.items[index]);
    else if (list->parts && index < list->part_count)
        *item = list->parts[index];
    else
        return false;
    return true;
}

static bool is_number(bosk_value_type type) {
    return type == BOSK_INTEGER || type == BOSK_NUMBER;
}

/* Returns whether a value of one type is commonly used as the other. */
static bool are_akin(bosk_value_type from, bosk_value_type to) {
    return from == to || (is_number(from) && is_number(to)) ||
           (from == BOSK_LIST && to == BOSK_VECTOR);
}

/* Gives the first of an enum's members that another lacks, and says how well the two agree. Large
 * enums are compared in part, which keeps the time linear. */
static enum verdict compare_enums(const char *choices, const char *allowed, bosk_value *stranger) {
    enum {
        MOST_COMPARED = 64
    };
    uint32_t shared = 0;
    uint32_t strangers = 0;
    if (choices == allowed)
        return IS_FINE;
    for (bosk_value member; shared + strangers < MOST_COMPARED && next_member(&choices, &member);) {
        if (bosk_is_member(allowed, &member))
            shared++;
        else if (strangers++ == 0)
            *stranger = member;
    }
    return strangers == 0 ? IS_FINE : shared > 0 || choices ? IS_DOUBTFUL : IS_WRONG;
}

static enum verdict judge(const struct known *known, struct demand demand, bosk_value *stranger) {
    bosk_value value = known->value;
    if (value.type == BOSK_NULL || demand.type == BOSK_ANY)
        return IS_FINE;
    if (demand.choices && known->is_constant) {
        *stranger = value;
        return bosk_is_member(demand.choices, &value) ? IS_FINE : IS_WRONG;
    }
    if (demand.choices && choices_of(known))
        return compare_enums(choices_of(known), demand.choices, stranger);
    if (value.type == demand.type)
        return IS_FINE;
    if (!bosk_convert(&value, demand.type) || choices_of(known) ||
        (known->parts && demand.type == BOSK_VECTOR && known->part_count != 3))
        return IS_WRONG;
    return known->is_constant || are_akin(known->value.type, demand.type) ? IS_FINE : IS_DOUBTFUL;
}

static NOINLINE void report_misfit(struct checker *checker, const struct known *known,
                                   struct demand demand, enum verdict verdict,
                                   const bosk_value *stranger) {
    struct text problem = {0};
    if (!demand.slot)
        bosk_append(&problem, "it ");
    else if (scope_of(demand.slot->key) == SCOPE_SIGNAL)
        bosk_append(&problem, "the value of the signal %s ", QUOTE(demand.slot->name));
    else
        bosk_append(&problem, "the key %s ", QUOTE(demand.slot->name));
    if (stranger->type != BOSK_NULL)
        bosk_explain_non_member(demand.choices, stranger, &problem);
    else
        bosk_append(&problem, "must be %s, not %s", bosk_a_value_type(demand.type),
                    bosk_describe_known(known).bytes);
    if (stranger->type != BOSK_NULL && !known->is_constant)
        bosk_append(&problem, " (%s can be that)", bosk_describe_known(known).bytes);
    bosk_report_at(checker, at_position(checker, known->position), verdict, "%s", problem.bytes);
}

bool bosk_check_fit(struct checker *checker, const struct known *known, struct demand demand) {
    if (known->is_either)
        return bosk_check_fit(checker, &known->parts[0], demand) &&
               bosk_check_fit(checker, &known->parts[1], demand);
    bosk_value stranger = {BOSK_NULL};
    const enum verdict verdict = judge(known, demand, &stranger);
    if (verdict != IS_FINE)
        report_misfit(checker, known, demand, verdict, &stranger);
    return verdict == IS_FINE;
}

/* Text that is held against something else is read as a number, so its contents matter. */
static const bosk_value *example_against(const struct known *known, const struct known *other) {
    const bool contents_matter =
        known->is_constant && known->value.type == BOSK_STRING && other->value.type != BOSK_STRING;
    return contents_matter ? &known->value : &EXAMPLES[known->value.type];
}

static bool can_be_compared(const struct known *left, const struct known *right,
                            uint32_t comparison) {
    const bosk_value *values[] = {example_against(left, right), example_against(right, left)};
    bool holds;
    if ((choices_of(left) && right->value.type != BOSK_STRING) ||
        (choices_of(right) && left->value.type != BOSK_STRING))
        return false;
    /* Two values that have an order can be equal too. */
    return compare(values[0], values[1], 1 << IS_LESS, &holds) ||
           (comparison >= COMPARE_EQUAL && bosk_equal(values[0], values[1]));
}

static enum verdict judge_comparison(const struct known *left, const struct known *right,
                                     uint32_t comparison) {
    const bosk_value_type types[] = {left->value.type, right->value.type};
    bosk_value stranger;
    if (!can_be_compared(left, right, comparison))
        return IS_WRONG;
    if (choices_of(left) && choices_of(right))
        return compare_enums(choices_of(left), choices_of(right), &stranger) == IS_WRONG ? IS_WRONG
                                                                                         : IS_FINE;
    const bool is_plain = left->is_constant || right->is_constant
                              ? types[left->is_constant] != BOSK_STRING || types[0] == types[1]
                              : are_akin(types[0], types[1]) || are_akin(types[1], types[0]);
    return is_plain ? IS_FINE : IS_DOUBTFUL;
}

bool bosk_check_comparison(struct checker *checker, const struct known *left,
                           const struct known *right, uint32_t comparison, uint32_t position) {
    if (is_numeric(&left->value) && is_numeric(&right->value))
        return true;
    if (right->is_either && !left->is_either)
        return bosk_check_comparison(checker, left, &right->parts[0], comparison, position) &&
               bosk_check_comparison(checker, left, &right->parts[1], comparison, position);
    const struct known *first = left->is_constant || is_unknown(left) ? right : left;
    const struct known *second = first == left ? right : left;
    if (first->value.type == BOSK_NULL || (second->is_constant && second->value.type == BOSK_NULL))
        return true;
    if (choices_of(first) && second->is_constant && comparison >= COMPARE_EQUAL)
        return bosk_check_fit(checker, second, demand_of(first->slot));
    if (choices_of(first) && second->value.type == BOSK_STRING && comparison < COMPARE_EQUAL) {
        bosk_report_at(checker, at_position(checker, position), IS_DOUBTFUL,
                       "this orders %s by the alphabet, not by its members",
                       bosk_describe_known(first).bytes);
        return false;
    }
    /* Whatever an unknown value is, it can at best be of the other's type. */
    const enum verdict verdict =
        judge_comparison(first, is_unknown(second) ? first : second, comparison);
    if (verdict != IS_FINE)
        bosk_report_at(checker, at_position(checker, position), verdict,
                       verdict == IS_DOUBTFUL        ? "%s and %s are of different types"
                       : comparison >= COMPARE_EQUAL ? "%s and %s are never equal"
                                                     : "%s and %s have no order",
                       bosk_describe_known(left).bytes, bosk_describe_known(right).bytes);
    return verdict == IS_FINE;
}
