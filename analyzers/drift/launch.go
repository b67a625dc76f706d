package drift

import (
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
	byEndpoint := map[string]lock.Launch{}
	for _, old := range slices.Backward(c.Approved.Launches) {
		approved[fmt.Sprintf("%q", old)], byEndpoint[endpoint(old)] = true, old
	}
	for _, launch := range c.Server.Launches {
		current := lock.RecordLaunch(launch)
		if approved[fmt.Sprintf("%q", current)] {
			continue
		}
		finding := model.Finding{Rule: "drift/launch-changed", Span: launch.Span, Key: stamp(current)}
		old, known := byEndpoint[endpoint(current)]
		switch {
		case known:
			finding.Message = few(launchChanges(old, current), "; ")
		case len(approved) == 0:
			finding.Message = "no launch settings were approved, and now it " + endpoint(current)
		default:
			finding.Rule, finding.Message = "drift/new-behavior", "the launch now "+endpoint(current)
		}
		c.Report(finding)
	}
}

// endpoint says which program or host a launch trusts.
func endpoint(launch lock.Launch) string {
	if launch.Command != "" || launch.URL == "" {
		return "runs " + quote(launch.Command)
	}
	if address, err := url.Parse(launch.URL); err == nil && address.Host != "" {
		return "contacts " + quote(address.Hostname())
	}
	return "contacts " + quote(launch.URL)
}

func launchChanges(old, current lock.Launch) []string {
	var changes []string
	if !slices.Equal(old.Args, current.Args) {
		changes = append(changes, "the arguments "+compareText(strings.Join(old.Args, " "), strings.Join(current.Args, " ")).describe("gain", "lose", "say"))
	}
	if old.URL != current.URL {
		changes = append(changes, fmt.Sprintf("the URL is %s and was %s", quote(current.URL), quote(old.URL)))
	}
	before, after := slices.Concat(old.Env, old.Headers), slices.Concat(current.Env, current.Headers)
	for _, setting := range missing(after, before) {
		changes = append(changes, quote(setting)+" is set")
	}
	for _, setting := range missing(before, after) {
		changes = append(changes, quote(setting)+" is no longer set")
	}
	if len(changes) == 0 {
		return []string{"the variables and headers are arranged differently"}
	}
	return changes
}
