/* What a trace says, line by line, and what breakpoints and the profiler do. */
#include "formats/json.h"
#include "support/notation.h"
#include "support/world.h"

#include <stdlib.h>

static void start(bosk_trace_def def) {
    OK(bosk_start_tracing(world.forest, &def));
    OK(bosk_trace(world.forest, world.tree));
}

static void grow_traced(const char *notation) {
    grow(notation);
    start((bosk_trace_def){.buffered = 1});
}

/* Returns the lines of these events since the last time, each as its values but for `frame` and
 * `tree`. */
static const char *lines(const char *events) {
    static struct text shown;
    const char *text;
    uint32_t length;
    shown = (struct text){0};
    OK(bosk_read_trace(world.forest, &text, &length));
    for (const char *before = ""; *text; text++) {
        cJSON *line = cJSON_ParseWithOpts(text, &text, false);
        ck_assert_ptr_nonnull(line);
        cJSON_DeleteItemFromObject(line, "frame");
        cJSON_DeleteItemFromObject(line, "tree");
        cJSON_DeleteItemFromObject(line, "by_tree");
        cJSON_DeleteItemFromObject(line, "node");
        for (const cJSON *item = line->child; item && strstr(events, json_text(line, "event"));
             item = item->next) {
            char *value = cJSON_PrintUnformatted(item);
            bosk_append(&shown, "%s%s", before, cJSON_IsString(item) ? item->valuestring : value);
            before = item->next ? " " : "; ";
            free(value);
        }
        cJSON_Delete(line);
    }
    for (char *quote = shown.bytes; (quote = strchr(quote, '"'));)
        *quote = '\'';
    return shown.bytes;
}

#define EXPECT_LINES(events, expected) ck_assert_str_eq(lines(events), expected)

WORLD_TEST(plain_flow_is_told_node_by_node) {
    grow_traced("selector(sequence(inverter(succeed) A) subtree{tree:'t'}); t = force_failure(B)");
    frames(1);
    EXPECT_LINES(
        "enter exit",
        "enter root main; enter selector; enter sequence; enter inverter; enter succeed; "
        "exit succeed success; exit inverter failure; exit sequence failure; enter subtree; "
        "enter force_failure; enter B; exit B success; exit force_failure failure; "
        "exit subtree failure; exit selector failure; exit root main failure");
}

WORLD_TEST(skips_and_errors_climb) {
    script("A", "k");
    script("B", "e");
    grow_traced("sequence(selector(A A) G(B) C)");
    frames(1);
    EXPECT_LINES("exit", "exit A skipped; exit A skipped; exit selector skipped; exit B error; "
                         "exit G error; exit sequence error; exit root main error");
}

WORLD_TEST(a_notification_lists_the_parallels_that_it_reaches) {
    script("A", "x");
    grow_traced("parallel(sequence(P(A)))");
    frames(1);
    EXPECT_LINES("notify", "notify A executing [3,1,0] 1");
}

WORLD_TEST(a_guards_abort_names_the_guard_and_the_key_or_signal) {
    script("A", "r");
    script("B", "r");
    grow_traced("selector(guard{if:'signalled(`bell`)', abort:'lower'}(C) guard{if:'hurt', "
                "abort:'both'}(A) B)");
    frames(1);
    set_keys("{hurt:true}");
    frames(1);
    EXPECT_LINES("retest interrupt", "retest guard hurt; interrupt B abort 8 guard 5 guard hurt");
    send_signal(world.tree, "bell", 3);
    frames(1);
    EXPECT_LINES("signal interrupt", "signal bell 3; interrupt A abort 7 guard 2 guard bell; "
                                     "interrupt guard abort 7 guard 2 guard bell");
}

WORLD_TEST(other_interrupts_have_their_causes) {
    const char *const cases[][2] = {
        {"parallel{success:1}(A B)", "interrupt A abort 2 parent 1 parallel"},
        {"timeout{seconds:1}(A)", "interrupt A abort 2 parent 1 timeout"},
        {"reactive_selector(sequence(X C) A)", "interrupt A abort 5 displaced 4 C"},
        {"guard{abort:'self', invert:true}(X A)", "interrupt A abort 3 guard 1 guard"},
    };
    script("A", "r");
    OK(bosk_start_tracing(world.forest, &(bosk_trace_def){.buffered = 1}));
    OK(bosk_trace(world.forest, BOSK_ALL_TREES));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        script("B", "rs");
        script("X", "fs");
        grow(cases[i][0]);
        frames(2);
        EXPECT_LINES("interrupt", cases[i][1]);
        settle(bosk_destroy(world.forest, world.tree));
        EXPECT_LINES("destroy", "destroy");
    }
}

