/* A key is a name's number in the low half, and the scope that it is looked up in in the high half.
 */
#ifndef BOSK_KEYS_H
#define BOSK_KEYS_H

#include "base/names.h"

enum {
    SCOPE_NEAREST, /* A bare name: whatever it means where it is used. */
    SCOPE_TREE,
    SCOPE_BOARD,
    SCOPE_FOREST,
    SCOPE_OWN_NODE,
    SCOPE_SIGNAL,
    /* From here on each node has two scopes: one for the private keys of a subtree that it uses,
     * and one for its own. */
    SCOPE_PRIVATE
};

/* The scope of properties, which is beyond that of any node. */
enum {
    SCOPE_AGENT = INT32_MAX
};

static inline uint32_t scope_of(bosk_key key) {
    return (uint32_t)(key >> 32);
}

static inline bosk_key in_scope(bosk_key key, uint32_t scope) {
    return (uint64_t)scope << 32 | (uint32_t)key;
}

static inline bool is_same_name(bosk_key left, bosk_key right) {
    return (uint32_t)left == (uint32_t)right;
}

/* Resolves a key as it is seen outside any subtree, where a bare name is the tree's. */
static inline bosk_key outside_subtrees(bosk_key key) {
    return scope_of(key) == SCOPE_NEAREST ? in_scope(key, SCOPE_TREE) : key;
}

static inline uint32_t scope_of_use(uint32_t node) {
    return SCOPE_PRIVATE + 2 * node;
}

static inline uint32_t scope_of_node(uint32_t node) {
    return SCOPE_PRIVATE + 2 * node + 1;
}

/* Returns the node that a private key belongs to. */
static inline uint32_t owner_of_key(bosk_key key) {
    return (scope_of(key) - SCOPE_PRIVATE) / 2;
}

/* Returns whether a key is private to one use of a subtree. */
static inline bool is_key_of_use(bosk_key key) {
    return scope_of(key) >= SCOPE_PRIVATE && scope_of(key) == scope_of_use(owner_of_key(key));
}

struct key_name {
    /* The name's text with each prefix that it has been given, by scope. */
    const char *spellings[SCOPE_SIGNAL];
    uint64_t
        hash; /* A hash of the bare name, which unlike its number is the same in every forest. */
    /* Some blueprint watches the name on boards. If none does, a change tells no tree. */
    bool watched_on_boards;
    bool is_shared_enum; /* Some blueprint has declared a shared key of the name as an enum. */
};

struct key_names {
    struct arena arena;
    ARRAY(struct key_name) names; /* Name n is at n - 1. */
    struct names by_spelling;     /* Maps each bare name to its number. */
};

/* Returns how many bytes at the start choose a scope. */
size_t bosk_prefix_length(const char *spelling);

/* Returns whether the text is a name, with at most one prefix. */
bool bosk_is_key_name(const char *spelling);
/* Returns whether the text is a name without any prefix. */
bool bosk_is_bare_key_name(const char *spelling);

/* Reads a name with any prefix. Returns 0, with the error recorded, if it cannot. */
bosk_key bosk_intern_key(struct key_names *names, const char *spelling);

/* Finds a name with any prefix. Returns 0, and no error, for a name that has never been seen. */
bosk_key bosk_find_key(const struct key_names *names, const char *spelling);

const char *bosk_spell_key(const struct key_names *names, bosk_key key);
void bosk_key_names_free(struct key_names *names);

static inline bool is_key(const struct key_names *names, bosk_key key) {
    return (uint32_t)key - 1 < names->names.count;
}

static inline struct key_name *name_of_key(const struct key_names *names, bosk_key key) {
    return &names->names.items[(uint32_t)key - 1];
}

static inline uint64_t hash_of_key(const struct key_names *names, bosk_key key) {
    return name_of_key(names, key)->hash + scope_of(key);
}

/* A name that starts with _ stays private even in a subtree that shares its keys. */
static inline bool is_shareable(const struct key_names *names, bosk_key key) {
    return name_of_key(names, key)->spellings[SCOPE_NEAREST][0] != '_';
}

#endif
