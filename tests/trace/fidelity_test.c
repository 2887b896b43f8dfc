/* One random tree, whose hooks write down what they see, through a rollback, a reload and restores.
 * The trace must say the same, and breakpoints must change none of it. */
#include "base/number.h"
#include "formats/json.h"
#include "schedule/clock.h"
#include "support/notation.h"
#include "support/pull_host.h"
#include "support/random_tree.h"
#include "support/suite.h"
#include "support/trace_reader.h"
#include "trace/tracer.h"

#include <ctype.h>
#include <stdlib.h>

/* Calls are digested in order. Notices are not, since the trace tells of them when they are due. */
struct record {
    uint64_t calls, notices;
    long count;
};

struct play {
    bosk_forest *forest;
    bosk_tree tree;
    uint64_t random;
    struct record heard, traced;
    struct trace_reader *reader;
    bool is_retest;
    long hits;
    uint64_t hash; /* The hash of the forest at the end. */
};

static uint64_t mix(uint64_t digest, const char *word, uint64_t number) {
    while (*word)
        digest = digest * 131 + (unsigned char)*word++;
    digest ^= number << 20;
    return next_random(&digest);
}

static void note_call(struct record *record, uint32_t node, const char *hook, const char *answer) {
    record->calls = mix(mix(record->calls, hook, node), answer, 0);
    record->count++;
}

static void note_notice(struct record *record, const char *what, uint32_t node) {
    record->notices += mix(0, what, node);
}

static bosk_answer pick_answer(struct play *play, bosk_context *context) {
    const bosk_call *call = context->call;
    const uint64_t roll = next_random(&play->random);
    const bosk_answer usual[] = {BOSK_SUCCESS, BOSK_FAILURE,   BOSK_SUCCESS, BOSK_FAILURE,
                                 BOSK_REPEAT,  BOSK_EXECUTING, BOSK_SKIPPED, BOSK_SLEEP};
    if (bosk_get_type(play->forest, call->type)->kind == BOSK_COMPOSITE && roll % 3 > 0)
        return BOSK_TRY_CHILD((roll >> 8) % call->child_count);
    if (roll % 64 == 0)
        return call->child_count == 0 && roll % 128 ? bosk_give_up(context) : BOSK_ERROR;
    const bosk_answer answer = usual[(roll >> 16) % COUNT_OF(usual)];
    return answer == BOSK_SLEEP ? bosk_sleep_for(context, 2) : answer;
}

static bosk_answer decide(bosk_context *context) {
    static const char *const hooks[] = {"step", "step", "execute", "report", "visit", "suspend"};
    struct play *play = context->user;
    const bosk_call *call = context->call;
    if (call->hook == BOSK_ON_NOTIFY && call->notification == BOSK_NOTIFY_EXECUTING)
        note_notice(&play->heard, "notify", call->node << 12 | call->origin);
    else if (call->hook == BOSK_ON_NOTIFY && call->node > 0 && call->reason == BOSK_REASON_ABORT)
        note_notice(&play->heard, "interrupt", call->node);
    else if (call->node == 0 && call->hook == BOSK_ON_REPORT)
        note_call(&play->heard, 0, "report", bosk_answer_name(call->result));
    if (call->node == 0 || call->hook == BOSK_ON_NOTIFY)
        return BOSK_DONE;
    const bosk_answer answer = pick_answer(play, context);
    note_call(&play->heard, call->node, hooks[call->hook],
              answer == BOSK_REPEAT        ? "running"
              : answer < BOSK_ANSWER_COUNT ? bosk_answer_name(answer)
              : call->child_count > 0      ? "child"
                                           : "give_up");
    return answer;
}

static void hear(bosk_context *context) {
    decide(context);
}

static bosk_answer serve_request(bosk_forest *forest, const bosk_request *request) {
    (void)request;
    return decide(bosk_request_context(forest));
}

static bool is_hosts(const struct play *play, uint32_t index) {
    bosk_tree_info tree;
    bosk_node_info node;
    bosk_inspect_tree(play->forest, play->tree, &tree);
    bosk_get_node(play->forest, tree.blueprint, index, &node);
    return isupper(*node.type->name);
}

