/* Lets a binding check that it was built for this library. */
#include "base/portable.h"
#include "bosk/account.h"
#include "bosk/findings.h"
#include "bosk/forest.h"
#include "bosk/pacing.h"
#include "bosk/properties.h"
#include "bosk/pull.h"
#include "bosk/snapshot.h"
#include "bosk/subtrees.h"
#include "bosk/targeting.h"
#include "bosk/threads.h"
#include "bosk/trace.h"

uint32_t bosk_abi_version(void) {
    return BOSK_ABI_VERSION;
}

#define STRUCT(name) \
    { #name, sizeof(name) }

uint32_t bosk_abi_size(const char *name) {
    static const struct {
        const char *name;
        uint32_t size;
    } structs[] = {
        STRUCT(bosk_allocator),
        STRUCT(bosk_batch),
        STRUCT(bosk_blueprint_info),
        STRUCT(bosk_call),
        STRUCT(bosk_check),
        STRUCT(bosk_context),
        STRUCT(bosk_draft_node_info),
        STRUCT(bosk_forest_def),
        STRUCT(bosk_forest_info),
        STRUCT(bosk_identity),
        STRUCT(bosk_message),
        STRUCT(bosk_node_info),
        STRUCT(bosk_node_state),
        STRUCT(bosk_param_def),
        STRUCT(bosk_request),
        STRUCT(bosk_ticket),
        STRUCT(bosk_tree_def),
        STRUCT(bosk_tree_info),
        STRUCT(bosk_type_def),
        STRUCT(bosk_value),
        STRUCT(bosk_key_def),
        STRUCT(bosk_signal_def),
        STRUCT(bosk_finding),
        STRUCT(bosk_query),
        STRUCT(bosk_candidate),
        STRUCT(bosk_candidates),
        STRUCT(bosk_search_def),
        STRUCT(bosk_wanted),
        STRUCT(bosk_state),
        STRUCT(bosk_snapshot),
        STRUCT(bosk_saved_tree),
        STRUCT(bosk_saved_blueprint),
        STRUCT(bosk_saved_handle),
        STRUCT(bosk_saved_node),
        STRUCT(bosk_host_record),
        STRUCT(bosk_loss),
        STRUCT(bosk_pace),
        STRUCT(bosk_budget),
        STRUCT(bosk_workers_def),
        STRUCT(bosk_trace_def),
        STRUCT(bosk_hit),
        STRUCT(bosk_node_profile),
        STRUCT(bosk_links),
        STRUCT(bosk_span),
        STRUCT(bosk_key_address),
        STRUCT(bosk_assignment),
        STRUCT(bosk_property_def),
        STRUCT(bosk_comparison),
        STRUCT(bosk_reading),
    };
    for (size_t i = 0; i < COUNT_OF(structs); i++)
        if (strcmp(structs[i].name, name) == 0)
            return structs[i].size;
    return 0;
}
