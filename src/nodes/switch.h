/* What `switch` and `reactive_switch` share. */
#ifndef BOSK_NODES_SWITCH_H
#define BOSK_NODES_SWITCH_H

#include "nodes/built_in.h"

enum {
    VALUE,
    CASES
};

#define SWITCH_PARAMS(flag) \
    [VALUE] = {"value", "What to look for, usually from a key.", .type = BOSK_ANY, \
               .flags = BOSK_REQUIRED | (flag)}, \
    [CASES] = {"cases", \
               "A value for each child, which a file gives as the child's `case`. A last child " \
               "without one is the default.", \
               .type = BOSK_LIST, .flags = BOSK_REQUIRED | (flag)}

static inline void check_switch(bosk_check *check) {
    const bosk_value *cases = &check->params[CASES];
    if (cases->type == BOSK_LIST && check->child_count - cases->length > 1)
        snprintf(check->problem, sizeof check->problem,
                 "with %u cases it takes %u children, or one more as the default, but has %u",
                 cases->length, cases->length, check->child_count);
}

/* If `is_strict`, text equals only text. */
static inline uint32_t find_case(const bosk_context *context, bool is_strict) {
    const bosk_value *cases = &context->params[CASES];
    const bosk_value *value = &context->params[VALUE];
    for (uint32_t child = 0; child < cases->length; child++) {
        const bosk_value *each = &cases->items[child];
        if ((!is_strict || (each->type == BOSK_STRING) == (value->type == BOSK_STRING)) &&
            bosk_equal(each, value))
            return child;
    }
    return cases->length;
}

static inline bosk_answer pass_on(bosk_context *context) {
    return context->call->result;
}

#endif
