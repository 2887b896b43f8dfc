/* Checks a node's parameters against its type, and compiles those that are keys or expressions. */
#include "base/values.h"
#include "compile/compiler.h"
#include "expr/quick.h"
#include "types/parameter.h"

struct viewpoint {
    struct compiler *compiler;
    const struct node *node;
};

static struct slot *find_slot(void *user, const char *name, bool is_signal, struct text *problem) {
    const struct viewpoint *viewpoint = user;
    return bosk_resolve_name(viewpoint->compiler, viewpoint->node, name, is_signal, problem);
}

const struct bosk_expression *bosk_compile_value(struct compiler *compiler, const struct node *node,
                                                 const bosk_value *value, bool may_assign,
                                                 struct text *problem) {
    struct arena *arena = &compiler->blueprint->arena;
    struct viewpoint viewpoint = {compiler, node};
    if (value->type == BOSK_FROM_EXPRESSION || value->type == BOSK_STRING)
        return bosk_parse_expression(
            &(struct parse_request){arena, value->string, may_assign, find_slot, &viewpoint},
            problem);
    if (value->type != BOSK_FROM_KEY)
        return bosk_wrap_instruction(arena, "",
                                     (struct instruction){CODE_CONSTANT, .constant = value});
    struct slot *slot = bosk_resolve_name(compiler, node, value->string, false, problem);
    return slot ? bosk_wrap_instruction(arena, value->string,
                                        (struct instruction){CODE_LOAD, .slot = slot})
                : NULL;
}

bool bosk_add_binding(struct compiler *compiler, struct node *node, struct binding binding) {
    struct binding *added = bosk_arena_take(&compiler->blueprint->arena, sizeof *added);
    if (!added)
        return false;
    *added = binding;
    added->next = node->bindings;
    node->bindings = added;
    return true;
}

static bosk_status refuse_name(struct compiler *compiler, const struct node *node,
                               const char *name) {
    const bosk_type_def *def = &node->type->def;
    struct suggestion suggestion = {.wanted = name};
    struct text known = {0};
    for (uint32_t i = 0; i < def->param_count; i++) {
        bosk_consider_name(&suggestion, def->params[i].name);
        bosk_append(&known, "%s%s", i == 0 ? "; it has " : ", ", def->params[i].name);
    }
    if (node->type->plain.flow == FLOW_SUBTREE)
        bosk_append(&known, ", and what its tree is to be given goes in \"keys\"");
    return REFUSE_NODE(compiler, node, "type %s has no parameter %s%s", QUOTE(def->name),
                       QUOTE(name), suggestion.phrase[0] ? suggestion.phrase : known.bytes);
}

/* Returns the node as another tool's file gave it, or NULL. */
static const struct draft_node *imported_node(struct compiler *compiler, const struct node *node) {
    const struct line *line = line_of(compiler, node);
    const struct draft_node *drafted =
        is_variant(compiler->blueprint) ? NULL : draft_node(line->draft, line->drafted);
    return drafted && drafted->is_imported ? drafted : NULL;
}

static bosk_status refuse_param(struct compiler *compiler, const struct node *node,
                                const char *name, const struct text *problem) {
    const struct draft_node *imported = imported_node(compiler, node);
    const struct draft_param *param = imported ? param_named(imported->params, name) : NULL;
    if (param && param->known_as)
        name = param->known_as;
    return problem->length > 0
               ? REFUSE_NODE(compiler, node, "parameter %s: %s", QUOTE(name), problem->bytes)
               : BOSK_OUT_OF_MEMORY;
}

/* The keys and expressions of a parameter that no hook gets must still be sound. */
static bosk_status ignore(struct compiler *compiler, const struct node *node,
                          const struct draft_param *param) {
    struct text problem = {0};
    compiler->may_hide_keys |= param->value.type == BOSK_STRING;
    if (!is_bound(&param->value) ||
        bosk_compile_value(compiler, node, &param->value, true, &problem))
        return BOSK_OK;
    return refuse_param(compiler, node, param->name, &problem);
}

static bosk_status take_given(struct compiler *compiler, const struct node *node,
                              const bosk_param_def *param, bosk_value *value) {
    if (is_bound(value) && param->flags & BOSK_FIXED)
        return REFUSE_NODE(
            compiler, node,
            "parameter %s shapes the tree, so it cannot come from a key or an expression",
            QUOTE(param->name));
    if (is_bound(value) || bosk_fit_param(param, value))
        return BOSK_OK;
    struct text problem = {0};
    bosk_explain_misfit(param, value, &problem);
    if (value->type == BOSK_STRING && param->type != BOSK_CHOICE && !(param->flags & BOSK_FIXED) &&
        !imported_node(compiler, node))
        bosk_append(&problem,
                    "; a key is written as {\"key\": ...}, and an expression as {\"expr\": ...}");
    return refuse_param(compiler, node, param->name, &problem);
}

