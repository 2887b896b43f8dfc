/* Plain flow is compiled into links from step to step. For a traced tree this follows the same way
 * through the source nodes. It stops short of a node that has a step of its own to start it, so the
 * nodes that it leaves open are those that the next step is inside. */
#include "trace/tracer.h"

void bosk_enter_node(struct runner *runner, const struct node *node) {
    struct tracer *tracer = tracer_of(runner);
    struct subject *subject = subject_of(tracer, runner->tree);
    if (subject->nodes[node->index].activity != BOSK_IDLE)
        return;
    subject->nodes[node->index].activity = BOSK_OPEN;
    subject->shape->nodes[node->index].profile.runs++;
    bosk_write_event(tracer, runner->tree, "enter", node, NULL, NULL);
}

void bosk_exit_node(struct runner *runner, const struct node *node, bosk_answer result) {
    struct tracer *tracer = tracer_of(runner);
    struct traced_node *traced = &subject_of(tracer, runner->tree)->nodes[node->index];
    if (traced->activity == BOSK_IDLE)
        return;
    traced->activity = BOSK_IDLE;
    bosk_write_event(tracer, runner->tree, "exit", node, "result", spell_answer(result));
    bosk_pass_moment(runner, node, BOSK_BREAK_END);
}

/* A node, and its result or ENTERING. There is no node where a step comes next. */
struct move {
    const struct node *node;
    bosk_answer result;
};

/* Where a node that has been entered leads by itself. */
static struct move move_into(const struct node *node) {
    const struct plain_flow *plain = &node->type->plain;
    if (node->child_count > 0)
        return (struct move){node->children[0], ENTERING};
    return (struct move){node, plain->flow == FLOW_CHAIN ? plain->carries_on : plain->gives[0]};
}

static struct move move_along_chain(const struct tree *tree, const struct node *child,
                                    bosk_answer result) {
    const struct node *chain = child->parent;
    const bosk_answer carries_on = chain->type->plain.carries_on;
    const bool is_last = child->end == chain->end;
    if (result == BOSK_SKIPPED && !(is_last && follows_only_skips(tree, child)))
        result = carries_on;
    return result == carries_on && !is_last ? (struct move){node_at(tree, child->end), ENTERING}
                                            : (struct move){chain, result};
}

/* Where a node's result leads. */
static struct move move_out_of(const struct tree *tree, const struct node *node,
                               bosk_answer result) {
    const struct node *parent = node->parent;
    const struct plain_flow *plain = &parent->type->plain;
    if (plain->flow == FLOW_HOOKS) {
        bool is_heard = node->after[result] && node->after[result]->node == parent;
        return (struct move){is_heard ? NULL : parent, result};
    }
    if (plain->flow == FLOW_CHAIN)
        return move_along_chain(tree, node, result);
    if (result > BOSK_SUCCESS)
        return (struct move){parent, result};
    if (plain->flow != FLOW_GUARD)
        return (struct move){parent, plain->gives[result]};
    if (node->position > 0)
        return (struct move){parent, result};
    bool opens = (result == BOSK_SUCCESS) != parent->constants[GUARD_INVERT].boolean;
    return opens ? (struct move){parent->children[1], ENTERING}
                 : (struct move){parent, BOSK_FAILURE};
}

static void follow(struct runner *runner, struct move move) {
    while (move.node) {
        const struct node *node = move.node;
        if (move.result != ENTERING) {
            bosk_exit_node(runner, node, move.result);
            move = move_out_of(runner->tree, node, move.result);
        } else if (node->entry->node == node && starts_run(node->entry)) {
            return;
        } else {
            bosk_enter_node(runner, node);
            bosk_pass_moment(runner, node, BOSK_BREAK_START);
            move = move_into(node);
        }
    }
}

void bosk_trace_flow(struct runner *runner, const struct node *node, bosk_answer result) {
    follow(runner, (struct move){node, result});
}

void bosk_trace_subtree(struct runner *runner, const struct node *node, bool has_keys) {
    bosk_trace_keys(tracer_of(runner), runner->tree, NULL);
    follow(runner, has_keys ? move_into(node) : (struct move){node, BOSK_ERROR});
}
