/* Implements the scripted nodes of world.h, and the calls that tests drive them with. */
#include "support/world.h"

#include "base/portable.h"
#include "support/notation.h"
#include "support/pull_host.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct world world;

static const char LETTERS[] = "fsdekrxz";

static struct script {
    const char *type, *answers;
    size_t next;
} scripts[16];

static char trace[1 << 14];
static char shown[sizeof trace];

void script(const char *type, const char *answers) {
    struct script *entry = scripts;
    while (entry->type && strcmp(entry->type, type) != 0)
        entry++;
    *entry = (struct script){type, answers, 0};
}

void react(const char *trigger, void (*reaction)(bosk_context *context)) {
    world.trigger = trigger;
    world.reaction = reaction;
}

static char next_letter(const char *type, char otherwise) {
    for (struct script *entry = scripts; entry->type; entry++)
        if (strcmp(entry->type, type) == 0)
            return entry->answers[entry->next++ % strlen(entry->answers)];
    return otherwise;
}

PRINTF(2, 3) static void record(bosk_context *context, const char *format, ...) {
    char entry[128];
    va_list values;
    va_start(values, format);
    vsnprintf(entry, sizeof entry, format, values);
    va_end(values);
    size_t length = strlen(trace);
    snprintf(trace + length, sizeof trace - length, "%s%s", length ? " " : "", entry);
    if (world.trigger && strncmp(entry, world.trigger, strlen(world.trigger)) == 0)
        world.reaction(context);
}

static const char *node_name(const bosk_context *context, uint32_t index) {
    bosk_identity identity;
    bosk_node_info node;
    bosk_identify(context, &identity);
    OK(bosk_get_node(context->forest, identity.blueprint, index, &node));
    return *node.name ? node.name : node.type->name;
}

static bosk_answer answer_for(bosk_context *context, char letter) {
    if (letter == 't')
        return bosk_sleep_for(context, 2);
    if (letter == 'w')
        return bosk_await(context, &world.ticket);
    return letter == '?' ? 99 : (bosk_answer)(strchr(LETTERS, letter) - LETTERS);
}

/* Runs every child until it has finished once, and then succeeds. */
static bosk_answer decide_parallel(bosk_context *context) {
    uint32_t *started = bosk_run_state(context);
    if (*started < context->call->child_count)
        return BOSK_RUN_CHILD((*started)++);
    uint32_t from = context->call->hook == BOSK_ON_VISIT ? 0 : context->call->child + 1;
    uint32_t child = bosk_next_live_child(context, from);
    if (child != BOSK_NONE)
        return BOSK_RUN_CHILD(child);
    return bosk_live_child_count(context) > 0 ? BOSK_SLEEP : BOSK_SUCCESS;
}

static bosk_answer decide(bosk_context *context) {
    const bosk_call *call = context->call;
    const bosk_type_def *type = bosk_get_type(context->forest, call->type);
    bool reports = call->hook == BOSK_ON_REPORT;
    if (type->kind == BOSK_COMPOSITE)
        return decide_parallel(context);
    if (type->kind == BOSK_ROOT) {
        if (reports)
            record(context, "=%c/%u", LETTERS[call->result], bosk_loop_count(context));
        else
            record(context, ">%u", bosk_loop_count(context));
        return BOSK_DONE;
    }
    char key[16];
    const char *mark = reports ? "=" : call->hook == BOSK_ON_ABORT ? "~" : "";
    snprintf(key, sizeof key, "%s%s", type->name, mark);
    char letter = next_letter(key, LETTERS[reports ? call->result : BOSK_SUCCESS]);
    bosk_answer answer = answer_for(context, letter);
    record(context, "%s%c%c", node_name(context, call->node), *mark ? *mark : ':', letter);
    return answer;
}

static void hear(bosk_context *context) {
    static const char *const reasons[] = {"",       "",         "/pause",   "/stop",
                                          "/reset", "/destroy", "/rollback"};
    static const char *const prefixes[BOSK_HOOK_COUNT] = {[BOSK_ON_RESUME] = "+",
                                                          [BOSK_ON_CONSTRUCT] = "new:",
                                                          [BOSK_ON_DESTRUCT] = "del:",
                                                          [BOSK_ON_RESET] = "reset:"};
    const bosk_call *call = context->call;
    const char *name = node_name(context, call->node);
    if (call->hook == BOSK_ON_EXIT && call->reason == BOSK_REASON_FINISHED)
        record(context, "%s.%c", name, LETTERS[call->result]);
    else if (call->hook == BOSK_ON_EXIT)
        record(context, "%s.%s", name, reasons[call->reason]);
    else if (call->hook >= BOSK_ON_SAVE)
        record(context, "%s:%s", call->hook == BOSK_ON_SAVE ? "save" : "load", name);
    else if (call->hook >= BOSK_ON_PAUSE)
        record(context, call->hook == BOSK_ON_PAUSE ? "#pause" : "#stop");
    else if (call->hook != BOSK_ON_NOTIFY)
        record(context, "%s%s", prefixes[call->hook], name);
    else if (call->notification == BOSK_NOTIFY_EXECUTING)
        record(context, "%s^%s", call->node ? name : "", node_name(context, call->origin));
    else if (call->node == 0)
        record(context, "^!%s%s", node_name(context, call->origin), reasons[call->reason]);
    else
        record(context, "!%s%s", name, reasons[call->reason]);
}

static bosk_answer serve_request(bosk_forest *forest, const bosk_request *request) {
    bosk_context *context = bosk_request_context(forest);
    ck_assert_ptr_eq(context->call, request->call);
    if (request->call->hook <= BOSK_ON_SUSPEND || request->call->hook == BOSK_ON_ABORT)
        return decide(context);
    hear(context);
    return BOSK_DONE;
}

