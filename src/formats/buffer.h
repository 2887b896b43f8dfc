/* Text of any length. Once memory has run out, additions do nothing. */
#ifndef BOSK_BUFFER_H
#define BOSK_BUFFER_H

#include "base/memory.h"

#include <cJSON.h>

struct buffer {
    struct environment *environment;
    ARRAY(char) text; /* A NUL follows the text, if it has any items. The owner releases them. */
    bool failed;
};

void bosk_put_bytes(struct buffer *buffer, const char *bytes, size_t length);
void bosk_put(struct buffer *buffer, const char *string);

/* Prints JSON and frees it. NULL stands for a lack of memory. */
void bosk_put_json(struct buffer *buffer, cJSON *json, bool formatted);

/* Copies the text to a caller's buffer as the public headers describe, and releases it. */
bosk_status bosk_hand_over(struct buffer *buffer, char *to, uint32_t capacity, uint32_t *length);

#endif
