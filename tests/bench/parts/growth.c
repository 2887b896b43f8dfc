/* What ten times the size costs, in loading and in running. */
#include "support/growth.h"
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

struct timing {
    double load, run; /* In ticks of processor time, which a busy machine does not add to. */
};

static struct timing time_growth(const struct growth *growth, uint32_t size) {
    bosk_forest *forest = bosk_forest_create(NULL);
    char *text = write_growth(growth, size);
    bosk_blueprint blueprint;
    double start = (double)clock();
    require(forest, bosk_load(forest, text, (uint32_t)strlen(text), NULL, &blueprint));
    double loaded = (double)clock();
    require(forest, run_growth(forest, blueprint, growth, size));
    const struct timing timing = {loaded - start, (double)clock() - loaded};
    bosk_forest_destroy(forest);
    free(text);
    return timing;
}

bool bench_growth(void) {
    printf("\nThe time for ten times the size, over that for the size. The median of %d rounds.\n\n"
           "what grows                 size   loading   running\n",
           ROUNDS);
    for (const struct growth *growth = GROWTHS; growth < GROWTHS + GROWTH_COUNT; growth++) {
        double loading[ROUNDS];
        double running[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            const struct timing small = time_growth(growth, growth->size);
            const struct timing large = time_growth(growth, growth->size * 10);
            loading[round] = large.load / small.load;
            running[round] = large.run / small.run;
        }
        printf("%-24s %6u %9.1f %9.1f\n", growth->name, growth->size, median(loading, ROUNDS),
               median(running, ROUNDS));
    }
    return true;
}
