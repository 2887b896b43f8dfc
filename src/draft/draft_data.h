/* What a draft holds, for the formats that fill one and the compiler that reads it. */
#ifndef BOSK_DRAFT_DATA_H
#define BOSK_DRAFT_DATA_H

#include "draft/declarations.h"
#include "draft/findings.h"

struct draft_param {
    struct draft_param *next;
    const char *name;
    bosk_value value;
    bool is_key;          /* The parameter passes a key to a subtree. */
    const char *known_as; /* The name that another tool's file uses, for messages; or NULL. */
    struct spot spot, name_spot;
    /* If the compiler gathered the value from the node's children, this tells where each item came
     * from, and ends with a child of 0. Otherwise it is NULL. */
    const struct item_source *items;
};

struct item_source {
    bosk_draft_node child;
    uint32_t start; /* The item's offset in the text, if the list is an expression. */
};

/* Where a node stands in its file: on a line, under a key, or else at the last part of a path such
 * as root.children[2]. */
struct location {
    const char *file; /* The file is NULL for a node that the builder made. */
    /* The member of the parent's object that holds the node. A root has its whole path here, and ""
     * adds nothing to the path. */
    const char *field;
    uint32_t position; /* The node's position in the array that `field` names, or BOSK_NONE. */
    uint32_t line;     /* The node's line in the file, or 0 if that is not known. */
    const char *key;   /* The node's key in its tree's table of nodes, or NULL. */
    struct spot spot;  /* The spot of the node's type, or else of the node. */
};

struct draft_node {
    const char *labels[BOSK_LABEL_COUNT];
    struct draft_param *params;      /* The parameters are in the order they were first set. */
    struct draft_param *child_value; /* The node's weight, score or case, or NULL. */
    struct location location;
    bosk_draft_node parent, first_child, last_child, next_sibling;
    uint32_t child_count;
    uint32_t depth;
    const char *known_as; /* The name that another tool's file uses, for messages; or NULL. */
    bool is_imported;     /* The node comes from another tool's file. */
    bool is_built_in;     /* An importer chose the type, so no host's type of that name will do. */
    bool is_disabled;
    bool is_flawed; /* The reader reported an error in the node, so the compiler passes over it. */
    bool is_strict; /* The root's tree must declare every key and signal that it names. */
    bool is_called; /* The root's tree is known to be a subtree of others. */
    uint32_t loops; /* A root's play mode. */
    struct declaration_table *declared; /* What a root declares, or NULL. */
    struct declaration_table *shared; /* What a root's file declares for all its trees, or NULL. */
    /* For a root, the error that breaks its tree but not the draft, or NULL. */
    const bosk_finding *tree_error;
    bosk_status tree_status; /* The status that goes with `tree_error`. */
    bool was_left_out; /* The root's tree was left out of a written file, and a remark says so. */
};

struct import {
    bosk_draft *draft;
};

/* Another tool's file, parsed. It becomes nodes only once the files that it names are there too. */
struct document {
    struct document *next;
    /* This function makes the document's trees in `draft`. After BOSK_MISSING it is called
     * again. */
    bosk_status (*translate)(struct document *document, bosk_draft *draft);
    /* This function frees what the document holds. It may be NULL. */
    void (*release)(struct document *document);
    bool is_translated;
};

struct bosk_draft {
    struct owned_object owned;
    bosk_forest *forest;
    struct arena arena;
    ARRAY(struct draft_node) nodes;
    struct names trees;        /* Maps each tree's name to its root. */
    struct names aliases;      /* Other names for roots. */
    const char *note;          /* The file's note, or NULL. */
    const char *main;          /* The name of the main tree, or NULL. */
    const char *main_location; /* Where another tool's file names the main tree, or NULL. */
    const char *file;          /* The last file that was read into the draft, or NULL. */
    bosk_status status;        /* The status of the first error, which spoils the draft. */
    struct text error;         /* The message of the error that spoiled or flawed the draft. */
    /* A file had errors that reading went on past. The draft can be checked, but not compiled. */
    bool is_flawed;
    bool skips_checks; /* The trees have been checked before, so no slips are looked for. */
    struct findings read_findings; /* The findings of reading the draft and its imports. */
    struct findings findings;      /* The findings of the last compile or check. */
    uint32_t guess_count;   /* How many names that compile or check has tried for wrong ones. */
    uint64_t checked_nodes; /* The nodes below the roots in the last check, with subtrees. */
    struct declaration_table *tables; /* All the draft's tables of declarations, for freeing. */
    /* The files that were read into the draft, and those that they include. */
    ARRAY(const char *) files;

