/* Blueprints: compiled trees. One never changes, and any number of trees share it. */
#ifndef BOSK_BLUEPRINT_H
#define BOSK_BLUEPRINT_H

#include "bosk/draft.h"
#include "bosk/types.h"

/** Compiles the tree of this name, or with NULL the main one, against the types that the draft's
 * forest knows now. Of the draft's other trees, only its subtrees are looked at. */
BOSK_API bosk_status bosk_compile(bosk_draft *draft, const char *name, bosk_blueprint *blueprint);

/** Frees a blueprint before its forest would. Returns BOSK_BUSY while live trees run it, even as an
 * override. */
BOSK_API bosk_status bosk_blueprint_destroy(bosk_forest *forest, bosk_blueprint blueprint);

/* All that inspecting a blueprint gives is lent for the blueprint's life. */

typedef struct bosk_blueprint_info {
    const char *name;
    bosk_blueprint latest; /**< Hooks know the newest version by this handle: see reload.h. */
    uint32_t node_count;   /**< The count includes the root. */
    uint32_t loops;        /**< The play mode that the blueprint's trees start with. */
    uint32_t tree_size;    /**< Bytes in each tree's block of state. */
    uint32_t tree_count;
} bosk_blueprint_info;

BOSK_API bosk_status bosk_inspect_blueprint(bosk_forest *forest, bosk_blueprint blueprint,
                                            bosk_blueprint_info *info);

/** Returns the name of a file that the blueprint was made from, or NULL past the last. The file
 * that was loaded comes first, and then those of subtrees, includes and declarations. A host that
 * reloads on a change should watch them all. */
BOSK_API const char *bosk_blueprint_file(bosk_forest *forest, bosk_blueprint blueprint,
                                         uint32_t index);

/** Nodes are numbered depth first from the root, which is 0. Missing relatives are BOSK_NONE. */
typedef struct bosk_node_info {
    const bosk_type_def *type;
    const char *name; /**< The node's name is "" if it has none. */
    const char *id;   /**< The node's id is "" if it has none. */
    const char *note; /**< The node's note is "" if it has none. */
    /** There is a value for each of type->params, as bosk_check has them. */
    const bosk_value *params;
    uint32_t parent;
    uint32_t first_child;
    uint32_t next_sibling;
    uint32_t child_count;
    uint32_t depth;
} bosk_node_info;

BOSK_API bosk_status bosk_get_node(bosk_forest *forest, bosk_blueprint blueprint, uint32_t node,
                                   bosk_node_info *info);

/** Returns the index of the first node with this id, or else with this name; or BOSK_NONE, with an
 * error. */
BOSK_API uint32_t bosk_find_node(bosk_forest *forest, bosk_blueprint blueprint, const char *name);

/** Overrides give a tree a variant of its blueprint, with other node indices. For each node of
 * `from` this stores the index of the same node in `to`, or BOSK_NONE. */
BOSK_API bosk_status bosk_match_nodes(bosk_forest *forest, bosk_blueprint from, bosk_blueprint to,
                                      uint32_t *indices);

#endif