static void note_line(struct play *play, const cJSON *line) {
    const char *event = json_text(line, "event");
    const char *result = json_text(line, "result");
    const uint32_t node =
        json_member(line, "node") ? (uint32_t)json_member(line, "node")->valueint : 0;
    const bool is_about_host = node > 0 && isupper(*json_text(line, "type"));
    const bool is_call = strcmp(event, "call") == 0;
    if (strcmp(event, "report") == 0)
        note_call(&play->traced, 0, "report", result);
    if (strcmp(json_text(line, "status"), "executing") == 0)
        for (const cJSON *to = json_member(line, "to")->child; to; to = to->next)
            if (is_hosts(play, (uint32_t)to->valueint))
                note_notice(&play->traced, "notify", (uint32_t)to->valueint << 12 | node);
    if (is_about_host && is_call)
        note_call(&play->traced, node, json_text(line, "hook"), result);
    /* A test that is tested again cannot be waited for, and hears so. */
    const bool is_cut_off =
        is_call && play->is_retest &&
        is_among(result, (const char *[]){"running", "executing", "sleep", NULL});
    if (is_about_host && (is_cut_off || (strcmp(event, "interrupt") == 0 &&
                                         strcmp(json_text(line, "reason"), "abort") == 0)))
        note_notice(&play->traced, "interrupt", node);
    play->is_retest = strcmp(event, "retest") == 0 || (play->is_retest && !is_call);
}

static void update(struct play *play, double delta) {
    long crossings = 0;
    serve(play->forest, bosk_update(play->forest, delta), serve_request, &crossings);
    const char *text;
    uint32_t length;
    if (bosk_read_trace(play->forest, &text, &length) != BOSK_OK)
        return;
    read_trace(play->reader, text, length);
    for (; *text; text++) {
        cJSON *line = cJSON_ParseWithOpts(text, &text, false);
        note_line(play, line);
        cJSON_Delete(line);
    }
}

static bosk_blueprint load(struct play *play, const char *notation, uint32_t pulled) {
    const uint32_t parent = ON(NOTIFY) | ON(EXECUTE) | ON(REPORT);
    const struct {
        bosk_type_def def;
        uint32_t hooks;
    } types[] = {
        {{"Act", .kind = BOSK_ACTION}, ON(NOTIFY) | ON(STEP)},
        {{"Test", .kind = BOSK_CONDITION}, ON(NOTIFY) | ON(TEST)},
        {{"Gate", .kind = BOSK_DECORATOR}, parent},
        {{"Boss", .kind = BOSK_COMPOSITE, .flags = BOSK_PARALLEL | BOSK_REACTIVE},
         parent | ON(VISIT) | ON(SUSPEND)},
        {{"Loud", .kind = BOSK_ROOT}, parent},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        bosk_type_def def = types[i].def;
        def.flags |= BOSK_THREAD_SAFE;
        set_hooks(&def, types[i].hooks, pulled, decide, hear);
        bosk_register(play->forest, &def);
    }
    char *file = expand_notation(notation);
    bosk_blueprint blueprint;
    ck_assert_int_eq(bosk_load(play->forest, file, (uint32_t)strlen(file), NULL, &blueprint),
                     BOSK_OK);
    free(file);
    return blueprint;
}

/* After a hit, the rest of the frame is played in an update that takes no time. It keeps its number
 * too, since some loops ask whether a lap began in this frame. */
static void play_frame(struct play *play) {
    bosk_hit hit;
    update(play, 1);
    while (bosk_next_hit(play->forest, &hit)) {
        long crossings = 0;
        bosk_tree_info info;
        while (bosk_next_hit(play->forest, &hit))
            continue;
        bosk_inspect_tree(play->forest, play->tree, &info);
        if (info.state != BOSK_PAUSED)
            ck_abort_msg("a hit did not pause the tree");
        play->hits++;
        serve(play->forest, bosk_play(play->forest, play->tree), serve_request, &crossings);
        if (!play->forest->tracer->first->held.step) /* The hit was the last thing in its turn. */
            return;
        play->forest->clock->frame--;
        update(play, 0);
    }
}

/* Reloads the tree, with a sequence in place of some other parent if it has one. */
static void edit(struct play *play, bosk_blueprint blueprint, const char *notation) {
    static const char *const words[] = {"selector(", "parallel(", "inverter("};
    char *edited = strdup(notation);
    char *parent = strstr(edited, words[next_random(&play->random) % COUNT_OF(words)]);
    if (parent && (parent[-1] == '(' || parent[-1] == ' ' || parent[-1] == '}'))
        memcpy(parent, "sequence(", strlen(words[0]));
    char *file = expand_notation(edited);
    long crossings = 0;
    bosk_status status =
        bosk_reload_text(play->forest, file, (uint32_t)strlen(file), NULL, blueprint);
    ck_assert_int_eq(serve(play->forest, status, serve_request, &crossings), BOSK_OK);
    free(file);
    free(edited);
}

