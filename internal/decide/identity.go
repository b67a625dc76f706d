package decide

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// A part is the least that a finding can stand for: one flaw, as one tool of
// one server reaches it. A finding is known only if all its parts are.
type part struct {
	server *model.Server
	// owner is "tool:NAME", "resource:NAME", "prompt:NAME" or "".
	owner    string
	exposure *model.Exposure
	flow     []model.Step
	// site hashes where the flaw is, and flaw what it is. Neither covers a message.
	site, flaw string
}

func (p part) id() string { return p.site + "-" + p.flaw }

func partsOf(server *model.Server, finding model.Finding) []part {
	var parts []part
	for _, owner := range owners(finding.Tools, finding.Resources, finding.Prompts) {
		if len(finding.Exposures) == 0 {
			parts = append(parts, part{server: server, owner: owner, flow: finding.Flow})
		}
		for i := range finding.Exposures {
			parts = append(parts, part{server: server, owner: owner, exposure: &finding.Exposures[i]})
		}
	}
	return parts
}

// owners puts names in one list that is never empty.
func owners(tools, resources, prompts []string) []string {
	var names []string
	for kind, list := range [][]string{tools, resources, prompts} {
		for _, name := range list {
			names = append(names, [...]string{"tool:", "resource:", "prompt:"}[kind]+name)
		}
	}
	if names == nil {
		return []string{""}
	}
	return names
}

// serverKey is what stays of a server's name when its folder is renamed.
func serverKey(server *model.Server) string {
	if server.Unnamed && !server.Span.IsZero() {
		return path.Base(server.Span.File.Path)
	}
	return server.Name
}

// fingerprintPrefix tells this recipe's fingerprints from those of the first.
const fingerprintPrefix = "v2-"

// Identify gives each finding its Identity and Fingerprint. Users store both, so
// what they cover must not change. A fingerprint is "v2-SITES-FLAWS", with "-2",
// "-3" and so on for later equals.
func Identify(findings []Finding, secrets *secret.Set) {
	h := hasher{secrets, map[model.Span]string{}, map[*model.Server]map[ownedCall][]*model.Effect{}}
	seen := make(map[string]int, len(findings))
	for i := range findings {
		f := &findings[i]
		for j := range f.parts {
			p := &f.parts[j]
			p.site = digest(6, serverKey(p.server), path.Base(f.Path()), h.text(p.server, f.Span))
			p.flaw = digest(8, f.Rule, secrets.Hashable("", f.Key), p.owner, h.facts(f, p))
		}
		slices.SortStableFunc(f.parts, func(a, b part) int { return strings.Compare(a.id(), b.id()) })
		f.parts = slices.CompactFunc(f.parts, func(a, b part) bool { return a.id() == b.id() && a.server == b.server })
		var sites, flaws []string
		f.Identity = nil
		for _, p := range f.parts {
			f.Identity, sites, flaws = append(f.Identity, p.id()), append(sites, p.site), append(flaws, p.flaw)
		}
		f.Fingerprint = numbered(seen, fingerprintPrefix+digest(6, slices.Compact(sites)...)+"-"+digest(8, flaws...))
	}
}

func numbered(seen map[string]int, name string) string {
	if seen[name]++; seen[name] > 1 {
		return name + "-" + strconv.Itoa(seen[name])
	}
	return name
}

func digest(bytes int, texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:bytes])
}

// A hasher works out what goes into an identity. No weak password does, since
// it could be guessed from the hash.
type hasher struct {
	secrets *secret.Set
	texts   map[model.Span]string
	effects map[*model.Server]map[ownedCall][]*model.Effect
}

type ownedCall struct {
	owner string
	span  model.Span
}

// text hashes a span without its white space. A finding about the whole server has none.
func (h hasher) text(server *model.Server, span model.Span) string {
	const longest = 64 << 10 // bytes; many findings may point into one huge text
	if span == server.Span {
		return ""
	}
	if h.texts[span] == "" {
		cut := span
		cut.End = min(span.End, span.Start+longest)
		h.texts[span] = digest(8, withoutSpace(h.secrets.QuoteHashable(cut)))
	}
	return h.texts[span]
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// facts says what the flaw is in terms that survive a rewrite of the code: the
// argument and its guards, else what the call does, else the offending words.
func (h hasher) facts(f *Finding, p *part) string {
	var facts []string
	if e := p.exposure; e != nil {
		facts = append(facts, fmt.Sprint(e.Argument, e.Guards, e.Effects), h.secrets.Hashable("", e.Text)) //nolint:staticcheck // stored identities hash this spelling
	} else {
		for _, effect := range h.effectsOf(p.server)[ownedCall{p.owner, f.Span}] {
			facts = append(facts, h.effectFacts(effect)...)
		}
	}
	if facts == nil {
		facts = append(facts, h.text(p.server, f.Span))
		for _, step := range p.flow {
			facts = append(facts, h.text(p.server, step.Span))
		}
		if f.Span.Start == f.Span.End && f.Span != p.server.Span {
			facts = append(facts, path.Base(f.Path()))
		}
	}
	return strings.Join(sortedSet(facts), "\x00")
}

func (h hasher) effectFacts(effect *model.Effect) []string {
	facts := []string{fmt.Sprintln(effect.Kind, effect.Method, h.secrets.Hashable("", effect.Detail), h.secrets.Hashable("", effect.Target.Text.Value))}
	for _, flow := range slices.Concat(effect.Target.Flows, effect.Payload.Flows) {
		if !flow.Indirect {
			facts = append(facts, fmt.Sprintln(int(flow.Origin.Kind), h.secrets.Hashable("", flow.Origin.Name)))
		}
	}
	return facts
}

func (h hasher) effectsOf(server *model.Server) map[ownedCall][]*model.Effect {
	if h.effects[server] == nil {
		index := map[ownedCall][]*model.Effect{}
		for owner, behavior := range server.Behaviors() {
			for _, effect := range behavior.Effects {
				call := ownedCall{owner, effect.Call.Span}
				index[call] = append(index[call], effect)
			}
		}
		h.effects[server] = index
	}
	return h.effects[server]
}
