/* Runs arithmetic, distances, curves and a last comparison for all candidates at once. */
#include "expr/columns.h"

#include "expr/curve.h"
#include "expr/quick.h"

enum {
    MOST_OPERANDS = 8
};

struct column {
    enum {
        SAME_FOR_ALL,
        THE_CANDIDATES,
        NUMBERS
    } kind;
    double *numbers; /* Each place of the stack keeps its memory for numbers. */
};

struct table {
    struct evaluation *evaluation; /* Its stack holds the operands that are the same for all. */
    const bosk_candidate *items;
    size_t count;
    struct column columns[MOST_OPERANDS];
};

static bool is_called(const struct instruction *call, const char *name) {
    return strcmp(call->function->name, name) == 0;
}

/* Makes an operand a column of numbers that are yet to be written. Returns NULL without memory. */
static double *take_numbers(struct table *table, uint32_t place) {
    struct column *column = &table->columns[place];
    column->kind = NUMBERS;
    if (!column->numbers)
        column->numbers =
            bosk_arena_take(&table->evaluation->scratch, table->count * sizeof(double));
    return column->numbers;
}

/* Returns an operand as a column of numbers, or NULL if it cannot be one. */
static double *numbers_at(struct table *table, uint32_t place) {
    const bosk_value *value = &table->evaluation->stack[place];
    if (table->columns[place].kind == NUMBERS)
        return table->columns[place].numbers;
    if (table->columns[place].kind != SAME_FOR_ALL || !is_numeric(value) ||
        !(fabs(as_double(value)) < 0x1p53))
        return NULL;
    const double number = as_double(value);
    double *numbers = take_numbers(table, place);
    for (size_t i = 0; numbers && i < table->count; i++)
        numbers[i] = number;
    return numbers;
}

static bool are_finite(const double *numbers, size_t count) {
    bool are_all = true;
    for (size_t i = 0; i < count; i++)
        are_all &= fabs(numbers[i]) < HUGE_VAL;
    return are_all;
}

static bool calculate_each(struct table *table, uint32_t place, char sign) {
    double *left = numbers_at(table, place);
    const double *right = numbers_at(table, place + 1);
    for (size_t i = 0; left && right && i < table->count; i++)
        left[i] = sign == '+'   ? left[i] + right[i]
                  : sign == '-' ? left[i] - right[i]
                  : sign == '*' ? left[i] * right[i]
                                : left[i] / right[i];
    return left && right && are_finite(left, table->count);
}

static bool order(struct table *table, uint32_t place, uint8_t comparison) {
    double *left = numbers_at(table, place);
    const double *right = numbers_at(table, place + 1);
    for (size_t i = 0; left && right && i < table->count; i++)
        left[i] = comparison >> order_of(left[i], right[i]) & 1;
    return left && right && comparison < COMPARE_EQUAL;
}

/* Gives one axis of each candidate, or with `to` its distance to that. */
static bool measure(struct table *table, uint32_t place, int axis, const bosk_value *to) {
    double *numbers = !to || to->type == BOSK_VECTOR ? take_numbers(table, place) : NULL;
    for (size_t i = 0; numbers && i < table->count; i++) {
        const bosk_value *value = &table->items[i].value;
        if (value->type != BOSK_VECTOR)
            return false;
        numbers[i] = to ? vector_distance(value, to) : value->vector[axis];
    }
    return numbers && are_finite(numbers, table->count);
}

/* Calls a function whose first operand, and then whose result, is at this place of the stack. */
static bool call(struct table *table, const struct instruction *at, uint32_t place) {
    struct column *first = &table->columns[place];
    bosk_value *values = &table->evaluation->stack[place];
    const char *name = at->function->name;
    if (is_called(at, "candidate")) {
        first->kind = THE_CANDIDATES;
        return true;
    }
    if (is_called(at, "candidate_distance")) {
        double *numbers = take_numbers(table, place);
        for (size_t i = 0; numbers && i < table->count; i++)
            numbers[i] = table->items[i].distance;
        return numbers != NULL;
    }
    uint32_t varying = 0;
    for (uint32_t i = 0; i < at->operand; i++)
        varying += first[i].kind != SAME_FOR_ALL;
    if (varying == 0) {
        first->kind = SAME_FOR_ALL;
        return !at->function->drifts &&
               at->function->apply(&(struct operands){table->evaluation, values, at->operand});
    }
    if (at->operand == 1)
        return first->kind == THE_CANDIDATES && *name == '.' &&
               measure(table, place, name[1] - 'x', NULL);
    if (strchr("+-*/", *name))
        return calculate_each(table, place, *name);
    if (is_called(at, "distance") && varying == 1 && first->kind != NUMBERS &&
        first[1].kind != NUMBERS)
        return measure(table, place, 0, &values[first->kind == THE_CANDIDATES]);
    return is_called(at, "curve") && varying == 1 && first->kind == NUMBERS &&
           bosk_follow_curve(&values[1], first->numbers, table->count);
}

bool bosk_run_on_columns(struct evaluation *evaluation, const struct bosk_expression *expression,
                         const bosk_candidates *candidates) {
    struct table table = {
        evaluation, candidates->items, candidates->count, {{.numbers = candidates->inputs}}};
    const struct instruction *last = &expression->code[expression->count - 1];
    uint32_t height = 0;
    evaluation->problem.length = 0;
    for (const struct instruction *at = expression->code; at <= last; at++) {
        const bool is_value =
            at->opcode == CODE_CONSTANT || (at->opcode == CODE_LOAD && !at->slot->property);
        if (!is_value && at->opcode != CODE_CALL && (at->opcode != CODE_COMPARE || at != last))
            return false;
        const uint32_t place = height - (is_value ? 0 : at->opcode == CODE_CALL ? at->operand : 2);
        height = place + 1;
        if (height > MOST_OPERANDS)
            return false;
        if (is_value) {
            table.columns[place].kind = SAME_FOR_ALL;
            evaluation->stack[place] = *operand_at(evaluation->block, at);
        } else if (!(at->opcode == CODE_CALL ? call(&table, at, place)
                                             : order(&table, place, at->operand))) {
            return false;
        }
    }
    return numbers_at(&table, 0) != NULL;
}
