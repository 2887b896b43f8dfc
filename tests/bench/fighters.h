/* The game behind the parts skirmish and enemies. Its checksum shows what work was done. */
#ifndef FIGHTERS_H
#define FIGHTERS_H

#include "bench.h"

#include <stdlib.h>

struct fighter {
    double health;
    double range;   /* The distance to its foe. */
    uint32_t phase; /* Shifts its senses in time, so that fighters do not all act together. */
    uint32_t sum;   /* Of the steps that its actions took, in order. */
    uint32_t looks;
};

struct fight {
    struct fighter *fighters;
    uint32_t count;
    bosk_forest *forest; /* This and the rest are for a fight that runs on Bosk. */
    bosk_tree *trees;
    struct meter meter;
};

static inline bool is_hurt(const struct fighter *fighter) {
    return fighter->health < 20;
}

static inline bool is_near(const struct fighter *fighter, double range) {
    return fighter->range < range;
}

/* Takes one step of an action whose `steps` start at 0, and returns whether the action is done. */
static inline bool take_step(struct fighter *fighter, int *steps, int frames, double power) {
    fighter->sum = fighter->sum * 31 + (uint32_t)power;
    return ++*steps >= frames;
}

/* The game's own work before each update: foes come and go, and wounds heal. Frames count from 1.
 */
static inline void update_senses(struct fighter *fighters, uint32_t count, uint32_t frame) {
    for (struct fighter *fighter = fighters; fighter < fighters + count; fighter++) {
        fighter->range = abs((int)((frame + fighter->phase) & 511) - 256) / 16.0;
        fighter->health = ((frame + 7 * fighter->phase) & 1023) < 96 ? 10 : 100;
    }
}

/* fighters.c */

struct fighter *make_fighters(uint32_t count);
/* Frees the fighters and returns their checksum. */
uint32_t dismiss_fighters(struct fighter *fighters, uint32_t count);

/* How a fight runs on Bosk. */
struct fight_def {
    const char *name; /* The tree's file is trees/NAME.json. */
    /* Sets keys before each update, after the senses have been updated. It may be NULL. */
    void (*write_keys)(const struct fight *fight, uint32_t frame);
    uint32_t squad_size; /* How many trees share each board, or 0 if they have none. */
    bool has_properties; /* The tree reads health and range straight from its fighter. */
};

/* The time includes the game's own work. The allocations are those of the last half of the frames.
 */
struct figures run_fight(const struct fight_def *def, uint32_t agents, uint32_t frames);

/* Sets the keys health and range of every tree. */
void write_senses(const struct fight *fight, uint32_t frame);

/* skirmish_by_hand.c */

struct figures run_skirmish_by_hand(uint32_t agents, uint32_t frames);

#endif