static void add_types(const char *names, bosk_kind kind, uint32_t flags, uint32_t hooks) {
    for (const char *at = names; *at; at += strspn(at, " ")) {
        char name[16] = {0};
        size_t length = strcspn(at, " ");
        memcpy(name, at, length);
        at += length;
        bosk_type_def def = {.name = name, .kind = kind, .flags = flags, .abort_timeout = 4};
        def.run_state_size = kind == BOSK_COMPOSITE ? sizeof(uint32_t) : 0;
        def.describe_run = bosk_describe_bytes;
        set_hooks(&def, hooks | ON(NOTIFY), world.pulled ? ~0U : 0, decide, hear);
        OK(bosk_register(world.forest, &def));
    }
}

void open_world(bool pulled) {
    const uint32_t parent = ON(EXECUTE) | ON(REPORT);
    const uint32_t life = ON(CONSTRUCT) | ON(DESTRUCT) | ON(RESET);
    world = (struct world){.pulled = pulled};
    memset(scripts, 0, sizeof scripts);
    trace[0] = '\0';
    world.forest = bosk_forest_create(&(bosk_forest_def){.allocator = allocator_of(&world.heap)});
    add_types("A B C D E", BOSK_ACTION, 0, ON(STEP) | ON(RESUME));
    add_types("S", BOSK_ACTION, 0, ON(STEP) | ON(SAVE) | ON(LOAD));
    add_types("L", BOSK_ACTION, 0, ON(STEP) | ON(ABORT) | ON(EXIT));
    add_types("M", BOSK_CONDITION, 0, ON(TEST) | ON(EXIT));
    add_types("N", BOSK_DECORATOR, 0, ON(EXIT));
    add_types("X Y Z", BOSK_CONDITION, 0, ON(TEST));
    add_types("G H", BOSK_DECORATOR, 0, parent);
    add_types("R", BOSK_DECORATOR, BOSK_REPORTS_ALL, parent);
    add_types("Alive", BOSK_DECORATOR, 0, life);
    add_types("P", BOSK_COMPOSITE, BOSK_PARALLEL, parent | ON(VISIT) | ON(SUSPEND));
    add_types("loud", BOSK_ROOT, 0, parent | ON(PAUSE) | ON(STOP));
    add_types("alive", BOSK_ROOT, 0, life);
}

void close_world(void) {
    world.trigger = NULL;
    if (world.forest) {
        settle(bosk_forest_destroy(world.forest));
        ck_assert_int_eq(world.status, BOSK_FOREST_GONE);
    }
    ck_assert_int_eq(world.heap.live_blocks, 0);
}

bosk_status try_load(const char *notation) {
    char *json = expand_notation(notation);
    bosk_status status =
        bosk_load(world.forest, json, (uint32_t)strlen(json), NULL, &world.blueprint);
    free(json);
    return status;
}

bosk_status try_reload(bosk_blueprint blueprint, const char *notation) {
    char *json = expand_notation(notation);
    bosk_status status =
        bosk_reload_text(world.forest, json, (uint32_t)strlen(json), NULL, blueprint);
    free(json);
    return status;
}

bosk_tree spawn(void) {
    bosk_tree tree;
    bosk_status status = bosk_spawn(world.forest, world.blueprint, NULL, &tree);
    OK(serve(world.forest, status, serve_request, &world.crossings));
    return tree;
}

void grow(const char *notation) {
    OK(try_load(notation));
    world.tree = spawn();
}

const char *settle(bosk_status status) {
    world.status = serve(world.forest, status, serve_request, &world.crossings);
    if (world.status == BOSK_FOREST_GONE)
        world.forest = NULL;
    memcpy(shown, trace, sizeof shown);
    trace[0] = '\0';
    return shown;
}

const char *frames(int count) {
    static char joined[sizeof trace];
    size_t length = 0;
    for (int frame = 0; frame < count; frame++) {
        const char *part = settle(bosk_update(world.forest, 1));
        if (length < sizeof joined)
            length += (size_t)snprintf(joined + length, sizeof joined - length, "%s%s",
                                       frame ? " | " : "", *part ? part : "-");
    }
    return joined;
}

int count_frames(const char *trace_text) {
    int count = 1;
    for (; *trace_text; trace_text++)
        count += *trace_text == '|';
    return count;
}

void set_keys_on(bosk_board board, const char *notation) {
    char *json = expand_json(notation);
    OK(bosk_board_from_json(world.forest, board, json, (uint32_t)strlen(json)));
    free(json);
}

void set_keys(const char *notation) {
    set_keys_on(world.tree, notation);
}

const char *keys_on(bosk_board board) {
    static char json[1 << 12];
    uint32_t length;
    OK(bosk_board_to_json(world.forest, board, json, sizeof json, &length));
    for (char *quote = json; (quote = strchr(quote, '"'));)
        *quote = '\'';
    return json;
}

bosk_key key(const char *name) {
    return bosk_key_named(world.forest, name);
}

void send_signal(bosk_board to, const char *signal, int64_t number) {
    bosk_value value = bosk_integer(number);
    world.status = bosk_signal(world.forest, to, key(signal), &value);
    ck_assert(world.status == BOSK_OK || world.status == BOSK_FAULT);
}

bosk_tree_info tree_info(void) {
    bosk_tree_info info;
    OK(bosk_inspect_tree(world.forest, world.tree, &info));
    return info;
}

uint32_t activity(uint32_t node) {
    bosk_node_state state;
    OK(bosk_inspect_node(world.forest, world.tree, node, &state));
    return state.activity;
}

const char *next_message(void) {
    bosk_message message;
    return bosk_next_message(world.forest, &message) ? message.text : "";
}
