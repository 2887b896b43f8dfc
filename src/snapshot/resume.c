/* Takes up the work that restored trees had in flight: the requests that they wait on, what they
 * held on shared boards, and what on_save gave for their nodes. */
#include "executor/events.h"
#include "log/log.h"
#include "schedule/clock.h"
#include "schedule/wake.h"
#include "snapshot/format.h"
#include "snapshot/job.h"
#include "state/move.h"
#include "vm/bindings.h"
#include "vm/notices.h"
#include "vm/suspend.h"

enum {
    ENDED_BY_LOAD = BOSK_FAILURE + 1 /* The completion of a run that bosk_end_run() has ended. */
};

static void ask_again(bosk_forest *forest, struct tree *tree, struct branch *branch, bool renews) {
    const struct node *node = branch->position->node;
    if (branch->ticket && !is_completed(branch) &&
        !(node->type->def.flags & BOSK_REPLAYS_REQUESTS)) {
        branch->ticket = renews ? next_serial(forest, tree, node) : branch->ticket;
        branch->completion = branch->completion ? branch->completion : COMPLETION_ASK_AGAIN;
        bosk_wake_node(forest, tree, node);
    }
    for (uint32_t i = 0, left = branch->live_children; left > 0; i++) {
        struct branch *child = branch_at(tree, node->children[i]->branch);
        if (child->position)
            ask_again(forest, tree, child, renews);
        left -= child->position != NULL;
    }
}

void bosk_ask_again(struct job *job) {
    bosk_forest *forest = job->forest;
    const bool has_given = forest->clock->has_given_tickets;
    /* A checkpoint's tickets are this forest's own. A snapshot's may come from another game, whose
     * serials this forest could have given to other requests. */
    const bool renews = !job->checkpoint && has_given;
    uint32_t index = 0;
    for (struct tree *tree;
         (has_given || !job->checkpoint) && (tree = next_of(forest, job->subject, &index));)
        if (tree->serial != 0)
            ask_again(forest, tree, &tree->trunk, renews);
}

/* Adds a run that a restored tree gives up to the account. */
static bool account_for_run(const struct job *job, const struct tree *tree, bosk_loss loss,
                            const char *cause) {
    const bosk_snapshot *shown = &job->decoder.contents.shown;
    loss.owner = shown->is_forest ? handle_of(job->forest->trees, tree) : shown->trees->saved;
    return bosk_account_for_node(&job->forest->mover->account, root_of(tree)->facts->name,
                                 tree->blueprint->summary->digests, loss, cause);
}

void bosk_rejoin(struct job *job, struct tree *tree) {
    bosk_forest *forest = job->forest;
    struct executor *executor = &forest->executor;
    for (uint32_t i = 0; i < tree->blueprint->node_count; i++) {
        const struct node *node = node_at(tree, i);
        if (!node->type->traits.rejoin || !is_open(tree, node))
            continue;
        const bosk_value *params = node->constants;
        if (node->bindings && bosk_bind_ahead(executor, tree, node->resume, executor->bound_params))
            params = executor->bound_params;
        if (node->type->traits.rejoin(forest, handle_of(forest->trees, tree),
                                      state_at(tree, node->run_state), params))
            continue;
        /* The runs in it never took anything here, so they may give nothing back. */
        for (const struct node *inner = node + 1; inner < root_of(tree) + node->end; inner++)
            if (inner->type->traits.rejoin && is_open(tree, inner))
                inner->type->traits.rejoin(forest, handle_of(forest->trees, tree),
                                           state_at(tree, inner->run_state), NULL);
        /* A node that was only waiting loses nothing. */
        if (!is_at_rest(tree, node) &&
            !account_for_run(job, tree, (bosk_loss){.node = i, BOSK_RUN_RESTARTS},
                             "what it held on a shared board is not free"))
            bosk_report_fault_in(forest, tree, node,
                                 "it starts again, and the account has no memory for that");
        bosk_restart_node(executor, node);
        if (is_traced(tree))
            announce(forest, TREE_RESTORED, tree);
    }
}

/* For on_load */

static bosk_status check_loading(const bosk_context *context) {
    if (context->call && context->call->hook == BOSK_ON_LOAD)
        return BOSK_OK;
    return bosk_fail(&context->forest->environment, BOSK_BAD_ARGUMENT, "this is only for on_load");
}

/* Tells whether a record comes before the called node's, is it, or comes after. */
static int compare_to_called(const struct record *record, const struct executor *executor) {
    const uint64_t own = (uint64_t)record->tree << 32 | record->node;
    const uint64_t called = (uint64_t)executor->tree->index << 32 | executor->context.call->node;
    return (own > called) - (own < called);
}

