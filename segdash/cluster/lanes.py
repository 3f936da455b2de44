"""A vector of float32 that kernels hold in registers, one respondent a lane.

The compiler's own vectoriser keeps no table of sums in registers across a loop. These few operations are
plain LLVM vector instructions, which it translates for any processor. `array, index` names the first of
LANES neighbours in a C-contiguous float32 array, and is not checked.
"""

from typing import Any

from llvmlite import binding, ir
from numba import config, extending, types
from numba.core import cgutils
from numba.extending import models, register_model

_chosen = config.CPU_FEATURES  # type: ignore[attr-defined]
_features = binding.get_host_cpu_features().flatten() if _chosen is None else _chosen
# Four sums of this many lanes fill half of the vector registers.
LANES = 64 if "+avx512f" in _features else 16

# The first parameter of an intrinsic is numba's own, which type checkers would ask every caller for.
intrinsic: Any = extending.intrinsic

_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _Lanes(types.Type):
    pass


_lanes = _Lanes(f"Lanes{LANES}")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    index = cgutils.unpack_tuple(builder, args[1])
    return cgutils.get_item_pointer(context, builder, signature.args[0], array, index)


def _in_every_lane(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _holds_lanes(array: Any) -> bool:
    return array.dtype == types.float32 and array.layout == "C"


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, args), _VECTOR.as_pointer())
        return builder.load(address, align=4)

    return (_lanes(array, index), build) if _holds_lanes(array) else None


@intrinsic
def store(typing: Any, array: Any, index: Any, values: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, args), _VECTOR.as_pointer())
        builder.store(args[2], address, align=4)

    return (types.void(array, index, values), build) if _holds_lanes(array) else None


@intrinsic
def spread(typing: Any, array: Any, index: Any) -> Any:
    """One element in every lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _in_every_lane(builder, builder.load(_address(context, builder, signature, args)))

    return (_lanes(array, index), build) if _holds_lanes(array) else None


@intrinsic
def fill(typing: Any, number: Any) -> Any:
    return _lanes(types.float32), lambda context, builder, signature, args: _in_every_lane(builder, args[0])


@intrinsic
def multiply_add(typing: Any, first: Any, second: Any, total: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f32")
        return builder.call(function, args)

    return _lanes(_lanes, _lanes, _lanes), build


@intrinsic
def divide(typing: Any, dividend: Any, divisor: Any) -> Any:
    return _lanes(_lanes, _lanes), lambda context, builder, signature, args: builder.fdiv(*args)


@intrinsic
def where_less(typing: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", args[0], args[1]), args[2], args[3])

    return _lanes(_lanes, _lanes, _lanes, _lanes), build


@intrinsic
def unequal(typing: Any, left: Any, right: Any) -> Any:
    """A bit for each lane that differs."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_unordered("!=", *args), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(_lanes, _lanes), build


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.true_bit)

    return types.int64(types.int64), build
