/* Records a forest's last error, and lists the objects that the forest frees with itself. */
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

bool bosk_refuse_on_worker(struct environment *environment, const char *attempt) {
    if (environment->is_worker)
        bosk_fail(environment, BOSK_BUSY,
                  "a hook on a worker cannot %s; is its type really thread-safe?", attempt);
    return environment->is_worker;
}

void bosk_own(struct environment *environment, struct owned_object *owned) {
    owned->next = environment->owned_objects;
    owned->link = &environment->owned_objects;
    if (owned->next)
        owned->next->link = &owned->next;
    environment->owned_objects = owned;
}

void bosk_disown(struct owned_object *owned) {
    if (!owned->link)
        return;
    *owned->link = owned->next;
    if (owned->next)
        owned->next->link = owned->link;
    owned->link = NULL;
}

const char *bosk_last_error(const bosk_forest *forest) {
    return environment_of(forest)->error.bytes;
}
