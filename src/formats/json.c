/* Parses JSON, says where and why it is malformed, and checks the members of objects. */
#include "formats/json.h"

#include "base/names.h"
#include "base/number.h"
#include "base/values.h"
#include "formats/file.h"

#include <errno.h>

struct input {
    struct environment *environment;
    const char *file;
    const char *start, *end;
};

static bosk_status refuse_at(const struct input *input, const char *at, bosk_status status,
                             const char *cause) {
    size_t line = 1;
    const char *line_start = input->start;
    for (const char *byte = input->start; byte < at; byte++) {
        if (*byte == '\n' || (*byte == '\r' && byte + 1 < input->end && byte[1] != '\n')) {
            line++;
            line_start = byte + 1;
        }
    }
    size_t column = 1 + bosk_count_characters(line_start, (size_t)(at - line_start));
    return bosk_fail(input->environment, status, "%s%sline %zu, column %zu: %s", input->file,
                     *input->file ? ": " : "", line, column, cause);
}

static const char *skip_spaces(const char *at, const char *end) {
    while (at < end && (unsigned char)*at <= ' ')
        at++;
    return at;
}

/* Returns the cause if the text starts with something that people often type but JSON lacks, or
 * else NULL. */
static const char *foreign_syntax(const char *at, const char *end) {
    if (*at == '/' || *at == '#')
        return "JSON has no comments; a \"note\" can hold the text";
    if (*at == '\'')
        return "JSON strings need double quotes";
    if ((unsigned char)*at >= 0x80)
        return "a curly quote, non-breaking space or other such character stands outside a string";
    if (*at == '`')
        return "a Markdown fence is not part of JSON";
    if (strchr("NITF", *at))
        return "JSON has no bare words but true, false and null";
    const char *next = skip_spaces(at + 1, end);
    if (*at == ',' && next < end && (*next == ']' || *next == '}'))
        return "JSON allows no comma after the last item";
    return NULL;
}

