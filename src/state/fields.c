/* Gets a node's state as a list of fields, and sets it from one, by calling its type's
 * describer. */
#include "state/fields.h"

#include "base/hash.h"
#include "types/describer.h"

#include <float.h>
#include <math.h>

/* One call of a describer, which either gets fields or sets them. */
struct transfer {
    struct describer_call call; /* The call comes first, so that it can be cast to its transfer. */
    bosk_status status;
    /* When getting fields, the environment gives the list its memory. */
    struct environment *environment;
    field_list *got; /* When getting fields, the list that they go to. */
    /* When setting fields, how the old blueprint's nodes match the new one's, or NULL. */
    const struct matching *matching;
    uint32_t old;              /* When setting fields, the index of the node that they came from. */
    const struct field *given; /* When setting fields, the next one to set. */
    uint32_t left;             /* When setting fields, how many are left. */
};

/* The largest count is no less than the latest moment plus the longest duration. */
#define LARGEST_COUNT (UINT64_C(3) << 61)

static uint64_t read_field(uint32_t type, const void *field) {
    if (type == BOSK_FIELD_FLOAT || type == BOSK_FIELD_DOUBLE)
        return bits_of(type == BOSK_FIELD_FLOAT ? *(const float *)field : *(const double *)field);
    return size_of_field(type) == 1   ? *(const uint8_t *)field
           : size_of_field(type) == 4 ? *(const uint32_t *)field
                                      : *(const uint64_t *)field;
}

static void write_field(uint32_t type, void *field, uint64_t bits) {
    if (type == BOSK_FIELD_FLOAT)
        *(float *)field = (float)double_from(bits);
    else if (type == BOSK_FIELD_DOUBLE)
        *(double *)field = double_from(bits);
    else if (size_of_field(type) == 1)
        *(uint8_t *)field = (uint8_t)bits;
    else if (size_of_field(type) == 4)
        *(uint32_t *)field = (uint32_t)bits;
    else
        *(uint64_t *)field = bits;
}

static bool is_in_range(uint32_t type, uint64_t bits) {
    if (type == BOSK_FIELD_FLOAT)
        return !isfinite(double_from(bits)) || fabs(double_from(bits)) <= FLT_MAX;
    if (type == BOSK_FIELD_BOOL || type == BOSK_FIELD_COUNT)
        return bits <= (type == BOSK_FIELD_BOOL ? 1 : LARGEST_COUNT);
    return size_of_field(type) == 8 || bits >> 8 * size_of_field(type) == 0;
}

static NOINLINE void get_slowly(struct transfer *transfer, uint32_t type, uint8_t kind,
                                const void *field) {
    field_list *got = transfer->got;
    if (transfer->status != BOSK_OK)
        return;
    if (type > BOSK_FIELD_CHILD || !is_in_range(type, read_field(type, field)))
        transfer->status = BOSK_BAD_ARGUMENT;
    else if (!RESERVE(transfer->environment, *got, got->count + 1))
        transfer->status = BOSK_OUT_OF_MEMORY;
    else
        got->items[got->count++] = (struct field){read_field(type, field), (uint8_t)(type | kind)};
}

/* Returns whether a field of one type is sound, and if so adds it to a list that has room. */
static ALWAYS_INLINE bool get_as(field_list *got, uint32_t type, uint8_t kind, const void *field) {
    const uint64_t bits = read_field(type, field);
    got->items[got->count] = (struct field){bits, (uint8_t)(type | kind)};
    got->count += is_in_range(type, bits);
    return is_in_range(type, bits);
}

/* A hash gets every field in every frame, so the commonest types each have code of their own. */
static ALWAYS_INLINE void get(struct transfer *transfer, uint32_t type, uint8_t kind,
                              const void *field) {
    field_list *got = transfer->got;
    const bool is_got = got->count < got->capacity &&
                        (type == BOSK_FIELD_COUNT  ? get_as(got, BOSK_FIELD_COUNT, kind, field)
                         : type == BOSK_FIELD_8    ? get_as(got, BOSK_FIELD_8, kind, field)
                         : type == BOSK_FIELD_BOOL ? get_as(got, BOSK_FIELD_BOOL, kind, field)
                         : type == BOSK_FIELD_32
                             ? get_as(got, BOSK_FIELD_32, kind, field)
                             : type == BOSK_FIELD_64 && get_as(got, BOSK_FIELD_64, kind, field));
    if (!is_got)
        get_slowly(transfer, type, kind, field);
}

static const struct node *child_for(const struct transfer *transfer, uint32_t child) {
    return transfer->call.state.child_count > 0 ? new_child_for(transfer->matching, child) : NULL;
}

