/* Registers the built-in types that have hooks. */
#include "nodes/built_in.h"

static const bosk_type_def *const GENERAL[] = {
    bosk_memory_types,  bosk_branching_types, bosk_ranked_types,
    bosk_utility_types, bosk_parallel_types,  bosk_loop_types,
    bosk_gate_types,    bosk_claim_types,     bosk_timed_types,
    bosk_key_types,     bosk_signal_types,    bosk_target_types,
    bosk_best_types,    bosk_finally_types,   NULL};

static const bosk_type_def *const FOR_IMPORTERS[] = {bosk_yielding_types,
                                                     bosk_reactive_branching_types,
                                                     bosk_restarting_parallel_types,
                                                     bosk_quorum_types,
                                                     bosk_reactive_loop_types,
                                                     bosk_subplan_types,
                                                     bosk_scripted_types,
                                                     bosk_throttle_types,
                                                     bosk_was_written_types,
                                                     NULL};

static bosk_status register_all(bosk_forest *forest, const bosk_type_def *const *lists,
                                uint32_t flags) {
    for (; *lists; lists++) {
        for (const bosk_type_def *def = *lists; def->name; def++) {
            bosk_type_def flagged = *def;
            flagged.flags |= flags;
            bosk_status status = bosk_register(forest, &flagged);
            if (status != BOSK_OK)
                return status;
        }
    }
    return BOSK_OK;
}

static const struct {
    const char *type;
    struct traits traits;
} TRAITS[] = {
    {"condition", {.tests_expression = true}},
    {"script", {.runs_expression = true}},
    {"claim", {.rejoin = bosk_rejoin_claim}},
    {"parallel", {bosk_parallel_steadiness}},
    {"service", {bosk_service_steadiness, .time_since_work = bosk_time_since_service}},
    {"cooldown", {.is_cooldown = true, .can_be_reset = true}},
    {"limit", {.can_be_reset = true}},
    {"once", {.can_be_reset = true}},
    {"reset_node", {.names_node = true}},
    {"random_selector", {.can_go_back = true, .rank_of = bosk_rank_of_child}},
    {"weighted_selector", {.can_go_back = true, .rank_of = bosk_rank_of_child}},
    {"utility_selector", {.can_go_back = true, .rank_of = bosk_rank_of_child}},
    {"reactive_utility", {bosk_utility_steadiness, .polls_instead = bosk_utility_polls}},
    {"find_best", {.has_criteria = true}},
    {"filter_by", {.criterion = CRITERION_FILTER}},
    {"score_by", {.criterion = CRITERION_SCORE}},
    {"yielding_selector", {.can_go_back = true, .goes_back = bosk_yielding_goes_back}},
    {"finally", {bosk_finally_steadiness, .cleans_up = true}},
    {"timeout", {bosk_timeout_steadiness}},
    {"quorum", {bosk_quorum_steadiness}},
    {"reactive_repeat", {bosk_reactive_loop_steadiness}},
    {"reactive_retry", {bosk_reactive_loop_steadiness}},
    {"restarting_parallel", {bosk_restarting_parallel_steadiness}},
};

/* Every built-in type is thread-safe, because its hooks touch nothing but their context. */
bosk_status bosk_register_built_in(bosk_forest *forest) {
    bosk_status status = register_all(forest, GENERAL, BOSK_THREAD_SAFE);
    if (status == BOSK_OK)
        status = register_all(forest, FOR_IMPORTERS, BOSK_THREAD_SAFE | BOSK_FOR_IMPORTERS);
    for (size_t i = 0; status == BOSK_OK && i < sizeof TRAITS / sizeof TRAITS[0]; i++)
        bosk_set_traits(forest, TRAITS[i].type, TRAITS[i].traits);
    return status;
}
