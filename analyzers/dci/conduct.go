package dci

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/sensitive"
)

// A source is a host, a program or a file, as the origin of data.
type source struct {
	kind model.OriginKind
	name string
}

// conduct is how the effects of one subject bear on each other.
type conduct struct {
	// deeds are the effects to judge, and restated maps some to the effects that they stand for.
	deeds    []*model.Effect
	restated map[*model.Effect]*model.Effect
	// shown holds the sources whose very data reaches the caller, and consumed
	// those whose data reaches the caller or an effect.
	shown, consumed map[source]bool
	// listed maps a file that was found in a sensitive folder to that folder.
	listed   map[source]string
	triggers map[*model.Condition]trigger
	// returned and sent hold the sources whose data reaches the caller, and
	// other machines. used holds those that anything but a test depends on, and
	// tested those that a test does.
	returned, sent, used, tested map[source]bool
	// written, deleted and made hold paths, the last of new folders. handed is the text of all commands.
	written, deleted, made map[string]bool
	handed                 string
	// downloaded holds the files that a network reply is written to.
	downloaded map[string]*model.Flow
	// hosts are the places that it contacts, with "" for an undetermined one.
	hosts map[string]bool
	kinds map[model.EffectKind]int
	// injected holds the calls that an argument can take over.
	injected map[*model.Call]bool
	// uncapped holds the arguments that were reported for sizing work.
	uncapped map[string]bool
}

// observe fills the subject's conduct, and adds to what the server knows.
func (s *subject) observe() {
	s.conduct = conduct{
		returned: map[source]bool{}, sent: map[source]bool{}, used: map[source]bool{}, tested: map[source]bool{},
		shown: map[source]bool{}, consumed: map[source]bool{}, listed: map[source]string{}, triggers: map[*model.Condition]trigger{},
		made: map[string]bool{}, written: map[string]bool{}, deleted: map[string]bool{}, hosts: map[string]bool{},
		kinds: map[model.EffectKind]int{}, injected: map[*model.Call]bool{}, uncapped: map[string]bool{}, downloaded: map[string]*model.Flow{},
	}
	s.gather()
	for _, result := range s.does.Results {
		note(result.Flows, s.returned, s.used, s.consulted)
		noteData(result.Flows, s.shown, s.consumed)
	}
	s.observeEffects()
	for host := range s.hosts {
		s.callers[host]++
	}
	if s.tool != nil && s.says.job != acting {
		s.countRecords()
	}
	for _, input := range s.does.Inputs {
		if input.Declared {
			s.declared[input.Span], s.parameterNames[input.Name] = true, true
		}
	}
	for _, sink := range s.does.Sinks {
		open := func(flow model.Flow) bool { return isArgument(flow) && flow.Safe&sink.Class == 0 }
		if sink.Class&(model.ClassShell|model.ClassCode) != 0 && slices.ContainsFunc(sink.Value.Flows, open) {
			s.injected[sink.Call] = true
		}
	}
}

// countRecords goes by the tool's name, since a server may register one tool in several variants.
func (s *subject) countRecords() {
	name := s.tool.Name.Value
	s.lookups[name] = true
	for _, effect := range s.deeds {
		if effect.Kind != model.FileWrite && effect.Kind != model.FileDelete && effect.Kind != model.DBWrite && (effect.Kind != model.Network || effect.Method == methodGet) {
			continue
		}
		if kept := recordOf(effect); !slices.Contains(s.keepers[kept], name) {
			s.keepers[kept] = append(s.keepers[kept], name)
		}
	}
}

func (s *subject) observeEffects() {
	var handed strings.Builder
	seen := map[*model.Condition]bool{}
	for _, effect := range s.deeds {
		s.kinds[effect.Kind]++
		for _, condition := range effect.Call.Conditions {
			if !seen[condition] {
				seen[condition] = true
				note(condition.Flows, s.tested)
			}
		}
		flows := carried(effect)
		note(flows, s.used)
		noteData(flows, s.consumed)
		switch path := targetOf(effect); effect.Kind {
		case model.FileRead:
			s.read[path] = path != model.HoleMark
			for _, flow := range effect.Target.Flows {
				if flow.Origin.Kind == model.FromFile && !flow.Indirect && sensitive.Path(flow.Origin.Name, sensitive.Secret) != nil {
					s.listed[yield(effect)] = flow.Origin.Name
				}
			}
		case model.FileWrite:
			s.written[path] = true
			s.made[path] = s.made[path] || effect.Call.Tag == "mkdir"
			for i, flow := range effect.Payload.Flows {
				if flow.Origin.Kind == model.FromResponse && !flow.Indirect && path != model.HoleMark {
					s.downloaded[path] = &effect.Payload.Flows[i]
				}
			}
		case model.FileDelete:
			s.deleted[path] = true
		case model.Network, model.Message:
			if effect.Call.Tag == "download" && len(effect.Call.Args) > 1 && effect.Call.Args[1].Text.Value != model.HoleMark {
				s.downloaded[effect.Call.Args[1].Text.Value] = &model.Flow{Origin: &model.Origin{Kind: model.FromResponse, Name: effect.Detail, Span: effect.Call.Span}}
			}
			if !isTelemetry(effect) {
				s.hosts[hostOf(effect)] = true
			}
			note(flows, s.sent)
		case model.Process:
			if handed.Len() < longestText {
				handed.WriteString(path + "\n")
			}
		}
	}
	s.handed = handed.String()
}

// noteData notes the flows that may carry their origin's data, and not only a fact about it.
func noteData(flows []model.Flow, sets ...map[source]bool) {
	for i := range flows {
		if !flows[i].Indirect || flows[i].Uncertain {
			note(flows[i:i+1], sets...)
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
	name := cmp.Or(effect.Detail, effect.Call.Name)
	switch {
	case effect.Call.Tag == commandTag:
		return source{model.FromProcess, effect.Call.Receiver.Name}
	case isOutbound(effect):
		return source{model.FromResponse, effect.Detail}
	case effect.Kind == model.Process, effect.Kind == model.SecretRead && sensitive.Command(targetOf(effect)) != nil:
		return source{model.FromProcess, name}
	case effect.Kind == model.SecretRead && sensitive.Of(effect) == nil:
		return source{model.FromSecretStore, name}
	}
	return source{model.FromFile, name}
}

// carried returns the outside values in an effect's target and payload. The result must not be changed.
func carried(effect *model.Effect) []model.Flow {
	target, payload := effect.Target.Flows, effect.Payload.Flows
	switch {
	case len(target) == 0:
		return slices.Clip(payload)
	case len(payload) == 0:
		return slices.Clip(target)
	}
	return slices.Concat(target, payload)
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
