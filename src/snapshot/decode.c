/* Reads what a snapshot has of the forest, and finds a block for each of its trees. */
#include "snapshot/decode.h"

#include "base/duration.h"
#include "base/values.h"
#include "catalog/catalog.h"
#include "forest/blueprints.h"
#include "schedule/clock.h"
#include "snapshot/format.h"

static struct environment *environment_for(const struct decoder *decoder) {
    return &decoder->forest->environment;
}

bosk_key bosk_get_name(struct decoder *decoder) {
    uint32_t index = get_index(&decoder->reader, decoder->contents.name_count, "a key");
    return is_ok(&decoder->reader) ? decoder->keys[index] : 0;
}

bool bosk_get_key_state(struct decoder *decoder, bosk_board owner, struct key_state *key) {
    key->writes = get_32(&decoder->reader, UINT32_MAX, "a count of writes");
    key->value = bosk_get_value(&decoder->reader);
    if (!is_ok(&decoder->reader) || decoder->replacements->count == 0)
        return is_ok(&decoder->reader);
    const uint64_t name = name_of_key(decoder->forest->key_names, key->key)->hash;
    const struct key_state *given =
        bosk_map_find(decoder->replacements, replacement_key(owner, name));
    given = given ? given : bosk_map_find(decoder->replacements, replacement_key(0, name));
    if (given) {
        key->value = given->value;
        key->writes += key->writes == 0;
    }
    return !given || given->writes > 0;
}

static void take_choices(struct decoder *decoder, const bosk_snapshot *chosen, bosk_tree handle) {
    bosk_snapshot *own = &decoder->contents.shown;
    for (uint32_t i = 0; i < own->blueprint_count; i++)
        own->blueprints[i].blueprint = chosen->blueprints[i].blueprint;
    for (uint32_t i = 0; i < own->tree_count; i++) {
        own->trees[i].user = chosen->trees[i].user;
        own->trees[i].tree = own->is_forest ? own->trees[i].saved : handle;
    }
    decoder->board = own->is_forest ? 0 : chosen->trees->board;
    for (uint32_t i = 0; i < own->handle_count; i++) {
        bosk_saved_handle *saved = &own->handles[i];
        saved->restored = chosen->handles[i].restored;
        if (saved->restored != saved->saved)
            has_memory(&decoder->reader, bosk_map_put(environment_for(decoder), &decoder->handles,
                                                      saved->saved, &saved->restored));
    }
    decoder->reader.handles = &decoder->handles;
}

static void intern_names(struct decoder *decoder) {
    const struct contents *contents = &decoder->contents;
    decoder->keys = bosk_get_room(&decoder->reader, contents->name_count, sizeof(bosk_key));
    for (uint32_t i = 0; i < contents->name_count && is_ok(&decoder->reader); i++) {
        decoder->keys[i] = bosk_intern_key(decoder->forest->key_names, contents->names[i]);
        has_memory(&decoder->reader, decoder->keys[i] != 0);
    }
}

/* Says why no blueprint was chosen for a saved one of this name. */
static const char *why_unchosen(const bosk_forest *forest, const char *name) {
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++) {
        const struct blueprint *blueprint = forest->catalog->pools.items[i].blueprint;
        if (blueprint && strcmp(blueprint->nodes->facts->name, name) == 0)
            return "none is chosen; set its `blueprint` to one of the forest's of that name";
    }
    return "the forest has none of that name; load it before opening the snapshot";
}

/* Returns the blueprint that the host chose for a saved one, or NULL after a failure. */
static const struct blueprint *chosen_blueprint(struct decoder *decoder, uint32_t number) {
    const bosk_saved_blueprint *saved = &decoder->contents.shown.blueprints[number];
    if (!is_ok(&decoder->reader))
        return NULL;
    const struct tree_pool *pool = bosk_find_latest(decoder->forest, saved->blueprint);
    if (pool && !is_variant(pool->blueprint))
        return pool->blueprint;
    bosk_check_status(&decoder->reader,
                      bosk_fail(environment_for(decoder), BOSK_MISSING,
                                "the snapshot needs the blueprint %s, but %s", QUOTE(saved->name),
                                saved->blueprint
                                    ? "the one that was chosen for it is stale or has overrides"
                                    : why_unchosen(decoder->forest, saved->name)));
    return NULL;
}

