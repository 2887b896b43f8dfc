/* Reads and writes keys, for the host and for hooks. */
#include "blackboard/access.h"

#include "base/values.h"
#include "blackboard/agent.h"
#include "blackboard/boards.h"
#include "blackboard/watchers.h"
#include "catalog/catalog.h"
#include "keys/enums.h"
#include "schedule/lookup.h"
#include "tree/extras.h"
#include "tree/guards.h"
#include "tree/plan.h"

static const bosk_value NOTHING;

/* Where a key leads. */
struct location {
    struct tree *tree;
    const struct slot *slot; /* The tree's slot for the key, or NULL if the key is in a store. */
    struct store *store;     /* The key's store, or NULL if the tree has none yet. */
    bosk_key key;            /* The key as its store knows it. */
    bosk_board board;        /* The store's handle, if it is shared. */
    bool is_trusted;         /* The value that is written there is known to be sound. */
};

/* Locates a key on a shared board. The locate functions fill a location in place, because copying
 * one that has just been written stalls the processor. */
static inline void locate_on_board(bosk_forest *forest, bosk_board board, bosk_key key,
                                   struct location *location) {
    if (scope_of(key) == SCOPE_FOREST)
        board = BOSK_FOREST_BOARD;
    struct store *store = board == BOSK_FOREST_BOARD ? &forest->blackboards->store
                                                     : &board_with(forest, board)->store;
    *location =
        (struct location){.store = store, .key = in_scope(key, SCOPE_NEAREST), .board = board};
}

bosk_key bosk_nearest_key(const bosk_forest *forest, const struct blueprint *blueprint,
                          const struct node *node, bosk_key key) {
    for (const struct node *use = node->use; use; use = use->use) {
        key = in_scope(key, scope_of_use(use->index));
        if (!use->shares || bosk_map_find(&blueprint->keys, key) ||
            !is_shareable(forest->key_names, key))
            return key;
    }
    return in_scope(key, SCOPE_TREE);
}

/* Returns a key with the scope that holds it, as a node sees it. */
static inline bosk_key as_seen_from(const bosk_forest *forest, const struct blueprint *blueprint,
                                    const struct node *node, bosk_key key) {
    if (scope_of(key) == SCOPE_NEAREST || scope_of(key) == SCOPE_SIGNAL)
        return bosk_nearest_key(forest, blueprint, node, key);
    return scope_of(key) == SCOPE_OWN_NODE ? in_scope(key, scope_of_node(node->index)) : key;
}

static inline void locate_in_tree(bosk_forest *forest, struct tree *tree, const struct node *node,
                                  bosk_key key, struct location *location) {
    const bool is_bare = scope_of(key) == SCOPE_NEAREST;
    key = as_seen_from(forest, tree->blueprint, node, key);
    const struct slot *slot = entry_for(&tree->blueprint->keys, key)->value;
    if (!slot && UNLIKELY(tree->blueprint->properties) && is_bare)
        slot = bosk_map_find(&tree->blueprint->keys, in_scope(key, SCOPE_AGENT));
    if (!slot &&
        (scope_of(key) == SCOPE_FOREST || (scope_of(key) == SCOPE_BOARD && board_of(tree))))
        locate_on_board(forest, board_of(tree), key, location);
    else
        *location =
            (struct location){tree, slot, tree->extras ? &tree->extras->keys : NULL, key, 0};
}

static bosk_status refuse_key(bosk_forest *forest, bosk_key key) {
    return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT, "%#llx is not a key of this forest",
                     (unsigned long long)key);
}

static inline bosk_status locate_for_host(bosk_forest *forest, bosk_board board, bosk_key key,
                                          struct location *location) {
    catch_up(forest);
    struct tree *tree = tree_in(forest, board);
    *location = (struct location){0};
    if (!tree && board != BOSK_FOREST_BOARD && !board_with(forest, board))
        return bosk_refuse_board(forest, board);
    if (!is_key(forest->key_names, key))
        return refuse_key(forest, key);
    if (tree)
        locate_in_tree(forest, tree, root_of(tree), key, location);
    else
        locate_on_board(forest, board, key, location);
    return BOSK_OK;
}

