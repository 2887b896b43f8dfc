/* The tracer. All that it knows of a tree is kept here, beside the tree and never in it.
 *
 *   session.c      starting and stopping, frames, and where lines go
 *   trees.c        which trees are traced, and the lines that give a tree's whole state
 *   moves.c        follows a tree through overrides, reloads and restores
 *   flow.c         works out which nodes plain flow enters and leaves between two steps
 *   events.c       turns, calls, notifications, interrupts and commands
 *   scores.c       tables of scores
 *   keys.c         finds the keys that have changed
 *   breakpoints.c  holds a turn up, and lets it carry on
 *   profile.c      sums for each node
 */
#ifndef BOSK_TRACER_H
#define BOSK_TRACER_H

#include "bosk/blackboard.h"
#include "bosk/trace.h"
#include "executor/events.h"
#include "schedule/table.h"
#include "trace/lines.h"

#include <stdio.h>

/* What is kept for a blueprint. It outlives the blueprint, for the sake of the profile. */
struct traced_blueprint {
    struct traced_blueprint *next; /* The next blueprint, in the order they were met. */
    bosk_blueprint handle;
    uint64_t written_in; /* The last section with a line about the blueprint, or 0. */
    uint32_t number;
    uint32_t node_count;
    struct {
        bosk_node_profile profile;
        uint8_t breaks; /* The breakpoints that a newly traced tree starts with. */
    } nodes[];
};

struct key_copy {
    bosk_key key;
    struct cell cell;
};

/* Copies of keys as the trace last gave them, in the order of the keys themselves. */
typedef ARRAY(struct key_copy) key_copies;

struct traced_board {
    bosk_board handle;
    uint64_t written_in;
    uint32_t number;
    key_copies keys;
};

struct traced_node {
    /* For a guard, the key or signal that calls for the next test. */
    const struct slot *changed_slot;
    uint8_t activity; /* The node's activity as the trace has told it, such as BOSK_IDLE. */
    uint8_t breaks;
};

/* The part of the executor that a turn needs to carry on after a breakpoint. */
struct held_turn {
    const struct step *step; /* The step that the turn was held at, or NULL if none is held. */
    int64_t runs_left;
    uint32_t yields;
    bool has_dirtied_guard;
};

/* What the tracer keeps for one tree. */
struct traced_tree {
    struct traced_tree *previous, *next; /* The neighbours in the order that trees were added. */
    bosk_tree handle;
    bosk_board board; /* The board that the trace last showed the tree attached to, or 0. */
    /* The tree's blueprint. While the tree moves to another, this is still the old one. */
    const struct blueprint *blueprint;
    struct traced_blueprint *traced_blueprint;
    struct traced_node *nodes;
    key_copies keys;
    struct held_turn held;
    uint32_t number;
    /* The next turn begins an execution, as ALERT_EXECUTION would say if the root had the hook. */
    bool opens_execution;
    bool is_breaking; /* A breakpoint has been hit, and the tree is not paused yet. */
};

/* Why nodes would be interrupted just now. */
struct cause {
    const char *word;        /* The cause as the trace spells it, such as "guard". */
    const struct node *by;   /* The node that causes the interrupt, or NULL. */
    const struct slot *slot; /* The key or signal that set a guard off, or NULL. */
};

/* Where the answer to the step in progress comes from. */
enum answerer {
    BY_HOOK,
    BY_TICKET,
    BY_NOBODY
};

/* A call of bosk_trace() or bosk_untrace(). One from inside a hook is queued. */
struct trace_choice {
    bosk_tree tree;
    bool is_traced;
};

struct tracer {
    struct owned_object owned;
    /* The tracer shares the forest's allocator but has its own last error, because trees can see
     * the forest's. */
    struct environment environment;
    bosk_forest *forest;
    bosk_trace_def def; /* The host's settings, with the tracer's own copy of the path. */
    /* How a type is spelled, for the `bosk` command's stand-ins. NULL gives its name. */
    const char *(*spell_type)(const bosk_type_def *def);

    struct lines lines;
    struct lines older;   /* A ring's earlier half. */
    struct lines reading; /* What bosk_read_trace() lent last. */
    FILE *file;
    int file_error; /* The first errno from writing the file, or 0. */
    bool has_output;

    uint64_t frame; /* The frame in progress, or else the coming one. */
    bool in_frame;
    bosk_time frame_began;
    /* The number of the present section of the trace. A section starts with the state of all that
     * its lines refer to, so it can be read by itself. */
    uint64_t section;
    uint64_t older_section, newer_section; /* The sections that a ring's halves start with. */
    uint64_t newer_frame;                  /* The first frame in a ring's newer half. */

