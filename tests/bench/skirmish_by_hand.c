/* The skirmish as a state machine. Like any tree runtime, it calls its leaves through pointers. */
#include "fighters.h"

static void look(struct fighter *fighter) {
    fighter->looks++;
}

/* The table can be changed from other files, so the compiler cannot inline the leaves. */
struct {
    bool (*is_hurt)(const struct fighter *fighter);
    bool (*is_near)(const struct fighter *fighter, double range);
    bool (*act)(struct fighter *fighter, int *steps, int frames, double power);
    void (*look)(struct fighter *fighter);
} skirmish_leaves = {is_hurt, is_near, take_step, look};

enum plan {
    NO_PLAN,
    FLEE,
    STRIKE,
    CHASE,
    PATROL
};

struct progress {
    enum plan plan;
    int steps;         /* How many steps the plan's action has taken. */
    uint32_t deadline; /* The frame in which the plan's wait or timeout ends, or 0. */
};

static enum plan choose_plan(const struct fighter *fighter) {
    if (skirmish_leaves.is_hurt(fighter))
        return FLEE;
    if (skirmish_leaves.is_near(fighter, 3))
        return STRIKE;
    return skirmish_leaves.is_near(fighter, 9) ? CHASE : PATROL;
}

/* Returns whether the plan has ended. */
static bool follow_plan(struct fighter *fighter, struct progress *progress, uint32_t frame) {
    if (progress->plan == FLEE)
        return skirmish_leaves.act(fighter, &progress->steps, 40, 8);
    if (progress->plan == CHASE)
        return frame >= progress->deadline ||
               skirmish_leaves.act(fighter, &progress->steps, 100, 6);
    if (progress->deadline > 0)
        return frame >= progress->deadline;
    if (progress->plan == STRIKE) {
        if (skirmish_leaves.act(fighter, &progress->steps, 8, 1))
            progress->deadline = frame + 16;
    } else if (skirmish_leaves.act(fighter, &progress->steps, 60, 4)) {
        progress->deadline = frame + 32;
    }
    return false;
}

static void take_turn(struct fighter *fighter, struct progress *progress, uint32_t frame) {
    const enum plan plan = choose_plan(fighter);
    if (plan != progress->plan)
        *progress = (struct progress){plan, 0, plan == CHASE ? frame + 64 : 0};
    if (follow_plan(fighter, progress, frame))
        progress->plan = NO_PLAN;
    else
        skirmish_leaves.look(fighter);
}

struct figures run_skirmish_by_hand(uint32_t agents, uint32_t frames) {
    struct fighter *fighters = make_fighters(agents);
    struct progress *progress = zeroed(agents, sizeof *progress);
    const double start = seconds_now();
    for (uint32_t frame = 1; frame <= frames; frame++) {
        update_senses(fighters, agents, frame);
        for (uint32_t i = 0; i < agents; i++)
            take_turn(&fighters[i], &progress[i], frame);
    }
    struct figures figures = {nanoseconds_since(start) / agents / frames};
    free(progress);
    figures.checksum = dismiss_fighters(fighters, agents);
    return figures;
}
