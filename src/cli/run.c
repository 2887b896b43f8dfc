/* bosk run: plays one tree under a scenario. `bosk test` and `bosk view` use the same steps. */
#include "cli/run.h"

#include "cli/narrate.h"
#include "trace/tracer.h"

/* A fault is already in the trace, and the tree runs on. */
static bosk_status past_faults(bosk_status status) {
    return status == BOSK_FAULT ? BOSK_OK : status;
}

static bosk_status send_signals(struct run *run, const cJSON *signals) {
    struct environment *environment = environment_of(run->forest);
    bosk_status status = BOSK_OK;
    for (const cJSON *json = signals->child; json && status == BOSK_OK; json = json->next) {
        struct text problem = {0};
        bosk_value value;
        bosk_key signal = bosk_key_named(run->forest, json->string);
        if (!signal)
            return BOSK_BAD_FILE;
        if (!bosk_json_value(&run->scenario.arena, json, false, &value, &problem))
            return bosk_fail(environment, BOSK_BAD_FILE, "signal %s: %s", QUOTE(json->string),
                             problem.bytes);
        status = past_faults(bosk_signal(run->forest, run->tree, signal, &value));
    }
    return status;
}

static bosk_status apply(struct run *run, const struct event *event) {
    bosk_status status = event->set ? set_keys_and_properties(run->forest, &run->scenario.arena,
                                                              run->tree, event->set)
                                    : BOSK_OK;
    if (status == BOSK_OK && event->command)
        status = past_faults(event->command(run->forest, run->tree));
    if (status == BOSK_OK && event->signal)
        status = send_signals(run, event->signal);
    struct text location = {0};
    if (status == BOSK_OK)
        return BOSK_OK;
    bosk_append(&location, event->frame ? "events[%u]" : "blackboard", event->position);
    return bosk_fail(environment_of(run->forest), status, "%s: %s: %s", run->scenario.file,
                     location.bytes, bosk_last_error(run->forest));
}

/* Messages are dropped here, because the trace has them all. */
static void ignore_message(void *user, const bosk_message *message) {
    (void)user;
    (void)message;
}

bosk_status open_run(struct run *run, const struct options *options, const char *scenario) {
    *run = (struct run){need(bosk_forest_create(&(bosk_forest_def){.log = ignore_message}))};
    run->stand_ins =
        (struct stand_ins){.forest = run->forest, .options = options, .scenario = &run->scenario};
    return read_scenario(run->forest, scenario, &run->scenario);
}

bosk_status load_run(struct run *run, const char *tree_file) {
    const char *tree =
        run->stand_ins.options->tree ? run->stand_ins.options->tree : run->scenario.tree;
    bosk_status status = read_draft(&run->stand_ins, tree_file, &run->draft);
    if (status == BOSK_OK)
        status = add_stand_ins(&run->stand_ins, run->draft);
    if (status == BOSK_OK)
        status = bosk_compile(run->draft, tree, &run->blueprint);
    if (status == BOSK_OK)
        print_findings(run->draft);
    return status;
}

bosk_status start_run(struct run *run, line_reader *read, void *user) {
    const bosk_tree_def def = {.user = run, .seed = (uint64_t)run->scenario.seed};
    bosk_status status = bosk_spawn(run->forest, run->blueprint, &def, &run->tree);
    if (status == BOSK_OK)
        status = apply(run, &(struct event){.set = run->scenario.blackboard});
    if (status == BOSK_OK)
        status = bosk_start_tracing(run->forest, &(bosk_trace_def){read, .user = user});
    if (status != BOSK_OK)
        return status;
    run->forest->tracer->spell_type = spell_as_in_file;
    return bosk_trace(run->forest, run->tree);
}

bosk_status play_frame(struct run *run) {
    const struct scenario *scenario = &run->scenario;
    bosk_status status = BOSK_OK;
    run->frame++;
    while (status == BOSK_OK && run->events_done < scenario->event_count &&
           scenario->events[run->events_done].frame == run->frame)
        status = apply(run, &scenario->events[run->events_done++]);
    if (status == BOSK_OK)
        status = past_faults(bosk_update(run->forest, scenario->delta));
    return status;
}

void close_run(struct run *run) {
    bosk_arena_free(&run->stand_ins.arena);
    free_scenario(&run->scenario);
    bosk_forest_discard(run->forest);
}

bool find_traced_node(const struct run *run, const cJSON *line, const char *member,
                      bosk_node_info *node) {
    int64_t index;
    return bosk_json_integer(json_member(line, member), 0, BOSK_MAX_NODES, &index) &&
           bosk_get_node(run->forest, run->blueprint, (uint32_t)index, node) == BOSK_OK;
}

bool is_about_stand_in(const struct run *run, const cJSON *line) {
    const bosk_type_def *def =
        bosk_get_type(run->forest, bosk_find_type(run->forest, json_text(line, "type")));
    int64_t node;
    return def && def->data && bosk_json_integer(json_member(line, "node"), 1, INT64_MAX, &node);
}

static void warn_of_unused_answers(const struct run *run) {
    for (uint32_t i = 0; i < run->scenario.type_scripts.count; i++) {
        const struct type_script *type_script = &run->scenario.type_scripts.items[i];
        struct text text = {0};
        if (type_script->kinds)
            continue;
        bosk_append(&text, "%s: no stand-in has the type %s, so its answers go unused",
                    run->scenario.file, QUOTE(type_script->type));
        complain(text.bytes);
    }
}

bosk_status trace_run(struct run *run, line_reader *read, void *user) {
    const struct options *options = run->stand_ins.options;
    const int64_t frames = options->frames >= 0 ? options->frames : run->scenario.frames;
    warn_of_unused_answers(run);
    bosk_status status = start_run(run, read, user);
    while (status == BOSK_OK && run->frame < frames && !run->is_halted && !ferror(stdout))
        status = play_frame(run);
    return status == BOSK_OK ? bosk_stop_tracing(run->forest) : status;
}

static void describe_stand_ins(const struct run *run, FILE *stream) {
    if (!run->stand_ins.first)
        return;
    fputs("Stand-ins: ", stream);
    print_stand_ins(stream, &run->stand_ins);
    fputc('\n', stream);
}

static void print_line(void *user, const char *line, uint32_t length) {
    fwrite(line, 1, length, user);
}

enum exit_code run_command(const struct options *options) {
    struct run run;
    bosk_status status = open_run(&run, options, options->scenario);
    if (status == BOSK_OK)
        status = load_run(&run, options->files[0]);
    if (status == BOSK_OK) {
        describe_stand_ins(&run, options->json ? stderr : stdout);
        status = options->json ? trace_run(&run, print_line, stdout)
                               : trace_run(&run, narrate, &(struct narrator){&run});
    }
    if (status != BOSK_OK)
        explain_failure(run.forest, run.draft);
    else if (!options->json)
        narrate_end(&run);
    close_run(&run);
    return status == BOSK_OK ? EXIT_FINE : EXIT_BAD_INPUT;
}
