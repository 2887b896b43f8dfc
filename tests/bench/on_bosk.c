/* The benchmark's tree on Bosk, through the public API of the shared library. */
#include "game.h"

static bool lasting;

static bosk_answer test(bosk_context *context) {
    return agent_test(context->user, (uint32_t)context->params[0].integer);
}

static bosk_answer act(bosk_context *context) {
    bool done = agent_act(context->user, (uint32_t)context->params[0].integer, lasting);
    return done ? BOSK_DONE : BOSK_REPEAT;
}

static void add_leaf(bosk_draft *draft, bosk_draft_node parent, const char *type, uint32_t number) {
    bosk_draft_set_number(draft, bosk_draft_add(draft, parent, type), "number", number);
}

static void add_work(bosk_draft *draft, bosk_draft_node parent, uint32_t branch, bool waits) {
    add_leaf(draft, parent, "Act", branch);
    if (waits)
        bosk_draft_set_number(draft, bosk_draft_add(draft, parent, "wait"), "seconds",
                              (double)frames_to_wait(branch) / FRAMES_PER_SECOND);
    else
        add_leaf(draft, parent, "Act", FOLLOW_UP);
}

static bosk_blueprint build(bosk_forest *forest, enum workload workload) {
    const bool waits = workload == IDLE;
    lasting = workload == ACT;
    static const bosk_param_def number = {.name = "number", .type = BOSK_INTEGER};
    const bosk_type_def types[] = {
        {"Test", .params = &number, .param_count = 1, .kind = BOSK_CONDITION,
         .flags = BOSK_THREAD_SAFE, .on_test = test},
        {"Act", .params = &number, .param_count = 1, .kind = BOSK_ACTION, .flags = BOSK_THREAD_SAFE,
         .on_step = act},
    };
    require(forest, bosk_register(forest, &types[0]));
    require(forest, bosk_register(forest, &types[1]));

    bosk_draft *draft = bosk_draft_create(forest);
    bosk_draft_node top = bosk_draft_add(draft, bosk_draft_add_tree(draft, "enemy"), "selector");
    for (uint32_t group = 0; group < 4; group++) {
        bosk_draft_node gated = bosk_draft_add(draft, top, "sequence");
        add_leaf(draft, gated, "Test", group);
        bosk_draft_node options = bosk_draft_add(draft, gated, "selector");
        for (uint32_t option = 0; option < 4; option++) {
            bosk_draft_node branch = bosk_draft_add(draft, options, "sequence");
            add_leaf(draft, branch, "Test", 4 + option);
            add_leaf(draft, branch, "Test", 8 + option);
            add_work(draft, branch, 4 * group + option, waits);
        }
    }
    add_work(draft, bosk_draft_add(draft, top, "sequence"), FALLBACK_BRANCH, waits);
    bosk_blueprint blueprint;
    require(forest, bosk_compile(draft, NULL, &blueprint));
    bosk_draft_destroy(draft);
    return blueprint;
}

static void spawn(struct crowd crowd, bosk_blueprint blueprint) {
    for (uint32_t i = 0; i < crowd.count; i++)
        require(crowd.forest, bosk_spawn(crowd.forest, blueprint,
                                         &(bosk_tree_def){.user = &crowd.agents[i]}, NULL));
}

struct crowd gather_crowd(struct job job) {
    const struct crowd crowd = {bosk_forest_create(NULL), make_agents(job.agents), job.agents};
    spawn(crowd, build(crowd.forest, job.workload));
    return crowd;
}

uint32_t dismiss_crowd(struct crowd crowd) {
    bosk_forest_destroy(crowd.forest);
    return dismiss_agents(crowd.agents, crowd.count);
}

struct figures run_on_bosk(struct job job) {
    struct meter meter = {0};
    bosk_forest *forest = metered_forest(&meter);
    const struct crowd crowd = {forest, make_agents(job.agents), job.agents};
    bosk_blueprint blueprint = build(forest, job.workload);

    const struct meter empty = meter;
    double start = seconds_now();
    spawn(crowd, blueprint);
    const struct meter full = meter;
    double spawned = seconds_now();
    for (uint32_t frame = 0; frame < job.frames; frame++)
        require(forest, bosk_update(forest, 1.0 / FRAMES_PER_SECOND));
    double finished = seconds_now();

    struct figures figures = {
        .ns_per_agent_frame = (finished - spawned) * 1e9 / job.agents / job.frames,
        .spawn_ns = (spawned - start) * 1e9 / job.agents,
        .bytes_per_agent = (double)(full.bytes - empty.bytes) / job.agents,
        .allocations = meter.allocations - full.allocations,
    };
    figures.checksum = dismiss_crowd(crowd);
    return figures;
}
