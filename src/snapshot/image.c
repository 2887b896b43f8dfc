#include "snapshot/image.h"

uint32_t bosk_hooks_in_use(const bosk_forest *forest) {
    uint32_t hooks = 0;
    for (uint32_t i = 0; i < forest->nurseries.count; i++)
        if (forest->nurseries.items[i].tree_count > 0)
            hooks |= forest->nurseries.items[i].blueprint->hooks;
    return hooks;
}

static void free_brood(struct environment *environment, struct brood *brood) {
    for (uint32_t i = 0; i < brood->cells.count; i++)
        bosk_free_cells(environment, &brood->blocks, brood->tree_size, brood->cells.items[i]);
    bosk_blocks_free(environment, &brood->blocks);
    bosk_release(environment, brood->listeners.items);
    bosk_release(environment, brood->cells.items);
    *brood = (struct brood){0};
}

struct brood *bosk_need_brood(struct environment *environment, struct image *image,
                              const struct blueprint *blueprint) {
    const uint32_t index = nursery_index(blueprint->handle);
    if (!RESERVE(environment, image->broods, index + 1))
        return NULL;
    while (image->broods.count <= index)
        image->broods.items[image->broods.count++] = (struct brood){0};
    struct brood *brood = &image->broods.items[index];
    if (brood->blueprint == blueprint->handle)
        return brood;
    free_brood(environment, brood);
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        if (!RESERVE(environment, brood->cells, brood->cells.count + 1))
            return NULL;
        if (has_own_cell(slot))
            brood->cells.items[brood->cells.count++] = slot->offset;
    }
    brood->blueprint = blueprint->handle;
    brood->tree_size = blueprint->tree_size;
    return brood;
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

static bool is_same_name(const char *left, const char *right) {
    return left && right ? strcmp(left, right) == 0 : left == right;
}

static bool capture_extras(struct environment *environment, struct image *image,
                           const struct tree *tree) {
    struct extras *copy = bosk_keep_extras(environment, image, tree->index);
    return copy && bosk_copy_extras(environment, copy, tree->extras, COPYING) &&
           (is_same_name(copy->name, tree->extras->name) ||
            bosk_name_tree(environment, &copy->name, tree->extras->name));
}

/* The first tree from `*index` on that has extras, or NULL. Moves the index past it. */
static struct tree *next_with_extras(const struct roster *roster, uint32_t *index) {
    while (*index < roster->seat_count) {
        const struct page *page = page_of(roster, *index);
        const uint32_t first = *index - *index % PAGE_SEATS;
        for (uint32_t seat = *index % PAGE_SEATS; seat < PAGE_SEATS; seat++) {
            if (page->generations[seat] % 2 == 1 && page->seats[seat].tree->extras) {
                *index = first + seat + 1;
                return page->seats[seat].tree;
            }
        }
        *index = first + PAGE_SEATS;
    }
    return NULL;
}

static bool capture_trees(struct image *image, bosk_forest *forest) {
    struct environment *environment = &forest->environment;
    for (uint32_t i = 0; i < image->broods.count; i++)
        image->broods.items[i].tree_count = 0;
    for (uint32_t i = 0; i < forest->nurseries.count; i++) {
        const struct nursery *nursery = &forest->nurseries.items[i];
        if (nursery->tree_count == 0)
            continue;
        struct brood *brood = bosk_need_brood(environment, image, nursery->blueprint);
        if (!brood ||
            !copy_all_blocks(nursery->blueprint, &brood->blocks, &nursery->blocks, COPYING) ||
            !bosk_copy_audience(environment, &brood->listeners, &nursery->listeners, COPYING))
            return false;
        brood->tree_count = nursery->tree_count;
    }
    image->extras.count = 0;
    uint32_t index = 0;
    for (const struct tree *tree; (tree = next_with_extras(&forest->roster, &index));)
        if (!capture_extras(environment, image, tree))
            return false;
    return true;
}

static bool capture_users(struct image *image, bosk_forest *forest) {
    const uint32_t life = 1 << BOSK_ON_CONSTRUCT | 1 << BOSK_ON_DESTRUCT | 1 << BOSK_ON_LOAD;
    const uint32_t count = bosk_hooks_in_use(forest) & life ? forest->roster.seat_count : 0;
    if (!RESERVE(&forest->environment, image->users, count))
        return false;
    image->users.count = count;
    for (uint32_t index = 0; index < image->users.count; index++) {
        const struct tree *tree = tree_at(&forest->roster, index);
        image->users.items[index] = tree ? tree->user : NULL;
    }
    return true;
}

