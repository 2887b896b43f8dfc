/* Where a piece of text stands in its file. */
#ifndef BOSK_SPOT_H
#define BOSK_SPOT_H

#include "base/text.h"

/* Lines and columns count from 1, and columns and lengths are in characters. What is not known is
 * 0. */
struct spot {
    uint32_t line, column, length;
};

/* Narrows the spot of a quoted string to some bytes of its text. A string that is written with
 * escapes keeps its whole spot. */
static inline struct spot spot_within(struct spot string, const char *text, size_t start,
                                      size_t length) {
    if (string.length != bosk_count_characters(text, strlen(text)) + 2)
        return string;
    return (struct spot){string.line,
                         string.column + 1 + (uint32_t)bosk_count_characters(text, start),
                         length ? (uint32_t)bosk_count_characters(text + start, length) : 1};
}

#endif
