from pydantic import BaseModel, Field


class Loan(BaseModel):
    title: str = Field(description="The book's title")
    days_late: int = Field(0, description="Days past the due date")


class Loans:
    def __init__(self, mcp):
        self.cents_per_day = 20
        mcp.tool(name="late_fee")(self.fee)

    def fee(self, loan: Loan, waive: bool = False) -> int:
        """Work out the fee for a late book, in cents."""
        return 0 if waive else loan.days_late * self.cents_per_day
