/* bosk view: a tree, and any trace of it, as one page. */
#include "cli/view/page.h"
#include "cli/view/replacement.h"
#include "draft/draft_data.h"

static bosk_status protect_inputs(const struct run *run, const struct options *options) {
    const char *output = options->output;
    bool is_input = is_in_project(options->project, output) ||
                    is_same_file(output, options->trace) ||
                    is_same_file(output, options->scenario) || is_same_file(output, options->types);
    /* Counting fetches the subtrees of all the trees, and not only of the one that is drawn. */
    bosk_draft_count_written_out(run->draft);
    for (uint32_t i = 0; i < run->draft->imports.count && !is_input; i++)
        is_input = is_same_file(output, run->draft->imports.items[i].draft->file);
    return is_input ? bosk_fail(environment_of(run->forest), BOSK_BAD_ARGUMENT,
                                "%s: the page would overwrite a file that it is made from", output)
                    : BOSK_OK;
}

static bosk_status view(struct page *page, const struct options *options) {
    struct run *run = &page->run;
    bosk_status status = open_run(run, options, options->scenario);
    if (status == BOSK_OK)
        status = load_run(run, options->files[0]);
    if (status == BOSK_OK)
        status = protect_inputs(run, options);
    if (status == BOSK_OK && options->trace)
        status = record_trace(&page->recording, run, options->trace);
    else if (status == BOSK_OK && (options->scenario || options->frames >= 0))
        status = record_scenario(&page->recording, run);
    if (status != BOSK_OK)
        return status;
    describe_loss(&page->recording, &page->notice);
    if (page->notice.length > 0)
        complain(page->notice.bytes);
    return replace_file(environment_of(run->forest), options->output, write_page, page);
}

enum exit_code view_command(const struct options *options) {
    if (!options->output || !*options->output)
        return misuse("view needs -o FILE, for the page");
    if (options->trace && (options->scenario || options->frames >= 0))
        return misuse("a trace is a run already, so --trace takes no --scenario or --frames");
    struct page page = {0};
    bosk_status status = view(&page, options);
    if (status != BOSK_OK)
        explain_failure(page.run.forest, page.run.draft);
    free_recording(&page.recording);
    close_run(&page.run);
    return status == BOSK_OK ? EXIT_FINE : EXIT_BAD_INPUT;
}
