/* One call of a type's describer. What its fields are for is up to whoever calls it. */
#ifndef BOSK_TYPES_DESCRIBER_H
#define BOSK_TYPES_DESCRIBER_H

#include "base/portable.h"
#include "bosk/state.h"

struct describer_call {
    bosk_state state; /* The state comes first, so that the describer's argument leads back here. */
    void (*take_field)(struct describer_call *call, uint32_t type, void *field);
    void (*take_child_fields)(struct describer_call *call, uint32_t type, void *array,
                              const void *fresh);
};

static inline size_t size_of_field(uint32_t type) {
    if (type <= BOSK_FIELD_8)
        return 1;
    return type == BOSK_FIELD_32 || type == BOSK_FIELD_FLOAT || type == BOSK_FIELD_CHILD ? 4 : 8;
}

#endif
