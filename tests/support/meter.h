/* A forest that counts the bytes it holds. */
#ifndef METER_H
#define METER_H

#include "bosk/bosk.h"

#include <stddef.h>

struct meter {
    size_t bytes, allocations;
};

bosk_forest *metered_forest(struct meter *meter);

#endif
