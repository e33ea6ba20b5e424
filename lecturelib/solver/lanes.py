"""Eight neighbouring numbers of an array, handled as one value in compiled code.

The solver's loops are too short for numba to vectorise them well, so it says what it means:
`load(U, (i, j))` is `U[i, j : j + 8]`, held in the processor's widest registers, whichever they are.
Nothing here checks bounds. After an edit, touch kernel.py too, or numba will use its cached code.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 8
# A function so marked writes the code for its call, and callers leave out its first argument.
_instruction: Callable[[Any], Any] = intrinsic
_VECTOR, _INDEX = ir.VectorType(ir.DoubleType(), WIDTH), ir.IntType(32)


class _Lanes(types.Type):
    pass


_lanes = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, args[0])
    place = cgutils.unpack_tuple(builder, args[1]) if kind.ndim > 1 else [args[1]]
    first = cgutils.get_item_pointer(context, builder, kind, array, place)
    return builder.bitcast(first, _VECTOR.as_pointer())


def _rearranged(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, WIDTH)(order))


@_instruction
def load(_: Any, array: Any, index: Any) -> Any:
    """The eight entries from `index` on, in a C-ordered array of floats."""
    return _lanes(array, index), lambda context, builder, *rest: builder.load(
        _address(context, builder, *rest), align=8
    )


@_instruction
def store(_: Any, array: Any, index: Any, values: Any) -> Any:
    """Overwrite the eight entries from `index` on."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=8)

    return types.none(array, index, values), code


@_instruction
def zeros(_: Any) -> Any:
    """Eight zeros."""
    return _lanes(), lambda *_: _VECTOR(None)


@_instruction
def total(_: Any, values: Any) -> Any:
    """The sum of the eight."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = args[0]
        for gap in (4, 2, 1):
            sums = builder.fadd(sums, _rearranged(builder, sums, [i ^ gap for i in range(WIDTH)]))
        return builder.extract_element(sums, _INDEX(0))

    return types.float64(values), code


@_instruction
def any_above(_: Any, values: Any, bar: Any) -> Any:
    """Whether any of the eight exceeds `bar`."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        above = builder.fcmp_ordered(">", args[0], _repeated(builder, args[1]))
        return cgutils.is_not_null(builder, builder.bitcast(above, ir.IntType(WIDTH)))

    return types.boolean(values, bar), code


def _repeated(builder: Any, value: Any) -> Any:
    if value.type == _VECTOR:
        return value
    return _rearranged(
        builder, builder.insert_element(_VECTOR(None), value, _INDEX(0)), [0] * WIDTH
    )


def _define(symbol: Any, instruction: str) -> None:
    """Let an operator work lane by lane, with lanes or one number on its left."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(_repeated(builder, args[0]), args[1])

    type_callable(symbol)(lambda _: lambda left, right: _lanes if right == _lanes else None)
    for left in (_lanes, types.float64):
        lower_builtin(symbol, left, _lanes)(code)


for _symbol in (operator.add, operator.iadd):
    _define(_symbol, "fadd")
for _symbol in (operator.sub, operator.isub):
    _define(_symbol, "fsub")
_define(operator.mul, "fmul")
