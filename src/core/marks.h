/* The bytes of a visibility mask, for C, CUDA and OpenCL. */
#ifndef CORE_MARKS_H
#define CORE_MARKS_H

enum { MARK_HIDDEN = 0, MARK_VISIBLE = 1, MARK_NODATA = 255 };

#endif
