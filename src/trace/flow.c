/* Plain flow is compiled into links from step to step. For a traced tree this follows the same way
 * through the blueprint's nodes. It stops short of a node that has a step of its own to start it,
 * so the nodes that it leaves open are those that the next step is inside. */
#include "blueprint/flow.h"
#include "trace/tracer.h"

void bosk_enter_node(struct executor *executor, const struct node *node) {
    struct tracer *tracer = tracer_of(executor);
    struct traced_tree *traced = traced_tree_of(tracer, executor->tree);
    if (traced->nodes[node->index].activity != BOSK_IDLE)
        return;
    traced->nodes[node->index].activity = BOSK_OPEN;
    traced->traced_blueprint->nodes[node->index].profile.runs++;
    bosk_write_event(tracer, executor->tree, "enter", node, NULL, NULL);
}

void bosk_exit_node(struct executor *executor, const struct node *node, bosk_answer result) {
    struct tracer *tracer = tracer_of(executor);
    struct traced_node *traced_node = &traced_tree_of(tracer, executor->tree)->nodes[node->index];
    if (traced_node->activity == BOSK_IDLE)
        return;
    traced_node->activity = BOSK_IDLE;
    bosk_write_event(tracer, executor->tree, "exit", node, "result", spell_answer(result));
    if (is_tracing_turn(executor))
        bosk_check_breakpoint(executor, node, BOSK_BREAK_END);
}

/* Returns whether a node's result goes to a step of its parent's. */
static bool is_heard(const struct node *node, bosk_answer result) {
    const struct step *step = node->after[result];
    return node->parent->type->plain.flow == FLOW_HOOKS && step && step->node == node->parent;
}

static void follow(struct executor *executor, struct flow_point point) {
    for (;;) {
        const struct node *node = point.node;
        if (point.result != ENTERING) {
            bosk_exit_node(executor, node, point.result);
            if (is_heard(node, point.result))
                return;
            point = bosk_flow_out_of(node, point.result, follows_only_skips(executor->tree, node));
        } else if (node->entry->node == node && starts_run(node->entry)) {
            return;
        } else {
            bosk_enter_node(executor, node);
            bosk_check_breakpoint(executor, node, BOSK_BREAK_START);
            point = bosk_flow_into(node);
        }
    }
}

void bosk_trace_flow(struct executor *executor, const struct node *node, bosk_answer result) {
    follow(executor, (struct flow_point){node, result});
}

void bosk_trace_subtree(struct executor *executor, const struct node *node, bool has_keys) {
    bosk_trace_keys(tracer_of(executor), executor->tree, NULL);
    follow(executor, has_keys ? bosk_flow_into(node) : (struct flow_point){node, BOSK_ERROR});
}