/* Readies job->taking for the called node's record. Returns false if it has none. */
static bool find_record(const bosk_context *context) {
    struct executor *executor = executor_of(context);
    struct job *job = context->forest->job;
    const struct records *records = job->records;
    const struct record *all = records->list.items;
    for (; job->next_record < records->list.count &&
           compare_to_called(&all[job->next_record], executor) <= 0;
         job->next_record++) {
        const uint8_t *start = records->writer.bytes.items;
        start = start ? start + all[job->next_record].start : NULL;
        job->taking =
            (struct reader){start, start, start ? start + all[job->next_record].size : NULL,
                            &executor->evaluation.scratch, &job->decoder.handles};
        job->has_foretold_loss = bosk_read_loss(&job->taking, &(bosk_loss){0});
    }
    return job->next_record > 0 && compare_to_called(&all[job->next_record - 1], executor) == 0;
}

bool bosk_read_loss(struct reader *record, bosk_loss *loss) {
    if (record->at == record->end || *record->at != ITEM_LOSS)
        return false;
    record->at++;
    loss->kind = get_32(record, BOSK_RUN_ENDS, "a loss");
    loss->message = bosk_get_text(record);
    return true;
}

/* Readies job->taking for the called node's next item, which must be of this kind. */
static bosk_status find_item(bosk_context *context, uint8_t kind) {
    if (check_loading(context) != BOSK_OK)
        return BOSK_BAD_ARGUMENT;
    struct job *job = context->forest->job;
    struct environment *environment = &context->forest->environment;
    if (!find_record(context) || job->taking.at == job->taking.end)
        return bosk_fail(environment, BOSK_NOT_SET, "nothing more was saved for this node");
    if (*job->taking.at != kind)
        return bosk_fail(environment, BOSK_WRONG_TYPE, "what was saved next is not %s",
                         kind == ITEM_VALUE ? "a value" : "bytes");
    job->taking.at++;
    return BOSK_OK;
}

bosk_status bosk_load_value(bosk_context *context, bosk_value *value) {
    bosk_status status = find_item(context, ITEM_VALUE);
    *value = status == BOSK_OK ? bosk_get_value(&context->forest->job->taking) : bosk_null();
    return status == BOSK_OK ? context->forest->job->taking.status : status;
}

bosk_status bosk_load_bytes(bosk_context *context, const void **bytes, uint32_t *size) {
    bosk_status status = find_item(context, ITEM_BYTES);
    *size = 0;
    *bytes = status == BOSK_OK ? bosk_get_sized(&context->forest->job->taking, size) : NULL;
    return status == BOSK_OK ? context->forest->job->taking.status : status;
}

static bosk_status give_up_run(bosk_context *context, bosk_loss_kind kind) {
    if (check_loading(context) != BOSK_OK)
        return BOSK_BAD_ARGUMENT;
    bosk_forest *forest = context->forest;
    struct executor *executor = executor_of(context);
    struct tree *tree = executor->tree;
    const struct node *node = called_node(executor);
    if (node->child_count > 0)
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "node %s is no leaf, so it cannot %s", QUOTE(name_of(node)),
                         kind == BOSK_RUN_RESTARTS ? "start again" : "end its own run");
    struct branch *branch = branch_at(tree, node->branch);
    if (!is_at_rest(tree, node) || (kind == BOSK_RUN_ENDS && branch->completion == ENDED_BY_LOAD))
        return BOSK_OK;
    /* An action that is closing ends either way, and hears of its abort then. */
    if (kind == BOSK_RUN_RESTARTS && !is_closing(tree, node)) {
        *branch = (struct branch){node->entry, .flags = branch->flags};
        bosk_add_notice(executor, node,
                        (struct notice){.hook = BOSK_ON_EXIT, .reason = BOSK_REASON_ABORT});
    } else {
        branch->ticket = next_serial(forest, tree, node);
        branch->completion = ENDED_BY_LOAD;
        tree->alerts |= branch == &tree->trunk ? ALERT_TICKET : 0;
        if (!is_closing(tree, node))
            bosk_add_notice(executor, node, interrupt_notice(BOSK_REASON_ABORT, node->index));
    }
    bosk_wake_node(forest, tree, node);
    if (is_traced(tree))
        announce(forest, TREE_RESTORED, tree);
    const struct job *job = forest->job;
    if (job->checkpoint || (find_record(context) && job->has_foretold_loss))
        return BOSK_OK;
    const bosk_loss loss = {.node = node->index, kind};
    return account_for_run(job, tree, loss, "its type cannot carry it on") ? BOSK_OK
                                                                           : BOSK_OUT_OF_MEMORY;
}

bosk_status bosk_start_again(bosk_context *context) {
    return give_up_run(context, BOSK_RUN_RESTARTS);
}

bosk_status bosk_end_run(bosk_context *context) {
    return give_up_run(context, BOSK_RUN_ENDS);
}
