#include "settings.h"

#include <string.h>

stencil_status parse_axes(const struct flag *flag, const char *text)
{
    bool *axes = flag->target;
    if (!strpbrk(text, "xz") || text[strspn(text, "xz,")] != '\0') {
        return REFUSE("expected z, x or xz; the lid is on a y face");
    }
    axes[0] = axes[0] || strchr(text, 'x');
    axes[2] = axes[2] || strchr(text, 'z');
    return STENCIL_OK;
}

stencil_status parse_angles(const struct flag *flag, const char *text)
{
    if (!scan_reals(text, ',', 3, flag->target)) {
        return REFUSE("expected degrees about x, y and z, such as 0,0,-10");
    }
    return STENCIL_OK;
}

static stencil_status check_owners(const struct settings *s, const char *name, enum problem problem)
{
    const bool cavity = problem == CAVITY;
    const bool spheres = problem == SPHERES;
    const bool tunnel = problem == TUNNEL;
    const struct {
        const char *flag;
        bool given;
        bool applies;
    } flags[] = {
        {"--reynolds", s->reynolds > 0, !spheres},
        {"--periodic", s->periodic[0] || s->periodic[2], !spheres},
        {"--tolerance", s->tolerance > 0, !tunnel},
        {"--lid", s->lid > 0, cavity},
        {"--diameter", s->diameter > 0, spheres},
        {"--tau", s->tau > 0, spheres},
        {"--stl", s->stl, tunnel},
        {"--rotate", s->rotation[0] != 0 || s->rotation[1] != 0 || s->rotation[2] != 0, tunnel},
        {"--cells", s->cells > 0, tunnel},
        {"--boundary", s->walls >= 0, tunnel},
        {"--lattice-speed", s->lattice_speed > 0, tunnel},
        {"--wind", s->wind > 0, tunnel},
        {"--length", s->length > 0, tunnel},
        {"--viscosity", s->viscosity > 0, tunnel},
        {"--density", s->density > 0, tunnel},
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
    const struct flag operand = {.value = "cavity|spheres|tunnel", .target = &choice};
    if (!program->operand || parse_choice(&operand, program->operand) != STENCIL_OK) {
        return REFUSE("name the problem: cavity, spheres or tunnel; try stencil-flow cavity, or "
                      "--help");
    }
    *problem = (enum problem)choice;
    TRY(check_owners(s, program->operand, *problem));

    const struct rule rules[] = {
        {*problem == TUNNEL, s->stl, "the tunnel needs a model: --stl FILE"},
        {*problem == TUNNEL, !s->periodic[0],
         "the wind blows along x, so only z can be --periodic"},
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
