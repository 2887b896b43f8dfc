/* What the checker's files share.
 *
 *   names.c        refuses undeclared names, while the outline is made
 *   check.c        goes through the nodes and their parameters
 *   expressions.c  works out what an expression gives
 *   fitting.c      tells whether a value can go where it is put, or be compared with another
 *   built_ins.c    knows what built-in types do with their parameters
 *   branches.c     finds branches that never run, and guards that abort nothing
 *   machines.c     finds states that are never entered, and transitions that are never taken
 *   usage.c        finds keys and signals whose uses do not meet */
#ifndef BOSK_CHECKER_H
#define BOSK_CHECKER_H

#include "base/values.h"
#include "compile/check/check.h"

/* What is known at load of a value. */
struct known {
    /* The value itself if it is constant, or else an example of its type. A null that is not
     * constant stands for any value. */
    bosk_value value;
    bool is_constant;
    bool is_either;            /* The value is one of the two `parts`. */
    uint32_t part_count;       /* A list has parts if an expression makes it item by item. */
    const struct known *parts; /* The parts, or NULL. */
    const struct slot *slot;   /* The key or signal that the value comes straight from, or NULL. */
    uint32_t position;         /* Where a constant or a key is in its expression, or BOSK_NONE. */
};

/* A place in a node's parameters. */
struct occurrence {
    const char *param; /* The parameter's name, or NULL for the node as a whole. */
    uint32_t node;
    uint32_t position; /* The offset in the parameter's expression, or BOSK_NONE. */
    uint32_t item;     /* The item of the parameter's list, or BOSK_NONE. */
    bool is_key;       /* The parameter passes a key to a subtree. */
};

/* How a tree uses a key or a signal. */
struct usage {
    struct occurrence first_read, first_write;
    /* For a signal, these count the nodes that test or await it, and those that send it. */
    uint32_t reads, writes;
    bool is_taken; /* Some node takes the signal from the queue. */
    /* A parameter of unknown type names it, so it may be read or written in any way. */
    bool is_vague;
    bool is_given;   /* A subtree node passes the key a value. */
    bool is_suspect; /* It has been reported as a slip of another name, or the other as its slip. */
};

/* What a node can do. Error is left out, as nothing goes on after it. */
enum {
    CAN_FAIL = 1 << BOSK_FAILURE,
    CAN_SUCCEED = 1 << BOSK_SUCCESS,
    CAN_SKIP = 1 << 2,
    CAN_SUSPEND = 1 << 3,
    /* A type of which nothing is known is taken to be skipped only if a child of it is. */
    CAN_RUN_FREELY = CAN_FAIL | CAN_SUCCEED | CAN_SUSPEND,
    CAN_DO_ANYTHING = CAN_RUN_FREELY | CAN_SKIP
};

enum {
    MOST_KNOWN_PARAMS = 16, /* No built-in type has more parameters. */
    MOST_BUILT_IN_TYPES = 128
};

struct checker {
    struct compiler *compiler;
    bosk_status status;   /* It is BOSK_OK while the checker can go on. */
    struct occurrence at; /* The parameter that is being checked. */
    struct usage *usages; /* One for each slot. */
    uint8_t *abilities;   /* For each node, a set of CAN_ bits. */
    bool hides_names;     /* Some key or signal may be used in a way that cannot be seen. */
    bool has_slots;       /* The host can put other trees into this one. */
    /* What is known of the first parameters of the node that is being checked. */
    struct known params[MOST_KNOWN_PARAMS];
    /* For each built-in type that has been met, its position in built_ins.c's table, plus 1. */
    uint8_t built_ins[MOST_BUILT_IN_TYPES];
    /* This tries out functions. Its scratch memory also holds the parts of one node's values. */
    struct evaluation evaluation;
};

enum verdict {
    IS_FINE,
    IS_DOUBTFUL, /* It works for some values only, so it is a warning. */
    IS_WRONG     /* It never works, so in a strict tree it is an error. */
};

/* check.c */

