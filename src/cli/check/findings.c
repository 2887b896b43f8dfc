/* Prints findings as a compiler does, and as JSON. */
#include "cli/tool.h"
#include "formats/file.h"

enum {
    SHOWN_BEFORE = 80, /* Characters of a long line that are shown before the mark, and after it. */
    SHOWN_AFTER = 60,
    MOST_BYTES_READ = 1 << 30 /* Past this, the findings of huge files come without their lines. */
};

static const char *next_character(const char *at, const char *end) {
    for (at++; at < end && (*at & 0xC0) == 0x80;)
        at++;
    return at;
}

static const char *skip_characters(const char *at, const char *end, uint32_t count) {
    for (; at < end && count > 0; count--)
        at = next_character(at, end);
    return at;
}

/* Terminals give two cells to the characters of East Asia, and to emoji. */
static int width_of(const char *character) {
    const unsigned char lead = (unsigned char)*character;
    return (lead >= 0xE3 && lead <= 0xED) || lead >= 0xF0 ? 2 : 1;
}

static void print_cells(const char *at, const char *end, char mark) {
    for (; at < end; at = next_character(at, end))
        fprintf(stderr, "%.*s", width_of(at), (const char[]){mark, mark});
}

static void print_characters(const char *at, const char *end) {
    for (const char *next; at < end; at = next) {
        next = next_character(at, end);
        const bool is_plain = bosk_valid_utf8(at, (size_t)(next - at)) == (size_t)(next - at) &&
                              control_length(at) == 0;
        fprintf(stderr, "%.*s", is_plain ? (int)(next - at) : 1, is_plain ? at : " ");
    }
}

/* A finding that has no column is marked at the line's first word. */
static void print_marked(const bosk_finding *finding, const char *line, const char *end) {
    const char *mark = skip_characters(line, end, finding->column - (finding->column > 0));
    while (!finding->column && mark < end && (unsigned char)*mark <= ' ')
        mark++;
    const uint32_t before = (uint32_t)bosk_count_characters(line, (size_t)(mark - line));
    const char *first =
        skip_characters(line, end, before > SHOWN_BEFORE ? before - SHOWN_BEFORE : 0);
    const char *last = skip_characters(mark, end, SHOWN_AFTER);
    fprintf(stderr, "%5u | %s", finding->line, first > line ? "..." : "");
    print_characters(first, last);
    fprintf(stderr, "%s\n      | %s", last < end ? "..." : "", first > line ? "   " : "");
    print_cells(first, mark, ' ');
    fputs(mark < last && width_of(mark) == 2 ? "^~" : "^", stderr);
    print_cells(skip_characters(mark, last, 1), skip_characters(mark, last, finding->length), '~');
    fputc('\n', stderr);
}

static void print_line_of(const bosk_finding *finding, const char *at, const char *end) {
    at += starts_with(at, end, "\xEF\xBB\xBF") ? 3 : 0;
    for (uint32_t line = 1; at < end; line++) {
        const char *line_end = at;
        while (line_end < end && *line_end != '\n' && *line_end != '\r')
            line_end++;
        if (line == finding->line) {
            print_marked(finding, at, line_end);
            return;
        }
        at = line_end + (starts_with(line_end, end, "\r\n") ? 2 : line_end < end);
    }
}

/* A draft does not keep its files, so the file is read again. A pipe could not be. */
static void print_source(const bosk_finding *finding) {
    static uint64_t bytes_read;
    struct environment environment = {bosk_choose_allocator((bosk_allocator){0})};
    file_contents contents = {0};
    if (bytes_read < MOST_BYTES_READ && bosk_path_kind(finding->file) == PATH_IS_FILE &&
        bosk_read_file(&environment, finding->file, &contents) == BOSK_OK)
        print_line_of(finding, contents.items, contents.items + contents.count);
    bytes_read += contents.count;
    bosk_release(&environment, contents.items);
}

void print_finding(const bosk_finding *finding) {
    struct text text = {0};
    bosk_append(&text, "%s", *finding->file ? finding->file : "bosk");
    if (finding->line)
        bosk_append(&text, finding->column ? ":%u:%u" : ":%u", finding->line, finding->column);
    bosk_append(&text, ": %s: ", bosk_severity_name(finding->severity));
    if (!finding->line && *finding->path)
        bosk_append(&text, "%s: ", finding->path);
    if (*finding->tree)
        bosk_append(&text, *finding->node ? "tree %s, " : "tree %s: ", QUOTE(finding->tree));
    if (*finding->node)
        bosk_append(&text, "node %s: ", QUOTE(finding->node));
    fflush(stdout);
    print_safely(stderr, text.bytes);
    print_safely(stderr, finding->cause);
    fputc('\n', stderr);
    if (finding->line)
        print_source(finding);
    fflush(stderr);
}

void print_findings(const bosk_draft *draft) {
    for (uint32_t i = 0; bosk_draft_finding(draft, i); i++)
        print_finding(bosk_draft_finding(draft, i));
}

void explain_failure(const bosk_forest *forest, const bosk_draft *draft) {
    for (uint32_t i = 0; bosk_draft_finding(draft, i); i++) {
        if (strcmp(bosk_draft_finding(draft, i)->message, bosk_last_error(forest)) == 0) {
            print_findings(draft);
            return;
        }
    }
    complain(bosk_last_error(forest));
}

cJSON *finding_to_json(const bosk_finding *finding) {
    cJSON *object = need(cJSON_CreateObject());
    cJSON_AddStringToObject(object, "severity", bosk_severity_name(finding->severity));
    cJSON_AddStringToObject(object, "file", finding->file);
    cJSON_AddNumberToObject(object, "line", finding->line);
    cJSON_AddNumberToObject(object, "column", finding->column);
    cJSON_AddNumberToObject(object, "length", finding->length);
    cJSON_AddStringToObject(object, "tree", finding->tree);
    cJSON_AddStringToObject(object, "node", finding->node);
    cJSON_AddStringToObject(object, "id", finding->id);
    cJSON_AddStringToObject(object, "path", finding->path);
    cJSON_AddStringToObject(object, "cause", finding->cause);
    cJSON_AddStringToObject(object, "message", finding->message);
    return object;
}
