#include "runtime/pacing.h"

#include "base/number.h"
#include "runtime/forest_data.h"

bool bosk_need_pacing(struct environment *environment, struct roster *roster, uint32_t page) {
    struct page_summary *summary = &roster->pages.items[page];
    if (!summary->pacing)
        summary->pacing = bosk_allocate(environment, sizeof *summary->pacing);
    roster->has_pacing |= summary->pacing != NULL;
    return summary->pacing != NULL;
}

static void set_bit(uint64_t *words, uint32_t index, bool is_set) {
    words[word_of(index)] = (words[word_of(index)] & ~bit_of(index)) | (is_set ? bit_of(index) : 0);
}

struct tree_pacing bosk_pacing_of(const struct roster *roster, uint32_t index) {
    const struct pacing *pacing = pacing_at(roster, index);
    const uint32_t seat = index % PAGE_SEATS;
    if (!pacing)
        return (struct tree_pacing){0};
    bool owed = has_bit(pacing->owed, seat);
    return (struct tree_pacing){
        pacing->periods[seat],          owed && pacing->periods[seat] ? pacing->beats[seat] : 0,
        owed ? pacing->since[seat] : 0, has_bit(pacing->by_frames, seat),
        has_bit(pacing->always, seat),  owed};
}

void bosk_set_pacing(struct roster *roster, uint32_t index, struct tree_pacing given) {
    struct page_summary *summary = &roster->pages.items[index / PAGE_SEATS];
    struct pacing *pacing = summary->pacing;
    const uint32_t seat = index % PAGE_SEATS;
    if (!pacing)
        return;
    pacing->periods[seat] = given.period;
    pacing->beats[seat] = given.beat;
    if (given.owed) /* Otherwise a turn in progress may still need it. */
        pacing->since[seat] = given.since;
    set_bit(pacing->paced, seat, given.period > 0);
    set_bit(pacing->by_frames, seat, given.by_frames);
    set_bit(pacing->always, seat, given.always);
    set_bit(pacing->owed, seat, given.owed);
    summary->is_all_waiting = false;
}

void bosk_withdraw(struct roster *roster, uint32_t index, bool keeps_time) {
    struct page_summary *summary = &roster->pages.items[index / PAGE_SEATS];
    struct pacing *pacing = summary->pacing;
    if (!pacing)
        return;
    summary->ready_count -= has_bit(pacing->ready, index);
    roster->backlog -= has_bit(pacing->ready, index);
    summary->is_all_waiting = false;
    set_bit(pacing->ready, index, false);
    if (keeps_time)
        return;
    set_bit(pacing->owed, index, false);
    set_bit(pacing->measured, index, false);
}

/* The first beat after `after`. Multiples of the golden ratio spread any regular choice of indices
 * evenly over a period, and give a tree the same beats however often its pace is set. */
static int64_t next_beat(uint32_t index, int64_t period, int64_t after) {
    uint64_t fraction = (uint32_t)(index * 0x9E3779B9U);
    uint64_t whole = (uint64_t)period;
    int64_t offset = (int64_t)((whole >> 32) * fraction + ((whole & UINT32_MAX) * fraction >> 32));
    return after + period - (after + period - offset) % period;
}

static void release(struct roster *roster, struct page_summary *summary, uint32_t word,
                    uint64_t trees) {
    uint32_t count = count_bits(trees);
    summary->pacing->ready[word] &= ~trees;
    summary->pacing->owed[word] &= ~trees;
    /* A reload can put a tree back to sleep while it waits. */
    summary->page->due[word] |= trees & summary->page->awake[word];
    summary->ready_count -= count;
    summary->any_due = true;
    summary->is_all_waiting = false;
    roster->backlog -= count;
    roster->turn_count += count;
}

/* Which of these trees have a beat that is still to come. All 64 are compared, with no branch. */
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
    const struct page *page = page_of(&forest->roster, first);
    struct pacing *pacing = pacing_at(&forest->roster, first);
    const uint32_t word = word_of(first);
    const int64_t frame = (int64_t)forest->frame;
    pacing->measured[word] = pacing->owed[word] |= newly_owed;
    for (; newly_owed; newly_owed &= newly_owed - 1) {
        const uint32_t index = first + lowest_bit(newly_owed);
        const uint32_t seat = index % PAGE_SEATS;
        pacing->since[seat] = clock_at(page->seats[seat].tree, before);
        if (has_bit(pacing->paced, seat))
            pacing->beats[seat] = next_beat(index, pacing->periods[seat],
                                            has_bit(pacing->by_frames, seat) ? frame - 1 : before);
    }
    const int64_t *beats = &pacing->beats[first % PAGE_SEATS];
    const uint64_t paced = page->awake[word] & pacing->paced[word];
    return page->awake[word] ^ find_early(beats, paced & pacing->by_frames[word], frame) ^
           find_early(beats, paced & ~pacing->by_frames[word], forest->now);
}

static void pace_page(bosk_forest *forest, uint32_t page, bosk_time before, bool budgeted) {
    struct roster *roster = &forest->roster;
    struct page_summary *summary = &roster->pages.items[page];
    struct pacing *pacing = summary->pacing;
    roster->backlog -= summary->ready_count;
    summary->ready_count = 0;
    for (uint32_t word = 0; word < PAGE_WORDS; word++) {
        uint64_t may_wait = pacing->paced[word] | (budgeted ? ~pacing->always[word] : 0);
        uint64_t newly_owed = summary->page->awake[word] & may_wait & ~pacing->owed[word];
        uint64_t ready = find_ready(forest, page * PAGE_SEATS + word * 64, newly_owed, before);
        pacing->ready[word] = ready;
        summary->ready_count += count_bits(ready);
        roster->backlog += count_bits(ready);
        if (!budgeted || ready & pacing->always[word])
            release(roster, summary, word, budgeted ? ready & pacing->always[word] : ready);
    }
    summary->is_all_waiting = summary->ready_count == summary->awake_count;
}

