/* The expression language: see docs/expressions.md. An expression is compiled to postfix code whose
 * names are slots, so what it reads is known at load. */
#ifndef BOSK_EXPRESSION_H
#define BOSK_EXPRESSION_H

#include "keys/slot.h"

enum opcode {
    CODE_CONSTANT,
    CODE_LOAD,
    CODE_SIGNALLED,
    CODE_STORE, /* Leaves the stored value. */
    CODE_DROP,
    CODE_JUMP,
    CODE_JUMP_UNLESS, /* Takes the condition. */
    CODE_AND,         /* Leaves false and jumps, or takes the value. */
    CODE_OR,          /* Leaves true and jumps, or takes the value. */
    CODE_TRUTH,       /* Makes a value a boolean: its truth, or with an `operand` the opposite. */
    CODE_COMPARE,     /* With `operand`, a set of comparison bits. */
    CODE_CHAIN, /* The same, but leaves the right side for the next link, or false and jumps. */
    CODE_CALL   /* A function or an operator, with `operand` arguments. */
};

/* One bit for each `enum ordering` that makes a comparison true, or one of these. */
enum {
    COMPARE_EQUAL = 1 << 4,
    COMPARE_UNEQUAL = 1 << 5
};

struct instruction {
    uint8_t opcode;
    uint8_t operand;
    uint16_t position; /* In the text, for faults. */
    uint32_t target;   /* Of a jump. */
    union {
        const bosk_value *constant;
        struct slot *slot;
        const struct function *function;
    };
};

struct range {
    double low, high;
};

/* NaN lies in no range. */
static inline bool lies_in(double number, const struct range *range) {
    return number >= range->low && number <= range->high;
}

struct bosk_expression {
    const struct term *terms; /* The expression as a quick test, if it can be one: see quick.h. */
    const char *text;
    uint32_t count;
    uint8_t term_count;
    uint8_t form; /* An `enum form`: how its value can be worked out without the stack. */
    bool is_pure; /* Its value depends on keys alone, and working it out changes nothing. */
    bool assigns;
    bool drifts; /* It uses time or chance, so it can change when no key has. */
    struct instruction code[];
};

/* What the compiler lends the parser. */
struct parse_request {
    struct arena *arena;
    const char *text; /* It must last as long as the expression. */
    bool may_assign;
    /* The slot for a name. NULL with a problem, or with none if memory ran out. */
    struct slot *(*find_slot)(void *user, const char *name, bool is_signal, struct text *problem);
    void *user;
};

/* NULL with a problem that gives the column, or with none if memory ran out. */
const struct bosk_expression *bosk_parse_expression(const struct parse_request *request,
                                                    struct text *problem);

/* An expression of one instruction. NULL without memory. */
const struct bosk_expression *bosk_wrap_instruction(struct arena *arena, const char *text,
                                                    struct instruction instruction);

/* What the runtime lends the evaluator. */
struct evaluation {
    void *block; /* The tree. */
    uint64_t *random;
    bosk_time now;
    struct arena scratch; /* For the strings and lists that it makes. */
    /* Returns false with the problem. */
    bool (*store)(struct evaluation *evaluation, const struct slot *slot, const bosk_value *value);
    bool (*is_signalled)(const struct evaluation *evaluation, const struct slot *slot);
    bosk_value stack[BOSK_MAX_NESTING + 2];
    struct text problem;
};

/* Returns the result, which is on the evaluation's stack; or NULL, with the problem. */
bosk_value *bosk_run_expression(struct evaluation *evaluation,
                                const struct bosk_expression *expression);

/* Says where in an expression something is wrong. */
void bosk_locate_problem(struct text *problem, const char *text, size_t position,
                         const char *cause);

#endif
