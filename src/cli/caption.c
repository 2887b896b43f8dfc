/* Gathers what `bosk show` and `bosk view` say about each node. */
#include "cli/caption.h"

#include "base/values.h"
#include "blueprint/machine.h"
#include "catalog/catalog.h"
#include "compile/outline.h"

#define ARROW "\xE2\x86\x92"

static void spell_route(struct text *route, const struct node *node) {
    const struct machine *machine = node->parent->facts->machine;
    const struct transition *own = &machine->transitions[node->position - machine->state_count];
    const struct node *const *states = node->parent->children;
    if (own->is_from_others)
        bosk_append(route, own->listed_count > 0 ? "any but " : "any");
    for (uint32_t i = 0; i < own->listed_count; i++)
        bosk_append(route, "%s%s", i > 0 ? ", " : "", states[own->listed[i]]->facts->name);
    bosk_append(route, " " ARROW " %s", states[own->to]->facts->name);
}

bool is_in_route(const struct caption *caption, const struct draft_param *param) {
    return caption->route.length > 0 &&
           (strcmp(param->name, "from") == 0 || strcmp(param->name, "except") == 0 ||
            strcmp(param->name, "to") == 0);
}

bool read_caption(const struct run *run, uint32_t node, struct caption *caption) {
    const struct blueprint *blueprint = bosk_find_latest(run->forest, run->blueprint)->blueprint;
    if (node >= blueprint->node_count)
        return false;
    bosk_get_node(run->forest, run->blueprint, node, &caption->node);
    const bosk_type_def *type = caption->node.type;
    bool is_guess = type->data && !run->stand_ins.options->types && type->kind <= BOSK_CONDITION;
    caption->type = spell_as_in_file(type);
    caption->kind = is_guess ? "leaf" : bosk_kind_name(type->kind);
    caption->origin = blueprint->outline[node].origin;
    caption->disabled_type = blueprint->outline[node].origin->disabled_type;
    caption->params = blueprint->outline[node].origin->params;
    caption->route.length = 0;
    if (is_transition(&blueprint->nodes[node]))
        spell_route(&caption->route, &blueprint->nodes[node]);
    return true;
}

void spell_param(struct text *text, const struct draft_param *param) {
    if (is_bound(&param->value))
        bosk_append(text, "{%s}", param->value.string);
    else if (param->value.type == BOSK_STRING && param->value.length == 0)
        bosk_append(text, "\"\"");
    else
        bosk_spell(text, &param->value);
}
