/* A trace from its first line to its last: its frames, and where its lines go. */
#include "base/platform.h"
#include "bosk/pacing.h"
#include "schedule/clock.h"
#include "trace/tracer.h"

#include <errno.h>

enum {
    FORMAT_VERSION = 1,
    DEFAULT_MOST_BYTES = 64 << 20,
    NO_LIMIT = INT32_MAX
};

static bool keeps_lines(const struct tracer *tracer) {
    return tracer->def.buffered || tracer->def.ring_frames > 0;
}

static void check_file(struct tracer *tracer, bool is_fine) {
    if (!is_fine && !tracer->file_error)
        tracer->file_error = errno ? errno : EIO;
}

void bosk_send_line(struct tracer *tracer) {
    struct lines *lines = &tracer->lines;
    if (!bosk_line_end(lines) || keeps_lines(tracer))
        return;
    if (tracer->file)
        check_file(tracer, fwrite(lines->text.items, lines->whole, 1, tracer->file) == 1);
    else
        tracer->def.write(tracer->def.user, lines->text.items, lines->whole);
    empty_lines(lines);
}

/* The functions that take `lines` write either to the trace itself or to the copy of a ring. */

static void end_line(struct tracer *tracer, struct lines *lines) {
    if (lines == &tracer->lines)
        bosk_send_line(tracer);
    else
        bosk_line_end(lines);
}

static void write_first_line(struct tracer *tracer, struct lines *lines) {
    bosk_line_begin(lines, 0, "trace");
    bosk_line_count(lines, "version", FORMAT_VERSION);
    bosk_line_joined(lines, "forest", "", tracer->forest->def->name);
    end_line(tracer, lines);
}

static void write_gap(struct tracer *tracer, struct lines *lines) {
    lines->lost = false;
    bosk_line_begin(lines, tracer->frame, "gap");
    end_line(tracer, lines);
}

static void add_keys(struct tracer *tracer, struct lines *lines, const char *name,
                     bosk_board board) {
    uint32_t count;
    bosk_list_keys(tracer->forest, board, NULL, 0, &count);
    bosk_key *keys = bosk_allocate(&tracer->environment, count * sizeof *keys);
    if (!keys)
        return;
    bosk_list_keys(tracer->forest, board, keys, count, &count);
    bosk_line_open(lines, name, '{');
    for (uint32_t i = 0; i < count; i++) {
        bosk_value value;
        bosk_get(tracer->forest, board, keys[i], &value);
        bosk_line_name(lines, bosk_key_name(tracer->forest, keys[i]));
        bosk_line_value(lines, NULL, &value);
    }
    bosk_line_close(lines, '}');
    bosk_release(&tracer->environment, keys);
}

static void write_last_lines(struct tracer *tracer, struct lines *lines) {
    if (tracer->lines.lost)
        write_gap(tracer, lines);
    const uint64_t first_section =
        tracer->def.ring_frames > 0 && tracer->older.whole > 0 ? tracer->older_section : 1;
    for (const struct traced_blueprint *traced_blueprint = tracer->first_blueprint;
         traced_blueprint; traced_blueprint = traced_blueprint->next) {
        if (traced_blueprint->written_in < first_section)
            continue;
        bosk_write_profile(tracer, lines, traced_blueprint);
        end_line(tracer, lines);
    }
    bosk_line_begin(lines, 0, "end");
    /* In the middle of a restore, a traced tree may be gone. */
    const struct tree *only = tracer->first && tracer->first == tracer->last
                                  ? tree_with(tracer->forest->trees, tracer->first->handle)
                                  : NULL;
    if (only) {
        add_keys(tracer, lines, "blackboard", tracer->first->handle);
        add_keys(tracer, lines, "forest", BOSK_FOREST_BOARD);
        bosk_line_text(lines, "state", bosk_spell_state(only->state));
    }
    end_line(tracer, lines);
}

