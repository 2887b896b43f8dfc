/* Walks the spans of a steady turn without calling any hook. A change to a key that this has read
 * makes the host stop, so what it finds still holds when the host gets there. */
#include "pull/lookahead.h"

#include "executor/handle.h"
#include "pull/pull.h"
#include "tree/guards.h"
#include "tree/plan.h"
#include "vm/bindings.h"

enum {
    MOST_SCRATCH = 64 << 10 /* The most bytes of bound strings and lists in one batch. */
};

struct walk {
    struct executor *executor;
    struct tree *tree;
    struct lookahead *ahead;
    /* A bit for each guard whose verdict the turn has cleared and not yet given back. While there
     * is one, the turn differs from the tree, so it cannot be left to the host. */
    uint64_t forgotten;
    uint32_t runs; /* What the links between pure tests have counted towards the step limit. */
};

/* Returns the call as the host is to make it, or NULL if there is no way to work that out now. */
static const bosk_call *prepare_call(const struct walk *walk, const struct step *step) {
    struct lookahead *ahead = walk->ahead;
    const uint32_t param_count = step->node->type->def.param_count;
    /* A guard's test may be suspended with its state in use. No other first step's node is open. */
    if (step->links.clears && step->operation == OP_RETEST)
        return NULL;
    if (step->links.clears)
        clear_run_state(walk->tree, &step->links);
    if (!(step->flags & STEP_BINDS))
        return &step->call;
    bosk_value *params = &ahead->params[ahead->param_count];
    walk->executor->has_read_ahead = true;
    if (ahead->call_count == CALLS_AHEAD || ahead->param_count + param_count > PARAMS_AHEAD ||
        walk->executor->evaluation.scratch.used > MOST_SCRATCH ||
        !bosk_bind_ahead(walk->executor, walk->tree, step, params))
        return NULL;
    struct step *copy = &ahead->calls[ahead->call_count++];
    ahead->param_count += param_count;
    *copy = *step;
    copy->call.params = params;
    return &copy->call;
}

static const struct step *likeliest_after(const bosk_span *span, const struct step *step) {
    const bosk_answer answer = likeliest_answer(span, step);
    return answer == BOSK_ERROR ? step_of(span->until) : link_from(step, answer).to;
}

/* Adds a span from a pulled step to the next step that the host cannot follow a link to. Returns
 * that step, or NULL if there is none or the span cannot be added. */
static const struct step *add_host_span(struct walk *walk, const bosk_span *span,
                                        const struct step *first) {
    struct lookahead *ahead = walk->ahead;
    const bosk_call *call = ahead->span_count + 2 <= SPANS_AHEAD ? prepare_call(walk, first) : NULL;
    if (!call)
        return NULL;
    const struct step *until = span->until ? step_of(span->until) : NULL;
    if (span->limit != BOSK_NO_LIMIT) {
        until = likeliest_after(span, first);
        while (until->links.rank < span->limit)
            until = likeliest_after(span, until);
    }
    bosk_span *added = &ahead->spans[ahead->span_count++];
    *added = (bosk_span){call, NULL, span->limit, span->runs + (int32_t)walk->runs};
    if (until)
        added->until = until == first ? call : &until->call;
    return until;
}

/* Notes the verdicts that entering a chain's child would clear. */
static bosk_answer forget_ahead(struct walk *walk, const struct node *child) {
    if (child->end_guard > 64)
        return BOSK_ERROR;
    for (uint32_t i = child->first_guard; i < child->end_guard; i++)
        walk->forgotten |= (uint64_t)(verdicts_of(walk->tree)[i] != VERDICT_NONE) << i;
    return BOSK_SUCCESS;
}

/* Returns whether a guard that is entered again gets the verdict that it has already. */
static bool renews_verdict(struct walk *walk, const struct guard *guard, bosk_answer answer) {
    const size_t index = (size_t)(guard - walk->tree->blueprint->guards);
    if (index >= 64 || guard->interval != BOSK_NEVER ||
        *verdict_in(walk->tree, guard) % VERDICT_DIRTY != verdict_for(guard, answer))
        return false;
    walk->forgotten &= ~(UINT64_C(1) << index);
    return true;
}

/* Gives the answer of a step that leaves the tree as it is, or error for any other step. */
static bosk_answer take_ahead(struct walk *walk, const struct step *step) {
    const struct node *node = step->node;
    if (step->operation == OP_FORGET)
        return forget_ahead(walk, node);
    if (!pure_test_of(node))
        return BOSK_ERROR;
    walk->executor->has_read_ahead = true;
    const bosk_answer answer = test_purely(walk->executor, walk->tree, pure_test_of(node));
    const bool notes_verdict = node->guard && step->operation != OP_RETEST;
    return notes_verdict && !renews_verdict(walk, node->guard, answer) ? BOSK_ERROR : answer;
}

/* Returns whether the span is sure to be completed if the host's hooks answer as expected. */
static bool walk_span(struct walk *walk, const bosk_span *span) {
    for (const struct step *step = step_of(span->first);;) {
        if (step->flags & STEP_IS_PULLED) {
            step = walk->forgotten ? NULL : add_host_span(walk, span, step);
        } else {
            const bosk_answer answer = take_ahead(walk, step);
            if (answer == BOSK_ERROR)
                return false;
            walk->runs += step->links.runs[answer];
            step = link_from(step, answer).to;
        }
        if (!step || &step->call == span->until)
            return step && !walk->forgotten;
        /* Only the earlier children of a chain can be passed with no change to any branch. */
        const bool may_pass = span->limit != BOSK_NO_LIMIT || !span->until;
        if (!may_pass || step->position >= span->limit || !can_start_span(step, span->limit))
            return false;
    }
}

const bosk_span *bosk_look_ahead(bosk_forest *forest, struct tree *tree, const bosk_span *spans) {
    static const bosk_span stop;
    struct lookahead *ahead = forest->pull->lookahead;
    if (!ahead || ahead->span_count == SPANS_AHEAD)
        return &stop;
    struct walk walk = {&forest->executor, tree, ahead};
    const bosk_span *first = &ahead->spans[ahead->span_count];
    while (spans->first && walk_span(&walk, spans))
        spans++;
    ahead->spans[ahead->span_count++] = spans->first ? stop : *spans;
    return first;
}
