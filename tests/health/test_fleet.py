"""`breakeven fleet` on copies of a real run."""

import json
import random
import re
from pathlib import Path

import pytest
from conftest import EXAMPLES, breakeven
from runs import h200, junit_failures, metrics, save, slow_one_way

WORKLOADS = "memory transfer peak gemm det julia curvature los viewshed".split()


def nodes(count, jitter=0.01, **faults):
    generator = random.Random(1)
    files = []
    for name in (f"node{i}" for i in range(count)):
        speeds = {w: generator.gauss(1, jitter) * faults.get(name, {}).get(w, 1) for w in WORKLOADS}
        files.append(save(h200(name, **speeds), f"{name}.json"))
    return files


def fleet(*words):
    done = breakeven("fleet", "--json", *words)
    document = json.loads(done.stdout)
    blamed = {(o["run"], o["device"], o["workload"]): o["ratio"] for o in document["outliers"]}
    return done.returncode, blamed, document


def test_the_two_weak_cards_are_found_and_no_other():
    files = nodes(8, node3={"memory": 0.8}, node5={"gemm": 0.88})
    status, blamed, document = fleet(*files, "-o", "fleet.xml")
    assert status == 1
    assert blamed == {
        ("node3", "cuda:0", "memory"): pytest.approx(0.8, abs=0.03),
        ("node5", "cuda:0", "gemm"): pytest.approx(0.88, abs=0.03),
    }
    assert [(w["run"], w["id"]) for w in document["warnings"]] == [("node3", "bandwidth-low")]
    assert junit_failures("fleet.xml") == {
        ("node3.cuda:0", "memory"),
        ("node3.cuda:0", "bandwidth-low"),
        ("node5.cuda:0", "gemm"),
    }
    assert fleet(*files, "--threshold", "25%", "--ignore", "bandwidth-low")[:2] == (0, {})


def test_a_sound_fleet_passes_and_two_nodes_are_enough():
    assert fleet(*nodes(8))[:2] == (0, {})
    assert fleet(*nodes(2, 0, node0={"det": 0.7}))[1] == {
        ("node0", "cuda:0", "det"): pytest.approx(0.7)
    }


@pytest.mark.parametrize(
    ("sound", "slow", "speed"),
    [(3, 2, 0.89), (4, 4, 0.89), (3, 5, 0.77), (2, 6, 0.89), (1, 3, 0.89)],
)
def test_slow_cards_are_named_where_they_are_many(sound, slow, speed):
    faults = {f"node{i}": {"det": speed} for i in range(slow)}
    status, blamed, _ = fleet(*nodes(sound + slow, **faults))
    assert status == 1
    assert blamed == {(name, "cuda:0", "det"): pytest.approx(speed, abs=0.03) for name in faults}


def test_one_fast_card_blames_no_other():
    assert fleet(*nodes(6, node2={"det": 1.2}))[:2] == (0, {})


@pytest.mark.parametrize("direction", ["upload", "download"])
@pytest.mark.parametrize("sound", [2, 5])
def test_a_link_that_is_slow_one_way_stands_out(direction, sound):
    slow = [save(slow_one_way(h200(name), direction), f"{name}.json") for name in "abc"]
    assert fleet(*nodes(sound), *slow)[1] == {
        (name, "cuda:0", "transfer"): pytest.approx(0.1, abs=0.01) for name in "abc"
    }


def test_unlike_cards_are_not_compared_and_differences_are_named():
    other, odd = h200("other", others=0.9), h200("odd")
    other["system"]["devices"][1]["name"] = "NVIDIA Other"
    odd["system"]["devices"][1]["driver"] = "550"
    odd["conditions"]["cards"][0]["pcie_generation"] = 6
    _, blamed, document = fleet(*nodes(2), save(other, "other.json"), save(odd, "odd.json"))
    assert not blamed and [group["cards"] for group in document["groups"]] == [3, 1]
    assert [(d["run"], d["what"], d["own"]) for d in document["differences"]] == [
        ("odd", "driver", "550"),
        ("odd", "link", "PCIe 6 x16"),
    ]


def test_runs_of_one_name_are_told_apart():
    files = []
    for index, host in enumerate("aab"):
        run = h200("burn-in", det=[0.7, 1, 0.8][index])
        run["run"]["uuid"], run["system"]["host"] = str(index), host
        files.append(save(run, f"{index}.json"))
    _, blamed, _ = fleet(*files, "-o", "fleet.prom")
    assert [run for run, _, _ in blamed] == ["burn-in (0.json)", "burn-in (b)"]
    assert sum("outlier" in s and '"det"' in s for s in metrics("fleet.prom")) == 3


def test_a_run_counts_once():
    (file,) = nodes(1)
    early = json.loads(Path(file).read_text())
    early["run"]["complete"], early["results"] = False, early["results"][:9]
    assert breakeven("import", file).returncode == 0
    status, _, document = fleet(save(early), file, "latest", file)
    assert (status, document["runs"], document["groups"][0]["cards"]) == (0, 1, 1)


