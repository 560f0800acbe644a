/* The outlines of the stroke font, and the glyph that stands for each Unicode character. */
#ifndef SIO_PICTURE_GLYPHS_H
#define SIO_PICTURE_GLYPHS_H

#include <stdbool.h>

/* Heights above the baseline in the font's units. They are those of the pen's centre. */
enum { SIO_X_HEIGHT = 50, SIO_CAP_HEIGHT = 70 };

/* A path is a list of commands, each followed by the x and y of its points:
 *   M  lifts the pen and moves it           L  draws a straight line
 *   h  a quarter turn that starts level     v  a quarter turn that starts upright
 *   C  a cubic Bezier curve: two control points, then the end
 *   D  draws a dot
 */
typedef struct sio_glyph {
    int advance;
    const char *path;
    bool is_raised; /* a superscript: drawn smaller and higher */
} sio_glyph;

/* Takes one character off the front of `*text`, which must not be empty, and gives its glyph. */
sio_glyph sio_next_glyph(const char **text);

#endif
