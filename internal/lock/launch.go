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
	// Digest covers the masked words that no name marks as credentials. They
	// may as well choose an account or a project, so a change in one counts.
	Digest string `json:"digest,omitempty"`
}

// Describe returns one of a server's launches with its secrets still in it.
func Describe(server *model.Server, launch *model.Launch) Launch {
	recorded := Launch{
		Command: launch.Command.Value,
		Args:    values(launch.Args),
		URL:     launch.URL.Value,
		Helper:  launch.Helper.Value,
		Code:    launch.Code.Value,
		Mounts:  values(launch.Mounts),
		Env:     settings(launch.Env),
		Headers: settings(launch.Headers),
		Options: settings(slices.Concat(launch.Options, launch.Approvals)),
	}
	if p := launch.Package; p != nil {
		name, tag := p.Name.Value, ""
		if p.Registry == model.RegistryOCI {
			folder, image := path.Split(name)
			if i := strings.IndexAny(image, ":@"); i >= 0 {
				name, tag = folder+image[:i], image[i+1:]
			}
		}
		recorded.Package = p.Registry + " " + name
		// With source the code itself is compared, and a release that changes nothing stays silent.
		if server.Program == nil {
			recorded.Release = strings.Join(strings.Fields(tag+" "+p.Version.Value+" "+p.Hash.Value), " ")
		}
	}
	return recorded
}

func values(texts []model.Text) []string {
	var list []string
	for _, text := range texts {
		list = append(list, text.Value)
	}
	return list
}

func settings(list []model.Setting) []string {
	var lines []string
	for _, setting := range list {
		lines = append(lines, setting.Name.Value+"="+setting.Value.Value)
	}
	return lines
}

// Redacted returns the launch as a lock keeps it.
func (l Launch) Redacted(secrets *secret.Set) Launch {
	var identifiers []string
	l = l.masked(secret.NameOfArgument, func(name, value string) string {
		identifiers = append(identifiers, secret.Identifiers(name, value)...)
		return secrets.Setting(name, value)
	})
	if slices.Sort(identifiers); identifiers != nil {
		l.Digest = digest([]byte(strings.Join(identifiers, "\x00")))
	}
	return l
}

// masked passes every value through hide, with its name or "". NameOf finds that of an argument.
func (l Launch) masked(nameOf func(previous, word string) (name string, start int), hide func(name, value string) string) Launch {
	for _, text := range []*string{&l.Package, &l.Command, &l.URL, &l.Helper, &l.Code} {
		*text = hide("", *text)
	}
	args, previous := slices.Clone(l.Args), ""
	for i, word := range l.Args {
		name, start := nameOf(previous, word)
		args[i], previous = word[:start]+hide(name, word[start:]), word
	}
	each := func(list []string, named bool) []string {
		list = slices.Clone(list)
		for i, line := range list {
			if name, value, _ := strings.Cut(line, "="); named {
				list[i] = secret.Redact(name) + "=" + hide(name, value)
			} else {
				list[i] = hide("", line)
			}
		}
		slices.Sort(list)
		return list
	}
	l.Args, l.Mounts = args, each(l.Mounts, false)
	l.Env, l.Headers, l.Options = each(l.Env, true), each(l.Headers, true), slices.Compact(each(l.Options, true))
	return l
}

// ApprovedLaunches returns the launches in the form that Comparable gives a current one.
func (s *Server) ApprovedLaunches() []Launch {
	launches := slices.Clone(s.Launches)
	for i := range launches {
		if s.IsOfFirstRelease() {
			launches[i] = launches[i].Redacted(nil)
		}
	}
	return launches
}

// Comparable returns a launch in a form that equals an approved one unless
// something that the approval recorded has changed.
func (s *Server) Comparable(current Launch, secrets *secret.Set) Launch {
	if s.IsOfFirstRelease() {
		// The target chooses its own secrets, so they have no say in what an old lock means.
		return current.masked(nameInRevision1, hideAsRevision1).Redacted(nil)
	}
	return current.Redacted(secrets)
}

// The first release masked every value under a name that ends like a credential's,
// "true" in REQUIRE_AUTH=true too. These two functions are frozen, to read its locks.

func nameInRevision1(previous, word string) (name string, start int) {
	if name, _, joined := strings.Cut(word, "="); joined && secret.IsName(name) {
		return name, len(name) + 1
	}
	if strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") {
		return previous, 0
	}
	return "", 0
}

func hideAsRevision1(name, value string) string {
	isReference := strings.HasPrefix(value, "$") && strings.ToUpper(value) == value || strings.Contains(value, "{") && strings.HasSuffix(value, "}")
	if secret.IsName(name) && value != "" && !isReference && !strings.HasPrefix(value, "--") {
		return secret.Mask
	}
	return secret.RedactLikely(value)
}
