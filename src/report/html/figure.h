/* The frame of every chart: where it goes, its title, its legend and its styles.
 *
 * A colour always means a back end, from Okabe and Ito's palette for colour-blind readers; shapes
 * and dashes tell lines of one colour apart. Text has places of its own (title, ticks, legend, a
 * row of a bar chart), so that labels cannot meet. */
#ifndef REPORT_HTML_FIGURE_H
#define REPORT_HTML_FIGURE_H

#include "formats/output.h"
#include "report/html/markup.h"
#include "report/sentences.h"

enum { FIGURE_WIDTH = 420, FIGURE_MARGIN = 12, FIGURE_HEAD = 46, LEGEND_ROW = 18 };

/* Figures go into a page, or else each into a file of a folder. */
typedef struct canvas {
    FILE *page;
    const char *folder;
    int count;
    be_status status; /* the first failure */
    be_error error;
    output file;
    char path[OUTPUT_PATH_BYTES];
} canvas;

typedef struct caption {
    char title[160], subtitle[200];
} caption;

/* The stream for the figure's content, or NULL after a failure. */
FILE *figure_begin(canvas *c, const caption *words, double height);
void figure_end(canvas *c);

/* The CSS that figures need. */
extern const char figure_style[];

/* The width that text takes at most, and text cut to fit a width. */
double label_width(const char *text);
phrase label_within(const char *text, double width);

typedef enum mark_shape {
    MARK_CIRCLE,
    MARK_SQUARE,
    MARK_TRIANGLE,
    MARK_DIAMOND,
    MARK_WEDGE,
    MARK_SHAPES,
    MARK_NONE
} mark_shape;
typedef enum stroke_kind {
    STROKE_SOLID,
    STROKE_DASHED,
    STROKE_DOTTED,
    STROKE_NONE,
    STROKE_BAR
} stroke_kind;

typedef struct pen {
    const char *colour; /* a CSS class: a back end's name, "ink", or a step of a copy */
    mark_shape shape;
    stroke_kind stroke;
    bool hollow;
} pen;

/* `tip` shows on hover, and may be "". */
void draw_mark(FILE *file, pen p, double x, double y, const char *tip);
const char *stroke_class(pen p);

typedef struct legend_entry {
    char label[128];
    pen pen;
} legend_entry;

typedef LIST(legend_entry) legend;

/* Adds a label that is not there yet. */
void legend_add(legend *entries, pen p, const char *label);
/* Returns the height; with a NULL file it only measures. */
double legend_draw(FILE *file, const legend *entries, double top);

#endif
