/* Resolves the names in each state machine's transitions, and refuses what cannot be run. */
#include "base/hash.h"
#include "blueprint/machine.h"
#include "compile/compiler.h"

struct resolver {
    struct compiler *compiler;
    const struct node *node; /* The machine. */
    struct machine *machine;
    struct names states; /* Leads from each state's name to its position. */
    bosk_status status;  /* It is BOSK_OK while the compiler can go on. */
};

/* Reports an error, after which nothing is concluded about the machine. */
PRINTF(3, 4)
static void refuse(struct resolver *resolver, struct site site, const char *format, ...) {
    struct compiler *compiler = resolver->compiler;
    struct text cause = {0};
    va_list values;
    va_start(values, format);
    bosk_append_values(&cause, format, values);
    va_end(values);
    compiler->lines.items[resolver->node->index].is_flawed = true;
    if (resolver->status == BOSK_OK)
        resolver->status =
            bosk_go_on(compiler, bosk_blame_site(compiler, site, BOSK_BAD_FILE, "%s", cause.bytes));
}

static struct site site_of_node(const struct resolver *resolver, const struct node *node) {
    return site_of_line(resolver->compiler, node->index);
}

static struct site site_of_param(const struct resolver *resolver, const struct node *node,
                                 uint32_t param, uint32_t item) {
    const struct draft_param *given = param_named(line_of(resolver->compiler, node)->origin->params,
                                                  node->type->def.params[param].name);
    const struct site site = site_of_node(resolver, node);
    return item == BOSK_NONE ? bosk_site_in_param(site, given, BOSK_NONE, 0)
                             : bosk_site_of_item(site, given, item);
}

/* A disabled node is a `skip`, and a blueprint that is rebuilt from a snapshot knows no more. */
static bool is_disabled(const struct compiler *compiler, const struct node *node) {
    return node->type == bosk_built_in_type(compiler->environment->registry, "skip");
}

static bool has(const struct node *node, uint32_t param) {
    return node->facts->written[param].type != BOSK_NULL;
}

static uint32_t count_states(const struct compiler *compiler, const struct node *machine) {
    uint32_t count = 0;
    for (; count < machine->child_count; count++) {
        const struct node_origin *origin = line_of(compiler, machine->children[count])->origin;
        const char *type = origin->disabled_type ? origin->disabled_type : "";
        if (is_transition(machine->children[count]) ||
            strcmp(is_placeholder(origin) ? origin->labels[BOSK_LABEL_TYPE] : type, "transition") ==
                0)
            break;
    }
    return count;
}

static void add_state(struct resolver *resolver, const struct node *state, uint64_t *hash) {
    const char *name = state->facts->name;
    const bool is_off = is_disabled(resolver->compiler, state);
    if (!*name) {
        if (!is_off)
            refuse(resolver, site_of_node(resolver, state),
                   "it is a state of a state machine, so it needs a \"name\"");
    } else if (bosk_names_find(&resolver->states, name) != BOSK_NONE) {
        refuse(resolver, site_of_node(resolver, state), "an earlier state is called %s too",
               QUOTE(name));
    } else if (!bosk_names_put(resolver->compiler->environment, &resolver->states, name,
                               state->position)) {
        resolver->status = BOSK_OUT_OF_MEMORY;
    } else if (!is_off) {
        *hash = bosk_mix_string(0, name) | 1;
        if (resolver->machine->first_state == BOSK_NONE)
            resolver->machine->first_state = state->position;
    }
}

/* Returns the state that a parameter or one of its items names, or BOSK_NONE after an error. */
static uint32_t find_state(struct resolver *resolver, const struct node *node, uint32_t param,
                           uint32_t item) {
    const bosk_value *value = &node->constants[param];
    const bosk_value *name = item == BOSK_NONE ? value : &value->items[item];
    const char *param_name = node->type->def.params[param].name;
    if (name->type != BOSK_STRING) {
        refuse(resolver, site_of_param(resolver, node, param, item),
               "parameter %s: it must be a state's name, or a list of them", QUOTE(param_name));
        return BOSK_NONE;
    }
    const uint32_t state = bosk_names_find(&resolver->states, name->string);
    if (state != BOSK_NONE)
        return state;
    struct suggestion suggestion = {.wanted = name->string};
    if (bosk_may_guess(resolver->compiler, resolver->states.count))
        bosk_consider_all(&suggestion, &resolver->states);
    const bool means_any = param == TRANSITION_FROM &&
                           (strcmp(name->string, "any") == 0 || strcmp(name->string, "*") == 0);
    refuse(resolver, site_of_param(resolver, node, param, item),
           "parameter %s: the machine has no state %s%s", QUOTE(param_name), QUOTE(name->string),
           means_any ? "; to lead from any state, leave it out" : suggestion.phrase);
    return BOSK_NONE;
}

