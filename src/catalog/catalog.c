/* Keeps a forest's blueprints, and the blocks that their trees live in. */
#include "catalog/catalog.h"

#include "bosk/blueprint.h"
#include "schedule/table.h"

bosk_status bosk_add_blueprint(bosk_forest *forest, struct blueprint *blueprint,
                               bosk_blueprint *handle) {
    struct environment *environment = &forest->environment;
    /* A destroy plans the most: for each node an interrupt, one for the root, on_exit and
     * on_destruct. */
    size_t most_notices =
        (blueprint->hooks >> BOSK_ON_EXIT & 1 ? 4 : 3) * (size_t)blueprint->node_count;
    if (!RESERVE(environment, forest->executor.notices, most_notices) ||
        !RESERVE(environment, forest->catalog->pools, forest->catalog->pools.count + 1)) {
        bosk_blueprint_free(blueprint);
        return BOSK_OUT_OF_MEMORY;
    }
    if (most_notices > forest->catalog->most_notices)
        forest->catalog->most_notices = (uint32_t)most_notices;

    uint32_t index = forest->catalog->free_pool;
    if (index == BOSK_NONE) {
        index = forest->catalog->pools.count++;
        forest->catalog->pools.items[index] = (struct tree_pool){.next_free = BOSK_NONE};
    }
    struct tree_pool *pool = &forest->catalog->pools.items[index];
    forest->catalog->free_pool = pool->next_free;
    *pool = (struct tree_pool){.blueprint = blueprint, .generation = pool->generation + 1};
    *handle = blueprint->handle = (uint64_t)pool->generation << 32 | BLUEPRINT_TAG | index;
    forest->catalog->additions++;
    blueprint->first_handle = *handle;
    blueprint->made_in = forest->catalog->reloads;
    if (blueprint->base == blueprint) {
        blueprint->signature = index;
    } else {
        pool->was_wanted = true;
        forest->catalog->variants_allowed--;
        blueprint->next_variant = *variant_bucket(forest, blueprint->signature);
        *variant_bucket(forest, blueprint->signature) = blueprint;
    }
    for (uint32_t i = 0; i < blueprint->node_count; i++)
        for (struct step *step = blueprint->nodes[i].facts->steps; step; step = step->sibling)
            step->call.blueprint = *handle;
    return BOSK_OK;
}

/* Returns the entry that was last given this handle, or NULL. */
static struct tree_pool *entry_with(const bosk_forest *forest, bosk_blueprint handle) {
    uint32_t index = pool_index(handle);
    bool is_known = index < forest->catalog->pools.count &&
                    forest->catalog->pools.items[index].generation == handle >> 32;
    return is_known ? &forest->catalog->pools.items[index] : NULL;
}

static struct tree_pool *refuse(bosk_forest *forest, bosk_blueprint handle) {
    bosk_fail(&forest->environment, BOSK_STALE,
              "handle %#llx is not a live blueprint of this forest", (unsigned long long)handle);
    return NULL;
}

struct tree_pool *bosk_find_latest(bosk_forest *forest, bosk_blueprint handle) {
    const struct tree_pool *entry = entry_with(forest, handle);
    const struct blueprint *found = !entry          ? NULL
                                    : entry->latest ? entry->latest
                                                    : entry->blueprint;
    found = found ? latest_version(found) : NULL;
    return is_current(found) ? pool_of(forest, found) : refuse(forest, handle);
}

struct tree_pool *bosk_find_version(bosk_forest *forest, bosk_blueprint handle) {
    struct tree_pool *entry = entry_with(forest, handle);
    return entry && entry->blueprint ? entry : refuse(forest, handle);
}

static bool is_preview(const struct tree_pool *entry) {
    return entry && entry->blueprint && entry->blueprint->is_preview;
}

struct tree_pool *bosk_find_in_use(bosk_forest *forest, bosk_blueprint handle) {
    struct tree_pool *entry = entry_with(forest, handle);
    return entry && (entry->tree_count > 0 || is_preview(entry)) ? entry
                                                                 : bosk_find_latest(forest, handle);
}

void bosk_forward_handle(bosk_forest *forest, const struct blueprint *blueprint) {
    blueprint->successor->first_handle = blueprint->first_handle;
    entry_with(forest, blueprint->first_handle)->latest = blueprint->successor;
}

static void free_entry(bosk_forest *forest, uint32_t index) {
    struct tree_pool *pool = &forest->catalog->pools.items[index];
    *pool =
        (struct tree_pool){.generation = pool->generation, .next_free = forest->catalog->free_pool};
    forest->catalog->free_pool = index;
}