def test_cards_that_were_not_judged_are_named():
    idle, resized, alone = h200("idle"), h200("resized"), h200("alone")
    card = idle["system"]["devices"][1]
    idle["system"]["devices"].append(dict(card, id="cuda:1", pci="0000:00:07.0"))
    for result in resized["results"] + resized["probes"]:
        result["size"] += 1
    alone["system"]["devices"][1]["name"] = "NVIDIA Other"
    files = nodes(1) + [save(run, run["run"]["label"] + ".json") for run in (idle, resized, alone)]
    status, _, document = fleet(*files, "-o", "fleet.xml")
    named = [("idle", "cuda:1"), ("resized", "cuda:0"), ("alone", "cuda:0")]
    assert [(c["run"], c["device"]) for c in document["not_compared"]] == named
    assert status == 1 and [(w["run"], w["device"]) for w in document["warnings"]] == named[:2]
    assert Path("fleet.xml").read_text().count("<skipped") == 3
    done = breakeven("fleet", *files, "--ignore", "not-compared", "-o", "fleet.html")
    assert done.returncode == 0 and "2 of 5" in done.stdout and "resized" in done.stdout
    assert "resized" in Path("fleet.html").read_text()


@pytest.mark.parametrize(("skipped", "healthy"), [(["opencl:0"], 1), (["cuda:0", "opencl:0"], 0)])
def test_a_card_that_was_skipped_is_not_healthy(skipped, healthy):
    run = h200("node")
    for result in run["results"] + run["probes"]:
        if result["device"] in skipped:
            result.update(status="skipped", reason="out of memory")
    assert breakeven("export", save(run), "-o", "run.prom").returncode == 0
    assert [v for s, v in metrics("run.prom").items() if "healthy" in s] == [healthy]


def test_wrong_results_are_one_warning_for_each_workload():
    run = h200("bad")
    for result in run["results"]:
        if result["device"] == "cuda:0" and result["workload"] in ("gemm", "det"):
            result.update(status="wrong", reason="off")
    status, _, document = fleet(*nodes(1), save(run))
    warnings = [(w["id"], w["message"].split()[0]) for w in document["warnings"]]
    assert (status, sorted(warnings)) == (1, [("wrong", "det"), ("wrong", "gemm")])
    products = sum(x["status"] == "wrong" and x["workload"] == "gemm" for x in run["results"])
    assert any(f"first of {products} " in w["evidence"] for w in document["warnings"])


def test_names_stay_text():
    name = '<b>"a\\b"</b>\n&'
    files = [*nodes(2), save(h200(name, det=0.5))]
    for ending in ("html", "xml", "prom"):
        assert breakeven("fleet", *files, "-o", f"fleet.{ending}").returncode == 1
        assert breakeven("export", files[2], "-o", f"run.{ending}").returncode == 0
    page = Path("fleet.html").read_text()
    assert "<b>" not in page and page.count("<svg") >= len(WORKLOADS)
    assert len(junit_failures("fleet.xml")) == 1 and not junit_failures("run.xml")
    outliers = [s for s, value in metrics("fleet.prom").items() if "outlier" in s and value]
    assert len(outliers) == 1 and r'run="<b>\"a\\b\"</b> &"' in outliers[0]
    assert any("breakeven_rate" in series for series in metrics("run.prom"))


def test_many_files_are_imported_and_a_bad_one_is_named():
    Path("empty.json").touch()
    files = nodes(3, node1={"det": 0.5})
    done = breakeven("import", files[0], "empty.json", *files[1:], "--json")
    assert done.returncode == 2 and "empty.json" in done.stderr
    assert [run["id"] for run in json.loads(done.stdout)["runs"]] == [1, 2, 3]
    assert list(fleet("1", "node1", "latest")[1]) == [("node1", "cuda:0", "det")]
    done = breakeven("fleet", *files, "empty.json")
    assert (done.returncode, done.stdout) == (2, "") and "empty.json" in done.stderr


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("fleet run.json --ignore noise,peak-lwo", "did you mean 'peak-low'"),
        ("check --ignore bogus", "no finding or test 'bogus'"),
        ("run gemm --ignore bogus", "no finding or test 'bogus'"),
        ("check --ignore responds", "always counts"),
        ("fleet run.json --threshold 150", "under 100%"),
    ],
)
def test_flags_that_could_do_nothing_are_refused(words, complaint):
    done = breakeven(*words.split())
    assert done.returncode == 2 and complaint in done.stderr


def test_every_documented_finding_and_test_can_be_ignored():
    docs = EXAMPLES.parent / "docs"
    text = (docs / "health.md").read_text() + (docs / "check.md").read_text().split("| field")[0]
    names = set(re.findall(r"[a-z0-9-]+", " ".join(re.findall(r"^\| (`.*?) \|", text, re.M))))
    names -= {"responds", "results", "wrong", "failed"}
    file = save(h200("node", memory=0.5))
    assert len(names) > 40 and fleet(file, "--ignore", ",".join(names))[0] == 0
    assert [fleet(file, "--ignore", name)[0] for name in ("bandwidth", "link")] == [0, 1]
