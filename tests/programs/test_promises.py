"""What scripts and old runs rely on: flags, JSON keys, files, columns, variables and checkpoints.

A release may add to these lists. It may not take anything out, or change a fixture.
"""

import gzip
import re
import shutil
from pathlib import Path

from harness import ProgramTest, read_netcdf
from shapes import box, write_stl

FIXTURES = Path(__file__).parent / "fixtures"

# A flag is followed by its words, if it takes one of a few.
COMMON_FLAGS = """--device --precision f32 f64 --layout soa aos --tune --out --quiet --json --help
    --version --allow-unresolved"""
STEPPING_FLAGS = "--steps --checkpoint-every --max-wall-time --resume"
FLAGS = {
    "info": "--self-test --only",
    "tsunami": f"""{STEPPING_FLAGS} --bathymetry --region --resolution --min-depth --scenario --case
        --size --fault --hump --duration --hours --dt --boundary open sponge wall thesis --tau
        --manning --coriolis --no-coriolis --no-slip --linear --gravity --gauge --gauges
        --fault-point top centroid bottom sift top-start top-end --fault-units --unit-sources
        --threshold --snapshot-every --snapshot-interval --title --origin-time
        --bathymetry-variable --bathymetry-crs --bathymetry-unit
        --bathymetry-positive file up down --gaps-are-land --method lattice staggered --flooding
        --planar --nest --surface --uplift --incoming --instant --envelope --flood-depth
        --compare""",
    "flow": f"""{STEPPING_FLAGS} --size --reynolds --lid --diameter --tau --stl
        --rotate --cells --boundary slip no-slip open --section --ground --spin
        --lattice-speed --wind --length --viscosity
        --density --tolerance --storage f32 f16 --trt --smagorinsky --snapshot-every
        --periodic z x xz y xy yz xyz --image --voxel-size --pore --crop --axis x y z""",
    "pde": f"""{STEPPING_FLAGS} --size --boundary cold insulated --pluck --velocity --duration --dt
        --method sor gauss-seidel jacobi --rtol --implicit""",
    "seismic": f"""{STEPPING_FLAGS} --velocity --velocity-unit m/s km/s ft/s --density --size
        --spacing --origin --raw-order zyx zxy xyz --source --source-line --sources --simultaneous
        --receiver --receiver-line --receivers --frequency --wavelet --duration --dt --order
        --absorb --free-surface --sample-interval --snapshot-at --snapshot-every
        --snapshot-interval --title --keep-dispersion""",
    "poisson": """--size --lengths --boundary --centring node cell --source one random wave --shift
        --contrast --obstacle none solid held --remove-mean
        --method auto cg schwarz-dst schwarz-fft direct multigrid --subdomains --overlap
        --levels 1 2 --local-precision f32 f64 --scaling --rtol --atol --max-iterations --timing
        --paper --stretch --transfer --anisotropy --source-file --coefficient-file --shift-file
        --medium bubbles drops log-normal channel rock --grain""",
    "bench": """--size --steps --rounds --flow cavity sphere duct periodic
        --storage f32 f16 --mapping cell row --block-steps
        --block-rows --ceiling-mib --alone --paper --peer --second-peer
        --medium bubbles drops log-normal channel rock --grain""",
}

COMMON_KEYS = "version device ranks cells seconds warnings"
STEPPING_KEYS = "size steps dt checksum resumed_at"
FLOW_KEYS = "tau smagorinsky reynolds withheld cells_needed"
FLOW_FILES = {
    "snapshots.pvd": "",
    "snapshots_000000.vti": "",
    "speed.png": "",
    "vorticity.png": "",
}
PDE_FILES = {"solution.png": "", "profile.png": "", "profile.csv": "x_m computed exact"}


def flags_in(words):
    """Each flag with its words, from a list in which they follow it."""
    return {
        match[1]: match[2].split() for match in re.finditer(r"(--\S+)((?:\s+[^-\s]\S*)*)", words)
    }


def is_choice(value):
    """Whether --help gives a flag's words, and not a name in capitals for its value."""
    return re.fullmatch(r"[-/|a-z0-9]+", value)


def leaves(value, path=""):
    """The numbers and texts in a JSON value, each with the keys that lead to it."""
    if isinstance(value, dict):
        return [leaf for key in value for leaf in leaves(value[key], f"{path}.{key}".lstrip("."))]
    if isinstance(value, list) and value:
        return [leaf for item in value for leaf in leaves(item, path)]
    return [(path, value)]


