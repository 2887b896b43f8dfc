/* Converts /tg/station's composites and subtree calls, and the host's decorators and leaves. */
#include "base/values.h"
#include "formats/tgstation/tgstation.h"

static const char *const STRUCTURE[] = {"type",     "dm_type",  "bindings",  "vars",    "child",
                                        "children", "behavior", "decorator", "subtype", NULL};
static const char *const OBSERVER_VARS[] = {"invert", "observer_abort", "polling_rate", NULL};

enum {
    LONGEST_PATH = 512
};

static bool is_under(const char *path, const char *base) {
    size_t length = strlen(base);
    return strncmp(path, base, length) == 0 && (path[length] == '/' || !path[length]);
}

/* Vars are in "vars", or loose among the node's other keys. Pass NULL to get the first. */
static const cJSON *next_var(const struct job *job, const cJSON *var, bool *is_loose) {
    if (!var)
        *is_loose = true;
    var = var ? var->next : cJSON_GetArrayItem(job->json, 0);
    while (*is_loose && var && is_among(var->string, STRUCTURE))
        var = var->next;
    if (var || !*is_loose)
        return var;
    *is_loose = false;
    const cJSON *vars = json_member(job->json, "vars");
    return cJSON_IsObject(vars) ? vars->child : NULL;
}

void bosk_pass_over_vars(const struct job *job, const char *const *known) {
    bool is_loose;
    bool decorates = is_under(job->path, DECORATOR_PATH);
    bool is_leaf = is_under(job->path, LEAF_PATH);
    for (const cJSON *var = NULL;
         is_going_well(job->importer) && (var = next_var(job, var, &is_loose));)
        if (!is_among(var->string, known) &&
            !is_among(var->string, decorates ? OBSERVER_VARS
                                   : is_leaf ? WORDS("time_between_perform")
                                             : NO_WORDS))
            bosk_remark(job->importer->draft, job->node, "var %s has no effect",
                        QUOTE(var->string));
}

/* Null replaces a default. Where a parameter cannot be null, it is 0, as in the game's sums. */
static void give_null(const struct job *job, const bosk_param_def *param) {
    bosk_value value = bosk_null();
    if (param->type >= BOSK_BOOLEAN && param->type <= BOSK_NUMBER &&
        !(param->flags & BOSK_OPTIONAL))
        value = bosk_integer(0);
    if (bosk_is_true(&param->default_value) || param->flags & BOSK_REQUIRED)
        bosk_draft_set(job->importer->draft, job->node, param->name, &value);
}

/* `taken` are the vars that the nodes around the job's stand for. */
static void give_vars(const struct job *job, const bosk_type_def *def, const char *const *taken) {
    bool is_loose;
    for (const cJSON *var = NULL;
         is_going_well(job->importer) && (var = next_var(job, var, &is_loose));) {
        const bosk_value value = bosk_read_tg_value(job, var);
        const bosk_param_def *declared = bosk_declared_param(def, var->string);
        if (is_blank(&value) || (is_among(var->string, taken) && !declared))
            continue;
        if (declared && declared->type == BOSK_KEY && value.type == BOSK_STRING)
            bosk_unscoped_key(job->importer, job->node, value.string);
        if (value.type == BOSK_NULL && declared && is_going_well(job->importer))
            give_null(job, declared);
        else
            bosk_give_loosely(job->importer, job->node, def, var->string, value);
    }
}

static const char *path_field(const cJSON *json) {
    const char *type = json_text(json, "type");
    return strcmp(type, "leaf") == 0        ? "behavior"
           : strcmp(type, "decorator") == 0 ? "decorator"
           : strcmp(type, "subtree") == 0   ? "subtype"
                                            : NULL;
}

static bool is_left_out(const struct job *parent, const cJSON *json) {
    const char *field = path_field(json);
    if (!field || *json_text(json, field) != '$')
        return false;
    const bosk_value path = bosk_read_tg_value(parent, json_member(json, field));
    return path.type == BOSK_NULL || is_blank(&path);
}

/* Composites */

static const cJSON *first_child(const struct job *job) {
    const cJSON *children = json_member(job->json, "children");
    if (children && !cJSON_IsArray(children))
        REFUSE(job, "\"children\" must be a list, not %s", bosk_json_kind(children));
    return children && cJSON_IsArray(children) ? children->child : NULL;
}

static uint32_t count_children(const struct job *job) {
    uint32_t count = 0;
    for (const cJSON *child = first_child(job); child; child = child->next)
        count += !is_left_out(job, child);
    return count;
}

