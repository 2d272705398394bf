import json

import numpy as np
import pytest
from click.testing import CliRunner
from pxr import Usd, UsdGeom, UsdLux, UsdPhysics, UsdSemantics, UsdShade, UsdUtils, UsdValidation

from stages import write_flat
from tandem.dialogue import Reading
from tandem.errors import BadInput
from tandem.robot import Robot
from tandem_cli.main import tandem
from tandem_run.demo import demo
from tandem_sim import sensors
from tandem_sim.body import standing_camera
from tandem_sim.scene_graph import graph_of
from tandem_sim.staging import stage
from tandem_sim.usd.opening import stage_files
from tandem_sim.usd.reading import read_stage
from tandem_sim.usd.writing import write_stage as export
from usd_stages import box, write_stage


def run(*words):
    return json.loads(CliRunner().invoke(tandem, [*map(str, words), "--json"]).stdout)


def contents(scene):
    return [
        (room["type"], round(room["area_m2"], 2), thing | {"position": None})
        for room in graph_of(scene)["rooms"]
        for thing in room["objects"]
    ]


@pytest.fixture(scope="module")
def exported(tmp_path_factory, furniture):
    folder = tmp_path_factory.mktemp("an export")
    source, path = write_flat(folder), folder / "my flat.usdc"
    assert run("scene", "export", "--scene", source, "--seed", 1, "--out", path)["rooms"] == 2
    return source, str(path)


def test_an_export_comes_back_as_the_same_scene(exported, furniture):
    first, again = (stage(source, 1, furniture, Robot()) for source in exported)
    assert contents(again.world.scene) == contents(first.world.scene)
    assert (again.target.index, again.start) == (first.target.index, first.start)
    (door,), (same,) = first.world.scene.openings, again.world.scene.openings
    assert door.line.hausdorff_distance(same.line) < 0.01
    camera = standing_camera(first.target.best_view, Robot())
    a, b = (e.world.picture(camera, sensors.lens(160)) for e in (first, again))
    assert (a.items == b.items).mean() > 0.999
    assert np.abs(a.rgb.astype(int) - b.rgb).mean() < 1


def test_a_search_of_an_export_ends_the_same_way(exported, tmp_path):
    first, again = (demo(scene=s, seed=1, perception="labels", out=tmp_path) for s in exported)
    same = ("goal", "verdict", "named_target", "difficulty", "distractors")
    assert [again[key] for key in same] == [first[key] for key in same]
    assert first["verdict"] == "found"


def test_an_export_passes_usds_validators_and_is_ready_for_isaac(exported):
    opened = Usd.Stage.Open(exported[1])
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    assert len(validators) > 10
    errors = UsdValidation.ValidationContext(validators).Validate(opened)
    assert [error.GetMessage() for error in errors] == []
    prims = list(opened.Traverse())
    solid = [p for p in prims if (m := UsdGeom.Mesh(p)) and m.ComputePurpose() == "default"]
    assert len(solid) > 10
    assert all(prim.HasAPI(UsdPhysics.CollisionAPI) for prim in solid)
    subsets = [UsdShade.MaterialBindingAPI(p) for p in prims if p.IsA(UsdGeom.Subset)]
    assert all(subset.ComputeBoundMaterial()[0] for subset in subsets)
    query = UsdSemantics.LabelsQuery("class", Usd.TimeCode.Default())
    assert all(query.ComputeUniqueInheritedLabels(prim) for prim in solid)
    assert sum(prim.IsA(UsdLux.SphereLight) for prim in prims) == 2


def test_a_users_stage_in_centimetres_with_y_up(tmp_path):
    graph = run("scene", "show", "--scene", write_stage(tmp_path))
    rooms = graph["rooms"]
    assert [room["type"] for room in rooms] == ["living room", "bedroom"]
    assert [room["area_m2"] for room in rooms] == pytest.approx([8.7, 8.7])
    assert [[(o["colour"], o["category"], o["near"]) for o in r["objects"]] for r in rooms] == [
        [("grey", "sofa", []), ("red", "suitcase", ["sofa"])],
        [("grey", "bed", []), ("blue", "suitcase", ["bed"])],
    ]
    assert rooms[1]["objects"][1]["position"] == pytest.approx([5.75, 2.5, 0.32], abs=1e-4)


