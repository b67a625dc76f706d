package params

import (
	"cmp"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A path that nothing confines is one cause, however many calls then use it.

// A cause is one argument of one entry, with a finding for each call that takes it as any path.
type cause []model.Finding

// causes groups the hits of unconfined paths by their argument.
func (e entry) causes(hits []hit) []cause {
	type argument struct {
		origin *model.Origin
		field  string
	}
	var all []cause
	places := map[argument]int{}
	for _, h := range hits {
		key := argument{h.flow.Origin, h.flow.Field}
		i, seen := places[key]
		if !seen {
			i, places[key], all = len(all), len(all), append(all, nil)
		}
		if all[i].at(h.sink.Call.Span) < 0 {
			all[i] = append(all[i], e.finding(h))
		}
	}
	return all
}

func (c cause) at(span model.Span) int {
	return slices.IndexFunc(c, func(finding model.Finding) bool { return finding.Span == span })
}

// merged reports each cause at the call that it shares with the most others,
// so that few findings cover them all. Its other calls are related.
func merged(causes []cause) []model.Finding {
	sharing := map[model.Span]int{}
	for _, c := range causes {
		for _, finding := range c {
			sharing[finding.Span]++
		}
	}
	var findings []model.Finding
	sinks := map[model.Span][]model.Step{}
	for _, c := range causes {
		chosen := slices.MaxFunc(c, func(a, b model.Finding) int {
			return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(sharing[a.Span], sharing[b.Span]))
		})
		chosen.Exposures = nil
		for _, other := range c {
			chosen.Exposures = append(chosen.Exposures, other.Exposures...)
			if known := sinks[chosen.Span]; !slices.ContainsFunc(known, func(sink model.Step) bool { return sink.Span == other.Span }) {
				sinks[chosen.Span] = append(known, model.Step{Span: other.Span, Message: other.Message})
			}
		}
		findings = append(findings, chosen)
	}
	for i, finding := range findings {
		if related := sinks[finding.Span]; len(related) > 1 {
			findings[i].Related = related
		}
	}
	return findings
}
