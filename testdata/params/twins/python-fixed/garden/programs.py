import subprocess

from .checks import literal, quote, require_revision


def run(words):
    return subprocess.check_output(words, text=True)


def disk_use(folder):
    return subprocess.getoutput("du -sh -- " + quote(folder))


def git(verb, ref):
    require_revision(ref)
    return run(["git", verb, ref])


def notify(note):
    return run(["node", "-e", f"show({literal(note['title'])})"])
