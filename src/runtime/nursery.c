/* Keeps a forest's blueprints, and the blocks that their trees live in. */
#include "bosk/blueprint.h"
#include "runtime/forest_data.h"
#include "runtime/pacing.h"

void bosk_blueprint_free(struct blueprint *blueprint) {
    struct environment *environment = blueprint->arena.environment;
    bosk_map_free(environment, &blueprint->keys);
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
    if (most_notices > forest->most_notices)
        forest->most_notices = (uint32_t)most_notices;
    blueprint->ties = bosk_find_ties(blueprint);
    uint32_t index = forest->free_nursery;
    if (index == BOSK_NONE) {
        index = forest->nurseries.count++;
        forest->nurseries.items[index] = (struct nursery){.next_free = BOSK_NONE};
    }
    struct nursery *nursery = &forest->nurseries.items[index];
    forest->free_nursery = nursery->next_free;
    *nursery = (struct nursery){.blueprint = blueprint, .generation = nursery->generation + 1};
    *handle = blueprint->handle = (uint64_t)nursery->generation << 32 | BLUEPRINT_TAG | index;
    forest->adoptions++;
    blueprint->first_handle = *handle;
    blueprint->made_in = forest->reloads;
    if (blueprint->base == blueprint) {
        blueprint->signature = index;
    } else {
        blueprint->next_variant = *variant_bucket(forest, blueprint->signature);
        *variant_bucket(forest, blueprint->signature) = blueprint;
    }
    for (uint32_t i = 0; i < blueprint->node_count; i++)
        for (struct step *step = blueprint->nodes[i].steps; step; step = step->sibling)
            step->call.blueprint = *handle;
    return BOSK_OK;
}

/* The entry that was last given this handle, or NULL. */
static struct nursery *entry_with(const bosk_forest *forest, bosk_blueprint handle) {
    uint32_t index = nursery_index(handle);
    bool is_known = index < forest->nurseries.count &&
                    forest->nurseries.items[index].generation == handle >> 32;
    return is_known ? &forest->nurseries.items[index] : NULL;
}

static struct nursery *refuse(bosk_forest *forest, bosk_blueprint handle) {
    bosk_fail(&forest->environment, BOSK_STALE,
              "handle %#llx is not a live blueprint of this forest", (unsigned long long)handle);
    return NULL;
}

struct nursery *bosk_find_nursery(bosk_forest *forest, bosk_blueprint handle) {
    const struct nursery *entry = entry_with(forest, handle);
    const struct blueprint *found = !entry ? NULL : entry->heir ? entry->heir : entry->blueprint;
    found = found ? latest_version(found) : NULL;
    return is_current(found) ? nursery_of(forest, found) : refuse(forest, handle);
}

struct nursery *bosk_find_version(bosk_forest *forest, bosk_blueprint handle) {
    struct nursery *entry = entry_with(forest, handle);
    return entry && entry->blueprint ? entry : refuse(forest, handle);
}

static bool is_preview(const struct nursery *entry) {
    return entry && entry->blueprint && entry->blueprint->is_preview;
}

struct nursery *bosk_find_in_use(bosk_forest *forest, bosk_blueprint handle) {
    struct nursery *entry = entry_with(forest, handle);
    return entry && (entry->tree_count > 0 || is_preview(entry))
               ? entry
               : bosk_find_nursery(forest, handle);
}

void bosk_bequeath(bosk_forest *forest, const struct blueprint *blueprint) {
    blueprint->successor->first_handle = blueprint->first_handle;
    entry_with(forest, blueprint->first_handle)->heir = blueprint->successor;
}

static void free_entry(bosk_forest *forest, uint32_t index) {
    struct nursery *nursery = &forest->nurseries.items[index];
    *nursery =
        (struct nursery){.generation = nursery->generation, .next_free = forest->free_nursery};
    forest->free_nursery = index;
}

static void empty_nursery(bosk_forest *forest, uint32_t index) {
    struct nursery *nursery = &forest->nurseries.items[index];
    const struct blueprint *blueprint = nursery->blueprint;
    struct blueprint **link = variant_bucket(forest, blueprint->signature);
    while (*link && *link != blueprint)
        link = &(*link)->next_variant;
    if (*link)
        *link = blueprint->next_variant;
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next)
        if (has_own_cell(slot))
            bosk_free_cells(&forest->environment, &nursery->blocks, blueprint->tree_size,
                            slot->offset);
    bosk_release(&forest->environment, nursery->listeners.items);
    bosk_blocks_free(&forest->environment, &nursery->blocks);
    nursery->listeners = (audience){0};
    bosk_blueprint_free(nursery->blueprint);
    nursery->blueprint = NULL;
    nursery->is_doomed = false;
    if (!nursery->heir)
        free_entry(forest, index);
}

void bosk_free_doomed(bosk_forest *forest) {
    for (uint32_t i = 0; i < forest->nurseries.count; i++)
        if (forest->nurseries.items[i].is_doomed)
            empty_nursery(forest, i);
}

bool bosk_borrows_from(const struct blueprint *blueprint, const struct blueprint *other) {
    for (uint32_t i = 0; i < blueprint->override_count; i++)
        if (blueprint->overrides[i].replacement->first_handle == other->first_handle)
            return true;
    return latest_version(blueprint) == other ||
           blueprint->base->first_handle == other->first_handle;
}

