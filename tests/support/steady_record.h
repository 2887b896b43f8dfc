/* A digest of what happened in a steady game, which can also be written out as text. */
#ifndef STEADY_RECORD_H
#define STEADY_RECORD_H

#include "base/hash.h"

#include <stdio.h>

struct record {
    uint64_t digest;
    FILE *log; /* Gets the text, or is NULL if only the digest is wanted. */
};

/* Digests some numbers. The log gets `format`, with the next number in place of each % in decimal,
 * or of each # in hexadecimal. */
void record_numbers(struct record *record, const char *format, const uint64_t *numbers,
                    size_t count);

#define RECORD(record, format, ...) \
    record_numbers(record, format, (const uint64_t[]){__VA_ARGS__}, \
                   sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

/* These two digest a text or a value. The log gets it as a line, after `label`. */
void record_text(struct record *record, const char *label, const char *text);
void record_value(struct record *record, const char *label, const bosk_value *value);

#endif
