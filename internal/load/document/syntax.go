package document

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

const fence = "```"

// parse runs the one parser that the file's extension calls for, or failing that its content.
func (s source) parse() ([]*model.Value, error) {
	extension := strings.ToLower(path.Ext(s.file.Path))
	if matter := AgentSettings(s.text); extension == ".md" && matter != "" {
		return source{s.file, matter}.yaml()
	}
	// Neither YAML nor TOML can begin with a fence, so one that comes later is theirs.
	// The JSON parser passes over fences as it does over log lines.
	inner := s
	if extension == ".md" || strings.HasPrefix(s.text[s.skipSpace(0):], fence) {
		inner = s.unfenced()
	}
	switch extension {
	case ".json", ".jsonc", ".json5", ".jsonl", ".ndjson", ".log", ".code-workspace":
		return s.json()
	case ".yaml", ".yml":
		return inner.yaml()
	case ".toml":
		return inner.toml()
	}
	// A log may begin like either. In TOML only a string of several lines can hold a line of JSON.
	switch first := inner.firstLine(); {
	case tomlOpening().MatchString(first) && (!s.hasJSONLine() || tomlLongString().MatchString(s.text)):
		return inner.toml()
	case yamlOpening().MatchString(first) && !s.hasJSONLine():
		return inner.yaml()
	}
	return s.json()
}

// AgentSettings returns the front matter of a Markdown text from its first byte on, if that declares servers, and else "".
func AgentSettings(text string) string {
	const mark = "---"
	if !strings.HasPrefix(strings.TrimPrefix(text, "\uFEFF"), mark) {
		return ""
	}
	if end := strings.Index(text, "\n"+mark); end >= 0 && serversKey().MatchString(text[:end]) {
		return text[:end+1]
	}
	return ""
}

var serversKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)mcp[-_]?servers["']?\s*:`) })

// tomlOpening matches a header, or a pair whose value is one of TOML's. The log line "level=info" is neither.
var tomlOpening = sync.OnceValue(func() *regexp.Regexp {
	const header, scalar = `\[\[?\s*[A-Za-z_][^\[\]]*\]\]?`, `"(\\.|[^"\\])*"|'[^']*'|true|false|[-+\d]\S*`
	return regexp.MustCompile(`^(` + header + `\s*(#|$)|[\w."'-]+\s*=\s*("""|'''|[\[{]|(` + scalar + `)\s*(#|$)))`)
})

var tomlLongString = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`=\s*("""|''')`) })

// yamlOpening matches a key, an item or the start of a document.
var yamlOpening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([\w$./"'-]+\s*:|-|---|%YAML)(\s|$)`)
})

// firstLine returns the start of the first line that is neither blank nor a comment.
func (s source) firstLine() string {
	const longest = 64 << 10 // bytes
	at := s.skipSpace(0)
	for s.byteAt(at) == '#' {
		at = s.skipSpace(s.lineEnd(at))
	}
	return s.text[at:min(s.lineEnd(at), at+longest)]
}

// hasJSONLine tells a log that begins with "Warning: " from YAML or TOML. On one of its
// unindented lines a JSON object stands first, opens a block or is a reply.
func (s source) hasJSONLine() bool {
	for at := 0; at < len(s.text); at = s.lineEnd(at) {
		if isSpace(s.text[at]) || s.text[at] == '#' {
			continue
		}
		end := s.lineEnd(at)
		if start := s.findRecord(at, end); start == at || start > at && isReply(s.text[start:end]) {
			return true
		}
	}
	return false
}

// unfenced keeps only what lies inside unindented Markdown code fences, if there are any.
func (s source) unfenced() source {
	if !strings.HasPrefix(s.text, fence) && !strings.Contains(s.text, "\n"+fence) {
		return s
	}
	var kept strings.Builder
	inside := false
	for line := range strings.Lines(s.text) {
		isFence := strings.HasPrefix(line, fence)
		if inside && !isFence {
			kept.WriteString(line)
		} else {
			kept.WriteString(strings.Repeat(" ", len(line)-1) + "\n")
		}
		inside = inside != isFence
	}
	return source{s.file, kept.String()}
}
