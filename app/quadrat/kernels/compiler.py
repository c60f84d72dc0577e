"""Inner loops written in Python and compiled by LLVM for the processor at hand.

A kernel is a function that runs once, on stand-ins for its arguments: each operation on a `Value` adds an
instruction, and `for ... in code.range(...)` adds a loop, whereas Python's own loops unroll. Numbers are
float32 or int64, alone or in vectors. The result runs without the GIL and checks no bounds, so its caller
answers for every size. Compiling takes some tens of milliseconds, and nothing is stored on disk.
"""

import ctypes
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from llvmlite import binding, ir

from quadrat.arrays import Array

_FLOAT, _INDEX, _BITS = ir.FloatType(), ir.IntType(64), ir.IntType(32)
_ITEMS: dict[np.dtype[Any], Any] = {np.dtype(np.float32): _FLOAT, np.dtype(np.int64): _INDEX}
_BAND_ITEMS = {np.dtype(kind): ir.IntType(np.iinfo(kind).bits) for kind in (np.uint8, np.int16, np.uint16)}
_NUMBERS = {int: (_INDEX, ctypes.c_int64), float: (_FLOAT, ctypes.c_float)}
_KINDS = {*_NUMBERS} | {dtype.str for dtype in _ITEMS | _BAND_ITEMS}
_ADDRESS = (ir.IntType(8).as_pointer(), ctypes.c_void_p)
_COMPILING = threading.Lock()
# 2**x on [-0.5, 0.5] to float32's precision, highest power first.
_EXP2 = np.polyfit(_NODES := np.cos(np.pi * (np.arange(7) + 0.5) / 7) / 2, 2**_NODES, 6).tolist()
_ROUNDER = 1.5 * 2**23


class Value:
    """A number, or a vector of them. A number beside a vector stands for every lane."""

    def __init__(self, code: "Code", node: Any) -> None:
        self.code, self._node = code, node

    @property
    def node(self) -> Any:
        return self._node

    def __add__(self, other: "Value | float") -> "Value":
        return self._arithmetic("add", other)

    def __sub__(self, other: "Value | float") -> "Value":
        return self._arithmetic("sub", other)

    def __mul__(self, other: "Value | float") -> "Value":
        return self._arithmetic("mul", other)

    def __truediv__(self, other: "Value | float") -> "Value":
        return self._arithmetic("div", other)

    def __gt__(self, other: "Value | float") -> "Value":
        return self._compare(">", other)

    def __lt__(self, other: "Value | float") -> "Value":
        return self._compare("<", other)

    def equals(self, other: "Value | float") -> "Value":
        return self._compare("==", other)

    def __neg__(self) -> "Value":
        return self * -1

    def __abs__(self) -> "Value":
        return self.code.maximum(self, -self)

    def as_float(self) -> "Value":
        return Value(self.code, self.code.builder.sitofp(self.node, _FLOAT))

    def _arithmetic(self, name: str, other: "Value | float") -> "Value":
        left, right = self.code.alike(self, other)
        if left.type == _INDEX:
            return Value(self.code, getattr(self.code.builder, name)(left, right))
        # "contract" lets a product and a sum fuse into one instruction.
        return Value(self.code, getattr(self.code.builder, "f" + name)(left, right, flags=["contract"]))

    def _compare(self, sign: str, other: "Value | float") -> "Value":
        left, right = self.code.alike(self, other)
        compare = self.code.builder.icmp_signed if left.type == _INDEX else self.code.builder.fcmp_ordered
        return Value(self.code, compare(sign, left, right))


class Variable(Value):
    """A value that changes from one turn of a loop to the next."""

    @property
    def node(self) -> Any:
        return self.code.builder.load(self._node)

    def set(self, value: Value) -> None:
        self.code.builder.store(value.node, self._node)


