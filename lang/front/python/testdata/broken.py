before()
x = = 1
def f():
    a b
    inside()
after()
def g(:
    return spilled()
last()