/* Returns the new position of a child; or if that is gone, the one after the last that came before
 * it. */
static uint32_t follow_child(const struct transfer *transfer, uint64_t position) {
    const struct digest *digests = transfer->matching->old;
    uint32_t next = 0;
    for (uint32_t child = transfer->old + 1; position > 0 && child < digests[transfer->old].end;
         child = digests[child].end) {
        const struct node *new_child = child_for(transfer, child);
        if (digests[child].position == position)
            return new_child ? new_child->position : next;
        next = new_child ? (new_child->position + 1) % transfer->call.state.child_count : next;
    }
    return 0;
}

/* Takes the next field that was given, if there is one, and with NULL drops it. */
static void set(struct transfer *transfer, uint32_t type, uint8_t kind, void *field) {
    if (transfer->left == 0)
        return;
    transfer->left--;
    const struct field given = *transfer->given++;
    if (type > BOSK_FIELD_CHILD || given.type != (type | kind) || !is_in_range(type, given.bits))
        transfer->status = BOSK_BAD_ARGUMENT;
    else if (!transfer->matching)
        write_field(type, field, given.bits);
    else if (field)
        write_field(type, field,
                    type == BOSK_FIELD_CHILD ? follow_child(transfer, given.bits)
                    : type == BOSK_FIELD_KEY ? bosk_match_key(transfer->matching, given.bits)
                                             : given.bits);
}

static void get_field(struct describer_call *call, uint32_t type, void *field) {
    get((struct transfer *)call, type, 0, field);
}

static void set_field(struct describer_call *call, uint32_t type, void *field) {
    set((struct transfer *)call, type, 0, field);
}

static void get_child_fields(struct describer_call *call, uint32_t type, void *array,
                             const void *fresh) {
    (void)fresh;
    for (uint32_t i = 0; i < call->state.child_count; i++)
        get((struct transfer *)call, type, OF_CHILD, (char *)array + i * size_of_field(type));
}

static void set_child_fields(struct describer_call *call, uint32_t type, void *array,
                             const void *fresh) {
    struct transfer *transfer = (struct transfer *)call;
    char *items = array;
    const size_t size = size_of_field(type);
    for (uint32_t i = 0; i < call->state.child_count; i++) {
        write_field(type, items + i * size, fresh ? read_field(type, fresh) : 0);
        if (!transfer->matching)
            set(transfer, type, OF_CHILD, items + i * size);
    }
    if (!transfer->matching)
        return;
    const struct digest *digests = transfer->matching->old;
    for (uint32_t child = transfer->old + 1; child < digests[transfer->old].end;
         child = digests[child].end) {
        const struct node *new_child = child_for(transfer, child);
        set(transfer, type, OF_CHILD, new_child ? items + new_child->position * size : NULL);
    }
}

static bosk_state state_in(const struct tree *tree, const struct node *node, enum state_kind kind) {
    return (bosk_state){state_at(tree, offset_of_state(node, kind)), node->constants,
                        size_of_state(node, kind), node->child_count};
}

bosk_status bosk_get_fields(struct environment *environment, const struct tree *tree,
                            const struct node *node, enum state_kind kind, field_list *fields) {
    struct transfer transfer = {
        {state_in(tree, node, kind), get_field, get_child_fields}, BOSK_OK, environment, fields};
    const uint32_t first = fields->count;
    if (is_described(node, kind))
        describer_of(node, kind)(&transfer.call.state);
    if (transfer.status == BOSK_BAD_ARGUMENT)
        bosk_fail(environment, transfer.status,
                  "node %u %s: field %u of its state is of no known type, or out of its range",
                  node->index, QUOTE(name_of(node)), fields->count - first);
    return transfer.status;
}

bosk_status bosk_set_fields(const struct matching *matching, uint32_t old, struct tree *tree,
                            const struct node *node, enum state_kind kind, const field_list *fields,
                            struct field_range range) {
    struct transfer transfer = {{state_in(tree, node, kind), set_field, set_child_fields},
                                .matching = matching,
                                .old = old,
                                .given = range.count > 0 ? fields->items + range.first : NULL,
                                .left = range.count};
    transfer.call.state.is_loading = 1;
    if (is_described(node, kind))
        describer_of(node, kind)(&transfer.call.state);
    if (transfer.status == BOSK_OK || !matching)
        return BOSK_OK;
    return bosk_fail(matching->to->arena.environment, BOSK_WRONG_TYPE,
                     "node %u %s: its state had fields of other types than it has now", node->index,
                     QUOTE(name_of(node)));
}
