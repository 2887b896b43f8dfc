/* The quick form of an expression about a candidate: it is run once for a whole list, on columns of
 * numbers. It gives the same bits as the stack machine, or gives up and leaves the work to that. */
#ifndef BOSK_EXPR_COLUMNS_H
#define BOSK_EXPR_COLUMNS_H

#include "bosk/targeting.h"
#include "expr/expression.h"

/* Writes the expression's value for each candidate to its input, with 1 for true and 0 for false.
 * Returns false if it gives up, which it does at any fault. The evaluation needs only its block. */
bool bosk_run_on_columns(struct evaluation *evaluation, const struct bosk_expression *expression,
                         const bosk_candidates *candidates);

#endif
