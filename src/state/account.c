/* Words the losses of a restore or a reload, and keeps them for the host. */
#include "state/account.h"

#include "base/hash.h"
#include "base/values.h"
#include "executor/handle.h"
#include "state/move.h"

void bosk_free_account(struct account *account) {
    struct environment *environment = account->arena.environment;
    if (!environment)
        return;
    bosk_release(environment, account->losses.items);
    bosk_release(environment, account->saved_nodes.items);
    bosk_map_free(environment, &account->texts);
    bosk_arena_free(&account->arena);
    *account = (struct account){0};
}

struct account *bosk_open_account(bosk_forest *forest, bool is_preview) {
    struct account *account = &forest->mover->account;
    bosk_free_account(account);
    account->arena.environment = &forest->environment;
    account->is_preview = is_preview;
    return account;
}

const bosk_loss *bosk_get_account(const bosk_forest *forest, uint32_t *count) {
    const struct account *account = &forest->home->mover->account;
    *count = account->losses.count;
    return account->losses.items;
}

const bosk_saved_node *bosk_get_saved_nodes(const bosk_forest *forest, uint32_t *count) {
    const struct account *account = &forest->home->mover->account;
    *count = account->saved_nodes.count;
    return account->saved_nodes.items;
}

static const char *keep_text(struct account *account, const char *text) {
    const uint64_t hash = bosk_mix_string(0, text) | 1;
    char *kept = bosk_map_find(&account->texts, hash);
    if (kept)
        return kept;
    kept = bosk_arena_bytes(&account->arena, text, strlen(text));
    return kept && bosk_map_put(account->arena.environment, &account->texts, hash, kept) ? kept
                                                                                         : NULL;
}

static bool add_loss(struct account *account, bosk_loss loss) {
    loss.name = keep_text(account, loss.name);
    loss.message = keep_text(account, loss.message);
    if (!loss.name || !loss.message || !bosk_keep_value(&account->arena, &loss.value) ||
        !RESERVE(account->arena.environment, account->losses, account->losses.count + 1))
        return false;
    account->losses.items[account->losses.count++] = loss;
    return true;
}

static const char *name_in_account(const struct digest *digest) {
    return *digest->id ? digest->id : *digest->name ? digest->name : digest->type;
}

bool bosk_show_saved_node(struct account *account, const struct digest *digest,
                          bosk_saved_node node) {
    node.name = keep_text(account, name_in_account(digest));
    if (!node.name ||
        !RESERVE(account->arena.environment, account->saved_nodes, account->saved_nodes.count + 1))
        return false;
    account->saved_nodes.items[account->saved_nodes.count++] = node;
    return true;
}

/* Names a tree, and the subtree in it that holds what is below an old node. */
static void append_tree(struct text *message, const char *tree, const struct digest *digests,
                        uint32_t above) {
    while (above > 0 && !digests[above].is_subtree)
        above = digests[above].parent;
    bosk_append(message, "tree %s", QUOTE(tree));
    if (*digests[above].callee)
        bosk_append(message, ", subtree %s", QUOTE(digests[above].callee));
}

bool bosk_account_for_node(struct account *account, const char *tree, const struct digest *digests,
                           bosk_loss loss, const char *cause) {
    static const char *const what_happens[] = {[BOSK_RUN_RESTARTS] = "it starts again",
                                               [BOSK_RUN_ENDS] = "its run ends",
                                               [BOSK_STATE_DROPPED] = "its state is dropped"};
    const struct digest *digest = &digests[loss.node];
    struct text message;
    message.length = 0;
    loss.name = name_in_account(digest);
    append_tree(&message, tree, digests, digest->parent);
    bosk_append(&message, ", node %u", loss.node);
    if (*loss.name)
        bosk_append(&message, " %s", QUOTE(loss.name));
    if (*digest->type && loss.name != digest->type)
        bosk_append(&message, " of type %s", QUOTE(digest->type));
    bosk_append(&message, ": %s, because %s", what_happens[loss.kind], cause);
    loss.message = message.bytes;
    return add_loss(account, loss);
}

/* The losses of one tree's nodes, as they are listed. */
struct listing {
    struct account *account;
    const struct move_plan *move;
    const char *tree; /* The name of the tree. */
    bosk_tree owner;
    bool has_memory;
};

static void list(struct listing *listing, uint32_t old, bosk_loss_kind kind, const char *cause) {
    const struct matching *matching = &listing->move->matching;
    const bosk_loss loss = {.owner = listing->owner, old, kind};
    listing->has_memory =
        listing->has_memory &&
        bosk_account_for_node(listing->account, listing->tree, matching->old, loss, cause);
}

