/* Catches a guard as it starts to flee, and prints the trace of the frames that led there. */
#include <bosk/bosk.h>

#include <stdio.h>

static const char FILE_TEXT[] =
    "{\"bosk\": 1, \"trees\": {\"guard\": {\"root\": {\"type\": \"selector\", \"children\": ["
    "  {\"type\": \"guard\", \"params\": {\"if\": \"hurt\", \"abort\": \"lower\"},"
    "   \"child\": {\"type\": \"Flee\"}},"
    "  {\"type\": \"Patrol\"}]}}}}";

enum {
    FLEE = 4, /* Nodes are numbered depth first, and a guard's test is one of them. */
    PATROL
};

static bosk_answer keep_going(bosk_context *context) {
    (void)context;
    return BOSK_REPEAT;
}

int main(void) {
    bosk_forest *forest = bosk_forest_create(NULL);
    bosk_blueprint blueprint;
    bosk_tree tree;
    bosk_register_action(forest, "Flee", keep_going);
    bosk_register_action(forest, "Patrol", keep_going);
    bosk_load(forest, FILE_TEXT, sizeof FILE_TEXT - 1, NULL, &blueprint);
    bosk_spawn(forest, blueprint, NULL, &tree);

    bosk_start_tracing(forest, &(bosk_trace_def){.ring_frames = 2, .clock = bosk_system_clock});
    bosk_trace(forest, tree);
    bosk_set_breakpoint(forest, tree, FLEE, BOSK_BREAK_START);

    bosk_hit hit;
    for (int frame = 1; !bosk_next_hit(forest, &hit); frame++) {
        bosk_set_boolean(forest, tree, bosk_key_named(forest, "hurt"), frame == 100);
        bosk_update(forest, 0.125);
    }

    const char *text;
    uint32_t length;
    bosk_node_profile profile;
    bosk_read_trace(forest, &text, &length);
    bosk_get_profile(forest, blueprint, PATROL, &profile);
    fputs(text, stdout);
    fprintf(stderr, "Paused at node %u, after %d calls of Patrol.\n", hit.node, (int)profile.calls);
    bosk_forest_destroy(forest);
    return 0;
}
