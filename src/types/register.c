/* The host's side of the type registry. */
#include "bosk/targeting.h"
#include "types/registry.h"

static bosk_answer call_predicate(bosk_context *context) {
    const struct registry *registry = environment_of(context->forest)->registry;
    return registry->types.items[context->call->type]->predicate(context);
}

static bosk_status add(bosk_forest *forest, const bosk_type_def *def, bosk_predicate *predicate) {
    struct environment *environment = environment_of(forest);
    if (bosk_refuse_on_worker(environment, "register a type"))
        return BOSK_BUSY;
    if (def && !predicate && (def->on_test == call_predicate || def->on_step == call_predicate))
        return bosk_fail(environment, BOSK_BAD_ARGUMENT,
                         "type %s: it needs a predicate, given to bosk_register_with_predicate()",
                         QUOTE(def->name ? def->name : ""));
    const bosk_status status = bosk_add_type(environment->registry, def, NULL);
    if (status == BOSK_OK)
        environment->registry->types.items[environment->registry->types.count - 1]->predicate =
            predicate;
    return status;
}

bosk_status bosk_register(bosk_forest *forest, const bosk_type_def *def) {
    return add(forest, def, NULL);
}

bosk_status bosk_register_with_predicate(bosk_forest *forest, const bosk_type_def *def,
                                         bosk_predicate *predicate) {
    bosk_type_def whole = def ? *def : (bosk_type_def){0};
    *(whole.kind == BOSK_ACTION ? &whole.on_step : &whole.on_test) = call_predicate;
    return add(forest, &whole, predicate);
}

bosk_status bosk_register_predicate(bosk_forest *forest, const char *name,
                                    bosk_predicate *predicate) {
    return bosk_register_with_predicate(forest, &(bosk_type_def){name, .kind = BOSK_CONDITION},
                                        predicate);
}

bosk_status bosk_register_action(bosk_forest *forest, const char *name,
                                 bosk_deciding_hook *on_step) {
    const bosk_type_def def = {.name = name, .kind = BOSK_ACTION, .on_step = on_step};
    return bosk_register(forest, &def);
}

bosk_status bosk_register_condition(bosk_forest *forest, const char *name,
                                    bosk_deciding_hook *on_test) {
    const bosk_type_def def = {.name = name, .kind = BOSK_CONDITION, .on_test = on_test};
    return bosk_register(forest, &def);
}

bosk_status bosk_register_source(bosk_forest *forest, const char *name, bosk_deciding_hook *list) {
    return bosk_register(forest,
                         &(bosk_type_def){.name = name, .kind = BOSK_SOURCE, .on_step = list});
}

bosk_status bosk_register_strategy(bosk_forest *forest, const char *name,
                                   bosk_deciding_hook *accepts) {
    return bosk_register(forest,
                         &(bosk_type_def){.name = name, .kind = BOSK_STRATEGY, .on_test = accepts});
}

bosk_status bosk_register_scorer(bosk_forest *forest, const char *name,
                                 bosk_deciding_hook *measure) {
    return bosk_register(forest,
                         &(bosk_type_def){.name = name, .kind = BOSK_SCORER, .on_step = measure});
}

uint32_t bosk_find_type(const bosk_forest *forest, const char *name) {
    return bosk_names_find(&environment_of(forest)->registry->by_name, name);
}

const bosk_type_def *bosk_get_type(const bosk_forest *forest, uint32_t index) {
    return index < environment_of(forest)->registry->types.count
               ? &environment_of(forest)->registry->types.items[index]->def
               : NULL;
}

bool bosk_is_host_type(const bosk_forest *forest, uint32_t index) {
    return index >= environment_of(forest)->registry->built_in_count &&
           index < environment_of(forest)->registry->types.count;
}

void bosk_set_traits(bosk_forest *forest, const char *name, struct traits traits) {
    environment_of(forest)->registry->types.items[bosk_find_type(forest, name)]->traits = traits;
}