WORLD_TEST(commands_and_tickets_are_told) {
    script("A", "w");
    grow_traced("{loops:1} A");
    frames(1);
    settle(bosk_pause(world.forest, world.tree));
    settle(bosk_play(world.forest, world.tree));
    OK(bosk_complete(world.forest, &world.ticket, BOSK_FAILURE));
    frames(1);
    settle(bosk_respawn(world.forest, world.tree, 0));
    EXPECT_LINES("call suspend interrupt pause play complete finish reset respawn",
                 "call A step sleep; suspend A sleep; interrupt A pause 1 command; "
                 "interrupt root main pause command; pause; play; complete A failure; finish; "
                 "reset; respawn");
}

WORLD_TEST(keys_of_every_scope_are_told_with_their_writer) {
    bosk_board board;
    OK(bosk_board_create(world.forest, &board));
    grow_traced(
        "{keys:{hp:{default:3}}} sequence(script{code:'hp := 3; forest.f := 1; board.b := 2'} "
        "subtree{tree:'t'}); t = script{code:'own := `x`'}");
    EXPECT_LINES("key", "key hp 3 true");
    OK(bosk_attach(world.forest, world.tree, board));
    set_keys("{hp:null, loose:[1, {vector:[1, 2, 3]}]}");
    frames(1);
    EXPECT_LINES("attach key",
                 "attach 1; key hp null; key loose [1,{'vector':[1,2,3]}]; key hp 3 2; "
                 "key 1 board.b 2 2; key 0 forest.f 1 2; key own 3 x 4");
}

WORLD_TEST(a_large_board_is_compared_between_frames) {
    grow_traced("script{code:'n := 1; forest.f := 2'}");
    for (int i = 0; i < 300; i++) {
        struct text name = {0};
        bosk_append(&name, "k%d", i);
        OK(bosk_set_integer(world.forest, world.tree, key(name.bytes), i));
    }
    lines("");
    frames(1);
    EXPECT_LINES("key report", "key 0 forest.f 2 1; report success 1; key n 1");
}

WORLD_TEST(values_are_spelled_as_in_files) {
    grow_traced("A");
    set_keys("{a:{integer:'9007199254740993'}, b:{number:'-inf'}, c:{handle:'0xff'}, d:0.1, e:[], "
             "f:{vector:['nan', 0.5, 0]}, g:false, h:-4, i:''}");
    OK(bosk_set_integer(world.forest, world.tree, key("\"\\:"), 1));
    OK(bosk_stop_tracing(world.forest));
    struct text end = {0};
    bosk_append(&end, "end %s {} playing", keys_on(world.tree));
    EXPECT_LINES("end", end.bytes);
}

WORLD_TEST(a_hosts_name_stays_text_even_if_it_is_not_utf8) {
    const char *text;
    uint32_t length;
    OK(try_load("A"));
    OK(bosk_spawn(world.forest, world.blueprint, &(bosk_tree_def){.name = "é\"\\\n\xff€\xe2\x82"},
                  &world.tree));
    start((bosk_trace_def){.buffered = 1});
    OK(bosk_read_trace(world.forest, &text, &length));
    ASSERT_CONTAINS(text, "\"name\":\"é\\\"\\\\\\u000a\\ufffd€\\ufffd\\ufffd\"");
}

static void trace_self(bosk_context *context) {
    OK(bosk_trace(context->forest, bosk_self(context)));
    ck_assert_int_eq(bosk_stop_tracing(context->forest), BOSK_BUSY);
}

WORLD_TEST(a_hook_can_have_its_tree_traced_from_the_next_frame) {
    script("A", "r");
    script("B", "t");
    grow("parallel(A G(B))");
    OK(bosk_start_tracing(world.forest, &(bosk_trace_def){.buffered = 1}));
    react("B:", trace_self);
    frames(1);
    EXPECT_LINES("tree call", "tree main 0 1 start playing 1 [0,1,2,3,4] [2] [4]");
    OK(bosk_untrace(world.forest, world.tree));
    frames(1);
    EXPECT_LINES("untrace call", "untrace");
}