static inline struct entry *entry_at(const struct location *location) {
    if (location->slot)
        return shared_entry(location->tree, location->slot);
    return location->store && location->store->first
               ? entry_for(&location->store->by_key, location->key)->value
               : NULL;
}

/* Returns the cell of a location that has this entry, or has none. */
static inline struct cell *cell_with(const struct location *location, struct entry *entry) {
    if (entry)
        return &entry->cell;
    return location->slot ? own_cell(location->tree, location->slot) : NULL;
}

static struct cell *cell_at(const struct location *location) {
    return cell_with(location, entry_at(location));
}

static const bosk_value *value_at(const struct location *location) {
    const struct cell *cell = cell_at(location);
    return cell ? &cell->value : &NOTHING;
}

/* Returns a declaration by which a shared key cannot hold the value, or NULL if some blueprint's
 * enum has it or none has an enum. Blueprints can differ while they are reloaded one by one. */
static NOINLINE const struct slot *refusing_slot(const bosk_forest *forest, bosk_key key,
                                                 const bosk_value *value) {
    const struct slot *refusing = NULL;
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++) {
        const struct blueprint *blueprint = forest->catalog->pools.items[i].blueprint;
        const struct slot *slot =
            is_current(blueprint) ? bosk_map_find(&blueprint->keys, key) : NULL;
        if (slot && slot->choices && suits_enum(slot->choices, value))
            return NULL;
        refusing = slot && slot->choices ? slot : refusing;
    }
    return refusing;
}

/* Returns the slot whose enum decides whether a location can hold the value, or NULL. */
static inline const struct slot *enum_at(const bosk_forest *forest, const struct location *location,
                                         const bosk_value *value) {
    if (location->slot && location->slot->choices)
        return location->slot;
    const struct entry *entry = entry_at(location);
    const struct entry unmade = {.key = location->key, .board = location->board};
    entry = entry ? entry : &unmade;
    return entry->board && name_of_key(forest->key_names, entry->key)->is_shared_enum
               ? refusing_slot(forest, as_trees_know_it(entry), value)
               : NULL;
}

static inline bool is_property(const struct location *location) {
    return UNLIKELY(location->slot && location->slot->property);
}

/* Checks a value from the host, and converts it to the key's declared type. */
static bosk_status fit(bosk_forest *forest, const struct location *location,
                       const bosk_value *given, bosk_value *value) {
    if (is_property(location))
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT, PROPERTY_IS_READ_ONLY,
                         QUOTE(location->slot->name));
    const struct entry *entry = entry_at(location);
    uint8_t type = entry ? entry->type : location->slot ? location->slot->type : BOSK_NULL;
    const char *problem = location->is_trusted ? NULL : bosk_value_problem(given);
    *value = problem ? NOTHING : *given;
    const struct slot *declared = enum_at(forest, location, value);
    if (declared && !suits_enum(declared->choices, value))
        return bosk_refuse_non_member(&forest->environment, declared->name, declared->choices,
                                      value);
    if (!problem && (!type || value->type == BOSK_NULL || bosk_convert(value, type)))
        return BOSK_OK;
    const char *name =
        location->slot ? location->slot->name : bosk_spell_key(forest->key_names, location->key);
    if (problem)
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT, "the value for key %s: %s",
                         QUOTE(name), problem);
    return bosk_fail(&forest->environment, BOSK_WRONG_TYPE, "key %s holds %s, and cannot take %s",
                     QUOTE(name), bosk_a_value_type(type), bosk_describe(given).bytes);
}

