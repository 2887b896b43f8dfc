/* Which trees are traced, and the lines that let a reader pick one up at any point of its run. */
#include "log/log.h"
#include "schedule/lookup.h"
#include "trace/tracer.h"
#include "tree/extras.h"

struct shape *bosk_need_shape(struct tracer *tracer, const struct blueprint *blueprint) {
    struct shape *shape = bosk_map_find(&tracer->shapes, blueprint->handle);
    if (shape)
        return shape;
    shape = bosk_allocate(&tracer->environment,
                          sizeof *shape + blueprint->node_count * sizeof *shape->nodes);
    if (!shape || !bosk_map_put(&tracer->environment, &tracer->shapes, blueprint->handle, shape)) {
        bosk_release(&tracer->environment, shape);
        return NULL;
    }
    shape->handle = blueprint->handle;
    shape->number = tracer->last_shape ? tracer->last_shape->number + 1 : 1;
    shape->node_count = blueprint->node_count;
    *(tracer->last_shape ? &tracer->last_shape->next : &tracer->first_shape) = shape;
    return tracer->last_shape = shape;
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
        bosk_line_open(lines, NULL, '{');
        bosk_line_text(lines, "slot", blueprint->overrides[i].slot);
        bosk_line_joined(lines, "tree", "",
                         blueprint->overrides[i].replacement->nodes[0].facts->name);
        bosk_line_close(lines, '}');
    }
    bosk_line_close(lines, ']');
}

static void state_blueprint(struct tracer *tracer, struct shape *shape,
                            const struct blueprint *blueprint) {
    struct lines *lines = &tracer->lines;
    if (shape->stated_in == tracer->epoch)
        return;
    bosk_line_begin(lines, 0, "blueprint");
    bosk_line_count(lines, "blueprint", shape->number);
    bosk_line_joined(lines, "name", "", blueprint->nodes[0].facts->name);
    add_nodes(tracer, blueprint);
    if (blueprint->override_count > 0)
        add_overrides(lines, blueprint);
    bosk_send_line(tracer);
    if (!lines->lost)
        shape->stated_in = tracer->epoch;
}

