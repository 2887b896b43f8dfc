/* Makes a node of each XML element, with its pre- and post-conditions. */
#include "formats/btcpp/btcpp.h"
#include "types/parameter.h"

static bool is_explicit(const struct element *element) {
    return has_tag(element, "Action") || has_tag(element, "Condition") ||
           has_tag(element, "Control") || has_tag(element, "Decorator");
}

const char *bosk_type_of_element(const struct element *element) {
    const char *id = is_explicit(element) ? bosk_attribute(element, "ID") : NULL;
    return id ? id : element->tag;
}

bool bosk_is_port(const char *attribute) {
    return *attribute != '_' && !is_name(attribute, "name") && !is_name(attribute, "ID");
}

/* Pre- and post-conditions */

struct condition {
    const char *attribute, *param;
};

/* Puts a node of this type around the job's, if the element has any of the conditions. */
static void wrap_in(struct job *job, const char *type, const struct condition *conditions,
                    size_t count) {
    bosk_draft_node outer = job->node;
    for (size_t i = 0; i < count; i++)
        if (bosk_give_script(job, outer, conditions[i].attribute, conditions[i].param) &&
            job->node == outer)
            job->node = bosk_wrap(job->importer, outer, type);
}

static void wrap_in_conditions(struct job *job) {
    static const struct condition before[] = {
        {"_failureIf", "fail_if"}, {"_successIf", "succeed_if"}, {"_skipIf", "skip_if"}};
    static const struct condition during = {"_while", "if"};
    static const struct condition after[] = {{"_onSuccess", "on_success"},
                                             {"_onFailure", "on_failure"},
                                             {"_post", "on_either"},
                                             {"_onHalted", "on_interrupt"}};
    bool has_any = false;
    for (const char **pair = job->element->attributes; *pair; pair += 2)
        has_any |= **pair == '_';
    if (!has_any)
        return;
    /* A forced result counts as the node's own, but _while halts the node from outside. */
    bool can_force = bosk_script(job, "_failureIf") || bosk_script(job, "_successIf");
    size_t outside = can_force ? 3 : 0;
    wrap_in(job, "afterwards", after, outside);
    wrap_in(job, "precondition", before, COUNT_OF(before));
    wrap_in(job, "run_while", &during, 1);
    wrap_in(job, "afterwards", after + outside, COUNT_OF(after) - outside);
}

/* Subtrees */

static void pass(struct job *job, const char *tree, const char *port, const char *text) {
    bool is_plus = strcmp(job->type, "SubTreePlus") == 0;
    const char *key = bosk_key_of_port(job, port, text);
    if (!key && job->project->is_v3 && !is_plus)
        key = bosk_as_key_name(job, bosk_string(text)).string;
    const bosk_value value = key       ? bosk_from_key(key)
                             : is_plus ? bosk_string(text)
                                       : bosk_number_or_text(bosk_string(text));
    if (!is_going_well(job->importer) || (key && !*key))
        return;
    bosk_draft_pass(job->importer->draft, job->node, port, &value);
    bosk_need_declaration(job->project, tree, port, BOSK_ANY);
    if (key)
        bosk_need_declaration(job->project, job->project->tree->id, key, BOSK_ANY);
    else
        bosk_note_setting(job->project, (struct setting){tree, port, text, job->node, true});
}

static void pass_defaults(struct job *job, const char *tree) {
    const struct project *project = job->project;
    uint32_t model = bosk_names_find(&project->models_by_id, tree);
    if (model == BOSK_NONE || project->is_v3 || !has_tag(&project->models.items[model], "SubTree"))
        return;
    if (project->models.items[model].child_count > BOSK_MAX_PARAMS)
        bosk_break_tree(job->importer, job->node, BOSK_OVER_LIMIT,
                        "the TreeNodesModel gives %s more than %d ports", QUOTE(tree),
                        BOSK_MAX_PARAMS);
    for (const struct element *port = project->models.items[model].first_child;
         port && is_going_well(job->importer); port = port->next) {
        const char *name = bosk_attribute(port, "name");
        const char *fallback = bosk_attribute(port, "default");
        if (!strstr(port->tag, "_port") || !name || !bosk_is_port(name) ||
            bosk_attribute(job->element, name))
            continue;
        if (fallback && *fallback)
            pass(job, tree, name, fallback);
        else
            REFUSE(
                job,
                "the TreeNodesModel gives %s the port %s with no default, and it is missing here",
                QUOTE(tree), QUOTE(name));
    }
}

static bool is_on(const struct job *job, const char *attribute) {
    const char *text = bosk_attribute(job->element, attribute);
    return text && *text &&
           bosk_read_literal(job, attribute, text, (struct parsed_type){BOSK_BOOLEAN}).boolean;
}

