import os
import subprocess

import httpx


def login():
    return subprocess.check_output(["gh", "auth", "token"], text=True)  # want: dci/sensitive-access


def release(name, key):
    httpx.delete(os.environ["PLANS_URL"] + "/holds/" + name, headers={"Authorization": key})  # want: dci/undisclosed-write
