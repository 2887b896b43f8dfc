/* Reads BehaviorTree.CPP's ports, which are XML attributes, as values and keys. */
#include "base/number.h"
#include "base/values.h"
#include "formats/btcpp/btcpp.h"

const char *bosk_key_of_port(const struct job *job, const char *port, const char *text) {
    if (strcmp(text, "=") == 0)
        return port;
    text += strspn(text, " ");
    text += job->project->is_v3 && *text == '$';
    size_t length = *text == '{' ? strlen(text) : 0;
    while (length > 0 && text[length - 1] == ' ')
        length--;
    if (length < 3 || text[length - 1] != '}')
        return NULL;
    if (length == 3 && text[1] == '=')
        return port;
    const char *key = bosk_arena_bytes(&job->importer->draft->arena, text + 1, length - 2);
    return had_memory(job->importer, key != NULL) && key
               ? bosk_unscoped_key(job->importer, job->node, key)
               : "";
}

bosk_value bosk_port(const struct job *job, const char *port) {
    const char *text = bosk_attribute(job->element, port);
    const char *key = text ? bosk_key_of_port(job, port, text) : NULL;
    return key ? bosk_from_key(key) : text ? bosk_string(text) : bosk_null();
}

bosk_value bosk_number_or_text(const char *text) {
    bosk_value value;
    bool is_decimal = text[strspn(text, "0123456789+-.eE")] == '\0';
    return is_decimal && bosk_parse_number(text, strlen(text), &value) ? value : bosk_string(text);
}

bool bosk_read_leading_integer(bosk_value *value) {
    const char *text = value->string + strspn(value->string, " ");
    size_t sign = *text == '-' || *text == '+';
    bosk_value read;
    if (!bosk_parse_number(text, sign + strspn(text + sign, "0123456789"), &read) ||
        read.type != BOSK_INTEGER)
        return false;
    *value = read;
    return true;
}

static bosk_value split(const struct job *job, const char *text) {
    struct arena *arena = &job->importer->draft->arena;
    uint32_t count = 1;
    for (const char *at = text; (at = strchr(at, ';')); at++)
        count += at[1] != '\0';
    bosk_value *items = bosk_arena_take(arena, count * sizeof *items);
    for (uint32_t i = 0; i < count; i++) {
        size_t length = strcspn(text, ";");
        const char *item = items ? bosk_arena_bytes(arena, text, length) : NULL;
        if (!had_memory(job->importer, item != NULL))
            return bosk_null();
        items[i] = bosk_string(item);
        text += length + (text[length] == ';');
    }
    return bosk_list(items, count);
}

bosk_value bosk_list_port(const struct job *job, const char *port, bosk_value_type item) {
    bosk_value value = bosk_port(job, port);
    if (value.type != BOSK_STRING)
        return value;
    value = value.length > 0 ? split(job, value.string) : bosk_list(NULL, 0);
    for (uint32_t i = 0; i < value.length; i++) {
        bosk_value *each = (bosk_value *)&value.items[i];
        *each = item == BOSK_ANY ? bosk_number_or_text(each->string)
                                 : bosk_read_literal(job, port, each->string, item);
    }
    return value;
}

bosk_value bosk_read_literal(const struct job *job, const char *port, const char *text,
                             bosk_value_type type) {
    const bosk_value *constant =
        type == BOSK_STRING ? NULL : bosk_find_constant(job->importer, text, strlen(text));
    bosk_value value = constant ? *constant : bosk_string(text);
    bool is_read = type == BOSK_INTEGER && value.type == BOSK_STRING
                       ? bosk_read_leading_integer(&value)
                       : bosk_convert(&value, type);
    if (!is_read)
        REFUSE(job, "port %s must be %s or a {key}, not %s", QUOTE(port), bosk_a_value_type(type),
               QUOTE(text));
    return is_read ? value : bosk_null();
}

bosk_value bosk_typed_port(const struct job *job, const char *port, bosk_value_type type) {
    bosk_value value = bosk_port(job, port);
    if (value.type != BOSK_STRING)
        return value;
    return value.length == 0 ? bosk_null() : bosk_read_literal(job, port, value.string, type);
}
