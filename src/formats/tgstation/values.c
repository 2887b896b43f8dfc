/* Reads /tg/station's vars: bindings, lists, defines and arithmetic. */
#include "base/values.h"
#include "base/number.h"
#include "formats/tgstation/tgstation.h"

#include <math.h>

static const struct named_number {
    const char *name;
    int number;
} DEFINES[] =
    {
        {"FALSE", 0},
        {"TRUE", 1},
        {"BT_ABORT_NONE", 0},
        {"BT_ABORT_SELF", 1},
        {"BT_ABORT_LOWER_PRIORITY", 2},
        {"BT_ABORT_BOTH", 3},
        {"BT_PARALLEL_SUCCESS_CHILD_ONE", 0},
        {"BT_PARALLEL_SUCCESS_ALL", 1},
        {"BT_PARALLEL_FAILURE_CHILD_ONE", 0},
        {"BT_PARALLEL_FAILURE_ANY", 1},
        {"BT_SUBPLAN_SUCCEED_ON_SUCCESS", 0},
        {"BT_SUBPLAN_LOOP_ON_SUCCESS", 1},
        {"BT_SUBPLAN_FAIL_ON_FAILURE", 0},
        {"BT_SUBPLAN_LOOP_ON_FAILURE", 1},
        {"TARGET_REVALIDATE", 1},
        {"TARGET_KEEP_IF_SET", 2},
        {"TARGET_ALWAYS_SEARCH", 3},
        {0},
},
  UNITS[] = {{"SECONDS", 10}, {"MINUTES", 600}, {"HOURS", 36000}, {0}};

static const struct named_number *find_name(const struct named_number *list, const char *name,
                                            size_t length) {
    for (; list->name; list++)
        if (strlen(list->name) == length && memcmp(list->name, name, length) == 0)
            return list;
    return NULL;
}

/* Arithmetic. Whatever is not a number gives NaN. */

struct sum {
    const struct importer *importer;
    const char *at;
    uint32_t depth;
    uint32_t *lookups_left; /* A host's defines can refer to each other, even in a ring. */
};

enum {
    MOST_LOOKUPS = 1000
};

static double read_bits(struct sum *sum, size_t level);

static size_t word_length(const char *at) {
    return strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz0123456789");
}

static bool accept(struct sum *sum, char sign) {
    sum->at += strspn(sum->at, " \t");
    bool is_there = *sum->at == sign;
    sum->at += is_there && sign;
    return is_there;
}

static bool accept_sign(struct sum *sum, const char *sign) {
    sum->at += strspn(sum->at, " \t");
    bool is_there = strncmp(sum->at, sign, strlen(sign)) == 0;
    sum->at += is_there ? strlen(sign) : 0;
    return is_there;
}

static double calculate(struct sum sum) {
    double number = read_bits(&sum, 0);
    return accept(&sum, '\0') ? number : NAN;
}

static double read_operand(struct sum *sum) {
    if (accept(sum, '-'))
        return ++sum->depth > BOSK_MAX_NESTING ? NAN : -read_operand(sum);
    if (accept(sum, '+'))
        return ++sum->depth > BOSK_MAX_NESTING ? NAN : read_operand(sum);
    if (accept(sum, '(')) {
        double inner = ++sum->depth > BOSK_MAX_NESTING ? NAN : read_bits(sum, 0);
        sum->depth--;
        return accept(sum, ')') ? inner : NAN;
    }
    const char *word = sum->at;
    bosk_value value;
    size_t length = bosk_scan_number(word, &value);
    sum->at += length ? length : word_length(word);
    if (length > 0)
        return as_double(&value);
    const struct named_number *define = find_name(DEFINES, word, word_length(word));
    const bosk_value *constant = bosk_find_constant(sum->importer, word, word_length(word));
    if (!constant)
        return define ? (double)define->number : NAN;
    if (constant->type != BOSK_STRING)
        return as_double(constant);
    if (sum->depth >= BOSK_MAX_NESTING || *sum->lookups_left == 0)
        return NAN;
    --*sum->lookups_left;
    return calculate(
        (struct sum){sum->importer, constant->string, sum->depth + 1, sum->lookups_left});
}

static double read_power(struct sum *sum) {
    double power = read_operand(sum);
    while (!isnan(power) && accept_sign(sum, "**")) {
        double exponent = read_operand(sum);
        power = isnan(exponent) ? NAN : pow(power, exponent);
    }
    return power;
}

