#include "formats/common/pieces.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/memory.h"
#include "formats/common/tasks.h"

/* The fuzzers make it small, to reach the seams with short inputs. */
#ifndef PIECE_BYTES
#define PIECE_BYTES (1 << 20)
#endif

typedef struct pass {
    const pieces *all;
    count_function *count;
    piece_function *read;
    void *context;
} pass;

static span take_piece(span *text) {
    const char *start = text->start;
    text->start += MIN(span_length(*text), PIECE_BYTES);
    span line;
    const char *unseen = start;
    while (next_raw_line(text, &line) && line_is_continued((span){unseen, line.end}))
        unseen = line.end;
    return (span){start, text->start};
}

static be_status visit_pieces(void *context, int64_t first, int64_t last, be_error *error) {
    const pass *work = context;
    for (piece *part = work->all->items + first; part < work->all->items + last; part++) {
        if (work->count) {
            part->records = work->count(part->text);
        } else {
            TRY(work->read(work->context, part, error));
            source_release(work->all->file, part->text);
        }
    }
    return BE_OK;
}

be_status pieces_split(const source *file, span text, count_function *count, pieces *result,
                       be_error *error) {
    void *memory = NULL;
    TRY(source_allocate(file, (int64_t)(span_length(text) / PIECE_BYTES) + 1, 1, sizeof(piece),
                        &memory, error));
    *result = (pieces){.file = file, .items = memory};
    for (; text.start < text.end; result->count++)
        result->items[result->count] = (piece){.text = take_piece(&text), .index = result->count};
    pass work = {.all = result, .count = count};
    const be_status status = tasks_run(result->count, 1, visit_pieces, &work, error);
    for (int64_t i = 0; i < result->count; i++) {
        result->items[i].first = result->records;
        result->records += result->items[i].records;
    }
    if (status != BE_OK)
        pieces_free(result);
    return status;
}

be_status pieces_read(const pieces *all, piece_function *read, void *context, be_error *error) {
    pass work = {.all = all, .read = read, .context = context};
    return tasks_run(all->count, 1, visit_pieces, &work, error);
}

void pieces_free(pieces *all) {
    free(all->items);
    *all = (pieces){0};
}

int64_t count_lines(span text) {
    int64_t count = 0;
    for (span line; next_line(&text, &line);)
        count++;
    return count;
}

static int64_t count_words(span text) {
    int64_t count = 0;
    for (span line, word; next_line(&text, &line);)
        while (next_word(&line, &word))
            count++;
    return count;
}

typedef struct number_list {
    const source *file;
    double *values; /* NULL only checks the words */
} number_list;

static be_status read_numbers(void *context, const piece *part, be_error *error) {
    const number_list *list = context;
    int64_t index = part->first;
    span text = part->text;
    for (span line; next_line(&text, &line);) {
        for (double value; next_real(&line, &value); index++)
            if (list->values)
                list->values[index] = value;
        if (!line_is_over(line))
            return SOURCE_EXPECTED(list->file, line, "a number", error);
    }
    return BE_OK;
}

static be_status read_counted(const pieces *all, int64_t rows, int64_t columns, const char *what,
                              double **values, be_error *error) {
    number_list list = {.file = all->file};
    if (memory_bytes(rows, columns, 1) != (size_t)all->records) {
        TRY(pieces_read(all, read_numbers, &list, error)); /* a stray word is the better clue */
        return SOURCE_FAIL(all->file, NULL, error,
                           "the header promises %.0f %s, but %" PRId64 " follow",
                           (double)rows * (double)columns, what, all->records);
    }
    void *memory = NULL;
    TRY(source_allocate(all->file, rows, columns, sizeof(double), &memory, error));
    *values = list.values = memory;
    return pieces_read(all, read_numbers, &list, error);
}

be_status pieces_read_numbers(const source *file, span text, int64_t rows, int64_t columns,
                              const char *what, double **values, be_error *error) {
    pieces all;
    TRY(pieces_split(file, text, count_words, &all, error));
    const be_status status = read_counted(&all, rows, columns, what, values, error);
    pieces_free(&all);
    return status;
}
