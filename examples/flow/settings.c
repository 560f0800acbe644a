#include "settings.h"

#include <stdlib.h>
#include <string.h>

stencil_status parse_axes(const struct flag *flag, const char *text)
{
    bool *axes = flag->target;
    if (!strpbrk(text, "xyz") || text[strspn(text, "xyz,")] != '\0') {
        return REFUSE("expected axes, such as z or xyz");
    }
    for (int axis = 0; axis < 3; axis++) {
        axes[axis] = axes[axis] || strchr(text, "xyz"[axis]);
    }
    return STENCIL_OK;
}

stencil_status parse_angles(const struct flag *flag, const char *text)
{
    if (!scan_reals(text, ',', 3, flag->target)) {
        return REFUSE("expected degrees about x, y and z, such as 0,0,-10");
    }
    return STENCIL_OK;
}

stencil_status parse_spin(const struct flag *flag, const char *text)
{
    struct spin *spin = flag->target;
    if (strspn(text, "xyz") != 1 || text[1] != ':' || !scan_reals(text + 2, ',', 1, &spin->ratio)) {
        return REFUSE("expected an axis and the rim's speed over the wind's, such as z:-0.5");
    }
    spin->axis = text[0] - 'x';
    return STENCIL_OK;
}

stencil_status parse_pore(const struct flag *flag, const char *text)
{
    double values[2];
    const int count = strchr(text, ':') ? 2 : 1;
    if (!scan_reals(text, ':', count, values) || values[0] > values[count - 1]) {
        return REFUSE("expected a value such as 255, or a rising range such as 0:90");
    }
    *(struct pore_values *)flag->target = (struct pore_values){true, values[0], values[count - 1]};
    return STENCIL_OK;
}

stencil_status parse_crop(const struct flag *flag, const char *text)
{
    struct crop *crop = flag->target;
    crop->is_given = true;
    for (int i = 0; i < 6; i++) {
        int64_t *bound = i % 2 ? &crop->high[i / 2] : &crop->low[i / 2];
        const size_t digits = strspn(text, "0123456789");
        *bound = digits > 0 ? strtoll(text, NULL, 10) : 0;
        if (text[digits] != ":,:,:"[i] || (i % 2 && digits > 0 && *bound <= crop->low[i / 2])) {
            return REFUSE("expected three ranges of voxels, such as 0:256,100:356,: where each "
                          "rises and stops short of its end");
        }
        text += digits + 1;
    }
    return STENCIL_OK;
}

static stencil_status check_owners(const struct settings *s, const char *name, enum problem problem)
{
    const bool cavity = problem == CAVITY;
    const bool spheres = problem == SPHERES;
    const bool tunnel = problem == TUNNEL;
    const bool rock = problem == ROCK;
    const struct {
        const char *flag;
        bool given;
        bool applies;
    } flags[] = {
        {"--reynolds", s->reynolds > 0, !spheres && !rock},
        {"--periodic", s->periodic[0] || s->periodic[1] || s->periodic[2], !spheres},
        {"--lid", s->lid > 0, cavity},
        {"--diameter", s->diameter > 0, spheres},
        {"--tau", s->tau > 0, spheres || rock},
        {"--stl", s->stl, tunnel},
        {"--rotate", s->rotation[0] != 0 || s->rotation[1] != 0 || s->rotation[2] != 0, tunnel},
        {"--cells", s->cells > 0, tunnel},
        {"--section", s->section, tunnel},
        {"--ground", s->ground >= 0, tunnel},
        {"--spin", s->spin.ratio != 0, tunnel},
        {"--boundary", s->walls >= 0, tunnel},
        {"--lattice-speed", s->lattice_speed > 0, tunnel},
        {"--wind", s->wind > 0, tunnel},
        {"--length", s->length > 0, tunnel},
        {"--viscosity", s->viscosity > 0, tunnel},
        {"--density", s->density > 0, tunnel},
        {"--image", s->image, rock},
        {"--voxel-size", s->voxel_size > 0, rock},
        {"--axis", s->axis >= 0, rock},
        {"--pore", s->pore.is_given, rock},
        {"--crop", s->crop.is_given, rock},
        {"--storage", s->storage >= 0, !rock},
        {"--smagorinsky", s->smagorinsky >= 0, !rock},
        {"--snapshot-every", s->snapshot_steps > 0, !rock},
    };
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        if (flags[i].given && !flags[i].applies) {
            return REFUSE("%s does not apply to %s; --help lists the flags of each problem",
                          flags[i].flag, name);
        }
    }
    return STENCIL_OK;
}

stencil_status settings_check(const struct settings *s, const struct program *program,
                              enum problem *problem)
{
    int choice;
    const struct flag operand = {.value = "cavity|spheres|tunnel|rock", .target = &choice};
    if (!program->operand || parse_choice(&operand, program->operand) != STENCIL_OK) {
        return REFUSE(
            "name the problem: cavity, spheres, tunnel or rock; try stencil-flow cavity, or "
            "--help");
    }
    *problem = (enum problem)choice;
    TRY(check_owners(s, program->operand, *problem));

    const struct rule rules[] = {
        {*problem == TUNNEL, s->stl, "the tunnel needs a model: --stl FILE"},
        {*problem == TUNNEL, !s->periodic[0],
         "the wind blows along x, so only z can be --periodic"},
        {s->section, s->size.axes == 0 || s->size.axes == 2,
         "a --section has one cell along z; give --size NXxNY, or none"},
        {s->spin.ratio != 0 && (s->section || s->size.axes == 2), s->spin.axis == 2,
         "a section can --spin only about z"},
        {*problem != ROCK, !s->periodic[1],
         "only a rock can be --periodic along y; in a cavity the lid is on a y face"},
        {*problem == ROCK, s->image, "the rock needs a scan: --image FILE"},
        {*problem == ROCK, s->steps != 0, "--steps must be 1 or more for a rock"},
        {*problem == ROCK,
         program->checkpoint_interval == 0 && program->max_wall_time == 0 && !program->resume,
         "a rock has no checkpoints, so leave out --checkpoint-every, --max-wall-time and "
         "--resume"},
        {s->wind > 0, s->length > 0,
         "--wind needs --length M, the real length of the model, since STL has no unit"},
        {s->length > 0 || s->viscosity > 0 || s->density > 0, s->wind > 0,
         "--length, --viscosity and --density need --wind M_PER_S"},
        {s->viscosity > 0, s->reynolds == 0,
         "--wind, --length and --viscosity fix the Reynolds number; leave out --reynolds or "
         "--viscosity"},
        {s->storage >= 0, program->precision == STENCIL_F32,
         "--storage is for fp32 arithmetic; leave out it or --precision f64"},
        {s->snapshot_steps > 0, program->out, "--snapshot-every needs --out DIR"},
    };
    return check_rules(rules, sizeof rules / sizeof *rules);
}
