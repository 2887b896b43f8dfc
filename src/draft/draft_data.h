/* What a draft holds, for the formats that fill one and the compiler that reads it. */
#ifndef BOSK_DRAFT_DATA_H
#define BOSK_DRAFT_DATA_H

#include "base/names.h"
#include "bosk/draft.h"

struct draft_param {
    struct draft_param *next;
    const char *name;
    bosk_value value;
    bool is_key;          /* It passes a key to a subtree. */
    const char *known_as; /* What another tool's file calls it, for messages. Or NULL. */
};

struct draft_key {
    struct draft_key *next;
    bosk_key_def def;
};

/* Where a node stands in its file: on a line, under a key, or else at the last part of a path such
 * as root.children[2]. */
struct location {
    const char *file;  /* NULL for a node that the builder made. */
    const char *field; /* In the parent's object. A root's is its whole path. "" adds nothing. */
    uint32_t position; /* In that field's array, or BOSK_NONE. */
    uint32_t line;     /* Or 0. */
    const char *key;   /* In its tree's table of nodes, or NULL. */
};

struct draft_node {
    const char *labels[BOSK_LABEL_COUNT];
    struct draft_param *params; /* In the order they were first set. */
    struct location location;
    bosk_draft_node parent, first_child, last_child, next_sibling;
    uint32_t child_count;
    uint32_t depth;
    const char *known_as; /* What another tool's file calls it, for messages. Or NULL. */
    bool is_imported;
    bool is_built_in; /* An importer chose the type, so no host's type of that name will do. */
    uint32_t loops;   /* These are for roots only. */
    struct draft_key *keys, *last_key;
    const char *tree_error; /* The error that breaks this tree but not the draft, or NULL. */
    bosk_status tree_status;
    bool was_left_out; /* Of a file that was written, and there is a remark of that. */
};

struct import {
    bosk_draft *draft;
};

/* Another tool's file, parsed. It becomes nodes only once the files that it names are there too. */
struct document {
    struct document *next;
    /* Makes its trees in `draft`. After BOSK_MISSING it is called again. */
    bosk_status (*translate)(struct document *document, bosk_draft *draft);
    void (*release)(struct document *document); /* May be NULL. */
    bool is_translated;
};

struct bosk_draft {
    struct owned_object owned;
    bosk_forest *forest;
    struct arena arena;
    ARRAY(struct draft_node) nodes;
    struct names trees;        /* Each tree's root. */
    struct names aliases;      /* Other names for roots. */
    const char *note;          /* Or NULL. */
    const char *main;          /* Or NULL. */
    const char *main_location; /* Where another tool's file names that, or NULL. */
    const char *file;          /* The last that was read into it, or NULL. */
    bosk_status status;        /* The first error, which spoils the draft, */
    struct text error;         /* and its message. */

    bool is_on_disk;         /* `file` is a path that it was read from. */
    bosk_resolver *resolver; /* Used if the host has set none. It is given `folder`. */
    const char *folder;
    struct document *documents;
    ARRAY(const char *) remarks;
    uint64_t reread;   /* Bytes of parsed JSON that an importer has gone through again. */
    bosk_draft *owner; /* The draft that it was fetched for, or NULL. */
    /* Is shown each draft that a subtree is taken from, before that is compiled. May be NULL. */
    bosk_status (*on_import)(void *user, bosk_draft *draft);
    void *on_import_user;
    bool has_called_on_import;
    /* The drafts of subtrees from elsewhere. They all belong to the one that is compiled. */
    ARRAY(struct import) imports;
    struct names imports_by_name[2]; /* Trees, and files. */
    bosk_wanted missing; /* What the last compile lacked. Its name is NULL if nothing. */
};

static inline struct draft_node *draft_node(const bosk_draft *draft, bosk_draft_node node) {
    return &draft->nodes.items[node - 1];
}

/* Tells a node from those of every draft, as the key of a map. */
static inline uint64_t node_address(const bosk_draft *draft, bosk_draft_node node) {
    return (uintptr_t)draft_node(draft, node);
}

/* The parameter of this name in a list, or NULL. Keys that are passed to a subtree do not count. */
static inline const struct draft_param *param_named(const struct draft_param *param,
                                                    const char *name) {
    while (param && (param->is_key || strcmp(param->name, name) != 0))
        param = param->next;
    return param;
}

/* Its text, or NULL unless it is given as a string. */
static inline const char *string_param(const struct draft_param *params, const char *name) {
    const struct draft_param *param = param_named(params, name);
    return param && param->value.type == BOSK_STRING ? param->value.string : NULL;
}

/* Spoils the draft with the last error, if `status` is the first one. Returns the draft's status.
 */
bosk_status bosk_draft_spoil(bosk_draft *draft, bosk_status status);

/* Records an error that names the file, the place, the tree and the node, and returns `status`. */
PRINTF(4, 5)
bosk_status bosk_draft_blame(const bosk_draft *draft, bosk_draft_node node, bosk_status status,
                             const char *format, ...);

/* Appends the same: the file, the place, the tree and the node. */
void bosk_draft_locate(const bosk_draft *draft, bosk_draft_node node, struct text *text);

/* The root of the tree with this name or alias, or BOSK_NONE. */
uint32_t bosk_draft_root_named(const bosk_draft *draft, const char *name);

/* BOSK_OK, or the error that breaks the tree with this root. */
bosk_status bosk_draft_tree_status(const bosk_draft *draft, bosk_draft_node root);

/* Translates the documents that waited for other files. */
bosk_status bosk_draft_complete(bosk_draft *draft);

/* Joins `file` to the folder of `including`, which may be NULL. Returns false if it is too long. */
bool bosk_join_path(const char *including, const char *file, struct text *path);

/* Asks the resolver for what a draft lacks, unless that has been done before. */
bosk_status bosk_draft_fetch(bosk_draft *draft, const bosk_wanted *wanted, bosk_draft **found);

static inline bosk_draft *top_draft(bosk_draft *draft) {
    return draft->owner ? draft->owner : draft;
}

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
 * the draft being compiled. `found->draft` is NULL if the node is no subtree, or names no tree. */
bosk_status bosk_draft_find_callee(bosk_draft *top, const bosk_draft *from, bosk_draft_node node,
                                   struct draft_tree *found);

/* The nodes of all its trees, with their subtrees written out: the work of compiling each. */
uint64_t bosk_draft_count_written_out(bosk_draft *draft);

#endif
