/* What must hold for every built-in node, whatever it does. */
#include "base/portable.h"
#include "support/world.h"

#include <stdio.h>

/* Each built-in type, set up to take several frames where it can. None draws on chance here. */
static const char *const EXAMPLES[] = {
    "sequence(A B)",
    "selector(inverter(A) B)",
    "force_success(force_failure(A))",
    "selector(fail sequence(succeed A))",
    "guard{if:'time() < 99', abort:'self'}(A)",
    "subtree{tree:'inner'}",
    "reactive_sequence(X A)",
    "reactive_selector(inverter(X) A)",
    "memory_sequence{rewind_on_interrupt:true}(A B)",
    "yielding_sequence(X A B)",
    "yielding_selector(inverter(X) A)",
    "reactive_if_else(X A C)",
    "reactive_switch{value:2, cases:[1, 2]}(C A)",
    "quorum{success:1}(skip A)",
    "reactive_repeat{times:2}(A)",
    "reactive_retry{times:2}(force_failure(A))",
    "for_each{items:[1, 2], into:'item'}(A)",
    "precondition{skip_if:'false'}(run_while{if:'true'}(afterwards{on_either:'1'}(A)))",
    "throttle{seconds:1}(A)",
    "selector(is_overridden{slot:'s'} was_written{key:'unset'} sequence(A give_up))",
    ("state_machine(A#a run_forever#b B#c transition{from:'a', to:'b', on:'success'} "
     "transition{from:'b', to:'c', after:2})"),
    "if_else(A B C)",
    "switch{value:2, cases:[1, 2]}(C A)",
    "random_selector(A)",
    "reactive_utility{scores:[1, 2], interval:2}(A force_failure(B))",
    "sequence(A find_best{key:'k', source:'nobody'}(filter_by{if:'true'} score_by{value:'1'}))",
    "shuffled_sequence(A)",
    "round_robin(force_failure(A) force_failure(A))",
    "sequence(reset_node{node:'first'} once#first(A))",
    "weighted_selector{weights:[0, 1]}(C A)",
    "utility_selector{scores:[1, 2]}(A force_failure(B))",
    "parallel(A sequence(B C))",
    "restarting_parallel{success:2}(A B)",
    "repeat{times:2}(A)",
    "retry{times:2}(force_failure(A))",
    "repeat_until{result:'failure', times:2}(A)",
    "subplan{delay:2}(A)",
    "limit{times:1}(A)",
    "once(A)",
    "cooldown{seconds:9, after:'success'}(A)",
    "chance{probability:1}(A)",
    "claim{key:'token'}(A)",
    "timeout{seconds:2}(run_forever)",
    "delay{seconds:2}(A)",
    "service{interval:2}(X A)",
    "finally(wait{seconds:3} X)",
    "wait{seconds:3}",
    "sequence(script{code:'due := time() + 3'} wait_until{if:'time() >= due'})",
    "sequence(clear{key:'k'} parallel(key_action{key:'k'} sequence(A set{key:'k', value:true})))",
    "sequence(A send_signal{signal:'s'} wait_signal{signal:'s'})",
    "parallel(wait_fresh_signal{signal:'s'} sequence(A send_signal{signal:'s'}))",
    "sequence(A set{key:'k', value:1} copy{from:'k', to:'j'} condition{if:'j'})",
    "sequence(A inverter(key_condition{key:'j'}) log{message:1} error)",
    "sequence(A find_target{key:'k', source:'nobody'})",
};

static bosk_answer list_nobody(bosk_context *context) {
    (void)context;
    return BOSK_DONE;
}

/* Starts a new tree of the example under a guard, with scripts that make each action take 3 frames.
 */
static void start(const char *example) {
    char notation[400];
    snprintf(notation, sizeof notation,
             "guard{if:'!off', abort:'self'}(sequence(R(%s) E run_forever)); inner = A", example);
    if (world.tree)
        settle(bosk_destroy(world.forest, world.tree));
    else
        OK(bosk_register_source(world.forest, "nobody", list_nobody));
    grow(notation);
}

static void rewind_scripts(void) {
    script("A", "rrs");
    script("B", "rrs");
}

enum {
    FRAMES = 9,
    TRACE_SIZE = 600
};

static void append_frames(char *trace, int count) {
    for (int frame = 0; frame < count; frame++)
        snprintf(trace + strlen(trace), TRACE_SIZE - strlen(trace), "%s | ", frames(1));
}

static void record_undisturbed(const char *example, char *trace) {
    start(example);
    rewind_scripts();
    append_frames(trace, FRAMES);
}

WORLD_TEST(a_pause_at_any_frame_changes_nothing_but_the_time) {
    for (size_t i = 0; i < COUNT_OF(EXAMPLES); i++) {
        char expected[TRACE_SIZE] = "";
        record_undisturbed(EXAMPLES[i], expected);
        for (int at = 1; at < FRAMES; at++) {
            char trace[TRACE_SIZE] = "";
            start(EXAMPLES[i]);
            rewind_scripts();
            append_frames(trace, at);
            settle(bosk_pause(world.forest, world.tree));
            EXPECT("- | - | -");
            settle(bosk_play(world.forest, world.tree));
            append_frames(trace, FRAMES - at);
            ck_assert_msg(strcmp(trace, expected) == 0, "%s, paused at %d: %s", EXAMPLES[i], at,
                          trace);
        }
    }
}

WORLD_TEST(after_an_abort_every_node_is_idle_and_starts_afresh) {
    for (size_t i = 0; i < COUNT_OF(EXAMPLES); i++) {
        char expected[TRACE_SIZE] = "";
        record_undisturbed(EXAMPLES[i], expected);
        for (int at = 1; at <= 2; at++) {
            char trace[TRACE_SIZE] = "";
            start(EXAMPLES[i]);
            rewind_scripts();
            frames(at);
            set_keys("{off:true}");
            const char *aborted = frames(1);
            ASSERT_CONTAINS(aborted, "!R");
            bosk_node_state state;
            for (uint32_t node = 0;
                 bosk_inspect_node(world.forest, world.tree, node, &state) == BOSK_OK; node++)
                ck_assert_uint_eq(state.activity, BOSK_IDLE);
            set_keys("{off:false}");
            rewind_scripts();
            append_frames(trace, FRAMES);
            ck_assert_msg(strcmp(trace, expected) == 0, "%s, aborted at %d: %s", EXAMPLES[i], at,
                          trace);
        }
    }
}

WORLD_TEST(the_examples_leave_no_type_out) {
    bool used[200] = {0};
    for (size_t i = 0; i < COUNT_OF(EXAMPLES); i++) {
        bosk_node_info node;
        start(EXAMPLES[i]);
        for (uint32_t index = 0;
             bosk_get_node(world.forest, world.blueprint, index, &node) == BOSK_OK; index++)
            used[bosk_find_type(world.forest, node.type->name)] = true;
    }
    for (uint32_t type = 0; type < bosk_find_type(world.forest, "A"); type++) {
        const bosk_type_def *def = bosk_get_type(world.forest, type);
        ck_assert_msg(used[type] || def->kind > BOSK_ROOT, "%s has no example", def->name);
    }
}

WORLD_SUITE(nodes_every_node, a_pause_at_any_frame_changes_nothing_but_the_time,
            after_an_abort_every_node_is_idle_and_starts_afresh, the_examples_leave_no_type_out)