/* The first child goes under `first_parent`. */
static void read_children(const struct job *job, bosk_draft_node first_parent,
                          bosk_draft_node parent) {
    struct location location = {job->library->file, "children", 0};
    for (const cJSON *child = first_child(job); child; child = child->next, location.position++) {
        if (is_left_out(job, child))
            continue;
        bosk_read_tg_node(job->library, first_parent, child, location);
        first_parent = parent;
    }
}

static void make_chain(const struct job *job, bosk_draft_node node, const char *type) {
    bool is_empty = count_children(job) == 0;
    bosk_become(job->importer, node,
                !is_empty                       ? type
                : strcmp(type, "sequence") == 0 ? "succeed"
                                                : "fail");
    read_children(job, node, node);
}

static void make_subplan(const struct job *job) {
    struct importer *importer = job->importer;
    bool on_success = bosk_choice_var(job, "success_policy", 0, 1);
    bool on_failure = bosk_choice_var(job, "failure_policy", 0, 1);
    bosk_pass_over_vars(job, WORDS("success_policy", "failure_policy", "loop_delay"));
    if (!on_success && !on_failure) {
        make_chain(job, job->node, "sequence");
        return;
    }
    double delay = seconds_var(job, "loop_delay", 0);
    bosk_become(importer, job->node, "subplan");
    give_text(importer, job->node, "loop_on",
              !on_failure   ? "success"
              : !on_success ? "failure"
                            : "both");
    bosk_give(importer, job->node, "delay", delay > 0 ? bosk_number(delay) : bosk_null());
    if (count_children(job) == 1)
        read_children(job, job->node, job->node);
    else
        make_chain(job, bosk_imply(importer, job->node, "sequence"), "sequence");
}

static void make_parallel(const struct job *job) {
    struct importer *importer = job->importer;
    bosk_draft_node node = job->node;
    uint32_t count = count_children(job);
    bool needs_all = bosk_choice_var(job, "success_policy", 0, 1) && count > 1;
    bool repeats = flag_var(job, "repeat_secondary", false);
    bool fails_on_any = bosk_choice_var(job, "failure_policy", 0, 1) && !repeats;
    bool follows_primary =
        flag_var(job, "finish_on_primary", false) || (!needs_all && !fails_on_any);
    double delay = repeats ? seconds_var(job, "repeat_secondary_delay", 0) : 0;
    bosk_pass_over_vars(job, WORDS("success_policy", "failure_policy", "repeat_secondary",
                                   "repeat_secondary_delay", "finish_on_primary"));
    bosk_become(importer, node, count > 0 ? "restarting_parallel" : "fail");
    if (count == 0)
        return;
    give_flag(importer, node, "primary", follows_primary || repeats);
    bosk_give(importer, node, "failure", fails_on_any ? bosk_integer(1) : bosk_null());
    if (!follows_primary && !repeats && needs_all != fails_on_any)
        give_text(importer, node, "primary_result", needs_all ? "failure" : "success");
    give_flag(importer, node, "repeat_secondaries", repeats);
    bosk_give(importer, node, "delay", delay > 0 ? bosk_number(delay) : bosk_null());
    /* Secondaries that repeat never all succeed, so the primary's success only starts it again. */
    bosk_draft_node first_parent = node;
    if (repeats && !follows_primary) {
        first_parent = bosk_imply(importer, node, "repeat");
        give_text(importer, first_parent, "pace", "next_frame");
    }
    read_children(job, first_parent, node);
}

/* Subtrees */

static const char *request_callee(const struct job *job) {
    const cJSON *bindings = json_member(job->json, "bindings");
    if (bindings && !cJSON_IsObject(bindings))
        REFUSE(job, "\"bindings\" must be an object, not %s", bosk_json_kind(bindings));
    if (cJSON_GetArraySize(bindings) > BOSK_MAX_PARAMS)
        bosk_break_tree(job->importer, job->node, BOSK_OVER_LIMIT, "it has more than %d bindings",
                        BOSK_MAX_PARAMS);
    struct binding_value *given = bosk_arena_take(
        &job->importer->draft->arena, (size_t)cJSON_GetArraySize(bindings) * sizeof *given);
    if (!had_memory(job->importer, given != NULL) || !is_going_well(job->importer))
        return NULL;
    struct instance instance = {job->path, .given = given, .caller = job->node,
                                .calling = job->library->made};
    for (const cJSON *each = bindings ? bindings->child : NULL; each; each = each->next) {
        /* An object declares a binding of this file, whose root the call is. */
        const bosk_value value =
            cJSON_IsObject(each) ? bosk_string("") : bosk_read_tg_value(job, each);
        if (!is_blank(&value))
            given[instance.given_count++] = (struct binding_value){each->string, value};
    }
    return is_going_well(job->importer) ? bosk_request_instance(job->library, instance) : NULL;
}

