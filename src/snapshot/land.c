/* Puts a saved tree into a block of the blueprint that it is to run, which may have been edited. */
#include "snapshot/decode.h"
#include "snapshot/format.h"

#include <stdlib.h>

static struct layout *layout_of(const struct decoder *decoder, uint32_t number) {
    return &decoder->contents.layouts[decoder->contents.headings[number].layout];
}

static bool plan(struct decoder *decoder, struct move_plan *move) {
    if (has_memory(&decoder->reader, bosk_begin_plan(&decoder->forest->environment, move)))
        bosk_follow_places(move, &decoder->state.places);
    return is_ok(&decoder->reader);
}

static void install(struct decoder *decoder, uint32_t number, struct move_plan *move,
                    struct tree *block, struct store *loose, struct account *account) {
    bosk_forest *forest = decoder->forest;
    const bosk_snapshot *shown = &decoder->contents.shown;
    /* A tree that is restored alone finds its shared keys in the forest. */
    const bosk_board handle = shown->is_forest ? shown->trees[number].board : decoder->board;
    const struct board *board =
        shown->is_forest ? board_in(&decoder->image.boards, handle) : board_with(forest, handle);
    const struct destination destination = {
        .forest = forest,
        .move = move,
        .block = block,
        .loose = loose,
        .now = decoder->image.now,
        .owner = shown->trees[number].saved,
        .board = handle,
        .forest_keys = shown->is_forest ? &decoder->image.store : &forest->blackboards->store,
        .board_keys = board ? &board->store : NULL,
        .newly_shared = &decoder->newly_shared,
        .account = account};
    bosk_check_status(&decoder->reader, bosk_install_tree(&destination, &decoder->state));
}

static void account_for_run(struct decoder *decoder, uint32_t number, bosk_loss loss) {
    const struct matching *matching = &layout_of(decoder, number)->move.matching;
    loss.owner = decoder->contents.shown.trees[number].saved;
    has_memory(&decoder->reader,
               bosk_account_for_node(decoder->account, matching->to->nodes->facts->name,
                                     matching->old, loss, loss.message));
}

static struct reader reader_of(struct decoder *decoder, const struct saved_record *record) {
    return (struct reader){decoder->reader.start, record->bytes, record->bytes + record->size,
                           &decoder->scratch};
}

/* A record is state that a new node would lack, and may foretell that its run will be given up. */
static void account_for_records(struct decoder *decoder, uint32_t number, struct move_plan *move) {
    for (uint32_t i = 0; i < decoder->records.count; i++) {
        const struct saved_record *record = &decoder->records.items[i];
        struct reader reader = reader_of(decoder, record);
        bosk_loss loss = {.node = record->node};
        move->fates.items[record->node] |= FATE_REMEMBERS;
        if (bosk_read_loss(&reader, &loss) && bosk_check_status(&decoder->reader, reader.status) &&
            goes_on(move, record->node))
            account_for_run(decoder, number, loss);
    }
}

static bool was_suspended(const place_list *places, uint32_t node) {
    for (uint32_t i = 0; i < places->count; i++)
        if (places->items[i].node == node)
            return is_suspended(&places->items[i]);
    return false;
}

/* Lists the tree's nodes for bosk_get_saved_nodes(). A tree's records are in order of node. */
static void show_saved_nodes(struct decoder *decoder, uint32_t number,
                             const struct move_plan *move) {
    for (uint32_t old = 0, next = 0; old < move->matching.from->node_count; old++) {
        const bool has_record =
            next < decoder->records.count && decoder->records.items[next].node == old;
        struct reader reader =
            has_record ? reader_of(decoder, &decoder->records.items[next++]) : (struct reader){0};
        const struct node *node = counterpart(&move->matching, old);
        if (!node || !has_hook(node->type, BOSK_ON_LOAD))
            continue;
        bosk_saved_node shown = {.tree = number, .node = old, .type = node->type->index};
        shown.is_suspended = !bosk_read_loss(&reader, &(bosk_loss){0}) && goes_on(move, old) &&
                             was_suspended(&decoder->state.places, old);
        if (reader.at != reader.end && *reader.at++ == ITEM_BYTES)
            shown.bytes = bosk_get_sized(&reader, &shown.size);
        if (bosk_check_status(&decoder->reader, reader.status) &&
            (has_record || shown.is_suspended))
            has_memory(&decoder->reader,
                       bosk_show_saved_node(decoder->account, &move->matching.old[old], shown));
    }
}