static struct entry *make_entry(bosk_forest *forest, const struct location *location) {
    struct extras *extras =
        location->tree ? bosk_need_extras(&forest->environment, location->tree) : NULL;
    struct store *store = extras ? &extras->keys : location->store;
    struct entry *entry =
        store ? bosk_need_entry(&forest->environment, store, location->key) : NULL;
    if (entry)
        entry->board = location->board;
    return entry;
}

static inline void note_change(bosk_forest *forest, const struct location *location,
                               struct entry *entry) {
    if (entry && entry->board) {
        entry->was_set = true;
        bosk_note_shared_change(forest, entry);
    } else if (!entry) {
        bosk_mark_dirty(forest, location->tree, location->slot);
    }
}

static NOINLINE bosk_status replace(bosk_forest *forest, const struct location *location,
                                    const bosk_value *given) {
    bosk_value value;
    bosk_status status = fit(forest, location, given, &value);
    if (status != BOSK_OK)
        return status;
    if (bosk_identical(&value, value_at(location))) {
        struct cell *unchanged = cell_at(location);
        if (unchanged)
            unchanged->writes++;
        return BOSK_OK;
    }
    struct entry *entry = location->slot ? shared_entry(location->tree, location->slot)
                                         : make_entry(forest, location);
    struct cell *cell = cell_with(location, entry);
    if (!cell || !bosk_fill_cell(&forest->environment, cell, &value))
        return BOSK_OUT_OF_MEMORY;
    cell->writes++;
    note_change(forest, location, entry);
    if (!location->slot && value.type == BOSK_NULL) {
        bosk_unlist_if_unused(location->store, entry);
        if (!forest->is_frozen) /* A restore in progress has reserved entries. */
            bosk_trim_store(&forest->environment, location->store);
    }
    return BOSK_OK;
}

/* Returns whether a value is small and of the type that a key holds already, and so needs no
 * checking, converting or copying. */
static inline bool can_overwrite(const bosk_value *held, const bosk_value *value) {
    const uint32_t small =
        1 << BOSK_INTEGER | 1 << BOSK_NUMBER | 1 << BOSK_VECTOR | 1 << BOSK_HANDLE;
    return value && value->type == held->type &&
           (LIKELY(small >> held->type & 1) ||
            (held->type == BOSK_BOOLEAN && (uint64_t)value->boolean <= 1));
}

/* Overwrites a cell in parts, because copying a value whole stalls the processor if a part has just
 * been written. All is loaded before anything is stored, since a load may wait to learn where a
 * store went. */
static inline void overwrite(struct cell *cell, const bosk_value *value) {
    bosk_value *held = &cell->value;
    const int64_t first_part = value->integer;
    const uint32_t writes = cell->writes;
    if (held->type == BOSK_VECTOR)
        held->vector[2] = value->vector[2];
    held->integer = first_part;
    cell->writes = writes + 1;
}

static inline bool differs(const bosk_value *held, const bosk_value *value) {
    return held->integer != value->integer ||
           (held->type == BOSK_VECTOR && held->vector[2] != value->vector[2]);
}

static NOINLINE bosk_status refuse_worker(bosk_forest *forest, bosk_key key) {
    return bosk_fail(&forest->environment, BOSK_BUSY,
                     "a hook on a worker cannot write the shared key %s; name it in an output "
                     "parameter, so that its tree stays on the calling thread",
                     QUOTE(bosk_spell_key(forest->key_names, key)));
}

static inline bosk_status write(bosk_forest *forest, const struct location *location,
                                const bosk_value *value) {
    struct entry *entry = entry_at(location);
    struct cell *cell = cell_with(location, entry);
    if (is_worker(forest) && (entry ? entry->board : location->board))
        return refuse_worker(forest, entry ? entry->key : location->key);
    if (!cell || !can_overwrite(&cell->value, value))
        return replace(forest, location, value);
    const bool changes = differs(&cell->value, value);
    overwrite(cell, value);
    if (changes)
        note_change(forest, location, entry);
    return BOSK_OK;
}

