/* Writes the scores that a node has given to candidates or to its children. */
#include "trace/tracer.h"
#include "types/scoring.h"

#include <math.h>

static void add_number(struct lines *lines, const char *name, double number) {
    const bosk_value value = number > -INFINITY ? bosk_number(number) : bosk_null();
    bosk_line_value(lines, name, &value);
}

static void add_row(struct lines *lines, const struct node *node, const struct score_table *table,
                    uint32_t row) {
    bosk_line_open(lines, NULL, '{');
    if (table->candidates)
        bosk_line_value(lines, "candidate", &table->candidates[row]);
    else
        bosk_line_count(lines, "child", node->children[row]->index);
    add_number(lines, "score", table->scores[row]);
    if (row == table->favoured && table->bonus > 0)
        add_number(lines, "bonus", table->bonus);
    if (table->parts) {
        bosk_line_open(lines, "parts", '[');
        for (uint32_t i = 0; i < node->child_count; i++)
            add_number(lines, NULL, table->parts[(size_t)row * node->child_count + i]);
        bosk_line_close(lines, ']');
    }
    bosk_line_close(lines, '}');
}

void bosk_trace_scores(struct executor *executor, const struct score_table *table) {
    struct tracer *tracer = tracer_of(executor);
    const struct node *node = called_node(executor);
    struct lines *lines = bosk_begin_event(tracer, executor->tree, "scores", node);
    if (!lines)
        return;
    bosk_line_open(lines, "rows", '[');
    for (uint32_t row = 0; row < table->count; row++)
        add_row(lines, node, table, row);
    bosk_line_close(lines, ']');
    if (table->choice)
        bosk_line_value(lines, "choice", table->choice);
    if (table->chosen_child != BOSK_NONE)
        bosk_line_count(lines, "child", node->children[table->chosen_child]->index);
    bosk_send_line(tracer);
}
