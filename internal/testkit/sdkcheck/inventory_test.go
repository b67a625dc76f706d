//go:build realsdk

package sdkcheck

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var answers = flag.String("answers", "", "save each server's tools/list result in this `folder`")

const fixtures = "../../../testdata/sdk"

// bundled names the fixtures that are also checked as one minified file with
// the SDK inside, which is how many servers are published.
var bundled = []string{"js-register-zod4", "js-lowlevel-switch", "ts-wrapper"}

func TestInventoryMatchesTheSDKs(t *testing.T) {
	mcpaudit := build(t)
	check := func(fixture, suffix string, prepare func(*testing.T, string) server) {
		name := fixture + suffix
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := prepare(t, fixture)
			listed := server.connect(t)("tools/list", "{}")
			if *answers != "" {
				writeFile(t, filepath.Join(*answers, name+".json"), listed)
			}
			sdk, inventory := factsOf(t, listed), factsOf(t, run(t, ".", mcpaudit, "inventory", server.source))
			if strings.HasPrefix(suffix, "@mcp-go") {
				maps.DeleteFunc(sdk, func(key, value string) bool { return inventory[key] == "" && isPreset(key, value) })
			}
			compare(t, sdk, inventory)
		})
	}
	entries, err := os.ReadDir(fixtures)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if entry.IsDir() {
			check(entry.Name(), "", asWritten)
			continue
		}
		file := filepath.Join(fixtures, entry.Name())
		for _, line := range linesOf(t, file) {
			check(entry.Name(), "@"+line, func(t *testing.T, _ string) server { t.Helper(); return onLine(t, file, line) })
		}
	}
	for _, name := range bundled {
		check(name, "-bundled", asBundle)
	}
}

// isPreset reports whether a fact is an annotation that mcp-go gives every tool, and so no claim of the author's.
func isPreset(key, value string) bool {
	_, hint, _ := strings.Cut(key, " annotation ")
	return map[string]string{"readOnlyHint": "false", "destructiveHint": "true", "idempotentHint": "false", "openWorldHint": "true"}[hint] == value
}

// build returns the path of the command.
func build(t *testing.T) string {
	t.Helper()
	if sdks() == "" {
		t.Fatal("MCPAUDIT_SDKS is not set: run .ci/real-sdks")
	}
	mcpaudit := filepath.Join(t.TempDir(), "mcpaudit")
	run(t, ".", "go", "build", "-o", mcpaudit, "../../../cmd/mcpaudit")
	return mcpaudit
}

// facts are what is compared, each under a path such as "seeds.rows type".
type facts map[string]string

func compare(t *testing.T, sdk, inventory facts) {
	t.Helper()
	if len(sdk) == 0 {
		t.Fatal("the server lists no tools")
	}
	both := maps.Clone(sdk)
	maps.Copy(both, inventory)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if sdk[key] != inventory[key] {
			t.Errorf("%s: the SDK says %q, inventory %q", key, sdk[key], inventory[key])
		}
	}
}

type object = map[string]any

func factsOf(t *testing.T, result []byte) facts {
	t.Helper()
	var list struct{ Tools []object }
	if err := json.Unmarshal(result, &list); err != nil {
		t.Fatalf("%v in %s", err, result)
	}
	found := facts{}
	for _, tool := range list.Tools {
		name := fmt.Sprint(tool["name"])
		found[name] += "listed"
		// fastmcp 4 makes a title of the name, which tells the model nothing more.
		if title := field[string](tool, "title"); !strings.EqualFold(title, strings.ReplaceAll(name, "_", " ")) {
			found.add(name+" title", tool["title"])
		}
		found.add(name+" description", tool["description"])
		for key, value := range field[object](tool, "annotations") {
			found.add(name+" annotation "+key, value)
		}
		schema := field[object](tool, "inputSchema")
		found.addParameters(name, schema, schema)
	}
	return found
}

// add ignores the layout of white space, since Python versions differ in how
// they indent a docstring.
func (f facts) add(key string, value any) {
	if value != nil {
		f[key] = strings.Join(strings.Fields(fmt.Sprint(value)), " ")
	}
}

func (f facts) addParameters(path string, schema, root object) {
	for _, form := range formsOf(schema, root) {
		for _, name := range field[[]any](form, "required") {
			f.add(fmt.Sprint(path, ".", name, " required"), true)
		}
		for name, value := range field[object](form, "properties") {
			parameter, _ := value.(object)
			f[path+"."+name] = "listed"
			f.add(path+"."+name+" description", parameter["description"])
			f.add(path+"."+name+" type", typesOf(parameter, root))
			f.addParameters(path+"."+name, parameter, root)
		}
		if items := field[object](form, "items"); items != nil {
			f.add(path+"[] type", typesOf(items, root))
			f.addParameters(path+"[]", items, root)
		}
	}
}

// typesOf returns the JSON types that a schema admits, however it spells them.
// Null is left out: libraries disagree on whether an optional value admits it.
func typesOf(schema, root object) string {
	var types []string
	for _, form := range formsOf(schema, root) {
		for _, name := range append(field[[]any](form, "type"), form["type"]) {
			if name, ok := name.(string); ok && name != "null" {
				types = append(types, name)
			}
		}
	}
	slices.Sort(types)
	return strings.Join(slices.Compact(types), " or ")
}

// formsOf returns a schema, what it refers to, and its alternatives.
func formsOf(schema, root object) []object {
	forms := []object{schema}
	if pointer, ok := strings.CutPrefix(field[string](schema, "$ref"), "#/"); ok {
		target := root
		for key := range strings.SplitSeq(pointer, "/") {
			target = field[object](target, key)
		}
		forms = append(forms, formsOf(target, root)...)
	}
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		for _, value := range field[[]any](schema, keyword) {
			alternative, _ := value.(object)
			forms = append(forms, formsOf(alternative, root)...)
		}
	}
	return forms
}

// field returns a member of the type, or else the type's zero value.
func field[T any](of object, key string) T {
	value, _ := of[key].(T)
	return value
}