/* Lists the nodes whose activity is in a range. */
static void add_activity(struct lines *lines, const char *name, const struct subject *subject,
                         uint8_t least, uint8_t most) {
    bosk_line_open(lines, name, '[');
    for (uint32_t i = 0; i < subject->shape->node_count; i++)
        if (subject->nodes[i].activity >= least && subject->nodes[i].activity <= most)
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

void bosk_state_tree(struct tracer *tracer, struct subject *subject, const char *why) {
    const struct tree *tree = tree_of(tracer, subject);
    if (!is_writing(tracer))
        return;
    state_blueprint(tracer, subject->shape, tree->blueprint);
    subject->board = board_of(tree);
    const uint32_t board = bosk_state_board(tracer, subject->board);
    struct lines *lines = bosk_begin_event(tracer, tree, "tree", NULL);
    if (!lines)
        return;
    bosk_line_joined(lines, "name", "", name_of_tree(tree));
    bosk_line_count(lines, "index", tree->index);
    bosk_line_count(lines, "blueprint", subject->shape->number);
    if (subject->board)
        bosk_line_count(lines, "board", board);
    bosk_line_text(lines, "why", why);
    bosk_line_text(lines, "state", bosk_spell_state(tree->state));
    bosk_line_count(lines, "loop", loop_count_of(tree));
    add_activity(lines, "open", subject, BOSK_OPEN, BOSK_ASLEEP);
    add_activity(lines, "suspended", subject, BOSK_SUSPENDED, BOSK_SUSPENDED);
    add_activity(lines, "asleep", subject, BOSK_ASLEEP, BOSK_ASLEEP);
    bosk_send_line(tracer);
    bosk_state_keys(tracer, subject);
}

bool bosk_survey(struct tracer *tracer, struct subject *subject) {
    const struct blueprint *blueprint = tree_of(tracer, subject)->blueprint;
    struct shape *shape = bosk_need_shape(tracer, blueprint);
    struct traced_node *nodes =
        shape ? bosk_allocate(&tracer->environment, shape->node_count * sizeof *nodes) : NULL;
    if (!nodes)
        return false;
    for (uint32_t i = 0; i < shape->node_count; i++) {
        bosk_node_state state;
        bosk_inspect_node(tracer->forest, subject->handle, i, &state);
        nodes[i].activity = (uint8_t)state.activity;
        nodes[i].breaks = shape->nodes[i].breaks;
    }
    subject->shape = shape;
    subject->nodes = nodes;
    subject->blueprint = blueprint;
    subject->held.step = NULL;
    bosk_inherit_breakpoints(tracer, subject);
    return true;
}

void bosk_attach_subject(struct subject *subject, struct tree *tree) {
    subject->opens_execution =
        subject->nodes[0].activity == BOSK_IDLE || tree->state == BOSK_PAUSED;
    tree->alerts |= ALERT_TRACED;
}

static bool add_subject(struct tracer *tracer, struct tree *tree) {
    if (is_traced(tree))
        return true;
    struct subject *subject = bosk_allocate(&tracer->environment, sizeof *subject);
    if (subject)
        subject->handle = handle_of(tracer->forest->trees, tree);
    if (!subject || !RESERVE(&tracer->environment, tracer->entries, tree->index + 1) ||
        !bosk_survey(tracer, subject)) {
        bosk_release(&tracer->environment, subject);
        return false;
    }
    subject->number = ++tracer->tree_count;
    subject->previous = tracer->last;
    *(tracer->last ? &tracer->last->next : &tracer->first) = subject;
    while (tracer->entries.count <= tree->index)
        tracer->entries.items[tracer->entries.count++].subject = NULL;
    tracer->entries.items[tree->index].subject = tracer->last = subject;
    bosk_attach_subject(subject, tree);
    bosk_state_tree(tracer, subject, "start");
    return true;
}

void bosk_drop_subject(struct tracer *tracer, struct subject *subject) {
    struct tree *tree = tree_with(tracer->forest->trees, subject->handle);
    if (tree)
        tree->alerts &= (uint8_t)~ALERT_TRACED;
    tracer->entries.items[(uint32_t)subject->handle].subject = NULL;
    *(subject->previous ? &subject->previous->next : &tracer->first) = subject->next;
    *(subject->next ? &subject->next->previous : &tracer->last) = subject->previous;
    bosk_free_shadow(tracer, &subject->keys);
    bosk_release(&tracer->environment, subject->nodes);
    bosk_release(&tracer->environment, subject);
}

void bosk_dismiss_subject(struct tracer *tracer, struct subject *subject) {
    if (is_writing(tracer)) { /* Its tree may be gone. */
        bosk_line_begin(&tracer->lines, tracer->frame, "untrace");
        bosk_line_count(&tracer->lines, "tree", subject->number);
        bosk_send_line(tracer);
    }
    bosk_drop_subject(tracer, subject);
}

/* Not as a node's fault, which would keep that node's own from being told. */
void bosk_report_loss(struct tracer *tracer, const struct tree *tree) {
    struct text text = {0};
    bosk_append(&text, "tree %u %s is not traced: out of memory", tree->index,
                QUOTE(name_of_tree(tree)));
    bosk_add_message(tracer->forest,
                     &(bosk_message){text.bytes, handle_of(tracer->forest->trees, tree), 0, 1});
}

void bosk_enrol(struct tracer *tracer, struct tree *tree) {
    bool is_exception = bosk_map_find(&tracer->exceptions, handle_of(tracer->forest->trees, tree));
    if (tracer->traces_all != is_exception && !add_subject(tracer, tree))
        bosk_report_loss(tracer, tree);
}

/* A choice outlasts its tree, which a rollback can bring back. Returns false without memory. */
static bool note_choice(struct tracer *tracer, struct wish wish) {
    if (wish.tree != BOSK_ALL_TREES)
        return bosk_map_put(&tracer->environment, &tracer->exceptions, wish.tree,
                            wish.traced != tracer->traces_all ? tracer : NULL);
    tracer->traces_all = wish.traced;
    bosk_map_free(&tracer->environment, &tracer->exceptions);
    return true;
}

/* Returns false if memory ran out for some tree. */
static bool grant(struct tracer *tracer, struct wish wish) {
    const bosk_forest *forest = tracer->forest;
    bool granted = true;
    for (bosk_tree handle = first_among(forest, wish.tree); handle;
         handle = next_among(forest, wish.tree, handle)) {
        struct tree *tree = tree_with(forest->trees, handle);
        if (tree && wish.traced && !add_subject(tracer, tree)) {
            granted = false;
            if (forest->busy)
                bosk_report_loss(tracer, tree);
        } else if (tree && !wish.traced && is_traced(tree)) {
            bosk_trace_keys(tracer, tree, NULL);
            bosk_dismiss_subject(tracer, subject_of(tracer, tree));
        }
    }
    return granted;
}

void bosk_grant_wishes(struct tracer *tracer) {
    for (uint32_t i = 0; i < tracer->wishes.count; i++)
        grant(tracer, tracer->wishes.items[i]);
    tracer->wishes.count = 0;
}

static bosk_status choose(bosk_forest *forest, struct wish wish) {
    struct tracer *tracer = forest->tracer;
    bosk_status status = bosk_check_tracing(forest);
    if (status != BOSK_OK)
        return status;
    if (wish.tree != BOSK_ALL_TREES && !bosk_find_tree(forest, wish.tree))
        return BOSK_STALE;
    if (!RESERVE(&tracer->environment, tracer->wishes, tracer->wishes.count + 1) ||
        !note_choice(tracer, wish) || (!forest->busy && !grant(tracer, wish)))
        return bosk_run_out_of_memory(&forest->environment);
    if (forest->busy)
        tracer->wishes.items[tracer->wishes.count++] = wish;
    return BOSK_OK;
}

bosk_status bosk_trace(bosk_forest *forest, bosk_tree tree) {
    return choose(forest, (struct wish){tree, true});
}

bosk_status bosk_untrace(bosk_forest *forest, bosk_tree tree) {
    return choose(forest, (struct wish){tree, false});
}
