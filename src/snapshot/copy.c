/* Copies each part of a forest's state over another, and reuses the destination's memory. */
#include "base/values.h"
#include "schedule/pacing.h"
#include "snapshot/image.h"

enum {
    RUN_SIZE = 8192 /* So many bytes of blocks stay in the nearest cache while they are mended. */
};

static bool copy_cell(struct environment *environment, struct cell *to, const struct cell *from,
                      enum copying how) {
    if (how == RESERVING)
        return bosk_reserve_cell(environment, to, &from->value);
    to->writes = from->writes;
    if (has_payload(&from->value))
        return bosk_fill_cell(environment, to, &from->value);
    to->value = from->value;
    return true;
}

bool bosk_copy_store(struct environment *environment, struct store *to, const struct store *from,
                     enum copying how) {
    if (how == COPYING)
        bosk_store_empty(to);
    for (const struct entry *entry = from->first; entry; entry = entry->next) {
        struct entry *copy =
            how == COPYING ? bosk_need_entry(environment, to, entry->key)
                           : bosk_reserve_entry(environment, to, entry->key, &entry->cell.value);
        if (!copy || !copy_cell(environment, &copy->cell, &entry->cell, how))
            return false;
        if (how == RESERVING)
            continue;
        copy->board = entry->board;
        copy->type = entry->type;
        copy->changed = entry->changed;
        copy->was_set = entry->was_set;
        if (entry->has_slot)
            bosk_keep_entry(to, copy);
    }
    return true;
}

bool bosk_copy_subscribers(struct environment *environment, subscriber_list *to,
                           const subscriber_list *from, enum copying how) {
    if (!RESERVE(environment, *to, from->count))
        return false;
    if (how == COPYING && from->count > 0)
        memcpy(to->items, from->items, from->count * sizeof *from->items);
    to->count = how == COPYING ? from->count : to->count;
    return true;
}

bool bosk_copy_boards(struct environment *environment, struct boards *to, const struct boards *from,
                      enum copying how) {
    if (!bosk_make_boards(environment, to, from->count))
        return false;
    for (uint32_t i = 0; i < (to->count > from->count ? to->count : from->count); i++) {
        static const struct board unmade;
        const struct board *board = i < from->count ? &from->items[i] : &unmade;
        struct board *copy = &to->items[i];
        if (!bosk_copy_store(environment, &copy->store, &board->store, how) ||
            !bosk_copy_subscribers(environment, &copy->trees, &board->trees, how))
            return false;
        if (how == COPYING)
            *copy = (struct board){copy->store, copy->trees, board->generation, board->next_free};
    }
    to->count = how == COPYING ? from->count : to->count;
    return true;
}

static uint32_t pages_in_use(const struct tree_table *table) {
    return (table->index_count + PAGE_TREES - 1) / PAGE_TREES;
}

static void copy_page(struct page_summary *to, const struct page_summary *from) {
    struct page *page = to->page;
    struct pacing *pacing = to->pacing;
    if (pacing && from && from->pacing)
        *pacing = *from->pacing;
    else if (pacing)
        memset(pacing, 0, sizeof *pacing);
    if (!from) {
        bosk_clear_page(to);
        return;
    }
    *page = *from->page;
    *to = *from;
    to->page = page;
    to->pacing = pacing;
}

bool bosk_copy_tree_table(struct environment *environment, struct tree_table *to,
                          const struct tree_table *from, enum copying how) {
    const uint32_t pages = pages_in_use(from);
    for (uint32_t page = 0; page < pages; page++)
        if (!bosk_need_page(environment, to, page) ||
            (from->pages.items[page].pacing && !bosk_need_pacing(environment, to, page)))
            return false;
    if (how == RESERVING)
        return true;
    for (uint32_t page = 0; page < pages || page < pages_in_use(to); page++)
        copy_page(&to->pages.items[page], page < pages ? &from->pages.items[page] : NULL);
    const struct tree_table own = *to;
    *to = *from;
    to->pages = own.pages;
    to->has_pacing = own.has_pacing;
    return true;
}

static bool copy_signals(struct environment *environment, struct signal_queue *to,
                         const struct signal_queue *from, enum copying how) {
    if (!RESERVE(environment, to->list, from->list.count))
        return false;
    for (uint32_t i = 0; i < from->list.count; i++) {
        const struct queued_signal *queued = &from->list.items[i];
        if (i == to->made)
            to->list.items[to->made++] = (struct queued_signal){0};
        struct queued_signal *copy = &to->list.items[i];
        if (!copy_cell(environment, &copy->cell, &queued->cell, how))
            return false;
        if (how == COPYING)
            *copy = (struct queued_signal){queued->signal, copy->cell, queued->stamp};
    }
    to->list.count = how == COPYING ? from->list.count : to->list.count;
    return true;
}

