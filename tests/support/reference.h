/* What a forest does, said as plainly as possible: a recursive walk over a tree of structs. It
 * follows docs/concepts.md, hooks.md and guards.md, shares no code with the runtime, and is what
 * vm/reference_test.c holds the runtime to. A frame is one second. */
#ifndef REFERENCE_H
#define REFERENCE_H

#include "bosk/bosk.h"

#include <stdbool.h>

enum {
    MOST_CHILDREN = 4,
    MOST_NODES = 128,
    MOST_TREES = 6,
    MOST_COMMANDS = 1024,
    KEY_COUNT = 3,
    ABORT_TIMEOUT = 3, /* The seconds that an on_abort may take. */
    NEVER = 1 << 20    /* No test runs for this many seconds. */
};

enum type {
    /* The host's types, which have every hook. */
    ROOT,
    ACTION,
    CONDITION,
    DECORATOR,
    REPORTER, /* A decorator that is flagged BOSK_REPORTS_ALL. */
    /* Plain flow, which has no hooks. */
    SEQUENCE,
    SELECTOR,
    INVERTER,
    GUARD, /* Its children are the test and the body. */
    /* Built-in types, whose deciding hooks the host does not see. */
    KEY_TEST,
    WAIT,
    RESET_NODE,
    REPEAT,
    ROUND_ROBIN,
    COOLDOWN,
    UTILITY,    /* A utility selector with constant scores. */
    TRANSITION, /* It has a key test as its child if that is its trigger. */
    /* Built-in supervisors, whose children are branches. */
    TIMEOUT,
    FINALLY,
    MACHINE, /* Its first `state_count` children are states, and the rest transitions. */
    PARALLEL,
    REACTIVE_UTILITY, /* Its dwell is `times`, and its bonus is 1 if `policy` is. */
    REACTIVE_SEQUENCE,
    REACTIVE_SELECTOR
};

/* What is to happen once the deepest node of a closing branch has nothing left to wait for. */
struct closing {
    enum {
        NOT_CLOSING,
        CHOOSE,
        FINISH,
        FAIL_GUARD,
        GO_BACK,
        DROP
    } then;
    struct node *node; /* The guard that fails, or the child that its selector goes back to. */
    bosk_answer result;
};

/* What a node knows during a run. It is all zeroes between runs. */
struct run {
    bool is_open;
    bool is_suspended; /* Its last answer was repeat, executing or sleep. */
    bool is_resting;   /* A supervisor that has done all that it had to in its last turn. */
    /* For a node that is suspended or resting, the time from which it has more to do. */
    int wakes_at;
    bool has_ticket, is_woken;

    bool is_in_child;
    uint32_t child;   /* The child that a sequence, a selector or a guard is at. */
    bool has_verdict; /* A result from its child, its test or its ticket, yet to be acted on. */
    bosk_answer verdict;
    bool has_ended; /* The verdict is its own result, and the supervisor above has yet to hear. */

    uint32_t skipped_to; /* All children before this one were skipped. */
    int deadline;
    int laps, lap_frame;
    bool has_let_in; /* A cooldown's branch has got past its gates. */
    bool is_refused; /* A cooldown was shut when it was entered. */
    bool any_failed;
    bool is_finished[MOST_CHILDREN];
    int started, successes, failures, skips;

    bool has_chosen; /* A reactive utility is running `child`, which started at `chosen_at`. */
    int chosen_at;
    int scores[MOST_CHILDREN];

    struct closing closing;
    bool has_own_result; /* A supervisor has given `verdict`, and waits for its children. */
    int frame;           /* The frame in which a clean-up or a closing node last suspended. */
    enum {
        IN_BODY,
        BEFORE_CLEAN_UP,
        IN_CLEAN_UP
    } phase;

    struct node *chosen; /* The transition that a machine is taking. */
    int entered_at;
    int entered_in[MOST_CHILDREN]; /* The frame in which each state was last entered. */
    bool is_spent[MOST_CHILDREN];  /* A transition's test has stayed true since it fired. */
};

struct node {
    enum type type;
    uint32_t index; /* Nodes are numbered depth first, from the root. */
    struct node *parent, *children[MOST_CHILDREN];
    uint32_t place, child_count;

