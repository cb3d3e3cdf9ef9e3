"""Single processor instructions that numba has no name for."""

from typing import Any

from numba import types
from numba.extending import intrinsic


def _count_ones(typing_context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


def _eight_bytes(typing_context: Any, array: Any, start: Any) -> Any:
    """One unaligned load from a contiguous array of bytes, with the first as the lowest. Nothing checks bounds."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
        return builder.load(builder.bitcast(first, context.get_value_type(types.int64).as_pointer()), align=1)

    return (types.int64(array, types.int64), generate) if array.layout == "C" else None


count_ones: Any = intrinsic(_count_ones)
eight_bytes: Any = intrinsic(_eight_bytes)
