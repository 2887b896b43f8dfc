/* Keeps a forest's blueprints, and the blocks that their trees live in. */
#include "bosk/blueprint.h"
#include "runtime/forest_data.h"

/* Set in every blueprint's handle, so that none can be taken for a tree's. */
#define BLUEPRINT_TAG 0x80000000U

static uint32_t nursery_index(bosk_blueprint handle) {
    return (uint32_t)handle ^ BLUEPRINT_TAG;
}

void bosk_blueprint_free(struct blueprint *blueprint) {
    struct environment *environment = blueprint->arena.environment;
    bosk_release(environment, blueprint->nodes);
    bosk_arena_free(&blueprint->arena);
    bosk_release(environment, blueprint);
}

bosk_status bosk_adopt(bosk_forest *forest, struct blueprint *blueprint, bosk_blueprint *handle) {
    struct environment *environment = &forest->environment;
    /* A destroy plans the most: an interrupt, one for the root, and on_destruct, for each node. */
    size_t most_notices = 3 * (size_t)blueprint->node_count;
    if (!RESERVE(environment, forest->runner.notices, most_notices) ||
        !RESERVE(environment, forest->nurseries, forest->nurseries.count + 1)) {
        bosk_blueprint_free(blueprint);
        return BOSK_OUT_OF_MEMORY;
    }
    uint32_t index = forest->free_nursery;
    if (index == BOSK_NONE) {
        index = forest->nurseries.count++;
        forest->nurseries.items[index] = (struct nursery){.next_free = BOSK_NONE};
    }
    struct nursery *nursery = &forest->nurseries.items[index];
    forest->free_nursery = nursery->next_free;
    *nursery = (struct nursery){.blueprint = blueprint,
                                .blocks = {.environment = environment},
                                .generation = nursery->generation + 1};
    *handle = blueprint->handle = (uint64_t)nursery->generation << 32 | BLUEPRINT_TAG | index;
    return BOSK_OK;
}

struct nursery *bosk_find_nursery(bosk_forest *forest, bosk_blueprint handle) {
    if (nursery_index(handle) < forest->nurseries.count) {
        struct nursery *nursery = &forest->nurseries.items[nursery_index(handle)];
        if (nursery->blueprint && nursery->blueprint->handle == handle)
            return nursery;
    }
    bosk_fail(&forest->environment, BOSK_STALE,
              "handle %#llx is not a live blueprint of this forest", (unsigned long long)handle);
    return NULL;
}

static void empty_nursery(struct nursery *nursery) {
    bosk_arena_free(&nursery->blocks);
    bosk_blueprint_free(nursery->blueprint);
    nursery->blueprint = NULL;
}

bosk_status bosk_blueprint_destroy(bosk_forest *forest, bosk_blueprint blueprint) {
    struct nursery *nursery = bosk_find_nursery(forest, blueprint);
    if (!nursery)
        return BOSK_STALE;
    if (nursery->tree_count > 0)
        return bosk_fail(&forest->environment, BOSK_BUSY, "blueprint %s still has %u live %s",
                         QUOTE(nursery->blueprint->nodes[0].name), nursery->tree_count,
                         plural(nursery->tree_count, "tree", "trees"));
    empty_nursery(nursery);
    nursery->next_free = forest->free_nursery;
    forest->free_nursery = nursery_index(blueprint);
    return BOSK_OK;
}

static void recycle(struct nursery *nursery, void *block) {
    memcpy(block, (void *)&nursery->free_block, sizeof nursery->free_block);
    nursery->free_block = block;
}

bosk_status bosk_make_tree(bosk_forest *forest, struct nursery *nursery, struct tree **made) {
    size_t size = nursery->blueprint->tree_size;
    struct tree *tree = nursery->free_block;
    if (tree) {
        memcpy((void *)&nursery->free_block, tree, sizeof nursery->free_block);
        memset(tree, 0, size);
    } else {
        tree = bosk_arena_take(&nursery->blocks, size);
    }
    if (!tree)
        return BOSK_OUT_OF_MEMORY;
    bosk_status status = bosk_roster_add(&forest->environment, &forest->roster, tree);
    if (status != BOSK_OK) {
        recycle(nursery, tree);
        return status;
    }
    tree->blueprint = nursery->blueprint;
    nursery->tree_count++;
    *made = tree;
    return BOSK_OK;
}

struct extras *bosk_need_extras(bosk_forest *forest, struct tree *tree) {
    if (!tree->extras)
        tree->extras = bosk_allocate(&forest->environment, sizeof *tree->extras);
    return tree->extras;
}

void bosk_free_tree(bosk_forest *forest, struct tree *tree) {
    if (tree->extras) {
        bosk_release(&forest->environment, tree->extras->name);
        bosk_release(&forest->environment, tree->extras->reported);
        bosk_release(&forest->environment, tree->extras);
    }
    bosk_roster_remove(&forest->roster, tree->index);
    struct nursery *nursery = &forest->nurseries.items[nursery_index(tree->blueprint->handle)];
    nursery->tree_count--;
    recycle(nursery, tree);
}

void bosk_free_nurseries(bosk_forest *forest) {
    for (uint32_t index = 0; forest->roster.tree_count > 0; index++) {
        struct tree *tree = tree_at(&forest->roster, index);
        if (tree)
            bosk_free_tree(forest, tree);
    }
    for (uint32_t i = 0; i < forest->nurseries.count; i++)
        if (forest->nurseries.items[i].blueprint)
            empty_nursery(&forest->nurseries.items[i]);
    bosk_release(&forest->environment, forest->nurseries.items);
}
