"""The built-in runtime's models, in the window."""

import pytest

from glimmer_desktop.runtimes.builtin.gguf_file import empty_model
from glimmer_desktop.runtimes.catalogue import OFFERS
from glimmer_desktop.storage import preferences
from tests.rig.scripts import script_of
from tests.rig.servers import llama_program, write_reciter


async def open_models(user):
    page = await user.go("Runtime")
    await user.tab("Models")
    await user.settle()
    return page


async def add(user, path):
    await user.click("Add a GGUF…")
    await user.pick_file(path)
    await user.find("Own llama-server")


@pytest.mark.slow
def test_two_files_are_added_set_swapped_and_forgotten(window, scenario, tmp_path):
    first, second = (write_reciter(tmp_path / f"{name}.gguf", script_of(scenario())) for name in ("first", "second"))

    async def story(user):
        page = await open_models(user)
        await add(user, first)
        await user.type("Own llama-server", str(llama_program()))
        await user.type("Temperature", "hot")
        await user.click("Save and start")
        await user.reads("temperature cannot be hot")
        await user.type("Temperature", "0.5")
        await user.click("Save and start")
        await user.reads("first is running")
        await user.reads("65,536 tokens · 4 slots · temperature 0.5")
        await add(user, second)
        await user.click("Save and start")
        await user.reads("second is running")
        await user.settle()
        await user.click("Start first")
        await user.reads("first is running")
        await user.settle()
        await user.click("Delete second")
        await user.reads("stays, since it belongs to you")
        await user.click("Forget")
        await user.reads("Forgot second")
        await user.tab("Server log")
        await user.until(lambda: "first.gguf" in page.log.text)
        await user.go("Tracks")
        await user.click("Run")
        await user.reads("PASSED")
        return user.state.app.connector.process

    assert window(story)._process.returncode is not None
    assert [runtime.name for runtime in preferences.load().runtimes] == ["first"]
    assert second.exists()


def test_a_download_is_deleted_only_after_a_question(window, home):
    (path := home / "models" / OFFERS["glimmer-q4_k_m"].gguf).parent.mkdir(parents=True)
    path.write_bytes(empty_model("muse-glimmer") + bytes(3_000_000))

    async def story(user):
        await open_models(user)
        await user.click("Delete glimmer-q4_k_m")
        await user.reads("This frees 3 MB")
        await user.click("Cancel")
        assert path.exists()
        await user.click("Delete glimmer-q4_k_m")
        await user.click("Delete")
        await user.find("Download glimmer-q4_k_m")

    window(story)
    assert not path.exists()


def test_a_server_is_saved_with_its_sampling(window, faulty):
    async def story(user):
        await user.go("Runtime")
        await user.click("Sampling")
        await user.type("Top k", "7")
        await user.connect(server)
        assert user.state.connection.settings().sampling.top_k == 7

    server = faulty("")
    window(story)
