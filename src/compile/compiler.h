/* A draft becomes a blueprint in five passes.
 *
 *   outline.c   lists the nodes depth first, with their types found and subtrees written out;
 *               with origins.c
 *   resolve.c   makes the nodes; with params.c, scopes.c, named_nodes.c, machines.c, guards.c and
 *               gates.c
 *   check/      finds values of the wrong type, and what is probably a slip
 *   layout.c    gives branches, keys and state their places in a tree's block
 *   link.c      makes the steps, and joins them where plain flow leads
 *
 * A blueprint keeps its outline. variant.c splices outlines together and runs the other passes
 * again, so an override runs as fast as a tree that was written that way.
 *
 * The passes before layout.c go on after an error, so that one compile finds them all.
 *
 * The passes recurse no deeper than the tree, which is at most BOSK_MAX_DEPTH. */
#ifndef BOSK_COMPILER_H
#define BOSK_COMPILER_H

#include "compile/compile.h"
#include "compile/outline.h"

/* A parameter that its node's type does not declare, and so ignores. */
struct ignored_param {
    struct ignored_param *next;
    uint32_t node;
    const struct draft_param *param;
    const struct bosk_expression *expression; /* The compiled key or expression, or NULL. */
};

struct compiler {
    struct compile_target target;
    struct environment *environment;
    struct blueprint *blueprint;
    struct node_facts *facts; /* One for each node of the blueprint. */
    ARRAY(struct line) lines;
    /* How each key is mentioned in each scope, which shows up a slip in a mapping. */
    struct map mentions;
    bool may_hide_keys; /* A parameter that was ignored or refused could name a key. */
    /* The bytes that the blueprint needs whatever its parameters and keys are. */
    size_t frame_size;
    struct slot *last_slot;
    struct arena scratch;
    /* The declarations of keys with the prefix "node.", by name and by the scope of their tree. */
    struct map node_keys;
    ARRAY(const struct declaration *) slot_declarations; /* The first of each slot, or NULL. */
    struct map kept_choices; /* Leads from the members of an enum in a draft to their copy. */
    struct ignored_param *ignored, *last_ignored;

    bosk_draft *top; /* The draft that gets the findings, or NULL for a variant. */
    /* The drafts that the tree's nodes come from. One that is used again may be listed again. */
    ARRAY(const bosk_draft *) drafts;
    bool is_only_checking; /* No blueprint is wanted, so a missing subtree is like any error. */
    bool is_part;          /* The tree is checked by itself, but others use it as a subtree. */
    uint32_t line;         /* The line that is being resolved. */
    uint32_t error_count;
    bosk_status status; /* The status of the first error. */
    struct text error;  /* The message of the first error. */
};

/* compile.c */

bosk_status bosk_begin_compile(struct compiler *compiler, struct compile_target target);
/* If the outline was made with this status, runs the other passes. Frees the compiler. */
bosk_status bosk_end_compile(struct compiler *compiler, bosk_status status,
                             struct blueprint **blueprint);

/* Adds a line at this depth, within the limits. */
bosk_status bosk_add_line(struct compiler *compiler, struct line line, uint32_t depth);

/* Compiles one tree of a draft that is complete, and adds to the draft's findings. */
bosk_status bosk_compile_tree(struct compile_target target, struct draft_tree tree,
                              struct blueprint **blueprint, bool is_only_checking);

/* report.c. The functions that report an error return its status, or BOSK_OUT_OF_MEMORY. */

PRINTF(4, 5)
bosk_status bosk_blame_site(struct compiler *compiler, struct site site, bosk_status status,
                            const char *format, ...);
PRINTF(4, 5)
bosk_status bosk_blame_line(struct compiler *compiler, uint32_t line, bosk_status status,
                            const char *format, ...);
/* Reports an error that has been worded already. */
bosk_status bosk_report_error(struct compiler *compiler, const bosk_finding *error,
                              bosk_status status);
/* Returns false without memory. */
bool bosk_report_warning(struct compiler *compiler, struct site site, const char *cause);

#define REFUSE_NODE(compiler, node, ...) \
    bosk_blame_line((compiler), (node)->index, BOSK_BAD_FILE, __VA_ARGS__)

/* Returns BOSK_OK in place of an error that has been reported, if the compiler can go on. */
bosk_status bosk_go_on(const struct compiler *compiler, bosk_status status);

/* Returns the site of some bytes in the text of a node's parameter, or with BOSK_NONE as the start
 * that of its whole value. Without a parameter it is the node's own site. */
struct site bosk_site_in_param(struct site node, const struct draft_param *param, size_t start,
                               size_t length);
/* Returns the site of an item of a parameter's list. */
struct site bosk_site_of_item(struct site node, const struct draft_param *param, uint32_t item);

/* Returns whether so many more names may be tried as what a wrong one meant. Without a limit, a
 * file full of slips would take quadratic time. */
bool bosk_may_guess(struct compiler *compiler, uint32_t count);

/* sources.c: gives the blueprint the names of its files, and its warnings. */
bosk_status bosk_keep_sources(struct compiler *compiler);

bosk_status bosk_outline(struct compiler *compiler, bosk_draft *draft, bosk_draft_node root);
bosk_status bosk_resolve(struct compiler *compiler);
bosk_status bosk_lay_out(struct compiler *compiler);
bosk_status bosk_link(struct compiler *compiler);

/* params.c */

bosk_status bosk_resolve_params(struct compiler *compiler, struct node *node);

/* What is wrong with a parameter. The text is empty if memory ran out. */
struct problem {
    struct text text;
    size_t position; /* Where it is in the parameter's expression, or BOSK_NONE. */
};

static inline void clear_problem(struct problem *problem) {
    problem->text.length = 0;
    problem->position = BOSK_NONE;
}

/* Reports a problem with a parameter or a passed key, which `param` is unless the node omits it. */
bosk_status bosk_refuse_param(struct compiler *compiler, const struct node *node, const char *name,
                              const struct draft_param *param, const struct problem *problem);

/* Compiles a key or an expression of a draft as `node` sees it, or wraps any other value. It gives
 * NULL with the problem. */
const struct bosk_expression *bosk_compile_value(struct compiler *compiler, const struct node *node,
                                                 const bosk_value *value, bool may_assign,
                                                 struct problem *problem);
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
/* Lists the properties that a pull host is to give for the blueprint's trees. */
bosk_status bosk_list_pulled_properties(struct compiler *compiler);
/* Makes sure that the forest's board can be given the keys that the blueprint has there. */
bosk_status bosk_reserve_forest_keys(struct compiler *compiler);

/* named_nodes.c: replaces each parameter that names a node by that node's index. */
bosk_status bosk_find_named_nodes(struct compiler *compiler);

/* machines.c: gives each state machine its states and transitions. */
bosk_status bosk_resolve_machines(struct compiler *compiler);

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

static inline const struct property_table *properties_of(const struct compiler *compiler) {
    return &compiler->environment->registry->properties;
}

/* A variant has no draft, so its sites are empty. */
static inline struct site site_of_line(const struct compiler *compiler, uint32_t index) {
    const struct line *line = &compiler->lines.items[index];
    return compiler->top ? (struct site){line->draft, line->drafted} : (struct site){0};
}

/* Returns whether a node stands in for one that is too wrong to have its own type. */
static inline bool is_placeholder(const struct node_origin *origin) {
    return origin->type->index == BOSK_NONE;
}

#endif
