import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from conftest import BUILD, ROOT, run

sweep = pytest.mark.skipif(os.getenv("IMCL_TEST_SWEEPS") != "1", reason="set IMCL_TEST_SWEEPS=1")


def test_list_filter_and_size():
    names = run("cl-bench", "--list").stdout.split()
    assert {"ceiling/sgemm", "distance/1024x1024/blobs"} <= set(names)
    listed = run(
        "cl-bench", "--list", "--size", "30x20", "--filter", "distance/30x20/ball,nearest,"
    ).stdout
    assert listed.split() == ["distance/30x20/ball", "distance/30x20/blobs/nearest"]
    assert "no case matches" in run("cl-bench", "--filter", "nothing", code=1).stderr
    assert '"3x0x5"' in run("cl-bench", "--size", "3x0x5", code=2).stderr
    assert "No such file" in run("cl-bench", "--mri", "typo.nii", code=2).stderr


def test_json_has_every_figure():
    line = "--size 70x60x50 --filter 50/sparse,blobs/host,pinned --json --kernels --save-inputs ."
    done = run("cl-bench", *line.split())
    report = json.loads(done.stdout)
    assert [ceiling["rate"] > 0 for ceiling in report["ceilings"]] == [True] * 3
    assert len(report["cases"]) == 2
    for case in report["cases"]:
        assert case["name"] in done.stderr
        assert case["passed"]
        assert np.isclose(case["voxels_per_second"] * case["median_ms"], 70 * 60 * 50e3, rtol=1e-4)
        assert min(case["floor_share"], case["scratch_bytes"], case["build_ms"]) > 0
        assert case["kernel_ms"]["distance_pass_z"] > 0
        assert np.load(case["input"]).shape == (50, 60, 70)


def test_a_wrong_result_fails_the_run():
    done = run("cl-bench-with-fault", "--size", "50x40", "--filter", "distance/50x40/noise", code=1)
    assert "WRONG" in done.stdout


def test_peers_run_on_the_same_inputs():
    command = [
        sys.executable,
        "-B",
        ROOT / "tools/peers/compare.py",
        "--cl-bench",
        BUILD / "cl-bench",
    ]
    command += ["--size", "60x50", "--filter", "spacing,blobs/diagonal", "--peers", "SciPy"]
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "| distance/60x50/blobs/spacing |" in table
    assert "| label/60x50/blobs/diagonal |" in table
    assert table.count("SciPy") == 2


def test_a_peer_that_runs_out_of_memory_is_skipped(tmp_path, monkeypatch, capsys):
    monkeypatch.syspath_prepend(ROOT / "tools/peers")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    from compare import Peer, time_peers

    np.save(tmp_path / "in.npy", np.ones((2, 2)))
    result = {"name": "label/2x2/full", "input": tmp_path / "in.npy", "spacing": [1, 1]}
    greedy = Peer("greedy", False, lambda _: lambda: bytearray(2**62))
    modest = Peer("modest", False, lambda _: lambda: None)
    assert list(time_peers([greedy, modest], result)) == ["modest"]
    assert "skipping greedy" in capsys.readouterr().err


def test_a_sweep_follows_its_seed():
    first, again, other = (
        run("cl-bench", "--sweep", 300, "--seed", seed, "--list").stdout for seed in (5, 5, 6)
    )
    assert first == again != other
    assert len(first.split()) > 290
    assert all(word in first for word in ["/rings", "+transposed", "+u16-in", "fusion/", "signed"])
    assert "--seed needs --sweep" in run("cl-bench", "--seed", 2, code=2).stderr


def test_a_drawn_case_has_its_cost_against_the_tuned_one():
    line = "--sweep 1000 --shrink 20000 --filter convert/"
    name = run("cl-bench", *line.split(), "--list").stdout.split()[1]
    report = run("cl-bench", *line.split()[:-1], name, "--json").stdout
    tuned, drawn, *_ = json.loads(report)["cases"]
    assert "cost" not in tuned
    assert drawn["passed"]
    assert np.isclose(drawn["cost"], tuned["floor_share"] / drawn["floor_share"], rtol=0.02)


def test_the_quickest_right_size_is_stored_and_used(tmp_path):
    line = "--tune --afresh --filter resample --shrink 4000"
    env = {"IMCL_TUNING": str(tmp_path / "tuning")}
    report = run("cl-bench-with-fault", *line.split(), env=env).stdout
    assert re.search(r"^resample_rows +4: inf ms; 8: [\d.]+; 16: [\d.]+ -> ", report, re.M)
    later = run("cl-bench", "--check", "--filter", "field", "--shrink", 4000, env=env).stdout
    assert re.findall(".* is tuned to .*", later) == re.findall(".* is tuned to .*", report) != []
    assert len(list((tmp_path / "tuning").iterdir())) == 1
    assert "no job" in run("cl-bench", "--tune", "--filter", "x", env=env, code=1).stderr


def test_a_wrong_result_is_never_stored(tmp_path):
    line = "--tune --filter distance --shrink 300"
    done = run("cl-bench-with-fault", *line.split(), env={"IMCL_TUNING": str(tmp_path)}, code=1)
    assert "nothing was stored" in done.stderr
    assert not list(tmp_path.iterdir())


@sweep
def test_python_and_the_command_agree_on_a_sweep():
    pytest.importorskip("imcl")
    command = [sys.executable, "-B", ROOT / "tools/peers/interfaces.py", "--programs", BUILD]
    table = subprocess.check_output([*command, "--sweep", "9", "--shrink", "9000"], text=True)
    assert all(f"| {job}/" in table for job in ["distance", "label", "gaussian"])


@sweep
def test_the_cases_of_labels_pass_their_checks():
    line = "--size 290x131 --filter label/,statistics,selection,contours,outlines --json"
    cases = json.loads(run("cl-bench", *line.split()).stdout)["cases"]
    assert len({case["name"].split("/")[0] for case in cases}) == 5
    assert all(case["passed"] for case in cases)
    assert "contours" not in run("cl-bench", "--list", "--size", "9x9x9").stdout


@sweep
@pytest.mark.parametrize(
    ("name", "size", "least"),
    [
        ("gaussian", "90x77", 6),
        ("fusion", "90x77", 7),
        ("pyramid", "90x77", 2),
        ("lookup", "7001", 4),
        ("lut", "90x77", 5),
        ("resample", "30x17x11", 2),
    ],
)
def test_the_other_cases_pass_their_checks(name, size, least):
    cases = json.loads(run("cl-bench", "--size", size, "--filter", name, "--json").stdout)["cases"]
    assert len(cases) >= least
    assert all(case["passed"] for case in cases)


def test_the_chart_shows_the_current_tables():
    drawn = subprocess.check_output([sys.executable, ROOT / "tools/peers/chart.py"], text=True)
    assert drawn == (ROOT / "docs/speed.svg").read_text(), "run tools/peers/chart.py again"
    assert drawn.count("<circle") > 100
