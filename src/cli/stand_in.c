/* Registers stand-ins for a game's node types, which answer as a scenario tells them to. */
#include "cli/stand_in.h"

#include "base/number.h"
#include "base/values.h"
#include "draft/draft_data.h"
#include "types/registry.h"

const char *spell_as_in_file(const bosk_type_def *def) {
    const struct stand_in *stand_in = def->data;
    return stand_in ? stand_in->type : def->name;
}

static bosk_answer next_answer(struct script *script, bosk_answer unscripted) {
    if (!script || script->count == 0)
        return unscripted;
    bosk_answer answer = script->answers[script->next];
    script->next = (script->next + 1) % script->count;
    return answer;
}

static struct type_script *script_of(const bosk_context *context) {
    return ((const struct stand_in *)bosk_type_data(context))->type_script;
}

static bosk_answer leaf_step(bosk_context *context) {
    struct type_script *type_script = script_of(context);
    bool has_policy = context->call->hook == BOSK_ON_STEP;
    uint32_t policy = bosk_get_type(context->forest, context->call->type)->param_count - 1;
    bosk_answer unscripted =
        has_policy ? (bosk_answer)context->params[policy].integer : BOSK_SUCCESS;
    return next_answer(type_script ? &type_script->step : NULL, unscripted);
}

static bosk_answer source_step(bosk_context *context) {
    const struct type_script *type_script = script_of(context);
    struct arena arena = {.environment = environment_of(context->forest)};
    for (const cJSON *item = type_script && type_script->candidates ? type_script->candidates->child
                                                                    : NULL;
         item; item = item->next) {
        struct text problem = {0};
        bosk_value value;
        double distance = 0;
        bosk_json_number(cJSON_GetObjectItemCaseSensitive(item, "distance"), 0, 1e300, &distance);
        if (bosk_json_value(&arena, cJSON_GetObjectItemCaseSensitive(item, "value"), false, &value,
                            &problem))
            bosk_offer(context, &value, distance);
    }
    bosk_arena_free(&arena);
    return BOSK_DONE;
}

/* Returns the input that a scenario's source gives a candidate for one scorer, or else 0. */
static double scripted_input(const struct scenario *scenario, struct arena *arena,
                             const char *scorer, const bosk_value *candidate) {
    for (uint32_t i = 0; scenario && i < scenario->type_scripts.count; i++) {
        const cJSON *listed = scenario->type_scripts.items[i].candidates;
        for (const cJSON *item = listed ? listed->child : NULL; item; item = item->next) {
            const cJSON *input = json_member(json_member(item, "inputs"), scorer);
            struct text problem = {0};
            bosk_value value;
            if (cJSON_IsNumber(input) &&
                bosk_json_value(arena, json_member(item, "value"), false, &value, &problem) &&
                bosk_identical(&value, candidate))
                return input->valuedouble;
        }
    }
    return 0;
}

static bosk_answer scorer_step(bosk_context *context) {
    const struct stand_in *stand_in = bosk_type_data(context);
    struct arena arena = {.environment = environment_of(context->forest)};
    const bosk_candidates *candidates = bosk_get_candidates(context);
    for (uint32_t i = 0; i < candidates->count; i++)
        candidates->inputs[i] =
            scripted_input(stand_in->scenario, &arena, stand_in->type, &candidates->items[i].value);
    bosk_arena_free(&arena);
    return BOSK_DONE;
}

static bosk_answer decorator_execute(bosk_context *context) {
    struct type_script *type_script = script_of(context);
    return next_answer(type_script ? &type_script->execute : NULL, BOSK_SUCCESS);
}

static bosk_answer decorator_report(bosk_context *context) {
    struct type_script *type_script = script_of(context);
    return next_answer(type_script ? &type_script->report : NULL, context->call->result);
}

static bosk_answer composite_execute(bosk_context *context) {
    (void)context;
    return BOSK_RUN_CHILD(0);
}

