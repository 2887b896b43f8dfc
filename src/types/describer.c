/* The functions that a describer calls for its fields. */
#include "types/describer.h"

#include "base/hash.h"
#include "types/traits.h"

void bosk_field(bosk_state *state, uint32_t type, void *field) {
    struct describer_call *call = (struct describer_call *)state;
    call->take_field(call, type, field);
}

void bosk_child_fields(bosk_state *state, uint32_t type, void *array, const void *fresh) {
    struct describer_call *call = (struct describer_call *)state;
    call->take_child_fields(call, type, array, fresh);
}

void bosk_describe_bytes(bosk_state *state) {
    const uint32_t type = state->size % 4 == 0 ? BOSK_FIELD_32 : BOSK_FIELD_8;
    for (size_t offset = 0; offset < state->size; offset += size_of_field(type))
        bosk_field(state, type, (char *)state->data + offset);
}

uint64_t bosk_hash_value(const bosk_value *value) {
    return bosk_mix_value(0, value);
}
