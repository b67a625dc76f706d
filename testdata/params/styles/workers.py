import os
import queue
import threading

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")
measurements, countings = queue.Queue(), queue.Queue()


def measure():
    while True:
        os.system(f"du {measurements.get()['bed']}")  # want: params/command-injection (`bed`)


def count():
    while True:
        os.system(f"wc {countings.get()}")


threading.Thread(target=measure).start()
threading.Thread(target=count).start()


@mcp.tool()
def queued(bed: str):
    measurements.put({"bed": bed})


@mcp.tool()
def queued_after_a_check(bed: str):
    if bed.isalnum():
        countings.put(bed)
