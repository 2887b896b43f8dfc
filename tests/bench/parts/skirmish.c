/* An ordinary enemy in several forms that behave alike, against the same enemy written by hand. */
#include "fighters.h"

#include <inttypes.h>
#include <stdio.h>

struct size {
    uint32_t agents, frames, checksum;
};

/* The two sides take turns, so that a slow spell of the machine falls on both. */
static bool compare(const struct fight_def *form, struct size size) {
    double ratios[ROUNDS];
    double bosk_times[ROUNDS];
    double hand_times[ROUNDS];
    struct figures bosk;
    bool sound = true;
    for (int round = 0; round < ROUNDS; round++) {
        const struct figures hand = run_skirmish_by_hand(size.agents, size.frames);
        bosk = run_fight(form, size.agents, size.frames);
        sound &= hand.checksum == size.checksum && bosk.checksum == size.checksum &&
                 bosk.allocations == 0;
        ratios[round] = bosk.ns_per_agent_frame / hand.ns_per_agent_frame;
        bosk_times[round] = bosk.ns_per_agent_frame;
        hand_times[round] = hand.ns_per_agent_frame;
    }
    printf("%-10s %7" PRIu32 " %9.2f %9.2f %7.2f %7.0f %7zu  %08" PRIx32 "%s\n", form->name,
           size.agents, median(bosk_times, ROUNDS), median(hand_times, ROUNDS),
           median(ratios, ROUNDS), bosk.bytes_per_agent, bosk.allocations, bosk.checksum,
           sound ? "" : "  WRONG");
    fflush(stdout);
    return sound;
}

bool bench_skirmish(void) {
    static const struct fight_def forms[] = {{"polled"},
                                             {"keyed", write_senses},
                                             {"properties", .has_properties = true},
                                             {"machine"},
                                             {"states", .has_properties = true}};
    static const struct size sizes[] = {{100, 20000, 0x9265a675}, {10000, 400, 0x4f999a05}};
    printf("\nNanoseconds an agent a frame with the game's own work, the median of %d rounds.\n\n"
           "skirmish    agents      Bosk   by hand   ratio   bytes  allocs  checksum\n",
           ROUNDS);
    bool sound = true;
    for (size_t form = 0; form < sizeof forms / sizeof forms[0]; form++)
        for (size_t size = 0; size < sizeof sizes / sizeof sizes[0]; size++)
            if (strstr(forms[form].name, wanted_rows))
                sound &= compare(&forms[form], sizes[size]);
    return sound;
}
