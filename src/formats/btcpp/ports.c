/* Reads BehaviorTree.CPP's ports, which are XML attributes, as values and keys. */
#include "base/values.h"
#include "formats/btcpp/btcpp.h"

const char *bosk_text_in_braces(const struct job *job, const char *text, size_t *length) {
    text += strspn(text, " ");
    text += job->project->is_v3 && *text == '$';
    *length = *text == '{' ? strlen(text) : 0;
    while (*length > 0 && text[*length - 1] == ' ')
        --*length;
    if (*length < 3 || text[*length - 1] != '}')
        return NULL;
    *length -= 2;
    return text + 1;
}

bool bosk_can_name_key(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        const bool is_scope = text[i] == ':' && text[i + 1] == ':';
        if (!is_scope && strchr("{}\"'`,;:", text[i]))
            return false;
        i += is_scope;
    }
    return strspn(text, " ") < length;
}

const char *bosk_key_of_port(const struct job *job, const char *port, const char *text) {
    size_t length;
    const char *name = bosk_text_in_braces(job, text, &length);
    if (strcmp(text, "=") == 0 || (name && length == 1 && *name == '='))
        return port;
    if (!name || !bosk_can_name_key(name, length))
        return NULL;
    const char *key = bosk_arena_bytes(&job->importer->draft->arena, name, length);
    return had_memory(job->importer, key != NULL) && key
               ? bosk_unscoped_key(job->importer, job->node, key)
               : "";
}

bosk_value bosk_as_key_name(const struct job *job, bosk_value name) {
    size_t length;
    if (name.type == BOSK_STRING && bosk_text_in_braces(job, name.string, &length))
        REFUSE(job, "%s cannot be a key's name", QUOTE(name.string));
    else if (name.type == BOSK_STRING)
        bosk_unscoped_key(job->importer, job->node, name.string);
    return name;
}

bosk_value bosk_port(const struct job *job, const char *port) {
    const char *text = bosk_attribute(job->element, port);
    const char *key = text ? bosk_key_of_port(job, port, text) : NULL;
    return key ? bosk_from_key(key) : text ? bosk_string(text) : bosk_null();
}

bosk_value bosk_read_literal(const struct job *job, const char *port, const char *text,
                             struct parsed_type type) {
    bosk_value value = bosk_string(text);
    const bosk_status status = bosk_parse_value(&job->importer->draft->arena, &value, type);
    if (had_memory(job->importer, status != BOSK_OUT_OF_MEMORY) && status != BOSK_OK)
        REFUSE(job, "port %s must be %s%s%s%s or a {key}, not %s", QUOTE(port),
               bosk_a_value_type(type.type), type.item ? " of " : "",
               type.item ? bosk_value_type_name(type.item) : "", type.item ? "s" : "", QUOTE(text));
    return status == BOSK_OK ? value : bosk_null();
}

bosk_value bosk_typed_port(const struct job *job, const char *port, bosk_value_type type) {
    bosk_value value = bosk_port(job, port);
    if (value.type != BOSK_STRING)
        return value;
    return value.length == 0
               ? bosk_null()
               : bosk_read_literal(job, port, value.string, (struct parsed_type){type});
}

bosk_value bosk_parse_key(const struct job *job, bosk_value port, bosk_value_type type) {
    return port.type == BOSK_FROM_KEY
               ? bosk_from_expression(bosk_compose(job->importer, "parse(%s, '%s')",
                                                   in_script(job, port),
                                                   bosk_param_type_name(type)))
               : port;
}
