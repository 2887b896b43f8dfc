/* Plays steady games, and prints what must be the same for two builds of Bosk. */
#include "support/steady_game.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Returns STEADY_MODE_COUNT if no mode has the name. */
static enum steady_mode find_mode(const char *name) {
    enum steady_mode mode = STEADY_DIRECT;
    while (mode < STEADY_MODE_COUNT && strcmp(name, STEADY_MODE_NAMES[mode]) != 0)
        mode++;
    return mode;
}

static bool read_seed(const char *text, uint64_t *seed) {
    char *end;
    *seed = strtoull(text, &end, 10);
    return end > text && !*end && *seed < UINT64_MAX;
}

/* Prints a line for the modes from `first` up to but not including `end`. Returns false if a mode
 * that must agree with the first does not. */
static bool print_seed(uint64_t seed, enum steady_mode first, enum steady_mode end) {
    struct steady_digests wanted = {0};
    bool agree = true;
    printf("%" PRIu64, seed);
    for (enum steady_mode mode = first; mode < end; mode++) {
        const struct steady_digests got = play_steady_game(seed, mode, NULL);
        if (mode == first)
            wanted = got;
        agree &=
            mode == STEADY_WORKERS || (got.events == wanted.events && got.states == wanted.states);
        printf(" %s %016" PRIx64 " %016" PRIx64, STEADY_MODE_NAMES[mode], got.events, got.states);
        if (mode == STEADY_TRACED)
            printf(" %016" PRIx64, got.trace);
    }
    puts(agree ? "" : " MODES DIFFER");
    fflush(stdout);
    return agree;
}

int main(int count, char **arguments) {
    const enum steady_mode mode = count == 4 ? find_mode(arguments[3]) : STEADY_DIRECT;
    uint64_t first;
    uint64_t last;
    if ((count == 3 || count == 4) && mode < STEADY_MODE_COUNT && read_seed(arguments[2], &last)) {
        if (count == 4 && strcmp(arguments[1], "--log") == 0) {
            play_steady_game(last, mode, stdout);
            return 0;
        }
        if (read_seed(arguments[1], &first)) {
            bool agree = true;
            for (uint64_t seed = first; seed <= last; seed++)
                agree &= print_seed(seed, mode, count == 4 ? mode + 1 : STEADY_MODE_COUNT);
            return agree ? 0 : 1;
        }
    }
    fputs("Usage: steady_games FIRST LAST [MODE]   print the digests of each seed\n"
          "       steady_games --log SEED MODE     print all that goes into one game's digests\n"
          "The modes are direct, pulled, mixed, traced and workers.\n",
          stderr);
    return 2;
}