/* Frames */

void bosk_begin_section(struct tracer *tracer, const char *why) {
    tracer->section++;
    bosk_write_board_state(tracer, BOSK_FOREST_BOARD);
    for (struct traced_tree *traced = tracer->first; traced; traced = traced->next)
        bosk_write_tree_state(tracer, traced, why);
}

/* A ring is two halves, each of which starts with a section. The older is dropped whole. */
static bool rotate_ring(struct tracer *tracer) {
    const struct lines newer = tracer->lines;
    const bool is_full = tracer->frame - tracer->newer_frame >= tracer->def.ring_frames ||
                         newer.whole > tracer->def.most_bytes / 2 || newer.lost;
    if (tracer->def.ring_frames == 0 || !is_full)
        return false;
    tracer->lines.text = tracer->older.text;
    empty_lines(&tracer->lines);
    tracer->older = newer;
    tracer->older_section = tracer->newer_section;
    tracer->newer_section = tracer->section + 1;
    tracer->newer_frame = tracer->frame;
    return true;
}

static void begin_frame(bosk_forest *forest) {
    struct tracer *tracer = forest->tracer;
    bosk_trace_all_keys(tracer);
    tracer->in_frame = true;
    tracer->frame_began = read_clock(tracer);
}

static void write_frame(struct tracer *tracer) {
    struct lines *lines = &tracer->lines;
    const bosk_time took = read_clock(tracer) - tracer->frame_began;
    bosk_forest_info info;
    bosk_inspect_forest(tracer->forest, &info);
    bosk_trace_all_keys(tracer);
    bosk_line_begin(lines, tracer->frame, "frame");
    bosk_line_seconds(lines, "time", info.now);
    bosk_line_count(lines, "trees", info.tree_count);
    bosk_line_count(lines, "turns", info.turn_count);
    bosk_line_count(lines, "awake", info.awake_count);
    bosk_line_count(lines, "asleep", info.tree_count - info.awake_count);
    bosk_line_count(lines, "backlog", info.backlog);
    if (tracer->def.clock)
        bosk_line_seconds(lines, "seconds", took);
    bosk_send_line(tracer);
}

/* Lines that were lost are made up for between frames, once there is room. */
static void recover_from_gap(struct tracer *tracer) {
    if (!tracer->lines.lost || (tracer->def.buffered && tracer->lines.whole > 0))
        return;
    write_gap(tracer, &tracer->lines);
    bosk_begin_section(tracer, "repeat");
}

static void end_frame(struct tracer *tracer) {
    if (is_writing(tracer))
        write_frame(tracer);
    if (tracer->file)
        check_file(tracer, fflush(tracer->file) == 0);
    tracer->in_frame = false;
    tracer->frame++;
    if (rotate_ring(tracer) && !tracer->lines.lost)
        bosk_begin_section(tracer, "repeat");
    else
        recover_from_gap(tracer);
}

static void end_call(bosk_forest *forest) {
    if (forest->tracer->in_frame)
        end_frame(forest->tracer);
    bosk_apply_queued_choices(forest->tracer);
}

/* Starting, stopping and reading */

static void detach_tracer(struct tracer *tracer) {
    while (tracer->first)
        bosk_free_traced_tree(tracer, tracer->first);
    if (tracer->file)
        check_file(tracer, fclose(tracer->file) == 0);
    tracer->file = NULL;
    tracer->forest->listener = NULL;
}

