/* Reads the command line. */
#include "base/names.h"
#include "base/number.h"
#include "base/platform.h"
#include "cli/tool.h"

#include <stdlib.h>

enum {
    TREE = 1 << 0,
    SCENARIO = 1 << 1,
    FRAMES = 1 << 2,
    JSON = 1 << 3,
    ROOT = 1 << 4,
    MARKDOWN = 1 << 5,
    TYPES = 1 << 6,
    DEFINE = 1 << 7,
    PALETTE = 1 << 8,
    FORMAT = 1 << 9,
    TRACE = 1 << 10,
    OUTPUT = 1 << 11,
    WITH = 1 << 12,
    STRICT = 1 << 13,
    AGAINST = 1 << 14,
    LOADING = WITH | ROOT | TYPES | DEFINE
};

static const struct option {
    unsigned bit;
    const char *name, *value, *help;
} OPTIONS[] = {
    {TREE, "--tree", "NAME", "the tree to use, in place of the file's main one"},
    {SCENARIO, "--scenario", "FILE", "a script for the stand-ins and the host"},
    {FRAMES, "--frames", "N", "how many frames to run (default: the scenario's, or 10)"},
    {TRACE, "--trace", "FILE", "a trace to replay, from a game or from bosk run --json"},
    {OUTPUT, "-o", "FILE", "where to write the page"},
    {FORMAT, "--format", "NAME", "text, which is the default, or graphviz or mermaid"},
    {WITH, "--with", "PATH", "another file of the project, or a folder; give it once for each"},
    {ROOT, "--root", "FOLDER", "where subtree files may be (default: the file's own folder)"},
    {TYPES, "--types", "FILE", "the host's exported types; any other is then an error"},
    {DEFINE, "--define", "NAME=VALUE", "a constant for other tools' files; give it once for each"},
    {AGAINST, "--against", "OLD", "also list what games saved with an older file would lose"},
    {PALETTE, "--palette", "EDITOR", "print a palette for groot2 or behavior3"},
    {MARKDOWN, "--markdown", NULL, "print the reference page"},
    {STRICT, "--strict", NULL, "fail on a warning too"},
    {JSON, "--json", NULL, "print one JSON object a line"},
};

enum operands {
    NO_OPERANDS,
    TYPE_NAMES,
    SCENARIOS,
    TREE_FILES,
    TREE_FILE_AND_OTHERS /* What follows the first file is as if given with --with. */
};

static const struct command {
    const char *name, *form, *help;
    unsigned options;
    enum operands operands;
    enum exit_code (*perform)(const struct options *options);
} COMMANDS[] = {
    {"run", " FILE [PATH...]",
     "Runs a tree and prints its trace. Types that are not built in get stand-ins.",
     TREE | SCENARIO | FRAMES | LOADING | JSON, TREE_FILE_AND_OTHERS, run_command},
    {"check", " FILE...",
     "Checks every tree in the files or folders, and prints all that it finds.",
     LOADING | AGAINST | STRICT | JSON, TREE_FILES, check_command},
    {"test", " SCENARIO...", "Runs scenarios, and holds each frame against what they expect.",
     LOADING | JSON, SCENARIOS, test_command},
    {"convert", " FILE [PATH...]",
     "Prints a file of any format as one Bosk file of the latest version, with its subtrees.",
     TREE | LOADING, TREE_FILE_AND_OTHERS, convert_command},
    {"show", " FILE [PATH...]",
     "Prints a tree, with its subtrees written out, as text or as a diagram.",
     TREE | FORMAT | LOADING, TREE_FILE_AND_OTHERS, show_command},
    {"view", " FILE [PATH...] -o PAGE",
     "Writes a web page that draws a tree, and replays a trace or a run.",
     TREE | SCENARIO | FRAMES | TRACE | OUTPUT | LOADING, TREE_FILE_AND_OTHERS, view_command},
    {"nodes", " [TYPE...]", "Lists the built-in types, or describes those that are named.",
     TYPES | PALETTE | MARKDOWN | JSON, TYPE_NAMES, nodes_command},
    {"schema", "", "Prints a JSON Schema of tree files, for completion in editors.", TYPES,
     NO_OPERANDS, schema_command},
};

static void describe(FILE *stream, const struct command *command) {
    fprintf(stream, "bosk %s%s%s\n  %s\n", command->name, command->form,
            command->options ? " [options]" : "", command->help);
    for (const struct option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++) {
        if (!(command->options & option->bit))
            continue;
        int width = fprintf(stream, "    %s %s", option->name, option->value ? option->value : "");
        fprintf(stream, "%*s%s\n", 25 - width, "", option->help);
    }
    fputc('\n', stream);
}

/* Describes one command, or with NULL all of them. */
static void help(FILE *stream, const struct command *only) {
    fprintf(stream, "Bosk %s, a behaviour-tree runtime for games.\n\nUsage:\n\n", BOSK_VERSION);
    for (const struct command *command = COMMANDS; command < COMMANDS + COUNT_OF(COMMANDS);
         command++)
        if (!only || command == only)
            describe(stream, command);
    fputs("Exit status: 0 if all is well, 1 if a file is at fault, 2 if the command line is.\n",
          stream);
}

enum exit_code misuse(const char *format, ...) {
    struct text text = {0};
    va_list values;
    va_start(values, format);
    bosk_append_values(&text, format, values);
    va_end(values);
    complain(text.bytes);
    fputs("Try \"bosk --help\".\n", stderr);
    return EXIT_BAD_USAGE;
}

static enum exit_code set_format(struct options *options, const char *name) {
    static const char *const names[] = {
        [FORMAT_TEXT] = "text", [FORMAT_GRAPHVIZ] = "graphviz", [FORMAT_MERMAID] = "mermaid"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            options->format = (enum format)i;
            return EXIT_FINE;
        }
    }
    return misuse("--format takes text, graphviz or mermaid");
}

