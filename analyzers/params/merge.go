package params

import (
	"cmp"
	"slices"
	"strings"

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
// so that few findings cover them all. Its other calls end the trace.
func merged(causes []cause) []model.Finding {
	sharing := map[model.Span]int{}
	for _, c := range causes {
		for _, finding := range c {
			sharing[finding.Span]++
		}
	}
	var findings []model.Finding
	places := map[model.Span]int{}
	for _, c := range causes {
		chosen := slices.MaxFunc(c, func(a, b model.Finding) int {
			return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(sharing[a.Span], sharing[b.Span]))
		})
		i, seen := places[chosen.Span]
		if !seen {
			i, places[chosen.Span], findings = len(findings), len(findings), append(findings, chosen)
		}
		findings[i] = widened(findings[i], c)
	}
	return findings
}

// widened returns a finding that also lists the owner of a cause, and its calls.
func widened(finding model.Finding, c cause) model.Finding {
	finding.Tools = slices.Concat(finding.Tools, c[0].Tools)
	finding.Prompts = slices.Concat(finding.Prompts, c[0].Prompts)
	finding.Resources = slices.Concat(finding.Resources, c[0].Resources)
	for _, other := range c {
		last := other.Flow[len(other.Flow)-1]
		if !slices.ContainsFunc(finding.Flow, func(step model.Step) bool { return step.Span == last.Span }) {
			last.Message = strings.Replace(last.Message, "it reaches", "it also reaches", 1) + " in this call"
			finding.Flow = append(finding.Flow, last)
		}
	}
	return finding
}
