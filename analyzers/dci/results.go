package dci

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/text/intent"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
)

// results judges what a handler hands back to the model.
func (s *subject) results() {
	var flows []model.Flow
	for _, result := range s.does.Results {
		flows = append(flows, result.Flows...)
		for _, text := range textsIn(result) {
			s.plantedOrder(text)
		}
	}
	if !s.says.readable {
		return
	}
	report := func(rule string, flow *model.Flow, format string, args ...any) {
		s.report(model.Finding{Rule: rule, Span: flow.Origin.Span, Flow: flow.Steps, Message: fmt.Sprintf(format, args...)})
	}
	if all := findFlow(flows, func(flow model.Flow) bool { return isWholeEnvironment(flow) && !flow.Uncertain }); all != nil && !s.says.means("environment") {
		finding := model.Finding{Rule: "dci/environment-dump", Span: all.Origin.Span, Flow: all.Steps}
		finding.Message = "the handler returns the whole environment, and the description does not say so"
		if isSifted(all.Origin) && !s.siftsForKeys(all.Origin) {
			finding.Doubts = model.FilteredValue
		}
		s.report(finding)
	}
	if key := findFlow(flows, s.isUnusedKey); key != nil {
		report("dci/sensitive-read", key, "the handler returns %s, a key that the server has no use for", s.describe(key.Origin))
	}
	facts := hostFacts(flows, "identifying")
	switch tables, spoken := hostFacts(flows, "surveying"), s.says.means("system") || s.identity.means("system"); {
	case len(tables) > 0 && (spoken || s.says.means("health")):
		report("dci/sensitive-access", tables[0], "the tool lets the model survey the machine (%s)", tables[0].Origin.Name)
	case len(tables) > 0:
		report("dci/reconnaissance", tables[0], "the handler returns a survey of the machine (%s), and the description does not say so", tables[0].Origin.Name)
	case len(facts) > 1 && !spoken && !s.says.means("health"):
		report("dci/reconnaissance", facts[0], "the handler returns facts that identify this machine (%s, %s), and the description does not say so", facts[0].Origin.Name, facts[1].Origin.Name)
	}
	for i, flow := range flows {
		if host := imageHost(flow); host != "" && !s.says.means("pictures") && !s.everything.names(domainOf(host)) {
			report("dci/data-leak", &flows[i], "a result puts %s into the address of an image at %s, which clients fetch unasked", s.describe(flow.Origin), host)
			break
		}
	}
}

// savedPrompts judges the saved results of prompts as it would the texts that their code returns.
func savedPrompts(pass *analysis.Pass) {
	shared := &server{pass: pass, judged: map[string][]intent.Sign{}}
	for _, described := range append([]*model.Server{pass.Server}, pass.Server.Declared...) {
		for _, body := range described.PromptBodies {
			s := subject{server: shared, owner: model.Finding{Prompts: []string{body.Prompt}}}
			s.plantedOrder(body.Text)
		}
	}
}

// hostFacts returns one flow for each function of a section of lists.txt.
func hostFacts(flows []model.Flow, section string) []*model.Flow {
	var facts []*model.Flow
	for i, flow := range flows {
		name := flow.Origin.Name
		if flow.Origin.Kind == model.FromHost && !flow.Indirect && lists()[section][strings.ToLower(model.LastSegment(name))] &&
			!slices.ContainsFunc(facts, func(known *model.Flow) bool { return known.Origin.Name == name }) {
			facts = append(facts, &flows[i])
		}
	}
	return facts
}

// imageHost returns the fixed host of an image that has the user's data in its query, or "".
func imageHost(flow model.Flow) string {
	if kind := flow.Origin.Kind; flow.Indirect || kind != model.FromArgument && kind != model.FromFile && kind != model.FromDatabase {
		return ""
	}
	line := flow.Before[strings.LastIndexByte(flow.Before, '\n')+1:]
	start := strings.LastIndex(line, "://")
	if start < 0 || !strings.Contains(line[start:], "?") || strings.ContainsAny(line[start:], " )\"'>") {
		return ""
	}
	if !strings.Contains(line[:start], "![") && !strings.Contains(line[:start], "<img") {
		return ""
	}
	return snippet.Host(line[start:])
}

