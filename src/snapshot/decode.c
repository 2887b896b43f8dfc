/* Reads what a snapshot has of the forest, and finds a block for each of its trees. */
#include "snapshot/decode.h"

#include "base/duration.h"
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

struct cell bosk_get_cell(struct decoder *decoder) {
    struct cell cell = {.writes = get_32(&decoder->reader, UINT32_MAX, "a count of writes")};
    bosk_arena_reuse(&decoder->scratch);
    cell.value = bosk_get_value(&decoder->reader);
    return cell;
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
    uint32_t *counterparts = bosk_get_room(reader, matching->old_count, sizeof *counterparts);
    bosk_blueprint handle;
    if (!is_ok(reader) ||
        !bosk_check_status(reader, bosk_variant_with(decoder->forest, base, overrides,
                                                     layout->override_count, &handle)))
        return;
    matching->to = bosk_find_version(decoder->forest, handle)->blueprint;
    matching->counterparts = counterparts;
    if (has_memory(reader, bosk_need_digests(decoder->forest, matching->to) &&
                               bosk_match_edit(matching->old, matching->old_count, matching->to,
                                               counterparts)))
        matching->is_edit = matching->old->whole != matching->to->digests->whole;
}

static void read_store(struct decoder *decoder, struct store *store, bosk_board board) {
    struct reader *reader = &decoder->reader;
    for (uint32_t left = bosk_get_count(reader, "a count of keys"); left > 0; left--) {
        const bosk_key key = bosk_get_name(decoder);
        const uint32_t bits = get_32(reader, ENTRY_WAS_SET | ENTRY_CHANGED, "a shared key");
        const uint32_t type = get_32(reader, BOSK_LIST, "a key's type");
        const struct cell cell = bosk_get_cell(decoder);
        const bool has_value = cell.value.type != BOSK_NULL;
        if (!bosk_expect(reader,
                         !has_value || (bits & ENTRY_WAS_SET && (!type || type == cell.value.type)),
                         "a shared key"))
            return;
        struct entry *entry = bosk_need_entry(environment_for(decoder), store, key);
        if (!entry || !bosk_fill_cell(environment_for(decoder), &entry->cell, &cell.value)) {
            has_memory(reader, false);
            return;
        }
        entry->cell.writes = cell.writes;
        entry->board = board;
        entry->type = (uint8_t)type;
        entry->was_set = bits & ENTRY_WAS_SET;
        entry->changed = bits & ENTRY_CHANGED;
    }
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
    read_store(decoder, &image->store, BOSK_FOREST_BOARD);
    read_boards(decoder);
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++) {
        const struct blueprint *blueprint = forest->catalog->pools.items[i].blueprint;
        struct entry *entry;
        for (const struct slot *slot = is_current(blueprint) ? blueprint->slots : NULL;
             slot && is_ok(reader); slot = slot->next)
            if (scope_of(slot->key) == SCOPE_FOREST)
                bosk_check_status(
                    reader, bosk_reserve_slot(&forest->environment, &image->store, slot, &entry));
    }
}

/* Adds a tree's index to a list of subscribers, and returns its position. */
static uint32_t join(struct decoder *decoder, subscriber_list *trees, uint32_t index) {
    if (!has_memory(&decoder->reader, RESERVE(environment_for(decoder), *trees, trees->count + 1)))
        return 0;
    trees->items[trees->count] = index;
    return trees->count++;
}

static void attach(struct decoder *decoder, struct extras *extras, bosk_board handle) {
    const struct blueprint *blueprint = decoder->copy->blueprint;
    struct board *board = board_in(&decoder->image.boards, handle);
    if (!bosk_expect(&decoder->reader, board != NULL, "a tree's board") ||
        !bosk_check_status(&decoder->reader, bosk_reserve_links(decoder->forest, blueprint, board)))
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
    const bool is_paced = needs_pacing(&decoder->pacing);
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
    bosk_set_pacing(table, index, decoder->pacing);
    if (!decoder->is_awake)
        return;
    bosk_table_wake(table, index);
    if (!decoder->is_ready || !decoder->pacing.owed)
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
    const struct blueprint *blueprint = decoder->contents.layouts[heading->layout].move.matching.to;
    struct saved_pool *saved_pool = bosk_need_saved_pool(environment, image, blueprint);
    struct extras *extras =
        saved_pool ? bosk_keep_extras(environment, image, (uint32_t)saved->tree) : NULL;
    const struct blocks before = extras ? saved_pool->blocks : (struct blocks){0};
    decoder->copy =
        extras ? bosk_next_block(environment, &saved_pool->blocks, blueprint->tree_size) : NULL;
    if (!decoder->copy ||
        (heading->has_name && !bosk_name_tree(environment, &extras->name, saved->name))) {
        has_memory(&decoder->reader, false);
        return;
    }
    saved_pool->tree_count++;
    bosk_renew_block(decoder->copy, blueprint);
    bosk_decode_tree(decoder, number, extras);
    if (!is_ok(&decoder->reader) || !decoder->contents.shown.is_forest)
        return;
    add_to_table(decoder, saved_pool, before);
    if (saved->board)
        attach(decoder, extras, saved->board);
    if (!needs_extras(decoder->copy, extras))
        image->extras.count--;
}

bosk_status bosk_decode(struct decoder *decoder, const struct opened *opened, bosk_tree handle) {
    struct environment *environment = &opened->forest->environment;
    struct reader *reader = &decoder->reader;
    struct contents *contents = &decoder->contents;
    *decoder = (struct decoder){opened->forest, .arena.environment = environment,
                                .scratch.environment = environment};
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
    return reader->status;
}

void bosk_decoder_free(struct decoder *decoder) {
    if (!decoder->forest)
        return;
    struct environment *environment = environment_for(decoder);
    for (uint32_t i = 0; i < decoder->contents.layout_count; i++)
        bosk_free_move(environment, &decoder->contents.layouts[i].move);
    bosk_image_free(environment, &decoder->image);
    bosk_map_free(environment, &decoder->handles);
    bosk_release(environment, decoder->fields.items);
    bosk_release(environment, decoder->abandoned_runs.items);
    bosk_arena_free(&decoder->arena);
    bosk_arena_free(&decoder->scratch);
    *decoder = (struct decoder){0};
}