bool bosk_capture(struct image *image, bosk_forest *forest) {
    struct environment *environment = &forest->environment;
    image->now = forest->now;
    image->delta = forest->delta;
    image->frame = forest->frame;
    image->seeds = forest->seeds;
    image->adoptions = forest->adoptions;
    image->was_traced = forest->is_tracing;
    image->free_board = forest->free_board;
    return bosk_copy_roster(environment, &image->roster, &forest->roster, COPYING) &&
           bosk_copy_store(environment, &image->store, &forest->store, COPYING) &&
           bosk_copy_boards(environment, &image->boards, &forest->boards, COPYING) &&
           capture_trees(image, forest) && capture_users(image, forest);
}

bool bosk_prepare_extras(struct environment *environment, struct kept_extras *kept,
                         const struct tree *present) {
    kept->home = present ? present->extras : NULL;
    kept->is_new = !kept->home;
    if (kept->is_new)
        kept->home = bosk_allocate(environment, sizeof *kept->home);
    return kept->home && bosk_copy_extras(environment, kept->home, &kept->extras, RESERVING) &&
           (is_same_name(kept->home->name, kept->extras.name) ||
            bosk_name_tree(environment, &kept->name, kept->extras.name));
}

/* The blueprint of a nursery, if it is one that the image may know nothing of; or NULL. */
static const struct blueprint *newer_blueprint(const bosk_forest *forest, const struct image *image,
                                               uint32_t nursery) {
    const struct blueprint *blueprint = forest->nurseries.items[nursery].blueprint;
    bool is_newer = is_current(blueprint) && image->adoptions != forest->adoptions;
    return is_newer ? blueprint : NULL;
}

static bool reserve_defaults(struct environment *environment, const struct blueprint *blueprint) {
    for (const struct slot *slot = blueprint ? blueprint->slots : NULL; slot; slot = slot->next)
        if (slot->forest_entry &&
            !bosk_reserve_cell(environment, &slot->forest_entry->cell, &slot->first_value))
            return false;
    return true;
}

bool bosk_prepare(bosk_forest *forest, struct image *image) {
    struct environment *environment = &forest->environment;
    for (uint32_t i = 0; i < image->extras.count; i++) {
        struct kept_extras *kept = &image->extras.items[i];
        if (!bosk_prepare_extras(environment, kept, tree_at(&forest->roster, kept->tree)))
            return false;
    }
    for (uint32_t i = 0; i < forest->nurseries.count; i++)
        if (!reserve_defaults(environment, newer_blueprint(forest, image, i)))
            return false;
    /* The blocks that a checkpoint came from are still there, with as much storage as they had. */
    for (uint32_t i = 0; i < image->broods.count && !image->is_captured; i++) {
        const struct brood *brood = &image->broods.items[i];
        struct nursery *nursery = &forest->nurseries.items[i];
        if (brood->tree_count > 0 &&
            (!copy_all_blocks(nursery->blueprint, &nursery->blocks, &brood->blocks, RESERVING) ||
             !bosk_copy_audience(environment, &nursery->listeners, &brood->listeners, RESERVING)))
            return false;
    }
    return bosk_copy_roster(environment, &forest->roster, &image->roster, RESERVING) &&
           bosk_copy_store(environment, &forest->store, &image->store, RESERVING) &&
           bosk_copy_boards(environment, &forest->boards, &image->boards, RESERVING);
}

void bosk_impose_extras(struct environment *environment, struct kept_extras *kept,
                        struct tree *tree) {
    struct extras *home = tree->extras = kept->home;
    kept->is_new = false;
    bosk_copy_extras(environment, home, &kept->extras, COPYING);
    if (is_same_name(home->name, kept->extras.name))
        return;
    bosk_release(environment, home->name);
    home->name = kept->name;
    kept->name = NULL;
}

static void note_changes(bosk_forest *forest, const struct store *store) {
    for (struct entry *entry = store->first; entry; entry = entry->next) {
        if (!entry->changed)
            continue;
        entry->next_changed = forest->changed;
        forest->changed = entry;
    }
}

