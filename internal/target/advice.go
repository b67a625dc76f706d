package target

import (
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/internal/shell/runner"
)

// The commands here are pasted into a shell, and the target chose the names in them.

// downloads is the folder that the advised commands install into.
const downloads = "mcp-packages"

// inspector is pinned: for an older Node, npx would choose a release that has no --header.
const inspector = "@modelcontextprotocol/inspector@2.19.0"

// download returns the command that gets a package without running any of it, or "".
func download(pkg model.Release, version string) string {
	var command string
	switch {
	case !runner.IsName(pkg.Name) || !runner.IsRange(version):
		return ""
	case pkg.Ecosystem == model.RegistryNPM:
		command = "npm install --ignore-scripts --prefix " + downloads + " " + quoted(strings.TrimSuffix(pkg.Name+"@"+version, "@"))
	case pkg.Ecosystem == model.RegistryPyPI:
		if version == "latest" {
			version = ""
		} else if runner.IsExact(pkg.Ecosystem, version) {
			version = "==" + version
		}
		// Building a source distribution would run it.
		command = "pip install --only-binary :all: --target " + downloads + " " + quoted(pkg.Name+version)
	default:
		return ""
	}
	return command
}

// saveList says how to save the tool list of a remote server, or returns "".
func saveList(server *model.Server) string {
	for _, remote := range runner.Remotes(server.Launches) {
		if !strings.HasPrefix(remote.URL, "http") || strings.ContainsAny(remote.URL, "`\n") {
			continue
		}
		transport := "http"
		if remote.Transport == "sse" {
			transport = "sse"
		}
		address := (*secret.Set)(nil).Setting("", remote.URL) // A short key is known only by its place, which quoting hides.
		command := "npx " + inspector + " --cli " + quoted(address) + " --transport " + transport + " --method tools/list"
		for _, header := range remote.Headers {
			if runner.IsName(header) {
				command += " --header " + quoted(header+": …")
			}
		}
		return "Save its tool list, and name that file as one more target: `" + command + " > " + listName(server) + ".json`"
	}
	return ""
}

// listName is the name, without its extension, by which a saved list joins an entry.
func listName(entry *model.Server) string {
	return strings.TrimPrefix(strings.Join(strings.FieldsFunc(entry.Name, isSpecial), "-")+".tools", ".")
}

func isSpecial(r rune) bool {
	return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

func quoted(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return !strings.ContainsRune("@/:.=-_", r) && isSpecial(r) }) {
		return word
	}
	text, err := syntax.Quote(word, syntax.LangPOSIX)
	if err != nil {
		return "…"
	}
	return text
}
