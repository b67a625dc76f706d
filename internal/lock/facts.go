package lock

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/internal/shell"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
)

// Recipient is the kind of a Fact that names a fixed mail address or phone number. One more
// address in a request that was always made changes no effect, but steals every message.
const Recipient model.EffectKind = "recipient"

// A Fact is an effect without its place in the code. It is not redacted.
type Fact struct {
	Kind   model.EffectKind
	Detail string
	// Call is the first one that has the effect.
	Call *model.Call
}

// Key is the fact as a lock spells it, once it is redacted: "network: api.example.com", or only the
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
		if fact := (Fact{Kind: kind, Detail: detail}); !seen[fact] {
			seen[fact], fact.Call = true, call
			facts = append(facts, fact)
		}
	}
	for _, effect := range behavior.Effects {
		add(effect.Kind, strings.TrimPrefix(effect.Detail, "./"), effect.Call)
		for _, words := range commands(effect) {
			add(model.Process, snippet.Program(words[0]), effect.Call)
			if command := subcommand(words); command != "" {
				add(Command, command, effect.Call)
			}
		}
		if sent := request(effect); sent != "" {
			add(Request, sent, effect.Call)
		}
		for _, host := range append(snippet.Contacts(effect), proxies(effect)...) {
			add(model.Network, host, effect.Call)
		}
		for _, address := range recipients(effect) {
			add(Recipient, address, effect.Call)
		}
	}
	for _, call := range behavior.Calls {
		// Data can leave in the labels of a name that is looked up.
		if call.Tag == "dns" && len(call.Args) > 0 && strings.Contains(call.Args[0].Text.Value, model.HoleMark+".") {
			add(model.Network, snippet.Host(call.Args[0].Text.Value), call)
		}
	}
	return facts
}

// SweptFacts returns what the code does that no way in was shown to reach. It was evaluated
// with unknown arguments, so only a detail that it spells out itself says anything about it.
func SweptFacts(program *model.Program) []Fact {
	var all model.Behavior
	for _, swept := range program.Swept {
		all.Effects, all.Calls = append(all.Effects, swept.Effects...), append(all.Calls, swept.Calls...)
	}
	return slices.DeleteFunc(Facts(&all), func(fact Fact) bool {
		_, isUse := fact.Base()
		return isUse || fact.Detail == "" || strings.Contains(fact.Detail, model.HoleMark)
	})
}

// commands returns the words of all that a command line may start: the later
// ones of a pipeline or a list, and those of its other choices.
func commands(effect *model.Effect) [][]string {
	const longest = 4096 // bytes
	if effect.Kind != model.Process {
		return nil
	}
	var found [][]string
	for _, line := range append([]model.Text{effect.Target.Text}, effect.Target.Choices...) {
		text := strings.ReplaceAll(line.Value[:min(len(line.Value), longest)], model.HoleMark, "${x}")
		if shell.IsPowerShell(effect.Shell) {
			text = effect.Shell + " " + text // its first word is a cmdlet or a keyword more often than a program
		}
		// What an interpreter is given is no shell text.
		if i, isShell := snippet.Script(strings.Fields(text)); i > 0 && !isShell {
			continue
		}
		for _, command := range shell.Line(model.Text{Value: text}).Commands {
			if name := snippet.Program(command[0].Value); name != "" && !strings.ContainsAny(name, "${}") && !slices.Contains(shellWords, name) {
				found = append(found, values(command))
			}
		}
	}
	return found
}

// shellWords are the commands that a shell carries out itself.
var shellWords = []string{"cd", "echo", "printf", "export", "set", "true", "false", "test", "[", "exit"}

// proxies returns the fixed hosts that a request is sent through.
func proxies(effect *model.Effect) []string {
	if effect.Kind != model.Network {
		return nil
	}
	options := slices.Clone(effect.Call.Keywords)
	for _, arg := range effect.Call.Args {
		options = append(options, arg.Fields...)
	}
	var hosts []string
	for _, option := range options {
		if option.Name != "proxy" && option.Name != "proxies" {
			continue
		}
		for _, part := range append([]model.Field{option}, option.Data.Fields...) {
			if text := part.Data.Text.Value; (part.Name == "host" || strings.Contains(text, "://")) && snippet.Host(text) != "" {
				hosts = append(hosts, snippet.Host(text))
			}
		}
	}
	return hosts
}

// Spellings returns the keys under which a lock of any release may hold the fact, today's first.
func (f Fact) Spellings(secrets *secret.Set) []string {
	keys := secrets.Spellings(f.Detail)
	for i, detail := range keys {
		keys[i] = Fact{Kind: f.Kind, Detail: detail}.Key()
	}
	return keys
}

func factKeys(facts []Fact, secrets *secret.Set) []string {
	keys := []string{}
	for _, fact := range facts {
		keys = append(keys, fact.Spellings(secrets)[0])
	}
	slices.Sort(keys)
	return slices.Compact(keys)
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

// isVersion tells the end of "garden@1.2.0" from a domain, whose last label has no digit, and from an address.
func isVersion(text string) bool {
	_, err := netip.ParseAddr(text)
	number := strings.TrimLeft(text, "v^~")
	return err != nil && strings.IndexAny(number, "0123456789") == 0 && strings.ContainsAny(text[strings.LastIndexByte(strings.TrimRight(text, "."), '.')+1:], "0123456789")
}

func appendAddresses(found []string, data model.Data) []string {
	const shortestPhoneNumber = 8
	for _, text := range append([]model.Text{data.Text}, data.Choices...) {
		if digits, dialled := strings.CutPrefix(text.Value, "+"); dialled && len(digits) >= shortestPhoneNumber && strings.Trim(digits, "0123456789") == "" {
			found = append(found, text.Value)
		}
		if !strings.Contains(text.Value, "@") {
			continue
		}
		for word := range strings.FieldsFuncSeq(text.Value, func(r rune) bool { return strings.ContainsRune(" \t\r\n,;<>()[]\"'=&", r) }) {
			user, domain, _ := strings.Cut(word, "@")
			if user != "" && strings.Contains(domain, ".") && !strings.ContainsAny(word, "/:") && !isVersion(domain) {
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
