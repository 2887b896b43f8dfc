#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare_samples(const void *left, const void *right) {
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

double median(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare_samples);
    return samples[count / 2];
}

/* Each block remembers its size just in front of itself. */
union header {
    size_t size;
    max_align_t alignment;
};

static void *reallocate(void *user, void *block, uint64_t size) {
    struct meter *meter = user;
    union header *header = block ? (union header *)block - 1 : NULL;
    meter->bytes -= header ? header->size : 0;
    if (size == 0) {
        free(header);
        return NULL;
    }
    header = realloc(header, sizeof *header + size);
    if (!header)
        abort();
    header->size = size;
    meter->bytes += size;
    meter->allocations++;
    return header + 1;
}

bosk_forest *metered_forest(struct meter *meter) {
    return bosk_forest_create(&(bosk_forest_def){.allocator = {reallocate, meter}});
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
