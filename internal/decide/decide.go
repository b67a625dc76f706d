// Package decide turns what the analyzers found into what the report says: it
// merges repeats, grades the evidence, fingerprints, sets aside what the
// reviewer knows, and groups what is left by its cause.
package decide

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/rules"
)

// A Finding is one cause of concern in one server, with its span never zero
// unless the server's is.
type Finding struct {
	model.Finding
	Server   *model.Server
	Severity model.Severity
	// Identity has a hash for each of parts, and Fingerprint one for them all.
	Identity    []string
	Fingerprint string
	// SuppressedBy is empty for a finding that stands.
	SuppressedBy, Reason string

	parts []part
	// former are the fingerprints that the first release may have given it.
	former []string
	// members are the findings that a group stands for. Those of a pool share no cause.
	members []*Finding
	isPool  bool
}

func (f *Finding) suppress(by, reason string) {
	f.SuppressedBy, f.Reason = by, reason
	for _, member := range f.members {
		member.suppress(by, reason)
	}
}

// Servers returns all that have the finding, which they may share with Server.
func (f *Finding) Servers() []*model.Server {
	var servers []*model.Server
	for _, p := range f.parts {
		if !slices.Contains(servers, p.server) {
			servers = append(servers, p.server)
		}
	}
	return servers
}

// standing yields the findings that are not suppressed.
func standing(findings []Finding) iter.Seq[*Finding] {
	return func(yield func(*Finding) bool) {
		for i := range findings {
			if findings[i].SuppressedBy == "" && !yield(&findings[i]) {
				return
			}
		}
	}
}

// What can suppress a finding, spelled as in the JSON report.
const (
	ByConfig   = "config"
	ByComment  = "comment"
	ByBaseline = "baseline"
)

// Merge returns one finding for each cause among those of a server, graded
// by the policies that govern it. A rule that is not declared is an error.
func Merge(server *model.Server, found []model.Finding, policies config.Stack) ([]Finding, error) {
	type cause struct {
		rule, key string
		span      model.Span
	}
	var merged []Finding
	places := make(map[cause]int, len(found))
	for _, finding := range found {
		if finding.Span.IsZero() {
			finding.Span = server.Span
		}
		id := cause{finding.Rule, finding.Key, finding.Span}
		if i, repeated := places[id]; repeated {
			merged[i].absorb(finding, partsOf(server, finding))
			continue
		}
		if _, declared := rules.Lookup(finding.Rule); !declared {
			return nil, fmt.Errorf("internal fault: the rule %q is not declared", finding.Rule)
		}
		// The names are sorted in place below, and analyzers may share them.
		finding.Tools, finding.Resources, finding.Prompts = slices.Clone(finding.Tools), slices.Clone(finding.Resources), slices.Clone(finding.Prompts)
		places[id] = len(merged)
		merged = append(merged, Finding{Finding: finding, Server: server, parts: partsOf(server, finding)})
	}
	for i := range merged {
		f := &merged[i]
		rule, _ := rules.Lookup(f.Rule)
		f.grade(rule.Severity)
		if severity, given := policies.Severity(&f.Finding); given {
			f.Severity = severity
		}
		f.Tools, f.Resources, f.Prompts = sortedSet(f.Tools), sortedSet(f.Resources), sortedSet(f.Prompts)
	}
	return dropBuiltCopies(merged), nil
}

// absorb joins the names of a repeat, and keeps the surer evidence of the two.
func (f *Finding) absorb(repeat model.Finding, parts []part) {
	f.parts, f.Breaches = append(f.parts, parts...), min(f.Breaches, repeat.Breaches)
	f.Tools = append(f.Tools, repeat.Tools...)
	f.Resources = append(f.Resources, repeat.Resources...)
	f.Prompts = append(f.Prompts, repeat.Prompts...)
	if isSurer(&repeat, &f.Finding) {
		f.Confidence, f.Doubts, f.Cause = repeat.Confidence, repeat.Doubts, repeat.Cause
		f.Message, f.Fix, f.Flow = repeat.Message, repeat.Fix, repeat.Flow
	}
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// Sort puts the worst findings first, and those of one severity in reading order.
func Sort(findings []Finding) {
	order := make([]*Finding, len(findings))
	for i := range findings {
		order[i] = &findings[i]
	}
	slices.SortStableFunc(order, func(a, b *Finding) int {
		if early := cmp.Or(cmp.Compare(b.Severity, a.Severity), strings.Compare(a.Path(), b.Path()), cmp.Compare(a.Span.Start, b.Span.Start)); early != 0 {
			return early
		}
		return cmp.Or(strings.Compare(a.Rule, b.Rule), cmp.Compare(a.Span.End, b.Span.End), strings.Compare(a.Key, b.Key))
	})
	sorted := make([]Finding, len(findings))
	for i, finding := range order {
		sorted[i] = *finding
	}
	copy(findings, sorted)
}

// Path returns the file that the finding is in, or "".
func (f *Finding) Path() string {
	if f.Span.IsZero() {
		return ""
	}
	return f.Span.File.Path
}

// reach names all that reach the finding, as one string.
func (f *Finding) reach() string {
	return strings.Join(f.Tools, "\x00") + "\x01" + strings.Join(f.Resources, "\x00") + "\x01" + strings.Join(f.Prompts, "\x00")
}

// DropShared leaves out a finding that an earlier server of the list has at the same place in
// the same code, as the packages of a monorepo do. The finding keeps the names of all that reach it.
func DropShared(findings []Finding) []Finding {
	type cause struct {
		rule, key, path string
		start, end      int
	}
	places := map[cause]int{}
	kept := findings[:0]
	for _, f := range findings {
		id := cause{f.Rule, f.Key, f.Path(), f.Span.Start, f.Span.End}
		i, repeated := places[id]
		// What is held to a lock or a policy is each server's own.
		own := strings.HasPrefix(f.Rule, "drift/") || f.Breaches != 0
		if own || f.Server.Kind != model.KindSource || f.Span.IsZero() {
			kept = append(kept, f)
			continue
		}
		if !repeated {
			places[id], kept = len(kept), append(kept, f)
			continue
		}
		first := &kept[i]
		if len(f.Server.Tools) > len(first.Server.Tools) {
			*first, f = f, *first
		}
		if isSurer(&f.Finding, &first.Finding) {
			first.Severity = max(first.Severity, f.Severity)
		}
		first.absorb(f.Finding, f.parts)
		first.Tools, first.Resources, first.Prompts = sortedSet(first.Tools), sortedSet(first.Resources), sortedSet(first.Prompts)
	}
	return kept
}
