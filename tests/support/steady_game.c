/* The steady game's host: it sets a game up, and meddles with it between frames. */
#include "support/notation.h"
#include "support/pull_host.h"
#include "support/steady_data.h"
#include "support/steady_trees.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    FRAMES = 80
};

const char *const STEADY_MODE_NAMES[STEADY_MODE_COUNT] = {"direct", "pulled", "mixed", "traced",
                                                          "workers"};

/* What the host keeps from its hooks. */
struct host {
    struct steady_game game;
    struct steady_caller caller;
    uint64_t random;
    struct steady_tree_def tree_def; /* What all the game's blueprints have in common. */
    uint32_t blueprint_count;        /* How many of the blueprints trees are spawned from. */
    bool writes_every_frame;         /* Whether two keys of each tree are set before each frame. */
    bool has_uneven_frames;
    bosk_checkpoint *checkpoint;
    bosk_snapshot *snapshot; /* The latest save, or NULL. */
};

#define CHOOSE(random, ...) \
    ((const uint32_t[]){__VA_ARGS__})[roll(random, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))]

static void require(const struct steady_game *game, bosk_status status) {
    if (status == BOSK_OK)
        return;
    fprintf(stderr, "steady game %" PRIu64 ": %s\n", game->seed, bosk_last_error(game->forest));
    abort();
}

/* With workers each agent has a record of its own. This moves them to the game's, in order. */
static void collect_records(struct steady_game *game) {
    for (struct steady_agent *agent = game->agents; agent < game->agents + STEADY_CROWD; agent++) {
        if (agent->own_record.digest == 0)
            continue;
        game->events.digest = mix(game->events.digest, agent->own_record.digest);
        agent->own_record.digest = 0;
        if (!agent->own_record.log)
            continue;
        fflush(agent->own_record.log);
        fwrite(agent->own_log, 1, agent->own_log_size, game->events.log);
        rewind(agent->own_record.log);
    }
}

/* Serves what is pending after a call, and records its status and its messages. */
static bosk_status settle(struct steady_game *game, bosk_status status) {
    long crossings = 0;
    status = serve(game->forest, status, serve_steady_request, &crossings);
    collect_records(game);
    RECORD(&game->events, "status %\n", (uint64_t)status);
    if (status == BOSK_FOREST_GONE)
        return status;
    if (status < 0)
        record_text(&game->events, "error", bosk_last_error(game->forest));
    for (bosk_message message; bosk_next_message(game->forest, &message);) {
        RECORD(&game->events, "message of tree # node % fault %", message.tree, message.node,
               message.is_fault);
        record_text(&game->events, ":", message.text);
    }
    return status;
}

/* Compiles a blueprint, or with an `edit` other than 0 reloads it. */
static bosk_status load_blueprint(struct host *host, uint32_t number, uint64_t edit) {
    struct steady_game *game = &host->game;
    struct steady_tree_def def = host->tree_def;
    def.seed = mix(game->seed, number);
    def.edit = edit;
    def.has_subtrees = number < STEADY_BLUEPRINTS - 1;
    def.depth = def.has_subtrees ? 2 + (uint32_t)(def.seed % 4) : 1;
    char *notation = write_steady_tree(def);
    char *file = expand_notation(notation);
    if (game->events.log)
        fprintf(game->events.log, "blueprint %" PRIu32 ": %s\n", number, notation);
    bosk_blueprint *blueprint = &game->blueprints[number];
    const uint32_t length = (uint32_t)strlen(file);
    const bosk_status status = edit ? bosk_reload_text(game->forest, file, length, NULL, *blueprint)
                                    : bosk_load(game->forest, file, length, NULL, blueprint);
    free(file);
    free(notation);
    return status;
}

/* Finds each agent's tree, and now and then spawns a missing one or plays one that is not playing.
 */
