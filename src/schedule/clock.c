/* A tree's clock. Its plain clock follows the forest's, except while the tree is paused. A time
 * scale stretches that from the moment at which the scale was set. */
#include "schedule/clock.h"

#include "base/duration.h"
#include "schedule/pacing.h"
#include "tree/extras.h"

/* A scaled clock that has run for as long as any clock may goes on at the plain rate. Returns the
 * reading from which its limit rises at that rate. */
static bosk_time ceiling_of(const struct time_scale *scale) {
    return scale->from > LONGEST_TIME ? scale->from : LONGEST_TIME;
}

bosk_time bosk_scale_clock(const struct tree *tree, bosk_time plain) {
    const struct time_scale *scale = &tree->extras->scale;
    double passed = (double)(plain - scale->from) * scale->factor + 0.5;
    bosk_time room = ceiling_of(scale) - scale->from + (plain - scale->from);
    return scale->from + (passed < (double)room ? (bosk_time)passed : room);
}

bosk_time bosk_unscale_clock(const struct tree *tree, bosk_time moment) {
    const struct time_scale *scale = &tree->extras->scale;
    double ahead = (double)(moment - scale->from) - 0.5;
    if (moment >= LATEST_TREE_TIME || ahead >= (double)LONGEST_TIME * scale->factor)
        return BOSK_NEVER;
    /* An alarm may never ring early, and division can round down. */
    bosk_time passed = (bosk_time)(ahead / scale->factor);
    if (passed < moment - ceiling_of(scale))
        passed = moment - ceiling_of(scale);
    while (bosk_scale_clock(tree, scale->from + passed) < moment)
        passed += 1 + (passed >> 52);
    return scale->from + passed;
}

double bosk_delta_of(const bosk_forest *forest, const struct tree *tree) {
    const struct pacing *pacing =
        forest->clock->in_frame ? pacing_at(forest->trees, tree->index) : NULL;
    if (LIKELY(!pacing) || !has_bit(pacing->measured, tree->index))
        return forest->clock->delta * time_scale_of(tree);
    bosk_time waited = clock_of(forest, tree) - pacing->since[tree->index % PAGE_TREES];
    /* A tree that has missed no frame gets the host's own number, not a rounded one. */
    return waited == bosk_duration(forest->clock->delta) ? forest->clock->delta
                                                         : (double)waited / (double)BOSK_SECOND;
}
