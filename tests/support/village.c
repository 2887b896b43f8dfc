/* Plays the seeded game of village.h. */
#include "support/village.h"

#include "base/hash.h"
#include "support/notation.h"
#include "support/pull_host.h"
#include "support/random_tree.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    RUNNING = 1,
    ENDED
};

struct run {
    uint32_t stage, calls;
};

static void describe_run(bosk_state *state) {
    struct run *run = state->data;
    bosk_field(state, BOSK_FIELD_32, &run->stage);
    bosk_field(state, BOSK_FIELD_32, &run->calls);
}

static struct ledger *ledger_of(const bosk_context *context) {
    struct village *village = bosk_type_data(context);
    return &village->ledgers[(uint32_t)bosk_self(context) % MOST_VILLAGERS];
}

static void note_call(const bosk_context *context, uint64_t more) {
    const bosk_call *call = context->call;
    const uint64_t facts[] = {bosk_self(context),
                              call->node,
                              call->hook,
                              call->starting,
                              call->child,
                              call->result,
                              call->reason,
                              call->origin,
                              bosk_loop_count(context),
                              (uint64_t)bosk_now(context),
                              call->hook <= BOSK_ON_SUSPEND ? bits_of(bosk_delta(context)) : 0,
                              more};
    struct ledger *ledger = ledger_of(context);
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        ledger->digest = mix(ledger->digest, facts[i]);
}

static uint32_t roll(bosk_context *context, uint32_t sides) {
    return (uint32_t)(bosk_random(context) * sides);
}

/* The ticket is kept in a key, so that the host finds it again in a restored forest. */
static bosk_answer await_host(bosk_context *context) {
    bosk_ticket ticket;
    bosk_await(context, &ticket);
    const bosk_value parts[] = {bosk_integer(ticket.node), bosk_integer(ticket.serial)};
    const bosk_value list = bosk_list(parts, 2);
    bosk_set_named(context->forest, bosk_self(context), "ticket", &list);
    return bosk_sleep_for(context, 6);
}

static bosk_answer pick_answer(bosk_context *context, bosk_kind kind) {
    static const bosk_answer usual[] = {BOSK_SUCCESS, BOSK_SUCCESS, BOSK_FAILURE, BOSK_REPEAT,
                                        BOSK_EXECUTING};
    const uint32_t child = roll(context, context->call->child_count);
    if (kind == BOSK_COMPOSITE && roll(context, 3) > 0)
        return roll(context, 2) ? BOSK_RUN_CHILD(child) : BOSK_TRY_CHILD(child);
    const uint32_t luck = roll(context, 20);
    if (luck < 2)
        return luck ? bosk_sleep_for(context, roll(context, 4)) : await_host(context);
    return luck == 2 ? BOSK_SKIPPED : usual[roll(context, COUNT_OF(usual))];
}

static void edit_from_hook(bosk_context *context) {
    struct village *village = bosk_type_data(context);
    const uint32_t luck = village->def.hooks_edit ? roll(context, 400) : UINT32_MAX;
    if (luck < VILLAGE_BLUEPRINTS)
        edit_village(village, luck, roll(context, 5));
    else if (luck < 20)
        bosk_override(context->forest, bosk_self(context), luck % 8 < 4 ? "slot" : "other",
                      village->blueprints[luck % VILLAGE_BLUEPRINTS]);
}

static void end_run(bosk_context *context, struct run *run) {
    run->stage = ENDED;
    ledger_of(context)->open_runs--;
}

static bool has_exit(const bosk_context *context) {
    const bosk_type_def *def = bosk_get_type(context->forest, context->call->type);
    return def->on_exit || def->pulled & ON(EXIT);
}

static bosk_answer decide(bosk_context *context) {
    const bosk_call *call = context->call;
    const bosk_kind kind = bosk_get_type(context->forest, call->type)->kind;
    struct run *run = kind == BOSK_ROOT ? NULL : bosk_run_state(context);
    note_call(context, run ? run->calls++ : 0);
    if (!run)
        return BOSK_DONE;
    const bool starts = call->starting && call->hook != BOSK_ON_ABORT;
    ledger_of(context)->faults += run->stage != (starts ? 0 : RUNNING);
    ledger_of(context)->open_runs += starts;
    run->stage = RUNNING;
    edit_from_hook(context);
    const bosk_answer answer = pick_answer(context, kind);
    bool lets_in =
        kind == BOSK_DECORATOR && call->hook == BOSK_ON_EXECUTE && answer <= BOSK_SUCCESS;
    if (answer < BOSK_REPEAT && !lets_in && !has_exit(context))
        end_run(context, run);
    return answer;
}

