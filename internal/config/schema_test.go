package config

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/xeipuuv/gojsonschema"
	"go.yaml.in/yaml/v3"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/rules"
)

func readDoc(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// plain returns a node as an editor sees it, to which a day is text.
func plain(node *yaml.Node) any {
	var value any
	switch node.Kind {
	case yaml.MappingNode:
		members := map[string]any{}
		for pair := range slices.Chunk(node.Content, 2) {
			members[pair[0].Value] = plain(pair[1])
		}
		return members
	case yaml.SequenceNode:
		items := []any{}
		for _, item := range node.Content {
			items = append(items, plain(item))
		}
		return items
	default:
		if node.ShortTag() == "!!timestamp" || node.Decode(&value) != nil {
			return node.Value
		}
	}
	return value
}

func TestTheSchemaAgreesWithTheLoader(t *testing.T) {
	text := readDoc(t, "mcpaudit.schema.json")
	schema, err := gojsonschema.NewSchema(gojsonschema.NewStringLoader(text))
	if err != nil {
		t.Fatal(err)
	}
	root, _ := document.Parse(&model.File{Path: "schema.json", Data: text})
	var keys []string
	for _, member := range root.Get("properties").Fields() {
		keys = append(keys, member.Key.Value)
	}
	if known := slices.Sorted(maps.Keys(new(Config).readers())); !slices.Equal(known, slices.Sorted(slices.Values(keys))) {
		t.Errorf("the schema has the keys %v, and the loader %v", keys, known)
	}
	if attributes := strings.Join(slices.Sorted(maps.Keys(taughtWords())), "|"); !strings.Contains(text, "("+attributes+")") {
		t.Errorf("the schema's attributes are not %s", attributes)
	}

	// Each key is tried with each value, so that most are wrong.
	values := []string{
		"", "true", "7", "high", "HIGH", "severe", "[]", "{}", "[a, 'b*']", "[[a]]", "[netwrk]", "{drift/added: low}", "{drift/added: none}", "{added: low}",
		"[{rule: drift/*, reason: r, server: s, tool: t, path: p, fingerprint: f, expires: 2030-01-31}]", "[{rule: drift/*}]", "[{reason: r}]",
		"[{rule: drift/*, reason: ' '}]", "[{rule: drift/*, reason: r, expires: soon}]", "[{rule: drift/*, reason: r, until: 2030-01-31}]",
		"{cobol: []}", "{python: }", "{python: [kit.get]}", "{python: [effect=none]}", "{python: [kit.get efect=none]}", "{python: [kit.get effect=none kit.put]}", "{python: [{a: b}]}",
	}
	for _, language := range rules.Folders("calls") {
		values = append(values, "{"+language+": [kit.get kit.put effect=network url=0]}")
	}
	for _, effect := range root.Get("properties", "allow_effects", "items", "enum").Elements() {
		values = append(values, "["+effect.Str()+"]")
	}
	for _, rule := range rules.All() {
		values[11] = strings.Replace(values[11], "{", "{"+rule.ID+": info, ", 1)
	}
	policies := []string{"strict: true", "version: 2", "version: '1'", "version: 1\nallow_host: []"}
	for _, key := range slices.DeleteFunc(keys, func(key string) bool { return key == "version" }) {
		for _, value := range values {
			policies = append(policies, "version: 1\n"+key+": "+value)
		}
	}
	for _, policy := range append(policies, documentedPolicies(t)...) {
		var node yaml.Node
		if err := yaml.Unmarshal([]byte(policy), &node); err != nil {
			t.Fatal(err)
		}
		result, err := schema.Validate(gojsonschema.NewGoLoader(plain(node.Content[0])))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Parse(&model.File{Path: "c.yml", Data: policy}); result.Valid() != (err == nil) {
			t.Errorf("%.200q: the loader says %v, and the schema %v", policy, err, result.Errors())
		}
	}
}

func documentedPolicies(t *testing.T) (policies []string) {
	t.Helper()
	manual := readDoc(t, "cli.md") + readDoc(t, "ci.md") + readDoc(t, "libraries.md") + readDoc(t, "rollout.md")
	for _, block := range regexp.MustCompile("(?s)```yaml\n((?:#[^\n]*\n)?version: .*?)```").FindAllStringSubmatch(manual, -1) {
		policies = append(policies, block[1])
	}
	return policies
}

func TestTheManualIsRight(t *testing.T) {
	policies := documentedPolicies(t)
	for _, policy := range policies {
		if _, err := Parse(&model.File{Path: "c.yml", Data: policy}); err != nil {
			t.Errorf("%v in\n%s", err, policy)
		}
	}
	if len(policies) < 4 {
		t.Errorf("only %d policies were found", len(policies))
	}
	page := readDoc(t, "libraries.md")
	for key, words := range taughtWords() {
		for _, word := range words {
			isShape := slices.Contains([]string{"POSITION", "HOST", "NAME"}, word)
			if !strings.Contains(page, "`"+key+"=") || !isShape && !strings.Contains(page, "`"+word+"`") {
				t.Errorf("libraries.md lacks %s=%s", key, word)
			}
		}
	}
}
