/* Converts BehaviorTree.CPP's Switch and BlackboardCheck nodes, which compare values by rules of
 * their own. */
#include "formats/btcpp/btcpp.h"

static const char *const CASES[] = {"case_1", "case_2", "case_3", "case_4", "case_5", "case_6"};

/* Returns an expression that reads a key as this type, and gives null if it cannot. */
static const char *parse_or_null(const struct job *job, bosk_value key, bosk_value_type type) {
    return bosk_compose(job->importer, "parse(%s, '%s', null)", in_script(job, key),
                        bosk_param_type_name(type));
}

/* In version 4 a key may hold the name of an enum that is among the cases. */
static bosk_value read_key(const struct job *job, bosk_value key) {
    if (job->project->is_v3)
        return bosk_from_expression(parse_or_null(job, key, BOSK_STRING));
    const char *script = bosk_parse_key(job, key, BOSK_ANY).string;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const bosk_value name = bosk_port(job, CASES[i]);
        script = bosk_read_enum(job, in_script(job, key), &name, script);
    }
    return bosk_from_expression(script);
}

/* Version 3 compares text alone. Version 4 compares enums and decimal numerals as numbers. */
static bosk_value read_case(const struct job *job, const char *port) {
    bosk_value value = required(job, port, bosk_port(job, port));
    if (value.type == BOSK_FROM_KEY)
        return read_key(job, value);
    if (value.type != BOSK_STRING || job->project->is_v3)
        return value;
    const bosk_value *constant = bosk_find_constant(job->importer, value.string, value.length);
    return constant ? *constant : bosk_number_or_text(value);
}

void bosk_make_switch(struct job *job) {
    bosk_value cases[COUNT_OF(CASES)];
    uint32_t count = job->element->child_count - 1;
    bool has_key = false;
    for (uint32_t i = 0; i < count && i < COUNT_OF(CASES); i++) {
        cases[i] = read_case(job, CASES[i]);
        has_key |= cases[i].type == BOSK_FROM_EXPRESSION;
    }
    give(job, "value", read_case(job, "variable"));
    const bosk_value list = bosk_list(cases, count);
    give(job, "cases", has_key ? bosk_from_expression(in_script(job, list)) : list);
    give(job, "strict", bosk_boolean(1));
}

/* Returns a side of a check as its type, or NULL. Version 3 reads a literal only when it is
 * used. */
static const char *read_side(const struct job *job, bosk_value side) {
    const struct parsed_type type = {type_in_name(job->type)};
    if (side.type == BOSK_FROM_KEY)
        return parse_or_null(job, side, type.type);
    const bosk_status status = bosk_parse_value(&job->importer->draft->arena, &side, type);
    had_memory(job->importer, status != BOSK_OUT_OF_MEMORY);
    return status == BOSK_OK && side.type != BOSK_NULL ? in_script(job, side) : NULL;
}

/* What cannot be read equals nothing. */
const char *bosk_compare_sides(const struct job *job) {
    const bosk_value first = bosk_port(job, "value_A");
    const bosk_value second = bosk_port(job, "value_B");
    const char *left = read_side(job, first);
    const char *right = read_side(job, second);
    if (!left || !right)
        return "false";
    if (first.type != BOSK_FROM_KEY || second.type != BOSK_FROM_KEY)
        return bosk_compose(job->importer, "%s == %s", left, right);
    return bosk_compose(job->importer, "null != %s == %s", left, right);
}