static void make_call(const struct job *job) {
    struct importer *importer = job->importer;
    const char *slot = bosk_text_var(job, "override_id");
    const char *tree = strcmp(job->path, SUBTREE_PATH) == 0 ? NULL : request_callee(job);
    bosk_pass_over_vars(job, WORDS("override_id"));
    bosk_become(importer, job->node, tree || slot ? "subtree" : "fail");
    give_text(importer, job->node, "tree", tree);
    give_flag(importer, job->node, "share", tree || slot);
    give_text(importer, job->node, "override", slot);
    give_flag(importer, job->node, "restart", slot != NULL);
}

/* Decorators and leaves */

bool bosk_has_tg_child(const struct job *job) {
    const cJSON *child = json_member(job->json, "child");
    return child && !is_left_out(job, child);
}

void bosk_read_tg_child(const struct job *job, bosk_draft_node parent) {
    if (bosk_has_tg_child(job))
        bosk_read_tg_node(job->library, parent, json_member(job->json, "child"),
                          (struct location){job->library->file, "child", BOSK_NONE});
    else
        bosk_imply(job->importer, parent, "fail");
}

bool bosk_make_observer(const struct job *job, bool is_signalled, int64_t abort) {
    static const char *const aborts[] = {NULL, "self", "lower", "both"};
    struct importer *importer = job->importer;
    abort = bosk_choice_var(job, "observer_abort", abort, COUNT_OF(aborts) - 1);
    give_flag(importer, bosk_become(importer, job->node, "guard"), "invert",
              flag_var(job, "invert", false));
    if (abort == 0)
        return false;
    give_text(importer, job->node, "abort", aborts[abort]);
    give_flag(importer, job->node, "restart", true);
    double rate = seconds_var(job, "polling_rate", 0);
    bosk_give(importer, job->node, "poll",
              rate > 0 && !is_signalled ? bosk_number(rate) : bosk_null());
    return true;
}

void bosk_cool_down(struct job *job, double fallback) {
    double seconds = seconds_var(job, "time_between_perform", fallback);
    if (seconds <= 0)
        return;
    bosk_draft_node throttle = job->node;
    job->node = bosk_wrap(job->importer, throttle, "throttle");
    bosk_give(job->importer, throttle, "seconds", bosk_number(seconds));
}

static void make_own_leaf(struct job *job, const bosk_type_def *def) {
    const bosk_param_def *cooldown = bosk_declared_param(def, "time_between_perform");
    bosk_value fallback = cooldown ? cooldown->default_value : bosk_null();
    bosk_cool_down(job, bosk_convert(&fallback, BOSK_NUMBER) ? fallback.number : 0);
    give_vars(job, def, WORDS("time_between_perform"));
}

/* The game's decorators are tests, so a host usually registers one as a condition. */
static void make_own_decorator(struct job *job, const bosk_type_def *def) {
    if (def && def->kind == BOSK_DECORATOR) {
        give_vars(job, def, NO_WORDS);
        bosk_read_tg_child(job, job->node);
        return;
    }
    struct job test = *job;
    test.node = bosk_wrap(job->importer, job->node, "guard");
    bosk_make_observer(job, false, 0);
    give_vars(&test, def, OBSERVER_VARS);
    bosk_read_tg_child(job, job->node);
}

/* A path that neither the host nor Bosk knows inherits from the nearest above it that one does. */
static void make_typed(struct job *job, const char *base) {
    struct importer *importer = job->importer;
    const bosk_type_def *def = NULL;
    char *path = bosk_arena_bytes(&importer->draft->arena, job->path, strlen(job->path));
    had_memory(importer, path != NULL);
    if (!path)
        return;
    if (strlen(path) > LONGEST_PATH)
        REFUSE(job, "its type path is too long");
    for (size_t length = strlen(path); length > strlen(base) && is_going_well(importer);) {
        def = bosk_host_type(importer, path);
        if (strcmp(path, job->path) != 0 && (def || bosk_is_tg_generic(path)))
            bosk_remark(importer->draft, job->node, "no type has this path, so it runs as %s",
                        QUOTE(path));
        if (def)
            break;
        if (bosk_make_tg_generic(job, path))
            return;
        while (path[--length] != '/')
            continue;
        path[length] = '\0';
    }
    bosk_label(importer, job->node, BOSK_LABEL_TYPE, def ? def->name : NULL);
    (strcmp(base, LEAF_PATH) == 0 ? make_own_leaf : make_own_decorator)(job, def);
}

