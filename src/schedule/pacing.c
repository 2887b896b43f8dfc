/* Finds the paced trees whose beat has come, and releases ready trees to take their turns. */
#include "schedule/pacing.h"

#include "schedule/clock.h"

bool bosk_need_pacing(struct environment *environment, struct tree_table *table, uint32_t page) {
    struct page_summary *summary = &table->pages.items[page];
    if (!summary->pacing)
        summary->pacing = bosk_allocate(environment, sizeof *summary->pacing);
    table->has_pacing |= summary->pacing != NULL;
    return summary->pacing != NULL;
}

static void set_bit(uint64_t *words, uint32_t index, bool is_set) {
    words[word_of(index)] = (words[word_of(index)] & ~bit_of(index)) | (is_set ? bit_of(index) : 0);
}

struct tree_pacing bosk_pacing_of(const struct tree_table *table, uint32_t index) {
    const struct pacing *pacing = pacing_at(table, index);
    const uint32_t entry = index % PAGE_TREES;
    if (!pacing)
        return (struct tree_pacing){0};
    bool owed = has_bit(pacing->owed, entry);
    return (struct tree_pacing){
        pacing->periods[entry],          owed && pacing->periods[entry] ? pacing->beats[entry] : 0,
        owed ? pacing->since[entry] : 0, has_bit(pacing->by_frames, entry),
        has_bit(pacing->always, entry),  owed};
}

void bosk_set_pacing(struct tree_table *table, uint32_t index, struct tree_pacing given) {
    struct page_summary *summary = &table->pages.items[index / PAGE_TREES];
    struct pacing *pacing = summary->pacing;
    const uint32_t entry = index % PAGE_TREES;
    if (!pacing)
        return;
    pacing->periods[entry] = given.period;
    pacing->beats[entry] = given.beat;
    /* If the tree is not owed, a turn in progress may still need the old `since`. */
    if (given.owed)
        pacing->since[entry] = given.since;
    set_bit(pacing->paced, entry, given.period > 0);
    set_bit(pacing->by_frames, entry, given.by_frames);
    set_bit(pacing->always, entry, given.always);
    set_bit(pacing->owed, entry, given.owed);
    summary->is_all_waiting = false;
}

void bosk_withdraw(struct tree_table *table, uint32_t index, bool keeps_time) {
    struct page_summary *summary = &table->pages.items[index / PAGE_TREES];
    struct pacing *pacing = summary->pacing;
    if (!pacing)
        return;
    summary->ready_count -= has_bit(pacing->ready, index);
    table->backlog -= has_bit(pacing->ready, index);
    summary->is_all_waiting = false;
    set_bit(pacing->ready, index, false);
    if (keeps_time)
        return;
    set_bit(pacing->owed, index, false);
    set_bit(pacing->measured, index, false);
}

/* Multiples of the golden ratio spread any regular choice of indices
 * evenly over a period, and give a tree the same beats however often its pace is set. */
int64_t bosk_next_beat(uint32_t index, int64_t period, int64_t after) {
    uint64_t fraction = (uint32_t)(index * 0x9E3779B9U);
    uint64_t whole = (uint64_t)period;
    int64_t offset = (int64_t)((whole >> 32) * fraction + ((whole & UINT32_MAX) * fraction >> 32));
    return after + period - (after + period - offset) % period;
}

static void release(struct tree_table *table, struct page_summary *summary, uint32_t word,
                    uint64_t trees) {
    uint32_t count = count_bits(trees);
    summary->pacing->ready[word] &= ~trees;
    summary->pacing->owed[word] &= ~trees;
    /* A reload can put a tree back to sleep while it waits. */
    summary->page->due[word] |= trees & summary->page->awake[word];
    summary->ready_count -= count;
    summary->any_due = true;
    summary->is_all_waiting = false;
    table->backlog -= count;
    table->turn_count += count;
}

/* Returns which of these trees have a beat that is still to come. All 64 are compared, with no
 * branch. */
static uint64_t find_early(const int64_t *beats, uint64_t trees, int64_t now) {
    uint64_t early = 0;
    if (!trees)
        return 0;
    for (uint32_t bit = 64; bit-- > 0;)
        early = early << 1 | (uint64_t)(now - beats[bit]) >> 63;
    return early & trees;
}

