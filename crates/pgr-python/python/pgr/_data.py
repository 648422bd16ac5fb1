"""Data that is in memory, as JSON for the native module."""

import json
import math
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, Protocol, runtime_checkable

from ._errors import InputError


@runtime_checkable
class DataFrame(Protocol):
    """A pandas DataFrame. pgr does not need pandas to be installed."""

    def reset_index(self) -> Any: ...
    def itertuples(self) -> Any: ...


Data = DataFrame | Mapping[str, object] | Iterable[Mapping[str, object]]


def to_json(value: object) -> str:
    try:
        return json.dumps(_plain(value))
    except RecursionError as error:
        raise InputError("the data is nested too deeply, or holds itself") from error


def _plain(value: Any) -> object:
    """What JSON can hold of a value. None, NaN and the like are missing values, and never become facts."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(_plain(key)): _plain(item) for key, item in value.items()}
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, date):
        is_day = isinstance(value, datetime) and value.time() == time()
        return value.isoformat()[: 10 if is_day else None]
    if isinstance(value, Decimal):
        return str(value) if value.is_finite() else None
    if isinstance(value, bytes):
        raise InputError("the data holds bytes; decode them first")
    if isinstance(value, DataFrame):
        return _rows(value)
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    return [_plain(item) for item in value] if isinstance(value, Iterable) else str(value)


def _rows(frame: Any) -> list[dict[str, object]]:
    # An index that only numbers the rows says nothing.
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(allow_duplicates=True) if set(frame.index.names) - set(frame.columns) else frame
    titles = [" ".join(map(str, title)).strip() if isinstance(title, tuple) else str(title) for title in frame.columns]
    if repeated := {title for title in titles if titles.count(title) > 1}:
        raise InputError(f"the DataFrame has several columns named {min(repeated)!r}; rename them")
    # With a gap in it, a column of whole numbers is stored as floats, and an id of 7 would be 7.0.
    rows = frame.convert_dtypes().itertuples(index=False, name=None)
    return [dict(zip(titles, map(_plain, row), strict=True)) for row in rows]