static void hear(bosk_context *context) {
    const bosk_call *call = context->call;
    note_call(context, call->notification);
    if (call->node == 0 || (call->hook != BOSK_ON_NOTIFY && call->hook != BOSK_ON_EXIT))
        return;
    struct run *run = bosk_run_state(context);
    edit_from_hook(context);
    ledger_of(context)->faults += run->stage != RUNNING;
    if (has_exit(context)
            ? call->hook == BOSK_ON_EXIT
            : call->notification == BOSK_NOTIFY_INTERRUPT && call->reason != BOSK_REASON_PAUSE)
        end_run(context, run);
}

/* A Keeper counts its runs in memory of its own. */

static bosk_answer keeper_execute(bosk_context *context) {
    int64_t *const *count = bosk_lasting_state(context);
    note_call(context, (uint64_t)++ * *count);
    return BOSK_SUCCESS;
}

static void keeper_hear(bosk_context *context) {
    struct village *village = bosk_type_data(context);
    int64_t **count = bosk_lasting_state(context);
    bosk_value value = bosk_integer(*count ? **count : 0);
    if (context->call->hook == BOSK_ON_CONSTRUCT) {
        ledger_of(context)->faults += *count != NULL;
        *count = calloc(1, sizeof **count);
        village->constructed++;
        /* Neither call may undo what a restore has brought. */
        bosk_set_named(context->forest, bosk_self(context), "s", &value);
        bosk_random(context);
    } else if (context->call->hook == BOSK_ON_DESTRUCT) {
        free(*count);
        village->constructed--;
    } else if (context->call->hook == BOSK_ON_SAVE) {
        bosk_save_value(context, &value);
    } else if (*count && bosk_load_value(context, &value) == BOSK_OK &&
               value.type == BOSK_INTEGER) {
        **count = value.integer % 1000000;
    }
}

static bosk_answer list_near(bosk_context *context) {
    for (uint64_t i = 1; i <= 3; i++)
        bosk_offer(context, &(bosk_value){BOSK_HANDLE, .handle = i << 40}, (double)i);
    return BOSK_DONE;
}

static bosk_answer serve_request(bosk_forest *forest, const bosk_request *request) {
    bosk_context *context = bosk_request_context(forest);
    const bool is_keeper = request->call->type == bosk_find_type(forest, "Keeper");
    if (request->call->hook <= BOSK_ON_SUSPEND || request->call->hook == BOSK_ON_ABORT)
        return is_keeper ? keeper_execute(context) : decide(context);
    (is_keeper ? keeper_hear : hear)(context);
    return BOSK_DONE;
}

bosk_status settle_village(struct village *village, bosk_status status) {
    return serve(village->forest, status, serve_request, &village->crossings);
}

static void require(const struct village *village, bosk_status status) {
    if (status == BOSK_OK)
        return;
    fprintf(stderr, "village %llu: %s\n", (unsigned long long)village->def.seed,
            bosk_last_error(village->forest));
    abort();
}

