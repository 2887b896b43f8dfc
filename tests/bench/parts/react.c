/* The react workload: sleeping trees under four guards, against the same behaviour polled. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    GUARDS = 4
};

static const char *const ALARMS[GUARDS] = {"hurt", "enemy", "noise", "order"};

static bosk_answer respond(bosk_context *context) {
    uint32_t *sum = context->user;
    *sum = *sum * 31 + (uint32_t)context->params[0].integer;
    return BOSK_SLEEP;
}

static void add_response(bosk_draft *draft, bosk_draft_node parent, uint32_t number) {
    bosk_draft_set_number(draft, bosk_draft_add(draft, parent, "Respond"), "number", number);
}

static bosk_blueprint build(bosk_forest *forest, bool polled) {
    static const bosk_param_def number = {.name = "number", .type = BOSK_INTEGER};
    require(forest, bosk_register(forest, &(bosk_type_def){"Respond", .params = &number,
                                                           .param_count = 1, .on_step = respond}));
    bosk_draft *draft = bosk_draft_create(forest);
    bosk_draft_node top = bosk_draft_add(draft, bosk_draft_add_tree(draft, "sentry"),
                                         polled ? "reactive_selector" : "selector");
    for (uint32_t i = 0; i < GUARDS; i++) {
        bosk_draft_node branch = bosk_draft_add(draft, top, polled ? "reactive_sequence" : "guard");
        bosk_draft_set_string(draft, polled ? bosk_draft_add(draft, branch, "condition") : branch,
                              "if", ALARMS[i]);
        if (!polled)
            bosk_draft_set_string(draft, branch, "abort", "both");
        add_response(draft, branch, i + 1);
    }
    add_response(draft, top, GUARDS + 1);
    bosk_blueprint blueprint;
    require(forest, bosk_compile(draft, NULL, &blueprint));
    return blueprint;
}

struct figures run_react(struct job job, bool polled) {
    struct meter meter = {0};
    bosk_forest *forest = metered_forest(&meter);
    bosk_blueprint blueprint = build(forest, polled);
    bosk_key keys[GUARDS];
    for (uint32_t i = 0; i < GUARDS; i++)
        keys[i] = bosk_key_named(forest, ALARMS[i]);
    bosk_tree *trees = zeroed(job.agents, sizeof *trees);
    uint32_t *sums = zeroed(job.agents, sizeof *sums);
    uint8_t *raised = zeroed(job.agents, sizeof *raised);
    const struct meter empty = meter;
    double start = seconds_now();
    for (uint32_t i = 0; i < job.agents; i++)
        require(forest,
                bosk_spawn(forest, blueprint, &(bosk_tree_def){.user = &sums[i]}, &trees[i]));
    struct figures figures = {.spawn_ns = (seconds_now() - start) * 1e9 / job.agents,
                              .bytes_per_agent = (double)(meter.bytes - empty.bytes) / job.agents};
    require(forest, bosk_update(forest, 0));

    const struct meter warm = meter;
    uint64_t random = 1;
    start = seconds_now();
    for (uint32_t frame = 0; frame < job.frames; frame++) {
        for (uint32_t change = 0; change < (job.agents + 99) / 100; change++) {
            random = random * 6364136223846793005U + 1442695040888963407U;
            uint32_t agent = (uint32_t)((random >> 32) * job.agents >> 32);
            uint32_t alarm = (uint32_t)(random >> 24) % GUARDS;
            raised[agent] ^= (uint8_t)(1 << alarm);
            require(forest, bosk_set_boolean(forest, trees[agent], keys[alarm],
                                             raised[agent] >> alarm & 1));
        }
        require(forest, bosk_update(forest, 1.0 / 64));
    }
    figures.ns_per_agent_frame = (seconds_now() - start) * 1e9 / job.agents / job.frames;
    figures.allocations = meter.allocations - warm.allocations;
    for (uint32_t i = 0; i < job.agents; i++)
        figures.checksum += sums[i];
    bosk_forest_destroy(forest);
    free(trees);
    free(sums);
    free(raised);
    return figures;
}

bool bench_react(void) {
    const struct job job = {REACT, 100000, 30};
    double watched[ROUNDS];
    double polled[ROUNDS];
    double ratios[ROUNDS];
    bool sound = true;
    for (int round = 0; round < ROUNDS; round++) {
        struct figures slow = run_react(job, true);
        struct figures fast = run_react(job, false);
        sound &= fast.checksum == slow.checksum && fast.allocations == 0;
        watched[round] = fast.ns_per_agent_frame;
        polled[round] = slow.ns_per_agent_frame;
        ratios[round] = polled[round] / watched[round];
    }
    printf("\nreact, %u agents: guards %.2f, polled %.2f, which is %.0f times as much%s\n",
           job.agents, median(watched, ROUNDS), median(polled, ROUNDS), median(ratios, ROUNDS),
           sound ? "" : "  WRONG");
    return sound;
}
