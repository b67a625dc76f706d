import os
import shlex
import subprocess

from mcp.server.fastmcp import FastMCP

from garden_plugins import next_job

mcp = FastMCP("garden")


class Jobs:
    def water(self, bed):
        os.system("sprinkle " + bed)  # want: coverage/unexplained-call

    def weed(self, bed):
        os.system("weed " + shlex.quote(bed))

    def mow(self, bed):
        subprocess.run(["mow", "--", bed])

    def rest(self):
        os.system("sync")


@mcp.tool()
def work() -> str:
    """Does the next job in the garden."""
    job = next_job()
    return str(getattr(job.worker, job.name))
