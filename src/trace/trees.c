/* Which trees are traced, and the lines that let a reader pick one up at any point of its run. */
#include "log/log.h"
#include "schedule/lookup.h"
#include "trace/tracer.h"
#include "tree/extras.h"

struct traced_blueprint *bosk_need_traced_blueprint(struct tracer *tracer,
                                                    const struct blueprint *blueprint) {
    struct traced_blueprint *traced_blueprint =
        bosk_map_find(&tracer->blueprints, blueprint->handle);
    if (traced_blueprint)
        return traced_blueprint;
    traced_blueprint = bosk_allocate(&tracer->environment,
                                     sizeof *traced_blueprint +
                                         blueprint->node_count * sizeof *traced_blueprint->nodes);
    if (!traced_blueprint || !bosk_map_put(&tracer->environment, &tracer->blueprints,
                                           blueprint->handle, traced_blueprint)) {
        bosk_release(&tracer->environment, traced_blueprint);
        return NULL;
    }
    traced_blueprint->handle = blueprint->handle;
    traced_blueprint->number = tracer->last_blueprint ? tracer->last_blueprint->number + 1 : 1;
    traced_blueprint->node_count = blueprint->node_count;
    *(tracer->last_blueprint ? &tracer->last_blueprint->next : &tracer->first_blueprint) =
        traced_blueprint;
    return tracer->last_blueprint = traced_blueprint;
}

static void add_nodes(struct tracer *tracer, const struct blueprint *blueprint) {
    struct lines *lines = &tracer->lines;
    bosk_line_open(lines, "nodes", '[');
    for (uint32_t i = 0; i < blueprint->node_count; i++) {
        const struct node *node = &blueprint->nodes[i];
        bosk_line_open(lines, NULL, '{');
        bosk_line_text(lines, "type", spell_type(tracer, &node->type->def));
        bosk_line_text(lines, "name", node->facts->name);
        bosk_line_text(lines, "id", node->facts->id);
        if (node->parent)
            bosk_line_count(lines, "parent", node->parent->index);
        bosk_line_close(lines, '}');
    }
    bosk_line_close(lines, ']');
}

static void add_overrides(struct lines *lines, const struct blueprint *blueprint) {
    bosk_line_open(lines, "overrides", '[');
    for (uint32_t i = 0; i < blueprint->override_count; i++) {
        if (is_reserved_slot(blueprint->overrides[i].slot))
            continue;
        bosk_line_open(lines, NULL, '{');
        bosk_line_text(lines, "slot", blueprint->overrides[i].slot);
        bosk_line_joined(lines, "tree", "",
                         blueprint->overrides[i].replacement->nodes[0].facts->name);
        bosk_line_close(lines, '}');
    }
    bosk_line_close(lines, ']');
}

static void write_blueprint(struct tracer *tracer, struct traced_blueprint *traced_blueprint,
                            const struct blueprint *blueprint) {
    struct lines *lines = &tracer->lines;
    if (traced_blueprint->written_in == tracer->section)
        return;
    bosk_line_begin(lines, 0, "blueprint");
    bosk_line_count(lines, "blueprint", traced_blueprint->number);
    bosk_line_joined(lines, "name", "", blueprint->nodes[0].facts->name);
    add_nodes(tracer, blueprint);
    if (blueprint->override_count > 0)
        add_overrides(lines, blueprint);
    bosk_send_line(tracer);
    if (!lines->lost)
        traced_blueprint->written_in = tracer->section;
}

/* Lists the nodes whose activity is in a range. */
static void add_activity(struct lines *lines, const char *name, const struct traced_tree *traced,
                         uint8_t least, uint8_t most) {
    bosk_line_open(lines, name, '[');
    for (uint32_t i = 0; i < traced->traced_blueprint->node_count; i++)
        if (traced->nodes[i].activity >= least && traced->nodes[i].activity <= most)
            bosk_line_count(lines, NULL, i);
    bosk_line_close(lines, ']');
}

const char *bosk_spell_state(uint32_t state) {
    static const char *const states[] = {[BOSK_STOPPED] = "stopped",
                                         [BOSK_PLAYING] = "playing",
                                         [BOSK_PAUSED] = "paused",
                                         [BOSK_FINISHED] = "finished"};
    return states[state];
}