WORLD_TEST(an_override_states_the_new_blueprint_and_keeps_breakpoints) {
    script("A", "r");
    OK(try_load("sequence(C C)"));
    const bosk_blueprint other = world.blueprint;
    grow_traced("sequence(subtree{tree:'t', override:'slot'} B); t = A");
    OK(bosk_set_breakpoint(world.forest, world.blueprint, 4, BOSK_BREAK_START));
    frames(1);
    lines("");
    settle(bosk_override(world.forest, world.tree, "slot", other));
    const char *text = lines("interrupt blueprint tree");
    ASSERT_CONTAINS(
        text,
        "interrupt A abort override; interrupt subtree abort override; interrupt sequence abort "
        "override; interrupt root main abort override; blueprint 2 main [{'type':'root'");
    ASSERT_CONTAINS(text, "[{'slot':'slot','tree':'main'}]; tree main 0 2 override");
    EXPECT("C:s C:s | -");
    OK(bosk_set_breakpoint(world.forest, world.blueprint, 4, 0));
    settle(bosk_play(world.forest, world.tree));
    EXPECT("B:s | C:s C:s B:s");
}

static void reload(const char *notation) {
    char *json = expand_notation(notation);
    settle(bosk_reload_text(world.forest, json, (uint32_t)strlen(json), NULL, world.blueprint));
    OK(world.status);
    free(json);
}

WORLD_TEST(a_reload_ends_only_the_runs_that_it_cuts) {
    script("A", "r");
    script("B", "r");
    grow_traced("parallel(sequence(A) inverter(B))");
    frames(1);
    lines("");
    reload("parallel(sequence(X A) D)");
    EXPECT_LINES("interrupt tree", "interrupt B abort reload; interrupt inverter abort reload; "
                                   "tree main 0 2 reload playing 1 [0,1,2,4] [4] []");
    frames(1);
    EXPECT_LINES("suspend", "suspend A running; suspend parallel sleep");
}

WORLD_TEST(a_blueprints_breakpoint_outlives_reloads_and_its_profile_starts_again) {
    bosk_hit hit;
    bosk_node_profile profile;
    OK(try_load("sequence(A B)"));
    OK(bosk_start_tracing(world.forest, NULL));
    OK(bosk_trace(world.forest, BOSK_ALL_TREES));
    OK(bosk_set_breakpoint(world.forest, world.blueprint, 3, BOSK_BREAK_END));
    reload("sequence(A C B)");
    reload("sequence(A C D B)");
    world.tree = spawn();
    EXPECT("A:s C:s D:s B:s");
    ck_assert(bosk_next_hit(world.forest, &hit) && hit.node == 5);
    reload("sequence(B E)");
    settle(bosk_play(world.forest, world.tree));
    frames(2);
    ck_assert(bosk_next_hit(world.forest, &hit) && hit.node == 2);
    OK(bosk_get_profile(world.forest, world.blueprint, 2, &profile));
    ck_assert_int_eq(profile.calls, 1);
}

WORLD_TEST(a_rollback_restates_chosen_trees_even_those_that_it_brings_back) {
    bosk_checkpoint *checkpoint;
    script("A", "r");
    grow("sequence(A B)");
    const bosk_tree doomed = spawn();
    spawn();
    frames(1);
    OK(bosk_checkpoint_create(world.forest, &checkpoint));
    OK(bosk_checkpoint_save(checkpoint));
    start((bosk_trace_def){.buffered = 1});
    OK(bosk_trace(world.forest, doomed));
    OK(bosk_set_breakpoint(world.forest, world.tree, 3, BOSK_BREAK_START));
    settle(bosk_destroy(world.forest, doomed));
    settle(bosk_stop(world.forest, world.tree));
    OK(bosk_trace(world.forest, spawn()));
    lines("");
    settle(bosk_roll_back(checkpoint));
    EXPECT_LINES("tree untrace", "untrace; tree main 0 1 restore playing 1 [0,1,2] [2] []; "
                                 "tree main 1 1 start playing 1 [0,1,2] [2] []");
    script("A", "s");
    EXPECT("A:s A:s B:s A:s B:s");
}

