"""GPUs as Python meets them. A process loads its drivers once, so each test has a process of its own."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

BUILD_MOCK = Path(__file__).parents[2] / "scripts/support/build-mock-card"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the mock card needs Linux")


@pytest.fixture(scope="module")
def mock_card(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mock")
    subprocess.run([BUILD_MOCK, folder], check=True)
    return folder / "mock.json"


def run(script, driver, **settings):
    """Gives the script's stderr, which has the mock's trace."""
    drivers = dict.fromkeys(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"], str(driver))
    with open("log", "w") as log:
        ended = subprocess.run(
            [sys.executable, "-c", "import starmaze\n" + textwrap.dedent(script)],
            env=os.environ | drivers | {"MOCK_TRACE": "1"} | settings,
            stderr=log,
            timeout=120,
            check=False,
        )
    assert ended.returncode == 0, Path("log").read_text()
    return Path("log").read_text()


def test_a_loop_prepares_a_card_once_and_a_forked_worker_does_without_it(mock_card):
    script = """
        import multiprocessing

        def table(backend, **more):
            study = starmaze.sample(order=4, keys=20_000, seed=1, backend=backend, **more)
            return study.table("joint").to_csv()

        def refusal():
            try:
                table("gpu")
            except RuntimeError as error:
                return str(error)

        def long_job():
            return starmaze.sample(order=4, time="1.5s", threads=1).table("summary").shape[0]

        expected = table("cpu")
        assert [table("gpu") for _ in range(3)] == [expected] * 3
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert 'get_context("spawn")' in pool.apply(refusal)
            assert pool.apply(table, ["auto"], {"adapter": "0"}) == expected
            assert pool.apply(long_job) > 0
        assert table("gpu") == expected
    """
    log = run(script, mock_card)
    assert [line for line in log.splitlines() if "mock" in line] == [
        "[mock: open]",
        "[mock: compile]",
    ]


def test_the_exit_waits_for_a_compiler_that_a_call_has_left_behind(mock_card):
    script = """
        import os, signal, threading, time

        def interrupt_the_compiler():
            while "compile" not in open("log").read():
                time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGINT)

        threading.Thread(target=interrupt_the_compiler).start()
        try:
            starmaze.sample(order=4, keys="1T", backend="gpu")
        except KeyboardInterrupt:
            # The driver adds its exit handler only now, so that it would be the first to run.
            open("gate", "w").close()
            time.sleep(0.3)
    """
    # The mock would abort the process.
    assert "[mock: compile]" in run(script, mock_card, MOCK_COMPILE_GATE="gate", MOCK_COMPILE_S="1")


def test_a_software_adapter_comes_with_advice_once(mock_card):
    Path("lavapipe.json").write_text(mock_card.read_text().replace("./mock_card", "libvulkan_lvp"))
    script = "for _ in range(2): starmaze.sample(order=2, keys=9, backend='gpu')"
    assert run(script, "lavapipe.json").count("No hardware GPU was found") == 1


def test_the_installed_command_can_start_itself(program):
    environment = {name: value for name, value in os.environ.items() if name != "STARMAZE"}
    report = [program, "hardware-report", "--out", "report.json"]
    with subprocess.Popen(report, env=environment, stdout=subprocess.PIPE, text=True) as running:
        assert any(line.startswith("version") for line in running.stdout)
        running.terminate()
        running.communicate()
    first_step = json.loads(Path("report.json").read_text())["steps"][0]
    assert first_step["verdict"] == "ok" and first_step["output"].startswith("starmaze ")
