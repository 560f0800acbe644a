/* The pores through which a fluid can cross a sample. */
#ifndef ST_FIELD_PORES_H
#define ST_FIELD_PORES_H

#include "field/field.h"

/* Collective. As stencil_field_fill_closed_pores. */
stencil_status st_fill_closed_pores(stencil_field *solids, int axis, int label, int64_t *pores,
                                    int64_t *connected);

#endif