static bosk_status gather(struct compiler *compiler, const struct node *node, bosk_value *written) {
    const bosk_type_def *def = &node->type->def;
    bool given[BOSK_MAX_PARAMS] = {0};
    for (const struct draft_param *param = line_of(compiler, node)->origin->params; param;
         param = param->next) {
        if (param->is_key && node->type->plain.flow != FLOW_SUBTREE)
            return REFUSE_NODE(compiler, node, "only a subtree can be passed \"keys\"");
        uint32_t i =
            param->is_key ? BOSK_NONE : bosk_find_param(def->params, def->param_count, param->name);
        bosk_status status = BOSK_OK;
        if (i != BOSK_NONE) {
            given[i] = true;
            written[i] = param->value;
            status = take_given(compiler, node, &def->params[i], &written[i]);
        } else if (!param->is_key) {
            status = def->flags & BOSK_ANY_PARAMS ? ignore(compiler, node, param)
                                                  : refuse_name(compiler, node, param->name);
        }
        if (status != BOSK_OK)
            return status;
    }
    for (uint32_t i = 0; i < def->param_count; i++) {
        if (!given[i] && def->params[i].flags & BOSK_REQUIRED)
            return REFUSE_NODE(compiler, node, "parameter %s is missing",
                               QUOTE(def->params[i].name));
        if (!given[i])
            written[i] = def->params[i].default_value;
    }
    return BOSK_OK;
}

/* Makes what hooks get of a parameter that is text. Returns false with the problem, or with none if
 * memory ran out. */
static bool compile_param(struct compiler *compiler, struct node *node, uint32_t index,
                          bosk_value *constant, struct text *problem) {
    const bosk_param_def *param = &node->type->def.params[index];
    const bosk_value *written = &node->facts->written[index];
    *constant = bosk_null();
    if (param->type == BOSK_EXPRESSION) {
        constant->type = BOSK_EXPRESSION;
        constant->expression =
            bosk_compile_value(compiler, node, written, param->flags & BOSK_OUTPUT, problem);
        return constant->expression != NULL;
    }
    bool is_name =
        written->type == BOSK_STRING || (param->type == BOSK_KEY && written->type == BOSK_FROM_KEY);
    if (is_name) {
        struct slot *slot =
            bosk_resolve_name(compiler, node, written->string, param->type == BOSK_SIGNAL, problem);
        if (!slot)
            return false;
        slot->is_queued |= param->type == BOSK_SIGNAL && param->flags & BOSK_QUEUED;
        slot->is_latched |= param->type == BOSK_SIGNAL &&
                            (param->flags & (BOSK_WATCHED | BOSK_QUEUED)) == BOSK_WATCHED;
        constant->type = param->type;
        constant->key = slot->key;
        return true;
    }
    if (is_text_param(param) && param->flags & BOSK_WATCHED) {
        bosk_append(problem, "what a node watches must be known at load, so it must be a name");
        return false;
    }
    if (!is_text_param(param))
        *constant = param->default_value;
    struct binding binding = {
        .expression = bosk_compile_value(compiler, node, written, false, problem), .param = index};
    binding.parses =
        binding.expression && bosk_only_parses_key(binding.expression, written_type_of(param));
    if (binding.parses)
        binding.expression =
            bosk_wrap_instruction(&compiler->blueprint->arena, binding.expression->code->slot->name,
                                  *binding.expression->code);
    if (binding.expression && param->type == BOSK_NUMBER && !(param->flags & BOSK_AT_START)) {
        binding.source = bosk_find_formula(binding.expression, &binding.scale, &binding.shift);
        binding.lowest = param->flags & BOSK_NOT_NEGATIVE ? 0 : -HUGE_VAL;
    }
    return binding.expression && bosk_add_binding(compiler, node, binding);
}

static bosk_status compile_params(struct compiler *compiler, struct node *node) {
    const bosk_type_def *def = &node->type->def;
    bosk_value *constants = NULL;
    for (uint32_t i = 0; i < def->param_count; i++) {
        const bosk_value *written = &node->facts->written[i];
        if (!is_bound(written) && (!is_text_param(&def->params[i]) || written->type == BOSK_NULL))
            continue;
        if (!constants) {
            size_t size = def->param_count * sizeof *constants;
            constants = bosk_arena_take(&compiler->blueprint->arena, size);
            if (!constants)
                return BOSK_OUT_OF_MEMORY;
            node->constants = memcpy(constants, node->facts->written, size);
        }
        struct text problem;
        problem.length = 0;
        if (!compile_param(compiler, node, i, &constants[i], &problem))
            return refuse_param(compiler, node, def->params[i].name, &problem);
    }

    return BOSK_OK;
}

bosk_status bosk_resolve_params(struct compiler *compiler, struct node *node) {
    const bosk_type_def *def = &node->type->def;
    bosk_value *written =
        bosk_arena_take(&compiler->blueprint->arena, def->param_count * sizeof *written);
    if (!written)
        return BOSK_OUT_OF_MEMORY;
    node->facts->written = node->constants = written;
    node->run_state_size = def->run_state_size;
    node->facts->is_thread_safe = def->flags & BOSK_THREAD_SAFE || node->type->hooks == 0;
    bosk_status status = gather(compiler, node, written);
    if (status == BOSK_OK)
        status = compile_params(compiler, node);
    if (status != BOSK_OK || !def->check)
        return status;
    bosk_check check = {compiler->target.forest,
                        written,
                        node->child_count,
                        def->run_state_size,
                        node->facts->is_thread_safe,
                        0,
                        ""};
    def->check(&check);
    node->run_state_size = check.run_state_size;
    node->facts->is_thread_safe &= check.thread_safe != 0;
    node->facts->pulls = check.pulls != 0;
    return check.problem[0]
               ? REFUSE_NODE(compiler, node, "%.*s", (int)sizeof check.problem, check.problem)
               : BOSK_OK;
}
