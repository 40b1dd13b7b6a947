"""What a build of the manual would not notice."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from lemmata.checks import shipped_paper
from lemmata.checks.claims.registry import SHIPPED
from lemmata.checks.frontends.typeset import Code, group_of, prose, statement

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("key", SHIPPED)
def test_the_companion_shows_each_result_once(key):
    pages = "".join(path.read_text("utf-8") for path in (ROOT / "docs" / key).glob("*.md"))
    shown = " ".join(re.findall(rf"{{lemmata:results}} {key} (.*)", pages)).split()
    assert sorted(shown) == sorted({group_of(claim) for claim in shipped_paper(key)})


@pytest.mark.parametrize("key", SHIPPED)
def test_each_shipped_formula_can_be_typeset(key):
    for claim in shipped_paper(key):
        texts = [claim.text, claim.argued, *([claim.fault.why, claim.fault.effect] if claim.fault else [])]
        lines = [*map(prose, texts), *(line for part in statement(claim, {}).values() for line in part)]
        assert [span for line in lines for span in line if isinstance(span, Code)] == [], claim.id


@pytest.mark.parametrize(
    ("block", "passes"),
    [
        ('$ lemmata prove "1 < 2"\nproved ...\n', True),
        ('$ lemmata prove \\\n  "1 < 2"\nproved ...\n$ lemmata prove "2 < 1"\nrefuted ...\n', True),
        ('$ lemmata prove "1 < 2"\nrefuted ...\n', False),
        ('$ lemmata prove "1 < 2"\n', False),
        ("$ echo 1\n1\n", False),
    ],
)
def test_a_console_block_can_fail(pytestconfig, block, passes):
    conftest = pytestconfig.pluginmanager.get_plugin(str(ROOT / "conftest.py"))
    assert (conftest.run_console(SimpleNamespace(parsed=block)) is None) is passes
