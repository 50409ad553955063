import csv
import io
import json
import os
import pty

import pytest

SENTENCE = "नगर निगम ने पुराने पुल की मरम्मत को मंजूरी दे दी है।"


def parse_json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def test_ingest_export_round_trip(run_cli, sample_path):
    assert "45 new, 0 updated, 0 already known, 0 refused" in run_cli("ingest", sample_path).stderr
    assert "0 new, 0 updated, 45 already known" in run_cli("ingest", sample_path).stderr
    assert parse_json_lines(run_cli("export").stdout) == parse_json_lines(
        sample_path.read_text(encoding="utf-8")
    )


def test_ingest_reports_invalid_record(run_cli, write_jsonl):
    path = write_jsonl([{"text": SENTENCE}, {"title": "खाली"}])
    stderr = run_cli("ingest", path, "missing.jsonl", status=1).stderr
    assert f"{path}:2" in stderr and "missing.jsonl" in stderr and "2 refused" in stderr
    assert parse_json_lines(run_cli("export").stdout) == [
        {"title": None, "source": None, "url": None, "published": None, "text": SENTENCE}
    ]


def test_ingest_warns_on_invalid_date(run_cli, write_jsonl):
    stderr = run_cli("ingest", write_jsonl([{"text": SENTENCE, "published": "कभी\x1b[2J"}])).stderr
    assert "without a date" in stderr and "\x1b" not in stderr


def test_ingest_stdin_with_columns_and_source(run_cli):
    table = f"Kahani,Date\n{SENTENCE},04-03-2025\n"
    run_cli("ingest", "-", "--column=text=Kahani", "--source=संदेश", input=table.encode())
    (stored,) = parse_json_lines(run_cli("export").stdout)
    assert (stored["source"], stored["published"]) == ("संदेश", "2025-03-04T00:00:00+05:30")


@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv", "xlsx"])
def test_ingest_export_as_known(populated_desk, run_cli, tmp_path, suffix):
    run_cli("export", "-o", tmp_path / f"out.{suffix}")
    assert "0 new, 0 updated, 45 already" in run_cli("ingest", tmp_path / f"out.{suffix}").stderr


def test_export_escapes_formulas(run_cli, write_jsonl):
    run_cli("ingest", write_jsonl([{"text": SENTENCE, "title": "=1+1"}]))
    data = run_cli("export", "--format=csv").stdout_bytes
    assert next(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))["title"] == "'=1+1"


def test_split_and_merge_without_database_or_network(run_cli, write_jsonl, database_path):
    path = write_jsonl([{"text": f"{SENTENCE} काम शुरू है।"}, {"text": SENTENCE}])
    assert parse_json_lines(run_cli("split", path, "--format=jsonl").stdout)[0] == {
        "sentences": [SENTENCE, "काम शुरू है।"]
    }
    assert len(json.loads(run_cli("merge", path, "--format=json").stdout)["stories"]) == 1
    assert "only `ingest` fetches" in run_cli("merge", "https://a.example/1", status=1).stderr
    assert not database_path.exists()


def test_digest_json_is_verbatim(populated_desk, run_cli):
    for story in json.loads(run_cli("digest", "--all", "--format=json").stdout)["stories"]:
        texts = {article.id: article.text for article in populated_desk.show(story["id"]).articles}
        assert all(s["text"] in texts[s["article"]] for s in story["sentences"])


@pytest.mark.parametrize(
    ("name", "start"), [("a.HTML", b"<!"), ("a.json", b"{"), ("a.docx", b"PK"), ("a.md", b"#")]
)
def test_format_inferred_from_suffix(populated_desk, run_cli, tmp_path, name, start):
    assert run_cli("digest", "--top=1", "-o", tmp_path / name).stdout == ""
    assert (tmp_path / name).read_bytes().startswith(start)


def test_output_never_replaces_the_database(populated_desk, run_cli, database_path):
    run_cli("export", "-o", database_path, status=2)
    assert len(list(populated_desk.export())) == 45


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("show 999", 1),
        (f"show {10**30}", 1),
        ("digest --date someday", 2),
        ("digest --words 5 --full", 2),
        ("digest --record", 2),
        ("zone Mars/Base", 2),
        ("zone ../zones", 2),
        ("ingest - --column nonsense", 2),
        ("outlets merge a b", 1),
        ("outlets merge \udcff देशबाती", 2),
        (f"search में --limit {10**30} --date 1-1-1", 2),
        ("aliases remove b", 1),
        ("editions undo", 1),
    ],
)
def test_invalid_arguments_exit_status(populated_desk, run_cli, arguments, status):
    assert "Error: " in run_cli(*arguments.split(), status=status).stderr


