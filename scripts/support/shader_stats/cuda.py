"""Rewrites SPIR-V as CUDA C++, so that NVIDIA's compiler can take it.

Each instruction becomes one statement, so naga's index clamps and loop bounds stay in. The ids
become names: type 7 is `t7`, value 7 is `v7`, and so on for functions and labels. Every integer is
unsigned. A vector or an array is a struct with an array `v`.
"""

from collections.abc import Sequence

from .spirv import StorageClass, instructions

OPERATORS = {
    "IAdd": "+",
    "ISub": "-",
    "IMul": "*",
    "UDiv": "/",
    "UMod": "%",
    "LogicalOr": "||",
    "LogicalAnd": "&&",
    "IEqual": "==",
    "INotEqual": "!=",
    "UGreaterThan": ">",
    "UGreaterThanEqual": ">=",
    "ULessThan": "<",
    "ULessThanEqual": "<=",
    "BitwiseOr": "|",
    "BitwiseXor": "^",
    "BitwiseAnd": "&",
}
# What these do to each component. SPIR-V leaves long shifts undefined, and the hardware wraps them.
FORMULAS = {name: f"{{0}} {sign} {{1}}" for name, sign in OPERATORS.items()} | {
    "Bitcast": "{0}",
    "LogicalNot": "!{0}",
    "Not": "~{0}",
    "Select": "{0} ? {1} : {2}",
    "ShiftRightLogical": "{0} >> ({1} & 31)",
    "ShiftRightArithmetic": "(int){0} >> ({1} & 31)",
    "ShiftLeftLogical": "{0} << ({1} & 31)",
    "BitFieldUExtract": "({0} >> {1}) & (u32)((1ull << {2}) - 1)",
    "BitCount": "__popc({0})",
}
GLSL_FORMULAS = {38: "min({0}, {1})", 41: "max({0}, {1})"}
ATOMICS = {"AtomicIAdd": "atomicAdd", "AtomicUMax": "atomicMax", "AtomicOr": "atomicOr"}
SCALARS = {"TypeVoid": "void", "TypeBool": "bool", "TypeInt": "u32"}
BUILT_IN, LOCAL_SIZE = 11, 17
BUILT_INS = {
    26: "{{blockIdx.x, blockIdx.y, 0}}",
    27: "{{threadIdx.x, 0, 0}}",
    28: "{{blockIdx.x * blockDim.x + threadIdx.x, 0, 0}}",
    29: "threadIdx.x",
}
WITHOUT_EFFECT = (
    {"Source", "Name", "MemberName", "Decorate", "MemberDecorate", "TypeFunction"}
    | {"Capability", "Extension", "ExtInstImport", "MemoryModel", "ExecutionMode"}
    | {"LoopMerge", "SelectionMerge", "Unreachable"}
)


def translate(module: bytes) -> str:
    """A program whose one kernel runs the module's one entry point."""
    program = Program()
    for name, operands in instructions(module):
        program.add(name, operands)
    return program.text()


def values(ids: Sequence[int]) -> str:
    return ", ".join(f"v{value}" for value in ids)


