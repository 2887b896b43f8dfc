/* Walks the spans of a steady turn without calling any hook. A change to a key that this has read
 * makes the host stop, so what it finds still holds when the host gets there. */
#include "pull/lookahead.h"

#include "executor/handle.h"
#include "pull/pull.h"
#include "tree/plan.h"
#include "vm/bindings.h"

enum {
    MOST_SCRATCH = 64 << 10 /* Bytes of bound strings and lists in one batch. */
};

struct walk {
    struct executor *executor;
    struct tree *tree;
    struct lookahead *ahead;
    uint32_t runs; /* What the links between pure tests have counted towards the step limit. */
};

/* The call as the host is to make it, or NULL if there is no way to work that out now. */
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

/* Gives a pure test's answer, or error if the step is anything else. */
static bosk_answer test_ahead(struct walk *walk, const struct step *step) {
    const struct node *node = step->node;
    const bool notes_verdict = node->guard && step->operation != OP_RETEST;
    if (step->operation == OP_FORGET || notes_verdict || !pure_test_of(node))
        return BOSK_ERROR;
    walk->executor->has_read_ahead = true;
    return test_purely(walk->executor, walk->tree, pure_test_of(node));
}

/* Returns whether the span is sure to be completed if the host's hooks answer as expected. */
static bool walk_span(struct walk *walk, const bosk_span *span) {
    for (const struct step *step = step_of(span->first);;) {
        if (step->flags & STEP_IS_PULLED) {
            step = add_host_span(walk, span, step);
        } else {
            const bosk_answer answer = test_ahead(walk, step);
            if (answer == BOSK_ERROR)
                return false;
            walk->runs += step->links.runs[answer];
            step = link_from(step, answer).to;
        }
        if (!step || &step->call == span->until)
            return step != NULL;
        /* Only the earlier children of a chain can be passed with no change to any branch. */
        const bool may_pass = span->limit != BOSK_NO_LIMIT || !span->until;
        if (!may_pass || step->position >= span->limit || !can_start_span(step, span->limit))
            return false;
    }
}

const bosk_span *bosk_look_ahead(bosk_forest *forest, struct tree *tree, const bosk_span *spans) {
    static const bosk_span stop;
    struct pull *pull = forest->pull;
    if (!pull->lookahead)
        pull->lookahead = bosk_allocate(&forest->environment, sizeof *pull->lookahead);
    struct lookahead *ahead = pull->lookahead;
    if (!ahead || ahead->span_count == SPANS_AHEAD)
        return &stop;
    struct walk walk = {&forest->executor, tree, ahead};
    const bosk_span *first = &ahead->spans[ahead->span_count];
    while (spans->first && walk_span(&walk, spans))
        spans++;
    ahead->spans[ahead->span_count++] = spans->first ? stop : *spans;
    return first;
}