def test_such_a_stage_is_searched_through_its_doorway_and_never_repainted(tmp_path, furniture):
    path = str(write_stage(tmp_path))
    record = demo("the blue suitcase", scene=path, perception="labels", out=tmp_path)
    assert record["success"]
    assert record["shortest_m"] >= 3
    assert stage(path, 0, furniture, Robot(), Reading("suitcase", "green")).target is None


def test_it_can_be_packed_or_exported_in_turn(tmp_path, furniture):
    path = write_stage(tmp_path)
    scene = read_stage(path)
    UsdUtils.CreateNewUsdzPackage(str(path), str(tmp_path / "packed.usdz"))
    assert contents(read_stage(tmp_path / "packed.usdz")) == contents(scene)
    written = path.read_text()
    export(scene, furniture, path)
    assert contents(read_stage(path)) == contents(scene)
    assert (tmp_path / "earlier-1" / path.name).read_text() == written


MORE = """
    def PointInstancer "Balls" {
        rel prototypes = </Flat/Balls/Ball>
        int[] protoIndices = [0, 0, 0]
        int64[] invisibleIds = [1]
        point3f[] positions = [(100, 110, -260), (150, 30, -100), (400, 30, -100)]
        def Sphere "Ball" {
            token[] semantics:labels:class = ["ball"]
            token[] semantics:labels:color = ["Crimson"]
            double radius = 10
        }
    }
    def Mesh "Annex" {
        token[] semantics:labels:room = ["kitchen"]
        int[] faceVertexCounts = [6]
        int[] faceVertexIndices = [0, 1, 2, 3, 4, 5]
        point3f[] points = [(900, 20, 0), (900, 20, -100), (800, 20, -100), (800, 20, -200), (700, 20, -200), (700, 20, 0)]
    }
"""  # noqa: E501


def test_instancers_concave_floors_hidden_things_and_other_storeys(tmp_path):
    ghost = box("Ghost", (9, 20, -99), (19, 40, -89), "vase", 'token visibility = "invisible"')
    upstairs = box("Upstairs", (0, 290, -300), (600, 300, 0), "office")
    scene = read_stage(write_stage(tmp_path, more=MORE + ghost + upstairs))
    assert [(r.kind, round(r.outline.area, 3)) for r in scene.rooms[2:]] == [("kitchen", 3)]
    assert [(i.category, i.colour, i.on_furniture) for i in scene.items[4:]] == [
        ("ball", "red", True),
        ("ball", "red", False),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_stage_and_its_parts_saved_on_windows(tmp_path, encoding, capfd):
    plain = contents(read_stage(write_stage(tmp_path)))
    (folder := tmp_path / "é x").mkdir()
    files = [write_stage(folder), folder / "parts/case.usda"]
    for file in files:
        file.write_text(file.read_text(), encoding, newline="\r\n")
    saved = [file.read_bytes() for file in files]
    assert contents(read_stage(files[0])) == plain
    assert stage_files(files[0]) == files
    assert ([file.read_bytes() for file in files], capfd.readouterr().err) == (saved, "")
    files[0].write_text("#usda 1.0\ndef {", encoding)
    with pytest.raises(BadInput, match="is not a USD stage"):
        read_stage(files[0])


def test_rooms_from_a_side_file_saved_on_windows(tmp_path):
    path = write_stage(tmp_path, rooms=False)
    with pytest.raises(BadInput, match=r"has no rooms.*my flat\.rooms\.yaml"):
        read_stage(path)
    side = "rooms:\n  Lounge: [[0, 0], [290, -300]]\n"
    side += "  bedroom 2: [[310, 0], [600, 0], [600, -300], [310, -300]]\n"
    path.with_suffix(".rooms.yaml").write_text(side, encoding="utf-8-sig", newline="\r\n")
    listed = read_stage(path)
    path.with_suffix(".rooms.yaml").unlink()
    assert contents(listed) == contents(read_stage(write_stage(tmp_path)))
    assert listed.floor_m == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("side", "cause"),
    [
        ("rooms: {cave: [[0, 0], [300, 300]]}", "'cave' is no type of room"),
        ("rooms: {kitchen: [[0, 0], [3, 3]]}", "in the stage's own unit"),
        ("rooms: {kitchen: [[0, 0]]}", "rooms.kitchen cannot be a list"),
        ("room: {}", "unknown setting room"),
        ("floor: 500", "has no rooms"),
    ],
)
def test_a_wrong_side_file_names_its_fault(tmp_path, side, cause):
    path = write_stage(tmp_path)
    path.with_suffix(".rooms.yaml").write_text(side)
    with pytest.raises(BadInput, match=cause):
        read_stage(path)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("semantic", "note", "no labelled objects.*semantics:labels:class"),
        ("case.usda", "gone.usda", "is incomplete.*gone.usda"),
        ("#usda 1.0", "hello", "is not a USD stage"),
        (
            'token[] semantics:labels:class = ["Bed"]',
            "int semantics:labels:class = 3",
            "Bed.*tokens",
        ),
        ("(0, 30, 0)", "(0, nan, 0)", "Shell has a transform that is not a number"),
        ("double size = 4", "double size = nan", "Handle needs sizes"),
        ("metersPerUnit = 0.01", "metersPerUnit = 0", "metersPerUnit must be over 0"),
        ("metersPerUnit = 0.01", "metersPerUnit = 1", "span 600 m.*metersPerUnit"),
    ],
)
def test_an_unusable_stage_says_what_to_do(tmp_path, old, new, cause):
    path = write_stage(tmp_path)
    for file in (path, tmp_path / "parts/case.usda"):
        file.write_text(file.read_text().replace(old, new))
    with pytest.raises(BadInput, match=cause):
        read_stage(path)


