/* bosk nodes: describes the registered types, for people, for programs and for docs/nodes.md. */
#include "base/names.h"
#include "cli/stand_in.h"

#include <stdlib.h>

cJSON *default_as_json(const bosk_param_def *param) {
    return bosk_default_of(param).type == BOSK_NULL ? NULL : need(bosk_default_to_json(param));
}

static void print_json(const bosk_type_def *def) {
    print_json_line(need(bosk_type_to_json(def)));
}

/* The type, and the default, of a parameter as people read them. */
static void describe_param(const bosk_param_def *param, struct text *type, struct text *fallback) {
    for (const char *at = param->choices; *at; at++)
        bosk_append(type, *at == '|' ? ", " : "%c", *at);
    if (param->type != BOSK_CHOICE)
        bosk_append(type, "%s", bosk_param_type_name(param->type));
    if (param->flags & BOSK_FIXED)
        bosk_append(type, " (fixed)");
    cJSON *json = default_as_json(param);
    char *printed = json ? need(cJSON_PrintUnformatted(json)) : NULL;
    bosk_append(fallback, "%s",
                printed                        ? printed
                : param->flags & BOSK_REQUIRED ? "required"
                                               : "none");
    cJSON_free(printed);
    cJSON_Delete(json);
}

static void print_details(const bosk_type_def *def, bool markdown) {
    printf(markdown ? "\n### %s\n\n" : "%s\n  ", def->name);
    /* The page lists these types together, whatever their kind, under a heading that says why. */
    if (is_for_importers(def) && markdown)
        printf("*(%s)* ", bosk_kind_name(def->kind));
    else if (is_for_importers(def))
        fputs(FOR_IMPORTERS_NOTE " ", stdout);
    puts(def->description);
    /* On the page, the policy that every action has is told once. */
    uint32_t count = def->param_count - (markdown && def->kind == BOSK_ACTION);
    if (markdown && count > 0)
        puts("\n| Parameter | Type | Default | Meaning |\n|---|---|---|---|");
    for (uint32_t i = 0; i < count; i++) {
        struct text type = {0};
        struct text fallback = {0};
        describe_param(&def->params[i], &type, &fallback);
        printf(markdown ? "| `%s` | %s | %s | %s |\n" : "  %s: %s; default: %s\n      %s\n",
               def->params[i].name, type.bytes, fallback.bytes, def->params[i].description);
    }
}

static void print_kind(const bosk_forest *forest, const struct options *options, bosk_kind kind,
                       bool for_importers) {
    const bosk_type_def *def;
    for (uint32_t i = 0; (def = bosk_get_type(forest, i)); i++) {
        if (def->kind != kind || is_for_importers(def) != for_importers)
            continue;
        if (options->json)
            print_json(def);
        else if (options->markdown)
            print_details(def, true);
        else
            printf("  %-20s %.*s.\n", def->name, (int)strcspn(def->description, "."),
                   def->description);
    }
}

static void print_all(const bosk_forest *forest, const struct options *options) {
    static const struct {
        bosk_kind kind;
        const char *title;
    } groups[] = {{BOSK_COMPOSITE, "Composites"}, {BOSK_DECORATOR, "Decorators"},
                  {BOSK_CONDITION, "Conditions"}, {BOSK_ACTION, "Actions"},
                  {BOSK_STRATEGY, "Strategies"},  {BOSK_ROOT, "Roots"}};
    if (options->markdown)
        puts("# Built-in nodes\n\n"
             "`bosk nodes --markdown` writes this page from the registered types, and a test keeps "
             "the two the same.\n\n"
             "Any parameter that is not marked as fixed can also come from [a key or an "
             "expression](files.md#parameters).\n"
             "Every action also has `policy`: the result when it is done, which is `success` "
             "unless it says `failure`.");
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        if (!options->json)
            printf(options->markdown ? "\n## %s\n"
                   : group           ? "\n%s\n"
                                     : "%s\n",
                   groups[group].title);
        print_kind(forest, options, groups[group].kind, false);
    }
    if (options->markdown && !options->json)
        puts("\n## For imported trees\n\n"
             "Each of these types mirrors a quirk of another tool, so that an [imported "
             "tree](importing.md) runs as it did there.\n"
             "They load in any file, but a tree that is written for Bosk seldom needs them. They "
             "have the flag\n"
             "`BOSK_FOR_IMPORTERS`. The schema and the palettes list them last, and mark them.");
    else if (!options->json)
        puts("\nFor imported trees");
    for (size_t group = 0; group < COUNT_OF(groups); group++)
        print_kind(forest, options, groups[group].kind, true);
}

static enum exit_code print_one(const bosk_forest *forest, const char *name,
                                const struct options *options) {
    const bosk_type_def *def = bosk_get_type(forest, bosk_find_type(forest, name));
    if (def && options->json)
        print_json(def);
    else if (def)
        print_details(def, options->markdown);
    if (def)
        return EXIT_FINE;
    struct suggestion suggestion = {.wanted = name};
    struct text text = {0};
    for (uint32_t i = 0; (def = bosk_get_type(forest, i)); i++)
        bosk_consider_name(&suggestion, def->name);
    bosk_append(&text, "no built-in type is called %s%s", QUOTE(name), suggestion.phrase);
    complain(text.bytes);
    return EXIT_BAD_USAGE;
}

static void print_palette(bosk_forest *forest, uint32_t form) {
    uint32_t length;
    bosk_export_types(forest, form, NULL, 0, &length);
    char *text = need(malloc(length + (size_t)1));
    fputs(need(bosk_export_types(forest, form, text, length + 1, &length) == BOSK_OK ? text : NULL),
          stdout);
    free(text);
    for (bosk_message message; bosk_next_message(forest, &message);) {
        struct text note = {0};
        bosk_append(&note, "note: %s", message.text);
        complain(note.bytes);
    }
}

enum exit_code nodes_command(const struct options *options) {
    struct stand_ins stand_ins = {.forest = need(bosk_forest_create(NULL)), .options = options};
    enum exit_code code = EXIT_FINE;
    if (options->palette && (options->file_count > 0 || options->json || options->markdown)) {
        complain("a palette holds every type, so it takes no TYPE, --json or --markdown");
        code = EXIT_BAD_USAGE;
    } else if (apply_options(&stand_ins) != BOSK_OK) {
        complain(bosk_last_error(stand_ins.forest));
        code = EXIT_BAD_INPUT;
    } else if (options->palette) {
        print_palette(stand_ins.forest, options->palette);
    } else if (options->file_count == 0) {
        print_all(stand_ins.forest, options);
    }
    for (int i = 0; i < options->file_count && code == EXIT_FINE; i++)
        code = print_one(stand_ins.forest, options->files[i], options);
    bosk_arena_free(&stand_ins.arena);
    bosk_forest_destroy(stand_ins.forest);
    return code;
}
