/* Takes the values of pulled properties from the host. They are kept for one tree at a time. */
#include "base/values.h"
#include "executor/handle.h"
#include "vm/bindings.h"

/* Returns the tree of the request that the host is serving, or NULL. */
static const struct tree *served_tree(bosk_forest *forest) {
    catch_up(forest);
    return forest->batch.count > 0 ? forest->executor.tree : NULL;
}

uint32_t bosk_wanted_properties(bosk_forest *forest, const uint32_t **indices) {
    const struct tree *tree = served_tree(forest);
    *indices = tree ? tree->blueprint->pulled_properties : NULL;
    return tree ? tree->blueprint->pulled_property_count : 0;
}

static bool make_room(struct environment *environment, struct agent_view *view) {
    const uint32_t count = environment->registry->properties.list.count;
    if (view->given.count < count && !RESERVE(environment, view->given, count))
        return false;
    while (view->given.count < count)
        view->given.items[view->given.count++] = (struct given_value){0};
    return true;
}

static void keep(struct environment *environment, struct given_value *given,
                 const bosk_reading *reading) {
    const bosk_value_type type = reading->value.type;
    if (LIKELY(!reading->problem && (type == BOSK_NUMBER || type == BOSK_INTEGER))) {
        given->is_problem = false;
        given->cell.value.type = type;
        given->cell.value.length = 0;
        given->cell.value.integer = reading->value.integer;
        return;
    }
    const char *problem = reading->problem ? reading->problem : bosk_value_problem(&reading->value);
    const bosk_value value = problem ? bosk_string(problem) : reading->value;
    given->is_problem = problem != NULL;
    if (bosk_fill_cell(environment, &given->cell, &value))
        return;
    given->is_problem = true;
    renew_cell(&given->cell, bosk_string("out of memory"));
}

bosk_status bosk_give_properties(bosk_forest *forest, const bosk_reading *readings) {
    struct executor *executor = &forest->executor;
    struct agent_view *view = &executor->evaluation.view;
    const struct tree *tree = served_tree(forest);
    if (!tree)
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT, "no request is pending");
    view->given_to = NULL;
    if (!make_room(&forest->environment, view))
        return BOSK_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < tree->blueprint->pulled_property_count; i++)
        keep(&forest->environment, &view->given.items[tree->blueprint->pulled_properties[i]],
             &readings[i]);
    view->given_to = tree;
    /* A notice can come between turns, when its parameters were bound without these values. */
    const struct step *notice = &executor->notice_step;
    if (executor->context.call == &notice->call && notice->call.params == executor->bound_params)
        bosk_bind(executor, notice);
    return BOSK_OK;
}
