/* An exported run, through all that `import`, `show`, `export`, `compare` and `report` do to it. */
#include <stdlib.h>

#include "analysis/analyse.h"
#include "analysis/compare.h"
#include "fuzz.h"
#include "report/html/page.h"
#include "report/terminal.h"
#include "results/csv.h"
#include "results/document.h"

static void use(record *r) {
    static FILE *nowhere;
    if (!nowhere && !(nowhere = fopen("/dev/null", "w")))
        abort();
    be_error error;
    print_record(nowhere, r, true);
    csv_write_record(nowhere, r);
    json_print_new(nowhere, record_to_json(r));
    comparison c = compare_records(r, r, 0.1);
    comparison_free(&c);
    report_write_page("/dev/null", &(record_list){(const record *[]){r, r}, 2, 2}, &error);
    record_analyse(r);
    print_record(nowhere, r, false);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    json_t *document = json_loadb((const char *)data, size, 0, NULL);
    record r = {0};
    be_error error;
    if (document && record_from_json(document, &r, &error) == BE_OK)
        use(&r);
    record_free(&r);
    json_decref(document);
    return 0;
}