static enum exit_code set_option(struct options *options, const struct option *option,
                                 const char *value) {
    if (!option->value != !value)
        return misuse("%s takes %s", option->name, option->value ? option->value : "no value");
    if (option->bit == FRAMES) {
        bosk_value count;
        if (!value || !bosk_parse_number(value, strlen(value), &count) ||
            count.type != BOSK_INTEGER || count.integer < 0)
            return misuse("--frames takes a whole number of 0 or more");
        options->frames = count.integer;
    }
    if (option->bit == DEFINE && (!value || *value == '=' || !strchr(value, '=')))
        return misuse("--define takes NAME=VALUE");
    if (option->bit == DEFINE)
        options->defines[options->define_count++] = value;
    if (option->bit == WITH)
        options->others[options->other_count++] = value;
    if (option->bit == PALETTE && value) {
        options->palette = strcmp(value, "groot2") == 0 ? BOSK_EXPORT_GROOT : BOSK_EXPORT_BEHAVIOR3;
        if (options->palette != BOSK_EXPORT_GROOT && strcmp(value, "behavior3") != 0)
            return misuse("--palette takes groot2 or behavior3");
    }
    if (option->bit == FORMAT && value)
        return set_format(options, value);
    if (option->bit == TYPES)
        options->types = value;
    if (option->bit == AGAINST)
        options->against = value;
    if (option->bit == TREE)
        options->tree = value;
    if (option->bit == SCENARIO)
        options->scenario = value;
    if (option->bit == TRACE)
        options->trace = value;
    if (option->bit == OUTPUT)
        options->output = value;
    if (option->bit == ROOT)
        options->root = value;
    options->markdown |= option->bit == MARKDOWN;
    options->strict |= option->bit == STRICT;
    options->json |= option->bit == JSON;
    return EXIT_FINE;
}

/* Reads the option at `**at`, and moves `*at` to its value if that is a word of its own. */
static enum exit_code read_option(const struct command *command, char ***at,
                                  struct options *options) {
    const char *word = **at;
    size_t length = strcspn(word, "=");
    struct suggestion suggestion = {.wanted = word};
    for (const struct option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++) {
        if (!(command->options & option->bit))
            continue;
        bosk_consider_name(&suggestion, option->name);
        if (strlen(option->name) != length || strncmp(option->name, word, length) != 0)
            continue;
        if (word[length] == '=')
            return set_option(options, option, word + length + 1);
        return set_option(options, option, option->value && (*at)[1] ? *++*at : NULL);
    }
    return misuse("%s has no option %s%s", command->name, QUOTE(word), suggestion.phrase);
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static enum exit_code perform_on_operands(const struct command *command, struct options *options) {
    const enum operands operands = command->operands;
    if (operands == NO_OPERANDS ? options->file_count > 0
                                : operands != TYPE_NAMES && options->file_count == 0)
        return misuse("the form is: bosk %s%s", command->name, command->form);
    if (operands <= TYPE_NAMES)
        return command->perform(options);
    const enum exit_code code =
        open_project(options, operands != SCENARIOS, operands == TREE_FILE_AND_OTHERS)
            ? command->perform(options)
            : EXIT_BAD_INPUT;
    close_project(options->project);
    return code;
}

/* `options` has room in its lists for every word. */
static enum exit_code perform(const struct command *command, char **words, struct options options) {
    options.files = words;
    bool only_files = false;
    for (char **at = words; *at; at++) {
        if (only_files || **at != '-') {
            options.files[options.file_count++] = *at;
        } else if (strcmp(*at, "--") == 0) {
            only_files = true;
        } else if (asks_for_help(*at)) {
            help(stdout, command);
            return EXIT_FINE;
        } else if (read_option(command, &at, &options) != EXIT_FINE) {
            return EXIT_BAD_USAGE;
        }
    }
    return perform_on_operands(command, &options);
}

static enum exit_code dispatch(char **words, struct options options) {
    if (!words[0]) {
        help(stderr, NULL);
        return EXIT_BAD_USAGE;
    }
    if (asks_for_help(words[0]) || strcmp(words[0], "help") == 0) {
        help(stdout, NULL);
        return EXIT_FINE;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("bosk " BOSK_VERSION);
        return EXIT_FINE;
    }
    struct suggestion suggestion = {.wanted = words[0]};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(words[0], COMMANDS[i].name) == 0)
            return perform(&COMMANDS[i], words + 1, options);
        bosk_consider_name(&suggestion, COMMANDS[i].name);
    }
    return misuse("there is no command %s%s", QUOTE(words[0]), suggestion.phrase);
}

#ifdef _WIN32
#include <windows.h>

/* Windows gives main() its arguments in a code page that cannot spell every path. */
static char **arguments_in_utf8(int *count) {
    wchar_t **wide = need((void *)CommandLineToArgvW(GetCommandLineW(), count));
    char **arguments = need(calloc((size_t)*count + 1, sizeof *arguments));
    for (int i = 0; i < *count; i++)
        arguments[i] = need(bosk_narrow(wide[i]));
    LocalFree((void *)wide);
    return arguments;
}
#endif

int main(int argc, char **argv) {
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ); /* A finding is printed in many small pieces. */
#ifdef _WIN32
    argv = arguments_in_utf8(&argc);
#endif
    const char **lists = need(calloc(2 * (size_t)argc + 1, sizeof *lists));
    enum exit_code code =
        dispatch(argv + (argc > 0),
                 (struct options){.defines = lists, .others = lists + argc, .frames = -1});
    free((void *)lists);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("the output could not be written");
        return EXIT_BAD_INPUT;
    }
    return (int)code;
}