static void free_tracer(struct owned_object *owned) {
    struct tracer *tracer = (struct tracer *)owned;
    struct environment *environment = &tracer->forest->environment;
    detach_tracer(tracer);
    while (tracer->first_blueprint) {
        struct traced_blueprint *traced_blueprint = tracer->first_blueprint;
        tracer->first_blueprint = traced_blueprint->next;
        bosk_release(environment, traced_blueprint);
    }
    for (uint32_t i = 0; i < tracer->boards.count; i++)
        bosk_free_key_copies(tracer, &tracer->boards.items[i].keys);
    bosk_map_free(environment, &tracer->blueprints);
    bosk_map_free(environment, &tracer->exceptions);
    bosk_release(environment, tracer->boards.items);
    bosk_release(environment, tracer->entries.items);
    bosk_release(environment, tracer->queued_choices.items);
    bosk_release(environment, tracer->hits.items);
    bosk_release(environment, tracer->lines.text.items);
    bosk_release(environment, tracer->older.text.items);
    bosk_release(environment, tracer->reading.text.items);
    bosk_disown(owned);
    tracer->forest->tracer = NULL;
    bosk_release(environment, tracer);
}

static bosk_status refuse_file(bosk_forest *forest, const char *path, int error) {
    return bosk_fail(&forest->environment, BOSK_UNREADABLE, "%s: cannot be written: %s", path,
                     strerror(error));
}

static bosk_status check_idle(bosk_forest *forest) {
    return forest->busy ? bosk_fail(&forest->environment, BOSK_BUSY,
                                    "a trace cannot start or stop inside a hook, or while requests "
                                    "are pending")
                        : BOSK_OK;
}

bosk_status bosk_check_tracing(bosk_forest *forest) {
    if (bosk_refuse_on_worker(&forest->environment, "use the tracer"))
        return BOSK_BUSY;
    return forest->listener ? BOSK_OK
                            : bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                                        "there is no trace; call bosk_start_tracing() first");
}

static int count_outputs(const bosk_trace_def *def) {
    return !!def->write + !!def->path + !!def->ring_frames + !!def->buffered;
}

/* Replaces the forest's last tracer. Returns NULL without memory. */
static struct tracer *make_tracer(bosk_forest *forest, const bosk_trace_def *def) {
    const size_t path_size = def->path ? strlen(def->path) + 1 : 0;
    struct tracer *tracer = bosk_allocate(&forest->environment, sizeof *tracer + path_size);
    if (!tracer)
        return NULL;
    if (forest->tracer)
        free_tracer(&forest->tracer->owned);
    tracer->owned.destroy = free_tracer;
    bosk_own(&forest->environment, &tracer->owned);
    tracer->environment.allocator = forest->environment.allocator;
    tracer->forest = forest;
    tracer->def = *def;
    tracer->def.path = def->path ? memcpy(tracer + 1, def->path, path_size) : NULL;
    if (def->most_bytes == 0 || def->most_bytes > NO_LIMIT / 2)
        tracer->def.most_bytes = def->most_bytes ? NO_LIMIT / 2 : DEFAULT_MOST_BYTES;
    tracer->lines = tracer->reading = (struct lines){&tracer->environment, .most_bytes = NO_LIMIT};
    tracer->has_output = count_outputs(def) > 0;
    if (def->timed && !def->clock)
        tracer->def.clock = bosk_system_clock;
    tracer->frame = tracer->newer_frame = forest->clock->frame + 1;
    tracer->newer_section = 1;
    return forest->tracer = tracer;
}

static void stop(bosk_forest *forest) {
    bosk_stop_tracing(forest);
}

static const struct listener LISTENER = {
    .begin_frame = begin_frame,
    .end_call = end_call,
    .close = stop,
    .tree_event = bosk_trace_tree_event,
    .reload = bosk_trace_reload,
    .begin_turn = bosk_trace_turn,
    .interrupt = bosk_trace_interrupt,
    .notify = bosk_trace_notify,
    .halt = bosk_trace_halt,
    .dirty = bosk_trace_dirty,
    .signal = bosk_trace_signal,
    .message = bosk_trace_message,
    .step = bosk_trace_step,
    .retest = bosk_trace_retest,
    .no_call = bosk_trace_no_call,
    .call = bosk_trace_call,
    .answer = bosk_trace_answer,
    .subtree = bosk_trace_subtree,
    .exit = bosk_exit_node,
    .closing = bosk_trace_closing,
    .closed = bosk_trace_closed,
    .scores = bosk_trace_scores,
    .give_up = bosk_trace_give_up,
    .flow = bosk_trace_flow,
    .end_turn = bosk_trace_turn_end,
};