static void save_and_restore(struct play *play, bosk_tree subject) {
    long crossings = 0;
    uint32_t size;
    bosk_snapshot *snapshot;
    ck_assert_int_eq(bosk_save(play->forest, subject), BOSK_OK);
    const void *bytes = bosk_saved_bytes(play->forest, &size);
    ck_assert_int_eq(bosk_snapshot_open(play->forest, bytes, size, &snapshot), BOSK_OK);
    snapshot->trees->user = play;
    snapshot->trees->tree = play->tree;
    ck_assert_int_eq(serve(play->forest, bosk_restore(snapshot), serve_request, &crossings),
                     BOSK_OK);
}

enum mode {
    UNTRACED,
    TRACED,
    BREAKING
};

static struct play play_tree(const char *notation, uint64_t seed, enum mode mode) {
    struct play play = {bosk_forest_create(&(bosk_forest_def){.step_limit = 20}), .random = seed,
                        .reader = open_reader()};
    const bosk_blueprint blueprint = load(&play, notation, seed % 2 ? ~0U : 0);
    bosk_spawn(play.forest, blueprint, &(bosk_tree_def){.user = &play}, &play.tree);
    if (seed % 4 == 2)
        bosk_set_workers(play.forest, &(bosk_workers_def){.count = 2});
    if (mode != UNTRACED) {
        bosk_start_tracing(play.forest, &(bosk_trace_def){.buffered = 1});
        bosk_trace(play.forest, play.tree);
    }
    for (uint32_t node = 0; mode == BREAKING && node < 256; node++)
        bosk_set_breakpoint(play.forest, play.tree, node, (uint32_t)next_random(&seed) % 4);
    bosk_checkpoint *checkpoint;
    bosk_checkpoint_create(play.forest, &checkpoint);
    for (int frame = 0; frame < 25; frame++) {
        if (frame == 3 || frame == 8)
            ck_assert_int_eq((frame == 3 ? bosk_checkpoint_save : bosk_roll_back)(checkpoint),
                             BOSK_OK);
        if (frame == 16 || frame == 20)
            save_and_restore(&play, frame == 16 ? play.tree : BOSK_ALL_TREES);
        if (frame % 4 == 3)
            bosk_set_boolean(play.forest, play.tree, bosk_key_named(play.forest, "a"),
                             frame % 8 > 3);
        if (frame == 12)
            edit(&play, blueprint, notation);
        play_frame(&play);
        if (mode == TRACED && compare_with_forest(play.reader, play.forest) != 1)
            ck_abort_msg("the tree is traced no longer");
    }
    ck_assert_int_eq(bosk_hash(play.forest, BOSK_ALL_TREES, &play.hash), BOSK_OK);
    bosk_forest_discard(play.forest);
    close_reader(play.reader);
    return play;
}

static bool are_alike(struct record left, struct record right) {
    return left.calls == right.calls && left.notices == right.notices;
}

START_TEST(the_trace_tells_what_the_hooks_saw) {
    long calls = 0;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        uint64_t random = seed;
        char *notation = random_tree(&random, "{type:'Loud'}", seed % 8 == 0);
        const struct play traced = play_tree(notation, seed, TRACED);
        ck_assert_msg(are_alike(traced.heard, traced.traced), "seed %d: %s", (int)seed, notation);
        ck_assert_uint_eq(traced.hash, play_tree(notation, seed, UNTRACED).hash);
        calls += traced.traced.count;
        free(notation);
    }
    ck_assert_int_gt(calls, 5000);
}

START_TEST(breakpoints_only_spread_a_turn_over_more_updates) {
    long hits = 0;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        uint64_t random = seed;
        char *notation = random_tree(&random, "{type:'Loud'}", seed % 8 == 0);
        /* A signal that the tree sends itself arrives with the pause, in place of after the turn.
         */
        if (!strstr(notation, "send_signal")) {
            const struct play broken = play_tree(notation, seed, BREAKING);
            ck_assert_msg(are_alike(broken.heard, play_tree(notation, seed, UNTRACED).heard) &&
                              are_alike(broken.heard, broken.traced),
                          "seed %d: %s", (int)seed, notation);
            hits += broken.hits;
        }
        free(notation);
    }
    ck_assert_int_gt(hits, 5000);
}

SUITE(trace_fidelity, the_trace_tells_what_the_hooks_saw,
      breakpoints_only_spread_a_turn_over_more_updates)
