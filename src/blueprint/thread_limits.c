/* Finds what keeps a blueprint's trees on the calling thread. */
#include "blueprint/blueprint.h"
#include "types/parameter.h"

struct survey {
    const struct blueprint *blueprint;
    const struct node *node;
    uint8_t thread_limits;
    uint8_t explained; /* The limits that `why` is to explain. */
    struct text *why;  /* The cause of the first such limit. */
};

static void add_limit(struct survey *survey, uint8_t kind, const char *cause, const char *name) {
    if (kind & survey->explained && !(survey->thread_limits & survey->explained))
        bosk_append(survey->why, "node %u %s %s %s", survey->node->index,
                    QUOTE(name_of(survey->node)), cause, QUOTE(name));
    survey->thread_limits |= kind;
}

static void note_write(struct survey *survey, const struct slot *slot) {
    if (slot && scope_of(slot->key) == SCOPE_FOREST)
        add_limit(survey, LIMIT_ALWAYS, "writes the shared key", slot->name);
    if (slot && scope_of(slot->key) == SCOPE_BOARD)
        add_limit(survey, LIMIT_WITH_BOARD, "writes, in a tree that has a board, the shared key",
                  slot->name);
}

static void note_assignments(struct survey *survey, const struct bosk_expression *expression) {
    for (uint32_t i = 0; expression->assigns && i < expression->count; i++)
        if (expression->code[i].opcode == CODE_STORE)
            note_write(survey, expression->code[i].slot);
}

static void survey_node(struct survey *survey) {
    const struct node *node = survey->node;
    const bosk_type_def *def = &node->type->def;
    if (!node->facts->is_thread_safe)
        add_limit(survey, LIMIT_ALWAYS,
                  "is not declared thread-safe, or uses what is not; its type is", def->name);
    if (def->pulled || node->facts->pulls)
        add_limit(survey, LIMIT_PULLED,
                  "has pulled hooks, but the workers are not pulled; its type is", def->name);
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
            add_limit(survey, LIMIT_ALWAYS,
                      "learns only at run time which name is in its parameter",
                      def->params[binding->param].name);
    }
}

uint8_t bosk_find_thread_limits(const struct blueprint *blueprint, uint8_t explained,
                                struct text *why) {
    struct survey survey = {blueprint, .explained = explained, .why = why};
    for (uint32_t i = 0; i < blueprint->node_count; i++) {
        survey.node = &blueprint->nodes[i];
        survey_node(&survey);
    }
    survey.node = blueprint->nodes;
    for (const struct slot *slot = blueprint->properties; slot; slot = slot->next) {
        if (!slot->property->def.thread_safe)
            add_limit(&survey, LIMIT_ALWAYS,
                      "reads a property that is not declared thread-safe:", slot->name);
        if (slot->property->def.pulled)
            add_limit(&survey, LIMIT_PULLED,
                      "reads a pulled property, but the workers are not pulled:", slot->name);
    }
    return survey.thread_limits;
}
