/* Writes snapshots. The body is written first, so that the tables in front of it list
 * only what it mentions, in the order it does. Nothing that depends on the process, such as a key's
 * number, gets in. */
#include "snapshot/encode.h"

#include "base/duration.h"
#include "bosk/snapshot.h"
#include "catalog/catalog.h"
#include "schedule/clock.h"
#include "schedule/lookup.h"
#include "snapshot/format.h"

struct encoder {
    bosk_forest *forest;
    struct writer body;
    /* The numberings of the keys, layouts and base blueprints that the body mentions. */
    struct numbering names, layouts, bases;
    const struct records *records; /* What on_save gave. */
    uint32_t next_record;
    struct tree_state *state; /* The description of the tree that is being written. */
};

static bosk_status check_blueprint(bosk_forest *forest, const struct blueprint *blueprint) {
    for (uint32_t i = 0; i < blueprint->node_count; i++) {
        const struct node *node = &blueprint->nodes[i];
        const bool in_run = is_opaque(node, RUN_STATE);
        if ((in_run || is_opaque(node, LASTING_STATE)) && !has_hook(node->type, BOSK_ON_LOAD))
            return bosk_fail(&forest->environment, BOSK_UNSAVABLE,
                             "tree %s, node %u %s: its %s state cannot be saved; give the type %s "
                             "describe_%s, or on_save and on_load",
                             QUOTE(blueprint->nodes->facts->name), i, QUOTE(name_of(node)),
                             in_run ? "run" : "lasting", QUOTE(node->type->def.name),
                             in_run ? "run" : "lasting");
    }
    return BOSK_OK;
}

bosk_status bosk_check_savable(bosk_forest *forest, bosk_tree subject) {
    if (subject != BOSK_ALL_TREES) {
        const struct tree *tree = bosk_find_tree(forest, subject);
        return tree ? check_blueprint(forest, tree->blueprint) : BOSK_STALE;
    }
    bosk_status status = BOSK_OK;
    for (uint32_t i = 0; i < forest->catalog->pools.count && status == BOSK_OK; i++)
        if (forest->catalog->pools.items[i].tree_count > 0)
            status = check_blueprint(forest, forest->catalog->pools.items[i].blueprint);
    return status;
}

static void put_name(struct encoder *encoder, bosk_key key) {
    bosk_put_number(&encoder->body,
                    bosk_number_in(&encoder->body, &encoder->names, in_scope(key, SCOPE_NEAREST)));
}

static void put_key(struct encoder *encoder, bosk_key key) {
    bool is_known = is_key(encoder->forest->key_names, key);
    bosk_put_number(&encoder->body, is_known ? scope_of(key) + UINT64_C(1) : 0);
    if (is_known)
        put_name(encoder, key);
}

static void put_store(struct encoder *encoder, const struct store *store, bool has_types) {
    bosk_put_number(&encoder->body, store->count);
    for (const struct entry *entry = store->first; entry; entry = entry->next) {
        put_name(encoder, entry->key);
        bosk_put_number(&encoder->body, (entry->was_set ? ENTRY_WAS_SET : 0U) |
                                            (entry->changed ? ENTRY_CHANGED : 0U));
        bosk_put_number(&encoder->body, has_types ? entry->type : 0);
        bosk_put_number(&encoder->body, entry->cell.writes);
        bosk_put_value(&encoder->body, &entry->cell.value);
    }
}

static void put_forest(struct encoder *encoder) {
    const bosk_forest *forest = encoder->forest;
    const struct tree_table *table = forest->trees;
    struct writer *body = &encoder->body;
    bosk_put_number(body, (uint64_t)forest->clock->now);
    bosk_put_fixed(body, bits_of(forest->clock->delta), 8);
    bosk_put_number(body, forest->clock->frame);
    bosk_put_fixed(body, forest->clock->seeds, 8);
    bosk_put_number(body, table->resume);
    bosk_put_number(body, table->index_count - table->tree_count);
    for (uint32_t left = table->index_count - table->tree_count, index = table->first_free;
         left > 0; left--, index = page_of(table, index)->entries[index % PAGE_TREES].next_free) {
        bosk_put_number(body, index);
        bosk_put_number(body, generation_of(table, index));
    }
    /* The types on the forest's board come from its blueprints, whichever those are by then. */
    put_store(encoder, &forest->blackboards->store, false);
    bosk_put_number(body, forest->blackboards->boards.count);
    for (uint32_t i = 0; i < forest->blackboards->boards.count; i++) {
        bosk_put_number(body, forest->blackboards->boards.items[i].generation);
        if (forest->blackboards->boards.items[i].generation % 2 == 1)
            put_store(encoder, &forest->blackboards->boards.items[i].store, true);
    }
    for (uint32_t i = forest->blackboards->free_board; i != BOSK_NONE;
         i = forest->blackboards->boards.items[i].next_free)
        bosk_put_number(body, i);
}

