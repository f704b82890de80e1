"""Reads the part of SPIR-V that naga writes for these shaders."""

from array import array
from collections.abc import Iterator
from enum import IntEnum

HEADER_WORDS = 5

OPCODES = """
    Source=3 Name=5 MemberName=6 Extension=10 ExtInstImport=11 ExtInst=12 MemoryModel=14
    EntryPoint=15 ExecutionMode=16 Capability=17 TypeVoid=19 TypeBool=20 TypeInt=21 TypeVector=23
    TypeArray=28 TypeRuntimeArray=29 TypeStruct=30 TypePointer=32 TypeFunction=33 ConstantTrue=41
    ConstantFalse=42 Constant=43 ConstantComposite=44 ConstantNull=46 Function=54
    FunctionParameter=55 FunctionEnd=56 FunctionCall=57 Variable=59 Load=61 Store=62 AccessChain=65
    Decorate=71 MemberDecorate=72 VectorShuffle=79 CompositeConstruct=80 CompositeExtract=81
    Bitcast=124 IAdd=128 ISub=130 IMul=132 UDiv=134 UMod=137 Any=154 All=155 LogicalOr=166
    LogicalAnd=167 LogicalNot=168 Select=169 IEqual=170 INotEqual=171 UGreaterThan=172
    UGreaterThanEqual=174 ULessThan=176 ULessThanEqual=178 ShiftRightLogical=194
    ShiftRightArithmetic=195 ShiftLeftLogical=196 BitwiseOr=197 BitwiseXor=198 BitwiseAnd=199
    Not=200 BitFieldUExtract=203 BitCount=205 ControlBarrier=224 AtomicLoad=227 AtomicStore=228
    AtomicIAdd=234 AtomicUMax=239 AtomicOr=241 LoopMerge=246 SelectionMerge=247 Label=248 Branch=249
    BranchConditional=250 Switch=251 Return=253 ReturnValue=254 Unreachable=255 UDot=4451
"""
NAMES = {int(opcode): name for name, opcode in (entry.split("=") for entry in OPCODES.split())}


class StorageClass(IntEnum):
    UNIFORM = 2
    WORKGROUP = 4
    FUNCTION = 7
    STORAGE_BUFFER = 12


def instructions(module: bytes) -> Iterator[tuple[str, list[int]]]:
    """Each instruction's name, without its "Op", and its operands."""
    words, at = array("I", module).tolist(), HEADER_WORDS
    while at < len(words):
        length, opcode = divmod(words[at], 1 << 16)
        if opcode not in NAMES:
            raise NotImplementedError(f"SPIR-V opcode {opcode}")
        yield NAMES[opcode], words[at + 1 : at + length]
        at += length
