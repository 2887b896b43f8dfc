#include "nodes/built_in.h"

bosk_status bosk_register_built_in(bosk_forest *forest) {
    const bosk_type_def *const lists[] = {
        bosk_yielding_types, bosk_branching_types, bosk_lottery_types, bosk_parallel_types,
        bosk_quorum_types,   bosk_loop_types,      bosk_gate_types,    bosk_claim_types,
        bosk_scripted_types, bosk_timed_types,     bosk_key_types,     bosk_signal_types,
        bosk_target_types};
    for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++) {
        for (const bosk_type_def *def = lists[i]; def->name; def++) {
            bosk_type_def safe = *def;
            safe.flags |= BOSK_THREAD_SAFE; /* They touch nothing but their context. */
            bosk_status status = bosk_register(forest, &safe);
            if (status != BOSK_OK)
                return status;
        }
    }
    bosk_set_traits(forest, "condition", (struct traits){.tests_expression = true});
    bosk_set_traits(forest, "parallel", (struct traits){bosk_parallel_steadiness});
    bosk_set_traits(forest, "service", (struct traits){bosk_service_steadiness});
    bosk_set_traits(forest, "timeout", (struct traits){bosk_timeout_steadiness});
    return BOSK_OK;
}