static void put_schedule(struct writer *body, const struct tree_state *state) {
    if (state->clock >= LATEST_TREE_TIME && body->status == BOSK_OK)
        body->status = bosk_fail(body->environment, BOSK_OVER_LIMIT,
                                 "the clock of tree %u %s has passed 206 years", state->live->index,
                                 QUOTE(name_of_tree(state->live)));
    bosk_put_number(body, state->bits);
    bosk_put_number(body, (uint64_t)state->clock);
    if (state->bits & STATE_SCALED) {
        bosk_put_fixed(body, bits_of(state->scale.factor), 8);
        bosk_put_number(body, (uint64_t)state->scale.from);
    }
    if (state->bits & STATE_PACED)
        bosk_put_number(body, (uint64_t)state->period);
    if (state->bits & STATE_OWED)
        bosk_put_number(body, (uint64_t)state->owed_since);
    if (state->bits & STATE_PACED && state->bits & STATE_OWED)
        bosk_put_signed(body, state->next_beat);
}

static void put_closing(struct writer *body, const struct closing *closing) {
    bosk_put_number(body, closing->then);
    bosk_put_number(body, closing->node);
    bosk_put_number(body, closing->result);
    bosk_put_number(body, closing->own_result);
    bosk_put_number(body, closing->has_begun);
    bosk_put_number(body, closing->has_closed);
    bosk_put_number(body, (uint64_t)closing->deadline);
}

static void put_places(struct writer *body, const place_list *places) {
    bosk_put_number(body, places->count);
    for (uint32_t i = 0; i < places->count; i++) {
        const struct branch_place *place = &places->items[i];
        bosk_put_number(body, place->node);
        bosk_put_number(body, place->part);
        bosk_put_number(body, (place->flags & BRANCH_CONTENDS ? PLACE_CONTENDS : 0U) |
                                  (place->closing.then ? PLACE_CLOSES : 0U));
        if (!is_suspended(place))
            continue;
        bosk_put_number(body, (uint64_t)place->wake);
        bosk_put_number(body, place->ticket);
        bosk_put_number(body, place->completion);
        if (place->closing.then)
            put_closing(body, &place->closing);
    }
}

static void put_fields(struct encoder *encoder, struct field_range range) {
    struct writer *body = &encoder->body;
    bosk_put_number(body, range.count);
    for (uint32_t i = 0; i < range.count; i++) {
        const struct field *field = &encoder->state->fields.items[range.first + i];
        bosk_put_number(body, field->type);
        if ((field->type & ~OF_CHILD) == BOSK_FIELD_KEY)
            put_key(encoder, field->bits);
        else if ((field->type & ~OF_CHILD) == BOSK_FIELD_HANDLE)
            bosk_put_handle(body, field->bits);
        else
            bosk_put_number(body, field->bits);
    }
}

static void put_nodes(struct encoder *encoder) {
    struct writer *body = &encoder->body;
    for (uint32_t i = 0; i < encoder->state->nodes.count; i++) {
        const struct node_state *node = &encoder->state->nodes.items[i];
        bosk_put_number(body, node->bits);
        bosk_put_number(body, node->node);
        if (node->bits & NODE_POLLS)
            bosk_put_number(body, (uint64_t)node->next_poll);
        if (node->bits & NODE_LASTING)
            put_fields(encoder, node->fields[LASTING_STATE]);
        if (node->bits & NODE_RUN)
            put_fields(encoder, node->fields[RUN_STATE]);
    }
    bosk_put_number(body, 0);
}

static void put_keys(struct encoder *encoder) {
    for (uint32_t i = 0; i < encoder->state->keys.count; i++) {
        const struct key_state *key = &encoder->state->keys.items[i];
        put_key(encoder, key->key);
        bosk_put_number(&encoder->body, key->writes);
        bosk_put_value(&encoder->body, &key->value);
    }
    put_key(encoder, 0);
}