static void match_layout(struct decoder *decoder, struct layout *layout) {
    struct reader *reader = &decoder->reader;
    struct matching *matching = &layout->move.matching;
    const struct blueprint *base = chosen_blueprint(decoder, layout->base);
    struct override *overrides = bosk_get_room(reader, layout->override_count, sizeof *overrides);
    for (uint32_t i = 0; overrides && i < layout->override_count; i++)
        overrides[i] = (struct override){
            layout->overrides[i].slot, chosen_blueprint(decoder, layout->overrides[i].replacement)};
    for (uint32_t i = 0; i < layout->summary.name_count && is_ok(reader); i++) {
        const bosk_key name = bosk_intern_key(decoder->forest->key_names, layout->spellings[i]);
        has_memory(reader, name != 0);
        layout->summary.names[i].key = in_scope(name, scope_of(layout->summary.names[i].key));
    }
    bosk_blueprint handle;
    if (!is_ok(reader) ||
        !bosk_check_status(reader, bosk_variant_with(decoder->forest, base, overrides,
                                                     layout->override_count, &handle)))
        return;
    const struct blueprint *to = bosk_find_version(decoder->forest, handle)->blueprint;
    has_memory(reader,
               (decoder->contents.version > 1 ||
                bosk_upgrade_summary(decoder->forest, &layout->summary, to)) &&
                   bosk_match_summary(decoder->forest, matching, &layout->summary, to, NULL));
    decoder->has_edit |= matching->is_edit;
}

/* Lets a saved shared key follow the blueprints that the forest has now. Where no blueprint of the
 * saved trees was edited, a type or a default that none declares came from one that is not loaded,
 * and stays. */
static void follow_declarations(struct decoder *decoder, struct entry *entry) {
    const struct slot *typed = bosk_typed_slot(&decoder->declarations, entry);
    const bosk_value *value = bosk_new_default(&decoder->declarations, entry);
    if (typed ? typed->type != entry->type : decoder->has_edit)
        entry->type = BOSK_NULL;
    if (!value || (!value->type && !decoder->has_edit) ||
        (entry->type && value->type && value->type != entry->type))
        return;
    has_memory(&decoder->reader, bosk_fill_cell(environment_for(decoder), &entry->cell, value));
    entry->was_set = value->type != BOSK_NULL;
    entry->changed = true;
}

static void read_store(struct decoder *decoder, struct store *store, bosk_board board) {
    struct reader *reader = &decoder->reader;
    for (uint32_t left = bosk_get_count(reader, "a count of keys"); left > 0; left--) {
        struct key_state key = {bosk_get_name(decoder)};
        const uint32_t bits = get_32(reader, ENTRY_WAS_SET | ENTRY_CHANGED, "a shared key");
        const uint32_t type = get_32(reader, BOSK_LIST, "a key's type");
        bosk_arena_reuse(&decoder->scratch);
        if (!bosk_get_key_state(decoder, board, &key))
            continue;
        struct entry *entry = bosk_need_entry(environment_for(decoder), store, key.key);
        if (!entry || !bosk_fill_cell(environment_for(decoder), &entry->cell, &key.value)) {
            has_memory(reader, false);
            return;
        }
        entry->cell.writes = key.writes;
        entry->board = board;
        /* A value of another type is one that the host has put in. */
        entry->type = !key.value.type || key.value.type == type ? (uint8_t)type : BOSK_NULL;
        entry->was_set = bits & ENTRY_WAS_SET || key.value.type;
        entry->changed = bits & ENTRY_CHANGED;
        follow_declarations(decoder, entry);
    }
}

/* Gets a shared store ready for a slot, or refuses the value that it holds. */
static void reserve_shared(struct decoder *decoder, struct store *store, const struct slot *slot) {
    struct entry *entry = bosk_map_find(&store->by_key, in_scope(slot->key, SCOPE_NEAREST));
    bosk_value value = entry && entry->cell.writes ? entry->cell.value : bosk_null();
    if (entry && bosk_fit_to_slot(decoder->forest, slot, &value) != BOSK_OK) {
        const bosk_loss loss = {.value = value, entry->board, .kind = BOSK_KEY_REFUSED};
        bosk_check_status(&decoder->reader, bosk_account_for_key(decoder->forest, decoder->account,
                                                                 NULL, loss, slot->key));
        entry->cell.value = bosk_null(); /* A preview goes on, and lists the key only once. */
    }
    if (is_ok(&decoder->reader))
        bosk_check_status(&decoder->reader,
                          bosk_reserve_slot(environment_for(decoder), store, slot, &entry));
}

