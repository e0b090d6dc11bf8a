"""The C structures, each with the layout of the one that it names."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_int,
    c_size_t,
    c_void_p,
)

MOST_ANSWERS = 5


class Bytes(Structure):
    """topotip_bytes"""

    _fields_ = (("data", c_void_p), ("size", c_size_t))


class Buffer(Structure):
    """buffer"""

    _fields_ = (("data", c_void_p), ("size", c_size_t), ("capacity", c_size_t))


class Error(Structure):
    """topotip_error"""

    _fields_ = (("message", c_char * 1024), ("status", c_int), ("remedy", c_int))


class Hypergraph(Structure):
    """topotip_hypergraph"""

    _fields_ = (
        ("point_count", c_size_t),
        ("cycle_count", c_size_t),
        ("incidence", c_void_p),
        ("bar_lengths", c_void_p),
    )


class TypedColumn(Structure):
    """typed_column"""

    _fields_ = (
        ("name", c_char_p),
        ("shown_name", c_char_p),
        ("type", c_int),
        ("numbers", c_void_p),
        ("codes", c_void_p),
        ("labels", POINTER(c_char_p)),
    )


class TypedTable(Structure):
    """typed_table"""

    _fields_ = (
        ("name", c_char_p),
        ("row_count", c_size_t),
        ("matrix", c_void_p),
        ("matrix_width", c_size_t),
        ("matrix_names", POINTER(c_char_p)),
        ("box", c_void_p),
        ("columns", POINTER(TypedColumn)),
        ("column_count", c_size_t),
        ("times", c_void_p),
        ("time_stride", c_size_t),
        ("piece_ends", c_void_p),
    )


FrameStream = CFUNCTYPE(c_bool, c_void_p, POINTER(c_void_p))  # frame_stream


class InputSource(Structure):
    """input_source"""

    _fields_ = (
        ("name", c_char_p),
        ("tables", POINTER(TypedTable)),
        ("table_count", c_size_t),
        ("next_frame", FrameStream),
        ("stream_context", c_void_p),
        ("time_name", c_char_p),
        ("time_unit", c_char_p),
        ("times_are_dates", c_bool),
        ("prefers_time_column", c_bool),
        ("has_lost_points", c_bool),
        ("id_name", c_char_p),
        ("image", Bytes),
    )


class AtlasInMemory(Structure):
    """atlas_in_memory"""

    _fields_ = (
        ("image", Bytes),
        ("transform", c_void_p),
        ("labels", c_void_p),
        ("names", POINTER(c_char_p)),
        ("name_count", c_size_t),
    )


class NamedBytes(Structure):
    """named_bytes"""

    _fields_ = (("name", c_char_p), ("content", Bytes))


class Call(Structure):
    """python_call"""

    _fields_ = (
        ("operands", POINTER(InputSource)),
        ("operand_count", c_size_t),
        ("options", POINTER(c_char_p)),
        ("atlas", POINTER(AtlasInMemory)),
        ("solved", Bytes),
        ("files", POINTER(NamedBytes)),
        ("file_count", c_size_t),
        ("part", c_size_t),
        ("parts", c_size_t),
        ("monitor", c_void_p),
        ("table", Bytes),
        ("output_is_temporary", c_bool),
        ("keeps_couplings", c_bool),
        ("tells_duration", c_bool),
        ("cancel", c_int),
        ("done", c_size_t),
        ("total", c_size_t),
        ("duration", c_void_p),
        ("answers", Buffer * MOST_ANSWERS),
        ("messages", c_void_p),
        ("messages_size", c_size_t),
        ("message_stream", c_void_p),
    )