class Memory:
    """An array as a flat run of items, each one number or a vector of `lanes` numbers.

    The small whole numbers that imagery is stored in are read and written as float32, which must fit them.
    """

    def __init__(
        self, code: "Code", address: Any, dtype: np.dtype[Any], position: int, lanes: int = 0
    ) -> None:
        self._code, self._address, self._position = code, address, position
        self._dtype, self._lanes = dtype, lanes

    def vectors(self, lanes: int) -> "Memory":
        return Memory(self._code, self._address, self._dtype, self._position, lanes)

    def __add__(self, items: "Value | int") -> "Memory":
        """The rest of the array, from that item on."""
        offset = self._code.index(items) * (self._dtype.itemsize * (self._lanes or 1))
        address = self._code.builder.gep(self._address, [offset.node])
        return Memory(self._code, address, self._dtype, self._position, self._lanes)

    def __getitem__(self, index: "Value | int") -> Value:
        builder = self._code.builder
        item = builder.load((self + index)._pointer(), align=1)
        if self._dtype in _BAND_ITEMS:
            item = (builder.sitofp if self._dtype.kind == "i" else builder.uitofp)(item, self._item(_FLOAT))
        return Value(self._code, item)

    def __setitem__(self, index: "Value | int", value: Value) -> None:
        self._code.written.add(self._position)
        builder, item = self._code.builder, value.node
        if self._dtype in _BAND_ITEMS:
            convert = builder.fptosi if self._dtype.kind == "i" else builder.fptoui
            item = convert(item, self._item(_BAND_ITEMS[self._dtype]))
        builder.store(item, (self + index)._pointer(), align=1)

    def prefetch(self, index: Value) -> None:
        """Asks for that item to be brought into the cache. It may lie outside the array."""
        builder, address = self._code.builder, (self + index)._address
        function = self._code.intrinsic("llvm.prefetch.p0", ir.VoidType(), [address.type, *[_BITS] * 3])
        # To be read, into every level of the cache, as data.
        builder.call(function, [address, _BITS(0), _BITS(3), _BITS(1)])

    def _item(self, number: Any) -> Any:
        return ir.VectorType(number, self._lanes) if self._lanes else number

    def _pointer(self) -> Any:
        number = (_ITEMS | _BAND_ITEMS)[self._dtype]
        return self._code.builder.bitcast(self._address, self._item(number).as_pointer())


class Code:
    """The function being written."""

    def __init__(self, builder: Any) -> None:
        self.builder = builder
        self.written: set[int] = set()
        """The positions of the arguments that it stores into."""

    def index(self, number: "Value | int") -> Value:
        return number if isinstance(number, Value) else Value(self, _INDEX(number))

    def full(self, lanes: int, number: "Value | float") -> Value:
        kind = ir.VectorType(_FLOAT, lanes)
        if not isinstance(number, Value):
            return Value(self, kind(float(number)))
        first = self.builder.insert_element(kind(ir.Undefined), number.node, _BITS(0))
        return Value(self, self.builder.shuffle_vector(first, first, ir.VectorType(_BITS, lanes)(None)))

    def variable(self, start: Value) -> Variable:
        node = start.node
        with self.builder.goto_block(self.builder.function.entry_basic_block):
            variable = Variable(self, self.builder.alloca(node.type))
        variable.set(Value(self, node))
        return variable

    def range(self, start: "Value | int", stop: "Value | int", step: int = 1) -> Iterator[Value]:
        counter = self.variable(self.index(start))
        test, body, after = (self.builder.append_basic_block() for _ in range(3))
        self.builder.branch(test)
        self.builder.position_at_end(test)
        current = Value(self, counter.node)
        self.builder.cbranch((current < stop if step > 0 else current > stop).node, body, after)
        self.builder.position_at_end(body)
        yield current
        counter.set(current + step)
        self.builder.branch(test)
        self.builder.position_at_end(after)

    def when(self, condition: Value) -> AbstractContextManager[None]:
        block: AbstractContextManager[None] = self.builder.if_then(condition.node)
        return block

    def where(self, condition: Value, then: Value, otherwise: "Value | float") -> Value:
        return Value(self, self.builder.select(condition.node, *self.alike(then, otherwise)))

    def minimum(self, left: Value, right: "Value | float") -> Value:
        return self.where(left < right, left, right)

    def maximum(self, left: Value, right: "Value | float") -> Value:
        return self.where(left > right, left, right)

    def multiply_add(self, left: Value, right: Value, addend: Value) -> Value:
        """As `left * right + addend`, where it matters that this product is the one to fuse."""
        product = (left * right).node
        function = self.intrinsic(f"llvm.fmuladd.v{product.type.count}f32", product.type, [product.type] * 3)
        return Value(self, self.builder.call(function, [*product.operands, addend.node]))

    def intrinsic(self, name: str, result: Any, arguments: list[Any]) -> Any:
        """One of LLVM's own functions, declared on its first use."""
        module = self.builder.module
        return module.globals.get(name) or ir.Function(module, ir.FunctionType(result, arguments), name)

    def rounded(self, number: Value) -> Value:
        return number + _ROUNDER - _ROUNDER

    def exp2(self, power: Value) -> Value:
        """Of a vector, for powers up to 127. NaN and all below -80 count as -80: denormals are slow."""
        power = self.maximum(power, -80)
        # Adding this number rounds to a whole one, which is left in the lowest bits.
        shifted = power + _ROUNDER
        fraction = power - (shifted - _ROUNDER)
        result = fraction * _EXP2[0] + _EXP2[1]
        for coefficient in _EXP2[2:]:
            result = result * fraction + coefficient
        bits = ir.VectorType(_BITS, power.node.type.count)
        exponent = self.builder.shl(self.builder.bitcast(shifted.node, bits), bits(23))
        scaled = self.builder.add(self.builder.bitcast(result.node, bits), exponent)
        return Value(self, self.builder.bitcast(scaled, power.node.type))

    def alike(self, left: Value, right: "Value | float") -> tuple[Any, Any]:
        first = left.node
        second = right.node if isinstance(right, Value) else first.type(right)
        if first.type == second.type:
            return first, second
        if isinstance(first.type, ir.VectorType):
            return first, self.full(first.type.count, Value(self, second)).node
        return self.full(second.type.count, Value(self, first)).node, second


