/* stencil-flow: four flows on the D3Q19 lattice. docs/stencil-flow.md is its manual.
 *
 * To see how the library is used, read simulation.c and then set_up in one of the problems.
 */
#include "run.h"

#include <math.h>

static const char usage[] =
    "Usage: stencil-flow cavity [FLAG]...\n"
    "       stencil-flow spheres [FLAG]...\n"
    "       stencil-flow tunnel --stl FILE [FLAG]...\n"
    "       stencil-flow rock --image FILE [FLAG]...\n"
    "\n"
    "Solves a lid-driven cavity, creeping flow through an array of spheres, the wind round a\n"
    "model, or the permeability of a scanned rock, by the lattice Boltzmann method. Runs\n"
    "unchanged under mpirun.\n";

static const char example[] =
    "  stencil-flow cavity --size 128x128 --reynolds 1000 --out cavity\n"
    "  stencil-flow tunnel --stl wing.stl --rotate 0,0,-10 --reynolds 200 --out wing\n"
    "  stencil-flow rock --image berea.raw --size 400x400x400 --voxel-size 5.345e-6 --out berea\n";

static stencil_status run(struct program *program, void *user)
{
    static stencil_status (*const problems[])(struct simulation *) = {
        [CAVITY] = run_cavity, [SPHERES] = run_spheres, [TUNNEL] = run_tunnel, [ROCK] = run_rock};
    const struct settings *settings = user;
    enum problem problem;
    TRY(settings_check(settings, program, &problem));
    TRY(program_open_device(program));

    struct simulation simulation = {
        .program = program,
        .settings = settings,
        .collision = settings->trt ? TWO_RATES : SINGLE_RATE,
        .smagorinsky = fmax(settings->smagorinsky, 0),
        .real = {1, 1, 1},
    };
    const stencil_status status = problems[problem](&simulation);
    simulation_destroy(&simulation);
    return status;
}

static struct settings s = {
    .walls = -1, .ground = -1, .storage = -1, .smagorinsky = -1, .steps = -1, .axis = -1};

/* clang-format off */
static const struct flag flags[] = {
    {.help = "cavity: the lid is the high y face, and moves along +x"},
    {"--size", "N|NXxNY|NXxNYxNZ", "a cube, a 2-D cavity, or any box (default: 128x128)",
     parse_size, &s.size},
    {"--reynolds", "R", "of the lid and the side along x (default: 100)",
     parse_positive, &s.reynolds},
    {"--lid", "U", "in cells a step (default: 0.1, or less if viscous)", parse_positive, &s.lid},
    {"--periodic", "z|x|xz", "axes without walls", parse_axes, s.periodic},

    {.help = "spheres: one sphere in a periodic cube of --size N (default: 32)"},
    {"--diameter", "CELLS", "(default: N/2)", parse_positive, &s.diameter},
    {"--tau", "T", "relaxation time, above 0.5 (default: 1)", parse_tau, &s.tau},

    {.help = "tunnel: the wind blows along +x; L is the model's longest side"},
    {"--stl", "FILE", "the model, as binary or ASCII STL", parse_text, &s.stl},
    {"--size", "N|NXxNY|NXxNYxNZ", "N x N/2 x N/2, a 2-D section, or any box (default: as the flow needs)",
     parse_size, &s.size},
    {"--section", NULL, "2-D, through the middle of the model", parse_switch, &s.section},
    {"--reynolds", "R", "of the wind and L (default: 100)", parse_positive, &s.reynolds},
    {"--rotate", "X,Y,Z", "degrees about x, then y, then z; 0,0,-10 lifts the nose",
     parse_angles, s.rotation},
    {"--cells", "N", "cells along L (default: as the flow needs, or --size allows)",
     parse_positive, &s.cells},
    {"--boundary", "slip|no-slip|open", "the tunnel's sides (default: open)",
     parse_choice, &s.walls},
    {"--ground", "GAP", "a floor that moves with the wind, GAP times L below the model",
     parse_non_negative, &s.ground},
    {"--spin", "AXIS:RATIO", "turns a round model, at RATIO times the wind at L/2 from\n"
                             "the axis; z:-0.5 is backspin", parse_spin, &s.spin},
    {"--lattice-speed", "U", "the wind in cells a step (default: 0.1, or less if viscous)",
     parse_positive, &s.lattice_speed},
    {"--wind", "M_PER_S", "with --length, puts all results in SI units",
     parse_positive, &s.wind},
    {"--length", "M", "L in metres", parse_positive, &s.length},
    {"--viscosity", "M2_PER_S", "kinematic; in place of --reynolds (default: air, 1.5e-5)",
     parse_positive, &s.viscosity},
    {"--density", "KG_PER_M3", "(default: air, 1.2)", parse_positive, &s.density},

    {.help = "rock: the porosity and the permeability of a segmented scan"},
    {"--image", "FILE", "a multi-page TIFF, or a raw byte for each voxel, x fastest",
     parse_text, &s.image},
    {"--size", "N|NXxNY|NXxNYxNZ", "the voxels of a raw image", parse_size, &s.size},
    {"--voxel-size", "M", "a voxel's side in metres (default: ImageJ's calibration)",
     parse_positive, &s.voxel_size},
    {"--pore", "V|LEAST:GREATEST", "the value of pores, or a range of them (default: 0)",
     parse_pore, &s.pore},
    {"--crop", "X0:X1,Y0:Y1,Z0:Z1", "take only these voxels, as a slice does in Python",
     parse_crop, &s.crop},
    {"--axis", "x|y|z", "of the flow (default: x)", parse_choice, &s.axis},
    {"--periodic", "z|x|xz|y|xy|yz|xyz", "axes along which the sample repeats (default: two\n"
                                         "faces are held at a pressure, and the sides sealed)",
     parse_axes, s.periodic},
    {"--tolerance", "T", "the bound on the permeability's relative error (default: 1e-3)",
     parse_positive, &s.tolerance},
    {"--steps", "N", "take at most N steps", parse_count, &s.steps},

    {.help = "Every problem but the rock"},
    {"--steps", "N", "take exactly N steps (default: until steady; in the\n"
                     "tunnel, until the mean forces are known)",
     parse_count, &s.steps},
    {"--tolerance", "T", "the relative change that counts as steady (default: 1e-4, or\n"
                         "5e-4 with --storage f16); in the tunnel, the uncertainty\n"
                         "of the mean forces (default: 0.01)",
     parse_positive, &s.tolerance},
    {"--storage", "f32|f16", "f16 halves the memory; arithmetic stays f32",
     parse_choice, &s.storage},
    {"--trt", NULL, "two-rate collision: walls do not move with the viscosity\n"
                    "(default: one rate in the cavity, two for the spheres, and\n"
                    "cumulants in the tunnel)",
     parse_switch, &s.trt},
    {"--smagorinsky", "C", "eddy viscosity, 0.1 to 0.2 (default: none, but the QR model\n"
                           "in a tunnel far too coarse for its Reynolds number)",
     parse_non_negative, &s.smagorinsky},
    {"--snapshot-every", "STEPS", "write the fields this often (default: at the end)",
     parse_count, &s.snapshot_steps},
    {0},
};
/* clang-format on */

int main(int argc, char **argv)
{
    const struct command command = {
        .name = "stencil-flow",
        .usage = usage,
        .example = example,
        .flags = flags,
        .takes_operand = true,
        .takes_steps = true,
        .run = run,
        .settings = &s,
    };
    return program_main(&command, argc, argv);
}
