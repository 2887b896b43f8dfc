/* Seeded random trees, answers and commands must give the same hook calls, in the same order, on
 * the runtime as on support/reference.c. For a longer search, set BOSK_SEEDS to how many to try. */
#include "support/heap.h"
#include "support/notation.h"
#include "support/pull_host.h"
#include "support/reference_trees.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    FRAMES = 30
};

/* The host. It plays one game on either side, and writes down all that it sees and does. */

enum progress {
    NOT_RUNNING,
    RUNNING,
    /* The run may end without a call: by its ticket, or as an error or a skip passes by its
     * on_report. */
    MAY_END
};

struct host {
    struct forest reference;
    bosk_forest *forest; /* The forest is NULL when the game is played on the reference. */
    bosk_blueprint blueprints[MOST_TREES];
    bosk_tree trees[MOST_TREES];
    bosk_ticket tickets[MOST_TREES][MOST_NODES];
    enum progress runs[MOST_TREES][MOST_NODES];
    bool is_open[MOST_TREES][MOST_NODES];
    bool is_destroyed[MOST_TREES];
    uint32_t tree_count, most_trees;
    uint32_t calm; /* One hook in this many meddles. */
    uint64_t seed, random;
    FILE *trace;
    long calls, crossings;
};

static struct reply hook(void *user, uint32_t tree, uint32_t loop_count, const bosk_call *call);

/* A pull host asks for the context only when it needs one, and so runs ahead of the forest. */
static bosk_context *context_for(const struct host *host, bosk_context *given) {
    return given ? given : bosk_request_context(host->forest);
}

static bosk_answer answer_call(struct host *host, uint32_t tree, const bosk_call *call,
                               bosk_context *context) {
    uint32_t loop_count = call->node == 0 ? bosk_loop_count(context_for(host, context)) : 0;
    struct reply reply = hook(host, tree, loop_count, call);
    if (reply.takes_ticket)
        bosk_await(context_for(host, context), &host->tickets[tree][call->node]);
    if (reply.answer == BOSK_SLEEP && reply.seconds != NEVER)
        bosk_sleep_for(context_for(host, context), reply.seconds);
    return reply.answer;
}

static bosk_answer call_directly(bosk_context *context) {
    return answer_call(context->user, (uint32_t)bosk_self(context), context->call, context);
}

static void hear_directly(bosk_context *context) {
    call_directly(context);
}

static bosk_answer call_by_request(bosk_forest *forest, const bosk_request *request) {
    (void)forest;
    return answer_call(request->user, (uint32_t)request->tree, request->call, NULL);
}

static void settle(struct host *host, bosk_status status) {
    serve(host->forest, status, call_by_request, &host->crossings);
}

static void give_command(struct host *host, uint32_t tree, enum command command) {
    static const char *const names[] = {"play", "pause", "stop", "reset", "destroy", "spawn"};
    static bosk_status (*const calls[])(bosk_forest *, bosk_tree) = {
        bosk_play, bosk_pause, bosk_stop, bosk_reset, bosk_destroy};
    fprintf(host->trace, "  %s %u\n", names[command], tree);
    host->is_destroyed[tree] = command == DESTROY;
    const bosk_tree_def def = {host, .loops = host->reference.trees[tree].loops};
    if (!host->forest)
        reference_command(&host->reference.trees[tree], command);
    else if (command == SPAWN)
        settle(host, bosk_spawn(host->forest, host->blueprints[tree], &def, &host->trees[tree]));
    else
        settle(host, calls[command](host->forest, host->trees[tree]));
}

static void set_key(struct host *host, uint32_t tree, int key, bool value) {
    const char name[] = {(char)('a' + key), 0};
    fprintf(host->trace, "  set %u %s=%d\n", tree, name, value);
    const bosk_value given = value ? bosk_boolean(true) : bosk_null();
    if (host->forest)
        bosk_set_named(host->forest, host->trees[tree], name, &given);
    else
        reference_set(&host->reference.trees[tree], key, value);
}