    bosk_answer policy;
    int key, seconds, times;
    int success, failure; /* A parallel's thresholds, or 0. */
    bool is_heard;        /* A root that has hooks, or a parallel that has on_notify. */
    bool is_slow;         /* An action that has on_abort. */
    bool interrupts_after;
    bool aborts_self, aborts_lower;
    bool cools_from_start;
    uint32_t first_tried;  /* A utility selector tries its children from this one on, and round. */
    struct node *cooldown; /* The node that a reset_node resets. */
    int scores[2]; /* Under a reactive utility, the node's score without its key and with it. */
    uint32_t state_count;
    enum {
        ON_FAILURE,
        ON_SUCCESS,
        AFTER_SECONDS,
        WHEN_KEY
    } trigger;
    uint32_t from, to; /* A transition from any state has BOSK_NONE as its source. */
    bool reenters, has_history;
    uint32_t last_state;

    struct run run;
    bool is_diverted; /* A guard has moved the branch that starts here. */
    bool is_dropped;  /* The branch that starts here has just closed. */
    /* A guard remembers its test until the traversal enters something above it again. */
    bool was_reached, test_passed, is_dirty;
    uint32_t next_child; /* The child whose turn it is in a round robin. */
    int ready_at;        /* The time from which a cooldown is open. */
};

struct tree {
    struct forest *forest;
    uint32_t index;
    struct node nodes[MOST_NODES];
    uint32_t node_count;
    uint32_t loops; /* The play mode. */

    bool is_alive;
    uint32_t state; /* BOSK_STOPPED, ... */
    uint32_t passes;
    int now;
    bool keys[KEY_COUNT];
    bool is_in_execution;
    bool has_turn;        /* The tree has a turn in this frame. A command takes that away. */
    uint32_t next_guard;  /* The node from which to look for dirty guards. */
    bool is_testing;      /* A guard's test is being made again. */
    struct node *running; /* The node whose step comes next, after the guards' tests. */
    /* The walk is going back up to this closing supervisor, which goes on from this child. */
    struct node *sweeper;
    uint32_t next_child;

    /* Hooks that only hear are called once the tree's state has changed. */
    struct notice {
        bosk_call call;
        uint32_t loop_count;
    } notices[4 * MOST_NODES];
    uint32_t notice_count;
};

enum command {
    PLAY,
    PAUSE,
    STOP,
    RESET,
    DESTROY,
    SPAWN
};

/* A deciding hook's answer. One that sleeps may also ask to be woken. */
struct reply {
    bosk_answer answer;
    int seconds; /* How long the node sleeps, or NEVER. */
    bool takes_ticket;
};

struct forest {
    struct reply (*hook)(void *host, uint32_t tree, uint32_t loop_count, const bosk_call *call);
    void *host;
    struct tree trees[MOST_TREES];
    int frame;
    bool has_exits; /* The host's types have on_exit. */
    bool is_busy;
    struct tree *in_turn;
    struct queued_command {
        enum command command;
        struct tree *tree;
    } commands[MOST_COMMANDS];
    uint32_t command_count;
};

/* reference_gates.c says which gates, that is guards and cooldowns, act together. */

static inline bool is_gate(const struct node *node) {
    return node->type == GUARD || node->type == COOLDOWN;
}

static inline bool is_any_selector(const struct node *node) {
    return node->type == SELECTOR || node->type == UTILITY;
}

static inline struct node *body_of(const struct node *gate) {
    return gate->children[gate->child_count - 1];
}

/* Returns a child's place in the order in which its parent tries them. */
static inline uint32_t turn_of(const struct node *child) {
    const struct node *parent = child->parent;
    return parent->type == UTILITY
               ? (child->place + parent->child_count - parent->first_tried) % parent->child_count
               : child->place;
}

/* Returns the gate whose body can start with this node, or NULL. With `in_row`, no selector may lie
 * between the two. */
struct node *gate_headed_by(const struct node *node, bool in_row);
bool starts_with_gates(const struct node *node);
/* Returns whether a gate's verdict bears on some abort of a lower branch. */
bool is_watched(const struct node *gate);
/* Returns the nearest watched gate above a watched one, or NULL. */
struct node *outer_gate(const struct node *gate);
/* Returns whether no further gate has a say once this one has opened. */
bool aborts_on_opening(const struct node *gate);
/* Returns whether a parent could go back to this child from another. */
bool has_rival(const struct node *child);

/* All of these functions but reference_update() may be called from inside a hook too. */
void reference_update(struct forest *forest);
void reference_command(struct tree *tree, enum command command);
void reference_set(struct tree *tree, int key, bool value);
bosk_status reference_complete(struct tree *tree, uint32_t node, bosk_answer answer);

#endif
