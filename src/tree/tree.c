/* Changes to a tree's block that call no hook. */
#include "tree/tree.h"

void bosk_renew_block(struct tree *tree, const struct blueprint *blueprint) {
    /* Cells keep their storage, so that a pooled block is as warm as it was left. */
    memset(tree, 0, blueprint->cells_start);
    memset(state_at(tree, blueprint->cells_end), 0, blueprint->tree_size - blueprint->cells_end);
    tree->blueprint = blueprint;
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        if (has_own_cell(slot))
            renew_cell(own_cell(tree, slot), slot->first_value);
        if (scope_of(slot->key) == SCOPE_BOARD)
            link_of(tree, slot)->entry = NULL;
    }
}

static NOINLINE void clear_marks(struct tree *tree, uint32_t bit, uint32_t end) {
    for (; bit < end; bit = (bit | 7) + 1) {
        const uint32_t count = end - bit < 8 ? end - bit : 8;
        tree->skip_marks[bit / 8] &= (uint8_t) ~(((1U << count) - 1) << bit % 8);
    }
}

void bosk_forget(struct tree *tree, const struct node *node, bool own_mark_too) {
    if (tree->flags & TREE_MARKED)
        clear_marks(tree, node->index - own_mark_too, node->end - 1);
    const uint32_t count =
        tree->flags & TREE_HAS_VERDICTS ? node->end_guard - node->first_guard : 0;
    uint8_t *verdicts = state_at(tree, tree->blueprint->verdicts + node->first_guard);
    if (count > 2)
        memset(verdicts, VERDICT_NONE, count);
    else if (count > 0) /* Two stores are quicker than a call. */
        verdicts[0] = verdicts[count - 1] = VERDICT_NONE;
}

void bosk_rewind(struct tree *tree) {
    tree->trunk = (struct branch){.position = tree->blueprint->entry};
    drop_plan(tree);
    bosk_forget(tree, root_of(tree), false);
    tree->flags &= (uint8_t) ~(TREE_MARKED | TREE_HAS_VERDICTS);
    bosk_end_execution(tree);
}

void bosk_end_execution(struct tree *tree) {
    if (has_hook(root_of(tree)->type, BOSK_ON_EXECUTE))
        tree->alerts |= ALERT_EXECUTION;
}
