/* A tree's clock. Its plain clock follows the forest's, except while the tree is paused. A time
 * scale stretches that from the moment at which the scale was set. */
#include "base/number.h"
#include "runtime/forest_data.h"
#include "runtime/pacing.h"

bosk_time bosk_duration(double seconds) {
    double time = seconds * (double)BOSK_SECOND;
    if (!(time > 0))
        return 0;
    return time < (double)LONGEST_TIME ? (bosk_time)(time + 0.5) : LONGEST_TIME;
}

bosk_time bosk_scale_clock(const struct tree *tree, bosk_time plain) {
    const struct time_scale *scale = &tree->extras->scale;
    double passed = (double)(plain - scale->from) * scale->factor + 0.5;
    bosk_time room = LONGEST_TIME - 1 - scale->from;
    return scale->from + (passed < (double)room ? (bosk_time)passed : room);
}

bosk_time bosk_unscale_clock(const struct tree *tree, bosk_time moment) {
    const struct time_scale *scale = &tree->extras->scale;
    double ahead = (double)(moment - scale->from) - 0.5;
    if (moment >= LONGEST_TIME || ahead >= (double)LONGEST_TIME * scale->factor)
        return BOSK_NEVER;
    /* An alarm may never ring early, and division can round down. */
    bosk_time passed = (bosk_time)(ahead / scale->factor);
    while (bosk_scale_clock(tree, scale->from + passed) < moment)
        passed += 1 + (passed >> 52);
    return scale->from + passed;
}

static bosk_status set_time_scale_later(bosk_forest *forest, const struct errand *errand) {
    return bosk_set_time_scale(forest, errand->subject, errand->value.number);
}

bosk_status bosk_set_time_scale(bosk_forest *forest, bosk_tree tree, double scale) {
    if (!(scale >= 0 && scale <= BOSK_MAX_SCALE))
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "a time scale must be from 0 to %d, not %s", BOSK_MAX_SCALE,
                         bosk_print_number(scale).bytes);
    if (is_view(forest))
        return bosk_put_off(
            forest, (struct errand){set_time_scale_later, tree, .value = bosk_number(scale)});
    struct tree *found = bosk_find_tree(forest, tree);
    if (!found || scale == time_scale_of(found))
        return found ? BOSK_OK : BOSK_STALE;
    if (!bosk_need_extras(forest, found))
        return BOSK_OUT_OF_MEMORY;
    /* The two clocks start level, so that a scale of 1 can be dropped. */
    bosk_time now = clock_of(forest, found);
    found->clock = found->state == BOSK_PAUSED ? now : forest->now - now;
    found->extras->scale = (struct time_scale){scale, now};
    found->flags = (uint8_t)(scale == 1 ? found->flags & ~TREE_SCALED : found->flags | TREE_SCALED);
    if (is_traversing(&forest->runner)) /* A pull host's requests may have the old delta. */
        forest->runner.attention = ATTENTION;
    bosk_schedule(forest, found);
    return BOSK_OK;
}

bosk_time bosk_now(const bosk_context *context) {
    const struct tree *tree = runner_of(context)->tree;
    return tree ? clock_of(context->forest, tree) : context->forest->now;
}

double bosk_delta_of(const bosk_forest *forest, const struct tree *tree) {
    const struct pacing *pacing = forest->in_frame ? pacing_at(&forest->roster, tree->index) : NULL;
    if (LIKELY(!pacing) || !has_bit(pacing->measured, tree->index))
        return forest->delta * time_scale_of(tree);
    bosk_time waited = clock_of(forest, tree) - pacing->since[tree->index % PAGE_SEATS];
    /* A tree that has missed no frame gets the host's own number, not a rounded one. */
    return waited == bosk_duration(forest->delta) ? forest->delta
                                                  : (double)waited / (double)BOSK_SECOND;
}

double bosk_delta(const bosk_context *context) {
    const struct tree *tree = runner_of(context)->tree;
    return tree ? bosk_delta_of(context->forest, tree) : context->forest->delta;
}