WORLD_TEST(a_checkpoint_carries_no_tracing_into_a_forest_without_any) {
    bosk_checkpoint *checkpoint;
    grow_traced("A");
    OK(bosk_checkpoint_create(world.forest, &checkpoint));
    OK(bosk_checkpoint_save(checkpoint));
    OK(bosk_stop_tracing(world.forest));
    lines("");
    settle(bosk_roll_back(checkpoint));
    EXPECT("A:s");
    EXPECT_LINES("tree call", "");
}

WORLD_TEST(a_breakpoint_pauses_and_the_same_turn_carries_on) {
    bosk_hit hit;
    script("A", "r");
    grow("parallel(A sequence(B C))");
    start((bosk_trace_def){0});
    OK(bosk_set_breakpoint(world.forest, world.tree, 4, BOSK_BREAK_START | BOSK_BREAK_END));
    EXPECT("A:r !A/pause | -");
    ck_assert(bosk_next_hit(world.forest, &hit));
    ck_assert(hit.tree == world.tree && hit.blueprint == world.blueprint && hit.node == 4 &&
              hit.moment == BOSK_BREAK_START);
    ck_assert(!bosk_next_hit(world.forest, &hit));
    EXPECT_COMMAND(bosk_play, "+A");
    EXPECT("B:s !A/pause");
    ck_assert(bosk_next_hit(world.forest, &hit) && hit.moment == BOSK_BREAK_END);
    EXPECT_COMMAND(bosk_play, "+A");
    EXPECT("C:s | A:r");
}

WORLD_TEST(a_tree_that_is_stopped_at_a_breakpoint_starts_afresh) {
    grow_traced("sequence(A B)");
    OK(bosk_set_breakpoint(world.forest, world.tree, 3, BOSK_BREAK_START));
    EXPECT("A:s");
    EXPECT_LINES("break interrupt", "break B start; interrupt sequence pause breakpoint; "
                                    "interrupt root main pause breakpoint");
    settle(bosk_stop(world.forest, world.tree));
    settle(bosk_play(world.forest, world.tree));
    EXPECT("A:s | -");
    OK(bosk_stop_tracing(world.forest));
    settle(bosk_play(world.forest, world.tree));
    EXPECT("B:s | A:s B:s");
}

WORLD_TEST(a_blueprints_breakpoint_holds_for_later_trees_and_only_traced_ones) {
    grow("A");
    OK(bosk_start_tracing(world.forest, NULL));
    OK(bosk_set_breakpoint(world.forest, world.blueprint, 1, BOSK_BREAK_START));
    world.tree = spawn();
    OK(bosk_trace(world.forest, world.tree));
    EXPECT("A:s");
    ck_assert_int_eq(tree_info().state, BOSK_PAUSED);
}

static bosk_time pretend_time;

static bosk_time read_pretend_time(void *user) {
    return *(bosk_time *)user;
}

static void spend_time(bosk_context *context) {
    (void)context;
    pretend_time += BOSK_SECOND / 4;
}

WORLD_TEST(the_profile_has_runs_calls_and_each_nodes_own_time) {
    bosk_node_profile profile;
    grow("sequence(G(B) A)");
    spawn();
    OK(bosk_start_tracing(
        world.forest,
        &(bosk_trace_def){.clock = read_pretend_time, .user = &pretend_time, .buffered = 1}));
    OK(bosk_trace(world.forest, world.tree));
    script("B", "rrss");
    react("B:", spend_time);
    frames(2);
    OK(bosk_stop_tracing(world.forest));
    EXPECT_LINES("profile", "profile 1 [1,1,1,1,1] [0,0,2,2,1] [0,0,0,0.5,0]");
    OK(bosk_get_profile(world.forest, world.blueprint, 3, &profile));
    ck_assert(profile.runs == 1 && profile.calls == 2 && profile.time == BOSK_SECOND / 2);
}

WORLD_TEST(each_frame_has_the_schedulers_counts) {
    script("A", "z");
    grow_traced("A");
    for (int i = 0; i < 4; i++)
        spawn();
    for (int frame = 0; frame < 2; frame++)
        settle(bosk_update_within(world.forest, 0.5, &(bosk_budget){.trees = 3}));
    EXPECT_LINES("frame", "frame 0.5 5 3 2 3 2; frame 1 5 2 0 5 0");
}