static void add_types(struct village *village) {
    const uint32_t parent = ON(EXECUTE) | ON(REPORT) | ON(NOTIFY) | ON(RESUME);
    const struct {
        bosk_type_def def;
        uint32_t hooks;
    } types[] = {
        {{"Act", .kind = BOSK_ACTION}, ON(STEP) | ON(NOTIFY) | ON(RESUME)},
        {{"Slow", .abort_timeout = 3}, ON(STEP) | ON(NOTIFY) | ON(ABORT) | ON(EXIT)},
        {{"Test", .kind = BOSK_CONDITION}, ON(TEST) | ON(NOTIFY)},
        {{"Gate", .kind = BOSK_DECORATOR, .flags = BOSK_REPORTS_ALL}, parent},
        {{"Boss", .kind = BOSK_COMPOSITE, .flags = BOSK_PARALLEL | BOSK_REACTIVE},
         parent | ON(VISIT) | ON(SUSPEND)},
        {{"Loud", .kind = BOSK_ROOT}, parent},
    };
    const uint32_t pulled = village->def.pulled ? ~0U : 0;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        bosk_type_def def = types[i].def;
        def.flags |= BOSK_THREAD_SAFE | BOSK_REPLAYS_REQUESTS;
        def.data = village;
        def.run_state_size = def.kind == BOSK_ROOT ? 0 : sizeof(struct run);
        def.describe_run = describe_run;
        set_hooks(&def, types[i].hooks, pulled, decide, hear);
        require(village, bosk_register(village->forest, &def));
    }
    bosk_type_def keeper = {"Keeper", .kind = BOSK_DECORATOR, .flags = BOSK_THREAD_SAFE,
                            .lasting_state_size = sizeof(int64_t *), .data = village};
    set_hooks(&keeper, ON(EXECUTE) | ON(CONSTRUCT) | ON(DESTRUCT) | ON(SAVE) | ON(LOAD), pulled,
              keeper_execute, keeper_hear);
    require(village, bosk_register(village->forest, &keeper));
    require(village, bosk_register_source(village->forest, "Near", list_near));
}

/* Returns a draft of one of the village's trees, or NULL without memory. */
static bosk_draft *draft_tree(const struct village *village, uint32_t number, uint64_t edit) {
    static const char *const keys[VILLAGE_BLUEPRINTS] = {
        "{keys:{s:{default:'first'}}}", "{loops:9, keys:{c:{scope:'forest', default:''}}}",
        "{type:'Loud', keys:{b:{scope:'board', default:'b'}}}", ""};
    char *notation = random_full_tree(mix(village->def.seed, number), keys[number], edit);
    char *file = expand_notation(notation);
    /* Each tree has a name of its own, in place of "main". */
    for (char *name = file; (name = strstr(name, "\"main\"")); name++)
        name[4] = name[6] == ':' && name[7] == '"' ? 'n' : (char)('0' + number);
    bosk_draft *draft = bosk_draft_create(village->forest);
    bosk_draft_read(draft, file, (uint32_t)strlen(file), NULL);
    free(file);
    free(notation);
    return draft;
}

bosk_status edit_village(struct village *village, uint32_t blueprint, uint64_t edit) {
    bosk_draft *draft = draft_tree(village, blueprint, edit);
    bosk_status status = bosk_reload(draft, NULL, village->blueprints[blueprint]);
    bosk_draft_destroy(draft);
    return settle_village(village, status);
}

bosk_status restore_village(struct village *village, const void *bytes, uint32_t size) {
    bosk_snapshot *snapshot;
    bosk_status status = bosk_snapshot_open(village->forest, bytes, size, &snapshot);
    if (status == BOSK_OK)
        status = bosk_restore(snapshot);
    bosk_snapshot_close(snapshot);
    return settle_village(village, status);
}

/* The host's turn in one frame. */
struct meddler {
    struct village *village;
    bosk_forest *forest;
    uint64_t random;
    bosk_tree trees[MOST_VILLAGERS];
    uint32_t count;
};

static uint32_t pick(struct meddler *meddler, uint32_t sides) {
    return (uint32_t)(next_random(&meddler->random) % sides);
}

/* The host keeps its boards in keys of the forest's. */
static bosk_key board_key(struct meddler *meddler) {
    static const char *const names[] = {"north", "south", "east"};
    return bosk_key_named(meddler->forest, names[pick(meddler, COUNT_OF(names))]);
}

static bosk_board pick_board(struct meddler *meddler) {
    uint64_t board;
    bosk_get_handle(meddler->forest, BOSK_FOREST_BOARD, board_key(meddler), &board);
    return board;
}

static bosk_status renew_board(struct meddler *meddler) {
    const bosk_key key = board_key(meddler);
    uint64_t board;
    if (bosk_get_handle(meddler->forest, BOSK_FOREST_BOARD, key, &board) == BOSK_OK) {
        bosk_board_destroy(meddler->forest, board);
        return bosk_remove(meddler->forest, BOSK_FOREST_BOARD, key);
    }
    bosk_board_create(meddler->forest, &board);
    return bosk_set_handle(meddler->forest, BOSK_FOREST_BOARD, key, board);
}

