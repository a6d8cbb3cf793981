"""Builds the wheel, installs it in a clean environment elsewhere, and uses it as a user would.

With an argument, installs that instead: `.ci/try_wheel.py git+file://$PWD`.
"""

import http.client
import signal
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ["protocol/samedeal_protocol", "server/samedeal_server", "client_ref/samedeal_client"]


def run(*command: str | Path, cwd: Path) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    if done.returncode != 0:
        sys.exit(f"Failed: {' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def build_wheel(work: Path) -> Path:
    # By way of the source archive, so that a file missing from either shows.
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", work, ROOT, cwd=work)
    return next(work.glob("*.whl"))


def check_every_file_is_shipped(environment: Path) -> None:
    installed = next(environment.glob("lib/python*/site-packages"))
    for package in map(Path, PACKAGES):
        tracked = run("git", "ls-files", cwd=ROOT / package).splitlines()
        for name in ["py.typed", *tracked]:
            assert (installed / package.name / name).exists(), f"{package / name} isn't shipped"


def get(address: str, path: str) -> bytes:
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=30)
    connection.request("GET", path)
    response = connection.getresponse()
    assert response.status == 200, f"GET {path} gave {response.status}"
    return response.read()


def use_the_commands(commands: Path, work: Path) -> None:
    data = work / "data"
    options = ["--port", "0", "--data-dir", str(data), "--workers", "2"]
    start = [str(commands / "samedeal-server"), *options]
    with subprocess.Popen(start, cwd=work, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            line = server.stdout.readline()
            assert line.startswith("Samedeal is ready at "), f"the server printed {line!r}"
            address = line.split()[-1]
            assert b"<title>" in get(address, "/")
            for path in ("/healthz", "/schema.json", "/asyncapi.json"):
                get(address, path)
            run(commands / "samedeal", "leaderboard", "--server", address, cwd=work)
            run(commands / "samedeal-admin", "backup", "backup.tar", "--data-dir", data, cwd=work)
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0, f"the server exited with {server.returncode}"
    print(run(commands / "samedeal", "demo", cwd=work))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        source = sys.argv[1] if sys.argv[1:] else build_wheel(work)
        venv.create(work / "venv", with_pip=True)
        commands = work / "venv" / "bin"
        run(commands / "pip", "install", "-c", ROOT / "constraints.txt", source, cwd=work)
        check_every_file_is_shipped(work / "venv")
        use_the_commands(commands, work)
    print(f"{Path(source).name} installs and works.")


if __name__ == "__main__":
    main()