static void tend_crowd(struct host *host) {
    struct steady_game *game = &host->game;
    for (uint32_t i = 0; i < STEADY_CROWD; i++) {
        game->agents[i].tree = 0;
        game->agents[i].known_ticket = game->agents[i].ticket;
    }
    bosk_tree resting = 0;
    for (bosk_tree tree = 0; (tree = bosk_next_tree(game->forest, tree));) {
        bosk_tree_info info;
        require(game, bosk_inspect_tree(game->forest, tree, &info));
        ((struct steady_agent *)info.user)->tree = tree;
        if (info.state != BOSK_PLAYING && happens(&host->random, 3))
            resting = tree;
    }
    if (resting) {
        RECORD(&game->events, "  play #\n", resting);
        settle(game, bosk_play(game->forest, resting));
    }
    for (uint32_t i = 0; i < STEADY_CROWD; i++) {
        if (game->agents[i].tree)
            continue;
        const uint32_t blueprint = roll(&host->random, host->blueprint_count);
        const uint32_t board = roll(&host->random, 3);
        bosk_tree_def def = {&game->agents[i], .board = board < 2 ? game->boards[board] : 0};
        def.loops = happens(&host->random, 12) ? 2 : 0;
        RECORD(&game->events, "  spawn agent % from blueprint %\n", i, blueprint);
        settle(game,
               bosk_spawn(game->forest, game->blueprints[blueprint], &def, &game->agents[i].tree));
    }
}

static bosk_status save(struct host *host, bosk_tree tree) {
    struct steady_game *game = &host->game;
    RECORD(&game->events, "  save #\n", tree);
    if (settle(game, bosk_save(game->forest, tree)) != BOSK_OK)
        return BOSK_OK;
    uint32_t size;
    const uint8_t *bytes = bosk_saved_bytes(game->forest, &size);
    uint64_t digest = 0;
    for (uint32_t i = 0; i < size; i++)
        digest = digest * 31 + bytes[i];
    RECORD(&game->states, "snapshot of % bytes with digest #\n", size, digest);
    bosk_snapshot_close(host->snapshot);
    return bosk_snapshot_open(game->forest, bytes, size, &host->snapshot);
}

/* Restores the latest save. If that is of one tree, it replaces the tree of `agent`. */
static bosk_status restore(struct host *host, struct steady_agent *agent) {
    struct steady_game *game = &host->game;
    bosk_snapshot *snapshot = host->snapshot;
    RECORD(&game->events, "  restore % trees\n", snapshot->tree_count);
    for (uint32_t i = 0; i < snapshot->tree_count; i++) {
        bosk_saved_tree *saved = &snapshot->trees[i];
        saved->user = snapshot->is_forest ? &game->agents[i] : agent;
        if (!snapshot->is_forest)
            saved->tree = agent->tree;
    }
    return bosk_restore(snapshot);
}

static bosk_status change_whole_trees(struct host *host, struct steady_agent *agent) {
    struct steady_game *game = &host->game;
    const uint32_t deed = roll(&host->random, 12);
    RECORD(&game->events, "  change %\n", deed);
    if (deed < 2)
        return bosk_checkpoint_save(host->checkpoint);
    if (deed < 5)
        return bosk_roll_back(host->checkpoint);
    if (deed < 6 || (deed < 9 && !host->snapshot))
        return save(host, happens(&host->random, 2) ? agent->tree : BOSK_ALL_TREES);
    if (deed < 9)
        return restore(host, agent);
    if (deed == 9) {
        const uint32_t board = roll(&host->random, 3);
        return bosk_attach(game->forest, agent->tree, board < 2 ? game->boards[board] : 0);
    }
    const uint32_t choice = roll(&host->random, host->blueprint_count + 1);
    const uint32_t number = choice < host->blueprint_count ? choice : STEADY_BLUEPRINTS - 1;
    return load_blueprint(host, number, 1 + roll(&host->random, 4));
}

