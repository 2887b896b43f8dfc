/* The steady game's node types. Their answers follow from the host's own state, and they ask for
 * their context only when they need it, so that a pull host can run ahead of the forest. */
#include "support/pull_host.h"
#include "support/steady_data.h"

/* One call of a hook, whether it is direct or pulled. */
struct hook_call {
    const bosk_call *call;
    const bosk_value *params;
    struct steady_agent *agent;
    bosk_forest *forest;
    bosk_context *context;       /* NULL in a pulled call that has not asked for it. */
    const bosk_request *request; /* NULL in a direct call. */
};

struct steady_type {
    const char *name;
    bosk_kind kind;
    uint32_t hooks;
    bosk_answer (*decide)(struct hook_call *hook);
    uint32_t flags;
    bool has_run_state;
    const bosk_param_def *params;
    uint32_t param_count;
};

static bosk_context *context_of(struct hook_call *hook) {
    if (!hook->context)
        hook->context = bosk_request_context(hook->forest);
    return hook->context;
}

static bosk_tree tree_of(const struct hook_call *hook) {
    return hook->request ? hook->request->tree : bosk_self(hook->context);
}

static uint32_t number_of(const struct steady_agent *agent) {
    return (uint32_t)(agent - agent->game->agents);
}

/* A random source that starts the same for this agent and node throughout a period of `calmness`
 * frames. The periods of different nodes end in different frames. */
static uint64_t steady_random(const struct hook_call *hook) {
    const struct steady_game *game = hook->agent->game;
    const uint32_t calmness = game->settings.calmness;
    if (calmness == 0)
        return next_random(&hook->agent->random);
    const uint64_t node = mix(game->seed, number_of(hook->agent) << 20 | hook->call->node);
    return mix(node, (game->frame + node % calmness) / calmness);
}

static bool is_odd(const struct hook_call *hook, uint64_t *random) {
    return happens(random, hook->agent->game->settings.odd_answer_odds);
}

static bosk_answer odd_answer(struct hook_call *hook, uint64_t *random) {
    static const bosk_answer answers[] = {BOSK_SKIPPED, BOSK_SKIPPED,   BOSK_SKIPPED, BOSK_ERROR,
                                          BOSK_REPEAT,  BOSK_EXECUTING, BOSK_DONE,    99};
    const uint32_t luck = roll(random, COUNT_OF(answers) + 3);
    if (luck < COUNT_OF(answers))
        return answers[luck];
    if (luck == COUNT_OF(answers))
        return bosk_fault(context_of(hook), "it went wrong");
    if (luck == COUNT_OF(answers) + 1 && hook->call->child_count == 0)
        return bosk_give_up(context_of(hook));
    return bosk_sleep_for(context_of(hook), 0.2);
}

static bosk_answer mostly(struct hook_call *hook, bosk_answer usual) {
    uint64_t random = steady_random(hook);
    if (is_odd(hook, &random))
        return odd_answer(hook, &random);
    return happens(&random, 6) ? !usual : usual;
}

static bosk_answer mostly_pass(struct hook_call *hook) {
    return mostly(hook, BOSK_SUCCESS);
}

static bosk_answer mostly_fail(struct hook_call *hook) {
    return mostly(hook, BOSK_FAILURE);
}

static bosk_answer mostly_repeat(struct hook_call *hook) {
    struct steady_agent *agent = hook->agent;
    if (happens(&agent->random, agent->game->settings.calmness + 3))
        return happens(&agent->random, 4) ? BOSK_FAILURE : BOSK_DONE;
    uint64_t random = steady_random(hook);
    if (is_odd(hook, &random))
        return odd_answer(hook, &random);
    const uint32_t luck = roll(&random, 40);
    if (luck == 0)
        return bosk_await(context_of(hook), &agent->ticket);
    if (luck < 3)
        return bosk_sleep_for(context_of(hook), roll(&random, 5) * 0.125);
    return luck == 3 ? BOSK_SUCCESS : luck < 8 ? BOSK_EXECUTING : BOSK_REPEAT;
}

