/* Captures a forest's state in an image, and installs an image in a forest. */
#include "snapshot/image.h"

#include "catalog/catalog.h"
#include "schedule/clock.h"

uint32_t bosk_hooks_in_use(const bosk_forest *forest) {
    uint32_t hooks = 0;
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++)
        if (forest->catalog->pools.items[i].tree_count > 0)
            hooks |= forest->catalog->pools.items[i].blueprint->hooks;
    return hooks;
}

static void free_saved_pool(struct environment *environment, struct saved_pool *saved_pool) {
    for (uint32_t i = 0; i < saved_pool->cells.count; i++)
        bosk_free_cells(environment, &saved_pool->blocks, saved_pool->tree_size,
                        saved_pool->cells.items[i]);
    bosk_blocks_free(environment, &saved_pool->blocks);
    bosk_release(environment, saved_pool->subscribers.items);
    bosk_release(environment, saved_pool->cells.items);
    *saved_pool = (struct saved_pool){0};
}

struct saved_pool *bosk_need_saved_pool(struct environment *environment, struct image *image,
                                        const struct blueprint *blueprint) {
    const uint32_t index = pool_index(blueprint->handle);
    if (!RESERVE(environment, image->pools, index + 1))
        return NULL;
    while (image->pools.count <= index)
        image->pools.items[image->pools.count++] = (struct saved_pool){0};
    struct saved_pool *saved_pool = &image->pools.items[index];
    if (saved_pool->blueprint == blueprint->handle)
        return saved_pool;
    free_saved_pool(environment, saved_pool);
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        if (!RESERVE(environment, saved_pool->cells, saved_pool->cells.count + 1))
            return NULL;
        if (has_own_cell(slot))
            saved_pool->cells.items[saved_pool->cells.count++] = slot->offset;
    }
    saved_pool->blueprint = blueprint->handle;
    saved_pool->tree_size = blueprint->tree_size;
    return saved_pool;
}

struct extras *bosk_keep_extras(struct environment *environment, struct image *image,
                                uint32_t tree) {
    if (!RESERVE(environment, image->extras, image->extras.count + 1))
        return NULL;
    if (image->extras.count == image->extras_made)
        image->extras.items[image->extras_made++] = (struct kept_extras){0};
    struct kept_extras *kept = &image->extras.items[image->extras.count++];
    kept->tree = tree;
    return &kept->extras;
}

static bool copy_all_blocks(const struct blueprint *blueprint, struct blocks *to,
                            const struct blocks *from, enum copying how) {
    for (uint32_t i = 0; i <= from->full; i++) {
        uint32_t count = i < from->full ? from->chunks.items[i].count : from->used;
        if (count > 0 &&
            (!bosk_need_chunk(blueprint->arena.environment, to, i, blueprint->tree_size) ||
             !bosk_copy_blocks(blueprint, to->chunks.items[i].bytes, from->chunks.items[i].bytes,
                               count, how)))
            return false;
    }
    if (how == COPYING)
        *to = (struct blocks){to->chunks, from->full, from->used, from->first_free};
    return true;
}

static bool is_same_text(const char *left, const char *right) {
    return left && right ? strcmp(left, right) == 0 : left == right;
}

static bool capture_extras(struct environment *environment, struct image *image,
                           const struct tree *tree) {
    struct extras *copy = bosk_keep_extras(environment, image, tree->index);
    if (!copy || !bosk_copy_extras(environment, copy, tree->extras, COPYING))
        return false;
    bosk_trim_store(environment, &copy->keys);
    return is_same_text(copy->name, tree->extras->name) ||
           bosk_name_tree(environment, &copy->name, tree->extras->name);
}

/* Returns the first tree from `*index` on that has extras, or NULL. Moves the index past it. */
static struct tree *next_with_extras(const struct tree_table *table, uint32_t *index) {
    while (*index < table->index_count) {
        const struct page *page = page_of(table, *index);
        const uint32_t first = *index - *index % PAGE_TREES;
        for (uint32_t entry = *index % PAGE_TREES; entry < PAGE_TREES; entry++) {
            if (page->generations[entry] % 2 == 1 && page->entries[entry].tree->extras) {
                *index = first + entry + 1;
                return page->entries[entry].tree;
            }
        }
        *index = first + PAGE_TREES;
    }
    return NULL;
}

