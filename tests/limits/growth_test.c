/* Counts the bytes that are allocated. In a build for fuzzing it also counts the comparisons that
 * the library makes, which every loop has. */
#include "support/growth.h"
#include "support/heap.h"
#include "support/suite.h"

#include <stdlib.h>

static _Thread_local uint64_t comparisons;

#ifdef BOSK_FUZZERS
/* The instrumented library calls these. NOLINTBEGIN: the names are Clang's. */
#define COUNT(kind, type) \
    void __sanitizer_cov_trace_##kind(type left, type right); \
    void __sanitizer_cov_trace_##kind(type left, type right) { \
        (void)left, (void)right, comparisons++; \
    }
COUNT(cmp1, uint8_t)
COUNT(cmp4, uint32_t)
COUNT(cmp8, uint64_t)
COUNT(const_cmp1, uint8_t)
COUNT(const_cmp4, uint32_t)
COUNT(const_cmp8, uint64_t)
/* NOLINTEND */
#endif

enum {
    LOAD_BYTES,
    LOAD_COMPARISONS,
    RUN_BYTES,
    RUN_COMPARISONS,
    COST_COUNT
};

static void measure(const struct growth *growth, uint32_t size, uint64_t *costs) {
    struct heap heap = {0};
    bosk_forest *forest = bosk_forest_create(&(bosk_forest_def){.allocator = allocator_of(&heap)});
    char *text = write_growth(growth, size);
    bosk_blueprint blueprint;
    heap.bytes = comparisons = 0;
    bosk_status status = bosk_load(forest, text, (uint32_t)strlen(text), NULL, &blueprint);
    costs[LOAD_BYTES] = heap.bytes;
    costs[LOAD_COMPARISONS] = comparisons;
    heap.bytes = comparisons = 0;
    if (status == BOSK_OK)
        status = run_growth(forest, blueprint, growth, size);
    costs[RUN_BYTES] = heap.bytes;
    costs[RUN_COMPARISONS] = comparisons;
    ck_assert_msg(status == BOSK_OK, "%s: %s", growth->name, bosk_last_error(forest));
    bosk_forest_destroy(forest);
    free(text);
}

/* Tables that double can make ten times the size take 16 times the room. A square takes 100. */
START_TEST(ten_times_the_size_costs_about_ten_times_as_much) {
    static const char *const names[] = {"bytes to load", "comparisons to load", "bytes to run",
                                        "comparisons to run"};
    const struct growth *growth = &GROWTHS[_i];
    uint64_t small[COST_COUNT];
    uint64_t large[COST_COUNT];
    measure(growth, growth->size, small);
    measure(growth, growth->size * 10, large);
#ifdef BOSK_FUZZERS
    ck_assert_uint_gt(small[RUN_COMPARISONS], 0);
#endif
    for (int cost = 0; cost < COST_COUNT; cost++) {
        ck_assert_msg(large[cost] <= small[cost] * 18, "%s: %.1f times the %s", growth->name,
                      (double)large[cost] / (double)small[cost], names[cost]);
    }
}

REPEATED_SUITE(limits_growth, (int)GROWTH_COUNT, NULL, NULL,
               ten_times_the_size_costs_about_ten_times_as_much)
