/* The steps that belong to no blueprint. */
#include "blueprint/step.h"

#define DEAD_END \
    { .links = {.rank = UINT32_MAX}, .c_rank = UINT32_MAX, .position = UINT32_MAX }

const struct step bosk_dead_ends[] = {DEAD_END, DEAD_END, DEAD_END};