/* Writes values that mostly stay the same, or change too little to change the answer of a test. */
static void write_senses(struct host *host) {
    struct steady_game *game = &host->game;
    for (uint32_t i = 0; i < STEADY_CROWD; i++) {
        const bosk_tree tree = game->agents[i].tree;
        const int32_t step = (int32_t)((game->frame + 11 * i) % 128);
        const bosk_status first =
            bosk_set_number(game->forest, tree, game->keys[0], abs(step - 64) / 8.0);
        const bosk_status second = bosk_set_integer(game->forest, tree, game->keys[1], step / 16);
        if (first != BOSK_OK || second != BOSK_OK)
            RECORD(&game->events, "senses of agent % give % and %\n", i, (uint64_t)first,
                   (uint64_t)second);
    }
}

static void meddle(struct host *host) {
    struct steady_game *game = &host->game;
    if (host->writes_every_frame)
        write_senses(host);
    for (uint32_t i = 0; i < STEADY_CROWD; i++) {
        const struct steady_agent *agent = &game->agents[i];
        if (happens(&host->random, game->settings.calmness / 2 + 2))
            settle(game, write_steady_key(&host->caller, agent->tree, true));
        if (agent->known_ticket.tree && happens(&host->random, 8))
            settle(game, bosk_complete(game->forest, &agent->known_ticket,
                                       game->frame % 2 ? BOSK_SUCCESS : BOSK_REPEAT));
    }
    if (!happens(&host->random, game->settings.command_odds))
        return;
    const uint32_t whom = roll(&host->random, STEADY_CROWD);
    const uint32_t deed = roll(&host->random, 8);
    settle(game, deed < 4   ? command_steady_tree(&host->caller, whom)
                 : deed < 5 ? inspect_steady_tree(&host->caller, game->agents[whom].tree)
                            : change_whole_trees(host, &game->agents[whom]));
}

static void record_state(struct steady_game *game) {
    uint64_t hash = 0;
    bosk_forest_info info;
    const bosk_status status = bosk_hash(game->forest, BOSK_ALL_TREES, &hash);
    bosk_inspect_forest(game->forest, &info);
    RECORD(&game->states, "hash # status % trees % awake % turns % backlog %\n", hash,
           (uint64_t)status, info.tree_count, info.awake_count, info.turn_count, info.backlog);
}

static void play_frame(struct host *host) {
    struct steady_game *game = &host->game;
    RECORD(&game->events, "\nframe %\n", game->frame);
    meddle(host);
    tend_crowd(host);
    record_state(game);
    const uint32_t sixty_fourths = host->has_uneven_frames ? roll(&host->random, 9) : 4;
    bosk_budget budget = {0};
    if (happens(&host->random, game->settings.budget_odds))
        budget.trees = 1 + roll(&host->random, STEADY_CROWD);
    RECORD(&game->events, "update by %/64 with budget %\n", sixty_fourths, budget.trees);
    const double delta = sixty_fourths / 64.0;
    settle(game, budget.trees ? bosk_update_within(game->forest, delta, &budget)
                              : bosk_update(game->forest, delta));
    record_state(game);
}

/* Every mode draws the same numbers here, so that the games go on alike. */
static struct steady_settings choose_settings(uint64_t *random, enum steady_mode mode) {
    struct steady_settings settings;
    settings.calmness = CHOOSE(random, 0, 1, 4, 10, 20, 20, 40, 40, 40);
    settings.context_odds = CHOOSE(random, 0, 100, 30, 30, 10, 4);
    settings.meddling_odds = CHOOSE(random, 0, 400, 100, 100, 25);
    settings.odd_answer_odds = CHOOSE(random, 0, 100, 40, 12);
    settings.odd_value_odds = CHOOSE(random, 0, 20, 6, 2);
    settings.command_odds = CHOOSE(random, 0, 12, 5, 2);
    settings.budget_odds = CHOOSE(random, 0, 0, 0, 10, 2);
    const uint32_t some_notified = (uint32_t)next_random(random);
    const uint32_t some_pulled = (uint32_t)next_random(random);
    const uint32_t listeners = roll(random, 8);
    settings.notified_types = listeners < 4 ? 0 : listeners < 7 ? some_notified : ~0U;
    settings.root_has_hooks = listeners == 3 || listeners > 5;
    settings.pulled_types = mode == STEADY_PULLED ? ~0U : mode == STEADY_MIXED ? some_pulled : 0;
    return settings;
}

