/* The quick form of a test that only compares properties with constants. Where it meets a fault it
 * gives up, and the stack machine then finds the cause. */
#ifndef BOSK_EXPR_COMPARISONS_H
#define BOSK_EXPR_COMPARISONS_H

#include "bosk/pull.h"
#include "expr/quick.h"

/* Gives an expression its comparisons if all its terms can be ones. Returns false without memory.
 */
bool bosk_find_comparisons(struct arena *arena, struct bosk_expression *expression,
                           const struct term *terms, uint32_t count);

/* Returns the number that a comparison is about, or NaN if there is none. */
double bosk_compared_number(struct agent_view *view, const void *tree, void *agent,
                            const struct property *property);

/* Reads the commonest fields in place. Without a view it gives NaN for any other property. */
static ALWAYS_INLINE double number_for(const bosk_comparison *at, struct agent_view *view,
                                       const void *tree, void *agent) {
    const char *field = (const char *)agent + at->offset;
    double number;
    float single;
    int32_t integer;
    if (LIKELY(at->field == BOSK_AS_DOUBLE))
        return *(const double *)memcpy(&number, field, sizeof number);
    if (LIKELY(at->field == BOSK_AS_FLOAT))
        return *(const float *)memcpy(&single, field, sizeof single);
    if (at->field == BOSK_AS_INT32)
        return *(const int32_t *)memcpy(&integer, field, sizeof integer);
    if (at->field == BOSK_AS_BOOL)
        return *field != 0;
    return view ? bosk_compared_number(view, tree, agent, at->source) : NAN;
}

/* Gives success or failure for a tree's agent, which is not NULL; or error if it gives up. */
static ALWAYS_INLINE bosk_answer run_comparisons(const bosk_comparison *at, struct agent_view *view,
                                                 const void *tree, void *agent) {
    for (;;) {
        const double number = number_for(at, view, tree, agent);
        uint32_t next;
        if (number > at->high || number < at->low)
            next = at->next[false];
        else if (LIKELY(number >= at->low)) /* It is not NaN. */
            next = at->next[true];
        else
            return BOSK_ERROR;
        if (LIKELY(next <= BOSK_SUCCESS))
            return next;
        at += next - BOSK_SUCCESS;
    }
}

#endif
