#include "catalogue.h"

#include <stddef.h>

const struct entry *const catalogue[] = {
    &fields_entry,
    &storage_entry,
    &shallow_water_entry,
    &flow_entry,
    &heat_entry,
    &part_entry,
    &wave_entry,
    &acoustic_entry,
    &relaxation_entry,
    &direct_poisson_entry,
    &poisson_entry,
    &multigrid_entry,
    &kernel_entry,
    &stages_entry,
    &staggered_entry,
    &nests_entry,
    &ocean_entry,
    &rock_entry,
    NULL,
};
