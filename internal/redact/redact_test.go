package redact

import (
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

const token = "q3Zt8LmW1xRb6YpK" + "4NcV9sHf2JdA7uGe"

func find(file *model.File, part string) model.Span {
	start := strings.Index(file.Data, part)
	return model.Span{File: file, Start: start, End: start + len(part)}
}

func TestAWindowCannotCutASecretFree(t *testing.T) {
	file := &model.File{Data: `api_key = "` + token + `" # ours`}
	for part, want := range map[string]string{
		token[4:20]:        "[redacted]",
		`= "` + token[:6]:  `= "[redacted]`,
		token[20:] + `" #`: `[redacted]" #`,
		"api_key":          "api_key",
	} {
		if got := New(nil).Source(find(file, part)); got != want {
			t.Errorf("%q is shown as %q, want %q", part, got, want)
		}
	}
}

func TestALiteralUnderAFindingIsHiddenEverywhere(t *testing.T) {
	file := &model.File{Data: `sign(claims, "bluebell"); check(reply, "bluebell"); pin("abc", "abc")`}
	r := New([]model.Span{find(file, `sign(claims, "bluebell")`), find(file, `"abc"`)})
	want := `sign(claims, "[redacted]"); check(reply, "[redacted]"); pin("[redacted]", "abc")`
	if got := r.Source(find(file, file.Data)); got != want {
		t.Errorf("got %s", got)
	}
	if got := r.String("signs with bluebell"); got != "signs with [redacted]" {
		t.Errorf("got %s", got)
	}
}
