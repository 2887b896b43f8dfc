/* Writes the files of checking.h, and checks them. */
#include "support/checking.h"

#include "base/values.h"
#include "support/notation.h"

#include <stdio.h>
#include <stdlib.h>

static char file[1 << 14];

const char *json_of(const char *notation) {
    char *json = expand_json(notation);
    snprintf(file, sizeof file, "%s", json);
    free(json);
    return file;
}

const char *version_2(const char *shared, const char *notation) {
    char braced[1 << 12];
    snprintf(braced, sizeof braced, "{bosk:2%s%s}", *shared ? "," : "", shared);
    char *start = expand_json(braced);
    char *rest = expand_notation(notation);
    snprintf(file, sizeof file, "%.*s%s", (int)strlen(start) - 1, start, strchr(rest, ','));
    free(start);
    free(rest);
    return file;
}

static struct {
    const char *name;
    char text[sizeof file];
} offered[4];

static bosk_status resolve(void *user, const bosk_wanted *wanted, bosk_draft *draft) {
    (void)user;
    for (size_t i = 0; i < sizeof offered / sizeof *offered; i++)
        if (offered[i].name && strcmp(offered[i].name, wanted->name) == 0)
            return bosk_draft_read(draft, offered[i].text, (uint32_t)strlen(offered[i].text), NULL);
    return BOSK_MISSING;
}

void offer_json(const char *name, const char *notation) {
    size_t i = 0;
    while (offered[i].name && strcmp(offered[i].name, name) != 0)
        ck_assert_uint_lt(++i, sizeof offered / sizeof *offered);
    offered[i].name = name;
    snprintf(offered[i].text, sizeof offered[i].text, "%s", json_of(notation));
    bosk_set_resolver(world.forest, resolve, NULL);
}

static const char *skip_characters(const char *at, uint32_t count) {
    for (; count > 0 && *at; count--)
        for (at++; (*at & 0xC0) == 0x80;)
            at++;
    return at;
}

static void put_marked(FILE *out, const char *text, const bosk_finding *finding) {
    for (size_t i = 0; i < sizeof offered / sizeof *offered; i++)
        if (offered[i].name && strcmp(offered[i].name, finding->file) == 0)
            text = offered[i].text;
    for (uint32_t line = 1; line < finding->line; line++)
        text = strchr(text, '\n') + 1;
    const char *start = skip_characters(text, finding->column - (finding->column > 0));
    for (const char *at = start; at < skip_characters(start, finding->length); at++)
        if (*at != '"')
            fputc(*at, out);
}

const char *findings_in(const char *text) {
    static char lines[1 << 14];
    FILE *out = fmemopen(lines, sizeof lines, "w");
    bosk_draft *draft = bosk_draft_create(world.forest);
    bosk_draft_read(draft, text, (uint32_t)strlen(text), NULL);
    const bosk_status status = bosk_draft_check(draft);
    const bosk_finding *finding;
    bool has_error = false;
    lines[0] = '\0';
    for (uint32_t i = 0; (finding = bosk_draft_finding(draft, i)); i++) {
        fprintf(out, "%c <", "EWN"[finding->severity]);
        put_marked(out, text, finding);
        fputs("> ", out);
        for (const char *at = finding->cause; *at; at++)
            fputc(*at == '"' ? '\'' : *at, out);
        fputc('\n', out);
        has_error |= finding->severity == BOSK_SEVERITY_ERROR;
    }
    fclose(out);
    ck_assert_msg(has_error == (status != BOSK_OK), "status %d with <%.1500s>", status, lines);
    bosk_draft_destroy(draft);
    return lines;
}

const char *findings_in_version_1(const char *notation) {
    char *json = expand_notation(notation);
    const char *lines = findings_in(json);
    free(json);
    return lines;
}

bosk_status load_text(const char *text) {
    return bosk_load(world.forest, text, (uint32_t)strlen(text), NULL, &world.blueprint);
}

static bool is_same_param(const bosk_value *left, const bosk_value *right) {
    if (is_bound(left))
        return left->type == right->type && strcmp(left->string, right->string) == 0;
    return bosk_identical(left, right);
}

void expect_same_nodes(bosk_forest *forest, bosk_blueprint left, bosk_blueprint right) {
    bosk_node_info nodes[2];
    uint32_t index = 0;
    for (; bosk_get_node(forest, left, index, &nodes[0]) == BOSK_OK; index++) {
        ck_assert_int_eq(bosk_get_node(forest, right, index, &nodes[1]), BOSK_OK);
        ck_assert_ptr_eq(nodes[0].type, nodes[1].type);
        ck_assert_str_eq(nodes[0].name, nodes[1].name);
        ck_assert_str_eq(nodes[0].id, nodes[1].id);
        ck_assert_uint_eq(nodes[0].parent, nodes[1].parent);
        for (uint32_t i = 0; i < nodes[0].type->param_count; i++)
            ck_assert_msg(is_same_param(&nodes[0].params[i], &nodes[1].params[i]), "node %u: %s",
                          index, nodes[0].type->params[i].name);
    }
    ck_assert_uint_gt(index, 1);
    ck_assert_int_ne(bosk_get_node(forest, right, index, &nodes[1]), BOSK_OK);
}
