/* Gathers what `bosk show` and `bosk view` say about each node. */
#include "cli/caption.h"

#include "base/values.h"
#include "catalog/catalog.h"
#include "compile/outline.h"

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