static bosk_answer composite_report(bosk_context *context) {
    const bosk_call *call = context->call;
    bool *any_ran = bosk_run_state(context);
    if (call->result != BOSK_SUCCESS && call->result != BOSK_SKIPPED)
        return call->result;
    *any_ran |= call->result == BOSK_SUCCESS;
    if (call->child + 1 < call->child_count)
        return BOSK_RUN_CHILD(call->child + 1);
    return *any_ran ? BOSK_SUCCESS : BOSK_SKIPPED;
}

static const bosk_type_def TEMPLATES[] = {
    [BOSK_ACTION] = {.on_step = leaf_step},
    [BOSK_CONDITION] = {.on_test = leaf_step},
    [BOSK_DECORATOR] = {.on_execute = decorator_execute, .on_report = decorator_report},
    [BOSK_COMPOSITE] = {.run_state_size = sizeof(bool),
                        .on_execute = composite_execute,
                        .on_report = composite_report},
    [BOSK_SOURCE] = {.on_step = source_step},
    [BOSK_STRATEGY] = {.on_test = leaf_step},
    [BOSK_SCORER] = {.on_step = scorer_step},
};

/* Starting an action interrupts the branch that a reactive node was running. A leaf that only ever
 * gives a result is far more likely to be a test, so its stand-in is a condition. */
static bool acts(const struct type_script *type_script) {
    for (uint32_t i = 0; type_script && i < type_script->step.count; i++)
        if (type_script->step.answers[i] == BOSK_DONE ||
            type_script->step.answers[i] >= BOSK_REPEAT)
            return true;
    return type_script && type_script->is_action;
}

static bosk_kind kind_for(const bosk_draft *draft, bosk_draft_node index, bool can_act) {
    const struct draft_node *node = draft_node(draft, index);
    if (!node->parent)
        return BOSK_ROOT;
    if (node->child_count > 0)
        return node->child_count == 1 ? BOSK_DECORATOR : BOSK_COMPOSITE;
    const struct draft_node *parent = draft_node(draft, node->parent);
    bool is_guards_test =
        strcmp(parent->labels[BOSK_LABEL_TYPE], "guard") == 0 && node->next_sibling;
    return can_act && !is_guards_test ? BOSK_ACTION : BOSK_CONDITION;
}

static struct type_script *script_for(const struct stand_ins *stand_ins, const char *type) {
    return stand_ins->scenario ? find_type_script(stand_ins->scenario, type) : NULL;
}

static bosk_status register_stand_in(struct stand_ins *stand_ins, const bosk_type_def *declared,
                                     struct stand_in *stand_in) {
    stand_in->type = need((void *)bosk_arena_string(&stand_ins->arena, stand_in->type));
    stand_in->scenario = stand_ins->scenario;
    if (stand_in->type_script)
        stand_in->type_script->kinds |= 1U << declared->kind;
    bosk_type_def def = TEMPLATES[declared->kind];
    def.name = declared->name;
    def.description = declared->description;
    def.params = declared->params;
    def.param_count = declared->param_count;
    def.kind = declared->kind;
    def.flags = declared->flags;
    def.min_children = declared->min_children;
    def.max_children = declared->max_children;
    def.data = stand_in;
    return bosk_register(stand_ins->forest, &def);
}

bosk_status add_host_type(struct stand_ins *stand_ins, const bosk_type_def *declared) {
    struct stand_in *stand_in = need(bosk_arena_take(&stand_ins->arena, sizeof *stand_in));
    *stand_in =
        (struct stand_in){declared->name, declared->kind, script_for(stand_ins, declared->name)};
    return register_stand_in(stand_ins, declared, stand_in);
}

static bosk_status add_stand_in(struct stand_ins *stand_ins, const char *name,
                                struct stand_in model) {
    struct stand_in *stand_in = need(bosk_arena_take(&stand_ins->arena, sizeof *stand_in));
    *stand_in = model;
    *(stand_ins->last ? &stand_ins->last->next : &stand_ins->first) = stand_in;
    stand_ins->last = stand_in;
    return register_stand_in(
        stand_ins, &(bosk_type_def){name, .kind = model.kind, .flags = BOSK_ANY_PARAMS}, stand_in);
}

