/* The tree table knows every live tree by index, and decides which of them get a turn.
 *
 * A playing tree is either awake, with a bit set, or asleep, with an alarm. Alarms sit in a tree of
 * minimums, so a frame looks only where one has rung, and setting or cancelling one takes constant
 * time. Turns go by index, so their order can be told from the trees alone. */
#ifndef BOSK_SCHEDULE_TABLE_H
#define BOSK_SCHEDULE_TABLE_H

#include "tree/tree.h"

enum {
    PAGE_TREES = 512,
    PAGE_WORDS = PAGE_TREES / 64,
    GROUP_TREES = 16,
    PAGE_GROUPS = PAGE_TREES / GROUP_TREES,
    CACHED_PAGES = 128 /* A crowd of up to so many pages stays in the processor's caches. */
};

struct page {
    uint64_t awake[PAGE_WORDS];
    /* The trees that were awake when this frame began, and still wait for their turn. */
    uint64_t due[PAGE_WORDS];
    union table_entry {
        struct tree *tree;
        uint32_t next_free;
    } entries[PAGE_TREES];
    uint32_t generations[PAGE_TREES]; /* A generation is odd while the index holds a tree. */
    /* No alarm in a group of trees is earlier than the group's. */
    bosk_time group_alarms[PAGE_GROUPS];
    bosk_time alarms[PAGE_TREES]; /* When each sleeping tree wakes, by the forest's clock. */
};

/* Summaries are kept apart from the pages, so that passing over a sleeping page touches none of its
 * memory. */
struct page_summary {
    struct page *page;
    /* No alarm in the page is earlier than this. A cancelled alarm may leave it early. */
    bosk_time alarm;
    struct pacing *pacing; /* The page's pacing, or NULL if it needs none: see pacing.h. */
    uint32_t awake_count;
    uint32_t ready_count;
    bool any_due;
    /* Pacing found all the page's awake trees ready, and has released none since. */
    bool is_all_waiting;
};

struct tree_table {
    ARRAY(struct page_summary) pages;
    uint32_t index_count; /* How many indices have ever been used. */
    uint32_t tree_count;
    /* The first free index. It is valid only while tree_count is below index_count. */
    uint32_t first_free;
    uint32_t cursor;     /* No tree is due before this word of `due`, counting through all pages. */
    uint32_t cursor_end; /* No tree is due from this word of `due` on. */
    uint32_t turn_count; /* How many trees have been due in this frame. */
    uint32_t backlog;    /* How many trees are ready, and not yet released. */
    uint32_t resume;     /* The index at which the next slice starts. */
    bool has_pacing;     /* Some page has pacing. */
};

/* Gives the tree table this page and those before it. Pages past its last index do no harm. */
bool bosk_need_page(struct environment *environment, struct tree_table *table, uint32_t page);
/* Makes a page as good as new, but for its pacing. */
void bosk_clear_page(struct page_summary *summary);

/* Gives the tree an index. It is neither awake nor asleep yet. */
bosk_status bosk_table_add(struct environment *environment, struct tree_table *table,
                           struct tree *tree);
void bosk_table_remove(struct tree_table *table, uint32_t index);
void bosk_tree_table_free(struct environment *environment, struct tree_table *table);

/* Wakes a tree, which gets a turn in each frame from the next one on. */
void bosk_table_wake(struct tree_table *table, uint32_t index);

/* Puts a tree to sleep. It gets no turn, even in this frame, until the first frame at or after
 * `alarm`. */
void bosk_table_sleep(struct tree_table *table, uint32_t index, bosk_time alarm);

/* Wakes the trees whose alarm has rung, and makes all that are awake due, unless their page has
 * pacing. */
void bosk_table_begin_frame(struct tree_table *table, bosk_time now);

/* In a crowd that outgrows the caches, a tree that wakes is cold. This starts to fetch the due
 * trees of the pages after the cursor's. */
void bosk_prefetch_due(const struct tree_table *table);

/* Returns the first tree from index `from` on that is due, or NULL. */
struct tree *bosk_next_due(const struct tree_table *table, uint32_t from);

static inline struct page *page_of(const struct tree_table *table, uint32_t index) {
    return table->pages.items[index / PAGE_TREES].page;
}

static inline uint32_t word_of(uint32_t index) {
    return index % PAGE_TREES / 64;
}

static inline uint64_t bit_of(uint32_t index) {
    return UINT64_C(1) << index % 64;
}

static inline uint32_t generation_of(const struct tree_table *table, uint32_t index) {
    return page_of(table, index)->generations[index % PAGE_TREES];
}

static inline struct tree *live_tree(const struct tree_table *table, uint32_t index) {
    return page_of(table, index)->entries[index % PAGE_TREES].tree;
}

/* Records that a live tree has moved to this block. */
static inline void set_block(const struct tree_table *table, struct tree *tree) {
    page_of(table, tree->index)->entries[tree->index % PAGE_TREES].tree = tree;
}

/* Returns the tree with this index, or NULL. */
static inline struct tree *tree_at(const struct tree_table *table, uint32_t index) {
    bool live = index < table->index_count && generation_of(table, index) % 2 == 1;
    return live ? live_tree(table, index) : NULL;
}

static inline bosk_tree handle_of(const struct tree_table *table, const struct tree *tree) {
    return (uint64_t)generation_of(table, tree->index) << 32 | tree->index;
}

/* Returns the tree with this handle, or NULL. */
static inline struct tree *tree_with(const struct tree_table *table, bosk_tree handle) {
    uint32_t index = (uint32_t)handle;
    uint32_t generation = (uint32_t)(handle >> 32);
    bool live = index < table->index_count && generation % 2 == 1 &&
                generation_of(table, index) == generation;
    return live ? live_tree(table, index) : NULL;
}

static inline bool is_awake(const struct tree_table *table, uint32_t index) {
    return page_of(table, index)->awake[word_of(index)] & bit_of(index);
}

static inline void clear_due(const struct tree_table *table, uint32_t index) {
    page_of(table, index)->due[word_of(index)] &= ~bit_of(index);
}

#endif
