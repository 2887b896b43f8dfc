/* A seeded game in which most turns repeat the turn before, as they do in real games. Two builds of
 * Bosk behave alike if they give the same digests for many seeds. It needs no test library. */
#ifndef STEADY_GAME_H
#define STEADY_GAME_H

#include <stdint.h>
#include <stdio.h>

/* All modes before STEADY_WORKERS must give the same events and states. With workers the trees take
 * their turns in another order, so that mode can be compared only with itself. */
enum steady_mode {
    STEADY_DIRECT,  /* Every hook is a C function. */
    STEADY_PULLED,  /* Every hook is pulled. */
    STEADY_MIXED,   /* The seed chooses which types are pulled. */
    STEADY_TRACED,  /* Every hook is a C function, and every tree is traced. */
    STEADY_WORKERS, /* Every hook is a C function, and there are two workers. */
    STEADY_MODE_COUNT
};

extern const char *const STEADY_MODE_NAMES[STEADY_MODE_COUNT];

struct steady_digests {
    uint64_t events; /* Of every hook call and all that it saw, and of statuses and messages. */
    uint64_t states; /* Of the forest's hash before and after each update, and of turn counts. */
    uint64_t trace;  /* Of the trace's bytes. It is 0 in the modes that do not trace. */
};

/* Plays a whole game. If `log` is not NULL, it gets the trees and all that is digested, as text. */
struct steady_digests play_steady_game(uint64_t seed, enum steady_mode mode, FILE *log);

#endif
