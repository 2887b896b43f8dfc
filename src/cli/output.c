#include "cli/tool.h"

#include <stdlib.h>

void *need(void *pointer) {
    if (!pointer) {
        complain("out of memory");
        exit(EXIT_BAD_INPUT);
    }
    return pointer;
}

void print_json_line(cJSON *object) {
    char *line = need(cJSON_PrintUnformatted(object));
    puts(line);
    cJSON_free(line);
    cJSON_Delete(object);
}

void print_safely(FILE *stream, const char *text) {
    while (*text) {
        size_t plain = 0;
        while ((unsigned char)text[plain] >= ' ' && text[plain] != 0x7F)
            plain++;
        fwrite(text, 1, plain, stream);
        text += plain;
        if (*text)
            fprintf(stream, "\\x%02x", (unsigned)*text++);
    }
}

void complain(const char *message) {
    fflush(stdout);
    fputs("bosk: ", stderr);
    print_safely(stderr, message);
    fputc('\n', stderr);
}

void print_remarks(const bosk_draft *draft) {
    for (uint32_t i = 0; bosk_draft_remark(draft, i); i++) {
        struct text text = {0};
        bosk_append(&text, "note: %s", bosk_draft_remark(draft, i));
        complain(text.bytes);
    }
}