static void empty_pool(bosk_forest *forest, uint32_t index) {
    struct tree_pool *pool = &forest->catalog->pools.items[index];
    const struct blueprint *blueprint = pool->blueprint;
    struct blueprint **link = variant_bucket(forest, blueprint->signature);
    while (*link && *link != blueprint)
        link = &(*link)->next_variant;
    if (*link)
        *link = blueprint->next_variant;
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next)
        if (has_own_cell(slot))
            bosk_free_cells(&forest->environment, &pool->blocks, blueprint->tree_size,
                            slot->offset);
    bosk_release(&forest->environment, pool->subscribers.items);
    bosk_blocks_free(&forest->environment, &pool->blocks);
    pool->subscribers = (subscriber_list){0};
    bosk_blueprint_free(pool->blueprint);
    pool->blueprint = NULL;
    pool->is_to_be_freed = false;
    if (!pool->latest)
        free_entry(forest, index);
}

void bosk_free_marked_pools(bosk_forest *forest) {
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++)
        if (forest->catalog->pools.items[i].is_to_be_freed)
            empty_pool(forest, i);
}

void bosk_free_unused_variants(bosk_forest *forest) {
    struct catalog *catalog = forest->catalog;
    int64_t in_use = 0;
    /* An older version still leads to its successor. */
    for (uint32_t i = 0; i < catalog->pools.count; i++) {
        const struct blueprint *blueprint = catalog->pools.items[i].blueprint;
        if (blueprint && blueprint->successor)
            pool_of(forest, blueprint->successor)->was_wanted = true;
    }
    for (uint32_t i = 0; i < catalog->pools.count; i++) {
        struct tree_pool *pool = &catalog->pools.items[i];
        if (!pool->blueprint)
            continue;
        const bool is_used =
            !is_variant(pool->blueprint) || pool->tree_count > 0 || pool->checkpoint_count > 0;
        pool->is_to_be_freed = !is_used && !pool->was_wanted && is_current(pool->blueprint);
        pool->was_wanted = is_used;
        in_use += is_used;
    }
    bosk_free_marked_pools(forest);
    /* Waiting longer in a larger catalog keeps the cost of the search in proportion. */
    catalog->variants_allowed = SPARE_VARIANTS + in_use / 4;
}

bosk_status bosk_blueprint_destroy(bosk_forest *forest, bosk_blueprint blueprint) {
    if (bosk_is_frozen(forest, "destroy a blueprint"))
        return BOSK_BUSY;
    const struct tree_pool *own = entry_with(forest, blueprint);
    if (!is_preview(own) || is_rebuilt(own->blueprint))
        own = bosk_find_latest(forest, blueprint);
    if (!own)
        return BOSK_STALE;
    const struct blueprint *destroyed = own->blueprint;
    struct tree_pool *all = forest->catalog->pools.items;
    uint32_t trees = 0;
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++)
        if (all[i].blueprint && bosk_borrows_from(all[i].blueprint, destroyed))
            trees += all[i].tree_count;
    if (trees > 0)
        return bosk_fail(&forest->environment, BOSK_BUSY, "blueprint %s still has %u live %s",
                         QUOTE(destroyed->nodes[0].facts->name), trees,
                         plural(trees, "tree", "trees"));
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++) {
        all[i].is_to_be_freed = all[i].blueprint && bosk_borrows_from(all[i].blueprint, destroyed);
        if (all[i].latest == destroyed && !all[i].blueprint)
            free_entry(forest, i);
        all[i].latest = all[i].latest == destroyed ? NULL : all[i].latest;
    }
    bosk_free_marked_pools(forest);
    return BOSK_OK;
}

struct tree *bosk_take_block(bosk_forest *forest, struct tree_pool *pool) {
    const struct blueprint *blueprint = pool->blueprint;
    if (blueprint->subscriber_position &&
        !RESERVE(&forest->environment, pool->subscribers, pool->tree_count + 1))
        return NULL;
    struct tree *tree = bosk_next_block(&forest->environment, &pool->blocks, blueprint->tree_size);
    if (!tree)
        return NULL;
    bosk_renew_block(tree, blueprint);
    pool->tree_count++;
    return tree;
}

void bosk_return_block(bosk_forest *forest, struct tree *tree) {
    struct tree_pool *pool = pool_of(forest, tree->blueprint);
    pool->tree_count--;
    tree->user = pool->blocks.first_free;
    pool->blocks.first_free = tree;
}

void bosk_subscribe(bosk_forest *forest, struct tree *tree) {
    if (!tree->blueprint->subscriber_position)
        return;
    subscriber_list *subscribers = &pool_of(forest, tree->blueprint)->subscribers;
    *subscriber_position(tree) = subscribers->count;
    subscribers->items[subscribers->count++] = tree->index;
}

void bosk_unsubscribe(bosk_forest *forest, struct tree *tree) {
    if (!tree->blueprint->subscriber_position)
        return;
    subscriber_list *subscribers = &pool_of(forest, tree->blueprint)->subscribers;
    uint32_t position = *subscriber_position(tree);
    subscribers->items[position] = subscribers->items[--subscribers->count];
    *subscriber_position(live_tree(forest->trees, subscribers->items[position])) = position;
}

void bosk_free_catalog(bosk_forest *forest) {
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++)
        if (forest->catalog->pools.items[i].blueprint)
            empty_pool(forest, i);
    bosk_release(&forest->environment, forest->catalog->pools.items);
}
