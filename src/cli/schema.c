/* bosk schema: a JSON Schema (draft 7) of tree files, with the registered types filled in. */
#include "cli/stand_in.h"
#include "draft/child_values.h"
#include "formats/native/native.h"

/* The fixed part of the schema, written with ' for " to be readable here. The lists and rules that
 * depend on the types are added below. */
static const char FRAME[] =
    "{'$schema':'http://json-schema.org/draft-07/schema#','title':'Bosk tree file',"
    "'type':'object','required':['bosk'],'additionalProperties':false,'properties':{"
    " '$schema':{'type':'string'},'bosk':{'enum':[2,1],'description':'The version of the format.'},"
    " 'main':{'type':'string','description':'The tree that is loaded when none is asked for.'},"
    " 'note':{'type':'string'},"
    " 'uses':{'type':'array','items':{'type':'string'},"
    "  'description':'Files whose keys, signals and enums hold here too.'},"
    " 'enums':{'type':'object','additionalProperties':{'$ref':'#/definitions/members'}},"
    " 'keys':{'$ref':'#/definitions/keys'},'signals':{'$ref':'#/definitions/signals'},"
    " 'trees':{'type':'object','additionalProperties':{'$ref':'#/definitions/tree'}}},"
    "'definitions':{"
    " 'tree':{'type':'object','required':['root'],'additionalProperties':false,'properties':{"
    "  'root':{'$ref':'#/definitions/child'},'note':{'type':'string'},'params':{'type':'object'},"
    "  'type':{'type':'string','description':'A root type that the host registers.'},"
    "  'loops':{'type':'integer','minimum':1,'description':'Passes to make. By default, no end.'},"
    "  'keys':{'$ref':'#/definitions/keys'},'signals':{'$ref':'#/definitions/signals'}}},"
    " 'keys':{'type':'object','additionalProperties':{'$ref':'#/definitions/key'}},"
    " 'signals':{'type':'object','additionalProperties':{'$ref':'#/definitions/signal'}},"
    " 'members':{'type':'array','minItems':1,'uniqueItems':true,'items':{'type':'string'}},"
    " 'value_type':{'anyOf':[{'$ref':'#/definitions/plain_type'},{'$ref':'#/definitions/members'},"
    "  {'type':'string','description':'The name of an enum.'}]},"
    " 'key':{'type':'object','additionalProperties':false,'properties':{"
    "  'type':{'$ref':'#/definitions/value_type'},'default':{},'required':{'type':'boolean'},"
    "  'output':{'type':'boolean','description':'The game or another tree reads it.'},"
    "  'note':{'type':'string'}}},"
    " 'signal':{'type':'object','additionalProperties':false,'properties':{"
    "  'type':{'$ref':'#/definitions/value_type'},'note':{'type':'string'},"
    "  'expires':{'type':'number','exclusiveMinimum':0,'description':'Seconds that it waits.'}}},"
    " 'bound':{'type':'object','minProperties':1,'maxProperties':1,'additionalProperties':false,"
    "  'properties':{'key':{'type':'string','description':'Takes the value from this key.'},"
    "   'expr':{'type':'string','description':'Takes the value from this expression.'}}},"
    " 'rank':{'anyOf':[{'type':['number','null']},{'$ref':'#/definitions/bound'}]},"
    " 'child':{'if':{'required':['disabled'],'properties':{'disabled':{'const':true}}},"
    "  'then':{'type':'object','required':['type']},'else':{'$ref':'#/definitions/node'}},"
    " 'transition':{'type':'object','required':['to'],'additionalProperties':false,'properties':{"
    "  'name':{'type':'string'},'id':{'type':'string'},'note':{'type':'string'},"
    "  'disabled':{'type':'boolean'},'child':{'$ref':'#/definitions/node'}}},"
    " 'node':{'type':'object','required':['type'],'additionalProperties':false,'allOf':[],"
    "  'properties':{'type':{'anyOf':[]},'name':{'type':'string'},'note':{'type':'string'},"
    "   'id':{'type':'string','description':'Tells this node across edits.'},"
    "   'disabled':{'type':'boolean','description':'The node keeps its place, and is skipped.'},"
    "   'weight':{'$ref':'#/definitions/rank'},'score':{'$ref':'#/definitions/rank'},"
    "   'case':{'description':'The value for which a switch runs this child.'},"
    "   'params':{'type':'object'},'child':{'$ref':'#/definitions/child'},"
    "   'keys':{'type':'object','description':'What a subtree is passed.'},"
    "   'transitions':{'type':'array','items':{'$ref':'#/definitions/transition'},"
    "    'description':'How a state_machine goes from one of its children to another.'},"
    "   'children':{'type':'array','items':{'$ref':'#/definitions/child'}}}}}}";

