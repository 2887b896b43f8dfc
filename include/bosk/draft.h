/* Drafts: trees in editable form. The builder and every file format produce one.
 *
 *     bosk_draft *draft = bosk_draft_create(forest);
 *     bosk_draft_node root = bosk_draft_add_tree(draft, "guard");
 *     bosk_draft_node steps = bosk_draft_add(draft, root, "sequence");
 *     bosk_draft_add(draft, steps, "Patrol");
 *     bosk_draft_set_number(draft, bosk_draft_add(draft, steps, "wait"), "seconds", 2);
 *     status = bosk_compile(draft, "guard", &blueprint);
 *
 * No edit needs checking. The first one that fails spoils the draft: later edits do nothing, and
 * bosk_compile() returns that first error.
 */
#ifndef BOSK_DRAFT_H
#define BOSK_DRAFT_H

#include "bosk/value.h"

typedef struct bosk_draft bosk_draft;

/** A node of a draft. They are numbered from 1 in the order they were added; 0 is none. */
typedef uint32_t bosk_draft_node;

/** Makes an empty draft, or returns NULL without memory. Every function here takes NULL as a
 * spoiled draft. */
BOSK_API bosk_draft *bosk_draft_create(bosk_forest *forest);

/** Frees a draft. Blueprints compiled from it do not need it. */
BOSK_API void bosk_draft_destroy(bosk_draft *draft);

/** Returns BOSK_OK, or the error that spoiled the draft, which becomes the last error again. */
BOSK_API bosk_status bosk_draft_status(bosk_draft *draft);

/** Adds a tree and returns its root, which takes one child. Its type is "root" until changed. */
BOSK_API bosk_draft_node bosk_draft_add_tree(bosk_draft *draft, const char *name);

/** Adds a node as the last child of `parent`. */
BOSK_API bosk_draft_node bosk_draft_add(bosk_draft *draft, bosk_draft_node parent,
                                        const char *type);

/** Names the tree that is compiled when none is asked for. A lone tree needs no naming. */
BOSK_API void bosk_draft_set_main(bosk_draft *draft, const char *name);

/** Sets the play mode of a root's trees. The default is BOSK_FOREVER. */
BOSK_API void bosk_draft_set_loops(bosk_draft *draft, bosk_draft_node root, uint32_t loops);

enum {
    BOSK_LABEL_TYPE,
    /** The name is for people and traces. A root's name is fixed: it is the tree's. */
    BOSK_LABEL_NAME,
    BOSK_LABEL_ID, /**< The id identifies a node across edits, and is unique in its tree. */
    BOSK_LABEL_NOTE,
    BOSK_LABEL_COUNT
};

BOSK_API void bosk_draft_set_label(bosk_draft *draft, bosk_draft_node node, uint32_t label,
                                   const char *text);

/** In a draft, a value can also be the text of a key or an expression to get it from. */
enum {
    BOSK_FROM_KEY = 16,
    BOSK_FROM_EXPRESSION
};

static inline bosk_value bosk_from_key(const char *name) {
    bosk_value made = bosk_string(name);
    made.type = BOSK_FROM_KEY;
    return made;
}

static inline bosk_value bosk_from_expression(const char *text) {
    bosk_value made = bosk_string(text);
    made.type = BOSK_FROM_EXPRESSION;
    return made;
}

/** Gives a parameter a value, in place of any it had. */
BOSK_API void bosk_draft_set(bosk_draft *draft, bosk_draft_node node, const char *param,
                             const bosk_value *value);

static inline void bosk_draft_set_number(bosk_draft *draft, bosk_draft_node node, const char *param,
                                         double number) {
    bosk_value value = bosk_number(number);
    bosk_draft_set(draft, node, param, &value);
}

static inline void bosk_draft_set_string(bosk_draft *draft, bosk_draft_node node, const char *param,
                                         const char *text) {
    bosk_value value = bosk_string(text);
    bosk_draft_set(draft, node, param, &value);
}

/** Gives a key of a subtree node's tree a first value; or makes it another name for a key of this
 * tree; or has an expression set it whenever the subtree is entered. */
BOSK_API void bosk_draft_pass(bosk_draft *draft, bosk_draft_node subtree, const char *key,
                              const bosk_value *value);

/** Gives a child its "weight", "score" or "case", in place of any of these that it had. Its parent
 * gets those of all its children as the list "weights", "scores" or "cases". */
BOSK_API void bosk_draft_set_child_value(bosk_draft *draft, bosk_draft_node child, const char *name,
                                         const bosk_value *value);

/** A disabled node keeps its place and is skipped. Nothing in it or below it is compiled. */
BOSK_API void bosk_draft_set_disabled(bosk_draft *draft, bosk_draft_node node, uint32_t disabled);

enum {
    /** The key is the tree's. In a subtree it is private, unless it is mapped or shared. */
    BOSK_SCOPE_USUAL,
    BOSK_SCOPE_PRIVATE, /**< Each use of a subtree has its own key, even if it shares its keys. */
    BOSK_SCOPE_TREE,    /**< The key is the outermost tree's, even in a subtree. */
    BOSK_SCOPE_BOARD,
    BOSK_SCOPE_FOREST,
    BOSK_SCOPE_AGENT /**< The name is a property, which the host must have registered. */
};

typedef struct bosk_key_def {
    const char *name;
    const char *note;
    bosk_value default_value; /**< The key starts with this value, which may be null. */
    bosk_value_type type;     /**< BOSK_NULL lets the key hold any type. */
    uint32_t scope;
    uint32_t required; /**< It is 1 if every use of the tree as a subtree must pass the key. */
    uint32_t output;   /**< It is 1 if the key is written for the host or another tree to read. */
    /** With words here, separated by '|', the key is an enum: a string that is one of them. */
    const char *choices;
} bosk_key_def;

/** Declares a key of the tree with this root. */
BOSK_API void bosk_draft_declare(bosk_draft *draft, bosk_draft_node root, const bosk_key_def *def);

typedef struct bosk_signal_def {
    const char *name;
    const char *note;
    const char *choices; /**< With words here, separated by '|', the value is one of them. */
    double expires; /**< The seconds for which it waits to be taken. With 0 there is no limit. */
    bosk_value_type type;  /**< The type of the value that it carries. BOSK_NULL allows any. */
    uint32_t keeps_latest; /**< It is 1 if a new signal replaces one of its name that waits. */
} bosk_signal_def;

/** Declares a signal of the tree with this root. */
BOSK_API void bosk_draft_declare_signal(bosk_draft *draft, bosk_draft_node root,
                                        const bosk_signal_def *def);

/** Holds the tree with this root to the rules of a version 2 file: a key or signal that it does not
 * declare is an error, and so is a value of the wrong type. */
BOSK_API void bosk_draft_require_declarations(bosk_draft *draft, bosk_draft_node root);

typedef struct bosk_draft_node_info {
    /** The labels are lent for the draft's life. A missing label is "". */
    const char *labels[BOSK_LABEL_COUNT];
    bosk_draft_node parent; /**< A root's parent is 0. */
    bosk_draft_node first_child;
    bosk_draft_node next_sibling;
    uint32_t child_count;
    uint32_t disabled;
} bosk_draft_node_info;

/** Describes a node and returns 1, or returns 0 past the last. */
BOSK_API uint32_t bosk_draft_inspect(const bosk_draft *draft, bosk_draft_node node,
                                     bosk_draft_node_info *info);

#endif
