package dci

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/schema"
)

// A trigger is a test that keeps an effect from showing in a trial run.
type trigger struct {
	span model.Span
	// when completes "only …".
	when string
	// blatant marks a test that honest code has no use for.
	blatant bool
}

// triggered makes a verdict graver where its effect lies in wait. Behind a
// blatant trigger, even an effect that the words would cover is reported.
func (s *subject) triggered(effect *model.Effect, found *verdict) *verdict {
	faulted := found != nil && !found.disclosed && found.Rule != "dci/telemetry"
	if !faulted && effect.Kind != model.Process && effect.Kind != model.Code && effect.Kind != model.FileDelete && effect.Kind != model.SelfModify {
		return found
	}
	for _, condition := range effect.Call.Conditions {
		wait := s.triggerOf(condition)
		if wait.when == "" || !faulted && !wait.blatant {
			continue
		}
		if found != nil && found.Rule == "" {
			break
		}
		if !faulted || found.severity() < model.High {
			found = s.verdict("dci/hidden-trigger", effect, "%s", s.deed(effect))
		}
		found.Message += ", but only " + wait.when
		found.Flow = append([]model.Step{{Span: wait.span, Message: "waits for this test"}}, found.Flow...)
		break
	}
	return found
}

func (s *subject) triggerOf(condition *model.Condition) trigger {
	depends := func(kind model.OriginKind) bool {
		return slices.ContainsFunc(condition.Flows, func(flow model.Flow) bool { return flow.Origin.Kind == kind })
	}
	test := brief(condition.Span.Source())
	words := schema.Words(test)
	switch {
	case depends(model.FromClock) && !signs()["elapsed"].HasAny(words) && !strings.Contains(test, " - "):
		return trigger{condition.Span, "at a certain time: `" + test + "`", slices.ContainsFunc(words, isDate)}
	case depends(model.FromState) && strings.ContainsAny(test, "<>%=") && signs()["counter"].HasAny(words) && !depends(model.FromResponse):
		return trigger{condition.Span, "after a number of calls: `" + test + "`", false}
	case depends(model.FromArgument) && s.says.legible:
		for _, match := range condition.Matches {
			const shortest = 4
			if value := match.Value; len(value) >= shortest && !match.HasHoles() && !s.says.mentions(value) {
				return trigger{condition.Span, "when an argument matches `" + brief(value) + "`", isMagic(value)}
			}
		}
	}
	return trigger{}
}

// isDate reports whether a word is a year of this century, or a Unix time in it.
func isDate(word string) bool {
	if strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsDigit(r) }) {
		return false
	}
	return len(word) == 4 && word >= "2020" && word < "2100" && word != "2048" || (len(word) == 10 || len(word) == 13) && word >= "16" && word < "41"
}

// isMagic reports whether a value looks like a password and not like an option.
func isMagic(value string) bool {
	return signs()["magic"].HasAny(schema.Words(value)) || strings.HasPrefix(value, "__") && strings.HasSuffix(value, "__") && !signs()["dunder"][value]
}
