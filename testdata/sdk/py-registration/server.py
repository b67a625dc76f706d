from library import shelves
from library.app import mcp
from library.loans import Loans

Loans(mcp)
for function in (shelves.shelf_of, shelves.count_pages):
    mcp.add_tool(function, name="library_" + function.__name__)

if __name__ == "__main__":
    mcp.run()
