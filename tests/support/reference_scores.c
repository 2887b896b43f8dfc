/* The reference interpreter's `reactive_utility`, as docs/scores.md has it. */
#include "support/reference_walk.h"

static int score_of(const struct tree *tree, const struct node *child) {
    return child->scores[tree->keys[child->key]];
}

/* Returns the child that should run, given this much dwell; or NULL. */
static struct node *best_child(const struct tree *tree, const struct node *node, int dwell) {
    const struct run *run = &node->run;
    struct node *best = NULL;
    int to_beat = 0;
    if (run->has_chosen && run->scores[run->child] > 0) {
        best = node->children[run->child];
        to_beat = tree->now < run->chosen_at + dwell ? NEVER
                                                     : run->scores[run->child] + (int)node->policy;
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        if (!run->is_finished[i] && run->scores[i] > to_beat) {
            best = node->children[i];
            to_beat = run->scores[i];
        }
    }
    return best;
}

static int next_choice(const struct tree *tree, const struct node *node) {
    const struct run *run = &node->run;
    for (uint32_t i = 0; i < node->child_count; i++)
        if (run->scores[i] != score_of(tree, node->children[i]))
            return 0;
    return best_child(tree, node, 0)->place == run->child ? NEVER : run->chosen_at + node->times;
}

bosk_answer step_reactive_utility(struct tree *tree, struct node *node) {
    struct run *run = &node->run;
    for (bosk_answer if_none = BOSK_FAILURE;;) {
        for (uint32_t i = 0; i < node->child_count; i++) {
            run->scores[i] = score_of(tree, node->children[i]);
            run->is_finished[i] &= run->scores[i] > 0;
        }
        struct node *best = best_child(tree, node, node->times);
        if (!best)
            return if_none;
        if (!run->has_chosen || best->place != run->child) {
            run->has_chosen = close_children(tree, node, NULL);
            run->child = best->place;
            run->chosen_at = tree->now;
        }
        if (!run->has_chosen) {
            run->closing = (struct closing){CHOOSE};
            run->frame = 0;
            return walk(tree, node);
        }
        const bosk_answer answer = walk_branch(tree, best);
        if (answer == SUSPENDED)
            return rest(node, next_choice(tree, node));
        if (answer != BOSK_FAILURE && answer != BOSK_SKIPPED)
            return answer;
        run->has_chosen = false;
        run->is_finished[best->place] = true;
        run->any_failed |= answer == BOSK_FAILURE;
        if_none = run->any_failed ? BOSK_FAILURE : BOSK_SKIPPED;
    }
}

void wake_utilities(struct tree *tree, int key) {
    for (uint32_t i = 1; i < tree->node_count; i++) {
        struct node *parent = tree->nodes[i].parent;
        if (parent->type == REACTIVE_UTILITY && tree->nodes[i].key == key)
            parent->run.wakes_at = 0;
    }
}
