/* A measured figure, printed as a TAP comment and held to its limit. */
#ifndef VALIDATION_FIGURE_H
#define VALIDATION_FIGURE_H

/* Fails the test unless |value| <= limit. The printf-style arguments name the figure. */
__attribute__((format(printf, 3, 4))) void accept_figure(double value, double limit,
                                                         const char *format, ...);

/* With STENCIL_TEST_POINTS set, prints a value behind the next figure for the manual's plots. */
void note_point(double x, double computed, double exact);

#endif
