import pytest

from tests.support.places import Database, Files


@pytest.fixture(autouse=True)
def quick_ticks(monkeypatch):
    for module in ("background", "store", "postgres.listener"):
        monkeypatch.setattr(f"tgbot.storage.{module}.TICK", 0.02)


@pytest.fixture
def new_place(request, tmp_path_factory):
    places = []

    def new_place(kind):
        folder = tmp_path_factory.mktemp("place") / "data"
        if kind == "files":
            places.append(Files(folder))
        else:
            places.append(Database(folder, request.getfixturevalue("postgres").new_database()))
        return places[-1]

    yield new_place
    for place in places:
        place.close()


@pytest.fixture(params=["files", "postgres"])
def place(request, new_place):
    return new_place(request.param)


@pytest.fixture
def files(new_place):
    return new_place("files")


@pytest.fixture
def database(tmp_path, database_url):
    place = Database(tmp_path, database_url)
    yield place
    place.close()
