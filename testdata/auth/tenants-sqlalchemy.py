from fastmcp import FastMCP
from fastmcp.server.dependencies import get_access_token
from garden_models import Bed, engine
from sqlalchemy import select
from sqlalchemy.orm import Session

mcp = FastMCP("garden")


@mcp.tool
def list_beds(count: int):
    with Session(engine) as session:
        statement = select(Bed).where(Bed.tenant_id == get_access_token().claims["tenant"])
        return session.scalars(statement.limit(count)).all()  # want: auth/uncapped-query


@mcp.tool
def get_bed(bed: int):
    with Session(engine) as session:
        return session.get(Bed, bed)  # want: auth/missing-owner-filter


@mcp.tool
def find_bed(name: str):
    with Session(engine) as session:
        return session.query(Bed).filter(Bed.name == name).filter_by(tenant_id=get_access_token().claims["tenant"]).first()


@mcp.tool
def read_bed(name: str):
    with Session(engine) as session:
        return session.query(Bed).filter(Bed.name == name).first()  # want: auth/missing-owner-filter