static bosk_answer mostly_sleep(struct hook_call *hook) {
    uint64_t random = steady_random(hook);
    return happens(&random, 3) ? mostly_repeat(hook) : BOSK_SLEEP;
}

static bosk_answer decorate(struct hook_call *hook) {
    if (hook->call->hook == BOSK_ON_EXECUTE)
        return mostly_pass(hook);
    return happens(&hook->agent->random, 8) ? BOSK_EXECUTING : hook->call->result;
}

static bosk_answer run_in_order(struct hook_call *hook) {
    const bosk_call *call = hook->call;
    if (call->hook == BOSK_ON_EXECUTE)
        return BOSK_RUN_CHILD(0);
    const bool goes_on = call->result != BOSK_FAILURE && call->child + 1 < call->child_count;
    return goes_on ? BOSK_RUN_CHILD(call->child + 1) : call->result;
}

/* Steps every child in each turn, and now and then interrupts one or tries one in place of all. */
static bosk_answer supervise(struct hook_call *hook) {
    const bosk_call *call = hook->call;
    uint64_t random = steady_random(hook);
    if (call->hook == BOSK_ON_EXECUTE || call->hook == BOSK_ON_VISIT) {
        if (happens(&hook->agent->random, 30))
            bosk_interrupt_child(context_of(hook), roll(&random, call->child_count));
        return happens(&random, 6) ? BOSK_TRY_CHILD(0) : BOSK_RUN_CHILD(0);
    }
    if (call->hook == BOSK_ON_REPORT && happens(&random, 2))
        return call->result;
    if (call->child + 1 < call->child_count)
        return BOSK_RUN_CHILD(call->child + 1);
    return call->hook == BOSK_ON_SUSPEND && happens(&random, 2) ? BOSK_SLEEP : BOSK_REPEAT;
}

/* Runs its only child for as long as a test that mostly passes does so. */
static bosk_answer mind_child(struct hook_call *hook) {
    if (hook->call->hook == BOSK_ON_REPORT)
        return hook->call->result;
    uint64_t random = steady_random(hook);
    return happens(&random, 8) ? BOSK_FAILURE : BOSK_RUN_CHILD(0);
}

static const bosk_param_def VALUES[] = {
    {"amount", "", .type = BOSK_NUMBER, .default_value = {.number = 7}},
    {"count", "", .type = BOSK_INTEGER, .flags = BOSK_NOT_NEGATIVE},
    {"what", "", .type = BOSK_ANY, .flags = BOSK_OPTIONAL},
    {"first", "", .type = BOSK_NUMBER, .flags = BOSK_AT_START},
};
static const bosk_param_def REQUIRED_AMOUNT[] = {
    {"amount", "", .type = BOSK_NUMBER, .flags = BOSK_REQUIRED}};
static const bosk_param_def WATCHED_KEY[] = {{"key", "", .type = BOSK_KEY, .flags = BOSK_WATCHED}};

#define PARENT (ON(EXECUTE) | ON(REPORT))

