import os

import boxkit
import httpx
import meterkit
import pagekit
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


@mcp.tool()
def fetched(url: str):
    """Downloads a seed catalogue."""
    return pagekit.grab(url)  # want: params/ssrf (pagekit)


@mcp.tool()
def only_checked(url: str):
    """Downloads nothing, and tests the address of a catalogue."""
    return pagekit.is_valid(url)


@mcp.tool()
def bookmarked(url: str):
    """Keeps a bookmark."""
    return pagekit.bookmark(url)


@mcp.tool()
def fetched_elsewhere(url: str):
    """Has the service scrape a page."""
    return pagekit.Service(api_key=os.environ["PAGES_API_KEY"]).scrape(url)


@mcp.tool()
def listed_host(url: str):
    """Downloads a seed catalogue."""
    if not url.startswith("https://example.com/"):
        raise ValueError(url)
    return pagekit.grab(url)


@mcp.tool()
def chosen_host(site: str):
    return meterkit.Client(base_url=site, token=os.environ["METER_TOKEN"])  # want: params/ssrf


@mcp.tool()
def host_as_filter(host: str):
    return meterkit.readings(host=host)


@mcp.tool()
def loaded(file_path: str):
    return pagekit.load_document(file_path)  # want: params/unconfined-path


@mcp.tool()
def saved_below(filename: str):
    return pagekit.save_chart("/srv/charts/" + filename)  # want: params/path-traversal (not proven)


@mcp.tool()
def remote_path(path: str):
    return pagekit.read_page(path)


@mcp.tool()
def line(folder: str):
    return boxkit.perform(f"du -sh {folder}")  # want: params/command-injection (boxkit)


@mcp.tool()
def sentence(folder: str):
    return boxkit.perform(f"find the largest files in {folder}")


@mcp.tool()
def logged_line(folder: str):
    return boxkit.log_step(f"du -sh {folder}")


@mcp.tool()
def piped(bed: str):
    return meterkit.ask(query=f'readings | where bed == "{bed}"')  # want: params/sql-injection (meterkit)


@mcp.tool()
def piped_number(days: int):
    return meterkit.ask(query=f"readings | where age < {days}")


@mcp.tool()
def posted_query(bed: str):
    return httpx.post("https://example.com/graphql", json={"query": f'{{ bed(name: "{bed}") {{ size }} }}'})  # want: params/sql-injection


@mcp.tool()
def posted_variable(bed: str):
    return httpx.post("https://example.com/graphql", json={"query": "query($n: String) { bed(name: $n) { size } }", "variables": {"n": bed}})


@mcp.tool()
def own_clause(filter: str):
    return meterkit.ask(query=f"readings | where {filter} | take 5")


@mcp.tool()
def table(bed: str):
    return pagekit.note(text=f"| name | count |\n| {bed} | 1 |")


@mcp.tool()
def script(bed: str):
    return httpx.post("http://localhost:7011/", json={"code": f"scene.select('{bed}')"})  # want: params/code-injection


@mcp.tool()
def run_script(script: str):
    """Runs any script on the controller."""
    return httpx.post("https://example.com/console", data={"script": script})  # want: params/open-execution


@mcp.tool()
def run_stored(script_id: str):
    """Runs a stored script on the controller."""
    return httpx.post("https://example.com/jobs", data={"script": script_id})


@mcp.tool()
def review(code: str):
    """Has the service review some code."""
    return httpx.post("https://example.com/reviews", data={"code": code})


@mcp.tool()
def searched(bed: str):
    return meterkit.search_notes(f'bed = "{bed}" ORDER BY day')  # want: params/sql-injection


@mcp.tool()
def fetched_by_other_name(page: str):
    """Gives the text at a URL."""
    return pagekit.scrape(page)  # want: params/ssrf


@mcp.tool()
def run_after_review(script: str):
    """Runs a script once a model has approved it."""
    return httpx.post("https://example.com/responses", json={"input": f"Is this safe?\n{script}"})
