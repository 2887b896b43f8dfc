/* Converts BehaviorTree.CPP's own nodes to Bosk's. */
#include "base/values.h"
#include "formats/btcpp/btcpp.h"

/* Ports */

/* A port gives its key a type, which decides how text that is stored there is read. */
static bosk_value count_port(const struct job *job, const char *port) {
    bosk_value value = bosk_typed_port(job, port, BOSK_INTEGER);
    if (value.type == BOSK_FROM_KEY && !job->project->is_v3)
        bosk_need_declaration(job->project, job->project->tree->id, value.string, BOSK_INTEGER);
    return value;
}

/* Reads a count from a key as the library does: a fraction is dropped, and unset is a fault. */
static bosk_value as_integer(const struct job *job, bosk_value count) {
    if (count.type != BOSK_FROM_KEY)
        return count;
    if (job->project->is_v3) /* In version 4 the key is an integer already. */
        count = bosk_parse_key(job, count, BOSK_INTEGER);
    return bosk_from_expression(bosk_compose(job->importer, "integer(%s)", in_script(job, count)));
}

static bosk_value seconds_port(const struct job *job, const char *port) {
    bosk_value value = required(job, port, count_port(job, port));
    if (value.type == BOSK_FROM_KEY)
        return bosk_from_expression(
            bosk_compose(job->importer, "%s / 1000", as_integer(job, value).string));
    if (value.integer < 0)
        REFUSE(job, "port %s must be 0 or more", QUOTE(port));
    return bosk_number((double)value.integer / 1000);
}

/* Returns a status, as one of the answers that Bosk's nodes can be told to give. */
static bosk_value status_port(const struct job *job, const char *port, const char *fallback) {
    static const char *const words[][2] = {{"FAILURE", "failure"},
                                           {"SUCCESS", "success"},
                                           {"SKIPPED", "skipped"},
                                           {"RUNNING", "repeat"}};
    bosk_value value = bosk_typed_port(job, port, BOSK_STRING);
    if (value.type == BOSK_NULL)
        return fallback ? bosk_string(fallback) : value;
    const char *key = value.type == BOSK_FROM_KEY ? in_script(job, value) : NULL;
    const char *script = key;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (key)
            script = bosk_compose(job->importer, "%s == '%s' ? '%s' : %s", key, words[i][0],
                                  words[i][1], script);
        else if (strcmp(value.string, words[i][0]) == 0)
            return bosk_string(words[i][1]);
    }
    if (!key)
        REFUSE(job, "port %s must be SUCCESS, FAILURE, RUNNING or SKIPPED, not %s", QUOTE(port),
               QUOTE(value.string));
    return key ? bosk_from_expression(script) : bosk_null();
}

/* Reads a port that holds a key's bare name, or with braces the key that holds the name. */
static bosk_value name_port(const struct job *job, const char *port) {
    bosk_value value = bosk_as_key_name(job, required(job, port, bosk_port(job, port)));
    return value.type == BOSK_FROM_KEY && !job->project->is_v3
               ? bosk_from_expression(in_script(job, value))
               : value;
}

static void give_script(const struct job *job, const char *port, const char *param) {
    if (bosk_port(job, port).type == BOSK_FROM_KEY)
        REFUSE(job, "port %s takes its script from a key, which Bosk does not support",
               QUOTE(port));
    if (!bosk_give_script(job, job->node, port, param))
        required(job, port, bosk_null());
}

static void become(const struct job *job, const char *type) {
    bosk_become(job->importer, job->node, type);
}

static bosk_draft_node imply(const struct job *job, const char *type) {
    return bosk_imply(job->importer, job->node, type);
}

/* Controls */

static void make_reactive(struct job *job) {
    give(job, "interrupt", bosk_string("after"));
}

static void make_memory(struct job *job) {
    give(job, job->project->is_v3 ? "rewind_on_interrupt" : "yield", bosk_boolean(1));
}

static void give_threshold(const struct job *job, const char *param, const char *port) {
    bosk_value value = count_port(job, port);
    if (value.type == BOSK_INTEGER && value.integer > job->element->child_count)
        REFUSE(job, "port %s is %lld, but there are only %u children", QUOTE(port),
               (long long)value.integer, job->element->child_count);
    give(job, param, as_integer(job, value));
}

static void refuse_threshold(const struct job *job) {
    const char *port =
        bosk_attribute(job->element, "threshold") ? "threshold" : "success_threshold";
    if (bosk_attribute(job->element, port))
        required(job, port, bosk_null());
    else
        REFUSE(job, "port \"success_threshold\" is missing, which version 3 needs; a file of "
                    "version 4 says BTCPP_format=\"4\"");
}

