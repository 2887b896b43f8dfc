/* Checks a node's parameters against its type, and compiles those that are keys or expressions. */
#include "base/values.h"
#include "compile/compiler.h"
#include "expr/quick.h"
#include "expr/scanner.h"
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
                                                 struct problem *problem) {
    struct arena *arena = &compiler->blueprint->arena;
    struct viewpoint viewpoint = {compiler, node};
    if (value->type == BOSK_FROM_EXPRESSION || value->type == BOSK_STRING)
        return bosk_parse_expression(&(struct parse_request){arena, value->string, may_assign,
                                                             find_slot, &viewpoint,
                                                             &problem->position},
                                     &problem->text);
    if (value->type != BOSK_FROM_KEY)
        return bosk_wrap_instruction(arena, "",
                                     (struct instruction){CODE_CONSTANT, .constant = value});
    struct slot *slot = bosk_resolve_name(compiler, node, value->string, false, &problem->text);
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

/* Reports an error in a node, and returns BOSK_OK if the compiler can go on. */
static bosk_status refuse_at(struct compiler *compiler, const struct node *node, struct site site,
                             const char *cause) {
    compiler->lines.items[node->index].is_flawed = true;
    compiler->may_hide_keys = true;
    return bosk_go_on(compiler, bosk_blame_site(compiler, site, BOSK_BAD_FILE, "%s", cause));
}

static struct site site_of_name(const struct compiler *compiler, const struct node *node,
                                const struct draft_param *param) {
    struct site site = site_of_line(compiler, node->index);
    site.spot = param->name_spot;
    return site;
}

static NOINLINE bosk_status refuse_name(struct compiler *compiler, const struct node *node,
                                        const struct draft_param *param) {
    const bosk_type_def *def = &node->type->def;
    struct suggestion suggestion = {.wanted = param->name};
    struct text known = {0};
    struct text cause = {0};
    for (uint32_t i = 0; i < def->param_count; i++) {
        bosk_consider_name(&suggestion, def->params[i].name);
        bosk_append(&known, "%s%s", i == 0 ? "; it has " : ", ", def->params[i].name);
    }
    if (node->type->plain.flow == FLOW_SUBTREE)
        bosk_append(&known, ", and what its tree is to be given goes in \"keys\"");
    bosk_append(&cause, "type %s has no parameter %s%s", QUOTE(def->name), QUOTE(param->name),
                suggestion.phrase[0] ? suggestion.phrase : known.bytes);
    return refuse_at(compiler, node, site_of_name(compiler, node, param), cause.bytes);
}

bosk_status bosk_refuse_param(struct compiler *compiler, const struct node *node, const char *name,
                              const struct draft_param *param, const struct problem *problem) {
    if (problem->text.length == 0)
        return BOSK_OUT_OF_MEMORY;
    const size_t start = param ? problem->position : BOSK_NONE;
    const size_t end = start == BOSK_NONE ? start : bosk_scan(param->value.string, start).end;
    struct text cause = {0};
    bosk_append(&cause, "%s %s: %s", param && param->is_key ? "key" : "parameter",
                QUOTE(param && param->known_as ? param->known_as : name), problem->text.bytes);
    return refuse_at(
        compiler, node,
        bosk_site_in_param(site_of_line(compiler, node->index), param, start, end - start),
        cause.bytes);
}

/* The keys and expressions of a parameter that no hook gets must still be sound. */
static NOINLINE bosk_status ignore(struct compiler *compiler, const struct node *node,
                                   const struct draft_param *param) {
    if (!is_bound(&param->value) && param->value.type != BOSK_STRING)
        return BOSK_OK;
    struct ignored_param *ignored = bosk_arena_take(&compiler->scratch, sizeof *ignored);
    if (!ignored)
        return BOSK_OUT_OF_MEMORY;
    *ignored = (struct ignored_param){NULL, node->index, param};
    *(compiler->last_ignored ? &compiler->last_ignored->next : &compiler->ignored) = ignored;
    compiler->last_ignored = ignored;
    compiler->may_hide_keys |= param->value.type == BOSK_STRING;
    if (param->value.type == BOSK_STRING)
        return BOSK_OK;
    struct problem problem;
    clear_problem(&problem);
    ignored->expression = bosk_compile_value(compiler, node, &param->value, true, &problem);
    return ignored->expression ? BOSK_OK
                               : bosk_refuse_param(compiler, node, param->name, param, &problem);
}

/* A value that is refused becomes null, which no later pass looks at. */
static NOINLINE bosk_status refuse_given(struct compiler *compiler, const struct node *node,
                                         const bosk_param_def *declared,
                                         const struct draft_param *param, bosk_value *value) {
    struct problem problem;
    clear_problem(&problem);
    *value = bosk_null();
    if (is_bound(&param->value)) {
        bosk_append(&problem.text,
                    "parameter %s shapes the tree, so it cannot come from a key or an expression",
                    QUOTE(param->name));
        return refuse_at(
            compiler, node,
            bosk_site_in_param(site_of_line(compiler, node->index), param, BOSK_NONE, 0),
            problem.text.bytes);
    }
    bosk_explain_misfit(declared, &param->value, &problem.text);
    if (param->value.type == BOSK_STRING && declared->type != BOSK_CHOICE &&
        !(declared->flags & BOSK_FIXED) && !line_of(compiler, node)->origin->is_imported)
        bosk_append(&problem.text,
                    "; a key is written as {\"key\": ...}, and an expression as {\"expr\": ...}");
    return bosk_refuse_param(compiler, node, param->name, param, &problem);
}

static bosk_status take_given(struct compiler *compiler, const struct node *node,
                              const struct draft_param *param, bosk_value *written, bool *given) {
    const bosk_type_def *def = &node->type->def;
    if (param->is_key && node->type->plain.flow == FLOW_SUBTREE)
        return BOSK_OK;
    if (param->is_key && !is_placeholder(line_of(compiler, node)->origin))
        return refuse_at(compiler, node, site_of_name(compiler, node, param),
                         "only a subtree can be passed \"keys\"");
    const uint32_t i = bosk_find_param(def->params, def->param_count, param->name);
    if (i == BOSK_NONE)
        return def->flags & BOSK_ANY_PARAMS ? ignore(compiler, node, param)
                                            : refuse_name(compiler, node, param);
    given[i] = true;
    written[i] = param->value;
    const bool fits = is_bound(&written[i]) ? !(def->params[i].flags & BOSK_FIXED)
                                            : bosk_fit_param(&def->params[i], &written[i]);
    return fits ? BOSK_OK : refuse_given(compiler, node, &def->params[i], param, &written[i]);
}

static bosk_status gather(struct compiler *compiler, const struct node *node, bosk_value *written) {
    const bosk_type_def *def = &node->type->def;
    const struct line *line = line_of(compiler, node);
    bool given[BOSK_MAX_PARAMS] = {0};
    bosk_status status = BOSK_OK;
    for (const struct draft_param *param = line->origin->params; param && status == BOSK_OK;
         param = param->next)
        status = take_given(compiler, node, param, written, given);
    for (uint32_t i = 0; i < def->param_count && status == BOSK_OK; i++) {
        if (given[i])
            continue;
        if (!(def->params[i].flags & BOSK_REQUIRED)) {
            written[i] = def->params[i].default_value;
        } else if (!line->is_flawed) { /* The parameter may only be misspelt. */
            status = bosk_go_on(compiler, REFUSE_NODE(compiler, node, "parameter %s is missing",
                                                      QUOTE(def->params[i].name)));
            compiler->lines.items[node->index].is_flawed = true;
        }
    }
    return status;
}

/* Makes what hooks get of a parameter that is text. Returns false with the problem. */
static bool compile_param(struct compiler *compiler, struct node *node, uint32_t index,
                          bosk_value *constant, struct problem *problem) {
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
        struct slot *slot = bosk_resolve_name(compiler, node, written->string,
                                              param->type == BOSK_SIGNAL, &problem->text);
        if (!slot)
            return false;
        if (slot->property && param->flags & BOSK_OUTPUT) {
            bosk_append(&problem->text, PROPERTY_IS_READ_ONLY, QUOTE(slot->name));
            return false;
        }
        slot->is_queued |= param->type == BOSK_SIGNAL && param->flags & BOSK_QUEUED;
        slot->is_latched |= param->type == BOSK_SIGNAL &&
                            (param->flags & (BOSK_WATCHED | BOSK_QUEUED)) == BOSK_WATCHED;
        constant->type = param->type;
        constant->key = slot->key;
        return true;
    }
    if (is_text_param(param) && param->flags & BOSK_WATCHED) {
        bosk_append(&problem->text,
                    "what a node watches must be known at load, so it must be a name");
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
        struct problem problem;
        clear_problem(&problem);
        if (compile_param(compiler, node, i, &constants[i], &problem))
            continue;
        const char *name = def->params[i].name;
        constants[i] = bosk_null();
        bosk_status status =
            bosk_refuse_param(compiler, node, name,
                              param_named(line_of(compiler, node)->origin->params, name), &problem);
        if (status != BOSK_OK)
            return status;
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
    if (status != BOSK_OK || !def->check || line_of(compiler, node)->is_flawed)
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
    check.problem[sizeof check.problem - 1] = '\0';
    return check.problem[0]
               ? refuse_at(compiler, node, site_of_line(compiler, node->index), check.problem)
               : BOSK_OK;
}
