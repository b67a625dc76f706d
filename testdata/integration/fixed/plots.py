def describe(name):
    return "Plot " + name
