/* Builds text of any length, and hands it to the host. */
#include "formats/buffer.h"

void bosk_put_bytes(struct buffer *buffer, const char *bytes, size_t length) {
    buffer->failed = buffer->failed ||
                     !RESERVE(buffer->environment, buffer->text, buffer->text.count + length + 1);
    if (buffer->failed || !buffer->text.items)
        return;
    memcpy(buffer->text.items + buffer->text.count, bytes, length);
    buffer->text.count += (uint32_t)length;
    buffer->text.items[buffer->text.count] = '\0';
}

void bosk_put(struct buffer *buffer, const char *string) {
    bosk_put_bytes(buffer, string, strlen(string));
}

void bosk_put_json(struct buffer *buffer, cJSON *json, bool formatted) {
    char *printed = !json ? NULL : formatted ? cJSON_Print(json) : cJSON_PrintUnformatted(json);
    if (printed)
        bosk_put(buffer, printed);
    buffer->failed |= !printed;
    cJSON_free(printed);
    cJSON_Delete(json);
}

bosk_status bosk_hand_over(struct buffer *buffer, char *to, uint32_t capacity, uint32_t *length) {
    *length = buffer->failed ? 0 : buffer->text.count;
    if (!buffer->failed && *length < capacity)
        memcpy(to, buffer->text.items, *length + (size_t)1);
    bosk_release(buffer->environment, buffer->text.items);
    return buffer->failed ? bosk_run_out_of_memory(buffer->environment) : BOSK_OK;
}