static double read_product(struct sum *sum) {
    double product = read_power(sum);
    while (!isnan(product)) {
        bool divides = accept(sum, '/');
        const struct named_number *unit =
            divides ? NULL : find_name(UNITS, sum->at, word_length(sum->at));
        if (unit) {
            sum->at += strlen(unit->name);
            product *= unit->number;
        } else if (divides) {
            product /= read_power(sum);
        } else if (accept(sum, '*')) {
            product *= read_power(sum);
        } else if (accept(sum, '%')) {
            product = fmod(product, read_power(sum));
        } else {
            break;
        }
    }
    return product;
}

static double read_sum(struct sum *sum) {
    double total = read_product(sum);
    for (bool adds; !isnan(total) && ((adds = accept(sum, '+')) || accept(sum, '-'));)
        total += adds ? read_product(sum) : -read_product(sum);
    return total;
}

static double combine_bits(char sign, double left, double right) {
    if (!is_exact_integer(left) || !is_exact_integer(right))
        return NAN;
    if (sign == '<' || sign == '>')
        return right < 0 ? NAN : floor(left * exp2(sign == '<' ? right : -right));
    int64_t first = (int64_t)left;
    int64_t second = (int64_t)right;
    return (double)(sign == '|' ? first | second : sign == '^' ? first ^ second : first & second);
}

static double read_bits(struct sum *sum, size_t level) {
    static const char *const signs[][2] = {{"|", "|"}, {"^", "^"}, {"&", "&"}, {"<<", ">>"}};
    if (level == COUNT_OF(signs))
        return read_sum(sum);
    double bits = read_bits(sum, level + 1);
    while (!isnan(bits) &&
           (accept_sign(sum, signs[level][0]) || accept_sign(sum, signs[level][1]))) {
        char sign = sum->at[-1];
        bits = combine_bits(sign, bits, read_bits(sum, level + 1));
    }
    return bits;
}

/* Values */

static bosk_value read_text(const struct job *job, const char *text, uint32_t depth);

static bosk_value part_of(const struct job *job, const char *from, const char *to) {
    return bosk_string(bosk_compose(job->importer, "%.*s", (int)(to - from), from));
}

/* Returns the comma or the bracket that ends an item of list(). */
static const char *end_of_item(const char *at, const char *end) {
    bool is_quoted = false;
    for (int depth = 0; at < end && (*at != ',' || depth > 0 || is_quoted); at++) {
        is_quoted ^= *at == '"';
        depth += is_quoted ? 0 : (*at == '(') - (*at == ')');
    }
    return at;
}

static bosk_value *make_items(const struct job *job, uint32_t count, uint32_t depth) {
    if (depth == BOSK_MAX_VALUE_DEPTH)
        REFUSE(job, "lists are nested more than %u deep", depth);
    if (!is_going_well(job->importer))
        return NULL;
    bosk_value *items = bosk_arena_take(&job->importer->draft->arena, count * sizeof *items);
    return had_memory(job->importer, items != NULL) ? items : NULL;
}

static bosk_value read_list(const struct job *job, const char *from, const char *end,
                            uint32_t depth) {
    uint32_t count = 0;
    for (const char *at = from; at < end && at + strspn(at, " ") < end;
         at = end_of_item(at, end) + 1)
        count++;
    bosk_value *items = make_items(job, count, depth);
    for (uint32_t i = 0; items && i < count; i++) {
        const char *stop = end_of_item(from, end);
        const char *last = stop;
        from += strspn(from, " ");
        while (last > from && last[-1] == ' ')
            last--;
        items[i] = read_text(job, part_of(job, from, last).string, depth + 1);
        from = stop + 1;
    }
    return items ? bosk_list(items, count) : bosk_null();
}

