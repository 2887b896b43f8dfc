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

void bosk_forget(struct tree *tree, const struct node *node, bool own_mark_too) {
    for (uint32_t bit = node->index - own_mark_too;
         tree->flags & TREE_MARKED && bit < node->end - 1; bit++) {
        bool whole_byte = bit % 8 == 0 && bit + 8 < node->end;
        tree->skip_marks[bit / 8] &= (uint8_t)(whole_byte ? 0 : ~(1 << bit % 8));
        bit += whole_byte ? 7 : 0;
    }
    if (tree->flags & TREE_HAS_VERDICTS && node->first_guard < node->end_guard)
        memset(state_at(tree, tree->blueprint->guards[node->first_guard].verdict), VERDICT_NONE,
               node->end_guard - node->first_guard);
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
