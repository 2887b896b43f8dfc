/* Reads a scenario: the stand-ins' answers, the host's events and what is expected. */
#include "cli/scenario.h"

#include "formats/file.h"
#include "trace/tracer.h"

#include <stdlib.h>

struct type_script *find_type_script(const struct scenario *scenario, const char *type) {
    uint32_t index = bosk_names_find(&scenario->scripts_by_type, type);
    return index == BOSK_NONE ? NULL : &scenario->type_scripts.items[index];
}

static struct type_script *add_type_script(struct scenario *scenario, const char *type) {
    struct environment *environment = scenario->arena.environment;
    if (!find_type_script(scenario, type)) {
        if (!RESERVE(environment, scenario->type_scripts, scenario->type_scripts.count + 1) ||
            !bosk_names_put(environment, &scenario->scripts_by_type, type,
                            scenario->type_scripts.count))
            need(NULL);
        scenario->type_scripts.items[scenario->type_scripts.count++] =
            (struct type_script){.type = type};
    }
    return find_type_script(scenario, type);
}

static bosk_status read_answer(struct scenario *scenario, const char *type, const cJSON *json,
                               bosk_answer *answer) {
    if (!cJSON_IsString(json))
        return REFUSE(scenario, "the answers of %s must be words, not %s", QUOTE(type),
                      bosk_json_kind(json));
    struct suggestion suggestion = {.wanted = json->valuestring};
    for (*answer = 0; *answer < BOSK_ANSWER_COUNT; ++*answer) {
        if (strcmp(json->valuestring, spell_answer(*answer)) == 0 ||
            strcmp(json->valuestring, bosk_answer_name(*answer)) == 0)
            return BOSK_OK;
        bosk_consider_name(&suggestion, spell_answer(*answer));
    }
    return REFUSE(scenario, "%s, for %s, is not an answer%s", QUOTE(json->valuestring), QUOTE(type),
                  suggestion.phrase[0] ? suggestion.phrase
                                       : ", as success, failure, running and executing are");
}

static bosk_status read_script(struct scenario *scenario, const char *type, const cJSON *json,
                               struct script *script) {
    if (!json)
        return BOSK_OK;
    if (script->count > 0)
        return REFUSE(scenario, "the answers of %s are given twice", QUOTE(type));
    if (!cJSON_IsArray(json) || !json->child)
        return REFUSE(scenario, "the answers of %s must be a list of one or more", QUOTE(type));
    size_t count = (size_t)cJSON_GetArraySize(json);
    script->answers = need(bosk_arena_take(&scenario->arena, count * sizeof *script->answers));
    bosk_status status = BOSK_OK;
    for (const cJSON *word = json->child; word && status == BOSK_OK; word = word->next)
        status = read_answer(scenario, type, word, &script->answers[script->count++]);
    return status;
}

static bosk_status read_leaf(struct scenario *scenario, const cJSON *json) {
    return read_script(scenario, json->string, json,
                       &add_type_script(scenario, json->string)->step);
}

static bosk_status read_decorator(struct scenario *scenario, const cJSON *json) {
    static const char *const keys[] = {"execute", "report", NULL};
    const cJSON *members[2];
    struct text problem = {0};
    if (!bosk_json_members(json, keys, members, &problem))
        return REFUSE(scenario, "decorator %s: %s", QUOTE(json->string), problem.bytes);
    struct type_script *type_script = add_type_script(scenario, json->string);
    bosk_status status =
        read_script(scenario, type_script->type, members[0], &type_script->execute);
    return status == BOSK_OK
               ? read_script(scenario, type_script->type, members[1], &type_script->report)
               : status;
}

static bosk_status read_action(struct scenario *scenario, const cJSON *json) {
    if (!cJSON_IsString(json))
        return REFUSE(scenario, "\"actions\" lists types, not %s", bosk_json_kind(json));
    add_type_script(scenario, json->valuestring)->is_action = true;
    return BOSK_OK;
}

static bool are_numbers(const cJSON *object) {
    const cJSON *member = object->child;
    while (member && cJSON_IsNumber(member))
        member = member->next;
    return cJSON_IsObject(object) && !member;
}

