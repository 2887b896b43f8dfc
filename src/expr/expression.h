/* The expression language: see docs/expressions.md. An expression is compiled to postfix code whose
 * names are slots, so what it reads is known at load. */
#ifndef BOSK_EXPRESSION_H
#define BOSK_EXPRESSION_H

#include "keys/slot.h"

enum opcode {
    CODE_CONSTANT,
    CODE_LOAD,
    CODE_SIGNALLED,
    CODE_STORE, /* Stores the top value, and leaves it on the stack. */
    CODE_DROP,
    CODE_JUMP,
    CODE_JUMP_UNLESS, /* Pops the condition, and jumps if it is false. */
    CODE_AND,         /* Leaves false and jumps if the top value is false, or else pops it. */
    CODE_OR,          /* Leaves true and jumps if the top value is true, or else pops it. */
    CODE_TRUTH,       /* Makes a value a boolean: its truth, or with an `operand` the opposite. */
    CODE_COMPARE,     /* Compares two values by the comparison bits in `operand`. */
    /* Compares too, but leaves the right side for the next comparison, or leaves false and
     * jumps. */
    CODE_CHAIN,
    CODE_CALL /* Calls a function or an operator with `operand` arguments. */
};

/* A comparison is one of these, or has a bit for each `enum ordering` that makes it true. */
enum {
    COMPARE_EQUAL = 1 << 4,
    COMPARE_UNEQUAL = 1 << 5
};

struct instruction {
    uint8_t opcode;
    uint8_t operand;
    uint16_t position; /* The instruction's offset in the text, for faults. */
    uint32_t target;   /* The index of the instruction that a jump leads to. */
    union {
        const bosk_value *constant;
        struct slot *slot;
        const struct function *function;
    };
};

struct range {
    double low, high;
};

/* Returns whether a number is in a range, ends included. NaN lies in no range. */
static inline bool lies_in(double number, const struct range *range) {
    return number >= range->low && number <= range->high;
}

struct bosk_expression {
    const struct term *terms; /* The expression as a quick test, if it can be one: see quick.h. */
    /* The same for a test on properties, or NULL: see comparisons.h. */
    const struct bosk_comparison *comparisons;
    const char *text;
    uint32_t count;
    uint8_t term_count;
    uint8_t form; /* An `enum form`: how its value can be worked out without the stack. */
    bool is_pure; /* The value depends on keys alone, and working it out changes nothing. */
    bool assigns;
    bool only_reads; /* The expression would be pure, but that it may read properties. */
    /* The expression uses time, chance or a property, so it can change when no key has. */
    bool drifts;
    struct instruction code[];
};

/* What the compiler lends the parser. */
struct parse_request {
    struct arena *arena;
    const char *text; /* The text must last as long as the expression. */
    bool may_assign;
    /* Returns the slot for a name. On failure it returns NULL, and sets `problem` unless memory ran
     * out. */
    struct slot *(*find_slot)(void *user, const char *name, bool is_signal, struct text *problem);
    void *user;
    size_t *problem_position; /* This gets the offset in the text of what is wrong. */
};

/* Compiles an expression. On failure it returns NULL, and `problem` gets the column and the cause
 * unless memory ran out. */
const struct bosk_expression *bosk_parse_expression(const struct parse_request *request,
                                                    struct text *problem);

/* Returns an expression of one instruction, or NULL without memory. */
const struct bosk_expression *bosk_wrap_instruction(struct arena *arena, const char *text,
                                                    struct instruction instruction);

/* What the runtime lends the evaluator. */
struct evaluation {
    void *block; /* The block of the tree whose keys are used. */
    struct agent_view view;
    uint64_t *random;
    bosk_time now;
    const struct bosk_candidate *candidate; /* What `find_best` is judging, or NULL. */
    struct arena scratch; /* The memory for the strings and lists that expressions make. */
    /* Writes a key. Returns false with the cause in `problem`. */
    bool (*store)(struct evaluation *evaluation, const struct slot *slot, const bosk_value *value);
    bool (*is_signalled)(const struct evaluation *evaluation, const struct slot *slot);
    bosk_value stack[BOSK_MAX_NESTING + 2];
    struct text problem;
};

/* Returns the result, which is on the evaluation's stack, or NULL with the cause in its
 * `problem`. */
bosk_value *bosk_run_expression(struct evaluation *evaluation,
                                const struct bosk_expression *expression);

/* Says where in an expression something is wrong. */
void bosk_locate_problem(struct text *problem, const char *text, size_t position,
                         const char *cause);

#endif
