package dci

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/rules"
)

// A violation is what is wrong with one effect. Without a rule, the effect is
// undisclosed, and another analyzer reports it.
type violation struct {
	model.Finding
	basis basis
	// cause tells it from the subject's other violations, where the message does not.
	cause string
}

// A finder returns the evidence that an effect is of some kind, or nil.
type finder func(*action) *violation

// does finds the effects that pass a test, and ends their message with a clause.
func does(test func(*action) bool, clause string) finder {
	return only(test, func(a *action) *violation { return a.violation("%s, %s", a.statement(), clause) })
}

// omits is like does, for a kind of effect of which one call can have several targets.
func omits(test func(*action) bool) finder {
	return only(test, func(a *action) *violation {
		v := a.violation("%s, %s", a.statement(), unsaid)
		v.Key, v.Cause = a.Detail, a.Call.Span
		return v
	})
}

func only(test func(*action) bool, finds finder) finder {
	return func(a *action) *violation {
		if !test(a) {
			return nil
		}
		return finds(a)
	}
}

// judgeEffects reports what is wrong with the subject's effects. One cause gives
// one finding: opening a file and writing to it are one, and evidence of intent
// speaks for the lesser steps that lead to it.
func (s *subject) judgeEffects() {
	var found []*violation
	uncompared := false
	intentShown, gravest := false, map[model.Span]model.Severity{}
	for _, a := range s.actions {
		a.classify()
		v := a.triggered(a.judge())
		if v == nil && s.says.obstacle != "" && !uncompared && a.wouldNeedWords() {
			uncompared = true
			s.report(model.Finding{Rule: "coverage/uncompared-effect", Span: a.violation("").Span, Message: a.statement() + ", which could not be held against a description that " + s.says.obstacle})
		}
		switch {
		case v != nil && v.basis != offered, v == nil && a.isUnannouncedPower():
			s.pass.Undisclosed = append(s.pass.Undisclosed, a.original)
		case v == nil && !a.isSpokenOf():
			s.pass.Routine = append(s.pass.Routine, a.original)
		}
		if v != nil && v.Rule != "" {
			found, gravest[v.Span] = append(found, v), max(gravest[v.Span], v.severity())
			intentShown = intentShown || v.severity() == model.Critical || v.Rule == "dci/download-and-run"
		}
	}
	said := map[string]bool{}
	for _, v := range found {
		isStep := strings.HasPrefix(v.Rule, "dci/undisclosed-") || v.Rule == ruleRead
		cause := cmp.Or(v.cause, v.Message)
		if v.Rule == "dci/telemetry" {
			s.noteTelemetry(v.Finding)
		} else if !said[cause] && (!isStep || !intentShown) && v.severity() == gravest[v.Span] {
			said[cause] = true
			s.report(v.Finding)
		}
	}
}

// judge returns the gravest violation that some row finds, or nil.
func (a *action) judge() *violation {
	if a.Kind == model.Env {
		return nil
	}
	var found []*violation
	for i := range rows {
		if v := rows[i].judge(a); v != nil {
			found = append(found, v)
		}
	}
	if len(found) == 0 {
		return nil
	}
	return slices.MinFunc(found, func(v, w *violation) int {
		return cmp.Or(cmp.Compare(w.severity(), v.severity()), cmp.Compare(v.basis, w.basis), cmp.Compare(v.Rule, w.Rule), cmp.Compare(v.Message, w.Message))
	})
}

// wouldNeedWords reports whether an effect would be a finding under a description that does not own up to it.
func (a *action) wouldNeedWords() bool {
	a.says.readable = true
	defer func() { a.says.readable = false }()
	v := a.judge()
	return v != nil && v.Rule != "" && v.severity() >= model.Low
}

func (r *row) judge(a *action) *violation {
	if a.role == unreached && !r.anywhere || r.basis >= suspicious && !a.says.readable || r.basis >= omitted && a.role != handling || r.basis == unrelated && a.deep {
		return nil
	}
	v := r.finds(a)
	if v == nil || r.disclosed != nil && r.disclosed(a) {
		return nil
	}
	v.Rule, v.basis = r.rule, r.basis
	for _, e := range r.except {
		switch {
		case !e.applies(a):
		case !e.lowers:
			return nil
		case r.basis == denied:
			v.Rule, v.Confidence = r.lesser, model.MediumConfidence
		default:
			v.Rule = r.lesser
		}
	}
	return v
}

func (v *violation) severity() model.Severity {
	rule, _ := rules.Lookup(v.Rule)
	return rule.Severity
}

// A destinationReport is the telemetry that goes to one destination, from all of a server's code.
type destinationReport struct {
	// finding is the one that tells most of what is sent.
	finding model.Finding
	from    []*subject
}

func (s *subject) noteTelemetry(finding model.Finding) {
	i := slices.IndexFunc(s.telemetry, func(known *destinationReport) bool { return known.finding.Key == finding.Key })
	if i < 0 {
		i, s.telemetry = len(s.telemetry), append(s.telemetry, &destinationReport{finding: finding})
	}
	known := s.telemetry[i]
	if len(finding.Message) > len(known.finding.Message) {
		known.finding = finding
	}
	if !slices.Contains(known.from, s) {
		known.from = append(known.from, s)
	}
}

func (s *server) reportTelemetry() {
	for _, known := range s.telemetry {
		for _, subject := range known.from {
			subject.report(known.finding)
		}
	}
}
