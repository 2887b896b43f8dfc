/* bosk check: checks every tree of every file. */
#include "cli/stand_in.h"
#include "draft/draft_data.h"

struct report {
    const char *path;
    struct stand_ins stand_ins;
    bosk_draft *draft;
    uint32_t counts[BOSK_SEVERITY_NOTE + 1];
};

/* An error that lies in no draft, as one in the file of types does, is listed as a finding too. */
static void check_file(struct report *report) {
    struct stand_ins *stand_ins = &report->stand_ins;
    bosk_status status = read_draft(stand_ins, report->path, &report->draft);
    bosk_draft *draft = report->draft;
    if (status != BOSK_OK && !draft->was_read)
        bosk_draft_spoil(draft, status);
    if (draft->status == BOSK_OK)
        bosk_draft_spoil(draft, add_stand_ins(stand_ins, draft));
    mark_called_trees(stand_ins->options->project, report->path, draft);
    if (bosk_draft_check(draft) == BOSK_OUT_OF_MEMORY)
        need(NULL);
    warn_of_near_types(stand_ins, draft);
    for (uint32_t i = 0; bosk_draft_finding(draft, i); i++)
        report->counts[bosk_draft_finding(draft, i)->severity]++;
}

static bool passes(const struct report *report) {
    return report->counts[BOSK_SEVERITY_ERROR] == 0 &&
           !(report->stand_ins.options->strict && report->counts[BOSK_SEVERITY_WARNING] > 0);
}

static void print_json(const struct report *report) {
    cJSON *object = need(cJSON_CreateObject());
    cJSON_AddStringToObject(object, "file", report->path);
    cJSON_AddBoolToObject(object, "ok", passes(report));
    cJSON_AddNumberToObject(object, "trees", report->draft->trees.count);
    cJSON_AddNumberToObject(object, "nodes", (double)report->draft->checked_nodes);
    cJSON_AddItemToObject(object, "stand_ins", list_stand_ins(&report->stand_ins));
    cJSON *const messages[] = {need(cJSON_AddArrayToObject(object, "errors")),
                               need(cJSON_AddArrayToObject(object, "warnings")),
                               need(cJSON_AddArrayToObject(object, "remarks"))};
    cJSON *findings = need(cJSON_AddArrayToObject(object, "findings"));
    const bosk_finding *finding;
    for (uint32_t i = 0; (finding = bosk_draft_finding(report->draft, i)); i++) {
        cJSON_AddItemToArray(messages[finding->severity],
                             need(cJSON_CreateString(finding->message)));
        cJSON_AddItemToArray(findings, finding_to_json(finding));
    }
    print_json_line(object);
}

static void print_count(uint64_t count, const char *noun) {
    printf("%llu %s%s", (unsigned long long)count, noun, count == 1 ? "" : "s");
}

/* A finding in a subtree's file is printed once, however many of the files use that. */
static void print_plainly(const struct report *report, struct findings *printed) {
    const bosk_finding *finding;
    for (uint32_t i = 0; (finding = bosk_draft_finding(report->draft, i)); i++) {
        if (bosk_names_find(&printed->messages, finding->message) != BOSK_NONE)
            continue;
        print_finding(finding);
        bosk_list_finding(printed, finding);
    }
    print_safely(stdout, report->path);
    fputs(passes(report) ? ": ok, " : ": ", stdout);
    if (passes(report)) {
        print_count(report->draft->trees.count, "tree");
        fputs(", ", stdout);
        print_count(report->draft->checked_nodes, "node");
    } else {
        print_count(report->counts[BOSK_SEVERITY_ERROR], "error");
    }
    if (report->counts[BOSK_SEVERITY_WARNING] > 0) {
        fputs(", ", stdout);
        print_count(report->counts[BOSK_SEVERITY_WARNING], "warning");
    }
    putchar('\n');
    if (report->stand_ins.first && report->counts[BOSK_SEVERITY_ERROR] == 0) {
        fputs("  Stand-ins: ", stdout);
        print_stand_ins(stdout, &report->stand_ins);
        putchar('\n');
    }
}

enum exit_code check_command(const struct options *options) {
    enum exit_code code = EXIT_FINE;
    if (options->against && options->file_count > 1)
        return misuse("--against compares one file with its older version");
    struct environment environment = {bosk_choose_allocator((bosk_allocator){0})};
    struct findings printed = {{&environment}};
    for (int i = 0; i < options->file_count; i++) {
        struct report report = {options->files[i],
                                {.forest = need(bosk_forest_create(NULL)), .options = options}};
        check_file(&report);
        if (options->json)
            print_json(&report);
        else
            print_plainly(&report, &printed);
        code = passes(&report) ? code : EXIT_BAD_INPUT;
        bosk_arena_free(&report.stand_ins.arena);
        bosk_forest_discard(report.stand_ins.forest);
    }
    bosk_clear_findings(&printed);
    return code == EXIT_FINE && options->against ? check_against(options, options->files[0]) : code;
}
