/* The game that both sides of the benchmark play. Its checksum shows that they did the same work.
 */
#ifndef GAME_H
#define GAME_H

#include "bench.h"

#include <stdlib.h>

enum {
    FALLBACK_BRANCH = 16,
    FOLLOW_UP = 17,
    FRAMES_PER_SECOND = 64
};

struct agent {
    uint32_t mood; /* A xorshift generator, whose bits are the answers to tests. */
    uint32_t frames_left;
    uint32_t sum;
};

static inline bool agent_test(const struct agent *agent, uint32_t bit) {
    return agent->mood >> bit & 1;
}

/* Returns whether the action is done. A lasting one takes 10 to 41 frames. */
static inline bool agent_act(struct agent *agent, uint32_t action, bool lasting) {
    if (lasting) {
        if (agent->frames_left == 0)
            agent->frames_left = 10 + (agent->mood >> 27);
        if (--agent->frames_left > 0)
            return false;
    }
    agent->sum = agent->sum * 31 + action;
    agent->mood ^= agent->mood << 13;
    agent->mood ^= agent->mood >> 17;
    agent->mood ^= agent->mood << 5;
    return true;
}

static inline uint32_t frames_to_wait(uint32_t branch) {
    return 64 + 16 * branch;
}

static inline struct agent *make_agents(uint32_t count) {
    struct agent *agents = zeroed(count, sizeof *agents);
    for (uint32_t i = 0; i < count; i++)
        agents[i].mood = (i + 1) * 2654435761U;
    return agents;
}

/* Frees the agents and returns their checksum. */
static inline uint32_t dismiss_agents(struct agent *agents, uint32_t count) {
    uint32_t checksum = 0;
    for (uint32_t i = 0; i < count; i++)
        checksum += agents[i].sum;
    free(agents);
    return checksum;
}

#endif
