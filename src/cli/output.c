/* Prints the tool's JSON and errors, and keeps a file's control codes from reaching a terminal. */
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

size_t control_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] == 0xC2 && bytes[1] >= 0x80 && bytes[1] < 0xA0)
        return 2;
    return bytes[0] < ' ' || bytes[0] == 0x7F;
}

void print_safely(FILE *stream, const char *text) {
    while (*text) {
        size_t plain = 0;
        while (control_length(text + plain) == 0)
            plain++;
        fwrite(text, 1, plain, stream);
        text += plain;
        if (*text) {
            text += control_length(text);
            fprintf(stream, "\\x%02x", (unsigned char)text[-1]);
        }
    }
}

void complain(const char *message) {
    fflush(stdout);
    fputs("bosk: ", stderr);
    print_safely(stderr, message);
    fputc('\n', stderr);
}
