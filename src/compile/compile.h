/* Turns a draft into a blueprint. The compiler never touches a live tree. */
#ifndef BOSK_COMPILE_COMPILE_H
#define BOSK_COMPILE_COMPILE_H

#include "blueprint/blueprint.h"

/* The functions that steps call besides their types' hooks. */
struct step_functions {
    /* What a parent does in place of each deciding hook that it lacks. */
    bosk_deciding_hook *defaults[BOSK_ON_SUSPEND + 1];
    /* Gives the function that does all that a step needs, and calls its C hook. */
    bosk_deciding_hook *(*shortcut_for)(const struct step *step);
};

/* What the compiler borrows from the forest that a blueprint is for. */
struct compile_target {
    bosk_forest *forest; /* The forest, whose environment has the node types. */
    struct key_names *key_names;
    struct store *forest_keys; /* The forest's board, in which the compiler only reserves memory. */
    const struct step_functions *functions;
    const bosk_value *bound_params; /* Where hooks find parameters that come from keys. */
};

/* Compiles the tree of this name, or with NULL the main one. The caller owns the blueprint. */
bosk_status bosk_compile_draft(struct compile_target target, bosk_draft *draft, const char *name,
                               struct blueprint **blueprint);

/* Compiles each of a draft's trees for its findings alone. */
bosk_status bosk_check_draft(struct compile_target target, bosk_draft *draft);

/* Compiles what `from` would be with one override changed, from the latest versions of its base
 * and its overrides. */
bosk_status bosk_compile_variant(struct compile_target target, const struct blueprint *from,
                                 struct override change, struct blueprint **blueprint);

/* Returns what one override adds to a variant's signature. */
uint64_t bosk_sign_override(const char *slot, const struct blueprint *replacement);

#endif
