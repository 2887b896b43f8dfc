/* Copies each part of a forest's state over another, and reuses the destination's memory. */
#include "base/values.h"
#include "schedule/pacing.h"
#include "snapshot/image.h"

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
            *copy = (struct queued_signal){queued->signal, copy->cell, queued->arrivals};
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

static bool copy_block(const struct blueprint *blueprint, char *to, const char *from,
                       enum copying how) {
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        if (!has_own_cell(slot))
            continue;
        struct cell *copy = own_cell(to, slot);
        const struct cell *cell = own_cell(from, slot);
        bool is_borrowed = !has_payload(&cell->value) || !owns_value(cell);
        if (is_borrowed && how == COPYING)
            *copy = (struct cell){cell->value, copy->storage, cell->writes};
        else if (!is_borrowed && !copy_cell(blueprint->arena.environment, copy, cell, how))
            return false;
        if (how == COPYING && !slot->is_own)
            link_of(to, slot)->entry = NULL;
    }
    if (how == RESERVING)
        return true;
    memcpy(to, from, blueprint->cells_start);
    memcpy(to + blueprint->opaque_end, from + blueprint->opaque_end,
           blueprint->tree_size - blueprint->opaque_end);
    return true;
}

bool bosk_copy_blocks(const struct blueprint *blueprint, char *to, const char *from, uint32_t count,
                      enum copying how) {
    const size_t size = blueprint->tree_size;
    bool is_plain = blueprint->cells_start == blueprint->opaque_end;
    if (is_plain && how == COPYING)
        memcpy(to, from, count * size);
    for (uint32_t i = 0; i < count && !is_plain; i++)
        if (!copy_block(blueprint, to + i * size, from + i * size, how))
            return false;
    return true;
}
