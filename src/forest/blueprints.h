/* Compiles blueprints and their variants into a forest's catalog. */
#ifndef BOSK_FOREST_BLUEPRINTS_H
#define BOSK_FOREST_BLUEPRINTS_H

#include "blueprint/blueprint.h"

/* Does what bosk_compile() does, but leaves the forest's board as it is. */
bosk_status bosk_compile_quietly(bosk_draft *draft, const char *name, bosk_blueprint *blueprint);
/* Finds or compiles what `from` would be with one override changed. */
bosk_status bosk_need_variant(bosk_forest *forest, const struct blueprint *from,
                              struct override change, bosk_blueprint *handle);
/* Finds or compiles the variant with these overrides, whose slots all differ. With no override,
 * that is the base. */
bosk_status bosk_variant_with(bosk_forest *forest, const struct blueprint *base,
                              const struct override *overrides, uint32_t count,
                              bosk_blueprint *handle);
/* Compiles a variant again, from the latest versions of its base and its overrides. */
bosk_status bosk_renew_variant(bosk_forest *forest, const struct blueprint *variant,
                               bosk_blueprint *handle);

#endif
