"""Fitting a built-in model to the machine: its context, and DFlash."""

import asyncio
import sys

import psutil
import pytest

from glimmer_desktop.runtimes.builtin import loading, setup
from glimmer_desktop.runtimes.builtin.choosing import adjusted, runtime_for
from glimmer_desktop.runtimes.builtin.machine import Machine
from glimmer_desktop.runtimes.builtin.server_log import StartLog
from glimmer_desktop.runtimes.catalogue import DRAFTER, OFFERS
from glimmer_desktop.storage import preferences
from tests.rig.muse import write_muse
from tests.rig.programs import wrapped
from tests.rig.servers import llama_program, write_reciter

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It limits the memory of a server that has no GPU.")
A_GPU = '[ "$1" = --list-devices ] && echo "  CUDA0: Card (24564 MiB, 24000 MiB free)" && exit\n'
WITH_DRAFTER = 'case "$*" in *draft-dflash*) {} ;; esac'
# The real server then fails to allocate, after the two errors that fitting a drafter always gives.
SHORT_OF_MEMORY = WITH_DRAFTER.format('ulimit -v 1500000; set -- "$@" --ctx-size 40000000')
SPILLING = WITH_DRAFTER.format('set -- "$@" --fit off; echo "load_tensors: offloaded 40/53 layers to GPU"')


def facts_now(app):
    app.connector.stop()
    return asyncio.run(app.connector.connect(preferences.load().runtime())).facts


@on_linux
def test_the_context_is_fitted_once_and_stays_when_more_memory_is_free(command, app, tmp_path, monkeypatch):
    # With no GPU, half of the machine's memory is left free. This leaves the model 300 MiB of the real total.
    crowded = Machine("cpu", 2 * (psutil.virtual_memory().total - 300 * 2**20))
    with monkeypatch.context() as patch:
        patch.setattr(loading, "this_machine", lambda: crowded)
        command("setup", write_reciter(tmp_path / "own.gguf"), "--llama-server", llama_program())
    fitted = facts_now(app).context
    assert 32768 <= fitted < 65536
    command("setup", "own")
    assert facts_now(app).context == fitted
    command("setup", "own", "--refit")
    assert facts_now(app).context == 65536


@pytest.fixture
def glimmer(muse_program, command, home, tmp_path):
    """`glimmer(shell, *options)` sets up a Glimmer that has a drafter, on a server that first runs `shell`."""
    (home / "models").mkdir(parents=True, exist_ok=True)
    model = write_muse(tmp_path / "muse.gguf", drafter=home / "models" / DRAFTER.name)
    return lambda shell, *options: command(
        "setup", model, "--llama-server", wrapped(tmp_path, muse_program, shell), *options
    )


@on_linux
def test_dflash_is_on_where_a_gpu_has_room_and_its_memory_is_counted(glimmer, app):
    assert "131,072 tokens, 4 slots, DFlash" in glimmer(A_GPU).out
    with_drafter = facts_now(app)
    assert with_drafter.speculative
    glimmer("", "--refit")
    without = facts_now(app)
    assert not without.speculative
    assert with_drafter.memory > without.memory


@on_linux
@pytest.mark.parametrize(
    ("shell", "reason"), [(SHORT_OF_MEMORY, "too little memory"), (SPILLING, "off the GPU")], ids=["fails", "spills"]
)
def test_where_dflash_does_not_fit_the_model_runs_without_it_from_then_on(glimmer, app, shell, reason):
    assert reason in glimmer(A_GPU + shell).out
    glimmer(A_GPU)
    assert not facts_now(app).speculative


@on_linux
def test_dflash_that_was_asked_for_fails_with_the_cause_alone(glimmer):
    status, _, said = glimmer(SHORT_OF_MEMORY, "--dflash")
    assert status == 3
    assert "too little memory for the model and its DFlash drafter" in said
    assert "bad_alloc" in said or "failed to allocate" in said
    assert "--no-dflash" in said
    assert "ctx_other" not in said
    assert "extra model" not in said


@pytest.mark.parametrize(
    ("gigabytes", "dflash", "fetched"), [(24, None, True), (20, None, False), (20, True, True), (24, False, False)]
)
def test_the_drafter_is_downloaded_where_it_fits_or_is_asked_for(monkeypatch, gigabytes, dflash, fetched):
    monkeypatch.setattr(setup, "this_machine", lambda: Machine("cuda", 64 * 10**9, gigabytes * 10**9))
    runtime = adjusted(runtime_for("glimmer-q4_k_m"), dflash=dflash, vision=False, program=sys.executable)
    assert setup.missing_bytes(runtime) - OFFERS["glimmer-q4_k_m"].size == (DRAFTER.size if fetched else 0)


def test_memory_is_the_sum_of_the_buffers_that_stay():
    log = StartLog()
    for line in (
        "0.00.1 I sched_reserve:      CUDA0 compute buffer size =   999.00 MiB",
        "0.00.1 I load_tensors: offloaded 1/53 layers to GPU",
        "0.00.2 I common_fit_params: fitting params to free memory took 0.31 seconds",
        "0.00.3 I llama_model_loader: loaded meta data with 27 key-value pairs",
        "0.00.3 I load_tensors: offloaded 53/53 layers to GPU",
        "0.00.4 I load_tensors:        CUDA0 model buffer size = 15000.00 MiB",
        "0.00.4 I llama_kv_cache:      CUDA0 KV buffer size =  1000.00 MiB",
        "0.00.4 I llama_kv_cache:      CUDA0 KV buffer size =   200.00 MiB",
        "0.00.5 I sched_reserve:      CUDA0 compute buffer size =   400.00 MiB",
        "0.00.6 I llama_model_loader: loaded meta data with 27 key-value pairs",
        "0.00.6 I load_tensors: offloaded 0/6 layers to GPU",
        "0.00.7 I sched_reserve:      CUDA0 compute buffer size =    10.00 MiB",
        "0.00.8 I sched_reserve:      CUDA0 compute buffer size =    30.00 MiB",
    ):
        log.read(line)
    assert log.memory == 16630 * 2**20
    assert log.gpu_share == 1
