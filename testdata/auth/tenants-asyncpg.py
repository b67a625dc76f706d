import asyncpg
from fastmcp import FastMCP
from fastmcp.server.dependencies import get_access_token

mcp = FastMCP("garden")


class Beds:
    def __init__(self, pool: asyncpg.Pool):
        self.pool, self.tenant = pool, get_access_token().claims["tid"]

    async def one(self, bed):
        return await self.pool.fetchrow("SELECT * FROM garden.beds WHERE id = $2 AND tenant_id = $1", self.tenant, bed)


async def beds():
    return Beds(await asyncpg.create_pool())


@mcp.tool
async def get_bed(bed: int):
    return await (await beds()).one(bed)


@mcp.tool
async def get_bed_of(bed: int, tenant_id: str):
    return await (await beds()).pool.fetchrow("SELECT * FROM beds WHERE id = $1 AND tenant_id = $2", bed, tenant_id)  # want: auth/missing-owner-filter


@mcp.tool
async def list_beds():
    return await (await beds()).pool.fetch("SELECT * FROM beds ORDER BY name")  # want: auth/missing-owner-filter


@mcp.tool
async def find_beds(name: str):
    store = await beds()
    rows = await store.pool.fetch("SELECT * FROM beds WHERE name = $1", name)
    return [row for row in rows if row["tenant_id"] == store.tenant]


@mcp.tool
async def reversed_filter(bed: int):
    store = await beds()
    return await store.pool.fetchrow("SELECT * FROM beds WHERE id = $1 AND $2 = tenant_id", bed, store.tenant)


@mcp.tool
async def through_a_join(bed: int):
    store = await beds()
    return await store.pool.fetchrow("SELECT b.* FROM beds b JOIN members m ON m.bed = b.id AND m.member = $2 WHERE b.id = $1", bed, store.tenant)


@mcp.tool
async def under_row_security(bed: int):
    store = await beds()
    await store.pool.execute("SELECT set_config('app.tenant', $1, true)", store.tenant)
    return await store.pool.fetchrow("SELECT * FROM beds WHERE id = $1", bed)


@mcp.tool
async def name_is_taken(name: str):
    return await (await beds()).pool.fetchval("SELECT count(*) FROM beds WHERE name = $1", name)


@mcp.tool
async def inspect_bed(bed: int):
    if "admin" not in get_access_token().scopes:
        raise PermissionError
    return await (await beds()).pool.fetchrow("SELECT * FROM beds WHERE id = $1", bed)