/* Reports something about a parameter, and begins the cause with the parameter's name. */
PRINTF(4, 5)
void bosk_report_at(struct checker *checker, struct occurrence at, enum verdict verdict,
                    const char *format, ...);
/* Warns of something, with just this cause. */
PRINTF(3, 4)
void bosk_warn_at(struct checker *checker, struct occurrence at, const char *format, ...);

/* Returns the slot that a node's parameter names, or NULL. */
const struct slot *bosk_slot_of_param(const struct checker *checker, const struct node *node,
                                      uint32_t param);

/* expressions.c: also checks the expression, and notes the keys and signals that it uses. */
struct known bosk_infer(struct checker *checker, const struct bosk_expression *expression);

/* fitting.c */

/* Returns what is known of a value that has this type, which may be BOSK_ANY. */
struct known bosk_of_type(bosk_value_type type);
struct known bosk_held_by(const struct slot *slot);

/* What a value must be. */
struct demand {
    bosk_value_type type; /* The type is BOSK_ANY if any will do. */
    const char *choices;  /* The members that a string must be among, or NULL. */
    /* The key or signal that is to get the value, or NULL if a parameter is. */
    const struct slot *slot;
};

static inline struct demand demand_of(const struct slot *slot) {
    return (struct demand){slot->type, slot->choices, slot};
}

/* Each reports what it finds at `checker->at`, and returns whether it found nothing. */
bool bosk_check_fit(struct checker *checker, const struct known *known, struct demand demand);
/* `comparison` is the operand of CODE_COMPARE, and `position` that of its sign. */
bool bosk_check_comparison(struct checker *checker, const struct known *left,
                           const struct known *right, uint32_t comparison, uint32_t position);

/* Returns a phrase such as `the vector "goal"`, `a handle` or `the string "full"`. */
struct description bosk_describe_known(const struct known *known);

/* Gives an item of a list whose items are known, or returns false. */
bool bosk_known_item(const struct known *list, uint32_t index, struct known *item);

/* built_ins.c: checks how a built-in node's parameters go together, and returns what the node can
 * do whatever its children can. `checker->params` must be the node's. */
uint8_t bosk_check_built_in(struct checker *checker, const struct node *node);

/* branches.c */
void bosk_check_branches(struct checker *checker);
/* Warns of a child that can never run, unless it is disabled. */
void bosk_warn_of_dead_branch(struct checker *checker, const struct node *child, const char *why);

/* machines.c: the abilities of the machine's children must be known. */
void bosk_check_machine(struct checker *checker, const struct node *node);

/* usage.c */

void bosk_check_usage(struct checker *checker);

static inline struct occurrence at_position(const struct checker *checker, uint32_t position) {
    struct occurrence at = checker->at;
    at.position = position;
    return at;
}

static inline struct occurrence at_node(const struct node *node) {
    return (struct occurrence){NULL, node->index, BOSK_NONE, BOSK_NONE};
}

static inline void note_read(struct checker *checker, const struct slot *slot, uint32_t position) {
    struct usage *usage = &checker->usages[slot->index];
    if (usage->reads++ == 0)
        usage->first_read = at_position(checker, position);
}

static inline void note_write(struct checker *checker, const struct slot *slot, uint32_t position) {
    struct usage *usage = &checker->usages[slot->index];
    if (usage->writes++ == 0)
        usage->first_write = at_position(checker, position);
}

static inline bool is_unknown(const struct known *known) {
    return known->value.type == BOSK_NULL && !known->is_constant;
}

static inline struct known constant_of(const bosk_value *value) {
    return (struct known){*value, true, .position = BOSK_NONE};
}

/* Returns what a test can do: CAN_SUCCEED if it is always true, and so on. */
static inline uint8_t abilities_of_test(const struct known *test) {
    return (uint8_t)(test->is_constant ? 1 << bosk_is_true(&test->value) : CAN_FAIL | CAN_SUCCEED);
}

static inline void run_out_of_memory(struct checker *checker) {
    checker->status = BOSK_OUT_OF_MEMORY;
}

#endif
