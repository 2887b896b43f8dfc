/* Reads and checks the entries of a scenario's "expect" list. */
#include "cli/expectation.h"

#include "base/names.h"

enum {
    FRAME = FACT_COUNT,
    UNTIL,
    NOTE,
    KEY_COUNT
};

const char *const EXPECTATION_KEYS[] = {"fault",  "calls", "interrupted", "running",
                                        "result", "state", "keys",        "frame",
                                        "until",  "note",  NULL};

static bool read_word(const cJSON *json, const char *const *words, struct text *problem) {
    if (!bosk_json_expect(json, cJSON_String, problem))
        return false;
    if (!json || is_among(json->valuestring, words))
        return true;
    bosk_append(problem, "%s is %s, but must be ", QUOTE(json->string), QUOTE(json->valuestring));
    for (const char *const *word = words; *word; word++)
        bosk_append(problem, "%s%s", word == words ? "" : word[1] ? ", " : " or ", *word);
    return false;
}

static bool read_names(const cJSON *json, struct text *problem) {
    if (!bosk_json_expect(json, cJSON_Array, problem))
        return false;
    for (const cJSON *item = json ? json->child : NULL; item; item = item->next) {
        if (cJSON_IsString(item) && *item->valuestring)
            continue;
        bosk_append(problem, "%s lists the types or names of leaves, not %s", QUOTE(json->string),
                    cJSON_IsString(item) ? "an empty string" : bosk_json_kind(item));
        return false;
    }
    return true;
}

static bool read_keys(struct arena *arena, const cJSON *json, struct text *problem) {
    if (!bosk_json_expect(json, cJSON_Object, problem))
        return false;
    if (json && !json->child)
        bosk_append(problem, "\"keys\" is empty, and so expects nothing");
    for (const cJSON *key = json ? json->child : NULL; key && !problem->length; key = key->next) {
        struct text cause = {0};
        bosk_value value;
        if (!bosk_json_value(arena, key, false, &value, &cause))
            bosk_append(problem, "key %s: %s", QUOTE(key->string),
                        cause.length ? cause.bytes : "out of memory");
    }
    return problem->length == 0;
}

static bool read_facts(struct arena *arena, const cJSON *const *facts, struct text *problem) {
    static const char *const results[] = {"success", "failure", "error",
                                          "skipped", "running", NULL};
    static const char *const states[] = {"playing", "paused", "stopped", "finished", NULL};
    return bosk_json_expect(facts[FACT_FAULT], cJSON_String, problem) &&
           read_names(facts[FACT_CALLS], problem) && read_names(facts[FACT_INTERRUPTED], problem) &&
           read_names(facts[FACT_RUNNING], problem) &&
           read_word(facts[FACT_RESULT], results, problem) &&
           read_word(facts[FACT_STATE], states, problem) &&
           read_keys(arena, facts[FACT_KEYS], problem);
}

bool read_expectation(struct arena *arena, const cJSON *json, struct expectation *expectation,
                      struct text *problem) {
    const cJSON *members[KEY_COUNT];
    if (!bosk_json_members(json, EXPECTATION_KEYS, members, problem) ||
        !read_facts(arena, members, problem))
        return false;
    bool expects = false;
    for (size_t i = 0; i < FACT_COUNT; i++) {
        expectation->facts[i] = members[i];
        expects |= members[i] != NULL;
    }
    const cJSON *empty = json->child;
    while (empty && !cJSON_IsNull(empty))
        empty = empty->next;
    if (empty)
        bosk_append(problem, "%s is null, and so expects nothing", QUOTE(empty->string));
    else if (!bosk_json_integer(members[FRAME], 1, INT64_MAX, &expectation->frame))
        bosk_append(problem, "\"frame\" must be a whole number from 1");
    else if (!bosk_json_integer(members[UNTIL] ? members[UNTIL] : members[FRAME],
                                expectation->frame, INT64_MAX, &expectation->until))
        bosk_append(problem, "\"until\" must be a whole number, no less than \"frame\"");
    else if (!expects)
        bosk_append(problem, "it expects nothing; give it calls, interrupted, running, result, "
                             "state, keys or fault");
    return problem->length == 0;
}
