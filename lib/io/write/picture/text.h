/* One line of text, drawn with the canvas's strokes. */
#ifndef SIO_PICTURE_TEXT_H
#define SIO_PICTURE_TEXT_H

#include "canvas.h"

#define SIO_ALIGN_START 0.0
#define SIO_ALIGN_CENTRE 0.5
#define SIO_ALIGN_END 1.0

typedef struct sio_text_style {
    double size; /* the height of a capital in pixels */
    sio_colour colour;
    bool is_bold;
    double align; /* the part of the text that lies before the anchor */
    double angle; /* radians, anticlockwise */
    double room;  /* longer text is made smaller, and then cut short; 0: no limit */
} sio_text_style;

/* In pixels, whatever the room. NULL is the empty text, here and below. */
double sio_text_width(const char *text, double size);

/* `anchor` lies half way up the capitals. */
void sio_draw_text(sio_canvas *canvas, const char *text, sio_point anchor, sio_text_style style);

#endif
