#include "cli/caption.h"

#include "base/values.h"
#include "compile/compiler.h"

bosk_status compile_for_picture(struct cast *cast, bosk_blueprint *blueprint) {
    bosk_draft *draft;
    bosk_status status = read_draft(cast, cast->options->files[0], &draft);
    if (status == BOSK_OK)
        status = cast_stand_ins(cast, draft);
    if (status == BOSK_OK)
        status = bosk_compile(draft, cast->options->tree, blueprint);
    if (status == BOSK_OK)
        print_remarks(draft);
    return status;
}

bool read_caption(const struct cast *cast, bosk_blueprint blueprint, uint32_t node,
                  struct caption *caption) {
    if (bosk_get_node(cast->forest, blueprint, node, &caption->node) != BOSK_OK)
        return false;
    const bosk_type_def *type = caption->node.type;
    const struct stand_in *stand_in = type->data;
    const struct source *source =
        bosk_find_nursery(cast->forest, blueprint)->blueprint->outline[node].source;
    bool is_guess = stand_in && !cast->options->types && type->kind <= BOSK_CONDITION;
    caption->type = stand_in ? stand_in->type : type->name;
    caption->kind = is_guess ? "leaf" : bosk_kind_name(type->kind);
    caption->params = source->params;
    caption->source = source;
    caption->is_built_in = !stand_in;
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
