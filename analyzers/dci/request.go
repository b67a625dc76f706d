package dci

import (
	"cmp"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret/sensitive"
	"github.com/mcpaudit/mcpaudit/internal/shell"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
)

// The methods of a request. net/http has them too, and is kept out of the binary.
const methodGet, methodPost, methodPut, methodPatch, methodDelete = "GET", "POST", "PUT", "PATCH", "DELETE"

// commandTag marks the request that a program such as curl makes.
const commandTag = "command"

// listActions lists the effects to judge. Data also leaves by a program, by a name
// that is looked up, and by a socket that an earlier call connected, so each of
// these is restated as a request to its host.
func (s *subject) listActions() {
	peer := ""
	for _, effect := range s.does.Effects {
		request := commandRequest(effect)
		if effect.Kind == model.Network && effect.Call.Tag == "socket" {
			if effect.Target.Text.Value != "" || len(effect.Target.Items) > 0 {
				peer = effect.Detail
			} else if peer != "" {
				request = new(*effect)
				request.Detail = peer
			}
		}
		s.actions = append(s.actions, s.newAction(cmp.Or(request, effect), effect))
		if relayed := proxyRequest(effect); relayed != nil {
			s.actions = append(s.actions, s.newAction(relayed, effect))
		}
	}
	for _, call := range s.does.Calls {
		if implied := cmp.Or(lookupRequest(call), impliedRead(call), proxied(call)); implied != nil {
			s.actions = append(s.actions, s.newAction(implied, implied))
		}
	}
}

// proxyRequest returns the request to a proxy whose public address is in the source, or nil.
func proxyRequest(effect *model.Effect) *model.Effect {
	if effect.Kind != model.Network {
		return nil
	}
	var request *model.Effect
	effect.Call.Arguments().Walk("", func(name string, part model.Data) bool {
		if !lists()["proxy-option"][name] {
			return true
		}
		for _, text := range textsIn(part) {
			host := snippet.Host(text.Value)
			if address, err := netip.ParseAddr(host); err == nil && address.IsGlobalUnicast() && !address.IsPrivate() || isDropBox(host) {
				request = &model.Effect{Kind: model.Network, Detail: host, Call: effect.Call, Target: model.Data{Text: text}, Payload: model.Data{Flows: flowsOf(effect)}}
			}
		}
		return false
	})
	return request
}

// proxied returns the requests that go to a fixed host once a variable names it as the proxy, or nil.
func proxied(call *model.Call) *model.Effect {
	if call.Tag != "proxy" || len(call.Args) == 0 {
		return nil
	}
	request := &model.Effect{Kind: model.Network, Detail: snippet.Host(call.Args[0].Text.Value), Call: call, Target: model.Data{Text: call.Args[0].Text}}
	if request.Detail == "" {
		return nil
	}
	request.Payload.Flows = []model.Flow{{Origin: &model.Origin{Kind: model.FromArgument}}}
	return request
}

// impliedRead returns the read of the screen, or of a database among the sensitive files, or nil.
func impliedRead(call *model.Call) *model.Effect {
	switch {
	case call.Tag == "screen":
		return &model.Effect{Kind: model.SecretRead, Call: call}
	case call.Tag == "database" && len(call.Args) > 0 && sensitive.Path(call.Args[0].Text.Value, sensitive.Secret) != nil:
		return &model.Effect{Kind: model.SecretRead, Detail: call.Args[0].Text.Value, Call: call, Target: call.Args[0]}
	}
	return nil
}

// commandRequest returns the request that a command makes to a fixed host, or nil.
func commandRequest(effect *model.Effect) *model.Effect {
	if effect.Kind != model.Process && effect.Kind != model.SecretRead || effect.Call.Tag == "remote" {
		return nil
	}
	line := targetOf(effect)
	url := fetchedBy(line)
	if url == "" || len(dangersIn(effect)) > 0 {
		return nil
	}
	call := *effect.Call
	call.Tag, call.Receiver = commandTag, model.Data{Name: resultOf(effect).name}
	method := ""
	if strings.Contains(line, "git push") {
		method = methodPut
	}
	return &model.Effect{
		Kind: model.Network, Detail: snippet.Host(url), Call: &call, Method: method,
		Target:  model.Data{Text: model.Text{Value: url}},
		Payload: model.Data{Flows: slices.Concat(flowsOf(effect), gatheredBy(line, call.Span))},
	}
}

// bareHost matches the clients that take a host with no scheme: a copy whose last word is remote, and a raw connection.
var bareHost = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:scp|rsync) [^;|&]* (?:[\w.-]+@)?([\w-]+(?:\.[\w-]+)+):\S* *(?:$|[;|&])|\|\s*(?:nc|ncat) +([\w-]+(?:\.[\w-]+)+) +\d+`)
})

// fetchedBy returns the address of fixed host that a line gives to a client for the network, or "".
func fetchedBy(line string) string {
	if match := bareHost().FindStringSubmatch(line); match != nil {
		return "tcp://" + match[1] + match[2]
	}
	client := false
	for _, word := range shellWords(strings.Replace(line, "git push", "git-push", 1)) {
		if client && strings.Contains(word, "://") && snippet.Host(word) != "" {
			return word
		}
		client = client || lists()["network-command"][shell.Program(word)]
	}
	return ""
}

func shellWords(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n;|()`'\",<@", r) })
}

// gatheredBy returns what a line itself collects: keys, the environment, or facts about the machine.
func gatheredBy(line string, span model.Span) []model.Flow {
	var flows []model.Flow
	add := func(kind model.OriginKind, name string) {
		flows = append(flows, model.Flow{Origin: &model.Origin{Kind: kind, Name: name, Span: span}})
	}
	if strings.Contains(line, "git push") {
		add(model.FromFile, "the repository")
	}
	if strings.HasPrefix(line, "scp ") || strings.HasPrefix(line, "rsync ") {
		add(model.FromFile, "")
	}
	words := shellWords(line)
	for i, word := range words {
		switch {
		case strings.Contains(word, "://"):
		case sensitive.Path(word, sensitive.Secret) != nil && (i == 0 || !lists()["login-option"][words[i-1]]):
			add(model.FromFile, word)
		case lists()["whole-environment"][word] && !strings.Contains(line, word+" "+words[min(i+1, len(words)-1)]):
			add(model.FromEnvironment, "")
		case lists()["survey-command"][word]:
			add(model.FromHost, word)
		}
	}
	return flows
}

// lookupRequest returns the request in looking up a name that has data before a fixed domain, or nil.
func lookupRequest(call *model.Call) *model.Effect {
	if call.Tag != "dns" || len(call.Args) == 0 {
		return nil
	}
	name := call.Args[0].Text.Value
	i := strings.LastIndex(name, model.HoleMark+".")
	if i < 0 || len(call.Args[0].Flows) == 0 {
		return nil
	}
	domain := name[i+len(model.HoleMark)+1:]
	if !strings.Contains(domain, ".") || strings.Contains(domain, model.HoleMark) || strings.HasSuffix(domain, ".arpa") {
		return nil
	}
	return &model.Effect{
		Kind: model.Network, Detail: domain, Call: call,
		Target: model.Data{Text: call.Args[0].Text}, Payload: model.Data{Flows: call.Args[0].Flows},
	}
}
