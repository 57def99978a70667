/* Whatever `import` accepts, every command that reads the history must be able to show. */
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "core/random.h"
#include "core/text.h"
#include "fuzz.h"
#include "results/json.h"

typedef struct mutation {
    uint64_t seed, draws;
} mutation;

static size_t draw(mutation *m, size_t count) {
    return random_bits(m->seed, m->draws++) % count;
}

static json_t *other_value(mutation *m, json_t *old) {
    static const char *const values[] = {"null",
                                         "true",
                                         "false",
                                         "[]",
                                         "{}",
                                         "[0]",
                                         "[1,0]",
                                         "\"\"",
                                         "0",
                                         "-1",
                                         "1",
                                         "0.0",
                                         "-1.0",
                                         "1e308",
                                         "-1e308",
                                         "5e-324",
                                         "1e-300",
                                         "2147483647",
                                         "2147483648",
                                         "9223372036854775807",
                                         "-9223372036854775807",
                                         "\"\\u001b[2J\\n%n<'\\\"\""};
    if (json_is_number(old) && draw(m, 3) == 0) {
        const double scaled = json_number_value(old) / 8 * (double)draw(m, 32);
        return json_is_real(old) || !(scaled > -1e18 && scaled < 1e18)
                   ? json_number_or_null(scaled)
                   : json_integer((json_int_t)scaled);
    }
    if (json_is_string(old) && draw(m, 3) > 0) {
        char text[1024] = "";
        const size_t length = MIN(json_string_length(old), sizeof text - 1);
        memcpy(text, json_string_value(old), length);
        text[LLVMFuzzerMutate((uint8_t *)text, length, sizeof text - 1)] = '\0';
        return json_text(text);
    }
    return json_loads(values[draw(m, COUNT_OF(values))], JSON_DECODE_ANY, NULL);
}

/* Replaces, removes or repeats one value at some depth. */
static void mutate(mutation *m, json_t *parent) {
    for (;;) {
        const size_t count = json_object_size(parent) + json_array_size(parent);
        if (count == 0)
            return;
        const size_t index = draw(m, count);
        void *member = json_object_iter(parent);
        for (size_t i = 0; member && i < index; i++)
            member = json_object_iter_next(parent, member);
        json_t *child = member ? json_object_iter_value(member) : json_array_get(parent, index);
        if (json_object_size(child) + json_array_size(child) > 0 && draw(m, 8) > 0) {
            parent = child;
            continue;
        }
        const size_t way = draw(m, 4);
        if (member && way == 0)
            json_object_del(parent, json_object_iter_key(member));
        else if (member)
            json_object_iter_set_new(parent, member, other_value(m, child));
        else if (way == 0)
            json_array_remove(parent, index);
        else if (way == 1)
            json_array_append_new(parent, json_deep_copy(child));
        else
            json_array_set_new(parent, index, other_value(m, child));
        return;
    }
}

/* Changed bytes are seldom JSON any more, and Jansson is not ours, so the tree is changed. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    mutation m = {.seed = seed};
    json_t *document = json_loadb((const char *)data, size, 0, NULL);
    if (!document)
        return LLVMFuzzerMutate(data, size, most);
    for (size_t changes = 1 + draw(&m, 4); changes > 0; changes--)
        mutate(&m, document);
    if (json_dumpb(document, NULL, 0, JSON_COMPACT) <= most)
        size = json_dumpb(document, (char *)data, most, JSON_COMPACT);
    json_decref(document);
    return size;
}

/* The exit status. What the command prints must not steer a terminal. */
static int run(const char *const *words) {
    char copies[8][sizeof(scratch_path)];
    char *arguments[COUNT_OF(copies) + 1] = {0};
    int count = 0;
    for (; words[count]; count++) {
        TEXT_SET(copies[count], "%s", words[count]);
        arguments[count] = copies[count];
    }
    MUST(freopen(scratch_name("printed").text, "w+", stdout));
    const int status = cli_main(count, arguments);
    rewind(stdout);
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, stdout)) > 0;)
        MUST(strcmp(words[1], "export") == 0 || !memchr(block, '\x1B', size));
    return status;
}

#define RUN(...) run((const char *const[]){"breakeven", __VA_ARGS__, NULL})

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const scratch_path input = scratch_save("run.json", data, size);
    const scratch_path again = scratch_name("again.json");
    MUST(setenv("BREAKEVEN_HISTORY", scratch_name("history.db").text, 1) == 0);
    const int imported = RUN("import", input.text);
    MUST(imported == 0 || imported == 2);
    if (imported != 0)
        return 0;
    MUST(RUN("history") == 0);
    MUST(RUN("show", "latest", size % 2 ? "--verbose" : NULL) == 0);
    MUST(RUN("export", "latest", "--csv") == 0);
    MUST(RUN("export", "latest", "-o", again.text) == 0);
    MUST(RUN("compare", again.text, "latest", size % 2 ? "--json" : NULL) != 1);
    MUST(RUN("report", "latest", size % 3 ? "--json" : again.text, "-o",
             scratch_name("page.html").text) == 0);
    MUST(RUN("delete", "latest") == 0);
    return 0;
}