    ARRAY(struct { struct traced_tree *traced; })
    entries; /* The traced trees by index, with NULL for a tree that is not traced. */
    struct traced_tree *first, *last;
    bool traces_all; /* Trees are traced unless they are among the exceptions. */
    /* Maps a tree's handle to a non-null pointer if `traces_all` is reversed for it. */
    struct map exceptions;
    ARRAY(struct trace_choice) queued_choices;
    struct map blueprints; /* Maps a blueprint's handle to its traced_blueprint. */
    struct traced_blueprint *first_blueprint, *last_blueprint;
    /* The forest's board comes first, and then the others by index. */
    ARRAY(struct traced_board) boards;
    uint32_t tree_count, board_count; /* How many trees and boards the trace has numbered. */

    struct cause cause;
    uint32_t writer; /* The number of the tree whose hook has just run. */
    uint8_t answerer;
    bool resumes_child; /* The answer being acted on runs a child that is live already. */
    bosk_time call_began;

    const struct step *released; /* The step that this turn was held at, until it is taken. */
    ARRAY(bosk_hit) hits;
    uint32_t hits_taken;
};

static inline struct tracer *tracer_of(const struct executor *executor) {
    return forest_of(executor)->home->tracer;
}

static inline struct traced_tree *traced_tree_of(const struct tracer *tracer,
                                                 const struct tree *tree) {
    return tracer->entries.items[tree->index].traced;
}

static inline struct tree *tree_of(const struct tracer *tracer, const struct traced_tree *traced) {
    return live_tree(tracer->forest->trees, (uint32_t)traced->handle);
}

/* Returns whether a step is the first of its node's run. A node that is entered unseen has no such
 * step. */
static inline bool starts_run(const struct step *step) {
    return step == step->node->entry && (step->call.starting || step->operation == OP_PREPARE);
}

/* first_among() and next_among() go through one tree, or BOSK_ALL_TREES. */
static inline bosk_tree first_among(const bosk_forest *forest, bosk_tree trees) {
    return trees == BOSK_ALL_TREES ? bosk_next_tree(forest, 0) : trees;
}

static inline bosk_tree next_among(const bosk_forest *forest, bosk_tree trees, bosk_tree previous) {
    return trees == BOSK_ALL_TREES ? bosk_next_tree(forest, previous) : 0;
}

static inline bool is_writing(const struct tracer *tracer) {
    return tracer->has_output && !tracer->lines.lost;
}

static inline bosk_time read_clock(const struct tracer *tracer) {
    return tracer->def.clock ? tracer->def.clock(tracer->def.user) : 0;
}

static inline const char *spell_type(const struct tracer *tracer, const bosk_type_def *def) {
    return tracer->spell_type ? tracer->spell_type(def) : def->name;
}

/* Returns the word for an answer in traces and scenarios, where repeat is "running". */
static inline const char *spell_answer(bosk_answer answer) {
    return answer == BOSK_REPEAT ? "running" : bosk_answer_name(answer);
}

/* session.c */

/* Returns BOSK_BAD_ARGUMENT, with the error recorded, unless the forest is being traced. */
bosk_status bosk_check_tracing(bosk_forest *forest);
/* Ends the line in tracer->lines, and sends it on. */
void bosk_send_line(struct tracer *tracer);
/* Begins a section, with the state of the forest's board and of every traced tree. */
void bosk_begin_section(struct tracer *tracer, const char *why);

/* trees.c */

/* Returns a blueprint's record, made if need be, or NULL without memory. */
struct traced_blueprint *bosk_need_traced_blueprint(struct tracer *tracer,
                                                    const struct blueprint *blueprint);
/* Traces a tree that has come to life, if the host's choices include it. */
void bosk_trace_if_chosen(struct tracer *tracer, struct tree *tree);
/* Gives a traced tree new node records, read from the tree as it is now. Without memory it changes
 * nothing. */
bool bosk_read_traced_nodes(struct tracer *tracer, struct traced_tree *traced);
void bosk_mark_traced(struct traced_tree *traced, struct tree *tree);
/* Tells the host that a tree is not traced, for want of memory. */
void bosk_report_loss(struct tracer *tracer, const struct tree *tree);
/* Writes that a tree is no longer traced, and frees its record. */
void bosk_end_tree_trace(struct tracer *tracer, struct traced_tree *traced);
/* Stops tracing a tree and frees its record, without a line in the trace. */
void bosk_free_traced_tree(struct tracer *tracer, struct traced_tree *traced);
void bosk_apply_queued_choices(struct tracer *tracer);
void bosk_write_tree_state(struct tracer *tracer, struct traced_tree *traced, const char *why);
const char *bosk_spell_state(uint32_t state);

