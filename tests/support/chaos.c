/* Plays the seeded forest of chaos.h, and checks that every run ends once. */
#include "support/chaos.h"

#include "support/dice.h"
#include "support/notation.h"
#include "support/pull_host.h"
#include "support/random_tree.h"

#include <check.h>
#include <stdlib.h>

enum {
    BLUEPRINTS = 4,
    AGENTS = 160,
    FIRST_AGENTS = 70,
    MOST_NODES = 2048,
    FRAMES = 40
};

/* ck_assert() writes to a pipe each time, which is too slow for every hook. */
#define REQUIRE(condition) \
    do { \
        if (!(condition)) \
            ck_abort_msg("seed %llu: %s", (unsigned long long)chaos->seed, #condition); \
    } while (0)

struct agent {
    struct chaos *chaos;
    bosk_tree tree;
    bosk_ticket ticket;
    bosk_blueprint blueprint; /* `open` is indexed by this blueprint's nodes. */
    bool open[MOST_NODES];
};

struct chaos {
    bosk_forest *forest;
    bosk_blueprint blueprints[BLUEPRINTS];
    bosk_board boards[2];
    struct agent agents[AGENTS];
    uint32_t agent_count;
    uint32_t first_type;
    uint32_t calm; /* One hook in this many meddles. */
    uint64_t seed, random;
    struct chaos_outcome outcome;
};

enum type {
    ACT,
    TEST,
    GATE,
    BOSS,
    LOUD
};

static void digest(struct chaos *chaos, uint64_t fact) {
    uint64_t state = chaos->outcome.digest ^ fact;
    chaos->outcome.digest = next_random(&state);
}

static bosk_status spawn_agent(struct chaos *chaos) {
    if (chaos->agent_count == AGENTS)
        return BOSK_OK;
    struct agent *agent = &chaos->agents[chaos->agent_count++];
    agent->chaos = chaos;
    /* Neighbours mostly share a blueprint, so that pull batches grow long. */
    bosk_blueprint blueprint = chaos->blueprints[chaos->agent_count / 16 % BLUEPRINTS];
    return bosk_spawn(
        chaos->forest, blueprint,
        &(bosk_tree_def){.user = agent, .board = chaos->boards[chaos->agent_count % 2]},
        &agent->tree);
}

static bosk_status look_at(struct chaos *chaos, bosk_tree tree) {
    bosk_tree_info info = {0};
    bosk_node_state state = {0};
    bosk_status status = bosk_inspect_tree(chaos->forest, tree, &info);
    bosk_inspect_node(chaos->forest, tree, roll(&chaos->random, 6), &state);
    digest(chaos, info.state + 4 * info.asleep + 8 * state.activity + 32 * (uint64_t)info.passes);
    return status;
}

static bosk_status meddle_with_keys(struct chaos *chaos, bosk_tree tree) {
    static const char *const names[] = {"a", "board.b", "forest.c", "s", "loose"};
    static const char *const slots[] = {"slot", "other"};
    bosk_forest *forest = chaos->forest;
    bosk_value value = bosk_string(roll(&chaos->random, 2) ? "" : "some text");
    uint32_t choice = roll(&chaos->random, 3);
    switch (roll(&chaos->random, 8)) {
    case 0:
        return bosk_signal(forest, choice ? tree : BOSK_FOREST_BOARD, bosk_key_named(forest, "s"),
                           &value);
    case 1:
        return bosk_attach(forest, tree, choice < 2 ? chaos->boards[choice] : 0);
    case 2:
        return bosk_respawn(forest, tree, 0);
    case 3:
    case 4:
        return bosk_override(forest, tree, slots[roll(&chaos->random, 2)],
                             choice ? chaos->blueprints[BLUEPRINTS - choice] : 0);
    default:
        return bosk_set_named(forest, tree, names[roll(&chaos->random, COUNT_OF(names))], &value);
    }
}

static bosk_status meddle(struct chaos *chaos, const struct agent *self) {
    const struct agent *other = &chaos->agents[roll(&chaos->random, chaos->agent_count)];
    const struct agent *subject = self && roll(&chaos->random, 2) ? self : other;
    bosk_tree tree = roll(&chaos->random, 40) ? subject->tree : BOSK_ALL_TREES;
    if (roll(&chaos->random, 3) == 0)
        return meddle_with_keys(chaos, subject->tree);
    switch (roll(&chaos->random, 16)) {
    case 0:
        return bosk_pause(chaos->forest, tree);
    case 1:
        return bosk_stop(chaos->forest, tree);
    case 2:
        return bosk_reset(chaos->forest, tree);
    case 3:
        return bosk_destroy(chaos->forest, subject->tree);
    case 4:
        return spawn_agent(chaos);
    case 5:
    case 6:
    case 7:
        return bosk_play(chaos->forest, tree);
    case 8:
    case 9:
    case 10:
        return bosk_complete(chaos->forest, &other->ticket, BOSK_REPEAT);
    default:
        return look_at(chaos, subject->tree);
    }
}

/* A pull host asks for the context only when it needs one, and so runs ahead of the forest. */
static bosk_context *context_for(const struct chaos *chaos, bosk_context *given) {
    return given ? given : bosk_request_context(chaos->forest);
}

static bosk_answer pick_answer(struct agent *agent, enum type type, const bosk_call *call,
                               bosk_context *context) {
    struct chaos *chaos = agent->chaos;
    if (type == BOSS && roll(&chaos->random, 8) == 0)
        bosk_interrupt_child(context_for(chaos, context), roll(&chaos->random, call->child_count));
    if (type == BOSS && roll(&chaos->random, 3) > 0)
        return roll(&chaos->random, 2) ? BOSK_RUN_CHILD(roll(&chaos->random, call->child_count))
                                       : BOSK_TRY_CHILD(roll(&chaos->random, call->child_count));
    switch (roll(&chaos->random, chaos->calm)) {
    case 0:
        return bosk_sleep_for(context_for(chaos, context), roll(&chaos->random, 4));
    case 1:
        bosk_sleep_for(context_for(chaos, context), 6);
        return bosk_await(context_for(chaos, context), &agent->ticket);
    case 2:
        return roll(&chaos->random, 4) ? BOSK_SKIPPED : BOSK_ERROR;
    default: {
        const bosk_answer usual[] = {BOSK_SUCCESS, BOSK_FAILURE, BOSK_REPEAT, BOSK_EXECUTING,
                                     type == ACT ? BOSK_DONE : BOSK_SUCCESS};
        return usual[roll(&chaos->random, COUNT_OF(usual))];
    }
    }
}

static bosk_answer decide(struct agent *agent, enum type type, const bosk_call *call,
                          bosk_context *context) {
    struct chaos *chaos = agent->chaos;
    bool *open = &agent->open[call->node];
    REQUIRE(*open == !call->starting);
    bosk_answer answer = pick_answer(agent, type, call, context);
    bool goes_on = type == GATE && call->hook == BOSK_ON_EXECUTE && answer <= BOSK_SUCCESS;
    *open = answer >= BOSK_REPEAT || goes_on;
    return answer;
}

/* An override renumbers a tree's nodes. Those that it takes away must have ended their runs. */
static void follow_overrides(struct agent *agent, bosk_blueprint blueprint) {
    struct chaos *chaos = agent->chaos;
    bosk_blueprint_info old = {0};
    if (agent->blueprint && agent->blueprint != blueprint) {
        uint32_t indices[MOST_NODES];
        bool open[MOST_NODES] = {0};
        bosk_inspect_blueprint(chaos->forest, agent->blueprint, &old);
        REQUIRE(old.node_count <= MOST_NODES);
        bosk_match_nodes(chaos->forest, agent->blueprint, blueprint, indices);
        for (uint32_t i = 0; i < old.node_count; i++) {
            REQUIRE(!agent->open[i] || indices[i] < MOST_NODES);
            if (agent->open[i])
                open[indices[i]] = true;
        }
        memcpy(agent->open, open, sizeof open);
    }
    agent->blueprint = blueprint;
}

static bosk_answer answer_call(struct agent *agent, const bosk_call *call, bosk_context *context) {
    struct chaos *chaos = agent->chaos;
    enum type type = call->type - chaos->first_type;
    REQUIRE(call->node < MOST_NODES);
    follow_overrides(agent, call->blueprint);
    chaos->outcome.calls++;
    const uint64_t facts[] = {agent->tree,        call->node,   call->hook,
                              call->starting,     call->child,  call->result,
                              call->notification, call->reason, call->origin};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        digest(chaos, facts[i]);
    if (roll(&chaos->random, chaos->calm) == 0)
        digest(chaos, (uint64_t)meddle(chaos, agent));
    if (roll(&chaos->random, chaos->calm) == 0)
        digest(chaos, bosk_loop_count(context_for(chaos, context)));
    if (type == LOUD)
        return BOSK_DONE;
    if (call->hook <= BOSK_ON_SUSPEND)
        return decide(agent, type, call, context);
    REQUIRE(agent->open[call->node] == (call->hook <= BOSK_ON_RESUME));
    if (call->notification == BOSK_NOTIFY_INTERRUPT && call->reason != BOSK_REASON_PAUSE)
        agent->open[call->node] = false;
    return BOSK_DONE;
}

static bosk_answer call_directly(bosk_context *context) {
    return answer_call(context->user, context->call, context);
}

static void hear_directly(bosk_context *context) {
    call_directly(context);
}

static bosk_answer call_by_request(bosk_forest *forest, const bosk_request *request) {
    (void)forest;
    return answer_call(request->user, request->call, NULL);
}

static void add_types(struct chaos *chaos, uint32_t pulled) {
    const uint32_t any = ON(NOTIFY) | ON(RESUME) | ON(CONSTRUCT) | ON(DESTRUCT) | ON(RESET);
    const uint32_t parent = any | ON(EXECUTE) | ON(REPORT);
    const struct {
        bosk_type_def def;
        uint32_t hooks;
    } types[] = {
        [ACT] = {{"Act", .kind = BOSK_ACTION}, any | ON(STEP)},
        [TEST] = {{"Test", .kind = BOSK_CONDITION}, ON(NOTIFY) | ON(TEST)},
        [GATE] = {{"Gate", .kind = BOSK_DECORATOR, .flags = BOSK_REPORTS_ALL}, parent},
        [BOSS] = {{"Boss", .kind = BOSK_COMPOSITE, .flags = BOSK_PARALLEL | BOSK_REACTIVE},
                  parent | ON(VISIT) | ON(SUSPEND)},
        [LOUD] = {{"Loud", .kind = BOSK_ROOT}, parent | ON(PAUSE) | ON(STOP)},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        bosk_type_def def = types[i].def;
        set_hooks(&def, types[i].hooks, pulled, call_directly, hear_directly);
        if (bosk_register(chaos->forest, &def) == BOSK_OUT_OF_MEMORY)
            REQUIRE(bosk_register(chaos->forest, &def) == BOSK_OK);
    }
    chaos->first_type = bosk_find_type(chaos->forest, "Act");
}

static void add_blueprints(struct chaos *chaos) {
    static const char *const keys[BLUEPRINTS] = {"", "{loops:6}", "{type:'Loud'}", ""};
    for (int i = 0; i < BLUEPRINTS; i++) {
        char *notation = random_tree(&chaos->random, keys[i], i < 2);
        char *file = expand_notation(notation);
        bosk_status status = BOSK_OUT_OF_MEMORY;
        for (int attempt = 0; attempt < 2 && status == BOSK_OUT_OF_MEMORY; attempt++)
            status =
                bosk_load(chaos->forest, file, (uint32_t)strlen(file), NULL, &chaos->blueprints[i]);
        ck_assert_msg(status == BOSK_OK, "%s", bosk_last_error(chaos->forest));
        free(file);
        free(notation);
    }
}

static bosk_status settle_call(struct chaos *chaos, bosk_status status) {
    status = serve(chaos->forest, status, call_by_request, &chaos->outcome.crossings);
    digest(chaos, (uint64_t)status);
    return status;
}

struct chaos_outcome run_chaos(struct chaos_def def) {
    struct chaos *chaos = calloc(1, sizeof *chaos);
    struct heap heap = {.fails_at = def.allocation_to_fail};
    const bosk_forest_def forest_def = {.step_limit = 20, .allocator = allocator_of(&heap)};
    chaos->seed = chaos->random = def.seed;
    chaos->calm = def.seed % 2 ? 12 : 200;
    for (int attempt = 0; attempt < 2 && !chaos->forest; attempt++)
        chaos->forest = bosk_forest_create(&forest_def);
    add_types(chaos, def.pulled);
    add_blueprints(chaos);
    for (size_t i = 0; i < COUNT_OF(chaos->boards); i++)
        bosk_board_create(chaos->forest, &chaos->boards[i]);
    while (chaos->agent_count < FIRST_AGENTS)
        settle_call(chaos, spawn_agent(chaos));
    for (int frame = 0; frame < FRAMES; frame++) {
        if (def.before_frame)
            def.before_frame(def.user, chaos->forest, frame);
        bosk_status status = settle_call(chaos, bosk_update(chaos->forest, 1));
        REQUIRE(status == BOSK_OK || status == BOSK_FAULT);
        for (int i = 0; i < 4; i++)
            settle_call(chaos, meddle(chaos, NULL));
    }
    REQUIRE(settle_call(chaos, bosk_forest_destroy(chaos->forest)) == BOSK_FOREST_GONE);
    for (uint32_t i = 0; i < chaos->agent_count; i++)
        REQUIRE(!memchr(chaos->agents[i].open, true, MOST_NODES));
    REQUIRE(heap.live_blocks == 0);
    struct chaos_outcome outcome = chaos->outcome;
    outcome.allocations = heap.allocations;
    free(chaos);
    return outcome;
}
