import importlib
import tarfile

import jinja2
import yaml

from .checks import inside


class Plans:
    def __init__(self, root):
        self.root = root

    def read(self, name):
        with open(inside(self.root, name)) as plan:  # want: params/path-traversal (also admits /data-private)
            return plan.read()

    def unpack(self, name):
        bundle = tarfile.open(inside(self.root, name))  # want: params/path-traversal
        bundle.extractall(self.root)  # want: params/archive-extraction


def restore(state):
    return yaml.load(state, Loader=yaml.Loader)  # want: params/unsafe-deserialization


def label(text):
    return jinja2.Template("Plant: " + text).render()  # want: params/template-injection


def planner(name):
    return importlib.import_module(name).NAME  # want: params/module-injection
