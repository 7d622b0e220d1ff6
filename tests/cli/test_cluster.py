"""MPI ranks and Slurm tasks give the very numbers of one plain run."""

import json
import os
import shutil
from pathlib import Path

import pytest
from cluster import can_make_namespaces, namespaces
from jobs import enough, progress, records, wait_for

STUDY = ["spread", "--steps", 64, "--avalanches", "--backend", "cpu"]
ENDLESS = [*STUDY, "--lattices", "1e10"]


def need(condition, what):
    """CI sets CANDY_CLUSTER_TESTS, so that there these tests cannot be skipped unnoticed."""
    if not condition:
        (pytest.fail if os.environ.get("CANDY_CLUSTER_TESTS") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    need(can_make_namespaces(), "root, for namespaces")
    with namespaces(tmp_path_factory.mktemp("cluster")) as made:
        yield made


@pytest.fixture(scope="module")
def slurm(cluster):
    need(shutil.which("sbatch"), "Slurm")
    cluster.start_slurm()
    return cluster


@pytest.fixture
def candy_mpi(candy):
    need(Path(candy.program + "-mpi").exists(), "candy-mpi")
    return candy.program + "-mpi"


def on_ranks(cluster, candy, ranks, *command, status=0):
    return cluster.run(candy.folder, "mpirun", "-n", ranks, *command, status=status)


def test_three_ranks_give_the_numbers_and_rows_of_one_run_through_many_saves(
    cluster, candy, candy_mpi
):
    study = [*STUDY, "--lattices", 10000]
    saving = ["--checkpoint", "run.ckpt", "--checkpoint-every", "0.05", "--threads", 2, "--json"]
    done = on_ranks(cluster, candy, 3, candy_mpi, *study, *saving, "--records", "ranks.csv")
    result, plain = json.loads(done.stdout), candy.json(*study, "--records", "plain.csv")
    assert result["series"] == plain["series"] and result["sums"] == plain["sums"]
    assert result["run"]["threads"] == 6
    assert records(candy.folder / "ranks.csv").equals(records(candy.folder / "plain.csv"))


def test_ranks_take_up_the_lattices_that_a_plain_run_left_in_mid_flight(cluster, candy, candy_mpi):
    study = ["box", "--size", 4096, "--lattices", 2, "--steps", 100, "--backend", "cpu", "--json"]
    saving = [*study, "--checkpoint", "run.ckpt"]
    candy.run(*saving, "--time-limit", "1e-6", status=75)
    done = on_ranks(cluster, candy, 3, candy_mpi, *saving, "--checkpoint-every", "0.01")
    assert json.loads(done.stdout)["sums"] == candy.json(*study)["sums"]


def test_plain_candy_under_mpirun_runs_a_sweep_once_on_all_ranks(cluster, candy, candy_mpi):
    (candy.folder / "start.txt").write_text("0001\n0100\n")
    (candy.folder / "study.yaml").write_text(
        "lattices: 500\nstart: start.txt\ngrid: {kappa: [2, 3]}"
    )
    done = on_ranks(cluster, candy, 3, candy.program, "sweep", "study.yaml", "--json")
    assert json.loads(done.stdout)["complete"]
    candy.run("sweep", "study.yaml", "--out", "plain")
    tables = [
        (candy.folder / name / "table.csv").read_text() for name in ["study.results", "plain"]
    ]
    assert tables[0] == tables[1]


def test_without_candy_mpi_several_ranks_are_refused_unless_they_are_independent(candy):
    candy.program = shutil.copy(candy.program, candy.folder / "candy")
    ranks = os.environ | {"OMPI_COMM_WORLD_SIZE": "4"}
    assert "no candy-mpi" in candy.refused("spread", env=ranks)
    candy.run("spread", "--lattices", 8, "--shard", "1/4", env=ranks)
    candy.run("spread", "--lattices", 8, env=ranks | {"CANDY_MPI": "0"})


def with_last_rank(candy_mpi, prelude, *arguments):
    """Three ranks, of which the last first runs a line of shell."""
    script = f'if ((OMPI_COMM_WORLD_RANK == 2)); then {prelude}; fi; exec "$@"'
    return ["mpirun", "-n", 3, "bash", "-c", script, "rank", candy_mpi, *arguments]


@pytest.mark.parametrize("name", ["USR1", "KILL"])
def test_a_signal_to_one_rank_ends_the_job_with_a_good_checkpoint(cluster, candy, candy_mpi, name):
    saving = [*ENDLESS, "--checkpoint", "run.ckpt", "--checkpoint-every", "0.05"]
    with cluster.start(candy.folder, *with_last_rank(candy_mpi, "echo $$ >pid", *saving)) as job:
        wait_for(lambda: progress(candy, "run.ckpt")["finished"])
        cluster.run(candy.folder, "bash", "-c", f"kill -{name} $(<pid)")
        messages = job.communicate(timeout=200)[1]
    assert job.returncode == {"USR1": 75, "KILL": 137}[name]
    assert ("resumes from" if name == "USR1" else "rank 2") in messages
    assert wait_for(lambda: progress(candy, "run.ckpt")["state"] == "stopped")
    study = [*STUDY, *enough(candy.folder / "run.ckpt")]
    assert candy.json(*study, "--checkpoint", "run.ckpt")["sums"] == candy.json(*study)["sums"]


def test_a_rank_that_fails_ends_the_job_with_its_message(cluster, candy, candy_mpi):
    study = ["box", "--size", 32768, "--lattices", 3, "--steps", "1e6", "--backend", "cpu"]
    command = with_last_rank(candy_mpi, "ulimit -d 400000", *study)
    messages = cluster.run(candy.folder, *command, status=2).stderr
    assert "candy: rank 2: on localhost: a lattice of this --size takes" in messages


def test_ranks_with_different_arguments_are_refused(cluster, candy, candy_mpi):
    command = with_last_rank(candy_mpi, 'set -- "$@" --seed 2', *ENDLESS)
    assert "different arguments" in cluster.run(candy.folder, *command, status=2).stderr


def test_an_array_job_that_is_signalled_and_requeued_ends_in_the_table_of_one_run(slurm, candy):
    folder = candy.folder / """it's "100%a" $(touch oops) #1"""
    folder.mkdir()
    study = folder / "my `study`.yaml"
    study.write_text("steps: 256\npoints: [{lattices: 10000}, {lattices: 300, dim: 1}]")
    name = r"""a "b" 'c' \d #e"""
    options = ["--tasks", 3, "--gpus", 0, "--cpus", 1, "--time", "1h", "--job-name", name]
    candy.run("slurm", study, *options, "--script", "job.sh")
    job = slurm.run(candy.folder, "sbatch", "--parsable", "job.sh").stdout.strip()

    # Tasks 0 and 2 share the long point, and the last task is the one whose number is the array's.
    wait_for(lambda: list(folder.glob("*.results/work/*/5000-10000.checkpoint.lock")))
    slurm.ask("scancel", "--batch", "--signal=USR1", f"{job}_2")
    assert set(slurm.ask("squeue", "--noheader", "--format=%j").splitlines()) == {name}
    wait_for(lambda: not slurm.ask("squeue", "--noheader"), seconds=250)

    for task, restarts in enumerate([0, 0, 1]):
        shown = slurm.ask("scontrol", "show", "job", f"{job}_{task}")
        assert "JobState=COMPLETED" in shown and f"Restarts={restarts}" in shown
    assert "stopped; the work so far" in next(folder.glob(f"*.logs/{job}_2.log")).read_text()
    candy.run("sweep", study, "--out", "plain")
    table = study.with_suffix(".results") / "table.csv"
    assert table.read_text() == (candy.folder / "plain/table.csv").read_text()
    assert not list(candy.folder.rglob("oops"))


def test_a_cancelled_task_saves_its_work_and_stays_cancelled(slurm, candy):
    (candy.folder / "study.yaml").write_text("lattices: 1e11")
    candy.run("slurm", "study.yaml", "--gpus", 0, "--cpus", 1, "--script", "job.sh")
    job = slurm.run(candy.folder, "sbatch", "--parsable", "job.sh").stdout.strip()
    wait_for(lambda: candy.json("status", "study.yaml")["running"])
    slurm.ask("scancel", job)
    wait_for(lambda: not slurm.ask("squeue", "--noheader"))
    assert "JobState=CANCELLED" in slurm.ask("scontrol", "show", "job", job)
    assert candy.json("status", "study.yaml")["points"][0]["finished"] > 0


def test_srun_starts_ranks_that_give_one_result(slurm, candy, candy_mpi):
    study = [*STUDY, "--lattices", 1000, "--json"]
    done = slurm.run(candy.folder, "srun", "--mpi=pmix", "-n", 3, candy.program, *study)
    assert json.loads(done.stdout)["series"] == json.loads(candy.run(*study).stdout)["series"]
