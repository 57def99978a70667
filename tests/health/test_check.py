"""`breakeven check` on two PoCL devices, and the findings on cards that are too slow."""

import json
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, breakeven
from runs import h200, junit_failures, metrics, save, slow_one_way, warnings_of

LOADS = ("memory-patterns", "burn-f32", "burn-f64")


@pytest.fixture
def two_devices(monkeypatch):
    monkeypatch.setenv("POCL_DEVICES", "pthread pthread")
    monkeypatch.setenv("POCL_CACHE_DIR", str(BUILD / "pocl-cache"))
    devices = json.loads(breakeven("devices", "--json").stdout)["devices"]
    ids = [d["id"] for d in devices if d["id"] != "cpu" and d["kind"] == "cpu"]
    if len(ids) < 2:
        pytest.skip("PoCL is not installed")
    return ids[:2]


def check(devices, *flags):
    done = breakeven("check", "--device", ",".join(devices), "--duration", "1", "--json", *flags)
    run = json.loads(done.stdout)
    return done.returncode, run, {(c["device"], c["name"]): c for c in run["checks"]}


def test_sound_devices_pass_together(two_devices):
    status, run, checks = check(two_devices, "-o", "node.prom")
    assert status == 0
    for device in two_devices:
        assert [checks[device, name]["status"] for name in LOADS] == ["pass"] * 3
        for name in ("ecc-errors", "xids", "burn-tensor-f16", "link"):
            assert checks[device, name]["status"] == "skipped"
    assert [reading["device"] for reading in run["load"][:2]] == two_devices
    shown = breakeven("show", "latest").stdout
    assert "PASS: " in shown and "Links between GPUs are not tested" in shown
    assert json.loads(breakeven("export", "latest").stdout) == run
    assert metrics("node.prom")[f'breakeven_healthy{{host="{run["system"]["host"]}"}}'] == 1


@pytest.mark.parametrize(
    ("fault", "name", "evidence"),
    [
        ("bit", "memory-patterns", "bits 0x00000400, at 0x12344"),
        ("unit", "burn-f64", "on work-group 1."),
        ("crash", "memory-patterns", "the worker was killed"),
    ],
)
def test_a_fault_fails_its_card_alone(two_devices, monkeypatch, fault, name, evidence):
    monkeypatch.setenv("BREAKEVEN_PLANTED_FAULT", fault)
    status, _, checks = check(two_devices, "-o", "node.xml", "--label", "<node>")
    faulty, sound = two_devices
    assert (status, checks[faulty, name]["status"]) == (1, "fail")
    assert evidence in checks[faulty, name]["evidence"] and checks[faulty, name]["advice"]
    assert [checks[sound, load]["status"] for load in LOADS] == ["pass"] * 3
    assert (f"<node>.{faulty}", name) in junit_failures("node.xml")


def test_ignoring_a_test_does_not_excuse_a_crash_in_it(two_devices, monkeypatch):
    monkeypatch.setenv("BREAKEVEN_PLANTED_FAULT", "crash")
    status, _, checks = check(two_devices[:1], "--ignore", "memory-patterns")
    assert (status, checks[two_devices[0], "responds"]["status"]) == (1, "fail")
    assert "FAIL: " in breakeven("show", "latest").stdout


def test_a_hang_is_a_failure(two_devices, monkeypatch):
    monkeypatch.setenv("BREAKEVEN_PLANTED_FAULT", "hang")
    status, _, checks = check(two_devices[:1], "--timeout", "2")
    assert status == 1 and "timed out" in checks[two_devices[0], LOADS[0]]["evidence"]
    assert checks[two_devices[0], LOADS[1]]["status"] == "skipped"


