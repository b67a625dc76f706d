package osv

import (
	"cmp"
	"slices"
	"strings"

	cvss30 "github.com/pandatix/go-cvss/30"
	cvss31 "github.com/pandatix/go-cvss/31"
	cvss40 "github.com/pandatix/go-cvss/40"

	"github.com/mcpaudit/mcpaudit/internal/load/installed"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Affecting returns the advisories on a release, the worst first. Of records that are aliases of each other, one counts.
func (d *Database) Affecting(release model.Release) []model.Advisory {
	type match struct {
		model.Advisory
		names []string
	}
	var matches []match
	for _, record := range d.records {
		if word(record.Get("withdrawn")) != "" {
			continue
		}
		for _, affected := range record.Get("affected").Elements() {
			named := model.Release{Ecosystem: strings.ToLower(word(affected.Get("package", "ecosystem"))), Name: word(affected.Get("package", "name"))}
			if !named.Is(release) {
				continue
			}
			if advisory, holds := judge(affected, release); holds {
				advisory.ID, advisory.Summary, advisory.Severity = word(record.Get("id")), word(record.Get("summary")), severityOf(record, affected)
				names := append(words(record.Get("aliases")), advisory.ID)
				advisory.Malware = slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "MAL-") }) ||
					slices.Contains(words(record.Get("database_specific", "cwe_ids")), "CWE-506")
				if advisory.Malware {
					advisory.Severity = model.Critical
				}
				matches = append(matches, match{advisory, names})
			}
		}
	}
	rank := func(m match) int {
		if m.Uncertain {
			return -1
		}
		return int(m.Severity)
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(rank(b)-rank(a), strings.Compare(a.ID, b.ID)) })
	var advisories []model.Advisory
	seen := map[string]bool{}
	for _, m := range matches {
		if !slices.ContainsFunc(m.names, func(name string) bool { return seen[name] }) {
			advisories = append(advisories, m.Advisory)
		}
		for _, name := range m.names {
			seen[name] = true
		}
	}
	return advisories
}

// word returns a scalar as it is written: YAML takes the version 1.10 for a number.
func word(value *model.Value) string {
	if value.Is(model.Number) {
		return value.Span.Source()
	}
	return strings.TrimSpace(value.Str())
}

func words(list *model.Value) []string {
	var all []string
	for _, item := range list.Elements() {
		all = append(all, word(item))
	}
	return all
}

// An event is one bound of a range.
type event struct{ kind, version string }

func (e event) isOrigin() bool { return e.kind == "introduced" && e.version == "0" }

// judge follows the evaluation in the OSV schema. A release without a version is taken
// for the newest, so a flaw with a fix does not count against it.
func judge(affected *model.Value, release model.Release) (advisory model.Advisory, holds bool) {
	advisory.Release = release
	versions := words(affected.Get("versions"))
	listed := slices.ContainsFunc(versions, func(version string) bool { return installed.Satisfies(release, version, true) })
	ranges := slices.DeleteFunc(slices.Clone(affected.Get("ranges").Elements()), func(r *model.Value) bool { return word(r.Get("type")) == "GIT" })
	doubted := len(ranges) == 0 && (len(versions) == 0 || release.Version == "")
	for _, span := range ranges {
		var events []event
		for _, item := range span.Get("events").Elements() {
			for _, member := range item.Fields() {
				events = append(events, event{member.Key.Value, word(member.Value)})
			}
		}
		switch inside, fixed, known := within(events, release); {
		case len(events) == 1 && events[0].isOrigin():
			return advisory, true
		case release.Version == "":
			doubted = doubted || len(events) == 0 || events[len(events)-1].kind != "fixed"
		case !known:
			doubted = true
		case inside:
			advisory.Fixed = fixed
			return advisory, true
		}
	}
	advisory.Uncertain = !listed
	return advisory, listed || doubted
}

// within says whether a release lies in a range, and which version ends that stretch. Known is false where some version cannot be compared.
func within(events []event, release model.Release) (inside bool, fixed string, known bool) {
	known = len(events) > 0
	compare := func(a, b event) int {
		switch {
		case a.isOrigin():
			return -1
		case b.isOrigin():
			return 1
		}
		order, ordered := installed.Compare(release.Ecosystem, a.version, b.version)
		known = known && ordered
		return order
	}
	events = slices.DeleteFunc(slices.Clone(events), func(e event) bool { return e.kind == "limit" && e.version == "*" })
	slices.SortStableFunc(events, compare)
	for _, e := range events {
		switch order := compare(event{version: release.Version}, e); e.kind {
		case "introduced":
			inside = inside || order >= 0
		case "last_affected":
			inside = inside && order <= 0
		case "fixed", "limit":
			if inside = inside && order < 0; inside && e.kind == "fixed" {
				fixed = cmp.Or(fixed, e.version)
			}
		default:
			known = false
		}
	}
	return inside, fixed, known
}

// severityOf takes the database's own word, and else the CVSS score. A flaw that nobody has graded is medium.
func severityOf(record, affected *model.Value) model.Severity {
	ratings := []string{word(record.Get("database_specific", "severity")), word(affected.Get("database_specific", "severity"))}
	for _, score := range slices.Concat(affected.Get("severity").Elements(), record.Get("severity").Elements()) {
		ratings = append(ratings, rating(word(score.Get("score"))))
	}
	for _, rating := range ratings {
		levels := map[string]model.Severity{"LOW": model.Low, "MODERATE": model.Medium, "MEDIUM": model.Medium, "HIGH": model.High, "CRITICAL": model.High}
		if severity, graded := levels[strings.ToUpper(rating)]; graded {
			return severity // Critical is kept for intent.
		}
	}
	return model.Medium
}

// rating returns the word for a CVSS vector, or "".
func rating(vector string) string {
	score := -1.0
	if parsed, err := cvss40.ParseVector(vector); err == nil {
		score = parsed.Score()
	} else if parsed, err := cvss31.ParseVector(vector); err == nil {
		score = parsed.BaseScore()
	} else if parsed, err := cvss30.ParseVector(vector); err == nil {
		score = parsed.BaseScore()
	}
	word, _ := cvss31.Rating(score) // A score out of range has none.
	return word
}