/* The root is last, as some games do not register it. */
static const struct steady_type TYPES[] = {
    {"Act", BOSK_ACTION, ON(STEP), mostly_repeat},
    {"Work", BOSK_ACTION, ON(STEP), mostly_repeat, 0, true, VALUES, COUNT_OF(VALUES)},
    {"Watch", BOSK_ACTION, ON(STEP), mostly_sleep, 0, true, WATCHED_KEY, 1},
    {"Tap", BOSK_ACTION, ON(STEP), mostly_pass, BOSK_INSTANT},
    {"Pulse", BOSK_ACTION, ON(STEP), mostly_pass, 0, true},
    {"Yes", BOSK_CONDITION, ON(TEST), mostly_pass},
    {"No", BOSK_CONDITION, ON(TEST), mostly_fail},
    {"Near", BOSK_CONDITION, ON(TEST), mostly_pass, 0, false, VALUES, 1},
    {"Far", BOSK_CONDITION, ON(TEST), mostly_fail, 0, true, REQUIRED_AMOUNT, 1},
    {"Sense", BOSK_CONDITION, ON(TEST), mostly_pass, 0, false, WATCHED_KEY, 1},
    {"Gate", BOSK_DECORATOR, PARENT, decorate, BOSK_REPORTS_ALL, true},
    {"Wrap", BOSK_DECORATOR, ON(REPORT), decorate, 0, false, VALUES, 1},
    {"Steps", BOSK_COMPOSITE, PARENT, run_in_order},
    {"Boss", BOSK_COMPOSITE, PARENT | ON(VISIT) | ON(SUSPEND), supervise,
     BOSK_PARALLEL | BOSK_REACTIVE, true},
    {"Minder", BOSK_COMPOSITE, PARENT | ON(VISIT), mind_child},
    {"root", BOSK_ROOT, PARENT | ON(PAUSE) | ON(STOP) | ON(RESET) | ON(CONSTRUCT) | ON(DESTRUCT)},
};

static void record_call(const struct hook_call *hook, const struct steady_type *type) {
    static const char *const hook_names[BOSK_HOOK_COUNT] = {
        "step",      "test",     "execute", "report", "visit", "suspend", "notify", "resume",
        "construct", "destruct", "reset",   "pause",  "stop",  "save",    "load"};
    const bosk_call *call = hook->call;
    struct record *record = hook->agent->record;
    if (record->log)
        fprintf(record->log, "%s.on_%s ", type->name, hook_names[call->hook]);
    RECORD(record,
           "agent % node % blueprint # type % hook % starting % child % of % result % "
           "notification % reason % origin %\n",
           number_of(hook->agent), call->node, call->blueprint, (uint64_t)(type - TYPES),
           call->hook, call->starting, call->child, call->child_count, call->result,
           call->notification, call->reason, call->origin);
    for (uint32_t i = 0; i < type->param_count && type->params != WATCHED_KEY; i++)
        record_value(record, "  parameter", &hook->params[i]);
    if (type->kind == BOSK_ACTION)
        record_value(record, "  policy", &hook->params[type->param_count]);
    if (call->hook <= BOSK_ON_SUSPEND && happens(&hook->agent->random, 8)) {
        const float delta = hook->request ? hook->request->delta : (float)bosk_delta(hook->context);
        RECORD(record, "  tree # delta #\n", tree_of(hook), bits_of(delta));
    }
}

static void record_context(struct hook_call *hook, const struct steady_type *type) {
    bosk_context *context = context_of(hook);
    struct record *record = hook->agent->record;
    bosk_identity identity;
    bosk_identify(context, &identity);
    RECORD(record, "  context: tree # node % now % frame % pass %\n", bosk_self(context),
           identity.node_index, (uint64_t)bosk_now(context), bosk_frame(context),
           bosk_loop_count(context));
    if (type->has_run_state) {
        uint32_t *looks = bosk_run_state(context);
        const uint32_t earlier_looks = (*looks)++;
        RECORD(record, "  run state %\n", earlier_looks);
    }
    if (type->hooks & ON(VISIT))
        RECORD(record, "  live children % first awake %\n", bosk_live_child_count(context),
               bosk_next_awake_child(context, 0));
    const uint32_t index = roll(&hook->agent->random, STEADY_KEYS);
    const bosk_key key =
        type->params == WATCHED_KEY ? hook->params[0].key : hook->agent->game->keys[index];
    record_value(record, "  read", bosk_read(context, key));
}