bosk_status bosk_blueprint_destroy(bosk_forest *forest, bosk_blueprint blueprint) {
    if (bosk_is_frozen(forest, "destroy a blueprint"))
        return BOSK_BUSY;
    const struct nursery *own = entry_with(forest, blueprint);
    if (!is_preview(own))
        own = bosk_find_nursery(forest, blueprint);
    if (!own)
        return BOSK_STALE;
    const struct blueprint *doomed = own->blueprint;
    struct nursery *all = forest->nurseries.items;
    uint32_t trees = 0;
    for (uint32_t i = 0; i < forest->nurseries.count; i++)
        if (all[i].blueprint && bosk_borrows_from(all[i].blueprint, doomed))
            trees += all[i].tree_count;
    if (trees > 0)
        return bosk_fail(&forest->environment, BOSK_BUSY, "blueprint %s still has %u live %s",
                         QUOTE(doomed->nodes[0].name), trees, plural(trees, "tree", "trees"));
    for (uint32_t i = 0; i < forest->nurseries.count; i++) {
        all[i].is_doomed = all[i].blueprint && bosk_borrows_from(all[i].blueprint, doomed);
        if (all[i].heir == doomed && !all[i].blueprint)
            free_entry(forest, i);
        all[i].heir = all[i].heir == doomed ? NULL : all[i].heir;
    }
    bosk_free_doomed(forest);
    return BOSK_OK;
}

void bosk_renew_block(struct tree *tree, const struct blueprint *blueprint) {
    /* Cells keep their storage, so that a pooled block is as warm as it was left. */
    memset(tree, 0, blueprint->cells_start);
    memset(state_at(tree, blueprint->cells_end), 0, blueprint->tree_size - blueprint->cells_end);
    tree->blueprint = blueprint;
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        if (has_own_cell(slot))
            renew_cell(own_cell(tree, slot), slot->first_value);
        if (scope_of(slot->key) == SCOPE_BOARD)
            link_of(tree, slot)->entry = NULL;
    }
}

struct tree *bosk_take_block(bosk_forest *forest, struct nursery *nursery) {
    const struct blueprint *blueprint = nursery->blueprint;
    if (blueprint->audience_position &&
        !RESERVE(&forest->environment, nursery->listeners, nursery->tree_count + 1))
        return NULL;
    struct tree *tree =
        bosk_next_block(&forest->environment, &nursery->blocks, blueprint->tree_size);
    if (!tree)
        return NULL;
    bosk_renew_block(tree, blueprint);
    nursery->tree_count++;
    return tree;
}

void bosk_return_block(bosk_forest *forest, struct tree *tree) {
    struct nursery *nursery = nursery_of(forest, tree->blueprint);
    nursery->tree_count--;
    tree->user = nursery->blocks.first_free;
    nursery->blocks.first_free = tree;
}

void bosk_start_listening(bosk_forest *forest, struct tree *tree) {
    if (!tree->blueprint->audience_position)
        return;
    audience *listeners = &nursery_of(forest, tree->blueprint)->listeners;
    *audience_position(tree) = listeners->count;
    listeners->items[listeners->count++] = tree->index;
}

void bosk_stop_listening(bosk_forest *forest, struct tree *tree) {
    if (!tree->blueprint->audience_position)
        return;
    audience *listeners = &nursery_of(forest, tree->blueprint)->listeners;
    uint32_t position = *audience_position(tree);
    listeners->items[position] = listeners->items[--listeners->count];
    *audience_position(live_tree(&forest->roster, listeners->items[position])) = position;
}

struct extras *bosk_need_extras(bosk_forest *forest, struct tree *tree) {
    if (!tree->extras)
        tree->extras = bosk_allocate(&forest->environment, sizeof *tree->extras);
    return tree->extras;
}

bool bosk_name_tree(struct environment *environment, char **to, const char *name) {
    bosk_release(environment, *to);
    *to = name ? bosk_allocate(environment, strlen(name) + 1) : NULL;
    if (*to)
        memcpy(*to, name, strlen(name) + 1);
    return *to || !name;
}

void bosk_empty_extras(struct environment *environment, struct extras *extras) {
    bosk_store_free(environment, &extras->keys);
    bosk_mailbox_free(environment, &extras->signals);
    bosk_mailbox_free(environment, &extras->latest);
    bosk_release(environment, extras->name);
    bosk_release(environment, extras->reported);
}

void bosk_free_extras(struct environment *environment, struct extras *extras) {
    if (extras)
        bosk_empty_extras(environment, extras);
    bosk_release(environment, extras);
}

void bosk_free_tree(bosk_forest *forest, struct tree *tree) {
    bosk_join_board(forest, tree, 0);
    bosk_free_extras(&forest->environment, tree->extras);
    bosk_stop_listening(forest, tree);
    bosk_withdraw(&forest->roster, tree->index, false);
    bosk_set_pacing(&forest->roster, tree->index, (struct tree_pacing){0});
    bosk_roster_remove(&forest->roster, tree->index);
    bosk_return_block(forest, tree);
}

void bosk_free_nurseries(bosk_forest *forest) {
    bosk_vacate_berths(forest);
    bosk_free_move(&forest->environment, &forest->migration.move);
    bosk_release(&forest->environment, forest->migration.fields.items);
    for (uint32_t index = 0; forest->roster.tree_count > 0; index++) {
        struct tree *tree = tree_at(&forest->roster, index);
        if (tree)
            bosk_free_tree(forest, tree);
    }
    for (uint32_t i = 0; i < forest->nurseries.count; i++)
        if (forest->nurseries.items[i].blueprint)
            empty_nursery(forest, i);
    bosk_release(&forest->environment, forest->nurseries.items);
}
