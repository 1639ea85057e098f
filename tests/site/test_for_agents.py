import json
import re
from urllib.parse import urljoin

import jsonschema
import pytest
from markdown_it import MarkdownIt

from learnsite.model.kinds import KINDS


def test_llms_txt_has_the_standard_form_with_history_last(example):
    title, about, *rest = filter(None, example.text("llms.txt").split("\n"))
    assert title == "# Test"
    assert about[:2] == "> "
    assert all(re.fullmatch(r"## \w+|- \[.+\]\(\S+\): .+", line) for line in rest)
    history = [entry for entry in example.catalog.values() if entry["layer"] == "history"]
    assert len(rest) - rest.index("## Optional") - 1 == len(history)


def test_llms_full_holds_current_truth_only(example):
    text = example.text("llms-full.txt")
    assert "A hold keeps seats for ten minutes" in text
    assert "Seats are sold twice" not in text


def test_every_link_works_from_where_it_is_served(example):
    pages = {entry["url"].partition("#")[0] for entry in example.catalog.values()}
    copies = [f"{page}index.md" for page in pages]
    links = []
    for name in ["llms.txt", "llms-full.txt", *copies]:
        html = MarkdownIt("commonmark").render(example.text(name))
        for link in re.findall(r'(?:href|src)="([^"]*)"', html):
            links.append(urljoin(f"http://site/{name}", link))
    local = [link.removeprefix("http://site/") for link in links if link.startswith("http://site/")]
    assert len(local) > 150
    assert [link for link in local if not example.has(link)] == []


def test_a_copy_keeps_code_as_it_is(repo):
    code = "`[a](b.md)` `[[b]]`\n\n```\n[a](b.md) <!-- kept -->\n```"
    repo.write({".atl/wiki/a.md": f"# A\n\n[[b|label]] {code}", ".atl/wiki/b.md": ""})
    site = repo.build("--strict")
    assert site.text("wiki/a/index.md").startswith(f"# A\n\n[label](../../wiki/b/index.md) {code}")


def test_the_catalog_follows_its_published_schema(example):
    schema = json.loads(example.text("catalog.schema.json"))
    catalog = json.loads(example.text("catalog.json"))
    jsonschema.validate(catalog, schema)
    assert set(catalog["entries"][0]) == set(schema["$defs"]["entry"]["properties"])
    del catalog["entries"][0]["url"]
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(catalog, schema)


def test_the_published_schema_lists_the_kinds_of_the_table(example):
    schema = json.loads(example.text("catalog.schema.json"))
    assert schema["$defs"]["entry"]["properties"]["kind"] == {"enum": list(KINDS)}
