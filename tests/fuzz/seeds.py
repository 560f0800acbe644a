"""Writes a small valid file of each format for the fuzzers to start from: seeds.py FOLDER"""

import struct
import sys
import zlib
from itertools import product
from pathlib import Path

FAULT = """lon_deg,lat_deg,top_depth_km,length_km,width_km,strike_deg,dip_deg,rake_deg,slip_m
-72.5,-35.5,35,450,100,16,14,104,15
-73.5,-37.5,5,50,10,6,24,90,1.5
"""
UNIT_SOURCES = [
    "Longitude,Latitude,Depth(km),Length,Width,Strike,Dip,Rake,Slip,UnitSrc,mu,rise_time\n"
    "204.9,55.97,17.94,100,50,236,15,90,19.5,a1,40,3\n",
    "# Name,Long(deg),Lat(deg),Slip(m),Strike(deg),Dip(deg),Depth(km),Length(km),Width(km),"
    "Rake(deg)\na1,164.8,55.96,1,299,17,19.6,100,50,90\n",
    "Subfaults file with coordinate_specification: centroid,\nUnits: {'depth': 'km'},\n"
    "longitude latitude depth length width strike dip rake slip\n1 2 30 1e5 5e4 0 15 90 2\n",
]
FSP_MODEL = """% Loc : LAT = -36.4 LON = -74.8 DEP = 9
% Size : LEN = 30 km WID = 40 km Mo = 1e20 Nm
% Mech : STRK = 10 DIP = 18 RAKE = 90
% Rupt : avTr = 0 s avVr = 2 km/s
% Invs : Nx = 1 Nz = 2 Dx = 30 km Dz = 20 km Ntw = 3 Nsg = 1
% Invs : LEN = 2 s SHF = 1 s
% X,Y,Z coordinates in km; SLIP in m
% Coordinates are given for center of each subfault
"""
FSP = FSP_MODEL + "% DEPTH P-VEL S-VEL DENS\n% 0 5 2.5 2.6\n% 10 8 4.5 3.3\n"
FSP_UNIFORM = FSP_MODEL + "% assumed shear modulus:\n% 3.3\n"
FSP_TABLE = """% Nsbfs = 2 subfaults
% LAT LON X==EW Y==NS Z SLIP TRUP SF_MOMENT
-36.48 -74.87 0 0 7.09 2 1 3e19
-36.51 -74.66 0 0 13.27 4 9 7e19
"""
FSP_SEGMENT = "% SEGMENT # 1: STRIKE = 10 deg DIP = 18 deg\n% LEN = 30 km WID = 40 km\n" + FSP_TABLE
DTOPO = "2 mx\n2 my\n2 mt\n179.5 xlower\n-5 ylower\n0 t0\n1 dx\n0.5 dy\n10 dt\n"
DTOPO_POINTS = "".join(f"{t} {x} {y} 0.5\n" for t in (0, 9) for y in (3, 2) for x in (7, 8))
SEGMENTS = """#Total number of fault_segments= 1
#Fault_segment= 1 nx(Along-strike)= 2 Dx= 25.00 km ny(downdip)= 1 Dy= 20.00 km
#Lon. Lat. Depth
 144.5 39.7 7.5
 144.35 39.3 7.5
 144.2 39.33 10.6
 144.35 39.73 10.6
#Lat. Lon. depth slip rake strike dip
 39.59 144.42 9.1 120.5 90 198 10
 39.38 144.33 9.1 310.0 85 198 10
"""
ESRI = """ncols 3
nrows 2
xllcorner -72.25
yllcorner -36.25
cellsize 0.5
NODATA_value -99999
-4120 -310.5 12
-4134 -1500 -3.5
"""
GLOBE = "4 mx\n2 my\n0 xlower\n-45 ylower\n90 90 cellsize\n-1 -2 -3 -4 -5\n-6D+01 -7 nan\n"
XYZ = "lat,lon,z (ft)\n21,10,-1\n21,11,-2.5\n20,10,-3\n20,11,-4\n"
SURFER = "DSAA\n3 2\n10 11\n20 21\n-4 -1\n-3 -4 -2\n-1 -2 -1.5\n"
MOSAIC = """<VRTDataset rasterXSize="3" rasterYSize="2"><SRS>EPSG:32718</SRS>
<GeoTransform>4e5,800,600,6e6,600,-800</GeoTransform><VRTRasterBand dataType="UInt16">
<Offset>-7</Offset><Scale>2</Scale><UnitType>ft</UnitType></VRTRasterBand></VRTDataset>"""
PROBLEM = b"solver: shallow water\ngrid spacing: 1.0 1e0\ngravity: 9.810\nforce: none\n"
TETRAHEDRON = [(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 0, 3)]
FACETS = [[TETRAHEDRON[(i + k) % 4] for k in range(3)] for i in range(4)]
NETCDF_TYPES = {"s": 2, "h": 3, "i": 4, "f": 5, "d": 6, "q": 10}