/* Tries every ticket that the tree has ever taken. */
static void complete_tickets(struct host *host, uint32_t tree, bosk_answer answer) {
    for (uint32_t node = 0; node < host->reference.trees[tree].node_count; node++) {
        bosk_status status = host->forest
                                 ? bosk_complete(host->forest, &host->tickets[tree][node], answer)
                                 : reference_complete(&host->reference.trees[tree], node, answer);
        if (status != BOSK_OK)
            continue;
        fprintf(host->trace, "  complete %u.%u %s\n", tree, node, bosk_answer_name(answer));
        if (answer != BOSK_REPEAT)
            host->runs[tree][node] = MAY_END;
    }
}

static void meddle(struct host *host, uint32_t own) {
    static const enum command commands[] = {PLAY, PLAY, PLAY, PLAY, PAUSE, PAUSE, STOP, RESET};
    static const bosk_answer completions[] = {BOSK_DONE, BOSK_FAILURE, BOSK_REPEAT};
    uint64_t *random = &host->random;
    uint32_t tree = roll(random, 2) ? own : roll(random, host->tree_count);
    uint32_t choice = roll(random, 40);
    if (host->is_destroyed[tree])
        return;
    if (choice < 18)
        set_key(host, tree, (int)(choice % KEY_COUNT), roll(random, 2));
    else if (choice < 22)
        complete_tickets(host, tree, completions[roll(random, COUNT_OF(completions))]);
    else if (choice < 38)
        give_command(host, tree, commands[roll(random, COUNT_OF(commands))]);
    else if (host->tree_count < host->most_trees)
        give_command(host, host->tree_count++, SPAWN);
    else if (roll(random, 4) == 0)
        /* Trees are destroyed only now, so that no index is used twice. */
        give_command(host, tree, DESTROY);
}

static struct reply pick_reply(struct host *host, enum type type) {
    static const bosk_answer usual[] = {BOSK_SUCCESS, BOSK_SUCCESS, BOSK_SUCCESS,  BOSK_FAILURE,
                                        BOSK_FAILURE, BOSK_REPEAT,  BOSK_EXECUTING};
    switch (roll(&host->random, 40)) {
    case 0:
        return (struct reply){roll(&host->random, 2) ? BOSK_ERROR : BOSK_DONE};
    case 1:
    case 2:
        return (struct reply){BOSK_SKIPPED};
    case 3:
    case 4:
    case 5:
        return (struct reply){BOSK_SLEEP, (int)roll(&host->random, 5)};
    case 6:
        return (struct reply){BOSK_SLEEP, roll(&host->random, 2) ? NEVER : 6, type == ACTION};
    default: {
        bosk_answer answer = usual[roll(&host->random, COUNT_OF(usual))];
        bool is_done = type == ACTION && answer == BOSK_SUCCESS && roll(&host->random, 2);
        return (struct reply){is_done ? BOSK_DONE : answer};
    }
    }
}

/* Every run that starts ends exactly once: by its result, or by one interrupt. */
static void follow_run(struct host *host, enum progress *run, enum type type, const bosk_call *call,
                       bosk_answer answer) {
    if (call->hook == BOSK_ON_EXIT)
        return;
    bool is_in_run =
        (call->hook <= BOSK_ON_RESUME && !call->starting) || call->hook == BOSK_ON_ABORT;
    if (*run == (is_in_run ? NOT_RUNNING : RUNNING))
        ck_abort_msg("seed %d: node %u has a run that does not end exactly once", (int)host->seed,
                     call->node);
    bool runs_child = call->hook == BOSK_ON_EXECUTE && answer <= BOSK_SUCCESS;
    if (runs_child)
        *run = type == DECORATOR ? MAY_END : RUNNING;
    else if (call->hook <= BOSK_ON_SUSPEND)
        *run = answer >= BOSK_REPEAT ? RUNNING : NOT_RUNNING;
    else if (call->reason && call->reason != BOSK_REASON_PAUSE)
        *run = NOT_RUNNING;
}

/* With on_exit no run ends unseen, so each is known to be open or not. */
static void follow_exits(struct host *host, bool *is_open, const bosk_call *call) {
    const bool starts = call->starting && call->hook != BOSK_ON_ABORT;
    const bool is_in_run = (call->hook <= BOSK_ON_RESUME || call->hook >= BOSK_ON_EXIT) && !starts;
    if (*is_open != is_in_run)
        ck_abort_msg("seed %d: node %u does not exit exactly once", (int)host->seed, call->node);
    *is_open = (*is_open || starts) && call->hook != BOSK_ON_EXIT;
}

