package ledger

import (
	"cmp"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A Journal holds the records of one call, so that they can be made again elsewhere.
type Journal struct {
	behavior              model.Behavior
	effects, calls, sinks []recordKey
	checks                []CheckKey
	environment           *model.Origin
}

// HasSinks reports whether an argument reached a dangerous position.
func (j *Journal) HasSinks() bool { return len(j.sinks) > 0 }

// IsEmpty reports whether the call did nothing that is recorded, apart from throwing and testing data.
func (j *Journal) IsEmpty() bool {
	return j.Len()+len(j.sinks) == 0 && j.environment == nil &&
		!slices.ContainsFunc(j.checks, func(key CheckKey) bool { return key.Request != nil })
}

// IsResolved reports whether every callee was known.
func (j *Journal) IsResolved() bool { return j.behavior.Resolved }

// Len counts the effects and calls.
func (j *Journal) Len() int { return len(j.effects) + len(j.calls) }

// Capture returns the records that body makes, and keeps them out of the behaviour.
func (l *Ledger) Capture(body func()) *Journal {
	outer, j := l.page, &Journal{behavior: model.Behavior{Span: l.behavior.Span, Resolved: true}}
	l.page = page{behavior: &j.behavior, recorded: map[recordSite][]recordedSource{}, journal: j}
	body()
	j.environment, l.page = l.environment, outer
	return j
}

// Replay makes a journal's records for a call at span. Depth is how many calls
// led to the one that was captured: its traces start with those.
func (l *Ledger) Replay(j *Journal, depth int, span model.Span) {
	b := l.behavior
	b.Resolved, l.environment = b.Resolved && j.behavior.Resolved, cmp.Or(l.environment, j.environment)
	b.Results = append(b.Results, j.behavior.Results[:min(len(j.behavior.Results), max(maxResults-len(b.Results), 0))]...)
	var context *model.Call
	here := func() *model.Call {
		if context == nil {
			if context = new(l.witness.Here()); !span.IsZero() {
				context.Via = append(context.Via, span)
			}
		}
		return context
	}
	via := func(captured []model.Span) []model.Span {
		return slices.Concat(here().Via, captured[min(depth, len(captured)):])
	}
	rebased := func(call *model.Call) *model.Call {
		fresh := *call
		fresh.Via, fresh.Recovering = via(call.Via), call.Recovering || here().Recovering
		fresh.Conditions, fresh.Loops = slices.Concat(here().Conditions, call.Conditions), slices.Concat(here().Loops, call.Loops)
		fresh.Catches = slices.Concat(call.Catches, here().Catches)
		return &fresh
	}
	for i, key := range j.checks {
		l.Check(key, func() *model.Check {
			check := *j.behavior.Checks[i]
			check.Via = via(check.Via)
			return &check
		})
	}
	for i, key := range j.effects {
		if (l.Sweep == nil || l.isSwept(span)) && l.isNew(key, len(b.Effects)) {
			effect := *j.behavior.Effects[i]
			effect.Call = rebased(effect.Call)
			l.addEffect(key, &effect)
		}
	}
	for i, key := range j.calls {
		if call := j.behavior.Calls[i]; (call.Tag != "log" || l.logs < maxLogs) && l.isNew(key, len(b.Calls)) {
			l.addCall(key, rebased(call))
		}
	}
	for i, key := range j.sinks {
		if l.isNew(key, len(b.Sinks)) {
			sink := *j.behavior.Sinks[i]
			sink.Call = rebased(sink.Call)
			l.addSink(key, &sink)
		}
	}
}
