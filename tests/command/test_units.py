"""Longitude and latitude, and units that differ."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import answer, call, refusal, ring, rows, saved

RADIUS = 6371.0088


def around(longitude, latitude, offsets):
    """The places at those angles east and north of a centre, by spherical trigonometry."""
    reach, bearing = np.radians(np.hypot(*offsets.T)), np.arctan2(*offsets.T)
    start = np.radians(latitude)
    north = np.arcsin(
        np.sin(start) * np.cos(reach) + np.cos(start) * np.sin(reach) * np.cos(bearing)
    )
    turn = np.arctan2(
        np.sin(bearing) * np.sin(reach) * np.cos(start),
        np.cos(reach) - np.sin(start) * np.sin(north),
    )
    return np.column_stack([(longitude + np.degrees(turn) + 180) % 360 - 180, np.degrees(north)])


def write(name, points, *names):
    pd.DataFrame(points, columns=list(names)).to_csv(name, index=False)
    return name


def travelling_ring(route, filled_from=99):
    random = np.random.default_rng(0)
    frames = []
    for time in range(16):
        offsets = ring(random, 90) if time < filled_from else random.normal(0, 0.7, (90, 2))
        frames.append(np.insert(around(*route(time), 2 * offsets), 0, time, axis=1))
    return write("in.csv", np.vstack(frames), "time", "lon", "lat")


def loop_of(*arguments):
    bar = answer("homology", *arguments)["bars"][0]
    return [float(f"{bar[end]:.9g}") for end in ("birth", "death")]


@pytest.mark.parametrize("options", [[], ["--standardize"]])
@pytest.mark.parametrize(
    "route",
    [lambda time: (173 + time, 10), lambda time: (0, 5 * time), lambda time: (40, 74 + time)],
    ids=["over the date line", "northwards", "over the pole"],
)
def test_travel_on_the_globe_is_no_change_of_shape(route, options):
    call("run", travelling_ring(route), "-o", "steady", *options)
    assert rows("steady/events.csv") == []
    said = call("run", travelling_ring(route, filled_from=5), "-o", "filled", *options).stderr
    assert "A loop vanished between time = 4 and 5" in said


PLACES = around(179, 60, ring(np.random.default_rng(0), 40))


@pytest.mark.parametrize(
    ("names", "places"),
    [
        (("Longitude (°)", "Latitude (°)"), PLACES),
        (("location-lat", "location-long"), PLACES[:, ::-1]),
        (("decimalLongitude", "decimalLatitude"), PLACES % 360),
        (("pickup_longitude", "pickup_latitude"), PLACES),
        (("lonDeg", "latDeg"), PLACES),
        (("LNG [rad]", "LAT [rad]"), np.radians(PLACES)),
    ],
)
def test_distances_are_chords_in_kilometres(names, places):
    east, north = np.radians(PLACES).T
    haversines = (
        np.sin((north[:, None] - north) / 2) ** 2
        + np.cos(north[:, None]) * np.cos(north) * np.sin((east[:, None] - east) / 2) ** 2
    )
    chords = saved("chords.npy", 2 * RADIUS * np.sqrt(haversines))
    assert loop_of(write("in.csv", places, *names)) == loop_of(chords, "--distances")


def test_what_is_not_on_the_globe_is_plain_numbers():
    points = 200 * ring(np.random.default_rng(0), 40)
    plain = loop_of(saved("plain.npy", points))
    assert loop_of(write("in.csv", points, "acc_long", "acc_lat")) == plain
    assert "--box none" in refusal("homology", write("in.csv", points, "long", "lat"))
    assert loop_of("in.csv", "--box", "none") == plain


def test_another_measurement_beside_a_place_is_no_coordinate_unasked():
    path = write("in.csv", np.column_stack([PLACES, np.sqrt(np.arange(40))]), "lon", "lat", "speed")
    assert "--columns" in refusal("homology", path)


RING = ring(np.random.default_rng(0), 40)


@pytest.mark.parametrize(
    "header", ["x (m),y (mm)", "x_m,y_mm", "east_km,depth_m", "x/um,y/nm", "x,y\n(m),(mm)"]
)
def test_lengths_are_put_in_one_unit(header):
    np.savetxt("in.csv", RING * [1, 1000], delimiter=",", header=header, comments="")
    assert loop_of("in.csv") == loop_of(saved("plain.npy", RING))
    assert loop_of("in.csv", "--box", "9,2200") == loop_of("plain.npy", "--box", "9,2.2")


@pytest.mark.parametrize("names", [("a (mM)", "b (nM)"), ("a (1/m)", "b (1/nm)"), ("a_m", "b_km")])
def test_what_is_no_length_is_not_converted(names):
    assert loop_of(write("in.csv", RING, *names)) == loop_of(saved("plain.npy", RING))


def test_files_with_times_in_different_units_are_not_pooled():
    Path("frames").mkdir()
    for number, name in enumerate(["time (s)", "time (ms)"]):
        write(f"frames/{number}.csv", np.insert(RING, 0, 5 + number, axis=1), name, "x", "y")
    assert "times in ms" in refusal("run", "frames", "-o", "out")


def test_clouds_are_compared_in_one_unit_and_order():
    first = write("a.csv", RING, "x (m)", "y (m)")
    assert "is in mm" in refusal("compare", first, write("b.csv", RING, "x (mm)", "y (mm)"))
    first = write("a.csv", RING * [1, 50], "x", "y")
    second = write("b.csv", (RING * [1, 50])[:, ::-1], "y", "x")
    assert "--columns" in refusal("compare", first, second, "--standardize")
    options = ["--standardize", "--columns", "x,y"]
    assert answer("compare", first, second, *options) == answer("compare", first, first, *options)


def test_a_row_of_units_may_say_radians():
    np.savetxt("rad.csv", np.radians(PLACES), delimiter=",", header="lon,lat\nrad,rad", comments="")
    assert loop_of("rad.csv") == loop_of(write("in.csv", PLACES, "lon", "lat"))


def test_two_places_in_a_row_are_not_chosen_between():
    path = write("in.csv", np.tile(PLACES, 2), "from_lon", "from_lat", "to_lon", "to_lat")
    assert "--columns" in refusal("homology", path)
    assert loop_of(path, "--columns", "to_lon,to_lat") == loop_of(
        write("one.csv", PLACES, "lon", "lat")
    )
