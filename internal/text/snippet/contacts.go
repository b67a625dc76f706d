package snippet

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// clients are the programs that contact the addresses which follow them on a command line.
var clients = []string{"curl", "wget", "wget2", "aria2c", "iwr", "irm", "invoke-webrequest", "invoke-restmethod"}

// Contacts returns the fixed hosts that a command reaches through a program such as curl.
func Contacts(effect *model.Effect) []string {
	line := effect.Target.Text.Value
	if effect.Kind != model.Process && effect.Kind != model.SecretRead && effect.Kind != model.Persistence || !strings.Contains(line, "://") {
		return nil
	}
	var hosts []string
	client, previous := false, ""
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t\n;|()`'\"<", r) }) {
		if host := Host(word); client && strings.Contains(word, "://") && host != "" && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
		client = client || slices.Contains(clients, strings.TrimSuffix(strings.ToLower(path.Base(word)), ".exe")) ||
			previous == "git" && slices.Contains([]string{"clone", "fetch", "pull", "push"}, word)
		previous = word
	}
	return hosts
}
