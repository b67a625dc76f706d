package pydantic_test

import (
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/sourcetest"
)

func tool(t *testing.T, annotation, argument string) *model.Tool {
	t.Helper()
	return sourcetest.Server(t, "server.py", `import os
from typing import Annotated, Literal
from mcp.server.fastmcp import FastMCP
from pydantic import AfterValidator, BaseModel, Field, field_validator

def plain(text):
    if not text.isalnum():
        raise ValueError("no")
    return text

class Bed(BaseModel):
    name: str
    note: str = ""

    @field_validator("name")
    @classmethod
    def check(cls, name):
        return plain(name)

@FastMCP("garden").tool()
def dig(p: `+annotation+`):
    os.system("dig " + `+argument+`)
`).Tools[0]
}

func TestJSONSchema(t *testing.T) {
	for source, want := range map[string]string{
		`list[int]`:         "{type:array items:{type:integer}}",
		`str | None`:        "{anyOf:[{type:string} {type:null}]}",
		`Literal["a", "b"]`: "{type:string enum:[a b]}",
		`Annotated[int, Field(description="Rows.", le=9)]`: "{type:integer description:Rows. maximum:9}",
		`Bed`: "{type:object properties:{name:{type:string} note:{type:string default:}} required:[name]}",
	} {
		if got := sourcetest.Spell(tool(t, source, "p").InputSchema.Get("properties", "p")); got != want {
			t.Errorf("%s is %s, want %s", source, got, want)
		}
	}
}

func TestValidatorsGuardTheHandler(t *testing.T) {
	for source, open := range map[[2]string]bool{
		{"str", "p"}: true,
		{"Annotated[str, AfterValidator(plain)]", "p"}: false,
		{"Bed", "p.name"}: false,
		{"Bed", "p.note"}: true,
	} {
		if got := sourcetest.Reaches(tool(t, source[0], source[1]).Handler, model.ClassShell); got != open {
			t.Errorf("%s: reaches the shell: %t", source, got)
		}
	}
}
