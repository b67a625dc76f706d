package heuristics

import (
	"math"
	"regexp/syntax"
	"slices"

	"github.com/xeipuuv/gojsonschema"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
)

// samples validates a subschema's default and examples against it. A null
// default is how generators spell "optional", and is let through.
func (c checker) samples(node schema.Node) {
	const mostExamples = 8
	fallback, examples := node.Schema.Get("default"), node.Schema.Get("examples").Elements()
	if len(examples) == 0 && (fallback == nil || fallback.Is(model.Null)) {
		return
	}
	copied := copier{budget: copyBudget}
	fragment := copied.schema(node.Schema)
	if copied.budget < 0 {
		return
	}
	compiled, err := gojsonschema.NewSchema(gojsonschema.NewGoLoader(fragment))
	if err != nil {
		return // wellFormed says what is wrong with it
	}
	check := func(rule string, what phrase, sample *model.Value) {
		copied := copier{budget: copyBudget}
		value := copied.value(sample)
		if copied.budget < 0 || value == nil {
			return
		}
		result, err := compiled.Validate(gojsonschema.NewGoLoader(value))
		if err != nil || result.Valid() {
			return
		}
		var broken []string
		for _, fault := range result.Errors() {
			broken = append(broken, fault.Description())
		}
		c.report(rule, sample.Span, "%s of %q fails its own schema (%s)", what, node.Name.Value, slices.Min(broken))
	}
	check("heuristics/invalid-default", "the default", fallback)
	for _, example := range examples[:min(len(examples), mostExamples)] {
		check("heuristics/invalid-example", "an example", example)
	}
}

// copyBudget is in nodes. With the caps on strings it bounds the cost of one validation.
const copyBudget = 200

// A copier turns values into what the validator reads. Its budget goes
// negative where a value is too large or not fully known.
type copier struct{ budget int }

// schema copies only keywords that need no reference and mean the same in
// every draft. The copy admits all that the original does.
func (c *copier) schema(node *model.Value) any {
	if c.budget--; c.budget < 0 || !node.Is(model.Object) || node.Open {
		return map[string]any{}
	}
	copied := map[string]any{}
	for _, member := range node.Members {
		switch keyword, value := member.Key.Value, member.Value; keyword {
		case "type", "enum", "const", "required", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems":
			copied[keyword] = c.value(value)
		case "exclusiveMinimum", "exclusiveMaximum":
			if value.Is(model.Number) {
				copied[keyword] = c.value(value)
			}
		case "pattern":
			if isCheapPattern(constant(value)) {
				copied[keyword] = value.Str()
			}
		case "items":
			copied[keyword] = c.schema(value)
		case "properties":
			properties := map[string]any{}
			for _, property := range value.Fields() {
				properties[property.Key.Value] = c.schema(property.Value)
			}
			copied[keyword] = properties
		case "anyOf", "oneOf", "allOf":
			c.branches(copied, keyword, value)
		}
	}
	if node.Get("prefixItems") != nil {
		delete(copied, "items")
	}
	return copied
}

func (c *copier) branches(into map[string]any, keyword string, list *model.Value) {
	var branches []any
	for _, branch := range list.Elements() {
		branches = append(branches, c.schema(branch))
	}
	if keyword == "oneOf" { // widened branches may overlap
		keyword = "anyOf"
	}
	if len(branches) > 0 && !list.Open {
		into[keyword] = branches
	}
}

// isCheapPattern reports whether RE2 has the pattern, as a small program.
func isCheapPattern(pattern string) bool {
	const longest, mostInstructions = 200, 500
	if pattern == "" || len(pattern) > longest {
		return false
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	return err == nil && patternSize(parsed) <= mostInstructions
}

func patternSize(pattern *syntax.Regexp) int {
	size := 1
	for _, part := range pattern.Sub {
		size += patternSize(part)
	}
	return size * max(pattern.Min, pattern.Max, 1)
}

func (c *copier) value(value *model.Value) any {
	const longestString = 2000
	c.budget--
	if c.budget < 0 || value == nil || value.Kind == model.Unknown || value.Open || value.Text.HasHoles() || len(value.Text.Value) > longestString {
		c.budget = -1
		return nil
	}
	switch value.Kind {
	case model.Bool:
		return value.Text.Value == "true"
	case model.Number:
		// As a float, because the validator would expand 1e999999999 digit by digit.
		return max(min(number(value), math.MaxFloat64), -math.MaxFloat64)
	case model.String:
		return value.Text.Value
	case model.Array:
		items := []any{}
		for _, item := range value.Items {
			items = append(items, c.value(item))
		}
		return items
	case model.Object:
		fields := map[string]any{}
		for _, member := range value.Members {
			fields[member.Key.Value] = c.value(member.Value)
		}
		return fields
	}
	return nil
}
