/* Seeded dice for tests. */
#ifndef DICE_H
#define DICE_H

#include "base/number.h"

/* Returns a number from a seeded generator, from 0 up to but not including `sides`. */
static inline uint32_t roll(uint64_t *random, uint32_t sides) {
    return (uint32_t)(next_random(random) % sides);
}

#endif