static void write_call(FILE *out, enum type type, uint32_t loop_count, const bosk_call *call) {
    static const char *const hooks[] = {"step",    "test",   "execute", "report",    "visit",
                                        "suspend", "notify", "resume",  "construct", "destruct",
                                        "reset",   "pause",  "stop",    "save",      "load",
                                        "exit",    "abort"};
    static const char *const reasons[] = {"executing", "abort", "pause",
                                          "stop",      "reset", "destroy"};
    fprintf(out, "%s%s", hooks[call->hook], call->starting && type != ROOT ? " starting" : "");
    if (call->hook == BOSK_ON_REPORT || (call->hook == BOSK_ON_EXIT && !call->reason))
        fprintf(out, " %s", bosk_answer_name(call->result));
    if (call->hook == BOSK_ON_NOTIFY || (call->hook == BOSK_ON_EXIT && call->reason))
        fprintf(out, " %s", reasons[call->reason]);
    if (call->hook == BOSK_ON_NOTIFY && (type == ROOT || !call->reason))
        fprintf(out, " from %u", call->origin);
    if (call->hook <= BOSK_ON_NOTIFY && type == ROOT)
        fprintf(out, ", pass %u", loop_count);
}

static struct reply hook(void *user, uint32_t tree, uint32_t loop_count, const bosk_call *call) {
    struct host *host = user;
    enum type type = host->reference.trees[tree].nodes[call->node].type;
    struct reply reply = {BOSK_DONE};
    host->calls++;
    fprintf(host->trace, "%u.%u %s ", tree, call->node, TYPE_NAMES[type]);
    write_call(host->trace, type, loop_count, call);
    if (type != ROOT && (call->hook <= BOSK_ON_SUSPEND || call->hook == BOSK_ON_ABORT)) {
        reply = pick_reply(host, type);
        fprintf(host->trace, reply.answer == BOSK_SLEEP ? ": %s %d" : ": %s",
                bosk_answer_name(reply.answer), reply.seconds);
    }
    fputc('\n', host->trace);
    if (type != ROOT && type != PARALLEL)
        follow_run(host, &host->runs[tree][call->node], type, call, reply.answer);
    if (type != ROOT && type != PARALLEL && host->reference.has_exits)
        follow_exits(host, &host->is_open[tree][call->node], call);
    if (roll(&host->random, host->calm) == 0)
        meddle(host, tree);
    return reply;
}

/* The game */

static void open_forest(struct host *host, struct heap *heap, uint32_t pulled) {
    const uint32_t any = ON(NOTIFY) | ON(RESUME) | ON(CONSTRUCT) | ON(DESTRUCT) | ON(RESET);
    const uint32_t exits = host->reference.has_exits ? ON(EXIT) : 0;
    const uint32_t parent = any | ON(EXECUTE) | ON(REPORT);
    const struct {
        bosk_kind kind;
        uint32_t hooks, flags;
    } types[] = {[ROOT] = {BOSK_ROOT, parent | ON(PAUSE) | ON(STOP)},
                 [ACTION] = {BOSK_ACTION, any | ON(STEP)},
                 [CONDITION] = {BOSK_CONDITION, any | ON(TEST)},
                 [DECORATOR] = {BOSK_DECORATOR, parent},
                 [REPORTER] = {BOSK_DECORATOR, parent, BOSK_REPORTS_ALL}};
    host->forest = bosk_forest_create(&(bosk_forest_def){.allocator = allocator_of(heap)});
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        bosk_type_def def = {TYPE_NAMES[i], .kind = types[i].kind, .flags = types[i].flags};
        set_hooks(&def, types[i].hooks | (i == ROOT ? 0 : exits), pulled, call_directly,
                  hear_directly);
        bosk_register(host->forest, &def);
    }
    bosk_type_def slow = {"Slow", .abort_timeout = ABORT_TIMEOUT};
    set_hooks(&slow, types[ACTION].hooks | exits | ON(ABORT), pulled, call_directly, hear_directly);
    bosk_register(host->forest, &slow);
    bosk_type_def heard = *bosk_get_type(host->forest, bosk_find_type(host->forest, "parallel"));
    heard.name = "Heard";
    heard.on_notify = hear_directly;
    heard.on_exit = exits ? hear_directly : NULL;
    bosk_register(host->forest, &heard);
    for (uint32_t i = 0; i < host->most_trees; i++) {
        char *notation = notation_of(&host->reference.trees[i]);
        char *file = expand_notation(notation);
        if (i % 3 > 0)
            host->blueprints[i] = host->blueprints[i - 1];
        else if (bosk_load(host->forest, file, (uint32_t)strlen(file), NULL, &host->blueprints[i]))
            ck_abort_msg("%s", bosk_last_error(host->forest));
        free(file);
        free(notation);
    }
}