static bool capture_trees(struct image *image, bosk_forest *forest) {
    struct environment *environment = &forest->environment;
    for (uint32_t i = 0; i < image->pools.count; i++)
        image->pools.items[i].tree_count = 0;
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++) {
        const struct tree_pool *pool = &forest->catalog->pools.items[i];
        if (pool->tree_count == 0)
            continue;
        struct saved_pool *saved_pool = bosk_need_saved_pool(environment, image, pool->blueprint);
        if (!saved_pool ||
            !copy_all_blocks(pool->blueprint, &saved_pool->blocks, &pool->blocks, COPYING) ||
            !bosk_copy_subscribers(environment, &saved_pool->subscribers, &pool->subscribers,
                                   COPYING))
            return false;
        saved_pool->tree_count = pool->tree_count;
    }
    image->extras.count = 0;
    uint32_t index = 0;
    for (const struct tree *tree; (tree = next_with_extras(forest->trees, &index));)
        if (!capture_extras(environment, image, tree))
            return false;
    return true;
}

static bool capture_users(struct image *image, bosk_forest *forest) {
    const uint32_t life = 1 << BOSK_ON_CONSTRUCT | 1 << BOSK_ON_DESTRUCT | 1 << BOSK_ON_LOAD;
    const uint32_t count = bosk_hooks_in_use(forest) & life ? forest->trees->index_count : 0;
    if (!RESERVE(&forest->environment, image->users, count))
        return false;
    image->users.count = count;
    for (uint32_t index = 0; index < image->users.count; index++) {
        const struct tree *tree = tree_at(forest->trees, index);
        image->users.items[index] = tree ? tree->user : NULL;
    }
    return true;
}

bool bosk_capture(struct image *image, bosk_forest *forest) {
    struct environment *environment = &forest->environment;
    image->now = forest->clock->now;
    image->delta = forest->clock->delta;
    image->frame = forest->clock->frame;
    image->seeds = forest->clock->seeds;
    image->additions = forest->catalog->additions;
    image->was_traced = forest->listener;
    image->free_board = forest->blackboards->free_board;
    if (!bosk_copy_tree_table(environment, &image->table, forest->trees, COPYING) ||
        !bosk_copy_store(environment, &image->store, &forest->blackboards->store, COPYING) ||
        !bosk_copy_boards(environment, &image->boards, &forest->blackboards->boards, COPYING))
        return false;
    bosk_trim_store(environment, &image->store);
    for (uint32_t i = 0; i < image->boards.count; i++)
        bosk_trim_store(environment, &image->boards.items[i].store);
    return capture_trees(image, forest) && capture_users(image, forest);
}

void bosk_count_image(bosk_forest *forest, const struct image *image, bool is_kept) {
    for (uint32_t i = 0; image->is_captured && i < image->pools.count; i++) {
        struct tree_pool *pool = &forest->catalog->pools.items[i];
        if (image->pools.items[i].tree_count > 0 && pool->blueprint &&
            pool->blueprint->handle == image->pools.items[i].blueprint)
            pool->checkpoint_count =
                is_kept ? pool->checkpoint_count + 1 : pool->checkpoint_count - 1;
    }
}

bool bosk_prepare_extras(struct environment *environment, struct kept_extras *kept,
                         const struct tree *present) {
    kept->live = present ? present->extras : NULL;
    kept->is_new = !kept->live;
    if (kept->is_new)
        kept->live = bosk_allocate(environment, sizeof *kept->live);
    return kept->live && bosk_copy_extras(environment, kept->live, &kept->extras, RESERVING) &&
           (is_same_text(kept->live->name, kept->extras.name) ||
            bosk_name_tree(environment, &kept->name, kept->extras.name));
}

