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
    [CASES] = {"cases", "A value for each child. One child more is the default.", \
               .type = BOSK_LIST, .flags = BOSK_REQUIRED | (flag)}

static inline void check_switch(bosk_check *check) {
    const bosk_value *cases = &check->params[CASES];
    if (cases->type == BOSK_LIST && check->child_count - cases->length > 1)
        snprintf(check->problem, sizeof check->problem,
                 "with %u cases it takes %u children, or one more as the default, but has %u",
                 cases->length, cases->length, check->child_count);
}

static inline uint32_t find_case(const bosk_context *context) {
    const bosk_value *cases = &context->params[CASES];
    uint32_t child = 0;
    while (child < cases->length && !bosk_equal(&cases->items[child], &context->params[VALUE]))
        child++;
    return child;
}

static inline bosk_answer pass_on(bosk_context *context) {
    return context->call->result;
}

#endif
