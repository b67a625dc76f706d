def pick[T = int](a):
    return t"{a}"