static bosk_status spawn_villager(struct meddler *meddler) {
    bosk_tree_def def = {.board = pick_board(meddler)};
    def.name = pick(meddler, 4) ? NULL : pick(meddler, 2) ? "Ada" : "Bartholomew";
    const bosk_blueprint blueprint =
        meddler->village->blueprints[pick(meddler, VILLAGE_BLUEPRINTS)];
    return bosk_spawn(meddler->forest, blueprint, &def, NULL);
}

static bosk_status complete(struct meddler *meddler, bosk_tree tree) {
    bosk_value list;
    bosk_get_named(meddler->forest, tree, "ticket", &list);
    if (list.type != BOSK_LIST || list.length != 2)
        return BOSK_OK;
    const bosk_ticket ticket = {tree, (uint32_t)list.items[0].integer,
                                (uint32_t)list.items[1].integer};
    bool repeats = pick(meddler, 2) || meddler->village->def.counts_runs;
    return bosk_complete(meddler->forest, &ticket, repeats ? BOSK_REPEAT : BOSK_SUCCESS);
}

static bosk_status meddle_with_keys(struct meddler *meddler, bosk_tree tree) {
    static const char *const names[] = {"a", "a", "board.b", "forest.c", "s", "loose", "board.x"};
    static const char text[] = "some text that is long enough to need more room than most has";
    bosk_forest *forest = meddler->forest;
    const bosk_value values[] = {bosk_null(), bosk_boolean(1), bosk_vector(1, 0.5F, -2),
                                 bosk_string_of(text, pick(meddler, sizeof text))};
    const bosk_value *value = &values[pick(meddler, COUNT_OF(values))];
    if (pick(meddler, 3))
        return bosk_set_named(forest, tree, names[pick(meddler, COUNT_OF(names))], value);
    const bosk_key signal = bosk_key_named(forest, pick(meddler, 2) ? "s" : "f");
    return bosk_signal(forest, pick(meddler, 3) ? tree : BOSK_FOREST_BOARD, signal, value);
}

static bosk_status meddle_with_pace(struct meddler *meddler, bosk_tree tree) {
    const uint32_t number = pick(meddler, 4);
    switch (pick(meddler, 4)) {
    case 0:
        return bosk_run_every(meddler->forest, tree, number + 1);
    case 1:
        return bosk_run_at_interval(meddler->forest, tree, number * 0.7);
    case 2:
        return bosk_set_time_scale(meddler->forest, tree, number * 0.5);
    default:
        return bosk_set_always_running(meddler->forest, tree, number % 2);
    }
}

static bosk_status meddle(struct meddler *meddler) {
    static bosk_status (*const commands[])(bosk_forest *, bosk_tree) = {
        bosk_play, bosk_play, bosk_play, bosk_pause, bosk_stop, bosk_reset, bosk_destroy};
    bosk_forest *forest = meddler->forest;
    const bosk_tree tree = meddler->count ? meddler->trees[pick(meddler, meddler->count)] : 0;
    const uint32_t deed = pick(meddler, 20);
    if (deed < 4)
        return commands[pick(meddler, COUNT_OF(commands))](forest, tree);
    if (deed < 6) {
        const char *slot = pick(meddler, 2) ? "slot" : "other";
        const uint32_t choice = pick(meddler, VILLAGE_BLUEPRINTS + 1);
        return bosk_override(forest, tree, slot,
                             choice ? meddler->village->blueprints[choice - 1] : 0);
    }
    switch (deed) {
    case 6:
        return meddler->count < MOST_VILLAGERS - 20 ? spawn_villager(meddler) : BOSK_OK;
    case 7:
        return pick(meddler, 3) ? bosk_attach(forest, tree, pick_board(meddler))
                                : renew_board(meddler);
    case 8:
        return pick(meddler, 3) ? BOSK_OK : bosk_respawn(forest, tree, 0);
    case 9:
    case 10:
        return meddle_with_pace(meddler, tree);
    default:
        return deed < 14 ? complete(meddler, tree) : meddle_with_keys(meddler, tree);
    }
}