static void make_parallel(struct job *job) {
    give_threshold(job, "success", "threshold");
    give_threshold(job, "success", "success_threshold");
    give_threshold(job, "success", "success_count");
    if (job->project->is_v3 && is_going_well(job->importer) &&
        !draft_node(job->importer->draft, job->node)->params)
        refuse_threshold(job);
    give_threshold(job, "failure", "failure_threshold");
    give_threshold(job, "failure", "failure_count");
    give_text(job->importer, job->node, "decide", job->project->is_v3 ? "in_order" : NULL);
}

static void make_parallel_all(struct job *job) {
    give_threshold(job, "failure", "max_failures");
    give(job, "decide", bosk_string("at_end"));
}

/* TryCatch becomes if_else(sequence(the first children), succeed, sequence(the last child,
 * fail)). */
static void make_try_catch(struct job *job) {
    const bosk_value on_halt = bosk_typed_port(job, "catch_on_halt", BOSK_BOOLEAN);
    if (on_halt.type == BOSK_FROM_KEY || on_halt.boolean)
        REFUSE(job, "\"catch_on_halt\" is not supported, as no node can start during an interrupt; "
                    "_onHalted can run a script then");
    const struct element *child = job->element->first_child;
    bosk_draft_node attempt = imply(job, "sequence");
    for (; child->next; child = child->next)
        bosk_read_element(job->project, attempt, child);
    imply(job, "succeed");
    bosk_draft_node recovery = imply(job, "sequence");
    bosk_read_element(job->project, recovery, child);
    bosk_imply(job->importer, recovery, "fail");
}

static void refuse_manual(struct job *job) {
    REFUSE(job, "it asks a person at a terminal, which Bosk does not support; the host can "
                "register its own");
}

/* Decorators */

/* Returns whether a built-in node could make the element skipped. Only the nearest levels are
 * looked at. */
static bool may_skip(const struct element *element, uint32_t levels) {
    static const char *const types[] = {"SubTree",           "SubTreePlus", "RunOnce",
                                        "SkipUnlessUpdated", "skip",        NULL};
    static const char *const statuses[] = {"else", "if_empty", "return_on_mismatch"};
    if (is_among(bosk_type_of_element(element), types))
        return true;
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        const char *status = bosk_attribute(element, statuses[i]);
        if (status && (is_name(status, "SKIPPED") || strpbrk(status, "{=")))
            return true;
    }
    for (const struct element *child = element->first_child; child; child = child->next)
        if (levels == 0 || may_skip(child, levels - 1))
            return true;
    return bosk_attribute(element, "_skipIf") || bosk_attribute(element, "_while");
}

static void make_loop(struct job *job, const char *port, const char *reactive_type) {
    bosk_value times = required(job, port, count_port(job, port));
    bool is_v3 = job->project->is_v3;
    if (times.type == BOSK_FROM_KEY ||
        (times.integer > 1 && !is_v3 && may_skip(job->element->first_child, 4)))
        become(job, reactive_type);
    else if (times.integer < 0)
        times = times.integer == -1 ? bosk_null() : bosk_integer(0);
    give(job, "times", is_v3 ? as_integer(job, times) : times);
    give_text(job->importer, job->node, "pace", is_v3 ? "same_frame" : NULL);
}

static void make_repeat(struct job *job) {
    make_loop(job, "num_cycles", "reactive_repeat");
}

static void make_retry(struct job *job) {
    make_loop(job, "num_attempts", "reactive_retry");
}

static void make_keep_running(struct job *job) {
    give(job, "pace", bosk_string("next_frame"));
    give(job, "ignore", bosk_string("skipped"));
}

static void make_run_once(struct job *job) {
    const bosk_value skips = bosk_typed_port(job, "then_skip", BOSK_BOOLEAN);
    if (skips.type == BOSK_FROM_KEY)
        give(job, "then",
             bosk_from_expression(bosk_compose(job->importer, "%s == false ? 'remember' : 'skip'",
                                               in_script(job, skips))));
    else if (skips.type == BOSK_BOOLEAN && !skips.boolean)
        give(job, "then", bosk_string("remember"));
}

static void make_precondition(struct job *job) {
    give_script(job, "if", "if");
    give(job, "else", status_port(job, "else", NULL));
}

