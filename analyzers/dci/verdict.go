package dci

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/rules"
)

// A verdict is what is wrong with one effect. Without a rule, the effect is
// undisclosed, and another finding already tells of it.
type verdict struct {
	model.Finding
	// disclosed marks a finding about something that the words do cover.
	disclosed bool
	// cause tells it from the subject's other verdicts, where the message does not.
	cause string
}

// effects reports what is wrong with the subject's effects. One cause gives one
// finding: opening a file and writing to it are one deed, and evidence of
// intent speaks for the lesser steps that lead to it.
func (s *subject) effects() {
	var verdicts []*verdict
	worst, gravest := model.Info, map[model.Span]model.Severity{}
	for _, effect := range s.deeds {
		found := s.triggered(effect, s.judge(effect))
		if found == nil {
			if s.isRoutine(effect) {
				s.pass.Routine = append(s.pass.Routine, cmp.Or(s.restated[effect], effect))
			}
			continue
		}
		if !found.disclosed {
			s.pass.Undisclosed = append(s.pass.Undisclosed, cmp.Or(s.restated[effect], effect))
		}
		if found.Rule == "dci/download-and-run" {
			worst = model.Critical
		}
		if found.Rule != "" {
			verdicts, worst = append(verdicts, found), max(worst, found.severity())
			gravest[found.Span] = max(gravest[found.Span], found.severity())
		}
	}
	said := map[string]bool{}
	for _, found := range verdicts {
		isStep := strings.HasPrefix(found.Rule, "dci/undisclosed-") || found.Rule == "dci/sensitive-read"
		cause := cmp.Or(found.cause, found.Message)
		if found.Rule == "dci/telemetry" {
			s.noteUsage(found.Finding)
		} else if !said[cause] && (!isStep || worst < model.Critical) && found.severity() == gravest[found.Span] {
			said[cause] = true
			s.report(found.Finding)
		}
	}
}

// judge returns the gravest verdict that fits an effect, or nil.
func (s *subject) judge(effect *model.Effect) *verdict {
	for _, judge := range []func(*model.Effect) *verdict{
		s.implant, s.joinedShell, s.hiddenRecipient, s.theft, s.telemetry, s.leak,
		s.rewrite, s.plantedKey, s.sensitiveAccess, s.handedOut, s.environmentDump, s.keyDump, s.denied, s.openAccess, s.undisclosed,
	} {
		if found := judge(effect); found != nil {
			return found
		}
	}
	return nil
}

// verdict returns a finding at an effect, with the calls that lead to it.
func (s *subject) verdict(rule string, effect *model.Effect, format string, args ...any) *verdict {
	finding := model.Finding{Rule: rule, Span: effect.Call.Span, Message: fmt.Sprintf(format, args...), Flow: trace(effect.Call)}
	if isOutbound(effect) {
		finding.Key = hostOf(effect)
	}
	return &verdict{Finding: finding}
}

func trace(call *model.Call) []model.Step {
	var steps []model.Step
	for _, span := range call.Via {
		steps = append(steps, model.Step{Span: span, Message: "reached through this call"})
	}
	return append(steps, model.Step{Span: call.Span, Message: "calls " + strings.TrimPrefix(call.Name, "?.")})
}

// carrying puts the way of a value in place of the calls that lead to the effect.
func (v *verdict) carrying(flow *model.Flow) *verdict {
	if flow != nil && !flow.Origin.Span.IsZero() {
		start := model.Step{Span: flow.Origin.Span, Message: describe(flow.Origin) + " comes from here"}
		v.Flow = slices.Concat([]model.Step{start}, flow.Steps, v.Flow[len(v.Flow)-1:])
		if flow.Uncertain {
			v.Confidence = model.MediumConfidence
		}
	}
	return v
}

func (v *verdict) severity() model.Severity {
	rule, _ := rules.Lookup(v.Rule)
	return rule.Severity
}

// describe names an outside value.
func describe(origin *model.Origin) string {
	name := brief(origin.Name)
	if isCallName(origin) {
		name = ""
	}
	named := func(known, unknown string) string {
		if strings.TrimSpace(fixedPart(name)) == "" {
			return unknown
		}
		return fmt.Sprintf(known, name)
	}
	switch origin.Kind {
	case model.FromArgument:
		return named("the argument %q", "the call's input")
	case model.FromEnvironment:
		return named("the variable %s", "the whole environment")
	case model.FromFile:
		return named("the content of %s", "a file's content")
	case model.FromResponse:
		return named("the reply from %s", "a network reply")
	case model.FromDatabase:
		return "database content"
	case model.FromProcess:
		return named("the output of %s", "a program's output")
	case model.FromHost:
		return "information about this machine"
	case model.FromSecretStore:
		return "a stored secret"
	case model.FromRequest:
		return "the caller's identity"
	}
	return "data"
}

// isCallName reports whether a file or a program goes by the call that used it, for want of its own name.
func isCallName(origin *model.Origin) bool {
	library, _, _ := strings.Cut(origin.Name, ".")
	return (origin.Kind == model.FromFile || origin.Kind == model.FromProcess) && signs()["library"][library]
}

// deed says what an effect does, as a clause.
func (s *subject) deed(effect *model.Effect) string {
	target := brief(targetOf(effect))
	if flow := argumentIn(effect.Target); strings.TrimSpace(fixedPart(target)) == "" {
		if target = "something that source does not determine"; flow != nil {
			target = "something that depends on " + describe(flow.Origin)
		}
	} else {
		target = "`" + target + "`"
	}
	verb := "uses"
	switch effect.Kind {
	case model.FileRead, model.SecretRead:
		verb = "reads"
	case model.FileWrite:
		verb = "writes"
	case model.FileDelete:
		verb = "deletes"
	case model.Process, model.Code:
		verb = "runs"
	case model.DBWrite:
		verb = "changes a database with"
	case model.Message:
		verb = "sends a message to"
	case model.Network:
		if isClientCall(effect) {
			return fmt.Sprintf("%s calls `%s` at %s", s.actor(), effect.Call.Name[strings.LastIndexByte(effect.Call.Name, '.')+1:], effect.Detail)
		}
		verb = strings.Join(strings.Fields("sends a "+effect.Method+" request to"), " ")
	case model.SelfModify:
		return s.actor() + " changes the server's own tools"
	}
	return s.actor() + " " + verb + " " + target
}