static void read_boards(struct decoder *decoder) {
    struct reader *reader = &decoder->reader;
    struct boards *boards = &decoder->image.boards;
    const uint32_t count = bosk_get_count(reader, "a count of boards");
    if (!has_memory(reader, bosk_make_boards(environment_for(decoder), boards, count)))
        return;
    boards->count = count;
    uint32_t dead = 0;
    for (uint32_t i = 0; i < count && is_ok(reader); i++) {
        struct board *board = &boards->items[i];
        board->generation = get_32(reader, UINT32_MAX, "a board's handle");
        dead += board->generation % 2 == 0;
        board->next_free = i; /* A board points to itself until it is on the free list. */
        if (board->generation % 2 == 1)
            read_store(decoder, &board->store, (uint64_t)board->generation << 32 | BOARD_TAG | i);
    }
    for (uint32_t *link = &decoder->image.free_board; dead > 0 && is_ok(reader); dead--) {
        const uint32_t index = get_index(reader, count, "a free board");
        struct board *board = &boards->items[index];
        bosk_expect(reader, board->generation % 2 == 0 && board->next_free == index,
                    "a free board");
        *link = index;
        link = &board->next_free;
        *link = BOSK_NONE;
    }
}

/* Gives every index its generation. Each must be a tree's or on the free list, and only once. */
static void read_tree_table(struct decoder *decoder) {
    struct reader *reader = &decoder->reader;
    struct tree_table *table = &decoder->image.table;
    const bosk_snapshot *shown = &decoder->contents.shown;
    table->resume = get_32(reader, BOSK_MAX_TREES, "the budget's place");
    table->tree_count = shown->tree_count;
    table->index_count = shown->tree_count + bosk_get_count(reader, "a count of free indices");
    bosk_expect(reader, table->index_count <= BOSK_MAX_TREES, "a count of trees");
    bool *is_taken = bosk_get_room(reader, table->index_count, sizeof(bool));
    if (!is_taken || !has_memory(reader, bosk_need_page(environment_for(decoder), table,
                                                        table->index_count / PAGE_TREES)))
        return;
    uint32_t *link = &table->first_free;
    for (uint32_t i = 0; i < table->index_count; i++) {
        const bool is_free = i >= shown->tree_count;
        const uint32_t index =
            is_free ? get_32(reader, UINT32_MAX, "a free index") : (uint32_t)shown->trees[i].saved;
        const uint32_t generation = is_free ? get_32(reader, UINT32_MAX, "a free index")
                                            : (uint32_t)(shown->trees[i].saved >> 32);
        if (!bosk_expect(
                reader, index < table->index_count && !is_taken[index] && generation % 2 != is_free,
                "a tree's index"))
            return;
        is_taken[index] = true;
        page_of(table, index)->generations[index % PAGE_TREES] = generation;
        if (is_free) {
            *link = index;
            link = &page_of(table, index)->entries[index % PAGE_TREES].next_free;
        }
    }
}

static void read_forest(struct decoder *decoder) {
    struct reader *reader = &decoder->reader;
    struct image *image = &decoder->image;
    bosk_forest *forest = decoder->forest;
    image->now = (bosk_time)bosk_get_number_to(reader, LONGEST_TIME - 1, "the forest's clock");
    image->delta = double_from(bosk_get_fixed(reader, 8));
    bosk_expect(reader, image->delta >= 0 && bosk_duration(image->delta) < LONGEST_TIME, "a delta");
    image->frame = bosk_get_number_to(reader, LONGEST_TIME, "the frame's number");
    image->seeds = bosk_get_fixed(reader, 8);
    read_tree_table(decoder);
    has_memory(reader, bosk_list_declarations(forest, NULL, &decoder->declarations));
    read_store(decoder, &image->store, BOSK_FOREST_BOARD);
    read_boards(decoder);
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++) {
        const struct blueprint *blueprint = forest->catalog->pools.items[i].blueprint;
        for (const struct slot *slot = is_current(blueprint) ? blueprint->slots : NULL;
             slot && is_ok(reader); slot = slot->next)
            if (scope_of(slot->key) == SCOPE_FOREST)
                reserve_shared(decoder, &image->store, slot);
    }
}

