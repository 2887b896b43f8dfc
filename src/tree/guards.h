/* Reads a tree's verdicts, and tells from its position which guards keep watch. */
#ifndef BOSK_TREE_GUARDS_H
#define BOSK_TREE_GUARDS_H

#include "base/duration.h"
#include "tree/extras.h"

/* Returns whether the branch that runs a node is at rest between index `first` and the node's
 * end. */
static inline bool rests_in(const struct tree *tree, const struct node *node, uint32_t first) {
    const struct step *position = branch_at(tree, node->branch)->position;
    return position && position->call.node >= first && position->call.node < node->end;
}

static inline bool rests_in_reach(const struct tree *tree, const struct guard *guard) {
    const struct step *position = branch_at(tree, guard->branch)->position;
    return position && position->call.node >= guard->watch_first &&
           position->call.node < guard->watch_end;
}

/* Returns whether a guard has a verdict, and the tree rests where a change in it could matter. */
static inline bool keeps_watch(const struct tree *tree, const struct guard *guard) {
    return *verdict_in(tree, guard) != VERDICT_NONE && rests_in_reach(tree, guard);
}

/* Returns the verdict that a guard gets from its test's answer. An error shuts it. */
static inline uint8_t verdict_for(const struct guard *guard, bosk_answer answer) {
    const bool opens = answer <= BOSK_SUCCESS && (answer == BOSK_SUCCESS) != guard->inverted;
    return opens ? VERDICT_OPEN : VERDICT_SHUT;
}

/* A tree's verdicts lie in a row of whole words, so that eight can be handled at once. A set of the
 * first eight guards is such a word too, with 1 in the byte of each member. */
#define EACH_BYTE UINT64_C(0x0101010101010101)

static inline uint8_t *verdicts_of(const struct tree *tree) {
    return state_at(tree, tree->blueprint->verdicts);
}

static inline uint64_t load_verdicts(const uint8_t *verdicts) {
    uint64_t word;
    memcpy(&word, verdicts, sizeof word);
    return word;
}

static inline void store_verdicts(uint8_t *verdicts, uint64_t word) {
    memcpy(verdicts, &word, sizeof word);
}

static inline uint64_t set_of_guard(uint32_t index) {
    uint8_t bytes[8] = {0};
    bytes[index] = 1;
    return load_verdicts(bytes);
}

/* Returns the index of the first dirty guard from this one on, or one that is past the last. */
static inline uint32_t next_dirty_guard(const struct tree *tree, uint32_t from) {
    const uint8_t *verdicts = verdicts_of(tree);
    const uint32_t count = tree->blueprint->guard_count;
    for (; from < count; from++) {
        while (from % 8 == 0 && from + 8 < count &&
               !(load_verdicts(verdicts + from) & EACH_BYTE * VERDICT_DIRTY))
            from += 8;
        if (verdicts[from] & VERDICT_DIRTY)
            break;
    }
    return from;
}

/* Returns a child's place, from 1, in the order in which its selector has tried them; or 0. */
static inline uint32_t rank_of(const struct tree *tree, const struct node *child) {
    const struct node *selector = child->parent;
    const struct traits *traits = &selector->type->traits;
    return traits->rank_of ? traits->rank_of(state_at(tree, selector->run_state), child->position)
                           : child->position + 1;
}

static inline bool rests_in_body(const struct tree *tree, const struct guard *guard) {
    return rests_in(tree, guard->node, guard->body->index);
}

/* Returns whether a guard waits for a shut gate above it. Its test is then not made, as it may
 * count on that gate's: `distance(me, foe)` under `foe`. */
static inline bool waits_for_gate(const struct tree *tree, const struct guard *guard) {
    if (LIKELY(!guard->outer) || (guard->aborts & ABORTS_SELF && rests_in_body(tree, guard)))
        return false;
    for (bool is_in_row = true; guard->outer; guard = guard->outer) {
        is_in_row &= guard->is_in_row;
        if (!is_in_row && rests_in_body(tree, guard->outer))
            return false;
        if (*verdict_in(tree, guard->outer) & VERDICT_SHUT)
            return true;
    }
    return false;
}

/* Returns when a guard that has just been tested is next to be polled. */
static inline bosk_time poll_after(const struct tree *tree, const struct guard *guard,
                                   bosk_time now) {
    const bosk_time next = now + guard->interval;
    return UNLIKELY(guard->sees_expiry) ? earlier(next, next_expiry(tree, now)) : next;
}

/* A cooldown is polled just once, at the moment when it ends. */
static inline bool polls(const struct tree *tree, const struct guard *guard) {
    return guard->interval != BOSK_NEVER && keeps_watch(tree, guard) &&
           !(guard->is_cooldown && *verdict_in(tree, guard) & VERDICT_OPEN) &&
           !waits_for_gate(tree, guard);
}

#endif
