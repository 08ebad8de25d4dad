"""Compile physics/_core and the flash limiter. Without a compiler, both run interpreted."""

import ast
import os
import runpy
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

CORE = Path("physics", "_core")
CORE_PACKAGE = "physics._core"
SOLVER, LIMITER = "physics._compiled", "hardware.leds.flashes"

DIRECTIVES = {
    "language_level": 3,
    "infer_types": True,
    "auto_pickle": False,
    "warn.unreachable": False,
    "binding": False,
    "embedsignature": True,
}

GCC_FLAGS = [
    "-g0",  # debug information doubles the compiler's time and memory
    "-ffp-contract=off",  # fused multiply-add would give other bits than Python does
    "-fno-math-errno",
    "-fno-trapping-math",
    "-fstrict-aliasing",
    "-fno-wrapv",  # Python's own flags let integers wrap, which keeps loops from being vectorised
]


def gather(module: str, parts: dict[str, str]) -> None:
    """Add a core module's text to `parts`, after those it imports and without those imports."""
    text = (CORE / f"{module}.py").read_text(encoding="utf-8")
    lines = text.splitlines()
    for node in ast.parse(text).body:
        if not isinstance(node, ast.ImportFrom):
            continue
        package, _, name = node.module.rpartition(".")
        if package == CORE_PACKAGE and name not in parts:
            gather(name, parts)
        if package == CORE_PACKAGE or node.module in (CORE_PACKAGE, "__future__", "math"):
            for number in range(node.lineno - 1, node.end_lineno):
                lines[number] = ""
    parts[module] = "\n".join(lines)


def bundle() -> str:
    """The core as one module, with the real `cython` and C's square root.

    Calls between its files can then be inlined, and Cython's support code is compiled only once.
    """
    parts: dict[str, str] = {}
    gather("world", parts)
    fingerprint = runpy.run_path("physics/_fingerprint.py")["fingerprint"]()
    head = "import cython\nfrom cython.cimports.libc.math import sqrt"
    return "\n".join([head, *parts.values(), f"FINGERPRINT = {fingerprint}\n"])


def sources_of(name: str) -> dict[str, str]:
    """The text of each file that Cython reads for an extension, by its suffix."""
    if name == SOLVER:
        return {".py": headed(bundle(), cdivision=True)}
    module = Path(*name.split("."))
    code, types = (module.with_suffix(end).read_text(encoding="utf-8") for end in (".py", ".pxd"))
    return {".py": headed(code, annotation_typing=False), ".pxd": types}


def headed(code: str, **directives: bool) -> str:
    listed = ",".join(f"{key}={value}" for key, value in (DIRECTIVES | directives).items())
    return f"# cython: {listed}\n{code}"


class BuildCore(build_ext):
    """Bundle, translate and compile."""

    def translate(self, name: str) -> Path:
        """Write the extension's C, unless it is up to date, and return its path."""
        source = Path(self.build_temp, *name.split(".")).with_suffix(".py")
        draft, target = source.with_name("draft.c"), source.with_suffix(".c")
        source.parent.mkdir(parents=True, exist_ok=True)
        for suffix, text in sources_of(name).items():
            copy = source.with_suffix(suffix)
            if not (copy.exists() and copy.read_text(encoding="utf-8") == text):
                target.unlink(missing_ok=True)
                copy.write_text(text, encoding="utf-8")
        if not target.exists():
            # In a process of its own, whose memory is free again when the C compiler needs it.
            command = [sys.executable, "-m", "cython", "--module-name", name, "-I", self.build_temp]
            self.spawn([*command, "-o", str(draft), str(source)])
            draft.replace(target)
        return target

    def build_extension(self, ext: Extension) -> None:
        if self.compiler.compiler_type != "msvc":
            # A distribution's usual -O2 is overruled; -O0 asks for a quick build.
            level = [] if "-O0" in os.environ.get("CFLAGS", "").split() else ["-O3"]
            ext.extra_compile_args = level + GCC_FLAGS
        try:
            ext.sources = [str(self.translate(ext.name))]
            super().build_extension(ext)
        except (CCompilerError, ExecError, PlatformError):
            # An earlier build's output would be installed beside sources that it does not match.
            Path(self.get_ext_fullpath(ext.name)).unlink(missing_ok=True)
            raise


setup(
    ext_modules=[Extension(name, sources=[], optional=True) for name in (SOLVER, LIMITER)],
    cmdclass={"build_ext": BuildCore},
)