static bosk_value read_text(const struct job *job, const char *text, uint32_t depth) {
    const struct library *library = job->library;
    size_t length = strlen(text);
    if (*text == '$') {
        uint32_t index = bosk_names_find(&library->bound_by_id, text + 1);
        return index == BOSK_NONE ? bosk_string(text) : library->bound.items[index];
    }
    uint32_t lookups = MOST_LOOKUPS;
    double number = calculate((struct sum){job->importer, text, 0, &lookups});
    if (isfinite(number))
        return is_exact_integer(number) ? bosk_integer((int64_t)number) : bosk_number(number);
    const bosk_value *constant = bosk_find_constant(job->importer, text, length);
    if (constant && constant->type == BOSK_STRING) {
        text = constant->string;
        length = constant->length;
    }
    if (strncmp(text, "list(", strlen("list(")) == 0 && text[length - 1] == ')')
        return read_list(job, text + strlen("list("), text + length - 1, depth);
    if (strcmp(text, "null") == 0)
        return bosk_null();
    bool is_quoted = length >= 2 && *text == '"' && strchr(text + 1, '"') == text + length - 1;
    return is_quoted ? part_of(job, text + 1, text + length - 1) : bosk_string(text);
}

static bosk_value read_value(const struct job *job, const cJSON *json, uint32_t depth) {
    if (cJSON_IsString(json))
        return read_text(job, json->valuestring, depth);
    if (cJSON_IsBool(json))
        return bosk_integer(cJSON_IsTrue(json));
    if (cJSON_IsObject(json))
        REFUSE(job, "%s must be a number, text or a list, not an object",
               json->string ? QUOTE(json->string) : "an item");
    if (!cJSON_IsArray(json))
        return bosk_json_scalar(json);
    bosk_value *items = make_items(job, (uint32_t)cJSON_GetArraySize(json), depth);
    uint32_t count = 0;
    for (const cJSON *item = json->child; item && items; item = item->next)
        items[count++] = read_value(job, item, depth + 1);
    return items ? bosk_list(items, count) : bosk_null();
}

bosk_value bosk_read_tg_value(const struct job *job, const cJSON *json) {
    const bosk_value value = read_value(job, json, 0);
    /* Bindings that wrap each other's lists could otherwise make one of any size. A binding
     * alone was checked when it was made. */
    bool is_binding = cJSON_IsString(json) && *json->valuestring == '$';
    const char *problem =
        value.type == BOSK_LIST && !is_binding ? bosk_value_problem(&value) : NULL;
    if (problem)
        REFUSE(job, "%s: %s", QUOTE(json->string), problem);
    return problem ? bosk_null() : value;
}

static const cJSON *find_var(const struct job *job, const char *name) {
    const cJSON *json = json_member(json_member(job->json, "vars"), name);
    return json ? json : json_member(job->json, name);
}

/* What is absent is blank, and not null. */
static bosk_value read_member(const struct job *job, const cJSON *json) {
    return json ? bosk_read_tg_value(job, json) : bosk_string("");
}

bosk_value bosk_var(const struct job *job, const char *name) {
    const bosk_value value = read_member(job, find_var(job, name));
    return is_blank(&value) ? bosk_null() : value;
}

const char *bosk_text_of(const struct job *job, const cJSON *json) {
    const bosk_value value = read_member(job, json);
    if (json && value.type != BOSK_NULL && value.type != BOSK_STRING)
        REFUSE(job, "%s must be text, not %s", QUOTE(json->string), bosk_describe(&value).bytes);
    return value.type == BOSK_STRING && !is_blank(&value) ? value.string : NULL;
}

const char *bosk_text_var(const struct job *job, const char *name) {
    return bosk_text_of(job, find_var(job, name));
}

double bosk_number_var(const struct job *job, const char *name, double fallback) {
    bosk_value value = read_member(job, find_var(job, name));
    if (is_blank(&value))
        return fallback;
    if (value.type == BOSK_NULL)
        return 0;
    if (value.type == BOSK_STRING)
        bosk_convert(&value, BOSK_BOOLEAN);
    if (value.type > BOSK_NUMBER)
        REFUSE(
            job, "%s must be a number, not %s%s", QUOTE(name), bosk_describe(&value).bytes,
            value.type != BOSK_STRING ? ""
            : *value.string == '$'
                ? "; that binding has no value and no default"
                : "; the host gives the game's defines, with bosk_define() or --define NAME=VALUE");
    return value.type > BOSK_NUMBER ? fallback : as_double(&value);
}

int64_t bosk_choice_var(const struct job *job, const char *name, int64_t fallback, int64_t most) {
    double number = bosk_number_var(job, name, (double)fallback);
    if (number >= 0 && number <= (double)most && is_exact_integer(number))
        return (int64_t)number;
    REFUSE(job, "%s must be a whole number from 0 to %d, or the define for one", QUOTE(name),
           (int)most);
    return fallback;
}
