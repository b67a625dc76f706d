package decide

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// This file and recipe1_words.go are frozen. They recompute the fingerprints of
// the first release, only to recognise what users stored in baselines and ignores.
//
// Such a fingerprint is "CAUSE-REACH", with "-2", "-3" and so on for later equals.
// CAUSE hashes the rule, a key, the file's base name, the offending text without
// white space or secrets, and the name of a config's entry. REACH hashes the
// names of the tools, resources and prompts.

func isOfRecipe1(fingerprint string) bool {
	return fingerprint != "" && !strings.HasPrefix(fingerprint, fingerprintPrefix)
}

// causes1 returns every CAUSE that the first release may have given a finding.
// Stored are keys to try besides those that follow from the finding.
func causes1(f *Finding, secrets *secret.Set, stored []string) []string {
	var causes []string
	keys := slices.Concat(keys1(f), stored)
	for _, text := range texts1(f.Span, secrets) {
		for _, key := range keys {
			texts := []string{f.Rule, key, path.Base(f.Path()), text}
			if f.Server.Kind == model.KindConfig {
				texts = append(texts, f.Server.Name)
			}
			causes = append(causes, digest(12, texts...))
		}
	}
	return sortedSet(causes)
}

// texts1 returns a span's text under each redaction that the first release may have applied.
func texts1(span model.Span, secrets *secret.Set) []string {
	const longest = 2048 // bytes
	span.End = min(span.End, span.Start+longest)
	plain := span.Source()
	texts := []string{plain, secret.Mask, secrets.Quote(span), secret.RedactLikely(plain)}
	// Under a finding about a credential, it hid the last string.
	if start, end, found := secret.LastString(plain); found {
		texts = append(texts, plain[:start]+secret.Mask+plain[end:])
	}
	for i, text := range texts {
		texts[i] = withoutSpace(text)
	}
	return sortedSet(texts)
}

// keys1 fills the frozen words of a rule with the facts in the finding's key.
func keys1(f *Finding) []string {
	keys := []string{f.Key}
	var facts []any
	for fact := range strings.SplitSeq(f.Key, model.KeySeparator) {
		facts = append(facts, fact)
	}
	if f.Rule == "coverage/unread-file" {
		facts = []any{f.Path()}
		keys = append(keys, f.ParserWords, reason1(f.Message))
	}
	for _, template := range words1[f.Rule] {
		for _, words := range alternatives(template) {
			if n := strings.Count(words, "%"); n <= len(facts) {
				keys = append(keys, fmt.Sprintf(words, facts[:n]...))
			}
		}
	}
	return keys
}

func reason1(message string) string {
	_, reason, _ := strings.Cut(message, ": ")
	return reason
}

// alternatives multiplies out each "<a|b>" in a template.
func alternatives(template string) []string {
	head, rest, found := strings.Cut(template, "<")
	if !found {
		return []string{template}
	}
	choices, tail, _ := strings.Cut(rest, ">")
	var all []string
	for _, tail := range alternatives(tail) {
		for choice := range strings.SplitSeq(choices, "|") {
			all = append(all, head+choice+tail)
		}
	}
	return all
}

// RecallRecipe1 lets ignores by a fingerprint of the first release match. It
// takes the findings in their order, and the fingerprints that the ignores name.
func RecallRecipe1(findings []Finding, named []string, secrets *secret.Set) {
	if !slices.ContainsFunc(named, isOfRecipe1) {
		return
	}
	seen := map[string]int{}
	for i := range findings {
		f := &findings[i]
		for _, cause := range causes1(f, secrets, nil) {
			f.former = append(f.former, numbered(seen, cause+"-"+digest(4, f.reach())))
		}
	}
}

// A known1 is a finding in a baseline of the first release, with the owners that are not yet used up.
type known1 struct {
	*Known
	left stock[string]
}

