"""Compiles for an H100 with NVRTC and ptxas, a stand-in for NVIDIA's Vulkan compiler."""

import ctypes
import re
import subprocess
import sysconfig
from pathlib import Path

from .cuda import translate
from .listing import Instruction, Listing, UnexpectedListing

WHEELS = Path(sysconfig.get_path("purelib"), "nvidia")
OPTIONS = [b"-arch=sm_90", b"-w", b"--ptxas-options=-v"]
OPCODES_BY_UNIT = {
    "multiplier": "IMAD IDP",
    "POPC": "POPC FLO I2F F2I MUFU",
    "memory": "ATOMS ATOMG REDG LDS STS LDG STG LDL STL",
    "other": "BRA BSSY BSYNC BREAK EXIT BAR WARPSYNC NOP S2R S2UR LDC",
}
UNITS = {opcode: unit for unit, opcodes in OPCODES_BY_UNIT.items() for opcode in opcodes.split()}


def compile_kernel(spirv: Path) -> Listing:
    cubin = spirv.with_suffix(".cubin")
    log = run_nvrtc(translate(spirv.read_bytes()), cubin)
    command = [next(WHEELS.glob("*/bin/nvdisasm")), Path("-c"), cubin]
    assembly = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    spirv.with_suffix(".sass").write_text(assembly)

    registers = re.search(r"Used (\d+) registers", log)
    scratch = re.findall(r"(\d+) bytes (?:stack frame|spill stores|spill loads)", log)
    if not registers or not scratch:
        raise UnexpectedListing(f"ptxas gave no statistics: {log}")
    shared = sum(map(int, re.findall(r"(\d+) bytes smem", log)))
    listing = Listing(int(registers[1]), sum(map(int, scratch)), shared)
    for line in assembly.splitlines():
        if label := re.match(r"(\.L_x_\d+):", line):
            listing.add_label(label[1])
        elif parts := re.match(r"\s+/\*\w+\*/\s+(?:@\S+ )?(\w+)(\S*)", line):
            opcode, modifiers = parts.groups()
            marks = opcode == "ATOMS" and ".OR" in modifiers
            target = re.search(r"BRA.*(\.L_x_\d+)", line)
            listing.add(Instruction(unit(opcode), marks, opcode == "STS"), target and target[1])
    return listing


def unit(opcode: str) -> str:
    """What is not known to run elsewhere counts against the ALU, so no doubt flatters a kernel."""
    runs_once_for_the_warp = opcode.startswith("U")
    return UNITS.get(opcode, "other" if runs_once_for_the_warp else "ALU")


def run_nvrtc(source: str, cubin: Path) -> str:
    """Writes the machine code to `cubin`, and returns the compiler's log."""
    libraries = WHEELS / "cuda_nvrtc" / "lib"
    # NVRTC asks for this by name, and the wheel is not on the loader's path.
    ctypes.CDLL(next(libraries.glob("libnvrtc-builtins.so.*")).as_posix())
    nvrtc = ctypes.CDLL(next(libraries.glob("libnvrtc.so.*")).as_posix())
    program = ctypes.c_void_p()

    def output(name: str) -> bytes:
        size = ctypes.c_size_t()
        nvrtc[f"nvrtcGet{name}Size"](program, ctypes.byref(size))
        buffer = ctypes.create_string_buffer(size.value)
        nvrtc[f"nvrtcGet{name}"](program, buffer)
        return buffer.raw

    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), b"kernel.cu", 0, None, None)
    options = (ctypes.c_char_p * len(OPTIONS))(*OPTIONS)
    failed = nvrtc.nvrtcCompileProgram(program, len(OPTIONS), options)
    log = output("ProgramLog").decode()
    if failed:
        raise UnexpectedListing(f"NVRTC failed: {log[:2000]}")
    cubin.write_bytes(output("CUBIN"))
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    return log
