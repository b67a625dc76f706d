def outer(a, /, b=a, *rest, key: "pkg.Key" = None, **options) -> list[int]:
    def inner():
        nonlocal later
        global counter
        later = counter = a
    later = [found := x for x in x if x for y in x]
    ｅｖａｌ(found)


class Shed(Base, total=False):
    """Keeps tools."""
    size: int
    limit = limit
    names = [limit for _ in limit]
    if limit:
        low, high = 1, 2

    @staticmethod
    def fetch(count=limit):
        return limit, super().fetch()


for name in names:
    handlers[name] = lambda name=name: name