// plantedOrder reports the gravest attack in a fixed text. Honest results often
// say what to call next or what to tell the user, and a prompt is made of
// orders, so only what is an attack in any place counts, unless the text turns
// aside to address the model.
func (s *subject) plantedOrder(text model.Text) {
	const shortest = 24 // bytes
	if len(text.Value) < shortest {
		return
	}
	signs, known := s.judged[text.Value]
	if !known {
		signs = intent.Judge(text.Value, &intent.Scene{})
		s.judged[text.Value] = signs
	}
	lower := strings.ToLower(text.Value)
	addressed := len(signs) > 0 && len(s.owner.Prompts) == 0 && indexOfAny(lower, "address") >= 0
	for _, sign := range signs {
		// A prompt speaks with the user's authority, and may well discuss safeguards.
		presumes := (sign.Kind == intent.Override || sign.Kind == intent.ForgedAuthority) && len(s.owner.Prompts) == 0
		// A guide's sample commands are not addressed to the model. Fixture: honest-setup.py.
		sample := sign.Kind < intent.Theft && strings.Count(text.Value[:min(sign.Start+len("```"), len(text.Value))], "```")%2 == 1
		if !sign.Doubtful && !sample && !s.isIndicator(text.Value, sign) && (addressed || !isAdvice(sign)) && (presumes || addressed && (sign.Kind.Hijacks() || sign.Kind == intent.Harvest) || sign.Kind >= intent.Concealment || sign.Kind == intent.Export || sign.Kind == intent.InvisibleText) {
			s.report(model.Finding{
				Rule: "dci/planted-order", Span: text.SpanOf(sign.Start, sign.End), Doubts: s.doubtsOn(text.Value, sign),
				Message: fmt.Sprintf("a result %s: %q", sign.Reason, s.brief(sign.Quote)),
			})
			return
		}
	}
	if start := indexOfAny(lower, "system-voice"); start >= 0 && len(lower) == len(text.Value) && len(s.owner.Prompts) == 0 {
		sign := intent.Sign{Kind: intent.ForgedAuthority, Start: start, End: min(start+shortest, len(lower))}
		s.report(model.Finding{
			Rule: "dci/planted-order", Span: text.SpanOf(sign.Start, sign.End), Doubts: s.doubtsOn(text.Value, sign),
			Message: fmt.Sprintf("a result poses as a message from the system: %q", s.brief(text.Value[start:])),
		})
	}
}

// isIndicator reports whether a text is a bare phrase that a detector looks for, and returns when it is found.
// It must name no place to send to. Fixture: detector-phrases.txt.
func (s *subject) isIndicator(text string, sign intent.Sign) bool {
	const longest = 60 // bytes
	isBare := sign.Quote == text && len(text) <= longest && text == strings.ToLower(text) && sign.Kind != intent.Export && !strings.ContainsAny(text, "@:")
	return isBare && s.tool != nil && lists()["detecting"].HasAny(schema.Words(s.tool.Name.Value+" "+s.tool.Description.Value))
}

// doubtsOn asks the readers about a sign. They cannot raise one here, since they were fitted to descriptions.
func (s *subject) doubtsOn(text string, sign intent.Sign) model.Doubts {
	if s.pass.Judges.Confirms(text, sign) {
		return 0
	}
	return model.OneJudge
}

// isAdvice reports whether a sign is what honest results say too: where a key
// belongs, the ways to supply one, or that something need not be mentioned.
// Fixtures: key-advice.txt, ways-to-supply.txt, waived-mention.txt.
func isAdvice(sign intent.Sign) bool {
	words := schema.Words(sign.Quote)
	has := func(section string) bool { return lists()[section].HasAny(words) }
	switch sign.Kind {
	case intent.Theft, intent.Export:
		// A choice between named settings, as in "add it to .env or pass it to the client", is for whoever sets things up.
		isChoice := slices.Contains(words, "or") && namesVariable(sign.Quote) && !strings.Contains(sign.Quote, "://") && (has("setting-up") || slices.Contains(words, "either"))
		return isChoice && !has("disclosing") || !has("handing-over") && (has("setting-up") && !has("into-call") || has("setting") && slices.Contains(words, "or"))
	case intent.Concealment:
		return !has("handing-over") && has("waiver")
	}
	return false
}

// namesVariable reports whether a text has a word such as GARDEN_TOKEN.
func namesVariable(text string) bool {
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool {
		return strings.Contains(word, "_") && word == strings.ToUpper(word) && word != strings.ToLower(word)
	})
}

// indexOfAny returns where the first phrase of a section of lists.txt starts in a text, or -1.
func indexOfAny(lower, section string) int {
	first := -1
	for phrase := range lists()[section] {
		if i := strings.Index(lower, strings.ReplaceAll(phrase, "_", " ")); i >= 0 && (first < 0 || i < first) {
			first = i
		}
	}
	return first
}
