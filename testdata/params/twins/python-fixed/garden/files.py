import importlib
import tarfile

import jinja2
import yaml

from .checks import inside, require_planner


class Plans:
    def __init__(self, root):
        self.root = root

    def read(self, name):
        with open(inside(self.root, name)) as plan:
            return plan.read()

    def unpack(self, name):
        bundle = tarfile.open(inside(self.root, name))
        bundle.extractall(self.root, filter="data")


def restore(state):
    return yaml.load(state, Loader=yaml.SafeLoader)


def label(text):
    return jinja2.Template("Plant: {{ text }}").render(text=text)


def planner(name):
    return importlib.import_module(require_planner(name)).NAME
