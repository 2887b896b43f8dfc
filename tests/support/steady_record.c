#include "support/steady_record.h"

#include <inttypes.h>

void record_numbers(struct record *record, const char *format, const uint64_t *numbers,
                    size_t count) {
    for (size_t i = 0; i < count; i++)
        record->digest = mix(record->digest, numbers[i]);
    for (size_t next = 0; record->log && *format; format++) {
        if (next == count || (*format != '%' && *format != '#'))
            fputc(*format, record->log);
        else if (*format == '#')
            fprintf(record->log, "%" PRIx64, numbers[next++]);
        else if (numbers[next++] == BOSK_NONE)
            fputs("none", record->log);
        else
            fprintf(record->log, "%" PRId64, (int64_t)numbers[next - 1]);
    }
}

/* The shared library does not export bosk_mix_bytes(), so the game has a function of its own. */
static void digest_bytes(struct record *record, const char *bytes, size_t length) {
    record->digest = mix(record->digest, length);
    for (size_t at = 0; at < length; at += 8) {
        const size_t count = length - at < 8 ? length - at : 8;
        record->digest = mix(record->digest, little_endian((const uint8_t *)bytes + at, count));
    }
}

void record_text(struct record *record, const char *label, const char *text) {
    const size_t length = strlen(text);
    digest_bytes(record, text, length);
    if (record->log)
        fprintf(record->log, "%s %s%s", label, text,
                length > 0 && text[length - 1] == '\n' ? "" : "\n");
}

static void print_value(FILE *log, const char *label, const bosk_value *value) {
    fprintf(log, "%s %s", label, bosk_value_type_name(value->type));
    if (value->type == BOSK_STRING)
        fprintf(log, " '%.*s'", (int)value->length, value->string);
    else if (value->type == BOSK_NUMBER)
        fprintf(log, " %.17g", double_from(bits_of(value->number)));
    else if (value->type == BOSK_BOOLEAN || value->type == BOSK_INTEGER)
        fprintf(log, " %" PRId64, value->integer);
    fputc('\n', log);
}

void record_value(struct record *record, const char *label, const bosk_value *value) {
    record->digest = mix(record->digest, value->type);
    if (value->type == BOSK_STRING)
        digest_bytes(record, value->string, value->length);
    else if (value->type == BOSK_NUMBER)
        record->digest = mix(record->digest, bits_of(value->number));
    else if (value->type == BOSK_BOOLEAN || value->type == BOSK_INTEGER)
        record->digest = mix(record->digest, (uint64_t)value->integer);
    if (record->log)
        print_value(record->log, label, value);
}