def test_an_interruption_keeps_what_was_found(two_devices, monkeypatch):
    monkeypatch.setenv("BREAKEVEN_PLANTED_FAULT", "bit")
    command = [BUILD / "breakeven", "check", "--device", two_devices[0], "--duration", "12"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert any(b"burn-f32" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    run = json.loads(breakeven("export", "latest").stdout)
    statuses = {c["name"]: c["status"] for c in run["checks"]}
    assert [statuses[name] for name in LOADS] == ["fail", "skipped", "skipped"]
    assert not run["run"]["complete"]


def test_an_absent_card_is_a_failure(monkeypatch):
    status, _, checks = check(["cuda:77"])
    assert (status, checks["cuda:77", "present"]["status"]) == (1, "fail")
    assert check(["cuda:77"], "--ignore", "present")[0] == 0
    assert breakeven("check", "--device", "gpu0").returncode == 2
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setenv("OCL_ICD_VENDORS", "/dev/null")
    done = breakeven("check")
    assert done.returncode == 1 and "There is no GPU" in done.stdout


@pytest.mark.parametrize(
    ("speeds", "finding", "expected"),
    [
        ({"memory": 2 / 3}, "bandwidth-low", "4350 GB/s expected"),
        ({"memory": 0.8}, "bandwidth-low", "4350 GB/s expected"),
        ({"gemm": 0.5}, "gemm-slow", "49.2 TFLOP/s expected"),
        ({"transfer": 0.6}, "transfer-slow", "70 to 90% is expected"),
        ({"peak": 0.8}, "peak-low", "expected of this model"),
    ],
)
def test_a_slow_h200_is_told_what_was_expected(speeds, finding, expected):
    warnings = warnings_of(h200("node", **speeds))
    assert list(warnings) == [finding] and expected in warnings[finding]["message"]
    assert finding in breakeven("show", "run.json").stdout


@pytest.mark.parametrize(
    ("speeds", "findings"),
    [
        ({"others": 0.93}, []),
        ({"memory": 2 / 3}, ["bandwidth-low"]),
        ({"gemm": 0.5}, ["gemm-slow"]),
    ],
)
def test_another_model_is_held_against_its_own_ceilings(speeds, findings):
    run = h200("node", **speeds)
    assert list(warnings_of(run)) == findings
    for device in run["system"]["devices"][1:]:
        device["name"] = "NVIDIA Other"
    assert list(warnings_of(run)) == findings


def checked_node(rates):
    """A check of two H200s that was cut off before its findings."""
    run = h200("node")
    card = run["system"]["devices"][1]
    run["system"]["devices"].append(dict(card, id="cuda:1", pci="0000:00:07.0"))
    del run["verdicts"], run["findings"]
    run["checks"], run["load"] = [], []
    for index, rate in enumerate(rates):
        device = f"cuda:{index}"
        run["checks"] += [{"device": device, "name": name, "status": "pass"} for name in LOADS]
        run["load"] += [
            dict(device=device, test="burn-f32", seconds=t, rate=rate(t), watts=690, celsius=70)
            for t in range(1, 21)
        ]
    return run


def test_sagging_and_lagging_cards_are_findings():
    def steady(t):
        return 60e12 if t < 4 else 54e12

    assert not warnings_of(checked_node([steady, steady]))
    sag = warnings_of(checked_node([steady, lambda t: 60e12 if t < 14 else 40e12]))
    assert (list(sag), sag["rate-sags"]["device"]) == (["rate-sags"], "cuda:1")
    lag = warnings_of(checked_node([lambda t: 46e12, steady]))
    assert "85% of cuda:1" in lag["behind-siblings"]["evidence"]
    shown = breakeven("show", "run.json").stdout
    assert "WARN    steady-load" in shown and "pass    bandwidth" in shown
    assert breakeven("report", "run.json", "-o", "node.html").returncode == 0
    for title in ("burn-f32: rate", "Temperature", "Power"):
        assert title in Path("node.html").read_text()


@pytest.mark.parametrize(
    ("direction", "words", "of_link", "of_other"),
    [("upload", "to", 8, 9), ("download", "from", 9, 11)],
)
def test_each_direction_of_the_link_is_judged(direction, words, of_link, of_other):
    run = slow_one_way(checked_node([lambda t: 60e12]), direction)
    assert (
        f"Copies {words} the card reach {of_link}%" in warnings_of(run)["transfer-slow"]["message"]
    )
    assert "WARN    link" in breakeven("show", "run.json").stdout
    run["conditions"]["cards"] = []
    assert (
        f" {of_other}% of their rate in the other" in warnings_of(run)["transfer-slow"]["message"]
    )


def test_energy_is_compared_only_where_both_sides_are_known():
    run = h200("node")
    run["run"]["energy"] = True
    case = {"workload": "gemm", "size": 2048, "precision": "f64"}
    products = [x for x in run["results"] if case.items() <= x.items()]
    cpu, gpu = (next(x for x in products if x["device"] == name) for name in ("cpu", "cuda:0"))
    gpu.update(gpu_joules=1, joules=1)
    assert "is not known" in " ".join(breakeven("show", save(run)).stdout.split())
    cpu.update(cpu_joules=6, joules=6)
    gpu.update(cpu_joules=0.5, joules=1.5)
    assert "4.00× less" in breakeven("show", save(run)).stdout
    live = breakeven("run", "gemm", "--size", "64", "--variant", "serial/tuned", "--energy")
    assert live.returncode == 0 and "Energy" in live.stdout


def test_advice_does_not_pass_over_wrong_results():
    run = h200("node")
    for result in run["results"]:
        if result["device"] != "cpu" and result["workload"] == "gemm":
            result.update(status="wrong", reason="off")
    breakeven("run", "gemm", "--size", "64,128", "--variant", "serial/tuned", "--preset", "quick")
    done = breakeven("advise", "gemm", "--size", "4096", "--on", save(run))
    assert done.returncode == 2 and "no right one" in done.stderr
    done = breakeven("advise", "--bytes", "1e9", "--flops", "1e9", "--on", "run.json")
    assert done.returncode == 0 and "wrong or failed" in done.stderr
