/* What the parts of the reader of Bosk's own format share. A mistake is listed as a finding, and
 * reading goes on past it. */
#ifndef BOSK_NATIVE_READER_H
#define BOSK_NATIVE_READER_H

#include "formats/native/native.h"

struct reader {
    bosk_draft *draft;
    const char *file;
    int64_t version;
    bosk_draft_node node;             /* The node or root that is being read, or 0. */
    struct declaration_table *shared; /* The file's own table, or NULL in version 1. */
    struct text problem; /* The problem is empty but for the moment before it is listed. */
};

static inline bool can_go_on(const struct reader *reader) {
    return reader->draft->status == BOSK_OK;
}

/* trees.c */

PRINTF(3, 4)
void bosk_refuse_json(struct reader *reader, struct spot spot, const char *format, ...);

/* Sorts an object's members as bosk_json_members() does, but keeps those that are null. The keys
 * from position `first_new` on came with version 2. `subject` begins each message. Returns false if
 * this is no object. */
bool bosk_read_members(struct reader *reader, const char *subject, const cJSON *object,
                       const char *const *keys, size_t first_new, const cJSON **members);

/* Returns an optional member if it is there and of the kind that it should be, or else NULL. */
const cJSON *bosk_expect_member(struct reader *reader, const cJSON *member, int kind);
/* Reads an optional member that is true or false. */
bool bosk_read_flag(struct reader *reader, const char *subject, const cJSON *member);

/* Reads a value, of which messages say that it is the `what` of this name. */
bool bosk_read_value(struct reader *reader, const char *what, const char *name, const cJSON *json,
                     bool may_bind, bosk_value *value);

/* declarations.c */

/* Reads "keys", "signals" or "enums" into a table. `json` may be NULL. */
void bosk_read_declarations(struct reader *reader, const cJSON *json, enum declared_kind kind,
                            struct declaration_table **table);

/* uses.c */

/* Reads a file's "uses", which may be NULL, and has the draft fetch those files when it is
 * completed. The file's trees must be the draft's nodes from `first_node` to its last. */
void bosk_read_uses(struct reader *reader, const cJSON *json, bosk_draft_node first_node);

#endif
