/* What a draft holds, for the formats that fill one and the compiler that reads it. */
#ifndef BOSK_DRAFT_DATA_H
#define BOSK_DRAFT_DATA_H

#include "base/names.h"
#include "bosk/draft.h"

struct draft_param {
    struct draft_param *next;
    const char *name;
    bosk_value value;
    bool is_key; /* It passes a key to a subtree. */
};

struct draft_key {
    struct draft_key *next;
    bosk_key_def def;
};

/* Where a node stands in its file, as the last part of a path such as root.children[2]. */
struct place {
    const char *file;  /* NULL for a node that the builder made. */
    const char *field; /* In the parent's object. A root's is its whole path. */
    uint32_t position; /* In that field's array, or BOSK_NONE. */
};

struct draft_node {
    const char *labels[BOSK_LABEL_COUNT];
    struct draft_param *params; /* In the order they were first set. */
    struct place place;
    bosk_draft_node parent, first_child, last_child, next_sibling;
    uint32_t child_count;
    uint32_t depth;
    uint32_t loops; /* These are for roots only. */
    struct draft_key *keys, *last_key;
};

struct import {
    bosk_draft *draft;
};

struct bosk_draft {
    struct possession possession;
    bosk_forest *forest;
    struct arena arena;
    ARRAY(struct draft_node) nodes;
    struct names trees; /* Each tree's root. */
    const char *main;   /* Or NULL. */
    const char *file;   /* The last that was read into it, or NULL. */
    bosk_status status; /* The first error, which spoils the draft, */
    struct text error;  /* and its message. */

    bool is_on_disk;         /* `file` is a path that it was read from. */
    bosk_resolver *resolver; /* Used if the host has set none. It is given `folder`. */
    const char *folder;
    /* The drafts of subtrees from elsewhere. They all belong to the one that is compiled. */
    ARRAY(struct import) imports;
    struct names imports_by_name[2]; /* Trees, and files. */
    bosk_wanted missing; /* What the last compile lacked. Its name is NULL if nothing. */
};

static inline struct draft_node *draft_node(const bosk_draft *draft, bosk_draft_node node) {
    return &draft->nodes.items[node - 1];
}

/* Spoils the draft with the last error, if `status` is the first one. Returns the draft's status.
 */
bosk_status bosk_draft_spoil(bosk_draft *draft, bosk_status status);

/* Records an error that names the file, the place, the tree and the node, and returns `status`. */
PRINTF(4, 5)
bosk_status bosk_draft_blame(const bosk_draft *draft, bosk_draft_node node, bosk_status status,
                             const char *format, ...);

/* Finds the root of the tree of this name, or with NULL of the main one. */
bosk_status bosk_draft_find_tree(const bosk_draft *draft, const char *name, bosk_draft_node *root);

/* How much of a path is its folder, with the slash. */
static inline size_t folder_length(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && path[length - 1] != '/' && path[length - 1] != '\\')
        length--;
    return length;
}

static inline bool is_absolute(const char *path) {
    return *path == '/' || *path == '\\' || (*path && path[1] == ':');
}

/* A tree, in whichever draft it is. */
struct draft_tree {
    const bosk_draft *draft;
    bosk_draft_node root;
};

/* Finds the tree that a subtree node in `from` refers to, asking the resolver if need be. `top` is
 * the draft being compiled. One of `file` and `name` may be NULL. */
bosk_status bosk_draft_find_subtree(bosk_draft *top, const bosk_draft *from, const char *file,
                                    const char *name, struct draft_tree *found);

#endif
