/* Types as JSON, for programs and editors. Each function gives NULL without memory. */
#ifndef BOSK_TYPE_JSON_H
#define BOSK_TYPE_JSON_H

#include "bosk/properties.h"
#include "bosk/types.h"
#include "formats/json.h"

/* The words for a parameter's flags, from the lowest bit, and then NULL. */
extern const char *const bosk_param_flag_words[];

/* Returns a parameter's default as a file would give it, which is null if it has none. A choice's
 * word points into `param`, and has no NUL after it. */
bosk_value bosk_default_of(const bosk_param_def *param);

cJSON *bosk_default_to_json(const bosk_param_def *param);
cJSON *bosk_choices_to_json(const bosk_param_def *param);
cJSON *bosk_type_to_json(const bosk_type_def *def);
cJSON *bosk_property_to_json(const bosk_property_def *def);
/* Gives a type's description for an editor to show. It says so if the type is for importers. */
cJSON *bosk_description_to_json(const bosk_type_def *def);

static inline bool is_for_importers(const bosk_type_def *def) {
    return def->flags & BOSK_FOR_IMPORTERS;
}

#define FOR_IMPORTERS_NOTE "For imported trees."

/* Adds a member, or with NULL for the key an item, to `*parent`. If that fails, both are freed and
 * `*parent` becomes NULL. The key must be a constant or outlive the JSON. */
void bosk_json_add(cJSON **parent, const char *key, cJSON *item);

#endif
