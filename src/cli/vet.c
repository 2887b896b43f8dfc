/* Refuses the slips in a scenario that would leave a test passing for the wrong reason. */
#include "catalog/catalog.h"
#include "cli/run.h"

static bosk_status check_name(struct run *run, const char *location, const char *name,
                              bool is_signal) {
    const struct blueprint *blueprint = bosk_find_latest(run->forest, run->blueprint)->blueprint;
    const bosk_key key = bosk_find_key(run->forest->key_names, name);
    if (key && bosk_map_find(&blueprint->keys,
                             is_signal ? in_scope(key, SCOPE_SIGNAL) : outside_subtrees(key)))
        return BOSK_OK;
    if (key && !is_signal && scope_of(key) == SCOPE_NEAREST &&
        bosk_map_find(&blueprint->keys, in_scope(key, SCOPE_AGENT)))
        return BOSK_OK;
    struct suggestion suggestion = {.wanted = name};
    for (const struct slot *slot = blueprint->properties; slot && !is_signal; slot = slot->next)
        bosk_consider_name(&suggestion, slot->name);
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        const uint32_t scope = scope_of(slot->known_as ? slot->known_as : slot->key);
        if (is_signal ? scope == SCOPE_SIGNAL : scope <= SCOPE_FOREST)
            bosk_consider_name(&suggestion, slot->name);
    }
    return REFUSE(&run->scenario, "%s: the tree neither uses nor declares a %s %s%s", location,
                  is_signal ? "signal" : "key", QUOTE(name), suggestion.phrase);
}

static bosk_status check_names(struct run *run, const char *list, uint32_t position,
                               const cJSON *object, bool are_signals) {
    struct text location = {0};
    bosk_append(&location, position == BOSK_NONE ? "%s" : "%s[%u]", list, position);
    for (const cJSON *item = object ? object->child : NULL; item; item = item->next)
        if (check_name(run, location.bytes, item->string, are_signals) != BOSK_OK)
            return BOSK_BAD_FILE;
    return BOSK_OK;
}

/* Returns the part of the scenario that says something of the type which none of its nodes can
 * use. */
static const char *misplaced_in(const struct type_script *type_script) {
    const uint32_t leaves = 1 << BOSK_ACTION | 1 << BOSK_CONDITION | 1 << BOSK_STRATEGY;
    if (type_script->step.count > 0 && !(type_script->kinds & leaves))
        return "leaves";
    if (type_script->is_action && !(type_script->kinds & leaves))
        return "actions";
    if (type_script->execute.count + type_script->report.count > 0 &&
        !(type_script->kinds & 1 << BOSK_DECORATOR))
        return "decorators";
    return type_script->candidates && !(type_script->kinds & 1 << BOSK_SOURCE) ? "sources" : NULL;
}

static bosk_status check_inputs(struct run *run, const cJSON *candidates) {
    for (const cJSON *item = candidates ? candidates->child : NULL; item; item = item->next) {
        const cJSON *inputs = json_member(item, "inputs");
        for (const cJSON *input = inputs ? inputs->child : NULL; input; input = input->next) {
            const bosk_type_def *def =
                bosk_get_type(run->forest, bosk_find_type(run->forest, input->string));
            if (!def || def->kind != BOSK_SCORER)
                return REFUSE(&run->scenario, "source %s: there is no scorer %s",
                              QUOTE(candidates->string), QUOTE(input->string));
        }
    }
    return BOSK_OK;
}

static bosk_status check_type_scripts(struct run *run) {
    for (uint32_t i = 0; i < run->scenario.type_scripts.count; i++) {
        const struct type_script *type_script = &run->scenario.type_scripts.items[i];
        struct suggestion suggestion = {.wanted = type_script->type};
        if (type_script->kinds && misplaced_in(type_script))
            return REFUSE(&run->scenario,
                          "%s is listed in \"%s\", but is another kind of node here",
                          QUOTE(type_script->type), misplaced_in(type_script));
        if (type_script->kinds && check_inputs(run, type_script->candidates) != BOSK_OK)
            return BOSK_BAD_FILE;
        if (type_script->kinds)
            continue;
        for (const struct stand_in *other = run->stand_ins.first; other; other = other->next)
            bosk_consider_name(&suggestion, other->type);
        return REFUSE(&run->scenario, "no stand-in has the type %s%s", QUOTE(type_script->type),
                      suggestion.phrase);
    }
    return BOSK_OK;
}

bosk_status vet_scenario(struct run *run) {
    const struct scenario *scenario = &run->scenario;
    bosk_status status = check_names(run, "blackboard", BOSK_NONE, scenario->blackboard, false);
    for (uint32_t i = 0; i < scenario->event_count && status == BOSK_OK; i++) {
        const struct event *event = &scenario->events[i];
        if (event->frame > scenario->frames)
            return REFUSE(&run->scenario,
                          "events[%u]: frame %lld comes after the last, which is %lld",
                          event->position, (long long)event->frame, (long long)scenario->frames);
        status = check_names(run, "events", event->position, event->set, false);
        if (status == BOSK_OK)
            status = check_names(run, "events", event->position, event->signal, true);
    }
    for (uint32_t i = 0; i < scenario->expectation_count && status == BOSK_OK; i++) {
        const struct expectation *expectation = &scenario->expectations[i];
        if (expectation->until > scenario->frames)
            return REFUSE(
                &run->scenario, "expect[%u]: frame %lld comes after the last, which is %lld",
                expectation->position, (long long)expectation->until, (long long)scenario->frames);
        status =
            check_names(run, "expect", expectation->position, expectation->facts[FACT_KEYS], false);
    }
    return status == BOSK_OK ? check_type_scripts(run) : status;
}
