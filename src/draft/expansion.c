/* Counts the nodes that a draft's trees would have with their subtrees written out, without doing
 * that. */
#include "base/map.h"
#include "draft/draft_data.h"

struct node_counter {
    bosk_draft *top;
    struct arena arena;
    struct map counts; /* Maps the address of each tree's root to its count of nodes. */
};

/* The compiler stops at the limits, at a cycle and at what is missing, and so does the count. */
static uint32_t count_tree(struct node_counter *counter, struct draft_tree tree, uint32_t depth) {
    const uint64_t address = node_address(tree.draft, tree.root);
    uint32_t *count = bosk_map_find(&counter->counts, address);
    if (count || depth > BOSK_MAX_DEPTH)
        return count ? *count : 0;
    count = bosk_arena_take(&counter->arena, sizeof *count);
    if (!count || !bosk_map_put(counter->arena.environment, &counter->counts, address, count))
        return 0;
    uint32_t sum = 0;
    for (bosk_draft_node node = tree.root; node && sum < BOSK_MAX_NODES;
         node = next_in_tree(tree.draft, node)) {
        struct draft_tree callee;
        bosk_status status = bosk_draft_find_callee(counter->top, tree.draft, node, &callee);
        sum += 1 + (status == BOSK_OK && callee.draft ? count_tree(counter, callee, depth + 1) : 0);
    }
    return *count = sum < BOSK_MAX_NODES ? sum : BOSK_MAX_NODES;
}

uint64_t bosk_draft_count_written_out(bosk_draft *draft) {
    struct node_counter counter = {draft, {draft->arena.environment}};
    uint64_t total = 0;
    for (bosk_draft_node node = 1; node <= draft->nodes.count; node++)
        if (!draft_node(draft, node)->parent)
            total += count_tree(&counter, (struct draft_tree){draft, node}, 0);
    bosk_map_free(counter.arena.environment, &counter.counts);
    bosk_arena_free(&counter.arena);
    return total;
}
