import json
import re
from urllib.parse import urljoin

import jsonschema
import pytest
from markdown_it import MarkdownIt


def test_llms_txt_has_the_standard_form_with_history_last(example):
    title, about, *rest = filter(None, example.text("llms.txt").split("\n"))
    assert (title, about[:2]) == ("# Test", "> ")
    assert all(re.fullmatch(r"## \w+|- \[.+\]\(\S+\): .+", line) for line in rest)
    history = [entry for entry in example.catalog.values() if entry["layer"] == "history"]
    assert len(rest) - rest.index("## Optional") - 1 == len(history)


def test_llms_full_holds_current_truth_only(example):
    text = example.text("llms-full.txt")
    assert ("A hold keeps seats for ten minutes" in text, "Seats are sold twice" in text) == (
        True,
        False,
    )


def test_every_link_works_from_where_it_is_served(example):
    names = [
        "llms.txt",
        "llms-full.txt",
        *{entry["url"].partition("#")[0] + "index.md" for entry in example.catalog.values()},
    ]
    links = [
        urljoin(f"http://site/{name}", link)
        for name in names
        for link in re.findall(
            r'(?:href|src)="([^"]*)"', MarkdownIt("commonmark").render(example.text(name))
        )
    ]
    local = [link.removeprefix("http://site/") for link in links if link.startswith("http://site/")]
    assert len(local) > 150
    assert [link for link in local if not example.has(link)] == []


def test_a_copy_keeps_code_as_it_is(repo):
    code = "`[a](b.md)` `[[b]]`\n\n```\n[a](b.md) <!-- kept -->\n```"
    site = repo.write({".atl/wiki/a.md": f"# A\n\n[[b|label]] {code}", ".atl/wiki/b.md": ""}).build(
        "--strict"
    )
    assert site.text("wiki/a/index.md").startswith(f"# A\n\n[label](../../wiki/b/index.md) {code}")


def test_the_catalog_follows_its_published_schema(example):
    schema, catalog = (
        json.loads(example.text(name)) for name in ("catalog.schema.json", "catalog.json")
    )
    jsonschema.validate(catalog, schema)
    assert set(catalog["entries"][0]) == set(schema["$defs"]["entry"]["properties"])
    del catalog["entries"][0]["url"]
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(catalog, schema)
