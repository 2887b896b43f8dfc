/* Which trees are traced, and the lines that let a reader pick one up at any point of its run. */
#include "trace/tracer.h"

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
        bosk_line_text(lines, "name", node->name);
        bosk_line_text(lines, "id", node->id);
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
        bosk_line_joined(lines, "tree", "", blueprint->overrides[i].replacement->nodes[0].name);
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
    bosk_line_joined(lines, "name", "", blueprint->nodes[0].name);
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
    bosk_line_joined(lines, "name", "", bosk_tree_name(tree));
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

/* Gives a subject nodes as its tree has them now. Without memory it changes nothing. */
static bool survey(struct tracer *tracer, struct subject *subject) {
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

static bool add_subject(struct tracer *tracer, struct tree *tree) {
    if (is_traced(tree))
        return true;
    struct subject *subject = bosk_allocate(&tracer->environment, sizeof *subject);
    if (subject)
        subject->handle = handle_of(&tracer->forest->roster, tree);
    if (!subject || !RESERVE(&tracer->environment, tracer->subjects, tree->index + 1) ||
        !survey(tracer, subject)) {
        bosk_release(&tracer->environment, subject);
        return false;
    }
    subject->number = ++tracer->tree_count;
    subject->opens_execution =
        subject->nodes[0].activity == BOSK_IDLE || tree->state == BOSK_PAUSED;
    subject->previous = tracer->last;
    *(tracer->last ? &tracer->last->next : &tracer->first) = subject;
    tracer->subjects.items[tree->index] = tracer->last = subject;
    tree->alerts |= ALERT_TRACED;
    bosk_state_tree(tracer, subject, "start");
    return true;
}

void bosk_drop_subject(struct tracer *tracer, struct subject *subject) {
    struct tree *tree = tree_with(&tracer->forest->roster, subject->handle);
    if (tree)
        tree->alerts &= (uint8_t)~ALERT_TRACED;
    *(subject->previous ? &subject->previous->next : &tracer->first) = subject->next;
    *(subject->next ? &subject->next->previous : &tracer->last) = subject->previous;
    bosk_free_shadow(tracer, &subject->keys);
    bosk_release(&tracer->environment, subject->nodes);
    bosk_release(&tracer->environment, subject);
}

static void dismiss(struct tracer *tracer, struct subject *subject) {
    bosk_write_event(tracer, tree_of(tracer, subject), "untrace", NULL, NULL, NULL);
    bosk_drop_subject(tracer, subject);
}

/* Not as a node's fault, which would keep that node's own from being told. */
static void report_loss(struct tracer *tracer, const struct tree *tree) {
    struct text text = {0};
    bosk_append(&text, "tree %u %s is not traced: out of memory", tree->index,
                QUOTE(bosk_tree_name(tree)));
    bosk_add_message(tracer->forest,
                     &(bosk_message){text.bytes, handle_of(&tracer->forest->roster, tree), 0, 1});
}

void bosk_enrol(struct tracer *tracer, struct tree *tree) {
    if (!add_subject(tracer, tree))
        report_loss(tracer, tree);
}

/* Ends the runs that a move has left behind, left to right and deepest first. Plain flow has no
 * state to lose, so only the place where the tree has come to rest can tell which those are. */
static void end_lost_runs(struct tracer *tracer, const struct subject *old,
                          const uint32_t *counterparts) {
    const struct tree *tree = tree_of(tracer, old);
    const struct subject *moved = subject_of(tracer, tree);
    for (uint32_t last = 0; last < old->blueprint->node_count; last++) {
        for (const struct node *node = &old->blueprint->nodes[last]; node && node->end == last + 1;
             node = node->parent) {
            const uint32_t index =
                moved->shape == old->shape ? node->index : counterparts[node->index];
            if (old->nodes[node->index].activity != BOSK_IDLE &&
                (index == BOSK_NONE || moved->nodes[index].activity == BOSK_IDLE))
                bosk_write_interrupt(tracer, tree, node, BOSK_REASON_ABORT, BOSK_NONE);
        }
    }
}

void bosk_trace_arrival(bosk_forest *forest) {
    struct tracer *tracer = forest->tracer;
    const struct tree *tree = forest->runner.tree;
    const struct matching *matching = &forest->migration.move.matching;
    struct subject *subject = subject_of(tracer, tree);
    const struct subject old = *subject;
    if (!survey(tracer, subject)) {
        dismiss(tracer, subject);
        report_loss(tracer, tree);
        return;
    }
    tracer->cause = (struct cause){matching->is_edit ? "reload" : "override"};
    end_lost_runs(tracer, &old, matching->counterparts);
    for (uint32_t i = 0; i < old.shape->node_count; i++) {
        uint32_t index = subject->shape == old.shape ? i : matching->counterparts[i];
        if (index != BOSK_NONE)
            subject->nodes[index].breaks = old.nodes[i].breaks;
    }
    bosk_release(&tracer->environment, old.nodes);
    bosk_state_tree(tracer, subject, tracer->cause.word);
}

/* Returns false if memory ran out, unless the call that made the wish has returned already. */
static bool grant(struct tracer *tracer, struct wish wish) {
    const struct roster *roster = &tracer->forest->roster;
    const bool is_for_all = wish.tree == BOSK_ALL_TREES;
    bool granted = true;
    for (bosk_tree handle = is_for_all ? bosk_next_tree(tracer->forest, 0) : wish.tree; handle;
         handle = is_for_all ? bosk_next_tree(tracer->forest, handle) : 0) {
        struct tree *tree = tree_with(roster, handle);
        if (tree && wish.traced) {
            if (tracer->forest->busy)
                bosk_enrol(tracer, tree);
            else
                granted &= add_subject(tracer, tree);
        } else if (tree && is_traced(tree)) {
            bosk_trace_keys(tracer, tree, NULL);
            dismiss(tracer, subject_of(tracer, tree));
        }
    }
    if (is_for_all)
        tracer->traces_all = wish.traced;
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
    if (forest->busy ? !RESERVE(&tracer->environment, tracer->wishes, tracer->wishes.count + 1)
                     : !grant(tracer, wish))
        return bosk_fail(&forest->environment, BOSK_OUT_OF_MEMORY, "out of memory");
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
