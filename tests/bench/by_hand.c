/* The limit: the benchmark's tree written out as a state machine. It calls the game through
 * function pointers, as any library must, and has nothing else around it. */
#include "game.h"

static bool lasting;

static bool test(struct agent *agent, uint32_t bit) {
    return agent_test(agent, bit);
}

static bool act(struct agent *agent, uint32_t action) {
    return agent_act(agent, action, lasting);
}

/* Not static, so that the compiler cannot call past them. */
bool (*test_by_hand)(struct agent *agent, uint32_t bit) = test;
bool (*act_by_hand)(struct agent *agent, uint32_t action) = act;

enum phase {
    CHOOSING,
    ACTING,
    FOLLOWING_UP,
    WAITING
};

struct mind {
    uint8_t phase, branch;
    uint32_t wake;
};

static uint8_t choose(struct agent *agent) {
    for (uint32_t group = 0; group < 4; group++) {
        if (!test_by_hand(agent, group))
            continue;
        for (uint32_t option = 0; option < 4; option++)
            if (test_by_hand(agent, 4 + option) && test_by_hand(agent, 8 + option))
                return (uint8_t)(4 * group + option);
    }
    return FALLBACK_BRANCH;
}

static void think(struct agent *agent, struct mind *mind, uint32_t frame, bool waits) {
    if (mind->phase == WAITING) {
        if (frame >= mind->wake)
            mind->phase = CHOOSING;
        return;
    }
    if (mind->phase == CHOOSING) {
        mind->branch = choose(agent);
        mind->phase = ACTING;
    }
    if (mind->phase == ACTING) {
        if (!act_by_hand(agent, mind->branch))
            return;
        mind->phase = waits ? WAITING : FOLLOWING_UP;
        mind->wake = frame + frames_to_wait(mind->branch);
    }
    if (mind->phase == FOLLOWING_UP && act_by_hand(agent, FOLLOW_UP))
        mind->phase = CHOOSING;
}

struct figures run_by_hand(struct job job) {
    lasting = job.workload == ACT;
    struct agent *agents = make_agents(job.agents);
    struct mind *minds = zeroed(job.agents, sizeof *minds);
    double start = seconds_now();
    for (uint32_t frame = 1; frame <= job.frames; frame++)
        for (uint32_t i = 0; i < job.agents; i++)
            think(&agents[i], &minds[i], frame, job.workload == IDLE);
    double elapsed = seconds_now() - start;
    free(minds);
    return (struct figures){.ns_per_agent_frame = elapsed * 1e9 / job.agents / job.frames,
                            .bytes_per_agent = sizeof *minds,
                            .checksum = dismiss_agents(agents, job.agents)};
}
