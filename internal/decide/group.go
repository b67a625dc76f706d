package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/rules"
)

// mostApart is how many findings of one rule and server are listed one by one, below high.
const mostApart = 5

// Group returns the findings as they are reported, sorted. Those with one Cause
// become one finding there. Those below high become one pool for each rule and
// server, if the rule is pooled or they are many.
//
// Only the findings that stand are grouped. Ignores and baselines thus know each
// sink by itself, and a new one behind a known cause is reported.
func Group(findings []Finding) []Finding {
	caused := gather(findings, func(f *Finding) (model.Span, int) {
		if f.Cause.IsZero() {
			return model.Span{}, 0
		}
		return f.Cause, 2
	})
	pooled := gather(caused, func(f *Finding) (model.Span, int) {
		rule, _ := rules.Lookup(f.Rule)
		switch {
		// Each change and each breach of a policy is a decision of its own.
		case f.Severity >= model.High, strings.HasPrefix(f.Rule, "drift/"), strings.HasPrefix(f.Rule, "policy/"):
			return model.Span{}, 0
		case rule.Pooled && f.Cause.IsZero():
			return model.Span{}, 2
		}
		return model.Span{}, mostApart + 1
	})
	Sort(pooled)
	return pooled
}

// gather joins the standing findings that share a cause, where they are at least
// as many as place demands. It demands 0 of a finding that stays apart, and gives a pool no cause.
func gather(findings []Finding, place func(*Finding) (cause model.Span, fewest int)) []Finding {
	type bucket struct {
		server *model.Server
		rule   string
		cause  model.Span
		fewest int
	}
	buckets, members := make([]bucket, len(findings)), map[bucket][]*Finding{}
	for i := range findings {
		f := &findings[i]
		if cause, fewest := place(f); fewest > 0 && f.SuppressedBy == "" {
			buckets[i] = bucket{f.Server, f.Rule, cause, fewest}
			members[buckets[i]] = append(members[buckets[i]], f)
		}
	}
	gathered := make([]Finding, 0, len(findings))
	for i, b := range buckets {
		switch group := members[b]; {
		case b.fewest == 0 || len(group) < b.fewest:
			gathered = append(gathered, findings[i])
		case group[0] == &findings[i]:
			gathered = append(gathered, join(group, b.cause))
		}
	}
	return gathered
}

// join makes one finding of several. The worst and surest of them gives it its words and its trace.
func join(members []*Finding, cause model.Span) Finding {
	head := slices.MinFunc(members, func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.Confidence, b.Confidence))
	})
	group := Finding{Finding: head.Finding, Server: head.Server, Severity: head.Severity, members: members, isPool: cause.IsZero()}
	group.Tools, group.Resources, group.Prompts, group.Related, group.Cause = nil, nil, nil, nil, model.Span{}
	var fingerprints []string
	for _, member := range members {
		group.Tools = append(group.Tools, member.Tools...)
		group.Resources = append(group.Resources, member.Resources...)
		group.Prompts = append(group.Prompts, member.Prompts...)
		group.Identity = append(group.Identity, member.Identity...)
		group.parts = append(group.parts, member.parts...)
		fingerprints = append(fingerprints, member.Fingerprint)
		if group.Related = append(group.Related, member.Related...); len(member.Related) == 0 {
			group.Related = append(group.Related, model.Step{Span: member.Span, Message: member.Message})
		}
	}
	group.Tools, group.Resources, group.Prompts = sortedSet(group.Tools), sortedSet(group.Resources), sortedSet(group.Prompts)
	slices.Sort(group.Identity)
	slices.Sort(fingerprints)
	group.Fingerprint = fingerprintPrefix + digest(6, fingerprints...) + "-" + digest(8, append(fingerprints, head.Rule)...)

	if group.isPool || cause == head.Span {
		group.Message += fmt.Sprintf(" (and %d more like it)", len(group.Related)-1)
	} else {
		group.Span, group.Cause = cause, cause
		group.Message += fmt.Sprintf("; one fix here covers %d calls", len(group.Related))
	}
	return group
}

// IsGroup reports whether Group made the finding of several.
func (f *Finding) IsGroup() bool { return len(f.members) > 0 }
