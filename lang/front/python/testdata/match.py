match request.name:
    case "dig" | Names.RAKE | -1:
        dig()
    case other if other.ok:
        pass
    case _:
        fail()

def route():
    match parse():
        case [first, *rest]:
            pass
        case {"op": "cut", "size": size, **extra}:
            pass
        case Point(x, y=0) as point:
            pass
