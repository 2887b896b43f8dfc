/* One tree in each of the four formats: how long it takes to load, and whether it runs as fast. */
#include "game.h"

#include <stdio.h>

enum format {
    NATIVE,
    BEHAVIOR3,
    BTCPP,
    TGSTATION,
    FORMAT_COUNT
};

static const char *const NAMES[FORMAT_COUNT] = {"Bosk", "Behavior3", "BT.CPP", "/tg/station"};

#define TG_LEAF "/datum/bt_node/ai_behavior/"

enum {
    BRANCHING = 4
};

/* Nodes are numbered level by level from 0, and the levels are selectors and sequences in turn. */
struct shape {
    FILE *out;
    enum format format;
    uint32_t size;
};

static uint32_t first_child(uint32_t node) {
    return node * BRANCHING + 1;
}

static const char *type_of(const struct shape *shape, uint32_t node) {
    static const char *const types[FORMAT_COUNT][2] = {{"selector", "sequence"},
                                                       {"MemPriority", "MemSequence"},
                                                       {"Fallback", "Sequence"},
                                                       {"selector", "sequence"}};
    uint32_t depth = 0;
    for (uint32_t above = node; above > 0; above = (above - 1) / BRANCHING)
        depth++;
    if (first_child(node) < shape->size)
        return types[shape->format][depth % 2];
    return node % BRANCHING == 0 ? "Act" : "Test";
}

static void write_nested(const struct shape *shape, uint32_t node) {
    const char *type = type_of(shape, node);
    bool is_xml = shape->format == BTCPP;
    if (first_child(node) >= shape->size) {
        fprintf(shape->out,
                is_xml                    ? "<%s number=\"%u\"/>\n"
                : shape->format == NATIVE ? "{\"type\":\"%s\",\"params\":{\"number\":%u}}\n"
                                          : "{\"type\":\"leaf\",\"behavior\":\"" TG_LEAF
                                            "%s\",\"vars\":{\"number\":%u}}\n",
                type, node % 31);
        return;
    }
    fprintf(shape->out, is_xml ? "<%s>\n" : "{\"type\":\"%s\",\"children\":[\n", type);
    for (uint32_t child = first_child(node); child < first_child(node + 1) && child < shape->size;
         child++) {
        fputs(is_xml || child == first_child(node) ? "" : ",", shape->out);
        write_nested(shape, child);
    }
    fprintf(shape->out, is_xml ? "</%s>\n" : "]}\n", type);
}

static void write_table(const struct shape *shape) {
    for (uint32_t node = 0; node < shape->size; node++) {
        fprintf(shape->out, "%s\"%u\":{\"name\":\"%s\",\"children\":[", node ? "," : "", node,
                type_of(shape, node));
        for (uint32_t child = first_child(node);
             child < first_child(node + 1) && child < shape->size; child++)
            fprintf(shape->out, "%s\"%u\"", child == first_child(node) ? "" : ",", child);
        fprintf(shape->out,
                first_child(node) < shape->size ? "]}\n" : "],\"properties\":{\"number\":%u}}\n",
                node % 31);
    }
}

/* For the caller to free. */
static char *write_file(enum format format, uint32_t size) {
    static const char *const frames[FORMAT_COUNT][2] = {
        {"{\"bosk\":1,\"trees\":{\"t\":{\"root\":", "}}}"},
        {"{\"root\":\"0\",\"nodes\":{", "}}"},
        {"<root BTCPP_format=\"4\"><BehaviorTree ID=\"t\">", "</BehaviorTree></root>"},
        {"", ""}};
    char *text = NULL;
    size_t length = 0;
    const struct shape shape = {open_memstream(&text, &length), format, size};
    if (!shape.out)
        abort();
    fputs(frames[format][0], shape.out);
    if (format == BEHAVIOR3)
        write_table(&shape);
    else
        write_nested(&shape, 0);
    fputs(frames[format][1], shape.out);
    fclose(shape.out);
    return text;
}

static bosk_answer test(bosk_context *context) {
    return agent_test(context->user, (uint32_t)context->params[0].integer);
}

static bosk_answer act(bosk_context *context) {
    return agent_act(context->user, (uint32_t)context->params[0].integer, false);
}

struct timing {
    double load, frames; /* In seconds. */
    uint32_t checksum;
};

static struct timing time_file(const char *text, struct job job) {
    static const bosk_param_def number = {.name = "number", .type = BOSK_INTEGER};
    static const char *const names[][2] = {{"Test", "Act"}, {TG_LEAF "Test", TG_LEAF "Act"}};
    bosk_forest *forest = bosk_forest_create(NULL);
    for (size_t i = 0; i < 2; i++) {
        require(forest, bosk_register(forest, &(bosk_type_def){names[i][0], NULL, &number, 1,
                                                               BOSK_CONDITION, .on_test = test}));
        require(forest, bosk_register(forest, &(bosk_type_def){names[i][1], NULL, &number, 1,
                                                               BOSK_ACTION, .on_step = act}));
    }
    struct agent *agents = make_agents(job.agents);
    bosk_blueprint blueprint;
    double start = seconds_now();
    require(forest, bosk_load(forest, text, (uint32_t)strlen(text), NULL, &blueprint));
    double loaded = seconds_now();
    for (uint32_t i = 0; i < job.agents; i++)
        require(forest, bosk_spawn(forest, blueprint, &(bosk_tree_def){.user = &agents[i]}, NULL));
    double spawned = seconds_now();
    for (uint32_t frame = 0; frame < job.frames; frame++)
        require(forest, bosk_update(forest, 1.0 / FRAMES_PER_SECOND));
    const struct timing timing = {loaded - start, seconds_now() - spawned,
                                  dismiss_agents(agents, job.agents)};
    bosk_forest_destroy(forest);
    return timing;
}

static void time_loading(enum format format) {
    static const uint32_t sizes[] = {1000, 10000, 100000, BOSK_MAX_NODES - 1};
    printf("%-12s", NAMES[format]);
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        char *text = write_file(format, sizes[i]);
        double samples[ROUNDS];
        for (int round = 0; round < ROUNDS; round++)
            samples[round] = time_file(text, (struct job){.agents = 1}).load * 1e9 / sizes[i];
        printf(" %9.0f", median(samples, ROUNDS));
        free(text);
    }
}

static bool compare_running(enum format format) {
    const struct job job = {.agents = 10000, .frames = 100};
    char *texts[] = {write_file(NATIVE, 85), write_file(format, 85)};
    double ratios[ROUNDS];
    bool sound = true;
    for (int round = 0; round < ROUNDS; round++) {
        const struct timing native = time_file(texts[0], job);
        const struct timing imported = time_file(texts[1], job);
        ratios[round] = imported.frames / native.frames;
        sound &= imported.checksum == native.checksum && native.checksum != 0;
    }
    printf(" %9.2f%s\n", median(ratios, ROUNDS), sound ? "" : "  WRONG");
    free(texts[0]);
    free(texts[1]);
    return sound;
}

bool bench_formats(void) {
    bool sound = true;
    printf("\nNanoseconds a node to load a tree of each size; and the time to run one of 85 nodes "
           "over\n"
           "that of the same tree in Bosk's format. The median of %d rounds.\n\n"
           "format            1,000    10,000   100,000   249,999   running\n",
           ROUNDS);
    for (enum format format = NATIVE; format < FORMAT_COUNT; format++) {
        time_loading(format);
        sound &= compare_running(format);
    }
    return sound;
}