/* Returns the first run that a move cuts short whose type hears of interrupts, or BOSK_NONE. */
static uint32_t first_to_interrupt(const struct decoder *decoder, const struct move_plan *move) {
    for (uint32_t old = 0; old < move->matching.from->node_count; old++) {
        const struct node_type *type =
            is_cut_short(move, old) ? bosk_saved_type(decoder->forest, &move->matching.old[old])
                                    : NULL;
        if (type && type->hooks & ENDING_HOOKS)
            return old;
    }
    return BOSK_NONE;
}

static void need_rebuilt(struct decoder *decoder, struct layout *layout) {
    if (layout->rebuilt || layout->why_not_rebuilt)
        return;
    const bosk_status status = bosk_rebuild_layout(decoder, layout);
    if (status == BOSK_OK || status == BOSK_OUT_OF_MEMORY || status == BOSK_BAD_SNAPSHOT) {
        bosk_check_status(&decoder->reader, status);
        return;
    }
    struct text cause = {0};
    bosk_append(
        &cause,
        "its tree was edited; it hears of no interrupt, as the old tree no longer compiles: %s",
        bosk_last_error(decoder->forest));
    layout->why_not_rebuilt = bosk_arena_string(&decoder->arena, cause.bytes);
    has_memory(&decoder->reader, layout->why_not_rebuilt != NULL);
}

/* Keeps the state of a run that cannot go on, so that its type's `abandon` can give back what it
 * held. */
static void keep_abandoned_run(struct decoder *decoder, const struct matching *matching,
                               const struct node_type *type, const struct node_state *described) {
    static const bosk_value no_params[BOSK_MAX_PARAMS];
    const struct node node = {type, .index = described->node,
                              .run_state_size = type->def.run_state_size, .constants = no_params,
                              .facts = &(struct node_facts){.name = ""}};
    void *state = bosk_arena_take(&decoder->arena, node.run_state_size);
    if (!has_memory(&decoder->reader,
                    state && RESERVE(&decoder->forest->environment, decoder->abandoned_runs,
                                     decoder->abandoned_runs.count + 1)))
        return;
    bosk_check_status(&decoder->reader,
                      bosk_set_fields(matching, described->node, state, &node, RUN_STATE,
                                      &decoder->state.fields, described->fields[RUN_STATE]));
    decoder->abandoned_runs.items[decoder->abandoned_runs.count++] =
        (struct abandoned_run){type, state};
}

static void keep_abandoned_runs(struct decoder *decoder, const struct move_plan *move,
                                bool will_be_interrupted) {
    for (uint32_t i = 0; i < decoder->state.nodes.count && is_ok(&decoder->reader); i++) {
        const struct node_state *described = &decoder->state.nodes.items[i];
        if (!(described->bits & NODE_RUN) || goes_on(move, described->node))
            continue;
        const struct node_type *type =
            bosk_saved_type(decoder->forest, &move->matching.old[described->node]);
        if (type && type->def.abandon && !(will_be_interrupted && type->hooks & ENDING_HOOKS))
            keep_abandoned_run(decoder, &move->matching, type, described);
    }
}

