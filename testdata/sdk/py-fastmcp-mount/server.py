from fastmcp import FastMCP

from measures import lengths, weights

main = FastMCP("measures")
main.mount(lengths, namespace="length")
main.mount(weights, "weight")


@main.tool
def systems() -> list[str]:
    """List the systems of measurement."""
    return ["metric", "imperial"]


if __name__ == "__main__":
    main.run(show_banner=False)