void bosk_write_tree_state(struct tracer *tracer, struct traced_tree *traced, const char *why) {
    const struct tree *tree = tree_of(tracer, traced);
    if (!is_writing(tracer))
        return;
    write_blueprint(tracer, traced->traced_blueprint, tree->blueprint);
    traced->board = board_of(tree);
    const uint32_t board = bosk_write_board_state(tracer, traced->board);
    struct lines *lines = bosk_begin_event(tracer, tree, "tree", NULL);
    if (!lines)
        return;
    bosk_line_joined(lines, "name", "", name_of_tree(tree));
    bosk_line_count(lines, "index", tree->index);
    bosk_line_count(lines, "blueprint", traced->traced_blueprint->number);
    if (traced->board)
        bosk_line_count(lines, "board", board);
    bosk_line_text(lines, "why", why);
    bosk_line_text(lines, "state", bosk_spell_state(tree->state));
    bosk_line_count(lines, "loop", loop_count_of(tree));
    add_activity(lines, "open", traced, BOSK_OPEN, BOSK_ASLEEP);
    add_activity(lines, "suspended", traced, BOSK_SUSPENDED, BOSK_SUSPENDED);
    add_activity(lines, "asleep", traced, BOSK_ASLEEP, BOSK_ASLEEP);
    bosk_send_line(tracer);
    bosk_write_initial_keys(tracer, traced);
}

bool bosk_read_traced_nodes(struct tracer *tracer, struct traced_tree *traced) {
    const struct blueprint *blueprint = tree_of(tracer, traced)->blueprint;
    struct traced_blueprint *traced_blueprint = bosk_need_traced_blueprint(tracer, blueprint);
    struct traced_node *nodes =
        traced_blueprint
            ? bosk_allocate(&tracer->environment, traced_blueprint->node_count * sizeof *nodes)
            : NULL;
    if (!nodes)
        return false;
    for (uint32_t i = 0; i < traced_blueprint->node_count; i++) {
        bosk_node_state state;
        bosk_inspect_node(tracer->forest, traced->handle, i, &state);
        nodes[i].activity = (uint8_t)state.activity;
        nodes[i].breaks = traced_blueprint->nodes[i].breaks;
    }
    traced->traced_blueprint = traced_blueprint;
    traced->nodes = nodes;
    traced->blueprint = blueprint;
    traced->held.step = NULL;
    bosk_inherit_breakpoints(tracer, traced);
    return true;
}

void bosk_mark_traced(struct traced_tree *traced, struct tree *tree) {
    traced->opens_execution = traced->nodes[0].activity == BOSK_IDLE || tree->state == BOSK_PAUSED;
    tree->alerts |= ALERT_TRACED;
}

static bool add_traced_tree(struct tracer *tracer, struct tree *tree) {
    if (is_traced(tree))
        return true;
    struct traced_tree *traced = bosk_allocate(&tracer->environment, sizeof *traced);
    if (traced)
        traced->handle = handle_of(tracer->forest->trees, tree);
    if (!traced || !RESERVE(&tracer->environment, tracer->entries, tree->index + 1) ||
        !bosk_read_traced_nodes(tracer, traced)) {
        bosk_release(&tracer->environment, traced);
        return false;
    }
    traced->number = ++tracer->tree_count;
    traced->previous = tracer->last;
    *(tracer->last ? &tracer->last->next : &tracer->first) = traced;
    while (tracer->entries.count <= tree->index)
        tracer->entries.items[tracer->entries.count++].traced = NULL;
    tracer->entries.items[tree->index].traced = tracer->last = traced;
    bosk_mark_traced(traced, tree);
    bosk_write_tree_state(tracer, traced, "start");
    return true;
}

void bosk_free_traced_tree(struct tracer *tracer, struct traced_tree *traced) {
    struct tree *tree = tree_with(tracer->forest->trees, traced->handle);
    if (tree)
        tree->alerts &= (uint8_t)~ALERT_TRACED;
    tracer->entries.items[(uint32_t)traced->handle].traced = NULL;
    *(traced->previous ? &traced->previous->next : &tracer->first) = traced->next;
    *(traced->next ? &traced->next->previous : &tracer->last) = traced->previous;
    bosk_free_key_copies(tracer, &traced->keys);
    bosk_release(&tracer->environment, traced->nodes);
    bosk_release(&tracer->environment, traced);
}