/* events.c */

/* Begins a line about a tree, and about a node unless that is NULL. Returns NULL if no lines are
 * being written. */
struct lines *bosk_begin_event(struct tracer *tracer, const struct tree *tree, const char *event,
                               const struct node *node);
/* Writes a line about a tree and perhaps a node. Its one other member is left out if `text` is
 * NULL. */
void bosk_write_event(struct tracer *tracer, const struct tree *tree, const char *event,
                      const struct node *node, const char *name, const char *text);
/* Writes that a node is interrupted, with tracer->cause as the cause. */
void bosk_write_interrupt(struct tracer *tracer, const struct tree *tree, const struct node *node,
                          uint8_t reason, uint32_t origin);

/* flow.c */

/* Traces the start of a node's run, unless it is in one already. */
void bosk_enter_node(struct executor *executor, const struct node *node);
/* Traces the end of a node's run, unless it is in none. */
void bosk_exit_node(struct executor *executor, const struct node *node, bosk_answer result);

/* keys.c */

/* Writes a line for each key that has changed: of a tree, of its board and of the forest. `by` is
 * the node whose hook has just run, or NULL. */
void bosk_trace_keys(struct tracer *tracer, const struct tree *tree, const struct node *by);
void bosk_trace_all_keys(struct tracer *tracer);
/* Writes a shared board's state, unless this section has it, and returns the board's number. */
uint32_t bosk_write_board_state(struct tracer *tracer, bosk_board board);
void bosk_write_initial_keys(struct tracer *tracer, struct traced_tree *traced);
void bosk_free_key_copies(struct tracer *tracer, key_copies *keys);

/* breakpoints.c */

/* Notes a hit, if the node breaks at this moment. */
void bosk_check_breakpoint(struct executor *executor, const struct node *node, uint32_t moment);
/* Has the tree paused, if there was a hit, and returns whether that worked. */
bool bosk_hold_turn(struct executor *executor);
/* Gives a tree that runs a variant the breakpoints that are set on the variant's base. */
void bosk_inherit_breakpoints(const struct tracer *tracer, struct traced_tree *traced);
/* Carries on with a turn that was held, if there is one. */
bool bosk_release_turn(struct executor *executor);

/* profile.c */

void bosk_write_profile(const struct tracer *tracer, struct lines *lines,
                        const struct traced_blueprint *traced_blueprint);

/* The members of the tracer's listener, which executor/events.h describes. */

void bosk_trace_tree_event(bosk_forest *forest, enum tree_event event, struct tree *tree);
void bosk_trace_reload(bosk_forest *forest, const struct blueprint *old);
bool bosk_trace_turn(struct executor *executor);
void bosk_trace_interrupt(struct executor *executor, const struct node *deepest,
                          const struct node *top, const struct notice *notice);
void bosk_trace_notify(struct executor *executor, const struct notice *notice);
void bosk_trace_halt(struct executor *executor, uint8_t reason);
void bosk_trace_dirty(bosk_forest *forest, const struct tree *tree, const struct guard *guard,
                      const struct slot *slot);
void bosk_trace_signal(bosk_forest *forest, const struct tree *tree, const struct slot *slot,
                       const bosk_value *value);
void bosk_trace_message(bosk_forest *forest, const struct tree *tree, const bosk_message *message);
void bosk_trace_step(struct executor *executor);
void bosk_trace_retest(struct executor *executor, const struct guard *guard);
void bosk_trace_no_call(struct executor *executor);
void bosk_trace_call(struct executor *executor, const struct step *step, bosk_answer answer);
void bosk_trace_answer(struct executor *executor, const struct step *step, bosk_answer answer);
void bosk_trace_subtree(struct executor *executor, const struct node *node, bool has_keys);
void bosk_trace_closing(struct executor *executor, const struct node *node);
void bosk_trace_closed(struct executor *executor, const struct node *node);
void bosk_trace_scores(struct executor *executor, const struct score_table *table);
void bosk_trace_give_up(struct executor *executor, const struct node *leaf);
void bosk_trace_flow(struct executor *executor, const struct node *node, bosk_answer result);
void bosk_trace_turn_end(struct executor *executor);

/* moves.c */

/* Follows the executor's tree to the blueprint that it has moved to. */
void bosk_trace_move(bosk_forest *forest);
/* Follows a tree that has been restored, or with BOSK_ALL_TREES all of them. */
void bosk_trace_restore(bosk_forest *forest, bosk_tree restored);

#endif