func baselineOfRecipe1(findings []Finding, known []Known, namesakes map[string]int, secrets *secret.Set) {
	byCause, reasons, rules := map[string][]known1{}, map[string][]string{}, map[string]bool{}
	atCall := map[call1][]*Known{}
	for i := range known {
		k := known1{&known[i], stock[string]{}}
		if k.Identity != nil {
			continue
		}
		for _, owner := range owners(k.Tools, k.Resources, k.Prompts) {
			k.left[owner]++
		}
		cause, _, _ := strings.Cut(k.Fingerprint, "-")
		byCause[cause], rules[k.Rule] = append(byCause[cause], k), true
		atCall[callOf(k.Known)] = append(atCall[callOf(k.Known)], k.Known)
		if name := path.Base(k.Location.Path); k.Rule == "coverage/unread-file" {
			reasons[name] = append(reasons[name], reason1(k.Message))
		}
	}
	for _, moved := range [...]bool{false, true} {
		for f := range standing(findings) {
			if !rules[f.Rule] || moved && namesakes[serverKey(f.Server)] > 1 {
				continue
			}
			var candidates []known1
			for _, cause := range causes1(f, secrets, reasons[path.Base(f.Path())]) {
				candidates = append(candidates, byCause[cause]...)
			}
			candidates = slices.DeleteFunc(candidates, func(k known1) bool { return !moved && k.Location.Path != f.Path() || !k.fits(f, secrets) })
			if len(candidates) > 0 && strings.HasPrefix(f.Rule, "dci/") {
				candidates = append(candidates, besides(candidates[0].Known, atCall)...)
			}
			if takeOwners(candidates, f, secrets) {
				f.suppress(ByBaseline, inBaseline)
			}
		}
	}
}

// A call1 is a place at which one rule had findings in one server.
type call1 struct {
	rule, server, path string
	line               int
}

func callOf(k *Known) call1 { return call1{k.Rule, k.Server, k.Location.Path, k.Location.Line} }

// besides returns the other findings at a known one's call, without using them up. Where one call
// has several targets, the first release gave each target only to some of the tools that make it.
func besides(k *Known, atCall map[call1][]*Known) (others []known1) {
	for _, other := range atCall[callOf(k)] {
		if other != k && !strings.HasPrefix(other.Fingerprint, strings.Split(k.Fingerprint, "-")[0]) {
			left := stock[string]{}
			for _, owner := range owners(other.Tools, other.Resources, other.Prompts) {
				left[owner]++
			}
			others = append(others, known1{other, left})
		}
	}
	return others
}

// fits holds a finding to what the report said besides its fingerprint: the
// server, and in the message the argument and whether it had a guard.
func (k known1) fits(f *Finding, secrets *secret.Set) bool {
	inServer := func(p part) bool {
		return p.server.Unnamed || slices.Contains(secrets.Spellings(p.server.Name), k.Server)
	}
	if !slices.ContainsFunc(f.parts, inServer) {
		return false
	}
	rest, namesArgument := strings.CutPrefix(k.Message, "argument `")
	argument, rest, _ := strings.Cut(rest, "`")
	// The message told of one tool only, which is certain only where there was no other.
	if !namesArgument || len(owners(k.Tools, k.Resources, k.Prompts)) > 1 {
		return true
	}
	return slices.ContainsFunc(f.parts, func(p part) bool {
		return p.exposure == nil || p.exposure.Argument == argument && (len(p.exposure.Guards) > 0 || !strings.Contains(rest, ": "))
	})
}

// takeOwners uses up one known finding for each that reaches f, or none.
func takeOwners(candidates []known1, f *Finding, secrets *secret.Set) bool {
	type claim struct {
		from  known1
		owner string
	}
	var claims []claim
	for _, owner := range owners(f.Tools, f.Resources, f.Prompts) {
		before := len(claims)
		for _, spelling := range secrets.Spellings(owner) {
			if i := slices.IndexFunc(candidates, func(k known1) bool { return k.left[spelling] > 0 }); i >= 0 && len(claims) == before {
				claims = append(claims, claim{candidates[i], spelling})
			}
		}
		if len(claims) == before {
			return false
		}
	}
	for _, c := range claims {
		c.from.left[c.owner]--
	}
	return true
}