void bosk_end_tree_trace(struct tracer *tracer, struct traced_tree *traced) {
    /* The tree itself may be gone, so bosk_begin_event() cannot be used. */
    if (is_writing(tracer)) {
        bosk_line_begin(&tracer->lines, tracer->frame, "untrace");
        bosk_line_count(&tracer->lines, "tree", traced->number);
        bosk_send_line(tracer);
    }
    bosk_free_traced_tree(tracer, traced);
}

/* The loss is not reported as a node's fault, which would keep that node's own from being told. */
void bosk_report_loss(struct tracer *tracer, const struct tree *tree) {
    struct text text = {0};
    bosk_append(&text, "tree %u %s is not traced: out of memory", tree->index,
                QUOTE(name_of_tree(tree)));
    bosk_add_message(tracer->forest,
                     &(bosk_message){text.bytes, handle_of(tracer->forest->trees, tree), 0, 1});
}

void bosk_trace_if_chosen(struct tracer *tracer, struct tree *tree) {
    bool is_exception = bosk_map_find(&tracer->exceptions, handle_of(tracer->forest->trees, tree));
    if (tracer->traces_all != is_exception && !add_traced_tree(tracer, tree))
        bosk_report_loss(tracer, tree);
}

/* A choice outlasts its tree, which a rollback can bring back. Returns false without memory. */
static bool note_choice(struct tracer *tracer, struct trace_choice choice) {
    if (choice.tree != BOSK_ALL_TREES)
        return bosk_map_put(&tracer->environment, &tracer->exceptions, choice.tree,
                            choice.is_traced != tracer->traces_all ? tracer : NULL);
    tracer->traces_all = choice.is_traced;
    bosk_map_free(&tracer->environment, &tracer->exceptions);
    return true;
}

/* Returns false if memory ran out for some tree. */
static bool apply_choice(struct tracer *tracer, struct trace_choice choice) {
    const bosk_forest *forest = tracer->forest;
    bool has_memory = true;
    for (bosk_tree handle = first_among(forest, choice.tree); handle;
         handle = next_among(forest, choice.tree, handle)) {
        struct tree *tree = tree_with(forest->trees, handle);
        if (tree && choice.is_traced && !add_traced_tree(tracer, tree)) {
            has_memory = false;
            if (forest->busy)
                bosk_report_loss(tracer, tree);
        } else if (tree && !choice.is_traced && is_traced(tree)) {
            bosk_trace_keys(tracer, tree, NULL);
            bosk_end_tree_trace(tracer, traced_tree_of(tracer, tree));
        }
    }
    return has_memory;
}

void bosk_apply_queued_choices(struct tracer *tracer) {
    for (uint32_t i = 0; i < tracer->queued_choices.count; i++)
        apply_choice(tracer, tracer->queued_choices.items[i]);
    tracer->queued_choices.count = 0;
}

static bosk_status choose(bosk_forest *forest, struct trace_choice choice) {
    struct tracer *tracer = forest->tracer;
    bosk_status status = bosk_check_tracing(forest);
    if (status != BOSK_OK)
        return status;
    if (choice.tree != BOSK_ALL_TREES && !bosk_find_tree(forest, choice.tree))
        return BOSK_STALE;
    if (!RESERVE(&tracer->environment, tracer->queued_choices, tracer->queued_choices.count + 1) ||
        !note_choice(tracer, choice) || (!forest->busy && !apply_choice(tracer, choice)))
        return bosk_run_out_of_memory(&forest->environment);
    if (forest->busy)
        tracer->queued_choices.items[tracer->queued_choices.count++] = choice;
    return BOSK_OK;
}

bosk_status bosk_trace(bosk_forest *forest, bosk_tree tree) {
    return choose(forest, (struct trace_choice){tree, true});
}

bosk_status bosk_untrace(bosk_forest *forest, bosk_tree tree) {
    return choose(forest, (struct trace_choice){tree, false});
}
