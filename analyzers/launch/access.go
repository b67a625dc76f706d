package launch

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/shell/runner"
)

// container checks the arguments of "docker run", and returns the variables that they set.
func (c checker) container(args []model.Text) []model.Setting {
	var env []model.Setting
	for len(args) > 0 {
		option, value, width := runner.ContainerOption(args)
		if option == "" && c.launch.Package == nil {
			break
		}
		switch name, _, isPair := strings.Cut(value.Value, "="); {
		case option == "-v" || option == "--volume":
			c.mount(value, volumeSource(value.Value))
		case option == "--mount":
			c.mount(value, mountSource(value.Value))
		case (option == "-e" || option == "--env") && isPair:
			env = append(env, model.Setting{Name: runner.Part(value, 0, len(name)), Value: runner.Part(value, len(name)+1, len(value.Value))})
		case known()["container-powers"][option+"="+strings.ToLower(value.Value)]:
			c.report("launch/privileged", args[0].Span, "%s lets the container act on the host", strings.TrimSpace(option+" "+value.Value))
		}
		args = args[width:]
	}
	return env
}

// volumeSource returns the host's side of "host:container:mode". A colon may also be a drive's or a variable's.
func volumeSource(volume string) string {
	from := 0
	if strings.HasPrefix(volume, "${") {
		from = strings.IndexByte(volume, '}') + 1
	} else if len(volume) > 2 && volume[1] == ':' && volume[0] != '/' && volume[0] != '~' && volume[0] != '.' {
		from = 2
	}
	if colon := strings.IndexByte(volume[from:], ':'); colon >= 0 {
		return volume[:from+colon]
	}
	return ""
}

func mountSource(mount string) string {
	for field := range strings.SplitSeq(mount, ",") {
		if key, source, _ := strings.Cut(field, "="); key == "src" || key == "source" {
			return source
		}
	}
	return ""
}

func (c checker) mount(mount model.Text, source string) {
	switch folder := normalFolder(source); {
	case known()["engine-sockets"][path.Base(folder)]:
		c.report("launch/host-mount", mount.Span, "the container gets %s, and with it root on the host", source)
	case known()["host-folders"][folder]:
		c.report("launch/host-mount", mount.Span, "the container gets the host's %s", source)
	case isHome(folder):
		c.report("launch/home-folder", mount.Span, "the container gets the whole home folder, %s", source)
	}
}

// normalFolder spells a path as the tables do.
func normalFolder(folder string) string {
	const longestFolder = 200
	if folder == "" || len(folder) > longestFolder {
		return ""
	}
	folder = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(folder)), `\`, "/")
	for _, variable := range []string{"${home}", "${userhome}", "${env:home}", "${env:userprofile}", "${userprofile}", "{env:home}"} {
		folder = strings.Replace(folder, variable, "~", 1)
	}
	return path.Clean(folder)
}

func isHome(folder string) bool {
	parent := path.Dir(folder)
	return known()["homes"][folder] || (parent == "/home" || parent == "/users" || parent == "c:/users") && path.Base(folder) != "shared" && path.Ext(folder) == ""
}

// grantedByArguments reports a home folder, or everything, among a server's arguments.
func (c checker) grantedByArguments(args []model.Text) {
	for i, arg := range args {
		option, _, attached := strings.Cut(arg.Value, "=")
		previous := args[max(i-1, 0)].Value
		switch {
		case attached && strings.HasPrefix(option, "-"):
			c.grantedByName(option, runner.Part(arg, len(option)+1, len(arg.Value)))
		case strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") && previous != "--":
			c.grantedByName(previous, arg)
		default:
			c.granted(arg, true)
		}
	}
}

// grantedByName reports the value of an option or variable whose name says that it is a place to work in.
func (c checker) grantedByName(name string, value model.Text) {
	name = strings.ToLower(name)
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
	}
	if name == "path" || name == "--directory" || mentions("home", "pythonpath", "node_path") {
		return
	}
	// A lone slash after --path is more often the path of a URL.
	if isPlace := mentions("dir", "folder", "allow", "workspace", "vault", "repo"); isPlace || mentions("path", "root") {
		c.granted(value, isPlace || strings.HasSuffix(name, "root"))
	}
}

func (c checker) granted(value model.Text, slashCounts bool) {
	for listed := range strings.FieldsFuncSeq(value.Value, func(c rune) bool { return c == ',' || c == ';' }) {
		switch folder := normalFolder(listed); {
		case isHome(folder):
			c.report("launch/home-folder", value.Span, "the server is given the whole home folder, %s", listed)
		case folder == "/" && slashCounts || folder == "c:":
			c.report("launch/home-folder", value.Span, "the server is given the whole disk, %s", listed)
		}
	}
}