static void put_signals(struct encoder *encoder, const struct signal_queue *signals) {
    bosk_put_number(&encoder->body, signals ? signals->list.count : 0);
    for (uint32_t i = 0; signals && i < signals->list.count; i++) {
        const struct queued_signal *queued = &signals->list.items[i];
        put_name(encoder, queued->signal);
        bosk_put_number(&encoder->body, queued->stamp);
        bosk_put_value(&encoder->body, &queued->cell.value);
    }
}

static void put_records(struct encoder *encoder, const struct tree *tree) {
    const struct records *records = encoder->records;
    for (; encoder->next_record < records->list.count; encoder->next_record++) {
        const struct record *record = &records->list.items[encoder->next_record];
        if (record->tree != tree->index)
            break;
        bosk_put_number(&encoder->body, record->node + 1);
        bosk_put_sized(&encoder->body, records->writer.bytes.items + record->start, record->size);
    }
    bosk_put_number(&encoder->body, 0);
}

static void put_tree(struct encoder *encoder, const struct tree *tree) {
    struct writer *body = &encoder->body;
    const struct tree_state *state = encoder->state;
    bosk_number_in(body, &encoder->layouts, tree->blueprint->handle);
    fail_to_write(body, bosk_need_summary(encoder->forest, tree->blueprint)
                            ? bosk_capture_tree(encoder->forest, tree, encoder->state)
                            : BOSK_OUT_OF_MEMORY);
    if (body->status != BOSK_OK)
        return;
    bosk_put_number(body, state->state);
    bosk_put_number(body, state->result == NO_RESULT ? 0 : state->result + 1U);
    bosk_put_number(body, state->loops == BOSK_FOREVER ? 0 : state->loops);
    bosk_put_number(body, state->passes);
    bosk_put_number(body, state->serial);
    bosk_put_fixed(body, state->random, 8);
    put_schedule(body, state);
    put_places(body, &state->places);
    put_nodes(encoder);
    put_keys(encoder);
    put_signals(encoder, tree->extras ? &tree->extras->signals : NULL);
    put_signals(encoder, tree->extras ? &tree->extras->latest : NULL);
    put_records(encoder, tree);
}

static const struct blueprint *blueprint_in(const struct encoder *encoder,
                                            const struct numbering *numbering, uint32_t number) {
    return bosk_find_version(encoder->forest, numbering->items.items[number])->blueprint;
}

/* Returns the first override, in the order of their slots, that comes after `last`, which may be
 * NULL. */
static const struct override *next_override(const struct blueprint *blueprint,
                                            const struct override *last) {
    const struct override *next = NULL;
    for (uint32_t i = 0; i < blueprint->override_count; i++) {
        const struct override *override = &blueprint->overrides[i];
        if ((!last || strcmp(override->slot, last->slot) > 0) &&
            (!next || strcmp(override->slot, next->slot) < 0))
            next = override;
    }
    return next;
}

static void put_summary(const bosk_forest *forest, struct writer *out,
                        const struct summary *summary) {
    bosk_put_number(out, summary->node_count);
    for (uint32_t i = 0; i < summary->node_count; i++) {
        const struct digest *digest = &summary->digests[i];
        bosk_put_fixed(out, digest->kind, 8);
        bosk_put_fixed(out, digest->params, 8);
        bosk_put_number(out, digest->child_count);
        bosk_put_number(out, (digest->is_built_in ? DIGEST_IS_BUILT_IN : 0U) |
                                 (digest->is_subtree ? DIGEST_IS_SUBTREE : 0U));
        put_text(out, digest->type);
        put_text(out, digest->id);
        put_text(out, digest->name);
        put_text(out, digest->callee);
        bosk_put_number(out, digest->words);
        bosk_put_number(out, digest->watched);
    }
    bosk_put_number(out, summary->name_count);
    for (uint32_t i = 0; i < summary->name_count; i++) {
        const struct name_in_use *name = &summary->names[i];
        put_text(out, bosk_spell_key(forest->key_names, in_scope(name->key, SCOPE_NEAREST)));
        bosk_put_number(out, scope_of(name->key));
        bosk_put_number(out, name->held_scope);
    }
}