struct move_plan *bosk_plan_landing(struct decoder *decoder, uint32_t number) {
    struct layout *layout = layout_of(decoder, number);
    struct move_plan *move = &layout->move;
    if (!plan(decoder, move))
        return move;
    account_for_records(decoder, number, move);
    if (decoder->account->is_preview)
        show_saved_nodes(decoder, number, move);
    const bool can_rebuild = move->matching.is_edit && layout->outline_size > 0;
    const uint32_t interrupted = can_rebuild ? first_to_interrupt(decoder, move) : BOSK_NONE;
    if (interrupted != BOSK_NONE)
        need_rebuilt(decoder, layout);
    if (interrupted != BOSK_NONE && layout->why_not_rebuilt)
        account_for_run(
            decoder, number,
            (bosk_loss){.message = layout->why_not_rebuilt, .node = interrupted, BOSK_RUN_ENDS});
    const bool is_on_rebuilt = interrupted != BOSK_NONE && layout->rebuilt;
    keep_abandoned_runs(decoder, move, is_on_rebuilt);
    if (!is_on_rebuilt || !is_ok(&decoder->reader))
        return move;
    decoder->has_rebuilt = decoder->contents.headings[number].is_on_rebuilt = true;
    /* The later move may not fail once the forest has changed, so it is tried now. */
    struct staged_tree *trial = &decoder->trial;
    if (has_memory(&decoder->reader, bosk_renew_staged(decoder->forest, trial, move->matching.to)))
        install(decoder, number, move, trial->block, &trial->keys, decoder->account);
    plan(decoder, &layout->rebuilding);
    return &layout->rebuilding;
}

/* Interns a board key's prefixed name, so that the host sees a key with no slot as it gave it. */
static bool spell_on_board(struct decoder *decoder, bosk_key key) {
    static const char prefix[] = "board.";
    struct key_names *names = decoder->forest->key_names;
    const char *bare = bosk_spell_key(names, in_scope(key, SCOPE_NEAREST));
    char *spelling = bosk_arena_take(&decoder->scratch, sizeof prefix + strlen(bare));
    if (!spelling)
        return false;
    memcpy(spelling, prefix, sizeof prefix);
    memcpy(spelling + strlen(prefix), bare, strlen(bare) + 1);
    return bosk_intern_key(names, spelling) != 0;
}

static int compare_records(const void *left, const void *right) {
    const uint32_t nodes[] = {((const struct record *)left)->node,
                              ((const struct record *)right)->node};
    return (nodes[0] > nodes[1]) - (nodes[0] < nodes[1]);
}

static void keep_records(struct decoder *decoder, const struct matching *matching) {
    struct records *records = &decoder->image.records;
    const uint32_t first = records->list.count;
    if (!has_memory(&decoder->reader, RESERVE(&decoder->forest->environment, records->list,
                                              first + decoder->records.count)))
        return;
    for (uint32_t i = 0; i < decoder->records.count; i++) {
        const struct saved_record *record = &decoder->records.items[i];
        const struct node *node = counterpart(matching, record->node);
        if (!node)
            continue;
        records->list.items[records->list.count++] = (struct record){
            decoder->copy->index, node->index, records->writer.bytes.count, record->size};
        bosk_put_raw(&records->writer, record->bytes, record->size);
    }
    bosk_check_status(&decoder->reader, records->writer.status);
    if (records->list.count > first + 1)
        qsort(records->list.items + first, records->list.count - first, sizeof(struct record),
              compare_records);
}

void bosk_land(struct decoder *decoder, uint32_t number, struct move_plan *move,
               struct extras *extras) {
    const bosk_saved_tree *saved = &decoder->contents.shown.trees[number];
    const bool is_accounted_for = decoder->contents.headings[number].is_on_rebuilt;
    struct tree *tree = decoder->copy;
    tree->user = saved->user;
    tree->index = (uint32_t)saved->tree;
    extras->scale = decoder->state.scale;
    install(decoder, number, move, tree, &extras->keys, is_accounted_for ? NULL : decoder->account);
    for (const struct entry *entry = extras->keys.first; entry; entry = entry->next)
        if (scope_of(entry->key) == SCOPE_BOARD)
            has_memory(&decoder->reader, spell_on_board(decoder, entry->key));
    keep_records(decoder, &move->matching);
}
