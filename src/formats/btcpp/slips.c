/* Remarks on the tags and attributes of nodes that do not do what they seem to. */
#include "formats/btcpp/btcpp.h"

static const char *const RESERVED[] = {
    "_skipIf",   "_failureIf", "_successIf",   "_while",     "_onSuccess",  "_onFailure",
    "_onHalted", "_post",      "_description", "_autoremap", "__autoremap", "__shared_blackboard",
    "_uid",      "_fullpath",  "_fullPath",    "ID",         NULL};

bool bosk_is_reserved_attribute(const char *attribute) {
    return is_among(attribute, RESERVED);
}

static NOINLINE void remark_on_unknown(const struct job *job, const char *attribute) {
    struct suggestion suggestion = {.wanted = attribute};
    bosk_consider_words(&suggestion, RESERVED);
    bosk_remark(job->importer->draft, job->node, "attribute %s has no effect%s", QUOTE(attribute),
                suggestion.phrase);
}

/* A port such as `skipIf` lacks only its underscore. `while` and `post` may well be ports. */
static void remark_on_bare_condition(const struct job *job, const char *port) {
    for (const char *const *word = RESERVED; *word; word++)
        if (is_name(*word + 1, port) && (strstr(port, "If") || strstr(*word, "_on")))
            bosk_remark(job->importer->draft, job->node, "%s is taken for a port; did you mean %s?",
                        QUOTE(port), QUOTE(*word));
}

NOINLINE void bosk_remark_on_unknown_type(const struct job *job) {
    struct suggestion suggestion = {.wanted = job->type};
    bosk_consider_btcpp_types(&suggestion);
    const size_t length = strlen(job->type);
    /* Games number their own nodes, as in Delay2, and short names are near by chance. */
    const bool is_numbered = length > 0 && strchr("0123456789", job->type[length - 1]);
    if (*suggestion.phrase && suggestion.distance <= (length > 5) && !is_numbered &&
        !bosk_is_btcpp_type(job->type) && !bosk_is_modelled(job->project, job->type))
        bosk_remark(job->importer->draft, job->node, "BehaviorTree.CPP has no node %s%s",
                    QUOTE(job->type), suggestion.phrase);
}

static void remark_on_braces(const struct job *job, const char *port, const char *text) {
    size_t length;
    const char *name = bosk_text_in_braces(job, text, &length);
    if (!name || (length == 1 && *name == '='))
        return;
    if (!bosk_can_name_key(name, length))
        bosk_remark(job->importer->draft, job->node,
                    "port %s: %s cannot name a key, so it is read as text", QUOTE(port),
                    QUOTE(text));
    else if (strcspn(name, " \t\n+*%<>=!&|?()[]") < length ||
             bosk_number_or_text(bosk_string_of(name, (uint32_t)length)).type != BOSK_STRING)
        bosk_remark(job->importer->draft, job->node,
                    "port %s: all that is in the braces is taken for a key's name, which is %s",
                    QUOTE(port), bosk_quote_bytes(name, length).bytes);
}

void bosk_remark_on_attributes(const struct job *job, const bosk_type_def *def) {
    for (const char **pair = job->element->attributes; *pair; pair += 2) {
        if (!bosk_declared_param(def, pair[0]))
            remark_on_bare_condition(job, pair[0]);
        if (bosk_is_port(pair[0]))
            remark_on_braces(job, pair[0], pair[1]);
        else if (bosk_is_reserved_attribute(pair[0]))
            continue;
        else if (bosk_declared_param(def, pair[0]))
            bosk_remark(job->importer->draft, job->node,
                        "%s goes to the parameter of that name, though BehaviorTree.CPP allows no "
                        "such port",
                        QUOTE(pair[0]));
        else if (*pair[0] == '_')
            remark_on_unknown(job, pair[0]);
    }
}
