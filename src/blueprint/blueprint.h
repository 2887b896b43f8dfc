/* A blueprint: a tree's nodes, steps and keys, which all its trees share and none changes. */
#ifndef BOSK_BLUEPRINT_DATA_H
#define BOSK_BLUEPRINT_DATA_H

#include "blueprint/node.h"

struct override {
    const char *slot;
    const struct blueprint *replacement;
};

/* Leads from a name straight to a cell of the tree's own. */
struct quick_key {
    bosk_key name; /* The key without its scope. An unused entry has a name that no key has. */
    uint32_t offset;
    const struct slot *watched; /* The key's slot if a change must be told of. Otherwise NULL. */
    /* The set of the guards that watch the key, if they are all that do and all fit in a set. */
    uint64_t guards;
};

/* What keeps a blueprint's trees from workers. */
enum {
    LIMIT_ALWAYS = 1 << 0,
    LIMIT_WITH_BOARD = 1 << 1, /* The limit holds only for trees that are attached to a board. */
    LIMIT_PULLED = 1 << 2      /* The limit holds only for workers that the host does not pull. */
};

struct blueprint {
    const struct step *entry; /* The step that starts a pass. */
    struct node *nodes;
    uint32_t node_count;
    uint32_t tree_size;
    uint32_t plan; /* The offset of the plan in a tree's block, or 0 if its trees need none. */
    bool pulls;    /* Some node has a deciding hook that is pulled, or reads such a property. */
    bool polls;    /* Some guard is polled. */
    uint32_t cells_start, cells_end; /* The offsets between which a tree's block holds keys. */
    uint32_t opaque_end; /* The end of the opaque lasting state, which follows the cells. */
    uint32_t loops;
    uint32_t hooks; /* A bit for each hook that any of its nodes has. */
    bool has_lasting_state;
    uint8_t thread_limits;
    bool has_node_state; /* Some node may have run state, lasting state or a verdict. */
    /* The quick keys, indexed by the low bits of a name. A key whose place is taken is only in
     * `keys`. */
    const struct quick_key *quick_keys;
    uint32_t quick_mask;
    struct map keys; /* The slot for each way in which a key can be named here. */
    struct slot *slots;
    struct slot *properties; /* The slots of the properties that it names, which have no state. */
    const uint32_t *pulled_properties; /* The indices of those that a pull host gives. */
    uint32_t pulled_property_count;
    /* The guards that can abort, in the order of the tree, which is their priority. */
    struct guard *guards;
    uint32_t guard_count;
    uint32_t verdicts; /* The offset of the guards' verdicts in a tree's block. */
    /* The offset in a tree's block of its position among its pool's subscribers, or 0 if the trees
     * listen to nothing on the forest's board. */
    uint32_t subscriber_position;
    bosk_blueprint handle;
    /* The files that it was made from, and its warnings. A variant has none of its own. */
    const char *const *files;
    const struct bosk_finding *const *warnings;
    uint32_t file_count, warning_count;

    /* A variant is another blueprint, its base, compiled again with overrides in its slots. */
    const struct line *outline;   /* The outline from which variants are compiled. */
    const struct blueprint *base; /* The base, or this blueprint if it is no variant. */
    const struct override *overrides;
    uint32_t override_count;
    uint64_t signature; /* A hash of the base and the overrides. */
    /* The next variant in the catalog's bucket for this signature. */
    struct blueprint *next_variant;

    /* A reload makes a new version. Reloads are numbered from 1. */
    struct summary *summary; /* It is NULL until it is needed: see state/summary.h. */
    /* The next version. It is NULL before a reload, and for a variant that no tree needed any
     * more. */
    struct blueprint *successor;
    uint32_t *counterparts; /* Each node's index in the successor, or BOSK_NONE. */
    /* The last reload before this version was made, and the reload that replaced it. */
    uint64_t made_in, replaced_in;
    /* No tree can be spawned from a preview. One that has a successor was rebuilt from a snapshot,
     * whose trees pass through it on their way to that successor. */
    bool is_preview;
    bosk_blueprint first_handle; /* The first version's handle, which the host goes on using. */
    struct arena arena;
};

static inline const struct blueprint *latest_version(const struct blueprint *blueprint) {
    while (blueprint->successor)
        blueprint = blueprint->successor;
    return blueprint;
}

/* Returns whether a reload lies between two blueprints. */
static inline bool has_reloaded(const struct blueprint *from, const struct blueprint *to) {
    return from->successor && from->replaced_in <= to->made_in;
}

/* Returns whether new trees can be made from a blueprint. */
static inline bool is_current(const struct blueprint *blueprint) {
    return blueprint && !blueprint->replaced_in && !blueprint->is_preview;
}

static inline bool is_rebuilt(const struct blueprint *blueprint) {
    return blueprint->is_preview && blueprint->successor;
}

void bosk_blueprint_free(struct blueprint *blueprint);
/* Returns a blueprint's thread limits. `why` gets the cause of the first limit that is among
 * `explained`, and may be NULL if `explained` is 0. */
uint8_t bosk_find_thread_limits(const struct blueprint *blueprint, uint8_t explained,
                                struct text *why);

static inline bool is_variant(const struct blueprint *blueprint) {
    return blueprint->base != blueprint;
}

/* Returns whether a blueprint is another, or a variant that is made from the other. */
bool bosk_borrows_from(const struct blueprint *blueprint, const struct blueprint *other);
/* Returns the blueprint that overrides a slot in this variant, or NULL. */
const struct blueprint *bosk_replacement_in(const struct blueprint *blueprint, const char *slot);

/* A variant whose overrides wait for a closing branch lists its base under WAITING_SLOT, and each
 * awaited override under its slot's name after AWAITED_PREFIX. Snapshots hold these names. */
#define WAITING_SLOT "\1"
#define AWAITED_PREFIX '\2'

static inline bool is_reserved_slot(const char *slot) {
    return slot[0] == WAITING_SLOT[0] || slot[0] == AWAITED_PREFIX;
}

static inline bool has_waiting_overrides(const struct blueprint *blueprint) {
    return bosk_replacement_in(blueprint, WAITING_SLOT) != NULL;
}

#endif