static void put_layout(struct encoder *encoder, struct writer *out,
                       const struct blueprint *blueprint) {
    bosk_put_number(out, bosk_number_in(out, &encoder->bases, blueprint->base->handle));
    bosk_put_number(out, blueprint->override_count);
    for (const struct override *next = NULL; (next = next_override(blueprint, next));) {
        put_text(out, next->slot);
        bosk_put_number(out, bosk_number_in(out, &encoder->bases, next->replacement->handle));
    }
    bosk_put_number(out, blueprint->loops);
    put_summary(encoder->forest, out, blueprint->summary);
    bosk_put_outline(out, blueprint);
}

static void put_tables(struct encoder *encoder, struct writer *out) {
    bosk_forest *forest = encoder->forest;
    bosk_put_number(out, encoder->names.items.count);
    for (uint32_t i = 0; i < encoder->names.items.count; i++)
        put_text(out, bosk_spell_key(forest->key_names, encoder->names.items.items[i]));
    bosk_put_number(out, out->handles ? out->handles->items.count : 0);
    for (uint32_t i = 0; out->handles && i < out->handles->items.count; i++)
        bosk_put_number(out, out->handles->items.items[i]);
    bosk_put_number(out, encoder->layouts.items.count);
    for (uint32_t i = 0; i < encoder->layouts.items.count && out->status == BOSK_OK; i++)
        put_layout(encoder, out, blueprint_in(encoder, &encoder->layouts, i));
    bosk_put_number(out, encoder->bases.items.count);
    for (uint32_t i = 0; i < encoder->bases.items.count; i++) {
        const struct blueprint *base = blueprint_in(encoder, &encoder->bases, i);
        put_text(out, base->nodes->facts->name);
        if (bosk_need_summary(forest, base))
            bosk_put_fixed(out, base->summary->fingerprint, 8);
        else
            fail_to_write(out, BOSK_OUT_OF_MEMORY);
    }
}

static void put_heading(struct encoder *encoder, struct writer *out, const struct tree *tree) {
    const char *name = tree->extras ? tree->extras->name : NULL;
    bosk_put_number(out, tree->index);
    bosk_put_number(out, generation_of(encoder->forest->trees, tree->index));
    bosk_put_number(out, bosk_number_in(out, &encoder->layouts, tree->blueprint->handle));
    bosk_put_number(out, board_of(tree));
    bosk_put_number(out, name != NULL);
    if (name)
        put_text(out, name);
}

static void put_size_and_checksum(struct writer *out) {
    for (uint32_t i = 0; i < 4 && out->status == BOSK_OK; i++)
        out->bytes.items[HEADER_SIZE - 4 + i] =
            (uint8_t)((out->bytes.count + CHECKSUM_SIZE) >> 8 * i);
    if (out->status == BOSK_OK)
        bosk_put_fixed(out, checksum_of(out->bytes.items, out->bytes.count), CHECKSUM_SIZE);
}

void bosk_encode(bosk_forest *forest, bosk_tree subject, const struct records *records,
                 const struct writer *host, struct tree_state *state, struct writer *out) {
    struct environment *environment = &forest->environment;
    struct encoder encoder = {
        forest, {environment, .handles = out->handles}, .records = records, .state = state};
    const bool is_forest = subject == BOSK_ALL_TREES;
    if (is_forest)
        put_forest(&encoder);
    uint32_t index = 0;
    for (const struct tree *tree; (tree = next_of(forest, subject, &index));)
        put_tree(&encoder, tree);

    out->bytes.count = 0;
    out->status = encoder.body.status;
    bosk_put_raw(out, MAGIC, MAGIC_SIZE);
    bosk_put_fixed(out, BOSK_SNAPSHOT_VERSION, 4);
    bosk_put_fixed(out, 0, 4);
    bosk_put_number(out, is_forest);
    put_tables(&encoder, out);
    bosk_put_number(out, is_forest ? forest->trees->tree_count : 1);
    index = 0;
    for (const struct tree *tree; (tree = next_of(forest, subject, &index));)
        put_heading(&encoder, out, tree);
    bosk_put_sized(out, host->bytes.items, host->bytes.count);
    bosk_put_raw(out, encoder.body.bytes.items, encoder.body.bytes.count);
    put_size_and_checksum(out);

    bosk_release(environment, encoder.body.bytes.items);
    bosk_numbering_free(environment, &encoder.names);
    bosk_numbering_free(environment, &encoder.layouts);
    bosk_numbering_free(environment, &encoder.bases);
}