static void impose_boards(bosk_forest *forest, const struct image *image) {
    bosk_copy_store(&forest->environment, &forest->store, &image->store, COPYING);
    bosk_copy_boards(&forest->environment, &forest->boards, &image->boards, COPYING);
    forest->free_board = image->free_board;
    forest->changed = NULL;
    note_changes(forest, &forest->store);
    for (uint32_t i = 0; i < forest->boards.count; i++)
        note_changes(forest, &forest->boards.items[i].store);
    for (uint32_t i = 0; i < forest->nurseries.count; i++)
        if (newer_blueprint(forest, image, i))
            bosk_share_forest_keys(forest, newer_blueprint(forest, image, i));
}

/* Frees the extras that the image has no use for. The others keep the faults that they have been
 * told of, as long as those are about the same nodes. */
static void drop_extras(bosk_forest *forest, const struct image *image) {
    const struct kept_extras *kept = image->extras.items;
    uint32_t index = 0;
    uint32_t next = 0;
    for (struct tree *tree; (tree = next_with_extras(&forest->roster, &index));) {
        while (next < image->extras.count && kept[next].tree < tree->index)
            next++;
        if (next == image->extras.count || kept[next].home != tree->extras) {
            bosk_free_extras(&forest->environment, tree->extras);
        } else if (!bosk_is_in_both(forest, image, tree->index)) {
            bosk_release(&forest->environment, tree->extras->reported);
            tree->extras->reported = NULL;
        }
    }
}

bool bosk_is_in_both(const bosk_forest *forest, const struct image *image, uint32_t index) {
    const struct tree *tree = tree_at(&forest->roster, index);
    return image->is_captured && tree &&
           tree == tree_with(&image->roster, handle_of(&forest->roster, tree)) &&
           (image->users.count == 0 || image->users.items[index] == tree->user);
}

void bosk_impose(bosk_forest *forest, struct image *image) {
    struct environment *environment = &forest->environment;
    forest->runner.tree = NULL;
    forest->now = image->now;
    forest->delta = image->delta;
    forest->frame = image->frame;
    forest->seeds = image->seeds;
    drop_extras(forest, image);
    bosk_copy_roster(environment, &forest->roster, &image->roster, COPYING);
    impose_boards(forest, image);
    for (uint32_t i = 0; i < forest->nurseries.count; i++) {
        static const struct brood none;
        struct nursery *nursery = &forest->nurseries.items[i];
        bool has_trees = i < image->broods.count && image->broods.items[i].tree_count > 0;
        const struct brood *brood = has_trees ? &image->broods.items[i] : &none;
        copy_all_blocks(nursery->blueprint, &nursery->blocks, &brood->blocks, COPYING);
        bosk_copy_audience(environment, &nursery->listeners, &brood->listeners, COPYING);
        nursery->tree_count = brood->tree_count;
    }
    for (uint32_t i = 0; i < image->extras.count; i++) {
        struct tree *tree = live_tree(&forest->roster, image->extras.items[i].tree);
        bosk_impose_extras(environment, &image->extras.items[i], tree);
        if (board_of(tree))
            bosk_point_links(tree, board_with(forest, board_of(tree)));
    }
}

void bosk_relax(bosk_forest *forest, struct image *image) {
    for (uint32_t i = 0; i < image->extras.count; i++) {
        struct kept_extras *kept = &image->extras.items[i];
        if (kept->is_new)
            bosk_free_extras(&forest->environment, kept->home);
        bosk_release(&forest->environment, kept->name);
        *kept = (struct kept_extras){kept->tree, kept->extras};
    }
}

void bosk_records_free(struct environment *environment, struct records *records) {
    bosk_release(environment, records->list.items);
    bosk_release(environment, records->writer.bytes.items);
}

void bosk_image_free(struct environment *environment, struct image *image) {
    bosk_roster_free(environment, &image->roster);
    bosk_store_free(environment, &image->store);
    bosk_boards_free(environment, &image->boards);
    for (uint32_t i = 0; i < image->broods.count; i++)
        free_brood(environment, &image->broods.items[i]);
    for (uint32_t i = 0; i < image->extras_made; i++)
        bosk_empty_extras(environment, &image->extras.items[i].extras);
    bosk_release(environment, image->broods.items);
    bosk_release(environment, image->extras.items);
    bosk_release(environment, (void *)image->users.items);
    bosk_records_free(environment, &image->records);
    *image = (struct image){0};
}
