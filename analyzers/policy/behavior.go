package policy

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
)

// behavior holds all of a server's code to the allowed effects and hosts.
func (c checker) behavior() {
	server := c.pass.Server
	for _, launch := range server.Launches {
		if address, err := url.Parse(launch.URL.Value); err == nil && address.Host != "" {
			c.host(address.Hostname(), model.Finding{Span: launch.URL.Span})
		}
	}
	if server.Program == nil {
		c.report(model.Finding{
			Rule: "policy/unverifiable", Span: server.Span, Key: "no source",
			Message: fmt.Sprintf("the source of `%s` was not audited, so its effects and hosts are unknown", server.Name),
		})
		return
	}
	c.effects(server.Program.Startup, model.Finding{})
	c.effects(server.Program.Install, model.Finding{})
	for _, tool := range callable(server) {
		owner := model.Finding{Tools: []string{tool.Name.Value}}
		c.effects(tool.Handler, owner)
		if tool.Handler == nil {
			owner.Rule, owner.Span = "policy/unverifiable", cmp.Or(tool.Name.Span, tool.Span)
			owner.Message = fmt.Sprintf("no code was found for `%s`, so its effects and hosts are unknown", tool.Name.Value)
			c.report(owner)
		}
	}
	for _, prompt := range server.Prompts {
		c.effects(prompt.Handler, model.Finding{Prompts: []string{prompt.Name.Value}})
	}
	for _, resource := range server.Resources {
		c.effects(resource.Handler, model.Finding{Resources: []string{cmp.Or(resource.Name.Value, resource.URI.Value)}})
	}
}

// effects is given a finding that names the owner of the behaviour.
func (c checker) effects(behavior *model.Behavior, owner model.Finding) {
	if behavior == nil {
		return
	}
	allowed := c.policy.AllowEffects
	for _, effect := range behavior.Effects {
		finding := owner
		finding.Span = effect.Call.Span
		switch kind := string(effect.Kind); {
		case allowed != nil && !slices.Contains(allowed, kind):
			finding.Rule, finding.Key = "policy/effect-not-allowed", kind
			finding.Message = fmt.Sprintf("`%s` has the effect `%s`, which the policy does not allow", effect.Call.Name, kind)
			c.report(finding)
		case effect.Kind == model.Network:
			c.host(effect.Detail, finding)
		default:
			for _, host := range snippet.Contacts(effect) {
				c.host(host, finding)
			}
		}
	}
}

func (c checker) host(host string, finding model.Finding) {
	if name, _, _ := strings.Cut(host, ":"); strings.Count(host, ":") == 1 {
		host = name
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	allowed := c.policy.AllowHosts
	if allowed == nil || slices.ContainsFunc(allowed, func(pattern string) bool { return config.MatchName(strings.ToLower(pattern), host) }) {
		return
	}
	finding.Rule, finding.Key = "policy/host-not-allowed", host
	finding.Message = fmt.Sprintf("`%s` is not among the allowed hosts", host)
	if len(allowed) > 0 && (host == "" || strings.Contains(host, model.HoleMark)) {
		finding.Rule, finding.Message = "policy/unverifiable", "source does not determine the host of this request, so it may be any"
	} else if host == "" {
		finding.Message = "the policy allows no host, and this makes a request"
	}
	c.report(finding)
}
