/* Remarks on the attributes of a node that do not do what they seem to. BehaviorTree.CPP loads all
 * of them without a word. */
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