/* Adds a tree's index to a list of subscribers, and returns its position. */
static uint32_t join(struct decoder *decoder, subscriber_list *trees, uint32_t index) {
    if (!has_memory(&decoder->reader, RESERVE(environment_for(decoder), *trees, trees->count + 1)))
        return 0;
    trees->items[trees->count] = index;
    return trees->count++;
}

/* Gets the board of a saved tree ready for the blueprint that the tree is to run. */
static void reserve_links(struct decoder *decoder, const struct blueprint *blueprint,
                          bosk_board handle) {
    struct board *board = board_in(&decoder->image.boards, handle);
    bosk_expect(&decoder->reader, board != NULL, "a tree's board");
    for (const struct slot *slot = blueprint->slots; board && slot && is_ok(&decoder->reader);
         slot = slot->next)
        if (scope_of(slot->key) == SCOPE_BOARD)
            reserve_shared(decoder, &board->store, slot);
}

static void attach(struct decoder *decoder, struct extras *extras, bosk_board handle) {
    const struct blueprint *blueprint = decoder->copy->blueprint;
    struct board *board = board_in(&decoder->image.boards, handle);
    if (is_rebuilt(blueprint))
        reserve_links(decoder, blueprint->successor, handle);
    reserve_links(decoder, blueprint, handle);
    if (!is_ok(&decoder->reader))
        return;
    extras->board = handle;
    extras->board_position = join(decoder, &board->trees, decoder->copy->index);
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        struct entry *entry;
        if (scope_of(slot->key) != SCOPE_BOARD)
            continue;
        bool changes =
            bosk_declare_slot(&decoder->forest->environment, &board->store, slot, &entry);
        entry->changed |= changes;
        entry->board = handle;
    }
}

/* Puts the tree that was just read in the image's tree table, at the address that it will have. */
static void add_to_table(struct decoder *decoder, struct saved_pool *saved_pool,
                         struct blocks before) {
    struct environment *environment = environment_for(decoder);
    struct tree_table *table = &decoder->image.table;
    struct tree *copy = decoder->copy;
    const struct blueprint *blueprint = copy->blueprint;
    struct blocks *live_blocks = &pool_of(decoder->forest, blueprint)->blocks;
    const bool is_paced = needs_pacing(&decoder->state);
    if (!has_memory(
            &decoder->reader,
            bosk_need_chunk(environment, live_blocks, before.full, blueprint->tree_size) &&
                (!is_paced || bosk_need_pacing(environment, table, copy->index / PAGE_TREES))))
        return;
    page_of(table, copy->index)->entries[copy->index % PAGE_TREES].tree =
        block_in(&live_blocks->chunks.items[before.full], before.used, blueprint->tree_size);
    bosk_apply_schedule(decoder, table, copy->index);
    if (blueprint->subscriber_position)
        *subscriber_position(copy) = join(decoder, &saved_pool->subscribers, copy->index);
}

void bosk_apply_schedule(const struct decoder *decoder, struct tree_table *table, uint32_t index) {
    const struct tree_state *state = &decoder->state;
    struct tree_pacing pacing = {.period = state->period,
                                 .since = state->owed_since,
                                 .by_frames = state->bits & STATE_BY_FRAMES && state->period,
                                 .always = state->bits & STATE_ALWAYS,
                                 .owed = state->bits & STATE_OWED};
    if (pacing.owed && pacing.period)
        pacing.beat = state->next_beat +
                      (pacing.by_frames ? (int64_t)decoder->image.frame : decoder->image.now);
    bosk_set_pacing(table, index, pacing);
    if (!(state->bits & STATE_AWAKE) || state->state != BOSK_PLAYING)
        return;
    bosk_table_wake(table, index);
    if (!(state->bits & STATE_READY) || !pacing.owed)
        return;
    pacing_at(table, index)->ready[word_of(index)] |= bit_of(index);
    table->pages.items[index / PAGE_TREES].ready_count++;
    table->backlog++;
}

static bool needs_extras(const struct tree *tree, const struct extras *extras) {
    return extras->name || extras->board || extras->keys.first || extras->signals.list.count ||
           extras->latest.list.count || tree->flags & TREE_SCALED || is_variant(tree->blueprint);
}

