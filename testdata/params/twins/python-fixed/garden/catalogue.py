import sqlite3

import requests
from lxml import etree

from . import checks


class Catalogue:
    def __init__(self):
        self.db = sqlite3.connect("garden.db")
        self.session = requests.Session()

    def fetch(self, url):
        checks.require_public(url)
        return self.session.get(url, allow_redirects=False).text

    def count(self, table):
        if not checks.is_identifier(table):
            return "no such table"
        return self.db.execute(f"SELECT count(*) FROM {table}").fetchone()

    def find(self, name):
        return etree.parse("plants.xml").xpath("//plant[@name=$name]", name=name)
