/* A forest's blueprints, each with the pool of blocks that its trees live in. */
#ifndef BOSK_CATALOG_CATALOG_H
#define BOSK_CATALOG_CATALOG_H

#include "executor/handle.h"
#include "tree/blocks.h"

struct tree_pool {
    /* The blueprint is NULL while this entry of the catalog is free. */
    struct blueprint *blueprint;
    struct blocks blocks;
    subscriber_list subscribers; /* The pool's trees, if they watch forest keys or hear signals. */
    /* After a reload, the version that this entry's last handle has come to mean; or NULL. */
    struct blueprint *latest;
    uint32_t tree_count; /* The count includes the trees that are moving here. */
    /* It rises each time that the entry is reused, and is part of the handle. */
    uint32_t generation;
    uint32_t next_free; /* While the entry is free, the index of the next free one, or BOSK_NONE. */
    uint32_t checkpoint_count; /* How many checkpoints hold trees of the blueprint. */
    bool was_wanted;     /* A tree has asked for this variant since variants were last freed. */
    bool is_to_be_freed; /* The next bosk_free_marked_pools() frees the blueprint. */
};

enum {
    VARIANT_BUCKETS = 512,
    SPARE_VARIANTS =
        64 /* At least so many variants are compiled between two searches for unused ones. */
};

struct catalog {
    ARRAY(struct tree_pool) pools;
    uint32_t free_pool;    /* The index of the first free entry, or BOSK_NONE. */
    uint32_t most_notices; /* The most notices that one tree of any blueprint can have planned. */
    uint64_t additions;    /* How many blueprints the forest has ever had. */
    uint64_t reloads;      /* How many reloads there have been. */
    uint64_t reloaded_at;  /* The frame of the last reload. */
    /* How many more variants may be compiled before the unused ones are freed. */
    int64_t variants_allowed;
    struct blueprint *variants[VARIANT_BUCKETS]; /* A hash table of the variants, by signature. */
};

/* This bit is set in every blueprint's handle, so that none can be taken for a tree's. */
#define BLUEPRINT_TAG 0x80000000U

static inline uint32_t pool_index(bosk_blueprint handle) {
    return (uint32_t)handle ^ BLUEPRINT_TAG;
}

static inline struct tree_pool *pool_of(const bosk_forest *forest,
                                        const struct blueprint *blueprint) {
    return &forest->catalog->pools.items[pool_index(blueprint->handle)];
}

static inline struct blueprint **variant_bucket(bosk_forest *forest, uint64_t signature) {
    return &forest->catalog->variants[signature % VARIANT_BUCKETS];
}

/* Takes a blueprint over and gives it a handle. If that fails, it frees the blueprint. */
bosk_status bosk_add_blueprint(bosk_forest *forest, struct blueprint *blueprint,
                               bosk_blueprint *handle);

/* Each of the three ways to find a blueprint gives NULL, with an error, for a stale handle. */

/* Finds the latest version of a blueprint, however often it has been reloaded. */
struct tree_pool *bosk_find_latest(bosk_forest *forest, bosk_blueprint handle);
/* Finds the version that was given this handle, even if a reload has replaced it. */
struct tree_pool *bosk_find_version(bosk_forest *forest, bosk_blueprint handle);
/* Finds the version that was given this handle while trees run it, and afterwards the latest. */
struct tree_pool *bosk_find_in_use(bosk_forest *forest, bosk_blueprint handle);

/* Makes the host's handle for a blueprint mean the blueprint's successor. */
void bosk_forward_handle(bosk_forest *forest, const struct blueprint *blueprint);
/* Frees the blueprints whose pools have `is_to_be_freed` set. */
void bosk_free_marked_pools(bosk_forest *forest);
/* Frees the variants that no tree or checkpoint has used for a while. Call it between frames. */
void bosk_free_unused_variants(bosk_forest *forest);

static inline void trim_variants(bosk_forest *forest) {
    if (UNLIKELY(forest->catalog->variants_allowed < 0))
        bosk_free_unused_variants(forest);
}

/* Frees every blueprint. The forest may have no tree left. */
void bosk_free_catalog(bosk_forest *forest);

/* Takes a block from a pool and renews it. Returns NULL without memory. */
struct tree *bosk_take_block(bosk_forest *forest, struct tree_pool *pool);
void bosk_return_block(bosk_forest *forest, struct tree *tree);
/* Adds a tree that has an index to its pool's subscribers, if its blueprint needs that. */
void bosk_subscribe(bosk_forest *forest, struct tree *tree);
void bosk_unsubscribe(bosk_forest *forest, struct tree *tree);

#endif
