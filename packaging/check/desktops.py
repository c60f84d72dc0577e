"""Real key presses, and the title of the window that takes them, on each system."""

import ctypes
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Protocol


class Desktop(Protocol):
    variables: dict[str, str]
    """What a program needs in its environment to appear here."""

    def title(self) -> str:
        """Of the window in front, if there is one."""

    def type(self, text: str) -> None:
        """Small letters, digits, spaces and full stops."""

    def press(self, key: str) -> None:
        """Return, Escape, F1, or a letter after `ctrl+`."""


class X11:
    def __init__(self, display: str) -> None:
        self.variables = {"DISPLAY": display}

    def title(self) -> str:
        return self._xdotool("getactivewindow", "getwindowname")

    def type(self, text: str) -> None:
        self._xdotool("type", text)

    def press(self, key: str) -> None:
        self._xdotool("key", key)

    def _xdotool(self, *arguments: str) -> str:
        return _output("xdotool", *arguments, **self.variables)


class Windows:
    def __init__(self) -> None:
        # These lead Wine to its screen.
        self.variables = {name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY") if name in os.environ}

    def title(self) -> str:
        user32, title = ctypes.CDLL("user32"), ctypes.create_unicode_buffer(500)
        user32.GetWindowTextW(user32.GetForegroundWindow(), title, len(title))
        return title.value

    def type(self, text: str) -> None:
        for character in text:
            self._strike(ctypes.CDLL("user32").VkKeyScanW(ord(character)) & 0xFF)

    def press(self, key: str) -> None:
        code = {"Return": 0x0D, "Escape": 0x1B, "F1": 0x70}.get(key)
        self._strike(*([code] if code else [0x11, ord(key[-1].upper())]))

    def _strike(self, *virtual_keys: int) -> None:
        """Down in this order, and up in the other."""
        user32, going_up = ctypes.CDLL("user32"), 2
        for flags, keys in ((0, virtual_keys), (going_up, virtual_keys[::-1])):
            for key in keys:
                user32.keybd_event(key, user32.MapVirtualKeyW(key, 0), flags, None)
                time.sleep(0.02)


class MacOS:
    def __init__(self) -> None:
        self.variables: dict[str, str] = {}

    def title(self) -> str:
        return self._tell("get name of front window of (first process whose frontmost is true)")

    def type(self, text: str) -> None:
        self._tell(f'keystroke "{text}"')

    def press(self, key: str) -> None:
        code = {"Return": 36, "Escape": 53, "F1": 122}.get(key)
        self._tell(f"key code {code}" if code else f'keystroke "{key[-1]}" using command down')

    def _tell(self, order: str) -> str:
        return _output("osascript", "-e", f'tell application "System Events" to {order}')


@contextmanager
def desktop() -> Iterator[Desktop]:
    if sys.platform != "linux":
        yield Windows() if sys.platform == "win32" else MacOS()
        return
    with ExitStack() as stack:
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x900x24", "-nolisten", "tcp", "-noreset"]
        server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(server.terminate)
        assert server.stdout
        screen = X11(f":{int(server.stdout.readline())}")
        # Without a window manager, no dialog would be given the keyboard.
        manager = subprocess.Popen(["openbox"], env=os.environ | screen.variables, stdout=subprocess.DEVNULL)
        stack.enter_context(manager)
        stack.callback(manager.terminate)
        yield screen


def _output(*command: str, **variables: str) -> str:
    result = subprocess.run(command, env=os.environ | variables, capture_output=True, encoding="utf-8")
    return result.stdout.strip()