static struct host *make_host(uint64_t seed) {
    static const uint32_t calms[] = {6, 20, 200};
    struct host *host = calloc(1, sizeof *host);
    host->seed = host->random = seed;
    host->calm = calms[roll(&host->random, COUNT_OF(calms))];
    host->most_trees = 1 + roll(&host->random, MOST_TREES);
    host->reference.has_exits = seed % 2;
    host->reference.hook = hook;
    host->reference.host = host;
    for (uint32_t i = 0; i < MOST_TREES; i++) {
        host->reference.trees[i].forest = &host->reference;
        host->reference.trees[i].index = i;
        grow_tree(&host->reference.trees[i], seed * 2 + i / 3);
    }
    return host;
}

/* Plays a game and returns the trace, for the caller to free. */
static char *play(struct host *host) {
    char *trace = NULL;
    size_t size = 0;
    host->trace = open_memstream(&trace, &size);
    while (host->tree_count * 3 < host->most_trees * 2)
        give_command(host, host->tree_count++, SPAWN);
    for (int frame = 1; frame <= FRAMES; frame++) {
        fprintf(host->trace, "frame %d\n", frame);
        if (host->forest)
            settle(host, bosk_update(host->forest, 1));
        else
            reference_update(&host->reference);
        fputs("between frames\n", host->trace);
        for (uint32_t left = roll(&host->random, 2 + host->tree_count); left > 0; left--)
            meddle(host, roll(&host->random, host->tree_count));
    }
    host->most_trees = host->tree_count;
    for (uint32_t i = 0; i < host->tree_count; i++)
        if (!host->is_destroyed[i])
            give_command(host, i, DESTROY);
    fclose(host->trace);
    return trace;
}

static void compare(const struct host *host, const char *expected, const char *got) {
    size_t line = 0;
    size_t at = 0;
    for (; expected[at] && expected[at] == got[at]; at++)
        line = expected[at] == '\n' ? at + 1 : line;
    if (expected[at] == got[at])
        return;
    size_t from = line > 900 ? line - 900 : 0;
    ck_abort_msg("seed %d. Trees 0 to 2 are %.1200s\nand the rest %.1200s\n...%.*s"
                 "Then the reference has:\n%.200s\nand the runtime:\n%.200s",
                 (int)host->seed, notation_of(&host->reference.trees[0]),
                 notation_of(&host->reference.trees[3]), (int)(line - from), got + from,
                 expected + line, got + line);
}

START_TEST(the_runtime_calls_the_hooks_that_the_reference_does) {
    const char *asked = getenv("BOSK_SEEDS");
    const uint64_t seeds = asked ? strtoull(asked, NULL, 10) : 1500;
    long calls = 0;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        struct host *model = make_host(seed);
        char *expected = play(model);
        const uint32_t pulled[] = {0, ~0U, (uint32_t)seed * 2654435U};
        for (size_t i = 0; i < COUNT_OF(pulled); i++) {
            struct heap heap = {0};
            struct host *host = make_host(seed);
            open_forest(host, &heap, pulled[i]);
            char *trace = play(host);
            compare(host, expected, trace);
            bosk_forest_destroy(host->forest);
            if (heap.live_blocks > 0)
                ck_abort_msg("seed %d leaks", (int)seed);
            free(trace);
            free(host);
        }
        calls += model->calls;
        free(expected);
        free(model);
    }
    ck_assert_int_gt(calls, (long)seeds * 100);
}

SUITE(vm_reference, the_runtime_calls_the_hooks_that_the_reference_does)
