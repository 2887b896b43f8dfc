/* Takes a trace line by line, from a file of any size or from a run. */
#include "cli/view/recording.h"

#include "base/platform.h"
#include "draft/draft_data.h"
#include "formats/buffer.h"

#include <errno.h>

/* Splits text into lines, whatever they end with. */
struct splitter {
    struct recording *recording;
    struct buffer line; /* As much as has come of the present line. */
    char previous;      /* The last line break that was read, so that CR LF counts as one. */
    /* The last line was not JSON. That is an error unless the trace was cut off there. */
    bool may_be_cut_off;
};

static bool wants_more(const struct splitter *splitter) {
    const struct recording *recording = splitter->recording;
    return !recording->is_full && (recording->status == BOSK_OK || splitter->may_be_cut_off);
}

static void end_line(struct splitter *splitter) {
    struct recording *recording = splitter->recording;
    const char *line = splitter->line.text.items;
    size_t length = splitter->line.text.count;
    splitter->line.text.count = 0;
    recording->line_number++;
    if (length == 0 || strspn(line, " \t") == length)
        return;
    if (splitter->may_be_cut_off)
        splitter->may_be_cut_off = false;
    else if (recording->length == MOST_RECORDED_LINES ||
             recording->arena.total + recording->order.count * sizeof(int64_t) >
                 MOST_RECORDED_BYTES)
        recording->is_full = true;
    else if (!record_line(recording, line, length))
        splitter->may_be_cut_off = recording->length > 0;
}

static void split(void *user, const char *bytes, uint32_t length) {
    struct splitter *splitter = user;
    struct recording *recording = splitter->recording;
    for (const char *end = bytes + length; bytes < end && wants_more(splitter);) {
        const char *stop = bytes;
        while (stop < end && *stop != '\n' && *stop != '\r')
            stop++;
        bosk_put_bytes(&splitter->line, bytes, (size_t)(stop - bytes));
        need(splitter->line.failed ? NULL : splitter);
        if (splitter->line.text.count > BOSK_MAX_FILE_SIZE) {
            splitter->may_be_cut_off = false;
            recording->status =
                bosk_fail(recording->arena.environment, BOSK_OVER_LIMIT,
                          "%s: line %llu is longer than %d MiB", recording->file,
                          (unsigned long long)recording->line_number + 1, BOSK_MAX_FILE_SIZE >> 20);
        } else if (stop < end) {
            if (*stop == '\r' || splitter->previous != '\r' || splitter->line.text.count > 0)
                end_line(splitter);
            splitter->previous = *stop++;
        }
        bytes = stop;
    }
    recording->run->is_halted = !wants_more(splitter);
}

static struct splitter begin(struct recording *recording, struct run *run, const char *file) {
    recording->run = run;
    recording->file = file;
    recording->arena.environment = environment_of(run->forest);
    return (struct splitter){recording, {recording->arena.environment}};
}

static bosk_status refuse_other_tree(const struct recording *recording) {
    const struct run *run = recording->run;
    bosk_blueprint_info own;
    bosk_inspect_blueprint(run->forest, run->blueprint, &own);
    if (recording->has_namesake)
        return bosk_fail(recording->arena.environment, BOSK_BAD_FILE,
                         "%s: this is a trace of another version of %s: %s", recording->file,
                         QUOTE(own.name), recording->mismatch.bytes);
    return bosk_fail(recording->arena.environment, BOSK_BAD_FILE,
                     "%s: this is a trace of %s, not of %s%s", recording->file,
                     recording->mismatch.length > 0 ? recording->mismatch.bytes : "no tree",
                     QUOTE(own.name),
                     run->draft->trees.count > 1 ? "; --tree chooses among the file's trees" : "");
}

static bosk_status finish(struct splitter *splitter, bosk_status status) {
    struct recording *recording = splitter->recording;
    if (status == BOSK_OK && wants_more(splitter))
        end_line(splitter);
    bosk_release(recording->arena.environment, splitter->line.text.items);
    if (status == BOSK_OK && !splitter->may_be_cut_off)
        status = recording->status;
    if (status != BOSK_OK || recording->agents.count > 0)
        return status;
    if (recording->length == 0)
        return bosk_fail(recording->arena.environment, BOSK_BAD_FILE, "%s: the file is empty",
                         recording->file);
    bool is_too_short = recording->mismatch.length == 0 && !recording->has_ended;
    return is_too_short ? BOSK_OK : refuse_other_tree(recording);
}

bosk_status record_scenario(struct recording *recording, struct run *run) {
    struct splitter splitter = begin(recording, run, "the scenario's trace");
    return finish(&splitter, trace_run(run, split, &splitter));
}

bosk_status record_trace(struct recording *recording, struct run *run, const char *path) {
    struct splitter splitter = begin(recording, run, path);
    FILE *stream = bosk_open_file(path, "rb");
    char chunk[1 << 14];
    while (stream && !feof(stream) && !ferror(stream) && wants_more(&splitter))
        split(&splitter, chunk, (uint32_t)fread(chunk, 1, sizeof chunk, stream));
    bosk_status status = BOSK_OK;
    if (!stream || ferror(stream))
        status = bosk_fail(recording->arena.environment, BOSK_UNREADABLE, "%s: cannot be read: %s",
                           path, strerror(errno));
    if (stream)
        fclose(stream);
    return finish(&splitter, status);
}

void describe_loss(const struct recording *recording, struct text *notice) {
    const numbers *frames = &recording->frames;
    long long frame = frames->count > 0 ? frames->items[frames->count - 1] : 0;
    if (!recording->run || recording->has_ended)
        return;
    if (recording->agents.count == 0)
        bosk_append(notice,
                    "The trace was cut off before this tree ran, so only the tree is shown.");
    else if (recording->is_full)
        bosk_append(notice, "The trace is too long for one page, so it is shown up to frame %lld.",
                    frame);
    else
        bosk_append(notice, "The trace was cut off in frame %lld, and is shown as far as it goes.",
                    frame);
}

void free_recording(struct recording *recording) {
    struct environment *environment = recording->arena.environment;
    if (!environment)
        return;
    void *arrays[] = {recording->lines.items,  recording->order.items,  recording->frames.items,
                      recording->starts.items, recording->agents.items, recording->alike.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        bosk_release(environment, arrays[i]);
    bosk_names_free(environment, &recording->by_members);
    bosk_map_free(environment, &recording->blueprints);
    bosk_map_free(environment, &recording->trees);
    bosk_arena_free(&recording->arena);
}