static bosk_status add_for_search(struct stand_ins *stand_ins, const struct draft_node *node) {
    bosk_status status = BOSK_OK;
    for (const struct draft_param *param = node->params; param && status == BOSK_OK;
         param = param->next) {
        bosk_kind kind = strcmp(param->name, "source") == 0   ? BOSK_SOURCE
                         : strcmp(param->name, "scorer") == 0 ? BOSK_SCORER
                                                              : BOSK_STRATEGY;
        const char *type = param->value.type == BOSK_STRING ? param->value.string : "";
        if (strcmp(param->name, bosk_kind_name(kind)) == 0 && *type &&
            bosk_find_type(stand_ins->forest, type) == BOSK_NONE)
            status = add_stand_in(stand_ins, type,
                                  (struct stand_in){type, kind, script_for(stand_ins, type)});
    }
    return status;
}

static bosk_status add_for_node(struct stand_ins *stand_ins, bosk_draft *draft,
                                bosk_draft_node index) {
    const char *type = draft_node(draft, index)->labels[BOSK_LABEL_TYPE];
    static const char *const searchers[] = {"find_target", "find_best", "filter_by", "score_by",
                                            NULL};
    if (is_among(type, searchers))
        return add_for_search(stand_ins, draft_node(draft, index));
    struct type_script *type_script = script_for(stand_ins, type);
    struct stand_in model = {type,
                             kind_for(draft, index, stand_ins->leaves_act || acts(type_script)),
                             type_script,
                             .is_native = !draft_node(draft, index)->is_imported,
                             {draft, index}};
    const bosk_type_def *known =
        bosk_get_type(stand_ins->forest, bosk_find_type(stand_ins->forest, type));
    if (!*type || (known && (!known->data || known->kind == model.kind)))
        return BOSK_OK;
    if (!known)
        return add_stand_in(stand_ins, type, model);

    /* One name is used with different numbers of children, so this use needs another. */
    size_t size = strlen(type) + sizeof " (condition)";
    char *name = need(bosk_arena_take(&stand_ins->arena, size));
    snprintf(name, size, "%s (%s)", type, bosk_kind_name(model.kind));
    bosk_draft_set_label(draft, index, BOSK_LABEL_TYPE, name);
    return bosk_find_type(stand_ins->forest, name) == BOSK_NONE
               ? add_stand_in(stand_ins, name, model)
               : BOSK_OK;
}

static bool is_in_disabled_branch(const bosk_draft *draft, bosk_draft_node node) {
    while (node && !draft_node(draft, node)->is_disabled)
        node = draft_node(draft, node)->parent;
    return node != 0;
}

static bosk_status add_for_draft(void *stand_ins, bosk_draft *draft) {
    bosk_status status = BOSK_OK;
    for (bosk_draft_node i = 1; status == BOSK_OK && i <= draft->nodes.count; i++)
        if (!is_in_disabled_branch(draft, i))
            status = add_for_node(stand_ins, draft, i);
    return status;
}

bosk_status apply_options(struct stand_ins *stand_ins) {
    const struct options *options = stand_ins->options;
    stand_ins->arena.environment = environment_of(stand_ins->forest);
    for (int i = 0; i < options->define_count; i++) {
        const char *text = strchr(options->defines[i], '=') + 1;
        const char *name = need(bosk_arena_bytes(&stand_ins->arena, options->defines[i],
                                                 (size_t)(text - 1 - options->defines[i])));
        bosk_value value;
        if (!bosk_parse_number(text, strlen(text), &value))
            value = bosk_string(text);
        bosk_status status = bosk_define(stand_ins->forest, name, &value);
        if (status != BOSK_OK)
            return status;
    }
    if (options->types)
        return read_host_types(stand_ins, options->types);
    struct property_table *properties = &stand_ins->arena.environment->registry->properties;
    properties->stand_in = add_property;
    properties->stand_in_user = stand_ins;
    return BOSK_OK;
}