@pytest.fixture
def default_database(database_path, monkeypatch):
    """No database is named, and `database_path` is the default one."""
    monkeypatch.delenv("NEWSMERGE_DB")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: database_path.parent)


@pytest.mark.parametrize("command", ["status", "export", "outlets", "aliases", "editions", "feeds"])
def test_empty_database_commands_succeed(default_database, run_cli, command):
    run_cli(command)


@pytest.mark.parametrize(
    "command", ["review", "review --stories", "review --conflicts", "duplicates", "history"]
)
def test_empty_database_review_message(default_database, run_cli, database_path, command):
    assert run_cli(*command.split()).stderr.startswith("No")
    assert not database_path.exists()


@pytest.mark.parametrize(
    "command",
    [
        *("digest", "digest --new -o OUT", "stories", "show 1", "search आग", "export -o OUT"),
        *("status", "zone", "outlets", "editions", "editions undo", "recluster", "history"),
        *("prune --before 90d", "backup OUT", "feeds list", "fetch", "review", "edit 1", "tune"),
    ],
)
def test_missing_database_error_creates_nothing(run_cli, tmp_path, command):
    mistyped_path = tmp_path / "dsek" / "news.db"
    arguments = [
        tmp_path / "out" if argument == "OUT" else argument for argument in command.split()
    ]
    assert (
        f"no database at {mistyped_path}."
        in run_cli("--db", mistyped_path, *arguments, status=1).stderr
    )
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "command", ["zone UTC", "aliases add एलडीए प्राधिकरण", "feeds add --no-check https://a.example/"]
)
def test_setup_commands_create_database(run_cli, database_path, command):
    run_cli(*command.split())
    assert str(database_path) in run_cli("status").stdout


@pytest.mark.parametrize("command", ["digest", "digest --new", "stories", "search आग", "review"])
def test_empty_database_message_has_path(default_database, run_cli, database_path, command):
    for _ in range(2):
        assert f"no articles in {database_path} yet" in run_cli(*command.split()).stderr


@pytest.mark.parametrize(
    ("command", "name"),
    [("digest", "a.rtf"), ("digest", "a.csv"), ("stories", "a.HTML"), ("export", "a.jsonl.gz")],
)
def test_unsupported_suffix_error(populated_desk, run_cli, tmp_path, command, name):
    assert "does not write" in run_cli(command, "-o", tmp_path / name, status=2).stderr
    assert not (tmp_path / name).exists()
    run_cli(command, "-o", tmp_path / name, "--format=json")


def test_empty_edition_suggests_editions_command(populated_desk, run_cli):
    run_cli("digest", "--new")
    assert "`newsmerge editions` lists" in run_cli("digest", "--new").stderr


def test_db_option_after_command_error(run_cli, database_path):
    assert "newsmerge --db PATH digest" in run_cli("digest", "--db", database_path, status=2).stderr


def test_search_without_hits_mentions_filters(populated_desk, run_cli):
    assert "of the chosen days" in run_cli("search", "आग", "--since=2026-01-01").stderr
    assert run_cli("search", "हिमस्खलन").stderr == "No article matches that query.\n"


def test_peek_explains_recording(populated_desk, run_cli, tmp_path):
    assert "without --peek" in run_cli("digest", "--new", "--peek", "-o", tmp_path / "a.txt").stderr


def test_show_follows_story_redirect(populated_desk, run_cli):
    populated_desk.editor.merge_stories(1, 2)
    assert "now part of story 1" in run_cli("show", 2).stderr


def test_demo_uses_separate_database(run_cli, database_path, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    first = run_cli("demo")
    assert "Try next" in first.stderr and "डेंगू" in first.stdout
    assert run_cli("demo").stdout == first.stdout
    assert not database_path.exists()


def test_output_is_utf8_under_any_locale(populated_desk, spawn_cli):
    legacy_environment = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for arguments in (["stories", "--all"], ["search", "डेंगू"]):
        process = spawn_cli(
            *arguments, env=os.environ | legacy_environment | {"PYTHONIOENCODING": "latin-1"}
        )
        assert "डेंगू" in process.communicate()[0].decode()


def test_closed_pipe_exits_silently(populated_desk, spawn_cli):
    process = spawn_cli("export")
    process.stdout.close()
    assert process.stderr.read() == b""


def test_ingest_progress_bar_on_terminal(spawn_cli, sample_path):
    controller_fd, terminal_fd = pty.openpty()
    assert (
        spawn_cli(
            "ingest", sample_path, stderr=terminal_fd, env=os.environ | {"TERM": "xterm"}
        ).wait()
        == 0
    )
    assert "━" in os.read(controller_fd, 65536).decode(errors="replace")
    os.close(controller_fd)
    os.close(terminal_fd)
