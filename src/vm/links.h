/* Follows links from hook to hook, and hands over to the general machinery where they end. */
#ifndef BOSK_VM_LINKS_H
#define BOSK_VM_LINKS_H

#include "vm/answers.h"
#include "vm/reactive.h"

/* Calls the step's shortcut, and then each one that follows by plain flow alone. Returns the last
 * answer, with `*at` at the step that gave it. A pull host does the same with the same table. */
static ALWAYS_INLINE bosk_answer follow_plain_flow(struct executor *executor,
                                                   const struct step **at) {
    const bosk_call *call = &(*at)->call;
    bosk_deciding_hook *hook = (*at)->shortcut;
    set_current_call(executor, call);
    for (;;) {
        bosk_answer answer = hook(&executor->context);
        /* Tests cannot be predicted, so the delay from one answer to the next hook sets the pace.
         * Loading both ways ahead and then choosing is quicker than indexing by the answer. */
        const bosk_call *on_failure = call->follow[BOSK_FAILURE];
        const bosk_call *on_success = call->follow[BOSK_SUCCESS];
        LOAD_NOW(on_failure);
        LOAD_NOW(on_success);
        const bosk_call *next = answer ? on_success : on_failure;
        bosk_answer heeded = answer | executor->pending;
        if (heeded > BOSK_SUCCESS)
            next = heeded == BOSK_DONE ? call->follow[BOSK_DONE] : NULL;
        if (!next) {
            *at = step_of(call);
            return answer;
        }
        call = next;
        hook = step_of(call)->shortcut;
        executor->context.call = call;
        executor->context.params = params_behind(step_of(call));
    }
}

/* How far links may be followed from a step that the general machinery has got to. */
static inline uint32_t limit_at(struct executor *executor, const struct step *step) {
    const struct tree *tree = executor->tree;
    /* A link neither clears skip marks, nor stops where the step limit is reached. */
    if (UNLIKELY(tree->flags & TREE_MARKED || executor->runs_left < tree->blueprint->node_count))
        return 0;
    if (UNLIKELY(step->position >= executor->limit) && executor->limit != 0)
        executor->limit = BOSK_NO_LIMIT;
    return executor->limit;
}

/* Acts on the answer with which links have ended, before this limit. Returns the next step, or NULL
 * if the turn is over. */
static inline const struct step *leave_links(struct executor *executor, const struct step *step,
                                             bosk_answer answer, uint32_t limit) {
    if ((answer | executor->pending) <= BOSK_DONE &&
        step_of(step->links.next[answer])->position < limit) {
        const struct link link = link_from(step, answer);
        executor->context.call = NULL;
        executor->runs_left -= link.runs;
        catch_branches_up(executor, link.to);
        return link.to;
    }
    catch_branches_up(executor, step);
    if (LIKELY(step->operation != OP_FORGET))
        return bosk_take_answer(executor, step, answer);
    executor->context.call = NULL;
    return step->prepared;
}

/* Goes on from an answer that plain flow does not lead on from, for as long as links do. Returns
 * the next step, or NULL if the turn is over. */
static ALWAYS_INLINE const struct step *follow_links(struct executor *executor,
                                                     const struct step *step, bosk_answer answer,
                                                     uint32_t limit) {
    while ((answer | executor->pending) <= BOSK_DONE &&
           step_of(step->links.next[answer])->c_rank < limit) {
        executor->runs_left -= step->links.runs[answer];
        step = step_of(step->links.next[answer]);
        answer = follow_plain_flow(executor, &step);
    }
    return leave_links(executor, step, answer, limit);
}

#endif