bosk_status read_draft(struct stand_ins *stand_ins, const char *path, bosk_draft **draft) {
    *draft = need(bosk_draft_create(stand_ins->forest));
    resolve_in_project(stand_ins->forest, stand_ins->options, path);
    bosk_status status = apply_options(stand_ins);
    if (status == BOSK_OK)
        status = bosk_draft_read_file(*draft, path);
    return status == BOSK_OK ? bosk_draft_complete(*draft) : status;
}

bosk_status add_stand_ins(struct stand_ins *stand_ins, bosk_draft *draft) {
    bosk_status status = BOSK_OK;
    if (!bosk_get_type(stand_ins->forest, bosk_find_type(stand_ins->forest, "root"))->data)
        status = add_host_type(
            stand_ins, &(bosk_type_def){"root", .kind = BOSK_ROOT, .flags = BOSK_ANY_PARAMS});
    if (status != BOSK_OK || stand_ins->options->types)
        return status;
    draft->on_import = add_for_draft;
    draft->on_import_user = stand_ins;
    return add_for_draft(stand_ins, draft);
}

static const char *kind_word(const struct stand_in *stand_in) {
    return stand_in->kind <= BOSK_CONDITION ? "leaf" : bosk_kind_name(stand_in->kind);
}

/* A misspelt built-in type would otherwise pass for one of the game's. */
static struct suggestion suggest_built_in(const struct stand_ins *stand_ins,
                                          const struct stand_in *stand_in) {
    struct text trimmed = {0};
    bosk_append(&trimmed, "%s", stand_in->type + strspn(stand_in->type, " \t"));
    while (trimmed.length > 0 && strchr(" \t", trimmed.bytes[trimmed.length - 1]))
        trimmed.bytes[--trimmed.length] = '\0';
    struct suggestion any = {.wanted = trimmed.bytes};
    struct suggestion alike = any;
    bool is_parent = stand_in->kind == BOSK_DECORATOR || stand_in->kind == BOSK_COMPOSITE;
    const bosk_type_def *def;
    for (uint32_t i = 0; (def = bosk_get_type(stand_ins->forest, i)) && !def->data; i++) {
        bosk_consider_name(&any, def->name);
        if ((def->min_children > 0) == is_parent && trimmed.bytes[0] >= 'a')
            bosk_consider_name(&alike, def->name);
    }
    any.wanted = alike.wanted = stand_in->type;
    return stand_in->is_native && any.distance == 0 ? any : alike;
}

void warn_of_near_types(const struct stand_ins *stand_ins, bosk_draft *draft) {
    for (const struct stand_in *stand_in = stand_ins->first; stand_in; stand_in = stand_in->next) {
        const struct suggestion suggestion = suggest_built_in(stand_ins, stand_in);
        if (!stand_in->is_native || !suggestion.phrase[0])
            continue;
        struct text cause = {0};
        struct worded_finding worded;
        bosk_append(&cause, "the type %s is taken for one of the game's%s", QUOTE(stand_in->type),
                    suggestion.phrase);
        bosk_word_finding(&worded, stand_in->site, BOSK_SEVERITY_WARNING, cause.bytes);
        need(bosk_list_finding(&draft->findings, &worded.finding) ? draft : NULL);
    }
    bosk_sort_findings(&draft->findings);
}

void print_stand_ins(FILE *stream, const struct stand_ins *stand_ins) {
    for (const struct stand_in *stand_in = stand_ins->first; stand_in; stand_in = stand_in->next) {
        const struct suggestion suggestion = suggest_built_in(stand_ins, stand_in);
        print_safely(stream, stand_in->type);
        fprintf(stream, " (%s%s)%s", kind_word(stand_in), suggestion.phrase,
                stand_in->next ? ", " : "");
    }
}

cJSON *list_stand_ins(const struct stand_ins *stand_ins) {
    cJSON *list = need(cJSON_CreateArray());
    for (const struct stand_in *stand_in = stand_ins->first; stand_in; stand_in = stand_in->next) {
        cJSON *item = need(cJSON_CreateObject());
        cJSON_AddStringToObject(item, "type", stand_in->type);
        cJSON_AddStringToObject(item, "kind", kind_word(stand_in));
        cJSON_AddItemToArray(list, item);
    }
    return list;
}