class Strided(NamedTuple):
    """An array that the kernel only reads, by strides that it is given apart."""

    array: Array


def run(kernel: Callable[..., None], *arguments: Any, **constants: int) -> None:
    """Call `kernel(code, *arguments, **constants)`, compiled once for each set of `constants`.

    Arguments are ints, floats, and arrays of int64 or of a type that it `reads`, which arrive as `Memory`. An
    array must be contiguous unless it is `Strided`, and writable if the kernel writes to it.
    """
    plain = [each.array if isinstance(each, Strided) else each for each in arguments]
    # Types by name, since NumPy's int64 and float64 count as equal to Python's int and float.
    kinds: tuple[Any, ...] = tuple(
        each.dtype.str if isinstance(each, np.ndarray) else type(each) for each in plain
    )
    if unknown := set(kinds) - _KINDS:
        raise TypeError(f"A kernel cannot take {unknown}")
    with _COMPILING:
        function, written, _engine = _compiled(kernel, kinds, **constants)
    for position, each in enumerate(plain):
        if isinstance(each, np.ndarray):
            is_laid_out = each.flags.c_contiguous or (
                each is not arguments[position] and position not in written
            )
            if not (is_laid_out and each.flags.aligned and (each.flags.writeable or position not in written)):
                raise ValueError(
                    f"Argument {position} of {kernel.__name__} is strided, unaligned or read-only"
                )
    function(*(each.ctypes.data if isinstance(each, np.ndarray) else each for each in plain))


def reads(dtype: np.dtype[Any]) -> bool:
    """Whether a kernel can read such an array as float32."""
    return dtype == np.float32 or dtype in _BAND_ITEMS


def aligned(size: int) -> Array:
    """Room for float32 numbers that starts on a cache line: a vector that straddles two costs double."""
    room = np.empty(size + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][:size]


def register_block() -> tuple[int, int]:
    """The lanes of a vector, and how many sums of that width the registers can grow side by side."""
    return (32, 8) if "+avx512f" in processor()[1] else (16, 6)


@cache
def processor() -> tuple[str, str]:
    """This processor's name and features, as LLVM spells them."""
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:
        # Where LLVM cannot ask the system, it takes the features that go with the name.
        features = ""
    return binding.get_host_cpu_name(), features


@cache
def _compiled(
    kernel: Callable[..., None], kinds: tuple[Any, ...], **constants: int
) -> tuple[Any, set[int], Any]:
    """The function, the arguments that it writes to, and the engine that owns its machine code."""
    module = ir.Module()
    module.triple = binding.get_process_triple()
    types, c_types = zip(*(_NUMBERS.get(kind, _ADDRESS) for kind in kinds), strict=True)
    function = ir.Function(module, ir.FunctionType(ir.VoidType(), types), "kernel")
    entry, body = function.append_basic_block(), function.append_basic_block()
    ir.IRBuilder(entry).branch(body)
    code = Code(ir.IRBuilder(body))
    stand_ins = [
        Value(code, node) if kind in _NUMBERS else Memory(code, node, np.dtype(kind), position)
        for position, (kind, node) in enumerate(zip(kinds, function.args, strict=True))
    ]
    kernel(code, *stand_ins, **constants)
    code.builder.ret_void()

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    name, features = processor()
    machine = binding.Target.from_triple(module.triple).create_target_machine(name, features, jit=True)
    parsed = binding.parse_assembly(str(module))
    parsed.verify()
    # The kernels are already vectors and unrolled; all they need is their variables put in registers.
    passes = binding.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.run(parsed, binding.create_pass_builder(machine, binding.create_pipeline_tuning_options()))
    engine = binding.create_mcjit_compiler(parsed, machine)
    engine.finalize_object()
    return ctypes.CFUNCTYPE(None, *c_types)(engine.get_function_address("kernel")), code.written, engine