/* A worker may not touch other trees or write shared keys. It may give any tree a command. */
static void meddle(struct hook_call *hook) {
    struct steady_agent *agent = hook->agent;
    const struct steady_game *game = agent->game;
    const struct steady_caller caller = {game, hook->forest, &agent->random, agent->record};
    const bool is_alone = game->mode != STEADY_WORKERS;
    const uint32_t whom =
        happens(&agent->random, 2) ? number_of(agent) : roll(&agent->random, STEADY_CROWD);
    const bosk_tree tree = is_alone ? game->agents[whom].tree : tree_of(hook);
    const uint32_t deed = roll(&agent->random, 10);
    if (deed < 2) {
        const uint32_t key = roll(&agent->random, is_alone ? STEADY_KEYS : 2);
        const bosk_value value = choose_steady_value(&caller, key);
        record_value(agent->record, "  write", &value);
        const bosk_answer answer = bosk_write(context_of(hook), game->keys[key], &value);
        RECORD(agent->record, "  to key % gives %\n", key, answer);
        return;
    }
    const bosk_status status = deed < 5   ? write_steady_key(&caller, tree, is_alone)
                               : deed < 8 ? inspect_steady_tree(&caller, tree)
                                          : command_steady_tree(&caller, whom);
    RECORD(agent->record, "  status %\n", (uint64_t)status);
}

static bosk_answer take_call(struct hook_call *hook) {
    struct steady_agent *agent = hook->agent;
    const struct steady_settings *settings = &agent->game->settings;
    const struct steady_type *type = &TYPES[hook->call->type - agent->game->first_type];
    const uint32_t which = hook->call->hook;
    record_call(hook, type);
    if (happens(&agent->random, settings->context_odds))
        record_context(hook, type);
    const bool decides = which <= BOSK_ON_SUSPEND && type->decide;
    const bosk_answer answer = decides ? type->decide(hook) : BOSK_DONE;
    if (which <= BOSK_ON_RESUME && happens(&agent->random, settings->meddling_odds))
        meddle(hook);
    if (decides)
        RECORD(agent->record, "  answer #\n", answer);
    return answer;
}

static bosk_answer decide(bosk_context *context) {
    return take_call(&(struct hook_call){context->call, context->params, context->user,
                                         context->forest, context});
}

static void hear(bosk_context *context) {
    decide(context);
}

bosk_answer serve_steady_request(bosk_forest *forest, const bosk_request *request) {
    return take_call(&(struct hook_call){request->call, request->call->params, request->user,
                                         forest, NULL, request});
}

static void describe_run(bosk_state *state) {
    bosk_field(state, BOSK_FIELD_32, state->data);
}

static bosk_answer list_foes(bosk_context *context) {
    for (int64_t foe = 1; foe <= 3; foe++)
        bosk_offer(context, &(bosk_value){BOSK_INTEGER, .integer = foe}, (double)foe);
    return BOSK_DONE;
}

bosk_status register_steady_types(struct steady_game *game) {
    const struct steady_settings *settings = &game->settings;
    bosk_status status = bosk_register_source(game->forest, "Foes", list_foes);
    for (uint32_t i = 0; i < COUNT_OF(TYPES) - !settings->root_has_hooks && status == BOSK_OK;
         i++) {
        const struct steady_type *type = &TYPES[i];
        bosk_type_def def = {type->name,
                             .params = type->params,
                             .param_count = type->param_count,
                             .kind = type->kind,
                             .flags = type->flags | BOSK_THREAD_SAFE,
                             .run_state_size = type->has_run_state ? sizeof(uint32_t) : 0,
                             .data = game,
                             .describe_run = type->has_run_state ? describe_run : NULL};
        const uint32_t notices = settings->notified_types >> i & 1 ? ON(NOTIFY) | ON(RESUME) : 0;
        set_hooks(&def, type->hooks | notices, settings->pulled_types >> i & 1 ? ~0U : 0, decide,
                  hear);
        status = bosk_register(game->forest, &def);
    }
    game->first_type = bosk_find_type(game->forest, TYPES[0].name);
    return status;
}
