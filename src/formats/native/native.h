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

/* Besides its labels, these members of an item of "transitions" are no parameters. */
enum {
    TRANSITIONS_CHILD = BOSK_LABEL_COUNT,
    TRANSITIONS_DISABLED
};

/* Returns the label or the member above that has this name, or BOSK_NONE for a parameter. */
static inline uint32_t find_own_member_of_transition(const char *name) {
    static const char *const names[] = {[BOSK_LABEL_NAME] = "name",
                                        [BOSK_LABEL_ID] = "id",
                                        [BOSK_LABEL_NOTE] = "note",
                                        [TRANSITIONS_CHILD] = "child",
                                        [TRANSITIONS_DISABLED] = "disabled"};
    for (uint32_t i = BOSK_LABEL_NAME; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    return BOSK_NONE;
}

#endif
