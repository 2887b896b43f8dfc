#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

const char *wanted_rows = "";

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double nanoseconds_since(double start) {
    return (seconds_now() - start) * 1e9;
}

static int compare_samples(const void *left, const void *right) {
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

double median(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare_samples);
    return samples[count / 2];
}

void require(const bosk_forest *forest, bosk_status status) {
    if (status == BOSK_OK)
        return;
    fprintf(stderr, "bosk-bench: %s\n", bosk_last_error(forest));
    exit(1);
}

void *zeroed(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block)
        abort();
    return block;
}

/* The two sides take turns, so that a slow spell of the machine falls on both. */
static bool print_size(const struct trial *trial, uint32_t size) {
    double times[ROUNDS];
    double ratios[ROUNDS];
    bool sound = true;
    for (int round = 0; round < ROUNDS; round++) {
        times[round] = trial->time(trial, size, false);
        ratios[round] = times[round] / (trial->baseline ? trial->time(trial, size, true) : 1);
        sound &= times[round] > 0 && ratios[round] > 0 && isfinite(ratios[round]);
    }
    printf(" %8u %10.1f", size, median(times, ROUNDS));
    if (sound && trial->baseline)
        printf(" %6.2f", median(ratios, ROUNDS));
    else
        printf(" %6s", sound ? "" : "WRONG");
    return sound;
}

bool print_trials(const char *title, const struct trial *trials, size_t count) {
    printf("\n%-30s %-11s    small         ns  ratio    large         ns  ratio  over\n", title,
           "for each");
    bool sound = true;
    for (const struct trial *trial = trials; trial < trials + count; trial++) {
        if (!strstr(trial->name, wanted_rows))
            continue;
        printf("%-30s %-11s", trial->name, trial->unit);
        sound &= print_size(trial, trial->sizes[0]);
        sound &= print_size(trial, trial->sizes[1]);
        printf("  %s\n", trial->baseline ? trial->baseline : "");
        fflush(stdout);
    }
    return sound;
}
