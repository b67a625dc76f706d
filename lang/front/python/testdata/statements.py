import os.path, json as j
from ..tools import (dig as d, rake)
from . import *

@first
@second(1)
async def work():
    "Doc" 'string.'
    async with opened() as (a, b), lock:
        yield from await a
    with x if y else z as c:
        del c
    try:
        assert a, "why"
    except (KeyError, OSError) as error:
        raise
    except* Group:
        raise Other from None
    else:
        pass
    finally:
        return

while a:
    if b:
        break
    elif c:
        continue
    else:
        n += 1
else:
    done: bool = True
type Pair[T] = tuple[T, T] | None
(one), [two, *more] = items[:] = *a.b, c
items[1:] = a
only: hint()
raise Other from cause()
