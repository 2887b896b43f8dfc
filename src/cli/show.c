/* bosk show: a tree as text, or for Graphviz or Mermaid. */
#include "cli/caption.h"

#include <ctype.h>

/* Box-drawing characters, as UTF-8 whatever the compiler takes this file to be. */
#define DOWN "\xE2\x94\x82"
#define FORK "\xE2\x94\x9C\xE2\x94\x80"
#define BEND "\xE2\x94\x94\xE2\x94\x80"

enum {
    LONGEST_PHRASE = 100, /* Bytes of a name, or of a parameter with its value. */
    MOST_PARAMS = 12
};

struct notation;

struct picture {
    const struct notation *notation;
    /* For each depth, whether the last node there has a later sibling. */
    bool has_more[BOSK_MAX_DEPTH + 1];
};

struct notation {
    const char *opening, *closing;
    const char *after_title, *between_params;
    void (*print_phrase)(const char *phrase);
    void (*print_node)(struct picture *picture, uint32_t index, const struct caption *caption);
};

static void shorten(struct text *text, size_t start) {
    if (text->length <= start + LONGEST_PHRASE)
        return;
    text->length = (uint32_t)(start + bosk_valid_utf8(text->bytes + start, LONGEST_PHRASE));
    bosk_append(text, "...");
}

static void print_caption(const struct notation *notation, const struct caption *caption) {
    struct text title = {0};
    bosk_append(&title, "%s", caption->disabled_type ? caption->disabled_type : caption->type);
    shorten(&title, 0);
    if (*caption->node.name) {
        size_t start = title.length;
        bosk_append(&title, " \"%s", caption->node.name);
        shorten(&title, start);
        bosk_append(&title, "\"");
    }
    if (caption->route.length > 0) {
        size_t start = title.length;
        bosk_append(&title, " %s", caption->route.bytes);
        shorten(&title, start);
    }
    bosk_append(&title, "%s", caption->disabled_type ? " (disabled)" : "");
    notation->print_phrase(title.bytes);
    uint32_t count = 0;
    for (const struct draft_param *param = caption->params; param && count <= MOST_PARAMS;
         param = param->next) {
        if (is_in_route(caption, param))
            continue;
        struct text phrase = {0};
        bosk_append(&phrase, "%s: ", param->name);
        spell_param(&phrase, param);
        shorten(&phrase, 0);
        fputs(count == 0 ? notation->after_title : notation->between_params, stdout);
        notation->print_phrase(count++ < MOST_PARAMS ? phrase.bytes : "...");
    }
}

static void print_text_phrase(const char *phrase) {
    print_safely(stdout, phrase);
}

static void print_text_node(struct picture *picture, uint32_t index,
                            const struct caption *caption) {
    uint32_t depth = caption->node.depth;
    picture->has_more[depth] = caption->node.next_sibling != BOSK_NONE;
    for (uint32_t above = 1; above < depth; above++)
        fputs(picture->has_more[above] ? DOWN "  " : "   ", stdout);
    if (index > 0)
        fputs(picture->has_more[depth] ? FORK " " : BEND " ", stdout);
    print_caption(picture->notation, caption);
    putchar('\n');
}

/* How the two diagrams draw each kind of node. The last is for all the others. */
static const struct shape {
    const char *kind, *graphviz, *mermaid_opening, *mermaid_closing;
} SHAPES[] = {
    {"root", "shape=box, peripheries=2", "[[", "]]"}, {"composite", "shape=box", "[", "]"},
    {"decorator", "shape=hexagon", "{{", "}}"},       {"condition", "shape=ellipse", "([", "])"},
    {NULL, "shape=box, style=rounded", "(", ")"},
};

static const struct shape *shape_of(const struct caption *caption) {
    const struct shape *shape = SHAPES;
    while (shape->kind && strcmp(shape->kind, caption->kind) != 0)
        shape++;
    return shape;
}

