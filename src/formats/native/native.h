/* Bosk's own format: see docs/files.md. */
#ifndef BOSK_NATIVE_H
#define BOSK_NATIVE_H

#include "draft/draft_data.h"
#include "formats/json.h"

enum {
    FORMAT_VERSION = 2 /* The version that is written. Every earlier one is read too. */
};

/* The words of a declaration, in the order of the values that they stand for. All end with NULL. */
extern const char *const bosk_key_type_words[];
extern const char *const bosk_key_scope_words[];
extern const char *const bosk_signal_keep_words[];

/* Adds the document's trees to the draft, and lists its errors. `file` must last as long as the
 * draft. */
void bosk_read_native(bosk_draft *draft, const cJSON *document, const char *file);

#endif
