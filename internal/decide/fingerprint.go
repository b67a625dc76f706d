package decide

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Fingerprint names each finding "CAUSE-REACH", with "-2", "-3" and so on for
// later equals. CAUSE covers the rule, the key, the file's base name and the
// offending text without its white space; REACH covers the tools, resources and
// prompts. Baselines keep these for ever, so the recipe must not change.
//
// The text comes from quote, which hides secrets: a hash of a weak password
// would give it away.
func Fingerprint(findings []Finding, quote func(model.Span) string) {
	const maxQuoted = 2048 // bytes; many findings may point at one huge text
	seen := make(map[string]int, len(findings))
	for i := range findings {
		f := &findings[i]
		span := f.Span
		span.End = min(span.End, span.Start+maxQuoted)
		parts := []string{f.Rule, f.Key, path.Base(f.Path()), strings.Join(strings.Fields(quote(span)), "")}
		if f.Server.Kind == model.KindConfig {
			// Other kinds of server may be named after their folder.
			parts = append(parts, f.Server.Name)
		}
		name := digest(strings.Join(parts, "\x00"), 12) + "-" + digest(f.reach(), 4)
		seen[name]++
		if n := seen[name]; n > 1 {
			name += "-" + strconv.Itoa(n)
		}
		f.Fingerprint = name
	}
}

func digest(text string, bytes int) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:bytes])
}
