# PyInstaller's recipe, which build.py runs. Given a script after `--`, it freezes that in the same way, unpacked only.

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

HERE = Path(SPECPATH)
sys.path[:0] = [str(HERE), str(HERE.parent)]

import contents
import icons
import notices
from glimmer_desktop import __version__
from installers import IDENTIFIER

work, other_script = Path(workpath), sys.argv[1:]
by_name = [name for package in contents.LOADED_BY_NAME for name in collect_submodules(package, contents.wanted)]
found = Analysis(
    other_script or [str(HERE / "launch.py")],
    pathex=[str(HERE.parent)],
    hiddenimports=[] if other_script else [*contents.own_modules(), *by_name],
    hookspath=[str(HERE / "hooks")],
    runtime_hooks=[str(HERE / "hooks" / "qt_plugins.py")],
    excludes=list(contents.LEFT_OUT),
)
scripts = [entry for entry in found.scripts if entry[0] not in contents.SLOW_HOOKS]
files = contents.trimmed([*found.binaries, *found.datas])
if not other_script:
    licences = notices.write([Path(source) for _, source, kind in (*found.pure, *files) if kind != "SYMLINK"], work / "licences")
    files += contents.own_data(licences)
files = contents.stripped(files, work / "stripped")
modules = PYZ(found.pure)
modules.dependencies = contents.stripped(modules.dependencies, work / "stripped")
icon = str(icons.write(work / "icons"))
common = {"upx": False, "icon": icon if sys.platform == "win32" else None}

programs = [EXE(modules, scripts, exclude_binaries=True, name="glimmer-desktop", console=sys.platform != "darwin", **common)]
if sys.platform == "win32":
    programs.append(EXE(modules, scripts, exclude_binaries=True, name="Glimmer Desktop", console=False, **common))
unpacked = COLLECT(*programs, files, name="unpacked")
if sys.platform == "darwin":
    BUNDLE(
        unpacked,
        name="Glimmer Desktop.app",
        icon=icon,
        bundle_identifier=IDENTIFIER,
        version=__version__,
        info_plist={
            "CFBundleVersion": __version__,
            "LSApplicationCategoryType": "public.app-category.developer-tools",
            "NSHighResolutionCapable": True,
            "NSLocalNetworkUsageDescription": "To reach a model server that you name on your network.",
        },
    )
if not other_script:
    hidden = "hide-early" if sys.platform == "win32" else None  # Only a console that a double-click opened.
    EXE(modules, scripts, files, name="glimmer-desktop", hide_console=hidden, **common)
