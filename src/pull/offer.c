/* Fills a batch with the turns that are next. Nothing happens to their trees until the host has
 * got to them, so dropping the rest of a batch costs nothing. */
#include "executor/deferred.h"
#include "pull/lookahead.h"
#include "pull/pull.h"
#include "schedule/clock.h"
#include "schedule/table.h"
#include "vm/links.h"
#include "vm/steady.h"

const bosk_span bosk_open_span = {.limit = BOSK_NO_LIMIT};
const struct step bosk_property_poll = {.call = {.hook = BOSK_POLL_PROPERTIES}};

/* The spans of a turn that is over once its properties have been polled. */
static const bosk_span ONLY_POLLS[] = {{&bosk_property_poll.call}, {.limit = BOSK_NO_LIMIT}};

/* How a turn that has been looked at bears on the batch. */
enum offer {
    OFFER_REFUSED, /* The turn needs C from its start, so the batch ends before it. */
    OFFER_LAST,    /* The turn needs C before its end, so the batch ends with it. */
    OFFER_MADE
};

struct filling {
    bosk_forest *forest;
    bosk_request *next;
    uint32_t turns_left;
    /* These serve every tree whose clock is plain. A loop could not keep the originals in
     * registers. */
    bosk_time now;
    float delta;
    bool has_pacing;
};

bosk_batch *bosk_get_batch(bosk_forest *forest) {
    return &forest->batch;
}

static ALWAYS_INLINE void add_request(struct filling *filling, struct tree *tree, bosk_tree handle,
                                      const bosk_call *call, const bosk_span *span) {
    bosk_request *request = filling->next++;
    request->call = call;
    request->user = tree->user;
    request->tree = handle;
    request->delta = filling->delta;
    request->span = span;
    request->block = (uint8_t *)tree;
    request->now = filling->now - tree->clock;
    request->runs = 0;
    if (UNLIKELY(filling->has_pacing || tree->flags & TREE_SCALED || tree->state == BOSK_PAUSED)) {
        request->delta = (float)bosk_delta_of(filling->forest, tree);
        request->now = clock_of(filling->forest, tree);
    }
}

/* Has the latest request open with some polls. With none, the host only gives the properties. */
static inline void open_with_polls(const struct filling *filling, const bosk_span *polls,
                                   uint32_t count) {
    bosk_request *request = filling->next - 1;
    request->call = &bosk_property_poll.call;
    request->polls = polls;
    request->polls_end = polls + count;
}

static void add_request_for_properties(struct filling *filling, struct tree *tree) {
    add_request(filling, tree, handle_of(filling->forest->trees, tree), NULL, ONLY_POLLS);
    open_with_polls(filling, ONLY_POLLS, 0);
}

/* Returns the spans of a tree's turn, after those that compare properties; or NULL if the turn
 * needs the general machinery. */
static const bosk_span *spans_of(bosk_forest *forest, struct tree *tree) {
    static const bosk_span asleep = {.limit = BOSK_NO_LIMIT};
    struct executor *executor = &forest->executor;
    const bosk_time now = clock_of(forest, tree);
    if (tree->alerts & ~STEADY_ALERTS || tree->flags & TREE_MARKED)
        return NULL;
    if (tree->alerts & ALERT_RETEST) {
        executor->has_read_ahead = true;
        if (!keeps_verdicts(executor, tree))
            return NULL;
    }
    if (needs_plan(tree)) {
        if (!has_plan(executor, tree, now))
            return NULL;
        const struct plan *plan = plan_of(tree);
        const bosk_span *spans = plan->spans + plan->compared_count;
        return plan->is_for_pull_host ? spans : bosk_look_ahead(forest, tree, spans);
    }
    if (tree->trunk.wake > now)
        return &asleep;
    const struct link link = link_into(tree->trunk.position);
    const bosk_span spans[] = {{&link.to->call, NULL, BOSK_NO_LIMIT, (int32_t)link.runs}, {0}};
    return can_start_span(link.to, BOSK_NO_LIMIT) ? bosk_look_ahead(forest, tree, spans) : NULL;
}

static NOINLINE enum offer offer_by_spans(struct filling *filling, struct tree *tree) {
    struct pull *pull = filling->forest->pull;
    const bosk_span *spans = spans_of(filling->forest, tree);
    const uint32_t compared = spans && needs_plan(tree) ? plan_of(tree)->compared_count : 0;
    if (compared && !spans->first && spans->limit)
        spans = ONLY_POLLS;
    if (!spans || (!spans->first && (!spans->limit || filling->next == pull->requests))) {
        if (tree->blueprint->pulled_property_count == 0)
            return OFFER_REFUSED;
        add_request_for_properties(filling, tree);
        return OFFER_LAST;
    }
    if (!spans->first) {
        pull->silent[pull->silent_count++] = tree;
        return OFFER_MADE;
    }
    add_request(filling, tree, handle_of(filling->forest->trees, tree), spans->first, spans);
    if (compared)
        open_with_polls(filling, plan_of(tree)->spans, compared);
    while (spans[1].first)
        spans++;
    return spans[1].limit || spans->limit == BOSK_NO_LIMIT ? OFFER_MADE : OFFER_LAST;
}