static void make_timeout(struct job *job) {
    bosk_value seconds = seconds_port(job, "msec");
    /* In the library 0 is no limit, and 1e9 seconds is as good as none. */
    if (seconds.type == BOSK_FROM_EXPRESSION)
        seconds = bosk_from_expression(
            bosk_compose(job->importer, "%s == 0 ? 1e9 : %s", seconds.string, seconds.string));
    if (seconds.type == BOSK_NUMBER && seconds.number == 0)
        become(job, "sequence");
    else
        give(job, "seconds", seconds);
}

static void make_delay(struct job *job) {
    give(job, "seconds", seconds_port(job, "delay_msec"));
}

/* The library uses up only a SharedQueue, for which Bosk has no type. It loops over a copy of
 * anything else. */
static void make_for_each(struct job *job) {
    const struct parsed_type type = {BOSK_LIST, type_in_name(job->type)};
    bosk_value items = required(job, "queue", bosk_port(job, "queue"));
    if (items.type == BOSK_FROM_KEY) {
        const char *key = in_script(job, items);
        items = bosk_from_expression(
            bosk_compose(job->importer, "%s == null || %s == '' ? [] : parse(%s, '%s list')", key,
                         key, key, bosk_value_type_name(type.item)));
        give(job, "queue", bosk_string("node.queue"));
    } else {
        items = items.length > 0 ? bosk_read_literal(job, "queue", items.string, type)
                                 : bosk_list(NULL, 0);
    }
    give(job, "items", items);
    give(job, "into", bosk_as_key_name(job, bosk_typed_port(job, "value", BOSK_STRING)));
    give(job, "if_empty", status_port(job, "if_empty", NULL));
}

static void give_entry(const struct job *job, bosk_draft_node test) {
    bosk_give(
        job->importer, test, "key",
        required(job, "entry", bosk_as_key_name(job, bosk_typed_port(job, "entry", BOSK_STRING))));
}

static void make_skip_unless_updated(struct job *job) {
    give_entry(job, imply(job, "was_written"));
    bosk_read_element(job->project, job->node, job->element->first_child);
    imply(job, "skip");
}

static void make_wait_for_update(struct job *job) {
    give_entry(job, bosk_imply(job->importer, imply(job, "retry"), "was_written"));
}

static void make_blackboard_check(struct job *job) {
    give(job, "if", bosk_string(bosk_compare_sides(job)));
    give(job, "else", status_port(job, "return_on_mismatch", "failure"));
}

/* Leaves */

static void make_script(struct job *job) {
    give_script(job, "code", "code");
    give_flag(job->importer, job->node, "test", strcmp(job->type, "ScriptCondition") == 0);
}

static void make_set(struct job *job) {
    const bosk_value key = name_port(job, "output_key");
    const bosk_value value = required(job, "value", bosk_port(job, "value"));
    if (key.type == BOSK_STRING && key.length == 0 && is_going_well(job->importer)) {
        bosk_remark(job->importer->draft, job->node,
                    "its \"output_key\" is empty, so it only succeeds");
        become(job, "succeed");
        return;
    }
    if (key.type == BOSK_STRING && value.type == BOSK_STRING)
        bosk_note_setting(job->project, (struct setting){job->project->tree->id, key.string,
                                                         value.string, job->node});
    if (value.type == BOSK_FROM_KEY && !job->project->is_v3) { /* Version 3 copies "unset" too. */
        become(job, "guard");
        give(job, "if",
             bosk_string(bosk_compose(job->importer, "%s != null", in_script(job, value))));
        job->node = imply(job, "set");
    }
    give(job, "key", key);
    give(job, "value", value);
    give(job, "parse", bosk_boolean(1));
}

static void make_unset(struct job *job) {
    give(job, "key", name_port(job, "key"));
}

static void make_sleep(struct job *job) {
    give(job, "seconds", seconds_port(job, "msec"));
}

static void make_was_updated(struct job *job) {
    give_entry(job, job->node);
}

#define LEAF 0, 0
#define DECORATOR 1, 1
#define CONTROL 1, BOSK_MAX_CHILDREN
#define LOOP_PORTS WORDS("queue", "value", "if_empty")
#define CHECK_PORTS WORDS("value_A", "value_B", "return_on_mismatch")

