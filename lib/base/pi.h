#ifndef ST_BASE_PI_H
#define ST_BASE_PI_H

/* M_PI is not in standard C. */
#define ST_PI 3.14159265358979323846

#endif