static NOINLINE bosk_status overwrite_watched(bosk_forest *forest, struct tree *tree,
                                              const struct slot *slot, const bosk_value *value) {
    struct cell *cell = own_cell(tree, slot);
    const bool changes = differs(&cell->value, value);
    overwrite(cell, value);
    if (changes)
        bosk_mark_dirty(forest, tree, slot);
    return BOSK_OK;
}

bosk_status bosk_write_slot(bosk_forest *forest, struct tree *tree, const struct slot *slot,
                            const bosk_value *value) {
    if (!slot->is_own || !can_overwrite(&own_cell(tree, slot)->value, value))
        return write(forest, &(struct location){tree, slot, .is_trusted = true}, value);
    if (slot->watchers || forest->executor.has_read_ahead)
        return overwrite_watched(forest, tree, slot, value);
    overwrite(own_cell(tree, slot), value);
    return BOSK_OK;
}

/* Returns the quick key for a bare name or a key of the tree, or NULL if it has none. */
static inline const struct quick_key *quick_key(const struct tree *tree, bosk_key key) {
    const struct quick_key *entry =
        &tree->blueprint->quick_keys[(uint32_t)key & tree->blueprint->quick_mask];
    return entry->name == (key & ~in_scope(0, SCOPE_TREE)) ? entry : NULL;
}

/* Does what overwrite_watched() does, between turns, for a tree whose plan says who keeps watch. */
static ALWAYS_INLINE void overwrite_guarded(struct tree *tree, const struct quick_key *entry,
                                            const bosk_value *value) {
    struct cell *cell = state_at(tree, entry->offset);
    const bool changes = differs(&cell->value, value);
    overwrite(cell, value);
    if (!changes)
        return;
    const uint64_t verdicts = load_verdicts(verdicts_of(tree));
    const uint64_t dirty =
        entry->guards & plan_of(tree)->guards_in_reach & (verdicts | verdicts >> 1);
    store_verdicts(verdicts_of(tree), verdicts | dirty * VERDICT_DIRTY);
    if (dirty)
        tree->alerts |= ALERT_RETEST;
}

/* Returns the quick key whose cell can be overwritten with this value, or NULL. */
static inline const struct quick_key *quick_target(const struct tree *tree, bosk_key key,
                                                   const bosk_value *value) {
    const struct quick_key *entry = quick_key(tree, key);
    return LIKELY(entry && can_overwrite(state_at(tree, entry->offset), value)) ? entry : NULL;
}

/* Returns the entry for a bare name on a shared board, or NULL. */
static inline struct entry *quick_entry(const bosk_forest *forest, bosk_board handle,
                                        bosk_key key) {
    const struct board *board = handle == BOSK_FOREST_BOARD ? NULL : board_with(forest, handle);
    const struct store *store = handle == BOSK_FOREST_BOARD ? &forest->blackboards->store
                                : board                     ? &board->store
                                                            : NULL;
    return store && store->first ? entry_for(&store->by_key, key)->value : NULL;
}

/* The calls for the host. */

bosk_key bosk_key_named(bosk_forest *forest, const char *name) {
    name = name ? name : "";
    if (!is_worker(forest))
        return bosk_intern_key(forest->key_names, name);
    bosk_key key = bosk_find_key(forest->key_names, name);
    return key || !bosk_refuse_on_worker(&forest->environment, "name a key for the first time")
               ? key
               : 0;
}

const char *bosk_key_name(const bosk_forest *forest, bosk_key key) {
    return bosk_spell_key(forest->key_names, key);
}

static NOINLINE bosk_status get_slowly(bosk_forest *forest, bosk_board board, bosk_key key,
                                       bosk_value *value) {
    struct location location;
    bosk_status status = locate_for_host(forest, board, key, &location);
    *value = *value_at(&location);
    return is_property(&location) ? bosk_get_from_agent(forest, location.tree, location.slot, value)
                                  : status;
}

