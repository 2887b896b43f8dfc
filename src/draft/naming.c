/* Goes through the names in parameters and in the text of expressions. */
#include "draft/naming.h"

#include "expr/scanner.h"
#include "types/parameter.h"

struct visit {
    name_visitor *visitor;
    void *user;
    struct naming naming;
};

static bool visit_whole(struct visit *visit, enum declared_kind kind) {
    const bosk_value *text = &visit->naming.param->value;
    visit->naming.name = text->string;
    visit->naming.kind = kind;
    visit->naming.start = 0;
    visit->naming.length = text->length;
    return visit->visitor(visit->user, &visit->naming);
}

static NOINLINE bool visit_expression(struct visit *visit) {
    const bosk_value *text = &visit->naming.param->value;
    char name[BOSK_MAX_EXPRESSION + 1];
    if (text->length > BOSK_MAX_EXPRESSION)
        return true; /* The parser refuses it. */
    for (struct token token = {0};;) {
        bool is_signal;
        token = bosk_scan_name(text->string, token.end, &is_signal);
        if (token.kind == TOKEN_END)
            return true;
        bosk_copy_token(&token, name);
        visit->naming.name = name;
        visit->naming.kind = is_signal ? DECLARES_SIGNAL : DECLARES_KEY;
        visit->naming.start = token.start;
        visit->naming.length = token.end - token.start;
        if (!visit->visitor(visit->user, &visit->naming))
            return false;
    }
}

/* `declared` is NULL for a parameter that the type does not declare. */
static bool visit_param(struct visit *visit, const struct draft_param *param,
                        const bosk_param_def *declared, enum certainty certainty) {
    const bosk_value_type given = param->value.type;
    visit->naming.param = param;
    visit->naming.certainty = certainty;
    if (given == BOSK_FROM_KEY)
        return visit_whole(visit, DECLARES_KEY);
    if (given == BOSK_FROM_EXPRESSION)
        return visit_expression(visit);
    if (given != BOSK_STRING || param->is_key || (declared && !is_text_param(declared)))
        return true;
    if (!declared) {
        visit->naming.certainty = NAME_IS_POSSIBLE;
        return visit_whole(visit, DECLARES_KEY) && visit_whole(visit, DECLARES_SIGNAL);
    }
    if (declared->type == BOSK_EXPRESSION)
        return visit_expression(visit);
    return visit_whole(visit, declared->type == BOSK_KEY ? DECLARES_KEY : DECLARES_SIGNAL);
}

bool bosk_visit_names(const struct draft_param *params, const bosk_type_def *def,
                      name_visitor *visit, void *user) {
    struct visit state = {visit, user};
    for (const struct draft_param *param = params; param; param = param->next) {
        const uint32_t index = def && param->value.type == BOSK_STRING
                                   ? bosk_find_param(def->params, def->param_count, param->name)
                                   : BOSK_NONE;
        if (!visit_param(&state, param, index == BOSK_NONE ? NULL : &def->params[index],
                         NAME_IS_GIVEN))
            return false;
    }
    for (uint32_t i = 0; def && i < def->param_count; i++) {
        const bosk_param_def *declared = &def->params[i];
        if (!is_text_param(declared) || declared->default_value.length == 0 ||
            param_named(params, declared->name))
            continue;
        const struct draft_param implied = {NULL, declared->name, declared->default_value};
        if (!visit_param(&state, &implied, declared, NAME_IS_DEFAULT))
            return false;
    }
    return true;
}