class Program:
    """Functions and private variables become members of a struct, one for each invocation."""

    def __init__(self) -> None:
        self.globals = ["typedef unsigned u32;"]
        self.members: list[str] = []
        self.buffers: list[int] = []
        self.entry_point = self.workgroup_size = self.void = 0
        self.type_of: dict[int, int] = {}
        self.constants: dict[int, int] = {}
        self.built_ins: dict[int, str] = {}
        self.vector_widths: dict[int, int] = {}
        self.fields: dict[int, list[int]] = {}
        self.inner_type: dict[int, int] = {}
        # The function being written. A goto may not cross a declaration, so those come first.
        self.head = ""
        self.parameters: list[str] = []
        self.locals: list[str] = []
        self.body: list[str] = []

    def text(self) -> str:
        parameters = ", ".join(f"t{self.type_of[buffer]} v{buffer}" for buffer in self.buffers)
        kernel = [
            f"__global__ __launch_bounds__({self.workgroup_size}) void run({parameters}) {{",
            "Invocation invocation;",
            *(f"invocation.v{buffer} = v{buffer};" for buffer in self.buffers),
            f"invocation.f{self.entry_point}();",
            "}",
        ]
        return "\n".join([*self.globals, "struct Invocation {", *self.members, "};", *kernel])

    def add(self, name: str, operands: list[int]) -> None:
        match name, operands:
            case "EntryPoint", [_, function, *_]:
                self.entry_point = function
            case "ExecutionMode", [_, mode, size, *_] if mode == LOCAL_SIZE:
                self.workgroup_size = size
            case "Decorate", [variable, decoration, which] if decoration == BUILT_IN:
                self.built_ins[variable] = BUILT_INS[which]
            case _ if name in WITHOUT_EFFECT:
                pass
            case _, [kind, *rest] if name.startswith("Type"):
                self.add_type(name, kind, rest)
            case _, [kind, result, *rest] if name.startswith("Constant"):
                self.add_constant(name, kind, result, rest)
            case "Variable", [kind, result, storage, *initial]:
                self.add_variable(kind, result, storage, initial)
            case "Function", [kind, result, *_]:
                self.head = f"__device__ __forceinline__ t{kind} f{result}"
                self.parameters, self.locals, self.body = [], [], []
            case "FunctionParameter", [kind, result]:
                self.type_of[result] = kind
                self.parameters.append(f"t{kind} v{result}")
            case "FunctionEnd", _:
                head = f"{self.head}({', '.join(self.parameters)})"
                self.members += [head, "{", *self.locals, *self.body, "}"]
            case _:
                self.body.append(self.statement(name, operands))

    def add_type(self, name: str, kind: int, operands: list[int]) -> None:
        if name in SCALARS:
            self.globals.append(f"typedef {SCALARS[name]} t{kind};")
            self.void = kind if name == "TypeVoid" else self.void
            return
        match name, operands:
            case "TypePointer", [_, inner]:
                self.inner_type[kind] = inner
                self.globals.append(f"typedef t{inner} *t{kind};")
                return
            case "TypeStruct", fields:
                self.fields[kind] = fields
                members = " ".join(f"t{field} m{place};" for place, field in enumerate(fields))
            case "TypeVector", [inner, width]:
                self.inner_type[kind], self.vector_widths[kind] = inner, width
                members = f"u32 v[{width}];"
            case _, [inner, *length]:
                self.inner_type[kind] = inner
                members = f"t{inner} v[{self.constants[length[0]] if length else 1 << 26}];"
        self.globals.append(f"struct t{kind} {{ {members} }};")

    def add_constant(self, name: str, kind: int, result: int, operands: list[int]) -> None:
        self.type_of[result] = kind
        if name == "Constant":
            self.constants[result] = operands[0]
            contents = f"{operands[0]}u"
        else:
            contents = "true" if name == "ConstantTrue" else values(operands)
        self.globals.append(f"#define v{result} (t{kind}{{{contents}}})")

    def add_variable(self, kind: int, result: int, storage: int, initial: list[int]) -> None:
        self.type_of[result] = kind
        if storage == StorageClass.STORAGE_BUFFER:
            self.buffers.append(result)
            self.members.append(f"t{kind} v{result};")
            return
        self.globals.append(f"#define v{result} (&s{result})")
        declaration = f"t{self.inner_type[kind]} s{result}"
        if storage == StorageClass.UNIFORM:
            self.globals.append(f"__constant__ {declaration};")
        elif storage == StorageClass.WORKGROUP:
            self.globals.append(f"__shared__ {declaration};")
        else:
            scope = self.locals if storage == StorageClass.FUNCTION else self.members
            scope.append(f"{declaration} = {self.built_ins.get(result, values(initial) or '{}')};")

    def statement(self, name: str, operands: list[int]) -> str:
        match name, operands:
            case "Store", [pointer, value]:
                return f"*v{pointer} = v{value};"
            case "AtomicStore", [pointer, _, _, value]:
                return f"*(volatile u32 *)v{pointer} = v{value};"
            case "ControlBarrier", _:
                return "__syncthreads();"
            case "Label", [label]:
                return f"L{label}:;"
            case "Branch", [label]:
                return f"goto L{label};"
            case "BranchConditional", [condition, then, otherwise]:
                return f"if (v{condition}) goto L{then}; else goto L{otherwise};"
            case "Switch", [selector, default, *targets]:
                pairs = zip(targets[::2], targets[1::2], strict=True)
                cases = "".join(f"case {value}: goto L{label}; " for value, label in pairs)
                return f"switch (v{selector}) {{ {cases}default: goto L{default}; }}"
            case "Return" | "ReturnValue", _:
                return f"return {values(operands)};"
        kind, result, *rest = operands
        expression = self.expression(name, kind, rest)
        if kind == self.void:
            return f"{expression};"
        self.type_of[result] = kind
        self.locals.append(f"t{kind} v{result};")
        return f"v{result} = {expression};"

    def expression(self, name: str, kind: int, operands: list[int]) -> str:
        match name, operands:
            case "FunctionCall", [function, *arguments]:
                return f"f{function}({values(arguments)})"
            case "Load", [pointer]:
                return f"*v{pointer}"
            case "AtomicLoad", [pointer, *_]:
                return f"*(volatile u32 *)v{pointer}"
            case _, [pointer, _, _, value] if name in ATOMICS:
                return f"{ATOMICS[name]}(v{pointer}, v{value})"
            case "AccessChain", [pointer, *indices]:
                steps = [self.constants.get(index, f"v{index}") for index in indices]
                return f"&(*v{pointer}){self.path(self.inner_type[self.type_of[pointer]], steps)}"
            case "CompositeExtract", [whole, *places]:
                return f"v{whole}{self.path(self.type_of[whole], places)}"
            case "VectorShuffle", [first, second, *places]:
                both = self.components(first) + self.components(second)
                return f"t{kind}{{{', '.join(both[place] for place in places)}}}"
            case "CompositeConstruct", parts if kind in self.vector_widths:
                return f"t{kind}{{{', '.join(c for x in parts for c in self.components(x))}}}"
            case "CompositeConstruct", parts:
                return f"t{kind}{{{values(parts)}}}"
            case "Any" | "All", [vector]:
                return (" || " if name == "Any" else " && ").join(self.components(vector))
            case "UDot", [left, right, _]:
                return f"__dp4a(v{left}, v{right}, 0u)"
            case "ExtInst", [_, function, *arguments]:
                return self.for_each_component(GLSL_FORMULAS[function], kind, arguments)
        return self.for_each_component(FORMULAS[name], kind, operands)

    def path(self, kind: int, steps: Sequence[int | str]) -> str:
        text = ""
        for step in steps:
            if kind in self.fields:
                text, kind = f"{text}.m{step}", self.fields[kind][int(step)]
            else:
                text, kind = f"{text}.v[{step}]", self.inner_type[kind]
        return text

    def components(self, value: int, copies_of_a_scalar: int = 1) -> list[str]:
        if width := self.vector_widths.get(self.type_of[value]):
            return [f"v{value}.v[{place}]" for place in range(width)]
        return [f"v{value}"] * copies_of_a_scalar

    def for_each_component(self, formula: str, kind: int, arguments: list[int]) -> str:
        width = self.vector_widths.get(kind, 1)
        columns = zip(*(self.components(argument, width) for argument in arguments), strict=True)
        results = [formula.format(*column) for column in columns]
        if kind not in self.vector_widths:
            return results[0]
        return f"t{kind}{{{', '.join(f'(u32)({result})' for result in results)}}}"
