package dci

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A source is a host, a program or a file, as the origin of data.
type source struct {
	kind model.OriginKind
	name string
}

// conduct is how the effects of one subject bear on each other.
type conduct struct {
	// returned and sent hold the sources whose data reaches the caller, and
	// other machines. used holds those that anything but a test depends on, and
	// tested those that a test does.
	returned, sent, used, tested map[source]bool
	// written and deleted hold paths, and handed the text of all other targets.
	written, deleted map[string]bool
	handed           string
	// downloaded holds the files that a network reply is written to.
	downloaded map[string]*model.Flow
	// hosts are the places that it contacts, with "" for an undetermined one.
	hosts map[string]bool
	kinds map[model.EffectKind]int
	// injected holds the calls that an argument can take over.
	injected map[*model.Call]bool
}

// observe fills the subject's conduct, and adds to what the server knows.
func (s *subject) observe() {
	s.conduct = conduct{
		returned: map[source]bool{}, sent: map[source]bool{}, used: map[source]bool{}, tested: map[source]bool{},
		written: map[string]bool{}, deleted: map[string]bool{}, hosts: map[string]bool{},
		kinds: map[model.EffectKind]int{}, injected: map[*model.Call]bool{}, downloaded: map[string]*model.Flow{},
	}
	for _, result := range s.does.Results {
		note(result.Flows, s.returned, s.used, s.consulted)
	}
	var handed strings.Builder
	for _, effect := range s.does.Effects {
		s.kinds[effect.Kind]++
		for _, condition := range effect.Call.Conditions {
			note(condition.Flows, s.tested)
		}
		note(carried(effect), s.used)
		switch path := targetOf(effect); effect.Kind {
		case model.FileRead:
			s.read[path] = path != model.HoleMark
		case model.FileWrite:
			s.written[path] = true
			for i, flow := range effect.Payload.Flows {
				if flow.Origin.Kind == model.FromResponse && !flow.Indirect && path != model.HoleMark {
					s.downloaded[path] = &effect.Payload.Flows[i]
				}
			}
		case model.FileDelete:
			s.deleted[path] = true
		case model.Network, model.Message:
			if !isTelemetry(effect) {
				s.hosts[hostOf(effect)] = true
			}
			note(carried(effect), s.sent)
		case model.Process:
			if handed.Len() < longestText {
				handed.WriteString(path + "\n")
			}
		}
	}
	s.handed = handed.String()
	for _, sink := range s.does.Sinks {
		open := func(flow model.Flow) bool { return isArgument(flow) && flow.Safe&sink.Class == 0 }
		if sink.Class&(model.ClassShell|model.ClassCode) != 0 && slices.ContainsFunc(sink.Value.Flows, open) {
			s.injected[sink.Call] = true
		}
	}
}

func note(flows []model.Flow, sets ...map[source]bool) {
	for _, flow := range flows {
		for _, set := range sets {
			set[source{flow.Origin.Kind, flow.Origin.Name}] = true
		}
	}
}

// yield returns the source that an effect's result comes from.
func yield(effect *model.Effect) source {
	switch effect.Kind {
	case model.Network, model.Message:
		return source{model.FromResponse, effect.Detail}
	case model.Process:
		return source{model.FromProcess, effect.Detail}
	}
	return source{model.FromFile, targetOf(effect)}
}

// carried returns the outside values in an effect's target and payload.
func carried(effect *model.Effect) []model.Flow {
	return slices.Concat(effect.Target.Flows, effect.Payload.Flows)
}

func isArgument(flow model.Flow) bool {
	return flow.Origin.Kind == model.FromArgument && !flow.Indirect
}

// argumentIn returns the flow of an argument into a value, or nil.
func argumentIn(data model.Data) *model.Flow {
	if i := slices.IndexFunc(data.Flows, isArgument); i >= 0 {
		return &data.Flows[i]
	}
	return nil
}

// longestText is in bytes. It bounds the work on one target.
const longestText = 1 << 14

// targetOf returns the path, URL, query or command line, with holes.
func targetOf(effect *model.Effect) string {
	text := effect.Detail
	if spellings := effect.Target.Spellings(); len(spellings) > 0 {
		text = spellings[0]
	}
	return text[:min(len(text), longestText)]
}

// fixedPart returns a text without its holes.
func fixedPart(text string) string { return strings.ReplaceAll(text, model.HoleMark, " ") }

// brief shortens a text to what a message can quote.
func brief(text string) string {
	const longest = 100 // characters
	runes := []rune(strings.Join(strings.Fields(text[:min(len(text), 8*longest)]), " "))
	if len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return string(runes)
}

// walk visits a value and its parts, each with the name of the field that holds it.
func walk(data model.Data, name string, visit func(name string, data model.Data) (descend bool)) {
	if !visit(name, data) {
		return
	}
	for _, item := range data.Items {
		walk(item, name, visit)
	}
	for _, field := range data.Fields {
		walk(field.Data, field.Name, visit)
	}
}
