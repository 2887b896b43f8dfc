/* The events of a forest. The tracer listens to them all, and a pull host learns from its batch
 * when trees have moved or been restored.
 *
 * A traced tree takes no shortcut, so only slow paths tell the listener of anything. */
#ifndef BOSK_EXECUTOR_EVENTS_H
#define BOSK_EXECUTOR_EVENTS_H

#include "executor/handle.h"

struct score_table;

/* What can happen to a tree as a whole. */
enum tree_event {
    TREE_CREATED,
    TREE_COMMANDED, /* A command that has no event of its own is about to be done. */
    TREE_PLAYED,
    TREE_PAUSED,
    TREE_RESPAWNED,

    TREE_DESTROYED,
    TREE_HAS_MOVED, /* The tree has moved to another blueprint, or has failed to. */
    TREE_REPLACED,  /* A snapshot has taken the tree's place, but its hooks are still to come. */
    TREE_RESTORED   /* The restore is complete, and has left the tree without ALERT_TRACED. */
};

struct listener {
    void (*begin_frame)(bosk_forest *forest);
    /* The host's outermost call has done all its work. */
    void (*end_call)(bosk_forest *forest);
    /* The forest is about to be freed. */
    void (*close)(bosk_forest *forest);
    /* The tree is NULL if a snapshot has replaced all trees. */
    void (*tree_event)(bosk_forest *forest, enum tree_event event, struct tree *tree);
    /* A reload has given the blueprint its successor. */
    void (*reload)(bosk_forest *forest, const struct blueprint *old);

    /* The remaining functions are called only for traced trees. */

    /* Sets PENDING_TRACE. Returns true if the turn is the rest of one that a breakpoint held up. */
    bool (*begin_turn)(struct executor *executor);
    /* The nodes from `deepest` up to but not including `top` are interrupted. */
    void (*interrupt)(struct executor *executor, const struct node *deepest, const struct node *top,
                      const struct notice *notice);
    /* A node that had given its result is closed by an interrupt, and the result leads nowhere. */
    void (*exit)(struct executor *executor, const struct node *node, bosk_answer result);
    /* The root hears of an interrupt. */
    void (*notify)(struct executor *executor, const struct notice *notice);
    /* A command has interrupted the whole tree. */
    void (*halt)(struct executor *executor, uint8_t reason);
    /* A guard's verdict has become dirty. `slot` is the key or signal that did it, or NULL. */
    void (*dirty)(bosk_forest *forest, const struct tree *tree, const struct guard *guard,
                  const struct slot *slot);
    void (*signal)(bosk_forest *forest, const struct tree *tree, const struct slot *slot,
                   const bosk_value *value);
    void (*message)(bosk_forest *forest, const struct tree *tree, const bosk_message *message);

    /* The remaining functions are called only while the executor has PENDING_TRACE. */

    /* The executor's step is about to be taken. At a breakpoint this pauses the tree instead. */
    void (*step)(struct executor *executor);
    void (*retest)(struct executor *executor, const struct guard *guard);
    /* The step's hook will not be called after all. */
    void (*no_call)(struct executor *executor);
    /* A hook has answered, and nothing has come of that yet. */
    void (*call)(struct executor *executor, const struct step *step, bosk_answer answer);
    /* A node's own answer has been acted on. */
    void (*answer)(struct executor *executor, const struct step *step, bosk_answer answer);
    /* A subtree has been passed its keys, or could not be. */
    void (*subtree)(struct executor *executor, const struct node *node, bool has_keys);
    /* A node's branch begins to wait for clean-ups; and those have ended. */
    void (*closing)(struct executor *executor, const struct node *node);
    void (*closed)(struct executor *executor, const struct node *node);
    void (*scores)(struct executor *executor, const struct score_table *table);
    void (*give_up)(struct executor *executor, const struct node *leaf);
    /* The traversal goes on with a node's result, or by ENTERING the node. */
    void (*flow)(struct executor *executor, const struct node *node, bosk_answer result);
    void (*end_turn)(struct executor *executor);
};

static inline const struct listener *listener_of(const struct executor *executor) {
    return forest_of(executor)->home->listener;
}

static inline void announce(bosk_forest *forest, enum tree_event event, struct tree *tree) {
    forest->batch.moves += event == TREE_HAS_MOVED || event == TREE_REPLACED;
    forest->batch.restores += event == TREE_REPLACED;
    if (UNLIKELY(forest->listener))
        forest->listener->tree_event(forest, event, tree);
}

#endif
