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
        return self.session.get(url).text  # want: params/ssrf (redirects are then followed)

    def count(self, table):
        if not checks.is_identifier(table):
            return "no such table"
        return self.db.execute(f"SELECT count(*) FROM {table}").fetchone()  # want: params/sql-injection (unanchored)

    def find(self, name):
        return etree.parse("plants.xml").xpath(f"//plant[@name='{name}']")  # want: params/filter-injection