    bool was_read;   /* Some document has been read into the draft. */
    bool is_on_disk; /* `file` is a path that the draft was read from. */
    /* This resolver is used if the host has set none. It is given `folder`. */
    bosk_resolver *resolver;
    const char *folder;
    struct document *documents;
    ARRAY(const char *) remarks; /* The messages of the notes among `read_findings`. */
    uint64_t reread;             /* Bytes of parsed JSON that an importer has gone through again. */
    bosk_draft *owner;           /* The draft that this one was fetched for, or NULL. */
    /* This function is shown each draft that a subtree is taken from, before that is compiled. It
     * may be NULL. */
    bosk_status (*on_import)(void *user, bosk_draft *draft);
    void *on_import_user;
    bool has_called_on_import; /* The owner's `on_import` has been shown this draft. */
    /* The drafts of subtrees from elsewhere. They all belong to the one that is compiled. */
    ARRAY(struct import) imports;
    /* The first finds imports by a tree's name, and the second by a file's. */
    struct names imports_by_name[2];
    bosk_wanted missing; /* What the last compile lacked. Its name is NULL if nothing. */
};

static inline struct draft_node *draft_node(const bosk_draft *draft, bosk_draft_node node) {
    return &draft->nodes.items[node - 1];
}

/* Returns the next node of a tree, depth first, or 0. */
static inline bosk_draft_node next_in_tree(const bosk_draft *draft, bosk_draft_node node) {
    if (draft_node(draft, node)->first_child)
        return draft_node(draft, node)->first_child;
    while (node && !draft_node(draft, node)->next_sibling)
        node = draft_node(draft, node)->parent;
    return node ? draft_node(draft, node)->next_sibling : 0;
}

/* Tells a node from those of every draft, as the key of a map. */
static inline uint64_t node_address(const bosk_draft *draft, bosk_draft_node node) {
    return (uintptr_t)draft_node(draft, node);
}

/* Returns the parameter of this name in a list, or NULL. Keys that are passed to a subtree do not
 * count. */
static inline const struct draft_param *param_named(const struct draft_param *param,
                                                    const char *name) {
    while (param && (param->is_key || strcmp(param->name, name) != 0))
        param = param->next;
    return param;
}

/* Returns a parameter's text, or NULL unless it is given as a string. */
static inline const char *string_param(const struct draft_param *params, const char *name) {
    const struct draft_param *param = param_named(params, name);
    return param && param->value.type == BOSK_STRING ? param->value.string : NULL;
}

/* Spoils the draft with the last error, if `status` is the first one. Returns the draft's status.
 */
bosk_status bosk_draft_spoil(bosk_draft *draft, bosk_status status);

/* Records an error that names the file, the location, the tree and the node, and returns
 * `status`. */
PRINTF(4, 5)
bosk_status bosk_draft_blame(const bosk_draft *draft, bosk_draft_node node, bosk_status status,
                             const char *format, ...);

/* Lists an error that reading can go on past, so that one pass finds them all. */
PRINTF(3, 4) void bosk_draft_flaw(bosk_draft *draft, struct site site, const char *format, ...);

/* Counts a file among those that the draft is made from, unless it has no name. The name must last
 * as long as the draft. Returns false without memory. */
bool bosk_draft_add_file(bosk_draft *draft, const char *file);

/* Gives a node a parameter, or a key to pass, and returns that; or NULL, with the draft spoiled. */
struct draft_param *bosk_draft_give(bosk_draft *draft, bosk_draft_node node, const char *name,
                                    const bosk_value *value, bool is_key);

/* Adds a copy of a declaration to the table at `*table`, which is made if need be, and returns the
 * copy; or NULL, with the draft spoiled. Errors name `root`, which may be 0. */
struct declaration *bosk_draft_add_declaration(bosk_draft *draft, bosk_draft_node root,
                                               struct declaration_table **table,
                                               const struct declaration *declaration);

/* Returns the root of the tree with this name or alias, or BOSK_NONE. */
uint32_t bosk_draft_root_named(const bosk_draft *draft, const char *name);

/* Returns BOSK_OK, or the error that breaks the tree with this root. */
bosk_status bosk_draft_tree_status(const bosk_draft *draft, bosk_draft_node root);

/* Translates the documents that waited for other files. */
bosk_status bosk_draft_complete(bosk_draft *draft);

/* Joins `file` to the folder of `including`, which may be NULL. Returns false if it is too long. */
bool bosk_join_path(const char *including, const char *file, struct text *path);

/* Asks the resolver for a file that the draft is to be made from too, unless that has been done
 * before. */
bosk_status bosk_draft_fetch(bosk_draft *draft, const bosk_wanted *wanted, bosk_draft **found);

static inline bosk_draft *top_draft(bosk_draft *draft) {
    return draft->owner ? draft->owner : draft;
}

/* Finds the root of the tree of this name, or with NULL of the main one. */
bosk_status bosk_draft_find_tree(const bosk_draft *draft, const char *name, bosk_draft_node *root);

/* Returns how much of a path is its folder, with the slash. */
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

/* Counts the nodes of all a draft's trees, with their subtrees written out, which is the work of
 * compiling each. */
uint64_t bosk_draft_count_written_out(bosk_draft *draft);

#endif
