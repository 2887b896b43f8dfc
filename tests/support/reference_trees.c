/* Grows random trees for the reference interpreter, and writes them in the notation. */
#include "support/reference_trees.h"

#include <stdio.h>

enum {
    MOST_DEPTH = 4
};

static struct node *add_node(struct tree *tree, struct node *parent, enum type type,
                             uint64_t *random) {
    struct node *node = &tree->nodes[tree->node_count];
    *node = (struct node){type, tree->node_count++, parent};
    node->policy = roll(random, 4) > 0;
    node->key = (int)roll(random, KEY_COUNT);
    node->seconds = 1 + (int)roll(random, 4);
    node->times = (int)roll(random, 4);
    node->is_heard = (type == ROOT || type == PARALLEL) && roll(random, 2);
    node->interrupts_after = roll(random, 2);
    node->aborts_self = roll(random, 3);
    node->aborts_lower = roll(random, 3);
    node->cools_from_start = roll(random, 3) == 0;
    node->is_slow = type == ACTION && roll(random, 5) == 0;
    node->scores[false] = (int)roll(random, 4);
    node->scores[true] = (int)roll(random, 6);
    if (parent) {
        node->place = parent->child_count++;
        parent->children[node->place] = node;
    }
    return node;
}

static void add_transition(struct tree *tree, struct node *machine, uint64_t *random) {
    struct node *node = add_node(tree, machine, TRANSITION, random);
    node->trigger = roll(random, 3) ? roll(random, WHEN_KEY + 1) : WHEN_KEY;
    node->from = roll(random, 2) ? roll(random, machine->state_count) : BOSK_NONE;
    node->to = roll(random, machine->state_count);
    node->reenters = node->from == node->to || roll(random, 3) == 0;
    if (node->trigger == WHEN_KEY)
        add_node(tree, node, KEY_TEST, random);
}

/* `types` has a bit for each type that parents may have. */
static void add_branch(struct tree *tree, struct node *parent, int depth, uint32_t types,
                       uint64_t *random) {
    static const enum type leaves[] = {ACTION, ACTION, ACTION, CONDITION, CONDITION, WAIT};
    static const enum type parents[] = {SEQUENCE,
                                        SELECTOR,
                                        SELECTOR,
                                        INVERTER,
                                        DECORATOR,
                                        REPORTER,
                                        GUARD,
                                        GUARD,
                                        TIMEOUT,
                                        REPEAT,
                                        PARALLEL,
                                        REACTIVE_SEQUENCE,
                                        REACTIVE_SELECTOR,
                                        GUARD,
                                        COOLDOWN,
                                        COOLDOWN,
                                        UTILITY,
                                        FINALLY,
                                        FINALLY,
                                        ROUND_ROBIN,
                                        REACTIVE_UTILITY,
                                        REACTIVE_UTILITY,
                                        MACHINE,
                                        MACHINE};
    if (depth == 0 || roll(random, 6) == 0 || tree->node_count > MOST_NODES - 20) {
        add_node(tree, parent, leaves[roll(random, COUNT_OF(leaves))], random);
        return;
    }
    enum type type = parents[roll(random, COUNT_OF(parents))];
    struct node *node = add_node(tree, parent, types >> type & 1 ? type : SELECTOR, random);
    if (node->type == GUARD)
        add_node(tree, node, roll(random, 3) ? KEY_TEST : CONDITION, random);
    if (node->type == MACHINE) {
        node->state_count = 1 + (roll(random, 4) > 0);
        node->has_history = roll(random, 2);
        while (node->child_count < node->state_count)
            add_branch(tree, node, depth - 1, types, random);
        while (node->child_count < MOST_CHILDREN && tree->node_count < MOST_NODES - 16)
            add_transition(tree, node, random);
        return;
    }
    bool is_composite = node->type == SEQUENCE || is_any_selector(node) ||
                        node->type == ROUND_ROBIN || node->type >= PARALLEL;
    for (uint32_t left = is_composite ? 1 + roll(random, MOST_CHILDREN)
                                      : 1 + (node->type == FINALLY);
         left > 0; left--)
        add_branch(tree, node, depth - 1, types, random);
    node->success = (int)roll(random, node->child_count + 1);
    node->first_tried = roll(random, node->child_count);
    node->failure = (int)roll(random, node->child_count + 1);
}

/* Half of the waits that come after a cooldown reset that instead. */
static void add_resets(struct tree *tree) {
    struct node *cooldown = NULL;
    for (struct node *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
        cooldown = node->type == COOLDOWN ? node : cooldown;
        if (node->type == WAIT && cooldown && node->interrupts_after) {
            node->type = RESET_NODE;
            node->cooldown = cooldown;
        }
    }
}

