/* Helpers for trying each limit of docs/limits.md at its edge and past it. Outside sanitizer
 * builds, whose own needs would swamp them, every test also has a cap on memory and on processor
 * time. */
#ifndef CAPPED_H
#define CAPPED_H

#include "support/suite.h"

#include "bosk/bosk.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define IS_SANITIZED
#endif
#endif

static bosk_forest *forest;
static bosk_blueprint blueprint;

/* The document being written. */
static FILE *out;
static char *text;
static size_t length;

static inline void lower_limit(int resource, rlim_t most) {
    struct rlimit limit;
    ck_assert_int_eq(getrlimit(resource, &limit), 0);
    limit.rlim_cur = most < limit.rlim_max ? most : limit.rlim_max;
#ifndef IS_SANITIZED
    ck_assert_int_eq(setrlimit(resource, &limit), 0);
#endif
}

static inline void cap(rlim_t mebibytes, rlim_t seconds) {
    lower_limit(RLIMIT_AS, mebibytes << 20);
    lower_limit(RLIMIT_CPU, seconds);
}

static inline void set_up(void) {
    forest = bosk_forest_create(NULL);
    out = open_memstream(&text, &length);
    cap(64, 5);
}

static inline void tear_down(void) {
    bosk_forest_destroy(forest);
    fclose(out);
    free(text);
}

/* Adds to the document so many times. Here ' stands for ", and # for the count so far. */
static inline void put_many(long times, const char *part) {
    for (long count = 0; count < times; count++)
        for (const char *at = part; *at; at++)
            (void)(*at == '#' ? fprintf(out, "%ld", count) : fputc(*at == '\'' ? '"' : *at, out));
}

static inline void put(const char *part) {
    put_many(1, part);
}

/* Ends the document, which lasts until the next is begun. */
static inline uint32_t finish(void) {
    fflush(out);
    rewind(out);
    return (uint32_t)length;
}

static inline bosk_status load(void) {
    uint32_t size = finish();
    bosk_blueprint_destroy(forest, blueprint);
    return bosk_load(forest, text, size, NULL, &blueprint);
}

#define ACCEPTS(status) ck_assert_msg((status) == BOSK_OK, "%s", bosk_last_error(forest))
#define REFUSES(status, expected, part) \
    do { \
        ck_assert_int_eq((status), (expected)); \
        ASSERT_CONTAINS(bosk_last_error(forest), (part)); \
    } while (0)

/* Runs a tree of the blueprint, which must make a pass in two frames. */
static inline void run(void) {
    bosk_tree tree;
    bosk_tree_info info;
    ACCEPTS(bosk_spawn(forest, blueprint, NULL, &tree));
    ACCEPTS(bosk_update(forest, 1));
    ACCEPTS(bosk_pause(forest, tree));
    ACCEPTS(bosk_play(forest, tree));
    ACCEPTS(bosk_update(forest, 1));
    ACCEPTS(bosk_inspect_tree(forest, tree, &info));
    ck_assert_uint_gt(info.passes, 0);
    ACCEPTS(bosk_destroy(forest, tree));
}

#define ROOT "{'bosk':1,'main':'t','trees':{'t':{'root':"
#define WAIT "{'type':'wait','params':{'seconds':1}}"
#define XML_ROOT "<root BTCPP_format='4'><BehaviorTree ID='t'>"
#define XML_END "</BehaviorTree></root>"

#endif
