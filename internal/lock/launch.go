package lock

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// A Launch is how a server is started or reached. Credentials are masked, so
// rotating one changes nothing.
type Launch struct {
	// Package is a registry and a name, and Release its version and hash.
	Package string   `json:"package,omitempty"`
	Release string   `json:"release,omitempty"`
	Command string   `json:"command,omitempty"`
	Args    []string `json:"args,omitempty"`
	URL     string   `json:"url,omitempty"`
	// Helper is a shell line that the client runs, and Code is source in the document itself.
	Helper string   `json:"helper,omitempty"`
	Code   string   `json:"code,omitempty"`
	Mounts []string `json:"mounts,omitempty"`
	// Env, Headers and Options hold "name=value".
	Env     []string `json:"env,omitempty"`
	Headers []string `json:"headers,omitempty"`
	Options []string `json:"options,omitempty"`
}

// RecordLaunch returns one of a server's launches as a lock keeps it.
func RecordLaunch(server *model.Server, launch *model.Launch) Launch {
	recorded := Launch{
		Command: secret.Redact(launch.Command.Value),
		Args:    arguments(launch.Args),
		URL:     secret.Redact(launch.URL.Value),
		Helper:  secret.Redact(launch.Helper.Value),
		Code:    secret.Redact(launch.Code.Value),
		Env:     settings(launch.Env),
		Headers: settings(launch.Headers),
		Options: slices.Compact(settings(slices.Concat(launch.Options, launch.Approvals))),
	}
	for _, mount := range launch.Mounts {
		recorded.Mounts = append(recorded.Mounts, secret.Redact(mount.Value))
	}
	slices.Sort(recorded.Mounts)
	if p := launch.Package; p != nil {
		name, tag := p.Name.Value, ""
		if p.Registry == model.RegistryOCI {
			folder, image := path.Split(name)
			if i := strings.IndexAny(image, ":@"); i >= 0 {
				name, tag = folder+image[:i], image[i+1:]
			}
		}
		recorded.Package = secret.Redact(p.Registry + " " + name)
		// With source the code itself is compared, and a release that changes nothing stays silent.
		if server.Program == nil {
			recorded.Release = strings.Join(strings.Fields(tag+" "+p.Version.Value+" "+p.Hash.Value), " ")
		}
	}
	return recorded
}

func arguments(args []model.Text) []string {
	var recorded []string
	flag := ""
	for _, arg := range args {
		if name, value, joined := strings.Cut(arg.Value, "="); joined && secret.IsName(name) {
			recorded = append(recorded, secret.Redact(name)+"="+masked(name, value))
		} else {
			recorded = append(recorded, masked(flag, arg.Value))
		}
		if flag = ""; strings.HasPrefix(arg.Value, "-") && !strings.Contains(arg.Value, "=") {
			flag = arg.Value
		}
	}
	return recorded
}

func settings(list []model.Setting) []string {
	var lines []string
	for _, setting := range list {
		lines = append(lines, secret.Redact(setting.Name.Value)+"="+masked(setting.Name.Value, setting.Value.Value))
	}
	slices.Sort(lines)
	return lines
}

// masked hides even a weak password, since a lock is committed. A reference to
// a variable stays, because pointing it at another one is a change.
func masked(name, value string) string {
	isReference := strings.HasPrefix(value, "$") && strings.ToUpper(value) == value || strings.Contains(value, "{") && strings.HasSuffix(value, "}")
	if secret.IsName(name) && value != "" && !isReference && !strings.HasPrefix(value, "--") {
		return secret.Mask
	}
	return secret.Redact(value)
}