static void print_graphviz_phrase(const char *phrase) {
    for (const char *at = phrase; *at; at++) {
        size_t control = control_length(at);
        if (control > 0)
            printf("\\\\x%02x", (unsigned char)*(at += control - 1));
        else if (*at == '&') /* Even a plain label has entities. */
            fputs("&amp;", stdout);
        else
            printf(*at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    }
}

static void print_graphviz_node(struct picture *picture, uint32_t index,
                                const struct caption *caption) {
    printf("  n%u [%s, label=\"", index, shape_of(caption)->graphviz);
    print_caption(picture->notation, caption);
    puts("\"]");
    if (index > 0)
        printf("  n%u -> n%u\n", caption->node.parent, index);
}

/* A label can hold HTML, Markdown, formulas and icons, so most punctuation goes by its number. */
static bool is_plain_in_mermaid(const char *phrase, const char *at) {
    if ((unsigned char)*at >= 0x80 || isalnum((unsigned char)*at))
        return true;
    if (at == phrase)
        return false;
    if (*at == '_' || *at == '.') /* Inside a word they begin neither emphasis nor a list. */
        return isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
    return strchr(" ,'=+-/?", *at) != NULL || (*at == ':' && at[1] == ' ');
}

/* Mermaid acts on some marks even when they are given by number: the starts of a formula and of an
 * icon, and the two marks that it uses for entities. They are given in halves. */
static bool is_inside_mermaid_mark(const char *phrase, const char *at) {
    static const char *const marks[][2] = {
        {"$", "$"}, {":", "fa-"}, {"\xEF\xAC\x82", "\xC2\xB0"}, {"\xC2\xB6", "\xC3\x9F"}};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        size_t before = strlen(marks[i][0]);
        if ((size_t)(at - phrase) >= before && memcmp(at - before, marks[i][0], before) == 0 &&
            strncmp(at, marks[i][1], strlen(marks[i][1])) == 0)
            return true;
    }
    return false;
}

static void print_mermaid_phrase(const char *phrase) {
    for (const char *at = phrase; *at; at++) {
        size_t control = control_length(at);
        if (is_inside_mermaid_mark(phrase, at))
            fputs("#8288;", stdout); /* The word joiner, which is invisible. */
        if (control > 0)
            printf("#92;x%02x", (unsigned char)*(at += control - 1));
        else
            printf(is_plain_in_mermaid(phrase, at) ? "%c" : "#%d;", *at);
    }
}

static void print_mermaid_node(struct picture *picture, uint32_t index,
                               const struct caption *caption) {
    const struct shape *shape = shape_of(caption);
    fputs("  ", stdout);
    if (index > 0)
        printf("n%u --> ", caption->node.parent);
    printf("n%u%s\"", index, shape->mermaid_opening);
    print_caption(picture->notation, caption);
    printf("\"%s\n", shape->mermaid_closing);
}

static const struct notation NOTATIONS[] = {
    [FORMAT_TEXT] = {"", "", "  ", ", ", print_text_phrase, print_text_node},
    [FORMAT_GRAPHVIZ] = {"digraph {\n  ordering=out\n  node [fontname=Helvetica, fontsize=11]\n"
                         "  edge [arrowhead=none]\n",
                         "}\n", "\\n", "\\n", print_graphviz_phrase, print_graphviz_node},
    [FORMAT_MERMAID] = {"flowchart TD\n", "", "<br>", "<br>", print_mermaid_phrase,
                        print_mermaid_node},
};

enum exit_code show_command(const struct options *options) {
    struct run run;
    bosk_status status = open_run(&run, options, NULL);
    if (status == BOSK_OK)
        status = load_run(&run, options->files[0]);
    if (status == BOSK_OK) {
        struct picture picture = {&NOTATIONS[options->format]};
        struct caption caption;
        fputs(picture.notation->opening, stdout);
        for (uint32_t i = 0; read_caption(&run, i, &caption); i++)
            picture.notation->print_node(&picture, i, &caption);
        fputs(picture.notation->closing, stdout);
    } else {
        explain_failure(run.forest, run.draft);
    }
    close_run(&run);
    return status == BOSK_OK ? EXIT_FINE : EXIT_BAD_INPUT;
}
