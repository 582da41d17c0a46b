"""The Dockerfile's own steps and the Compose file's own settings, carried out with no engine.

A folder stands for each stage's file system, a local Python for the base image, and free loopback
ports for the containers' addresses.
"""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
import trustme
import yaml
from docker.utils.build import exclude_paths
from dockerfile_parse import DockerfileParser

from blindhand.cards.library.served import library
from blindhand.client import Client
from tests.arena.helpers import wait_until
from tests.packaging.try_install import ask_as_the_readme_does

ROOT = Path(__file__).parents[2]
COMPOSE = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
HAPROXY = shutil.which("haproxy", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


def as_user(user):
    """Only root can become another user."""
    uid, gid = map(int, user.split(":"))
    return {"user": uid, "group": gid, "extra_groups": []} if os.geteuid() == 0 else {}


def base_python(user):
    """One that the image's user may run, which root's own often is not."""
    for python in (Path(sys.executable).resolve(), "/usr/bin/python3"):
        with contextlib.suppress(OSError, subprocess.CalledProcessError):
            subprocess.run([python, "-c", "import ensurepip"], cwd="/", check=True, **as_user(user))
            return python
    pytest.fail(f"needs a Python, with its headers and venv, that user {user} may run")


def copy(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True)
    else:
        shutil.copy(source, target)


@pytest.fixture(scope="module")
def image():
    with (ROOT / "Dockerfile").open("rb") as file:
        parser = DockerfileParser(fileobj=file)
        steps = [(step["instruction"], step["value"]) for step in parser.structure]
        variables = parser.envs
    with tempfile.TemporaryDirectory() as name:
        top, last = Path(name), dict(steps)
        top.chmod(0o755)
        context, root, tools = top / "context", top / "root", top / "tools"
        ignored = (ROOT / ".dockerignore").read_text().splitlines()
        for path in exclude_paths(str(ROOT), [line for line in ignored if line[0] != "#"]):
            if (ROOT / path).is_file():
                copy(ROOT / path, context / path)
        tools.mkdir()
        (tools / "python").symlink_to(base_python(last["USER"]))

        def inside(text):
            return text.replace("/opt/", f"{root}/opt/").replace("/src", f"{root}/src")

        for instruction, value in steps:
            if instruction == "FROM":
                if root.exists():  # so nothing is left of a stage but what is copied from it
                    root.rename(top / "stage")
                root.mkdir()
                folder = root
            elif instruction == "WORKDIR":
                (folder := Path(inside(value))).mkdir()
            elif instruction == "COPY":
                *flags, source, target = value.split()
                origin = top / "stage" if flags == ["--from=build"] else context
                copy(origin / source.lstrip("/"), folder / inside(target))
            elif instruction == "RUN":
                env = {**os.environ, "PATH": f"{tools}:{os.environ['PATH']}"}
                subprocess.run(inside(value), shell=True, cwd=folder, env=env, check=True)
            else:
                assert instruction in (
                    "COMMENT",
                    "ENV",
                    "USER",
                    "EXPOSE",
                    "HEALTHCHECK",
                    "ENTRYPOINT",
                    "CMD",
                )
        shutil.rmtree(top / "stage")
        shutil.rmtree(context)
        yield SimpleNamespace(
            top=top,
            user=last["USER"],
            env={name: inside(value).rstrip(":") for name, value in variables.items()},
            command=json.loads(last["ENTRYPOINT"]) + json.loads(last["CMD"]),
            health_check=json.loads(inside(last["HEALTHCHECK"].partition("CMD")[2])),
            ports=last["EXPOSE"].split(),
        )


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [str(each.getsockname()[1]) for each in sockets]


@contextlib.contextmanager
def container(image, environment):
    grpc, http = free_ports(2)
    ours = {"BLINDHAND_HOST": "127.0.0.1", "BLINDHAND_GRPC_PORT": grpc, "BLINDHAND_HTTP_PORT": http}
    settings = {"env": {**image.env, **environment, **ours}, "cwd": "/", **as_user(image.user)}

    def is_healthy():
        return subprocess.run(image.health_check, capture_output=True, **settings).returncode == 0

    assert not is_healthy()
    with subprocess.Popen(image.command, **settings) as process:
        try:
            wait_until(lambda: process.poll() is not None or is_healthy())
            ports = dict(zip(image.ports, (grpc, http), strict=True))
            yield SimpleNamespace(process=process, ports=ports, is_healthy=is_healthy)
        finally:
            process.kill()


def test_it_serves_as_no_root_and_fails_its_health_check_while_it_drains(image):
    assert int(image.user.split(":")[0]) > 0
    assert image.env["BLINDHAND_HOST"] == "0.0.0.0"
    compiled = list(Path(image.env["BLINDHAND_CACHE"]).iterdir())
    assert len(compiled) == len(library())
    subprocess.run(["cat", *compiled], stdout=subprocess.DEVNULL, check=True, **as_user(image.user))
    with container(image, {"BLINDHAND_DRAIN_DELAY": "3"}) as server:
        ask_as_the_readme_does(f"http://127.0.0.1:{server.ports['8080']}")
        server.process.terminate()
        wait_until(lambda: not server.is_healthy())
        assert server.process.poll() is None
        assert server.process.wait(60) == 0


def test_the_health_check_passes_behind_tls_and_a_token(image):
    pem = image.top / "server.pem"
    trustme.CA().issue_cert("bots.example").private_key_and_cert_chain_pem.write_to_path(pem)
    locked = {"BLINDHAND_TLS_CERT": pem, "BLINDHAND_TLS_KEY": pem, "BLINDHAND_TOKEN": "sesame"}
    with container(image, locked) as server:
        assert server.is_healthy()


def test_the_compose_files_proxy_answers_when_either_replica_is_gone(image):
    proxy = COMPOSE["proxy"]
    for gone in "ab":
        with contextlib.ExitStack() as stack:
            hosts = {
                "0.0.0.0": SimpleNamespace(ports=dict(zip(image.ports, free_ports(2), strict=True)))
            }
            for name in "ab":
                given = {k: v for k, v in COMPOSE[name]["environment"].items() if v is not None}
                hosts[name] = stack.enter_context(container(image, given))
            env = {
                name: f"127.0.0.1:{hosts[host].ports[port]}"
                for name, address in proxy["environment"].items()
                for host, port in [address.split(":")]
            }
            config = ROOT / proxy["volumes"][0].split(":")[0]
            command = [HAPROXY, "-db", "-n", "256", "-f", config]
            stack.callback(stack.enter_context(subprocess.Popen(command, env=env)).kill)
            hosts[gone].process.terminate()
            assert hosts[gone].process.wait(60) == 0
            with Client(env["GRPC_FRONT"], timeout=60) as client:
                assert client.list_games().games
            ask_as_the_readme_does(f"http://{env['HTTP_FRONT']}")
