/* Read-only views of a forest, its blueprints and its trees. */
#include "bosk/blueprint.h"
#include "catalog/catalog.h"
#include "schedule/clock.h"
#include "schedule/lookup.h"
#include "tree/extras.h"
#include "vm/reactive.h"

void bosk_inspect_forest(bosk_forest *forest, bosk_forest_info *info) {
    catch_up(forest);
    *info = (bosk_forest_info){
        .name = forest->def->name,
        .user = forest->def->user,
        .now = forest->clock->now,
        .frame = forest->clock->frame,
        .index = forest->def->index,
        .tree_count = forest->trees->tree_count,
        .turn_count = forest->trees->turn_count,
        .backlog = forest->trees->backlog,
    };
    for (uint32_t i = 0; i < forest->trees->pages.count; i++)
        info->awake_count += forest->trees->pages.items[i].awake_count;
}

bosk_status bosk_inspect_blueprint(bosk_forest *forest, bosk_blueprint blueprint,
                                   bosk_blueprint_info *info) {
    const struct tree_pool *pool = bosk_find_in_use(forest, blueprint);
    if (!pool)
        return BOSK_STALE;
    *info = (bosk_blueprint_info){
        .name = pool->blueprint->nodes[0].facts->name,
        .latest = latest_version(pool->blueprint)->handle,
        .node_count = pool->blueprint->node_count,
        .loops = pool->blueprint->loops,
        .tree_size = pool->blueprint->tree_size,
        .tree_count = pool->tree_count,
    };
    return BOSK_OK;
}

static const struct node *find_node(bosk_forest *forest, const struct blueprint *blueprint,
                                    uint32_t index) {
    if (index < blueprint->node_count)
        return &blueprint->nodes[index];
    bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT, "blueprint %s has no node %u",
              QUOTE(blueprint->nodes[0].facts->name), index);
    return NULL;
}

bosk_status bosk_get_node(bosk_forest *forest, bosk_blueprint blueprint, uint32_t node,
                          bosk_node_info *info) {
    const struct tree_pool *pool = bosk_find_in_use(forest, blueprint);
    if (!pool)
        return BOSK_STALE;
    const struct node *found = find_node(forest, pool->blueprint, node);
    if (!found)
        return BOSK_BAD_ARGUMENT;
    const struct node *parent = found->parent;
    *info = (bosk_node_info){
        .type = &found->type->def,
        .name = found->facts->name,
        .id = found->facts->id,
        .note = found->facts->note,
        .params = found->facts->written,
        .parent = parent ? parent->index : BOSK_NONE,
        .first_child = found->child_count > 0 ? node + 1 : BOSK_NONE,
        .next_sibling = parent && found->end < parent->end ? found->end : BOSK_NONE,
        .child_count = found->child_count,
        .depth = found->depth,
    };
    return BOSK_OK;
}

uint32_t bosk_find_node(bosk_forest *forest, bosk_blueprint blueprint, const char *name) {
    const struct tree_pool *pool = bosk_find_in_use(forest, blueprint);
    if (!pool)
        return BOSK_NONE;
    const struct node *nodes = pool->blueprint->nodes;
    const uint32_t count = pool->blueprint->node_count;
    uint32_t named = BOSK_NONE;
    for (uint32_t i = 0; i < count && *name; i++) {
        if (strcmp(nodes[i].facts->id, name) == 0)
            return i;
        if (named == BOSK_NONE && strcmp(nodes[i].facts->name, name) == 0)
            named = i;
    }
    if (named != BOSK_NONE)
        return named;
    struct suggestion suggestion = {.wanted = name};
    for (uint32_t i = 0; i < count; i++)
        bosk_consider_name(&suggestion,
                           *nodes[i].facts->name ? nodes[i].facts->name : nodes[i].facts->id);
    bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT, "blueprint %s has no node %s%s",
              QUOTE(nodes[0].facts->name), QUOTE(name), suggestion.phrase);
    return BOSK_NONE;
}

bosk_status bosk_inspect_tree(bosk_forest *forest, bosk_tree tree, bosk_tree_info *info) {
    const struct tree *found = bosk_find_tree(forest, tree);
    if (!found)
        return bosk_refuse_tree(forest, tree);
    *info = (bosk_tree_info){
        .name = name_of_tree(found),
        .user = found->user,
        .blueprint = found->blueprint->handle,
        .board = board_of(found),
        .now = clock_of(forest, found),
        .index = found->index,
        .state = found->state,
        .asleep = found->state == BOSK_PLAYING && !(found->flags & TREE_UNCONSTRUCTED) &&
                  !is_awake(forest->trees, found->index),
        .loops = found->loops,
        .passes = found->passes,
        .result = found->result == NO_RESULT ? BOSK_NONE : found->result,
    };
    return BOSK_OK;
}

static uint32_t activity_of(const bosk_forest *forest, const struct tree *tree,
                            const struct node *node) {
    const struct executor *executor = &forest->executor;
    /* A running branch's position is out of date, but the executor knows better. */
    if (executor->tree == tree && is_deciding(executor) && !executor->step_after_retest) {
        if (called_node(executor)->branch == node->branch)
            return contains(node, executor->context.call->node) ? BOSK_OPEN : BOSK_IDLE;
    } else if (executor->tree == tree && executor->step && !executor->step_after_retest &&
               executor->step->branch == node->branch && executor->step != tree->trunk.position) {
        return contains(node, executor->step->inside) ? BOSK_OPEN : BOSK_IDLE;
    }
    const struct branch *branch = branch_at(tree, node->branch);
    const struct step *position = branch->position;
    if (!position || position == tree->blueprint->entry || !contains(node, position->inside))
        return BOSK_IDLE;
    if (position != node->resume)
        return BOSK_OPEN;
    return branch->wake > clock_of(forest, tree) ? BOSK_ASLEEP : BOSK_SUSPENDED;
}

bosk_status bosk_inspect_node(bosk_forest *forest, bosk_tree tree, uint32_t node,
                              bosk_node_state *state) {
    const struct tree *owner = bosk_find_tree(forest, tree);
    if (!owner)
        return bosk_refuse_tree(forest, tree);
    const struct node *found = find_node(forest, owner->blueprint, node);
    if (!found)
        return BOSK_BAD_ARGUMENT;
    if (owner == forest->executor.tree)
        bosk_show_branches(&forest->executor);
    const bosk_type_def *def = &found->type->def;
    *state = (bosk_node_state){.activity = activity_of(forest, owner, found)};
    if (found->run_state_size > 0 && state->activity != BOSK_IDLE)
        state->run_state = state_at(owner, found->run_state);
    if (def->lasting_state_size > 0)
        state->lasting_state = state_at(owner, found->lasting_state);
    return BOSK_OK;
}

bosk_tree bosk_next_tree(const bosk_forest *forest, bosk_tree previous) {
    const struct tree_table *table = forest->reachable_trees;
    uint64_t index = previous ? (previous & UINT32_MAX) + 1 : 0;
    for (; index < table->index_count; index++) {
        const struct tree *tree = tree_at(table, (uint32_t)index);
        if (tree)
            return handle_of(table, tree);
    }
    return 0;
}