bosk_status bosk_get(bosk_forest *forest, bosk_board board, bosk_key key, bosk_value *value) {
    const struct tree *tree = tree_with(forest->reachable_trees, board);
    const struct quick_key *entry = tree ? quick_key(tree, key) : NULL;
    const struct entry *shared = tree ? NULL : quick_entry(forest, board, key);
    if (UNLIKELY(!entry && !shared))
        return get_slowly(forest, board, key, value);
    *value = entry ? *(const bosk_value *)state_at(tree, entry->offset) : shared->cell.value;
    return BOSK_OK;
}

static NOINLINE bosk_status set_slowly(bosk_forest *forest, bosk_board board, bosk_key key,
                                       const bosk_value *value) {
    struct location location;
    bosk_status status = locate_for_host(forest, board, key, &location);
    return status == BOSK_OK ? write(forest, &location, value) : status;
}

static inline bosk_status set_entry(bosk_forest *forest, bosk_board board, bosk_key key,
                                    const bosk_value *value) {
    struct entry *entry = quick_entry(forest, board, key);
    /* The compiler knows this once the function is inlined. */
    const bool is_forest = board == BOSK_FOREST_BOARD;
    if (UNLIKELY(!entry || (is_forest ? entry->watched : is_watched(forest, entry)) ||
                 is_worker(forest) || forest->executor.has_read_ahead ||
                 !can_overwrite(&entry->cell.value, value)))
        return set_slowly(forest, board, key, value);
    overwrite(&entry->cell, value);
    return BOSK_OK;
}

/* Sets a key on any board but the forest's. It is not inlined, so that the forest's board pays
 * nothing for finding the others. */
static NOINLINE bosk_status set_on_board(bosk_forest *forest, bosk_board board, bosk_key key,
                                         const bosk_value *value) {
    return set_entry(forest, board, key, value);
}

static ALWAYS_INLINE bosk_status set(bosk_forest *forest, bosk_board board, bosk_key key,
                                     const bosk_value *value) {
    struct tree *tree = tree_with(forest->reachable_trees, board);
    if (UNLIKELY(!tree))
        return board == BOSK_FOREST_BOARD ? set_entry(forest, BOSK_FOREST_BOARD, key, value)
                                          : set_on_board(forest, board, key, value);
    const struct quick_key *entry = quick_target(tree, key, value);
    if (UNLIKELY(!entry))
        return set_slowly(forest, board, key, value);
    if (LIKELY(!entry->watched))
        overwrite(state_at(tree, entry->offset), value);
    else if (LIKELY(entry->guards && tree->alerts & ALERT_PLANNED && !tree->trunk.wake &&
                    !forest->executor.tree))
        overwrite_guarded(tree, entry, value);
    else
        return overwrite_watched(forest, tree, entry->watched, value);
    return BOSK_OK;
}

bosk_status bosk_set(bosk_forest *forest, bosk_board board, bosk_key key, const bosk_value *value) {
    return set(forest, board, key, value);
}

bosk_status bosk_set_many(bosk_forest *forest, const bosk_assignment *assignments, uint32_t count) {
    bosk_status status = BOSK_OK;
    for (uint32_t i = 0; i < count && status == BOSK_OK; i++)
        status = set(forest, assignments[i].board, assignments[i].key, &assignments[i].value);
    return status;
}

