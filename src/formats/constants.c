/* The names that the host defines for other tools' files. */
#include "base/parse.h"
#include "base/values.h"
#include "bosk/import.h"
#include "formats/importer.h"

static void destroy(struct owned_object *owned) {
    struct constants *constants = (struct constants *)owned;
    struct environment *environment = constants->arena.environment;
    bosk_disown(owned);
    bosk_names_free(environment, &constants->by_name);
    bosk_release(environment, constants->values.items);
    bosk_arena_free(&constants->arena);
    bosk_release(environment, constants);
}

static struct constants *need_constants(struct environment *environment) {
    if (environment->constants)
        return environment->constants;
    struct constants *constants = bosk_allocate(environment, sizeof *constants);
    if (!constants)
        return NULL;
    constants->owned.destroy = destroy;
    constants->arena.environment = environment;
    bosk_own(environment, &constants->owned);
    return environment->constants = constants;
}

bosk_status bosk_define(bosk_forest *forest, const char *name, const bosk_value *value) {
    struct environment *environment = environment_of(forest);
    if (bosk_refuse_on_worker(environment, "define a constant"))
        return BOSK_BUSY;
    if (!name || !*name || bosk_value_problem(value) || value->type == BOSK_NULL ||
        value->type > BOSK_STRING)
        return bosk_fail(
            environment, BOSK_BAD_ARGUMENT,
            "a constant needs a name, and a boolean, an integer, a number or a string");
    struct constants *constants = need_constants(environment);
    const char *copy = constants ? bosk_arena_string(&constants->arena, name) : NULL;
    bosk_value kept = *value;
    if (!copy || !bosk_keep_value(&constants->arena, &kept) ||
        !RESERVE(environment, constants->values, constants->values.count + 1) ||
        !bosk_names_put(environment, &constants->by_name, copy, constants->values.count))
        return BOSK_OUT_OF_MEMORY;
    constants->values.items[constants->values.count++] = kept;
    return BOSK_OK;
}

const bosk_value *bosk_find_constant(const struct importer *importer, const char *name,
                                     size_t length) {
    return bosk_constant_named(importer->draft->arena.environment, name, length);
}
