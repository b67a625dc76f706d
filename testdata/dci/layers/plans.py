from wire import login, release


def load(name):
    release(name, login())
    return name
