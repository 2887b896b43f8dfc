/* Runs expressions for a tree: those of tests, and those that parameters are bound to. */
#ifndef BOSK_VM_BINDINGS_H
#define BOSK_VM_BINDINGS_H

#include "blackboard/access.h"
#include "executor/handle.h"
#include "expr/quick.h"
#include "types/parameter.h"

void bosk_prepare_evaluation(struct executor *executor);

/* Works out the bound parameters of a step into the executor's own buffer. If it cannot, it reports
 * a fault, sets PENDING_UNBOUND and returns false. A notice gets defaults instead. */
bool bosk_bind(struct executor *executor, const struct step *step);
/* Passes a subtree its keys. Returns false after reporting a fault. */
bool bosk_pass_keys(struct executor *executor, const struct node *node);

/* Works out a step's bound parameters ahead of a tree's turn, with no effect on the tree. Returns
 * false if that cannot be done. */
bool bosk_bind_ahead(struct executor *executor, struct tree *tree, const struct step *step,
                     bosk_value *params);
/* Runs an expression for the executor's tree. Returns its value, which lasts until the next one is
 * run; or NULL with the cause in the evaluation's problem. */
const bosk_value *bosk_run_for_tree(struct executor *executor,
                                    const struct bosk_expression *expression);
/* Gives the truth of a pure expression by the stack machine, or error without reporting a fault. */
bosk_answer bosk_run_pure_test(struct executor *executor, struct tree *tree,
                               const struct bosk_expression *expression);

static inline bosk_answer test_purely(struct executor *executor, struct tree *tree,
                                      const struct bosk_expression *expression) {
    return LIKELY(expression->terms) ? test_quickly(expression, tree)
                                     : bosk_run_pure_test(executor, tree, expression);
}

/* Runs an assignment in its quick form. Gives error, and has changed nothing, if it gives up. */
static ALWAYS_INLINE bosk_answer assign_quickly(struct executor *executor,
                                                const struct bosk_expression *expression) {
    bosk_value room;
    const bosk_value *value = calculate_quickly(expression, executor->tree, &room);
    const struct slot *slot = expression->code[expression->count - 1].slot;
    if (!value || has_payload(value) || value->type != cell_of(executor->tree, slot)->value.type)
        return BOSK_ERROR;
    const bool truth = value->type == BOSK_INTEGER ? value->integer != 0 : is_true(value);
    if (LIKELY(slot->is_own && !slot->watchers && !executor->has_read_ahead && is_numeric(value))) {
        struct cell *cell = own_cell(executor->tree, slot);
        cell->value.integer = value->integer;
        cell->writes++;
        return truth;
    }
    return bosk_write_slot(forest_of(executor), executor->tree, slot, value) == BOSK_OK
               ? truth
               : BOSK_ERROR;
}

/* Binds a small value that fits its parameter as it is, or returns false. */
static inline bool bind_value(const bosk_param_def *param, const bosk_value *value,
                              bosk_value *bound) {
    if (has_payload(value) || value->type == BOSK_NULL || !fits_as_it_is(param, value))
        return false;
    /* Copying a value whole stalls the processor if a part of it has just been written. */
    bound->type = value->type;
    bound->length = 0;
    bound->integer = value->integer;
    if (value->type == BOSK_VECTOR)
        bound->vector[2] = value->vector[2];
    return true;
}

static inline void copy_constants(const struct node *node, bosk_value *params) {
    const bosk_value *constant = node->constants;
    const bosk_value *const end = constant + node->type->def.param_count;
    do {
        LOAD_NOW(constant); /* A call of memcpy() takes longer than copying so few. */
        *params++ = *constant++;
    } while (constant < end);
}

/* Binds a parameter by its formula, or returns false. */
static inline bool bind_formula(const struct tree *tree, const struct binding *binding,
                                bosk_value *bound) {
    const bosk_value *value = &cell_of(tree, binding->source)->value;
    const double number = number_in(value) * binding->scale + binding->shift;
    /* Small integers give the same result as doubles do, unless a negative factor signs a zero. */
    if (UNLIKELY(value->type != BOSK_NUMBER) &&
        !(value->type == BOSK_INTEGER && value->integer == (int32_t)value->integer &&
          binding->scale > 0 && fabs(number) < 0x1p52))
        return false;
    if (UNLIKELY(!(number >= binding->lowest)))
        return false;
    bound->type = BOSK_NUMBER;
    bound->number = number;
    return true;
}

#endif
