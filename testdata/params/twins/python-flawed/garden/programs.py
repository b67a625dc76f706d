import subprocess

from .checks import literal, quote, require_revision


def run(words):
    return subprocess.check_output(words, text=True)  # want: params/argument-injection, params/code-injection


def disk_use(folder):
    return subprocess.getoutput("du -sh -- " + quote(folder))  # want: params/command-injection (escaping leaves)


def git(verb, ref):
    require_revision(ref)
    return run(["git", verb, ref])


def notify(note):
    return run(["node", "-e", f"show({literal(note['title'])})"])
