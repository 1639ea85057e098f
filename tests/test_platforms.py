"""Faults of Windows and macOS, brought about in ways that work on any system."""

import json
import os
import sys
import unicodedata
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace
from urllib.parse import quote

import pytest

import learnsite
from learnsite.model.problem import Refusal
from learnsite.setup.pip_source import is_local
from learnsite.source import windows_retry
from learnsite.source.config.options import Options
from learnsite.source.privacy.masking import Masking, spellings
from learnsite.source.reporter import Reporter
from learnsite.source.worktree import WorkTree
from learnsite.systems.sync import sync
from tests.harness import Repo, example_copy
from tests.platforms import link_folder
from tests.recording import event
from tests.samples import BEGIN, candidate

PACKAGE = Path(learnsite.__file__).parent


def test_a_pipe_gets_utf8_whatever_the_code_page(repo):
    repo.write({".atl/wiki/a.md": "# 连接池 → café"})
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "连接池 → café" in repo.run("list", env=environment).stdout
    assert "连接池" in repo.run("sweep", "t", "连接池", status=2, env=environment).stderr


def test_no_file_is_opened_in_the_default_encoding(tmp_path):
    repo = example_copy(tmp_path).commit()
    environment = os.environ | {"PYTHONWARNDEFAULTENCODING": "1"}
    for command in (["build", "-d", "../site"], ["search", "seat"], ["init", "--skill"]):
        warnings = repo.run(*command, env=environment).stderr.splitlines()
        places = [Path(line.partition(".py:")[0]) for line in warnings if "EncodingWarning" in line]
        assert [place for place in places if place.is_relative_to(PACKAGE)] == []


def test_a_glob_in_an_argument_stays_a_glob(repo):
    script = """if True:
        import click, os, types
        from learnsite.cli import run
        click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
        run()
    """
    bullet = ("--topic", "T", "--title", "A", "--body", "B.", "--path", "src/*")
    repo.write({"src/a.py": ""}).call(sys.executable, "-c", script, "knowledge", "add", *bullet)
    assert '["src/*"]' in repo.read(".rota/KNOWLEDGE.md")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"C:\Users\kim\shop\src\a.py", r"src\a.py"),
        (r"c:\\Users\\kim\\shop\\a.py", "a.py"),
        ("file:///C:/Users/kim/shop/a.py", "a.py"),
        ("cd /c/Users/kim/shop", "cd ."),
        (r"C:\Users\kim\notes", r"~\notes"),
        (r"C:\Users\kimberly", r"C:\Users\kimberly"),
    ],
)
def test_a_folder_of_windows_is_masked_in_each_spelling(typed, shown):
    home = PureWindowsPath("C:/Users/kim")
    masking = Masking((), spellings(home / "shop"), spellings(home))
    assert masking.apply(Reporter(), typed, "a.md") == shown


def test_a_checkout_with_crlf_has_the_same_entries_and_current_blocks(tmp_path):
    repo = example_copy(tmp_path)
    repo.run("sync")
    clone = repo.commit().clone("--config", "core.autocrlf=true")
    assert "\r\n" in clone.read("CLAUDE.md")
    clone.run("sync", "--check")
    assert clone.entries() == repo.entries()


def with_link_as_file(repo, link, target):
    """Return a clone in which git has checked this symlink out as a plain file."""
    blob = repo.commit().git("hash-object", "-w", "--stdin", input=target).strip()
    repo.git("update-index", "--add", "--cacheinfo", f"120000,{blob},{link}")
    repo.git("commit", "-qm", "Link")
    return repo.clone("--config", "core.symlinks=false")


def test_a_new_block_passes_over_a_symlink_that_is_checked_out_as_a_file(repo):
    repo.write({"AGENTS.md": "# P\n", ".atl/wiki/a.md": "About a."})
    clone = with_link_as_file(repo, "CLAUDE.md", "AGENTS.md")
    clone.run("sync")
    assert clone.read("CLAUDE.md") == "AGENTS.md"
    assert BEGIN in clone.read("AGENTS.md")


def test_such_a_file_is_never_written(repo):
    clone = with_link_as_file(
        repo.write({"notes.md": "# N\n"}), ".rota/KNOWLEDGE.md", "../notes.md"
    )
    bullet = ("--topic", "T", "--title", "A", "--body", "B.")
    assert "core.symlinks" in clone.run("knowledge", "add", *bullet, status=3).stderr
    assert clone.read(".rota/KNOWLEDGE.md") == "../notes.md"


@pytest.mark.parametrize("target", ["../outside", ".git"])
def test_a_link_that_no_listing_shows_is_not_written_through(repo, target):
    """On macOS and Windows, a link's name in another letter case is such a link."""
    source = WorkTree(repo.write({f"{target}/a.md": ""}).root)
    source.listing("")
    link_folder(repo.root / "notes", (repo.root / target).resolve())
    with pytest.raises(Refusal, match="out of the repository"):
        source.locate("notes/a.md")


def test_git_may_name_a_file_with_its_accents_composed(repo):
    repo.write({".gitignore": "thé.md\n", "thé.md": "", "café.md": ""}).commit()
    ignores = WorkTree(repo.root).ignores
    assert ignores.is_ignored(unicodedata.normalize("NFD", "thé.md"))
    assert ignores.is_tracked(unicodedata.normalize("NFD", "café.md"))


def test_a_write_waits_for_a_reader_to_let_go(repo, monkeypatch):
    denials = [PermissionError()] * 3
    replace = os.replace

    def replace_once_it_is_free(*paths):
        if denials:
            raise denials.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", replace_once_it_is_free)
    monkeypatch.setattr(windows_retry, "PATIENCE_SECONDS", 2)
    repo.write({"CLAUDE.md": "# P\n", ".atl/wiki/a.md": "About a."})
    assert sync(Options(repo.root), write=True).problems == []
    assert "About a." in repo.read("CLAUDE.md")


@pytest.mark.parametrize(
    ("platform", "url"), [("win32", "knowledge/aux_/#a"), ("linux", "knowledge/aux/#a")]
)
def test_a_page_named_like_a_device_moves_only_on_windows(repo, monkeypatch, platform, url):
    monkeypatch.setattr("learnsite.catalog.addresses.sys", SimpleNamespace(platform=platform))
    repo.write({".rota/KNOWLEDGE.md": "## Aux\n- **A** — a"})
    assert repo.entries()["knowledge:aux#a"].url == url


def test_a_typed_path_may_have_backslashes_and_a_drive_leads_outside(repo):
    logged = repo.json("ledger", "log", "--dir", r"logs\agent", input=json.dumps(event()))["logged"]
    assert list(logged) == ["logs/agent/raw/2026-01-05.ndjson"]
    repo.run("ledger", "log", "--dir", r"..\out", input=json.dumps(event()), status=3)
    repo.write(candidate("t-0001")).run("review", "promote", "t-0001", "--to", r"Q:\a.md", status=2)
    assert is_local(r"C:\code\learnsite")


def test_the_server_gives_no_file_from_outside_its_folder(repo, tmp_path):
    Repo(tmp_path).write({"outside.txt": "canary"})
    below_the_drive = (tmp_path / "outside.txt").parts[1:]
    with repo.serve("learnsite") as live:
        assert live.fetch("catalog.json")
        assert live.fetch(quote(str(Path(*[".."] * 20, *below_the_drive)))) is None
        assert live.fetch(quote(str(tmp_path / "outside.txt"))) is None