static bosk_status read_source(struct scenario *scenario, const cJSON *json) {
    static const char *const keys[] = {"value", "distance", "inputs", NULL};
    struct text problem = {0};
    bool sound = bosk_json_expect(json, cJSON_Array, &problem);
    for (const cJSON *item = json->child; item && sound; item = item->next) {
        const cJSON *members[3];
        bosk_value value;
        double distance;
        sound = bosk_json_members(item, keys, members, &problem) && members[0] &&
                bosk_json_value(&scenario->arena, members[0], false, &value, &problem) &&
                (!members[1] || bosk_json_number(members[1], 0, 1e300, &distance)) &&
                (!members[2] || are_numbers(members[2]));
    }
    if (!sound)
        return REFUSE(scenario, "source %s: %s", QUOTE(json->string),
                      problem.length
                          ? problem.bytes
                          : "a candidate has a \"value\", and may have a \"distance\" of 0 or "
                            "more, and \"inputs\" with a number for each scorer");
    add_type_script(scenario, json->string)->candidates = json;
    return BOSK_OK;
}

static bosk_status read_event(struct scenario *scenario, const cJSON *json) {
    enum {
        FRAME,
        DO,
        SET,
        SIGNAL,
        KEY_COUNT
    };
    static const char *const keys[] = {"frame", "do", "set", "signal", NULL};
    static const struct {
        const char *word;
        bosk_status (*command)(bosk_forest *forest, bosk_tree tree);
    } commands[] = {
        {"play", bosk_play}, {"pause", bosk_pause}, {"stop", bosk_stop}, {"reset", bosk_reset}};
    uint32_t position = scenario->event_count++;
    const cJSON *members[KEY_COUNT];
    struct text problem = {0};
    if (!bosk_json_members(json, keys, members, &problem))
        return REFUSE(scenario, "events[%u]: %s", position, problem.bytes);
    struct event *event = &scenario->events[position];
    *event = (struct event){.position = position, .set = members[SET], .signal = members[SIGNAL]};
    if (!bosk_json_integer(members[FRAME], 1, INT64_MAX, &event->frame))
        return REFUSE(scenario, "events[%u]: \"frame\" must be a whole number from 1", position);
    if (!bosk_json_expect(event->set, cJSON_Object, &problem) ||
        !bosk_json_expect(event->signal, cJSON_Object, &problem))
        return REFUSE(scenario, "events[%u]: %s", position, problem.bytes);
    for (size_t i = 0; i < COUNT_OF(commands) && cJSON_IsString(members[DO]); i++)
        if (strcmp(members[DO]->valuestring, commands[i].word) == 0)
            event->command = commands[i].command;
    if (members[DO] && !event->command)
        return REFUSE(scenario, "events[%u]: \"do\" must be play, pause, stop or reset", position);
    return BOSK_OK;
}

static int compare_events(const void *left, const void *right) {
    const struct event *first = left;
    const struct event *second = right;
    if (first->frame != second->frame)
        return first->frame < second->frame ? -1 : 1;
    return first->position < second->position ? -1 : 1;
}

static bosk_status add_expectation(struct scenario *scenario, const cJSON *json) {
    struct expectation *expectation = &scenario->expectations[scenario->expectation_count];
    struct text problem = {0};
    expectation->position = scenario->expectation_count++;
    if (!read_expectation(&scenario->arena, json, expectation, &problem))
        return REFUSE(scenario, "expect[%u]: %s", expectation->position, problem.bytes);
    return BOSK_OK;
}

static int compare_expectations(const void *left, const void *right) {
    const struct expectation *first = left;
    const struct expectation *second = right;
    return compare_events(&(struct event){first->frame, first->position},
                          &(struct event){second->frame, second->position});
}

enum {
    TREE_FILE,
    TREE,
    BLACKBOARD,
    LEAVES,
    DECORATORS,
    ACTIONS,
    SOURCES,
    EVENTS,
    EXPECT,
    NOTE,
    FRAMES,
    DELTA,
    SEED,
    KEY_COUNT
};