void bosk_pace_frame(bosk_forest *forest, bosk_time before, bool budgeted) {
    for (uint32_t page = 0; page < forest->roster.pages.count; page++) {
        const struct page_summary *summary = &forest->roster.pages.items[page];
        /* In a long backlog most pages are as the last frame left them. */
        bool is_unchanged = summary->is_all_waiting && summary->ready_count == summary->awake_count;
        bool is_idle = summary->awake_count == 0 && summary->ready_count == 0;
        if (summary->pacing && !is_idle && !(budgeted && is_unchanged))
            pace_page(forest, page, before, budgeted);
    }
}

uint32_t bosk_release_slice(struct roster *roster, uint32_t most) {
    uint32_t left = most;
    /* A slice does not go round the end, so that its trees run in order of index. */
    while (left > 0 && (left == most || roster->resume < roster->seat_count)) {
        const uint32_t index = roster->resume < roster->seat_count ? roster->resume : 0;
        struct page_summary *summary = &roster->pages.items[index / PAGE_SEATS];
        if (summary->ready_count == 0) {
            roster->resume = (index | (PAGE_SEATS - 1)) + 1;
            continue;
        }
        const uint64_t ready = summary->pacing->ready[word_of(index)] & ~(bit_of(index) - 1);
        uint64_t rest = ready;
        roster->cursor = left == most ? index / 64 : roster->cursor;
        roster->cursor_end = index / 64 + 1;
        for (roster->resume = (index | 63) + 1; rest && left > 0; rest &= rest - 1)
            if (--left == 0)
                roster->resume = index / 64 * 64 + lowest_bit(rest) + 1;
        release(roster, summary, word_of(index), ready & ~rest);
    }
    return most - left;
}

/* What the host sets */

static bosk_status set_period(bosk_forest *forest, bosk_tree tree, int64_t period, bool by_frames) {
    struct roster *roster = &forest->roster;
    const struct tree *found = bosk_find_tree(forest, tree);
    if (!found)
        return BOSK_STALE;
    if (period > 0 && !bosk_need_pacing(&forest->environment, roster, found->index / PAGE_SEATS))
        return BOSK_OUT_OF_MEMORY;
    struct tree_pacing pacing = bosk_pacing_of(roster, found->index);
    int64_t now = by_frames ? (int64_t)forest->frame : forest->now;
    int64_t beat = period > 0 ? next_beat(found->index, period, now) : 0;
    /* A turn that is owed never moves further off, or a pace that kept changing could starve it. */
    if (pacing.period == 0 || pacing.by_frames != by_frames)
        pacing.beat = 0;
    else if (beat < pacing.beat)
        pacing.beat = beat;
    pacing.period = period;
    pacing.by_frames = by_frames && period > 0;
    bosk_set_pacing(roster, found->index, pacing);
    return BOSK_OK;
}

static bosk_status run_every_later(bosk_forest *forest, const struct errand *errand) {
    return bosk_run_every(forest, errand->subject, errand->detail);
}

bosk_status bosk_run_every(bosk_forest *forest, bosk_tree tree, uint32_t frames) {
    if (frames == 0)
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "a tree can run every 1 or more frames, not every 0");
    if (is_view(forest))
        return bosk_put_off(forest, (struct errand){run_every_later, tree, .detail = frames});
    return set_period(forest, tree, frames > 1 ? frames : 0, true);
}

static bosk_status run_at_interval_later(bosk_forest *forest, const struct errand *errand) {
    return bosk_run_at_interval(forest, errand->subject, errand->value.number);
}

bosk_status bosk_run_at_interval(bosk_forest *forest, bosk_tree tree, double seconds) {
    if (!(seconds >= 0))
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "an interval must be 0 or more seconds, not %s",
                         bosk_print_number(seconds).bytes);
    if (is_view(forest))
        return bosk_put_off(
            forest, (struct errand){run_at_interval_later, tree, .value = bosk_number(seconds)});
    return set_period(forest, tree, bosk_duration(seconds), false);
}

static bosk_status set_always_running_later(bosk_forest *forest, const struct errand *errand) {
    return bosk_set_always_running(forest, errand->subject, errand->detail);
}

bosk_status bosk_set_always_running(bosk_forest *forest, bosk_tree tree, uint32_t always) {
    struct roster *roster = &forest->roster;
    if (is_view(forest))
        return bosk_put_off(forest,
                            (struct errand){set_always_running_later, tree, .detail = always});
    const struct tree *found = bosk_find_tree(forest, tree);
    if (!found)
        return BOSK_STALE;
    if (always && !bosk_need_pacing(&forest->environment, roster, found->index / PAGE_SEATS))
        return BOSK_OUT_OF_MEMORY;
    struct tree_pacing pacing = bosk_pacing_of(roster, found->index);
    pacing.always = always != 0;
    bosk_set_pacing(roster, found->index, pacing);
    return BOSK_OK;
}

bosk_status bosk_get_pace(bosk_forest *forest, bosk_tree tree, bosk_pace *pace) {
    const struct tree *found = bosk_find_tree(forest, tree);
    if (!found)
        return bosk_refuse_tree(forest, tree);
    const struct tree_pacing pacing = bosk_pacing_of(&forest->roster, found->index);
    *pace = (bosk_pace){
        .interval = pacing.by_frames ? 0 : (double)pacing.period / (double)BOSK_SECOND,
        .time_scale = time_scale_of(found),
        .every = pacing.by_frames ? (uint32_t)pacing.period : 1,
        .always_running = pacing.always,
    };
    return BOSK_OK;
}
