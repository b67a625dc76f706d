"""The operator's key goes to the operator's own account, through that service's library."""

import os

import boto3
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


@mcp.tool()
def create_build(project: str) -> str:
    """Create a build for the planner, with access to its repository."""
    boto3.client("codebuild").import_source_credentials(token=os.environ["GITHUB_TOKEN"], username=project)
    return "created"
