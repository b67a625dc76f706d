package drift

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// launches reports each way to start or reach the server that was not approved.
// One that is gone takes nothing on trust.
func (c comparison) launches() {
	approved := map[string]bool{}
	byEndpoint := map[endpoint]lock.Launch{}
	for _, old := range slices.Backward(c.Approved.ApprovedLaunches()) {
		approved[fmt.Sprintf("%q", old)], byEndpoint[endpointOf(old)] = true, old
	}
	for _, launch := range c.Server.Launches {
		current := c.Approved.Comparable(lock.Describe(c.Server, launch), c.Secrets)
		if approved[fmt.Sprintf("%q", current)] {
			continue
		}
		finding := model.Finding{Rule: "drift/launch-changed", Span: launch.Span, Key: stamp(current)}
		old, known := byEndpoint[endpointOf(current)]
		switch {
		case known:
			finding.Message = few(launchChanges(old, current), "; ")
		case len(approved) == 0:
			finding.Message = "no launch settings were approved, and now it " + endpointOf(current).String()
		default:
			finding.Rule, finding.Message = "drift/new-behavior", "the launch now "+endpointOf(current).String()
		}
		c.Report(finding)
	}
}

// endpoint is what a launch trusts: its package, programs and host.
type endpoint struct{ installs, runs, helper, code, host string }

func endpointOf(launch lock.Launch) endpoint {
	host := launch.URL
	if address, err := url.Parse(launch.URL); err == nil && address.Host != "" {
		host = address.Hostname()
	}
	return endpoint{launch.Package, launch.Command, launch.Helper, launch.Code, host}
}

func (e endpoint) String() string {
	var clauses []string
	for _, clause := range [][2]string{{"installs", e.installs}, {"runs", e.runs}, {"runs", e.helper}, {"evaluates", e.code}, {"contacts", e.host}} {
		if clause[1] != "" {
			clauses = append(clauses, clause[0]+" "+quote(clause[1]))
		}
	}
	return cmp.Or(strings.Join(clauses, " and "), "names nothing to start")
}

func launchChanges(old, current lock.Launch) []string {
	var changes []string
	if !slices.Equal(old.Args, current.Args) {
		changes = append(changes, "the arguments "+compareText(strings.Join(old.Args, " "), strings.Join(current.Args, " ")).describe("gain", "lose", "say"))
	}
	if old.Release != current.Release {
		changes = append(changes, fmt.Sprintf("the release is %s and was %s", quote(current.Release), quote(old.Release)))
	}
	if old.URL != current.URL {
		changes = append(changes, fmt.Sprintf("the URL is %s and was %s", quote(current.URL), quote(old.URL)))
	}
	before, after := slices.Concat(old.Env, old.Headers, old.Options, old.Mounts), slices.Concat(current.Env, current.Headers, current.Options, current.Mounts)
	for _, setting := range missing(after, before) {
		changes = append(changes, quote(setting)+" is set")
	}
	for _, setting := range missing(before, after) {
		changes = append(changes, quote(setting)+" is no longer set")
	}
	if old.Digest != current.Digest {
		changes = append(changes, "a key or identifier that is redacted differs")
	}
	if len(changes) == 0 {
		return []string{"the settings are arranged differently"}
	}
	return changes
}