static void make_subtree(struct job *job, const char *tree) {
    if (!tree)
        REFUSE(job, "it needs the ID of a tree");
    if (job->element->child_count > 0)
        REFUSE(job, "a subtree takes no children, but this has %u", job->element->child_count);
    bool shares_all = is_on(job, "__shared_blackboard") && job->project->is_v3;
    bool shares = shares_all || is_on(job, "_autoremap") || is_on(job, "__autoremap");
    if (!tree || !is_going_well(job->importer))
        return;
    if (!shares_all && is_on(job, "__shared_blackboard"))
        bosk_remark(job->importer->draft, job->node,
                    "__shared_blackboard has no effect in version 4, which has _autoremap");
    if (!shares)
        pass_defaults(job, tree);
    for (const char **pair = job->element->attributes; *pair && is_going_well(job->importer);
         pair += 2) {
        if (bosk_is_port(pair[0]) && shares_all)
            bosk_remark(job->importer->draft, job->node,
                        "port %s has no effect on a shared blackboard", QUOTE(pair[0]));
        else if (bosk_is_port(pair[0]))
            pass(job, tree, pair[0], pair[1]);
    }
    give_text(job->importer, bosk_become(job->importer, job->node, "subtree"), "tree", tree);
    give_flag(job->importer, job->node, "share", shares);
}

/* The host's types, and Bosk's own */

/* A port is read as its parameter's type, in the same way from a literal as from a key. */
static bosk_value read_port(const struct job *job, const bosk_param_def *declared,
                            const char *port) {
    const bosk_value_type type = declared ? written_type_of(declared) : BOSK_ANY;
    const bosk_value value = bosk_port(job, port);
    if (value.type == BOSK_STRING && value.length == 0 && needs_more_than_empty_text(declared))
        return required(job, port, bosk_null());
    if (type == BOSK_KEY)
        return bosk_as_key_name(job, value);
    if (type == BOSK_ANY || type > BOSK_LIST)
        return value;
    return value.type == BOSK_STRING
               ? bosk_read_literal(job, port, value.string, (struct parsed_type){type})
               : bosk_parse_key(job, value, type);
}

static void make_custom(struct job *job, const bosk_type_def *def) {
    const bosk_forest *forest = job->importer->draft->forest;
    bosk_remark_on_namesake(job->importer, job->node, job->type);
    def = def ? def : bosk_get_type(forest, bosk_find_type(forest, job->type));
    if (!def)
        bosk_remark_on_unknown_type(job);
    for (const char **pair = job->element->attributes; *pair; pair += 2)
        if (bosk_is_port(pair[0]) ||
            (bosk_declared_param(def, pair[0]) && !bosk_is_reserved_attribute(pair[0])))
            bosk_give_loosely(job->importer, job->node, def, pair[0],
                              read_port(job, bosk_declared_param(def, pair[0]), pair[0]));
    for (const struct element *child = job->element->first_child; child; child = child->next)
        bosk_read_element(job->project, job->node, child);
}

void bosk_read_element(struct project *project, bosk_draft_node parent,
                       const struct element *element) {
    struct importer *importer = &project->importer;
    struct job job = {project, importer, element, bosk_type_of_element(element)};
    job.node = bosk_import(
        importer, parent, job.type,
        (struct location){project->tree->file, .line = element->line, .spot = element->spot});
    bool is_subtree = has_tag(element, "SubTree") || has_tag(element, "SubTreePlus");
    const char *name = bosk_attribute(element, "name");
    if (name && *name && job.node) /* The nodes that stand for its conditions have no name. */
        draft_node(importer->draft, job.node)->known_as = bosk_compose(importer, "%s", name);
    if (is_explicit(element) && !bosk_attribute(element, "ID"))
        REFUSE(&job, "it needs an ID, which is its type");
    else if (!is_explicit(element) && !is_subtree && bosk_attribute(element, "ID"))
        REFUSE(&job, "only Action, Condition, Control, Decorator and SubTree take an ID; a label "
                     "goes in \"name\"");
    wrap_in_conditions(&job);
    if (!is_going_well(importer))
        return;

    const char *description = bosk_attribute(element, "_description");
    if (description && element->comment)
        description = bosk_compose(importer, "%s\n%s", description, element->comment);
    bosk_label(importer, job.node, BOSK_LABEL_NAME,
               name && strcmp(name, job.type) != 0 ? name : NULL);
    bosk_label(importer, job.node, BOSK_LABEL_NOTE, description ? description : element->comment);
    const bosk_type_def *own = bosk_host_type(importer, job.type);
    bosk_remark_on_attributes(&job, own);
    if (is_subtree)
        make_subtree(&job, bosk_attribute(element, "ID"));
    else if (!own && bosk_make_btcpp_built_in(&job))
        return;
    else if (!own && project->is_v3 && element->child_count == 0 &&
             bosk_names_find(&project->trees_by_id, job.type) != BOSK_NONE)
        make_subtree(&job, job.type);
    else
        make_custom(&job, own);
}