static void find_sources(struct resolver *resolver, struct transition *transition) {
    const struct node *node = transition->node;
    transition->is_from_others = !has(node, TRANSITION_FROM);
    const uint32_t param = transition->is_from_others ? TRANSITION_EXCEPT : TRANSITION_FROM;
    const bool is_list = node->constants[param].type == BOSK_LIST;
    const uint32_t count = is_list ? node->constants[param].length : has(node, param);
    uint32_t *listed =
        bosk_arena_take(&resolver->compiler->blueprint->arena, count * sizeof *listed);
    if (!listed) {
        resolver->status = BOSK_OUT_OF_MEMORY;
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        listed[i] = find_state(resolver, node, param, is_list ? i : BOSK_NONE);
    transition->listed = listed;
    transition->listed_count = count;
    if (param == TRANSITION_FROM && count == 1 && listed[0] == transition->to &&
        transition->to != BOSK_NONE && !transition->reenters)
        refuse(resolver, site_of_param(resolver, node, TRANSITION_TO, BOSK_NONE),
               "it leads back to its own state, which needs \"reenter\": true");
}

/* Returns why a transition's parameters and child do not go together, or NULL. */
static const char *why_unsound(const struct node *node) {
    const struct node *test = node->child_count > 0 ? node->children[0] : NULL;
    const uint32_t triggers = node->child_count + has(node, TRANSITION_ON) +
                              has(node, TRANSITION_SIGNAL) + has(node, TRANSITION_AFTER);
    if (triggers != 1)
        return triggers == 0 ? "a transition needs a trigger: \"on\", \"signal\", \"after\", "
                               "\"when\", or a condition as its child"
                             : "a transition takes only one of \"on\", \"signal\", \"after\", "
                               "\"when\" and a child; a further test goes in \"if\"";
    if (test && test->type->index != BOSK_NONE &&
        (test->type->def.kind != BOSK_CONDITION || test->type->plain.flow != FLOW_HOOKS))
        return "a transition's child must be a condition that tests something";
    if (has(node, TRANSITION_FROM) && has(node, TRANSITION_EXCEPT))
        return "a transition takes \"from\" or \"except\", but not both";
    if (has(node, TRANSITION_INTO) && !has(node, TRANSITION_SIGNAL))
        return "\"into\" does nothing without \"signal\"";
    if (!test && (has(node, TRANSITION_POLL) || node->constants[TRANSITION_INVERT].boolean))
        return "\"poll\" and \"invert\" do nothing without \"when\" or a child";
    return NULL;
}

static void add_transition(struct resolver *resolver, struct transition *transition) {
    struct compiler *compiler = resolver->compiler;
    const struct node *node = transition->node;
    if (line_of(compiler, node)->is_flawed)
        compiler->lines.items[resolver->node->index].is_flawed = true;
    if (line_of(compiler, node)->is_flawed || is_disabled(compiler, node))
        return;
    if (why_unsound(node))
        refuse(resolver, site_of_node(resolver, node), "%s", why_unsound(node));
    transition->reenters = node->constants[TRANSITION_REENTER].boolean;
    transition->to = find_state(resolver, node, TRANSITION_TO, BOSK_NONE);
    find_sources(resolver, transition);
    if (transition->to == BOSK_NONE || !resolver->machine->names[transition->to])
        return;
    transition->trigger = has(node, TRANSITION_ON)       ? TRIGGER_RESULT
                          : has(node, TRANSITION_SIGNAL) ? TRIGGER_SIGNAL
                          : has(node, TRANSITION_AFTER)  ? TRIGGER_DELAY
                                                         : TRIGGER_TEST;
    resolver->machine->hears_signals |= transition->trigger == TRIGGER_SIGNAL;
    resolver->machine->has_delays |= transition->trigger == TRIGGER_DELAY;
}

static bosk_status resolve_machine(struct compiler *compiler, const struct node *node) {
    struct arena *arena = &compiler->blueprint->arena;
    const uint32_t state_count = count_states(compiler, node);
    const uint32_t transition_count = node->child_count - state_count;
    struct machine *machine = bosk_arena_take(arena, sizeof *machine);
    uint64_t *names = bosk_arena_take(arena, state_count * sizeof *names);
    struct transition *transitions = bosk_arena_take(arena, transition_count * sizeof *transitions);
    if (!machine || !names || !transitions)
        return BOSK_OUT_OF_MEMORY;
    *machine = (struct machine){names, transitions, state_count, transition_count, BOSK_NONE};
    node->facts->machine = machine;
    struct resolver resolver = {compiler, node, machine};
    for (uint32_t i = state_count; i < node->child_count; i++) {
        const struct node *child = node->children[i];
        if (is_transition(child) || line_of(compiler, child)->is_flawed ||
            is_disabled(compiler, child))
            continue;
        refuse(&resolver, site_of_node(&resolver, child),
               "a machine's states come before its transitions");
        return resolver.status;
    }
    for (uint32_t i = 0; i < state_count && resolver.status == BOSK_OK; i++)
        add_state(&resolver, node->children[i], &names[i]);
    for (uint32_t i = 0; i < transition_count && resolver.status == BOSK_OK; i++) {
        transitions[i].node = node->children[state_count + i];
        transitions[i].position = state_count + i;
        add_transition(&resolver, &transitions[i]);
    }
    bosk_names_free(compiler->environment, &resolver.states);
    return resolver.status;
}

bosk_status bosk_resolve_machines(struct compiler *compiler) {
    const struct blueprint *blueprint = compiler->blueprint;
    bosk_status status = BOSK_OK;
    for (uint32_t i = 1; i < blueprint->node_count && status == BOSK_OK; i++) {
        const struct node *node = &blueprint->nodes[i];
        if (is_machine(node))
            status = resolve_machine(compiler, node);
        else if (is_transition(node) && !is_machine(node->parent) &&
                 !is_placeholder(line_of(compiler, node->parent)->origin))
            status = bosk_go_on(
                compiler, REFUSE_NODE(compiler, node, "only a state machine can have transitions"));
    }
    return status;
}
