/* Sets breakpoints, and holds a turn at one. A hit queues a pause, which takes hold before the next
 * step. That step is remembered, because a tree that merely resumed would visit its parallels
 * again, and their earlier branches with them. */
#include "bosk/blueprint.h"
#include "catalog/catalog.h"
#include "log/log.h"
#include "state/match.h"
#include "trace/tracer.h"
#include "tree/extras.h"

enum {
    MOST_HITS = 65536
};

void bosk_check_breakpoint(struct executor *executor, const struct node *node, uint32_t moment) {
    struct tracer *tracer = tracer_of(executor);
    struct traced_tree *traced = traced_tree_of(tracer, executor->tree);
    if (LIKELY(!(traced->nodes[node->index].breaks & moment)))
        return;
    traced->is_breaking = true;
    bosk_write_event(tracer, executor->tree, "break", node, "on",
                     moment == BOSK_BREAK_START ? "start" : "end");
    if (tracer->hits_taken == tracer->hits.count)
        tracer->hits_taken = tracer->hits.count = 0;
    if (tracer->hits.count < MOST_HITS &&
        RESERVE(&tracer->environment, tracer->hits, tracer->hits.count + 1))
        tracer->hits.items[tracer->hits.count++] =
            (bosk_hit){traced->handle, traced->traced_blueprint->handle, node->index, moment};
}

bool bosk_hold_turn(struct executor *executor) {
    struct traced_tree *traced = traced_tree_of(tracer_of(executor), executor->tree);
    if (!traced->is_breaking || bosk_pause(forest_of(executor), traced->handle) != BOSK_OK)
        return false;
    traced->held = (struct held_turn){executor->step, executor->runs_left, executor->yields,
                                      executor->has_dirtied_guard};
    return true;
}

bool bosk_release_turn(struct executor *executor) {
    struct held_turn *held = &traced_tree_of(tracer_of(executor), executor->tree)->held;
    tracer_of(executor)->released = held->step;
    if (!held->step)
        return false;
    executor->step = held->step;
    executor->runs_left = held->runs_left;
    executor->yields = held->yields;
    executor->has_dirtied_guard = held->has_dirtied_guard;
    held->step = NULL;
    return true;
}

/* Sets a breakpoint in a blueprint's trees, including those that run a variant of it. */
static void set_in_trees(struct tracer *tracer, const struct blueprint *blueprint, uint32_t node,
                         uint8_t moments) {
    for (struct traced_tree *traced = tracer->first; traced; traced = traced->next) {
        const struct blueprint *own = traced->blueprint;
        if (own == blueprint) {
            traced->nodes[node].breaks = moments;
        } else if (own->base == blueprint) {
            const struct node *same = bosk_same_node(own, &blueprint->nodes[node]);
            if (same)
                traced->nodes[same->index].breaks = moments;
        }
    }
}

void bosk_inherit_breakpoints(const struct tracer *tracer, struct traced_tree *traced) {
    const struct blueprint *variant = traced->blueprint;
    const struct traced_blueprint *base = bosk_map_find(&tracer->blueprints, variant->base->handle);
    for (uint32_t i = 0; base && i < base->node_count; i++) {
        const struct node *same =
            base->nodes[i].breaks ? bosk_same_node(variant, &variant->base->nodes[i]) : NULL;
        if (same)
            traced->nodes[same->index].breaks |= base->nodes[i].breaks;
    }
}

void bosk_trace_reload(bosk_forest *forest, const struct blueprint *old) {
    const struct traced_blueprint *traced_blueprint =
        bosk_map_find(&forest->tracer->blueprints, old->handle);
    struct traced_blueprint *latest =
        traced_blueprint ? bosk_need_traced_blueprint(forest->tracer, old->successor) : NULL;
    if (traced_blueprint && !latest)
        bosk_add_message(forest, &(bosk_message){"a blueprint lost its breakpoints: out of memory",
                                                 .node = BOSK_NONE, .is_fault = 1});
    for (uint32_t i = 0; latest && i < old->node_count; i++)
        if (old->counterparts[i] != BOSK_NONE)
            latest->nodes[old->counterparts[i]].breaks = traced_blueprint->nodes[i].breaks;
}

bosk_status bosk_set_breakpoint(bosk_forest *forest, uint64_t subject, uint32_t node,
                                uint32_t moments) {
    struct environment *environment = &forest->environment;
    struct tracer *tracer = forest->tracer;
    const struct tree *tree = tree_with(forest->trees, subject);
    const bosk_blueprint handle = tree ? tree->blueprint->handle : subject;
    bosk_node_info info;
    bosk_status status = bosk_check_tracing(forest);
    if (status == BOSK_OK)
        status = bosk_get_node(forest, handle, node, &info);
    if (status == BOSK_STALE)
        return bosk_fail(environment, status,
                         "handle %#llx is not a live tree or blueprint of this forest",
                         (unsigned long long)subject);
    if (status != BOSK_OK)
        return status;
    if (moments > (BOSK_BREAK_START | BOSK_BREAK_END))
        return bosk_fail(environment, BOSK_BAD_ARGUMENT,
                         "a breakpoint is at BOSK_BREAK_START, BOSK_BREAK_END, both or 0, not %u",
                         moments);
    if (tree && !is_traced(tree))
        return bosk_fail(environment, BOSK_BAD_ARGUMENT,
                         "tree %u %s cannot have a breakpoint until bosk_trace() has chosen it",
                         tree->index, QUOTE(name_of_tree(tree)));
    if (tree) {
        traced_tree_of(tracer, tree)->nodes[node].breaks = (uint8_t)moments;
        return BOSK_OK;
    }
    const struct blueprint *blueprint = bosk_find_in_use(forest, handle)->blueprint;
    struct traced_blueprint *traced_blueprint = bosk_need_traced_blueprint(tracer, blueprint);
    if (!traced_blueprint)
        return bosk_run_out_of_memory(environment);
    traced_blueprint->nodes[node].breaks = (uint8_t)moments;
    set_in_trees(tracer, blueprint, node, (uint8_t)moments);
    return BOSK_OK;
}

uint32_t bosk_next_hit(bosk_forest *forest, bosk_hit *hit) {
    struct tracer *tracer = forest->tracer;
    if (!tracer || tracer->hits_taken == tracer->hits.count)
        return 0;
    *hit = tracer->hits.items[tracer->hits_taken++];
    return 1;
}