def ascii_stl():
    loops = ("".join("vertex {} {} {}\n".format(*at) for at in facet) for facet in FACETS)
    facets = (f"facet normal 0 0 0\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops)
    return f"solid a\n{''.join(facets)}endsolid a\n"


def binary_stl():
    records = (struct.pack("<12x9f2x", *a, *b, *c) for a, b, c in FACETS)
    return struct.pack("<80xI", len(FACETS)) + b"".join(records)


def segy(order, code, sample):
    """A cube of 2 x 3 traces with 4 samples each."""
    data = b"C".ljust(80) * 40 + struct.pack(f"{order}16xh2xh2xh374x", 10000, 4, code)
    for i, j in product(range(2), range(3)):
        data += struct.pack(f"{order}70xh108x4i44x", -10, 100 * i, 100 * j, i + 1, j + 1)
        data += struct.pack(f"{order}4{sample}", 100, 110, 120, 125)
    return data


def netcdf(version, dimensions, variables, facts=None):
    """A classic file. A variable is its dimensions' numbers, type, values and attributes."""

    def count(number):
        return number.to_bytes(8 if version == 5 else 4, "big")

    def padded(data):
        return data + bytes(-len(data) % 4)

    def name(text):
        return count(len(text)) + padded(text.encode())

    def listed(tag, items):
        return struct.pack(">i", tag if items else 0) + count(len(items)) + b"".join(items)

    def attribute(key, value):
        if isinstance(value, str):
            return name(key) + struct.pack(">i", NETCDF_TYPES["s"]) + name(value)
        kind, *numbers = value if isinstance(value, tuple) else ("d", value)
        stored = padded(struct.pack(f">{len(numbers)}{kind}", *numbers))
        return name(key) + struct.pack(">i", NETCDF_TYPES[kind]) + count(len(numbers)) + stored

    def layout(start):
        entries, data = [], b""
        for key, (axes, kind, values, attributes) in variables.items():
            stored = padded(
                values if kind == "s" else struct.pack(f">{len(values)}{kind}", *values)
            )
            entry = name(key) + count(len(axes)) + b"".join(map(count, axes))
            entry += listed(12, [attribute(*pair) for pair in attributes.items()])
            entry += struct.pack(">i", NETCDF_TYPES[kind]) + count(len(stored))
            entries.append(entry + (start + len(data)).to_bytes(4 if version == 1 else 8, "big"))
            data += stored
        lengths = [name(key) + count(length) for key, length in dimensions.items()]
        own = [attribute(*pair) for pair in (facts or {}).items()]
        lists = listed(10, lengths) + listed(12, own) + listed(11, entries)
        return b"CDF" + bytes([version]) + count(1) + lists, data

    return b"".join(layout(len(layout(0)[0])))


def relief(version):
    packing = {"units": "m", "scale_factor": 0.5, "_FillValue": -1, "positive": "down"}
    variables = {
        "lon": ([0], "d", [10, 11, 12], {"units": "degrees_east"}),
        "lat": ([1], "f", [5, 4], {"units": "degrees_north"}),
        "z": ([2, 1, 0], "h", range(6), packing),
    }
    return netcdf(version, {"lon": 3, "lat": 2, "time": 0}, variables)


def flat_relief():
    variables = {
        "x_range": ([0], "d", [10, 12], {}),
        "y_range": ([0], "d", [4, 5], {}),
        "dimension": ([0], "i", [3, 2], {}),
        "z": ([1], "f", range(6), {"node_offset": 1}),
    }
    return netcdf(1, {"side": 2, "xysize": 6}, variables)


def geotiff():
    """2 x 2 floats in UTM zone 18 south."""
    data = struct.pack("<4f9d", -1, -2, -3, -4, 1e3, 1e3, 0, 0, 0, 0, 4e5, 6e6, 0)
    data += struct.pack("<12H", 1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32718)
    shorts = {256: 2, 257: 2, 258: 32, 262: 1, 273: 8, 278: 2, 279: 16, 339: 3}
    tags = [(tag, 3, 1, value) for tag, value in shorts.items()]
    tags += [(33550, 12, 3, 24), (33922, 12, 6, 48), (34735, 3, 12, 96)]
    directory = b"".join(struct.pack("<HHII", *tag) for tag in tags) + bytes(4)
    return b"II*\0" + struct.pack(f"<I{len(data)}sH", 8 + len(data), data, len(tags)) + directory


def stack(pages, description, blocks):
    """Of 2 x 3 bytes a page. `blocks` are the tags of a page's strip or tile, and that itself."""
    data = b"II*\0" + struct.pack("<I", 256) + description.ljust(112, b"\0")
    data += struct.pack("<II", 1, 4) + blocks[1].ljust(128, b"\0")
    shorts = {256: 2, 257: 3, 258: 8, 262: 1, **blocks[0]}
    tags = [(tag, 3, 1, value) for tag, value in shorts.items()]
    tags += [(270, 2, len(description) + 1, 8), (282, 5, 1, 120), (283, 5, 1, 120)]
    directory = struct.pack("<H", len(tags))
    directory += b"".join(struct.pack("<HHII", *tag) for tag in sorted(tags))
    for page in range(1, pages + 1):
        data += directory + struct.pack("<I", (len(data) + len(directory) + 4) * (page < pages))
    return data


def scans():
    voxels, tile = bytes([0, 0, 1] * 8), zlib.compress(bytes([0, 1] * 128))
    imagej = b"ImageJ=1.54\nimages=4\nslices=4\nunit=micron\nspacing=4\n"
    strips = ({273: 128, 278: 3, 279: 6}, voxels)
    tiles = ({259: 8, 322: 16, 323: 16, 324: 128, 325: len(tile)}, tile)
    return [voxels, stack(4, imagej, strips), stack(1, imagej, strips), stack(4, b"tiled", tiles)]


def velocities():
    variables = {
        "x": ([0], "d", [0, 1, 2], {"units": "km"}),
        "z": ([1], "f", [-20, -10], {"positive": "up"}),
        "vp": ([0, 1], "f", range(1, 7), {"units": "km/s", "add_offset": 1}),
    }
    return netcdf(2, {"x": 3, "z": 2}, variables)


def checkpoint():
    """Of the problem in checkpoint.c, without its seal."""
    facts = {
        "checkpoint_version": ("i", 1),
        "solver": "shallow water",
        "state": "populations",
        "steps": ("q", 2),
        "time": 0.25,
        "time_step": 0.125,
        "gauge_interval": 0.0,
        "grid_size": ("q", 3, 2),
        "grid_periodic": ("q", 0, 0),
        "grid_spacing": ("d", 1, 1),
        "grid_start": ("d", 0, 0),
    }
    variables = {
        "populations": ([0, 1, 2], "f", [0.001] * 54, {"storage": "f32"}),
        "record_cells": ([3, 4], "q", [2, 1], {}),
        "records": ([3, 5], "d", [0, 0.5, 0.25], {}),
        "user_forces": ([6], "d", [1, 2], {}),
        "sample_times": ([5], "d", [0, 0.125, 0.25], {}),
        "problem": ([7], "s", PROBLEM, {}),
    }
    lengths = {"component": 9, "y": 2, "x": 3, "record": 1, "axis": 2, "step": 3, "index": 2}
    return netcdf(5, {**lengths, "byte": len(PROBLEM)}, variables, facts)


def sealed(data):
    return data + b"\nlibstencil checkpoint crc32 %08x\n" % zlib.crc32(data)


SURVEYS = [segy(">", 5, "f"), segy("<", 3, "h"), segy(">", 1, "i")]
SEEDS = {
    "checkpoint": [checkpoint(), sealed(checkpoint())],
    "fault": [FAULT, FAULT.replace(",", ";").replace(".", ","), SEGMENTS, *UNIT_SOURCES],
    "fsp": [FSP + FSP_TABLE, FSP + FSP_SEGMENT * 2, FSP_UNIFORM + FSP_TABLE],
    "dtopo": [DTOPO + "1 2\n3 4\n" * 2, DTOPO + "1.5\n" * 8, DTOPO_POINTS],
    "model": [*SURVEYS, velocities(), struct.pack("<24f", *range(1500, 1524))],
    "points": [
        'name,x_m,y (km),depth\n"R 1",1250,3,7.5\nR2,1275,3,7.5\n',
        "# x z\n1 2\n3,5\t4\r\n",
        "Buoys\nStation ID;Latitude (°N);lon_deg;depth\n32412;-17,9;-86,4;4325\n",
        '"San Antonio" -71.7 -33.6\nArica 289.6 -18.5\n',
        "#STN lat min sec NS lon min sec EW\n501 36 48 0 S 73 54 36.5 W\n",
        "Pier 36° 48' S 73°54'36\"W\n",
        "# degrees west\nid,lon,lat\n,degrees_east,deg\n1,73:54W,-36\n",
        "1 =: ngauges\n7 -73.9 -36.8 0 1e10\n",
    ],
    "raster": [ESRI, GLOBE, relief(1), relief(5), flat_relief(), XYZ, SURFER, MOSAIC, geotiff()],
    "series": ["time (s)\tlevel (m)\n0\t0\n0.5\t1e-2\n", "# gauge 4\n0;0\n1,5;-0,25\n"],
    "resumed": [
        SURVEYS[0],
        'time_s,"a,\n""b"""\n0,1\n60,2\n',
        '<DataSet timestep="0.5" file="a"/>\n',
    ],
    "scan": scans(),
    "scenario": ["2 2 10 0 0\n0 5 2\n1 5.5 2\n6 5 0\n2 5 1\n", "1 2 0.5\n0 5 0 0 2\n1 5 0 0 2\n"],
    "segy": SURVEYS,
    "stl": [ascii_stl(), binary_stl()],
}

if __name__ == "__main__":
    for target, seeds in SEEDS.items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(seeds):
            (folder / f"seed{number}").write_bytes(seed.encode() if isinstance(seed, str) else seed)
