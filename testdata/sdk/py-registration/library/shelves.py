import functools


def stripped(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs).strip()

    return wrapper


@stripped
def shelf_of(author: str) -> str:
    """Name the shelf for an author."""
    return author[:1].upper()


def count_pages(chapters: list[int]) -> int:
    """Add up the pages of some chapters."""
    return sum(chapters)


def unregistered(title: str) -> str:
    """Defined, and offered to nobody."""
    return title