static const struct built_in {
    const char *name, *becomes;
    uint32_t least_children, most_children;
    const char *const *ports; /* The ports that the node may have, or NULL for none. */
    void (*make)(struct job *job);
    /* `make` adds the children itself. Otherwise they follow whatever it adds. */
    bool places_children;
} BUILT_INS[] = {
    {"Sequence", "sequence", CONTROL},
    {"Fallback", "selector", CONTROL},
    {"AsyncSequence", "yielding_sequence", CONTROL},
    {"AsyncFallback", "yielding_selector", CONTROL},
    {"SequenceWithMemory", "memory_sequence", CONTROL, NULL, make_memory},
    {"SequenceStar", "memory_sequence", CONTROL, NULL, make_memory},
    {"ReactiveSequence", "reactive_sequence", CONTROL, NULL, make_reactive},
    {"ReactiveFallback", "reactive_selector", CONTROL, NULL, make_reactive},
    {"Parallel", "quorum", CONTROL,
     WORDS("success_count", "failure_count", "success_threshold", "failure_threshold", "threshold"),
     make_parallel},
    {"ParallelAll", "quorum", CONTROL, WORDS("max_failures"), make_parallel_all},
    {"IfThenElse", "if_else", 2, 3},
    {"WhileDoElse", "reactive_if_else", 2, 3},
    {"Switch2", "reactive_switch", 3, 3, WORDS("variable", "case_1", "case_2"), bosk_make_switch},
    {"Switch3", "reactive_switch", 4, 4, WORDS("variable", "case_1", "case_2", "case_3"),
     bosk_make_switch},
    {"Switch4", "reactive_switch", 5, 5, WORDS("variable", "case_1", "case_2", "case_3", "case_4"),
     bosk_make_switch},
    {"Switch5", "reactive_switch", 6, 6,
     WORDS("variable", "case_1", "case_2", "case_3", "case_4", "case_5"), bosk_make_switch},
    {"Switch6", "reactive_switch", 7, 7,
     WORDS("variable", "case_1", "case_2", "case_3", "case_4", "case_5", "case_6"),
     bosk_make_switch},
    {"TryCatch", "if_else", 2, BOSK_MAX_CHILDREN, WORDS("catch_on_halt"), make_try_catch, true},
    {"ManualSelector", "selector", CONTROL, WORDS("repeat_last_selection"), refuse_manual},
    {"Inverter", "inverter", DECORATOR},
    {"ForceSuccess", "force_success", DECORATOR},
    {"ForceFailure", "force_failure", DECORATOR},
    {"Repeat", "repeat", DECORATOR, WORDS("num_cycles"), make_repeat},
    {"RetryUntilSuccessful", "retry", DECORATOR, WORDS("num_attempts"), make_retry},
    {"RetryUntilSuccesful", "retry", DECORATOR, WORDS("num_attempts"), make_retry},
    {"KeepRunningUntilFailure", "repeat", DECORATOR, NULL, make_keep_running},
    {"RunOnce", "once", DECORATOR, WORDS("then_skip"), make_run_once},
    {"Precondition", "precondition", DECORATOR, WORDS("if", "else"), make_precondition},
    {"Timeout", "timeout", DECORATOR, WORDS("msec"), make_timeout},
    {"Delay", "delay", DECORATOR, WORDS("delay_msec"), make_delay},
    {"LoopInt", "for_each", DECORATOR, LOOP_PORTS, make_for_each},
    {"LoopDouble", "for_each", DECORATOR, LOOP_PORTS, make_for_each},
    {"LoopBool", "for_each", DECORATOR, LOOP_PORTS, make_for_each},
    {"LoopString", "for_each", DECORATOR, LOOP_PORTS, make_for_each},
    {"SkipUnlessUpdated", "if_else", DECORATOR, WORDS("entry"), make_skip_unless_updated, true},
    {"WaitValueUpdate", "if_else", DECORATOR, WORDS("entry"), make_wait_for_update},
    {"BlackboardCheckInt", "run_while", DECORATOR, CHECK_PORTS, make_blackboard_check},
    {"BlackboardCheckDouble", "run_while", DECORATOR, CHECK_PORTS, make_blackboard_check},
    {"BlackboardCheckString", "run_while", DECORATOR, CHECK_PORTS, make_blackboard_check},
    {"BlackboardCheckBool", "run_while", DECORATOR, CHECK_PORTS, make_blackboard_check},
    {"WasEntryUpdated", "was_written", LEAF, WORDS("entry"), make_was_updated},
    {"AlwaysSuccess", "succeed", LEAF},
    {"AlwaysFailure", "fail", LEAF},
    {"Script", "script", LEAF, WORDS("code"), make_script},
    {"ScriptCondition", "script", LEAF, WORDS("code"), make_script},
    {"SetBlackboard", "set", LEAF, WORDS("value", "output_key"), make_set},
    {"UnsetBlackboard", "clear", LEAF, WORDS("key"), make_unset},
    {"Sleep", "wait", LEAF, WORDS("msec"), make_sleep},
};

