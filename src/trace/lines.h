/* Writes JSON objects, one to a line, without a parser's help. */
#ifndef BOSK_LINES_H
#define BOSK_LINES_H

#include "base/memory.h"

struct lines {
    struct environment *environment;
    ARRAY(char) text; /* A NUL follows each whole line. */
    uint32_t whole;   /* How many bytes of the text are whole lines. */
    uint32_t most_bytes;
    bool lost; /* A line did not fit. Nothing is added until the owner clears this. */
};

/* Adds text that is whole lines already. */
void bosk_lines_copy(struct lines *lines, const struct lines *other);

/* Begins a line. A frame of 0 is left out. */
void bosk_line_begin(struct lines *lines, uint64_t frame, const char *event);
/* Ends a line. Returns false if the line was lost. */
bool bosk_line_end(struct lines *lines);

/* The functions below add members. `name` needs no escaping. It is NULL for an item of a list, or
 * after bosk_line_name(). */

/* Starts a member with a name of the user's. */
void bosk_line_name(struct lines *lines, const char *name);
/* Adds a member that is text. Text that is NULL or empty is left out. */
void bosk_line_text(struct lines *lines, const char *name, const char *text);
void bosk_line_joined(struct lines *lines, const char *name, const char *prefix, const char *text);
void bosk_line_count(struct lines *lines, const char *name, uint64_t count);
void bosk_line_seconds(struct lines *lines, const char *name, bosk_time time);
/* Adds a value in the form that tree files have. */
void bosk_line_value(struct lines *lines, const char *name, const bosk_value *value);
/* Starts or ends a list or an object. */
void bosk_line_open(struct lines *lines, const char *name, char bracket);
void bosk_line_close(struct lines *lines, char bracket);

static inline void empty_lines(struct lines *lines) {
    lines->text.count = lines->whole = 0;
}

#endif
