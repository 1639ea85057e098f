"""Run the real Claude Code and Codex against a scripted model, and see what the model is sent.

A script is a list of tool calls, which the stand-in for the model makes one per turn. A session
returns one text more than the script has calls: `sent[0]` is what the model had before its first
call, and `sent[n]` is what was added after call n, which is that call's result and any context.

    sent = run_claude_code(folder, [Call("Read", {"file_path": str(folder / "app.py")})])
    sent = run_codex(folder, [shell("cat app.py")])

Each session has a throw-away home, a made-up key and none of the user's variables.
A script cannot hold a subagent or a background command, since those take turns of their own.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

NODE_PROGRAMS = Path(__file__).parents[2] / "node_modules/.bin"
PROMPT = "Follow the script."
TIMEOUT_SECONDS = 90

CODEX_SETTINGS = """
model = "gpt-5.5"
model_provider = "stand_in"
approval_policy = "never"
# Codex's sandbox does not start in most containers, and the commands are the test's own.
sandbox_mode = "danger-full-access"
# A login shell would reset PATH.
allow_login_shell = false
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false

[features]
apps = false
plugins = false
shell_snapshot = false

[model_providers.stand_in]
name = "Stand-in"
base_url = "{url}/v1"
env_key = "STAND_IN_KEY"
request_max_retries = 0
stream_max_retries = 0

[projects.{folder}]
trust_level = "trusted"
"""


class Call(NamedTuple):
    """One call of a tool by the model. An MCP tool is named `mcp__<server>__<tool>`."""

    tool: str
    input: dict | str


def shell(command):
    """Return a call of Codex's shell tool."""
    return Call("exec_command", {"cmd": command})


def apply_patch(changes):
    """Return a call of Codex's editing tool, given the lines between a patch's first and last."""
    return Call("apply_patch", f"*** Begin Patch\n{changes.rstrip()}\n*** End Patch\n")


def find_program(name):
    """Return the path of `claude` or `codex`, or None if it is not installed."""
    return shutil.which(name, path=NODE_PROGRAMS) or shutil.which(name)


def run_claude_code(folder, script):
    """Run one session of Claude Code in a folder, and return what each turn sent to the model."""
    # Naming the tools works for root too, who may not skip the permission checks.
    tools = ",".join(sorted({"Read", *(call.tool for call in script)}))
    with _session(_MessagesApi(script)) as (model, home):
        settings = {"enableAllProjectMcpServers": True}
        (home / "settings.json").write_text(json.dumps(settings), "utf-8")
        variables = {
            "CLAUDE_CONFIG_DIR": str(home),
            "ANTHROPIC_BASE_URL": model.url,
            "ANTHROPIC_API_KEY": "made-up",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
        }
        arguments = ["--print", PROMPT, "--permission-mode", "dontAsk", "--allowedTools", tools]
        return _run("claude", arguments, folder, home, model, variables)


def run_codex(folder, script):
    """Run one session of Codex in a folder, and return what each turn sent to the model."""
    with _session(_ResponsesApi(script)) as (model, home):
        quoted = json.dumps(str(Path(folder).resolve()), ensure_ascii=False)
        settings = CODEX_SETTINGS.format(url=model.url, folder=quoted)
        (home / "config.toml").write_text(settings, "utf-8")
        variables = {"CODEX_HOME": str(home), "STAND_IN_KEY": "made-up"}
        # A person approves each hook under /hooks. This flag is Codex's way for automation.
        arguments = ["exec", "--dangerously-bypass-hook-trust", PROMPT]
        return _run("codex", arguments, folder, home, model, variables)


@contextmanager
def _session(model):
    """Serve a stand-in for the model, and yield it with an empty home folder."""
    with model, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        threading.Thread(target=model.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield model, Path(home)
        finally:
            model.shutdown()


def _run(name, arguments, folder, home, model, variables):
    """Run an agent's program to the end of the script, and return what the model was sent."""
    program = find_program(name)
    assert program, f"{name} is neither in {NODE_PROGRAMS} nor on PATH"
    environment = {
        # Hooks and MCP servers must find the learnsite that is being tested.
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "HOME": str(home),
        "TMPDIR": str(home),
        # The stand-in is the proxy too, and refuses whatever is meant for another host.
        **dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"], model.url),
        **dict.fromkeys(["NO_PROXY", "no_proxy"], "127.0.0.1"),
        **variables,
    }
    result = subprocess.run(
        [program, *arguments],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
    )
    finished = result.returncode == 0 and len(model.sent) == len(model.script) + 1
    assert finished, f"{name} stopped after {len(model.sent)} turns\n{result.stdout}{result.stderr}"
    return model.sent


def _text_in(value):
    """Yield each piece of text in a request's messages, however deeply it is nested."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _text_in(item)
    elif isinstance(value, dict):
        for key in ("text", "content", "output"):
            yield from _text_in(value.get(key))


class _Handler(BaseHTTPRequestHandler):
    """Answers a request for the model's next turn. Anything else gets an error."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.partition("?")[0] != self.server.endpoint:
            self.send_error(404)
            return
        events = self.server.take_turn(json.loads(body))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        """Keep the requests out of the tests' output."""


class _ScriptedModel(ThreadingHTTPServer):
    """A local server that makes the script's calls in order, and records what it is sent."""

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = script
        self.sent = []
        self.messages_seen = 0

    def take_turn(self, request):
        """Record what is new in a request, and return the events that answer it."""
        # Each request repeats the whole conversation.
        messages = request[self.messages_key]
        new, self.messages_seen = messages[self.messages_seen :], len(messages)
        turn = len(self.sent)
        self.sent.append("\n".join(_text_in(new)))
        return self.events(turn, self.script[turn] if turn < len(self.script) else None)


class _MessagesApi(_ScriptedModel):
    """Anthropic's Messages API, as far as Claude Code needs it."""

    endpoint = "/v1/messages"
    messages_key = "messages"

    def events(self, turn, call):
        if call:
            block = {"type": "tool_use", "id": f"toolu_{turn}", "name": call.tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call.input)}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{turn}", "role": "assistant", "model": "stand-in", "content": []}
        stop = {"stop_reason": "tool_use" if call else "end_turn"}
        return [
            {"type": "message_start", "message": {"type": "message", "usage": usage, **message}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": stop, "usage": usage},
            {"type": "message_stop"},
        ]


class _ResponsesApi(_ScriptedModel):
    """OpenAI's Responses API, as far as Codex needs it."""

    endpoint = "/v1/responses"
    messages_key = "input"

    def events(self, turn, call):
        if call is None:
            content = [{"type": "output_text", "text": "Done."}]
            item = {"type": "message", "role": "assistant", "content": content}
        elif isinstance(call.input, str):
            item = {"type": "custom_tool_call", "input": call.input}
        else:
            item = {"type": "function_call", "arguments": json.dumps(call.input)}
        if call:
            item |= {"name": call.tool, "call_id": f"call_{turn}"}
        return [
            {"type": "response.created", "response": {"id": f"resp_{turn}"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"resp_{turn}"}},
        ]