/* cJSON says only roughly where it stopped, so look up to there for a cause. */
static bosk_status explain(const struct input *input, const char *stop) {
    bool in_string = false;
    int depth = 0;
    for (const char *at = input->start; at <= stop && at < input->end; at++) {
        const char *cause = in_string ? NULL : foreign_syntax(at, input->end);
        if (cause)
            return refuse_at(input, at, BOSK_BAD_FILE, cause);
        if (in_string && *at == '\n')
            return refuse_at(input, at, BOSK_BAD_FILE, "a string is not closed on its line");
        if (in_string && *at == '\\' && at + 1 < input->end) {
            if (!strchr("\"\\/bfnrtu", at[1]))
                return refuse_at(input, at, BOSK_BAD_FILE, "a backslash must be written as \\\\");
            at++;
            continue;
        }
        in_string ^= *at == '"';
        depth += in_string ? 0 : (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        if (depth > CJSON_NESTING_LIMIT)
            return refuse_at(input, at, BOSK_OVER_LIMIT, "the JSON is nested too deep");
    }
    if (skip_spaces(stop + 1, input->end) >= input->end && depth > 0)
        return refuse_at(input, input->end, BOSK_BAD_FILE, "the JSON ends before it is complete");
    struct text cause = {0};
    size_t shown = 0;
    while (stop + shown < input->end && shown < 24 && (unsigned char)stop[shown] >= ' ')
        shown++;
    bosk_append(&cause, "malformed JSON at %s; is a comma, colon, quote or bracket missing?",
                bosk_quote_bytes(stop, shown).bytes);
    return refuse_at(input, stop, BOSK_BAD_FILE, cause.bytes);
}

/* Finds an escaped NUL, at which cJSON would silently end a string. */
static const char *find_escaped_nul(const char *at, const char *end) {
    for (; at < end && (at = memchr(at, '\\', (size_t)(end - at))); at += 2)
        if (starts_with(at, end, "\\u0000"))
            return at;
    return NULL;
}

static bosk_status check_text(const struct input *input) {
    size_t length = (size_t)(input->end - input->start);
    const char *nul = memchr(input->start, '\0', length);
    size_t valid = bosk_valid_utf8(input->start, length);
    if (nul || valid < length)
        return refuse_at(input, nul ? nul : input->start + valid, BOSK_BAD_FILE,
                         "this is not UTF-8 text; save the file as UTF-8");
    if (skip_spaces(input->start, input->end) == input->end)
        return refuse_at(input, input->start, BOSK_BAD_FILE, "the file is empty");
    nul = find_escaped_nul(input->start, input->end);
    return nul ? refuse_at(input, nul, BOSK_BAD_FILE, "a string may not hold \\u0000") : BOSK_OK;
}

bosk_status bosk_json_parse(struct environment *environment, const char *text, size_t length,
                            const char *file, cJSON **document) {
    *document = NULL;
    if (length > BOSK_MAX_FILE_SIZE)
        return bosk_refuse_large_file(environment, file);
    length = text ? length : 0;
    text = text ? text : "";
    if (length > 0 && text[length - 1] == '\0') /* A length from `sizeof` counts a literal's NUL. */
        length--;
    struct input input = {environment, file, text, text + length};
    if (starts_with(input.start, input.end, "\xEF\xBB\xBF"))
        input.start += 3;
    bosk_status status = check_text(&input);
    if (status != BOSK_OK)
        return status;
    const char *stop = input.start;
    errno = 0; /* cJSON does not say why it gave up, but malloc() does. */
    cJSON *json =
        cJSON_ParseWithLengthOpts(input.start, (size_t)(input.end - input.start), &stop, false);
    if (!json)
        return errno == ENOMEM ? bosk_run_out_of_memory(environment) : explain(&input, stop);
    stop = skip_spaces(stop, input.end);
    if (stop < input.end) {
        cJSON_Delete(json);
        return refuse_at(&input, stop, BOSK_BAD_FILE, "more text follows the end of the JSON");
    }
    *document = json;
    return BOSK_OK;
}

const char *bosk_json_kind(const cJSON *json) {
    if (cJSON_IsObject(json))
        return "an object";
    if (cJSON_IsArray(json))
        return "a list";
    if (cJSON_IsString(json))
        return "a string";
    if (cJSON_IsNumber(json))
        return "a number";
    return cJSON_IsBool(json) ? "a boolean" : "null";
}

bool bosk_json_expect(const cJSON *member, int kind, struct text *problem) {
    if (!member || (member->type & 0xFF) == kind)
        return true;
    bosk_append(problem, "%s must be %s, not %s", QUOTE(member->string),
                bosk_json_kind(&(cJSON){.type = kind}), bosk_json_kind(member));
    return false;
}

static void refuse_key(const char *key, const char *const *keys, struct text *problem) {
    struct suggestion suggestion = {.wanted = key};
    bosk_consider_words(&suggestion, keys);
    bosk_append(problem, "unknown key %s%s", QUOTE(key), suggestion.phrase);
    for (size_t i = 0; keys[i] && !suggestion.phrase[0]; i++)
        bosk_append(problem, "%s%s", i == 0 ? "; the keys here are " : ", ", keys[i]);
}

bool bosk_json_members(const cJSON *object, const char *const *keys, const cJSON **members,
                       struct text *problem) {
    for (size_t i = 0; keys[i]; i++)
        members[i] = NULL;
    if (!cJSON_IsObject(object)) {
        bosk_append(problem, "an object belongs here, not %s", bosk_json_kind(object));
        return false;
    }
    uint32_t seen = 0;
    for (const cJSON *member = object->child; member; member = member->next) {
        size_t i = 0;
        while (keys[i] && strcmp(keys[i], member->string) != 0)
            i++;
        if (!keys[i]) {
            refuse_key(member->string, keys, problem);
            return false;
        }
        if (seen >> i & 1) {
            bosk_append(problem, "the key %s is given twice", QUOTE(keys[i]));
            return false;
        }
        seen |= 1U << i;
        members[i] = cJSON_IsNull(member) ? NULL : member;
    }
    return true;
}

bosk_value bosk_json_scalar(const cJSON *json) {
    if (cJSON_IsString(json))
        return bosk_string(json->valuestring);
    if (cJSON_IsBool(json))
        return bosk_boolean(cJSON_IsTrue(json));
    if (!cJSON_IsNumber(json))
        return bosk_null();
    double number = json->valuedouble;
    return is_exact_integer(number) ? bosk_integer((int64_t)number) : bosk_number(number);
}

bool bosk_json_integer(const cJSON *json, int64_t least, int64_t most, int64_t *integer) {
    bosk_value value = bosk_json_scalar(json);
    bool fits =
        bosk_convert(&value, BOSK_INTEGER) && value.integer >= least && value.integer <= most;
    if (fits)
        *integer = value.integer;
    return fits;
}

bool bosk_json_number(const cJSON *json, double least, double most, double *number) {
    bosk_value value = bosk_json_scalar(json);
    bool fits = bosk_convert(&value, BOSK_NUMBER) && value.number >= least && value.number <= most;
    if (fits)
        *number = value.number;
    return fits;
}