static ALWAYS_INLINE enum offer offer_turn(struct filling *filling, struct tree *tree,
                                           bosk_tree handle) {
    const struct step *step = tree->trunk.position;
    if (!tree->alerts && step->operation == OP_HOOK && step->links.rank < RANK_DISPLACES &&
        !(tree->flags & TREE_MARKED)) {
        add_request(filling, tree, handle, &step->call, &bosk_open_span);
        return OFFER_MADE;
    }
    const struct plan *plan = plan_of(tree);
    if (tree->alerts == ALERT_PLANNED && plan->is_for_pull_host && plan->spans->first &&
        clock_of(filling->forest, tree) < plan->until) {
        add_request(filling, tree, handle, plan->spans->first, plan->spans);
        return OFFER_MADE;
    }
    if (tree->alerts == (ALERT_PLANNED | ALERT_POLL) && plan->is_for_pull_host &&
        plan->compared_count > 0 && plan->spans[plan->compared_count].first &&
        clock_of(filling->forest, tree) < plan->until) {
        add_request(filling, tree, handle, NULL, plan->spans + plan->compared_count);
        open_with_polls(filling, plan->spans, plan->compared_count);
        return OFFER_MADE;
    }
    /* A copy goes to the call, so that the caller's loop can keep its own in registers. */
    struct filling lent = *filling;
    const enum offer offer = offer_by_spans(&lent, tree);
    filling->next = lent.next;
    return offer;
}

/* Offers the turns of some trees of one word of the table. Returns false if the batch has ended. */
static bool offer_word(struct filling *shared, uint32_t word, uint64_t trees) {
    struct filling filling = *shared;
    const struct page *page = page_of(filling.forest->trees, word * 64);
    for (; trees && filling.turns_left > 0; trees &= trees - 1, filling.turns_left--) {
        const uint32_t index = word * 64 + (uint32_t)lowest_bit(trees);
        const bosk_tree handle = (uint64_t)page->generations[index % PAGE_TREES] << 32 | index;
        if (offer_turn(&filling, page->entries[index % PAGE_TREES].tree, handle) != OFFER_MADE)
            break;
    }
    *shared = filling;
    return !trees;
}

/* Offers the turns of the trees that are due after `index`; on a worker, of the rest of its chunk.
 */
static void offer_later_turns(struct filling *filling, uint32_t index) {
    const bosk_forest *forest = filling->forest;
    const struct tree_table *table = forest->trees;
    if (is_worker(forest)) {
        offer_word(filling, index / 64, forest->assignment->left);
        return;
    }
    for (const struct tree *first; (first = bosk_next_due(table, index + 1)); index |= 63) {
        index = first->index;
        const uint64_t due = page_of(table, index)->due[word_of(index)] & ~(bit_of(index) - 1);
        if (!offer_word(filling, index / 64, due))
            return;
    }
}

static struct filling begin_filling(bosk_forest *forest) {
    struct pull *pull = forest->pull;
    pull->settled = pull->silent_count = pull->silent_settled = 0;
    struct lookahead *ahead = bosk_need_lookahead(forest);
    if (ahead)
        ahead->span_count = ahead->call_count = ahead->param_count = 0;
    return (struct filling){forest,
                            pull->requests,
                            pull->reach > 0 ? pull->reach - 1 : 0,
                            forest->clock->now,
                            (float)forest->clock->delta,
                            forest->trees->has_pacing};
}

static void end_filling(const struct filling *filling, struct tree *first) {
    bosk_forest *forest = filling->forest;
    forest->batch.count = (uint32_t)(filling->next - forest->pull->requests);
    forest->batch.current = 0;
    forest->executor.catch_up = bosk_settle_batch;
    forest->executor.evaluation.view.given_to = NULL;
    set_current_tree(&forest->executor, first);
    set_current_call(&forest->executor, forest->pull->requests->call);
}

void bosk_ask_for_properties(bosk_forest *forest, struct tree *tree) {
    struct filling filling = begin_filling(forest);
    add_request_for_properties(&filling, tree);
    forest->pull->has_begun = forest->pull->is_general = false;
    end_filling(&filling, tree);
}

bool bosk_offer_turns(struct executor *executor, struct tree *tree) {
    bosk_forest *forest = forest_of(executor);
    if (UNLIKELY(executor->pending) && tree->blueprint->pulled_property_count > 0) {
        bosk_ask_for_properties(forest, tree);
        return true;
    }
    struct filling filling = begin_filling(forest);
    const enum offer offer = executor->pending
                                 ? OFFER_REFUSED
                                 : offer_turn(&filling, tree, handle_of(forest->trees, tree));
    if (offer == OFFER_REFUSED) {
        executor->has_read_ahead = false;
        return false;
    }
    if (offer == OFFER_MADE)
        offer_later_turns(&filling, tree->index);
    forest->pull->has_begun = forest->pull->is_general = false;
    end_filling(&filling, tree);
    return true;
}

void bosk_fill_batch(bosk_forest *forest) {
    struct pull *pull = forest->pull;
    struct executor *executor = &forest->executor;
    struct tree *tree = executor->tree;
    if (forest->batch.count > 0)
        return;
    const struct step *step = step_of(executor->context.call);
    const bool may_link = is_traversing(executor) && !executor->pending;
    struct filling filling = begin_filling(forest);
    pull->general_span = (bosk_span){.limit = may_link ? limit_at(executor, step) : 0};
    pull->has_begun = pull->is_general = true;
    add_request(&filling, tree, handle_of(forest->trees, tree), &step->call, &pull->general_span);
    /* A service always starts its work by the general machinery, and no link leaves that work. */
    if (UNLIKELY(step->flags & STEP_IS_SERVICE_WORK))
        pull->requests->delta = (float)bosk_delta(&executor->context);
    if (may_link && step->node->is_last_in_turn && forest->clock->in_frame) {
        /* Scratch memory may hold the first request's parameters. */
        executor->has_read_ahead = executor->evaluation.scratch.used > 0;
        offer_later_turns(&filling, tree->index);
    }
    end_filling(&filling, tree);
}
