/* Realistic trees of several shapes. The note in each file of trees/ says what it is made of. */
#include "fighters.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    SQUAD_SIZE = 8
};

static const struct { uint32_t agents, frames; } SIZES[2] = {{100, 4000}, {10000, 200}};

struct enemy {
    struct fight_def def;
    uint32_t checksums[2]; /* For each of the sizes, as release 0.1.0 gives them. */
};

/* Each agent's senses are written in every eighth frame, as a game with costly senses would. */
static void write_senses_in_turn(const struct fight *fight, uint32_t frame) {
    const uint32_t first = frame % 8 * fight->count / 8;
    const struct fight part = {fight->fighters + first, (frame % 8 + 1) * fight->count / 8 - first,
                               fight->forest, fight->trees + first};
    write_senses(&part, frame);
}

/* The first member of each squad tells the squad's board what it senses. */
static void write_squad_keys(const struct fight *fight, uint32_t frame) {
    (void)frame;
    const bosk_key threat = bosk_key_named(fight->forest, "board.threat");
    const bosk_key retreat = bosk_key_named(fight->forest, "board.retreat");
    for (uint32_t i = 0; i < fight->count; i += SQUAD_SIZE) {
        const struct fighter *leader = &fight->fighters[i];
        bosk_set_integer(fight->forest, fight->trees[i], threat, 4 - (int)leader->range / 4);
        bosk_set_boolean(fight->forest, fight->trees[i], retreat, is_hurt(leader));
    }
}

static bool time_size(const struct enemy *enemy, size_t size) {
    double times[ROUNDS];
    struct figures figures;
    bool sound = true;
    for (int round = 0; round < ROUNDS; round++) {
        figures = run_fight(&enemy->def, SIZES[size].agents, SIZES[size].frames);
        times[round] = figures.ns_per_agent_frame;
        sound &= figures.checksum == enemy->checksums[size];
    }
    printf("%-8s %9" PRIu32 " %9.2f %7.0f %7zu  %08" PRIx32 "%s\n", enemy->def.name,
           SIZES[size].agents, median(times, ROUNDS), figures.bytes_per_agent, figures.allocations,
           figures.checksum, sound ? "" : "  WRONG");
    fflush(stdout);
    return sound;
}

bool bench_enemies(void) {
    static const struct enemy enemies[] = {
        {{"boss", write_senses_in_turn}, {0x95344187, 0x7e4953c3}},
        {{"worker"}, {0x4e4ec0e4, 0xa1e32f6b}},
        {{"soldier", write_squad_keys, SQUAD_SIZE}, {0xad168eb3, 0x9c225038}},
        {{"sentry", write_senses}, {0x90e477e6, 0x5370970b}},
        {{"robot"}, {0x1b421264, 0xaf24a8db}},
        {{"animal"}, {0x09d1c5ea, 0x19db0de4}},
    };
    printf("\nNanoseconds an agent a frame with the game's own work, the median of %d rounds.\n\n"
           "enemies     agents      Bosk   bytes  allocs  checksum\n",
           ROUNDS);
    bool sound = true;
    for (size_t i = 0; i < sizeof enemies / sizeof enemies[0]; i++)
        for (size_t size = 0; size < sizeof SIZES / sizeof SIZES[0]; size++)
            if (strstr(enemies[i].def.name, wanted_rows))
                sound &= time_size(&enemies[i], size);
    return sound;
}
