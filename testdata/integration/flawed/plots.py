import os


def describe(name):
    return os.popen("echo Plot " + name).read()