/* Lists a run that the move interrupts. A snapshot tells a `finally` only by its type's name. */
static void list_cut_short(struct listing *listing, uint32_t old, bosk_loss_kind kind,
                           const char *cause) {
    const struct digest *digest = &listing->move->matching.old[old];
    struct text causes;
    causes.length = 0;
    bosk_append(&causes, "%s", cause);
    if (digest->is_built_in && strcmp(digest->type, "finally") == 0)
        bosk_append(&causes, "; its clean-up is not run, or is cut off if it has begun");
    list(listing, old, kind, causes.bytes);
}

static bool is_running(const struct move_plan *move, uint32_t old) {
    return move->fates.items[old] & FATE_WAS_OPEN && goes_on(move, old);
}

/* Lists the steps of a sequence that an edit has moved past its running step. Its run goes on, and
 * so does such a step twice, or not at all. */
static void list_reordered(struct listing *listing, uint32_t sequence) {
    const struct move_plan *move = listing->move;
    const struct matching *matching = &move->matching;
    const struct digest *digests = matching->old;
    /* The account of an edit takes many steps for running. */
    uint32_t latest = 0;           /* The latest new position of a running step so far. */
    uint32_t earliest = BOSK_NONE; /* The earliest such position. */
    uint32_t last_running = 0;     /* The old index of the step that has the earliest. */
    for (uint32_t child = sequence + 1; child < digests[sequence].end; child = digests[child].end) {
        const struct node *step = new_child_for(matching, child);
        if (step && step->position < latest)
            list(listing, child, BOSK_RUN_ENDS,
                 "it had yet to run, and now comes before the running step");
        if (!step || !is_running(move, child))
            continue;
        latest = step->position > latest ? step->position : latest;
        if (step->position < earliest) {
            earliest = step->position;
            last_running = child;
        }
    }
    for (uint32_t child = sequence + 1; child < last_running; child = digests[child].end) {
        const struct node *step = new_child_for(matching, child);
        if (step && step->position > earliest)
            list(listing, child, BOSK_RUN_RESTARTS,
                 "it has run, and now comes after the running step");
    }
}

static bool is_sequence(const struct node *node) {
    return node && node->type->plain.flow == FLOW_CHAIN && !is_selector(node);
}

bool bosk_account_for_nodes(struct account *account, const struct move_plan *move,
                            bosk_tree owner) {
    const struct matching *matching = &move->matching;
    const char *const gone = "no node of the new version is clearly the same one";
    struct listing listing = {account, move, matching->to->nodes->facts->name, owner, true};
    for (uint32_t old = 0; old < matching->from->node_count; old++) {
        const struct node *node = counterpart(matching, old);
        const uint8_t fate = move->fates.items[old];
        if (is_cut_short(move, old) || fate & FATE_MAY_BE_CUT)
            list_cut_short(&listing, old, node ? BOSK_RUN_RESTARTS : BOSK_RUN_ENDS,
                           !node ? gone
                           : node->child_count == 0
                               ? "the nodes above it have changed"
                               : "it, the nodes above it or its running child have changed");
        if (fate & FATE_WAS_OPEN && is_sequence(node))
            list_reordered(&listing, old);
        if (!(fate & FATE_REMEMBERS))
            continue;
        if (!node)
            list(&listing, old, BOSK_STATE_DROPPED, gone);
        else if (size_of_state(node, LASTING_STATE) == 0 && !has_hook(node->type, BOSK_ON_LOAD))
            list(&listing, old, BOSK_STATE_DROPPED, "its type no longer keeps any");
    }
    return listing.has_memory;
}

bosk_status bosk_account_for_key(bosk_forest *forest, struct account *account,
                                 const struct matching *matching, bosk_loss loss, bosk_key key) {
    const bool stops = loss.kind == BOSK_KEY_REFUSED && !(account && account->is_preview);
    struct text message = {0};
    if (matching) {
        const bool is_private =
            scope_of(key) >= SCOPE_PRIVATE && owner_of_key(key) < matching->from->node_count;
        append_tree(&message, matching->to->nodes->facts->name, matching->old,
                    is_private ? owner_of_key(key) : 0);
        bosk_append(&message, ": ");
    }
    bosk_append(&message, "%s", bosk_last_error(forest));
    loss.name = bosk_spell_key(forest->key_names, in_scope(key, SCOPE_NEAREST));
    loss.message = message.bytes;
    loss.node = BOSK_NONE;
    if (account && !add_loss(account, loss))
        return BOSK_OUT_OF_MEMORY;
    return stops ? BOSK_WRONG_TYPE : BOSK_OK;
}
