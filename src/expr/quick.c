/* Recognises the quick forms in an expression's code. */
#include "expr/quick.h"

#include "expr/comparisons.h"

enum {
    NO_TERM = UINT8_MAX
};

bosk_answer bosk_test_any_term(const struct term *term, const void *block) {
    const bosk_value *left = &cell_of(block, term->left)->value;
    if (!term->comparison)
        return is_true(left);
    const struct operand right = term->right;
    bool holds;
    return compare(left, right.slot ? &cell_of(block, right.slot)->value : right.constant,
                   term->comparison, &holds)
               ? holds
               : BOSK_ERROR;
}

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

/* Gives a term that orders its key against a constant the range in which it holds. */
static void find_range(struct term *term, const bosk_value *constant) {
    /* Beyond 2^53, two integers may be the same as doubles. */
    if (term->comparison >= COMPARE_EQUAL || !is_numeric(constant) ||
        !(fabs(as_double(constant)) < 0x1p53))
        return;
    const double bound = as_double(constant);
    const bool holds_below = term->comparison >> IS_LESS & 1;
    const bool is_bound_below = holds_below == (term->comparison >> IS_SAME & 1);
    term->range_types = 1 << BOSK_INTEGER | 1 << BOSK_NUMBER;
    term->ranges[holds_below] =
        (struct range){-HUGE_VAL, is_bound_below ? bound : nextafter(bound, -HUGE_VAL)};
    term->ranges[!holds_below] =
        (struct range){is_bound_below ? nextafter(bound, HUGE_VAL) : bound, HUGE_VAL};
}

/* Reads the term that starts at an instruction, and returns the index after it; or 0. */
static uint32_t read_term(const struct bosk_expression *expression, uint32_t at,
                          struct term *term) {
    const struct instruction *code = &expression->code[at];
    if (!has_opcode(expression, at, CODE_LOAD))
        return 0;
    *term = (struct term){code->slot, .ranges = {{0, 0}, {1, 1}}, .range_types = 1 << BOSK_BOOLEAN};
    if (!is_operand(expression, at + 1) || !has_opcode(expression, at + 2, CODE_COMPARE))
        return at + 1;
    term->comparison = code[2].operand;
    term->range_types = 0;
    if (code[1].opcode == CODE_LOAD) {
        term->right.slot = code[1].slot;
    } else {
        term->right.constant = code[1].constant;
        find_range(term, code[1].constant);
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
    bool reads_property = false;
    expression->only_reads = !expression->assigns && !expression->drifts;
    for (uint32_t i = 0; i < expression->count; i++) {
        expression->only_reads &= expression->code[i].opcode != CODE_SIGNALLED;
        if (expression->code[i].opcode != CODE_LOAD)
            continue;
        expression->code[i].slot->is_read = true;
        reads_property |= expression->code[i].slot->property != NULL;
    }
    expression->is_pure = expression->only_reads && !reads_property;
    expression->drifts |= reads_property;
    struct term terms[MOST_TERMS];
    const uint32_t count = find_terms(expression, terms);
    if (reads_property) /* The other forms read cells, which a property does not have. */
        return count == 0 || bosk_find_comparisons(arena, expression, terms, count);
    expression->form = form_of(expression);
    expression->term_count = (uint8_t)count;
    if (expression->term_count == 0)
        return true;
    const size_t size = expression->term_count * sizeof *terms;
    void *kept = bosk_arena_take(arena, size);
    expression->terms = kept ? memcpy(kept, terms, size) : NULL;
    return kept != NULL;
}

const struct slot *bosk_find_formula(const struct bosk_expression *expression, double *scale,
                                     double *shift) {
    const struct instruction *code = expression->code;
    *scale = 1;
    *shift = -0.0; /* Adding this changes no number, not even a negative zero. */
    if (expression->form == FORM_OPERAND)
        return code->opcode == CODE_LOAD ? code->slot : NULL;
    if (expression->form != FORM_ARITHMETIC || code->opcode != CODE_LOAD ||
        code[1].opcode != CODE_CONSTANT || !is_numeric(code[1].constant))
        return NULL;
    const char sign = *code[2].function->name;
    const double operand = as_double(code[1].constant);
    if (sign == '*')
        *scale = operand;
    else
        *shift = sign == '+' ? operand : -operand;
    return sign == '/' ? NULL : code->slot;
}
