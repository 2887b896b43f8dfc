/* Reads properties for the calls that take a key. */
#include "blackboard/agent.h"

#include "base/values.h"
#include "log/log.h"

bosk_status bosk_get_from_agent(bosk_forest *forest, const struct tree *tree,
                                const struct slot *slot, bosk_value *value) {
    struct text problem = {0};
    if (slot->property->def.pulled)
        bosk_append(&problem, "%s is a property, so read it from the agent", QUOTE(slot->name));
    else if (bosk_read_property(&(struct agent_view){tree->user, tree}, slot->property, value,
                                &problem))
        return BOSK_OK;
    return bosk_fail(&forest->environment, BOSK_NOT_SET, "%s", problem.bytes);
}

static bool watches(const struct node *node, const struct slot *slot) {
    const bosk_type_def *def = &node->type->def;
    for (uint32_t i = 0; i < def->param_count; i++)
        if (def->params[i].flags & BOSK_WATCHED && node->constants[i].type == BOSK_KEY &&
            node->constants[i].key == slot->key)
            return true;
    return false;
}

const bosk_value *bosk_read_from_agent(struct executor *executor, const struct slot *slot) {
    static const bosk_value nothing;
    struct evaluation *evaluation = &executor->evaluation;
    const struct node *node = called_node(executor);
    executor->pending |= PENDING_HOOK; /* Shortcuts do not free scratch memory. */
    if (is_traversing(executor) && watches(node, slot))
        executor->wake = 0; /* Nothing would wake the node for a change. */
    bosk_value *value = bosk_arena_take(&evaluation->scratch, sizeof *value);
    evaluation->problem.length = 0;
    if (value &&
        bosk_read_property(view_agent_of(executor, executor->tree), slot->property, value,
                           &evaluation->problem) &&
        (!has_payload(value) || bosk_keep_value(&evaluation->scratch, value)))
        return value;
    REPORT_FAULT(executor, node, "%s",
                 evaluation->problem.length ? evaluation->problem.bytes : "out of memory");
    return &nothing;
}