uint32_t bosk_address_key(bosk_forest *forest, bosk_blueprint blueprint, uint32_t node,
                          bosk_key key, bosk_key_address *address) {
    const struct tree_pool *pool = bosk_find_in_use(forest, blueprint);
    *address = (bosk_key_address){0};
    if (!pool || node >= pool->blueprint->node_count || !is_key(forest->key_names, key))
        return 0;
    key = as_seen_from(forest, pool->blueprint, &pool->blueprint->nodes[node], key);
    const struct slot *slot = bosk_map_find(&pool->blueprint->keys, key);
    if (!slot || slot->property)
        return 0;
    address->type = slot->type;
    address->shared = slot->forest_entry ? &slot->forest_entry->cell.value : NULL;
    address->offset = slot->forest_entry ? 0 : slot->offset;
    if (scope_of(slot->key) == SCOPE_BOARD)
        address->link = slot->offset + (uint32_t)offsetof(struct board_link, entry);
    return 1;
}

bosk_status bosk_can_set(bosk_forest *forest, bosk_board board, bosk_key key,
                         const bosk_value *value) {
    struct location location;
    bosk_value fitted;
    bosk_status status = locate_for_host(forest, board, key, &location);
    return status == BOSK_OK ? fit(forest, &location, value, &fitted) : status;
}

/* The calls for hooks. */

static inline void locate_for_hook(const bosk_context *context, bosk_key key,
                                   struct location *location) {
    const struct executor *executor = executor_of(context);
    if (!is_key(context->forest->key_names, key))
        *location = (struct location){0};
    else if (executor->tree)
        locate_in_tree(context->forest, executor->tree, called_node(executor), key, location);
    else
        locate_on_board(context->forest, BOSK_FOREST_BOARD, key, location);
}

/* Returns whether a key means the same to the running hook as to the host. A bare name means
 * something else inside a subtree. */
static inline bool is_as_for_host(const struct executor *executor, bosk_key key) {
    return executor->tree && (scope_of(key) != SCOPE_NEAREST || !called_node(executor)->use);
}

static NOINLINE const bosk_value *read_slowly(const bosk_context *context, bosk_key key) {
    struct location location;
    locate_for_hook(context, key, &location);
    return is_property(&location) ? bosk_read_from_agent(executor_of(context), location.slot)
                                  : value_at(&location);
}

const bosk_value *bosk_read(const bosk_context *context, bosk_key key) {
    const struct executor *executor = executor_of(context);
    const struct quick_key *entry =
        is_as_for_host(executor, key) ? quick_key(executor->tree, key) : NULL;
    return LIKELY(entry) ? state_at(executor->tree, entry->offset) : read_slowly(context, key);
}

static NOINLINE bosk_answer write_slowly(bosk_context *context, bosk_key key,
                                         const bosk_value *value) {
    bosk_forest *forest = context->forest;
    struct location location;
    locate_for_hook(context, key, &location);
    bosk_status status = location.key ? write(forest, &location, value) : refuse_key(forest, key);
    return status == BOSK_OK ? BOSK_SUCCESS : bosk_fault(context, bosk_last_error(forest));
}

bosk_answer bosk_write(bosk_context *context, bosk_key key, const bosk_value *value) {
    const struct executor *executor = executor_of(context);
    const struct quick_key *entry =
        is_as_for_host(executor, key) ? quick_target(executor->tree, key, value) : NULL;
    if (UNLIKELY(!entry))
        return write_slowly(context, key, value);
    if (UNLIKELY(entry->watched))
        overwrite_watched(context->forest, executor->tree, entry->watched, value);
    else
        overwrite(state_at(executor->tree, entry->offset), value);
    return BOSK_SUCCESS;
}

uint32_t bosk_write_count(const bosk_context *context, bosk_key key) {
    struct location location;
    locate_for_hook(context, key, &location);
    const struct cell *cell = cell_at(&location);
    return cell ? cell->writes : 0;
}

bosk_board bosk_locate(const bosk_context *context, bosk_key *key) {
    struct location location;
    locate_for_hook(context, *key, &location);
    const struct entry *entry = location.slot ? entry_at(&location) : NULL;
    *key = entry ? entry->key : location.slot ? location.slot->key : location.key;
    if (entry || !location.tree)
        return entry ? entry->board : location.board;
    return bosk_self(context);
}
