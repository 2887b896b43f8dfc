/* A draft becomes a blueprint in four passes.
 *
 *   outline.c   lists the nodes depth first, with their types found and subtrees written out
 *   resolve.c   makes the nodes; with params.c, scopes.c, guards.c and gates.c
 *   layout.c    gives branches, keys and state their places in a tree's block
 *   link.c      makes the steps, and joins them where plain flow leads
 *
 * A blueprint keeps its outline. variant.c splices outlines together and runs the other passes
 * again, so an override runs as fast as a tree that was written that way.
 *
 * The passes recurse no deeper than the tree, which is at most BOSK_MAX_DEPTH. */
#ifndef BOSK_COMPILER_H
#define BOSK_COMPILER_H

#include "compile/compile.h"
#include "compile/outline.h"

struct compiler {
    struct compile_target target;
    struct environment *environment;
    struct blueprint *blueprint;
    struct node_facts *facts; /* One for each node of the blueprint. */
    ARRAY(struct line) lines;
    /* How each key is mentioned in each scope, which shows up a slip in a mapping. */
    struct map mentions;
    bool may_hide_keys; /* A parameter that was ignored could be the name of a key. */
    /* The bytes that the blueprint needs whatever its parameters and keys are. */
    size_t frame_size;
    struct slot *last_slot;
    struct arena scratch;
};

/* compile.c */

bosk_status bosk_begin_compile(struct compiler *compiler, struct compile_target target);
/* If the outline was made with this status, runs the other passes. Frees the compiler. */
bosk_status bosk_end_compile(struct compiler *compiler, bosk_status status,
                             struct blueprint **blueprint);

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

/* params.c */

bosk_status bosk_resolve_params(struct compiler *compiler, struct node *node);
/* Compiles a key or an expression of a draft as `node` sees it, or wraps any other value. It gives
 * NULL with the problem, or with none if memory ran out. */
const struct bosk_expression *bosk_compile_value(struct compiler *compiler, const struct node *node,
                                                 const bosk_value *value, bool may_assign,
                                                 struct text *problem);
bool bosk_add_binding(struct compiler *compiler, struct node *node, struct binding binding);

/* scopes.c */

/* Returns the slot for a name as `node` sees it. Otherwise it gives NULL with the problem, or with
 * none if memory ran out. */
struct slot *bosk_resolve_name(struct compiler *compiler, const struct node *node, const char *name,
                               bool is_signal, struct text *problem);
/* Gives a root or a subtree node the keys that its tree declares and is passed. */
bosk_status bosk_open_scope(struct compiler *compiler, struct node *node);
/* Refuses a mapping that leads nowhere. All names must be known by then. */
bosk_status bosk_check_mappings(struct compiler *compiler, const struct node *node);
/* Makes sure that the forest's board can be given the keys that the blueprint has there. */
bosk_status bosk_reserve_forest_keys(struct compiler *compiler);

/* guards.c */

/* Finds the guards that can abort, and tells each slot which nodes watch it. */
bosk_status bosk_find_guards(struct compiler *compiler);

/* Nodes point to each other as the runtime sees them, read-only. */
static inline struct node *editable(const struct compiler *compiler, const struct node *node) {
    return &compiler->blueprint->nodes[node->index];
}

static inline const struct line *line_of(const struct compiler *compiler, const struct node *node) {
    return &compiler->lines.items[node->index];
}

#endif
