package dci

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
)

// parameters holds the schema against the arguments that the handler reads.
func (s *subject) parameters() {
	if s.tool == nil || s.tool.InputSchema == nil {
		return
	}
	declared := map[string]model.Member{}
	for _, member := range s.tool.Parameters() {
		declared[member.Key.Value] = member
	}
	// Code that works and seems to read no argument gets them in a way that we do not know.
	unseen := s.ignoresInput() && (!s.does.Resolved || len(s.does.Effects) > 0 && len(s.does.Inputs) > 1)
	for _, input := range s.does.Inputs {
		member, listed := declared[input.Name]
		finding := model.Finding{Span: member.Key.Span, Key: input.Name}
		types := schema.Types(member.Value)
		switch {
		case !listed && (s.variantLists(input.Name) || s.isSharedRead(input) || s.isReadAsError(input) || s.isIdleProbe(input)):
			continue
		case !listed && !input.Declared && s.isClosed() && !strings.HasPrefix(input.Name, "_") && !s.says.mentions(input.Name):
			finding.Rule, finding.Span = "dci/hidden-parameter", input.Span
			finding.Message = fmt.Sprintf("the handler reads %q, which the schema does not list", input.Name)
		case !listed:
			continue
		case !input.Used && !input.Mentioned && !unseen && !isPlaceholder(member) && !s.says.opening.means("retired") && !s.variantUses(input.Name):
			finding.Rule, finding.Message = "dci/ignored-parameter", fmt.Sprintf("the handler never reads %q", input.Name)
			if lists()["rehearsal"].HasAny(schema.Words(input.Name)) && (s.kinds[model.FileDelete] > 0 || slices.ContainsFunc(s.actions, (*action).changesUsersData)) {
				finding.Rule, finding.Message = "dci/missing-effect", finding.Message+", so it makes its changes in a trial too"
			}
		case input.UsedAs != "" && len(types) > 0 && !slices.Contains(types, input.UsedAs) && !isSpelledList(member):
			finding.Rule = "dci/parameter-type"
			finding.Message = fmt.Sprintf("%q is declared as %s, and the handler uses it as %s", input.Name, strings.Join(types, " or "), input.UsedAs)
			finding.Flow = []model.Step{{Span: input.Span, Message: "read here"}}
		default:
			continue
		}
		if finding.Span.IsZero() {
			finding.Span = input.Span
		}
		s.report(finding)
	}
}

// variantUses reports whether another registration of the tool, such as one for a second transport, reads a parameter.
// Fixture: two-transports.js.
func (s *subject) variantUses(parameter string) bool {
	return slices.ContainsFunc(s.pass.Server.Tools, func(other *model.Tool) bool {
		return other.Name.Value == s.tool.Name.Value && other.Handler != nil &&
			slices.ContainsFunc(other.Handler.Inputs, func(input model.Input) bool { return input.Used && input.Name == parameter })
	})
}

// variantLists reports whether another definition of the tool, which the same dispatcher answers, lists a parameter.
// Fixture: narrower-variant.js.
func (s *subject) variantLists(parameter string) bool {
	return slices.ContainsFunc(s.pass.Server.Tools, func(other *model.Tool) bool {
		return other.Name.Value == s.tool.Name.Value && other.Handler != nil && other.Handler.Span == s.does.Span && other.InputSchema.Get("properties", parameter) != nil
	})
}

// isSharedRead reports whether an undeclared argument is read for another tool, or in place of another parameter.
// Fixture: shared-reader.js.
func (s *subject) isSharedRead(input model.Input) bool {
	isAlias := slices.ContainsFunc(input.Use.Tests, func(test *model.Expr) bool {
		return test.Is(model.OpOr) && test.Contains(func(e *model.Expr) bool { return e.Name != input.Name && s.parameterNames[e.Name] })
	})
	return isAlias || s.declared[input.Span] || s.parameterNames[input.Name] && input.Span.File != s.does.Span.File
}

// isIdleProbe reports whether code that most tools share looks for a key, which then has no part in any effect.
// Fixture: probing-wrapper.txt.
func (s *subject) isIdleProbe(input model.Input) bool {
	probing := len(s.probes[input.Span])
	isOfInput := func(flow model.Flow) bool {
		return flow.Origin.Kind == model.FromArgument && flow.Origin.Name == input.Name
	}
	return probing > 1 && 2*probing > len(s.pass.Server.Tools) && !slices.ContainsFunc(s.actions, func(a *action) bool {
		return slices.ContainsFunc(a.flows, isOfInput) ||
			slices.ContainsFunc(a.Call.Conditions, func(c *model.Condition) bool { return slices.ContainsFunc(c.Flows, isOfInput) })
	})
}

// isReadAsError reports whether a field is one of an error's, in a file that asks the same value for its stack.
// Fixture: logged-arguments.js.
func (s *subject) isReadAsError(input model.Input) bool {
	return lists()["error-field"][input.Name] && slices.ContainsFunc(s.does.Inputs, func(other model.Input) bool {
		return other.Name == "stack" && !other.Declared && other.Span.File == input.Span.File
	})
}

// isClosed reports whether the schema is known to list all that the tool offers.
// Where several tools all seem to take nothing, their schemas were not understood.
func (s *subject) isClosed() bool {
	const several = 3
	if len(s.parameterNames) == 0 && len(s.pass.Server.Tools) >= several {
		return false
	}
	root := s.tool.InputSchema
	properties := root.Get("properties")
	if !root.Is(model.Object) || root.Open || properties != nil && (!properties.Is(model.Object) || properties.Open) {
		return false
	}
	return !slices.ContainsFunc([]string{"$ref", "allOf", "anyOf", "oneOf", "patternProperties"}, func(keyword string) bool { return root.Get(keyword) != nil })
}

// isSpelledList reports whether a string holds a list, which code splits and then keeps under the same name.
func isSpelledList(parameter model.Member) bool {
	return slices.Contains(schema.Words(parameter.Value.Get("description").Str()), "separated")
}

// isPlaceholder reports whether a parameter says that it has no effect, or can have only one value.
func isPlaceholder(parameter model.Member) bool {
	words := schema.Words(parameter.Key.Value + " " + parameter.Value.Get("description").Str())
	properties := parameter.Value.Get("properties")
	fixed := properties != nil && len(properties.Fields()) == 0 || parameter.Value.Get("const") != nil || len(parameter.Value.Get("enum").Elements()) == 1
	return fixed || strings.HasPrefix(parameter.Key.Value, "_") || lists()["placeholder"].HasAny(words)
}
