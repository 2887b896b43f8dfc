/* Gives out the sums that events.c and flow.c keep for each node. */
#include "bosk/blueprint.h"
#include "catalog/catalog.h"
#include "trace/tracer.h"

bosk_status bosk_get_profile(bosk_forest *forest, bosk_blueprint blueprint, uint32_t node,
                             bosk_node_profile *profile) {
    *profile = (bosk_node_profile){0};
    bosk_node_info info;
    bosk_status status =
        forest->tracer ? bosk_get_node(forest, blueprint, node, &info) : bosk_check_tracing(forest);
    if (status != BOSK_OK)
        return status;
    const struct traced_blueprint *traced_blueprint = bosk_map_find(
        &forest->tracer->blueprints, bosk_find_in_use(forest, blueprint)->blueprint->handle);
    if (traced_blueprint)
        *profile = traced_blueprint->nodes[node].profile;
    return BOSK_OK;
}

void bosk_write_profile(const struct tracer *tracer, struct lines *lines,
                        const struct traced_blueprint *traced_blueprint) {
    bosk_line_begin(lines, 0, "profile");
    bosk_line_count(lines, "blueprint", traced_blueprint->number);
    bosk_line_open(lines, "runs", '[');
    for (uint32_t i = 0; i < traced_blueprint->node_count; i++)
        bosk_line_count(lines, NULL, traced_blueprint->nodes[i].profile.runs);
    bosk_line_close(lines, ']');
    bosk_line_open(lines, "calls", '[');
    for (uint32_t i = 0; i < traced_blueprint->node_count; i++)
        bosk_line_count(lines, NULL, traced_blueprint->nodes[i].profile.calls);
    bosk_line_close(lines, ']');
    if (!tracer->def.clock)
        return;
    bosk_line_open(lines, "seconds", '[');
    for (uint32_t i = 0; i < traced_blueprint->node_count; i++)
        bosk_line_seconds(lines, NULL, traced_blueprint->nodes[i].profile.time);
    bosk_line_close(lines, ']');
}