class Promises(ProgramTest):
    def assert_keys(self, results, keys):
        self.assertEqual({key for key, _ in leaves(results)}, set(f"{COMMON_KEYS} {keys}".split()))

    def assert_files(self, files):
        """`files` gives a table's headings in order, and a netCDF file's variables."""
        out = self.folder / "out"
        self.assertEqual({path.name for path in out.glob("[!.]*")} - {"checkpoint.nc"}, set(files))
        for name, words in files.items():
            if name.endswith(".csv"):
                self.assertEqual((out / name).read_text().split()[0].split(","), words.split())
            else:
                for variable in words.split():
                    self.assertTrue(read_netcdf(out / name, variable))

    def resume(self, fixture, flags):
        """The fixture is what release 1.0 saved of this run with --checkpoint-every 16."""
        (self.folder / "out").mkdir()
        saved = gzip.decompress((FIXTURES / f"{fixture}.nc.gz").read_bytes())
        (self.folder / "out/checkpoint.nc").write_bytes(saved)
        resumed = self.results(f"{flags} --out out --resume")
        self.assertEqual(resumed["resumed_at"], 16)
        return resumed

    def assert_settles(self, fixture, flags, keys, files, figure):
        """For a flow whose walls have changed since: it settles to what a new run gives."""
        resumed = self.resume(fixture, flags)
        self.assert_keys(resumed, f"{STEPPING_KEYS} {keys}")
        self.assert_files(files)
        self.assertAlmostEqual(resumed[figure] / self.results(flags)[figure], 1, delta=1e-3)

    def assert_resumes(self, fixture, flags, keys, files, output="", as_it_was=""):
        resumed = self.resume(fixture, f"{flags} --steps 30 {output}")
        self.assert_keys(resumed, f"{STEPPING_KEYS} {keys}")
        self.assert_files(files)
        # Another device may round differently.
        whole = self.results(f"{flags} --steps 30 {as_it_was}")
        del resumed["resumed_at"], resumed["warnings"], whole["warnings"]
        for (key, found), (_, expected) in zip(leaves(resumed), leaves(whole), strict=True):
            # That release recorded no currents.
            if isinstance(expected, float) and key not in ("seconds", "gauges.max_speed_m_per_s"):
                self.assertAlmostEqual(found, expected, delta=1e-3 * abs(expected) + 1e-6, msg=key)

    def test_flags(self):
        for name, flags in FLAGS.items():
            self.program = f"stencil-{name}"
            listed = re.findall(r"^  (--\S+) (\S*)", self.output("--help"), re.MULTILINE)
            found = {flag: value.split("|") if is_choice(value) else [] for flag, value in listed}
            with self.subTest(name):
                self.assertEqual(found, flags_in(f"{COMMON_FLAGS} {flags}"))

    def test_info(self):
        self.program = "stencil-info"
        keys = """mapping transport mpi cuda_aware devices.index devices.name devices.type
            devices.platform devices.driver devices.compute_units devices.memory_bytes
            devices.max_allocation_bytes devices.f64 placement.rank placement.host placement.device
            placement.transport compiler clfft system layout environment opencl max_work_group
            local_memory_bytes cache_bytes checks.name checks.precision checks.verdict checks.error
            checks.tolerance checks.seconds checks.message passed failed skipped"""
        self.assert_keys(self.results("--self-test --only transfers --precision f32"), keys)

    def test_tsunami(self):
        keys = """duration_s initial_min_m initial_max_m threshold_m gauges.name gauges.depth_m
            gauges.arrival_s gauges.max_m gauges.max_time_s gauges.final_m
            moment_magnitude faults method runup_m flooded_km2 flood_depth_m nests sources
            gauges.max_speed_m_per_s gauges.max_flow_depth_m gauges.moved_m gauges.nest"""
        files = {
            "max_height.png": "",
            "arrival_time.png": "",
            "gauges.png": "",
            "gauges.csv": "time_s near far",
            "maxima.nc": "x y depth max_surface arrival_time",
            "snapshots.nc": "x y time depth surface u v",
        }
        flags = "--case serena --size 20 --dt 20 --boundary wall --manning 0.02 --threshold 0.1"
        as_it_was = "--no-slip --allow-unresolved"
        self.assert_resumes("tsunami", flags, keys, files, "--snapshot-every 20", as_it_was)

    def test_cavity(self):
        self.program = "stencil-flow"
        keys = f"{FLOW_KEYS} steady change u_centre v_centre"
        files = {**FLOW_FILES, "profiles.png": "", "profiles.csv": "y u x v"}
        self.assert_resumes("cavity", "cavity --size 8x8 --reynolds 10 --lid 0.125", keys, files)

    def test_spheres(self):
        self.program = "stencil-flow"
        keys = f"{FLOW_KEYS} steady change drag_k solid_fraction"
        files = {**FLOW_FILES, "forces.csv": "step time fx fy fz"}
        self.assert_settles(
            "spheres", "spheres --size 6 --diameter 4 --allow-unresolved", keys, files, "drag_k"
        )

    def test_tunnel(self):
        self.program = "stencil-flow"
        write_stl(self.folder / "model.stl", box(1, 1, 1))
        keys = f"{FLOW_KEYS} model_cells solid_cells open_edges frontal_area frontal_area_m2"
        keys += " blockage mean_from_step strouhal drag_n lift_n side_n roll_n_m yaw_n_m pitch_n_m"
        keys += " downwash_degrees drag_n_per_m lift_n_per_m side_n_per_m"
        keys += " roll_n_m_per_m yaw_n_m_per_m pitch_n_m_per_m"
        for load in ("drag", "lift", "side", "roll", "yaw", "pitch"):
            keys += f" {load}_coefficient {load}_uncertainty {load}_deviation"
        files = {
            **FLOW_FILES,
            "forces.png": "",
            "forces.csv": "step time_s fx_n fy_n fz_n cx cy cz mx_n_m my_n_m mz_n_m cmx cmy cmz",
        }
        flags = "tunnel --stl model.stl --size 16x12 --cells 4 --reynolds 5 --wind 2 --length 0.5"
        flags += " --boundary no-slip --allow-unresolved"
        self.assert_settles(
            "tunnel", f"{flags} --lattice-speed 0.08 --steps 3000", keys, files, "drag_coefficient"
        )
        shutil.rmtree(self.folder / "out")
        first = self.resume("tunnel", f"{flags} --steps 30 --checkpoint-every 4")
        self.assertEqual(first["dt"], 0.08 * 0.125 / 2)
        again = self.results(f"{flags} --steps 30 --out out --resume")
        self.assertGreater(again["resumed_at"], 16)
        self.assertEqual(again["checksum"], first["checksum"])
        shutil.rmtree(self.folder / "out")
        self.results(f"{flags} --steps 30 --out out")
        self.assert_files({**files, "mean_speed.png": "", "means.pvd": "", "means_000000.vti": ""})

    def test_rod(self):
        self.program = "stencil-pde"
        flags = "rod --size 11 --boundary insulated"
        self.assert_resumes("rod", flags, "duration_s error", PDE_FILES)

    def test_string(self):
        self.program = "stencil-pde"
        flags = "string --size 11 --pluck 0.3 --velocity 2"
        self.assert_resumes("string", flags, "duration_s error", PDE_FILES)

    def test_plate(self):
        self.program = "stencil-pde"
        keys = "size iterations true_residual checksum centre error"
        self.assert_keys(self.results("plate --size 9"), keys)

    def test_seismic(self):
        self.program = "stencil-seismic"
        keys = """duration_s spacing_m origin_m velocity_min_m_per_s velocity_mean_m_per_s
            velocity_max_m_per_s frequency_hz points_per_wavelength courant sample_interval_s
            order samples shots receivers.position_m receivers.peak receivers.peak_time_s"""
        files = {
            "model.png": "",
            "gather.png": "",
            "snapshot.png": "",
            "shots.sgy": "",
            "traces.csv": "shot time_s receiver_1",
            "snapshots.nc": "x depth time pressure",
        }
        flags = "--velocity 1500 --size 16x14 --absorb 8 --free-surface --frequency 25 --dt 0.002"
        flags += " --source 70,50 --receiver 90,60"
        self.assert_resumes("seismic", flags, keys, files, output="--snapshot-every 20")

    def test_poisson(self):
        self.program = "stencil-poisson"
        keys = """size method converged iterations true_residual removed_mean max error
            bytes_per_cell setup_s solve_s parts_s.dot parts_s.axpy parts_s.halo parts_s.operator
            parts_s.preconditioner"""
        flags = "--size 8x8 --method cg --source wave --timing --out out"
        self.assert_keys(self.results(flags), keys)
        files = {"solution.png": "", "history.png": "", "solution.nc": "x y u"}
        self.assert_files({**files, "history.csv": "iteration relative_residual"})
