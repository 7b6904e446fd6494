"""Reading the settings file, and changing one line of it."""

import pytest

from tui.errors import CommandError
from tui.settings import Settings, change, load

USUAL = 'name = "Zoë"\ntheme = "dark"\nbell = false\npace = 0.5\n'


@pytest.mark.parametrize(
    "data",
    [
        USUAL.encode(),
        USUAL.encode("utf-8-sig"),
        USUAL.encode("utf-16"),
        USUAL.replace("\n", "\r\n").encode(),
        "# mine\n Name=Zoë\nTHEME = 'Dark' # why not\n\nBell = False\npace=.5".encode(),
        "name = “Zoë”\ntheme = dark\nbell = off\npace = 0,5".encode(),
    ],
)
def test_a_file_loads_however_an_editor_saved_it(tmp_path, data):
    (tmp_path / "s").write_bytes(data)
    assert load(tmp_path / "s") == Settings("Zoë", "dark", False, 0.5)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("colour = 1", "no setting 'colour'"),
        ('theme = "pink"', '"dark" or "light"'),
        ('name = "sam', "not closed"),
        ("pace = -1", "from 0 to 60"),
        ("bell = true", "set twice"),
        ("just words", "must look like"),
    ],
)
def test_a_mistake_is_named_by_line(tmp_path, line, cause):
    (tmp_path / "s").write_text(f"bell = true\r\n\r\n{line}")
    with pytest.raises(CommandError, match=f"line 3: .*{cause}"):
        load(tmp_path / "s")


def test_a_change_keeps_comments_and_any_name(tmp_path):
    path = tmp_path / "s"
    path.write_text("# mine\nPace = 1  # slow\n")
    changed = change(path, load(path), "pace", "2")
    changed = change(path, changed, "name", 'a"\\# [b]')
    assert load(path) == changed == Settings('a"\\# [b]', pace=2)
    assert path.read_text().startswith("# mine\npace = 2.0  # slow\n")


def test_a_name_is_measured_after_its_accents_are_composed(tmp_path):
    (tmp_path / "s").write_text('name = "' + "e\u0301" * 20 + '"', encoding="utf-8")
    assert load(tmp_path / "s").name == "é" * 20


@pytest.mark.parametrize(("name", "page"), [("Иван", "cp1251"), ("Zoë", "cp1252")])
def test_a_code_page_is_not_guessed_at(tmp_path, name, page):
    (tmp_path / "s").write_bytes(f'name = "{name}"'.encode(page))
    with pytest.raises(CommandError, match="not saved as UTF-8"):
        load(tmp_path / "s")


@pytest.mark.parametrize("value", ["sam", '"a # b"', "'a # b'", '"a\\" # b"', "“sam”"])
@pytest.mark.parametrize("comment", ["", "  # it's loud", '# "mine" # really'])
def test_a_change_keeps_any_comment(tmp_path, value, comment):
    path = tmp_path / "s"
    path.write_text(f"name = {value}{comment}\n", "utf-8")
    change(path, load(path), "name", "kim")
    assert path.read_text("utf-8") == f'name = "kim"{comment}\n'


def test_a_change_writes_nothing_but_the_setting(tmp_path):
    path = tmp_path / "settings.toml"
    changed = change(path, Settings(), "bell", "off")
    changed = change(path, changed, "quick_pass", "on")
    assert path.read_text() == "bell = false\nquick_pass = true\n"
    assert load(path) == changed


def test_a_file_with_the_line_of_format_2_loads(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_text("update-anthill-to-read-format = 2\nquick_pass = true\n")
    assert load(path) == Settings(quick_pass=True)


def test_a_file_in_a_later_format_is_refused(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_text("update-anthill-to-read-format = 3\nglitter = true")
    with pytest.raises(CommandError, match="newer version"):
        load(path)