static void read_tree(struct decoder *decoder, uint32_t number) {
    struct environment *environment = environment_for(decoder);
    struct image *image = &decoder->image;
    const bosk_saved_tree *saved = &decoder->contents.shown.trees[number];
    const struct heading *heading = &decoder->contents.headings[number];
    struct extras *extras = bosk_keep_extras(environment, image, (uint32_t)saved->tree);
    if (!extras ||
        (heading->has_name && !bosk_name_tree(environment, &extras->name, saved->name))) {
        has_memory(&decoder->reader, false);
        return;
    }
    bosk_decode_tree(decoder, number, extras);
    struct move_plan *move = is_ok(&decoder->reader) ? bosk_plan_landing(decoder, number) : NULL;
    if (!move || !is_ok(&decoder->reader))
        return;
    const struct blueprint *blueprint = move->matching.to;
    struct saved_pool *saved_pool = bosk_need_saved_pool(environment, image, blueprint);
    const struct blocks before = saved_pool ? saved_pool->blocks : (struct blocks){0};
    decoder->copy =
        saved_pool ? bosk_next_block(environment, &saved_pool->blocks, blueprint->tree_size) : NULL;
    if (!decoder->copy) {
        has_memory(&decoder->reader, false);
        return;
    }
    saved_pool->tree_count++;
    bosk_renew_block(decoder->copy, blueprint);
    bosk_land(decoder, number, move, extras);
    if (!is_ok(&decoder->reader) || !decoder->contents.shown.is_forest)
        return;
    add_to_table(decoder, saved_pool, before);
    if (saved->board)
        attach(decoder, extras, saved->board);
    if (!needs_extras(decoder->copy, extras))
        image->extras.count--;
}

/* Version 1 kept every key that had ever been removed. */
static void drop_removed_keys(struct store *store) {
    for (struct entry *entry = store->first, *next; entry; entry = next) {
        next = entry->next;
        bosk_unlist_if_unused(store, entry);
    }
}

bosk_status bosk_decode(struct decoder *decoder, const struct opened *opened, bosk_tree handle,
                        struct account *account) {
    struct environment *environment = &opened->forest->environment;
    struct reader *reader = &decoder->reader;
    struct contents *contents = &decoder->contents;
    *decoder = (struct decoder){opened->forest, .arena.environment = environment,
                                .scratch.environment = environment,
                                .replacements = &opened->replacements, .account = account};
    decoder->image =
        (struct image){opened->forest->clock->now, .frame = opened->forest->clock->frame,
                       .free_board = BOSK_NONE, .records.writer.environment = environment};
    bosk_read_contents(reader, opened, &decoder->arena, contents);
    if (is_ok(reader))
        take_choices(decoder, &opened->contents.shown, handle);
    intern_names(decoder);
    for (uint32_t i = 0; i < contents->layout_count && is_ok(reader); i++)
        match_layout(decoder, &contents->layouts[i]);
    reader->arena = &decoder->scratch;
    if (contents->shown.is_forest && is_ok(reader))
        read_forest(decoder);
    for (uint32_t i = 0; i < contents->shown.tree_count && is_ok(reader); i++) {
        read_tree(decoder, i);
        if (reader->status == BOSK_WRONG_TYPE)
            bosk_fail(environment, reader->status, "tree %u %s cannot be restored: %s",
                      (uint32_t)contents->shown.trees[i].saved,
                      QUOTE(contents->shown.trees[i].name), environment->error.bytes);
    }
    bosk_expect(reader, reader->at == reader->end, "what follows the last tree");
    bosk_free_staged(decoder->forest, &decoder->trial);
    if (contents->version == 1)
        drop_removed_keys(&decoder->image.store);
    for (uint32_t i = 0; contents->version == 1 && i < decoder->image.boards.count; i++)
        drop_removed_keys(&decoder->image.boards.items[i].store);
    return reader->status;
}

void bosk_decoder_free(struct decoder *decoder) {
    if (!decoder->forest)
        return;
    struct environment *environment = environment_for(decoder);
    for (uint32_t i = 0; i < decoder->contents.layout_count; i++) {
        bosk_free_move(environment, &decoder->contents.layouts[i].move);
        bosk_free_move(environment, &decoder->contents.layouts[i].rebuilding);
    }
    bosk_free_declarations(&decoder->declarations);
    bosk_store_free(environment, &decoder->newly_shared);
    bosk_free_tree_state(environment, &decoder->state);
    bosk_image_free(environment, &decoder->image);
    bosk_map_free(environment, &decoder->handles);
    bosk_release(environment, decoder->records.items);
    bosk_release(environment, decoder->abandoned_runs.items);
    bosk_arena_free(&decoder->arena);
    bosk_arena_free(&decoder->scratch);
    *decoder = (struct decoder){0};
}
