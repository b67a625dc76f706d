package render_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xeipuuv/gojsonschema"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/render"
	"github.com/mcpaudit/mcpaudit/internal/testkit/reporttest"
)

// bomSchema compiles the one that comes with the library. Those that it refers to are given too, so nothing is fetched.
func bomSchema(t *testing.T) *gojsonschema.Schema {
	t.Helper()
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/CycloneDX/cyclonedx-go").Output()
	if err != nil {
		t.Fatal(err)
	}
	read := func(name string) gojsonschema.JSONLoader {
		data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema", name))
		if err != nil {
			t.Fatal(err)
		}
		return gojsonschema.NewBytesLoader(data)
	}
	loader := gojsonschema.NewSchemaLoader()
	if err := loader.AddSchemas(read("spdx.schema.json"), read("jsf-0.82.schemax.json")); err != nil {
		t.Fatal(err)
	}
	schema, err := loader.Compile(read("bom-1.6.schema.json"))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestCycloneDXIsValid(t *testing.T) {
	example, err := mcpaudit.Audit(t.Context(), nil, mcpaudit.Options{Example: true})
	if err != nil {
		t.Fatal(err)
	}
	example.Servers[0].SHA256 = strings.Repeat("ab", 32)
	schema := bomSchema(t)
	for name, report := range map[string]mcpaudit.Report{
		"empty": {}, "example": example, "clean": reporttest.Clean(), "typical": reporttest.Typical(), "upgrade": reporttest.Upgrade(),
		"hostile": reporttest.Planted(strings.Repeat("\u202e\"/ ?#\xff", 300)),
	} {
		result, err := schema.Validate(gojsonschema.NewStringLoader(written(t, render.CycloneDX, report, render.Options{})))
		if err != nil {
			t.Fatal(err)
		}
		if !result.Valid() {
			t.Errorf("%s: %v", name, result.Errors())
		}
	}
}

func TestPackageURLs(t *testing.T) {
	for want, pkg := range map[string]mcpaudit.Package{
		"pkg:npm/%40garden/beds@1.0.0":                            {Ecosystem: "npm", Name: "@garden/beds", Version: "1.0.0"},
		"pkg:pypi/garden-beds":                                    {Ecosystem: "pypi", Name: "Garden_Beds"},
		"pkg:golang/example.com/garden/beds@v1.0.0":               {Ecosystem: "go", Name: "example.com/garden/beds", Version: "v1.0.0"},
		"pkg:docker/garden/beds@2?repository_url=oci.example.com": {Ecosystem: "oci", Name: "oci.example.com/garden/beds", Version: "2"},
	} {
		if got := written(t, render.CycloneDX, mcpaudit.Report{Servers: []mcpaudit.Server{{Package: &pkg}}}, render.Options{}); !strings.Contains(got, `"purl": "`+want+`"`) {
			t.Errorf("want %s in %s", want, got)
		}
	}
}
