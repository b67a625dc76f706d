// Package redact hides the secrets of one audit in every string and excerpt
// that leaves it.
package redact

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// shortestCopied is the least length, in bytes, of a secret that is also hidden
// away from its own place. A shorter one would blot out ordinary words.
const shortestCopied = 6

// A Redactor hides what package secret recognises, and the literals that
// findings call credentials. It is not safe for concurrent use.
type Redactor struct {
	// hidden holds a file's secret byte ranges, in order and apart.
	hidden map[*model.File][][2]int
	copies *strings.Replacer
}

// New returns a Redactor that also hides the literals at the given spans.
func New(credentials []model.Span) *Redactor {
	r := &Redactor{hidden: map[*model.File][][2]int{}}
	extra := map[*model.File][][2]int{}
	values := map[string]bool{}
	for _, span := range credentials {
		if span.Source() == "" {
			continue
		}
		ranges := r.within(span)
		if len(ranges) == 0 {
			ranges = [][2]int{literalIn(span)}
			extra[span.File] = append(extra[span.File], ranges[0])
		}
		for _, found := range ranges {
			if found[1]-found[0] >= shortestCopied {
				values[span.File.Data[found[0]:found[1]]] = true
			}
		}
	}
	for file, ranges := range extra {
		r.hidden[file] = union(append(r.hidden[file], ranges...))
	}
	if len(values) > 0 {
		r.copies = masker(values)
	}
	return r
}

// String returns text without its secrets.
func (r *Redactor) String(text string) string { return r.hideCopies(secret.Redact(text)) }

// Source returns the text of a span without its secrets, even where the span
// holds only a part of one, or not the name that gives it away.
func (r *Redactor) Source(span model.Span) string {
	text := span.Source()
	if text == "" {
		return ""
	}
	ranges := r.within(span)
	if len(ranges) == 0 {
		return r.hideCopies(text)
	}
	var shown strings.Builder
	done := span.Start
	for _, hidden := range ranges {
		shown.WriteString(span.File.Data[done:max(done, hidden[0])])
		shown.WriteString(secret.Mask)
		done = min(hidden[1], span.End)
	}
	shown.WriteString(span.File.Data[done:span.End])
	return r.hideCopies(shown.String())
}

func (r *Redactor) hideCopies(text string) string {
	if r.copies == nil {
		return text
	}
	return r.copies.Replace(text)
}

// within returns the secret ranges that overlap a span.
func (r *Redactor) within(span model.Span) [][2]int {
	all, scanned := r.hidden[span.File]
	if !scanned {
		all = secret.Find(span.File.Data)
		r.hidden[span.File] = all
	}
	all = all[sort.Search(len(all), func(i int) bool { return all[i][1] > span.Start }):]
	return all[:sort.Search(len(all), func(i int) bool { return all[i][0] >= span.End })]
}

// literalIn returns the inside of the last quoted string in a span, or else the whole span.
func literalIn(span model.Span) [2]int {
	text := span.Source()
	if closing := strings.LastIndexAny(text, "\"'`"); closing > 0 {
		quote := text[closing : closing+1]
		inside := strings.TrimRight(text[:closing], quote)
		if opening := strings.LastIndex(inside, quote); opening >= 0 {
			return [2]int{span.Start + opening + 1, span.Start + len(inside)}
		}
	}
	return [2]int{span.Start, span.End}
}

func union(ranges [][2]int) [][2]int {
	slices.SortFunc(ranges, func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) })
	joined := ranges[:1]
	for _, next := range ranges[1:] {
		if last := &joined[len(joined)-1]; next[0] <= last[1] {
			last[1] = max(last[1], next[1])
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// masker tries longer values first, so that none is left half hidden by its own prefix.
func masker(values map[string]bool) *strings.Replacer {
	var pairs []string
	for _, value := range slices.Backward(slices.Sorted(maps.Keys(values))) {
		pairs = append(pairs, value, secret.Mask)
	}
	return strings.NewReplacer(pairs...)
}
