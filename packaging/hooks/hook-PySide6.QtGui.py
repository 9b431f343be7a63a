"""Only the Qt plugins that the window uses. Leaving one out here also leaves out the libraries that it needs."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies  # type: ignore[import-untyped]

_WANTED = {
    "platforms": ("xcb", "wayland", "windows", "cocoa", "offscreen"),
    "platforminputcontexts": ("compose", "ibus"),
    "platformthemes": ("xdgdesktopportal",),
    "imageformats": ("svg",),
    "iconengines": ("svg",),
    "wayland-decoration-client": ("adwaita", "bradient"),
    "wayland-graphics-integration-client": ("wayland-egl",),
    "wayland-shell-integration": ("xdg-shell",),
}

hiddenimports, _found, datas = add_qt6_dependencies(__file__)
binaries = [
    (source, folder)
    for source, folder in _found
    if Path(folder).parent.name != "plugins"
    or any(word in Path(source).name for word in _WANTED.get(Path(folder).name, ()))
]
