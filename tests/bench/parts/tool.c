/* The commands of the tool, each as a whole process, with its output thrown away. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

static char folder[] = "/tmp/bosk-bench-XXXXXX";

/* Runs a shell command, in which $BOSK is the tool, in the folder. */
static double time_command(const char *command) {
    char line[512];
    snprintf(line, sizeof line, "cd %s && exec %s >/dev/null 2>&1", folder, command);
    double start = seconds_now();
    return system(line) == 0 ? nanoseconds_since(start) : WRONG;
}

static const char *write_file(const char *name, const char *text) {
    static char path[sizeof folder + 32];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *out = fopen(path, "w");
    if (!out || fputs(text, out) < 0 || fclose(out) != 0)
        abort();
    return path;
}

static const char *write_tree(uint32_t nodes) {
    char *text = expand_pattern(
        "selector(~sequence#step$(Coin wait{seconds:0.1} condition{if:'hp > $'} Work) ~)",
        nodes / 5);
    const char *path = write_file("tree.json", text);
    free(text);
    return path;
}

static double time_on_nodes(const struct trial *trial, uint32_t nodes, bool is_baseline) {
    const char *path = write_tree(nodes);
    if (!is_baseline)
        return time_command(trial->detail) / nodes;
    bosk_forest *forest = open_stage(NULL);
    bosk_blueprint blueprint;
    double start = seconds_now();
    require(forest, bosk_load_file(forest, path, NULL, &blueprint));
    double time = nanoseconds_since(start) / nodes;
    bosk_forest_destroy(forest);
    return time;
}

static double time_on_frames(const struct trial *trial, uint32_t frames, bool is_baseline) {
    (void)is_baseline;
    char scenario[128];
    write_tree(100);
    snprintf(
        scenario, sizeof scenario,
        "{\"file\":\"tree.json\",\"frames\":%u,\"expect\":[{\"frame\":%u,\"state\":\"playing\"}]}",
        frames, frames);
    write_file("scenario.json", scenario);
    return time_command(trial->detail) / frames;
}

static double time_starts(const struct trial *trial, uint32_t count, bool is_baseline) {
    double time = 0;
    for (uint32_t i = 0; i < count && time >= 0; i++) {
        double one = time_command(is_baseline ? trial->baseline_detail : trial->detail);
        time = one > 0 ? time + one : WRONG;
    }
    return time / count;
}

#define BOSK "\"$BOSK\" "
#define RUN BOSK "run tree.json --scenario scenario.json"

bool bench_tool(void) {
    static const char load[] = "bosk_load_file()";
    static const struct trial trials[] = {
        {"bosk check", "node", {1000, 100000}, time_on_nodes, BOSK "check tree.json", load},
        {"bosk convert", "node", {1000, 100000}, time_on_nodes, BOSK "convert tree.json", load},
        {"bosk show", "node", {1000, 100000}, time_on_nodes, BOSK "show tree.json", load},
        {"bosk show --format graphviz",
         "node",
         {1000, 100000},
         time_on_nodes,
         BOSK "show tree.json --format graphviz",
         load},
        {"bosk run, 10 frames", "node", {1000, 100000}, time_on_nodes, BOSK "run tree.json", load},
        {"bosk run", "frame", {1000, 20000}, time_on_frames, RUN},
        {"bosk run --json", "frame", {1000, 20000}, time_on_frames, RUN " --json"},
        {"bosk test", "frame", {1000, 20000}, time_on_frames, BOSK "test scenario.json"},
        {"bosk nodes", "call", {1, 10}, time_starts, BOSK "nodes", "bosk --help", BOSK "--help"},
        {"bosk schema", "call", {1, 10}, time_starts, BOSK "schema", "bosk --help", BOSK "--help"},
    };
    if (!mkdtemp(folder) || setenv("BOSK", TOOL, 1) != 0)
        return false;
    bool sound = PRINT_TRIALS("the tool", trials);
    time_command("rm tree.json scenario.json");
    return remove(folder) == 0 && sound;
}
