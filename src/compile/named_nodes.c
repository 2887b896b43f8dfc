/* Finds the node that a `reset_node` names. A name reaches no further than its own tree, so each
 * use of a subtree resets its own node. */
#include "base/hash.h"
#include "compile/compiler.h"

/* The nodes that can be reset and have one id or name in one use of a tree. */
struct namesakes {
    const struct node *first;
    bool are_several;
};

enum label {
    BY_ID,
    BY_NAME
};

static const char *label_of(const struct node *node, enum label label) {
    return label == BY_ID ? node->facts->id : node->facts->name;
}

static uint64_t key_for(const struct node *node, enum label label, const char *name) {
    return bosk_mix_string(mix(node->use ? node->use->index : 0, label), name) | 1;
}

static bool add_label(struct compiler *compiler, struct map *labels, const struct node *node,
                      enum label label) {
    const uint64_t key = key_for(node, label, label_of(node, label));
    struct namesakes *found = bosk_map_find(labels, key);
    if (found) {
        found->are_several = true;
        return true;
    }
    found = bosk_arena_take(&compiler->scratch, sizeof *found);
    if (found)
        found->first = node;
    return found && bosk_map_put(compiler->environment, labels, key, found);
}

static bool list_labels(struct compiler *compiler, struct map *labels) {
    const struct blueprint *blueprint = compiler->blueprint;
    for (const struct node *node = blueprint->nodes;
         node < blueprint->nodes + blueprint->node_count; node++)
        for (enum label label = BY_ID; node->type->traits.can_be_reset && label <= BY_NAME; label++)
            if (*label_of(node, label) && !add_label(compiler, labels, node, label))
                return false;
    return bosk_map_prepare(compiler->environment, labels);
}

static bosk_status refuse(struct compiler *compiler, const struct node *node, bool are_several) {
    const struct blueprint *blueprint = compiler->blueprint;
    const char *param = node->type->def.params->name;
    struct suggestion suggestion = {.wanted = node->constants->string};
    const bool guesses = !are_several && bosk_may_guess(compiler, blueprint->node_count);
    for (uint32_t i = 0; guesses && i < blueprint->node_count; i++) {
        const struct node *other = &blueprint->nodes[i];
        if (other->type->traits.can_be_reset && other->use == node->use)
            bosk_consider_name(&suggestion, label_of(other, *other->facts->id ? BY_ID : BY_NAME));
    }
    struct problem problem;
    clear_problem(&problem);
    if (are_several)
        bosk_append(&problem.text, "several nodes are called %s; give the one that is meant an id",
                    QUOTE(suggestion.wanted));
    else
        bosk_append(&problem.text, "this tree has no cooldown, limit or once called %s%s",
                    QUOTE(suggestion.wanted), suggestion.phrase);
    return bosk_refuse_param(compiler, node, param,
                             param_named(line_of(compiler, node)->origin->params, param), &problem);
}

static bosk_status link_name(struct compiler *compiler, const struct map *labels,
                             struct node *node) {
    const char *name = node->constants->string;
    const struct namesakes *found = bosk_map_find(labels, key_for(node, BY_ID, name));
    found = found ? found : bosk_map_find(labels, key_for(node, BY_NAME, name));
    if (!found || found->are_several)
        return refuse(compiler, node, found != NULL);
    const size_t size = node->type->def.param_count * sizeof *node->constants;
    bosk_value *constants = bosk_arena_take(&compiler->blueprint->arena, size);
    if (!constants)
        return BOSK_OUT_OF_MEMORY;
    node->constants = memcpy(constants, node->constants, size);
    *constants = bosk_integer(found->first->index);
    return BOSK_OK;
}

bosk_status bosk_find_named_nodes(struct compiler *compiler) {
    struct blueprint *blueprint = compiler->blueprint;
    struct map labels = {0};
    bosk_status status = BOSK_OK;
    for (uint32_t i = 0; i < blueprint->node_count && status == BOSK_OK; i++) {
        struct node *node = &blueprint->nodes[i];
        if (!node->type->traits.names_node || node->constants->type != BOSK_STRING)
            continue;
        status = labels.entries || list_labels(compiler, &labels)
                     ? link_name(compiler, &labels, node)
                     : BOSK_OUT_OF_MEMORY;
    }
    bosk_map_free(compiler->environment, &labels);
    return status;
}
