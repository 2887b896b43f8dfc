/* Strings on blackboards. */
#include "bench.h"

#include <stdlib.h>

enum {
    BYTES = 1 << 24 /* What a round moves, at most. */
};

/* Not static, so that the compiler cannot drop the baseline's work. */
char *(*plain_copy)(char *to, const char *from) = strcpy;

/* Two texts that differ only in the last byte, so that every write is a change that is hard to see.
 */
static double time_writes(const struct trial *trial, uint32_t length, bool is_baseline) {
    const uint32_t writes = BYTES / (length + 128) | 1;
    char *texts[3];
    for (int i = 0; i < 3; i++) {
        texts[i] = zeroed(length + 1, 1);
        for (uint32_t at = 0; at < length - 2; at++)
            texts[i][at] = trial->baseline_detail[at % 2];
        memset(texts[i] + length - 2, '0' + i, 2);
    }
    bosk_forest *forest = open_stage(NULL);
    bosk_tree tree;
    require(forest,
            bosk_spawn(forest, load_pattern(forest, "{keys:{said:{}}} Nap", 0), NULL, &tree));
    const bosk_key key = bosk_key_named(forest, trial->detail);
    const bosk_value values[] = {bosk_string(texts[0]), bosk_string(texts[1])};
    const char *got = texts[2];
    double start = seconds_now();
    for (uint32_t i = 0; i < writes; i++) {
        if (is_baseline)
            plain_copy(texts[2], texts[i % 2]);
        else
            bosk_set(forest, tree, key, &values[i % 2]);
    }
    double time = nanoseconds_since(start) / writes;
    if (!is_baseline)
        require(forest, bosk_get_string(forest, tree, key, &got));
    bool is_right = strcmp(got, texts[0]) == 0;
    bosk_forest_destroy(forest);
    for (int i = 0; i < 3; i++)
        free(texts[i]);
    return is_right ? time : WRONG;
}

/* In the pattern, a ~part~ is a byte of a string. */
static double time_tree(const struct trial *trial, uint32_t length, bool is_baseline) {
    (void)is_baseline;
    bosk_forest *forest = open_stage(NULL);
    spawn_many(forest, load_pattern(forest, trial->detail, length), 100);
    time_frames(forest, 2);
    double time = time_frames(forest, BYTES / 1000 / (length + 128)) / 100;
    bosk_forest_destroy(forest);
    return time;
}

#define TWO_KEYS "{keys:{a:{default:'~x~a'}, b:{default:'~x~b'}}} "

bool bench_strings(void) {
    static const struct trial trials[] = {
        {"set", "write", {16, 4096}, time_writes, "said", "strcpy", "xx"},
        {"set, not ASCII", "write", {16, 4096}, time_writes, "said", "strcpy", "\xc3\xa9"},
        {"set, on the forest's board",
         "write",
         {16, 4096},
         time_writes,
         "forest.news",
         "strcpy",
         "xx"},
        {"compare in a condition",
         "turn",
         {16, 4096},
         time_tree,
         TWO_KEYS "condition{if:'a == b'}"},
        {"swap in a script",
         "turn",
         {16, 4096},
         time_tree,
         TWO_KEYS "script{code:'c := a; a = b; b = c'}"},
        {"join in a script", "turn", {16, 4096}, time_tree, TWO_KEYS "script{code:'c := a .. b'}"},
        {"send as a signal",
         "turn",
         {16, 4096},
         time_tree,
         TWO_KEYS
         "sequence(send_signal{signal:'s', value:{key:'a'}} wait_signal{signal:'s', into:'b'})"},
    };
    return PRINT_TRIALS("strings, by bytes", trials);
}
