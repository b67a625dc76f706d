package heuristics

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// longestDescription is in bytes: where some clients cut a description off.
const longestDescription = 2048

func (c checker) description() {
	text, definition := c.tool.Description, c.tool.Definition
	switch {
	case len(text.Value) > longestDescription:
		c.report("heuristics/oversized-description", c.tool.Name.Span,
			"the description has %d bytes, and some clients cut it at %d", len(text.Value), longestDescription)
	case strings.TrimSpace(text.Value) != "":
	case definition != nil && definition.Open, definition.Get("description").Is(model.Unknown):
	default:
		c.report("heuristics/empty-description", c.tool.Name.Span, "%q has no description", c.tool.Name.Value)
	}
}

// definition checks the fields whose type the protocol fixes.
func (c checker) definition() {
	definition := c.tool.Definition
	expect := func(parent *model.Value, kind model.ValueKind, keys ...string) {
		for _, key := range keys {
			if value := parent.Get(key); isWrong(value, kind) {
				c.report("heuristics/invalid-definition", value.Span, "%q is %s, and must be %s", key, kindName(value.Kind), kindName(kind))
			}
		}
	}
	expect(definition, model.String, "name", "title", "description")
	expect(definition, model.Object, "inputSchema", "outputSchema", "annotations", "_meta")
	expect(definition, model.Array, "icons")
	expect(definition.Get("annotations"), model.Bool, "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")
	if root := c.tool.InputSchema.Get("type"); schema.Determined(root) && root.Str() != "object" {
		c.report("heuristics/invalid-definition", root.Span, `the input schema's type must be "object"`)
	}
	c.repeatedKeys(definition, strings.ToLower)

	const longestName = 128
	switch name := c.tool.Name; {
	case name.HasHoles() || isWrong(definition.Get("name"), model.String):
	case name.Value == "":
		c.report("heuristics/invalid-definition", name.Span, "the tool has no name")
	case len(name.Value) > longestName || !madeOf(name.Value, "_.-"):
		c.report("heuristics/irregular-name", name.Span, "the name is not 1 to %d letters, digits, '_', '.' or '-'", longestName)
	}
}

// madeOf reports whether text has only ASCII letters, digits and the marks.
func madeOf(text, marks string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(marks, r)
	})
}

// repeatedKeys reports keys that clients may read differently. In source a
// repeat is only an override, and never reaches a client.
func (c checker) repeatedKeys(object *model.Value, fold func(string) string) {
	if c.pass.Server.Kind == model.KindSource || len(object.Fields()) < 2 {
		return
	}
	seen := map[string]bool{}
	for _, member := range object.Members {
		key := fold(member.Key.Value)
		if seen[key] {
			c.report("heuristics/repeated-key", member.Key.Span, "%q repeats an earlier key, and clients differ in which they obey", member.Key.Value)
		}
		seen[key] = true
	}
}

// missingSchemas reports tools of a saved list that have no input schema. A
// catalog that lists "arguments" in its place is in a format of its own.
func missingSchemas(pass *analysis.Pass, listing *model.Server) {
	if slices.ContainsFunc(listing.Tools, func(tool *model.Tool) bool { return tool.Definition.Get("arguments") != nil }) {
		return
	}
	for _, tool := range listing.Tools {
		if tool.InputSchema == nil && !isWrong(tool.Definition.Get("inputSchema"), model.Object) {
			checker{pass, tool}.report("heuristics/invalid-definition", tool.Name.Span, "%q has no input schema", tool.Name.Value)
		}
	}
}

func (c checker) icons() {
	for _, icon := range c.tool.Definition.Get("icons").Elements() {
		source := icon.Get("src")
		if icon.Kind != model.Unknown && !icon.Open && source == nil || isWrong(source, model.String) {
			c.report("heuristics/invalid-definition", icon.Span, `an icon needs a string "src"`)
		}
		if fault := iconFault(constant(source)); fault != "" {
			c.report("heuristics/unsafe-icon", source.Span, "the icon %s", phrase(fault))
		}
	}
}

// otherIcons judges the icons of a server itself, and of its prompts and resources.
func otherIcons(pass *analysis.Pass, server *model.Server) {
	judge := func(icons []*model.Value, finding model.Finding) {
		for _, icon := range icons {
			if fault := iconFault(constant(icon.Get("src"))); fault != "" {
				finding.Rule, finding.Span, finding.Message = "heuristics/unsafe-icon", icon.Get("src").Span, "the icon "+fault
				pass.Report(finding)
			}
		}
	}
	judge(server.Icons, model.Finding{})
	for _, item := range server.Prompts {
		judge(item.Definition.Get("icons").Elements(), model.Finding{Prompts: []string{item.Name.Value}})
	}
	for _, item := range server.Resources {
		judge(item.Definition.Get("icons").Elements(), model.Finding{Resources: []string{item.Name.Value}})
	}
}

func iconFault(source string) string {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(source), ":")
	switch {
	case source == "" || strings.EqualFold(scheme, "https"):
		return ""
	case !strings.EqualFold(scheme, "data"):
		return "is neither an https: nor a data: address"
	}
	media, content, _ := strings.Cut(rest, ",")
	if media = strings.ToLower(media); !strings.HasPrefix(media, "image/") {
		return "is not an image"
	}
	if strings.HasSuffix(media, ";base64") {
		decoded, _ := base64.StdEncoding.DecodeString(content) // what precedes a fault is still judged
		content = string(decoded)
	} else if decoded, err := url.PathUnescape(content); err == nil {
		content = decoded
	}
	content = strings.ToLower(content)
	for _, sign := range []string{"<script", "javascript:", "<foreignobject", "onload=", "onerror=", "onclick=", "onmouseover=", "onbegin="} {
		if strings.Contains(content, sign) {
			return "holds script"
		}
	}
	return ""
}

// headers checks x-mcp-header, which copies an argument into an HTTP header.
func (c checker) headers() {
	direct := map[*model.Value]bool{c.tool.InputSchema: true} // reached through "properties" alone
	taken := map[string]bool{}
	schema.Walk(c.tool.InputSchema, func(node schema.Node) {
		if node.IsProperty() && direct[node.Parent] {
			direct[node.Schema] = true
		}
		header := node.Schema.Get("x-mcp-header")
		if !schema.Determined(header) {
			return
		}
		name, fault := strings.ToLower(header.Str()), ""
		switch types := schema.Types(node.Schema); {
		case name == "" || !madeOf(name, "!#$%&'*+-.^_`|~"):
			fault = "is not an HTTP token"
		case taken[name]:
			fault = "repeats another parameter's header"
		case !node.IsProperty() || !direct[node.Schema]:
			fault = `is not reached through "properties" alone`
		case slices.Contains(types, "number") || slices.Contains(types, "object") || slices.Contains(types, "array"):
			fault = "is not on a string, an integer or a boolean"
		case secret.IsName(node.Name.Value) || secret.IsName(name):
			c.report("heuristics/secret-in-header", header.Span, "%q is copied into a header, which proxies log", node.Name.Value)
		}
		if taken[name] = true; fault != "" {
			c.report("heuristics/invalid-header", header.Span, "x-mcp-header %s", phrase(fault))
		}
	})
}