/* Returns the blueprint of a pool, if it is one that the image may know nothing of; or NULL. */
static const struct blueprint *newer_blueprint(const bosk_forest *forest, const struct image *image,
                                               uint32_t pool) {
    const struct blueprint *blueprint = forest->catalog->pools.items[pool].blueprint;
    bool is_newer = is_current(blueprint) && image->additions != forest->catalog->additions;
    return is_newer ? blueprint : NULL;
}

static bool reserve_defaults(struct environment *environment, const struct blueprint *blueprint) {
    for (const struct slot *slot = blueprint ? blueprint->slots : NULL; slot; slot = slot->next)
        if (slot->forest_entry &&
            !bosk_reserve_cell(environment, &slot->forest_entry->cell, &slot->first_value))
            return false;
    return true;
}

bool bosk_prepare_install(bosk_forest *forest, struct image *image) {
    struct environment *environment = &forest->environment;
    for (uint32_t i = 0; i < image->extras.count; i++) {
        struct kept_extras *kept = &image->extras.items[i];
        if (!bosk_prepare_extras(environment, kept, tree_at(forest->trees, kept->tree)))
            return false;
    }
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++)
        if (!reserve_defaults(environment, newer_blueprint(forest, image, i)))
            return false;
    /* The blocks that a checkpoint came from are still there, with as much storage as they had. */
    for (uint32_t i = 0; i < image->pools.count && !image->is_captured; i++) {
        const struct saved_pool *saved_pool = &image->pools.items[i];
        struct tree_pool *pool = &forest->catalog->pools.items[i];
        if (saved_pool->tree_count > 0 &&
            (!copy_all_blocks(pool->blueprint, &pool->blocks, &saved_pool->blocks, RESERVING) ||
             !bosk_copy_subscribers(environment, &pool->subscribers, &saved_pool->subscribers,
                                    RESERVING)))
            return false;
    }
    return bosk_copy_tree_table(environment, forest->trees, &image->table, RESERVING) &&
           bosk_copy_store(environment, &forest->blackboards->store, &image->store, RESERVING) &&
           bosk_copy_boards(environment, &forest->blackboards->boards, &image->boards, RESERVING);
}

void bosk_install_extras(struct environment *environment, struct kept_extras *kept,
                         struct tree *tree) {
    struct extras *live = tree->extras = kept->live;
    kept->is_new = false;
    bosk_copy_extras(environment, live, &kept->extras, COPYING);
    if (is_same_text(live->name, kept->extras.name))
        return;
    bosk_release(environment, live->name);
    live->name = kept->name;
    kept->name = NULL;
}

static void note_changes(bosk_forest *forest, const struct store *store) {
    for (struct entry *entry = store->first; entry; entry = entry->next) {
        if (!entry->changed)
            continue;
        entry->next_changed = forest->blackboards->changed;
        forest->blackboards->changed = entry;
    }
}

static void install_boards(bosk_forest *forest, const struct image *image) {
    bosk_copy_store(&forest->environment, &forest->blackboards->store, &image->store, COPYING);
    bosk_copy_boards(&forest->environment, &forest->blackboards->boards, &image->boards, COPYING);
    forest->blackboards->free_board = image->free_board;
    forest->blackboards->changed = NULL;
    note_changes(forest, &forest->blackboards->store);
    for (uint32_t i = 0; i < forest->blackboards->boards.count; i++)
        note_changes(forest, &forest->blackboards->boards.items[i].store);
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++)
        if (newer_blueprint(forest, image, i))
            bosk_share_forest_keys(forest, newer_blueprint(forest, image, i));
}

/* Frees the extras that the image has no use for. The others keep the faults that they have been
 * told of, as long as those are about the same nodes. */
static void drop_extras(bosk_forest *forest, const struct image *image) {
    const struct kept_extras *kept = image->extras.items;
    uint32_t index = 0;
    uint32_t next = 0;
    for (struct tree *tree; (tree = next_with_extras(forest->trees, &index));) {
        while (next < image->extras.count && kept[next].tree < tree->index)
            next++;
        if (next == image->extras.count || kept[next].live != tree->extras) {
            bosk_free_extras(&forest->environment, tree->extras);
        } else if (!bosk_is_in_both(forest, image, tree->index)) {
            bosk_release(&forest->environment, tree->extras->reported);
            tree->extras->reported = NULL;
        }
    }
}

