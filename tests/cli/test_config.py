import re
from pathlib import Path

import pytest

from pbem.config import Config, load_config
from pbem.engine.checking import known_keys
from pbem.errors import HostError
from pbem.files import load_rules

EXAMPLE = (Path(__file__).parents[2] / "config.example.toml").read_text()

SAVED = {
    "with a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "with CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "with CR": lambda text: text.replace("\n", "\r").encode(),
    "as UTF-16": lambda text: text.encode("utf-16"),
    "as Windows-1252": lambda text: text.encode("cp1252"),
    "with capitals": lambda text: text.replace('"en"', '"EN"').replace('"second"', '"Second"').encode(),
}


def saved(folder, data):
    (folder / "file.toml").write_bytes(data)
    return folder / "file.toml"


def test_the_example_loads_as_it_is_and_shows_the_defaults(tmp_path):
    config = load_config(saved(tmp_path, EXAMPLE.encode()))
    assert config.model_dump(exclude={"listen"}) == Config().model_dump(exclude={"listen"})
    assert config.listener == Config().listener and config.data == tmp_path / "pbem-data"


def test_the_example_has_every_key_and_loads_with_all_of_them(tmp_path):
    whole = re.sub(r"^# (?=\[|\w+ = )", "", EXAMPLE, flags=re.MULTILINE)
    config = load_config(saved(tmp_path, whole.encode())).model_dump(exclude_unset=True)
    given = {*config, *(f"{name}.{key}" for name, keys in config.items() if isinstance(keys, dict) for key in keys)}
    assert set(known_keys(Config)) - given == {"imap.password", "smtp.password"}


@pytest.mark.parametrize("how", SAVED)
def test_how_an_editor_saves_a_file_changes_nothing(tmp_path, how):
    rules = load_rules(saved(tmp_path, SAVED[how]('companies = ["Café", "OIL"]\n[auction]\nprice = "second"\n')))
    assert (rules.companies, rules.auction.price) == (("CAFÉ", "OIL"), "second")
    assert load_config(saved(tmp_path, SAVED[how](EXAMPLE))).listener.port == 8025


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("adress = 'a@example.org'", "adress: unknown key; did you mean address?"),
        ("address = 'nobody'", "address: 'nobody' is not a mail address"),
        ("[listen]\nport = 99999", "listen.port: must be less than"),
        ("[listen]\norganisers = []", "did you mean organisers?"),
        ("[imap]\nport = 993", "imap.host: this key is required"),
        ("address = 'a@example.org'\n[imap]\nhost = 'localhost'\npassword_env = 'NOT_SET'", "NOT_SET is not set"),
        ("rules = 'nowhere.toml'", "cannot read nowhere.toml"),
        ("address = ", "not valid TOML"),
    ],
)
def test_a_bad_config_gets_one_line(pbem, text, message):
    Path("config.toml").write_text(text)
    assert message in pbem("doctor" if "rules" in text else "serve", fails=True)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"```toml\nlanguage = 'en'\n```", "line 1, column 1); delete the code fence"),
        ("\nlanguage\xa0= 'en'".encode(), "line 2, column 9); delete or retype the no-break space"),
        ("language = “en”".encode("cp1252"), "retype the left double quotation mark"),
        ("language = 'en'".encode("utf-16-le"), "save the file as UTF-8"),
    ],
)
def test_an_odd_file_gets_its_cause_named(tmp_path, data, cause):
    with pytest.raises(HostError, match=re.escape(cause)):
        load_config(saved(tmp_path, data))


@pytest.mark.parametrize("company", ["Vendre", "STATUS", "deux", "ACIER"])
def test_a_company_that_would_be_misread_is_refused(tmp_path, company):
    with pytest.raises(HostError, match=f"companies: {company.upper()}"):
        load_rules(saved(tmp_path, f"companies = ['STEEL', '{company}']".encode()))


def test_a_password_given_as_the_name_of_a_variable_is_not_printed(pbem):
    Path("config.toml").write_text('address = "a@example.org"\n[imap]\nhost = "localhost"\npassword_env = "hunter 2"\n')
    said = pbem("serve", fails=True)
    assert "password_env" in said and "hunter" not in said
