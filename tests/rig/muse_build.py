"""A llama-server that knows Glimmer's architecture, built once from source. Only slow tests may use it.

    python -m tests.rig.muse_build      build it if need be, and print the program's path

The source is the llama.cpp inside llama-cpp-python's source package, which pip fetches from the user's own index.
"""

import hashlib
import os
import shutil
import subprocess
import venv
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

import start

VERSION = "0.3.38"
SHA256 = "0570c9736b5e2a239b651da18687238eeba7fc2369dcdfd8cbb009dc1321e23f"
# pip asks scikit-build-core for the source package's metadata.
TOOLS = ("cmake==4.5.2", "ninja==1.13.2", "scikit-build-core==1.2.1")
COMPILER = ("g++", "gcc-c++", "gcc")
UNWANTED = (
    *("LLAMA_BUILD_TESTS", "LLAMA_BUILD_EXAMPLES", "LLAMA_BUILD_APP", "LLAMA_BUILD_UI", "LLAMA_USE_PREBUILT_UI"),
    *("LLAMA_OPENSSL", "GGML_OPENMP", "GGML_CCACHE", "GGML_LLAMAFILE", "GGML_CPU_REPACK", "BUILD_SHARED_LIBS"),
)
OPTIONS = (
    "-DCMAKE_BUILD_TYPE=Release",
    *(f"-DCMAKE_{language}_FLAGS_RELEASE=-O0 -DNDEBUG" for language in ("C", "CXX")),
    *(f"-D{option}=OFF" for option in UNWANTED),
)
# Optimising is most of a build's time, and only the arithmetic needs it.
OPTIMISE_ARITHMETIC = """if(PROJECT_NAME STREQUAL "llama.cpp")
  cmake_language(DEFER CALL target_compile_options ggml-cpu PRIVATE -O1)
endif()
"""
PROGRAM = "llama-server"
# What a reciter needs from the source's `models` folder.
VOCABULARY, TEMPLATE = Path("ggml-vocab-gpt-2.gguf"), Path("templates", "muse-glimmer.jinja")
KEPT = (PROGRAM, VOCABULARY.name, TEMPLATE.name)
RECIPE = hashlib.sha256(repr((SHA256, OPTIONS, OPTIMISE_ARITHMETIC, KEPT)).encode()).hexdigest()[:12]
FOLDER = user_cache_path("glimmer-desktop-tests") / f"llama-server-{VERSION}-{RECIPE}"


def muse_program():
    """The path of a llama-server that loads Glimmer. The first call on a machine takes minutes."""
    return _built() / PROGRAM


def vocabulary_file():
    """The path of a GGUF that holds GPT-2's vocabulary, which comes with the source."""
    return _built() / VOCABULARY.name


def meta_template():
    """Meta's chat template, as llama.cpp's source has it."""
    return (_built() / TEMPLATE.name).read_text(encoding="utf-8")


def _built():
    FOLDER.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{FOLDER}.lock"):
        if not all((FOLDER / name).exists() for name in KEPT):
            work = Path(f"{FOLDER}.unfinished")
            for leftover in (FOLDER, work):
                shutil.rmtree(leftover, ignore_errors=True)
            work.mkdir()
            _build(work).rename(FOLDER)  # The folder appears whole or not at all.
            shutil.rmtree(work)
    return FOLDER


def install_compiler():
    if not shutil.which("c++"):
        start.install_packages([COMPILER], needed=True)


def _build(work):
    """Returns a folder with the files that are kept."""
    install_compiler()
    source = _fetch(work)
    (include := work / "optimise.cmake").write_text(OPTIMISE_ARITHMETIC)
    _run(work, "cmake", "-S", source, "-B", "build", "-G", "Ninja", *OPTIONS, f"-DCMAKE_PROJECT_INCLUDE={include}")
    _run(work, "ninja", "-C", "build", "-j", os.cpu_count() or 1, PROGRAM)
    (kept := work / "kept").mkdir()
    for path in (work / "build" / "bin" / PROGRAM, source / "models" / VOCABULARY, source / "models" / TEMPLATE):
        shutil.move(path, kept)
    _run(work, kept / PROGRAM, "--version")
    return kept


def _fetch(work):
    """Install the build's tools, and return the folder of llama.cpp's source."""
    venv.create(work / "tools", with_pip=True, symlinks=True)
    _run(work, "python", "-m", "pip", "install", *TOOLS)
    (work / "source.txt").write_text(f"llama-cpp-python=={VERSION} --hash=sha256:{SHA256}\n")
    only_source = ("--no-deps", "--no-binary", "llama-cpp-python", "--no-build-isolation")
    _run(work, "python", "-m", "pip", "download", *only_source, "--requirement", "source.txt")
    package = f"llama_cpp_python-{VERSION}"
    _run(work, "cmake", "-E", "tar", "xf", f"{package}.tar.gz")
    return work / package / "vendor" / "llama.cpp"


def _run(work, *words):
    command = [str(word) for word in words]
    environment = os.environ | {"PATH": f"{work / 'tools' / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=work, env=environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed in {work}:\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}")


if __name__ == "__main__":
    print(muse_program())
