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

bool bosk_account_for_node(struct account *account, const char *tree, const struct digest *digest,
                           bosk_loss loss, const char *cause) {
    static const char *const what_happens[] = {[BOSK_RUN_RESTARTS] = "its run starts again",
                                               [BOSK_RUN_ENDS] = "its run ends",
                                               [BOSK_STATE_DROPPED] = "its state is dropped"};
    struct text message;
    message.length = 0;
    loss.name = name_in_account(digest);
    bosk_append(&message, "tree %s, node %u", QUOTE(tree), loss.node);
    if (*loss.name)
        bosk_append(&message, " %s", QUOTE(loss.name));
    if (*digest->type && loss.name != digest->type)
        bosk_append(&message, " of type %s", QUOTE(digest->type));
    bosk_append(&message, ": %s, because %s", what_happens[loss.kind], cause);
    loss.message = message.bytes;
    return add_loss(account, loss);
}

bool bosk_account_for_nodes(struct account *account, const struct move_plan *move,
                            bosk_tree owner) {
    const struct matching *matching = &move->matching;
    const char *tree = matching->to->nodes->facts->name;
    const char *const gone = "no node of the new version is clearly the same one";
    bool has_memory = true;
    for (uint32_t old = 0; old < matching->from->node_count && has_memory; old++) {
        const bool stays = counterpart(matching, old);
        bosk_loss loss = {.owner = owner, old, stays ? BOSK_RUN_RESTARTS : BOSK_RUN_ENDS};
        if (is_cut_short(move, old))
            has_memory =
                bosk_account_for_node(account, tree, &matching->old[old], loss,
                                      stays ? "what is above it or in it has changed" : gone);
        loss.kind = BOSK_STATE_DROPPED;
        if (has_memory && !stays && move->fates.items[old] & FATE_REMEMBERS)
            has_memory = bosk_account_for_node(account, tree, &matching->old[old], loss, gone);
    }
    return has_memory;
}

bosk_status bosk_account_for_key(bosk_forest *forest, struct account *account, const char *tree,
                                 bosk_loss loss, bosk_key key) {
    const bool stops = loss.kind == BOSK_KEY_REFUSED && !(account && account->is_preview);
    struct text message = {0};
    if (tree)
        bosk_append(&message, "tree %s: ", QUOTE(tree));
    bosk_append(&message, "%s", bosk_last_error(forest));
    loss.name = bosk_spell_key(forest->key_names, in_scope(key, SCOPE_NEAREST));
    loss.message = message.bytes;
    loss.node = BOSK_NONE;
    if (account && !add_loss(account, loss))
        return BOSK_OUT_OF_MEMORY;
    return stops ? BOSK_WRONG_TYPE : BOSK_OK;
}