static const char *const KEYS[] = {"file",    "tree",    "blackboard", "leaves", "decorators",
                                   "actions", "sources", "events",     "expect", "note",
                                   "frames",  "dt",      "seed",       NULL};

static const struct {
    int kind;
    bosk_status (*read_item)(struct scenario *scenario, const cJSON *json);
} SECTIONS[] = {
    [TREE_FILE] = {cJSON_String, NULL},     [EXPECT] = {cJSON_Array, add_expectation},
    [TREE] = {cJSON_String, NULL},          [BLACKBOARD] = {cJSON_Object, NULL},
    [LEAVES] = {cJSON_Object, read_leaf},   [DECORATORS] = {cJSON_Object, read_decorator},
    [ACTIONS] = {cJSON_Array, read_action}, [SOURCES] = {cJSON_Object, read_source},
    [EVENTS] = {cJSON_Array, read_event},   [NOTE] = {cJSON_String, NULL},
};

static bosk_status read_document(struct scenario *scenario) {
    const cJSON *members[KEY_COUNT];
    struct text problem = {0};
    if (!bosk_json_members(scenario->document, KEYS, members, &problem))
        return REFUSE(scenario, "%s", problem.bytes);
    if (members[FRAMES] && !bosk_json_integer(members[FRAMES], 0, INT64_MAX, &scenario->frames))
        return REFUSE(scenario, "%s must be a whole number of 0 or more", "\"frames\"");
    if (members[SEED] && !bosk_json_integer(members[SEED], INT64_MIN, INT64_MAX, &scenario->seed))
        return REFUSE(scenario, "%s must be a whole number", "\"seed\"");
    if (members[DELTA] && !bosk_json_number(members[DELTA], 0, 1e9, &scenario->delta))
        return REFUSE(scenario, "%s must be a number of seconds, 0 or more", "\"dt\"");

    size_t event_count = (size_t)cJSON_GetArraySize(members[EVENTS]);
    scenario->events = need(bosk_arena_take(&scenario->arena, event_count * sizeof(struct event)));
    size_t expectation_count = (size_t)cJSON_GetArraySize(members[EXPECT]);
    scenario->expectations =
        need(bosk_arena_take(&scenario->arena, expectation_count * sizeof(struct expectation)));
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        if (!bosk_json_expect(members[i], SECTIONS[i].kind, &problem))
            return REFUSE(scenario, "%s", problem.bytes);
        const cJSON *item = members[i] && SECTIONS[i].read_item ? members[i]->child : NULL;
        for (; item; item = item->next)
            if (SECTIONS[i].read_item(scenario, item) != BOSK_OK)
                return BOSK_BAD_FILE;
    }
    qsort(scenario->events, scenario->event_count, sizeof(struct event), compare_events);
    qsort(scenario->expectations, expectation_count, sizeof(struct expectation),
          compare_expectations);
    for (size_t i = 0; i < expectation_count && !members[FRAMES]; i++)
        if (i == 0 || scenario->expectations[i].until > scenario->frames)
            scenario->frames = scenario->expectations[i].until;
    scenario->tree_file = cJSON_GetStringValue(members[TREE_FILE]);
    scenario->tree = cJSON_GetStringValue(members[TREE]);
    scenario->blackboard = members[BLACKBOARD];
    return BOSK_OK;
}

bosk_status read_scenario(bosk_forest *forest, const char *path, struct scenario *scenario) {
    struct environment *environment = environment_of(forest);
    *scenario = (struct scenario){
        .file = path, .arena = {.environment = environment}, .frames = 10, .delta = 0.1};
    if (!path)
        return BOSK_OK;
    file_contents contents;
    bosk_status status = bosk_read_file(environment, path, &contents);
    if (status == BOSK_OK)
        status =
            bosk_json_parse(environment, contents.items, contents.count, path, &scenario->document);
    bosk_release(environment, contents.items);
    return status == BOSK_OK ? read_document(scenario) : status;
}

void free_scenario(struct scenario *scenario) {
    cJSON_Delete(scenario->document);
    bosk_names_free(scenario->arena.environment, &scenario->scripts_by_type);
    bosk_release(scenario->arena.environment, scenario->type_scripts.items);
    bosk_arena_free(&scenario->arena);
}
