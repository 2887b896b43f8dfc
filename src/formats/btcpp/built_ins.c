/* Converts BehaviorTree.CPP's own nodes to Bosk's. */
#include "base/values.h"
#include "formats/btcpp/btcpp.h"

/* Ports */

static bosk_value required(const struct job *job, const char *port, bosk_value value) {
    if (value.type == BOSK_NULL)
        REFUSE(job, "port %s is %s", QUOTE(port),
               bosk_attribute(job->element, port) ? "empty" : "missing");
    return value;
}

static const char *in_script(const struct job *job, bosk_value value) {
    return bosk_value_in_script(job->importer, job->node, &value);
}

/* A port gives its key a type, which decides how text that is stored there is read. */
static bosk_value count_port(const struct job *job, const char *port) {
    bosk_value value = bosk_typed_port(job, port, BOSK_INTEGER);
    if (value.type == BOSK_FROM_KEY && !job->project->is_v3)
        bosk_need_declaration(job->project, job->project->tree->id, value.string, BOSK_INTEGER);
    return value;
}

/* Reads a count from a key as the library does: a fraction is dropped, and unset is a fault. */
static bosk_value as_integer(const struct job *job, bosk_value count) {
    return count.type == BOSK_FROM_KEY ? bosk_from_expression(bosk_compose(
                                             job->importer, "integer(%s)", in_script(job, count)))
                                       : count;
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

static bosk_value as_key(const struct job *job, bosk_value name) {
    if (name.type == BOSK_STRING)
        bosk_unscoped_key(job->importer, job->node, name.string);
    return name;
}

/* Reads a port that holds a key's bare name, or with braces the key that holds the name. */
static bosk_value name_port(const struct job *job, const char *port) {
    bosk_value value = as_key(job, required(job, port, bosk_port(job, port)));
    return value.type == BOSK_FROM_KEY && !job->project->is_v3
               ? bosk_from_expression(in_script(job, value))
               : value;
}

static void give(const struct job *job, const char *param, bosk_value value) {
    bosk_give(job->importer, job->node, param, value);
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

static void make_parallel(struct job *job) {
    give_threshold(job, "success", "threshold");
    give_threshold(job, "success", "success_threshold");
    give_threshold(job, "success", "success_count");
    if (job->project->is_v3 && is_going_well(job->importer) &&
        !draft_node(job->importer->draft, job->node)->params)
        REFUSE(job, "port \"success_threshold\" is missing, which version 3 needs; a file of "
                    "version 4 says BTCPP_format=\"4\"");
    give_threshold(job, "failure", "failure_threshold");
    give_threshold(job, "failure", "failure_count");
    give_text(job->importer, job->node, "decide", job->project->is_v3 ? "in_order" : NULL);
}

static void make_parallel_all(struct job *job) {
    give_threshold(job, "failure", "max_failures");
    give(job, "decide", bosk_string("at_end"));
}

static bosk_value read_case(const struct job *job, const char *port) {
    bosk_value value = required(job, port, bosk_port(job, port));
    if (value.type != BOSK_STRING || job->project->is_v3)
        return value;
    const bosk_value *constant = bosk_find_constant(job->importer, value.string, value.length);
    return constant ? *constant : bosk_number_or_text(value.string);
}

static const char *const CASES[] = {"case_1", "case_2", "case_3", "case_4", "case_5", "case_6"};

/* A key may hold the name of an enum that is among the cases. */
static const char *case_in_script(const struct job *job, bosk_value value) {
    const char *plain = in_script(job, value);
    const char *script = plain;
    for (size_t i = 0; i < COUNT_OF(CASES) && value.type == BOSK_FROM_KEY && !job->project->is_v3;
         i++) {
        const bosk_value name = bosk_port(job, CASES[i]);
        script = bosk_read_enum(job, plain, &name, script);
    }
    return script;
}

static void make_switch(struct job *job) {
    bosk_value cases[COUNT_OF(CASES)];
    uint32_t count = job->element->child_count - 1;
    bool has_key = false;
    for (uint32_t i = 0; i < count && i < COUNT_OF(CASES); i++) {
        cases[i] = read_case(job, CASES[i]);
        has_key |= cases[i].type == BOSK_FROM_KEY;
    }
    const bosk_value variable = read_case(job, "variable");
    const char *script = case_in_script(job, variable);
    give(job, "value",
         strcmp(script, in_script(job, variable)) == 0 ? variable : bosk_from_expression(script));
    for (uint32_t i = 0; has_key && i < count && i < COUNT_OF(CASES); i++)
        cases[i] = bosk_from_expression(case_in_script(job, cases[i]));
    const bosk_value list = bosk_list(cases, count);
    give(job, "cases", has_key ? bosk_from_expression(in_script(job, list)) : list);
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
    give(job, "times",
         is_v3 ? as_integer(job, times) : times); /* In version 4 the key is an integer already. */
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

/* Returns the type that ends a name such as LoopInt. */
static bosk_value_type type_in_name(const char *name) {
    return strstr(name, "Int")      ? BOSK_INTEGER
           : strstr(name, "Double") ? BOSK_NUMBER
           : strstr(name, "Bool")   ? BOSK_BOOLEAN
                                    : BOSK_STRING;
}

static void make_for_each(struct job *job) {
    const bosk_value queue =
        required(job, "queue", bosk_list_port(job, "queue", type_in_name(job->type)));
    give(job, queue.type == BOSK_FROM_KEY ? "queue" : "items", queue);
    if (queue.type == BOSK_FROM_KEY)
        give(job, "split", bosk_string(bosk_value_type_name(type_in_name(job->type))));
    give(job, "into", as_key(job, bosk_typed_port(job, "value", BOSK_STRING)));
    give(job, "if_empty", status_port(job, "if_empty", NULL));
}

static void give_entry(const struct job *job, bosk_draft_node test) {
    bosk_give(job->importer, test, "key",
              required(job, "entry", as_key(job, bosk_typed_port(job, "entry", BOSK_STRING))));
}

static void make_skip_unless_updated(struct job *job) {
    give_entry(job, imply(job, "was_written"));
    bosk_read_element(job->project, job->node, job->element->first_child);
    imply(job, "skip");
}

static void make_wait_for_update(struct job *job) {
    give_entry(job, bosk_imply(job->importer, imply(job, "retry"), "was_written"));
}

/* Returns a side of a check as its type, or NULL. Version 3 reads a literal only when it is
 * used. */
static const char *read_side(const struct job *job, bosk_value side, bosk_value_type type) {
    if (side.type == BOSK_FROM_KEY && (type == BOSK_INTEGER || type == BOSK_NUMBER))
        return bosk_compose(job->importer, "%s(%s, null)", bosk_value_type_name(type),
                            in_script(job, side));
    bool is_read =
        side.type == BOSK_FROM_KEY ||
        (side.type == BOSK_STRING &&
         (type == BOSK_INTEGER ? bosk_read_leading_integer(&side) : bosk_convert(&side, type)));
    return is_read ? in_script(job, side) : NULL;
}

/* What cannot be read equals nothing. */
static const char *compare_sides(const struct job *job, bosk_value first, bosk_value second) {
    bosk_value_type type = type_in_name(job->type);
    const char *left = read_side(job, first, type);
    const char *right = read_side(job, second, type);
    if (!left || !right)
        return "false";
    if (first.type != BOSK_FROM_KEY || second.type != BOSK_FROM_KEY)
        return bosk_compose(job->importer, "%s == %s", left, right);
    if (type == BOSK_BOOLEAN)
        return bosk_compose(job->importer, "%s == true == %s || %s == false == %s", left, right,
                            left, right);
    return bosk_compose(job->importer, "%s != null && %s == %s", left, left, right);
}

static void make_blackboard_check(struct job *job) {
    give(job, "if",
         bosk_string(compare_sides(job, bosk_port(job, "value_A"), bosk_port(job, "value_B"))));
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
    struct project *project = job->project;
    if (key.type == BOSK_STRING && value.type == BOSK_STRING && is_going_well(job->importer) &&
        had_memory(job->importer, RESERVE(job->importer->draft->arena.environment,
                                          project->settings, project->settings.count + 1)))
        project->settings.items[project->settings.count++] =
            (struct setting){project->tree->id, key.string, value.string, job->node};
    if (value.type == BOSK_FROM_KEY) {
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
    {"Switch2", "reactive_switch", 3, 3, WORDS("variable", "case_1", "case_2"), make_switch},
    {"Switch3", "reactive_switch", 4, 4, WORDS("variable", "case_1", "case_2", "case_3"),
     make_switch},
    {"Switch4", "reactive_switch", 5, 5, WORDS("variable", "case_1", "case_2", "case_3", "case_4"),
     make_switch},
    {"Switch5", "reactive_switch", 6, 6,
     WORDS("variable", "case_1", "case_2", "case_3", "case_4", "case_5"), make_switch},
    {"Switch6", "reactive_switch", 7, 7,
     WORDS("variable", "case_1", "case_2", "case_3", "case_4", "case_5", "case_6"), make_switch},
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

bool bosk_make_btcpp_built_in(struct job *job) {
    const struct built_in *type = BUILT_INS;
    while (!is_name(type->name, job->type))
        if (++type == BUILT_INS + COUNT_OF(BUILT_INS))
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