/* Notes when these trees came to be owed, and returns which of the awake ones are ready. */
static uint64_t find_ready(const bosk_forest *forest, uint32_t first, uint64_t newly_owed,
                           bosk_time before) {
    const struct page *page = page_of(forest->trees, first);
    struct pacing *pacing = pacing_at(forest->trees, first);
    const uint32_t word = word_of(first);
    const int64_t frame = (int64_t)forest->clock->frame;
    pacing->measured[word] = pacing->owed[word] |= newly_owed;
    for (; newly_owed; newly_owed &= newly_owed - 1) {
        const uint32_t index = first + lowest_bit(newly_owed);
        const uint32_t entry = index % PAGE_TREES;
        pacing->since[entry] = clock_at(page->entries[entry].tree, before);
        if (has_bit(pacing->paced, entry))
            pacing->beats[entry] =
                bosk_next_beat(index, pacing->periods[entry],
                               has_bit(pacing->by_frames, entry) ? frame - 1 : before);
    }
    const int64_t *beats = &pacing->beats[first % PAGE_TREES];
    const uint64_t paced = page->awake[word] & pacing->paced[word];
    return page->awake[word] ^ find_early(beats, paced & pacing->by_frames[word], frame) ^
           find_early(beats, paced & ~pacing->by_frames[word], forest->clock->now);
}

static void pace_page(bosk_forest *forest, uint32_t page, bosk_time before, bool budgeted) {
    struct tree_table *table = forest->trees;
    struct page_summary *summary = &table->pages.items[page];
    struct pacing *pacing = summary->pacing;
    table->backlog -= summary->ready_count;
    summary->ready_count = 0;
    for (uint32_t word = 0; word < PAGE_WORDS; word++) {
        uint64_t may_wait = pacing->paced[word] | (budgeted ? ~pacing->always[word] : 0);
        uint64_t newly_owed = summary->page->awake[word] & may_wait & ~pacing->owed[word];
        uint64_t ready = find_ready(forest, page * PAGE_TREES + word * 64, newly_owed, before);
        pacing->ready[word] = ready;
        summary->ready_count += count_bits(ready);
        table->backlog += count_bits(ready);
        if (!budgeted || ready & pacing->always[word])
            release(table, summary, word, budgeted ? ready & pacing->always[word] : ready);
    }
    summary->is_all_waiting = summary->ready_count == summary->awake_count;
}

void bosk_pace_frame(bosk_forest *forest, bosk_time before, bool budgeted) {
    for (uint32_t page = 0; page < forest->trees->pages.count; page++) {
        const struct page_summary *summary = &forest->trees->pages.items[page];
        /* In a long backlog most pages are as the last frame left them. */
        bool is_unchanged = summary->is_all_waiting && summary->ready_count == summary->awake_count;
        bool is_idle = summary->awake_count == 0 && summary->ready_count == 0;
        if (summary->pacing && !is_idle && !(budgeted && is_unchanged))
            pace_page(forest, page, before, budgeted);
    }
}

uint32_t bosk_release_slice(struct tree_table *table, uint32_t most) {
    uint32_t left = most;
    /* A slice does not go round the end, so that its trees run in order of index. */
    while (left > 0 && (left == most || table->resume < table->index_count)) {
        const uint32_t index = table->resume < table->index_count ? table->resume : 0;
        struct page_summary *summary = &table->pages.items[index / PAGE_TREES];
        if (summary->ready_count == 0) {
            table->resume = (index | (PAGE_TREES - 1)) + 1;
            continue;
        }
        const uint64_t ready = summary->pacing->ready[word_of(index)] & ~(bit_of(index) - 1);
        uint64_t rest = ready;
        table->cursor = left == most ? index / 64 : table->cursor;
        table->cursor_end = index / 64 + 1;
        for (table->resume = (index | 63) + 1; rest && left > 0; rest &= rest - 1)
            if (--left == 0)
                table->resume = index / 64 * 64 + lowest_bit(rest) + 1;
        release(table, summary, word_of(index), ready & ~rest);
    }
    return most - left;
}
