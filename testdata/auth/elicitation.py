from dataclasses import dataclass
from fastmcp import Context, FastMCP

mcp = FastMCP("garden")


@dataclass
class Login:
    user: str
    password: str


@dataclass
class Choice:
    key: str
    remember_password: bool


@mcp.tool
async def connect(ctx: Context):
    await ctx.elicit("Sign in", response_type=Login)  # want: auth/secret-elicitation
    await ctx.elicit("Please enter your API key", response_type=str)  # want: auth/secret-elicitation
    await ctx.elicit("Enter a name for the new API key", response_type=str)
    await ctx.elicit("Which one?", response_type=Choice)
