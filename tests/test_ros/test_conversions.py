from array import array

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message, serialize_message
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import Image, PointCloud2, PointField
from tandem_msgs import msg, srv

from stages import ALL_ROUND, one_room, plenty, put, rig_in
from tandem.dialogue import Exchange, Question, Reading
from tandem.geometry import Extent, Pose, rigid
from tandem.places import Surroundings
from tandem.sensing import Glimpse
from tandem_ros import columns, images, spatial
from tandem_ros.convert import from_message, to_message

pytestmark = pytest.mark.ros


def sent_as(kind, value=None, **values):
    return deserialize_message(serialize_message(to_message(kind, value, **values)), kind)


def over_the_wire(value):
    return from_message(sent_as(getattr(msg, type(value).__name__), value), type(value))


words = st.none() | st.text(st.characters(codec="utf-8", min_codepoint=1), min_size=1)
readings = st.builds(
    Reading, colour=words, yes=st.none() | st.booleans(), excluded=st.just(("red", "left"))
)
questions = st.builds(
    Question, st.integers(0, 99), st.just("route"), st.just("vase"), st.floats(0, 9),
    st.none() | st.just((1.0, 2.0, 3.0)), st.none() | st.just(Glimpse(12.5, (1.0, 2.0, 3.0, 4.0))),
)  # fmt: skip


@given(st.builds(Exchange, questions, st.just("Which way?"), words, readings))
def test_dialogue_survives_the_wire(exchange):
    assert over_the_wire(exchange) == exchange


shares = st.dictionaries(st.sampled_from(["bed", "sofa", "salle à manger"]), st.floats(0, 1))


@given(st.lists(st.builds(Surroundings, shares, shares)))
def test_surroundings_survive_the_wire_with_their_names_in_order(around):
    sent = sent_as(srv.GetSurroundings.Response, **columns.to_surroundings(around))
    assert repr(columns.from_surroundings(sent)) == repr(around)


@given(st.lists(st.builds(Extent, *[st.tuples(*[st.floats(-99, 99)] * 3)] * 2)))
def test_boxes_survive_the_wire(extents):
    sent = sent_as(srv.GetSurroundings.Request, **columns.to_extents(extents))
    assert columns.from_extents(sent) == extents


def test_what_the_roles_really_produce_survives_the_wire(furniture):
    scene = one_room()
    put(scene, furniture, "sofa", 4, 2, 3.14)
    rig = rig_in(scene, furniture, Pose(1.5, 2), seed=2)
    rig.executor.look(ALL_ROUND, plenty(rig))
    observation, snapshot = rig.grounder.observe(rig.body.frame(320)), rig.executor.snapshot()
    places = rig.executor.places(0.3)
    assert places
    sent = sent_as(srv.FindPlaces.Response, **columns.to_places(places))
    assert columns.from_places(sent) == places
    patches = rig.executor.patches(0.3)
    assert patches
    sent = sent_as(srv.FindPatches.Response, **columns.to_patches(patches))
    assert columns.from_patches(sent) == patches
    values = [*rig.memory.recollection().entries, *rig.memory.query("sofa")]
    assert len({type(value) for value in values}) == 2
    assert [over_the_wire(value) for value in values] == values

    again = over_the_wire(observation)
    assert again.view.points == pytest.approx(observation.view.points, abs=1e-5)
    assert (again.watch, again.rooms) == (observation.watch, observation.rooms)
    assert (over_the_wire(snapshot).rooms == snapshot.rooms).all()
    assert over_the_wire(snapshot).grid == snapshot.grid


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(
    ("encoding", "kind", "values"),
    [("16UC1", "u2", [1500, 0, 65535]), ("32FC1", "f4", [1.5, np.nan, np.inf])],
)
def test_depth_is_metres_whatever_its_encoding_padding_and_byte_order(
    order, encoding, kind, values
):
    rows = np.array([[*values, 7]] * 2, order + kind)
    image = Image(
        height=2,
        width=3,
        encoding=encoding,
        is_bigendian=int(order == ">"),
        step=rows.strides[0],
        data=array("B", rows.tobytes()),
    )
    assert images.depth_from(image).tolist() == [[1.5, 0, 0]] * 2


def test_colour_is_rgb_whatever_its_encoding():
    image = Image(height=1, width=1, encoding="bgra8", step=4, data=array("B", [1, 2, 3, 255]))
    assert images.rgb_from(image).tolist() == [[[3, 2, 1]]]


def test_a_cloud_is_read_by_its_field_offsets_without_its_padding_points():
    records = np.zeros((3, 8), np.float32)
    records[:, [1, 2, 5]] = [(1, 2, 3), (0, 0, 0), (np.nan, 1, 1)]
    fields = [
        PointField(name=n, offset=o, datatype=PointField.FLOAT32, count=1)
        for n, o in zip("xyz", (4, 8, 20), strict=True)
    ]
    cloud = PointCloud2(
        height=1,
        width=3,
        fields=fields,
        point_step=32,
        row_step=96,
        data=array("B", records.tobytes()),
    )
    assert images.from_cloud(cloud).tolist() == [[1, 2, 3]]


@given(st.tuples(*[st.sampled_from([0.0, 1.0, -1.0]) | st.floats(-3, 3)] * 4))
def test_turns_agree_with_scipys(quaternion):
    assume(np.linalg.norm(quaternion) > 1e-3)
    expected = rigid(Rotation.from_quat(quaternion).as_matrix(), (1.0, 2.0, 3.0))
    message = spatial.to_transform(expected)
    written = [getattr(message.rotation, axis) for axis in "xyzw"]
    assert abs(np.dot(written, quaternion)) == pytest.approx(np.linalg.norm(quaternion))
    assert np.linalg.norm(written) == pytest.approx(1)
    message.rotation = type(message.rotation)(**dict(zip("xyzw", quaternion, strict=True)))
    assert spatial.from_transform(message) == pytest.approx(expected, abs=1e-12)
