from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

from tests.support.paths import ROOT

PACKAGES = [file.parent.name for file in ROOT.glob("*/__init__.py") if file.parent.name not in ("tests", "benchmarks")]


def test_the_wheel_holds_every_file_of_the_packages(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    found = (file for package in PACKAGES for file in (ROOT / package).rglob("*") if file.is_file())
    wanted = {file.relative_to(ROOT).as_posix() for file in found if "__pycache__" not in file.parts}
    assert {"configs/router.npz", "migrations/0001_spine.sql"} <= wanted
    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted


def test_the_image_is_built_from_every_package():
    assert {f"!{package}" for package in PACKAGES} <= {*(ROOT / ".dockerignore").read_text().splitlines()}
