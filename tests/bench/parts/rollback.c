/* Checkpoints and snapshots of a crowd, against a memcpy() of its trees' blocks. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    TREES = 10000,
    REPEATS = 40
};

enum deed {
    COPY,
    SAVE,
    ROLL_BACK,
    HASH,
    ENCODE,
    DECODE,
    DEED_COUNT
};

struct subject {
    bosk_forest *forest;
    bosk_checkpoint *checkpoint;
    char *blocks[2];
    size_t size;
};

/* Not static, so that the compiler cannot drop the copy. */
void *(*copy_blocks)(void *to, const void *from, size_t size) = memcpy;

static bosk_status restore(bosk_forest *forest) {
    uint32_t size;
    const void *bytes = bosk_saved_bytes(forest, &size);
    bosk_snapshot *snapshot;
    require(forest, bosk_snapshot_open(forest, bytes, size, &snapshot));
    bosk_status status = bosk_restore(snapshot);
    bosk_snapshot_close(snapshot);
    return status;
}

static double microseconds_for(const struct subject *subject, enum deed deed) {
    const int repeats = deed <= HASH ? REPEATS : 1;
    uint64_t hash;
    const double start = seconds_now();
    for (int i = 0; i < repeats; i++) {
        if (deed == COPY)
            copy_blocks(subject->blocks[0], subject->blocks[1], subject->size);
        else
            require(subject->forest, deed == SAVE        ? bosk_checkpoint_save(subject->checkpoint)
                                     : deed == ROLL_BACK ? bosk_roll_back(subject->checkpoint)
                                     : deed == HASH
                                         ? bosk_hash(subject->forest, BOSK_ALL_TREES, &hash)
                                     : deed == ENCODE ? bosk_save(subject->forest, BOSK_ALL_TREES)
                                                      : restore(subject->forest));
    }
    return nanoseconds_since(start) / 1000 / repeats;
}

/* Returns whether a rollback undid some frames, and a restore changed nothing. */
static bool is_exact(const struct subject *subject) {
    bosk_forest *forest = subject->forest;
    uint64_t hashes[3];
    require(forest, bosk_hash(forest, BOSK_ALL_TREES, &hashes[0]));
    require(forest, bosk_update(forest, 1));
    require(forest, bosk_hash(forest, BOSK_ALL_TREES, &hashes[1]));
    require(forest, bosk_roll_back(subject->checkpoint));
    require(forest, bosk_hash(forest, BOSK_ALL_TREES, &hashes[2]));
    return hashes[0] != hashes[1] && hashes[0] == hashes[2];
}

/* It leaves the trees without their user pointers, so it runs no frame after a restore. */
static bool measure(const char *name, bosk_forest *forest) {
    bosk_tree_info tree;
    bosk_blueprint_info blueprint;
    time_frames(forest, 50);
    require(forest, bosk_inspect_tree(forest, bosk_next_tree(forest, 0), &tree));
    require(forest, bosk_inspect_blueprint(forest, tree.blueprint, &blueprint));
    struct subject subject = {forest, .size = (size_t)TREES * blueprint.tree_size};
    for (int i = 0; i < 2; i++)
        subject.blocks[i] = memset(zeroed(subject.size, 1), 1, subject.size);
    require(forest, bosk_checkpoint_create(forest, &subject.checkpoint));
    require(forest, bosk_checkpoint_save(subject.checkpoint));
    const bool sound = is_exact(&subject);

    double times[DEED_COUNT][ROUNDS];
    double ratios[HASH + 1][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        for (enum deed deed = COPY; deed < DEED_COUNT; deed++)
            times[deed][round] = microseconds_for(&subject, deed);
        for (enum deed deed = SAVE; deed < HASH; deed++)
            ratios[deed][round] = times[deed][round] / times[COPY][round];
        ratios[HASH][round] = times[HASH][round] / times[SAVE][round];
    }
    uint32_t size;
    bosk_saved_bytes(forest, &size);
    printf("%-10s %5u %7.0f %6.0f %5.2f %6.0f %5.2f %6.0f %5.2f %7.0f %7.0f %6.1f%s\n", name,
           blueprint.tree_size, median(times[COPY], ROUNDS), median(times[SAVE], ROUNDS),
           median(ratios[SAVE], ROUNDS), median(times[ROLL_BACK], ROUNDS),
           median(ratios[ROLL_BACK], ROUNDS), median(times[HASH], ROUNDS),
           median(ratios[HASH], ROUNDS), median(times[ENCODE], ROUNDS),
           median(times[DECODE], ROUNDS), (double)size / TREES, sound ? "" : "  WRONG");
    free(subject.blocks[0]);
    free(subject.blocks[1]);
    return sound;
}

static bool measure_pattern(const char *name, const char *pattern) {
    struct meter meter = {0};
    bosk_forest *forest = open_stage(&meter);
    spawn_many(forest, load_pattern(forest, pattern, 1), TREES);
    const bool sound = measure(name, forest);
    bosk_forest_destroy(forest);
    return sound;
}

bool bench_rollback(void) {
    printf("Microseconds for %d trees, the median of %d rounds. Bytes are for one tree.\n"
           "The ratio of a hash is to a checkpoint, and the others are to memcpy().\n\n",
           TREES, ROUNDS);
    printf(
        "                         checkpoint    roll back         hash        snapshot\n"
        "trees      bytes  memcpy   time ratio   time ratio   time ratio    save restore  bytes\n");
    bool sound = true;
    for (enum workload workload = DECIDE; workload <= IDLE; workload++) {
        const struct crowd crowd = gather_crowd((struct job){workload, TREES});
        sound &= measure(WORKLOADS[workload], crowd.forest);
        dismiss_crowd(crowd);
    }
    sound &= measure_pattern("4 numbers", "script{code:'a := 1; b := 2; c := 3; d := random()'}");
    sound &= measure_pattern("a string", "script{code:'name := `number ` .. random(100)'}");
    sound &= measure_pattern("4 strings", "script{code:'a := `orc`; b := `the northern gate`; "
                                          "c := a .. b; d := `wave ` .. random(100)'}");
    sound &= measure_pattern("an enemy",
                             "parallel(service{interval:0.5, code:'seen := random()'}(run_forever) "
                             "selector(guard{if:'seen > 0.7', abort:'both'}(cooldown{seconds:1}("
                             "timeout{seconds:2}(run_forever))) repeat(wait{seconds:0.3})))");
    return sound;
}
