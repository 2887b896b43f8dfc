/* A forest of scripted nodes that write a trace, so that a test is a tree, answers and a trace.
 * Every test of a WORLD_SUITE runs twice: with C hooks, and with the same hooks pulled.
 *
 * Types     A to E actions; X, Y, Z conditions; G, H decorators; R a decorator that hears every
 *           result; P a parallel that hears executing; `loud` a root; `Alive` a decorator that has
 *           the lifecycle hooks too; S an action that has on_save and on_load; L an action that has
 * on_abort, for up to 4 s, and on_exit; M a condition and N a decorator that have on_exit. Answers
 * s success, f failure, d done, e error, k skipped, r repeat, x executing, z sleep, t sleep for 2
 * s, w await (the ticket goes to world.ticket), ? not an answer. Exits     L~r an answer of
 * on_abort, which "L~" scripts; L.s on_exit with a result; L./stop with another reason. Trace A:s a
 * hook's answer; G=s a decorator's report; !A an abort; !A/stop another interrupt; +A resumed; P^A
 * heard that A is executing; new:, del:, reset:, save:, load: those hooks. The root: >1 execute;
 * =s/1 report; ^A executing; ^!A/stop interrupt; #pause, #stop. A frame is one second, and one in
 * which nothing is traced shows as -.
 */
#ifndef WORLD_H
#define WORLD_H

#include "support/heap.h"
#include "support/suite.h"

struct world {
    bosk_forest *forest;
    bosk_blueprint blueprint;
    bosk_tree tree;
    bosk_ticket ticket;
    bosk_status status; /* The status of the last update or command. */
    struct heap heap;
    long crossings;
    bool pulled;
    /* The reaction is called inside each hook whose trace entry starts with `trigger`. */
    const char *trigger;
    void (*reaction)(bosk_context *context);
};

extern struct world world;

void open_world(bool pulled);
void close_world(void);

/* Sets a type's answers, which are taken in turn for ever. "G=" names a decorator's reports. */
void script(const char *type, const char *answers);
void react(const char *trigger, void (*reaction)(bosk_context *context));

/* Reloads a blueprint from the notation. */
bosk_status try_reload(bosk_blueprint blueprint, const char *notation);
/* Compiles the notation into world.blueprint. */
bosk_status try_load(const char *notation);
/* Spawns world.blueprint. */
bosk_tree spawn(void);
/* Compiles the notation, and spawns it as world.tree. */
void grow(const char *notation);

/* Serves what is pending after a call, and returns the trace since the last time. */
const char *settle(bosk_status status);
/* Runs frames, and returns their traces joined by " | ". */
const char *frames(int count);

/* Sets keys of world.tree, or of any board, from JSON in the notation: "{hp:3, name:'Ada'}". */
void set_keys(const char *notation);
void set_keys_on(bosk_board board, const char *notation);
/* Returns a board's keys as JSON, with single quotes. */
const char *keys_on(bosk_board board);
bosk_key key(const char *name);
/* Sends a signal with a number. */
void send_signal(bosk_board to, const char *signal, int64_t number);

bosk_tree_info tree_info(void);
uint32_t activity(uint32_t node);
/* Returns the next message of the log, or "". */
const char *next_message(void);

/* The trace has as many frames as `expected` has parts. */
#define EXPECT(expected) ck_assert_str_eq(frames(count_frames(expected)), expected)
#define EXPECT_COMMAND(command, expected) \
    ck_assert_str_eq(settle(command(world.forest, world.tree)), expected)
#define EXPECT_KEYS(expected) ck_assert_str_eq(keys_on(world.tree), expected)
#define EXPECT_MESSAGE(part) \
    do { \
        const char *logged = next_message(); \
        ASSERT_CONTAINS(logged, part); \
    } while (0)
#define EXPECT_ERROR(status, expected, part) \
    do { \
        ck_assert_int_eq((status), (expected)); \
        ASSERT_CONTAINS(bosk_last_error(world.forest), (part)); \
    } while (0)
#define EXPECT_REFUSAL(notation, part) EXPECT_ERROR(try_load(notation), BOSK_BAD_FILE, part)
#define OK(status) ck_assert_msg((status) == BOSK_OK, "%s", bosk_last_error(world.forest))

int count_frames(const char *trace);

#define WORLD_TEST(name) \
    static void name##_body(void); \
    START_TEST(name) { \
        open_world(_i == 1); \
        name##_body(); \
        close_world(); \
    } \
    static void name##_body(void)

#define WORLD_SUITE(name, ...) REPEATED_SUITE(name, 2, NULL, NULL, __VA_ARGS__)

#endif