static uint64_t digest_keys(bosk_forest *forest, bosk_board board, uint64_t digest) {
    bosk_key keys[32];
    uint32_t count = 0;
    bosk_list_keys(forest, board, keys, COUNT_OF(keys), &count);
    for (uint32_t i = 0; i < count && i < COUNT_OF(keys); i++) {
        bosk_value value;
        bosk_get(forest, board, keys[i], &value);
        digest = bosk_mix_value(digest, &value);
    }
    return digest;
}

static uint64_t digest_village(struct village *village, uint64_t digest) {
    bosk_forest *forest = village->forest;
    for (bosk_tree tree = 0; (tree = bosk_next_tree(forest, tree));) {
        bosk_tree_info info;
        bosk_inspect_tree(forest, tree, &info);
        const uint64_t facts[] = {tree,        info.board,  (uint64_t)info.now, info.state,
                                  info.asleep, info.passes, info.result};
        for (size_t i = 0; i < COUNT_OF(facts); i++)
            digest = mix(digest, facts[i]);
        digest = digest_keys(forest, tree, bosk_mix_string(digest, info.name));
        digest = digest_keys(forest, info.board, digest);
    }
    for (uint32_t i = 0; i < MOST_VILLAGERS; i++)
        digest = mix(digest, village->ledgers[i].digest);
    for (bosk_message message; bosk_next_message(forest, &message);)
        digest = message.is_fault ? digest : bosk_mix_string(digest, message.text);
    return digest_keys(forest, BOSK_FOREST_BOARD, digest);
}

uint64_t play_village(struct village *village) {
    bosk_forest_info info;
    bosk_inspect_forest(village->forest, &info);
    struct meddler meddler = {village, village->forest, mix(village->def.seed, info.frame)};
    for (bosk_tree tree = 0;
         meddler.count < MOST_VILLAGERS && (tree = bosk_next_tree(village->forest, tree));)
        meddler.trees[meddler.count++] = tree;
    for (uint32_t i = 0; i < MOST_VILLAGERS; i++)
        village->ledgers[i].digest = 0;
    for (bosk_message message; bosk_next_message(village->forest, &message);)
        continue;
    uint64_t digest = 0;
    for (uint32_t i = 0; i < 4 + meddler.count / 10; i++) {
        const bosk_status status = settle_village(village, meddle(&meddler));
        digest = mix(digest, status == BOSK_FAULT ? 0 : (uint64_t)status);
    }
    const bosk_budget budget = {.trees = pick(&meddler, 3) ? 0 : meddler.count / 3 + 1};
    const double delta = pick(&meddler, 2) ? 1 : 1.0 / 3;
    settle_village(village, bosk_update_within(village->forest, delta, &budget));
    return digest_village(village, digest);
}

struct village *open_village(struct village_def def) {
    struct village *village = calloc(1, sizeof *village);
    bosk_forest_def forest_def = {.seed = def.seed, .step_limit = 20};
    if (def.workers == 0) /* That allocator is not thread-safe. */
        forest_def.allocator = allocator_of(&village->heap);
    village->def = def;
    village->forest = bosk_forest_create(&forest_def);
    add_types(village);
    require(village, bosk_set_workers(village->forest, &(bosk_workers_def){.count = def.workers}));
    for (uint32_t i = 0; i < VILLAGE_BLUEPRINTS; i++) {
        bosk_draft *draft = draft_tree(village, i, def.edit);
        require(village, bosk_compile(draft, NULL, &village->blueprints[i]));
        bosk_draft_destroy(draft);
    }
    struct meddler meddler = {village, village->forest, def.seed};
    for (uint32_t i = 0; i < def.villagers; i++)
        require(village,
                settle_village(village, i < 3 ? renew_board(&meddler) : spawn_villager(&meddler)));
    return village;
}

bool close_village(struct village *village) {
    bool is_sound =
        settle_village(village, bosk_forest_destroy(village->forest)) == BOSK_FOREST_GONE &&
        village->heap.live_blocks == 0 && village->constructed == 0;
    for (uint32_t i = 0; i < MOST_VILLAGERS; i++)
        is_sound &= village->ledgers[i].faults == 0 &&
                    (!village->def.counts_runs || village->ledgers[i].open_runs == 0);
    free(village);
    return is_sound;
}