bool bosk_copy_extras(struct environment *environment, struct extras *to, const struct extras *from,
                      enum copying how) {
    if (how == COPYING) {
        to->board = from->board;
        to->board_position = from->board_position;
        to->scale = from->scale;
        to->next_blueprint = 0;
    }
    return bosk_copy_store(environment, &to->keys, &from->keys, how) &&
           copy_signals(environment, &to->signals, &from->signals, how) &&
           copy_signals(environment, &to->latest, &from->latest, how);
}

/* Copies a short run of whole words, which is quicker here than a call of memcpy(). */
static inline void copy_words(char *to, const char *from, size_t size) {
    size_t offset = 0;
    for (; offset + 16 <= size; offset += 16) {
        LOAD_NOW(from); /* The compiler would make a call of the loop. */
        memcpy(to + offset, from + offset, 16);
    }
    if (offset < size)
        memcpy(to + offset, from + offset, 8);
}

/* Gives a cell that has just been copied bit by bit its own storage back, and its own copy of any
 * string or list. */
static inline bool separate_cell(struct environment *environment, struct cell *copy,
                                 const struct cell *cell, struct storage *storage) {
    copy->storage = storage;
    if (!has_payload(&cell->value) || !owns_value(cell))
        return true;
    const size_t size = align_up(cell->value.length + (size_t)1, 8);
    if (UNLIKELY(cell->value.type != BOSK_STRING || !storage || size > storage->capacity))
        return bosk_fill_cell(environment, copy, &cell->value);
    copy->value.string = storage->bytes;
    copy_words(storage->bytes, cell->value.string, size);
    return true;
}

/* Copies blocks in one piece, and then mends their cells. `kept` has room for the storage of all
 * those cells. */
static bool copy_run(const struct blueprint *blueprint, char *to, const char *from, uint32_t count,
                     struct storage **kept) {
    const size_t size = blueprint->tree_size;
    const size_t total = count * size;
    struct storage **next = kept;
    bool has_memory = true;
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next)
        for (size_t at = 0; has_own_cell(slot) && at < total; at += size)
            *next++ = own_cell(to + at, slot)->storage;
    memcpy(to, from, total);
    next = kept;
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        for (size_t at = 0; has_own_cell(slot) && at < total; at += size)
            has_memory &= separate_cell(blueprint->arena.environment, own_cell(to + at, slot),
                                        own_cell(from + at, slot), *next++);
        for (size_t at = 0; scope_of(slot->key) == SCOPE_BOARD && at < total; at += size)
            link_of(to + at, slot)->entry = NULL;
    }
    return has_memory;
}

/* Copies one block around its cells and its opaque state. */
static bool copy_block(const struct blueprint *blueprint, char *to, const char *from) {
    bool has_memory = true;
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        if (!has_own_cell(slot))
            continue;
        struct cell *copy = own_cell(to, slot);
        struct storage *storage = copy->storage;
        *copy = *own_cell(from, slot);
        has_memory &=
            separate_cell(blueprint->arena.environment, copy, own_cell(from, slot), storage);
        if (!slot->is_own)
            link_of(to, slot)->entry = NULL;
    }
    memcpy(to, from, blueprint->cells_start);
    memcpy(to + blueprint->opaque_end, from + blueprint->opaque_end,
           blueprint->tree_size - blueprint->opaque_end);
    return has_memory;
}

static bool reserve_cells(const struct blueprint *blueprint, char *to, const char *from,
                          uint32_t count) {
    const size_t size = blueprint->tree_size;
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next)
        for (size_t at = 0; has_own_cell(slot) && at < count * size; at += size)
            if (owns_value(own_cell(from + at, slot)) &&
                !copy_cell(blueprint->arena.environment, own_cell(to + at, slot),
                           own_cell(from + at, slot), RESERVING))
                return false;
    return true;
}

bool bosk_copy_blocks(const struct blueprint *blueprint, char *to, const char *from, uint32_t count,
                      enum copying how) {
    if (how == RESERVING)
        return reserve_cells(blueprint, to, from, count);
    const size_t size = blueprint->tree_size;
    const bool has_cells = blueprint->cells_end > blueprint->cells_start;
    struct storage *kept[RUN_SIZE / sizeof(struct cell)];
    const uint32_t run = has_cells ? RUN_SIZE / blueprint->tree_size : count;
    const bool is_whole = blueprint->opaque_end == blueprint->cells_end && run > 0;
    bool has_memory = true;
    for (uint32_t done = 0; done < count; done += is_whole ? run : 1) {
        const size_t at = done * size;
        has_memory &= is_whole ? copy_run(blueprint, to + at, from + at,
                                          count - done < run ? count - done : run, kept)
                               : copy_block(blueprint, to + at, from + at);
    }
    return has_memory;
}
