/* Recognises the quick forms in an expression's code. */
#include "expr/quick.h"

enum {
    MOST_TERMS = 16,
    NO_TERM = UINT8_MAX
};

_Static_assert(IS_LESS == 0 && IS_SAME == 1 && IS_GREATER == 2, "test_quickly() counts on this");

static bool has_opcode(const struct bosk_expression *expression, uint32_t at, enum opcode opcode) {
    return at < expression->count && expression->code[at].opcode == opcode;
}

static bool is_operand(const struct bosk_expression *expression, uint32_t at) {
    return has_opcode(expression, at, CODE_LOAD) || has_opcode(expression, at, CODE_CONSTANT);
}

static uint8_t form_of(const struct bosk_expression *expression) {
    const struct instruction *third = &expression->code[expression->count > 2 ? 2 : 0];
    const bool is_arithmetic = is_operand(expression, 1) && has_opcode(expression, 2, CODE_CALL) &&
                               third->operand == 2 && strchr("+-*/", *third->function->name);
    const uint32_t length = is_arithmetic ? 3 : 1;
    const bool is_stored = has_opcode(expression, length, CODE_STORE);
    if (!is_operand(expression, 0) || expression->count != length + is_stored)
        return FORM_GENERAL;
    return (is_arithmetic ? FORM_ARITHMETIC : FORM_OPERAND) | (is_stored ? FORM_STORED : 0);
}

/* Reads the term that starts at an instruction, and returns the index after it; or 0. */
static uint32_t read_term(const struct bosk_expression *expression, uint32_t at,
                          struct term *term) {
    const struct instruction *code = &expression->code[at];
    if (!has_opcode(expression, at, CODE_LOAD))
        return 0;
    *term = (struct term){code->slot};
    if (!is_operand(expression, at + 1) || !has_opcode(expression, at + 2, CODE_COMPARE))
        return at + 1;
    term->comparison = code[2].operand;
    if (code[1].opcode == CODE_LOAD) {
        term->right.slot = code[1].slot;
    } else {
        term->right.constant = code[1].constant;
        term->has_number = term->comparison < COMPARE_EQUAL && is_numeric(code[1].constant);
        term->number = term->has_number ? as_double(code[1].constant) : 0;
    }
    return at + 3;
}

static bool is_logic(const struct instruction *at) {
    return at->opcode == CODE_TRUTH || at->opcode == CODE_AND || at->opcode == CODE_OR;
}

/* Follows a term's truth through the logic after it, to the next term or to the result. */
static uint8_t follow(const struct bosk_expression *expression, const uint32_t *starts,
                      uint32_t count, uint32_t at, bool truth) {
    while (at < expression->count) {
        const struct instruction *logic = &expression->code[at++];
        if (!is_logic(logic))
            return NO_TERM;
        if (logic->opcode == CODE_TRUTH) {
            truth = truth != logic->operand;
        } else if (truth == (logic->opcode == CODE_OR)) {
            at = logic->target;
        } else {
            uint8_t next = 0;
            while (next < count && starts[next] != at)
                next++;
            return next < count ? next : NO_TERM;
        }
    }
    return (uint8_t)(count + truth);
}

/* Returns how many terms the expression has, or 0 if it is not made of terms. */
static uint32_t find_terms(const struct bosk_expression *expression, struct term *terms) {
    uint32_t starts[MOST_TERMS];
    uint32_t ends[MOST_TERMS];
    uint32_t count = 0;
    for (uint32_t at = 0; at < expression->count; count++) {
        if (count == MOST_TERMS)
            return 0;
        starts[count] = at;
        at = ends[count] = read_term(expression, at, &terms[count]);
        if (at == 0)
            return 0;
        while (at < expression->count && is_logic(&expression->code[at]))
            at++;
    }
    for (uint32_t i = 0; i < 2 * count; i++) {
        terms[i / 2].next[i % 2] = follow(expression, starts, count, ends[i / 2], i % 2);
        if (terms[i / 2].next[i % 2] == NO_TERM)
            return 0;
    }
    return count;
}

bool bosk_find_quick_forms(struct arena *arena, struct bosk_expression *expression) {
    expression->is_pure = !expression->assigns && !expression->drifts;
    for (uint32_t i = 0; i < expression->count; i++) {
        expression->is_pure &= expression->code[i].opcode != CODE_SIGNALLED;
        if (expression->code[i].opcode == CODE_LOAD)
            expression->code[i].slot->is_read = true;
    }
    expression->form = form_of(expression);
    struct term terms[MOST_TERMS];
    expression->term_count = (uint8_t)find_terms(expression, terms);
    if (expression->term_count == 0)
        return true;
    const size_t size = expression->term_count * sizeof *terms;
    void *kept = bosk_arena_take(arena, size);
    expression->terms = kept ? memcpy(kept, terms, size) : NULL;
    return kept != NULL;
}
