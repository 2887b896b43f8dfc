#include "runtime/roster.h"

void bosk_clear_page(struct page_summary *summary) {
    struct page *page = memset(summary->page, 0, sizeof *page);
    for (uint32_t seat = 0; seat < PAGE_SEATS; seat++)
        page->alarms[seat] = BOSK_NEVER;
    for (uint32_t group = 0; group < PAGE_GROUPS; group++)
        page->group_alarms[group] = BOSK_NEVER;
    *summary = (struct page_summary){page, BOSK_NEVER, summary->pacing};
}

bool bosk_need_page(struct environment *environment, struct roster *roster, uint32_t page) {
    while (roster->pages.count <= page) {
        struct page_summary summary = {0};
        if (RESERVE(environment, roster->pages, roster->pages.count + 1))
            summary.page = bosk_allocate(environment, sizeof *summary.page);
        if (!summary.page)
            return false;
        bosk_clear_page(&summary);
        roster->pages.items[roster->pages.count++] = summary;
    }
    return true;
}

bosk_status bosk_roster_add(struct environment *environment, struct roster *roster,
                            struct tree *tree) {
    uint32_t index = roster->seat_count;
    if (roster->tree_count < roster->seat_count) {
        index = roster->first_free;
        roster->first_free = page_of(roster, index)->seats[index % PAGE_SEATS].next_free;
    } else if (index == BOSK_MAX_TREES) {
        return bosk_fail(environment, BOSK_OVER_LIMIT, "a forest holds at most %u trees", index);
    } else if (index % PAGE_SEATS == 0 &&
               !bosk_need_page(environment, roster, index / PAGE_SEATS)) {
        return BOSK_OUT_OF_MEMORY;
    } else {
        roster->seat_count++;
    }
    struct page *page = page_of(roster, index);
    page->seats[index % PAGE_SEATS].tree = tree;
    page->generations[index % PAGE_SEATS]++;
    roster->tree_count++;
    tree->index = index;
    return BOSK_OK;
}

void bosk_roster_remove(struct roster *roster, uint32_t index) {
    bosk_roster_rest(roster, index, BOSK_NEVER);
    struct page *page = page_of(roster, index);
    page->seats[index % PAGE_SEATS].next_free = roster->first_free;
    page->generations[index % PAGE_SEATS]++;
    roster->first_free = index;
    roster->tree_count--;
}

void bosk_roster_free(struct environment *environment, struct roster *roster) {
    for (uint32_t i = 0; i < roster->pages.count; i++) {
        bosk_release(environment, roster->pages.items[i].page);
        bosk_release(environment, roster->pages.items[i].pacing);
    }
    bosk_release(environment, roster->pages.items);
}

static bosk_time earlier(bosk_time left, bosk_time right) {
    return left < right ? left : right;
}

static void wake_seat(struct page_summary *summary, uint32_t seat) {
    uint64_t *awake = &summary->page->awake[word_of(seat)];
    summary->awake_count += !(*awake & bit_of(seat));
    *awake |= bit_of(seat);
    summary->page->alarms[seat] = BOSK_NEVER;
}

void bosk_roster_wake(struct roster *roster, uint32_t index) {
    wake_seat(&roster->pages.items[index / PAGE_SEATS], index % PAGE_SEATS);
}

void bosk_roster_rest(struct roster *roster, uint32_t index, bosk_time alarm) {
    struct page_summary *summary = &roster->pages.items[index / PAGE_SEATS];
    struct page *page = summary->page;
    uint32_t seat = index % PAGE_SEATS;
    summary->awake_count -= is_awake(roster, index);
    page->awake[word_of(seat)] &= ~bit_of(seat);
    clear_due(roster, index);
    page->alarms[seat] = alarm;
    bosk_time *group_alarm = &page->group_alarms[seat / GROUP_SEATS];
    *group_alarm = earlier(*group_alarm, alarm);
    summary->alarm = earlier(summary->alarm, alarm);
}

/* A bit for each alarm that has rung; `rest` gets the earliest of the others. Which ones ring
 * cannot be predicted, so this does not branch on them. */
static inline uint32_t find_rung(const bosk_time *alarms, uint32_t count, bosk_time now,
                                 bosk_time *rest) {
    uint32_t rung = 0;
    uint64_t nearest = (uint64_t)(BOSK_NEVER - now - 1);
    for (uint32_t i = count; i-- > 0;) {
        uint64_t ahead = (uint64_t)(alarms[i] - now - 1); /* Wraps to huge if it has rung. */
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
        uint32_t first = group * GROUP_SEATS;
        bosk_time *group_alarm = &page->group_alarms[group];
        uint32_t rung = find_rung(&page->alarms[first], GROUP_SEATS, now, group_alarm);
        for (; rung; rung &= rung - 1)
            wake_seat(summary, first + lowest_bit(rung));
        summary->alarm = earlier(summary->alarm, *group_alarm);
    }
}

void bosk_roster_begin_frame(struct roster *roster, bosk_time now) {
    roster->cursor = roster->turn_count = 0;
    roster->cursor_end = (roster->seat_count + 63) / 64;
    for (uint32_t i = 0; i < roster->pages.count; i++) {
        struct page_summary *summary = &roster->pages.items[i];
        if (summary->alarm <= now)
            ring_alarms(summary, now);
        summary->any_due = summary->awake_count > 0 && !summary->pacing;
        if (!summary->any_due)
            continue;
        roster->turn_count += summary->awake_count;
        memcpy(summary->page->due, summary->page->awake, sizeof summary->page->due);
    }
}

/* Fetches the blocks of a page's due trees, or what their user pointers lead to. */
static ALWAYS_INLINE void fetch_page(const struct roster *roster, uint32_t index, bool users) {
    if (index >= roster->pages.count)
        return;
    const struct page_summary *summary = &roster->pages.items[index];
    if (!summary->any_due || summary->awake_count > PAGE_SEATS / 4)
        return; /* The processor sees a dense run coming by itself. */
    for (uint32_t word = 0; word < PAGE_WORDS; word++) {
        for (uint64_t due = summary->page->due[word]; due; due &= due - 1) {
            const struct tree *tree = summary->page->seats[word * 64 + lowest_bit(due)].tree;
            PREFETCH(users ? tree->user : tree);
            PREFETCH(tree->skip_marks);
        }
    }
}

NOINLINE void bosk_roster_look_ahead(const struct roster *roster) {
    fetch_page(roster, roster->cursor / PAGE_WORDS + 2, false);
    fetch_page(roster, roster->cursor / PAGE_WORDS + 1, true);
}

struct tree *bosk_roster_next_due(const struct roster *roster, uint32_t from) {
    while (from / 64 < roster->cursor_end) {
        const struct page_summary *summary = &roster->pages.items[from / PAGE_SEATS];
        if (!summary->any_due) {
            from += PAGE_SEATS - from % PAGE_SEATS;
            continue;
        }
        uint64_t due = summary->page->due[word_of(from)] >> from % 64;
        if (due)
            return summary->page->seats[from % PAGE_SEATS + lowest_bit(due)].tree;
        from += 64 - from % 64;
    }
    return NULL;
}