static cJSON *parse(const char *quoted) {
    size_t size = strlen(quoted) + 1;
    char *text = memcpy(need(cJSON_malloc(size)), quoted, size);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    cJSON *json = need(cJSON_Parse(text));
    cJSON_free(text);
    return json;
}

/* Goes down a path of keys, such as "a/b", making the objects that are missing. */
static cJSON *at(cJSON *json, const char *path) {
    while (*path) {
        struct text key = {0};
        size_t length = strcspn(path, "/");
        bosk_append(&key, "%.*s", (int)length, path);
        cJSON *member = cJSON_GetObjectItemCaseSensitive(json, key.bytes);
        json = need(member ? member : cJSON_AddObjectToObject(json, key.bytes));
        path += length + (path[length] == '/');
    }
    return json;
}

static cJSON *literal_schema(const bosk_param_def *param) {
    static const char *const schemas[] = {
        [BOSK_ANY] = "{}",
        [BOSK_BOOLEAN] = "{'type':'boolean'}",
        [BOSK_INTEGER] = "{'type':'integer'}",
        [BOSK_NUMBER] = "{'type':'number'}",
        [BOSK_STRING] = "{'type':'string'}",
        [BOSK_VECTOR] = "{'type':['array','object']}",
        [BOSK_HANDLE] = "{'type':['integer','object']}",
        [BOSK_LIST] = "{'type':'array'}",
        [BOSK_CHOICE] = "{}",
        [BOSK_KEY] = "{'type':'string'}",
        [BOSK_SIGNAL] = "{'type':'string'}",
        [BOSK_EXPRESSION] = "{'type':['string','boolean','number']}",
    };
    cJSON *schema = parse(schemas[param->type]);
    if (param->type == BOSK_CHOICE)
        cJSON_AddItemToObjectCS(schema, "enum", need(bosk_choices_to_json(param)));
    if (param->flags & BOSK_NOT_NEGATIVE)
        cJSON_AddNumberToObject(schema, "minimum", 0);
    return schema;
}

static cJSON *param_schema(const bosk_param_def *param) {
    cJSON *schema = literal_schema(param);
    if (!(param->flags & BOSK_FIXED)) {
        cJSON *literal = schema;
        schema = parse("{'anyOf':[{'$ref':'#/definitions/bound'}]}");
        cJSON_AddItemToArray(at(schema, "anyOf"), literal);
    }
    cJSON_AddStringToObject(schema, "description", param->description);
    cJSON_AddItemToObjectCS(schema, "default", default_as_json(param));
    return schema;
}

static cJSON *type_rule(const bosk_type_def *def) {
    cJSON *rule = parse("{'if':{'required':['type']},'then':{'properties':{'params':{'"
                        "additionalProperties':false}}}}");
    cJSON_AddStringToObject(at(rule, "if/properties/type"), "const", def->name);
    cJSON *params = at(rule, "then/properties/params");
    const struct child_value_kind *on_children = bosk_child_value_kind_of(def);
    if (def->flags & BOSK_ANY_PARAMS)
        cJSON_DeleteItemFromObjectCaseSensitive(params, "additionalProperties");
    cJSON *required = need(cJSON_AddArrayToObject(params, "required"));
    for (const bosk_param_def *param = def->params; param < def->params + def->param_count;
         param++) {
        cJSON_AddItemToObject(at(params, "properties"), param->name, param_schema(param));
        if (param->flags & BOSK_REQUIRED &&
            !(on_children && strcmp(param->name, on_children->list) == 0))
            cJSON_AddItemToArray(required, need(cJSON_CreateString(param->name)));
    }
    if (required->child)
        cJSON_AddItemToObjectCS(at(rule, "then"), "required", parse("['params']"));
    cJSON_AddNumberToObject(at(rule, "then/properties/children"), "minItems", def->min_children);
    cJSON_AddNumberToObject(at(rule, "then/properties/children"), "maxItems", def->max_children);
    if (def->max_children == 0)
        cJSON_AddFalseToObject(at(rule, "then/properties"), "child");
    return rule;
}