void grow_tree(struct tree *tree, uint64_t random) {
    tree->loops = roll(&random, 3) ? BOSK_FOREVER : 1 + roll(&random, 3);
    /* Trees of a few types take paths through the runtime that trees of all types never do. */
    uint32_t types = (uint32_t)next_random(&random) | (roll(&random, 2) ? ~0U : 0);
    int depth = 1 + (int)roll(&random, MOST_DEPTH);
    add_branch(tree, add_node(tree, NULL, ROOT, &random), depth, types, &random);
    add_resets(tree);
}

static void write_scores(FILE *out, const struct node *node) {
    fprintf(out, "{dwell:%d, bonus:%u, scores:{expr:'[", node->times, node->policy);
    for (uint32_t i = 0; i < node->child_count; i++) {
        const struct node *child = node->children[i];
        fprintf(out, "%s%c ? %d : %d", i ? ", " : "", 'a' + child->key, child->scores[true],
                child->scores[false]);
    }
    fputs("]'}}", out);
}

static void write_transition(FILE *out, const struct node *node) {
    struct node *const *states = node->parent->children;
    fprintf(out, "{to:'%u', reenter:%s", states[node->to]->index,
            node->reenters ? "true" : "false");
    if (node->from != BOSK_NONE)
        fprintf(out, ", from:'%u'", states[node->from]->index);
    if (node->trigger == AFTER_SECONDS)
        fprintf(out, ", after:%d", node->seconds);
    if (node->trigger <= ON_SUCCESS)
        fprintf(out, ", on:'%s'", bosk_answer_name((bosk_answer)node->trigger));
    fputc('}', out);
}

static void write_params(FILE *out, const struct node *node) {
    static const char *const aborts[2][2] = {{"none", "lower"}, {"self", "both"}};
    if (node->type == ACTION && node->policy == BOSK_FAILURE)
        fputs("{policy:'failure'}", out);
    if (node->type == GUARD)
        fprintf(out, "{abort:'%s'}", aborts[node->aborts_self][node->aborts_lower]);
    if (node->type == TRANSITION)
        write_transition(out, node);
    if (node->type == MACHINE && node->has_history)
        fputs("{history:true}", out);
    if (node->type == KEY_TEST)
        fprintf(out, "{if:'%c'}", 'a' + node->key);
    if (node->type == WAIT || node->type == TIMEOUT)
        fprintf(out, "{seconds:%d}", node->seconds);
    if (node->type == FINALLY)
        fprintf(out, "{timeout:%d}", node->seconds);
    if (node->type == COOLDOWN)
        fprintf(out, "{seconds:%d, after:'%s'}", node->seconds,
                node->cools_from_start ? "start" : "end");
    for (uint32_t i = 0; node->type == UTILITY && i < node->child_count; i++)
        fprintf(out, "%s%u%s", i == 0 ? "{scores:[" : ", ",
                MOST_CHILDREN - turn_of(node->children[i]), i + 1 == node->child_count ? "]}" : "");
    if (node->type == RESET_NODE)
        fprintf(out, "{node:'%u'}", node->cooldown->index);
    if (node->type == REACTIVE_UTILITY)
        write_scores(out, node);
    if (node->type == REPEAT && node->times)
        fprintf(out, "{times:%d}", node->times);
    if (node->type >= REACTIVE_SEQUENCE && node->interrupts_after)
        fputs("{interrupt:'after'}", out);
    if (node->type == PARALLEL && node->success)
        fprintf(out, node->failure ? "{success:%d, failure:%d}" : "{success:%d}", node->success,
                node->failure);
    else if (node->type == PARALLEL && node->failure)
        fprintf(out, "{failure:%d}", node->failure);
}

const char *const TYPE_NAMES[] = {"Root",
                                  "Act",
                                  "Test",
                                  "Gate",
                                  "Reporter",
                                  "sequence",
                                  "selector",
                                  "inverter",
                                  "guard",
                                  "condition",
                                  "wait",
                                  "reset_node",
                                  "repeat",
                                  "round_robin",
                                  "cooldown",
                                  "utility_selector",
                                  "transition",
                                  "timeout",
                                  "finally",
                                  "state_machine",
                                  "parallel",
                                  "reactive_utility",
                                  "reactive_sequence",
                                  "reactive_selector"};

static void write_node(FILE *out, const struct node *node) {
    fprintf(out, "%s#%u",
            node->is_heard  ? "Heard"
            : node->is_slow ? "Slow"
                            : TYPE_NAMES[node->type],
            node->index);
    write_params(out, node);
    for (uint32_t i = 0; i < node->child_count; i++) {
        fputc(i ? ' ' : '(', out);
        write_node(out, node->children[i]);
    }
    fputs(node->child_count ? ")" : "", out);
}

char *notation_of(const struct tree *tree) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fputs(tree->nodes->is_heard ? "{type:'Root'} " : "", out);
    write_node(out, tree->nodes->children[0]);
    fclose(out);
    return text;
}
