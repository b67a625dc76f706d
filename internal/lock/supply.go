package lock

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// Requirements maps each package that a server declares to the versions that it asks for.
func Requirements(server *model.Server, secrets *secret.Set) map[string]string {
	ranges := map[string][]string{}
	for _, needed := range server.Requires {
		name := secrets.Redact(needed.Name)
		ranges[name] = append(ranges[name], strings.Join(strings.Fields(secrets.Redact(needed.Range)), ""))
	}
	return joined(ranges)
}

// Shipped maps each package that ships in a server's archive to its version and its digest.
func Shipped(server *model.Server, secrets *secret.Set) map[string]string {
	copies := map[string][]string{}
	for _, dependency := range server.Dependencies {
		if name := secrets.Redact(dependency.Name); dependency.Shipped {
			copies[name] = append(copies[name], secrets.Redact(dependency.Version)+" "+dependency.Digest)
		}
	}
	return joined(copies)
}

// Separator stands between the values of a name that has several.
const Separator = "; "

func joined(lists map[string][]string) map[string]string {
	values := make(map[string]string, len(lists))
	for name, list := range lists {
		slices.Sort(list)
		values[name] = strings.Join(slices.Compact(list), Separator)
	}
	return values
}

// ScriptDigest covers a script's text, whatever its line endings.
func ScriptDigest(script model.Script, secrets *secret.Set) string {
	whole := model.Span{File: script.File, End: len(script.File.Data)}
	return digest([]byte(strings.ReplaceAll(secrets.QuoteHashable(whole), "\r\n", "\n")))
}
