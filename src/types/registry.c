/* Checks the definitions of node types, and keeps copies of them. */
#include "types/registry.h"

#include "base/values.h"
#include "types/parameter.h"

#define HOOK(name) (1U << BOSK_ON_##name)

enum {
    ANY_NODE_HOOKS = HOOK(NOTIFY) | HOOK(RESUME) | HOOK(CONSTRUCT) | HOOK(DESTRUCT) | HOOK(RESET) |
                     HOOK(SAVE) | HOOK(LOAD),
    RUN_HOOKS = HOOK(EXIT),
    PARENT_HOOKS = HOOK(EXECUTE) | HOOK(REPORT),
    SUPERVISOR_HOOKS = HOOK(VISIT) | HOOK(SUSPEND)
};

static const struct kind {
    const char *name;
    uint32_t needs, may_have;
} KINDS[] = {
    [BOSK_ACTION] = {"action", HOOK(STEP), RUN_HOOKS | HOOK(ABORT)},
    [BOSK_CONDITION] = {"condition", HOOK(TEST), RUN_HOOKS},
    [BOSK_DECORATOR] = {"decorator", 0, RUN_HOOKS | PARENT_HOOKS | SUPERVISOR_HOOKS},
    [BOSK_COMPOSITE] = {"composite", PARENT_HOOKS, RUN_HOOKS | SUPERVISOR_HOOKS},
    [BOSK_ROOT] = {"root", 0, PARENT_HOOKS | HOOK(PAUSE) | HOOK(STOP)},
    [BOSK_SOURCE] = {"source", HOOK(STEP), 0},
    [BOSK_STRATEGY] = {"strategy", HOOK(TEST), 0},
    [BOSK_SCORER] = {"scorer", HOOK(STEP), 0},
};

static const bosk_param_def POLICY = {
    .name = "policy",
    .description = "The result when the action answers done.",
    .type = BOSK_CHOICE,
    .choices = "failure|success", /* The choices are in the order of the results. */
    .default_value = {.integer = BOSK_SUCCESS},
};

const char *bosk_kind_name(bosk_kind kind) {
    return kind < COUNT_OF(KINDS) ? KINDS[kind].name : "unknown";
}

const char *bosk_answer_name(bosk_answer answer) {
    static const char *const names[] = {"failure", "success", "done",      "error",
                                        "skipped", "repeat",  "executing", "sleep"};
    return answer < COUNT_OF(names) ? names[answer] : "unknown";
}

const char *bosk_hook_name(uint32_t hook) {
    static const char *const names[BOSK_HOOK_COUNT] = {
        "on_step",   "on_test",   "on_execute",   "on_report",   "on_visit", "on_suspend",
        "on_notify", "on_resume", "on_construct", "on_destruct", "on_reset", "on_pause",
        "on_stop",   "on_save",   "on_load",      "on_exit",     "on_abort"};
    return hook < BOSK_HOOK_COUNT ? names[hook] : "such hook";
}

bosk_deciding_hook *bosk_deciding_hook_of(const bosk_type_def *def, uint32_t hook) {
    bosk_deciding_hook *const hooks[] = {def->on_step,   def->on_test,  def->on_execute,
                                         def->on_report, def->on_visit, def->on_suspend};
    return hook <= BOSK_ON_SUSPEND ? hooks[hook] : hook == BOSK_ON_ABORT ? def->on_abort : NULL;
}

bosk_hook *bosk_hook_of(const bosk_type_def *def, uint32_t hook) {
    bosk_hook *const hooks[] = {def->on_notify, def->on_resume, def->on_construct, def->on_destruct,
                                def->on_reset,  def->on_pause,  def->on_stop,      def->on_save,
                                def->on_load,   def->on_exit};
    return hook >= BOSK_ON_NOTIFY && hook <= BOSK_ON_EXIT ? hooks[hook - BOSK_ON_NOTIFY] : NULL;
}

static uint32_t direct_hooks(const bosk_type_def *def) {
    uint32_t hooks = 0;
    for (uint32_t hook = 0; hook < BOSK_HOOK_COUNT; hook++)
        if (bosk_deciding_hook_of(def, hook) || bosk_hook_of(def, hook))
            hooks |= 1U << hook;
    return hooks;
}

static void check_hooks(const bosk_type_def *def, struct text *problem) {
    const struct kind *kind = &KINDS[def->kind];
    uint32_t direct = direct_hooks(def);
    uint32_t hooks = direct | def->pulled;
    uint32_t missing = kind->needs & ~hooks;
    uint32_t foreign =
        hooks & ~(kind->needs | kind->may_have | (def->kind <= BOSK_ROOT ? ANY_NODE_HOOKS : 0));
    if (missing)
        bosk_append(problem, "every %s needs %s", kind->name, bosk_hook_name(lowest_bit(missing)));
    else if (foreign)
        bosk_append(problem, "no %s has %s", kind->name, bosk_hook_name(lowest_bit(foreign)));
    else if (direct & def->pulled)
        bosk_append(problem, "%s is both a function and pulled",
                    bosk_hook_name(lowest_bit(direct & def->pulled)));
    else if (hooks & HOOK(SAVE) && !(hooks & HOOK(LOAD)))
        bosk_append(problem, "it has on_save, but no on_load");
    else if (def->flags & (BOSK_PARALLEL | BOSK_REACTIVE) && !(hooks & SUPERVISOR_HOOKS))
        bosk_append(problem, "a parallel or reactive type needs on_visit or on_suspend");
}

