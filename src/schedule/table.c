/* Gives trees their indices, and keeps track of which are awake, asleep and due. */
#include "schedule/table.h"

#include "base/duration.h"

void bosk_clear_page(struct page_summary *summary) {
    struct page *page = memset(summary->page, 0, sizeof *page);
    for (uint32_t entry = 0; entry < PAGE_TREES; entry++)
        page->alarms[entry] = BOSK_NEVER;
    for (uint32_t group = 0; group < PAGE_GROUPS; group++)
        page->group_alarms[group] = BOSK_NEVER;
    *summary = (struct page_summary){page, BOSK_NEVER, summary->pacing};
}

bool bosk_need_page(struct environment *environment, struct tree_table *table, uint32_t page) {
    while (table->pages.count <= page) {
        struct page_summary summary = {0};
        if (RESERVE(environment, table->pages, table->pages.count + 1))
            summary.page = bosk_allocate(environment, sizeof *summary.page);
        if (!summary.page)
            return false;
        bosk_clear_page(&summary);
        table->pages.items[table->pages.count++] = summary;
    }
    return true;
}

bosk_status bosk_table_add(struct environment *environment, struct tree_table *table,
                           struct tree *tree) {
    uint32_t index = table->index_count;
    if (table->tree_count < table->index_count) {
        index = table->first_free;
        table->first_free = page_of(table, index)->entries[index % PAGE_TREES].next_free;
    } else if (index == BOSK_MAX_TREES) {
        return bosk_fail(environment, BOSK_OVER_LIMIT, "a forest holds at most %u trees", index);
    } else if (index % PAGE_TREES == 0 && !bosk_need_page(environment, table, index / PAGE_TREES)) {
        return BOSK_OUT_OF_MEMORY;
    } else {
        table->index_count++;
    }
    struct page *page = page_of(table, index);
    page->entries[index % PAGE_TREES].tree = tree;
    page->generations[index % PAGE_TREES]++;
    table->tree_count++;
    tree->index = index;
    return BOSK_OK;
}

void bosk_table_remove(struct tree_table *table, uint32_t index) {
    bosk_table_sleep(table, index, BOSK_NEVER);
    struct page *page = page_of(table, index);
    page->entries[index % PAGE_TREES].next_free = table->first_free;
    page->generations[index % PAGE_TREES]++;
    table->first_free = index;
    table->tree_count--;
}

void bosk_tree_table_free(struct environment *environment, struct tree_table *table) {
    for (uint32_t i = 0; i < table->pages.count; i++) {
        bosk_release(environment, table->pages.items[i].page);
        bosk_release(environment, table->pages.items[i].pacing);
    }
    bosk_release(environment, table->pages.items);
}

static void wake_entry(struct page_summary *summary, uint32_t entry) {
    uint64_t *awake = &summary->page->awake[word_of(entry)];
    summary->awake_count += !(*awake & bit_of(entry));
    *awake |= bit_of(entry);
    summary->page->alarms[entry] = BOSK_NEVER;
}

void bosk_table_wake(struct tree_table *table, uint32_t index) {
    wake_entry(&table->pages.items[index / PAGE_TREES], index % PAGE_TREES);
}

void bosk_table_sleep(struct tree_table *table, uint32_t index, bosk_time alarm) {
    struct page_summary *summary = &table->pages.items[index / PAGE_TREES];
    struct page *page = summary->page;
    uint32_t entry = index % PAGE_TREES;
    summary->awake_count -= is_awake(table, index);
    page->awake[word_of(entry)] &= ~bit_of(entry);
    clear_due(table, index);
    page->alarms[entry] = alarm;
    bosk_time *group_alarm = &page->group_alarms[entry / GROUP_TREES];
    *group_alarm = earlier(*group_alarm, alarm);
    summary->alarm = earlier(summary->alarm, alarm);
}

/* Returns a bit for each alarm that has rung; `rest` gets the earliest of the others. Which ones
 * ring cannot be predicted, so this does not branch on them. */
static inline uint32_t find_rung(const bosk_time *alarms, uint32_t count, bosk_time now,
                                 bosk_time *rest) {
    uint32_t rung = 0;
    uint64_t nearest = (uint64_t)(BOSK_NEVER - now - 1);
    for (uint32_t i = count; i-- > 0;) {
        /* This wraps to a huge number if the alarm has rung. */
        uint64_t ahead = (uint64_t)(alarms[i] - now - 1);
        rung = rung << 1 | (uint32_t)(ahead >> 63);
        nearest = ahead < nearest ? ahead : nearest;
    }
    *rest = (bosk_time)nearest + now + 1;
    return rung;
}

static void ring_alarms(struct page_summary *summary, bosk_time now) {
    struct page *page = summary->page;
    uint32_t groups = find_rung(page->group_alarms, PAGE_GROUPS, now, &summary->alarm);
    for (; groups; groups &= groups - 1) {
        uint32_t group = lowest_bit(groups);
        uint32_t first = group * GROUP_TREES;
        bosk_time *group_alarm = &page->group_alarms[group];
        uint32_t rung = find_rung(&page->alarms[first], GROUP_TREES, now, group_alarm);
        for (; rung; rung &= rung - 1)
            wake_entry(summary, first + lowest_bit(rung));
        summary->alarm = earlier(summary->alarm, *group_alarm);
    }
}

void bosk_table_begin_frame(struct tree_table *table, bosk_time now) {
    table->cursor = table->turn_count = 0;
    table->cursor_end = (table->index_count + 63) / 64;
    for (uint32_t i = 0; i < table->pages.count; i++) {
        struct page_summary *summary = &table->pages.items[i];
        if (summary->alarm <= now)
            ring_alarms(summary, now);
        summary->any_due = summary->awake_count > 0 && !summary->pacing;
        if (!summary->any_due)
            continue;
        table->turn_count += summary->awake_count;
        memcpy(summary->page->due, summary->page->awake, sizeof summary->page->due);
    }
}

/* Fetches the blocks of a page's due trees, or what their user pointers lead to. */
static ALWAYS_INLINE void fetch_page(const struct tree_table *table, uint32_t index, bool users) {
    if (index >= table->pages.count)
        return;
    const struct page_summary *summary = &table->pages.items[index];
    if (!summary->any_due || summary->awake_count > PAGE_TREES / 4)
        return; /* The processor sees a dense run coming by itself. */
    for (uint32_t word = 0; word < PAGE_WORDS; word++) {
        for (uint64_t due = summary->page->due[word]; due; due &= due - 1) {
            const struct tree *tree = summary->page->entries[word * 64 + lowest_bit(due)].tree;
            PREFETCH(users ? tree->user : tree);
            PREFETCH(tree->skip_marks);
        }
    }
}

NOINLINE void bosk_prefetch_due(const struct tree_table *table) {
    fetch_page(table, table->cursor / PAGE_WORDS + 2, false);
    fetch_page(table, table->cursor / PAGE_WORDS + 1, true);
}

struct tree *bosk_next_due(const struct tree_table *table, uint32_t from) {
    while (from / 64 < table->cursor_end) {
        const struct page_summary *summary = &table->pages.items[from / PAGE_TREES];
        if (!summary->any_due) {
            from += PAGE_TREES - from % PAGE_TREES;
            continue;
        }
        uint64_t due = summary->page->due[word_of(from)] >> from % 64;
        if (due)
            return summary->page->entries[from % PAGE_TREES + lowest_bit(due)].tree;
        from += 64 - from % 64;
    }
    return NULL;
}
