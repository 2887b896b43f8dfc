/* Converts blackboards to and from JSON. */
#include "base/names.h"
#include "bosk/load.h"
#include "formats/json.h"

bosk_status bosk_keys_to_json(bosk_forest *forest, uint64_t board, cJSON **object) {
    struct environment *environment = environment_of(forest);
    uint32_t count = 0;
    *object = NULL;
    bosk_status status = bosk_list_keys(forest, board, NULL, 0, &count);
    bosk_key *keys = status == BOSK_OK ? bosk_allocate(environment, count * sizeof *keys) : NULL;
    if (!keys)
        return status == BOSK_OK ? BOSK_OUT_OF_MEMORY : status;
    bosk_list_keys(forest, board, keys, count, &count);
    *object = cJSON_CreateObject();
    for (uint32_t i = 0; *object && i < count; i++) {
        bosk_value value;
        bosk_get(forest, board, keys[i], &value);
        /* The name lasts as long as the forest, so it need not be copied. */
        if (!cJSON_AddItemToObjectCS(*object, bosk_key_name(forest, keys[i]),
                                     bosk_value_to_json(&value))) {
            cJSON_Delete(*object);
            *object = NULL;
        }
    }
    bosk_release(environment, keys);
    return *object ? BOSK_OK : bosk_run_out_of_memory(environment);
}

typedef bosk_status setter(bosk_forest *forest, bosk_board board, bosk_key key,
                           const bosk_value *value);

static bosk_status set_each(bosk_forest *forest, bosk_board board, const cJSON *object,
                            setter *set) {
    struct environment *environment = environment_of(forest);
    struct arena arena = {.environment = environment};
    struct names seen = {0};
    struct text problem = {0};
    bosk_status status = BOSK_OK;
    for (const cJSON *member = object->child; member && status == BOSK_OK; member = member->next) {
        bosk_key key = bosk_key_named(forest, member->string);
        bosk_value value;
        if (bosk_names_find(&seen, member->string) != BOSK_NONE)
            bosk_append(&problem, "it is given twice");
        if (!key)
            status = environment->error_status == BOSK_OUT_OF_MEMORY ? BOSK_OUT_OF_MEMORY
                                                                     : BOSK_BAD_FILE;
        else if (problem.length == 0 && bosk_json_value(&arena, member, false, &value, &problem) &&
                 bosk_names_put(environment, &seen, member->string, 0))
            status = set(forest, board, key, &value);
        else
            status = problem.length == 0 ? BOSK_OUT_OF_MEMORY
                                         : bosk_fail(environment, BOSK_BAD_FILE, "key %s: %s",
                                                     QUOTE(member->string), problem.bytes);
    }
    bosk_names_free(environment, &seen);
    bosk_arena_free(&arena);
    return status;
}

bosk_status bosk_keys_from_json(bosk_forest *forest, uint64_t board, const cJSON *object) {
    uint32_t count;
    if (!cJSON_IsObject(object))
        return bosk_fail(environment_of(forest), BOSK_BAD_FILE, "a blackboard is an object, not %s",
                         bosk_json_kind(object));
    bosk_status status = object->child ? set_each(forest, board, object, bosk_can_set)
                                       : bosk_list_keys(forest, board, NULL, 0, &count);
    return status == BOSK_OK ? set_each(forest, board, object, bosk_set) : status;
}

bosk_status bosk_board_from_json(bosk_forest *forest, bosk_board board, const char *text,
                                 uint32_t length) {
    cJSON *object;
    bosk_status status = bosk_json_parse(environment_of(forest), text, length, "", &object);
    if (status == BOSK_OK)
        status = bosk_keys_from_json(forest, board, object);
    cJSON_Delete(object);
    return status;
}

bosk_status bosk_board_to_json(bosk_forest *forest, bosk_board board, char *buffer,
                               uint32_t capacity, uint32_t *length) {
    cJSON *object;
    *length = 0;
    bosk_status status = bosk_keys_to_json(forest, board, &object);
    if (status != BOSK_OK)
        return status;
    char *text = cJSON_PrintUnformatted(object);
    cJSON_Delete(object);
    if (!text)
        return bosk_run_out_of_memory(environment_of(forest));
    *length = (uint32_t)strlen(text);
    if (*length < capacity)
        memcpy(buffer, text, *length + (size_t)1);
    cJSON_free(text);
    return BOSK_OK;
}