bool bosk_is_in_both(const bosk_forest *forest, const struct image *image, uint32_t index) {
    const struct tree *tree = tree_at(forest->trees, index);
    return image->is_captured && tree &&
           tree == tree_with(&image->table, handle_of(forest->trees, tree)) &&
           (image->users.count == 0 || image->users.items[index] == tree->user);
}

bool bosk_has_same_trees(const bosk_forest *forest, const struct image *image) {
    const struct tree_table *table = forest->trees;
    bool is_same = table->index_count == image->table.index_count;
    for (uint32_t first = 0; first < table->index_count && is_same; first += PAGE_TREES) {
        const struct page *pages[] = {page_of(table, first), page_of(&image->table, first)};
        is_same =
            memcmp((const void *)pages[0]->entries, (const void *)pages[1]->entries,
                   sizeof pages[0]->entries) == 0 &&
            memcmp(pages[0]->generations, pages[1]->generations, sizeof pages[0]->generations) == 0;
    }
    for (uint32_t index = 0; index < image->users.count && is_same; index++)
        is_same =
            !tree_at(table, index) || live_tree(table, index)->user == image->users.items[index];
    return is_same;
}

void bosk_install_image(bosk_forest *forest, struct image *image) {
    struct environment *environment = &forest->environment;
    forest->executor.tree = NULL;
    forest->clock->now = image->now;
    forest->clock->delta = image->delta;
    forest->clock->frame = image->frame;
    forest->clock->seeds = image->seeds;
    drop_extras(forest, image);
    bosk_copy_tree_table(environment, forest->trees, &image->table, COPYING);
    install_boards(forest, image);
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++) {
        static const struct saved_pool none;
        struct tree_pool *pool = &forest->catalog->pools.items[i];
        bool has_trees = i < image->pools.count && image->pools.items[i].tree_count > 0;
        const struct saved_pool *saved_pool = has_trees ? &image->pools.items[i] : &none;
        copy_all_blocks(pool->blueprint, &pool->blocks, &saved_pool->blocks, COPYING);
        bosk_copy_subscribers(environment, &pool->subscribers, &saved_pool->subscribers, COPYING);
        pool->tree_count = saved_pool->tree_count;
    }
    for (uint32_t i = 0; i < image->extras.count; i++) {
        struct tree *tree = live_tree(forest->trees, image->extras.items[i].tree);
        bosk_install_extras(environment, &image->extras.items[i], tree);
        if (board_of(tree))
            bosk_point_links(tree, board_with(forest, board_of(tree)));
    }
}

void bosk_clean_up_install(bosk_forest *forest, struct image *image) {
    for (uint32_t i = 0; i < image->extras.count; i++) {
        struct kept_extras *kept = &image->extras.items[i];
        if (kept->is_new)
            bosk_free_extras(&forest->environment, kept->live);
        bosk_release(&forest->environment, kept->name);
        *kept = (struct kept_extras){kept->tree, kept->extras};
    }
}

void bosk_records_free(struct environment *environment, struct records *records) {
    bosk_release(environment, records->list.items);
    bosk_release(environment, records->writer.bytes.items);
}

void bosk_image_free(struct environment *environment, struct image *image) {
    bosk_tree_table_free(environment, &image->table);
    bosk_store_free(environment, &image->store);
    bosk_boards_free(environment, &image->boards);
    for (uint32_t i = 0; i < image->pools.count; i++)
        free_saved_pool(environment, &image->pools.items[i]);
    for (uint32_t i = 0; i < image->extras_made; i++)
        bosk_empty_extras(environment, &image->extras.items[i].extras);
    bosk_release(environment, image->pools.items);
    bosk_release(environment, image->extras.items);
    bosk_release(environment, (void *)image->users.items);
    bosk_records_free(environment, &image->records);
    *image = (struct image){0};
}
