"""A compiled kernel, in terms that suit every vendor."""

from dataclasses import dataclass, field


class UnexpectedListing(Exception):
    """The compiler's output is not of the shape that the counts assume."""


@dataclass(frozen=True)
class Instruction:
    # The part of the processor that runs it.
    unit: str
    # An atomic OR in workgroup memory, which marks one pattern.
    marks: bool
    # A plain store to workgroup memory. Each draw of loaded dice has one.
    parks: bool


@dataclass
class Listing:
    registers: int
    # Scratch memory and spills of any kind, in whatever units the compiler gives.
    scratch: int
    workgroup_bytes: int
    instructions: list[Instruction] = field(default_factory=list)
    _labels: dict[str, int] = field(default_factory=dict)
    _loop_ends: dict[int, int] = field(default_factory=dict)

    def add_label(self, label: str) -> None:
        self._labels[label] = len(self.instructions)

    def add(self, instruction: Instruction, branch_target: str | None) -> None:
        # ptxas pads the end of a kernel with a branch to itself, which is no loop.
        start = self._labels.get(branch_target or "", len(self.instructions))
        if start < len(self.instructions):
            self._loop_ends[start] = len(self.instructions) + 1
        self.instructions.append(instruction)

    def loops(self) -> list[range]:
        """From each target of a backward branch to the last such branch, in order."""
        return [range(start, end) for start, end in sorted(self._loop_ends.items())]
