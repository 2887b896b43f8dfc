/* Changing a byte of JSON or XML seldom gets past the parser, so most changes are made to a whole
 * piece: a string, a number, a pair of brackets or an element. */
#include "base/number.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

size_t LLVMFuzzerMutate(char *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const char *first, size_t first_size, const char *second,
                                 size_t second_size, char *data, size_t most, unsigned seed);
int LLVMFuzzerInitialize(const int *count, char ***arguments);

struct span {
    const char *bytes;
    size_t size;
};

static char dictionary[1 << 18];
static struct span words = {dictionary};
static char spare[1 << 16];

static const char KINDS[] = "\"\"\"{{[(<<0";

static const char *const NUMBERS[] = {
    "0",   "1",     "2",     "-1",         "-2",         "0.001", "1e-320",
    "255", "65536", "1e308", "2147483648", "4294967296", "-1e19", "9223372036854775807"};

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    for (int i = 1; i < *count; i++) {
        const char *argument = (*arguments)[i];
        FILE *file = strncmp(argument, "-dict=", 6) == 0 ? fopen(argument + 6, "rb") : NULL;
        if (file) {
            words.size = fread(dictionary, 1, sizeof dictionary, file);
            fclose(file);
        }
    }
    return 0;
}

static bool opens(struct span text, size_t at, char kind) {
    if (kind == '0')
        return isdigit((unsigned char)text.bytes[at]);
    if (text.bytes[at] != kind)
        return false;
    if (kind == '<')
        return at + 1 < text.size && isalpha((unsigned char)text.bytes[at + 1]);
    return kind != '"' || at == 0 || strchr(" \n:=,[{", text.bytes[at - 1]);
}

static bool closes(struct span text, size_t at, char kind) {
    if (kind != '<')
        return text.bytes[at] == (kind == '(' ? ')' : kind + 2);
    size_t start = at;
    while (start > 0 && isalnum((unsigned char)text.bytes[start - 1]))
        start--;
    return text.bytes[at] == '>' && start > 0 && text.bytes[start - 1] == '/';
}

static size_t end_of_piece(struct span text, size_t start, char kind) {
    size_t end = start + 1;
    for (int depth = 1; end < text.size && depth > 0; end++) {
        if (kind == '0' && !isdigit((unsigned char)text.bytes[end]))
            break;
        if (kind == '"')
            depth -= text.bytes[end] == '"';
        else if (kind != '0')
            depth += opens(text, end, kind) - closes(text, end, kind);
    }
    return end;
}

/* Picks a piece of one kind. Its size is 0 if the text has none. */
static struct span pick_piece(struct span text, char kind, uint64_t *random) {
    size_t offset = next_random(random) >> 40;
    for (size_t i = 0; i < text.size; i++) {
        size_t start = (offset + i) % text.size;
        if (opens(text, start, kind))
            return (struct span){text.bytes + start, end_of_piece(text, start, kind) - start};
    }
    return (struct span){text.bytes, 0};
}

/* Returns the new size. `old` lies in the data, and `fresh` may. */
static size_t replace(char *data, size_t size, size_t most, struct span old, struct span fresh) {
    size_t start = (size_t)(old.bytes - data);
    if (size - old.size + fresh.size > most || fresh.size > sizeof spare)
        return size;
    memmove(spare, fresh.bytes, fresh.size);
    memmove(data + start + fresh.size, old.bytes + old.size, size - start - old.size);
    memcpy(data + start, spare, fresh.size);
    return size - old.size + fresh.size;
}

static struct span with_other_bytes(struct span piece) {
    size_t inside = piece.size - 2;
    memcpy(spare, piece.bytes, piece.size);
    inside = LLVMFuzzerMutate(spare + 1, inside, inside + 32);
    spare[inside + 1] = piece.bytes[piece.size - 1];
    return (struct span){spare, inside + 2};
}

static struct span doubled(struct span piece, char kind) {
    size_t second = piece.size + (kind != '<');
    memcpy(spare, piece.bytes, piece.size);
    spare[piece.size] = ',';
    memcpy(spare + second, piece.bytes, piece.size);
    return (struct span){spare, second + piece.size};
}

size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t most, unsigned seed) {
    uint64_t random = seed;
    const struct span text = {data, size};
    char kind = KINDS[next_random(&random) % strlen(KINDS)];
    const struct span old = pick_piece(text, kind, &random);
    uint64_t choice = next_random(&random) % 8;
    if (old.size == 0 || old.size > sizeof spare / 4 || choice == 0)
        return LLVMFuzzerMutate(data, size, most);
    const char *number = NUMBERS[next_random(&random) % COUNT_OF(NUMBERS)];
    struct span fresh;
    if (kind == '0' || choice == 1)
        fresh = (struct span){number, kind == '<' ? 0 : strlen(number)};
    else if (choice == 2)
        fresh = pick_piece(text, KINDS[next_random(&random) % strlen(KINDS)], &random);
    else if (choice <= 4 || old.size < 3)
        fresh = pick_piece(kind == '"' && choice == 3 ? words : text, kind, &random);
    else
        fresh = kind == '"' || choice == 5 ? with_other_bytes(old) : doubled(old, kind);
    return replace(data, size, most, old, fresh);
}

size_t LLVMFuzzerCustomCrossOver(const char *first, size_t first_size, const char *second,
                                 size_t second_size, char *data, size_t most, unsigned seed) {
    uint64_t random = seed;
    char kind = KINDS[next_random(&random) % strlen(KINDS)];
    size_t size = first_size < most ? first_size : most;
    memcpy(data, first, size);
    const struct span old = pick_piece((struct span){data, size}, kind, &random);
    return replace(data, size, most, old,
                   pick_piece((struct span){second, second_size}, kind, &random));
}