static void pass_over_bindings(const struct job *job) {
    const cJSON *bindings = json_member(job->json, "bindings");
    for (const cJSON *each = bindings && cJSON_IsObject(bindings) ? bindings->child : NULL;
         each && is_going_well(job->importer); each = each->next)
        if (!cJSON_IsObject(each))
            bosk_remark(job->importer->draft, job->node,
                        "binding %s has no effect, as this is no subtree", QUOTE(each->string));
}

static void read_by_path(struct job *job, const char *field) {
    const char *path = bosk_text_of(job, json_member(job->json, field));
    job->path = path ? path : strcmp(field, "subtype") == 0 ? SUBTREE_PATH : "";
    bosk_label(job->importer, job->node, BOSK_LABEL_TYPE, job->path);
    bool decorates = is_under(job->path, DECORATOR_PATH);
    if (!is_under(job->path, SUBTREE_PATH))
        pass_over_bindings(job);
    if (!*job->path)
        REFUSE(job, "the node has no %s", QUOTE(field));
    else if (json_member(job->json, "children") || (!decorates && json_member(job->json, "child")))
        REFUSE(job, decorates ? "a decorator takes one \"child\", not \"children\""
                              : "only a composite or a decorator has children");
    else if (is_under(job->path, SUBTREE_PATH))
        make_call(job);
    else if (decorates || is_under(job->path, LEAF_PATH))
        make_typed(job, decorates ? DECORATOR_PATH : LEAF_PATH);
    else if (*job->path == '$')
        REFUSE(job, "the binding %s has no value and no default", QUOTE(job->path));
    else
        REFUSE(job, "%s must be a path under " LEAF_PATH ", " DECORATOR_PATH " or " SUBTREE_PATH,
               QUOTE(field));
}

static NOINLINE void check_shape(const struct job *job) {
    static const char *const types[] = {"selector",  "sequence", "parallel", "subplan",
                                        "decorator", "leaf",     "subtree",  NULL};
    const cJSON *vars = json_member(job->json, "vars");
    struct suggestion suggestion = {.wanted = json_text(job->json, "type")};
    bool is_known = is_among(suggestion.wanted, types);
    if (!is_known)
        bosk_consider_words(&suggestion, types);
    if (!*suggestion.wanted)
        REFUSE(job, "a node is an object with a \"type\"");
    else if (!is_known)
        REFUSE(job, "/tg/station has no node type %s%s", QUOTE(suggestion.wanted),
               *suggestion.phrase ? suggestion.phrase
                                  : "; a file in Bosk's own format begins with \"bosk\": 1");
    else if (json_member(job->json, "config") || json_member(job->json, "args"))
        REFUSE(job, "\"config\" and \"args\" are from a draft of the format, whose final form has "
                    "\"vars\"");
    else if (vars && !cJSON_IsObject(vars))
        REFUSE(job, "\"vars\" must be an object, not %s", bosk_json_kind(vars));
    else if (!path_field(job->json) && json_member(job->json, "child"))
        REFUSE(job, "a composite takes \"children\", not \"child\"");
}

void bosk_read_tg_node(struct library *library, bosk_draft_node parent, const cJSON *json,
                       struct location location) {
    struct job job = {library, &library->importer, json, "", parent};
    const char *type = json_text(json, "type");
    if (is_left_out(&job, json))
        return;
    location.spot = json_spot(json);
    job.node = bosk_import(job.importer, parent, type, location);
    check_shape(&job);
    if (!is_going_well(job.importer))
        return;
    if (path_field(json)) {
        read_by_path(&job, path_field(json));
    } else if (strcmp(type, "parallel") == 0) {
        make_parallel(&job);
    } else if (strcmp(type, "subplan") == 0) {
        make_subplan(&job);
    } else {
        bosk_pass_over_vars(&job, NO_WORDS);
        make_chain(&job, job.node, strcmp(type, "sequence") == 0 ? "sequence" : "selector");
    }
}