bosk_status bosk_start_tracing(bosk_forest *forest, const bosk_trace_def *def) {
    static const bosk_trace_def defaults;
    struct environment *environment = &forest->environment;
    def = def ? def : &defaults;
    if (check_idle(forest) != BOSK_OK)
        return BOSK_BUSY;
    if (forest->listener)
        return bosk_fail(environment, BOSK_BUSY, "a trace has begun already; stop that one first");
    if (count_outputs(def) > 1)
        return bosk_fail(environment, BOSK_BAD_ARGUMENT,
                         "a trace takes only one of write, path, ring_frames and buffered");
    struct tracer *tracer = make_tracer(forest, def);
    if (!tracer)
        return BOSK_OUT_OF_MEMORY;
    tracer->file = def->path ? bosk_open_file(def->path, "wb") : NULL;
    bosk_status status =
        def->path && !tracer->file ? refuse_file(forest, def->path, errno) : BOSK_OK;
    if (status == BOSK_OK && tracer->has_output && def->ring_frames == 0)
        write_first_line(tracer, &tracer->lines);
    if (tracer->lines.lost)
        status = bosk_run_out_of_memory(environment);
    if (status != BOSK_OK) {
        free_tracer(&tracer->owned);
        return status;
    }
    if (keeps_lines(tracer))
        tracer->lines.most_bytes = tracer->def.most_bytes;
    forest->listener = &LISTENER;
    bosk_begin_section(tracer, "start");
    return BOSK_OK;
}

bosk_status bosk_stop_tracing(bosk_forest *forest) {
    struct tracer *tracer = forest->tracer;
    bosk_status status = forest->listener ? check_idle(forest) : bosk_check_tracing(forest);
    if (status != BOSK_OK)
        return status;
    bosk_trace_all_keys(tracer);
    tracer->lines.most_bytes = NO_LIMIT;
    if (tracer->has_output)
        write_last_lines(tracer, &tracer->lines);
    detach_tracer(tracer);
    if (tracer->file_error)
        return refuse_file(forest, tracer->def.path, tracer->file_error);
    return tracer->lines.lost ? bosk_run_out_of_memory(&forest->environment) : BOSK_OK;
}

static void copy_ring(struct tracer *tracer) {
    write_first_line(tracer, &tracer->reading);
    bosk_lines_copy(&tracer->reading, &tracer->older);
    bosk_lines_copy(&tracer->reading, &tracer->lines);
    if (tracer->forest->listener && !tracer->reading.lost)
        write_last_lines(tracer, &tracer->reading);
}

bosk_status bosk_read_trace(bosk_forest *forest, const char **text, uint32_t *length) {
    struct tracer *tracer = forest->tracer;
    *text = "";
    *length = 0;
    if (!tracer || !keeps_lines(tracer))
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "only a trace that was started with ring_frames or buffered can be read");
    const bool is_between_frames = forest->listener && !forest->busy;
    if (is_between_frames)
        bosk_trace_all_keys(tracer);
    empty_lines(&tracer->reading);
    tracer->reading.lost = false;
    if (tracer->def.buffered)
        bosk_lines_copy(&tracer->reading, &tracer->lines);
    else
        copy_ring(tracer);
    if (tracer->reading.lost)
        return bosk_run_out_of_memory(&forest->environment);
    if (tracer->def.buffered)
        empty_lines(&tracer->lines);
    if (tracer->def.buffered && is_between_frames)
        recover_from_gap(tracer);
    *text = tracer->reading.text.items;
    *length = tracer->reading.whole;
    return BOSK_OK;
}