@pytest.mark.parametrize(
    ("prototype", "index", "cause"),
    [("/Flat/Bed", 4, "name no prototype"), ("/Flat", 0, "inside its own prototype")],
)
def test_a_broken_instancer_is_named(tmp_path, prototype, index, cause):
    more = f"""
    def PointInstancer "Copies" {{
        rel prototypes = <{prototype}>
        int[] protoIndices = [{index}]
        point3f[] positions = [(0, 0, 0)]
    }}"""
    with pytest.raises(BadInput, match=f"Copies.*{cause}"):
        read_stage(write_stage(tmp_path, more=more))


def instancer(name, prototype, copies=1):
    return f"""
    def PointInstancer "{name}" {{
        rel prototypes = </Flat/{prototype}>
        int[] protoIndices = {[0] * copies}
        point3f[] positions = {[(0, 0, 0)] * copies}
    }}"""


def test_instancers_that_copy_each_other_are_named(tmp_path):
    with pytest.raises(BadInput, match="/Flat/A lies inside its own prototype"):
        read_stage(write_stage(tmp_path, more=instancer("A", "B") + instancer("B", "A")))


@pytest.mark.parametrize(
    ("kind", "cause"),
    [("Sphere", r"320,\d{3},\d{3} triangles.*20,000,000"), ("Xform", r"prims.*500,000")],
)
def test_a_million_copies_are_refused_before_any_is_made(tmp_path, kind, cause):
    more = (
        f'\ndef {kind} "One" {{}}' + instancer("Row", "One", 1000) + instancer("All", "Row", 1000)
    )
    with pytest.raises(BadInput, match=cause):
        read_stage(write_stage(tmp_path, more=more))


def test_the_limit_counts_the_triangles_that_are_read(tmp_path, monkeypatch):
    path = write_stage(tmp_path, more=MORE.replace("int64[] invisibleIds = [1]", ""))
    scene = read_stage(path)
    count = sum(len(mesh.faces) for mesh in (scene.building, *(i.mesh for i in scene.items)))
    monkeypatch.setattr("tandem_sim.usd.tree.MAX_TRIANGLES", count - 1)
    with pytest.raises(BadInput, match=f"{count:,} triangles"):
        read_stage(path)


@pytest.mark.parametrize("shape", ["Sphere", "Cylinder", "Cone", "Capsule"])
def test_a_solid_without_a_radius_is_left_out(tmp_path, shape):
    more = (
        f'\ndef {shape} "Dot" {{\ndouble radius = 0\ntoken[] semantics:labels:class = ["mug"]\n}}'
    )
    assert not read_stage(write_stage(tmp_path, more=more)).instances("mug")
