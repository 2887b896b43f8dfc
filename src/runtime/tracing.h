/* What the runtime tells the tracer, which is in src/trace. A traced tree has an alert, so it takes
 * no shortcut, and each of its answers is taken with care. Only those slow paths call in here. */
#ifndef BOSK_TRACING_H
#define BOSK_TRACING_H

#include "bosk/forest.h"
#include "runtime/tree_data.h"

struct runner;
struct notice;

static inline bool is_traced(const struct tree *tree) {
    return tree->alerts & ALERT_TRACED;
}

/* In place of a result: the node is entered. */
#define ENTERING BOSK_NONE

/* While forest->is_tracing. */

void bosk_trace_frame(bosk_forest *forest);
/* The outermost call has done all of its work. */
void bosk_trace_rest(bosk_forest *forest);
/* A command is about to be obeyed. */
void bosk_trace_order(bosk_forest *forest, struct tree *tree, uint32_t order);
/* A snapshot has replaced a tree, or with BOSK_ALL_TREES all, and left it without ALERT_TRACED. */
void bosk_trace_restore(bosk_forest *forest, bosk_tree restored);
/* A blueprint has got its successor. */
void bosk_trace_reload(bosk_forest *forest, const struct blueprint *old);

/* For a traced tree. */

/* Sets runner->tracing. Returns true if the turn is the rest of one that a breakpoint held up. */
bool bosk_trace_turn(struct runner *runner);
/* The nodes from `deepest` up to but not including `top` are interrupted. */
void bosk_trace_interrupt(struct runner *runner, const struct node *deepest, const struct node *top,
                          const struct notice *notice);
/* The root hears of an interrupt. */
void bosk_trace_notify(struct runner *runner, const struct notice *notice);
/* A command has interrupted the whole tree. */
void bosk_trace_halt(struct runner *runner, uint8_t reason);
/* A key or a signal has put a guard in doubt. */
void bosk_trace_doubt(bosk_forest *forest, const struct tree *tree, const struct observer *observer,
                      const struct slot *slot);
void bosk_trace_signal(bosk_forest *forest, const struct tree *tree, const struct slot *slot,
                       const bosk_value *value);
void bosk_trace_message(bosk_forest *forest, const struct tree *tree, const bosk_message *message);
/* The runner's tree has moved to another blueprint, or failed to. */
void bosk_trace_arrival(bosk_forest *forest);

/* While runner->tracing. */

/* runner->step is about to be taken. At a breakpoint this pauses the tree instead. */
void bosk_trace_step(struct runner *runner);
void bosk_trace_retest(struct runner *runner, const struct observer *observer);
/* The step's hook will not be called after all. */
void bosk_trace_no_call(struct runner *runner);
/* A hook has answered, and nothing has come of that yet. */
void bosk_trace_call(struct runner *runner, const struct step *step, bosk_answer answer);
/* A node's own answer has been acted on. */
void bosk_trace_answer(struct runner *runner, const struct step *step, bosk_answer answer);
/* A subtree has been passed its keys, or could not be. */
void bosk_trace_subtree(struct runner *runner, const struct node *node, bool has_keys);
void bosk_trace_give_up(struct runner *runner, const struct node *leaf);
/* The traversal goes on with a node's result, or by ENTERING it. */
void bosk_trace_flow(struct runner *runner, const struct node *node, bosk_answer result);
void bosk_trace_turn_end(struct runner *runner);

#endif
