#include "base/environment.h"

bosk_status bosk_fail(struct environment *environment, bosk_status status, const char *format,
                      ...) {
    /* The arguments may quote the previous error. */
    struct text error = {0};
    va_list values;
    va_start(values, format);
    bosk_append_values(&error, format, values);
    va_end(values);
    environment->error = error;
    return environment->error_status = status;
}

bosk_status bosk_run_out_of_memory(struct environment *environment) {
    return bosk_fail(environment, BOSK_OUT_OF_MEMORY, "out of memory");
}

bool bosk_is_barred(struct environment *environment, const char *deed) {
    if (environment->is_worker)
        bosk_fail(environment, BOSK_BUSY,
                  "a hook on a worker cannot %s; is its type really thread-safe?", deed);
    return environment->is_worker;
}

void bosk_possess(struct environment *environment, struct possession *possession) {
    possession->next = environment->possessions;
    possession->link = &environment->possessions;
    if (possession->next)
        possession->next->link = &possession->next;
    environment->possessions = possession;
}

void bosk_disown(struct possession *possession) {
    if (!possession->link)
        return;
    *possession->link = possession->next;
    if (possession->next)
        possession->next->link = possession->link;
    possession->link = NULL;
}

const char *bosk_last_error(const bosk_forest *forest) {
    return environment_of(forest)->error.bytes;
}
