/* A draft becomes a blueprint in four passes.
 *
 *   outline.c   lists the nodes depth first, with their types found and subtrees written out
 *   resolve.c   makes the nodes; with params.c, scopes.c and observers.c
 *   layout.c    gives branches, keys and state their places in a tree's block
 *   link.c      makes the steps, and joins them where plain flow leads
 *
 * A blueprint keeps its outline. variant.c splices outlines together and runs the other passes
 * again, so an override runs as fast as a tree that was written that way. reload.c replaces both.
 *
 * The passes recurse no deeper than the tree, which is at most BOSK_MAX_DEPTH. */
#ifndef BOSK_COMPILER_H
#define BOSK_COMPILER_H

#include "draft/draft_data.h"
#include "runtime/forest_data.h"

/* A drafted node, copied into the blueprint. All the uses of a subtree share these. */
struct source {
    const struct node_type *type;
    const char *labels[BOSK_LABEL_COUNT];
    struct draft_param *params;
    struct draft_key *keys;
    const char *slot; /* A subtree node's override id, or NULL. */
};

struct line {
    const struct source *source;
    const struct source *callee; /* A subtree node's: the root of its tree, if it has one. */
    uint32_t child_count;
    uint32_t end; /* The line after its last descendant. */
    /* For errors. They are good only while the draft is being compiled. */
    const bosk_draft *draft;
    bosk_draft_node drafted;
};

struct compiler {
    bosk_forest *forest;
    struct environment *environment;
    struct blueprint *blueprint;
    ARRAY(struct line) lines;
    struct map mentions; /* Of each key in each scope, to tell a slip in a mapping. */
    bool may_hide_keys;  /* A parameter that was ignored could be the name of a key. */
    size_t frame_size;   /* What the blueprint needs whatever its parameters and keys are. */
    struct slot *last_slot;
    struct arena scratch;
};

/* compile.c */

bosk_status bosk_begin_compile(struct compiler *compiler, bosk_forest *forest);
/* If the outline was made with this status, runs the other passes. Frees the compiler. */
bosk_status bosk_end_compile(struct compiler *compiler, bosk_status status, bosk_blueprint *handle);
/* As bosk_compile(), but leaves the forest's board as it is. */
bosk_status bosk_compile_quietly(bosk_draft *draft, const char *name, bosk_blueprint *blueprint);
/* Adds a line at this depth, within the limits. */
bosk_status bosk_add_line(struct compiler *compiler, struct line line, uint32_t depth);
PRINTF(4, 5)
bosk_status bosk_blame_line(const struct compiler *compiler, uint32_t line, bosk_status status,
                            const char *format, ...);

#define REFUSE_NODE(compiler, node, ...) \
    bosk_blame_line((compiler), (node)->index, BOSK_BAD_FILE, __VA_ARGS__)

bosk_status bosk_outline(struct compiler *compiler, bosk_draft *draft, bosk_draft_node root);
bosk_status bosk_resolve(struct compiler *compiler);
bosk_status bosk_lay_out(struct compiler *compiler);
bosk_status bosk_link(struct compiler *compiler);

/* variant.c */

/* The variant with these overrides, whose slots all differ. With none, it is the base. */
bosk_status bosk_variant_with(bosk_forest *forest, const struct blueprint *base,
                              const struct override *overrides, uint32_t count,
                              bosk_blueprint *handle);
/* Compiles a variant again, from the latest versions of its base and its overrides. */
bosk_status bosk_renew_variant(bosk_forest *forest, const struct blueprint *variant,
                               bosk_blueprint *handle);

/* params.c */

bosk_status bosk_resolve_params(struct compiler *compiler, struct node *node);
/* Compiles a key or an expression of a draft as `node` sees it, or wraps any other value. It gives
 * NULL with the problem, or with none if memory ran out. */
const struct bosk_expression *bosk_compile_value(struct compiler *compiler, const struct node *node,
                                                 const bosk_value *value, bool may_assign,
                                                 struct text *problem);
bool bosk_add_binding(struct compiler *compiler, struct node *node, struct binding binding);

/* scopes.c */

/* The slot for a name as `node` sees it. NULL with the problem, or with none if memory ran out. */
struct slot *bosk_resolve_name(struct compiler *compiler, const struct node *node, const char *name,
                               bool is_signal, struct text *problem);
/* Gives a root or a subtree node the keys that its tree declares and is passed. */
bosk_status bosk_open_scope(struct compiler *compiler, struct node *node);
/* Once all names are known: refuses a mapping that leads nowhere. */
bosk_status bosk_check_mappings(struct compiler *compiler, const struct node *node);
/* Makes sure that the forest's board can be given the keys that the blueprint has there. */
bosk_status bosk_reserve_forest_keys(struct compiler *compiler);

/* observers.c */

/* Finds the guards that can abort, and tells each slot which nodes watch it. */
bosk_status bosk_find_observers(struct compiler *compiler);

/* Nodes point to each other as the runtime sees them, read-only. */
static inline struct node *editable(const struct compiler *compiler, const struct node *node) {
    return &compiler->blueprint->nodes[node->index];
}

static inline const struct line *line_of(const struct compiler *compiler, const struct node *node) {
    return &compiler->lines.items[node->index];
}

static inline bool is_variant(const struct blueprint *blueprint) {
    return blueprint->base != blueprint;
}

#endif
