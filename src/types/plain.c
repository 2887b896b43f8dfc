/* The built-in types that the compiler turns into jumps. */
#include "types/registry.h"

static const struct plain_type {
    const char *name;
    bosk_kind kind;
    struct plain_flow plain;
    const char *description;
} PLAIN_TYPES[] = {
    {"sequence",
     BOSK_COMPOSITE,
     {FLOW_CHAIN, .carries_on = BOSK_SUCCESS},
     "Runs its children in order until one fails."},
    {"selector",
     BOSK_COMPOSITE,
     {FLOW_CHAIN, .carries_on = BOSK_FAILURE},
     "Runs its children in order until one succeeds."},
    {"inverter",
     BOSK_DECORATOR,
     {FLOW_MAP, .gives = {BOSK_SUCCESS, BOSK_FAILURE}},
     "Swaps its child's success and failure."},
    {"succeed", BOSK_CONDITION, {FLOW_CONSTANT, .gives = {BOSK_SUCCESS}}, "Succeeds at once."},
    {"fail", BOSK_CONDITION, {FLOW_CONSTANT, .gives = {BOSK_FAILURE}}, "Fails at once."},
};

bosk_status bosk_add_plain_types(struct registry *registry) {
    const bosk_type_def root = {.name = "root",
                                .description = "The root of a tree that names no other.",
                                .kind = BOSK_ROOT};
    bosk_status status = bosk_add_type(registry, &root, NULL);
    for (size_t i = 0; i < COUNT_OF(PLAIN_TYPES) && status == BOSK_OK; i++) {
        const struct plain_type *type = &PLAIN_TYPES[i];
        const bosk_type_def def = {
            .name = type->name, .description = type->description, .kind = type->kind};
        status = bosk_add_type(registry, &def, &type->plain);
    }
    return status;
}
