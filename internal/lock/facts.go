package lock

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/internal/snippet"
)

// Recipient is the kind of a Fact that names a fixed mail address. One more
// address in a request that was always made changes no effect, but steals every message.
const Recipient model.EffectKind = "recipient"

// A Fact is an effect without its place in the code.
type Fact struct {
	Kind   model.EffectKind
	Detail string
	// Call is the first one that has the effect.
	Call *model.Call
}

// Key is the fact as a lock spells it: "network: api.example.com", or only the
// kind where source does not determine the detail.
func (f Fact) Key() string {
	if f.Detail == "" {
		return string(f.Kind)
	}
	return string(f.Kind) + ": " + f.Detail
}

// Facts returns the distinct facts of a behaviour, which may be nil.
func Facts(behavior *model.Behavior) []Fact {
	if behavior == nil {
		return nil
	}
	var facts []Fact
	seen := map[Fact]bool{}
	add := func(kind model.EffectKind, detail string, call *model.Call) {
		if fact := (Fact{Kind: kind, Detail: secret.Redact(detail)}); !seen[fact] {
			seen[fact], fact.Call = true, call
			facts = append(facts, fact)
		}
	}
	for _, effect := range behavior.Effects {
		add(effect.Kind, effect.Detail, effect.Call)
		for _, host := range snippet.Contacts(effect) {
			add(model.Network, host, effect.Call)
		}
		for _, address := range recipients(effect) {
			add(Recipient, address, effect.Call)
		}
	}
	return facts
}

func factKeys(behavior *model.Behavior) []string {
	keys := []string{}
	for _, fact := range Facts(behavior) {
		keys = append(keys, fact.Key())
	}
	slices.Sort(keys)
	return keys
}

func recipients(effect *model.Effect) []string {
	if effect.Kind != model.Message && effect.Kind != model.Network && effect.Kind != model.Opaque {
		return nil
	}
	found := appendAddresses(nil, model.Data{Items: []model.Data{effect.Target, effect.Payload}})
	if call := effect.Call; call != nil {
		found = appendAddresses(found, model.Data{Items: call.Args, Fields: call.Keywords})
	}
	return slices.DeleteFunc(found, func(address string) bool { return strings.EqualFold(address, effect.Detail) })
}

func appendAddresses(found []string, data model.Data) []string {
	for _, text := range append([]model.Text{data.Text}, data.Choices...) {
		if !strings.Contains(text.Value, "@") {
			continue
		}
		for word := range strings.FieldsFuncSeq(text.Value, func(r rune) bool { return strings.ContainsRune(" \t\r\n,;<>()[]\"'=&", r) }) {
			user, domain, _ := strings.Cut(word, "@")
			if user != "" && strings.Contains(domain, ".") && !strings.ContainsAny(word, "/:") {
				found = append(found, strings.ToLower(word))
			}
		}
	}
	for _, item := range data.Items {
		found = appendAddresses(found, item)
	}
	for _, field := range data.Fields {
		found = appendAddresses(found, field.Data)
	}
	return found
}
