/* Finds what ties a blueprint's trees to the calling thread. */
#include "runtime/crew.h"
#include "types/parameter.h"

struct survey {
    const struct blueprint *blueprint;
    const struct node *node;
    uint8_t ties;
    uint8_t explained; /* The ties that `why` is for. */
    struct text *why;  /* Gets the first of them. */
};

static void tie(struct survey *survey, uint8_t kind, const char *cause, const char *name) {
    if (kind & survey->explained && !(survey->ties & survey->explained))
        bosk_append(survey->why, "node %u %s %s %s", survey->node->index,
                    QUOTE(name_of(survey->node)), cause, QUOTE(name));
    survey->ties |= kind;
}

static void note_write(struct survey *survey, const struct slot *slot) {
    if (slot && scope_of(slot->key) == SCOPE_FOREST)
        tie(survey, TIE_ALWAYS, "writes the shared key", slot->name);
    if (slot && scope_of(slot->key) == SCOPE_BOARD)
        tie(survey, TIE_BOARD, "writes, in a tree that has a board, the shared key", slot->name);
}

static void note_assignments(struct survey *survey, const struct bosk_expression *expression) {
    for (uint32_t i = 0; expression->assigns && i < expression->count; i++)
        if (expression->code[i].opcode == CODE_STORE)
            note_write(survey, expression->code[i].slot);
}

static void survey_node(struct survey *survey) {
    const struct node *node = survey->node;
    const bosk_type_def *def = &node->type->def;
    if (!node->is_thread_safe)
        tie(survey, TIE_ALWAYS, "is not declared thread-safe, or uses what is not; its type is",
            def->name);
    if (def->pulled || node->pulls)
        tie(survey, TIE_PULLED, "has pulled hooks, but the workers are not pulled; its type is",
            def->name);
    for (uint32_t i = 0; i < def->param_count; i++) {
        const bosk_value *constant = &node->constants[i];
        if (constant->type == BOSK_EXPRESSION)
            note_assignments(survey, constant->expression);
        else if (constant->type == BOSK_KEY && def->params[i].flags & BOSK_OUTPUT)
            note_write(survey, bosk_map_find(&survey->blueprint->keys, constant->key));
    }
    for (const struct binding *binding = node->bindings; binding; binding = binding->next) {
        note_write(survey, binding->slot);
        if (!binding->slot && is_text_param(&def->params[binding->param]))
            tie(survey, TIE_ALWAYS, "learns only at run time which name is in its parameter",
                def->params[binding->param].name);
    }
}

static uint8_t survey_all(struct survey survey) {
    for (uint32_t i = 0; i < survey.blueprint->node_count; i++) {
        survey.node = &survey.blueprint->nodes[i];
        survey_node(&survey);
    }
    return survey.ties;
}

uint8_t bosk_find_ties(const struct blueprint *blueprint) {
    return survey_all((struct survey){blueprint});
}

const char *bosk_why_not_threaded(bosk_forest *forest, bosk_blueprint blueprint) {
    const struct nursery *nursery = bosk_find_nursery(forest, blueprint);
    if (!nursery)
        return NULL;
    const struct crew *crew = home_of(forest)->crew;
    struct text *why = &forest->environment.error;
    *why = (struct text){0};
    survey_all((struct survey){nursery->blueprint, .why = why, .explained = binding_ties(crew)});
    return why->bytes;
}