static NOINLINE void check_port(const struct job *job, const char *const *ports, const char *port) {
    if (is_among(port, ports))
        return;
    struct suggestion suggestion = {.wanted = port};
    bosk_consider_words(&suggestion, ports);
    REFUSE(job, "%s has no port %s%s", job->type, QUOTE(port), suggestion.phrase);
}

static void check_shape(const struct job *job, const struct built_in *type) {
    uint32_t count = job->element->child_count;
    uint32_t bound = count < type->least_children ? type->least_children : type->most_children;
    if (count < type->least_children || count > type->most_children)
        bosk_break_tree(job->importer, job->node,
                        bound == BOSK_MAX_CHILDREN ? BOSK_OVER_LIMIT : BOSK_BAD_FILE,
                        "%s takes %s%u %s, but has %u", job->type,
                        type->least_children == type->most_children ? ""
                        : count < bound                             ? "at least "
                                                                    : "at most ",
                        bound, plural(bound, "child", "children"), count);
    for (const char **pair = job->element->attributes; *pair; pair += 2)
        if (bosk_is_port(pair[0]))
            check_port(job, type->ports ? type->ports : NO_WORDS, pair[0]);
}

static const struct built_in *find_built_in(const char *name) {
    for (size_t i = 0; i < COUNT_OF(BUILT_INS); i++)
        if (is_name(BUILT_INS[i].name, name))
            return &BUILT_INS[i];
    return NULL;
}

/* A close look is slow, so it is only for a name of the same first letter and nearly that length.
 */
static void consider_if_alike(struct suggestion *suggestion, const char *name) {
    if ((*name | 0x20) == (*suggestion->wanted | 0x20) &&
        strlen(name) + 1 - strlen(suggestion->wanted) <= 2)
        bosk_consider_name(suggestion, name);
}

void bosk_consider_btcpp_types(struct suggestion *suggestion) {
    consider_if_alike(suggestion, "SubTree");
    for (size_t i = 0; i < COUNT_OF(BUILT_INS); i++)
        consider_if_alike(suggestion, BUILT_INS[i].name);
}

bool bosk_is_btcpp_type(const char *name) {
    return find_built_in(name) && !strstr(name, "BlackboardCheck") &&
           !is_among(name, WORDS("SequenceStar", "RetryUntilSuccesful", "ManualSelector"));
}

static const char *const NEW_IN_VERSION_4[] = {"Script",
                                               "ScriptCondition",
                                               "Precondition",
                                               "SequenceWithMemory",
                                               "AsyncSequence",
                                               "AsyncFallback",
                                               "ParallelAll",
                                               "TryCatch",
                                               "RunOnce",
                                               "UnsetBlackboard",
                                               "LoopInt",
                                               "LoopDouble",
                                               "LoopBool",
                                               "LoopString",
                                               "Sleep",
                                               "SkipUnlessUpdated",
                                               "WaitValueUpdate",
                                               "WasEntryUpdated",
                                               NULL};

bool bosk_is_node_of_version_4(const struct element *element) {
    if (!is_among(bosk_type_of_element(element), NEW_IN_VERSION_4))
        return false;
    const struct built_in *type = find_built_in(bosk_type_of_element(element));
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (bosk_is_port(pair[0]) && !(type->ports && is_among(pair[0], type->ports)))
            return false;
    if (is_name(type->name, "Sleep"))
        return bosk_attribute(element, "msec") != NULL;
    return type->least_children == 0 ||
           !(has_tag(element, "Action") || has_tag(element, "Condition"));
}

bool bosk_make_btcpp_built_in(struct job *job) {
    const struct built_in *type = find_built_in(job->type);
    if (!type ||
        (job->project->is_v3 && is_among(job->type, NEW_IN_VERSION_4) &&
         (!bosk_is_node_of_version_4(job->element) || bosk_is_modelled(job->project, job->type))))
        return false;
    check_shape(job, type);
    become(job, type->becomes);
    if (type->make && is_going_well(job->importer))
        type->make(job);
    for (const struct element *child = job->element->first_child; child && !type->places_children;
         child = child->next)
        bosk_read_element(job->project, job->node, child);
    return true;
}
