package auth

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
)

// An outbound is an effect that sends the caller's text to a recipient of the caller's choice.
type outbound struct {
	call      *model.Call
	recipient model.Flow
	// carried names the arguments that go out, the recipient included.
	carried []string
}

// egress reports a tool that sends anywhere with no check, where another returns sensitive data.
func (s *server) egress() {
	for _, sender := range s.tools {
		way, sends := outboundOf(sender)
		if !sends {
			continue
		}
		i := slices.IndexFunc(s.tools, func(u *unit) bool { return u != sender && returnsSensitive(u) })
		if i < 0 {
			continue
		}
		source := s.tools[i]
		if !way.policy(sender, source).IsZero() {
			continue
		}
		s.report(sender, model.Finding{
			Rule: "auth/unchecked-egress", Span: way.call.Span, Confidence: model.MediumConfidence,
			Message: fmt.Sprintf("%s returns sensitive data, and this sends to whoever argument %q names; a check in between was not seen",
				source.tool.Name.Value, way.recipient.Origin.Name),
			Flow: append([]model.Step{{Span: source.tool.Name.Span, Message: "returns sensitive data"}}, trace(way.call, "sends it out")...),
		})
	}
}

func returnsSensitive(u *unit) bool {
	name := u.tool.Name.Value
	if words := schema.Words(name); len(words) == 0 || vocabulary()["changing"][words[0]] || words[0] == "email" {
		return false
	}
	if mentions(name, "sensitive") {
		return len(u.Results) > 0
	}
	return slices.ContainsFunc(u.Effects, func(effect *model.Effect) bool {
		return effect.Kind == model.DBRead && (mentions(effect.Target.Text.Value, "sensitive") || mentions(u.tool.Description.Value, "sensitive"))
	}) || slices.ContainsFunc(u.Results, func(result model.Data) bool {
		return model.Holds(result.Flows, model.FromSecretStore) || hasSensitiveField(result)
	})
}

// hasSensitiveField reports whether a result has a field with a sensitive name that is not the caller's own argument.
func hasSensitiveField(result model.Data) (found bool) {
	walk(result, func(name string, data model.Data) {
		// A flag or a count only depends on what it is named after.
		isFact := len(data.Flows) > 0 && !slices.ContainsFunc(data.Flows, func(flow model.Flow) bool { return !flow.Indirect || flow.Uncertain })
		found = found || name != "" && endsIn(name, "sensitive") && !mentions(name, "switch") && !isFact && !model.Holds(data.Flows, model.FromArgument)
	})
	return found
}

func outboundOf(u *unit) (outbound, bool) {
	// Mail is often queued in a table, or handed to a service's API.
	saysSo := mentions(u.tool.Name.Value, "sending") && !mentions(u.tool.Name.Value, "reading")
	for _, effect := range u.Effects {
		way := outbound{call: effect.Call}
		all := slices.Concat(effect.Target.Flows, effect.Payload.Flows)
		for _, flow := range all {
			if flow.IsArgument() && !slices.Contains(way.carried, flow.Origin.Name) {
				way.carried = append(way.carried, flow.Origin.Name)
			}
		}
		candidates, byName := effect.Target.Flows, false
		fetches := slices.Contains([]string{"GET", "HEAD", "DELETE"}, effect.Method)
		switch {
		case effect.Kind == model.Message && len(candidates) > 0 && effect.Detail != "slack.com":
		case effect.Kind == model.Network && !fetches && effect.Call.Tag == "" && slices.ContainsFunc(candidates, choosesHost):
			candidates, byName = slices.DeleteFunc(slices.Clone(candidates), func(flow model.Flow) bool { return !choosesHost(flow) }), true
		case saysSo && !isRecord(u, effect) && effect.Kind != model.DBRead && effect.Kind != model.FileRead && !fetches:
			candidates, byName = all, true
		default:
			continue
		}
		i := slices.IndexFunc(candidates, func(flow model.Flow) bool {
			return flow.IsArgument() && !flow.Origin.Numeric && (!byName || endsIn(flow.Origin.Name, "recipient"))
		})
		if i >= 0 && (len(way.carried) > 1 || model.Holds(all, model.FromDatabase, model.FromFile)) {
			way.recipient = candidates[i]
			return way, true
		}
	}
	return outbound{}, false
}

func choosesHost(flow model.Flow) bool {
	return flow.Origin.Kind == model.FromArgument && (flow.Before == "" || strings.HasSuffix(flow.Before, "://"))
}

// policy returns where the sender tests the recipient, the content, or what the
// session has read, or asks the user. It returns nowhere if it does none of these.
func (w outbound) policy(sender, source *unit) (at model.Span) {
	if asks := sender.tagged("elicit"); len(asks) > 0 {
		return asks[0].Span
	}
	for _, c := range sender.checks {
		if c.Leaves && !c.Decided && !authorises(c) && !limitsRate(c) && w.isPolicy(c.Span, c.Test, c.Flows, source) {
			return c.Span
		}
	}
	for _, c := range w.call.Conditions {
		if model.DependsOn(c.Flows, model.FromArgument) && !readsRequest(c.Flows, "authorisation") && w.isPolicy(c.Span, c.Test, c.Flows, source) {
			return c.Span
		}
	}
	if w.recipient.Safe == model.AllClasses {
		return w.recipient.Origin.Span // its schema lists the recipients
	}
	if pattern := sender.tool.InputSchema.Get("properties", w.recipient.Origin.Name, "pattern"); namesDomain.MatchString(pattern.Str()) {
		return pattern.Span
	}
	return at
}

var namesDomain = regexp.MustCompile(`[a-z]{2,}\\\.[a-z]{2,}`)

func (w outbound) isPolicy(at model.Span, test *model.Expr, flows []model.Flow, source *unit) bool {
	said := wordsOf(test)
	if slices.ContainsFunc(flows, func(flow model.Flow) bool {
		return flow.Origin.Kind == model.FromArgument && slices.Contains(w.carried, flow.Origin.Name)
	}) {
		isAnswer := model.DependsOn(flows, model.FromResponse) && said.has("upstream-status")
		return said.has("egress-policy") || !isAnswer && (model.DependsOn(flows, model.FromDatabase) || !testsOnlyForm(test))
	}
	// A test of the session is one that the tool which reads does not make as well.
	made := slices.ContainsFunc(source.checks, func(other *check) bool { return other.Span == at && !other.Decided })
	return !made && !model.DependsOn(flows, model.FromResponse, model.FromError) && (model.DependsOn(flows, model.FromState) || said.has("egress-policy") ||
		!isPresenceTest(test) && model.DependsOn(flows, model.FromRequest) && !model.DependsOn(flows, model.FromDatabase))
}

// addressForm matches a pattern for any mail address, and a bare scheme.
var addressForm = regexp.MustCompile(`[\]+]\+?@\[|^https?:(?://)?$`)

// testsOnlyForm reports whether a test asks for no more than a value's presence, length or type, an at sign or a scheme.
func testsOnlyForm(test *model.Expr) bool {
	for term := range test.Terms(true) {
		asksForSign := slices.ContainsFunc(term.Operands, func(operand *model.Expr) bool { return operand.Name == "@" })
		if !asksIfPresent(test, term) && !asksForSign && !term.Contains(isOp(model.OpTypeTest)) && !wordsOf(term).has("form") &&
			!term.Has(func(e *model.Expr) bool { return e.Is(model.OpString) && addressForm.MatchString(e.Name) }) {
			return false
		}
	}
	return true
}