static void check_def(const struct registry *registry, const bosk_type_def *def, bool plain,
                      struct text *problem) {
    uint32_t existing = bosk_names_find(&registry->by_name, def->name);
    if (existing != BOSK_NONE && existing >= registry->built_in_count)
        bosk_append(problem, "it is already registered");
    else if (def->kind >= COUNT_OF(KINDS))
        bosk_append(problem, "%u is not a kind", def->kind);
    else if (def->param_count >= BOSK_MAX_PARAMS)
        bosk_append(problem, "param_count is %u, which is too many", def->param_count);
    else if (def->param_count && !def->params)
        bosk_append(problem, "it has a param_count, but no params");
    else if (def->params && def->param_count == 0)
        bosk_append(problem, "it has params, but no param_count");
    else if (def->max_children && def->max_children < def->min_children)
        bosk_append(problem, "max_children is less than min_children");
    else if ((uint64_t)def->run_state_size + def->lasting_state_size > BOSK_MAX_TREE_SIZE)
        bosk_append(problem, "its state is larger than a tree may be");
    else if (def->kind == BOSK_ROOT && def->run_state_size > 0)
        bosk_append(problem, "a root has no runs, so its state must be lasting");
    else if (!(def->abort_timeout >= 0))
        bosk_append(problem, "abort_timeout must be 0 or more");
    else if (!plain)
        check_hooks(def, problem);
}

/* Fills in how many children a type takes in a draft. In a blueprint a subtree has one child, and a
 * guard two. */
static void settle_child_counts(bosk_type_def *def, uint8_t flow) {
    if (def->kind != BOSK_COMPOSITE) {
        def->min_children =
            (def->kind == BOSK_DECORATOR && flow != FLOW_SUBTREE) || def->kind == BOSK_ROOT;
        def->max_children = def->min_children + (flow == FLOW_GUARD);
        return;
    }
    if (def->min_children == 0)
        def->min_children = 1;
    if (def->max_children == 0 || def->max_children > BOSK_MAX_CHILDREN)
        def->max_children = BOSK_MAX_CHILDREN;
}

/* Copies a type's parameters, and adds an action's policy. Returns false without memory. A bad
 * parameter goes to `problem`. */
static bool copy_params(struct arena *arena, bosk_type_def *def, struct text *problem) {
    uint32_t count = def->param_count + (def->kind == BOSK_ACTION);
    bosk_param_def *params = bosk_arena_take(arena, count * sizeof *params);
    if (!params)
        return false;
    for (uint32_t i = 0; i < count && problem->length == 0; i++) {
        params[i] = i < def->param_count ? def->params[i] : POLICY;
        if (!bosk_keep_param(arena, &params[i], problem))
            return false;
        if (problem->length == 0 && bosk_find_param(params, i, params[i].name) != BOSK_NONE)
            bosk_append(problem, "it has two parameters called %s", QUOTE(params[i].name));
    }
    def->params = params;
    def->param_count = count;
    return true;
}

static bosk_status refuse(struct environment *environment, const bosk_type_def *def,
                          const struct text *problem) {
    return bosk_fail(environment, BOSK_BAD_ARGUMENT, "type %s: %s", QUOTE(def->name),
                     problem->bytes);
}

bosk_status bosk_add_type(struct registry *registry, const bosk_type_def *def,
                          const struct plain_flow *plain) {
    struct arena *arena = &registry->arena;
    struct environment *environment = arena->environment;
    if (!def || !def->name || !*def->name)
        return bosk_fail(environment, BOSK_BAD_ARGUMENT, "a type needs a name");
    struct text problem = {0};
    check_def(registry, def, plain != NULL, &problem);
    if (problem.length > 0)
        return refuse(environment, def, &problem);

    struct node_type *type = bosk_arena_take(arena, sizeof *type);
    if (!type)
        return BOSK_OUT_OF_MEMORY;
    type->def = *def;

    if (def->flags & BOSK_PLAIN_STATE)
        type->def.describe_run = type->def.describe_lasting = bosk_describe_bytes;
    type->def.name = bosk_arena_string(arena, def->name);
    type->def.description = bosk_arena_string(arena, def->description);
    type->index = registry->types.count;
    type->hooks = direct_hooks(def) | def->pulled;
    if (type->hooks & (1 << BOSK_ON_SAVE | 1 << BOSK_ON_LOAD) && !(def->flags & BOSK_HOST_COPIES))
        type->hooks |= 1 << HOOKS_COPY;
    if (plain)
        type->plain = *plain;
    settle_child_counts(&type->def, type->plain.flow);
    if (!type->def.name || !type->def.description || !copy_params(arena, &type->def, &problem))
        return BOSK_OUT_OF_MEMORY;
    if (problem.length > 0)
        return refuse(environment, def, &problem);

    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    if (!RESERVE(environment, registry->types, type->index + 1) ||
        !bosk_names_put(environment, &registry->by_name, type->def.name, type->index))
        return BOSK_OUT_OF_MEMORY;
    registry->types.items[registry->types.count++] = type;
    return BOSK_OK;
}

const struct node_type *bosk_built_in_type(const struct registry *registry, const char *name) {
    for (uint32_t index = 0; index < registry->built_in_count; index++)
        if (strcmp(registry->types.items[index]->def.name, name) == 0)
            return registry->types.items[index];
    return NULL;
}

void bosk_registry_free(struct registry *registry) {
    struct environment *environment = registry->arena.environment;
    bosk_names_free(environment, &registry->by_name);
    bosk_release(environment, (void *)registry->types.items);
    bosk_names_free(environment, &registry->properties.by_name);
    bosk_release(environment, (void *)registry->properties.list.items);
    bosk_arena_free(&registry->arena);
}
