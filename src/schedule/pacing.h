/* Decides which of the awake trees get a turn in this frame, if not all do.
 *
 * An awake tree is *owed* a turn. It is *ready* for it at once, or if it is paced, when its beat
 * comes. Ready trees are then *released* to the tree table's due set: all together, or under a
 * budget a slice at a time. So the loop that gives turns knows nothing of any of this. */
#ifndef BOSK_SCHEDULE_PACING_H
#define BOSK_SCHEDULE_PACING_H

#include "schedule/table.h"

/* The pacing of one page of the tree table, with a bit or an item for each tree. A page has it from
 * when any of its trees is paced, or the forest is first given a budget. */
struct pacing {
    uint64_t paced[PAGE_WORDS]; /* The tree has a period. */
    /* The tree's period and beat count frames, not the forest's time. */
    uint64_t by_frames[PAGE_WORDS];
    uint64_t always[PAGE_WORDS]; /* No budget makes the tree wait. */
    /* The tree is owed a turn. The bit stays clear if its turns are never put off. */
    uint64_t owed[PAGE_WORDS];
    uint64_t ready[PAGE_WORDS]; /* The tree's turn has come, and it waits to be released. */
    /* The tree was owed when this frame began, so `since` tells its delta. */
    uint64_t measured[PAGE_WORDS];
    int64_t periods[PAGE_TREES]; /* A paced tree's period, in frames or in time. */
    int64_t beats[PAGE_TREES];   /* When a tree that is paced and owed becomes ready. */
    bosk_time since[PAGE_TREES]; /* The tree's clock when it came to be owed. */
};

/* All that pacing knows of one tree between frames. All zeroes is a tree that it leaves alone. */
struct tree_pacing {
    int64_t period;  /* The period is 0 for a tree that runs in every frame. */
    int64_t beat;    /* The beat is 0 unless the tree has a period and is owed. */
    bosk_time since; /* The tree's clock when it came to be owed, or 0 if it is not owed. */
    bool by_frames, always, owed;
};

/* Returns the first beat after `after` of a tree with this index and period. */
int64_t bosk_next_beat(uint32_t index, int64_t period, int64_t after);

struct tree_pacing bosk_pacing_of(const struct tree_table *table, uint32_t index);
/* Gives a page its pacing if it has none. */
bool bosk_need_pacing(struct environment *environment, struct tree_table *table, uint32_t page);
/* Sets a tree's pacing. It does nothing if the tree's page has no pacing. */
void bosk_set_pacing(struct tree_table *table, uint32_t index, struct tree_pacing given);

/* Takes a tree out of this frame, after a command has changed its state. Unless `keeps_time` is
 * set, as for a pause or a resume, the time that it has waited does not count towards its next
 * delta. */
void bosk_withdraw(struct tree_table *table, uint32_t index, bool keeps_time);

/* Finds the trees that are ready in a frame that began at `before`, by the forest's clock. Without
 * a budget it releases them all, and with one those that are always running. */
void bosk_pace_frame(bosk_forest *forest, bosk_time before, bool budgeted);

/* Releases up to this many ready trees, from where the last slice ended, and says how many. There
 * must be a backlog. */
uint32_t bosk_release_slice(struct tree_table *table, uint32_t most);

static inline bool has_bit(const uint64_t *words, uint32_t index) {
    return words[word_of(index)] & bit_of(index);
}

static inline struct pacing *pacing_at(const struct tree_table *table, uint32_t index) {
    return table->pages.items[index / PAGE_TREES].pacing;
}

#endif