static void add_words(cJSON *schema, const char *const *words) {
    cJSON *list = need(cJSON_AddArrayToObject(schema, "enum"));
    for (; *words; words++)
        cJSON_AddItemToArray(list, need(cJSON_CreateString(*words)));
}

static void add_types(cJSON *schema, const bosk_forest *forest) {
    const bosk_type_def *def;
    for (uint32_t i = 0; (def = bosk_get_type(forest, i)); i++) {
        if (def->kind >= BOSK_ROOT || bosk_find_type(forest, def->name) != i)
            continue;
        cJSON *name = need(cJSON_CreateObject());
        cJSON_AddStringToObject(name, "const", def->name);
        cJSON_AddItemToObjectCS(name, "description", need(bosk_description_to_json(def)));
        cJSON_AddItemToArray(at(schema, "definitions/node/properties/type/anyOf"), name);
        cJSON_AddItemToArray(at(schema, "definitions/node/allOf"), type_rule(def));
        for (uint32_t p = 0; strcmp(def->name, "transition") == 0 && p < def->param_count; p++)
            cJSON_AddItemToObject(at(schema, "definitions/transition/properties"),
                                  def->params[p].name, param_schema(&def->params[p]));
    }
}

/* Lets an editor offer the names of the host's properties, where a key is declared or read. */
static void add_properties(cJSON *schema, const bosk_forest *forest) {
    const bosk_property_def *def;
    for (uint32_t i = 0; (def = bosk_get_property(forest, i)); i++) {
        cJSON *key = parse("{'allOf':[{'$ref':'#/definitions/key'}]}");
        struct text words = {0};
        bosk_append(&words, "A property of the agent (%s). %s",
                    def->choices ? def->choices : bosk_param_type_name(def->type),
                    def->description);
        cJSON_AddStringToObject(key, "description", words.bytes);
        cJSON_AddItemToObject(at(schema, "definitions/keys/properties"), def->name, key);
        cJSON *bound = at(schema, "definitions/bound/properties/key");
        cJSON_AddItemToArray(i == 0 ? need(cJSON_AddArrayToObject(bound, "examples"))
                                    : at(bound, "examples"),
                             need(cJSON_CreateString(def->name)));
    }
}

/* Without the host's types, any name may be one of them. */
static void print_schema(const bosk_forest *forest, bool knows_host) {
    cJSON *schema = parse(FRAME);
    add_words(at(schema, "definitions/plain_type"), bosk_key_type_words);
    add_words(at(schema, "definitions/key/properties/scope"), bosk_key_scope_words);
    add_words(at(schema, "definitions/signal/properties/keep"), bosk_signal_keep_words);
    add_types(schema, forest);
    add_properties(schema, forest);
    if (!knows_host)
        cJSON_AddItemToArray(
            at(schema, "definitions/node/properties/type/anyOf"),
            parse("{'type':'string','description':'A type that the host registers.'}"));
    char *text = need(cJSON_Print(schema));
    puts(text);
    cJSON_free(text);
    cJSON_Delete(schema);
}

enum exit_code schema_command(const struct options *options) {
    struct stand_ins stand_ins = {.forest = need(bosk_forest_create(NULL)), .options = options};
    const bosk_status status = apply_options(&stand_ins);
    if (status == BOSK_OK)
        print_schema(stand_ins.forest, options->types != NULL);
    else
        complain(bosk_last_error(stand_ins.forest));
    bosk_arena_free(&stand_ins.arena);
    bosk_forest_discard(stand_ins.forest);
    return status == BOSK_OK ? EXIT_FINE : EXIT_BAD_INPUT;
}
