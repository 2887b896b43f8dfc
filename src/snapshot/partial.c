/* A type may describe only a part of its state, and keep something such as a pointer in the rest.
 * An image copies whole blocks, so this file takes that rest back out of what was installed. */
#include "catalog/catalog.h"
#include "snapshot/job.h"
#include "types/describer.h"

/* The nodes of a blueprint whose state is described only in part. */
struct partial_state {
    const struct node **nodes[2]; /* The nodes, by state_kind. */
    uint32_t counts[2];
    uint32_t lasting_size; /* The bytes in all of those nodes' lasting state. */
    uint32_t largest_size; /* The bytes in the largest one of those states. */
};

/* One call of a describer, to see which bytes it covers. */
struct coverage {
    struct describer_call call; /* The call comes first, so that it can be cast to its coverage. */
    bool *is_covered;
};

static void cover(const struct coverage *coverage, const void *field, size_t size) {
    const size_t offset = (uintptr_t)field - (uintptr_t)coverage->call.state.data;
    if (offset <= coverage->call.state.size && size <= coverage->call.state.size - offset)
        memset(coverage->is_covered + offset, true, size);
}

static void cover_field(struct describer_call *call, uint32_t type, void *field) {
    cover((struct coverage *)call, field, size_of_field(type));
}

static void cover_child_fields(struct describer_call *call, uint32_t type, void *array,
                               const void *fresh) {
    (void)fresh;
    cover((struct coverage *)call, array, size_of_field(type) * call->state.child_count);
}

/* Padding is not worth keeping. So a gap counts only if it could hold a pointer, or if the type has
 * hooks that look after its state. */
static bool has_gap(const struct node *node, const bool *is_covered, uint32_t size) {
    const uint32_t life = 1 << BOSK_ON_CONSTRUCT | 1 << BOSK_ON_DESTRUCT | 1 << BOSK_ON_LOAD;
    const uint32_t width = node->type->hooks & life ? 1 : sizeof(void *);
    for (uint32_t offset = 0; offset + width <= size; offset += width)
        if (!memchr(is_covered + offset, true, width))
            return true;
    return false;
}

static bool find_partial_nodes(bosk_forest *forest, const struct summary *summary,
                               struct partial_state *partial, enum state_kind kind) {
    struct arena scratch = {.environment = &forest->environment};
    bool has_memory = true;
    for (uint32_t i = 0; i < summary->stateful_count && has_memory; i++) {
        const struct node *node = summary->stateful_nodes[i];
        const uint32_t size = size_of_state(node, kind);
        if (!is_described(node, kind) || !bosk_is_host_type(forest, node->type->index))
            continue;
        bosk_arena_reuse(&scratch);
        struct coverage coverage = {
            {{bosk_arena_take(&scratch, size), node->constants, size, node->child_count},
             cover_field,
             cover_child_fields},
            bosk_arena_take(&scratch, size)};
        has_memory = coverage.call.state.data && coverage.is_covered;
        if (has_memory)
            describer_of(node, kind)(&coverage.call.state);
        if (!has_memory || !has_gap(node, coverage.is_covered, size))
            continue;
        partial->nodes[kind][partial->counts[kind]++] = node;
        partial->lasting_size += kind == LASTING_STATE ? size : 0;
        partial->largest_size = size > partial->largest_size ? size : partial->largest_size;
    }
    bosk_arena_free(&scratch);
    return has_memory;
}

static const struct partial_state *need_partial_state(bosk_forest *forest,
                                                      struct blueprint *blueprint) {
    if (!bosk_need_summary(forest, blueprint))
        return NULL;
    struct summary *summary = blueprint->summary;
    if (summary->partial_state)
        return summary->partial_state;
    struct partial_state *partial = bosk_arena_take(&blueprint->arena, sizeof *partial);
    for (enum state_kind kind = RUN_STATE; partial && kind <= LASTING_STATE; kind++) {
        partial->nodes[kind] = (const struct node **)bosk_arena_take(
            &blueprint->arena, summary->stateful_count * sizeof(const struct node *));
        if (!partial->nodes[kind] || !find_partial_nodes(forest, summary, partial, kind))
            return NULL;
    }
    return summary->partial_state = partial;
}

bool bosk_prepare_partial_state(struct job *job, const struct image *image) {
    struct environment *environment = &job->forest->environment;
    size_t total = 0;
    job->has_partial_state = false;
    for (uint32_t i = 0; i < image->pools.count; i++) {
        if (image->pools.items[i].tree_count == 0)
            continue;
        const struct partial_state *partial =
            need_partial_state(job->forest, job->forest->catalog->pools.items[i].blueprint);
        if (!partial || !RESERVE(environment, job->state.fields, partial->largest_size))
            return false;
        job->has_partial_state |= partial->largest_size > 0;
        total += (size_t)partial->lasting_size * image->pools.items[i].tree_count;
    }
    return RESERVE(environment, job->set_aside, total);
}

void bosk_set_partial_state_aside(struct job *job, bool of_all) {
    uint8_t *at = job->set_aside.items;
    uint32_t index = 0;
    for (const struct tree *tree;
         job->has_partial_state && (tree = next_of(job->forest, job->subject, &index));) {
        if (!of_all && !survives(job, tree))
            continue;
        const struct partial_state *partial = tree->blueprint->summary->partial_state;
        for (uint32_t i = 0; i < partial->counts[LASTING_STATE]; i++) {
            const struct node *node = partial->nodes[LASTING_STATE][i];
            memcpy(at, state_at(tree, node->lasting_state), size_of_state(node, LASTING_STATE));
            at += size_of_state(node, LASTING_STATE);
        }
    }
}

/* Keeps a state's described fields, and takes the rest from `rest`, or with NULL zeroes it. */
static void replace_rest(struct job *job, struct tree *tree, const struct node *node,
                         enum state_kind kind, const uint8_t *rest) {
    field_list *fields = &job->state.fields;
    void *state = state_at(tree, offset_of_state(node, kind));
    fields->count = 0;
    bosk_get_fields(&job->forest->environment, tree, node, kind, fields);
    if (rest)
        memcpy(state, rest, size_of_state(node, kind));
    else
        memset(state, 0, size_of_state(node, kind));
    bosk_set_fields(NULL, 0, tree, node, kind, fields, (struct field_range){0, fields->count});
}

void bosk_put_partial_state_back(struct job *job, bool of_all) {
    const uint8_t *at = job->set_aside.items;
    uint32_t index = 0;
    for (struct tree *tree;
         job->has_partial_state && (tree = next_of(job->forest, job->subject, &index));) {
        const struct partial_state *partial = tree->blueprint->summary->partial_state;
        const bool was_set_aside = of_all || survives(job, tree);
        for (uint32_t i = 0; i < partial->counts[LASTING_STATE]; i++) {
            const struct node *node = partial->nodes[LASTING_STATE][i];
            replace_rest(job, tree, node, LASTING_STATE, was_set_aside ? at : NULL);
            at += was_set_aside ? size_of_state(node, LASTING_STATE) : 0;
        }
        for (uint32_t i = 0; i < partial->counts[RUN_STATE]; i++)
            if (is_open(tree, partial->nodes[RUN_STATE][i]))
                replace_rest(job, tree, partial->nodes[RUN_STATE][i], RUN_STATE, NULL);
    }
}