WORLD_TEST(misuse_is_refused_with_the_cause) {
    bosk_forest *forest = world.forest;
    const char *text;
    uint32_t length;
    bosk_node_profile profile;
    grow("A");
    EXPECT_ERROR(bosk_trace(forest, world.tree), BOSK_BAD_ARGUMENT, "bosk_start_tracing() first");
    EXPECT_ERROR(bosk_stop_tracing(forest), BOSK_BAD_ARGUMENT, "there is no trace");
    EXPECT_ERROR(bosk_get_profile(forest, world.blueprint, 0, &profile), BOSK_BAD_ARGUMENT,
                 "no trace");
    EXPECT_ERROR(bosk_start_tracing(forest, &(bosk_trace_def){.ring_frames = 1, .buffered = 1}),
                 BOSK_BAD_ARGUMENT, "only one of");
    EXPECT_ERROR(bosk_start_tracing(forest, &(bosk_trace_def){.path = "no/such/folder"}),
                 BOSK_UNREADABLE, "no/such/folder: cannot be written");
    OK(bosk_start_tracing(forest, &(bosk_trace_def){.path = "/dev/full"}));
    EXPECT_ERROR(bosk_start_tracing(forest, NULL), BOSK_BUSY, "begun already");
    EXPECT_ERROR(bosk_read_trace(forest, &text, &length), BOSK_BAD_ARGUMENT,
                 "ring_frames or buffered");
    EXPECT_ERROR(bosk_trace(forest, 99), BOSK_STALE, "not a live tree");
    EXPECT_ERROR(bosk_set_breakpoint(forest, world.tree, 1, 1), BOSK_BAD_ARGUMENT,
                 "until bosk_trace()");
    EXPECT_ERROR(bosk_set_breakpoint(forest, world.blueprint, 2, 1), BOSK_BAD_ARGUMENT,
                 "no node 2");
    EXPECT_ERROR(bosk_set_breakpoint(forest, world.blueprint, 1, 4), BOSK_BAD_ARGUMENT, "not 4");
    EXPECT_ERROR(bosk_set_breakpoint(forest, 99, 1, 1), BOSK_STALE, "tree or blueprint");
    frames(1);
    EXPECT_ERROR(bosk_stop_tracing(forest), BOSK_UNREADABLE,
                 "/dev/full: cannot be written: No space");
}

WORLD_TEST(a_steady_frame_of_a_ring_allocates_nothing) {
    grow("{keys:{n:{default:0}}} sequence(script{code:'n := 1 - n; s := `x` .. n'} A)");
    start((bosk_trace_def){.ring_frames = 4});
    frames(20);
    const long allocations = world.heap.allocations;
    frames(50);
    ck_assert_int_eq(world.heap.allocations, allocations);
}

WORLD_SUITE(trace_events, plain_flow_is_told_node_by_node, skips_and_errors_climb,
            a_notification_lists_the_parallels_that_it_reaches,
            a_guards_abort_names_the_guard_and_the_key_or_signal,
            other_interrupts_have_their_causes, commands_and_tickets_are_told,
            keys_of_every_scope_are_told_with_their_writer,
            a_large_board_is_compared_between_frames, values_are_spelled_as_in_files,
            a_hosts_name_stays_text_even_if_it_is_not_utf8,
            a_hook_can_have_its_tree_traced_from_the_next_frame,
            an_override_states_the_new_blueprint_and_keeps_breakpoints,
            a_reload_ends_only_the_runs_that_it_cuts,
            a_blueprints_breakpoint_outlives_reloads_and_its_profile_starts_again,
            a_rollback_restates_chosen_trees_even_those_that_it_brings_back,
            a_checkpoint_carries_no_tracing_into_a_forest_without_any,
            a_breakpoint_pauses_and_the_same_turn_carries_on,
            a_tree_that_is_stopped_at_a_breakpoint_starts_afresh,
            a_blueprints_breakpoint_holds_for_later_trees_and_only_traced_ones,
            the_profile_has_runs_calls_and_each_nodes_own_time,
            each_frame_has_the_schedulers_counts, misuse_is_refused_with_the_cause,
            a_steady_frame_of_a_ring_allocates_nothing)