static void record_trace(void *record, const char *line, uint32_t length) {
    (void)length;
    record_text(record, "trace", line);
}

static void prepare_agents(struct steady_game *game) {
    for (uint32_t i = 0; i < STEADY_CROWD; i++) {
        struct steady_agent *agent = &game->agents[i];
        *agent = (struct steady_agent){game, &game->events, .random = mix(~game->seed, i)};
        if (game->mode == STEADY_WORKERS)
            agent->record = &agent->own_record;
        if (game->mode == STEADY_WORKERS && game->events.log)
            agent->own_record.log = open_memstream(&agent->own_log, &agent->own_log_size);
    }
}

static void open_game(struct host *host) {
    struct steady_game *game = &host->game;
    uint64_t *random = &host->random;
    game->settings = choose_settings(random, game->mode);
    host->tree_def.rare_weight = CHOOSE(random, 0, 5, 15, 40);
    host->tree_def.has_typed_keys = happens(random, 2);
    host->blueprint_count = 2 + roll(random, 2);
    host->writes_every_frame = happens(random, 3);
    host->has_uneven_frames = happens(random, 4);
    const uint32_t step_limit = CHOOSE(random, 1, 3, 10, 40, 40);
    game->forest =
        bosk_forest_create(&(bosk_forest_def){.seed = game->seed, .step_limit = step_limit});
    host->caller = (struct steady_caller){game, game->forest, random, &game->events};
    RECORD(&game->events, "calmness % step limit % notified types # root hooks %\n",
           game->settings.calmness, step_limit, game->settings.notified_types,
           game->settings.root_has_hooks);
    prepare_agents(game);
    require(game, register_steady_types(game));
    for (uint32_t i = 0; i < STEADY_BLUEPRINTS; i++)
        if (i < host->blueprint_count || i == STEADY_BLUEPRINTS - 1)
            require(game, load_blueprint(host, i, 0));
    prepare_steady_keys(game);
    for (size_t i = 0; i < COUNT_OF(game->boards); i++)
        require(game, bosk_board_create(game->forest, &game->boards[i]));
    require(game, bosk_checkpoint_create(game->forest, &host->checkpoint));
    if (game->mode == STEADY_WORKERS)
        require(game, bosk_set_workers(game->forest, &(bosk_workers_def){.count = 2}));
    if (game->mode == STEADY_TRACED) {
        const bosk_trace_def def = {record_trace, .user = &game->trace};
        require(game, bosk_start_tracing(game->forest, &def));
        require(game, bosk_trace(game->forest, BOSK_ALL_TREES));
    }
    tend_crowd(host);
    require(game, settle(game, bosk_checkpoint_save(host->checkpoint)));
}

struct steady_digests play_steady_game(uint64_t seed, enum steady_mode mode, FILE *log) {
    struct host host = {{seed, mode}, .random = mix(seed, UINT32_MAX)};
    struct steady_game *game = &host.game;
    game->events.log = game->states.log = game->trace.log = log;
    open_game(&host);
    for (game->frame = 1; game->frame <= FRAMES; game->frame++)
        play_frame(&host);
    settle(game, bosk_forest_destroy(game->forest));
    for (uint32_t i = 0; i < STEADY_CROWD; i++) {
        if (game->agents[i].own_record.log)
            fclose(game->agents[i].own_record.log);
        free(game->agents[i].own_log);
    }
    return (struct steady_digests){game->events.digest, game->states.digest, game->trace.digest};
}
