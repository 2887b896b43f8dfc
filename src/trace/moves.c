/* Follows a traced tree into another block: by an override, a reload, a restore or a rollback. */
#include "state/move.h"
#include "trace/tracer.h"

static uint32_t index_after(const struct traced_tree *old, const struct traced_tree *moved,
                            const uint32_t *counterparts, uint32_t index) {
    return moved->traced_blueprint == old->traced_blueprint ? index : counterparts[index];
}

static void carry_breakpoints(const struct traced_tree *old, struct traced_tree *moved,
                              const uint32_t *counterparts) {
    for (uint32_t i = 0; i < old->traced_blueprint->node_count; i++) {
        const uint32_t index = index_after(old, moved, counterparts, i);
        if (index != BOSK_NONE)
            moved->nodes[index].breaks = old->nodes[i].breaks;
    }
}

/* Ends the runs that a move has left behind, left to right and deepest first. Plain flow has no
 * state to lose, so only the place where the tree has come to rest can tell which those are. */
static void end_lost_runs(struct tracer *tracer, const struct traced_tree *old,
                          const uint32_t *counterparts) {
    const struct tree *tree = tree_of(tracer, old);
    const struct traced_tree *moved = traced_tree_of(tracer, tree);
    for (uint32_t last = 0; last < old->blueprint->node_count; last++) {
        for (const struct node *node = &old->blueprint->nodes[last]; node && node->end == last + 1;
             node = node->parent) {
            const uint32_t index = index_after(old, moved, counterparts, node->index);
            if (old->nodes[node->index].activity != BOSK_IDLE &&
                (index == BOSK_NONE || moved->nodes[index].activity == BOSK_IDLE))
                bosk_write_interrupt(tracer, tree, node, BOSK_REASON_ABORT, BOSK_NONE);
        }
    }
}

void bosk_trace_move(bosk_forest *forest) {
    struct tracer *tracer = forest->tracer;
    const struct tree *tree = forest->executor.tree;
    const struct matching *matching = &forest->mover->move.matching;
    struct traced_tree *traced = traced_tree_of(tracer, tree);
    const struct traced_tree old = *traced;
    if (!bosk_read_traced_nodes(tracer, traced)) {
        bosk_end_tree_trace(tracer, traced);
        bosk_report_loss(tracer, tree);
        return;
    }
    tracer->cause = (struct cause){matching->is_edit ? "reload" : "override"};
    end_lost_runs(tracer, &old, matching->counterparts.items);
    carry_breakpoints(&old, traced, matching->counterparts.items);
    bosk_release(&tracer->environment, old.nodes);
    bosk_write_tree_state(tracer, traced, tracer->cause.word);
}

/* Follows a tree through a restore. Returns false if its trace has ended. */
static bool follow_restore(struct tracer *tracer, struct traced_tree *traced) {
    struct tree *tree = tree_with(tracer->forest->trees, traced->handle);
    const struct traced_tree old = *traced;
    uint32_t *counterparts =
        tree ? bosk_allocate(&tracer->environment,
                             old.traced_blueprint->node_count * sizeof *counterparts)
             : NULL;
    const bool is_followed = counterparts && bosk_read_traced_nodes(tracer, traced);
    if (is_followed) {
        bosk_find_counterparts(old.blueprint, traced->blueprint, counterparts);
        carry_breakpoints(&old, traced, counterparts);
        bosk_release(&tracer->environment, old.nodes);
        bosk_mark_traced(traced, tree);
    } else {
        bosk_end_tree_trace(tracer, traced); /* A tree that is still there is traced afresh. */
    }
    bosk_release(&tracer->environment, counterparts);
    return is_followed;
}

static void restore_all(struct tracer *tracer) {
    for (struct traced_tree *traced = tracer->first, *next; traced; traced = next) {
        next = traced->next;
        follow_restore(tracer, traced);
    }
    bosk_begin_section(tracer, "restore");
}

static void restore_one(struct tracer *tracer, uint32_t index) {
    struct traced_tree *traced =
        index < tracer->entries.count ? tracer->entries.items[index].traced : NULL;
    if (traced && follow_restore(tracer, traced))
        bosk_write_tree_state(tracer, traced, "restore");
}

void bosk_trace_restore(bosk_forest *forest, bosk_tree restored) {
    if (restored == BOSK_ALL_TREES)
        restore_all(forest->tracer);
    else
        restore_one(forest->tracer, (uint32_t)restored);
    for (bosk_tree tree = first_among(forest, restored); tree;
         tree = next_among(forest, restored, tree))
        bosk_trace_if_chosen(forest->tracer, tree_with(forest->trees, tree));
}
