/* Expands the short notation of notation.h into a tree file. */
#include "support/notation.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char *skip_spaces(const char *at) {
    return at + strspn(at, " \n");
}

static const char *copy_word(FILE *out, const char *before, const char *at) {
    size_t length = strcspn(at, " \n(){}#@;=:");
    fprintf(out, "%s\"%.*s\"", before, (int)length, at);
    return at + length;
}

/* Inside single quotes, a backtick stands for a single quote. */
static const char *copy_string(FILE *out, const char *at) {
    fputc('"', out);
    for (at++; *at != '\''; at++)
        fputc(*at == '`' ? '\'' : *at, out);
    fputc('"', out);
    return at + 1;
}

/* Copies what lies between a brace and its partner. */
static const char *copy_members(FILE *out, const char *at) {
    for (at++; *at != '}';) {
        if (*at == '\'') {
            at = copy_string(out, at);
        } else if (isalpha((unsigned char)*at) && at[strcspn(at, ":,]} ")] == ':') {
            at = copy_word(out, "", at);
        } else if (*at == '{') {
            fputc('{', out);
            at = copy_members(out, at);
            fputc('}', out);
        } else {
            fputc(*at++, out);
        }
    }
    return at + 1;
}

static const char *copy_node(FILE *out, const char *at) {
    at = copy_word(out, "{\"type\":", skip_spaces(at));
    if (*at == '#')
        copy_word(out, ",\"id\":", at + 1);
    if (*at == '#' || *at == '@')
        at = copy_word(out, ",\"name\":", at + 1);
    for (const char *member = "params"; *at == '{'; member = "keys") {
        fprintf(out, ",\"%s\":{", member);
        at = copy_members(out, at);
        fputc('}', out);
    }
    if (*at == '(') {
        fputs(",\"children\":[", out);
        for (at = skip_spaces(at + 1); *at != ')';) {
            at = copy_node(out, at);
            fputs(*at == ')' ? "" : ",", out);
        }
        fputc(']', out);
        at++;
    }
    fputc('}', out);
    return skip_spaces(at);
}

static const char *copy_tree(FILE *out, const char *at) {
    fputs(":{", out);
    at = skip_spaces(at);
    if (*at == '{') {
        at = copy_members(out, at);
        fputc(',', out);
    }
    fputs("\"root\":", out);
    at = copy_node(out, at);
    fputc('}', out);
    return at;
}

char *expand_notation(const char *notation) {
    char *json = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&json, &size);
    fputs("{\"bosk\":1,\"main\":\"main\",\"trees\":{\"main\"", out);
    for (const char *at = copy_tree(out, notation); *at == ';';)
        at = copy_tree(out, strchr(copy_word(out, ",", skip_spaces(at + 1)), '=') + 1);
    fputs("}}", out);
    fclose(out);
    return json;
}

char *expand_json(const char *notation) {
    char *json = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&json, &size);
    fputc('{', out);
    copy_members(out, notation);
    fputc('}', out);
    fclose(out);
    return json;
}
