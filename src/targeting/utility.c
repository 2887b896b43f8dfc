/* Works out the scores of a node's children on demand, and shows them to the tracer. */
#include "executor/events.h"
#include "log/log.h"
#include "types/scoring.h"
#include "vm/bindings.h"

enum news bosk_news_of_scores(const bosk_context *context) {
    const struct binding *binding = called_node(executor_of(context))->bindings;
    if (!binding)
        return NEWS_AT_ONCE;
    const struct bosk_expression *expression = binding->expression;
    if (expression->drifts)
        return NEWS_NEVER;
    for (const struct instruction *at = expression->code; at < expression->code + expression->count;
         at++)
        if (at->opcode == CODE_SIGNALLED || (at->opcode == CODE_LOAD && !at->slot->is_own))
            return NEWS_NEXT_FRAME;
    return NEWS_AT_ONCE;
}

const bosk_value *bosk_score_again(bosk_context *context, bool reports_fault) {
    struct executor *executor = executor_of(context);
    const struct node *node = called_node(executor);
    if (!node->bindings)
        return node->constants;
    const bosk_value *scores = bosk_run_for_tree(executor, node->bindings->expression);
    if (!scores && reports_fault)
        REPORT_FAULT(executor, node, "parameter %s: %s", QUOTE(node->type->def.params->name),
                     executor->evaluation.problem.bytes);
    return scores;
}

void bosk_forget_scores(bosk_context *context) {
    struct executor *executor = executor_of(context);
    if (!executor->has_read_ahead)
        reuse_scratch(executor);
}

bool bosk_wants_scores(const bosk_context *context) {
    return is_tracing_turn(executor_of(context));
}

void bosk_show_scores(bosk_context *context, struct score_table table) {
    struct executor *executor = executor_of(context);
    table.count = context->call->child_count;
    listener_of(executor)->scores(executor, &table);
}
